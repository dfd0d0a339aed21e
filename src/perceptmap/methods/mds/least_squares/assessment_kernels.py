"""A map's misfit, object by object."""

from perceptmap.compute import Floats, loop
from perceptmap.data.matrix_kernels import row_start
from perceptmap.methods.mds.engine.pair_kernels import distances


@loop
def object_errors(
    x: Floats, first: int, last: int, targets: Floats, factor: float, weights: Floats, d: Floats, out: Floats
) -> tuple[float, float]:
    """Weighted sums over some rows of (d - factor x target)² and of d². A pair of weight 0 may have a NaN target.

    `out[0]` gains each object's part of the first sum, and `out[1]` the part that lies in the object's own row.
    """
    n, size, loss = x.shape[1], 0.0, 0.0
    for i in range(first, last):
        distances(x, i, i + 1, False, d)
        begin, end = row_start(n, i), row_start(n, i + 1)
        wanted, shares, others, row = targets[begin:end], weights[begin:end], out[0, i + 1 :], 0.0
        for j in range(len(wanted)):
            weight = shares[j] if len(weights) > 0 else 1.0
            error = d[j] - factor * wanted[j] if weight > 0 else 0.0
            others[j] += weight * error * error
            row += weight * error * error
            size += weight * d[j] * d[j]
        out[0, i] += row
        out[1, i] = row
        loss += row
    return loss, size
