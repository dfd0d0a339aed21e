"""Models for shared attributes. Judges' answers are averaged as they are, and the table of means is mapped."""

from abc import abstractmethod
from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist

from perceptmap.compute import Bools, Floats
from perceptmap.methods.pca.rotation import simple_structure
from perceptmap.methods.procrustes.stack import centred
from perceptmap.methods.statistics import effective_size
from perceptmap.methods.statistics.means import centred_on_seen, is_monadic
from perceptmap.methods.statistics.property_fitting import vector_directions

from .axes import leading_planes, principal_axes, signed
from .interface import Estimate, Model, Spectrum

_SWEEPS = 200  # A gap's error shrinks each time to the share of its column that is filled in.


class _OfMeans(Model):
    needs_attributes = True

    @abstractmethod
    def _rows(self, means: Floats, draws: Floats, extra: Floats | None = None) -> tuple[Floats, Floats]:
        """Tables of means (or `extra` rows in their frame) as centred points, and the mass of each object."""

    @cached_property
    def _fit(self) -> tuple[Floats, Floats, Floats]:
        rows, masses = (part[0] for part in self._rows(self.means.values[None], self.weights[None]))
        axes = principal_axes((rows.T * masses) @ rows, self.options.n_dims)[1]
        return rows, masses, signed(rows @ axes, axes)

    @cached_property
    def spectrum(self) -> Spectrum:
        rows, masses, axes = self._fit
        points, weighted = np.where(masses[:, None] > 0, rows @ axes, np.nan), rows * np.sqrt(masses)[:, None]
        return Spectrum(points, cdist(points, points), weighted @ weighted.T)

    @cached_property
    def _turn(self) -> Floats:
        """From the principal axes to those of the map. Varimax lays the attributes' arrows along them."""
        principal = self.spectrum.points[:, : self.options.n_dims]
        directions, r2 = vector_directions(principal, self.estimate.values)
        arrows = np.nan_to_num(directions * np.sqrt(r2)[:, None])
        if not arrows.any():
            return np.eye(self.options.n_dims)
        turn = simple_structure(arrows, "varimax", kaiser=False)
        turn = turn[:, np.argsort(-self.explained(principal @ turn).round(9), kind="stable")]
        return signed(principal @ turn, turn)

    def _turned(self, principal: Floats) -> Floats:
        return principal @ self._turn if self.options.rotation else super()._turned(principal)

    def explained(self, points: Floats) -> Floats:
        masses = self._fit[1]
        points = np.nan_to_num(points)
        return masses @ (points - masses @ points / masses.sum()) ** 2 / (np.trace(self.spectrum.products) or 1.0)

    def replicates(self, draws: Floats) -> Floats:
        """The means move by the judges' influence, which is exact for a complete design and needs one product."""
        influence, shares = self.means.influence, draws * (self.weights.sum() / draws.sum(axis=1, keepdims=True))
        means = self.means.values + (shares @ influence.reshape(len(influence), -1)).reshape(-1, *influence.shape[1:])
        rows, masses = self._rows(means, draws)
        axes, n_dims = self._fit[2], self.options.n_dims
        if self.held:
            maps = rows @ axes[:, :n_dims]
        else:
            maps = rows @ leading_planes((rows * masses[..., None]).transpose(0, 2, 1) @ rows, axes, n_dims)
        return np.where(masses[..., None] > 0, maps, np.nan)

    @cached_property
    def views(self) -> Floats:
        """Answers less the judge's level on each attribute, with gaps filled as the panel would fill them.

        A generous judge can raise a mean only where the scale leaves room, so a level counts less near its ends.
        """
        cube, expected = self.answers.cube, np.nan_to_num(self.means.values)
        low, high, known = np.nanmin(cube), np.nanmax(cube), ~np.isnan(cube)
        room = ((expected - low) * (high - expected)).clip(0) + 0.01 * (high - low) ** 2 + 1e-300
        gaps = np.where(known, cube - expected, 0.0)
        levels = gaps.sum(axis=1, keepdims=True) / np.einsum("jia,ia->ja", known, room).clip(1e-300)[:, None]
        seen = self.answers.seen
        return centred_on_seen((expected + gaps - levels * room * known) * seen[..., None], seen)

    def place(self, profiles: Floats) -> Floats:
        rows = self._rows(self.means.values[None], self.weights[None], profiles[None] / self.answers.units)[0][0]
        return self._turned(rows @ self._fit[2][:, : self.options.n_dims])

    def _centred(self, means: Floats, extra: Floats | None) -> tuple[Floats, Floats]:
        known = ~np.isnan(self.means.values)
        shares = known / known.sum(axis=0).clip(1)
        rows = (means if extra is None else extra) - np.einsum("bia,ia->ba", _filled(means, known), shares)[:, None]
        masses = np.broadcast_to(1.0 * known.any(axis=1), means.shape[:2])
        return _filled(rows, known) if extra is None else np.nan_to_num(rows), masses

    def _table(self) -> str:
        kind = "shares of judges who ticked" if self.answers.kind.binary else "mean ratings on"
        adjusted = " (least-squares means, with a level for each judge)" if self.means.adjusted else ""
        return f"the {kind} {self.answers.cube.shape[2]} attributes{adjusted}"


class PrincipalComponents(_OfMeans):
    """PCA of the means, in units of the objects' typical distance from their centre."""

    def _rows(self, means: Floats, draws: Floats, extra: Floats | None = None) -> tuple[Floats, Floats]:
        own, masses = self._centred(means, None)
        rows = own if extra is None else self._centred(means, extra)[0]
        rounding = 1e-12 * np.nanmax(np.abs(self.means.values))
        if self.options.standardize:  # Each table by its own spreads, so that regions allow for their error too.
            spreads = np.linalg.norm(own, axis=1, keepdims=True)
            spreads = np.where(spreads > rounding, spreads, np.inf)
            own, rows = own / spreads, rows / spreads
        sizes = np.sqrt(np.einsum("bia,bia->b", own, own) / masses.sum(axis=1))
        return rows / np.where(sizes > rounding, sizes, np.inf)[:, None, None], masses

    def method(self) -> str:
        matrix = "correlations" if self.options.standardize else "covariances"
        return f"The map is a principal component analysis of the {matrix} of {self._table()}."


class CanonicalVariates(_OfMeans):
    """The means in the metric of the judge-by-object variation."""

    @cached_property
    def _scatters(self) -> tuple[Floats, Floats, float]:
        """Each judge's cross-products of residuals, their degrees of freedom, and how far to shrink to a sphere."""
        counts = self.answers.seen.sum(axis=1)
        within = not is_monadic(counts)
        residuals = self.means.residuals
        if within:
            residuals = np.nan_to_num(centred(np.where(np.isnan(self.answers.cube), np.nan, residuals)))
        dof = (counts - 1.0 * within).clip(0)
        left = dof[self.weights > 0].sum() - residuals.shape[1] + within
        return (
            residuals.transpose(0, 2, 1) @ residuals,
            dof,
            float(np.clip(1 - left / (3 * residuals.shape[2]), 1e-9, 1)),
        )

    def _rows(self, means: Floats, draws: Floats, extra: Floats | None = None) -> tuple[Floats, Floats]:
        (scatters, dof, shrinkage), (rows, masses) = self._scatters, self._centred(means, extra)
        within = np.tensordot(draws / (draws @ dof).clip(1e-300)[:, None], scatters, 1)
        floor = 1e-12 * np.nanvar(self.means.values) + 1e-300  # for judges who agree exactly
        sphere = (np.einsum("baa->b", within) / within.shape[1] + floor)[:, None, None] * np.eye(within.shape[1])
        factors = np.linalg.cholesky((1 - shrinkage) * within + shrinkage * sphere)
        return np.linalg.solve(factors, rows.transpose(0, 2, 1)).transpose(0, 2, 1), masses

    def method(self) -> str:
        shrinkage = self._scatters[2]
        shrunk = f", shrunk by {shrinkage:.0%} towards equal variances" if shrinkage >= 0.005 else ""
        return f"The map shows canonical variates of {self._table()}, against the judge-by-object covariance{shrunk}."


class Correspondence(_OfMeans):
    """Correspondence analysis of the rates, in which an object's place depends on its profile and not on its total."""

    def _rows(self, means: Floats, draws: Floats, extra: Floats | None = None) -> tuple[Floats, Floats]:
        rates = _completed(means)
        totals, columns = np.einsum("bia->bi", rates), np.einsum("bia->ba", rates)
        grand = totals.sum(axis=1, keepdims=True).clip(1e-300)
        average, given = (
            (columns / grand)[:, None],
            rates if extra is None else _completed_like(extra, columns[:, None]),
        )
        profiles = given / np.einsum("bia->bi", given).clip(1e-300)[..., None]
        return (profiles - average) / np.sqrt(np.where(average > 1e-12, average, np.inf)), totals / grand

    @cached_property
    def counted(self) -> Bools:
        """A profile rests on those who ticked."""
        return np.nansum(self.answers.cube, axis=2) > 0

    @cached_property
    def estimate(self) -> Estimate:
        """Objects are compared on their profiles too."""
        means, influence = self.means.values, self.means.influence
        rates = _completed(means[None])[0]
        totals, answered = (own.sum(axis=1, keepdims=True) for own in (rates, np.fmax(means, 0)))
        profiles = np.where(np.isnan(means), np.nan, rates / np.where(totals > 0, totals, np.nan))
        growth = influence.sum(axis=2, keepdims=True) / np.where(answered > 0, answered, np.inf)
        moved = influence / np.where(totals > 0, totals, np.inf) - growth * np.nan_to_num(profiles)
        return Estimate(profiles, moved, effective_size(self.weights, self.counted))

    def method(self) -> str:
        return f"The map is a correspondence analysis of {self._table()}, with objects in principal coordinates."


def _completed(tables: Floats) -> Floats:
    """Rates in which one that was not asked is what its row and column lead one to expect (quasi-independence).

    As 0 it would be the object's greatest weakness. So it has no part in the object's place.
    """
    rates, unasked = np.fmax(tables, 0), np.isnan(tables)
    if (unasked & ~unasked.all(axis=1, keepdims=True) & ~unasked.all(axis=2, keepdims=True)).any():
        for _ in range(_SWEEPS):
            rates = _completed_like(tables, rates.sum(axis=1, keepdims=True))
    return rates


def _completed_like(tables: Floats, columns: Floats) -> Floats:
    """With the gaps in each row filled in proportion to the columns' totals."""
    rates, unasked = np.fmax(tables, 0), np.isnan(tables)
    covered = (columns * ~unasked).sum(axis=2, keepdims=True)
    return np.where(unasked, columns * rates.sum(axis=2, keepdims=True) / np.where(covered > 0, covered, np.inf), rates)


def _filled(values: Floats, known: np.ndarray) -> Floats:
    return values if known.all() else np.where(known, values, 0.0)
