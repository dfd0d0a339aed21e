"""Tables of tests, by a linear model's terms and by its axes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from perceptmap.base import InputError, Note, Place, listed, quoted
from perceptmap.base.choices import TermOrder
from perceptmap.compute import Floats
from perceptmap.data import dimension_names
from perceptmap.data.metadata import codes, is_categorical
from perceptmap.methods.statistics import LEVEL

from .design import Design, added_columns
from .formulas import Term, term_name
from .permutation import Shuffles, Test, part_test
from .variation import Variation, held_by

CURVED = "Allowing for the curved effect of"  # how the warning begins
_SCREENING = 199  # shuffles, for a test whose p is not reported


def term_table(
    variation: Variation, design: Design, by: TermOrder, shuffles: Shuffles, notes: list[str]
) -> pd.DataFrame:
    """df, ss, r2, f and p for each term, then for the residual and the total."""
    removed, model = design.bases(design.conditions, design.terms, roots=variation.roots)
    total, n = variation.total, len(design)
    if (dof := n - removed.shape[1] - model.shape[1]) < 1:
        raise InputError(
            f"has as many effects as the {n} objects allow, so nothing is left to test them against. Use fewer terms.",
            option="formula",
        )
    if not total > 0:
        raise InputError("The objects that have every variable do not differ, so there is nothing to explain.")
    rows = [(term_name(term), term_test(variation, design, term, by, shuffles)) for term in design.terms]
    if aliased := [name for name, test in rows if not test.df]:
        notes.append(Note(f"Not tested, as adding nothing to the other terms: {quoted(aliased)}.", severity="warning"))
    notes += _owed_to_curves(variation, design, by, shuffles, [test for _, test in rows])
    before = held_by(variation, removed)
    untested = [("Residual", dof, total - before - held_by(variation, model)), ("Total", n - 1, total)]
    plain = [(name, Test(df, ss, ss / total, np.nan, np.nan)) for name, df, ss in untested]
    if design.conditions:
        rows.insert(0, ("Conditions", Test(removed.shape[1] - 1, before, before / total, np.nan, np.nan)))
    return _test_table(rows + plain, "term")


def _owed_to_curves(
    variation: Variation, design: Design, by: TermOrder, shuffles: Shuffles, tests: Sequence[Test]
) -> list[Note]:
    """A warning for each term that passes only because a quantity with a curved effect entered as a straight line."""
    found = {term: _before(design, term, by) for term, test in zip(design.terms, tests) if test.p <= LEVEL}
    straight = [
        name
        for name, column in design.variables.items()
        if not is_categorical(column)
        and name not in design.degrees
        and any((name,) in before for term, before in found.items() if name not in term)
    ]
    whole = design.bases([*design.conditions, *design.terms], roots=variation.roots)[0]
    curved = []
    for name in straight:
        powers = replace(design, degrees={name: 2}).bases([(name,)], roots=variation.roots)[0]
        bases = [whole, added_columns(whole, powers), whole[:, :0]]
        if part_test(variation, bases, design.strata, shuffles._replace(number=_SCREENING)).p <= LEVEL:
            curved.append(name)
    bent = replace(design, degrees={**design.degrees, **dict.fromkeys(curved, 2)})
    lost = [
        term_name(term)
        for term, before in found.items()
        if any((name,) in before and name not in term for name in curved)
        and term_test(variation, bent, term, by, shuffles).p > LEVEL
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


def _before(design: Design, term: Term, by: TermOrder) -> list[Term]:
    """What a term is tested after: those before it or, by margin, all that do not contain it."""
    if by == "terms":
        return [*design.conditions, *design.terms[: design.terms.index(term)]]
    return [*design.conditions, *(other for other in design.terms if not set(term) <= set(other))]


def term_test(variation: Variation, design: Design, term: Term, by: TermOrder, shuffles: Shuffles) -> Test:
    """One term's row of the table."""
    before = _before(design, term, by)
    rest = [other for other in design.terms if other != term and other not in before]
    bases = design.bases(before, [term], rest, roots=variation.roots)
    if design.is_between_strata(term):
        shuffles = shuffles._replace(number=0)
    one_way = [*design.conditions, *design.terms] == [(name,) for name in design.factors[:1]]
    groups = codes(design.variables[term[0]]) if one_way else None
    return part_test(variation, bases, design.strata, shuffles, groups=groups)


def axis_table(
    variation: Variation, design: Design, removed: Floats, axes: Floats, count: int, shuffles: Shuffles
) -> pd.DataFrame:
    """Each axis after those before it (Legendre, Oksanen and ter Braak 2011). None is surer than an earlier one."""
    tests = []
    for k in range(count):
        bases = [np.hstack([removed, axes[:, :k]]), axes[:, k:], axes[:, :0]]
        tests.append(part_test(variation, bases, design.strata, shuffles, first_axis=True))
    table = _test_table(list(zip(dimension_names(count), tests)), "axis")
    return table.assign(p=table["p"].cummax())


def _test_table(rows: Sequence[tuple[str, Test]], name: str) -> pd.DataFrame:
    names, tests = zip(*rows)
    return pd.DataFrame(tests, pd.Index(names, name=name)).drop(columns="chance")
