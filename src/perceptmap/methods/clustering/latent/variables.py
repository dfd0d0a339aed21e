"""From a table to the items of a latent class model."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple, Self, get_args

import numpy as np
import pandas as pd

from perceptmap.base import FEWEST_PEOPLE, InputError, Note, quoted
from perceptmap.compute import Floats, Ints
from perceptmap.data import check_choice, numbers
from perceptmap.methods.clustering.geometry import MOST_POINTS
from perceptmap.methods.clustering.groups import (
    MOST_LEVELS,
    Levels,
    category_key,
    feature_names,
    features_of,
    indicators,
    is_quantity,
    levels_of,
)
from perceptmap.methods.proximity import Scale, Scales
from perceptmap.methods.proximity.scales import encode

from .em import Mixture
from .items import Categories, Quantities, Ratings, Ticks, variance_floor


class Item(NamedTuple):
    """One variable. Its answers are features x rows, NaN where empty."""

    kind: str
    answers: Floats
    levels: tuple[str, ...] | None = None

    def unordered(self) -> "Item":
        """A rating with each of its points as a category."""
        [answers] = self.answers
        points = np.unique(answers[~np.isnan(answers)])
        chosen = np.where(np.isnan(answers), np.nan, answers == points[:, None])
        return Item("category", chosen, tuple(map(category_key, points.tolist())))


@dataclass(frozen=True, eq=False)
class Variables:
    """The items together. `values` are rows x features, each from its `origin` in its `unit`."""

    items: dict[Hashable, Item]
    values: Floats
    origin: Floats
    unit: Floats

    @classmethod
    def of(cls, items: dict[Hashable, Item]) -> Self:
        """Quantities are standardized, and all else runs from 0 to 1."""
        answers = np.vstack([item.answers for item in items.values()])
        origin, unit = np.zeros(len(answers)), np.ones(len(answers))
        for item, own in zip(items.values(), features_of({name: item.levels for name, item in items.items()}).values()):
            if item.kind != "category":
                x = item.answers[~np.isnan(item.answers)]
                origin[own], unit[own] = (x.mean(), x.std()) if item.kind == "quantity" else (x.min(), np.ptp(x))
                answers[own] = (item.answers - origin[own]) / unit[own]
        return cls(items, answers.T, origin, unit)

    @property
    def levels(self) -> Levels:
        """By variable."""
        return {name: item.levels for name, item in self.items.items()}

    @property
    def features(self) -> pd.Index:
        """Their names."""
        return feature_names(self.levels)

    def of_kind(self, kind: str) -> Ints:
        """The positions of its features."""
        return np.flatnonzero([item.kind == kind for item in self.items.values() for _ in item.answers])

    def mixture(self, weights: Floats) -> Mixture:
        """What is to be fitted."""
        quantities, ratings = self.of_kind("quantity"), self.of_kind("rating")
        floors = [variance_floor(column[~np.isnan(column)]) for column in self.values.T[quantities]]
        kinds = (
            Ticks(self.of_kind("tick")),
            Categories(self.of_kind("category"), np.array([len(own) for own in self.levels.values() if own])),
            Quantities(quantities, np.array(floors)),
        )
        return Mixture(self.values, weights, kinds, Ratings.of(ratings, self.values[:, ratings], weights))

    def points(self, weights: Floats, standardize: bool) -> Floats:
        """The rows for a map, with an empty cell at the mean. A variable's categories are standardized together."""
        blocks = []
        for item in self.items.values():
            given = ~np.isnan(item.answers[0])
            total = weights @ given
            centred = np.where(given, item.answers, 0)
            centred -= (centred @ weights / total)[:, None] * given
            variance = (centred**2 @ weights).sum() / total * given.sum() / (given.sum() - 1)
            blocks.append(centred / np.sqrt(variance) if standardize else centred)
        return np.vstack(blocks).T


def typed(frame: pd.DataFrame, scales: Scales) -> pd.DataFrame:
    """With numbers that were written as text as numbers, and other text as categories, which are quick to count."""
    if unknown := [name for name in scales if name not in frame.columns]:
        raise InputError(f"scales names {quoted(unknown)}, but the columns are {quoted(frame.columns, 12)}.")
    for name, scale in scales.items():
        check_choice(f"The scale of '{name}'", scale, get_args(Scale))
    frame = frame.infer_objects()
    for place, (name, dtype) in enumerate(frame.dtypes.items()):
        if dtype.kind == "O" and not isinstance(dtype, pd.CategoricalDtype):
            frame.isetitem(place, _from_text(frame.iloc[:, place], scales.get(name)))
    return frame


def _from_text(column: pd.Series, scale: Scale | None) -> "Floats | pd.Categorical":
    codes, texts = pd.factorize(column)
    answered = np.array([*(bool(str(text).strip()) for text in texts), False])[codes]
    if scale not in (None, "nominal") or pd.to_numeric(pd.Series(texts), errors="coerce").notna().any():
        # This refuses a quantity with a stray word in it, and words that are said to be in order.
        [variable] = encode(column[answered].to_frame(), {column.name: scale} if scale else {}, [])
        if variable.scale != "nominal" and not variable.yes_no:
            return pd.to_numeric(column, errors="coerce").to_numpy(dtype=float, na_value=np.nan)
    return pd.Categorical.from_codes(np.where(answered, codes, -1), texts)


def items_of(frame: pd.DataFrame, scales: Scales, people: bool) -> tuple[dict[Hashable, Item], tuple[str, ...]]:
    """The columns that can tell classes apart, and notes on what was left out."""
    items, cut, fewest = dict[Hashable, Item](), [], FEWEST_PEOPLE if people else 1
    for name, column in frame.items():
        if is_quantity(column, scales.get(name)):
            item = _number(column, scales.get(name), fewest)
        elif (item := _category(column, fewest)) and np.isnan(item.answers[0]).sum() > column.isna().sum():
            cut.append(name)
        if item:
            items[name] = item
    if not items:
        raise InputError("No variable differs between the objects, so there is nothing to compare them on.")
    notes = []
    if skipped := [name for name in frame.columns if name not in items]:
        notes.append(Note(f"Skipped, because the answers do not differ, or too few share one: {quoted(skipped)}."))
    if cut:
        few = f", or of fewer than {FEWEST_PEOPLE} people," if people else ""
        notes.append(Note(f"Categories past the {MOST_LEVELS} commonest{few} count as no answer in {quoted(cut)}."))
    return items, tuple(notes)


def _number(column: pd.Series, scale: Scale | None, fewest: int) -> Item | None:
    answers = numbers(column.to_frame()).T
    given = answers[~np.isnan(answers)]
    if (n_values := len(pd.unique(given))) < 2 or len(given) < fewest:
        return None
    if n_values == 2:
        return Item("tick", answers)
    is_rating = scale == "ordinal" or (scale is None and n_values <= min(MOST_POINTS, len(given) / 2))
    return Item("rating" if is_rating else "quantity", answers)


def _category(column: pd.Series, fewest: int) -> Item | None:
    """None also for names and open answers, of which most are in no category that is kept and shared."""
    if len(levels := levels_of(column, "nominal", fewest) or ()) < 2:
        return None
    chosen = indicators(column, levels).T
    counts, n_answers = (chosen == 1).sum(axis=1), column.count()
    if 2 * counts[counts > 1].sum() < n_answers:
        return None
    return Item("category", np.where(chosen.any(axis=0), chosen, np.nan), levels)
