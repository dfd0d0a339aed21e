"""Small cases with known answers, for steps that a test of a whole analysis is too coarse to see."""

import numpy as np
import pandas as pd
import pytest
import scipy.stats

import perceptmap as pm
from perceptmap.methods.liking.penalties import _drops
from perceptmap.methods.panel.pair_tests import _apart_p
from perceptmap.methods.panel.wave_tests import _pairs
from perceptmap.methods.sensory.anova import TwoWayAnova
from perceptmap.methods.sensory.attributes import letters
from perceptmap.methods.sensory.scores import scores_of
from perceptmap.methods.statistics.anova_type import _chi_squared_fit
from perceptmap.methods.statistics.groups import shared_p, structure_of


@pytest.mark.parametrize(("complaining", "content", "shown"), [(5, 5, True), (4, 20, False), (20, 4, False)])
def test_a_drop_in_liking_needs_five_people_on_both_sides(complaining, content, shown):
    counts, means = np.array([[complaining], [content], [complaining + content]], float), np.array([[4.0], [6], [5]])
    drop = _drops(counts, counts, counts, counts * means, counts * (means**2 + 1))[1, 0]
    assert drop == pytest.approx(2) if shown else np.isnan(drop)


def test_each_wave_is_compared_with_the_next_and_the_first_with_the_last():
    assert _pairs(np.full((4, 1), True)) == [(0, 1), (1, 2), (2, 3), (0, 3)]


def test_only_a_wanted_attribute_gets_letters():
    cube = np.random.default_rng(0).normal(size=(20, 3, 2)) + 5 * np.arange(3)[:, None]
    found = letters(TwoWayAnova(scores_of(pm.Panel.from_array(cube))), np.array([True, False]), 0.05)
    assert found.tolist() == [["c", "b", "a"], ["", "", ""]]


def test_a_pair_is_apart_only_if_it_is_farther_than_either_is_from_the_rest():
    distances = 1 + np.triu(np.random.default_rng(0).normal(0, 0.1, (30, 8, 8)), 1)
    distances[:, 0, 1] += 0.3
    distances = np.triu(distances, 1) + np.triu(distances, 1).mT
    p = _apart_p(distances, np.ones(30))
    assert p[0] < 1e-9 and p[1:].min() > 0.001


def test_the_skew_of_a_squared_length_is_estimated_without_bias():
    variances, df = np.array([6.0, *np.ones(11)]), 30
    covariances = scipy.stats.wishart(df, np.diag(variances) / df).rvs(20_000, np.random.default_rng(0))
    dof, skew = _chi_squared_fit(covariances, np.full(20_000, df), np.full(20_000, 12))
    first = np.einsum("kaa->k", covariances)
    second = first**2 / dof
    assert second.mean() == pytest.approx((variances**2).sum(), rel=0.02)
    assert (skew * second**2 / first).mean() == pytest.approx((variances**3).sum(), rel=0.03)


def test_a_judges_f_allows_for_a_lost_replicate():
    rng = np.random.default_rng(0)
    index = pd.MultiIndex.from_product([range(6), [*"ABCD"], [1, 2]], names=["judge", "object", "replicate"])
    rows = pd.DataFrame(rng.normal(5, 1, (48, 2)) + np.tile(np.repeat(range(4), 2), 6)[:, None], index, ["x", "y"])
    rows = rows.drop((0, "B", 2))
    panel = pm.Panel("ratings", rows.groupby(level=[0, 1]).mean(), replicates=rows)
    details = pm.analyze_panel(panel, n_boot=0, screen=False).readings.performance.details
    by_hand = scipy.stats.f_oneway(*(own for _, own in rows.loc[0, "x"].groupby(level="object")))
    assert np.isclose(details.loc[(0, "x")].to_numpy(dtype=float), by_hand.pvalue).any()


def test_the_pattern_has_only_half_of_the_error_rate():
    assert [structure_of(shared_p(p, 1.0), 1.0) for p in (0.025, 0.026)] == ["continuum", "none"]
