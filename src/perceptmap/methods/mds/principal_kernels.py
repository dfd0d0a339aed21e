"""Products with the matrix of squared dissimilarities, read straight from the condensed vector."""

from perceptmap.compute import Floats, loop
from perceptmap.data.matrix_kernels import row_start


@loop
def times_squares(values: Floats, first: int, last: int, vector: Floats, out: Floats) -> None:
    """Add to `out` the part of the product that the pairs of some rows make."""
    n = len(vector)
    for i in range(first, last):
        begin = row_start(n, i)
        row, later, sums, own, total = values[begin:], vector[i + 1 :], out[i + 1 :], vector[i], 0.0
        for j in range(len(later)):
            square = row[j] * row[j]
            total += square * later[j]
            sums[j] += square * own
        out[i] += total
