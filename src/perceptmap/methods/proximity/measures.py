"""A table made ready for comparing any of its rows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd

from perceptmap.compute import Floats, Ints, check_pairs, chunks, run
from perceptmap.data.pairs import position_of

Compare: TypeAlias = Callable[[Floats, Floats], Floats]

_BLOCK = 250_000  # Cells computed at a time.


@dataclass(frozen=True, eq=False)
class Measure:
    """Dissimilarities on demand, by row position. Its memory is that of the table.

    Where `euclidean` is true, they are the straight-line distances between the rows of `values`.
    """

    values: Floats
    compare: Compare
    labels: pd.Index
    notes: tuple[str, ...] = ()
    euclidean: bool = False

    def __len__(self) -> int:
        return len(self.labels)

    def within(self, rows: Ints | slice = slice(None)) -> Floats:
        """All pairs of the rows, in condensed order."""
        values = np.ascontiguousarray(self.values[rows])
        n = len(values)
        check_pairs(n, 8, "A matrix of dissimilarities", advice="mds_from_profiles and cluster need none.")
        pairs = np.empty(n * (n - 1) // 2)

        def fill(part: slice) -> None:
            at = int(position_of(part.start, part.start + 1, n))
            for k, row in enumerate(self.compare(values[part], values[part.start + 1 :])):
                pairs[at : at + len(row) - k] = row[k:]
                at += len(row) - k

        run(fill, chunks(n - 1, _height(n)), "Comparing objects")
        return pairs

    def between(self, rows_a: Ints | slice, rows_b: Ints | slice) -> Floats:
        """Each of the first rows against each of the second."""
        a, b = np.ascontiguousarray(self.values[rows_a]), np.ascontiguousarray(self.values[rows_b])
        matrix = np.empty((len(a), len(b)))
        run(lambda part: np.copyto(matrix[part], self.compare(a[part], b)), chunks(len(a), _height(len(b))))
        return matrix


def _height(width: int) -> int:
    """A multiple of the rows that kernels take at once."""
    return max(_BLOCK // max(width, 1) // 64, 1) * 64
