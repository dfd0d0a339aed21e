"""Polynomial curves and surfaces through a cloud of points, by least squares over both scores and coefficients."""

import itertools
from functools import cache
from typing import NamedTuple, Self

import numpy as np
import scipy

from perceptmap.compute import Floats, checkpoint, chunks

_NEIGHBOURS = 8


class Surface(NamedTuple):
    """Each object's scores and place on the surface, the coefficients (terms, variables), and the sum of squares."""

    scores: Floats
    fitted: Floats
    coefficients: Floats
    degree: int
    loss: float

    @classmethod
    def through(cls, y: Floats, scores: Floats, degree: int) -> Self:
        """The best surface for given scores."""
        terms = monomials(scores, degree)
        fitted = terms @ (coefficients := _solved(terms.T @ terms, terms.T @ y))
        return cls(scores, fitted, coefficients, degree, float(((y - fitted) ** 2).sum()))


@cache
def powers(n_dims: int, degree: int) -> list[tuple[int, ...]]:
    """The factors that each term multiplies: (), (0,), (1,), (0, 0), (0, 1), ..."""
    return [term for d in range(degree + 1) for term in itertools.combinations_with_replacement(range(n_dims), d)]


def monomials(scores: Floats, degree: int) -> Floats:
    """Objects by terms."""
    columns: dict[tuple[int, ...], Floats] = {(): np.ones(len(scores))}
    for term in powers(scores.shape[1], degree)[1:]:
        columns[term] = columns[term[:-1]] * scores[:, term[-1]]
    return np.array([*columns.values()]).T


def best_surface(y: Floats, n_dims: int, degree: int) -> Surface:
    """From the leading principal components less any one, and from the cloud unrolled along its near neighbours."""
    linear = np.linalg.svd(y - y.mean(axis=0), full_matrices=False).U[:, : n_dims + 1] * np.sqrt(len(y))
    if degree == 1:
        return Surface.through(y, linear[:, :n_dims], 1)
    starts = [linear[:, axes] for axes in itertools.combinations(range(linear.shape[1]), n_dims)]
    found = [_descended(y, start, degree, 30) for start in (*starts, _unrolled(y, n_dims))]
    found = [refined(y, surface) for surface in found]
    return refined(y, min(found, key=lambda s: s.loss * _steepness(s) ** (n_dims / max(y.shape[1] - n_dims, 1))))


def refined(y: Floats, surface: Surface, rounds: int = 1) -> Surface:
    """Descend from each object's nearest place on a surface. That frees an object caught on the wrong arm."""
    nearest = [scipy.spatial.distance.cdist(y[part], surface.fitted).argmin(axis=1) for part in chunks(len(y), 2000)]
    scores = surface.scores[np.concatenate(nearest)]
    for _ in range(rounds):
        scores = (surface := _descended(y, scores, surface.degree, 40)).scores
    return surface


def held_out_errors(known: Floats, new: Floats, n_dims: int, degree: int) -> Floats:
    """Each new object's squared error, when each of its variables is predicted from its others.

    A curve that bends more passes nearer to any object, so its distance would always favour the higher degree.
    Here the other variables say where along the known objects the new one lies, and the surface does the rest.
    """
    surface = best_surface(known, n_dims, degree)
    noise = np.maximum(((known - surface.fitted) ** 2).mean(axis=0), 1e-4 * known.var(axis=0) + 1e-12)
    noise *= known.shape[1] / max(known.shape[1] - n_dims, 1)
    errors = np.empty(len(new))
    for k, row in enumerate(new):
        fits = (row - surface.fitted) ** 2 / (2 * noise)
        fits -= fits.sum(axis=1, keepdims=True)
        weights = np.exp(fits - fits.max(axis=0))
        errors[k] = ((row - (weights * surface.fitted).sum(axis=0) / weights.sum(axis=0)) ** 2).sum()
    return errors


@cache
def _derivatives(n_dims: int, degree: int) -> Floats:
    """For each factor, the matrix that turns a polynomial's coefficients into those of its slope."""
    terms = powers(n_dims, degree)
    matrices = np.zeros((n_dims, len(terms), len(terms)))
    for k, term in enumerate(terms):
        for at, axis in enumerate(term):
            matrices[axis, terms.index(term[:at] + term[at + 1 :]), k] += 1
    return matrices


def _descended(y: Floats, start: Floats, degree: int, steps: int) -> Surface:
    """Variable projection: the coefficients are solved for, so the descent is over the scores alone.

    With free scores, plain least squares heaps the objects together and lets the curve swing far out between the
    heaps. So the loss is what it would be on average if each score were off by as much as the residuals imply, which
    adds the squared slopes. That term vanishes with the residuals.
    """
    start = (start - start.mean(axis=0)) / start.std(axis=0).clip(1e-12)
    (n, n_dims), slopes, first = start.shape, _derivatives(start.shape[1], degree), Surface.through(y, start, degree)
    doubt = first.loss * n_dims / max(y.shape[1] - n_dims, 1) / max(_steepness(first), 1e-300)

    def loss(flat: Floats) -> tuple[float, Floats]:
        checkpoint()
        scores = flat.reshape(start.shape)
        terms, centred = monomials(scores, degree), scores - scores.mean(axis=0)
        products = terms.T @ terms
        errors = np.tensordot(doubt / n * centred.T @ centred, slopes, 1)
        coefficients = _solved(products + (slopes.mT @ products @ errors).sum(axis=0), terms.T @ y)
        residuals, squares = terms @ coefficients - y, coefficients @ coefficients.T
        bends = (slopes @ squares @ errors.mT).sum(axis=0)
        pulls = residuals @ coefficients.T + terms @ bends
        crossed = np.tensordot(products @ slopes @ squares, slopes, ((1, 2), (1, 2)))
        gradient = (terms @ slopes * pulls).sum(axis=2).T + doubt / n * centred @ crossed
        return float(np.vdot(residuals, residuals) + np.vdot(products, bends)), 2 * gradient.ravel()

    options = {"maxiter": steps, "ftol": 1e-8}
    found = scipy.optimize.minimize(loss, start.ravel(), jac=True, method="L-BFGS-B", options=options)
    return Surface.through(y, found.x.reshape(start.shape), degree)


def _steepness(surface: Surface) -> float:
    """The sum of the squared slopes at the objects, for scores of variance 1."""
    scores = surface.scores
    slopes = monomials(scores, surface.degree) @ _derivatives(scores.shape[1], surface.degree) @ surface.coefficients
    return float(np.vdot(np.cov(scores.T, bias=True), np.tensordot(slopes, slopes, ((1, 2), (1, 2)))))


def _solved(products: Floats, right: Floats) -> Floats:
    return np.linalg.solve(products + np.diag(1e-12 * np.diagonal(products) + 1e-30), right)


def _unrolled(y: Floats, n_dims: int) -> Floats:
    """Principal coordinates of the shortest paths through near neighbours (Tenenbaum and others 2000)."""
    distances = scipy.spatial.distance.squareform(scipy.spatial.distance.pdist(y) + 1e-6)
    near = distances <= np.sort(distances, axis=1)[:, [min(_NEIGHBOURS, len(y) // 6 + 1)]]
    tree = scipy.sparse.csgraph.minimum_spanning_tree(distances).toarray() > 0
    pivots = np.arange(len(y))[:40]  # The objects come in random order.
    squares = scipy.sparse.csgraph.dijkstra(distances * (near | tree), False, pivots).T ** 2
    squares -= squares.mean(axis=0)
    return np.linalg.svd(squares - squares.mean(axis=1, keepdims=True), full_matrices=False).U[:, :n_dims]
