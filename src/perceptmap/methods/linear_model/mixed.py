"""Each part of a design against its own error.

One rule serves nested, blocked, repeated and split-plot designs. A term's error is the largest random units that it is
constant in. It is tested on those units' means, allowing for whatever varies within them and for their precision, and
the units are shuffled within any larger ones. If it is constant in none, the units are the objects.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from perceptmap.base.choices import TermOrder
from perceptmap.compute import Floats, Ints, checkpoint

from .design import Design, added_columns
from .formulas import Term, term_name
from .permutation import Comparison, Shuffles, Test, permutation_test
from .variation import Variation, held_by


class Units(NamedTuple):
    """The cells of a random term, such as sites."""

    means: Floats  # units by objects: the weights that give each unit's mean, or its slope
    covariance: Floats  # of those, if the tested terms do nothing
    firsts: Ints  # an object of each


@dataclass(frozen=True, eq=False)
class MixedModel:
    """Some variation and a design. With no random terms, it is an ordinary linear model."""

    variation: Variation
    design: Design

    def added(self, before: Sequence[Term], terms: Sequence[Term]) -> Floats:
        """An orthonormal basis of what some terms add to others."""
        return self.design.bases(before, terms, roots=self.variation.roots, blocks=self.design.finest(before))[1]

    def removing(self, terms: Sequence[Term]) -> Comparison:
        """A comparison that only removes some terms."""
        design, blocks = self.design, self.design.finest(terms)
        basis, none = design.bases(terms, [], roots=self.variation.roots, blocks=blocks)
        return Comparison(self.variation, basis, none, none, design.cells(blocks), design.n_cells(blocks))

    def left_by(self, terms: Sequence[Term]) -> Test:
        """The degrees of freedom and the sum of squares that some terms leave."""
        model = self.removing(terms).absorbed()
        df = len(self.design) - model.before.shape[1] - model.n_absorbed
        return Test(df, model.variation.total - held_by(model.variation, model.before))

    def held(self, before: Sequence[Term], terms: Sequence[Term]) -> Test:
        """Those that some terms add to others."""
        first, second = self.left_by(before), self.left_by([*before, *terms])
        return Test(first.df - second.df, first.ss - second.ss)

    @cached_property
    def residual(self) -> Test:
        """What no term holds, fixed or random."""
        return self.left_by([*self.design.conditions, *self.design.terms, *self.design.unlisted])

    def test(self, term: Term, by: TermOrder, shuffles: Shuffles) -> Test:
        """One term's test. A random term is always tested after all fixed ones."""
        before = self.design.before(term, "margin" if term in self.design.random else by)
        return least_sure([permutation_test(each, shuffles) for each in self.comparisons([term], before)])

    def comparisons(self, tested: Sequence[Term], before: Sequence[Term]) -> list[Comparison]:
        """Terms that share their errors, set against each. Only crossed random factors give more than one."""
        design = self.design
        before = [*dict.fromkeys([*before, *(term for term in design.others(tested) if term in design.random)])]
        rest = [term for term in [*design.terms, *design.unlisted] if term not in [*tested, *before]]
        errors = design.errors(tested[0])
        if not errors:
            return [self._among_objects(tested, before, rest)]
        return [self._among_units(error, tested, before, rest) for error in errors]

    def blocks(self, error: Term | None, tested: Sequence[Term], before: Sequence[Term]) -> Term:
        """What the units are shuffled within: the smallest of the larger units, or what a random term is nested in."""
        design = self.design
        parents = [term for term in before if all(own in design.random and design.spans(own, term) for own in tested)]
        larger = [term for term in before if term in design.random and (error is None or design.spans(error, term))]
        return design.finest([*larger, *parents])

    def units(self, error: Term, tested: Sequence[Term], later: Sequence[Term] = ()) -> Units:
        """The units' means, less the effects of the terms that vary within them, as estimated within them.

        Terms that lie within the tested or the `later` ones are not allowed for, as interactions never are.
        """
        design, columns = self.design, self._columns(error)
        columns = columns[:, np.linalg.norm(columns, axis=0) > 0]
        means = columns.T / (columns**2).sum(axis=0)[:, None]
        varying = [
            term
            for term in design.others([*tested, *later, error])
            if not design.spans(error, term) and not any(design.is_within(term, own) for own in tested)
        ]
        if design.quantities(error):
            varying += [term for term in design.random if design.is_within(error, term) and not design.quantities(term)]
        if varying:
            effects = design.bases(varying, roots=self.variation.roots, blocks=design.finest(varying))[0]
            left, sizes, right = np.linalg.svd(effects - columns @ (means @ effects), full_matrices=False)
            seen = sizes > 1e-7
            means = means - (means @ effects) @ (right[seen].T / sizes[seen]) @ left[:, seen].T
        noise = [term for term in design.random if any(design.is_within(term, own) for own in tested)]
        return Units(means, self.covariance(means, [t for t in noise if t not in tested]), abs(columns).argmax(axis=0))

    def covariance(self, weights: Floats, random: Sequence[Term]) -> Floats:
        """What the residual and some random terms give to combinations of the objects."""
        *variances, residual = self._components
        covariance = residual * weights @ weights.T
        for term in random:
            shares = weights @ self._columns(term)
            covariance += variances[self.design.random.index(term)] * shares @ shares.T
        return covariance

    @cached_property
    def _components(self) -> Floats:
        """The variance of each random term, and last of the residual, by Henderson's third method. None is negative."""
        design, random = self.design, self.design.random
        sums, expected = np.zeros(len(random) + 1), np.zeros((len(random) + 1, len(random) + 1))
        for k, term in enumerate(random):
            checkpoint()
            basis = self.added(design.others([term]), [term])
            sums[k] = held_by(self.variation, basis)
            expected[k] = [*(np.sum((basis.T @ self._columns(other)) ** 2) for other in random), basis.shape[1]]
        sums[-1], expected[-1, -1] = self.residual.ss, self.residual.df
        scales = np.diagonal(expected) + (np.diagonal(expected) == 0)  # Slopes come in any unit.
        variances = (np.linalg.lstsq(expected / scales, sums)[0] / scales).clip(0)
        variances[-1] = max(variances[-1], 1e-9 * self.variation.total / len(design), 1e-300)
        return variances

    def _columns(self, term: Term) -> Floats:
        columns, roots = self.design.columns(term), self.variation.roots
        return columns if roots is None else columns * roots[:, None]

    def _among_objects(self, tested: Sequence[Term], before: Sequence[Term], rest: Sequence[Term]) -> Comparison:
        design, blocks = self.design, self.blocks(None, tested, before)
        first, own, last = design.bases(before, tested, rest, roots=self.variation.roots, blocks=blocks)
        one_way = len(tested) == 1 and not before and not rest and not design.quantities(tested[0])
        groups = design.cells(tested[0]) if one_way else None
        within, still = design.cells(blocks if design.random else design.strata), design.n_cells(blocks)
        repeated = bool(within.any()) and tested[0] not in design.random
        return Comparison(self.variation, first, own, last, within, still, groups=groups, repeated=repeated)

    def _among_units(
        self, error: Term, tested: Sequence[Term], before: Sequence[Term], rest: Sequence[Term]
    ) -> Comparison:
        """Generalized least squares on the units' means, which in a balanced design is the analysis of variance."""
        design = self.design
        later = [term for term in rest if term not in design.random and design.spans(error, term)]
        units, blocks = self.units(error, tested, later), self.blocks(error, tested, before)
        values, vectors = np.linalg.eigh(units.covariance)
        whitener = vectors / np.sqrt(values.clip(1e-14 * values[-1]) / values[-1]) @ vectors.T
        weights, held, ends = whitener @ units.means, np.zeros((len(values), 0)), []
        removed = [term for term in design.others([*tested, *later, error]) if term not in before]
        for terms in ([blocks, *before, *removed], tested, later):
            for term in terms:
                held = np.hstack([held, added_columns(held, _seen_by(weights, self._columns(term)))])
            ends.append(held.shape[1])
        first, own, last = np.hsplit(held, ends[:-1])
        within = np.unique(design.cells(blocks)[units.firsts], return_inverse=True)[1]
        slopes = bool(design.quantities(error))
        return Comparison(
            self.variation.combined(weights),
            first,
            own,
            last,
            blocks=None if slopes else within,
            n_still=0 if slopes else int(within.max()) + 1,
            error=term_name(error),
            whitener=whitener,
            weights=weights,
            found=error in design.found,
        )


def _seen_by(weights: Floats, columns: Floats) -> Floats:
    """The columns for the units, without those that the allowance has reduced to rounding error."""
    seen = weights @ columns
    return seen[:, np.linalg.norm(seen, axis=0) > 1e-9 * np.linalg.norm(abs(weights) @ abs(columns), axis=0)]


def least_sure(tests: Sequence[Test]) -> Test:
    """Of a term's tests against several errors, the one that counts. The term must pass them all."""
    return max(tests, key=lambda test: (np.isnan(test.f), np.nan_to_num(test.p), -test.f))
