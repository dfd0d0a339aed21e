"""Sums over all pairs, for many orders of the objects at once."""

import numpy as np

from perceptmap.compute import Floats, Ints, loop
from perceptmap.data.matrix_kernels import row_start


@loop
def between_groups(products: Floats, groups: Ints, shares: Floats, row: Floats, out: Floats) -> None:
    """Add to `out` the sum of squares between the groups in each row of `groups`. `shares` are 1 / their sizes.

    Unlike a product with the groups' columns, this costs the same however many there are.
    """
    for i in range(len(products)):
        for j in range(i):
            row[j] = products[i, j]
        for b in range(len(groups)):
            own, earlier, total = groups[b, i], groups[b, :i], np.float32(0)
            for j in range(len(earlier)):
                total += row[j] if earlier[j] == own else np.float32(0)
            out[b] += (2 * total + products[i, i]) * shares[own]


@loop
def cross_products(pairs: Floats, square: Floats, orders: Ints, inverses: Ints, out: Floats) -> None:
    """Add to `out` the sum of `pairs[i, j] * square[order[i], order[j]]` over i < j, for each order.

    A row of the square is read at random, so it stays in the nearest cache while the rest streams past.
    """
    n = len(square)
    for k in range(n):
        row = square[k]
        for b in range(len(orders)):
            i = int(inverses[b, k])
            later, values, total = orders[b, i + 1 :], pairs[row_start(n, i) :], np.float32(0)
            for j in range(len(later)):
                total += values[j] * row[later[j]]
            out[b] += total
