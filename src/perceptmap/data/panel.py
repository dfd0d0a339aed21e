"""A panel's data: ratings, CATA ticks, free-choice profiles, dissimilarities, nappings or free sortings."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, get_args

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from perceptmap.base import InputError, Place, Record, listed, quoted
from perceptmap.base.choices import PanelKind
from perceptmap.base.record import copy_holding
from perceptmap.compute import Bools, Floats, Ints

from .checks import by_label, check_choice, checked_weights, numbers, place
from .dissimilarities import IF_SIMILARITIES
from .kinds import NAPPING, PAIRWISE, AnswerKind, kind_named
from .labels import canonical_order, check_labels

MAX_JUDGES = 100_000
MAX_OBJECTS = 200
MAX_POSITION = 1_000  # in a serving order
MAX_CELLS = 200_000_000  # judges x objects x the larger of objects and columns


@dataclass(frozen=True, eq=False, repr=False)
class Panel(Record):
    """One block of rows per judge, with a row for each object that the judge saw.

    Attributes
    ----------
    kind
        What the columns of `data` hold. ratings: attributes. checks: CATA attributes, ticked (1) or not (0).
        free-choice: a judge's own attributes, so a column means something only within a judge.
        dissimilarities: the objects again. coordinates: positions on a napping sheet. sorting: one column of
        group numbers, which mean something only within a judge.
    data
        Floats, indexed by judge and object, with replicates already averaged. NaN is missing.
    weights
        Survey weight by judge, or None.
    groups
        Judges by the background variables that the user named, or None.
    notes
        What was recognised, recoded and left out when the data were read.
    replicates
        The answers before they were averaged, indexed by judge, object and replicate; or None.
    liking
        Indexed by judge and object, with replicates averaged; or None. Higher is better liked.
    ideal
        Judges by attributes: how each described their ideal object; or None.
    words
        What judges wrote to describe an object in a sorting or napping, indexed by judge and object; or None.
    waves
        By judge, or None: `wave`, an ordered category, and `respondent`. Someone who answered in several waves is one
        judge in each, and has the same `respondent` in all.
    just_about_right
        The attributes that the file shows to run from too little, through just right, to too much.
    nouns
        What the data call a "judge" and an "object", in the singular, such as "assessor" and "product".
    about_right
        Answers on just-about-right (JAR) scales that stand beside `data` and do not shape the map: indexed by judge
        and object, with a column for each scale, in the file's own points; or None. NaN is missing.
    factors
        Objects by the columns that together name them, such as a recipe and a label; or None.
    servings
        Indexed as `replicates`, or else with a replicate of 1; or None. It has a `session`, an `order` (the position,
        from 1), or both; and where `liking` is an average of replicates, the `liking` of each.
    """

    kind: PanelKind
    data: pd.DataFrame
    weights: pd.Series | None = None
    groups: pd.DataFrame | None = None
    notes: tuple[str, ...] = ()
    replicates: pd.DataFrame | None = None
    liking: pd.Series | None = None
    ideal: pd.DataFrame | None = None
    words: pd.Series | None = None
    waves: pd.DataFrame | None = None
    just_about_right: tuple[str, ...] = ()
    nouns: Mapping[str, str] = field(default_factory=dict)
    about_right: pd.DataFrame | None = None
    factors: pd.DataFrame | None = None
    servings: pd.DataFrame | None = None

    def __post_init__(self) -> None:
        check_choice("kind", self.kind, get_args(PanelKind))
        if self.data.empty or self.data.index.nlevels != 2:
            raise InputError("The panel has no data. It needs a row for each judge and object.")
        data = self.data.rename_axis(index=["judge", "object"])
        check_labels(data.columns, "column")
        if not data.index.is_unique:
            raise InputError(f"There are two rows for {place(data.index, int(data.index.duplicated().argmax()))}.")
        object.__setattr__(self, "data", pd.DataFrame(numbers(data), data.index, data.columns))
        check_size(len(self.judges), len(self.objects), data.shape[1])
        if self.answer_kind is PAIRWISE:
            self._check_dissimilarities()
        if self.weights is not None:
            object.__setattr__(self, "weights", checked_weights(self.weights, self.judges, "judge"))
        if self.groups is not None:
            object.__setattr__(self, "groups", by_label(self.groups, self.judges))
        if self.waves is not None:
            object.__setattr__(self, "waves", self._checked_waves(self.waves))
        if self.factors is not None:
            object.__setattr__(self, "factors", self._checked_factors(self.factors))
        self._check_parts()

    @classmethod
    def from_array(cls, values: ArrayLike, kind: PanelKind = "ratings", weights: pd.Series | None = None) -> Self:
        """From judges x objects x columns, all numbered from 0. A row of NaN is an object not seen."""
        cube = np.asarray(values)
        if cube.ndim != 3:
            raise InputError(f"A panel array is judges x objects x attributes; got shape {cube.shape}.")
        check_size(*cube.shape)
        index = pd.MultiIndex.from_product([range(cube.shape[0]), range(cube.shape[1])])
        return cls(kind, pd.DataFrame(cube.reshape(len(index), cube.shape[2]), index), weights)

    @property
    def answer_kind(self) -> AnswerKind:
        """What follows from the `kind`."""
        return kind_named(self.kind)

    @cached_property
    def judges(self) -> pd.Index:
        """In order of first appearance."""
        return self.data.index.unique("judge")

    @cached_property
    def objects(self) -> pd.Index:
        """In order of first appearance."""
        return self.data.index.unique("object")

    def as_liking(self) -> pd.Series | None:
        """What it gives where a file of liking is asked for: its `liking`, or else its only attribute."""
        if self.liking is None and self.answer_kind.shared_attributes and self.data.shape[1] == 1:
            return self.data.iloc[:, 0]
        return self.liking

    def cube(self) -> Floats:
        """Judges x objects x columns, with NaN for what is missing. Dissimilarities are square."""
        data = self.data[self.objects] if self.answer_kind is PAIRWISE else self.data
        cube = np.full((len(self.judges), len(self.objects), data.shape[1]), np.nan)
        cube[self._positions(self.judges, 0), self._positions(self.objects, 1)] = data.to_numpy()
        return cube

    def canonical(self) -> Self:
        """The same panel with judges, objects and columns in an order that depends on their labels alone."""
        judges, objects = (labels[canonical_order(labels)] for labels in (self.judges, self.objects))
        rows = np.lexsort((self._positions(objects, 1), self._positions(judges, 0)))
        columns = slice(None) if self.answer_kind is NAPPING else canonical_order(self.data.columns)
        by_judge = {name: part for name in ("weights", "groups", "waves") if (part := getattr(self, name)) is not None}
        reordered = {name: part.reindex(judges) for name, part in by_judge.items()}
        return copy_holding(self, data=self.data.iloc[rows, columns], judges=judges, objects=objects, **reordered)

    def of_judges(self, judges: pd.Index) -> Self:
        """All that the panel holds of some judges."""
        return self._of_rows(self.data.index.isin(judges, "judge"))

    def of_objects(self, objects: pd.Index) -> Self:
        """All that the panel holds of some objects."""
        return self._of_rows(self.data.index.isin(objects, "object"))

    def of_attributes(self, attributes: pd.Index) -> Self:
        """The panel with only some of the attributes in `data`."""
        tables = {name: part for name in ("data", "replicates", "ideal") if (part := getattr(self, name)) is not None}
        parts: dict[str, Any] = {name: part.loc[:, part.columns.isin(attributes)] for name, part in tables.items()}
        return replace(self, **parts, just_about_right=tuple(n for n in self.just_about_right if n in attributes))

    def _of_rows(self, rows: Bools) -> Self:
        data = self.data[rows]
        judges, objects = data.index.unique("judge"), data.index.unique("object")
        parts: dict[str, Any] = {"data": data[objects] if self.answer_kind is PAIRWISE else data}
        for name in ("weights", "groups", "replicates", "liking", "ideal", "words", "waves", "about_right", "servings"):
            if (part := getattr(self, name)) is not None:
                kept = part.index.get_level_values(0).isin(judges)
                parts[name] = part[kept & part.index.isin(objects, 1) if part.index.nlevels > 1 else kept]
        return replace(self, **parts)

    def check_linked(self, seen: Bools) -> None:
        """Refuse a design (judges x objects) in which no chain of judges links all objects."""
        linked = np.arange(len(self.objects)) == seen.sum(axis=0).argmax()
        while (reached := seen[seen[:, linked].any(axis=1)].any(axis=0) | linked).sum() > linked.sum():
            linked = reached
        if not linked.all():
            raise InputError(
                f"No usable judge assessed {quoted(self.objects[~linked])} together with any of "
                f"{quoted(self.objects[linked])}, so they cannot share a map. Leave one of the two sets out."
            )

    def _positions(self, labels: pd.Index, level: int) -> Ints:
        index = self.data.index
        assert isinstance(index, pd.MultiIndex)
        return labels.get_indexer(index.levels[level])[index.codes[level]]

    def __repr__(self) -> str:
        return f"Panel of {self.kind}: {len(self.judges):,} judges, {len(self.objects)} objects"

    def _check_dissimilarities(self) -> None:
        if len(unmatched := self.objects.symmetric_difference(self.data.columns, sort=False)):
            raise InputError(f"Rows and columns must name the same objects, but only one has {quoted(unmatched)}.")
        cube = self.cube()
        rounding = 1e-6 * np.fmax.reduce(cube, axis=(1, 2), keepdims=True)
        for wrong, problem, remedies in (
            (cube < 0, "is negative", [IF_SIMILARITIES]),
            (np.eye(len(self.objects)) * cube > rounding, "is not 0", [IF_SIMILARITIES]),
            (np.abs(cube - cube.transpose(0, 2, 1)) > rounding, "differs from the reverse. Average the two", []),
        ):
            if wrong.any():
                judge, a, b = np.argwhere(wrong)[0]
                pair = quoted(self.objects[[a, b]])
                raise InputError(
                    f"The dissimilarity of {pair} for judge '{self.judges[judge]}' {problem}.",
                    *remedies,
                    place=Place(judge=str(self.judges[judge]), object=str(self.objects[a])),
                )

    def _check_parts(self) -> None:
        """What is held beside the answers must be about the same judges, objects and attributes."""
        levels = ["judge", "object", "replicate"]
        depths = {"replicates": 3, "servings": 3, "liking": 2, "words": 2, "about_right": 2, "ideal": 1}
        for name, depth in depths.items():
            if (part := getattr(self, name)) is None:
                continue
            if part.index.nlevels != depth or not part.index.is_unique:
                raise InputError(f"The panel's {name} must have one row for each {listed(levels[:depth])}.")
            part = part.rename_axis(index=levels[:depth])
            for level, labels in zip(levels[:depth], (self.judges, self.objects)):
                if len(strangers := part.index.unique(level).difference(labels, sort=False)):
                    raise InputError(f"The panel has {name} but no answers for the {level} {quoted(strangers)}.")
            if name == "liking":
                part = pd.Series(numbers(part.to_frame("liking"))[:, 0], part.index, name="liking")
            elif name == "about_right":
                check_labels(part.columns, "column")
                part = pd.DataFrame(numbers(part), part.index, part.columns)
            elif name == "servings":
                self._check_servings(part)
            elif name != "words":
                if len(strangers := part.columns.difference(self.data.columns, sort=False)):
                    raise InputError(f"The panel has {name} but no answers for the attribute {quoted(strangers)}.")
                part = pd.DataFrame(numbers(part), part.index, part.columns)
            object.__setattr__(self, name, part)
        if strange := [name for name in self.just_about_right if name not in self.data.columns]:
            raise InputError(f"names {quoted(strange)}, which the panel lacks.", option="just_about_right")
        if self.about_right is not None and (twice := [n for n in self.just_about_right if n in self.about_right]):
            raise InputError(f"names {quoted(twice)}, which about_right holds too.", option="just_about_right")
        if not set(self.nouns) <= {"judge", "object"}:
            raise InputError(f"takes words for 'judge' and 'object'; got {quoted(self.nouns)}.", option="nouns")

    def _check_servings(self, servings: pd.DataFrame) -> None:
        if len(strange := servings.columns.difference(["session", "order", "liking"], sort=False)):
            raise InputError(f"The panel's servings hold a session, an order and liking; got {quoted(strange)}.")
        if "order" in servings and not servings["order"].dropna().isin(range(1, MAX_POSITION + 1)).all():
            raise InputError(f"The order of the panel's servings must be whole numbers from 1 to {MAX_POSITION:,}.")

    def _checked_factors(self, given: pd.DataFrame) -> pd.DataFrame:
        check_labels(given.index, "object")
        check_labels(given.columns, "factor")
        factors = given.reindex(self.objects)
        if (lacking := factors.isna().any(axis=1) | factors.empty).any():
            raise InputError(f"The object '{lacking.idxmax()}' needs a level of every factor.")
        return factors

    @property
    def respondents(self) -> pd.Index:
        """By judge, as text: the code that is the same in every wave."""
        return (self.judges if self.waves is None else pd.Index(self.waves["respondent"])).astype(str)

    @property
    def only_wave(self) -> str:
        """The name of the wave, if all judges are of one; otherwise ""."""
        names = pd.Index([]) if self.waves is None else self.waves["wave"].cat.categories
        return str(names[0]) if len(names) == 1 else ""

    def _checked_waves(self, given: pd.DataFrame) -> pd.DataFrame:
        waves = by_label(given, self.judges).reindex(columns=["wave", "respondent"])
        if (lacking := waves.isna().any(axis=1)).any():
            raise InputError(f"Judge '{lacking.idxmax()}' needs a wave and a respondent.")
        if (twice := waves.duplicated()).any():
            raise InputError(f"Judge '{twice.idxmax()}' has the same wave and respondent as another.")
        return waves.assign(wave=waves["wave"].astype("category").cat.remove_unused_categories().cat.as_ordered())


def check_size(judges: int, objects: int, columns: int) -> None:
    """Refuse a panel past the limits. Readers call it before they allocate."""
    for count, limit, what in (
        (judges, MAX_JUDGES, "judges"),
        (objects, MAX_OBJECTS, "objects"),
        (judges * objects * max(objects, columns), MAX_CELLS, "cells (judges x objects x attributes or objects)"),
    ):
        if count > limit:
            raise InputError(f"The panel has {count:,} {what}, past the limit of {limit:,}. Analyse a part of it.")
