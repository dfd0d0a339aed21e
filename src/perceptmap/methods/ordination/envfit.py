"""Metadata on a finished map: groups with their centroids, fitted vectors and factors, and species scores."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, get_args

import numpy as np
import pandas as pd

from perceptmap.base import InputError, Result, of_people
from perceptmap.base.choices import Outline
from perceptmap.compute import DEFAULT_SEED
from perceptmap.data import Table, TableLike, as_table, canonical_order, check_choice, coordinate_frame
from perceptmap.data.metadata import are_people, codes, column_named, is_categorical, usable
from perceptmap.methods.correspondence import CorrespondenceFit, MultipleCorrespondenceFit
from perceptmap.methods.linear_model.dates import with_dates
from perceptmap.methods.linear_model.inputs import check_permutations
from perceptmap.methods.linear_model.metadata import by_object
from perceptmap.methods.statistics import LEVEL, Regions, holm, hotelling_limit
from perceptmap.methods.statistics.decomposition import check_amounts
from perceptmap.methods.statistics.property_fitting import fit_vectors
from perceptmap.methods.statistics.strata import enough_for

MOST_GROUPS = 12  # that colours and markers can tell apart
_SPARE = 3  # A region needs this many more objects than dimensions. With fewer it is wider than most maps.


@dataclass(frozen=True, eq=False, repr=False)
class MetadataFit(Result):
    """A map with what is known of its objects. The map's own attributes, such as `coordinates`, are here too.

    Attributes
    ----------
    map : Result
        The map, as it was given.
    vectors : DataFrame
        For each quantity: the unit direction in which it rises, `r2`, `n`, `p`, and Holm's `p_adjusted` over all
        the variables.
    factors : DataFrame
        For each categorical variable: the share `r2` of the map's variance between its groups, `n`, `p`, `p_adjusted`.
    groups : DataFrame, objects by factors
        Each object's groups. The first column colours the map.
    regions : tuple of Regions
        For each column of `groups`, the groups' centroids and their 95% confidence regions.
    species : DataFrame or None
        Each species' mean place, weighted by its amounts; the most abundant first.
    """

    map: Result
    vectors: pd.DataFrame
    factors: pd.DataFrame
    groups: pd.DataFrame
    regions: tuple[Regions, ...]
    species: pd.DataFrame | None
    settings: Mapping[str, Any]
    notes: tuple[str, ...]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "map":
            raise AttributeError(name)
        return getattr(self.map, name)


def fit_metadata(
    fit: Result,
    metadata: TableLike | pd.Series | None = None,
    *,
    group_by: Hashable | None = None,
    factors: Sequence[Hashable] = (),
    outline: Outline = "confidence",
    species: TableLike | None = None,
    n_permutations: int = 999,
    seed: int = DEFAULT_SEED,
) -> MetadataFit:
    """Show on a map what is known of its objects, and test which of it follows the map.

    Parameters
    ----------
    fit : Result
        Any result with `coordinates`, such as that of `mds`, `classical_mds`, `robust_mds`, `pca` or `correspondence`.
    metadata : Table, DataFrame or Series of shape (n_objects, n_variables), default=None
        Numbers and categories, matched by label. Each variable is fitted to the objects that have it.
    group_by : label, default=None
        The column that gives the points their colour and shape; by default the first of up to 12 categories that
        follows the map.
    factors : sequence of labels, default=()
        Columns of numbers that are codes of groups.
    outline : {"confidence", "spread", "none"}, default="confidence"
        Draw a 95% confidence region for each group's centroid, or the hull of its objects.
    species : Table or DataFrame of shape (n_objects, n_species), default=None
        Amounts. Each column is placed at the mean of the objects, weighted by them.
    n_permutations : int, default=999
        Shuffles for each variable. More are made if the correction for many variables needs them.
    seed : int, default=1
        Seed of the shuffles.

    Returns
    -------
    MetadataFit
        `vectors`, `factors`, `regions` and `species`, with the `map`.

    Examples
    --------
    >>> import perceptmap as pm
    >>> plants = pm.read_table("examples/simulated_meadow_species.csv")
    >>> fit = pm.mds_from_profiles(plants, metric="bray-curtis", level="ordinal")
    >>> shown = pm.fit_metadata(fit, pm.read_metadata("examples/simulated_meadow_sites.csv"), species=plants)
    >>> shown.vectors["r2"].idxmax(), shown.factors["r2"].idxmax()
    ('Moisture', 'Land use')
    """
    check_choice("outline", outline, get_args(Outline))
    check_permutations(n_permutations)
    fit = fit.map if isinstance(fit, MetadataFit) else fit
    points = getattr(fit, "coordinates", None)
    if not isinstance(fit, Result) or not isinstance(points, pd.DataFrame) or points.empty:
        raise InputError("Metadata need a result with a map of objects. For bare coordinates, use fit_vectors.")
    notes, settings = list(getattr(fit, "notes", ())), getattr(fit, "settings", {})
    people = bool(settings.get("people")) or are_people(metadata)
    if people and settings and not settings.get("people"):
        fit = replace(fit, settings=(settings := {**settings, "people": True}))  # type: ignore[type-var]
    weights = pd.Series(1.0, points.index)
    if isinstance(fit, CorrespondenceFit | MultipleCorrespondenceFit):
        weights = fit.rows["mass"]
    variables = pd.DataFrame(index=points.index)
    if metadata is not None:
        frame = by_object(metadata, points.index, "metadata", notes, gaps=True)
        group_by = None if group_by is None else column_named(group_by, frame, "group_by")
        named = [column_named(name, frame, "factors") for name in ([factors] if isinstance(factors, str) else factors)]
        variables = usable(with_dates(frame, notes, factors=[group_by, *named]), {group_by, *named}, notes, people)
    elif species is None or group_by is not None:
        raise InputError("must be given.", option="metadata")
    kinds = np.array([is_categorical(column) for _, column in variables.items()], bool)
    n_permutations = enough_for(len(kinds), n_permutations)
    tests = pd.DataFrame(columns=[*points.columns, "r2", "p"], dtype=float).rename_axis("variable")
    if len(kinds):
        tests = fit_vectors(points, variables, weights=weights, n_permutations=n_permutations, seed=seed)
    tests.insert(len(tests.columns) - 1, "n", variables[weights > 0].count().to_numpy(dtype=int))
    tests["p_adjusted"] = holm(tests["p"].to_numpy())
    shown = [name for name in variables.columns[kinds] if variables[name].nunique() <= MOST_GROUPS and name != group_by]
    shown.sort(key=lambda name: not tests["p_adjusted"][name] <= LEVEL)
    if group_by is not None and group_by not in variables:
        raise InputError(f"names '{group_by}', which forms no groups to compare.", option="group_by")
    groups = variables[shown if group_by is None else [group_by, *shown]].rename_axis("object")
    placed = None
    if species is not None:
        placed = species_scores(points, by_object(as_table(species).frame, points.index, "species", []))
    return MetadataFit(
        map=fit,
        vectors=tests[~kinds],
        factors=tests[kinds].drop(columns=points.columns),
        groups=groups,
        regions=tuple(centroids(points, column, weights) for _, column in groups.items()),
        species=placed,
        settings={**settings, "outline": outline, "n_permutations": n_permutations}
        | {"permutation_seed": seed}
        | of_people(people),
        notes=tuple(notes),
    )


def centroids(points: pd.DataFrame, groups: pd.Series, weights: pd.Series) -> Regions:
    """Each group's weighted mean, with Hotelling's region if it has objects enough."""
    order, n_dims = canonical_order(points.index), points.shape[1]
    groups = groups.where(weights > 0).iloc[order]
    names, members = groups.cat.remove_unused_categories().cat.categories.rename("group"), codes(groups)
    means, covariances = np.empty((len(names), n_dims)), np.full((len(names), n_dims, n_dims), np.nan)
    sizes = np.full(len(names), np.nan)
    for g in range(len(names)):
        x, w = points.to_numpy()[order][members == g], weights.to_numpy()[order][members == g]
        means[g] = (shares := w / w.sum()) @ x
        if len(x) >= n_dims + _SPARE and (size := 1 / (shares @ shares)) > n_dims + 1:
            pulls = (x - means[g]) * shares[:, None]
            covariances[g], sizes[g] = pulls.T @ pulls * size / (size - 1), size
    return Regions(coordinate_frame(means, names), covariances, hotelling_limit(n_dims, sizes))


def species_scores(points: pd.DataFrame, frame: pd.DataFrame) -> pd.DataFrame:
    """The mean of the points for each column of amounts that has any, the most abundant first."""
    amounts = np.nan_to_num(Table(frame).numbers(allow_missing=True))
    check_amounts(frame, amounts, "placing species")
    totals = amounts.sum(axis=0)
    kept = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]
    return coordinate_frame(
        (amounts[:, kept] / totals[kept]).T @ points.to_numpy(), frame.columns[kept].rename("species")
    )
