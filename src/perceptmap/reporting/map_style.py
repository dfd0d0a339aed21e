"""Maps as a journal wants them: without labels, with chosen arrows, or with a second factor as the shape."""

from collections.abc import Sequence
from dataclasses import replace

from perceptmap.base import InputError

from .model import Block, Figure, Report
from .plotting import Map
from .tables import find_label


def styled(report: Report, point_labels: bool, arrows: Sequence[str], shape_by: str | None) -> Report:
    """In every map of the objects. `arrows` are names, or just "none"."""
    main = report.main_map("style")
    chosen = _chosen_arrows(main, arrows) if arrows else None
    factor = None if shape_by is None else _factor(main, shape_by)

    def style(block: Block) -> Block:
        if not (isinstance(block, Figure) and isinstance(drawing := block.drawing, Map)) or drawing.fixed:
            return block
        drawing, note = replace(drawing, unwritten=drawing.unwritten or not point_labels), block.note
        if chosen is not None and drawing.arrows is not None:
            kept = drawing.arrows[drawing.arrows.index.isin(chosen)]
            drawing = replace(drawing, arrows=None if kept.empty else kept, most_arrows=None)
        if factor is not None and drawing.factors is not None and factor in drawing.factors:
            drawing, note = replace(drawing, shapes=drawing.factors[factor]), f"{note} Shape shows {factor}.".strip()
        return replace(block, drawing=drawing, note=note)

    return report.changed(style)


def _chosen_arrows(main: Map, names: Sequence[str]) -> list[object]:
    if [name.lower() for name in names] == ["none"]:
        return []
    if main.arrows is None:
        raise InputError("does not apply to a map without arrows. Leave it out.", option="arrows")
    return [main.arrows.index[find_label(name, main.arrows.index, "arrow")] for name in names]


def _factor(main: Map, name: str) -> str:
    if main.factors is None or main.factors.columns.empty:
        raise InputError("needs a map with groups from a file of metadata.", option="shape_by")
    return main.factors.columns[find_label(name, main.factors.columns, "factor")]
