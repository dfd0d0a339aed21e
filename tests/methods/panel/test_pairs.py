"""The test of each pair of objects: its level, and its power for differences that are spread thinly."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import perceptmap as pm
from perceptmap.methods.statistics.anova_type import anova_type_p
from perceptmap.reporting.contents.panel.reconciling import explanations
from tests.support import data_file


def pair_tests(cube):
    return pm.analyze_panel(pm.Panel.from_array(cube), segments=1, n_boot=0, screen=False).overall.pair_tests


def test_with_a_known_spherical_covariance_the_anova_type_test_is_chi_squared():
    differences = np.random.default_rng(0).normal(size=(20, 12)) * 1.4 * np.arange(1, 13)
    covariances = np.tile(np.diag(np.arange(1, 13.0) ** 2), (20, 1, 1))
    p = anova_type_p(differences, covariances, covariances, np.full(20, 1e8), 5)
    assert p == pytest.approx(stats.chi2.sf(((differences / np.arange(1, 13)) ** 2).sum(axis=1), 12), rel=1e-4)


def test_the_anova_type_test_follows_the_far_tail_of_correlated_attributes():
    covariance = 0.4 + 0.6 * np.eye(8)
    null = np.random.default_rng(0).multivariate_normal(np.zeros(8), covariance, 400_000)
    at_the_limit = null[[np.argsort((null**2).sum(axis=1))[-800]]]
    p = anova_type_p(at_the_limit, covariance[None], covariance[None], np.array([1e8]), 5)
    assert p == pytest.approx(0.002, rel=0.25)


@pytest.mark.parametrize("n_judges", [8, 30])
def test_the_anova_type_test_holds_its_level_with_estimated_covariances(n_judges):
    answers = np.random.default_rng(0).multivariate_normal(np.zeros(15), 0.2 + 0.8 * np.eye(15), (4000, n_judges))
    residuals = answers - answers.mean(axis=1, keepdims=True)
    own = residuals.transpose(0, 2, 1) @ residuals / (n_judges * (n_judges - 1))
    pooled = sum(np.roll(own, k, axis=0) for k in range(7)) / 7
    p = anova_type_p(answers.mean(axis=1), own, pooled, np.full(4000, n_judges - 1.0), 7)
    assert 0.02 < (p <= 0.05).mean() <= 0.055 and (p <= 0.005).mean() <= 0.01


def test_a_difference_that_is_spread_over_many_attributes_is_found():
    rng = np.random.default_rng(0)
    tests = pair_tests(0.5 * rng.normal(size=(10, 30)) + rng.normal(size=(12, 10, 30)))
    assert (tests["p_adjusted"] <= 0.05).mean() > 0.9


def test_objects_that_are_all_alike_seldom_differ():
    rng = np.random.default_rng(0)
    cubes = rng.multivariate_normal(np.zeros(12), 0.3 + 0.7 * np.eye(12), (200, 8, 6))
    cubes *= rng.uniform(0.5, 1.5, (200, 8, 1, 1))
    assert np.mean([(pair_tests(cube)["p_adjusted"] <= 0.05).any() for cube in cubes]) <= 0.05


@pytest.mark.parametrize(("name", "least"), [("torriDAFinal", 14), ("rata_chocolate", 42), ("tv_profiles", 57)])
def test_trained_panels_tell_their_products_apart(name, least):
    study = pm.analyze_panel(pm.read_panel(data_file(f"{name}.csv")), n_boot=0)
    assert (study.overall.pair_tests["p_adjusted"] <= 0.05).sum() >= least


def test_the_report_says_why_letters_and_pairs_part_ways():
    tests = pd.DataFrame({"object_a": [0, 0, 1], "object_b": [1, 2, 2], "p_adjusted": [0.2, 0.01, 0.5]})
    table = SimpleNamespace(
        letters=pd.DataFrame({"Sweet": ["a", "b", "ab"]}), tests=pd.DataFrame({"p_adjusted": [0.01]})
    )
    by_letters, by_profiles = explanations(tests, table)
    assert "part 1 pair that the test of whole profiles does not" in by_letters
    assert by_profiles.startswith("For 1 pair no single attribute shows the difference")
    assert explanations(tests.assign(p_adjusted=[0.01, 0.2, 0.5]), table) == []
