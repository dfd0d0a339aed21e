"""Penalty analysis: the liking that is lost where a just-about-right scale is off."""

import numpy as np
import pandas as pd

from perceptmap.base import FEWEST_PEOPLE
from perceptmap.compute import Floats
from perceptmap.methods.sensory.anova import TwoWayAnova
from perceptmap.methods.sensory.scores import Scores, crossed, filled, ratio
from perceptmap.methods.statistics import holm, two_sided_p

from .drivers import lift

COMMON = 0.2  # By custom, a complaint is acted on if a fifth of the answers make it.
SIDES = pd.Index(["too little", "too much"], name="side")
_MEASURES = pd.Index(["share", "mean_drop", "penalty", "p", "p_adjusted"])


def penalty_tables(scales: Scores, liking: TwoWayAnova) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The penalties of all objects pooled, and of each object. The values of `scales` are `sides`."""
    weights, y = scales.weights, filled(liking.scores.values)
    answers = _answers(scales.values, liking.scores)
    off, right, _ = answers
    # Each object's sums; the same of liking less the judge's own level; and last the sums over all objects.
    plain, beyond_level = _sums(answers, weights, np.stack([y, y if liking.monadic else liking.residuals]))
    drops = _drops(*np.concatenate([plain, beyond_level, plain.sum(axis=-1, keepdims=True)], axis=-1))
    count = len(scales.objects)
    each, own, overall = drops[..., :count], drops[..., count:-1], drops[..., -1]

    people = np.minimum(off.any(axis=2).sum(axis=1), right.any(axis=2).sum(axis=1))
    overall[1:, people < FEWEST_PEOPLE] = np.nan
    pooled = _with_adjusted(overall, lift(off, y, off + right, weights, liking.monadic)[1])
    by_object = _with_adjusted(each, np.where(own[1] > 0, own[3], 1.0))
    return (
        pd.DataFrame(pooled, crossed(scales.attributes, SIDES), _MEASURES),
        pd.DataFrame(by_object, crossed(scales.objects, scales.attributes, SIDES), _MEASURES),
    )


def _answers(sided: Floats, liking: Scores) -> Floats:
    """For each attribute and side, 1 for: an answer on that side, one just right, and any that comes with a liking."""
    sided = np.repeat(np.where(np.isnan(liking.values), np.nan, sided), 2, axis=0)
    side = np.tile([-1, 1], len(sided) // 2)[:, None, None]
    return np.array([sided == side, sided == 0, ~np.isnan(sided)], float)


def _sums(answers: Floats, weights: Floats, likings: Floats) -> Floats:
    """(likings, sums, answers, complaints, objects): the sums over judges that `_drops` takes."""
    w = np.broadcast_to(weights[:, None], likings.shape)
    terms = np.concatenate([np.ones(w.shape), w, w**2, w * likings, w * likings**2], axis=1)
    by_object = terms.reshape(-1, *terms.shape[2:]).transpose(2, 0, 1) @ answers.reshape(-1, *terms.shape[2:]).T
    return by_object.transpose(1, 2, 0).reshape(*terms.shape[:2], *answers.shape[:2], -1)


def _drops(counts: Floats, totals: Floats, squared_weights: Floats, sums: Floats, squares: Floats) -> Floats:
    """The share, mean drop, penalty, and t test of pooled variance at the effective sizes. Rows are the `_answers`."""
    share = ratio(totals[0], totals[2] * (counts[2] >= FEWEST_PEOPLE))
    sizes, means = ratio(totals[:2] ** 2, squared_weights[:2]), ratio(sums[:2], totals[:2])
    variances, dof = (ratio(squares[:2], totals[:2]) - means**2).clip(0), sizes.sum(axis=0) - 2
    error = np.sqrt(ratio((sizes * variances).sum(axis=0), dof) * (1 / sizes).sum(axis=0))
    drop = np.where(counts[:2].min(axis=0) >= FEWEST_PEOPLE, means[1] - means[0], np.nan)
    return np.array([share, drop, share * drop, two_sided_p(ratio(drop, error), dof)])


def _with_adjusted(drops: Floats, within_judges: Floats) -> Floats:
    """Rows of `_MEASURES`. The last tests that a common complaint costs liking, also beyond each judge's own level."""
    share, drop, _, textbook = drops
    p = np.maximum(textbook, within_judges)
    one_sided = np.where(drop > 0, p / 2, 1 - p / 2)
    adjusted = np.maximum(holm(np.where(share >= COMMON, one_sided, np.nan)), textbook)
    return np.array([*drops, adjusted]).T.reshape(-1, len(_MEASURES))
