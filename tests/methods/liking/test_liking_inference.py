"""Every p-value, interval and stability of liking, against SciPy, a closed form or its null level."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from scipy.spatial.distance import cdist

import perceptmap as pm
from perceptmap.methods.liking.taste_tests import segment_stability
from perceptmap.methods.panel.sensory_results import analyze_attributes
from tests.methods.sensory.studies import by_cell, ratings
from tests.methods.statistics.outside import holm, is_uniform, share_no_letter, two_way

CUBE = ratings(judges=40, objects=4, effect=0.4)
NOISE = np.random.default_rng(1).normal(size=(40, 4))
LIKING = 5 + 0.3 * CUBE[..., 0] - 0.2 * CUBE[..., 1] + NOISE
PROFILES = pd.DataFrame(5 + ratings(objects=2)[..., 0] @ ratings(judges=2)[..., 0], columns=list("abcdefgh"))


def liking_of(cube, liking, kind="ratings", **fields):
    return analyze_attributes(replace(pm.Panel.from_array(cube, kind), liking=by_cell(liking), **fields)).liking


def products(x, y, axis):
    """Each judge's sum of products, about their own means or about everyone's."""
    return np.nansum((x - np.nanmean(x, axis, keepdims=True)) * (y - np.nanmean(y, axis, keepdims=True)), axis=1)


def test_mean_liking_gets_f_and_tukeys_letters_which_groups_share():
    liking = NOISE + np.array([0, 0.4, 0.85, 1.3])
    found = liking_of(CUBE, liking, groups=pd.DataFrame({"town": list("ab") * 20}))
    assert found.p == approx(two_way(liking)[0])
    tables = [found.means, *(found.means_by.loc["town"].loc[town] for town in "ab")]
    for table, scores, level in zip(tables, (liking, liking[::2], liking[1::2]), (0.05, 0.025, 0.025)):
        (_, error, dof), means = two_way(scores), scores.mean(axis=0)
        limit = stats.studentized_range.isf(level, 4, dof) * np.sqrt(error / len(scores))
        assert (share_no_letter(table["letters"]) == (abs(means - means[:, None]) > limit)).all()


def test_a_driver_is_tested_with_judges_as_the_units():
    drivers = liking_of(CUBE, LIKING).drivers
    p = stats.ttest_1samp(products(CUBE, LIKING[..., None], 1), 0).pvalue
    assert approx(np.array([p, holm(p)])) == drivers[["p", "p_adjusted"]].to_numpy().T


def test_drivers_are_pooled_where_each_judge_saw_one_object():
    cube = np.where((np.arange(40)[:, None] % 4 == np.arange(4))[..., None], CUBE, np.nan)
    liking = LIKING + 0 * cube[..., 0]
    drivers, line = liking_of(cube, liking).drivers, stats.linregress(np.nansum(cube[..., 0], 1), np.nansum(liking, 1))
    assert drivers.loc[0, ["effect", "correlation"]].tolist() == approx([line.slope, line.rvalue])
    assert drivers["p"].to_numpy() == approx(stats.ttest_1samp(products(cube, liking[..., None], (0, 1)), 0).pvalue)


def test_a_lift_must_hold_both_overall_and_within_judges():
    ticks, liking = 1.0 * (CUBE > 5), LIKING[..., None]
    overall, own = products(ticks, liking, (0, 1)), products(ticks, liking, 1)
    within = np.array([stats.ttest_1samp(own[ticks[..., a].std(axis=1) > 0, a], 0).pvalue for a in range(5)])
    p = np.where(overall.sum(axis=0) * own.sum(axis=0) > 0, np.maximum(stats.ttest_1samp(overall, 0).pvalue, within), 1)
    drivers = liking_of(ticks, LIKING, "checks").drivers
    assert drivers["p"].to_numpy() == approx(p) and drivers["share"].to_numpy() == approx(ticks.mean(axis=(0, 1)))


def test_penalties_get_students_test_and_then_holms_over_the_common_complaints():
    answers = np.random.default_rng(2).choice([1.0, 3, 5], (120, 3, 4), p=[0.3, 0.5, 0.2])
    liking = np.random.default_rng(3).normal(size=(120, 3)) - (answers != 3) @ [0.7, 0.5, 0.3, 0]
    found = liking_of(answers, liking, just_about_right=(0, 1, 2, 3))
    residuals = liking - liking.mean(axis=0) - liking.mean(axis=1, keepdims=True) + liking.mean()
    rows, pooled = [], []
    for k, a, side in np.ndindex(3, 4, 2):
        right, off = answers[:, k, a] == 3, answers[:, k, a] == 1 + 4 * side
        plain, own = (stats.ttest_ind(y[right, k], y[off, k]) for y in (liking, residuals))
        p = max(plain.pvalue, own.pvalue if own.statistic > 0 else 1) / 2
        rows.append([plain.pvalue, (p if plain.statistic > 0 else 1 - p) if off.mean() >= 0.2 else np.nan])
    for a, side in np.ndindex(4, 2):
        right, off = answers[..., a] == 3, answers[..., a] == 1 + 4 * side
        plain, x, y = stats.ttest_ind(liking[right], liking[off]), *np.where(right | off, [off, liking], np.nan)
        used = (right | off).any(axis=1)
        parts = products(x[used], y[used], (0, 1)), products(x[both := off.any(1) & right.any(1)], y[both], 1)
        tests = [stats.ttest_1samp(part, 0) for part in parts]
        p = max(plain.pvalue, *(t.pvalue for t in tests), tests[0].statistic * tests[1].statistic < 0) / 2
        pooled.append([plain.pvalue, (p if plain.statistic > 0 else 1 - p) if off.mean() >= 0.2 else np.nan])
    for table, (textbook, one_sided) in (
        (found.penalties_by_object, np.array(rows).T),
        (found.penalties, np.array(pooled).T),
    ):
        assert table["p"].to_numpy() == approx(textbook)
        assert table["p_adjusted"].to_numpy() == approx(np.maximum(holm(one_sided), textbook), nan_ok=True)


@pytest.mark.parametrize("kind", ["ratings", "checks"])
def test_gaps_to_the_ideal_get_the_paired_t_test_or_mcnemars(kind):
    cube = ratings(judges=30, objects=4, effect=0.7)
    cube = 1.0 * (cube > 5) if kind == "checks" else cube
    gaps = cube[:, 1:] - cube[:, :1]
    p = stats.ttest_1samp(gaps, 0).pvalue
    if kind == "checks":
        p = 2 * stats.t.sf(abs(gaps.sum(axis=0)) / np.sqrt((gaps**2).sum(axis=0)), 29)
    ideal = analyze_attributes(replace(pm.Panel.from_array(cube[:, 1:], kind), ideal=pd.DataFrame(cube[:, 0]))).ideal
    assert ideal.p_adjusted.to_numpy() == approx(holm(p)) and ideal.gaps.to_numpy() == approx(gaps.mean(axis=0))
    assert ideal.distances.sort_index().to_numpy() == approx(np.sqrt((gaps.mean(axis=0) ** 2).mean(axis=1)))


def test_stability_is_jaccards_overlap():
    """Resamples find the two halves. A third of one half overlaps it by 1/3; the rest overlap the other by 3/5."""
    rng = np.random.default_rng(0)
    rows = np.repeat([[5.0, 0, -5], [-5, 0, 5]], 30, axis=0) + 0.1 * rng.normal(size=(60, 3))
    assert segment_stability(rows, np.ones(60), None, np.repeat([0, 1], [10, 50]), 2, rng) == approx([1 / 3, 3 / 5])


def test_liking_that_ignores_the_map_fits_it_as_shuffles_do():
    rng, p = np.random.default_rng(0), []
    for _ in range(25):
        liking = pd.DataFrame(rng.normal(size=(9, 12)) + rng.normal(size=12))
        fit = pm.preference_map(PROFILES, liking, n_shuffles=39, objects_in="columns", prefer="high")
        p.append(fit.shuffled.loc[["r2", "best_liked"], "p"])
    assert all(map(is_uniform, np.transpose(p)))
    unexplained = np.linalg.lstsq(np.c_[np.ones(12), fit.coordinates], liking.T)[1] / (12 * liking.var(axis=1, ddof=0))
    assert fit.judges["vector_p"].to_numpy() == approx(stats.f.sf((1 / unexplained - 1) * 9 / 2, 2, 9))


def test_the_interval_of_the_best_profile_is_as_wide_as_its_error():
    rng, points = np.random.default_rng(0), pm.pca(PROFILES).coordinates

    def best(n):
        liking = 9 - cdist(0.7 * rng.normal(size=(n, 2)), points, "sqeuclidean") / 4 + rng.normal(size=(n, 12))
        return pm.preference_map(PROFILES, pd.DataFrame(liking), n_shuffles=19, objects_in="columns").best_profile

    values, low, high = np.array([best(80)[["value", "low", "high"]] for _ in range(25)]).T
    assert np.mean((high - low).mean(axis=1) / values.std(axis=1, ddof=1)) == approx(2 * 1.96, rel=0.25)


def test_random_preferences_fit_as_their_shuffles_do():
    tables = np.random.default_rng(0).normal(size=(25, 12, 6))
    p = [pm.vector_model(pd.DataFrame(table), prefer="high").shuffled["p"].iloc[[0, 2]] for table in tables]
    assert all(map(is_uniform, np.transpose(p)))
