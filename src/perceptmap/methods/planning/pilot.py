"""A pilot as the source of simulated studies: its judges' errors, about other true differences."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from perceptmap.base.record import copy_holding
from perceptmap.compute import Bools, Floats
from perceptmap.methods.panel.answers import Answers
from perceptmap.methods.panel.models import Model
from perceptmap.methods.panel.models.means import Correspondence
from perceptmap.methods.statistics.means import ObjectMeans

_OWN_ERRORS = 8.0  # With this many judges, half of the simulated ones keep each error on its own object.


@dataclass(frozen=True)
class Pilot:
    """Its `table` is of what the pair test compares: means or profiles on shared attributes, or else mean distances."""

    model: Model

    @cached_property
    def table(self) -> Floats:
        """(objects, features): departures from no differences at all, in units of each feature's error."""
        return self._departures(self._estimate[0])

    def errors(self, n_draws: int, rng: np.random.Generator) -> Floats:
        """Errors such as the table has: each judge's part in it, with a random sign."""
        signs = rng.choice([-1.0, 1.0], (n_draws, len(self._parts)))
        return self._departures(np.tensordot(signs, self._parts, 1))

    def study(self, truth: Floats, n_judges: int, seed: int) -> Model:
        """The model of new judges, were the true table `truth`. With one seed, a larger study adds to a smaller."""
        model, (choosing, answering) = self.model, np.random.default_rng(seed).spawn(2)
        judges = choosing.integers(len(model.weights), size=n_judges)
        answers, means = model.answers.of(judges), self._means.values
        shift = (truth - self.table) * self._known * self._units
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

        A few judges leave directions in which a pair seems to have no error, and copies of them would prove it.
        """
        draws, rows = rng.random((len(seen), seen.shape[1] + 1)), np.arange(len(seen))[:, None]
        mixed = draws[:, :1] < _OWN_ERRORS / (_OWN_ERRORS + len(self.model.weights))
        orders = np.empty(seen.shape, np.intp)
        orders[rows, np.argsort(~seen, stable=True)] = np.argsort(draws[:, 1:] * mixed + ~seen, stable=True)
        dealt = residuals[rows, orders]
        if not self._shared:
            dealt = dealt.transpose(0, 2, 1)[rows, orders]
        return np.where(np.isnan(residuals), np.nan, np.nan_to_num(dealt))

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

    @cached_property
    def _units(self) -> Floats:
        """Each feature's error. One that has none is known as it is."""
        if not self._shared:
            return np.ones(1)
        errors = np.linalg.norm(self._centred(self._parts), axis=(0, 1))
        return np.where(errors > 1e-9 * np.fmax.reduce(np.abs(self._estimate[0]), initial=0), errors, 0.0)

    def _departures(self, tables: Floats) -> Floats:
        return self._centred(tables) / np.where(self._units > 0, self._units, np.inf)

    def _centred(self, tables: Floats) -> Floats:
        """Objects that do not differ have the same mean on each attribute, or are all equally far apart."""
        over, tables = -2 if self._shared else (-2, -1), np.where(self._known, tables, 0.0)
        centre = tables.sum(axis=over, keepdims=True) / self._known.sum(axis=over, keepdims=True).clip(1)
        return (tables - centre) * self._known


def _ticks(ticks: Floats, rates: Floats, wanted: Floats, rng: np.random.Generator) -> Floats:
    """With some given or taken away at random, so that they come at the wanted rates."""
    chances = np.where(wanted > rates, (wanted - rates) / (1 - rates).clip(1e-12), 1 - wanted / rates.clip(1e-12))
    changed = (rng.random(ticks.shape) < chances) & ~np.isnan(ticks)
    return np.where(changed, wanted > rates, ticks)
