"""Turning and mirroring a report: its maps and its tables of coordinates move together."""

import itertools
import re
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from perceptmap.base import InputError, listed
from perceptmap.compute import Floats

from .model import Block, Coordinates, Figure, Report
from .plotting import Map
from .tables import find_label

_AXES = {"x": "left to right", "y": "top to bottom", "z": "in depth"}


def check_mirror(mirror: str) -> None:
    """Refuse anything but the letters of axes."""
    if not isinstance(mirror, str) or not re.fullmatch("x?y?z?", "".join(sorted(mirror.lower()))):
        raise InputError(
            f"must be x (swap left and right), y (top and bottom), z (depth) or xy; got {mirror!r}.", option="mirror"
        )


def mirrored(report: Report, mirror: str) -> Report:
    """Reverse the axes named by the letters x, y and z."""
    check_mirror(mirror)
    signs = np.array([-1.0 if axis in mirror.lower() else 1.0 for axis in _AXES])
    if (signs[(n_dims := report.main_map("mirror").points.shape[1]) :] < 0).any():
        raise InputError(f"Cannot mirror '{mirror}': the map's axes are {listed(list(_AXES)[:n_dims])}.")

    def titles(drawing: Map) -> list[str] | None:
        """What rises with a component falls along its reversed axis, so the title must say so."""
        own = zip(drawing.axis_titles or (), itertools.chain(signs, itertools.repeat(1)))
        return [f"{title}, reversed" if title and sign < 0 else title for title, sign in own] or None

    moved = report.changed(lambda block: _moved(block, np.diag(signs), titles))
    return replace(
        moved, footnote=f"{report.footnote} Mirrored {listed(itertools.compress(_AXES.values(), signs < 0))}."
    )


def turned(report: Report, along: Hashable) -> Report:
    """Make the smallest turn that points an attribute, or failing that an object, along the first axis."""
    main = report.main_map("turn")
    name, direction = _direction(report, main, along)
    turn = _smallest_turn(direction / np.linalg.norm(direction))

    def titles(drawing: Map) -> list[str] | None:
        """The old titles no longer hold, and in a segment's map the attribute may point elsewhere."""
        plain = [
            f"Dimension {a + 1}" + (", turned" if main.axis_titles else "") for a in range(drawing.points.shape[1])
        ]
        return [f"Dimension 1, along {name}", *plain[1:]] if drawing.points is main.points else plain

    said = f"Turned so that {name} lies along dimension 1."
    if main.axis_titles:
        said += " Variances, weights and other statements about a dimension refer to the axes before turning."
    return replace(report.changed(lambda block: _moved(block, turn, titles)), footnote=f"{report.footnote} {said}")


def _direction(report: Report, main: Map, along: Hashable) -> tuple[Hashable, Floats]:
    """An attribute may be an arrow, a row of a table that the map has no room to draw, or a point."""
    n_dims = main.points.shape[1]
    tables = [table for table in report.blocks(Coordinates) if len(table.axes) == n_dims]
    attributes, objects = (
        [t.frame[list(t.axes)] for t in tables if t.rows == rows] for rows in ("attributes", "objects")
    )
    sources = [
        *([] if main.arrows is None else [main.arrows]),
        *attributes,
        main.points.iloc[main.labelled()],
        *([] if report.people else objects),
        *(extra.points for extra in main.supplements if extra.style != "cloud"),
    ]
    vectors = pd.concat([source.set_axis(range(n_dims), axis=1) for source in sources])
    vectors = vectors[~vectors.index.astype(str).duplicated()]
    row = find_label(along, vectors.index, "attribute or object")
    direction = vectors.iloc[row].to_numpy(dtype=float)
    if not np.linalg.norm(direction) > 0:
        raise InputError(f"'{along}' has no direction in this map. Choose another to turn it by.")
    return vectors.index[row], direction


def _smallest_turn(unit: Floats) -> Floats:
    """The rotation, of rows, that takes a unit vector to the first axis and leaves all outside their plane."""
    first, aside = np.eye(len(unit))[0], np.r_[0.0, unit[1:]]
    sine = np.linalg.norm(aside)
    aside = aside / sine if sine > 0 else np.eye(len(unit), k=1)[0]
    plane = np.outer(first, first) + np.outer(aside, aside)
    return np.eye(len(unit)) + (unit[0] - 1) * plane + sine * (np.outer(aside, first) - np.outer(first, aside))


def _moved(block: Block, turn: Floats, titles: Callable[[Map], list[str] | None]) -> Block:
    if isinstance(block, Coordinates):
        return replace(block, frame=_turned_table(block, turn))
    if not (isinstance(block, Figure) and isinstance(drawing := block.drawing, Map)) or drawing.fixed:
        return block
    turned = replace(_turned_map(drawing, _sized(turn, drawing.points.shape[1])), axis_titles=titles(drawing))
    return replace(block, drawing=turned, title=block.retitle(turned) if block.retitle else block.title)


def _turned_map(drawing: Map, turn: Floats) -> Map:
    def shapes(regions: Floats | None) -> Floats | None:
        return None if regions is None else turn.T @ regions @ turn

    frames = {name: getattr(drawing, name) for name in ("points", "arrows", "origins", "drift")}
    turned: dict[str, Any] = {name: _turned_frame(frame, turn) for name, frame in frames.items() if frame is not None}
    if drawing.shares is not None:  # Principal axes are uncorrelated, so their shares mix as squares.
        turned["shares"] = np.ravel(drawing.shares)[: len(turn)] @ turn**2
    if drawing.include is not None:
        turned["include"] = np.asarray(drawing.include) @ turn
    if drawing.surface is not None:  # It is known in one plane only.
        x, y = np.moveaxis(drawing.surface.mesh() @ _sized(turn, 2), -1, 0)
        turned["surface"] = replace(drawing.surface, x=x, y=y) if np.allclose(turn[:2, 2:], 0) else None
    return replace(
        drawing,
        regions=shapes(drawing.regions),
        paths={wave: _turned_frame(places, turn) for wave, places in drawing.paths.items()},
        supplements=[
            replace(extra, points=_turned_frame(extra.points, turn), regions=shapes(extra.regions))
            for extra in drawing.supplements
        ],
        **turned,
    )


def _turned_frame(frame: pd.DataFrame, turn: Floats) -> pd.DataFrame:
    return pd.DataFrame(frame.to_numpy(dtype=float, na_value=np.nan) @ turn, frame.index, frame.columns)


def _turned_table(table: Coordinates, turn: Floats) -> pd.DataFrame:
    columns = list(table.axes)
    turn, frame = _sized(turn, len(columns)), table.frame.copy()
    frame[columns] = _turned_frame(frame[columns], turn).to_numpy()
    a, b = np.triu_indices(len(columns))
    if entries := list(table.shapes):
        shapes = np.empty((len(frame), *turn.shape))
        shapes[:, a, b] = shapes[:, b, a] = frame[entries].to_numpy(dtype=float)
        frame[entries] = (turn.T @ shapes @ turn)[:, a, b]
    return frame


def _sized(turn: Floats, n_dims: int) -> Floats:
    """The same turn in a space of more dimensions, or a mirroring in one of fewer."""
    sized, shared = np.eye(n_dims), min(n_dims, len(turn))
    sized[:shared, :shared] = turn[:shared, :shared]
    return sized
