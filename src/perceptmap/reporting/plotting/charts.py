"""Figures other than maps."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import scipy
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import PolyCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import FixedFormatter, FixedLocator, MaxNLocator
from numpy.typing import ArrayLike

from perceptmap.compute import Floats

from .drawings import Bars, Chart, Heatmap, Lines, Tree
from .frame import finish, set_numbers
from .maps import DENSE
from .style import FAINT, FONT_SIZE, INK, bar_colours, colour, dashes, line_colour, marker
from .text import lettering, letters, shortened

MOST_ROWS = 120  # More rows or columns than this are too many to name.
_SIGNED = LinearSegmentedColormap.from_list("signed", [colour(1), "white", colour(0)])


def draw_chart(drawing: Chart, ax: Axes) -> None:
    """Draw lines and scatters."""
    legend, plain = [], 0
    for k, curve in enumerate(drawing.curves):
        count = np.size(curve.x)
        styles: dict[str, dict[str, Any]] = {
            "marked": {"marker": marker(k), "markersize": 4.5},
            "line": {"linestyle": dashes(plain)},
            "dashed": {"linestyle": "--"},
            "steps": {"linestyle": dashes(plain), "drawstyle": "steps-post"},
            "points": {"linestyle": "", "marker": marker(k), "markersize": 2 if count > 500 else 4, "alpha": 0.5}
            | {"markeredgewidth": 0, "rasterized": count > DENSE},
        }
        plain += curve.style in ("line", "steps")
        legend.append((ax.plot(curve.x, curve.y, color=colour(k), **styles[curve.style])[0], curve.name))
    whole = all(np.asarray(curve.x).dtype.kind in "iu" for curve in drawing.curves)
    set_numbers(ax.xaxis, whole)
    set_numbers(ax.yaxis)
    ax.grid(axis="y", color=FAINT, linewidth=0.5)
    finish(ax, drawing.x_title, drawing.y_title, [entry for entry in legend if entry[1] and len(legend) > 1])


def draw_lines(drawing: Lines, ax: Axes) -> None:
    """Draw smoothed lines through observed dots."""
    waves, legend = np.arange(len(drawing.smoothed)), []
    low, high = drawing.band.to_numpy(dtype=float).T
    ax.fill_between(waves, low, high, color=line_colour(0), alpha=0.15, linewidth=0)
    for k, (name, values) in enumerate(drawing.smoothed.items()):
        look: dict[str, Any] = {"color": line_colour(k), "zorder": 2 if k else 3}
        [line] = ax.plot(waves, values, linewidth=1.1 if k else 2.2, linestyle=dashes(k), **look)
        ax.plot(waves, drawing.observed.iloc[:, k], linestyle="", marker=marker(k), markersize=2.5 if k else 4, **look)
        legend.append((line, name))
    ax.set_ylim(*drawing.scale()[:2])
    set_numbers(ax.yaxis)
    if drawing.percent:
        ax.yaxis.set_major_formatter(lambda share, _: f"{100 * share:zg}%")
    ax.grid(axis="y", color=FAINT, linewidth=0.5)
    finish(ax, y_title=drawing.title, legend=legend)
    room = max(2, 44 // (2 + max(map(letters, drawing.smoothed.index))))
    named = waves[::-1][:: -(-len(waves) // room)]
    _names(ax.xaxis, named, drawing.smoothed.index[named])


def draw_bars(drawing: Bars, ax: Axes) -> None:
    """Draw horizontal bars, the first row on top."""
    rows, height, legend = np.arange(len(drawing.values)), 0.76 / drawing.values.shape[1], []
    for k, (name, column) in enumerate(drawing.values.items()):
        x = np.nan_to_num(column.to_numpy(dtype=float, na_value=np.nan))[:, None] * [0, 1, 1, 0]
        y = rows[:, None] - 0.38 + height * (k + np.array([0, 0, 1, 1]))
        style: dict[str, Any] = {"facecolor": bar_colours(drawing, k), "edgecolor": "white", "linewidth": 0}
        bars = PolyCollection(list(np.stack([x, y], axis=2)), hatch=("", "////", "....", "xxxx")[k % 4], **style)
        bars.sticky_edges.x.append(0)
        legend.append((ax.add_collection(bars), name))
    ax.autoscale_view()
    set_numbers(ax.xaxis)
    if drawing.percent:
        ax.xaxis.set_major_formatter(lambda share, _: f"{100 * share:zg}%")
    ax.grid(axis="x", color=FAINT, linewidth=0.5)
    ax.set_axisbelow(True)
    finish(ax, drawing.title, legend=legend if len(legend) > 1 else ())
    _names(ax.yaxis, rows, drawing.values.index)
    ax.set_ylim(len(rows) - 0.4, -0.6)


def draw_grid(drawing: Heatmap, ax: Axes) -> None:
    """Draw shaded cells."""
    values = drawing.values.to_numpy(dtype=float, na_value=np.nan)
    reach = np.fmax.reduce(np.abs(values), axis=None, initial=0.0) or 1.0
    shades, low = (_SIGNED, -reach) if drawing.centred else ("Blues", np.fmin.reduce(values, axis=None, initial=0.0))
    many = values.size > DENSE
    edges = [np.arange(count + 1) - 0.5 for count in values.shape[::-1]]
    style: dict[str, Any] = {"edgecolor": "none" if many else "white", "linewidth": 0.5, "rasterized": many}
    cells = ax.pcolormesh(*edges, values, cmap=shades, vmin=low, vmax=reach, **style)
    if drawing.centred and not many:
        _signs(drawing, values / reach, ax)
    if drawing.marks is not None:
        y, x = np.nonzero(drawing.marks.to_numpy(dtype=bool))
        shift = 0.38 * _spelled_out(drawing)
        ax.plot(x + shift, y, "o", color="white", markeredgecolor=INK, markersize=4, markeredgewidth=0.7)
    if drawing.texts is None:
        bar = ax.figure.colorbar(
            cells, cax=ax.inset_axes((1.03, 0.1, 0.03, 0.8)), ticks=MaxNLocator(4, steps=[1, 2, 5, 10])
        )
        finish(bar.ax, y_title=drawing.title)
    finish(ax)
    _names(ax.xaxis, np.arange(values.shape[1]), drawing.values.columns, **column_names(drawing))
    _names(ax.yaxis, np.arange(len(values)), drawing.values.index)
    ax.invert_yaxis()


def _spelled_out(drawing: Heatmap) -> bool:
    small = drawing.values.size <= 100 and drawing.values.shape[1] <= 5
    return drawing.centred and (small or drawing.texts is not None)


def _signs(drawing: Heatmap, shares: Floats, ax: Axes) -> None:
    """Grey cannot tell the two ends of the scale apart: write the values where there is room, and else a minus."""
    dark = np.abs(shares) > 0.8
    if _spelled_out(drawing):
        for y, x in np.argwhere(np.isfinite(shares)).tolist():
            style = lettering("", fontsize=FONT_SIZE - 1, color="w" if dark[y, x] else INK, ha="center", va="center")
            text = f"{drawing.values.to_numpy()[y, x]:z.2f}" if drawing.texts is None else drawing.texts.iat[y, x]
            ax.text(x, y, str(text).replace("-", "−"), **style)
        return
    for tone, where in ((INK, ~dark), ("w", dark)):
        rows, columns = np.nonzero(where & (shares < -0.15))
        ax.plot(columns - 0.3 * (drawing.marks is not None), rows, "_", color=tone, markersize=3.5, mew=0.8)


def column_names(drawing: Heatmap) -> dict[str, Any]:
    """How the names under a grid are turned: not at all if they have room."""
    crowded = drawing.values.shape[1] * (2 + max(map(letters, drawing.values.columns))) > 48
    return {"rotation": 90} if crowded else {}


def draw_tree(drawing: Tree, ax: Axes) -> None:
    """Draw a dendrogram with its leaves down the side. A large one shows only its last merges."""
    n = len(drawing.labels)
    layout = scipy.cluster.hierarchy.dendrogram(drawing.linkage, MOST_ROWS, "lastp", no_plot=True)
    gaps = ((0, 0), (0, 1))
    heights, places = (np.pad(layout[key], gaps, constant_values=np.nan).ravel() for key in ("dcoord", "icoord"))
    ax.plot(heights, places, color=colour(0), linewidth=0.9)
    if drawing.cut is not None:
        ax.axvline(drawing.cut, color=colour(1), linestyle="--", linewidth=0.9)
    names = [drawing.labels[k] if k < n else f"({drawing.linkage[k - n, 3]:,.0f})" for k in layout["leaves"]]
    set_numbers(ax.xaxis)
    finish(ax, drawing.title)
    _names(ax.yaxis, 5 + 10 * np.arange(len(names)), names)
    ax.set(xlim=(0, None), ylim=(10 * len(names), 0))


def _names(axis: Axis, places: ArrayLike, labels: Iterable[object], **style: Any) -> None:
    """Name rows or columns, in at most half of the width that the axes were given."""
    inches = axis.axes.bbox.width / axis.axes.figure.dpi
    names = [shortened(label, int(np.clip(9 * inches, 16, 44))) for label in labels]
    if len(names) > MOST_ROWS:
        places, names = [], []
    axis.set_major_locator(FixedLocator(np.asarray(places).tolist()))
    axis.set_major_formatter(FixedFormatter([name.replace("$", r"\$") for name in names]))
    # Every other tick takes its style from the first.
    axis.majorTicks[0].label1.set(**lettering("".join(names), fontsize=FONT_SIZE - 1, **style) | {"parse_math": True})
