"""A surface under a map, as shaded bands between labelled contours."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from perceptmap.compute import Floats

from .drawings import Map
from .marks import Label, Line, Mark, Remark, Shade
from .style import KEY_SIZE, tint

_SHADE, _EDGE = "#E69F00", "#6B4A00"


def contour_marks(drawing: Map, bounds: Floats) -> Iterator[Mark]:
    """Bands that darken as the values rise, in the view of the first two dimensions."""
    if (surface := drawing.surface) is None or drawing.axes != (0, 1) or not np.isfinite(surface.values).any():
        return
    import contourpy
    from matplotlib.ticker import MaxNLocator

    low, high = float(np.nanmin(surface.values)), float(np.nanmax(surface.values))
    levels = list(MaxNLocator(7, steps=[1, 2, 5, 10]).tick_values(low, high))
    x, y = np.moveaxis(surface.mesh(), -1, 0)
    tracer: Any = contourpy.contour_generator(x, y, np.ma.masked_invalid(surface.values))
    taken = drawing.plane(drawing.points)
    for k, (level, above) in enumerate(zip(levels, [*levels[1:-1], np.inf])):
        polygons = zip(*tracer.filled(level if k else -np.inf, above))
        if rings := [ring for places, starts in polygons for ring in np.split(places, starts[1:-1])]:
            yield Shade(rings, tint(_SHADE, 0.04 + 0.5 * k / max(len(levels) - 2, 1)))
        if low < level < high and (lines := tracer.lines(level)):
            text = f"{100 * level:zg}%" if surface.percent else f"{level:zg}"
            yield from (Line(f"Contour at {text}", line, _EDGE, 0.5, 0.45, kind="contour") for line in lines)
            spots = np.vstack(lines)
            if len(spots := spots[(np.abs(spots - bounds.mean(axis=0)) < 0.46 * np.ptp(bounds, axis=0)).all(axis=1)]):
                clearest = spots[np.nanmin(np.linalg.norm(spots[:, None] - taken[:500], axis=2), axis=1).argmax()]
                taken = np.vstack([clearest, taken])
                yield Label(text, clearest, 0, size=KEY_SIZE + 1, colour=_EDGE)
    yield Remark(f"Contours: {surface.title.rstrip('.')}.")
