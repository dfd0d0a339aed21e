"""The correlation of two matrices over their pairs, as they stand and shuffled. Some pairs may be missing."""

import numpy as np
import scipy

from perceptmap.base import InputError, Note, counted
from perceptmap.base.choices import Correlation
from perceptmap.compute import Bools, Floats, Ints
from perceptmap.methods.linear_model.kernels import cross_products
from perceptmap.methods.statistics.strata import permuted

from .pairs import ranked

NAMES = "first", "second", "control"

_FEWEST_PAIRS = 6  # as of four objects


def correlations(units: list[Floats], method: Correlation) -> tuple[float, float]:
    """Without the control, and with any. The matrices are left standardized, and free of the control."""
    for k, name in enumerate(NAMES[: len(units)]):
        units[k] = _standardized(ranked(units[k]) if method == "spearman" else units[k], name)
    plain = float(units[0] @ units[1])
    if len(units) > 2:
        for k in (0, 1):
            units[k] = _standardized(scipy.linalg.blas.daxpy(units[2], units[k], a=-units[k] @ units[2]), "", 1.0)
    return plain, float(units[0] @ units[1])


def complete_pairs(matrices: list[Floats], known: list[Bools], notes: list[str]) -> list[Floats]:
    """Copies of the pairs that every matrix has."""
    shared = np.all(known, axis=0)
    if shared.sum() < _FEWEST_PAIRS:
        raise InputError(f"The matrices have only {counted(shared.sum(), 'pair')} in common, which is too few to test.")
    notes.append(Note(f"Left out {(~shared).sum():,} of the {len(shared):,} pairs, as missing from a matrix."))
    return [values[shared] for values in matrices]


def fill_gaps(units: list[Floats], known: list[Bools], method: Correlation) -> None:
    """Leave the matrices as `correlations` does, each on the pairs that it and any control have, with 0 elsewhere."""
    partial = len(units) > 2
    for values, has, name in zip(units, known, NAMES):
        if partial:
            has &= known[2]
        values[has] = _standardized(ranked(values[has]) if method == "spearman" else values[has], name)
        values[~has] = 0
    if partial:
        for values, has in zip(units[:2], known):
            control = _standardized(units[2][has], "control")
            values[has] = _standardized(values[has] - (values[has] @ control) * control, "", 1.0)


def shuffled(units: list[Floats], known: list[Bools], strata: Ints, count: int, seed: int) -> Floats:
    """The correlation as it stands and for each shuffle of the first matrix. Empties `units`, to free their memory.

    A matrix takes its gaps with it, so each shuffle is scaled by the pairs that it brings together.
    """
    others = [units.pop(1).astype(np.float32) for _ in units[1:]]
    square = scipy.spatial.distance.squareform(units.pop().astype(np.float32), checks=False)
    products = {name: (other, square) for name, other in zip(NAMES[1:], others)}
    if known:
        first, second = (own.astype(np.float32) for own in known[:2])
        products["first's squares"] = second, square**2
        products["second's squares"] = others[0] ** 2, scipy.spatial.distance.squareform(first, checks=False)

    def correlation(orders: Ints) -> Floats:
        narrow, sums = orders.astype(np.uint16), {name: np.zeros(len(orders)) for name in products}
        inverses = np.empty_like(narrow)
        np.put_along_axis(inverses, orders, np.arange(len(square), dtype=np.uint16), axis=1)
        for name, (fixed, moving) in products.items():
            cross_products(fixed, moving, narrow, inverses, sums[name])
        squares = sums.get("first's squares", 1) * sums.get("second's squares", 1)
        return sums["second"] / np.sqrt(np.maximum(squares * (1 - sums.get("control", 0) ** 2), 1e-12))

    return permuted(correlation, strata, count, seed, max(64_000 // len(square), 4))


def _standardized(values: Floats, name: str, size: float | None = None) -> Floats:
    """Centred and of length 1, in place."""
    size = size or float(np.linalg.norm(values))
    values -= values.mean()
    if not (length := np.linalg.norm(values)) > 1e-10 * size:
        raise InputError(
            f"All pairs of the {name} matrix are equal, so it correlates with nothing."
            if name
            else "The control accounts for the whole of one matrix, so nothing is left to correlate. Leave it out."
        )
    values /= length
    return values
