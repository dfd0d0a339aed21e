"""Segments, regions and tests exactly as Cardoso-Junior and Scarpel published them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import scipy

from perceptmap.compute import Floats, Seeds, child_seeds, chunks, run
from perceptmap.methods.procrustes.stack import centred
from perceptmap.methods.statistics import LEVEL, resampled_weights
from perceptmap.methods.statistics.kmeans.hartigan import by_size, kmeans

from .maps import Mapper, Uncertainty
from .models import Model, Published
from .pair_tests import Members
from .segments import Segmentation, Segments
from .segments.indices import candidate_counts, index_table


def published_segments(model: Published, wanted: int | None) -> tuple[Segmentation, pd.DataFrame]:
    """k-means on the aligned maps, with the k of 2 or more that most indices prefer; the silhouette breaks ties."""
    fit, weights, seed, asked = model.alignment, model.weights, model.options.seed, wanted
    maps = np.where(np.isnan(fit.aligned), fit.points, fit.aligned)
    features = maps.reshape(len(weights), -1)
    distinct = len(np.unique(features.round(7), axis=0))
    counts = [k for k in candidate_counts(len(weights), wanted) if k <= distinct]
    partitions = {k: by_size(kmeans(features, k, 10, seed), weights) for k in counts}
    indices = index_table(features, partitions, seed)
    if wanted is None and "k-means" in indices.index:
        table = indices.loc["k-means"]
        by_connectivity, by_dunn = table["connectivity"].argmin(), table["dunn"].argmax()
        wanted = int(table.index[int(by_dunn if by_connectivity == by_dunn else table["silhouette"].argmax())])
    labels = partitions.get(wanted or 1, np.zeros(len(weights), np.int64))
    return Segmentation(
        Segments(maps, weights, labels), "forced" if asked else "distinct" if labels.any() else "none"
    ), indices


class PaperMapper(Mapper):
    """All is done on the maps as they lie after one alignment."""

    def turned(self, model: Model) -> Floats:
        """A model's map, which needs no turning."""
        return model.points

    def method(self) -> str:
        """How regions were drawn and pairs compared."""
        return (
            (
                f"The 95% regions come from {self.n_boot:,} bootstrap samples of the aligned maps, with a chi-squared "
                "limit. Objects were taken to differ where their regions did not overlap."
            )
            if self.n_boot
            else ""
        )

    def _regions(
        self, models: Sequence[Model], centres: Floats, segments: Segments | None
    ) -> Sequence[Uncertainty | None]:
        """The covariance of resampled means of the aligned maps, with a chi-squared limit."""
        assert isinstance(self.model, Published)
        if not self.n_boot:
            return [None] * len(models)
        regions, q = [], centres.shape[2]
        for g, model in enumerate(models):
            members, seeds = model.weights > 0, child_seeds(model.options.seed, f"plain {g}", self.n_boot)
            covariances = _covariances(self.model.alignment.aligned[members], model.weights[members], seeds)
            drawn = np.where(model.answers.compared[members].sum(axis=0) > q, 1.0, np.nan)
            regions.append((covariances * drawn[:, None, None], drawn * scipy.special.chdtri(q, LEVEL)))
        return regions

    def _p_values(
        self, model: Model, centre: Floats, regions: Uncertainty | None, members: Members | None = None
    ) -> Floats:
        return overlap_p_values(centre, regions[0] if regions else np.full((*centre.shape, centre.shape[1]), np.nan))

    def _adjusted(self, p: Floats) -> Floats:
        return p


def _covariances(aligned: Floats, weights: Floats, seeds: Seeds) -> Floats:
    n, p, q = aligned.shape
    seen, residuals = 1.0 * ~np.isnan(aligned[..., 0]), np.nan_to_num(centred(aligned.reshape(n, -1)))

    def moments(part: slice) -> tuple[Floats, Floats]:
        draws = resampled_weights(weights, seeds[part])
        means = (residuals.T @ draws.T).reshape(p, q, -1) / np.maximum(seen.T @ draws.T, 1e-300)[:, None]
        return means.sum(axis=2), means @ means.transpose(0, 2, 1)

    parts = run(moments, chunks(len(seeds), min(200_000 // n, 1000)), "Resampling")
    sums, products = (np.sum(part, axis=0) for part in zip(*parts))
    return (products - sums[:, :, None] * sums[:, None] / len(seeds)) / (len(seeds) - 1)


def overlap_p_values(centres: Floats, covariances: Floats) -> Floats:
    """For each pair, one minus the level at which its two regions just touch: below 0.05 when they lie apart."""
    first, second = np.triu_indices(len(centres), 1)
    q, drawn = centres.shape[1], ~np.isnan(covariances[first, 0, 0] + covariances[second, 0, 0])
    shapes = np.nan_to_num(covariances) + 1e-14 * np.eye(q)
    whiten = np.linalg.inv(np.linalg.cholesky(shapes))[first]
    ratios, axes = np.linalg.eigh(whiten @ shapes[second] @ whiten.transpose(0, 2, 1))
    gaps = np.einsum("kab,kac,kc->kb", axes, whiten, np.nan_to_num(centres[first] - centres[second]))
    mix = np.linspace(0, 1, 101)[1:-1, None, None]  # The contact function of Perram and Wertheim (1985).
    contact = (mix * (1 - mix) * gaps**2 / (1 - mix + mix * ratios)).sum(axis=2).max(axis=0)
    return np.where(drawn, scipy.special.chdtrc(q, contact), np.nan)
