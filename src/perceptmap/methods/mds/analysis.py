"""Least-squares multidimensional scaling."""

from typing import Literal, get_args

import numpy as np
import pandas as pd

from perceptmap.base import InputError, Remedy, of_people, quoted
from perceptmap.base.choices import Level, Loss, Ties
from perceptmap.compute import DEFAULT_SEED, Floats, Ints, check_pairs, generator, threads
from perceptmap.data import (
    Dissimilarities,
    DissimilaritiesLike,
    TableLike,
    as_table,
    canonical_order,
    check_choice,
    check_count,
    coordinate_frame,
)
from perceptmap.data.labels import has_no_labels
from perceptmap.data.pairs import pair_of, position_of
from perceptmap.methods.procrustes import principal_rotation

from .engine import LEVELS, TIES
from .inputs import check_mappable, checked_input, pair_weights, rows_in, sammon_weights
from .least_squares.assessment import Assessment, assess
from .least_squares.fit import best_map
from .least_squares.model import Model
from .least_squares.result import FittedPairs, MdsFit

__all__ = ["MdsFit", "mds"]


SAMPLE = 200  # objects whose pairs a result keeps
_FEWER = "Map a sample and place the rest, or map a table of profiles, which needs no matrix."


def mds(
    dissimilarities: DissimilaritiesLike,
    n_dims: int = 2,
    *,
    level: Level = "ratio",
    ties: Ties = "primary",
    weights: DissimilaritiesLike | Literal["sammon"] | None = None,
    loss: Loss = "stress",
    similarity: bool = False,
    symmetrize: bool = False,
    init: TableLike | None = None,
    n_starts: int | None = None,
    max_steps: int = 3000,
    seed: int = DEFAULT_SEED,
    n_jobs: int | None = None,
) -> MdsFit:
    """The map whose distances match the dissimilarities best.

    Parameters
    ----------
    dissimilarities : Dissimilarities, DataFrame or array of shape (n_objects, n_objects) or (n_pairs,)
        A square matrix, one triangle of it, or a condensed vector. NaN is missing, and 0 is identical.
    n_dims : int, default=2
        Dimensions of the map.
    level : {"ratio", "interval", "spline", "ordinal"}, default="ratio"
        What the map must keep: the values, their differences, a smooth rising curve of them, or only their order.
    ties : {"primary", "secondary"}, default="primary"
        At the ordinal level, "primary" lets equal values get different distances; "secondary" does not.
    weights : DataFrame or array shaped like the dissimilarities, or "sammon", default=None
        One for each pair; "sammon" is 1 / dissimilarity.
    loss : {"stress", "sstress"}, default="stress"
        "sstress" fits squared distances, as ALSCAL does. The result's `stress` is stress-1 all the same.
    similarity : bool, default=False
        The matrix holds similarities, which are converted as by `from_similarities`.
    symmetrize : bool, default=False
        Average the two triangles where they differ.
    init : Table, DataFrame or array of shape (n_objects, n_dims), default=None
        The fit descends from this map alone, with no search.
    n_starts : int, default=None
        By default up to 200, the more the fewer the objects.
    max_steps : int, default=3000
        Of one descent.
    seed : int, default=1
        Of the starts.
    n_jobs : int, default=None
        Threads to use; by default every core.

    Returns
    -------
    MdsFit
        `coordinates` (n_objects, n_dims) and Kruskal's `stress`, with diagnostics and `place` for new objects.

    References
    ----------
    Kruskal, J. B. (1964). Multidimensional scaling by optimizing goodness of fit to a nonmetric hypothesis.
    Psychometrika.

    Examples
    --------
    >>> import perceptmap as pm
    >>> similarities = pm.read_similarities("examples/simulated_drink_similarities.csv")
    >>> fit = pm.mds(similarities, similarity=True, level="ordinal")
    >>> fit.coordinates.shape
    (12, 2)
    >>> round(fit.stress, 2)
    0.14
    """
    check_choice("level", level, LEVELS)
    check_choice("ties", ties, TIES)
    check_choice("loss", loss, get_args(Loss))
    check_count("n_starts", 1 if n_starts is None else n_starts, 1, 100_000)
    check_count("max_steps", max_steps, 0)
    with threads(n_jobs):
        data = checked_input(dissimilarities, similarity, symmetrize)
        check_count("n_dims", n_dims, 1, len(data) - 1)
        values, shares = _weighted(data, weights)
        model = Model(values, shares, int(n_dims), level, ties, loss == "sstress")
        check_pairs(len(data), model.bytes_per_pair(), f"Scaling at the {level} level", advice=_FEWER)
        notes, order = data.notes + check_mappable(values, data.labels, n_dims), canonical_order(data.labels)
        if level == "ordinal" and len(data) > 2 and _all_equal(values):
            raise InputError(
                "All dissimilarities are equal, so they have no order to map.", Remedy("To map them", level="ratio")
            )
        found = best_map(model, order, _start(init, data.labels, n_dims), n_starts, max_steps, seed)
        fit = assess(model, found.points @ principal_rotation(found.points[order]))
    sample = order if len(order) <= SAMPLE else _sample(order, fit.points, seed)
    first, second = (sample[side] for side in pair_of(np.arange(len(sample) * (len(sample) - 1) // 2), len(sample)))
    weighting = "none" if weights is None else weights if isinstance(weights, str) else "given"
    return MdsFit(
        coordinates=coordinate_frame(fit.points, data.labels),
        stress=fit.stress,
        converged=found.converged,
        n_starts=found.n_starts,
        n_repeats=found.n_repeats,
        object_errors=fit.errors,
        sample=sample,
        sampled=_pairs(model, fit, np.minimum(first, second), np.maximum(first, second)),
        worst=_pairs(model, fit, *pair_of(fit.worst, len(data))),
        settings={"n_dims": n_dims, "level": level, "ties": ties, "weights": weighting, "loss": loss, "seed": seed}
        | of_people(data.people),
        notes=notes,
    )


def _weighted(data: Dissimilarities, weights: DissimilaritiesLike | str | None) -> tuple[Floats, Floats | None]:
    """Values that are NaN where the weight is 0, and weights that are None if the rest are equal."""
    if weights is None:
        return data.values, None
    if isinstance(weights, str):
        check_choice("weights", weights, ["sammon"])
        return data.values, sammon_weights(data.values)
    shares = pair_weights(weights, data.labels)
    positive = shares[shares > 0]
    return np.where(shares > 0, data.values, np.nan), shares if len(positive) and np.ptp(positive) > 0 else None


def _all_equal(values: Floats) -> bool:
    """The first few nearly always settle it, and spare two passes over a large matrix."""
    return not np.ptp(values[:50]) > 0 and np.nanmin(values) == np.nanmax(values)


def _start(init: TableLike | None, labels: pd.Index, n_dims: int) -> Floats | None:
    if init is None:
        return None
    table = as_table(init)
    points = table.numbers()
    if len(points) == len(labels) or not has_no_labels(table.frame.index):
        rows = rows_in(init, table.frame.index, labels)
        if (rows < 0).any():
            raise InputError(f"The start has no row for {quoted(labels[rows < 0])}.")
        points = points[rows]
    if points.shape != (len(labels), n_dims) or not np.ptp(points, axis=0).all():
        raise InputError(f"The start must be {len(labels)} objects x {n_dims} dimensions, spread along each.")
    return points


def _sample(order: Ints, points: Floats, seed: int) -> Ints:
    """Objects at random. If they are all in one place, the farthest from it joins them."""
    sample = generator(seed, "sample").permutation(order)[:SAMPLE]
    if not np.ptp(points[sample], axis=0).max() > 1e-3 * np.ptp(points):
        sample[-1] = np.linalg.norm(points - points[sample[0]], axis=1).argmax()
    return sample


def _pairs(model: Model, fit: Assessment, first: Ints, second: Ints) -> FittedPairs:
    at = position_of(first, second, len(model))
    weights = None if model.weights is None else model.weights[at]
    return FittedPairs(first, second, model.values[at], fit.factor * fit.targets[at], weights)
