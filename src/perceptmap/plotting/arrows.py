"""Attributes as arrows: which are drawn in a view, how long, and what they say of its axes."""

from collections.abc import Iterator

import numpy as np

from ..compute import Floats, Ints
from .drawings import Map
from .marks import Label, Line, Mark, Remark
from .style import FONT_SIZE, MUTED
from .text import shortened, wrapped

_SHORTEST = 0.25  # Beside the longest arrow, a shorter one says nothing in this view.
_ALIKE = np.radians(20)  # Arrows within about this angle say the same.
_ALONG = 0.8  # the cosine from which an arrow describes an axis
_END_LETTERS = 26


def arrow_marks(drawing: Map, bounds: Floats) -> Iterator[Mark]:
    """The arrows, scaled together so that they stay inside the view that the points need."""
    if drawing.arrows is None or drawing.arrows.empty:
        return
    names, tips = drawing.arrows.index, np.nan_to_num(drawing.plane(drawing.arrows))
    weak = names.isin(drawing.weak_arrows)
    drawn = _telling(tips, weak, drawing.most_arrows)
    # The origin may lie at the very edge, and then the view's margin has to serve.
    room = np.maximum(np.where(tips < 0, -bounds[0], bounds[1]), 0.06 * np.ptp(bounds, axis=0))
    tips = 0.92 * tips / ((np.abs(tips) / room)[drawn].max(initial=0) or 1.0)
    for k in drawn.tolist():
        look = (0.45, "--") if weak[k] else (0.7, "-")
        yield Line(str(names[k]), np.outer([0, 1], tips[k]), MUTED, 0.7, *look, kind="arrow")
        text = f"({wrapped(names[k])})" if weak[k] else wrapped(names[k])
        yield Label(text, tips[k], 1.0, size=FONT_SIZE - 1, colour=MUTED, italic=True, is_arrow=True)
    if len(drawn) < len(names):
        yield Remark(
            f"Arrows: the most telling {len(drawn)} of {len(names):,}, with {len(names) - len(drawn):,} left out."
        )
    if weak[drawn].any():
        yield Remark("A dashed arrow, named in brackets, may be chance.")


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


def axis_ends(drawing: Map) -> list[tuple[str, str]]:
    """The attributes that point to each end of each axis. An axis that the user has named needs none."""
    if drawing.arrows is None or (arrows := drawing.arrows[~drawing.arrows.index.isin(drawing.weak_arrows)]).empty:
        return [("", "")] * 2
    whole = np.nan_to_num(arrows.to_numpy(dtype=float))
    tips, lengths = drawing.plane(whole), np.linalg.norm(whole, axis=1)

    def end(reach: Floats) -> str:
        clear = np.flatnonzero((reach > _ALONG * lengths) & (reach >= 0.4 * lengths.max()))
        names = [shortened(name, 2 * _END_LETTERS) for name in arrows.index[clear[np.argsort(-reach[clear])][:2]]]
        both = ", ".join(names)
        return both if len(both) <= _END_LETTERS else names[0]

    named = [a < len(drawing.axis_names) and drawing.axis_names[a] for a in drawing.axes]
    return [("", "") if own else (end(-reach), end(reach)) for reach, own in zip(tips.T, named)]
