"""Anderson's (2006) test of whether groups are equally spread: PERMDISP, or betadisper."""

import itertools
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Any, get_args

import numpy as np
import pandas as pd

from perceptmap.base import InputError, Note, Result, quoted
from perceptmap.base.choices import Centre
from perceptmap.compute import DEFAULT_SEED, Floats, Ints, threads
from perceptmap.data import Dissimilarities, check_choice
from perceptmap.data.dissimilarities import check_complete
from perceptmap.data.metadata import are_people, categories, codes, column_named, without_small_groups
from perceptmap.methods.linear_model.design import Design
from perceptmap.methods.linear_model.formulas import term_name
from perceptmap.methods.linear_model.inputs import Response, check_permutations, compared
from perceptmap.methods.linear_model.metadata import Metadata, by_object, design_of
from perceptmap.methods.linear_model.permutation import Shuffles
from perceptmap.methods.linear_model.variation import MatrixVariation
from perceptmap.methods.statistics import holm
from perceptmap.methods.statistics.strata import enough_for, permuted, share_as_large

from .centres import to_centres

MOST_PAIRED = 20  # groups
LEAST_SIZE = 3  # Two objects are always equally far from their centre.
_CELLS = 250_000  # of shuffled values, at a time


@dataclass(frozen=True, eq=False, repr=False)
class DispersionTest(Result):
    """Whether some groups are more varied than others.

    Attributes
    ----------
    f : float
        The F ratio of `distances` between the groups.
    f_adjusted, p : float
        The same after allowing for the sizes of the groups, and its permutation p-value.
    distances : Series
        From each object to the centre of its group.
    membership : Series
        Each object's group.
    groups : DataFrame
        Each group's `size`, `mean_distance`, and `spread`, which is that mean after allowing for its size.
    pairwise : DataFrame
        `group_a`, `group_b`, the `difference` in spread, `p` and Holm's `p_adjusted`, for up to 20 groups.
    """

    f: float
    f_adjusted: float
    p: float
    distances: pd.Series
    membership: pd.Series
    groups: pd.DataFrame
    pairwise: pd.DataFrame
    settings: Mapping[str, Any]
    notes: tuple[str, ...]


def dispersion_test(
    dissimilarities: Response,
    groups: Metadata,
    *,
    group_by: Hashable | None = None,
    centre: Centre = "median",
    n_permutations: int = 999,
    seed: int = DEFAULT_SEED,
    n_jobs: int | None = None,
) -> DispersionTest:
    """Test whether groups differ in how far their objects lie from their centres.

    Parameters
    ----------
    dissimilarities : Dissimilarities, DataFrame or array of shape (n_objects, n_objects) or (n_pairs,), or a table
        A table's rows are compared as by `permanova`.
    groups : Series, mapping, DataFrame or sequence of shape (n_objects,)
        Each object's group, matched by label. A plain sequence is in the order of the objects.
    group_by : label, default=None
        The column of groups, if `groups` is a table of several.
    centre : {"median", "centroid"}, default="median"
        The spatial median is the less moved by outlying objects, and its test holds its level better.
    n_permutations : int, default=999
        Shuffles of the residuals.
    seed : int, default=1
        Seed of the shuffles.
    n_jobs : int, default=None
        Threads to use; by default every core.

    Returns
    -------
    DispersionTest
        `f`, `p`, each object's `distances`, each of the `groups`' spread, and `pairwise` tests.

    References
    ----------
    Anderson, M. J. (2006). Distance-based tests for homogeneity of multivariate dispersions. Biometrics.

    Examples
    --------
    >>> import perceptmap as pm
    >>> plants = pm.dissimilarities(pm.read_table("examples/simulated_meadow_species.csv"), "bray-curtis")
    >>> sites = pm.read_metadata("examples/simulated_meadow_sites.csv").frame
    >>> pm.dispersion_test(plants, sites["Land use"]).groups["size"].to_dict()
    {'Fertilized': 12, 'Grazed': 12, 'Mown': 12}
    """
    check_choice("centre", centre, get_args(Centre))
    check_permutations(n_permutations)
    with threads(n_jobs):
        data = compared(dissimilarities)
        check_complete(data)
        notes = list(data.notes)
        frame = by_object(groups, data.labels, "groups", notes)
        if group_by is None and frame.shape[1] > 1:
            raise InputError(f"must name the column of groups: one of {quoted(frame.columns, 30)}.", option="group_by")
        column = frame[frame.columns[0] if group_by is None else column_named(group_by, frame, "group_by")]
        if people := are_people(data, groups):
            column = without_small_groups(column.to_frame(), [column.name], notes).iloc[:, 0]
        design = design_of(categories(column, notes), ".", data.labels, notes, people)
        found = spread_of(data, design, design.factors[0], centre, Shuffles(n_permutations, seed), notes)
    if found is None:
        raise InputError(f"Spread can be compared only between groups of {LEAST_SIZE} objects or more.")
    return found


def spread_of(
    data: Dissimilarities, design: Design, factor: Hashable, centre: Centre, shuffles: Shuffles, notes: list[str]
) -> DispersionTest | None:
    """The test for one factor of a design, or None if fewer than two of its groups are large enough."""
    column = design.variables[factor].cat.remove_unused_categories()
    groups, names = codes(column), column.cat.categories.rename("group")
    sizes = np.bincount(groups)
    if (large := sizes >= LEAST_SIZE).sum() < 2:
        return None
    if not large.all():
        notes = [*notes, Note(f"Too small for their spread to be tested: {quoted(names[~large])}.")]
    distances = to_centres(MatrixVariation.of(data, design.rows).products, groups, centre)
    # A centre is drawn to the objects that it is made from, so a small group would seem tight.
    adjusted = distances * np.sqrt(sizes / np.maximum(sizes - 1, 1))[groups]
    spread = np.bincount(groups, adjusted) / sizes

    def test(among: Ints, count: int) -> tuple[float, float, float]:
        kept = np.isin(groups, among)
        own = np.unique(groups[kept], return_inverse=True)[1]
        f, f_adjusted = (float(_f_ratios(values[kept][None], own)[0]) for values in (distances, adjusted))
        if centre == "median":
            residuals, no_strata = (adjusted - spread[groups])[kept], np.zeros_like(own)
            null = permuted(lambda o: _f_ratios(residuals[o], own), no_strata, count, shuffles.seed, _CELLS // len(own))
        else:
            products = MatrixVariation.of(data, design.rows[kept]).products
            null = _regrouped(products, own, shuffles._replace(number=count))
        return f, f_adjusted, share_as_large(np.r_[f_adjusted, null[1:]], 1e-9)

    pairs = list(itertools.combinations(np.flatnonzero(large).tolist(), 2)) if large.sum() <= MOST_PAIRED else []
    p = np.array([test(np.array(pair), enough_for(len(pairs), shuffles.number))[2] for pair in pairs])
    pairwise = pd.DataFrame(
        [(names[a], names[b], spread[a] - spread[b]) for a, b in pairs], columns=["group_a", "group_b", "difference"]
    )
    objects = design.as_given(pd.DataFrame({"distance": distances, "group": column.astype(str)}))
    return DispersionTest(
        *test(np.flatnonzero(large), shuffles.number),
        distances=objects["distance"],
        membership=objects["group"],
        groups=pd.DataFrame(
            {"size": sizes, "mean_distance": np.bincount(groups, distances) / sizes, "spread": spread}, names
        ),
        pairwise=pairwise.assign(p=p, p_adjusted=holm(p)),
        settings={"group_by": str(factor), "centre": centre, "n_permutations": shuffles.number, "seed": shuffles.seed},
        notes=tuple(notes),
    )


def spread_of_replicates(
    data: Dissimilarities, design: Design, factor: Hashable, shuffles: Shuffles
) -> DispersionTest | None:
    """The test on what the factor was given to: the objects, or the centroids of the units that are nested in it."""
    nested = [units for units in design.errors((factor,)) if units not in design.found]
    if not (units := design.finest(nested)):
        return spread_of(data, design, factor, "median", shuffles, [])
    members = design.columns(units)
    products = MatrixVariation.of(data, design.rows).combined((members / members.sum(axis=0)).T).products
    squares = np.diagonal(products) + np.diagonal(products)[:, None] - 2 * products
    variables = design.variables.iloc[members.argmax(axis=0)]
    names = [":".join(row) for row in variables[[*units]].astype(str).to_numpy()]
    if design.people or len(set(names)) < len(names):
        names = [f"{term_name(units)} {k + 1}" for k in range(len(names))]
    centroids = Dissimilarities(np.sqrt(squares.clip(0))[np.triu_indices(len(names), 1)], pd.Index(names))
    by_unit = Design(variables.set_axis(names), np.arange(len(names)), [(factor,)], (), {}, design.people)
    spread = spread_of(centroids, by_unit, factor, "median", shuffles, [])
    return spread and replace(spread, settings={**spread.settings, "units": term_name(units)})


def _regrouped(products: Floats, groups: Ints, shuffles: Shuffles) -> Floats:
    """F for shuffles of the objects less their centroids, with new centroids each time. Overwrites `products`.

    Distances to one centroid rise and fall together, so shuffling those would find too much in small groups.
    """
    sizes = np.bincount(groups)
    members, stretch = np.eye(len(sizes))[groups], np.sqrt(sizes / (sizes - 1))[groups]
    for side in (products, products.T):
        means = (members / sizes).T @ side
        for row, group, factor in zip(side, groups, stretch):
            row[:] = (row - means[group]) * factor

    def ratios(orders: Ints) -> Floats:
        weights = (members / sizes)[np.argsort(orders)].mT
        images = (weights.reshape(-1, len(groups)) @ products).reshape(weights.shape)
        to_centre = images[np.arange(len(orders))[:, None], groups, orders]
        squares = np.diagonal(products)[orders] - 2 * to_centre + np.vecdot(images, weights)[:, groups]
        return _f_ratios(np.sqrt(squares.clip(0)) * stretch, groups)

    return permuted(ratios, np.zeros_like(groups), *shuffles, _CELLS // members.size)


def _f_ratios(values: Floats, groups: Ints) -> Floats:
    """One-way F for each row. Differences of the size of rounding error are none."""
    sizes, noise = np.bincount(groups), 1e-14 * np.vecdot(values, values) + 1e-300
    values = values - values.mean(axis=1, keepdims=True)
    sums = np.add.reduceat(values[:, np.argsort(groups, kind="stable")], np.cumsum(sizes) - sizes, axis=1)
    between = (sums**2 / sizes).sum(axis=1)
    within = np.maximum(np.vecdot(values, values) - between, noise)
    return np.where(between > noise, between, 0) / (len(sizes) - 1) / (within / (len(groups) - len(sizes)))
