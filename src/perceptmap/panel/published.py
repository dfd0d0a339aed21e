"""Segments, regions and tests exactly as Cardoso-Junior and Scarpel published them."""

import numpy as np
import scipy

from ..alignment.stack import Consensus, Stack, centred
from ..clustering.kmeans import kmeans
from ..compute import Floats, Ints, Seeds, child_seeds, chunks, run
from ..inference import LEVEL, resampled_weights
from .regions import Uncertainty, judge_bases
from .segments import Segmentation, by_size, candidate_counts, index_table, judge_sample


def published_segments(fit: Consensus, weights: Floats, wanted: int | None, seed: int) -> Segmentation:
    """k-means on the aligned maps, with the k of 2 or more that most indices prefer; the silhouette breaks ties."""
    features = np.where(np.isnan(fit.aligned), fit.points, fit.aligned).reshape(len(weights), -1)
    distinct = len(np.unique(features.round(7), axis=0))
    counts = [k for k in candidate_counts(len(weights), wanted) if k <= distinct]
    partitions = {k: by_size(kmeans(features, k, 10, seed), weights) for k in counts}
    sample = judge_sample(len(weights), seed)
    indices = index_table(features[sample], {k: labels[sample] for k, labels in partitions.items()})
    if wanted is None and "k-means" in indices.index:
        table = indices.loc["k-means"]
        by_connectivity, by_dunn = table["connectivity"].argmin(), table["dunn"].argmax()
        wanted = int(table.index[int(by_dunn if by_connectivity == by_dunn else table["silhouette"].argmax())])
    return Segmentation(partitions.get(wanted or 1, np.zeros(len(weights), np.int64)), indices, np.nan)


def plain_regions(stack: Stack, aligned: Floats, labels: Ints, n_boot: int, seed: int) -> Uncertainty:
    """The covariance of resampled means of the aligned maps, with a chi-squared limit."""
    k, q = labels.max() + 1, aligned.shape[2]
    bases = judge_bases(stack, labels, k)[0]
    covariances = np.stack(
        [
            _covariances(aligned[labels == g], stack.weights[labels == g], child_seeds(seed, f"plain {g}", n_boot))
            for g in range(k)
        ]
    )
    covariances[bases <= q] = np.nan
    return Uncertainty(covariances, np.where(bases > q, scipy.special.chdtri(q, LEVEL), np.nan))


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
