"""Drawings onto axes and into files."""

import io
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.text import Annotation
from matplotlib.transforms import Bbox

from .charts import draw_bars, draw_chart, draw_grid, draw_lines, draw_tree
from .drawings import Bars, Chart, Drawing, Heatmap, Lines, Map, Tree
from .maps import draw_map
from .rulers import Rulers
from .sizes import key_of, size

_SETTINGS: dict[Any, Any] = {"svg.fonttype": "none", "svg.hashsalt": "perceptmap", "pdf.fonttype": 42}
_UNDATED: dict[str, Any] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": None}
_lock = threading.Lock()  # Matplotlib's settings are global.


def draw(drawing: Drawing, ax: Axes | None = None) -> Axes:
    """Draw on `ax`, or on a new pyplot figure."""
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(figsize=size(drawing), layout="constrained").add_subplot()
    match drawing:
        case Map():
            draw_map(drawing, ax)
        case Chart():
            draw_chart(drawing, ax)
        case Lines():
            draw_lines(drawing, ax)
        case Bars():
            draw_bars(drawing, ax)
        case Heatmap():
            draw_grid(drawing, ax)
        case Tree():
            draw_tree(drawing, ax)
    return ax


def to_files(drawing: Drawing, formats: Sequence[str] = ("svg",), width: float | None = None) -> dict[str, bytes]:
    """The drawing as a file of each format, with real text."""
    files: dict[str, bytes] = {}
    if not formats:
        return files
    with house_style():
        width, height = size(drawing, width)
        key, under = key_of(drawing, width)
        page = _Page((width, height + under))
        ax = page.add_axes((0.1, 0.1, 0.85, 0.85))
        ax.set_title("", y=1)  # A placed title saves Matplotlib from measuring everything to place it.
        if key and isinstance(drawing, Map):
            draw_map(drawing, ax, key)
        else:
            draw(drawing, ax)
        if (legend := ax.get_legend()) and len(legend.texts) > 2:  # A legend of several rows gets room of its own.
            page.set_figheight(page.get_figheight() + legend.get_window_extent().height / page.dpi - 0.2)
        Rulers(ax)
        for kind in formats:
            file = io.BytesIO()
            page.savefig(file, format=kind, dpi=200 if kind == "svg" else 300, metadata=_UNDATED[kind])
            files[kind] = file.getvalue()
    return files


@contextmanager
def house_style() -> Iterator[None]:
    """Matplotlib's own settings, whatever a notebook has set, and no warning where a script has no font here."""
    with _lock, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        defaults: Any = matplotlib.rcParamsDefault
        now: Any = matplotlib.rcParams
        changed = {key: defaults[key] for key in defaults if "backend" not in key and defaults[key] != now[key]}
        with matplotlib.rc_context(changed | _SETTINGS):
            yield


class _Page(Figure):
    """A figure whose one axes makes room for its margins while it is drawn. Layout engines draw everything twice."""

    def draw(self, renderer: RendererBase) -> None:
        """Fit the axes, then draw."""
        ax = self.axes[0]
        ax.apply_aspect()
        around = [*ax.artists, ax.get_legend(), *(text for text in ax.texts if isinstance(text, Annotation))]
        boxes = [part.get_window_extent(renderer) for part in around if part and part.get_in_layout()]
        whole = Bbox.union([*boxes, *filter(None, (inset.get_tightbbox(renderer) for inset in ax.child_axes))])
        margins = (ax.bbox.get_points() - whole.get_points()) / self.bbox.size
        spare = np.array([[0.12, 0.05], [-0.18, -0.08]]) / self.get_size_inches()  # for ticks that the move adds
        ax.set_position(Bbox((margins + spare).clip([[0], [-0.85]], [[0.6, 0.85], [0, 0]]) + np.array([[0], [1]])))
        super().draw(renderer)
