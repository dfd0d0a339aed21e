"""Tests of one group of judges against two groups, or a continuum."""

from typing import Literal, NamedTuple

import numpy as np
import scipy

from perceptmap.base import FEWEST_PEOPLE
from perceptmap.compute import Bools, Floats
from perceptmap.methods.statistics.kmeans.reweighted import lloyd
from perceptmap.methods.statistics.means import centred_on_seen

from .continuum import is_gradual, reweighting
from .departures import Departures
from .dependence import Dependence
from .gaps import separation, upper_side, valley_p
from .lines import candidate_lines
from .opposition import is_tail, opposed
from .partition import line_between

# forced: as many segments as were asked for. distinct: a valley parts them. opposed: they use one map in opposite
# directions. overlapping: they share a pattern, which a continuum could give too. limited: only sharply opposed groups
# could have shown. untested: none could.
Verdict = Literal["forced", "distinct", "opposed", "overlapping", "continuum", "none", "limited", "untested"]
# own: each object has its own. paired: one belongs to two objects, as a rated dissimilarity's does. joint: objects jump
# together, as in a sorting.
Errors = Literal["own", "paired", "joint"]

_VALLEY = 0.01  # the level of its test
_HINT = 0.35  # A pattern with a larger p-value is not looked at.
# A pattern's normal score and this share of the judges' separation must add to enough. In a small panel, and where one
# error belongs to two objects, noise passes for a pattern more often.
_SHARE, _ENOUGH, _ENOUGH_IF_DOUBTFUL, _SMALL = 0.6, 2.9, 3.5, 20
# Large transforms leak into the displacements. A pattern with under this share of their variance has this p at best.
_LEAK, _LEAKED_P = 0.25, 0.15
_MOST_OBJECTS = 40  # The pattern is sought among a sample of more, since its test is cubic in them.


class Evidence(NamedTuple):
    """A verdict, with the p-value of the test for a shared pattern."""

    verdict: Verdict
    p: float = np.nan
    scores: Floats | None = None  # by judge, along the line that parts the groups or is the continuum


def evidence(views: Floats, seen: Bools, errors: Errors, rng: np.random.Generator) -> Evidence:
    """Groups show as a valley between them, as opposite uses of one map, or as a shared pattern that is no continuum.

    The pattern is evidence only so far as a judge's `errors` on different objects could be independent.
    """
    if len(seen) < 2 * FEWEST_PEOPLE or np.median(seen.sum(axis=1)) < (3 if errors == "own" else 6):
        return Evidence("untested")
    found, p, pattern = Departures(views, seen), np.nan, None
    if np.abs(found.shapes).max() < 1e-6 and found.gains.min() > 0:
        return Evidence("none", 1.0)
    if errors != "joint" and np.median(found.dof) >= 2 and np.abs(found.shifts).max() > 1e-6:
        pattern = Dependence(_among_some(found, views, rng))
        p = pattern.p_value(rng)
    for scores in (lines := candidate_lines(found)):
        if valley_p(scores, FEWEST_PEOPLE, rng) <= _VALLEY:
            return Evidence("distinct", p, scores)
    if (wrong := opposed(found)) is not None and FEWEST_PEOPLE <= wrong.sum() <= len(seen) - FEWEST_PEOPLE:
        return Evidence("overlapping" if is_tail(found, wrong) else "opposed", p, 1.0 * wrong)
    places = reweighting(found)
    if pattern and p < _HINT:
        verdict, scores = _along_pattern(found, pattern.scores, rng)
        alike = [line for line in lines if abs(np.corrcoef(line, scores)[0, 1]) > 0.5]
        apart = max(0, *(separation(line, FEWEST_PEOPLE, rng) for line in [scores, *alike]))
        needed = _ENOUGH if len(seen) >= _SMALL and errors == "own" else _ENOUGH_IF_DOUBTFUL
        leaked = places is not None and scores.var() < _LEAK * places.var()
        if _SHARE * apart - scipy.special.ndtri(max(p, _LEAKED_P * leaked)) > needed:
            return Evidence(verdict, p, scores)
    if places is not None:
        return Evidence("continuum", p, places)
    return Evidence("limited" if np.isnan(p) else "none", p)


def _among_some(departures: Departures, views: Floats, rng: np.random.Generator) -> Departures:
    """The departures on a sample of the objects, of which a judge has seen about `_MOST_OBJECTS`."""
    if (share := _MOST_OBJECTS / np.median(departures.seen.sum(axis=1))) >= 1:
        return departures
    some = np.sort(rng.permutation(views.shape[1])[: int(share * views.shape[1])])
    seen = departures.seen[:, some]
    return Departures(centred_on_seen(views[:, some], seen), seen)


def _along_pattern(departures: Departures, scores: Floats, rng: np.random.Generator) -> tuple[Verdict, Floats]:
    """Groups, unless the judges are spread along the pattern as a continuum would be."""
    n, start = len(scores), upper_side(scores, FEWEST_PEOPLE).astype(np.int64)
    side = lloyd(departures.displacements.reshape(n, -1), np.ones((1, n)), start[None], 2, 10)[0] > 0
    shifts = departures.without_transforms(departures.departures)
    direction, scores = line_between(shifts.reshape(n, -1), side)
    factors = departures.scale_correction(pattern := direction.reshape(departures.common.shape))
    if valley_p(scores := scores * factors, FEWEST_PEOPLE, rng) <= _VALLEY:
        return "distinct", scores
    own = departures.without_transforms(pattern * departures.seen[..., None])
    leverage = (own**2).sum(axis=(1, 2)).clip(1e-9)
    rest = (shifts - ((shifts * own).sum(axis=(1, 2)) / leverage)[:, None, None] * own) ** 2
    by_feature = rest.sum(axis=(0, 1)) + 1e-300
    noise = factors**2 * rest.sum(axis=(1, 2)) / (departures.dof * pattern.shape[1] - 1).clip(1)
    noise *= (pattern**2).sum(axis=0) @ by_feature / by_feature.mean()
    # A judge who shows the common map strongly would show their group's strongly too.
    gains = departures.gains * factors
    reliability = (1 - noise.mean() / ((departures.expected**2).sum() / n * gains.var() + 1e-300)).clip(0)
    reach = leverage * (gains.mean() + np.sqrt(reliability) * (gains - gains.mean())).clip(1e-3)
    gradual = is_gradual(scores, reach, np.sqrt(noise * leverage))
    return "continuum" if gradual else "overlapping", scores
