"""Between square matrices and condensed vectors."""

import numpy as np

from perceptmap.compute import Floats, Ints, loop

_TILE = 64


@loop
def row_start(n: int, i: int) -> int:
    """Position of the pair (i, i + 1) in condensed order."""
    return (i * (2 * n - i - 1)) >> 1


@loop
def condense(square: Floats, first: int, last: int, out: Floats) -> float:
    """Write rows [first, last) of the upper triangle to their place in `out`, each cell the mean of itself
    and its mirror image, or whichever is not NaN. Returns the largest difference between the two.
    """
    n, worst = len(square), 0.0
    for top in range(first, last, _TILE):
        for left in range(top, n, _TILE):  # Tiles keep the mirror cells, read down columns, in cache.
            right = min(left + _TILE, n)
            for i in range(top, min(top + _TILE, last)):
                begin = max(left, i + 1)
                at = row_start(n, i) + begin - i - 1
                upper, lower, row = square[i, begin:right], square[begin:right, i], out[at:]
                for j in range(len(upper)):
                    a, b = float(upper[j]), float(lower[j])
                    if a != b:
                        worst = abs(a - b) if abs(a - b) > worst else worst
                        a = b if a != a else a if b != b else (a + b) / 2
                    row[j] = a
    return worst


@loop
def gather(values: Floats, n: int, rows: Ints, columns: Ints, out: Floats) -> None:
    """Some rows and columns of the square matrix of condensed `values`. Rising rows are read the fastest."""
    for left in range(0, len(columns), _TILE):
        for a in range(len(rows)):
            for b in range(left, min(left + _TILE, len(columns))):
                i, j = min(rows[a], columns[b]), max(rows[a], columns[b])
                out[a, b] = values[np.uint64(row_start(n, i) + j - i - 1)] if i < j else 0.0
