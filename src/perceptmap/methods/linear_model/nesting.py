"""Which factors are random, and so which terms are errors for others."""

from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TypeAlias

import numpy as np
import pandas as pd

from perceptmap.base import InputError, Note, Remedy, quoted
from perceptmap.data import match_labels
from perceptmap.data.metadata import column_named, typed

from .design import Design
from .formulas import Formula, Term, term_name

Random: TypeAlias = str | Sequence[Hashable] | None


def random_names(random: Random, frame: pd.DataFrame) -> list[Hashable] | None:
    """The columns that the user named, or None if no factor is to be random, however nested."""
    names: list[Hashable] = []
    for name in [random] if isinstance(random, str) or np.isscalar(random) else () if random is None else random:
        several = isinstance(name, str) and match_labels([name], frame.columns)[0] < 0
        names += [part.strip() for part in str(name).split(",")] if several else [name]
    if [str(name).lower() for name in names] == ["none"]:
        return None
    return [column_named(name, frame, "random") for name in names]


def coded_groups(model: Formula, frame: pd.DataFrame, notes: list[str]) -> list[Hashable]:
    """The columns of numbers that a slash makes groups: numbered sites, and the doses that they are nested in."""
    numbers = [name for name, column in frame.items() if column.dtype.kind in "iuf" and name not in model.factors]
    repeating = [name for name in numbers if name not in model.degrees and frame[name].dropna().duplicated().any()]
    coded: list[Hashable] = []
    for inner in frame.columns:
        own = next((term for term in model.terms if inner in term), ())
        units = inner not in numbers or (inner in repeating and not (frame[inner].dropna() % 1).any())
        if inner in model.after_slash and len(own) > 1 and units:
            coded += [name for name in own if name in repeating and name not in coded]
    if coded:
        notes.append(Note(f"The numbers in {quoted(coded)} were taken as groups. For slopes, write no slash."))
    return coded


def nested_factors(model: Formula, frame: pd.DataFrame, factors: set[Hashable]) -> dict[Hashable, Term]:
    """Each factor whose groups lie within those of another term, by the formula or in the data, with that term."""
    nested: dict[Hashable, Term] = {}
    with suppress(InputError):  # A column that cannot be typed is refused later, in words that name no person.
        variables = typed(frame, factors, []).dropna()
        design = Design(variables, np.arange(len(variables)), model.terms, (), model.degrees, people=False)
        for name in variables.columns if len(variables) else ():
            own = next((term for term in model.terms if name in term), None)  # the smallest that has it
            if own is None or design.quantities(own):
                continue
            outer = [term for term in model.terms if name not in term and _is_nested(design, own, term)]
            if outer:
                nested[name] = max(outer, key=design.n_cells)
    return nested


def _is_nested(design: Design, inner: Term, outer: Term) -> bool:
    """Two factors with the same groups are only two names for one."""
    return design.is_within(inner, outer) and (len(inner) > 1 or not design.is_within(outer, inner))


def with_errors(
    design: Design, blocks: list[Hashable], named: list[Hashable], nested: Mapping[Hashable, Term], notes: list[str]
) -> Design:
    """The design with its random terms: all that hold a random factor.

    The `blocks` are a term in any case, and a `named` factor is one unless the formula says where it belongs.
    """
    random = [term for term in design.terms if any(name in named or name in nested for name in term)]
    placed = {name for term in random if not design.quantities(term) for name in term}
    lacking = [(name,) for name in named if (name in blocks or name not in placed) and (name,) not in random]
    lacking = [term for term in lacking if design.n_cells(term) > 1 and term not in design.conditions]
    removed = [(name,) for name in named if (name,) in design.conditions]
    if curves := [term_name(term) for term in random if set(term) & set(design.degrees)]:
        raise InputError(
            f"gives each unit a curve of its own, in {quoted(curves)}. Use a straight line there, or groups.",
            option="formula",
        )
    mixed = replace(design, random=[*random, *lacking, *removed], strata=tuple(blocks)).without_idle_errors()
    if not mixed.terms:
        raise InputError("leaves nothing to test: its terms are the objects themselves.", option="formula")
    if idle := [term_name(term) for term in design.terms if term not in mixed.terms]:
        notes.append(Note(f"Left out of the model, as no more than the residual or another error: {quoted(idle)}."))
    for name, outer in nested.items():
        said = f"'{name}' is nested in '{term_name(outer)}', so its groups were taken as random: as the replicates."
        notes.append(Note(said, Remedy("If they are fixed, and the objects are the replicates", random="none")))
    return mixed
