"""One segment, unless there is evidence of more."""

from typing import NamedTuple

import numpy as np

from perceptmap.base import FEWEST_PEOPLE
from perceptmap.compute import Floats, Ints, generator, sampled
from perceptmap.data import axis_signs
from perceptmap.data.kinds import FREE_SORTING, PAIRWISE
from perceptmap.methods.panel.models import Model
from perceptmap.methods.statistics.kmeans.hartigan import by_size
from perceptmap.methods.statistics.kmeans.reweighted import kmeans, lloyd

from .departures import Departures
from .evidence import Errors, Verdict, evidence
from .gaps import upper_side
from .partition import Segments

_SAMPLE = 200  # The evidence is that of at most this many judges, so that a trifle does not split a large panel.
_MOST_SEGMENTS = 5


class Segmentation(NamedTuple):
    """Segments, numbered from 0 by falling size, and the evidence on them."""

    segments: Segments
    verdict: Verdict
    p: float = np.nan  # of the test for a shared pattern of displacements
    continuum: Floats | None = None  # each judge's place in standard deviations, if judges differ by degree


def segment(model: Model, wanted: int | None) -> Segmentation:
    """As many segments as are wanted, or as the evidence shows."""
    answers, weights, seed = model.answers, model.weights, model.options.seed
    whole = Segments(np.zeros((len(weights), 1, 1)), weights, np.zeros(len(weights), np.int64))
    if wanted == 1:
        return Segmentation(whole, "forced")
    views, seen, rng = model.views, answers.seen, generator(seed, "segments")
    informative = np.flatnonzero(views.any(axis=(1, 2)))
    tested = informative[sampled(len(informative), _SAMPLE, seed)]
    errors: Errors = "joint" if answers.kind is FREE_SORTING else "paired" if answers.kind is PAIRWISE else "own"
    verdict, p, scores = evidence(views[tested], seen[tested], errors, rng)
    if verdict in ("distinct", "opposed", "overlapping") and scores is not None:
        parts, waiting = upper_side(scores, FEWEST_PEOPLE).astype(np.int64), [0, 1]
        while waiting and parts.max() + 1 < (wanted or _MOST_SEGMENTS):
            members = np.flatnonzero(parts == (g := waiting.pop(0)))
            inner = evidence(views[tested[members]], seen[tested[members]], errors, rng)
            if inner.verdict == "distinct" and inner.scores is not None:
                parts[members[upper_side(inner.scores, FEWEST_PEOPLE)]] = parts.max() + 1
                waiting += [g, parts.max()]
        segments = _assigned(Departures(views, seen), weights, tested, parts)
        sizes = np.bincount(segments.labels)
        if len(sizes) == wanted or (not wanted and len(sizes) > 1 and sizes.min() >= FEWEST_PEOPLE):
            return Segmentation(segments, "forced" if wanted else verdict, p)
        verdict, scores = "none", None
    if wanted:
        features = Departures(views, seen).departures
        labels = kmeans(features.reshape(len(views), -1), weights, wanted, rng)
        return Segmentation(Segments(features, weights, by_size(labels, weights)), "forced", p)
    if scores is None:
        return Segmentation(whole, verdict, p)
    shapes = Departures(views, seen).shapes.reshape(len(views), -1)
    places = shapes @ ((scores - scores.mean()) @ shapes[tested])
    places = (places - places.mean()) / places.std()
    return Segmentation(whole, verdict, p, places * axis_signs(places[:, None]))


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
