"""The arrows of a biplot: which are drawn, how long, and what the axes mean by them."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from perceptmap.compute import Floats, Ints

from .drawings import Map
from .marks import Label, Line, Mark, Remark
from .style import FONT_SIZE, MUTED
from .text import shortened, wrapped

_SHORTEST = 0.25  # Beside the longest arrow, a shorter one says nothing in this view.
_ALIKE = np.radians(20)  # Arrows within about this angle say the same.
_ALONG = 0.75  # the cosine from which an arrow describes an axis
_RISES = 0.5  # and the least correlation of its attribute with that axis
_END_LETTERS = 26


def arrow_marks(drawing: Map, bounds: Floats) -> Iterator[Mark]:
    """The arrows, scaled together so that they stay inside the view that the points need."""
    if drawing.arrows is None or drawing.arrows.empty:
        return
    names, tips = drawing.arrows.index, _tips(drawing, drawing.arrows)
    weak = names.isin(drawing.weak_arrows)
    drawn = _telling(tips, weak, drawing.most_arrows)
    # The origin may lie at the very edge, and then the view's margin has to serve.
    room = np.maximum(np.where(tips < 0, -bounds[0], bounds[1]), 0.06 * np.ptp(bounds, axis=0))
    longest = np.hypot(*tips[drawn].T).max(initial=0) if drawing.correlations else 1.0
    tips = 0.92 * longest * tips / ((np.abs(tips) / room)[drawn].max(initial=0) or 1.0)
    for k in drawn.tolist():
        look = (0.45, "--") if weak[k] else (0.7, "-")
        yield Line(str(names[k]), np.outer([0, 1], tips[k]), MUTED, 0.7, *look, kind="arrow")
        text = f"({wrapped(names[k])})" if weak[k] else wrapped(names[k])
        yield Label(text, tips[k], 1.0, size=FONT_SIZE - 1, colour=MUTED, italic=True, is_arrow=True)
    if len(drawn) < len(names):
        left = len(names) - len(drawn)
        told = f"Arrows: the most telling {len(drawn)} of {len(names):,}, with {left:,} left out."
        yield Remark(told if len(drawn) else f"The arrows of {left:,} attributes are left out.")
    if weak[drawn].any():
        yield Remark("A dashed arrow, named in brackets, may be chance.")


def _tips(drawing: Map, arrows: pd.DataFrame) -> Floats:
    """In a view of a solid map, an arrow is as long as the part of its attribute that this view accounts for.

    Its bare shadow would mislead, since along a slight dimension a slight effect is a steep slope.
    """
    whole = arrows.to_numpy(dtype=float, na_value=0.0)
    tips = drawing.plane(whole)
    if whole.shape[1] <= 2:
        return tips
    effects = whole * np.nanstd(drawing.points.to_numpy(dtype=float), axis=0)
    seen, slope, length, effect = (np.linalg.norm(v, axis=1) for v in (drawing.plane(effects), tips, whole, effects))
    return tips * np.divide(seen * length, effect * slope, out=np.zeros(len(tips)), where=effect * slope > 0)[:, None]


def _telling(tips: Floats, weak: np.ndarray, most: int | None) -> Ints:
    """The longest arrows, each counting for less once another points its way. Weak ones come last."""
    if most is None:
        return np.arange(len(tips))
    lengths, angles = np.hypot(*tips.T), np.arctan2(tips[:, 1], tips[:, 0])
    worth = np.where(weak, 1e-3, 1) * lengths * (len(tips) <= most or lengths >= _SHORTEST * lengths.max())
    drawn: list[int] = []
    while len(drawn) < most and worth.max() > 0:
        drawn.append(best := int((worth / worth.max()).round(9).argmax()))
        apart = np.angle(np.exp(1j * (angles - angles[best])))
        worth = worth * (1 - 0.35 * np.exp(-((apart / _ALIKE) ** 2)))
        worth[best] = 0
    return np.sort(np.array(drawn, dtype=int))


def pointing(drawing: Map, direction: Floats) -> list[Any]:
    """The attributes that passed their test, point some way in the view and rise that way; the most telling first."""
    if drawing.arrows is None:
        return []
    strong = ~drawing.arrows.index.isin(drawing.weak_arrows)
    tips, places = _tips(drawing, drawing.arrows)[strong], drawing.plane(drawing.points)
    reach, lengths = tips @ direction, np.linalg.norm(tips, axis=1)
    spread = np.nan_to_num(places - np.nanmean(places, axis=0))
    along, levels = spread @ direction, spread @ tips.T
    rises = along @ levels >= _RISES * np.linalg.norm(along) * np.linalg.norm(levels, axis=0)
    if drawing.correlations:
        rises &= reach >= _RISES
    clear = np.flatnonzero(rises & (reach > _ALONG * lengths) & (reach >= 0.3 * lengths.max(initial=0)))
    return drawing.arrows.index[strong][clear[np.argsort(-reach[clear], kind="stable")]].tolist()


def axis_ends(drawing: Map) -> list[tuple[str, str]]:
    """The attributes that point to each end of each axis. An axis that the user has named needs none."""

    def end(direction: Floats) -> str:
        names = [shortened(name, 2 * _END_LETTERS) for name in pointing(drawing, direction)[:2]]
        both = ", ".join(names)
        return both if len(both) <= _END_LETTERS else names[0]

    named = [a < len(drawing.axis_names) and drawing.axis_names[a] for a in drawing.axes]
    return [("", "") if own else (end(-axis), end(axis)) for axis, own in zip(np.eye(2), named)]
