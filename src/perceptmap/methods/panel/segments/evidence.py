"""The two questions on groups, put to judges' views."""

from typing import Literal, NamedTuple

import numpy as np

from perceptmap.base import FEWEST_PEOPLE
from perceptmap.compute import Floats, Ints
from perceptmap.data.kinds import FREE_SORTING, PAIRWISE
from perceptmap.methods.panel.answers import Answers
from perceptmap.methods.statistics import LEVEL
from perceptmap.methods.statistics.groups import gap_test, shared_p, structure_of
from perceptmap.methods.statistics.means import centred_on_seen

from .departures import Departures
from .dependence import Dependence, Pattern
from .opposition import opposition_p
from .sortings import sorting_pattern

# forced: as many segments as were asked for. distinct: a gap parts them. opposed: they also use one map in opposite
# directions. continuum: judges share a pattern of disagreement, with no gap. limited: only a gap could have shown.
# untested: nothing could.
Verdict = Literal["forced", "distinct", "opposed", "continuum", "none", "limited", "untested"]

# The nulls of these two tests are approximate. Their p-values are multiplied by the only constants that were tuned, so
# that with the test of a gap they find disagreement in at most 5% of undivided panels.
_PATTERN_FACTOR, _PAIRED_FACTOR, _OPPOSITION_FACTOR = 2, 3, 50
_MOST_OBJECTS = 40  # The pattern is sought among a sample of more, since its test is cubic in them.


class Evidence(NamedTuple):
    """A verdict, with the p-values of "judges disagree only by noise" and "there is no gap between them"."""

    verdict: Verdict
    p: float = np.nan
    gap_p: float = np.nan
    groups: Ints | None = None  # if there is a gap
    scores: Floats | None = None  # along the continuum, if there is one
    opposed: bool = False  # Some judges show the map reversed.


def evidence(answers: Answers, views: Floats, rng: np.random.Generator) -> Evidence:
    """Judges differ in a shared way if they displace objects in a pattern, reverse the map, or leave a gap."""
    fewest_objects = 6 if answers.kind in (FREE_SORTING, PAIRWISE) else 3
    if len(views) < 2 * FEWEST_PEOPLE or np.median(answers.seen.sum(axis=1)) < fewest_objects:
        return Evidence("untested")
    departures = Departures(views, answers.seen)
    if np.abs(departures.shapes).max() < 1e-6 and departures.gains.min() > 0:
        return Evidence("none", 1.0, 1.0)
    pattern = _pattern(answers, departures, views, rng)
    pattern_p = pattern.p * (_PAIRED_FACTOR if answers.kind is PAIRWISE else _PATTERN_FACTOR) if pattern else 1.0
    opposed_p = _OPPOSITION_FACTOR * opposition_p(departures)
    places = departures.places(with_gains=(opposed := opposed_p <= LEVEL))
    gaps = gap_test(places, rng)
    p = min(shared_p(pattern_p, gaps.p), opposed_p)
    match structure_of(p, gaps.p):
        case "groups":
            return Evidence("opposed" if opposed and gaps.groups.max() == 1 else "distinct", p, gaps.p, gaps.groups)
        case "continuum":
            scores = pattern.scores if pattern and not opposed else places[:, 0]
            return Evidence("continuum", p, gaps.p, scores=scores, opposed=opposed)
    return Evidence("none", p, gaps.p) if pattern else Evidence("limited", gap_p=gaps.p)


def _pattern(answers: Answers, departures: Departures, views: Floats, rng: np.random.Generator) -> Pattern | None:
    """None where a judge's own transform of the map leaves too little to show one."""
    some = _some_objects(answers, rng)
    if answers.kind is FREE_SORTING:
        together = answers.distances[:, some][:, :, some] == 0
        return sorting_pattern(np.where(answers.seen[:, some], together.argmax(axis=2), -1), rng)
    if np.median(departures.dof) < 2 or np.abs(departures.shifts).max() < 1e-6:
        return None
    if len(some) < views.shape[1]:
        departures = Departures(centred_on_seen(views[:, some], answers.seen[:, some]), answers.seen[:, some])
    return Dependence(departures).pattern(rng)


def _some_objects(answers: Answers, rng: np.random.Generator) -> Ints:
    """All, or a sample of which a judge has seen about `_MOST_OBJECTS`."""
    n_objects, share = answers.seen.shape[1], _MOST_OBJECTS / np.median(answers.seen.sum(axis=1))
    return np.arange(n_objects) if share >= 1 else np.sort(rng.permutation(n_objects)[: int(share * n_objects)])
