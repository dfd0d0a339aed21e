"""From metadata and a formula to a design."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from perceptmap.base import FEWEST_PEOPLE, InputError, Note, counted, quoted
from perceptmap.compute import Bools
from perceptmap.data import Table, TableLike, canonical_order
from perceptmap.data.metadata import (
    are_people,
    column_named,
    in_small_groups,
    is_categorical,
    matched,
    typed,
    usable,
    without_small_groups,
)

from .dates import with_dates
from .design import Design
from .formulas import Formula, parse
from .nesting import Random, coded_groups, nested_factors, random_names, with_errors

Metadata: TypeAlias = TableLike | pd.Series | Mapping[Hashable, Hashable] | Sequence[Hashable]

_MOST_CODES = 12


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
    data: Metadata,
    formula: str,
    labels: pd.Index,
    notes: list[str],
    people: bool,
    *,
    strata: Hashable | None = None,
    random: Random = (),
) -> Design:
    """The design for some objects. Those with a gap in a variable of the model are left out, with a note.

    So are those in a fixed group that is too small to report, if the objects are `people` or the metadata say so.
    """
    people = people or are_people(data)
    if not isinstance(strata, Hashable):
        raise InputError("must be the name of one column of the metadata.", option="strata")
    frame = by_object(data, labels, "data", notes)
    blocks = [] if strata is None else [column_named(strata, frame, "strata")]
    named = random_names(random, frame)
    units = [*dict.fromkeys([*blocks, *(named or ())])]
    model = _parsed(formula, frame, units, notes, people)
    chosen = frame[[*dict.fromkeys(name for term in [*model.conditions, *model.terms, units] for name in term)]]
    factors = {*model.factors, *units, *coded_groups(model, chosen, notes)}
    chosen = with_dates(chosen, notes, factors=factors, quantities=model.degrees)
    nested = {} if named is None or len(model.terms) < 2 else nested_factors(model, chosen, factors)
    nested = {name: outer for name, outer in nested.items() if name not in units}
    variables = _typed(chosen, factors, [*units, *nested] if people else None, notes)
    variables, gaps = _without_gaps(variables, [*units, *nested] if people else None, notes)
    rows = canonical_order(labels)
    rows = rows[~gaps[rows]]
    design = Design(variables.iloc[rows], rows, model.terms, model.conditions, model.degrees, people)
    _check(design, notes)
    design = with_errors(design, blocks, units, nested, notes)
    notes[:] = dict.fromkeys(notes)
    return design


def _parsed(formula: str, frame: pd.DataFrame, units: list[Hashable], notes: list[str], people: bool) -> Formula:
    """A dot by itself is every column that can be tested, but the units."""
    if isinstance(formula, str) and formula.strip() == "." and frame.shape[1] > 1:
        frame = with_dates(frame.drop(columns=units), [])
        frame = without_small_groups(frame, (), notes) if people else frame
        frame = usable(typed(frame, (), notes), set(), notes)
    return parse(formula, frame)


def _typed(
    frame: pd.DataFrame, factors: set[Hashable], private: list[Hashable] | None, notes: list[str]
) -> pd.DataFrame:
    """`private` is given for people: the units, which may be small because no note or table names them."""
    if private is None:
        return typed(frame, factors, notes)
    groups = without_small_groups(frame.drop(columns=private), factors, notes)
    parts = [typed(part, factors, said) for part, said in ((groups, notes), (frame[private], [])) if part.shape[1]]
    return pd.concat(parts, axis=1)


def _without_gaps(
    variables: pd.DataFrame, private: list[Hashable] | None, notes: list[str]
) -> tuple[pd.DataFrame, Bools]:
    """The variables, and the objects to leave out. Among people, leaving out some can make another group too small."""
    gaps = variables.isna().any(axis=1).to_numpy(copy=True)
    if not gaps.any():
        return variables, gaps
    lacking = quoted(variables.columns[variables.isna().any()])
    if private is None:
        if (~gaps).sum() < 3:
            raise InputError(f"Fewer than three objects have a value for {lacking}. Fill the gaps, or leave it out.")
        who = quoted(variables.index[gaps])
        notes.append(Note(f"Left out {counted(gaps.sum(), 'object')} with a gap in {lacking}: {who}."))
        return variables, gaps
    groups = variables.drop(columns=private)
    while (small := in_small_groups(groups[~gaps]).any(axis=1).to_numpy()).any():
        gaps[~gaps] = small
    if gaps.all() or groups[~gaps].nunique().min() < 2:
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
    listed = {name for term in [*design.conditions, *design.terms] for name in term}
    for name, column in design.variables.items():
        levels = column.nunique()
        if levels < 2 and name in listed:
            raise InputError(f"'{name}' is the same for every object, so it can explain nothing. Leave it out.")
        if is_categorical(column) and levels == len(design):
            raise InputError(f"'{name}' is different for every object, so it forms no groups. Leave it out.")
        if is_categorical(column) and name in design.degrees:
            raise InputError(f"'{name}' holds groups, so it cannot be a curve. Write it without poly.")
    straight = design.variables.drop(columns=[*design.degrees], errors="ignore")
    if coded := [name for name, column in straight.items() if _like_codes(column)]:
        taken = "was taken as a quantity" if len(coded) == 1 else "were taken as quantities"
        notes.append(Note(f"{quoted(coded)} {taken}. For codes of groups, write factor({coded[0]}) in the formula."))
