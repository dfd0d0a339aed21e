"""Ranks or ratings made ready for a model, and how well a model reproduces them."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
import pandas as pd
import scipy

from perceptmap.base import InputError, Note, Remedy, counted, quoted
from perceptmap.base.choices import Prefer
from perceptmap.compute import Bools, Floats, Ints
from perceptmap.data import TableLike, as_table, canonical_order, check_choice, check_count, coordinate_frame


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
    weights: Floats | None = None  # They weight the shares and means, but not the fit.

    def object_frame(self, points: Floats) -> pd.DataFrame:
        """Points of the objects, labelled and in the user's order."""
        return coordinate_frame(points, self.objects).iloc[self.object_order]

    def judge_frame(self, points: Floats) -> pd.DataFrame:
        """Points of the judges, labelled and in the user's order."""
        return coordinate_frame(points, self.judges).iloc[self.judge_order]

    def as_given(self) -> pd.DataFrame:
        """The answers of these judges, in the user's order and direction."""
        values = self.values[np.ix_(self.judge_order, self.object_order)] * (-1 if self.prefer == "high" else 1)
        return pd.DataFrame(values, self.judges[self.judge_order], self.objects[self.object_order])

    def fit_tables(self, modelled: Floats) -> tuple[pd.DataFrame, pd.DataFrame]:
        """By judge and by object, the answers beside a model's, in which the favourite is lowest too."""
        given, fitted = row_ranks(self.values), row_ranks(modelled + 0 * self.values)
        first, first_on_map, answers = _first(given), _first(fitted), (~np.isnan(given)).sum(axis=1, keepdims=True)
        spearman, recovered = _agreement_of_ranks(given, fitted)
        judges = {"answers": answers[:, 0], "spearman": spearman, "favourite_recovered": recovered}
        weights, seen = np.ones(len(given)) if self.weights is None else self.weights, ~np.isnan(given)
        places = np.where(seen, given / (answers + 1), 0) * (len(self.objects) + 1)
        objects = {
            "mean_rank": weights @ places / (weights @ seen),
            "first_choices": np.average(first / first.sum(axis=1, keepdims=True), 0, weights),
            "first_choices_on_map": np.average(first_on_map / first_on_map.sum(axis=1, keepdims=True), 0, weights),
        }
        by_judge, by_object = pd.DataFrame(judges, self.judges), pd.DataFrame(objects, self.objects)
        return by_judge.iloc[self.judge_order], by_object.iloc[self.object_order]


def as_preferences(table: TableLike, prefer: Prefer | None, n_dims: int) -> Preferences:
    """Check a table of judges by objects, and set aside the judges who cannot be placed."""
    data = as_table(table)
    check_choice("prefer", prefer, (None, *get_args(Prefer)))
    values, judges, objects = data.numbers(allow_missing=True), data.frame.index, data.frame.columns
    notes, unasked = list(data.notes), data.frame.isna().all().to_numpy()
    if unasked.any() and not unasked.all():
        notes.append(Note(f"Skipped, because empty: {quoted(objects[unasked])}."))
        values, objects = values[:, ~unasked], objects[~unasked]
    if len(objects) < 3:
        raise InputError("A preference map needs a row for each judge and a column for each of at least 3 objects.")
    check_count("n_dims", n_dims, 1, len(objects) - 1)
    values = _without_rounding_error(values)
    few = (~np.isnan(values)).sum(axis=1) <= n_dims
    flat = ~few & (np.fmax.reduce(values, axis=1) == np.fmin.reduce(values, axis=1))
    for aside, reason in ((few, f"fewer than {n_dims + 1} answers"), (flat, "the same answer for every object")):
        who = counted(int(aside.sum()), "judge") if data.people else quoted(judges[aside])
        notes += [Note(f"Set aside, with {reason}: {who}.")] if aside.any() else []
    values, judges = values[~few & ~flat], judges[~few & ~flat]
    if len(judges) <= n_dims:
        raise InputError(
            " ".join([f"The map needs {n_dims + 1} judges with preferences, but has {len(judges)}.", *notes])
        )
    _check_linked(values, objects)
    if prefer is None:
        _check_ranks(values)
        notes.append(Note("The answers are ranks, and 1 was taken as the favourite."))
    if data.weights is not None:
        notes.append(Note("The weights apply to the shares and mean ranks. Every judge has the same say in the map."))
    rows, columns = canonical_order(judges), canonical_order(objects)
    return Preferences(
        values=np.ascontiguousarray(values[np.ix_(rows, columns)]) * (-1 if prefer == "high" else 1),
        judges=judges[rows].rename("judge"),
        objects=objects[columns].rename("object"),
        judge_order=np.argsort(rows),
        object_order=np.argsort(columns),
        prefer=prefer or "low",
        notes=tuple(notes),
        weights=None if data.weights is None else data.weights.to_numpy()[~few & ~flat][rows],
    )


def agreement(values: Floats, modelled: Floats) -> tuple[Floats, Bools]:
    """Each judge's rank correlation with a model, and whether the two have a favourite in common."""
    return _agreement_of_ranks(row_ranks(values), row_ranks(modelled + 0 * values))


def some_judges(values: Floats, count: int, rng: np.random.Generator) -> Ints:
    """About `count` random judges, or four for each object, among whom no object goes unseen."""
    rows = rng.permutation(len(values))[: max(count, 4 * values.shape[1])]
    return np.union1d(rows, np.isnan(values).argmin(axis=0))


def row_ranks(values: Floats, ties: Literal["average", "min"] = "average") -> Floats:
    """Ranks from 1 within each row. NaN stays."""
    return pd.DataFrame(values).rank(axis=1, method=ties).to_numpy()


def centred_rows(values: Floats) -> Floats:
    """Each row less its mean. NaN stays."""
    return values - np.nanmean(values, axis=1, keepdims=True)


def _agreement_of_ranks(given: Floats, fitted: Floats) -> tuple[Floats, Bools]:
    a, b = centred_rows(given), centred_rows(fitted)
    lengths = np.sqrt(np.nansum(a**2, axis=1) * np.nansum(b**2, axis=1))
    shared = np.count_nonzero(_first(given) & _first(fitted), axis=1)
    return np.nansum(a * b, axis=1) / np.where(lengths > 0, lengths, np.inf), shared > 0


def _first(ranks: Floats) -> Bools:
    return ranks == np.nanmin(ranks, axis=1, keepdims=True)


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
