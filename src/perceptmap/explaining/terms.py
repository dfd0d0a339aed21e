"""Permutation tests of a linear model's terms and axes: the core of PERMANOVA, dbRDA, RDA and CCA.

What the reduced model leaves is shuffled against the whole design (Freedman and Lane 1983). Shuffles are compared by
the share that the term holds of itself and the residual, which rises with F and stays accurate where F is huge.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..base import InputError, Note, Place, listed, quoted
from ..base.choices import TermOrder
from ..compute import Floats, Ints
from ..data import dimension_names
from ..data.metadata import codes, is_categorical
from ..inference import LEVEL
from ..inference.strata import permuted, share_as_large
from .design import Design, added_columns
from .formulas import Term, term_name
from .kernels import between_groups
from .variation import MatrixVariation, Variation, held_by

CURVED = "Allowing for the curved effect of"  # how the warning begins
_CELLS = 500_000  # of shuffled columns, at a time
_SCREENING = 199  # shuffles, for a test whose p is not reported
_FEW_GROUPS, _FEW_OBJECTS = 3, 300  # Up to these, a matrix product is as quick as the kernel and needs no compiling.


class Shuffles(NamedTuple):
    """How many permutations, and their seed."""

    number: int
    seed: int


class Test(NamedTuple):
    """One row of a table of tests. `chance` is the mean, over the shuffles, of the share that is compared."""

    df: int
    ss: float
    r2: float
    f: float
    p: float
    chance: float = np.nan


def term_table(
    variation: Variation, design: Design, by: TermOrder, shuffles: Shuffles, notes: list[str]
) -> pd.DataFrame:
    """df, ss, r2, f and p for each term, then for the residual and the total."""
    removed, model = design.bases(design.conditions, design.terms, roots=variation.roots)
    total, n = variation.total, len(design)
    if (freedom := n - removed.shape[1] - model.shape[1]) < 1:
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
    untested = [("Residual", freedom, total - before - held_by(variation, model)), ("Total", n - 1, total)]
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
    return part_test(
        variation, bases, design.strata, shuffles, groups=codes(design.variables[term[0]]) if one_way else None
    )


def part_test(
    variation: Variation,
    bases: Sequence[Floats],
    strata: Ints,
    shuffles: Shuffles,
    *,
    first_axis: bool = False,
    groups: Ints | None = None,
) -> Test:
    """Test the second of three bases, or only its best axis, given the first. The third is the rest of the model.

    `groups` may say that the model is only these.
    """
    whole, total = np.hstack(bases), variation.total
    start, df, freedom = bases[0].shape[1], bases[1].shape[1], len(whole) - whole.shape[1]
    own = slice(start, start + df)
    products = whole.T @ variation.times(whole)
    left = total - np.trace(products[:start, :start])
    if not df or freedom < 1 or not left > 1e-12 * total:
        return Test(df, 0.0, 0.0, np.nan, np.nan)

    def size(blocks: Floats) -> Floats:
        return np.linalg.eigvalsh(blocks)[..., -1] if first_axis else np.trace(blocks, axis1=-2, axis2=-1)

    ss, residual = float(size(products[own, own])), total - np.trace(products)
    tested_df = 1 if first_axis else df
    f = ss / tested_df / (residual / freedom) if residual > 1e-13 * total else np.inf
    if not shuffles.number:
        return Test(tested_df, ss, ss / total, f, np.nan)

    if (
        groups is not None
        and isinstance(variation, MatrixVariation)
        and df >= _FEW_GROUPS
        and len(whole) > _FEW_OBJECTS
    ):
        shares = _one_way(variation, groups, strata, shuffles)
    else:
        form, roots = variation.form_without(bases[0], left), variation.roots
        columns = np.ascontiguousarray(whole[:, 1:].T, np.float32)  # The constant holds nothing in any order.

        def share(orders: Ints) -> Floats:
            if roots is None:
                sets = np.empty((len(orders), *columns.shape), np.float32)
                for k, column in enumerate(columns):
                    sets[:, k] = column[orders]
            else:  # Each object keeps its weight, so the shuffled design has to be made orthonormal again.
                shuffled = (whole / roots[:, None])[orders] * roots[:, None]
                sets = np.ascontiguousarray(np.linalg.qr(shuffled).Q[..., 1:].mT, np.float32)
            held = form(sets)
            tested = size(held[:, start - 1 : own.stop - 1, start - 1 : own.stop - 1])
            return tested / np.maximum(tested + 1 - np.trace(held, axis1=1, axis2=2), 1e-6)

        shares = permuted(share, strata, *shuffles, _CELLS // whole.size)
    p = share_as_large(shares, 1e-5 * (abs(shares[0]) + df / len(whole)))
    return Test(tested_df, ss, ss / total, f, p, float(shares[1:].mean()))


def axis_table(
    variation: Variation, design: Design, removed: Floats, axes: Floats, count: int, shuffles: Shuffles
) -> pd.DataFrame:
    """Each axis after those before it (Legendre, Oksanen and ter Braak 2011). None is surer than an earlier one."""
    tests = [
        part_test(
            variation,
            [np.hstack([removed, axes[:, :k]]), axes[:, k:], axes[:, :0]],
            design.strata,
            shuffles,
            first_axis=True,
        )
        for k in range(count)
    ]
    table = _test_table(list(zip(dimension_names(count), tests)), "axis")
    return table.assign(p=table["p"].cummax())


def _one_way(variation: MatrixVariation, groups: Ints, strata: Ints, shuffles: Shuffles) -> Floats:
    shares, narrow = 1 / np.bincount(groups) / variation.total, groups.astype(np.int32)

    def share(orders: Ints) -> Floats:
        out = np.zeros(len(orders))
        between_groups(variation.products, narrow[orders], shares, np.empty(len(groups), np.float32), out)
        return out

    return permuted(share, strata, *shuffles, max(100_000 // len(groups), 16))


def _test_table(rows: Sequence[tuple[str, Test]], name: str) -> pd.DataFrame:
    """Named tests as a table."""
    return pd.DataFrame([test for _, test in rows], pd.Index([row[0] for row in rows], name=name)).drop(
        columns="chance"
    )
