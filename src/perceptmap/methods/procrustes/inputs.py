"""Maps as the alignments take them."""

import numpy as np

from perceptmap.base import InputError
from perceptmap.data import Dissimilarities, Table, TableLike, as_table


def as_map(points: TableLike) -> Table:
    """Objects by dimensions. A matrix of distances would pass for that, with a dimension for each object."""
    if isinstance(points, Dissimilarities):
        raise _distances()
    table = as_table(points)
    if len(table.frame) == table.frame.shape[1] > 2:
        values = np.nan_to_num(table.numbers(allow_missing=True))
        mirrored = np.allclose(values, values.T) or not (np.triu(values).any() and np.tril(values).any())
        if mirrored and values.any() and (values >= 0).all() and not np.diagonal(values).any():
            raise _distances()
    return table


def _distances() -> InputError:
    return InputError("This is a matrix of distances, and not the coordinates of a map. Map it first, with mds.")
