"""Models that average the judges' scalar products, and so need no shared attributes."""

from functools import cached_property

import numpy as np
import pandas as pd

from perceptmap.compute import Floats
from perceptmap.data.kinds import FREE_SORTING, PAIRWISE
from perceptmap.methods.mds.principal import scalar_products, square_form
from perceptmap.methods.statistics.means import centred_on_seen

from .axes import leading_planes, principal_axes, signed
from .interface import Model, Spectrum

_VIEWS = 3


class MeanSquares:
    """Squared distances, (judges, objects, objects) with NaN where unknown, and the classical maps of their means."""

    def __init__(self, squares: Floats, weights: Floats) -> None:
        absent, self._shape = np.isnan(squares).reshape(len(squares), -1), squares.shape[1:]
        self._values = np.nan_to_num(squares).reshape(absent.shape)
        self._known = 1.0 * ~absent if absent.any() else np.ones((len(absent), 1))
        self._fill = (weights @ self._values).sum() / max((weights @ ~absent).sum(), 1e-300)
        self.placed = np.diagonal((weights @ ~absent).reshape(self._shape)) > 0
        self.values = self.under(weights[None])[0]
        self.products = self._products(self.values)
        self.eigenvalues, self.vectors = principal_axes(self.products, _VIEWS)

    def under(self, draws: Floats) -> Floats:
        """The means under each row of weights. A pair that no one compared gets the mean of all."""
        bases = draws @ self._known
        means = np.where(bases > 0, draws @ self._values / bases.clip(1e-300), self._fill).reshape(-1, *self._shape)
        return means * (1 - np.eye(len(self.placed)))

    def maps(self, draws: Floats, n_dims: int) -> Floats:
        """Classical maps, (rows, objects, dimensions), in any orientation."""
        products = self._products(self.under(draws))
        lift = self._lift * np.eye(len(self.placed))
        planes = leading_planes(products + lift if self._lift else products, self.vectors, n_dims)
        spreads, turns = np.linalg.eigh(planes.transpose(0, 2, 1) @ products @ planes)
        return planes @ (turns * np.sqrt(spreads.clip(0))[:, None])

    @cached_property
    def _lift(self) -> float:
        """What keeps a negative eigenvalue from passing for a leading one."""
        lowest = -float(np.linalg.eigvalsh(self.products)[0])
        return lowest * (lowest > 1e-6 * self.eigenvalues[0])

    def _products(self, squares: Floats) -> Floats:
        if self.placed.all():
            return scalar_products(squares)
        centring = np.diag(1.0 * self.placed) - np.outer(self.placed, self.placed) / max(self.placed.sum(), 1)
        return -0.5 * centring @ squares @ centring

    def spectrum(self, points: Floats) -> Spectrum:
        """With a map of these distances. Shares are of the positive eigenvalues."""
        rows, absent = self.vectors * np.sqrt(self.eigenvalues), np.where(self.placed, 0.0, np.nan)[:, None]
        return Spectrum(points + absent, np.sqrt(self.values) + absent + absent.T, rows @ rows.T)


class OfDistances(Model):
    """A model that knows each judge by their distances between objects."""

    @cached_property
    def views(self) -> Floats:
        """Each judge's scalar products with the panel's leading axes: the partial factor scores of DISTATIS."""
        distances, seen = self.answers.distances, self.answers.compared
        squares = (_quantile_normalized(distances) if self.answers.kind is PAIRWISE else distances) ** 2
        pooled = MeanSquares(squares, self.weights)
        axes = pooled.vectors[:, :2] / np.sqrt(np.where(pooled.eigenvalues > 0, pooled.eigenvalues, np.inf)[:2])
        images = -0.5 * np.where(np.isnan(squares), pooled.values, squares) @ axes * seen[..., None]
        return centred_on_seen(images, seen)

    def _dissimilarity(self) -> str:
        return f"For each judge, the dissimilarity of two objects was {self.answers.kind.dissimilarity}."


class Mfa(OfDistances):
    """Multiple factor analysis: every judge's first eigenvalue is 1, and all count alike."""

    @cached_property
    def _products(self) -> Floats:
        """Each judge's, with the pairs that they lack taken from the panel."""
        if self.origin:
            return self.origin._products
        squares = self.answers.distances**2
        if (absent := np.isnan(squares)).any():
            squares = np.where(absent, MeanSquares(squares, self.answers.weights).values, squares)
        return scalar_products(squares)

    @cached_property
    def _squares(self) -> Floats:
        return self.origin._squares if self.origin else self.answers.distances**2 / self._sizes()[:, None, None]

    def _sizes(self) -> Floats:
        return np.linalg.eigvalsh(self._products)[:, -1]

    def _judge_weights(self, draws: Floats, steps: int) -> Floats:
        """What each judge counts for in the compromise, under each row of weights."""
        return draws

    @cached_property
    def compromise(self) -> MeanSquares:
        """The weighted mean of the judges' sized squared distances."""
        return MeanSquares(self._squares, self._judge_weights(self.weights[None], 200)[0])

    @cached_property
    def spectrum(self) -> Spectrum:
        points = self.compromise.vectors * np.sqrt(self.compromise.eigenvalues)
        return self.compromise.spectrum(signed(points, points))

    def replicates(self, draws: Floats) -> Floats:
        maps = self.compromise.maps(self._judge_weights(draws, 4), self.options.n_dims)
        return np.where((draws @ self.answers.compared)[..., None] > 0, maps, np.nan)

    def method(self) -> str:
        return f"{self._dissimilarity()} The map is a multiple factor analysis (Escofier and Pagès 1994) of these."


class Statis(Mfa):
    """STATIS, and DISTATIS for distances and sortings: a judge counts by how well they agree with the compromise."""

    @property
    def _is_distatis(self) -> bool:
        return self.answers.kind is PAIRWISE or self.answers.kind is FREE_SORTING

    def _sizes(self) -> Floats:
        return super()._sizes() if self._is_distatis else np.linalg.norm(self._products, axis=(1, 2))

    @cached_property
    def _rv_factors(self) -> list[Floats]:
        """Matrices whose product is that of the RV coefficients, which is too large to form for many judges."""
        flat = self._products.reshape(len(self._products), -1)
        flat = flat / np.linalg.norm(flat, axis=1, keepdims=True)
        return [flat @ flat.T] if len(flat) <= flat.shape[1] else [flat, flat.T]

    def _judge_weights(self, draws: Floats, steps: int) -> Floats:
        """The first eigenvector of the RV coefficients, by the power method."""
        say = draws / draws.sum(axis=1, keepdims=True)
        for _ in range(steps):
            before = say
            for factor in self._rv_factors:
                say = say @ factor
            say = draws * say.clip(0)
            say /= say.sum(axis=1, keepdims=True)
            if np.abs(say - before).max() < 1e-14:
                break
        return say

    def method(self) -> str:
        name = "DISTATIS (Abdi and others 2005)" if self._is_distatis else "STATIS (Lavit and others 1994)"
        return f"{self._dissimilarity()} The map shows the principal axes of their compromise by {name}."


def _quantile_normalized(distances: Floats) -> Floats:
    """Rated dissimilarities with each complete judge's own scale replaced, rank for rank, by the panel's."""
    first, second = np.triu_indices(distances.shape[1], 1)
    values, distances = distances[:, first, second], distances.copy()
    if len(complete := np.flatnonzero(~np.isnan(values).any(axis=1))):
        ranks = pd.DataFrame(values[complete]).rank(axis=1).to_numpy() - 1
        common = np.interp(ranks, np.arange(len(first)), np.sort(values[complete]).mean(axis=0))
        distances[complete] = square_form(common)
    return distances
