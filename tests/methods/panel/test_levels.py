"""The regions and tests of segments, named groups and waves, against SciPy, closed forms and their null levels."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import perceptmap as pm
from perceptmap.data.kinds import RATINGS
from perceptmap.methods.panel import screen
from perceptmap.methods.panel.answers import Answers
from perceptmap.methods.procrustes import best_rotation
from perceptmap.simulation.panels import Population
from tests.methods.sensory.studies import ratings
from tests.methods.statistics.outside import holm, is_uniform


def grouped(cube, groups, weights=None):
    panel = replace(pm.Panel.from_array(cube, weights=weights), groups=pd.DataFrame({"group": groups}))
    return pm.analyze_panel(panel, segments=1, n_boot=0, screen=False).groups[0]


def test_the_regions_of_segments_and_named_groups_cover():
    population, inside = Population(3, shares=(1, 1)), []
    truths = [m.coordinates.to_numpy() for m in pm.analyze_panel(population.draw(600), segments=2, n_boot=0).segments]
    for seed in range(12):
        panel = replace(population.draw(30, seed + 2), groups=pd.DataFrame({"true": population.segments(30)}))
        study = pm.analyze_panel(panel, segments=2, n_boot=200)
        for found in (*study.segments, *study.groups[0].maps):
            points = found.coordinates.to_numpy()
            turned = (truth @ best_rotation(truth, points) for truth in truths)
            inside.append(found.regions.contains(min(turned, key=lambda truth: np.linalg.norm(truth - points))).mean())
    assert np.reshape(inside, (12, 2, 2)).mean(axis=(0, 2)) == approx([0.95, 0.95], abs=0.035)


def test_the_pairs_of_all_segments_or_groups_are_one_family():
    panel = replace(Population(shares=(1, 1)).draw(24), groups=pd.DataFrame({"town": list("abc") * 8}))
    study = pm.analyze_panel(panel, segments=2, n_boot=0)
    for maps in ((study.overall, *study.segments), study.groups[0].maps):
        tests = pd.concat([found.pair_tests for found in maps])
        assert tests["p_adjusted"].to_numpy() == approx(holm(tests["p"]), rel=1e-9, abs=0)


@pytest.mark.parametrize("spread", [0, 0.5])
def test_groups_are_tested_as_over_all_divisions(spread):
    """The statistic sums the products of different judges' departures, each times the contrast of their groups."""
    rng = np.random.default_rng(3)
    cube = np.linspace(0, 6, 12).reshape(4, 3) ** 1.5 % 5 + rng.normal(size=(11, 4, 3))
    cube[:5, 0] += 1.4
    weights, departures = rng.lognormal(0, spread, 11), (cube - cube.mean(axis=1, keepdims=True)).reshape(11, -1)
    products = (departures - departures.mean(axis=0)) @ (departures - departures.mean(axis=0)).T * (1 - np.eye(11))
    contrast = np.r_[weights[:5] / weights[:5].sum(), -weights[5:] / weights[5:].sum()]
    null = np.array([own @ products @ own for own in rng.permuted(np.tile(contrast, (20_000, 1)), axis=1)])
    p = np.mean(null >= contrast @ products @ contrast - 1e-12)
    assert 0.02 < p < 0.5 and grouped(cube, list("aaaaabbbbbb"), pd.Series(weights)).p == approx(p, abs=0.025)


def test_a_shift_of_all_objects_gets_welchs_test_or_the_paired_one():
    old, new = (ratings(judges=40, objects=5)[part] for part in (slice(15), slice(15, 40)))
    shifts = grouped(np.concatenate([old, new + 0.5]), ["a"] * 15 + ["b"] * 25).contrasts.shifts
    welch = stats.ttest_ind(old.mean(axis=1), new.mean(axis=1) + 0.5, equal_var=False).statistic
    dof = (1 / 15 + 1 / 25) ** 2 / (1 / (15**2 * 14) + 1 / (25**2 * 24))  # for equal variances
    assert shifts["p"].to_numpy() == approx(2 * stats.t.sf(abs(welch), dof))
    assert shifts["difference"].to_numpy() == approx(new.mean(axis=(0, 1)) + 0.5 - old.mean(axis=(0, 1)))
    assert shifts["p_adjusted"].to_numpy() == approx(np.minimum(holm(shifts["p"]) / 0.3, 1))
    again = new + 0.1 + 0.5 * np.random.default_rng(1).normal(size=new.shape)
    shifts = pm.track([pm.Panel.from_array(new), pm.Panel.from_array(again)]).contrasts.shifts
    assert shifts["p"].to_numpy() == approx(stats.ttest_rel(new.mean(axis=1), again.mean(axis=1)).pvalue)


def test_an_objects_own_difference_is_tested_nearly_as_by_student():
    cube = ratings(judges=120, objects=6, attributes=4)
    cube[60:, 2, 1] += 1.1
    found = grouped(cube, ["a"] * 60 + ["b"] * 60).contrasts
    own = cube[:, 2, 1] - np.delete(cube[..., 1], 2, axis=1).mean(axis=1)
    test, [cell] = stats.ttest_ind(own[60:], own[:60]), found.attributes.itertuples()
    assert (cell.object, cell.attribute, cell.difference) == (2, 1, approx(own[60:].mean() - own[:60].mean()))
    assert (cell.first_mean, cell.second_mean) == approx((cube[:60, 2, 1].mean(), cube[60:, 2, 1].mean()))
    assert stats.norm.isf(cell.p) == approx(stats.norm.isf(test.pvalue), rel=0.08)
    assert found.objects["p_adjusted"].to_numpy() == approx(np.minimum(holm(found.objects["p"]) / 0.7, 1))
    assert cell.p_adjusted == approx(max(4 * cell.p, found.objects["p_adjusted"].min()), rel=1e-9, abs=0)


@pytest.mark.parametrize("missing", [0, 0.15])
def test_agreement_is_tested_at_its_level(missing):
    cubes = (ratings(seed, 8, 5, 3, effect=0, missing=missing) for seed in range(120))
    assert is_uniform([screen.agreement(Answers(RATINGS, cube, np.ones(8)), 1).p for cube in cubes])


@pytest.mark.parametrize("answers", ["sorting", "napping"])
def test_objects_in_one_place_are_seldom_told_apart_by_their_distances(answers):
    population = Population(n_objects=8, tied=(4, 2, 2), answers=answers)
    tests = [pm.analyze_panel(population.draw(20, seed), segments=1, n_boot=0).overall.pair_tests for seed in range(10)]
    tests = pd.concat(tests)
    tied = (tests["object_b"] < 4) | ((tests["object_a"] > 3) & (tests["object_a"] // 2 == tests["object_b"] // 2))
    assert (tests["p"][tied] <= 0.05).mean() <= 0.05 and (tests["p_adjusted"][~tied] <= 0.05).mean() > 0.9
