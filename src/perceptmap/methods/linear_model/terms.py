"""The table of tests of a linear model's terms."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from perceptmap.base import InputError, Note, Place, listed, quoted
from perceptmap.base.choices import TermOrder
from perceptmap.methods.statistics import LEVEL

from .design import powers
from .formulas import Term, term_name
from .mixed import MixedModel
from .permutation import RESIDUAL, Shuffles, Test

CURVED = "Allowing for the curved effect of"  # how the warning begins
TOO_FEW = "There are too few ways to shuffle"  # and another
_SCREENING = 199  # shuffles, for a test whose p is not reported


def term_table(model: MixedModel, by: TermOrder, shuffles: Shuffles, notes: list[str]) -> pd.DataFrame:
    """A row for each term, then for the random factors that the formula lacks, the residual and the total."""
    design, total = model.design, model.variation.total
    if model.residual.df < 1:
        raise InputError(
            f"has as many effects as the {len(design)} objects allow, so nothing is left to test them against. Use "
            "fewer terms.",
            option="formula",
        )
    if not total > 0:
        raise InputError("The objects that have every variable do not differ, so there is nothing to explain.")
    tests = {term: term_test(model, term, by, shuffles) for term in design.terms}
    rows = [(term_name(term), test) for term, test in tests.items()]
    notes += _test_notes(rows, shuffles) + _owed_to_curves(model, by, shuffles, tests)
    errors = [(term_name(term), model.held(design.before(term, by), [term])) for term in design.unlisted]
    rows += [(name, error) for name, error in errors if error.df]
    if design.conditions:
        rows.insert(0, ("Conditions", model.held([], design.conditions)))
    return table_of(model, [*rows, (RESIDUAL, model.residual), ("Total", Test(len(design) - 1, total))], "term")


def term_test(model: MixedModel, term: Term, by: TermOrder, shuffles: Shuffles) -> Test:
    """One term's row of the table. Its sum of squares is among the objects, whatever units it is tested on."""
    test = model.test(term, by, shuffles)
    if model.design.random and test.df:
        return test._replace(ss=model.held(model.design.before(term, by), [term]).ss)
    return test


def table_of(model: MixedModel, rows: Sequence[tuple[str, Test]], name: str) -> pd.DataFrame:
    """df, ss, r2, f and p, and where there are random terms, each test's error and its degrees of freedom."""
    names, tests = zip(*rows)
    df, ss, f, p, error, error_df, *_ = map(list, zip(*tests))
    columns = {"df": df, "ss": ss, "r2": np.divide(ss, model.variation.total), "f": f, "p": p}
    if model.design.random:
        columns |= {"error": error, "error_df": np.array(error_df, float)}
    return pd.DataFrame(columns, pd.Index(names, name=name))


def _test_notes(rows: Sequence[tuple[str, Test]], shuffles: Shuffles) -> list[Note]:
    """Of terms that add nothing, have no replicates, have too few units to shuffle, or whose p was corrected."""
    notes = []
    if aliased := [name for name, test in rows if not test.df]:
        notes.append(Note(f"Not tested, as adding nothing to the other terms: {quoted(aliased)}.", severity="warning"))
    for name, test in rows:
        if test.df and not test.error_df:
            said = f"'{name}' cannot be told from '{test.error}', since it is not repeated over several of those."
            notes.append(Note(said, severity="warning"))
        elif test.error != RESIDUAL and test.least_p > LEVEL and shuffles.number >= _SCREENING // 2:
            said = f"{TOO_FEW} '{test.error}': however large the effect of '{name}', p cannot fall below"
            said += f" {test.least_p:.2g}. Normal theory, which so few cannot check, gives p = {test.normal_p:.2g}."
            notes.append(Note(said, severity="warning", place=Place(column=name)))
        elif test.p >= 0 and np.isnan(test.least_p):
            notes.append(Note(f"'{test.error}' allows few shuffles, so the p of '{name}' is from normal theory."))
    if uneven := [f"'{name}' ({test.epsilon:.2f})" for name, test in rows if test.epsilon < 1]:
        said = "Some repeated measures are more alike than others, so p was corrected by Box's epsilon for"
        notes.append(Note(f"{said} {listed(uneven)}."))
    return notes


def _owed_to_curves(model: MixedModel, by: TermOrder, shuffles: Shuffles, tests: dict[Term, Test]) -> list[Note]:
    """A warning for each term that passes only because a quantity with a curved effect entered as a straight line."""
    design = model.design
    found = {term: design.before(term, by) for term in design.fixed if tests[term].p <= LEVEL}
    curved = [
        name
        for name in design.quantities(tuple(design.variables))
        if name not in design.degrees
        and not any(name in term for term in design.random)
        and any((name,) in before for term, before in found.items() if name not in term)
        and _is_curved(model, name, shuffles._replace(number=_SCREENING))
    ]
    bent = replace(model, design=replace(design, degrees={**design.degrees, **dict.fromkeys(curved, 2)}))
    lost = [
        term_name(term)
        for term, before in found.items()
        if any((name,) in before and name not in term for name in curved) and bent.test(term, by, shuffles).p > LEVEL
    ]
    remedy = f"Write {listed(f'poly({name}, 2)' for name in curved)} in the formula."
    return [
        Note(
            f"{CURVED} {quoted(curved)}, '{name}' could be chance. {remedy}",
            severity="warning",
            place=Place(column=name),
        )
        for name in lost
    ]


def _is_curved(model: MixedModel, name: Hashable, shuffles: Shuffles) -> bool:
    """Whether a quantity's square passes, after the whole model."""
    design, square = model.design, f"the square of {name}"
    values = powers(np.asarray(design.variables[name]), 2)[:, 1]
    variables = pd.DataFrame({**dict(design.variables.items()), square: values})
    wider = replace(design, variables=variables, terms=[*design.terms, (square,)])
    return replace(model, design=wider).test((square,), "margin", shuffles).p <= LEVEL
