"""Ranks or ratings made ready for a model, and how well a model reproduces them."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
import pandas as pd
import scipy

from ...base import InputError, Remedy, quoted
from ...base.choices import Prefer
from ...compute import Floats, Ints
from ...data import TableLike, as_table, canonical_order, check_choice, check_count, coordinate_frame


@dataclass(frozen=True, eq=False)
class Preferences:
    """Judges by objects in canonical order, with the favourite lowest. NaN is missing."""

    values: Floats
    judges: pd.Index
    objects: pd.Index
    judge_order: Ints  # The positions that restore the user's order.
    object_order: Ints
    prefer: Prefer
    notes: tuple[str, ...]

    def object_frame(self, points: Floats) -> pd.DataFrame:
        """Points of the objects, labelled and in the user's order."""
        return coordinate_frame(points, self.objects).iloc[self.object_order]

    def judge_frame(self, points: Floats) -> pd.DataFrame:
        """Points of the judges, labelled and in the user's order."""
        return coordinate_frame(points, self.judges).iloc[self.judge_order]

    def fit_tables(self, modelled: Floats) -> tuple[pd.DataFrame, pd.DataFrame]:
        """By judge and by object, the answers beside a model's, in which the favourite is lowest too."""
        given, fitted = row_ranks(self.values), row_ranks(np.where(np.isnan(self.values), np.nan, modelled))
        a, b = centred_rows(given), centred_rows(fitted)
        lengths = np.sqrt(np.nansum(a**2, axis=1) * np.nansum(b**2, axis=1))
        first, first_on_map = (ranks == np.nanmin(ranks, axis=1, keepdims=True) for ranks in (given, fitted))
        answers = (~np.isnan(given)).sum(axis=1, keepdims=True)
        judges = {
            "answers": answers[:, 0],
            "spearman": np.nansum(a * b, axis=1) / np.where(lengths > 0, lengths, np.inf),
            "favourite_recovered": (first & first_on_map).any(axis=1),
        }
        objects = {
            "mean_rank": np.nanmean(given / (answers + 1), axis=0) * (len(self.objects) + 1),
            "first_choices": (first / first.sum(axis=1, keepdims=True)).mean(axis=0),
            "first_choices_on_map": (first_on_map / first_on_map.sum(axis=1, keepdims=True)).mean(axis=0),
        }
        return pd.DataFrame(judges, self.judges).iloc[self.judge_order], pd.DataFrame(objects, self.objects).iloc[
            self.object_order
        ]


def as_preferences(table: TableLike, prefer: Prefer | None, n_dims: int) -> Preferences:
    """Check a table of judges by objects, and set aside the judges who cannot be placed."""
    data = as_table(table)
    check_choice("prefer", prefer, (None, *get_args(Prefer)))
    values, judges, objects = data.numbers(allow_missing=True), data.frame.index, data.frame.columns
    if len(objects) < 3:
        raise InputError("A preference map needs a row for each judge and a column for each of at least 3 objects.")
    check_count("n_dims", n_dims, 1, len(objects) - 1)
    values, notes = _without_rounding_error(values), list(data.notes)
    few = (~np.isnan(values)).sum(axis=1) <= n_dims
    flat = ~few & (np.fmax.reduce(values, axis=1) == np.fmin.reduce(values, axis=1))
    for aside, reason in ((few, f"fewer than {n_dims + 1} answers"), (flat, "the same answer for every object")):
        notes += [f"Set aside, with {reason}: {quoted(judges[aside])}."] if aside.any() else []
    values, judges = values[~few & ~flat], judges[~few & ~flat]
    if len(judges) <= n_dims:
        raise InputError(
            " ".join([f"The map needs {n_dims + 1} judges with preferences, but has {len(judges)}.", *notes])
        )
    _check_linked(values, objects)
    if prefer is None:
        _check_ranks(values)
        notes.append("The answers are ranks, and 1 was taken as the favourite.")
    rows, columns = canonical_order(judges), canonical_order(objects)
    return Preferences(
        values=np.ascontiguousarray(values[np.ix_(rows, columns)]) * (-1 if prefer == "high" else 1),
        judges=judges[rows].rename("judge"),
        objects=objects[columns].rename("object"),
        judge_order=np.argsort(rows),
        object_order=np.argsort(columns),
        prefer=prefer or "low",
        notes=tuple(notes),
    )


def row_ranks(values: Floats, ties: Literal["average", "min"] = "average") -> Floats:
    """Ranks from 1 within each row. NaN stays."""
    return pd.DataFrame(values).rank(axis=1, method=ties).to_numpy()


def centred_rows(values: Floats) -> Floats:
    """Each row less its mean. NaN stays."""
    return values - np.nanmean(values, axis=1, keepdims=True)


def _without_rounding_error(values: Floats) -> Floats:
    """Values that differ only by rounding error become the lowest of them."""
    levels = np.unique(values)  # NaN comes last, and so stays NaN.
    levels = levels[np.r_[True, ~(np.diff(levels) <= 1e-12 * np.fmax.reduce(np.abs(levels)))]]
    return levels[np.searchsorted(levels, values, side="right") - 1]


def _check_ranks(values: Floats) -> None:
    """Refuse answers whose meaning is not plain: each row must be a ranking, perhaps with ties or gaps."""
    blank, lowest, average = np.isnan(values), row_ranks(values, "min"), row_ranks(values)
    untied = (lowest == average) & (values % 1 == 0) & (values >= 1) & (values <= values.shape[1])
    gapped, counted, averaged = ((rule | blank).all(axis=1) for rule in (untied, values == lowest, values == average))
    if not (gapped | counted | averaged).all():
        raise InputError(
            "These are not ranks, so it is unclear which end is best. Judges must be in rows and objects in columns.",
            Remedy("For ratings of liking", prefer="high"),
            Remedy("For distances", prefer="low"),
        )
    if (counted & blank.any(axis=1)).mean() > 0.5:
        raise InputError(
            "Most judges ranked only some of the objects. If they like the others less, give those the next rank "
            "(4 after a top three).",
            Remedy("If they did not see the others", prefer="low"),
        )


def _check_linked(values: Floats, objects: pd.Index) -> None:
    seen = (~np.isnan(values)).astype(float)
    count, parts = scipy.sparse.csgraph.connected_components(seen.T @ seen > 0)
    if count > 1:
        apart = objects[parts != np.bincount(parts).argmax()]
        raise InputError(
            f"No judge compared {quoted(apart)} with the other objects. Map them apart, or leave them out."
        )
