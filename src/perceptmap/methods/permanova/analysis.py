"""Permutational multivariate analysis of variance."""

import itertools
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, get_args

import numpy as np
import pandas as pd

from perceptmap.base import Result
from perceptmap.base.choices import TermOrder
from perceptmap.compute import DEFAULT_SEED, Floats, threads
from perceptmap.data import Dissimilarities, check_choice, coordinate_frame
from perceptmap.data.dissimilarities import check_complete
from perceptmap.data.pairs import among
from perceptmap.methods.linear_model.design import Design
from perceptmap.methods.linear_model.inputs import Response, check_permutations, compared
from perceptmap.methods.linear_model.interactions import mixed_model
from perceptmap.methods.linear_model.metadata import Metadata, design_of
from perceptmap.methods.linear_model.mixed import MixedModel
from perceptmap.methods.linear_model.nesting import Random
from perceptmap.methods.linear_model.permutation import Shuffles, Test
from perceptmap.methods.linear_model.terms import term_table, term_test
from perceptmap.methods.linear_model.variation import MatrixVariation
from perceptmap.methods.mds.classical import classical_mds
from perceptmap.methods.statistics import LEVEL, holm
from perceptmap.methods.statistics.strata import enough_for

from .dispersion import MOST_PAIRED, DispersionTest, spread_of_replicates

_PAIRWISE = ["term", "group_a", "group_b", "r2", "f", "p", "p_adjusted"]


@dataclass(frozen=True, eq=False, repr=False)
class Permanova(Result):
    """How much of the differences between objects each term accounts for.

    `pairwise`, `dispersion` and `coordinates` are computed when first needed, and saved with the result.

    Attributes
    ----------
    table : DataFrame
        `df`, `ss`, `r2`, `f` and `p` for each term, then for "Residual" and "Total". With random factors, `error`
        and `error_df` say what each term was tested against, and an error that the formula lacks has a row too.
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
                adjusted: Floats = holm(np.array([test.p for _, test in tests]))
                rows += [(str(factor), *pair, r2, t.f, t.p, p) for pair, (r2, t), p in zip(pairs, tests, adjusted)]
        return pd.DataFrame(rows, columns=_PAIRWISE)

    @cached_property
    def dispersion(self) -> tuple[DispersionTest, ...]:
        """The dispersion test of each factor, in the order of the terms."""
        with threads(None):
            return tuple(filter(None, (spread_of_replicates(*source, self._shuffles) for source in self._factors())))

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
) -> tuple[float, Test]:
    """R² and the test. Where the verdict after correction would hang on a few shuffles, ten times as many are made."""
    model = MixedModel(MatrixVariation.of(data, part.rows), part)
    test = term_test(model, (factor,), by, shuffles)
    as_large = round(np.nan_to_num(test.p) * (shuffles.number + 1)) - 1  # shuffles that matched the data
    if 1 <= as_large <= 5 and test.p * n_pairs > LEVEL / 2:
        test = term_test(model, (factor,), by, shuffles._replace(number=10 * shuffles.number + 9))
    return test.ss and test.ss / model.variation.total, test


def permanova(
    dissimilarities: Response,
    data: Metadata,
    formula: str = ".",
    *,
    by: TermOrder = "terms",
    strata: Hashable | None = None,
    random: Random = (),
    n_permutations: int = 999,
    seed: int = DEFAULT_SEED,
    n_jobs: int | None = None,
) -> Permanova:
    """Test whether groups, and other variables, account for the differences between objects.

    Parameters
    ----------
    dissimilarities : Dissimilarities, DataFrame or array of shape (n_objects, n_objects) or (n_pairs,), or a table
        A table's rows are compared by Bray-Curtis if it holds species, as shares if they are counts whose totals
        differ widely; by Gower if it holds categories; and otherwise by Euclidean distance, standardized if its units
        plainly differ. For another metric, use `dissimilarities` first.
    data : Table, DataFrame or Series of shape (n_objects, n_variables)
        The metadata, matched by label. Objects with a gap in a variable of the model are left out. One
        column may also be a mapping, or a sequence in the order of the objects.
    formula : str, default="."
        The terms, as in "Land use * Moisture". `factor(x)` takes numbers as groups, `Condition(x)` removes x
        without testing it, and a dot is every column that can be tested. The text is never run as code.
    by : {"terms", "margin"}, default="terms"
        Test each term after those before it, or after all others but the interactions that contain it.
    strata : label, default=None
        A column of blocks or subjects. A term that varies within them is tested by shuffling within them, and one
        that does not by shuffling them whole.
    random : label, sequence of labels or "none", default=()
        Random factors, such as subjects, sites or plots, whether or not the formula has them. A factor that is nested
        in another, as in "Treatment / Site", is random too, unless this is "none".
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
    Anderson, M. J. and ter Braak, C. J. F. (2003). Permutation tests for multi-factorial analysis of variance. Journal
    of Statistical Computation and Simulation.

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
        design = design_of(data, formula, given.labels, notes, given.people, strata=strata, random=random)
        model = mixed_model(MatrixVariation.of(given, design.rows), design, notes)
        table = marginal = term_table(model, by, Shuffles(n_permutations, seed), notes)
        if by == "terms" and len(design.terms) > 1:
            marginal = term_table(model, "margin", Shuffles(0, seed), [])
    return Permanova(
        table=table,
        marginal_r2=marginal["r2"].iloc[1 if design.conditions else 0 :].iloc[: len(design.terms)],
        variables=design.shown,
        settings={"formula": formula, "by": by, "strata": strata, "n_permutations": n_permutations, "seed": seed}
        | model.design.settings,
        notes=tuple(notes),
        _source=(given, model.design),
    )
