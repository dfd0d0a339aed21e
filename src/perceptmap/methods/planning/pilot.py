"""A pilot as the source of simulated studies: its judges' errors, about other true differences."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from perceptmap.base.record import copy_holding
from perceptmap.compute import Bools, Floats
from perceptmap.methods.panel.answers import Answers
from perceptmap.methods.panel.models import Model
from perceptmap.methods.panel.models.means import Correspondence
from perceptmap.methods.statistics import fitted_p
from perceptmap.methods.statistics.means import ObjectMeans

from .truth import Truths, plausible_truths

_SIGN_FLIPS = 500
_OWN_ERRORS = 8.0  # With this many judges, half of the simulated ones keep each error on its own object.


@dataclass(frozen=True)
class Pilot:
    """Its table is of what the pair test compares: means or profiles on shared attributes, or else mean distances."""

    model: Model

    def truths(self, n_draws: int, rng: np.random.Generator) -> Truths:
        """With each table as a shift from the pilot's own."""
        table, errors = self._table, self._errors(self._signs(n_draws, rng))
        if not self._shared:  # An object is at first taken to be as far from itself as from its nearest neighbour.
            table = table + np.diag(table.min(axis=1))
        found = plausible_truths(table, self._known | self._shared, errors, rng)
        return found._replace(tables=(found.tables - table) @ self._axes[1] * self._known)

    def differences_p(self, rng: np.random.Generator) -> float:
        """Whether the objects differ at all: the table's size, against that with each judge's say in a random sign."""
        signs = self._signs(_SIGN_FLIPS, rng)
        flipped = self._errors(signs) + (signs * self.model.weights).mean(axis=1)[:, None, None] * self._table
        return fitted_p((self._table**2).sum(), (flipped**2).sum(axis=(1, 2)))

    def study(self, shift: Floats, n_judges: int, seed: int) -> Model:
        """The model of new judges, were the truth so far from the table. With one seed, a larger study adds judges."""
        model, (choosing, answering) = self.model, np.random.default_rng(seed).spawn(2)
        judges = choosing.integers(len(model.weights), size=n_judges)
        answers, means = model.answers.of(judges), self._means.values
        if isinstance(model, Correspondence):  # from profiles to rates
            shift = shift * np.nansum(means, axis=1, keepdims=True)
        if answers.kind.binary:
            given = _ticks(answers.cube, means, means + shift, answering)
        else:
            residuals = (self._given[judges] - means) * np.sqrt(len(model.weights) / (len(model.weights) - 1))
            given = means + shift + self._mixed(residuals, answers.seen, answering)
        if self._shared:
            answers = Answers(answers.kind, given, answers.weights, answers.units)
        else:
            answers = copy_holding(answers, _distances=(given + given.transpose(0, 2, 1)) / 2)
        return type(model)(answers, answers.weights / answers.weights.mean(), model.options)

    def _mixed(self, residuals: Floats, seen: Bools, rng: np.random.Generator) -> Floats:
        """Some judges' residuals, dealt out afresh among the objects that they saw.

        A few judges say little of which objects have the larger errors, and mere copies of them would take it as known.
        """
        draws, rows = rng.random((len(seen), seen.shape[1] + 1)), np.arange(len(seen))[:, None]
        mixed = draws[:, :1] < _OWN_ERRORS / (_OWN_ERRORS + len(self.model.weights))
        orders = np.empty(seen.shape, np.intp)
        orders[rows, np.argsort(~seen, stable=True)] = np.argsort(draws[:, 1:] * mixed + ~seen, stable=True)
        dealt = residuals[rows, orders]
        if not self._shared:
            dealt = dealt.transpose(0, 2, 1)[rows, orders]
        return np.where(np.isnan(residuals), np.nan, np.nan_to_num(dealt))

    def _signs(self, n_draws: int, rng: np.random.Generator) -> Floats:
        return rng.choice([-1.0, 1.0], (n_draws, len(self._parts)))

    def _errors(self, signs: Floats) -> Floats:
        """Errors such as the table has: each judge's part in it, with a sign."""
        return self._centred(np.tensordot(signs, self._parts, 1)) @ self._axes[0]

    @cached_property
    def _table(self) -> Floats:
        """Departures from no differences at all, on the `_axes`."""
        return self._centred(self._estimate[0]) @ self._axes[0]

    @cached_property
    def _axes(self) -> tuple[Floats, Floats]:
        """From features to axes whose errors are of like size, and back. Distances are taken as they are."""
        values, _, sizes = self._estimate
        if not self._shared:
            return np.eye(len(values)), np.eye(len(values))
        return _sphering(self._centred(self._parts), values, (sizes - 1).clip(0).sum())

    @property
    def _shared(self) -> bool:
        return self.model.answers.kind.shared_attributes

    @property
    def _given(self) -> Floats:
        return self.model.answers.cube if self._shared else self.model.answers.distances

    @cached_property
    def _means(self) -> ObjectMeans:
        return self.model.means if self._shared else ObjectMeans(self._given, self.model.weights, adjust=False)

    @cached_property
    def _estimate(self) -> tuple[Floats, Floats, Floats]:
        """Values, influence and sizes. The model's own distances are to a sample of the objects only."""
        source = self.model.estimate if self._shared else self._means
        return source.values, source.influence, source.sizes

    @cached_property
    def _known(self) -> Bools:
        known = ~np.isnan(self._estimate[0])
        return known if self._shared else known & ~np.eye(len(known), dtype=bool)

    @cached_property
    def _parts(self) -> Floats:
        """Each judge's in the error. Residuals are smaller than errors by a degree of freedom."""
        _, influence, sizes = self._estimate
        return influence * self.model.weights[:, None, None] / np.sqrt(1 - 1 / sizes.clip(2))[:, None]

    def _centred(self, tables: Floats) -> Floats:
        """Objects that do not differ have the same mean on each attribute, or are all equally far apart."""
        over, tables = -2 if self._shared else (-2, -1), np.where(self._known, tables, 0.0)
        centre = tables.sum(axis=over, keepdims=True) / self._known.sum(axis=over, keepdims=True).clip(1)
        return (tables - centre) * self._known


def _sphering(parts: Floats, values: Floats, dof: float) -> tuple[Floats, Floats]:
    """Matrices that take attributes to axes on which errors are of like size, and back. One without error is left out.

    Else a halo, which makes all ratings rise and fall together, would pass for noise in every direction. Only axes
    whose error stands out by more than chance (Marchenko and Pastur's edge) are scaled down.
    """
    errors = np.linalg.norm(parts, axis=(0, 1))
    errors = np.where(errors > 1e-9 * np.fmax.reduce(np.abs(values), initial=0), errors, 0.0)
    inverse = 1 / np.where(errors > 0, errors, np.inf)
    flat = parts.reshape(-1, len(errors)) * inverse
    variances, axes = np.linalg.eigh(flat.T @ flat)
    edge = ceiling = (1 + np.sqrt(len(errors) / dof)) ** 2
    for _ in range(10):  # The edge is that of the axes which do not stand out.
        ceiling = edge * max(variances.clip(max=ceiling).mean(), 1e-6)
    spreads = np.sqrt(variances.clip(ceiling))
    return inverse[:, None] * axes / spreads, (errors[:, None] * axes * spreads).T


def _ticks(ticks: Floats, rates: Floats, wanted: Floats, rng: np.random.Generator) -> Floats:
    """With some given or taken away at random, so that they come at the wanted rates."""
    chances = np.where(wanted > rates, (wanted - rates) / (1 - rates).clip(1e-12), 1 - wanted / rates.clip(1e-12))
    changed = (rng.random(ticks.shape) < chances) & ~np.isnan(ticks)
    return np.where(changed, wanted > rates, ticks)
