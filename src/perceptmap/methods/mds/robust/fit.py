"""Robust scaling of labelled dissimilarities."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

from perceptmap.base import InputError, Remedy, Result, of_people
from perceptmap.base.choices import RobustMethod
from perceptmap.compute import DEFAULT_SEED, Floats, Ints, check_pairs, threads
from perceptmap.data import DissimilaritiesLike, canonical_order, check_choice, check_count, coordinate_frame
from perceptmap.data.pairs import among, pair_of
from perceptmap.methods.mds.inputs import check_mappable, checked_input, pair_weights
from perceptmap.methods.procrustes import best_rotation, principal_rotation

from .cells import MAX_OBJECTS, distances
from .least_squares import least_squares
from .mixture import Mixture, fit_mixture, judge_map
from .newton import ESTIMATORS, newton_points

_MOST_LISTED = 20_000


@dataclass(frozen=True, eq=False, repr=False)
class RobustFit(Result):
    """A map, in the units of the dissimilarities, and the judgements that disagree with it.

    Attributes
    ----------
    outliers
        object_a, object_b, given, fitted and the probability of being wrong, for the judgements where that is
        above a half. The largest difference comes first, and at most 20,000 are listed.
    n_outliers
        Their number, listed or not.
    objects
        For each object: its `judgements`, the `suspect` ones, and whether it is `loose` (too few are left to fix it).
    least_squares
        The ordinary ratio map of all the judgements, turned to match.
    constant
        A fitted value is the map's distance plus this.
    noise
        The standard deviation of a sound judgement of median size.
    stress
        Kruskal's stress-1 of the judgements that are not suspect; of all, if all are.
    gain
        Log likelihood per judgement above that of their histogram, less a penalty for each free coordinate.
    trusted
        False if no map stood out from the others, or from none at all, or if over 2% of objects are loose.
    lacks_dimension
        Most judgements that disagree with the map fit in one more dimension. They are not counted as suspect.
    """

    coordinates: pd.DataFrame
    outliers: pd.DataFrame
    n_outliers: int
    objects: pd.DataFrame
    least_squares: pd.DataFrame
    constant: float
    noise: float
    stress: float
    gain: float
    trusted: bool
    lacks_dimension: bool
    converged: bool
    settings: Mapping[str, object]
    notes: tuple[str, ...]


def robust_mds(
    dissimilarities: DissimilaritiesLike,
    n_dims: int = 2,
    *,
    method: RobustMethod = "mixture",
    weights: DissimilaritiesLike | None = None,
    similarity: bool = False,
    symmetrize: bool = False,
    seed: int = DEFAULT_SEED,
    n_jobs: int | None = None,
) -> RobustFit:
    """A map that wrong judgements do not bend, and a list of them.

    Parameters
    ----------
    dissimilarities : Dissimilarities, DataFrame or array of shape (n_objects, n_objects) or (n_pairs,)
        A square matrix, one triangle of it, or a condensed vector. At most 5,000 objects. NaN is missing.
    n_dims : int, default=2
        Dimensions of the map.
    method : {"mixture", "median", "trim30", "trim40", "huber", "tukey"}, default="mixture"
        "mixture" estimates which judgements are wrong along with the map, and has nothing to tune. The others
        are the estimators of García López et al. (2003), which withstand about 30% of wrong judgements.
    weights : DataFrame or array shaped like the dissimilarities, default=None
        The relative precision of each judgement; 0 is missing. A DataFrame is matched by label. Only "mixture" can
        use unequal weights above 0.
    similarity : bool, default=False
        The matrix holds similarities, which are converted as by `from_similarities`.
    symmetrize : bool, default=False
        Average the two triangles where they differ.
    seed : int, default=1
        Of the starts.
    n_jobs : int, default=None
        Threads to use; by default every core.

    Returns
    -------
    RobustFit
        `coordinates` (n_objects, n_dims), the `outliers`, and the `least_squares` map for comparison.

    Examples
    --------
    >>> import numpy as np
    >>> import perceptmap as pm
    >>> points = np.random.default_rng(0).normal(size=(12, 2))
    >>> distances = pm.dissimilarities(points).values.copy()
    >>> distances[0] += 5
    >>> pm.robust_mds(distances).n_outliers
    1
    """
    data = checked_input(dissimilarities, similarity, symmetrize)
    check_choice("method", method, ("mixture", *ESTIMATORS))
    if not 3 <= len(data) <= MAX_OBJECTS:
        raise InputError(f"A robust map needs from 3 to {MAX_OBJECTS:,} objects; got {len(data):,}. Use mds instead.")
    check_count("n_dims", n_dims, 1, min(len(data) - 1, 10))
    check_pairs(len(data), 112 + 16 * n_dims * (method != "mixture"), "Robust scaling", advice="Use mds instead.")
    order = canonical_order(data.labels)
    labels, values = data.labels[order], among(data.values, order).astype(float)
    shares = None if weights is None else among(pair_weights(weights, data.labels), order)
    if shares is not None:
        values[shares == 0] = np.nan
    notes = data.notes + check_mappable(values, labels, n_dims)

    with threads(n_jobs):
        if method == "mixture":
            fit = fit_mixture(values, shares, n_dims, seed)
        elif shares is not None and np.ptp(shares[~np.isnan(values)]) > 0:
            raise InputError(
                f"The method '{method}' cannot use unequal weights.", Remedy("To use them", method="mixture")
            )
        else:
            points, converged = newton_points(values, n_dims, method)
            fit = judge_map(values, None, points)._replace(points=points, converged=converged)
        plain = least_squares(values, shares, n_dims, fit.points)

    points, fitted = fit.points @ principal_rotation(fit.points), distances(fit.points) + fit.constant
    objects, back = _objects(values, fit, labels), np.argsort(order)
    if fit.pooled:
        notes += ("No one map stood out, so the map is the average of those tried.",)
    return RobustFit(
        coordinates=coordinate_frame(points[back], data.labels),
        outliers=_outliers(values, fitted, fit.doubt, labels, order),
        n_outliers=int(np.count_nonzero(fit.doubt > 0.5)),
        objects=objects.iloc[back].set_axis(data.labels),
        least_squares=coordinate_frame((plain @ best_rotation(plain, points))[back], data.labels),
        constant=fit.constant,
        noise=fit.noise,
        stress=_stress(values, shares, fitted, fit),
        gain=fit.gain,
        trusted=bool(fit.gain > 0 and not fit.pooled and objects["loose"].mean() <= 0.02),
        lacks_dimension=fit.lacks_dimension,
        converged=fit.converged,
        settings={"n_dims": n_dims, "method": method, "weighted": weights is not None, "seed": seed}
        | of_people(data.people),
        notes=notes,
    )


def _stress(values: Floats, weights: Floats | None, fitted: Floats, fit: Mixture) -> float:
    seen = np.where(np.isnan(values), 0.0, 1.0 if weights is None else weights)
    sound = seen * (fit.doubt <= 0.5)
    counted = sound if sound.any() else seen
    return float(np.sqrt(counted @ np.nan_to_num(values - fitted) ** 2 / (counted @ (fitted - fit.constant) ** 2)))


def _objects(values: Floats, fit: Mixture, labels: pd.Index) -> pd.DataFrame:
    squareform = scipy.spatial.distance.squareform
    judged, suspect = (squareform(pairs).sum(axis=1) for pairs in (~np.isnan(values), fit.doubt > 0.5))
    sound, n_dims = judged - suspect, fit.points.shape[1]
    # Some place always matches as many judgements as there are dimensions, and a few more by luck.
    loose = (suspect > sound) & (sound <= np.maximum(n_dims + 1, 0.35 * np.median(sound)))
    return pd.DataFrame({"judgements": judged, "suspect": suspect, "loose": loose}, labels)


def _outliers(values: Floats, fitted: Floats, doubt: Floats, labels: pd.Index, order: Ints) -> pd.DataFrame:
    suspect = np.flatnonzero(doubt > 0.5)
    worst = suspect[np.argsort(-np.abs(values - fitted)[suspect], kind="stable")[:_MOST_LISTED]]
    a, b = pair_of(worst, len(labels))
    a, b = np.where(order[a] < order[b], (a, b), (b, a))  # Each pair is named in the user's order.
    numbers = {"given": values[worst], "fitted": fitted[worst], "probability": doubt[worst].clip(max=1)}
    return pd.DataFrame({"object_a": labels[a], "object_b": labels[b], **numbers})
