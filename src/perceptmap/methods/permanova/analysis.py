"""Permutational multivariate analysis of variance."""

import itertools
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, get_args

import numpy as np
import pandas as pd

from perceptmap.base import Result, of_people
from perceptmap.base.choices import TermOrder
from perceptmap.compute import DEFAULT_SEED, Floats, threads
from perceptmap.data import Dissimilarities, check_choice, coordinate_frame
from perceptmap.data.dissimilarities import check_complete
from perceptmap.data.pairs import among
from perceptmap.methods.linear_model.design import Design, Metadata, design_of
from perceptmap.methods.linear_model.inputs import Response, check_permutations, compared
from perceptmap.methods.linear_model.permutation import Shuffles, Test
from perceptmap.methods.linear_model.terms import term_table, term_test
from perceptmap.methods.linear_model.variation import MatrixVariation
from perceptmap.methods.mds.classical import classical_mds
from perceptmap.methods.statistics import LEVEL, holm
from perceptmap.methods.statistics.strata import enough_for

from .dispersion import MOST_PAIRED, DispersionTest, spread_of

_PAIRWISE = ["term", "group_a", "group_b", "r2", "f", "p", "p_adjusted"]


@dataclass(frozen=True, eq=False, repr=False)
class Permanova(Result):
    """How much of the differences between objects each term accounts for.

    `pairwise`, `dispersion` and `coordinates` are computed when first needed, and saved with the result.

    Attributes
    ----------
    table : DataFrame
        `df`, `ss`, `r2`, `f` and `p` for each term, then for "Residual" and "Total".
    marginal_r2 : Series
        Each term's share after all the others. It differs from the table's where terms overlap.
    variables : DataFrame
        The variables of the model, for the objects that were tested.
    """

    table: pd.DataFrame
    marginal_r2: pd.Series
    variables: pd.DataFrame
    settings: Mapping[str, Any]
    notes: tuple[str, ...]
    _source: tuple[Dissimilarities, Design] | None = None  # A result that was loaded holds no matrix.

    @cached_property
    def pairwise(self) -> pd.DataFrame:
        """For each factor of up to 20 groups, the model fitted to each pair alone, with Holm's `p_adjusted`."""
        rows = []
        with threads(None):
            for data, design, factor in self._factors():
                column = design.variables[factor].cat.remove_unused_categories()
                if len(column.cat.categories) > MOST_PAIRED:
                    continue
                pairs = list(itertools.combinations(column.cat.categories, 2))
                shuffles = self._shuffles._replace(number=enough_for(len(pairs), self._shuffles.number))
                parts = (design.among(column.isin(pair).to_numpy()) for pair in pairs)
                tests = [_pair_test(data, part, factor, self.settings["by"], shuffles, len(pairs)) for part in parts]
                adjusted: Floats = holm(np.array([test.p for test in tests]))
                rows += [(str(factor), *pair, t.r2, t.f, t.p, p) for pair, t, p in zip(pairs, tests, adjusted)]
        return pd.DataFrame(rows, columns=_PAIRWISE)

    @cached_property
    def dispersion(self) -> tuple[DispersionTest, ...]:
        """The dispersion test of each factor, in the order of the terms."""
        with threads(None):
            return tuple(filter(None, (spread_of(*source, "median", self._shuffles, []) for source in self._factors())))

    @cached_property
    def coordinates(self) -> pd.DataFrame | None:
        """The first two principal coordinates, to show the groups on. The tests use all dimensions."""
        if self._source is None:
            return None
        data, design = self._source
        if len(design) < len(data):
            rows = np.sort(design.rows)
            data = Dissimilarities(among(data.values, rows), data.labels[rows])
        return coordinate_frame(classical_mds(data).coordinates.to_numpy(), self.variables.index)

    @property
    def _shuffles(self) -> Shuffles:
        return Shuffles(self.settings["n_permutations"], self.settings["seed"])

    def _factors(self) -> list[tuple[Dissimilarities, Design, Hashable]]:
        if self._source is None:
            return []
        data, design = self._source
        return [(data, design, factor) for factor in design.factors]


def _pair_test(
    data: Dissimilarities, part: Design, factor: Hashable, by: TermOrder, shuffles: Shuffles, n_pairs: int
) -> Test:
    """Where the verdict after correction would hang on a few shuffles, ten times as many are made."""
    variation = MatrixVariation.of(data, part.rows)
    test = term_test(variation, part, (factor,), by, shuffles)
    as_large = round(np.nan_to_num(test.p) * (shuffles.number + 1)) - 1  # shuffles that matched the data
    if 1 <= as_large <= 5 and test.p * n_pairs > LEVEL / 2:
        return term_test(variation, part, (factor,), by, shuffles._replace(number=10 * shuffles.number + 9))
    return test


def permanova(
    dissimilarities: Response,
    data: Metadata,
    formula: str = ".",
    *,
    by: TermOrder = "terms",
    strata: Hashable | None = None,
    n_permutations: int = 999,
    seed: int = DEFAULT_SEED,
    n_jobs: int | None = None,
) -> Permanova:
    """Test whether groups, and other variables, account for the differences between objects.

    Parameters
    ----------
    dissimilarities : Dissimilarities, DataFrame or array of shape (n_objects, n_objects) or (n_pairs,), or a table
        A table's rows are compared by Bray-Curtis if it holds amounts with many zeros, by Gower if it holds
        categories, and otherwise by Euclidean distance, standardized if its units plainly differ. For another
        metric, use `dissimilarities` first.
    data : Table, DataFrame or Series of shape (n_objects, n_variables)
        The metadata, matched by label. Objects with a gap in a variable of the model are left out. One
        column may also be a mapping, or a sequence in the order of the objects.
    formula : str, default="."
        The terms, as in "Land use * Moisture". `factor(x)` takes numbers as groups, `Condition(x)` removes x
        without testing it, and a dot is every column that can be tested. The text is never run as code.
    by : {"terms", "margin"}, default="terms"
        Test each term after those before it, or after all others but the interactions that contain it.
    strata : label, default=None
        A column of blocks or subjects. Objects are shuffled only within them.
    n_permutations : int, default=999
        Shuffles for each term.
    seed : int, default=1
        Seed of the shuffles.
    n_jobs : int, default=None
        Threads to use; by default every core.

    Returns
    -------
    Permanova
        The `table` of terms, `pairwise` tests, and the `dispersion` test of each factor.

    References
    ----------
    Anderson, M. J. (2001). A new method for non-parametric multivariate analysis of variance. Austral Ecology.

    Examples
    --------
    >>> import perceptmap as pm
    >>> plants = pm.dissimilarities(pm.read_table("examples/simulated_meadow_species.csv"), "bray-curtis")
    >>> sites = pm.read_metadata("examples/simulated_meadow_sites.csv")
    >>> pm.permanova(plants, sites, "Land use + Moisture", by="margin").table["df"].to_dict()
    {'Land use': 2, 'Moisture': 1, 'Residual': 32, 'Total': 35}
    """
    check_choice("by", by, get_args(TermOrder))
    check_permutations(n_permutations)
    with threads(n_jobs):
        given = compared(dissimilarities)
        check_complete(given)
        notes = list(given.notes)
        design = design_of(data, formula, given.labels, strata, notes, given.people)
        variation = MatrixVariation.of(given, design.rows)
        table = marginal = term_table(variation, design, by, Shuffles(n_permutations, seed), notes)
        if by == "terms" and len(design.terms) > 1:
            marginal = term_table(variation, design, "margin", Shuffles(0, seed), [])
    return Permanova(
        table=table,
        marginal_r2=marginal["r2"].iloc[-2 - len(design.terms) : -2],
        variables=design.as_given(design.variables),
        settings={"formula": formula, "by": by, "strata": strata, "n_permutations": n_permutations, "seed": seed}
        | of_people(design.people),
        notes=tuple(notes),
        _source=(given, design),
    )
