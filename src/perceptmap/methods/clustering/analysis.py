"""Cluster analysis from data to described clusters."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import get_args

import numpy as np

from perceptmap.base import FEWEST_PEOPLE, InputError, Remedy, listed, of_people
from perceptmap.base.choices import By, ClusterMethod, Reduction
from perceptmap.compute import DEFAULT_SEED, Ints, threads
from perceptmap.data import Dissimilarities, Table, TableLike, check_choice, check_count, coordinate_frame
from perceptmap.methods.proximity import Scales, Weights
from perceptmap.methods.statistics import effective_size
from perceptmap.methods.statistics.kmeans.hartigan import by_size

from .arnold import arnold_test
from .classes import latent_clustering, needs_classes
from .counts import FIRST_SEARCH, LONGEST_SEARCH, search
from .description import profiles_of
from .discrimination import rule_of
from .geometry import Clusterable, Geometry, comparable, read, settled, survey_weights, taking_part
from .groups import Groups
from .latent import N_STARTS, ClassSearch
from .methods import LINKAGES, ON_POINTS, Algorithm, around_centres, hierarchy
from .privacy import large_clusters
from .result import Clustering, cluster_table, label_series
from .space import LANDMARKS, Space
from .stability import MEASURES, stability_measures
from .structure import group_test
from .trees import Hierarchy
from .validation import indices_of, validation_of

MAX_CLUSTERS = 1000


def cluster(
    table: Clusterable,
    method: ClusterMethod | None = None,
    n_clusters: int | None = None,
    *,
    metric: str | None = None,
    standardize: bool | None = None,
    weights: Weights | None = None,
    scales: Scales | None = None,
    by: By = "rows",
    reduce: Reduction | None = None,
    n_dims: int = 2,
    threshold: float | None = None,
    centres: Sequence[Hashable] | None = None,
    max_clusters: int | None = None,
    stability: bool = False,
    test: bool = False,
    n_draws: int = 199,
    new_members: TableLike | None = None,
    n_starts: int | None = None,
    sample_size: int = 1000,
    seed: int = DEFAULT_SEED,
    n_jobs: int | None = None,
) -> Clustering:
    """Group objects, then judge, describe and map the groups.

    Parameters
    ----------
    table : Table, DataFrame or array of shape (n_objects, n_variables), or Dissimilarities
        A symmetric matrix or a condensed vector is taken as dissimilarities. A Table's survey weights count in
        forming and describing the clusters, and its background variables describe them.
    method : str, default=None
        "kmeans", "latent-class", "howard-harris" or "howard-harris-components"; the linkages "ward", "average",
        "complete" and "single"; "sequential-threshold", "parallel-threshold", "parallel-partitioning"; "q-factor".
        By default "kmeans", or "latent-class" for a table with categories, or of ticks and ratings with empty
        cells. Latent classes use no distances, so with any of `metric`, `standardize`, `weights`, `by`, `reduce`,
        `stability` and `test` the default is "kmeans".
    n_clusters : int, default=None
        By default the number whose silhouette, among the bulk of the objects, stands highest above chance.
        For latent classes, the one with the lowest BIC, which may be 1.
    metric : str, default=None
        One of those of `dissimilarities`: by default "euclidean", or "gower" with categories or empty cells.
        Empty cells are estimated, as in `pca`, if some two rows have no variable in common.
    standardize : bool, default=None
        Give each variable standard deviation 1. By default this is done where the metric depends on units, unless
        all variables are ticks, or ratings on one scale.
    weights : mapping or sequence of shape (n_variables,), default=None
        The weight of each variable, as in `dissimilarities`.
    scales : mapping, default=None
        The scale of variables whose type does not tell, as in `dissimilarities`. Latent classes take
        "nominal" as categories, "ordinal" as ratings and "interval" as quantities.
    by : {"rows", "columns"}, default="rows"
        Cluster the objects or the variables.
    reduce : {"components", "mds", "ordinal-mds"}, default=None
        Cluster the points of a map of `n_dims` dimensions (the tandem approach).
    n_dims : int, default=2
        Dimensions of the map.
    threshold : float, default=None
        For the threshold methods: how far a centre reaches.
    centres : sequence of labels, default=None
        For the threshold methods: the objects that are the centres.
    max_clusters : int, default=None
        Where the scree ends, unless `n_clusters` needs a longer one. By default at 10, but twice as many are tried,
        up to 100, for as long as the best number is the largest tried. Latent classes stop at 10, or two past
        the best; beside a given `n_clusters`, only one class is tried.
    stability : bool, default=False
        Cluster again without each variable, for APN, AD, ADM and FOM.
    test : bool, default=False
        Run Arnold's test of whether there are clusters at all.
    n_draws : int, default=199
        Simulated data sets for each null model of the test.
    new_members : Table, DataFrame or array of shape (n_new, n_variables), default=None
        More rows, to be assigned to the clusters without shaping them.
    n_starts : int, default=None
        Of k-means; by default from 200 for up to 100 objects down to 10 for 2,000 or more. Of latent
        classes, 24.
    sample_size : int, default=1000
        With more objects than this, the scree, indices, stability and test use a random sample of this size.
    seed : int, default=1
        Of the starts, samples and simulations.
    n_jobs : int, default=None
        Threads to use; by default every core.

    Returns
    -------
    Clustering
        Each object's cluster in `labels`, with `clusters`, `scree`, `validation`, `description` and `assign`.
        Latent classes add `probabilities`, and their model in `latent`.

    References
    ----------
    Green, Carmone and Smith (1989). Multidimensional Scaling: Concepts and Applications, section 5.
    Arnold, S. J. (1979). A test for clusters. Journal of Marketing Research.

    Examples
    --------
    >>> import perceptmap as pm
    >>> vehicles = pm.read_table("examples/simulated_vehicles.csv")
    >>> fit = pm.cluster(vehicles, "ward", 4)
    >>> fit.clusters["size"].tolist()
    [28, 27, 20, 15]
    """
    check_choice("method", method, (None, *get_args(ClusterMethod)))
    for name, value, least in (("n_draws", n_draws, 19), ("n_starts", 1 if n_starts is None else n_starts, 1)):
        check_count(name, value, least)
    check_count("max_clusters", FIRST_SEARCH if max_clusters is None else max_clusters, 2, LONGEST_SEARCH)
    check_count("sample_size", sample_size, 10, 10_000)
    given = taking_part(read(table))
    beside = given.background.columns if isinstance(given, Table) and given.background is not None else ()
    own_scales = {name: scale for name, scale in (scales or {}).items() if name not in beside}
    for_distances = {
        "metric": metric is not None,
        "standardize": standardize is not None,
        "weights": weights is not None,
        "by": by != "rows",
        "reduce": reduce is not None,
        "threshold": threshold is not None,
        "centres": centres is not None,
        "stability": stability,
        "test": test,
    }
    method = _method(method, given, own_scales, [option for option, is_set in for_distances.items() if is_set])
    if method == "latent-class" and isinstance(given, Table):
        wanted = ClassSearch(n_clusters, max_clusters, n_starts or N_STARTS, seed)
        with threads(n_jobs):
            classes = latent_clustering(given, scales or {}, wanted, n_dims, sample_size)
        return _with_new_members(classes, new_members)
    algorithm = Algorithm(method, n_starts)
    asked = Geometry(metric, False, seed, weights, own_scales, by, reduce, n_dims)
    data, people = comparable(given, asked), given.people and by == "rows"
    if test and data is not given:
        raise InputError("needs every cell, since estimated ones would pass for structure.", option="test")
    geometry = settled(data, asked, standardize)
    with threads(n_jobs):
        space, order = geometry.space(data)
        check_count("n_clusters", 1 if n_clusters is None else n_clusters, 1, min(len(space), MAX_CLUSTERS))
        tree = hierarchy(space, method) if method in LINKAGES else None
        rows = space.sample(sample_size)
        sample, scree, tested, stable = space.take(rows), None, None, np.full(len(MEASURES), np.nan)
        if people and not (n_clusters or max_clusters) and len(space) < FEWEST_PEOPLE * FIRST_SEARCH:
            max_clusters = max(len(space) // FEWEST_PEOPLE, 2)  # More could not all be described.
        if threshold is None and centres is None:
            partitions, scree, k = search(sample, rows, algorithm, tree, n_clusters, max_clusters)
            codes = partitions[k] if sample is space and k in partitions else _partition(space, algorithm, tree, k)
            if stability:
                cut_from_all = tree and sample is not space  # Stability compares trees of the sample alone.
                own = algorithm.partitions(sample, [*partitions]) if cut_from_all else [*partitions.values()]
                measured = stability_measures(data, sample, geometry, algorithm, own)
                scree[list(MEASURES)] = np.where(scree.index.to_numpy()[:, None] > 1, measured, np.nan)
                stable = measured[list(partitions).index(k)] if k in partitions else stable
            if test:
                tried = [count for count in partitions if 1 < count <= len(sample) // 2]
                tested = arnold_test(sample, algorithm, [k] if n_clusters else sorted({k, *tried}), k, n_draws)
        elif stability or test:
            raise InputError("stability and test repeat the clustering on other data: leave out threshold and centres.")
        else:
            codes = around_centres(space, method, n_clusters, threshold, centres)
        codes = by_size(codes, space.weights)
        formed, codes = codes.max() + 1, large_clusters(codes) if people else codes
        judged = rows[codes[rows] >= 0]
        measured_on = {"metric": geometry.metric, "standardize": geometry.standardize, "n_judged": len(judged)}
        indices = indices_of(sample.take(np.flatnonzero(codes[rows] >= 0)), [codes[judged]])[0]
        validation = validation_of(space, codes, indices, stable, measured_on)
        groups_found = group_test(space, int(formed))
        points, shares = (space.points, np.empty(0)) if reduce else space.plane(n_dims)

    back = order.argsort()
    index, clusters = space.measure.labels[back], cluster_table(space, codes)
    description = rule = correlations = None
    if isinstance(data, Table) and isinstance(given, Table) and by == "rows":
        answers = data if data is given else replace(data, frame=given.frame.loc[data.frame.index, data.frame.columns])
        groups = Groups.of(answers, codes[back], clusters.index, scales)
        checked = (np.cumsum(codes[back] >= 0) - 1)[order[judged]]
        description, rule = profiles_of(groups, data.background, scales), rule_of(groups, checked)
        correlations = groups.correlations(checked, points[judged])
    settings = {
        "method": method,
        "n_clusters": len(clusters),
        "chosen_by": "silhouette" if n_clusters is None and scree is not None else "user",
        "metric": geometry.metric,
        "standardize": geometry.standardize,
        "weighted": survey_weights(data) is not None,
        "by": by,
        "reduce": reduce,
        "n_dims": n_dims,
        "threshold": threshold,
        "centres": None if centres is None else tuple(centres),
        "n_starts": algorithm.starts(len(space)) if method == "kmeans" else None,
        "sample_size": len(sample),
        "seed": seed,
    } | of_people(people)
    if formed > len(clusters):
        settings["small_clusters"] = int(formed) - len(clusters)
    result = Clustering(
        labels=label_series(codes[back], index),
        clusters=clusters,
        coordinates=coordinate_frame(points[back], index),
        map_shares=tuple(shares.tolist()) if space.measure.euclidean else (),
        correlations=correlations,
        scree=scree,
        validation=validation,
        description=description,
        discriminant=rule,
        latent=None,
        probabilities=None,
        linkage=tree.renamed(order) if tree else None,
        cophenetic_correlation=tree.cophenetic_correlation(rows, sample.square) if tree else np.nan,
        test=tested,
        group_test=groups_found,
        new_members=None,
        settings=settings,
        notes=space.measure.notes + _notes(space, len(sample), method),
    )
    return _with_new_members(result, new_members)


def _method(
    asked: ClusterMethod | None, data: Table | Dissimilarities, scales: Scales, for_distances: list[str]
) -> ClusterMethod:
    """The one that was asked for, or else latent classes wherever k-means could not take the values as they are."""
    if asked is None:
        suits = isinstance(data, Table) and not for_distances and needs_classes(data.frame, scales)
        return "latent-class" if suits else "kmeans"
    if asked == "latent-class":
        remedy = Remedy("To cluster by distances", method="kmeans")
        if not isinstance(data, Table):
            raise InputError("Latent classes need each row's answers, and these are dissimilarities.", remedy)
        if for_distances:
            raise InputError("does not apply to latent classes. Leave it out.", remedy, option=for_distances[0])
    return asked


def _with_new_members(result: Clustering, new_members: TableLike | None) -> Clustering:
    return result if new_members is None else replace(result, new_members=result.assign(new_members))


def _partition(space: Space, algorithm: Algorithm, tree: Hierarchy | None, k: int) -> Ints:
    codes = tree.cut(k) if tree else algorithm.partitions(space, [k])[0]
    if (formed := codes.max() + 1) < k:
        raise InputError(
            f"The objects have too few distinct profiles for {algorithm.method} to form {k} clusters: it finds "
            f"{formed}. Ask for fewer."
        )
    return codes


def _notes(space: Space, n_sampled: int, method: str) -> tuple[str, ...]:
    notes = []
    if not space.measure.euclidean:
        uses = "The clusters, map and radii" if method in ON_POINTS else "The map and radii"
        marks = f", placed from {LANDMARKS} random objects" if len(space) > LANDMARKS else ""
        notes.append(f"{uses} use the principal coordinates of the dissimilarities{marks}.")
    if space.survey_weights is not None:
        apart = ["Dunn's index", "connectivity", "Arnold's test", "an MDS map"]
        if method in ("single", "complete"):
            apart.append(f"{method} linkage")
        effective = effective_size(space.weights, space.weights > 0)
        notes.append(f"Survey weights were used (effective size {effective:,.0f}), except in {listed(apart)}.")
    if n_sampled < len(space):
        notes.append(
            f"All {len(space):,} objects were clustered. The scree, silhouette, Dunn index, connectivity, cophenetic "
            f"correlation, stability and test, where given, use a random sample of {n_sampled:,}."
        )
    return tuple(notes)
