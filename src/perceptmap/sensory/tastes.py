"""Segments of taste: judges who like the same objects, and whether they are groups or parts of a continuum."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
import scipy

from ..base import FEWEST_PEOPLE, Record
from ..compute import DEFAULT_SEED, Bools, Floats, Ints, generator, sampled
from ..data import canonical_order, check_count
from ..inference import LEVEL
from ..inference.means import ObjectMeans
from .kmeans import kmeans, nearest
from .scores import Scores, about_own_mean, dot, filled, ratio

_MOST_SEGMENTS = 5
_DRAWS = 20  # of each null, and of the bootstrap
_STARTS = 40
_SAMPLE = 600  # judges, for all but the last fit


@dataclass(frozen=True, eq=False)
class Tastes(Record):
    """Judges divided by what they like.

    Attributes
    ----------
    membership : Series
        Each judge's segment, from 1, largest first. Missing for one who liked all objects alike.
    segments : DataFrame
        By segment: `judges`, `share` of the weight, and `stability`, the mean overlap (Jaccard) with its best match
        when the judges are resampled. Over 0.75 is stable, and under 0.6 is not.
    means : DataFrame
        Mean liking, objects by segments. NaN where fewer than five judges gave one.
    explained, explained_shuffled : float
        The share of the differences in taste that the segments hold, and what as many would hold if each object's
        scores were shuffled over the judges.
    p_shuffled, p_continuum : float
        Tests of "tastes differ no more than shuffled scores do" and "tastes fill their range without gaps".
    """

    membership: pd.Series
    segments: pd.DataFrame
    means: pd.DataFrame
    explained: float
    explained_shuffled: float
    p_shuffled: float
    p_continuum: float

    @property
    def structure(self) -> Literal["groups", "continuum", "none"]:
        """Distinct groups, a continuum that the segments cut up, or no pattern that shuffled scores lack."""
        return "none" if self.p_shuffled > LEVEL else "groups" if self.p_continuum <= LEVEL else "continuum"


def taste_segments(
    liking: pd.DataFrame,
    weights: pd.Series | None = None,
    *,
    n_segments: int | Literal["auto"] = "auto",
    seed: int = DEFAULT_SEED,
) -> Tastes | None:
    """Divide judges by k-means of their liking, less each one's own level and spread.

    Parameters
    ----------
    liking : DataFrame of shape (n_judges, n_objects)
        Higher is better liked. NaN is missing.
    weights : Series, default=None
        Survey weights by judge.
    n_segments : int or "auto", default="auto"
        "auto" is the number of distinct groups, up to five, or two if tastes form a continuum.
    seed : int, default=DEFAULT_SEED
        Seed of the starts, the nulls and the bootstrap.

    Returns
    -------
    Tastes or None
        None if there are fewer than three objects, or the judges do not part into segments of at least five.

    Examples
    --------
    >>> import numpy as np, pandas as pd
    >>> sides = np.outer([1] * 30 + [-1] * 20, [2, 1, 0, -1, -2])
    >>> tastes = taste_segments(pd.DataFrame(5 + sides + np.random.default_rng(0).normal(size=(50, 5))))
    >>> tastes.segments["judges"].tolist(), tastes.structure
    ([30, 20], 'groups')
    """
    if n_segments != "auto":
        check_count("n_segments", n_segments, 2, 12, ", or auto")
    judges, objects = liking.index.rename("judge"), liking.columns.rename("object")
    given = np.ones(len(judges)) if weights is None else weights.reindex(judges).to_numpy(float)
    values = liking.to_numpy(float, na_value=np.nan)[None]
    return tastes_of(Scores(values, given, pd.RangeIndex(1), judges, objects), n_segments, seed)


def tastes_of(liking: Scores, n_segments: int | Literal["auto"], seed: int) -> Tastes | None:
    """`taste_segments` of scores."""
    if len(liking.objects) < 3:
        return None
    people, columns = canonical_order(liking.judges), canonical_order(liking.objects)
    values, given = liking.values[0][people][:, columns], liking.weights[people]
    usable = (np.fmax.reduce(values, axis=1) > np.fmin.reduce(values, axis=1)) & (given > 0)
    if usable.sum() < 2 * FEWEST_PEOPLE:
        return None
    values, w = values[usable], given[usable] / given[usable].mean()
    seen, scores = 1.0 * ~np.isnan(values), filled(values)
    rows, sample = _standardized(scores, seen, w), sampled(len(w), _SAMPLE, seed)
    rng, mask = generator(seed, "tastes"), None if seen.all() else seen
    if not dot(rows, rows).mean() > 1e-12:
        return None

    def means_of(judges: Bools | Ints) -> Floats:
        if mask is None:
            return w[judges] @ values[judges] / w[judges].sum()
        return ObjectMeans(values[judges, :, None], w[judges]).values[:, 0]

    count, p_continuum = _gaps(about_own_mean(scores[sample] - filled(means_of(sample)), seen[sample]), n_segments, rng)
    while (centres := _centres(rows, w, mask, sample, count, rng)) is None:
        if count == 2 or n_segments != "auto":
            return None
        count, p_continuum = count - 1, 1.0  # The gap only set a few outliers apart.
    labels, names = nearest(rows, centres, mask), pd.RangeIndex(1, count + 1, name="segment")
    segments = labels == np.arange(count)[:, None]
    means = np.where(segments @ seen >= FEWEST_PEOPLE, [*map(means_of, segments)], np.nan).T
    stability = _stability(rows[sample], w[sample], None if mask is None else mask[sample], labels[sample], count, rng)
    sizes = {"judges": np.bincount(labels), "share": np.bincount(labels, w) / w.sum(), "stability": stability}
    left, members = rows - centres[labels] * seen, np.zeros(len(people), np.int64)
    members[people[usable]] = labels + 1
    return Tastes(
        pd.Series(pd.arrays.IntegerArray(members, members == 0), liking.judges, name="segment"),
        pd.DataFrame(sizes, names, copy=False),
        pd.DataFrame(means[columns.argsort()], liking.objects, names),
        float(1 - w @ dot(left, left) / (w @ dot(rows, rows))),
        *_shuffled(scores[sample], w[sample], seen[sample], count, rng),
        p_continuum,
    )


def _standardized(values: Floats, seen: Floats, weights: Floats) -> Floats:
    """Each judge's scores with mean 0 and variance 1, less the panel's mean of these."""
    rows = about_own_mean(values, seen)
    rows *= filled(np.sqrt(ratio(seen.sum(axis=-1) - 1, dot(rows, rows))))[..., None]
    return about_own_mean(rows - filled(ratio(weights @ rows, weights @ seen))[..., None, :], seen)


def _centres(
    rows: Floats, weights: Floats, seen: Floats | None, sample: Ints, count: int, rng: np.random.Generator
) -> Floats | None:
    """Those of the best partition found whose segments are large enough to report, the largest first."""
    starts, known = rng.random((1, _STARTS, count)), None if seen is None else seen[sample]
    found, explained = kmeans(rows[None, sample], weights[None, sample], known, starts, 50)
    for start in np.unique(-explained[0].round(8), return_index=True)[1]:
        centres = kmeans(rows[None], weights[None], seen, found[:, [start]], 100)[0][0, 0]
        labels = nearest(rows, centres, seen)
        if np.bincount(labels, minlength=count).min() >= FEWEST_PEOPLE:
            return centres[np.argsort(-np.bincount(labels, weights), kind="stable")]
    return None


def _gaps(residuals: Floats, n_segments: int | Literal["auto"], rng: np.random.Generator) -> tuple[int, float]:
    """The number of segments, and the p of a continuum.

    k groups lie in k - 1 dimensions. So on that many principal axes, k-means of the judges is compared with k-means of
    an evenly filled box, the flattest that one mode can be, with the same variances. Scores are not standardized here,
    since that alone would push a continuum out to two poles.
    """
    n = len(residuals)
    places, spreads, _ = np.linalg.svd(residuals - residuals.mean(axis=0), full_matrices=False)
    spreads = spreads[spreads > 1e-9 * spreads[0]] / (spreads[0] or 1.0)
    if not len(spreads):
        return 2 if n_segments == "auto" else n_segments, 1.0
    places = (places * np.sign(np.sum(places**3, axis=0)))[:, : len(spreads)] * spreads
    most = int(np.clip(n // (2 * FEWEST_PEOPLE), 2, min(_MOST_SEGMENTS, len(spreads) + 1)))
    counts, gaps, p = range(2, most + 1) if n_segments == "auto" else [n_segments], [], []
    for count in counts:
        data = places[None, :, : count - 1]
        fits = _tightness(np.concatenate([data, _boxes(data, _DRAWS, rng)]), count, rng)
        if 1e-4 < (own := _beyond(fits)) < 0.1:  # A close call should not turn on the seed.
            fits = np.r_[fits, _tightness(_boxes(data, 5 * _DRAWS, rng), count, rng)]
            own = _beyond(fits)
        gaps.append(fits[0] - fits[1:].mean())
        p.append(min(own * len(counts), 1.0))
    return counts[int(np.argmax(gaps)) if min(p) <= LEVEL else 0], min(p)


def _boxes(like: Floats, count: int, rng: np.random.Generator) -> Floats:
    boxes = rng.random((count, *like.shape[1:]))
    boxes -= boxes.mean(axis=1, keepdims=True)
    return boxes * (np.linalg.norm(like, axis=1) / np.sqrt(np.einsum("dnk,dnk->dk", boxes, boxes)))[:, None]


def _tightness(tables: Floats, count: int, rng: np.random.Generator) -> Floats:
    return -np.log((1 - _explained(tables, np.ones(tables.shape[1]), count, rng)).clip(1e-12))


def _shuffled(
    values: Floats, weights: Floats, seen: Floats, count: int, rng: np.random.Generator
) -> tuple[float, float]:
    """What segments explain when each object's scores are shuffled over its judges, and a test of such scores.

    Its statistic is how far the variance of tastes gathers in a few directions: the sum of their squared shares.
    """
    own = about_own_mean(values, seen)
    order = np.argsort(rng.random((_DRAWS, *seen.T.shape)) - seen.T, axis=2)
    tables: Floats = np.empty(order.shape)
    np.put_along_axis(tables, order, np.take_along_axis(own.T, np.argsort(-seen.T, axis=1, kind="stable"), 1), 2)
    tables = _standardized(np.concatenate([own[None], np.swapaxes(tables, 1, 2)]), seen, weights)
    explained = _explained(tables[1:6], weights, count, rng, None if seen.all() else seen)
    narrow = tables if seen.shape[0] > seen.shape[1] else np.swapaxes(tables, 1, 2)
    products = np.swapaxes(narrow, 1, 2) @ narrow
    gathered = np.einsum("dkl,dkl->d", products, products) / np.einsum("dkk->d", products).clip(1e-12) ** 2
    return float(explained.mean()), _beyond(np.log(gathered.clip(1e-12)))


def _explained(
    tables: Floats, weights: Floats, count: int, rng: np.random.Generator, seen: Floats | None = None
) -> Floats:
    """The share of each centred table that a short k-means explains. Data and null get the same search."""
    explained = kmeans(tables, weights[None], seen, rng.random((len(tables), 3, count)), 6)[1]
    return filled(ratio(explained.max(axis=1), dot(tables, tables) @ weights))


def _beyond(statistics: Floats) -> float:
    """The p of the first value as one more draw from the normal distribution of the others."""
    null = statistics[1:]
    t = (statistics[0] - null.mean()) / max(null.std(ddof=1) * np.sqrt(1 + 1 / len(null)), 1e-9)
    return float(scipy.special.stdtr(len(null) - 1, -t))


def _stability(
    rows: Floats, weights: Floats, seen: Floats | None, labels: Ints, count: int, rng: np.random.Generator
) -> Floats:
    """Each segment's mean overlap with its best match among those of a bootstrap sample (Hennig 2007)."""
    draws = rng.multinomial(len(rows), np.full(len(rows), 1 / len(rows)), _DRAWS) * weights
    centres, explained = kmeans(rows[None], draws, seen, rng.random((_DRAWS, 5, count)), 8)
    again = nearest(rows, centres[np.arange(_DRAWS), explained.round(8).argmax(axis=1)], seen)
    shared = (np.eye(count)[labels].T * weights) @ np.eye(count)[again]
    either = shared.sum(axis=1, keepdims=True) + shared.sum(axis=2, keepdims=True) - shared
    return filled(ratio(shared, either)).max(axis=2).mean(axis=0)
