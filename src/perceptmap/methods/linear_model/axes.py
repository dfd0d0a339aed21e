"""Tests of a whole model and of its axes, whose terms may have different errors.

The terms that share an error are tested together against it, and Bonferroni's correction allows for several errors.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from perceptmap.compute import Floats
from perceptmap.data import dimension_names

from .design import Design, added_columns
from .formulas import Term
from .mixed import MixedModel, least_sure
from .permutation import Comparison, Shuffles, Test, permutation_test
from .terms import table_of


def constraints(design: Design) -> Sequence[Term]:
    """The terms that shape a map. Random ones are errors, and shape it only if there are no others."""
    return design.fixed or design.terms


def model_tests(model: MixedModel, axes: Floats, values: Floats, shuffles: Shuffles) -> tuple[Test, pd.DataFrame]:
    """The test of the whole model, and a table for the first axes, whose sums of squares are `values`.

    An axis is tested against the error of the terms that hold most of it, after the earlier axes (Legendre, Oksanen
    and ter Braak 2011). It is no surer than an earlier one with the same error.
    """
    design, shared = model.design, dict[tuple[Term, ...], list[Term]]()
    for term in constraints(design):
        shared.setdefault(tuple(design.errors(term)), []).append(term)
    parts = [model.comparisons(terms, design.others(terms)) for terms in shared.values()]
    tests = [least_sure([permutation_test(each, shuffles) for each in part]) for part in parts]
    family = max(sum(not np.isnan(test.f) for test in tests), 1)
    whole = min(tests, key=lambda test: (np.isnan(test.f), np.nan_to_num(test.p), -test.f))

    fixed = [[term for term in design.others(terms) if term not in design.random] for terms in shared.values()]
    bases = [model.added(others, terms) for others, terms in zip(fixed, shared.values())]
    owners = np.argmax([np.linalg.norm(basis.T @ axes[:, : len(values)], axis=0) for basis in bases], axis=0)
    rows = []
    for k, owner in enumerate(owners):
        alike = owners[:k] == owner
        left = (_after(each, model, axes[:, :k][:, alike], axes[:, :k][:, ~alike]) for each in parts[owner])
        test = least_sure([permutation_test(each, shuffles, first_axis=True) for each in left])
        rows.append(test._replace(df=1, ss=values[k], p=np.minimum(test.p * family, 1)))
    table = table_of(model, list(zip(dimension_names(len(rows)), rows)), "axis")
    return whole._replace(p=float(np.minimum(whole.p * family, 1))), table.assign(p=table["p"].groupby(owners).cummax())


def _after(comparison: Comparison, model: MixedModel, own: Floats, others: Floats) -> Comparison:
    """With earlier axes removed: those of the same error from the tested terms, and the others from the data."""
    weights, tested = comparison.weights, comparison.tested
    if others.shape[1]:
        variation = model.variation.deflated(others)
        comparison = replace(comparison, variation=variation if weights is None else variation.combined(weights))
    if not own.shape[1] or not tested.shape[1]:
        return comparison
    earlier = added_columns(tested[:, :0], tested @ (tested.T @ (own if weights is None else weights @ own)))
    before = np.hstack([comparison.before, earlier])
    return replace(comparison, before=before, tested=added_columns(before, tested), groups=None)
