"""Maps on Matplotlib axes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch, Polygon
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.ticker import NullLocator

from .drawings import Map
from .frame import finish, letters_along, set_numbers
from .labels import arrange
from .marks import Dots, Label, Line, Scene
from .scene import scene_of
from .style import FAINT, FILL, KEY_SIZE, MARGIN, MUTED
from .text import extent, lettering, paragraph

DENSE = 2000  # More points than this are drawn as an image inside the vector figure.
_HEAD = np.array([[0, 0], [-5.5, 2], [-5.5, -2]])  # of an arrow that points right, in typographic points


def draw_map(drawing: Map, ax: Axes, key: Sequence[str] = ()) -> None:
    """Draw a map's scene to equal scale. With the columns of a `key`, labels are numbers."""
    scene = scene_of(drawing, numbered=bool(key))
    for shade in scene.shades:
        rings = Path.make_compound_path(*(Path(ring, closed=True) for ring in shade.rings))
        ax.add_artist(PathPatch(rings, facecolor=shade.colour, linewidth=0, zorder=-0.5, in_layout=False))
    ax.add_artist(Line2D([0, 1], [0, 0], transform=ax.get_yaxis_transform(), color=FAINT, linewidth=0.6, zorder=0))
    ax.add_artist(Line2D([0, 0], [0, 1], transform=ax.get_xaxis_transform(), color=FAINT, linewidth=0.6, zorder=0))
    _lines(scene.lines, ax)
    legend = [(_dots(dots, scene.named_rows(), ax), dots.name) for dots in scene.dots]
    legend = [entry for entry in legend if entry[1]]
    legend += [(Line2D([], [], c=li.colour, lw=li.width, ls=li.dashes), li.name) for li in scene.lines if li.in_legend]
    for label in scene.labels:
        if label.bold and label.row is not None:
            ring: dict[str, Any] = {"marker": "o", "markersize": 2 * label.radius, "mfc": "none", "mew": 1.2}
            ax.add_artist(Line2D(label.anchor[:1], label.anchor[1:], color=scene.accent, zorder=3.2, **ring))
    if scene.labels:
        ax.add_artist(_Labels(scene, ax))
    ax.update_datalim(scene.bounds)
    ax.margins(MARGIN)
    ax.set_aspect("equal", adjustable="datalim")
    for axis, title in zip((ax.xaxis, ax.yaxis), scene.titles):
        set_numbers(axis)
        if not (title and drawing.numbered):
            axis.set_major_locator(NullLocator())
    room = letters_along(ax)
    x_caption, y_caption = scene.captions(room)
    finish(ax, x_caption, y_caption, legend)
    if remarks := paragraph(" ".join(scene.remarks), int(1.3 * room[0])):
        _underneath(ax, remarks, 0.5, 3, ha="center", color=MUTED)
    for k, column in enumerate(key):
        _underneath(ax, column, k / len(key), 5 + 10 * len(remarks.splitlines()), linespacing=1.3)


def _underneath(ax: Axes, text: str, across: float, down: float, **style: Any) -> None:
    where: dict[str, Any] = {"xycoords": ("axes fraction", ax.xaxis.label), "textcoords": "offset points"}
    ax.annotate(text, (across, 0), (0, -down), va="top", **where, **lettering(text, fontsize=KEY_SIZE, **style))


def _lines(lines: Sequence[Line], ax: Axes) -> None:
    """Regions, each with an id; the other lines as one collection, which is quicker; and the arrows' heads."""
    for k, line in enumerate(lines):
        if line.kind == "region":
            edge, fill = (line.colour, line.opacity), (line.colour, FILL * line.opacity)
            ax.add_artist(Polygon(line.places, ec=edge, fc=fill, linewidth=line.width, gid=f"region-{k}"))
    if lines := [line for line in lines if line.kind != "region"]:
        edges = [(line.colour, line.opacity) for line in lines]
        style: dict[str, Any] = {"linewidths": [li.width for li in lines], "linestyles": [li.dashes for li in lines]}
        drawn = LineCollection([line.places for line in lines], colors=edges, zorder=1.5, **style)
        ax.add_collection(drawn, autolim=False)
    if arrows := [line for line in lines if line.kind == "arrow"]:
        tips, steps = np.array([(line.places[-1], line.places[-1] - line.places[-2]) for line in arrows]).swapaxes(0, 1)
        turned = (_HEAD @ [1, 1j]) * np.exp(1j * np.angle(steps @ [1, 1j]))[:, None] / 72
        shapes, tones = list(np.stack([turned.real, turned.imag], axis=-1)), [(li.colour, li.opacity) for li in arrows]
        heads = PolyCollection(shapes, offsets=tips, offset_transform=ax.transData, facecolors=tones, linewidths=0)
        heads.set(transform=ax.figure.dpi_scale_trans, zorder=3.5)
        ax.add_collection(heads, autolim=False)


def _dots(dots: Dots, named: Sequence[int], ax: Axes) -> Artist:
    """Draw a group, its labelled points on top. Returns a sample for the legend."""
    style: dict[str, Any] = {"marker": dots.marker, "color": dots.colour, "linestyle": ""}
    style |= {"mfc": "white", "mew": 0.8} if dots.hollow else {"mew": 0}
    faint = np.full(len(dots.places), dots.faint) if dots.rows is None else ~np.isin(dots.rows, named)
    rest, dense = np.flatnonzero(faint), len(dots.places) > DENSE / 4
    layers = min(len(rest), 16 if dense else 1)  # Dense groups are interleaved, or the last would hide the others.
    for layer in range(layers):
        cloud: dict[str, Any] = {"markersize": dots.sizes[rest[0]], "rasterized": dense, "zorder": 1.6 + layer / 100}
        x, y = dots.places[rest[layer::layers]].T
        ax.add_artist(Line2D(x, y, alpha=0.6, **cloud, **style))
    for size in np.unique(dots.sizes[~faint]):
        x, y = dots.places[~faint & (dots.sizes == size)].T
        edge: dict[str, Any] = {} if dots.hollow else {"mec": "white", "mew": 0.5}
        ax.add_artist(Line2D(x, y, markersize=size + 0.5, zorder=2.5 if dots.rows is None else 3, **style | edge))
    return Line2D([], [], **style)


class _Labels(Artist):
    """Adds a scene's labels to the axes, and moves them apart whenever the axes are drawn."""

    zorder = -1  # It must be drawn before the texts are.

    def __init__(self, scene: Scene, ax: Axes) -> None:
        super().__init__()
        self._scene, self._ax = scene, ax
        self._texts = [self._text(label) for label in scene.labels]
        self._leaders = LineCollection([], colors=MUTED, linewidths=0.6, zorder=2, in_layout=False)
        ax.add_collection(self._leaders, autolim=False)
        style = lettering("", fontsize=KEY_SIZE, color=MUTED, rotation=90, va="bottom", clip_on=False, in_layout=False)
        self._apology = Text(1, 0, transform=ax.transAxes, **style)
        ax.add_artist(self._apology)
        self.set_in_layout(False)

    def _text(self, label: Label) -> Text:
        face = {"fontweight": "bold" if label.bold else "normal", "fontstyle": "italic" if label.italic else "normal"}
        style = lettering(label.text, color=label.colour, ha="center", va="center", in_layout=False, zorder=4, **face)
        x, y = label.anchor
        return self._ax.text(x, y, label.text, **style)

    def draw(self, renderer: RendererBase) -> None:
        """Place the texts for the axes as they now are."""
        to_pixels, point = self._ax.transData, float(np.asarray(renderer.points_to_pixels(1.0)))
        sizes = np.array([extent(label.text, label.size, label.bold) for label in self._scene.labels])
        frame = self._ax.bbox.get_points() / point
        placed = arrange(self._scene, lambda places: to_pixels.transform(places) / point, sizes, frame)
        to_data = to_pixels.inverted().transform
        for text, label, centre in zip(self._texts, self._scene.labels, to_data(placed.centres * point)):
            text.set_visible(bool(np.isfinite(centre).all()))
            text.set_position(tuple(np.nan_to_num(centre)))
            text.set_fontsize(label.size * placed.shrink)
        for text, crossed in zip(self._texts, placed.crossed):
            text.set_bbox({"facecolor": "white", "linewidth": 0, "pad": 0.5} if crossed else None)
        self._apology.set_text(placed.omitted_labels_note())
        self._leaders.set_segments(list(to_data(placed.drawn_leaders().reshape(-1, 2) * point).reshape(-1, 2, 2)))
