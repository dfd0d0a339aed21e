"""Each judge's residuals from the consensus map."""

from functools import cached_property

import numpy as np

from perceptmap.compute import Bools, Floats
from perceptmap.methods.statistics.groups import leading_patterns
from perceptmap.methods.statistics.means import ObjectMeans

_FEATURES = 3
_REAL_AXIS = 0.08  # An axis with less of the common map is not allowed for, until there are many judges.


class Departures:
    """Judges' views, at one size, along the two or three features that carry most.

    A judge may stretch, turn or reverse the common map: that is their *transform*. What is left is their
    *displacement* of single objects. Arrays are (judges, objects, features), and 0 for objects not seen.
    """

    def __init__(self, views: Floats, seen: Bools) -> None:
        self.seen, counts = seen, seen.sum(axis=1)
        self._sizes = np.einsum("jia,jia->j", views, views)
        self._scales = self._scales_of(self._sizes)
        views = views / self._scales[:, None, None]
        flat, means = views.reshape(-1, views.shape[2]), self._means(views)
        # Opposed groups cancel in the means. The judges' own variation then has as much say as the means' noise.
        products = seen.sum(axis=0).mean() * means.T @ means / len(means) + flat.T @ flat / counts.sum()
        features = np.linalg.eigh(products)[1][:, : -_FEATURES - 1 : -1]
        views, means = views @ features, means @ features
        spreads = np.linalg.svd(means, compute_uv=False)
        noise = ((views - self.centred(means)) ** 2).sum() / len(spreads) / (counts - 1).sum().clip(1)
        edge = noise * len(means) / counts.sum() * (np.sqrt(len(means) - 1) + np.sqrt(len(spreads))) ** 2
        signal = (spreads**2 - edge).clip(0)
        n_axes = int((signal > _REAL_AXIS * min(np.sqrt(60 / len(views)), 1) * signal.sum()).sum())
        n_features = max(int((signal > 0).sum()), 2)
        self.views, self.common = views[..., :n_features], means[:, :n_features]
        self.expected = self.centred(self.common)
        self.departures = self.views - self.expected
        self.axes = np.linalg.svd(self.common, False)[0][:, : min(n_axes, max(int(np.median(counts)) - 3, 2))]
        self.dof = (counts - 1 - self.axes.shape[1]).clip(0)  # of each judge's displacements, for each feature

    def centred(self, points: Floats) -> Floats:
        """One map over each judge's own objects."""
        shares = self.seen / self.seen.sum(axis=1, keepdims=True).clip(1)
        return (points - (shares @ points)[:, None]) * self.seen[..., None]

    def without_transforms(self, views: Floats) -> Floats:
        """(judges, objects, any) less each judge's level and their best transform of the common map."""
        bases = self.bases.astype(views.dtype)
        return views - bases @ (bases.transpose(0, 2, 1) @ views)

    @cached_property
    def bases(self) -> Floats:
        """For each judge, or one for all if all saw everything: an orthonormal basis of the constant and the axes."""
        seen = self.seen[:1] if self.seen.all() else self.seen
        vectors, spreads, _ = np.linalg.svd(np.c_[np.ones(len(self.axes)), self.axes] * seen[..., None], False)
        return vectors * (spreads > 1e-9)[:, None] * seen[..., None]

    @cached_property
    def gains(self) -> Floats:
        """How strongly each judge shows the common map, with a mean of about 1."""
        sizes = (self.expected**2).sum(axis=(1, 2))
        if not self.axes.size:
            return np.ones(len(sizes))
        return 1 + (self.departures * self.expected).sum(axis=(1, 2)) / (sizes + 0.01 * sizes.mean())

    @cached_property
    def shapes(self) -> Floats:
        """Departures apart from each judge's gain."""
        return self.views - self.gains[:, None, None] * self.expected

    @cached_property
    def shifts(self) -> Floats:
        """The displacements, as they are."""
        return self.without_transforms(self.shapes)

    @cached_property
    def displacements(self) -> Floats:
        """Weighted for a test: no judge's are far larger than is typical, and those of a clear judge count for more."""
        sizes = (self.shifts**2).sum(axis=(1, 2)) / self.dof.clip(1)
        typical = np.median(sizes[self.dof > 0]) if self.dof.any() else 1.0
        weights = np.abs(self.gains).clip(0.3, 1.5) / (np.maximum(sizes, typical) + 1e-12)
        return self.shifts * np.sqrt(weights)[:, None, None]

    def places(self, *, with_gains: bool) -> Floats:
        """(judges, patterns): how far each judge goes in the leading patterns of their shapes, or of all departures."""
        values = self.departures if with_gains else self.shapes
        patterns, reach = leading_patterns(values, self.seen)
        factors = self._scale_correction(patterns[0])[:, None]
        scores = np.tensordot(values, patterns, ((1, 2), (1, 2))) * factors
        if with_gains:  # The correction is to the whole of a view.
            scores += np.tensordot(self.expected, patterns, ((1, 2), (1, 2))) * (factors - np.median(factors))
        return scores / reach

    def _scale_correction(self, pattern: Floats) -> Floats:
        """Bringing judges to one size crowds those at the ends of a strong pattern. These factors undo that."""
        own = self.centred(pattern)
        along = (self.views * own).sum(axis=(1, 2)) ** 2 / (own**2).sum(axis=(1, 2)).clip(1e-9)
        return self._scales / self._scales_of((self._sizes - along * self._scales**2).clip(1e-9 * self._sizes))

    def _scales_of(self, sizes: Floats) -> Floats:
        squares = sizes / (self.seen.sum(axis=1) - 1).clip(1)
        return np.sqrt(squares + np.median(squares) / 4 + 1e-300)

    def _means(self, views: Floats) -> Floats:
        if self.seen.all():
            return views.mean(axis=0)
        means = ObjectMeans(np.where(self.seen[..., None], views, np.nan), np.ones(len(views))).values
        return np.nan_to_num(means - np.nanmean(means, axis=0))
