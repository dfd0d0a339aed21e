"""A map's scene as HTML: lines in an SVG that can be enlarged, under labels that are buttons and keep their size.

Labels are placed twice, for a wide frame and for a phone's, and the style sheet takes the one that suits. Lengths of
labels are in ems of a type that scales with the frame, so a layout holds at any width.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from markupsafe import Markup, escape

from perceptmap.compute import Floats
from perceptmap.reporting.plotting import Map
from perceptmap.reporting.plotting.labels import Placement, arrange
from perceptmap.reporting.plotting.marks import Dots, Label, Line, Scene
from perceptmap.reporting.plotting.scene import scene_of
from perceptmap.reporting.plotting.style import FAINT, FILL, FONT_SIZE, MARGIN, MOST_LEGEND_ENTRIES
from perceptmap.reporting.plotting.text import extent

_MOST_POINTS = 5000
_UNITS = 1000  # across the SVG
_DASHES = {"-": "", "--": "dashed", "-.": "dash-dot", ":": "dotted"}


class _Layout(NamedTuple):
    suffix: str  # of its variables in the style sheet, which repeats the widths
    ems: float  # across the frame
    shrinking: tuple[float, ...]
    farthest: float  # that the label of anything but an object may be moved, in points


_LAYOUTS = _Layout("w", 50, (1.0, 0.88), np.inf), _Layout("n", 29, (1.0,), 25)


class Symbols:
    """The markers that a page's maps use, each defined once."""

    def __init__(self) -> None:
        self._ids: dict[tuple[str, str, bool], str] = {}

    def of(self, shape: str, colour: str, hollow: bool = False) -> str:
        """The id of a shape, to `use`. With an m before it, that of an SVG marker."""
        return self._ids.setdefault((shape, colour, hollow), f"symbol{len(self._ids)}")

    def html(self) -> Markup:
        """The definitions."""
        from matplotlib.markers import MarkerStyle
        from matplotlib.transforms import Affine2D

        parts = []
        for (shape, colour, hollow), name in self._ids.items():
            if shape == "head":
                outline = "M0 0L-7 2.6V-2.6Z"
            else:
                style = MarkerStyle(shape)
                (ring, *_) = style.get_path().to_polygons(style.get_transform() + Affine2D().scale(50, -50))
                outline = f"M{_points(np.asarray(ring) / 50, 2)}Z"
            paint = f'fill="#fff" stroke="{colour}" stroke-width=".2"' if hollow else f'fill="{colour}" stroke="none"'
            parts.append(f'<path id="{name}" d="{outline}" {paint}/>')
            turned = ' orient="auto"' if shape == "head" else ""
            parts.append(f'<marker id="m{name}" overflow="visible"{turned}><use href="#{name}"/></marker>')
        return Markup("".join(parts))


def map_html(drawing: Map, symbols: Symbols) -> dict[str, object]:
    """The parts of a map, for the template."""
    flattest = float(np.clip(0.032 * len(drawing.names()), 0.6, 0.85))  # On a phone, labels need the height.
    scene = scene_of(drawing, flattest=flattest).sampled(_MOST_POINTS)
    span = np.ptp(scene.bounds, axis=0) * (1 + 2 * MARGIN)
    corner, shape = scene.bounds.mean(axis=0) - span / 2, span / span[0]

    def shares(places: Floats) -> Floats:
        """Of the frame's width, from its lower left corner."""
        return (places - corner) / span[0]

    def units(places: Floats) -> Floats:
        return (shares(places) * [1, -1] + [0, shape[1]]) * _UNITS

    sizes = np.array([extent(label.text, FONT_SIZE, label.bold) for label in scene.labels])

    def placed(layout: _Layout) -> Placement:
        width = layout.ems * FONT_SIZE
        frame = np.outer([0, width], shape)
        return arrange(scene, lambda places: shares(places) * width, sizes, frame, layout.shrinking, layout.farthest)

    placements, labels = [*map(placed, _LAYOUTS)], scene.labels
    if drawing.unwritten:  # These have no place, and so show only when they are picked or zoomed in on.
        every = scene_of(replace(drawing, unwritten=False)).labels
        labels = [*labels, *(own for own in every if own.row is not None and own.row not in scene.named_rows())]
    named = {own.row: str(drawing.points.index[own.row]) for own in labels if own.row is not None}
    symbol = {
        row: _symbol(dots, symbols, size)
        for dots in scene.dots
        for row, size in zip(() if dots.rows is None else dots.rows.tolist(), dots.sizes)
        if row in named
    }
    marks = []
    for k, label in enumerate(labels):
        x, y = 100 * units(label.anchor) / _UNITS / shape
        style = f"left:{x:.2f}%;top:{y:.2f}%;--r:{label.radius / FONT_SIZE:.2f}em;"
        state = ""
        for layout, own in zip(_LAYOUTS, placements):
            if k >= len(own.centres) or np.isnan(own.centres[k, 0]):
                state += f" no-{layout.suffix}"
            else:
                style += _offsets(layout, own, k, shares(label.anchor))
                state += f" backed-{layout.suffix}" if own.crossed[k] else ""
        text = f"{_face(label)}>{escape(label.text)}"
        if label.row is None:
            marks.append(f'<div class="mark{state}" style="{style}"><i></i><span {text}</span></div>')
        else:
            name = escape(named[label.row])
            marks.append(
                f'<div class="mark object{state}{" own" if label.bold else ""}" style="{style}" data-name="{name}">'
                f'{symbol[label.row]}<i></i><button type=button tabindex=-1 title="{name}" {text}</button></div>'
            )
    return {
        "height": round(_UNITS * shape[1], 1),
        "drawn": Markup("".join(_drawn(scene, units, symbols, named))),
        "marks": Markup("\n".join(marks)),
        "style": f"--accent:{scene.accent};--sw:{placements[0].shrink}",
        "legend": _legend(scene, symbols),
        "axes": list(zip(scene.titles, scene.ends)),
        "remarks": " ".join(scene.remarks),
        "absent": {lay.suffix: own.omitted_labels_note() for lay, own in zip(_LAYOUTS, placements)},
    }


def _drawn(
    scene: Scene, units: Callable[[Floats], Floats], symbols: Symbols, named: Mapping[int, str]
) -> Iterator[str]:
    """Everything but the labels and the objects that have one."""
    for shade in scene.shades:
        rings = "".join(f"M{_points(units(ring))}Z" for ring in shade.rings)
        yield f'<path d="{rings}" fill="{shade.colour}" fill-rule="evenodd"/>'
    x, y = units(np.zeros(2))
    yield f'<path d="M0 {y:.1f}H{_UNITS}M{x:.1f} 0V{2 * _UNITS}" stroke="{FAINT}" style="--w:.7"/>'
    for line in scene.lines:
        places = units(line.places)
        whose = f' data-name="{escape(named[line.row])}"' if line.row is not None and line.row in named else ""
        yield _line(line, places, whose)
        if line.kind == "arrow":
            head = f'marker-end="url(#m{symbols.of("head", line.colour)})" opacity="{line.opacity}"'
            yield f'<path class=arrow d="M{_points(places[-2:], 2)}" {head} style="--w:.8"{whose}/>'
    for dots in scene.dots:
        rest = np.full(len(dots.places), True) if dots.rows is None else ~np.isin(dots.rows, list(named))
        if rest.any():
            marker = f"url(#m{symbols.of(dots.marker, dots.colour, dots.hollow)})"
            style = f"--w:{dots.sizes[rest][0]:.1f};marker:{marker}"
            if dots.faint or dots.rows is not None:
                style += ";opacity:.6"
            places = units(dots.places[rest])
            yield f'<path d="M{_points(np.vstack([places, places[-1]]))}" style="{style}"/>'


def _offsets(layout: _Layout, placed: Placement, k: int, share: Floats) -> str:
    """Where a label lies from its anchor, and the angle and reach of its leader."""
    anchor, s = share * layout.ems, layout.suffix
    x, y = placed.centres[k] / FONT_SIZE - anchor
    style = f"--x{s}:{x:.2f}em;--y{s}:{-y:.2f}em;"
    if np.isfinite(end := placed.leaders[k, 1] / FONT_SIZE - anchor).all():
        style += f"--a{s}:{-np.arctan2(end[1], end[0]):.2f}rad;--l{s}:{np.hypot(*end):.2f}em;"
    return style


def _face(label: Label) -> str:
    return (
        f'class="label{" bold" if label.bold else ""}{" italic" if label.italic else ""}" style="color:{label.colour}"'
    )


def _symbol(dots: Dots, symbols: Symbols, size: float) -> str:
    name = symbols.of(dots.marker, dots.colour, dots.hollow)
    width = f"{2 * size / FONT_SIZE:.2f}em"
    return f'<svg class=dot viewBox="-1 -1 2 2" style="width:{width}" aria-hidden=true><use href="#{name}"/></svg>'


def _legend(scene: Scene, symbols: Symbols) -> list[tuple[Markup, str]]:
    entries = [(Markup(_symbol(dots, symbols, 6.5)), dots.name) for dots in scene.dots if dots.name]
    sample = np.array([[0, 5], [30, 5]])
    entries += [
        (Markup(f'<svg class=sample viewBox="0 0 30 10" aria-hidden=true>{_line(line, sample, "")}</svg>'), line.name)
        for line in scene.lines
        if line.in_legend
    ]
    return entries if len(entries) <= MOST_LEGEND_ENTRIES else []


def _line(line: Line, places: Floats, more: str) -> str:
    fill = f' fill="{line.colour}" fill-opacity="{FILL * line.opacity:.2f}"' if line.kind == "region" else ""
    return (
        f'<path class="{line.kind} {_DASHES[line.dashes]}" d="M{_points(places)}" stroke="{line.colour}" '
        f'stroke-opacity="{line.opacity}"{fill} style="--w:{line.width}"{more}/>'
    )


def _points(places: Floats, decimals: int = 1) -> str:
    return " ".join(map(str, places.round(decimals).ravel().tolist()))
