"""Principal coordinates (Torgerson 1952; Gower 1966) of arrays: the start of every other scaling method."""

from collections.abc import Callable

import numpy as np
import scipy
from numpy.typing import DTypeLike

from perceptmap.compute import Floats, Ints, chunks, read_only, run
from perceptmap.compute.progress import tracked
from perceptmap.data.pairs import count_objects, pair_of, row_blocks

from .principal_kernels import times_squares

_DENSE = 200  # Up to this many objects a full decomposition is the quicker.


def scalar_products(squares: Floats) -> Floats:
    """Double-centre squared distances, (..., objects, objects)."""
    means = squares.mean(axis=-1, keepdims=True)
    return -0.5 * (squares - means - np.swapaxes(means, -1, -2) + means.mean(axis=-2, keepdims=True))


def square_form(values: Floats) -> Floats:
    """Condensed values, (..., pairs), as symmetric matrices with a zero diagonal."""
    if values.ndim == 1:
        return scipy.spatial.distance.squareform(values, checks=False)
    n = count_objects(values)
    square, (first, second) = np.zeros((*values.shape[:-1], n, n)), np.triu_indices(n, 1)
    square[..., first, second] = square[..., second, first] = values
    return square


def principal_coordinates(dissimilarities: Floats, n_dims: int) -> Floats:
    """Classical maps of condensed dissimilarities, (..., pairs). A missing value counts as the mean.

    An axis without a positive eigenvalue is all zeros.
    """
    if np.isnan(np.vecdot(dissimilarities, dissimilarities)).any():
        missing = np.isnan(dissimilarities)
        dissimilarities = np.where(missing, np.nanmean(dissimilarities, axis=-1, keepdims=True), dissimilarities)
    if dissimilarities.ndim == 1 and count_objects(dissimilarities) > max(_DENSE, 4 * n_dims):
        values, vectors = ImplicitProducts(dissimilarities).leading(n_dims, 1e-2)
    else:
        values, vectors = np.linalg.eigh(scalar_products(square_form(dissimilarities**2)))
        values, vectors = values[..., ::-1][..., :n_dims], vectors[..., ::-1][..., :n_dims]
    points = vectors * np.sqrt(np.where(values > 1e-12 * values[..., :1], values, 0))[..., None, :]
    return np.pad(points, [(0, 0)] * (points.ndim - 1) + [(0, n_dims - points.shape[-1])])


def path_coordinates(dissimilarities: Floats, n_dims: int) -> Floats:
    """A classical map of the shortest paths from some pivots through the known pairs (Brandes and Pich 2007)."""
    n, known = count_objects(dissimilarities), np.flatnonzero(~np.isnan(dissimilarities))
    graph = scipy.sparse.csr_array((dissimilarities[known] + 1e-300, pair_of(known, n)), (n, n))
    graph, pivots = graph + graph.T, np.linspace(0, n - 1, min(n, 40)).astype(int)
    groups = [pivots[part] for part in chunks(len(pivots), 10_000_000 // len(known))]  # The search holds the GIL.
    paths = np.vstack([scipy.sparse.csgraph.dijkstra(graph, True, group) for group in tracked(groups, "")]).T
    squares = np.minimum(paths, paths[np.isfinite(paths)].max()) ** 2
    squares -= squares.mean(axis=0)
    vectors, values, _ = np.linalg.svd(squares - squares.mean(axis=1, keepdims=True), full_matrices=False)
    return np.pad(vectors * np.sqrt(values), ((0, 0), (0, n_dims)))[:, :n_dims]


class ImplicitProducts:
    """The scalar products of condensed dissimilarities, known only by what they do to a vector."""

    def __init__(self, values: Floats, precision: DTypeLike = float) -> None:
        self._values, self._n = read_only(values.astype(precision, copy=False)), count_objects(values)
        self._parts = row_blocks(self._n, 1 if self._n < 1000 else 2 if self._n < 4000 else 8)
        self.mean_squares = self._times_squares(np.full(self._n, 1 / self._n))

    def leading(self, count: int, tolerance: float) -> tuple[Floats, Floats]:
        """The largest eigenvalues, falling, and their vectors."""
        return self._largest(self._times, count, tolerance)

    def lowest(self, first: float) -> float:
        """The lowest eigenvalue, to about 1% of the `first`."""
        shift = first / self.mean_squares.sum()
        return first - float(self._largest(lambda vector: shift * vector - self._times(vector), 1, 3e-3)[0][0])

    def negative_sum(self, order: Ints) -> float:
        """The size of the negative eigenvalues together, to a few per cent. `order` is that of the random draws.

        The largest eigenvalues are found, and the many small ones estimated by stochastic Lanczos quadrature.
        """
        n, count = self._n, min(30, self._n - 2)
        probes = np.random.default_rng(0).choice([-1.0, 1.0], (11, n))[:, order.argsort()]
        operator = scipy.sparse.linalg.LinearOperator((n, n), self._times, dtype=float)
        large, vectors = scipy.sparse.linalg.eigsh(operator, count, v0=probes[0], tol=0.03)
        small = []
        for probe in probes[1:] - probes[1:] @ vectors @ vectors.T:
            basis, images = [probe / np.linalg.norm(probe)], list[Floats]()
            while len(images) < len(basis):
                images.append(self._times(basis[-1]))
                known = np.vstack([vectors.T, *basis])
                new = images[-1] - known @ images[-1] @ known
                if len(basis) < 14 and np.linalg.norm(new) > 1e-7:
                    basis.append(new / np.linalg.norm(new))
            projected = np.array(basis) @ np.array(images).T
            # The rules of successive orders err to either side, because of the kink at 0.
            rules = [np.linalg.eigh(projected[:k, :k]) for k in range(len(basis) // 2 + 1, len(basis) + 1)]
            small.append(probe @ probe * np.mean([weights[0] ** 2 @ nodes.clip(None, 0) for nodes, weights in rules]))
        return float(-(large.clip(None, 0).sum() + np.mean(small)) * self.mean_squares.sum())

    def _largest(self, product: Callable[[Floats], Floats], count: int, tolerance: float) -> tuple[Floats, Floats]:
        operator = scipy.sparse.linalg.LinearOperator((self._n, self._n), product, dtype=float)
        start, size = np.random.default_rng(0).normal(size=self._n), 2 * count + 8
        values, vectors = scipy.sparse.linalg.eigsh(operator, count, which="LA", v0=start, ncv=size, tol=tolerance)
        return values[::-1] * self.mean_squares.sum(), vectors[:, ::-1]

    def _times(self, vector: Floats) -> Floats:
        """The product, scaled to be free of units, since ARPACK's tolerance has an absolute floor."""
        image = self._times_squares(vector.ravel() - vector.mean()) / self.mean_squares.sum()
        return (image.mean() - image) / 2

    def _times_squares(self, vector: Floats) -> Floats:
        out = np.zeros((len(self._parts), self._n))
        run(lambda k: times_squares(self._values, *self._parts[k], vector, out[k]), range(len(out)))
        return out.sum(axis=0)
