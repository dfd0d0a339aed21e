"""An axes' numbers, names and titles, drawn quickly.

Matplotlib builds five artists for each tick and measures them all several times, which takes half of the time of a
figure. In a file nobody will restyle them, so one tick is moved from place to place, and its size is estimated.
"""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backend_bases import RendererBase
from matplotlib.transforms import Bbox, IdentityTransform

from .text import extent

_PAD = 4  # typographic points, around the ticks' labels


class Rulers(Artist):
    """Takes the place of both of an axes' own."""

    zorder = 0.5

    def __init__(self, ax: Axes) -> None:
        super().__init__()
        self._ax = ax
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_visible(False)
        ax.add_artist(self)

    def get_window_extent(self, renderer: RendererBase | None = None) -> Bbox:
        """Put the titles outside the ticks' labels, and say how far out that is."""
        box, point = self._ax.bbox, self._ax.figure.dpi / 72
        corner, middle = np.array(box.min), box.get_points().mean(axis=0)
        for side, axis in ((1, self._ax.xaxis), (0, self._ax.yaxis)):
            sample, title = axis.majorTicks[0].label1, axis.label
            sizes = [
                extent(text, float(sample.get_fontsize()))[side ^ bool(sample.get_rotation())]
                for _, text in _ticks(axis)
            ]
            corner[side] -= point * (max(sizes, default=0) + 2 * _PAD)
            x, y = np.where([not side, side], corner, middle)
            axis.set_label_coords(x, y, transform=IdentityTransform())
            if title.get_text():
                corner[side] -= point * extent(title.get_text(), float(title.get_fontsize()))[1]
        return Bbox(np.array([corner, box.max]))

    def draw(self, renderer: RendererBase) -> None:
        """Draw each tick's label and grid line, and the titles."""
        self.get_window_extent()
        for axis in (self._ax.xaxis, self._ax.yaxis):
            tick: Any = axis.majorTicks[0]
            for place, text in _ticks(axis):
                tick.update_position(place)
                tick.label1.set_text(text)
                tick.gridline.draw(renderer)
                tick.label1.draw(renderer)
            axis.label.draw(renderer)


def _ticks(axis: Axis) -> list[tuple[float, str]]:
    places, (low, high) = np.asarray(axis.get_majorticklocs()).tolist(), sorted(axis.get_view_interval())
    texts = axis.get_major_formatter().format_ticks(places)
    return [(place, text) for place, text in zip(places, texts) if low <= place <= high]
