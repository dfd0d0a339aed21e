"""One segment, unless there is evidence of more."""

from typing import NamedTuple

import numpy as np

from perceptmap.base import FEWEST_PEOPLE
from perceptmap.compute import Floats, Ints, generator, sampled
from perceptmap.data import axis_signs
from perceptmap.methods.panel.models import Model
from perceptmap.methods.statistics.groups import upper_side
from perceptmap.methods.statistics.kmeans.hartigan import by_size
from perceptmap.methods.statistics.kmeans.reweighted import kmeans, lloyd

from .departures import Departures
from .evidence import Evidence, Verdict, evidence
from .partition import Segments

_SAMPLE = 200  # The evidence is that of at most this many judges, so that a trifle does not divide a large panel.


class Segmentation(NamedTuple):
    """Segments, numbered from 0 by falling size, and the evidence on them."""

    segments: Segments
    verdict: Verdict
    p: float = np.nan  # of "judges disagree only by noise"
    gap_p: float = np.nan
    continuum: Floats | None = None  # each judge's place in standard deviations, if judges differ with no gap


def segment(model: Model, wanted: int | None) -> Segmentation:
    """As many segments as are wanted, or as gaps part."""
    answers, weights, seed = model.answers, model.weights, model.options.seed
    whole = Segments(np.zeros((len(weights), 1, 1)), weights, np.zeros(len(weights), np.int64))
    if wanted == 1:
        return Segmentation(whole, "forced")
    views, rng = model.views, generator(seed, "segments")
    informative = np.flatnonzero(views.any(axis=(1, 2)))
    tested = informative[sampled(len(informative), _SAMPLE, seed)]
    found = evidence(answers.of(tested), views[tested], rng)
    if found.groups is None and found.scores is None and not wanted:
        return Segmentation(whole, found.verdict, found.p, found.gap_p)
    everyone = Departures(views, answers.seen)
    if wanted:
        return Segmentation(_forced(everyone, weights, tested, found, wanted, rng), "forced", found.p, found.gap_p)
    if found.groups is not None:
        segments = _assigned(everyone, weights, tested, found.groups)
        if segments.labels.any() and np.bincount(segments.labels).min() >= FEWEST_PEOPLE:
            return Segmentation(segments, found.verdict, found.p, found.gap_p)
        found = found._replace(scores=1.0 * (found.groups == 0))  # Too few stayed on one side to be described.
    return Segmentation(whole, "continuum", found.p, found.gap_p, _continuum(everyone, tested, found))


def _forced(
    everyone: Departures, weights: Floats, tested: Ints, found: Evidence, count: int, rng: np.random.Generator
) -> Segments:
    """The groups or the two ends that were found, if they are as many; or else those of k-means."""
    parts = found.groups if found.scores is None else upper_side(found.scores).astype(np.int64)
    if parts is not None and (segments := _assigned(everyone, weights, tested, parts)).labels.max() + 1 == count:
        return segments
    labels = kmeans(everyone.departures.reshape(len(weights), -1), weights, count, rng)
    return Segments(everyone.departures, weights, by_size(labels, weights))


def _continuum(everyone: Departures, tested: Ints, found: Evidence) -> Floats:
    """Every judge's place on the pattern that goes with the scores of the tested ones."""
    assert found.scores is not None
    flat = (everyone.departures if found.opposed else everyone.shapes).reshape(len(everyone.seen), -1)
    places = flat @ ((found.scores - found.scores.mean()) @ flat[tested])
    places = (places - places.mean()) / places.std()
    return places * axis_signs(places[:, None])


def _assigned(everyone: Departures, weights: Floats, tested: Ints, parts: Ints) -> Segments:
    """All judges in the segments found among some. Transforms count only as far as they are steady within those."""
    k, n = parts.max() + 1, len(tested)
    shares = (parts == np.arange(k)[:, None]) / np.bincount(parts).clip(1)[:, None]

    def standardized(part: Floats, dof: float) -> Floats:
        flat = part[tested].reshape(n, -1)
        within = ((flat - (shares @ flat)[parts]) ** 2).sum() + 1e-6 * (flat**2).sum() + 1e-9
        return part * np.sqrt(dof / within)

    transforms = everyone.departures - everyone.without_transforms(everyone.departures)
    features = standardized(transforms, n * everyone.axes.shape[1])
    features += standardized(everyone.displacements, everyone.dof[tested].sum())
    flat = features.reshape(len(features), -1)
    centres = shares @ flat[tested]
    nearest = (flat @ centres.T - (centres**2).sum(axis=1) / 2).argmax(axis=1)
    return Segments(features, weights, by_size(lloyd(flat, weights[None], nearest[None], k, 4)[0], weights))
