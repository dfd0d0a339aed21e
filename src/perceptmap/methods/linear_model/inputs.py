"""The response of a linear model, from the user's matrix or table."""

from dataclasses import replace
from typing import TypeAlias

import numpy as np
import pandas as pd

from perceptmap.base import InputError, Note, Remedy
from perceptmap.base.choices import Ordination
from perceptmap.data import Dissimilarities, DissimilaritiesLike, Table, as_dissimilarities, as_table, check_count
from perceptmap.data.labels import has_no_labels
from perceptmap.methods.proximity import default_metric, dissimilarities
from perceptmap.methods.proximity.units import odd_units
from perceptmap.methods.statistics.decomposition import check_amounts, constant_note, is_association, varies
from perceptmap.methods.statistics.transformations import check_filled, is_community, transformed

from .variation import TableVariation

Response: TypeAlias = DissimilaritiesLike | Table

MOST_PERMUTATIONS = 1_000_000


def is_matrix(given: Response) -> bool:
    """Whether the input is meant as dissimilarities, and not as objects by variables."""
    if isinstance(given, Table | Dissimilarities):
        return isinstance(given, Dissimilarities)
    shape = np.shape(given)
    if len(shape) != 2 or shape[0] != shape[1]:
        return len(shape) != 2
    if not isinstance(given, pd.DataFrame) or isinstance(given.columns, pd.RangeIndex):
        return True
    return set(map(str, given.index)) == set(map(str, given.columns)) or is_association(given)


def compared(
    given: Response,
    metric: str | None = None,
    transform: str | None = None,
    standardize: bool = False,
    *,
    asked_by: str = "",
) -> Dissimilarities:
    """A matrix as it stands, or a table's rows compared.

    A note names a metric that the user did not, and the caller's option for another, `asked_by`, if it has one.
    """
    if isinstance(given, pd.Series) and given.index.nlevels == 1 and not has_no_labels(given.index):
        given = given.to_frame()  # One variable by object, and not the pairs, though there may be as many.
    if is_matrix(given):
        for option, value in (("metric", metric), ("transform", transform), ("standardize", standardize)):
            if value:
                raise InputError("does not apply to a matrix. Leave it out.", option=option)
        return as_dissimilarities(given)  # type: ignore[arg-type]
    table = as_table(given)  # type: ignore[arg-type]
    why = ""
    if metric is None:
        if default_metric(table, transform=transform) == "gower":
            metric, why = "gower", ", since the table has categories or empty cells"
        elif is_community(table.frame) and not standardize and transform not in ("clr", "hellinger"):
            metric, why = "bray-curtis", ", since the table holds amounts with many zeros, as of species"
        elif not standardize and not transform and _in_mixed_units(table):
            metric, why, standardize = "euclidean", " on standardized values, since the units plainly differ", True
        else:
            metric, why = "euclidean", (" on the values as they stand" if not standardize and not transform else "")
    found = dissimilarities(table, metric, transform=transform, standardize=standardize)
    *notes, said = found.notes  # The last names the metric.
    remedies = [Remedy("For another", **{asked_by: ...})] if asked_by else []
    return replace(found, notes=(*notes, Note(f"{said[:-1]}{why}.", *remedies))) if why else found


def _in_mixed_units(table: Table) -> bool:
    """Two or three columns may be places, whose spans differ in one unit."""
    return table.frame.shape[1] > 3 and bool(odd_units(table.numbers()).any())


def table_variation(
    frame: pd.DataFrame, method: Ordination, transform: str | None, standardize: bool, notes: list[str]
) -> tuple[TableVariation, pd.Series]:
    """The variation of a table, and what each of its columns' scores are to be divided by."""
    values = Table(frame).numbers()
    if method == "cca" and (standardize or transform == "clr"):
        option = "standardize" if standardize else "transform"
        raise InputError("makes amounts negative, which CCA cannot take. Leave it out.", option=option)
    if transform:
        values, _, said = transformed(frame, values, transform)
        notes += said
    kept = np.count_nonzero(values, axis=0) > 0 if method == "cca" else varies(values)
    notes += constant_note(frame.columns, kept)
    if method == "cca":
        check_amounts(frame, values, "CCA")
        check_filled(frame.index, values, "CCA")
        shares = values[:, kept] / values.sum()
        rows, columns = np.sqrt(shares.sum(axis=1)), np.sqrt(shares.sum(axis=0))
        expected = np.outer(rows, columns)
        return TableVariation(shares / expected - expected, rows), pd.Series(columns, frame.columns[kept])
    if not transform and not standardize and is_community(frame):
        advice = Remedy("For species, whose shared absences say little", transform="hellinger")
        notes.append(Note("RDA compares the amounts as they stand.", advice))
    values = values[:, kept] - values[:, kept].mean(axis=0)
    values = values / values.std(axis=0, ddof=1) if standardize else values
    return TableVariation(values), pd.Series(np.sqrt(len(values) - 1), frame.columns[kept])


def check_permutations(n_permutations: int) -> None:
    """Refuse a number of permutations that is negative, or past all need."""
    check_count("n_permutations", n_permutations, 0, MOST_PERMUTATIONS)
