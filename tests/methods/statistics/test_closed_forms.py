"""The shared tests and regions against SciPy and closed forms."""

import itertools

import numpy as np
import pandas as pd
from pytest import approx
from scipy import stats
from scipy.spatial import procrustes

import perceptmap as pm
from perceptmap.methods.statistics import Regions, fitted_p, hotelling_limit
from perceptmap.methods.statistics.differences import difference_p, feature_p, moderated
from tests.methods.statistics.outside import holm

RNG = np.random.default_rng(0)
SAMPLES = RNG.normal(0.4, 1, (50, 12, 3))
MEANS = SAMPLES.mean(axis=1)
COVARIANCES = np.array([np.cov(sample.T) / 12 for sample in SAMPLES])
POINTS = pd.DataFrame(RNG.normal(size=(6, 2)), columns=["dim1", "dim2"])
ORDERS = np.array([*itertools.permutations(range(6))])


def test_the_fitted_tail_is_a_gamma_whose_variance_allows_for_few_draws():
    null = RNG.chisquare(6, 30)
    variance = stats.tvar(null) * 1.1
    assert fitted_p(14, null) == approx(stats.gamma.sf(14, null.mean() ** 2 / variance, scale=variance / null.mean()))
    assert (fitted_p(2.0, np.full(9, 2.0)), fitted_p(2.1, np.full(9, 2.0))) == (1, 0)


def test_a_difference_is_tested_by_hotelling_and_student_with_bonferronis_correction():
    df, axes = np.full(50, 11.0), np.tile(np.eye(3), (50, 1, 1))
    student = stats.ttest_1samp(SAMPLES, 0, axis=1).pvalue
    squares = np.einsum("ka,kab,kb->k", MEANS, np.linalg.inv(COVARIANCES), MEANS)
    least = np.minimum(stats.f.sf(squares * 9 / (3 * 11), 3, 9), 3 * student.min(axis=1))
    assert feature_p(MEANS, COVARIANCES, df) == approx(student)
    assert difference_p(MEANS, COVARIANCES, df, axes) == approx(np.minimum(2 * least, 1))
    assert difference_p(MEANS, COVARIANCES, df, axes, np.full(50, 0.01)) == approx(3 * np.minimum(least, 0.01))
    assert difference_p(MEANS[:, :1], COVARIANCES[:, :1, :1], df, axes[:, :1, :1]) == approx(student[:, 0])


def test_a_moderated_variance_has_the_degrees_of_freedom_that_its_scatter_shows():
    variances = RNG.chisquare(4, (20_000, 3, 1, 1)) / 4
    found, df = moderated(variances[:, 0], variances.mean(axis=1), np.full(20_000, 4.0), 3)
    assert found.mean() == approx(1, abs=0.01) and df[0] == approx(2 / found.var(), rel=0.03)
    assert [moderated(found, found, np.array([4.0]), count)[1][0] for count in (1, 1000)] == approx([4, 12])


def test_hotellings_region_covers_a_normal_mean_95_times_in_100():
    samples = RNG.normal(size=(10_000, 6, 3)) @ RNG.normal(size=(3, 3))
    residuals = samples - samples.mean(axis=1, keepdims=True)
    covariances, limits = residuals.transpose(0, 2, 1) @ residuals / 30, hotelling_limit(3, np.full(10_000, 6.0))
    regions = Regions(pd.DataFrame(samples.mean(axis=1)), covariances, limits)
    assert regions.contains(np.zeros((10_000, 3))).mean() == approx(0.95, abs=0.006)


def test_metadata_are_tested_as_over_all_orders():
    x, group = POINTS["dim1"].to_numpy() + RNG.normal(size=6), np.array([0, 0, 0, 1, 1, 2])
    weights, points = np.array([1, 2, 1, 3, 1, 2.0]), POINTS.to_numpy()

    def explained(design, values):
        roots = np.sqrt(weights)[:, None]
        values = values - np.average(values, 0, weights)
        return 1 - np.linalg.lstsq(design * roots, values * roots)[1].sum() / ((values * roots) ** 2).sum()

    along = np.array([explained(np.c_[np.ones(6), points], x[order, None]) for order in ORDERS])
    between = np.array([explained(np.eye(3)[group[order]], points) for order in ORDERS])
    data = pd.DataFrame({"x": x, "group": np.array(list("abc"))[group]})
    found = pm.fit_vectors(POINTS, data, weights=pd.Series(weights), n_permutations=20_000)
    assert found["r2"].tolist() == approx([along[0], between[0]])
    assert found["p"].tolist() == approx([np.mean(r2 >= r2[0] - 1e-12) for r2 in (along, between)], abs=0.01)
    shown = pm.fit_metadata(pm.pca(POINTS), data.assign(y=POINTS["dim2"]))
    tests = pd.concat([shown.vectors, shown.factors])
    assert tests["p_adjusted"].to_numpy() == approx(holm(tests["p"]))


def test_protest_is_the_test_over_all_orders():
    other = POINTS.to_numpy() + RNG.normal(size=(6, 2))
    misfits = np.array([procrustes(POINTS, other[order])[2] for order in ORDERS])
    fit = pm.procrustes(POINTS, pd.DataFrame(other), n_permutations=20_000)
    assert (fit.disparity, fit.p) == (approx(misfits[0]), approx(np.mean(misfits <= misfits[0]), abs=0.01))
