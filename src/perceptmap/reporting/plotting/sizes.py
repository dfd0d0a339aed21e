"""How much room a drawing needs. Lengths are inches, and text is estimated from its letters, not measured."""

import numpy as np
import pandas as pd

from .charts import MOST_ROWS, column_names
from .drawings import Bars, Drawing, Heatmap, Map, Tree
from .scene import bounds_of
from .style import KEY_SIZE
from .text import letters, shortened, wrapped

HALF, FULL, WIDEST = 5.0, 7.5, 10.0  # figures that stand in pairs on a page, alone, and crowded
SMALL = 4.0  # charts, which at this width can be read on a phone


def size(drawing: Drawing, width: float | None = None) -> tuple[float, float]:
    """Width and height in inches. Type keeps its size at any width, so rows of names keep their height."""
    match drawing:
        case Map():
            paired = drawing.include is not None or drawing.axes != (0, 1)
            width = width or next((w for w in (HALF, FULL)[not paired :] if _crowding(drawing, w) < 0.08), WIDEST)
            across, up = np.ptp(bounds_of(drawing), axis=0)
            tallest = 0.85 if width > HALF else 1.0
            return width, 0.75 + (width - 0.7) * float(np.clip(up / across, 0.75 * (width == WIDEST), tallest))
        case Bars():
            rows, columns = drawing.values.shape
            return width or HALF, 0.8 + 0.2 * (columns > 1) + min(rows, MOST_ROWS) * (0.11 + 0.08 * columns)
        case Heatmap():
            rows, columns = np.minimum(drawing.values.shape, MOST_ROWS).tolist()
            under = _inches(drawing.values.columns) if column_names(drawing) else 0.2
            cell = 0.17 if drawing.texts is None else max(0.45, _inches(pd.Index(drawing.texts.to_numpy().ravel())))
            natural = max(HALF, 1.0 + _inches(drawing.values.index) + cell * columns)
            return width or natural, 0.2 + under + max(2.0, min(3.2, 0.3 * rows), 0.19 * rows)
        case Tree():
            return width or FULL, 1.0 + 0.14 * min(len(drawing.labels), MOST_ROWS)
    return width or SMALL, 0.9 + 0.52 * (width or SMALL)


def _inches(names: pd.Index) -> float:
    return 0.1 + 0.065 * min(44, max(letters(name) for name in names))


def key_of(drawing: Drawing, width: float) -> tuple[list[str], float]:
    """The columns of a numbered key and their height, for a map too narrow to hold its points' names."""
    if not isinstance(drawing, Map) or _crowding(drawing, width) < 0.2:
        return [], 0.0
    room = int((width - 0.7) * 72 / (0.58 * KEY_SIZE))
    names = drawing.points.index[drawing.written()]
    if max(map(letters, names), default=0) <= 3:
        return [], 0.0
    # The mark keeps the number on the left of a name in Arabic or Hebrew.
    entries = [f"{k}\N{LEFT-TO-RIGHT MARK}  {shortened(name, room - 4)}" for k, name in enumerate(names, 1)]
    rows = -(-len(entries) // max(1, room // (max(map(letters, entries)) + 2)))
    return ["\n".join(entries[k : k + rows]) for k in range(0, len(entries), rows)], 0.1 + rows * 1.4 * KEY_SIZE / 72


def _crowding(drawing: Map, width: float) -> float:
    """The share of a map that its labels cover in the smallest type."""
    boxes = [wrapped(name).split("\n") for name in drawing.names()]
    area = sum(0.051 * (max(map(letters, lines)) + 1) * 0.11 * len(lines) for lines in boxes)
    return area / (0.8 * (width - 0.6) ** 2)
