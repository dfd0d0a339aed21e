"""Latent classes as clusters: each row joins its most probable class, and those are described and mapped."""

from dataclasses import replace

import numpy as np
import pandas as pd

from perceptmap.base import InputError, of_people
from perceptmap.compute import Bools, Floats, Ints
from perceptmap.data import Table, canonical_order, check_count, coordinate_frame
from perceptmap.methods.proximity import Measure, Scales
from perceptmap.methods.statistics import effective_size
from perceptmap.methods.statistics.kmeans.hartigan import by_size, renumbered

from .counts import LONGEST_SEARCH, scree_of
from .description import profiles_of
from .geometry import MOST_POINTS, share_a_scale, survey_weights
from .groups import Groups
from .indices import Indices
from .latent import ClassSearch, Variables, items_of, latent_classes, typed
from .latent.choice import LatentFit
from .privacy import large_clusters
from .result import Clustering, cluster_table, label_series
from .space import Space
from .stability import MEASURES
from .structure import group_test
from .validation import indices_of, validation_of


def needs_classes(frame: pd.DataFrame, scales: Scales) -> bool:
    """Whether a table has categories, or gaps. Mostly quantities stay with k-means: BIC divides those too finely."""
    frame = frame.infer_objects()
    if "nominal" in scales.values() or not all(map(pd.api.types.is_numeric_dtype, frame.dtypes)):
        return True
    few_values = frame.nunique() <= (frame.count() / 2).clip(upper=MOST_POINTS)
    return bool(frame.isna().any(axis=None) and few_values.mean() >= 0.5)


def latent_clustering(table: Table, scales: Scales, wanted: ClassSearch, n_dims: int, sample_size: int) -> Clustering:
    """The result of `cluster` for the method "latent-class". Distances serve only its map and indices."""
    index, counts = table.frame.index, survey_weights(table)
    if len(index) < 3:
        raise InputError(f"Clustering needs three objects or more; there are {len(index)}.")
    check_count("n_clusters", 1 if wanted.n_classes is None else wanted.n_classes, 1, min(len(index), LONGEST_SEARCH))
    check_count("n_dims", n_dims, 1)
    order = canonical_order(index)
    back, weights = order.argsort(), np.ones(len(index)) if counts is None else counts[order]
    beside = () if table.background is None else table.background.columns
    own_scales = {name: scale for name, scale in scales.items() if name not in beside}
    frame = typed(table.frame, own_scales)
    items, skipped = items_of(frame.take(order), own_scales, table.people)
    variables, frame = Variables.of(items), frame[[*items]]

    fit, tried, notes = latent_classes(variables, weights, own_scales, table.people, wanted)
    codes = by_size(fit.codes, weights)
    codes = large_clusters(codes) if table.people else codes
    classes = np.array([fit.codes[codes == k][0] for k in range(codes.max() + 1)])

    standardize = bool(own_scales) or not share_a_scale(frame)
    measure = Measure(np.ascontiguousarray(variables.points(weights, standardize)), _apart, index[order], (), True)
    space = Space(measure, wanted.seed, survey_weights=None if counts is None else weights)
    rows = space.sample(sample_size)
    scree, judged = _scree(space.take(rows), rows, tried), rows[codes[rows] >= 0]
    if len(judged) == len(rows):
        indices = Indices(*(scree[name][fit.n_classes] for name in Indices._fields))
    else:
        [indices] = indices_of(space.take(judged), [codes[judged]])
    measured_on = {"metric": "euclidean", "standardize": standardize}
    unmeasured = np.full(len(MEASURES), np.nan)
    clusters, (points, shares) = cluster_table(space, codes), space.plane(n_dims)
    groups = Groups.of(replace(table, frame=frame), codes[back], clusters.index, scales)

    widths = [len(item.answers) for item in items.values()]
    settings = {
        "method": "latent-class",
        "n_clusters": len(clusters),
        "chosen_by": "user" if wanted.n_classes else "bic",
        **measured_on,
        "weighted": counts is not None,
        "by": "rows",
        "reduce": None,
        "n_dims": n_dims,
        "threshold": None,
        "centres": None,
        "n_starts": wanted.n_starts,
        "sample_size": len(rows),
        "seed": wanted.seed,
    } | of_people(table.people)
    if small := fit.n_classes - len(clusters):
        settings["small_clusters"] = small
    if counts is not None:
        notes += (f"Survey weights were used (effective size {effective_size(weights, weights > 0):,.0f}).",)
    return Clustering(
        labels=label_series(codes[back], index),
        clusters=clusters,
        coordinates=coordinate_frame(points[back], index),
        map_shares=tuple(shares.tolist()),
        correlations=groups.correlations((np.cumsum(codes[back] >= 0) - 1)[order[judged]], points[judged]),
        scree=scree,
        validation=validation_of(space, codes, indices, unmeasured, measured_on | {"n_judged": len(judged)}),
        description=profiles_of(groups, table.background, scales),
        discriminant=None,
        latent=fit.model(classes, clusters.index),
        probabilities=pd.DataFrame(_among(fit, classes, codes >= 0)[back], index, clusters.index),
        linkage=None,
        cophenetic_correlation=np.nan,
        test=None,
        group_test=group_test(space, fit.n_classes, np.repeat(np.arange(len(items)), widths)),
        new_members=None,
        settings=settings,
        notes=table.notes + skipped + notes,
    )


def _among(fit: LatentFit, classes: Ints, placed: Bools) -> Floats:
    """The rows' probabilities of the classes that are reported; NaN for a row that is in another."""
    probabilities = fit.solution.probabilities[:, classes]
    return probabilities / np.where(placed, probabilities.sum(axis=1), np.nan)[:, None]


def _scree(sample: Space, rows: Ints, fits: list[LatentFit]) -> pd.DataFrame:
    counts = pd.Index([fit.n_classes for fit in fits], name="n_clusters")
    columns = "log_likelihood", "n_parameters", "bic", "entropy"
    likelihoods = pd.DataFrame({name: [getattr(fit, name) for fit in fits] for name in columns}, counts)
    return likelihoods.join(scree_of(sample, [renumbered(fit.codes[rows]) for fit in fits]).set_axis(counts))


def _apart(a: Floats, b: Floats) -> Floats:
    """Euclidean distances from one matrix product, since categories make many columns."""
    squares = np.einsum("ij,ij->i", a, a)[:, None] + np.einsum("ij,ij->i", b, b) - 2 * a @ b.T
    return np.sqrt(squares.round(10).clip(0))
