"""Every p-value of an attribute table, against a closed form or at its null level."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from perceptmap.data import Panel
from perceptmap.methods.panel.sensory_results import analyze_attributes
from perceptmap.methods.sensory.anova import TwoWayAnova
from perceptmap.methods.sensory.attributes import _departures, attribute_table, letters
from perceptmap.methods.sensory.replicates import one_way
from perceptmap.methods.sensory.scores import scores_of
from tests.methods.sensory.studies import ratings, replicated
from tests.methods.statistics.outside import holm, share_no_letter, two_way

TICKS = 1.0 * (ratings(judges=40, objects=5, effect=0.6) > 5.5)


def table_of(cube, kind="ratings", weights=None):
    return attribute_table(TwoWayAnova(scores_of(Panel.from_array(cube, kind, weights))))


def cochrans_p(ticks):
    k, by_object, by_judge = ticks.shape[1], ticks.sum(axis=0), ticks.sum(axis=1)
    return stats.chi2.sf(k * (k - 1) * k * by_object.var() / (by_judge * (k - by_judge)).sum(), k - 1)


def test_ticks_and_words_get_cochrans_q():
    expected = [cochrans_p(TICKS[..., a]) for a in range(5)]
    assert table_of(TICKS, "checks").tests["p"].to_numpy() == approx(expected)
    cells = pd.MultiIndex.from_product([range(40), range(5)])
    words = pd.Series(
        [";".join(np.array(["fat", "dry", "raw", "hot", "old"])[row > 0]) for row in TICKS.reshape(-1, 5)], cells
    )
    panel = Panel("sorting", pd.DataFrame({"group": [0.0, 0, 1, 1, 2] * 40}, cells), words=words)
    tests = analyze_attributes(panel, None, pd.DataFrame(np.eye(5, 2))).words.tests.loc[
        ["fat", "dry", "raw", "hot", "old"]
    ]
    assert approx(np.array([expected, holm(expected)])) == tests[["p", "p_adjusted"]].to_numpy().T


def test_departures_get_the_more_cautious_of_two_t_tests():
    cube = ratings(effect=0.6)
    departures, p = cube - cube.mean(axis=1, keepdims=True), np.empty((8, 5))
    for a in range(5):
        _, error, dof = two_way(cube[..., a])
        errors = np.maximum(stats.sem(departures[..., a]), np.sqrt(error * 7 / 8 / 12))
        p[:, a] = 2 * stats.t.sf(np.abs(departures[..., a].mean(axis=0)) / errors, dof)
    table = table_of(cube)
    assert table.departures.to_numpy() == approx(departures.mean(axis=0))
    assert table.p_adjusted.to_numpy() == approx(holm(p)) and 0 < (holm(p) < 0.05).sum() < 20


def test_the_tables_of_groups_share_the_five_percent():
    cube = ratings(judges=24, effect=0.7)
    found = analyze_attributes(replace(Panel.from_array(cube), groups=pd.DataFrame({"town": list("abc") * 8})))
    for k, table in enumerate(found.attributes_by):
        p, error, dof = zip(*(two_way(cube[k::3, :, a]) for a in range(5)))
        assert table.tests["p_adjusted"].to_numpy() == approx(np.minimum(3 * holm(p), 1))
        assert table.p_adjusted.to_numpy() == approx(np.minimum(3 * table_of(cube[k::3]).p_adjusted.to_numpy(), 1))
    means, best = cube[2::3].mean(axis=0), np.argmin(p)
    limit = stats.studentized_range.isf(0.05 / 3, 8, dof[best]) * np.sqrt(error[best] / 8)
    assert (share_no_letter(table.letters[best]) == (abs(means[:, best] - means[:, [best]]) > limit)).all()


def test_the_letters_of_ticks_are_mcnemars_at_tukeys_limit():
    ticks = 1.0 * (ratings(judges=40, objects=5, attributes=30, effect=1) > 5.5)
    table, limit = table_of(ticks, "checks"), stats.studentized_range.isf(0.05, 5, np.inf) / np.sqrt(2)
    gaps = ticks[:, :, None] - ticks[:, None]
    differ = abs(gaps.sum(axis=0)) > limit * np.sqrt((gaps**2).sum(axis=0))
    lettered = np.flatnonzero(table.tests["p_adjusted"] <= 0.05)
    assert len(lettered) > 15 and all((share_no_letter(table.letters[a]) == differ[..., a]).all() for a in lettered)


@pytest.mark.parametrize("kind", ["ratings", "checks"])
@pytest.mark.parametrize(("judges", "seen", "spread"), [(60, 4, 0.5), (90, 2, 0.5), (160, 1, 0), (160, 1, 0.4)])
def test_tests_hold_their_level_with_weights_and_unseen_objects(kind, judges, seen, spread):
    rng = np.random.default_rng(0)
    cube = ratings(judges=judges, objects=4, attributes=1000, effect=0)
    cube = 1.0 * (cube > 5.4) if kind == "checks" else cube
    cube[rng.random((judges, 4)).argsort(axis=1) >= seen] = np.nan
    fit = TwoWayAnova(scores_of(Panel.from_array(cube, kind, pd.Series(rng.lognormal(0, spread, judges)))))
    assert 0.025 <= (fit.test[2] <= 0.05).mean() <= 0.068 and 0.48 <= fit.test[2].mean() <= 0.54
    p = _departures(fit, fit.reported)[1]
    assert 0.015 <= (p <= 0.05).mean() <= 0.06 and 0.48 <= p.mean() <= 0.58  # It takes the larger of two variances.
    apart = [share_no_letter(row).any() for row in letters(fit, np.ones(1000, bool), 0.05)]
    assert 0.02 <= np.mean(apart) <= 0.068


def test_each_judges_discrimination_is_a_one_way_analysis():
    cubes = 1.2 * ratings(judges=4, attributes=2) + np.random.default_rng(1).normal(size=(3, 4, 8, 2))
    panel = replicated(cubes)
    found, expected = one_way(scores_of(panel), panel.replicates), stats.f_oneway(*cubes.transpose(2, 0, 3, 1))
    assert found.p == approx(expected.pvalue)
    assert found.repeatability == approx((expected.statistic - 1) / (expected.statistic + 2))
    both = found.pooled(0)
    assert both.p == approx(stats.f.sf(found.between.sum(axis=0) / 14 / (found.within.sum(axis=0) / 32), 14, 32))
    assert both.repeats == approx(3)
