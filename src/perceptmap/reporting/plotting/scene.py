"""A map as styled dots, lines and labels in the plane. A figure, the page and a slide's chart all draw this."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import scipy

from perceptmap.compute import Floats

from .arrows import arrow_marks, axis_ends
from .contours import contour_marks
from .drawings import Map, Supplement
from .marks import Dots, Label, Line, Mark, Remark, Scene
from .style import ACCENT, COLOURS, FONT_SIZE, INK, KEY_SIZE, MARGIN, MUTED, colour, dashes, marker
from .text import wrapped

_ANGLES = np.linspace(0, 2 * np.pi, 49)
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_FLATTEST, _TALLEST = 0.55, 1.0  # a map's height over its width
_OVERHANG = 0.1  # how far regions may widen the view on each side, as a share of the points' span
_SUPPLEMENTS = {"point": ("P", 4.5), "word": ("", 0), "ideal": ("*", 12), "centroid": ("X", 8), "cloud": ("o", 3)}
_GREEN = "#00684B"  # dark enough for text


def scene_of(drawing: Map, numbered: bool = False, flattest: float = _FLATTEST) -> Scene:
    """Project a map on the plane that it shows, and style it. Labelled points may be numbered from 1, not named."""
    places, bounds = drawing.plane(drawing.points), bounds_of(drawing, flattest)
    chosen = drawing.points.index.isin([drawing.highlight])
    labels = drawing.points.index
    names = {row: k if numbered else labels[row] for k, row in enumerate(drawing.written(), 1)}
    named = [row for row in names if np.isfinite(places[row]).all()]
    sizes, key = _sizes(drawing, [row for row in drawing.labelled() if np.isfinite(places[row]).all()], chosen)
    size, groups = KEY_SIZE if numbered else FONT_SIZE, _groups(drawing)
    marks: list[Mark] = [
        *contour_marks(drawing, bounds),
        *_regions(drawing, places, chosen, groups),
        *_outlines(drawing, places, groups),
        *_links(drawing, places, chosen),
        *(
            Label(wrapped(names[row]), places[row], sizes[row] / 2 + 3.5 * own, row, size, bold=own)
            for row, own in sorted(zip(named, chosen[named].tolist()), key=lambda pair: not pair[1])
        ),
        *_dots(drawing, places, sizes, chosen, groups),
        *(mark for k, extra in enumerate(drawing.supplements) for mark in _supplement(drawing, extra, k, groups)),
        *arrow_marks(drawing, bounds),
        *_moves(drawing, places, chosen, groups[0]),
        Remark(key),
    ]
    return Scene.of(marks, places, bounds, drawing.titles(), axis_ends(drawing), accent(drawing))


def accent(drawing: Map) -> str:
    """The colour of a highlight, which must not be that of a group."""
    return ACCENT if drawing.groups is None and not drawing.outlines else INK


def bounds_of(drawing: Map, flattest: float = _FLATTEST) -> Floats:
    """The corners of the view: tight around the points, and neither a strip nor a tower."""
    places = drawing.plane(drawing.points)
    others = [drawing.include, drawing.origins, *drawing.paths.values(), *(s.points for s in drawing.supplements)]
    if drawing.drift is not None:
        others.append(drawing.points.reindex(drawing.drift.index).to_numpy() + drawing.drift.to_numpy())
    spread = np.vstack([places, *(drawing.plane(other) for other in others if other is not None)])
    if drawing.arrows is not None:
        spread = np.vstack([spread, [0, 0]])
    low, high = np.nanmin(spread, axis=0), np.nanmax(spread, axis=0)
    span = (high - low).max() or np.abs(high).max() or 1.0
    for centres, regions in [(drawing.points, drawing.regions), *((s.points, s.regions) for s in drawing.supplements)]:
        if regions is not None and len(regions) and drawing.include is None:
            reach = region_reach(drawing.plane(np.diagonal(regions, 0, 1, 2)), span)
            low = np.fmin(low, np.fmin.reduce(drawing.plane(centres) - reach))
            high = np.fmax(high, np.fmax.reduce(drawing.plane(centres) + reach))
    margin = 0.025 + 0.007 * len(drawing.outlines) if drawing.outlines else 0
    width, height = high - low + 2 * span * margin
    width = max(width, height / _TALLEST) or span
    height = max(height, width * (flattest if drawing.points.shape[1] > 1 else 0.3))
    return (low + high) / 2 + np.outer([-0.5, 0.5], [width, height])


def region_reach(variances: Floats, span: float) -> Floats:
    """The room for regions along each axis, besides the margin. Huge ones run off the map rather than squash it."""
    return (np.sqrt(np.nan_to_num(variances).clip(0)) - MARGIN * span / 2).clip(0, _OVERHANG * span)


def _groups(drawing: Map) -> tuple[np.ndarray, list[str]]:
    """Each point's group, -1 for none, and the groups' names."""
    if drawing.groups is None:
        return np.full(len(drawing.points), -1), []
    codes, names = pd.factorize(drawing.groups.reindex(drawing.points.index), sort=True)
    return codes, [*map(str, names)]


def _dots(
    drawing: Map, places: Floats, sizes: Floats, chosen: np.ndarray, groups: tuple[np.ndarray, list[str]]
) -> Iterator[Dots]:
    codes, names = groups
    kinds = [(name, codes == k, colour(k), marker(k)) for k, name in enumerate(names)] + [("", codes < 0, MUTED, "o")]
    if drawing.groups is None:
        kinds = [("", ~chosen, colour(0), "o"), ("", chosen, ACCENT, "D")]
    if drawing.shapes is not None:
        forms, levels = pd.factorize(drawing.shapes.reindex(drawing.points.index), sort=True)
        kinds = [
            (
                ", ".join(filter(None, dict.fromkeys([name, str(level)]))),
                members & (forms == k),
                tone,
                marker(k) if k >= 0 else "X",
            )
            for name, members, tone, _ in kinds
            for k, level in [*enumerate(levels), (-1, "not known")]
        ]
    for name, members, tone, shape in kinds:
        if len(rows := np.flatnonzero(members & np.isfinite(places).all(axis=1))):
            yield Dots(name, places[rows], sizes[rows], tone, shape, rows)


def _sizes(drawing: Map, named: list[int], chosen: np.ndarray) -> tuple[Floats, str]:
    """In a view of a solid map, size shows the dimension that points at the reader."""
    sizes, key = np.full(len(chosen), np.clip(60 / np.sqrt(len(chosen)), 1, 4)), ""
    sizes[named] = 6 if len(named) <= 40 else 5
    if drawing.points.shape[1] > 2 and len(named) > 1:
        hidden = min(set(range(3)) - set(drawing.axes))
        depth = drawing.points.iloc[named, hidden].to_numpy(dtype=float)
        if np.ptp(depth) > 1e-6 * np.ptp(drawing.plane(drawing.points)[named]):
            sizes[named] = 4 + 6 * (depth - depth.min()) / np.ptp(depth)
            key = f"Larger markers lie higher on dimension {hidden + 1}."
    if not key:
        sizes[chosen] = 8
    return sizes, key


def _shadows(drawing: Map, centres: Floats, regions: Floats | None) -> Iterator[tuple[int, Floats]]:
    """The edge of each region's shadow on the plane."""
    if regions is not None:
        rows = np.flatnonzero(np.isfinite(regions).all(axis=(1, 2)) & np.isfinite(centres).all(axis=1))
        flat = np.pad(regions[rows], ((0, 0), (0, 1), (0, 1)))[:, drawing.axes][:, :, drawing.axes]
        variances, directions = np.linalg.eigh(flat)
        edges = (_CIRCLE * np.sqrt(variances.clip(0))[:, None]) @ directions.transpose(0, 2, 1)
        yield from zip(rows.tolist(), centres[rows, None] + edges)


def _regions(drawing: Map, places: Floats, chosen: np.ndarray, groups: tuple[np.ndarray, list[str]]) -> Iterator[Line]:
    """Many are faint, and so are all but the rivals' beside a highlight."""
    rivals, many = drawing.points.index.isin(drawing.rivals), len(places) > 10
    for row, edge in _shadows(drawing, places, drawing.regions):
        name, opacity = (
            f"Region of {drawing.points.index[row]}",
            0.45 if rivals[row] or not (chosen.any() or many) else 0.3,
        )
        if chosen[row]:
            yield Line(name, edge, accent(drawing), 1.4, kind="region", row=row)
        else:
            yield Line(name, edge, colour(max(groups[0][row], 0)), 0.7, opacity, kind="region", row=row)


def _outlines(drawing: Map, places: Floats, groups: tuple[np.ndarray, list[str]]) -> Iterator[Line]:
    """A rounded hull around each set, each a little wider than the last so that shared edges stay apart."""
    for k, (name, members) in enumerate(drawing.outlines.items()):
        if len(inside := places[drawing.points.index.isin(members)]):
            margin = (np.ptp(places, axis=0).max() or 1.0) * (0.025 + 0.007 * k)
            cloud = (inside[:, None] + _CIRCLE * margin).reshape(-1, 2)
            corners, grouped = scipy.spatial.ConvexHull(cloud).vertices, str(name) in groups[1]
            tone = colour(groups[1].index(str(name)) if grouped else k)
            yield Line(str(name), cloud[[*corners, corners[0]]], tone, 1.0, dashes=dashes(k), in_legend=not grouped)


def _links(drawing: Map, places: Floats, chosen: np.ndarray) -> Iterator[Line]:
    for row in np.flatnonzero(drawing.points.index.isin(drawing.rivals) & chosen.any()).tolist():
        ends = np.array([places[chosen][0], places[row]])
        yield Line(f"Gap to {drawing.points.index[row]}", ends, accent(drawing), 1.1, dashes=":", kind="link")


def _supplement(drawing: Map, extra: Supplement, k: int, groups: tuple[np.ndarray, list[str]]) -> Iterator[Mark]:
    places, names = drawing.plane(extra.points), [*map(str, extra.points.index[: extra.most])]
    rows = np.flatnonzero(np.isfinite(places).all(axis=1))
    shape, size = _SUPPLEMENTS[extra.style]
    usual = {"cloud": COLOURS[4], "centroid": INK}.get(extra.style, (_GREEN, "#8A3F73")[k % 2])
    tones = {row: colour(groups[1].index(name)) for row, name in enumerate(names) if name in groups[1]}
    tones = tones if extra.style == "centroid" else {}
    for row, edge in _shadows(drawing, places, extra.regions):
        yield Line(f"Region of {extra.points.index[row]}", edge, tones.get(row, usual), 0.9, 0.8, kind="region")
    if shape:
        for row in set(tones) & set(rows[: len(names)].tolist()):
            yield Dots("", places[[row]], np.full(1, size), tones[row], shape)
        if len(rest := rows[~np.isin(rows, list(tones))]):
            yield Dots(extra.name, places[rest], np.full(len(rest), size), usual, shape, faint=extra.style == "cloud")
    if extra.style != "cloud":
        bold = extra.style in ("ideal", "centroid")
        for row in rows[rows < extra.most].tolist():
            yield Label(wrapped(names[row]), places[row], size / 2, None, FONT_SIZE - (not bold), usual, bold, not bold)
        if len(places) > extra.most:
            yield Remark(f"{extra.name}: {extra.most} of {len(places):,} are named.")


def _moves(drawing: Map, places: Floats, chosen: np.ndarray, codes: np.ndarray) -> Iterator[Mark]:
    """Paths through earlier places, and arrows of drift."""
    labels = drawing.points.index
    waves = drawing.paths or ({} if drawing.origins is None else {"Earlier place": drawing.origins})
    if waves:
        stops = np.stack([*(drawing.plane(wave.reindex(labels)) for wave in waves.values()), places], axis=1)
        starts = []
        for row, path in enumerate(stops):
            path = path[np.isfinite(path).all(axis=1)]
            if len(path := path[np.r_[np.diff(path, axis=0).any(axis=1), True][: len(path)]]) > 1:
                tone = colour(codes[row]) if codes[row] >= 0 else accent(drawing) if chosen[row] else INK
                width = 1.6 if chosen[row] or codes[row] > 0 else 1.0
                yield Line(f"Path of {labels[row]}", path, tone, width, 0.8, kind="arrow", row=row)
                starts.append(path[:-1])
        if starts:
            first, later = np.array([path[0] for path in starts]), np.vstack([path[1:] for path in starts])
            whole = np.isfinite(stops[:, 0]).all() or len(waves) == 1
            yield Dots(
                str(next(iter(waves))) if whole else "First place",
                first,
                np.full(len(first), 4),
                MUTED,
                "o",
                hollow=True,
            )
            if len(later):
                yield Dots("Waves between", later, np.full(len(later), 2.5), MUTED, "o")
    if drawing.drift is not None:
        for row, step in enumerate(drawing.plane(drawing.drift.reindex(labels))):
            if np.isfinite(ends := places[row] + np.outer([0, 1], step)).all() and step.any():
                yield Line(f"Drift of {labels[row]}", ends, ACCENT, 0.8, 0.9, kind="arrow", row=row)
