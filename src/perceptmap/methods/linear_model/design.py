"""From metadata and a formula to the columns of a linear model."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd

from perceptmap.base import FEWEST_PEOPLE, InputError, Note, counted, quoted
from perceptmap.compute import Bools, Floats, Ints
from perceptmap.data import Table, TableLike, canonical_order, coordinate_frame
from perceptmap.data.metadata import (
    are_people,
    categories,
    codes,
    column_named,
    in_small_groups,
    is_categorical,
    matched,
    typed,
    usable,
    without_small_groups,
)

from .formulas import Term, parse, term_name

Metadata: TypeAlias = TableLike | pd.Series | Mapping[Hashable, Hashable] | Sequence[Hashable]

_ALIASED = 1e-9  # What is left of a unit column that the earlier ones already hold.
_MOST_CODES = 12


@dataclass(frozen=True, eq=False)
class Design:
    """The objects that have every variable, in canonical order, and the model's terms."""

    variables: pd.DataFrame
    rows: Ints  # the position of each among all the objects
    terms: Sequence[Term]
    conditions: Sequence[Term]
    strata: Ints
    degrees: Mapping[Hashable, int]  # of the quantities that enter as polynomials
    people: bool  # The objects are respondents.

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def factors(self) -> list[Hashable]:
        """The categorical variables that are terms by themselves."""
        return [term[0] for term in self.terms if len(term) == 1 and is_categorical(self.variables[term[0]])]

    def among(self, kept: Bools) -> Self:
        """The design of some of the objects."""
        return replace(self, variables=self.variables[kept], rows=self.rows[kept], strata=self.strata[kept])

    def as_given(self, frame: pd.DataFrame) -> pd.DataFrame:
        """A table by object, back in the order of the input."""
        return frame.iloc[np.argsort(self.rows)].rename_axis("object")

    def columns(self, term: Term) -> Floats:
        """The product of the term's quantities, within each combination of its categories."""
        cells = np.zeros(len(self), np.intp)
        product: Floats = np.ones((len(self), 1))
        for name in term:
            if is_categorical(column := self.variables[name]):
                cells = np.unique(cells * len(self) + codes(column), return_inverse=True)[1]
            else:
                product = _crossed(product, _powers(column.to_numpy(), self.degrees.get(name, 1)))
        return _crossed(cells[:, None] == np.arange(cells.max() + 1), product)

    def bases(self, *sets: Sequence[Term], roots: Floats | None = None) -> list[Floats]:
        """Orthonormal columns for what each set of terms adds to those before. The first holds the constant too.

        `roots` are the square roots of the objects' weights.
        """
        roots = np.ones(len(self)) if roots is None else roots
        held, ends = roots[:, None] / np.linalg.norm(roots), []
        for terms in sets:
            for term in terms:
                held = np.hstack([held, added_columns(held, self.columns(term) * roots[:, None])])
            ends.append(held.shape[1])
        return np.split(held, ends[:-1], axis=1)

    def correlations(self, axes: Floats, roots: Floats) -> pd.DataFrame:
        """Of each quantity among the terms with axes that are centred, weighted and of length 1."""
        names = [*dict.fromkeys(n for term in self.terms for n in term if not is_categorical(self.variables[n]))]
        values = self.variables[names].to_numpy(dtype=float)
        values = (values - roots[:, 0] ** 2 @ values / (roots**2).sum()) * roots
        return coordinate_frame(
            (values / np.linalg.norm(values, axis=0)).T @ axes, self.variables[names].columns.rename("variable")
        )

    def is_between_strata(self, term: Term) -> bool:
        """Whether no shuffle within the strata can change the term."""
        _, firsts, stratum = np.unique(self.strata, return_index=True, return_inverse=True)
        columns = self.columns(term)
        return bool((columns == columns[firsts[stratum]]).all())


def _crossed(first: Floats | Bools, second: Floats) -> Floats:
    return (first[:, :, None] * second[:, None]).reshape(len(first), -1)


def _powers(values: Floats, degree: int) -> Floats:
    """A curve's columns are centred, which keeps them apart however far from 0 the values lie."""
    if degree == 1:
        return values[:, None]
    powers = ((values - values.mean()) / (values.std() or 1))[:, None] ** np.arange(1, degree + 1)
    return powers - powers.mean(axis=0)


def added_columns(held: Floats, columns: Floats) -> Floats:
    """An orthonormal basis of what the columns add to those held."""
    columns = columns / np.maximum(np.linalg.norm(columns, axis=0), 1e-300)
    for _ in range(2):  # The second pass removes the rounding error of the first.
        columns = columns - held @ (held.T @ columns)
    vectors, sizes, _ = np.linalg.svd(columns, full_matrices=False)
    return vectors[:, sizes > _ALIASED]


def by_object(given: Metadata, labels: pd.Index, option: str, notes: list[str], *, gaps: bool = False) -> pd.DataFrame:
    """Metadata with a row for each object. One column may be a mapping, or a sequence in the order of the objects."""
    table: Any = pd.Series(given) if isinstance(given, Mapping) else given
    if not isinstance(table, Table | pd.DataFrame | pd.Series) and np.ndim(table) < 2:
        if np.shape(table) != (len(labels),):
            raise InputError(f"must hold a value for each of the {len(labels):,} objects.", option=option)
        table = pd.Series(table, labels)
    if isinstance(table, pd.Series) and table.name is None:
        table = table.rename("Group")
    return matched(table, labels, notes, gaps=gaps)


def design_of(
    data: Metadata, formula: str, labels: pd.Index, strata: Hashable | None, notes: list[str], people: bool
) -> Design:
    """The design for some objects. Those with a gap in a variable of the model are left out, with a note.

    So are those in a group that is too small to report, if the objects are `people` or the metadata say so.
    """
    people = people or are_people(data)
    if not isinstance(strata, Hashable):
        raise InputError("must be the name of one column of the metadata.", option="strata")
    frame = offered = by_object(data, labels, "data", notes)
    if isinstance(formula, str) and formula.strip() == "." and frame.shape[1] > 1:
        offered = frame.drop(columns=[] if strata is None else [column_named(strata, frame, "strata")])
        offered = without_small_groups(offered, (), notes) if people else offered
        offered = usable(typed(offered, (), notes), set(), notes)
    terms, conditions, factors, degrees = parse(formula, offered)
    chosen = frame[[*dict.fromkeys(name for term in [*conditions, *terms] for name in term)]]
    variables = typed(without_small_groups(chosen, factors, notes) if people else chosen, factors, notes)
    blocks: Ints = np.zeros(len(labels), np.intp)
    if strata is not None:
        blocks = codes(categories(frame[column_named(strata, frame, "strata")], notes))
    gaps = variables.isna().any(axis=1).to_numpy() | (blocks < 0)
    if gaps.any():
        lacking = quoted([*variables.columns[variables.isna().any()], *([strata] if (blocks < 0).any() else [])])
        if people:
            variables, gaps = _among_large_groups(variables, gaps, lacking, notes)
        elif (~gaps).sum() < 3:
            raise InputError(f"Fewer than three objects have a value for {lacking}. Fill the gaps, or leave it out.")
        else:
            who = quoted(labels[gaps])
            notes.append(Note(f"Left out {counted(gaps.sum(), 'object')} with a gap in {lacking}: {who}."))
    rows = canonical_order(labels)
    rows = rows[~gaps[rows]]
    design = Design(variables.iloc[rows], rows, terms, conditions, blocks[rows], degrees, people)
    _check(design, notes)
    notes[:] = dict.fromkeys(notes)
    return design


def _among_large_groups(
    variables: pd.DataFrame, gaps: Bools, lacking: str, notes: list[str]
) -> tuple[pd.DataFrame, Bools]:
    """The variables and the people to leave out, since leaving out some can make another group too small."""
    gaps = gaps.copy()
    while (small := in_small_groups(variables[~gaps]).any(axis=1).to_numpy()).any():
        gaps[~gaps] = small
    if gaps.all() or variables[~gaps].nunique().min() < 2:
        raise InputError(
            f"Too few people have a value for {lacking}: it takes two groups of {FEWEST_PEOPLE}. Join small groups, "
            "or leave it out."
        )
    notes.append(Note(f"Left out {counted(gaps.sum(), 'object')} for gaps or small groups in {lacking}."))
    variables = variables.mask(np.outer(gaps, np.ones(variables.shape[1], bool)))
    return variables.apply(lambda c: c.cat.remove_unused_categories() if is_categorical(c) else c), gaps


def _like_codes(column: pd.Series) -> bool:
    """A few whole numbers that repeat, and if more than five, with few skipped between them."""
    if is_categorical(column) or (column % 1).any():
        return False
    steps = np.diff(np.unique(column))
    return 2 <= len(steps) < min(_MOST_CODES, len(column) / 2) and (len(steps) < 5 or steps.mean() < 2)


def _check(design: Design, notes: list[str]) -> None:
    for name, column in design.variables.items():
        levels = column.nunique()
        if levels < 2:
            raise InputError(f"'{name}' is the same for every object, so it can explain nothing. Leave it out.")
        if is_categorical(column) and levels == len(design):
            raise InputError(f"'{name}' is different for every object, so it forms no groups. Leave it out.")
        if is_categorical(column) and name in design.degrees:
            raise InputError(f"'{name}' holds groups, so it cannot be a curve. Write it without poly.")
    straight = design.variables.drop(columns=[*design.degrees], errors="ignore")
    if coded := [name for name, column in straight.items() if _like_codes(column)]:
        taken = "was taken as a quantity" if len(coded) == 1 else "were taken as quantities"
        notes.append(Note(f"{quoted(coded)} {taken}. For codes of groups, write factor({coded[0]}) in the formula."))
    if between := [term_name(term) for term in design.terms if design.is_between_strata(term)]:
        notes.append(
            Note(
                f"{quoted(between)} does not vary within the strata, so shuffling within them cannot test it. To test "
                "it, average the objects of each stratum and leave the strata out.",
                severity="warning",
            )
        )
