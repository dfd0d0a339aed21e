"""The banner table: each named group as a column, with means, shares, top-two-box and column letters."""

from dataclasses import dataclass
from itertools import combinations
from string import ascii_uppercase

import numpy as np
import pandas as pd

from perceptmap.base import Record
from perceptmap.compute import Bools, Floats
from perceptmap.methods.statistics import LEVEL, effective_size, holm
from perceptmap.methods.statistics.smoothing import smoothed
from perceptmap.methods.statistics.subsamples import Levels, Sample, difference_p, levels_of

from .scores import Scores, crossed, ratio

ALL_OBJECTS, EVERYONE = "All together", "Total"
SHARE, MEAN, TOP_TWO = "share", "mean", "top two"
_POINTS = range(4, 12)  # of a scale that has a top-two-box


@dataclass(frozen=True, eq=False)
class SubgroupTable(Record):
    """The groups of one variable, side by side.

    Attributes
    ----------
    variable : str
    groups : DataFrame by group
        Its `letter`, its number of `judges`, and their `effective` number. The first row is the total.
    levels : DataFrame by measure, object, attribute and group
        A measure is the "share" who ticked, the "mean", or the share in the "top two" points of the scale. `observed`
        is the plain weighted figure, from a `base` of at least five. `letters` are those of the groups that it really
        exceeds. `smoothed` is steadied by the other groups, with a 95% interval from `low` to `high`. `p_adjusted` is
        the row's least, by Holm's method over every comparison of the measure.
    top_points : Series by attribute
        The highest point of each scale that has a top-two-box.
    """

    variable: str
    groups: pd.DataFrame
    levels: pd.DataFrame
    top_points: pd.Series


def subgroup_table(questions: list[Scores], parts: list[tuple[str, Bools]], variable: str) -> SubgroupTable:
    """The `questions` are of the same judges and objects. Each is on one scale, apart from any ticks."""
    weights, members = questions[0].weights, [own for _, own in parts]
    everyone = [np.full(len(weights), True), *members]
    names = pd.Index([name for name, _ in parts])
    total = EVERYONE if EVERYONE not in names else f"({EVERYONE})"
    groups = pd.DataFrame(
        {
            "letter": ["", *ascii_uppercase[: len(parts)]],
            "judges": np.sum(everyone, axis=1),
            "effective": effective_size(weights, np.column_stack(everyone)),
        },
        pd.Index([total, *names], name="group"),
    )
    tops = pd.concat(map(_top_points, questions))
    tables = {}
    for measure in (SHARE, MEAN, TOP_TWO):
        chosen = [_answers(scores, measure, tops) for scores in questions]
        if attributes := [name for own in chosen for name in own.attributes]:
            objects = pd.Index([ALL_OBJECTS, *questions[0].objects], name="object")
            values = _with_all_objects(np.concatenate([own.values for own in chosen]))
            index = crossed(objects, pd.Index(attributes, name="attribute"), groups.index)
            tables[measure] = _levels(Sample(values, weights), members).set_axis(index).dropna(subset="observed")
    return SubgroupTable(variable, groups, pd.concat(tables, names=["measure"]), tops.rename_axis("attribute"))


def _are_ticks(scores: Scores) -> Bools:
    return np.asarray(((scores.values == 0) | (scores.values == 1) | np.isnan(scores.values)).all(axis=(1, 2)))


def _top_points(scores: Scores) -> pd.Series:
    """Where the answers are the whole points of one short scale. No one need have used its top on every attribute."""
    rated = ~_are_ticks(scores)
    points = pd.unique(scores.values[rated].ravel())
    points = points[~np.isnan(points)]
    if not len(points) or (points % 1).any() or np.ptp(points) + 1 not in _POINTS:
        return pd.Series(index=scores.attributes[:0], dtype=float)
    return pd.Series(points.max(), scores.attributes[rated])


def _answers(scores: Scores, measure: str, tops: pd.Series) -> Scores:
    """Of the attributes that have a measure, the values whose mean it is."""
    kept = scores.among(tops.index) if measure == TOP_TWO else _are_ticks(scores) == (measure == SHARE)
    values, attributes = scores.values[kept], scores.attributes[kept]
    if measure == TOP_TWO:
        values = np.where(np.isnan(values), np.nan, values >= tops[attributes].to_numpy()[:, None, None] - 1)
    return scores._replace(values=values, attributes=attributes)


def _with_all_objects(values: Floats) -> Floats:
    """(judges, objects and attributes). The first object is each judge's own mean over those that they saw."""
    own_means = ratio(np.nansum(values, axis=2, keepdims=True), (~np.isnan(values)).sum(axis=2, keepdims=True))
    return np.concatenate([own_means, values], axis=2).transpose(1, 2, 0).reshape(values.shape[1], -1)


def _levels(everyone: Sample, members: list[Bools]) -> pd.DataFrame:
    total = levels_of([everyone])
    levels = levels_of([Sample(everyone.values[own], everyone.weights[own]) for own in members])
    steadied, (letters, p) = smoothed(levels, ordered=False), _column_letters(levels)
    columns = {
        "observed": np.hstack([total.means, levels.means]),
        "base": np.hstack([total.bases, levels.bases]),
        "letters": np.insert(letters, 0, "", axis=1),
        "smoothed": np.hstack([total.means, steadied.values]),
        "low": np.insert(steadied.low, 0, np.nan, axis=1),
        "high": np.insert(steadied.high, 0, np.nan, axis=1),
        "p_adjusted": np.repeat(p, len(members) + 1),
    }
    return pd.DataFrame({name: values.ravel() for name, values in columns.items()})


def _column_letters(levels: Levels) -> tuple[np.ndarray, Floats]:
    """(cells, groups) of letters, and each cell's least adjusted p."""
    pairs, letters = [*combinations(range(levels.means.shape[1]), 2)], np.full(levels.means.shape, "", object)
    adjusted = holm(np.array([difference_p(levels, a, b) for a, b in pairs]))
    for (a, b), real in zip(pairs, adjusted <= LEVEL):
        first_is_higher = levels.means[:, a] > levels.means[:, b]
        letters[real & first_is_higher, a] += ascii_uppercase[b]
        letters[real & ~first_is_higher, b] += ascii_uppercase[a]
    return letters, np.fmin.reduce(adjusted)
