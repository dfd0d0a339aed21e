"""Each object's level on each attribute in each wave, as observed and smoothed; and tests of its changes."""

import itertools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from perceptmap.compute import Floats, Ints
from perceptmap.data import Panel
from perceptmap.data.labels import match_labels, spelled_like
from perceptmap.methods.sensory.scores import crossed
from perceptmap.methods.statistics import holm, two_sided_p
from perceptmap.methods.statistics.smoothing import smoothed
from perceptmap.methods.statistics.subsamples import Levels, Sample, difference_p, levels_of, trend_t

Waves = Mapping[str, Panel]  # one question, by wave
LIKING = "Liking"


class Trends(NamedTuple):
    """The fields `trends`, `changes` and `measures` of a `Tracking`."""

    trends: pd.DataFrame
    changes: pd.DataFrame
    measures: pd.DataFrame


def trends_of(mapped: Waves | None, others: Sequence[Waves], waves: pd.Index, objects: pd.Index) -> Trends | None:
    """Of the question that is mapped, other questions on the same objects, and liking."""
    questions = [*filter(None, [mapped, *others, _liking(mapped or {})])]
    trends, changes, measures = [], [], list[pd.DataFrame]()
    for question in questions:
        attributes = _attributes(question)
        samples = [_sample(question.get(wave), objects, attributes) for wave in waves]
        levels = levels_of(samples)
        correlations = _correlations(samples, _people(question, waves), levels)
        taken = {name for own in measures for name in own.index}
        names = [f"{name} (question {len(measures) + 1})" if name in taken else name for name in attributes]
        cells = crossed(objects, pd.Index(names, name="attribute"))
        trends.append(_trends(levels, correlations, waves, cells))
        changes.append(_changes(levels, correlations, waves, cells))
        percent = levels.binary.reshape(len(objects), -1).all(axis=0)
        measures.append(pd.DataFrame({"percent": percent, "mapped": question is mapped}, cells.unique("attribute")))
    if not questions or (table := pd.concat(trends)).empty:
        return None
    tests = pd.concat(changes, ignore_index=True)
    table = table.iloc[np.argsort(waves.get_indexer(table.index.get_level_values("wave")), kind="stable")]
    asked = pd.concat(measures).loc[lambda own: own.index.isin(table.index.unique("attribute"))]
    return Trends(table, tests.assign(p_adjusted=holm(tests["p"].to_numpy())), asked)


def _liking(question: Waves) -> Waves:
    """As a question of its own."""
    liked = {wave: panel for wave, panel in question.items() if panel.liking is not None and len(panel.liking)}
    return {
        wave: Panel("ratings", pd.DataFrame({LIKING: panel.liking}), panel.weights, waves=panel.waves)
        for wave, panel in liked.items()
    }


def _attributes(question: Waves) -> pd.Index:
    """Those of all waves, spelled as in the latest that has them."""
    last, *earlier = (panel.data.columns for panel in reversed([*question.values()]))
    for own in earlier:
        last = last.append(spelled_like(own, last).difference(last, sort=False))
    return last


def _sample(panel: Panel | None, objects: pd.Index, attributes: pd.Index) -> Sample:
    """With a cell for each object and attribute."""
    if panel is None:
        return Sample(np.empty((0, len(objects) * len(attributes))), np.empty(0))
    rows, columns = match_labels(panel.objects, objects), match_labels(panel.data.columns, attributes)
    values = np.full((len(panel.judges), len(objects), len(attributes)), np.nan)
    values[:, rows[rows >= 0, None], columns] = panel.cube()[:, rows >= 0]
    if panel.answer_kind.binary:  # An export may write zeros for a brand that was not yet listed.
        values[:, ~(values > 0).any(axis=(0, 2))] = np.nan
    weights = np.ones(len(values)) if panel.weights is None else panel.weights.to_numpy()
    return Sample(values.reshape(len(values), -1), weights)


def _people(question: Waves, waves: pd.Index) -> list[Ints]:
    """By wave, a number for each of its people. One who came back has the same."""
    labels = [question[wave].respondents if wave in question else pd.Index([]) for wave in waves]
    everyone = pd.Index(np.concatenate(labels)).unique()
    return [everyone.get_indexer(own) for own in labels]


def _correlations(samples: Sequence[Sample], people: Sequence[Ints], levels: Levels) -> Floats:
    """Between the waves' errors: their overlap in people, times how much a person's answers stay the same."""
    shares = np.zeros((len(samples), max(own.max(initial=0) for own in people) + 1))
    for row, sample, own in zip(shares, samples, people):
        row[own] = sample.weights / (np.linalg.norm(sample.weights) or 1.0)
    products, squares, units = 0.0, 1e-300, np.sqrt(levels.pooled_variances)
    for a, b in itertools.pairwise(range(len(samples))):
        _, early, late = np.intersect1d(people[a], people[b], return_indices=True)
        first, second = ((samples[k].values[rows] - levels.means[:, k]) / units for k, rows in ((a, early), (b, late)))
        products, squares = products + np.nansum(first * second), squares + np.nansum((first**2 + second**2) / 2)
    correlations = np.clip(products / squares, 0, 0.95) * shares @ shares.T
    np.fill_diagonal(correlations, 1.0)
    return correlations


def _trends(levels: Levels, correlations: Floats, waves: pd.Index, cells: pd.MultiIndex) -> pd.DataFrame:
    found = smoothed(levels, True, correlations)
    columns = {"observed": levels.means, "smoothed": found.values, "low": found.low, "high": found.high}
    columns |= {"base": levels.bases}  # type: ignore[dict-item]
    table = pd.DataFrame({name: own.T.ravel() for name, own in columns.items()}, crossed(waves, *cells.levels))
    return table.dropna(subset="observed")


def _changes(levels: Levels, correlations: Floats, waves: pd.Index, cells: pd.MultiIndex) -> pd.DataFrame:
    """The last wave against the first that has the cell, and against the one before.

    A slow drift shows better in all the waves than in two. So where some lie between, the slope through them is tested
    too, at half of the level.
    """
    known, last, tables = ~np.isnan(levels.means), len(waves) - 1, []
    slopes = trend_t(levels, correlations)
    slope_p = two_sided_p(slopes, np.where(known, levels.sizes, np.inf).min(axis=1).clip(2, 1e6) - 1)
    for wave in range(last):
        first = known.argmax(axis=1) == wave
        rows = known[:, wave] & known[:, last] & (first | (wave == last - 1))
        if rows.any() or wave == last - 1:
            p = difference_p(levels, wave, last, correlations[wave, last])
            alike = slopes * (levels.means[:, last] - levels.means[:, wave]) > 0
            either = (2 * np.minimum(p, np.where(alike, slope_p, 1.0))).clip(max=1)
            p = np.where(first & (known.sum(axis=1) > 2), either, p)[rows]
            before, now = levels.means[rows, wave], levels.means[rows, last]
            columns = {"since": waves[wave], "before": before, "now": now, "difference": now - before, "p": p}
            tables.append(pd.DataFrame(columns, cells[rows]).reset_index())
    return pd.concat(tables)
