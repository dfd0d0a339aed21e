"""Nonmetric factoring: a map that keeps only the rank order of associations."""

from dataclasses import replace
from typing import Literal, get_args

import numpy as np
import pandas as pd

from perceptmap.base import InputError, quoted
from perceptmap.base.choices import Side
from perceptmap.compute import DEFAULT_SEED, check_pairs
from perceptmap.data import Dissimilarities, Table, TableLike, as_dissimilarities, as_table, check_choice
from perceptmap.data.dissimilarities import check_size, labelled_square
from perceptmap.methods.proximity import dissimilarities, from_similarities
from perceptmap.methods.statistics.decomposition import constant_note, is_association, varies

from .analysis import MdsFit, mds

Coefficient = Literal["correlation", "spearman", "covariance", "cross-products", "distance"]


def nonmetric_factoring(
    table: TableLike,
    n_dims: int = 2,
    *,
    by: Side = "variables",
    association: Coefficient | None = None,
    seed: int = DEFAULT_SEED,
    n_jobs: int | None = None,
) -> MdsFit:
    """Map variables or objects so that the more strongly two are associated, the closer they lie.

    Where associations fall with distance along a curve, this needs fewer dimensions than `pca`.

    Parameters
    ----------
    table : Table, DataFrame or array of shape (n_objects, n_variables)
        Or a symmetric matrix of any association measure, which is mapped as it is.
    n_dims : int, default=2
        Dimensions of the map.
    by : {"variables", "objects"}, default="variables"
        What becomes the points.
    association : {"correlation", "spearman", "covariance", "cross-products", "distance"}, default=None
        By default correlation between variables, and distance between objects. Distance is Euclidean, after each
        variable is standardized. The first three allow empty cells.
    seed : int, default=1
        Of the starts.
    n_jobs : int, default=None
        Threads to use; by default every core.

    Returns
    -------
    MdsFit
        As from `mds` at the ordinal level.

    References
    ----------
    Guttman, L. (1968). A general nonmetric technique for finding the smallest coordinate space for a configuration
    of points. Psychometrika.

    Examples
    --------
    >>> import perceptmap as pm
    >>> vehicles = pm.read_table("examples/simulated_vehicles.csv")
    >>> pm.nonmetric_factoring(vehicles).coordinates.shape
    (20, 2)
    """
    data = as_table(table)
    check_choice("by", by, get_args(Side))
    check_choice("association", association, (None, *get_args(Coefficient)))
    if is_association(data.frame):
        distances = (np.diagonal(labelled_square(data.frame)[0]) == 0).all()
        pairs = as_dissimilarities(data.frame) if distances else from_similarities(data.frame)
    else:
        pairs = _associations(data, by, association or ("correlation" if by == "variables" else "distance"))
    pairs = replace(pairs, notes=data.notes_unweighted + pairs.notes, people=data.people and by == "objects")
    return mds(pairs, n_dims, level="ordinal", seed=seed, n_jobs=n_jobs)


def _associations(data: Table, by: Side, association: Coefficient) -> Dissimilarities:
    values = data.numbers(allow_missing=association not in ("distance", "cross-products"))
    kept = varies(values)
    notes = (*constant_note(data.frame.columns, kept), f"The points are the {by}, compared by {association}.")
    frame = pd.DataFrame(values, data.frame.index, data.frame.columns).loc[:, kept]
    if association == "distance":
        frame = (frame - frame.mean()) / frame.std()
        return replace(dissimilarities(frame if by == "objects" else frame.T), notes=notes)
    frame = frame.T if by == "objects" else frame
    check_size(frame.shape[1])
    check_pairs(frame.shape[1], 100, "Nonmetric factoring", advice="Use pca instead.")
    if association == "cross-products":
        matrix = frame.T @ frame
    elif association == "covariance":
        matrix = frame.cov()
    elif (flat := ~varies(frame.to_numpy())).any():
        raise InputError(
            f"Every value of {quoted(frame.columns[flat])} is the same, so it has no correlation. Use distance."
        )
    else:
        matrix = frame.corr("spearman" if association == "spearman" else "pearson")
    pairs = from_similarities(matrix)
    return replace(pairs, notes=notes + pairs.notes)
