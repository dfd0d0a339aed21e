import numpy as np
import pytest
from pytest import approx

import perceptmap as pm
from tests.methods.ordination.meadows import PLANTS, SITES


def horseshoe(seed, noise=0.2, n=100):
    rng = np.random.default_rng(seed)
    t = rng.uniform(-1.7, 1.7, n)
    return t, np.c_[t, t**2] @ rng.normal(size=(2, 8)) + rng.normal(0, noise, (n, 8))


@pytest.mark.parametrize("seed", range(4))
def test_one_factor_recovers_a_horseshoe_for_which_components_need_two(seed):
    t, y = horseshoe(seed)
    fit, shares = pm.polynomial_factors(y), pm.pca(y).explained
    assert fit.degree == 2 and abs(np.corrcoef(fit.coordinates["dim1"], t)[0, 1]) > 0.99
    assert fit.r2 == approx(shares.sum(), abs=0.02) and fit.linear_r2 == approx(shares.iloc[0]) and fit.linear_r2 < 0.85
    assert "The curve is worth having" in str(fit)


def test_exact_polynomials_are_reproduced_in_their_own_units():
    y = horseshoe(0, 0)[1] * np.geomspace(1e-3, 1e3, 8) + 5
    fit = pm.polynomial_factors(y)
    assert fit.degree == 2 and np.abs((fit.predict(fit.coordinates) - y) / y.std(axis=0)).max(axis=None) < 0.01


@pytest.mark.parametrize("seed", range(4))
def test_straight_data_get_no_curve(seed):
    rng = np.random.default_rng(seed)
    y = np.outer(rng.normal(size=80), rng.normal(size=6)) + rng.normal(0, 0.5, (80, 6))
    fit = pm.polynomial_factors(y)
    assert fit.degree == 1 and fit.r2 == approx(fit.linear_r2) and "not worth having" in str(fit)


def test_two_factors_with_their_product():
    rng = np.random.default_rng(0)
    t = rng.uniform(-1.7, 1.7, (200, 2))
    fit = pm.polynomial_factors(np.c_[t, t**2, t.prod(1)] @ rng.normal(size=(5, 10)) + rng.normal(0, 0.2, (200, 10)), 2)
    assert fit.degree == 2 and pm.fit_vectors(fit.coordinates, t)["r2"].min() > 0.98


def test_a_high_degree_on_noisy_data_keeps_the_curve_among_the_objects():
    fit = pm.polynomial_factors(PLANTS, degree=4, transform="sqrt")
    assert fit.curve.abs().max(axis=None) < 1.5 * fit.components.abs().max(axis=None)
    assert abs(fit.coordinates["dim1"].corr(SITES["Moisture"])) > 0.9


def test_the_order_of_rows_changes_nothing():
    first, again = (pm.polynomial_factors(table).coordinates for table in (PLANTS, PLANTS[::-1]))
    assert again[::-1].to_numpy() == approx(first.to_numpy())
