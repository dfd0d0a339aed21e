"""The response of a linear model, from the user's matrix or table."""

from typing import TypeAlias

import numpy as np
import pandas as pd

from perceptmap.base import InputError, Note, Remedy
from perceptmap.base.choices import Ordination
from perceptmap.data import Dissimilarities, DissimilaritiesLike, Table, as_dissimilarities, as_table, check_count
from perceptmap.data.labels import has_no_labels
from perceptmap.methods.proximity.counts import are_species, may_be_reads, uneven_totals
from perceptmap.methods.proximity.defaults import Choice, chosen_metric
from perceptmap.methods.proximity.units import odd_units
from perceptmap.methods.statistics.decomposition import check_amounts, constant_note, is_association, varies
from perceptmap.methods.statistics.transformations import check_filled, transformed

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
    choice = Choice(metric, transform) if metric else chosen_metric(table, transform, standardize, option=asked_by)
    if not metric and not choice.why and not standardize and not transform:
        standardize = _in_mixed_units(table)
        how = "standardized values, since the units plainly differ" if standardize else "the values as they stand"
        choice = choice._replace(why=f" on {how}")
    return choice.dissimilarities(table, standardize, asked_by)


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
    counts = method == "rda" and not transform and not standardize and (are_species(frame) or may_be_reads(frame))
    if counts and (totals := uneven_totals(frame)):
        transform, raw = "hellinger", Remedy("To compare them as they stand", transform="none")
        notes.append(Note(f"The totals of the counts differ widely, {totals}, so RDA took the roots of shares.", raw))
    if transform and transform != "none":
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
    if not transform and not standardize and are_species(frame):
        advice = Remedy("For species, whose shared absences say little", transform="hellinger")
        notes.append(Note("RDA compares the amounts as they stand.", advice))
    values = values[:, kept] - values[:, kept].mean(axis=0)
    values = values / values.std(axis=0, ddof=1) if standardize else values
    return TableVariation(values), pd.Series(np.sqrt(len(values) - 1), frame.columns[kept])


def check_permutations(n_permutations: int) -> None:
    """Refuse a number of permutations that is negative, or past all need."""
    check_count("n_permutations", n_permutations, 0, MOST_PERMUTATIONS)
