import numpy as np
import pytest
import scipy

from perceptmap.compute import child_seeds
from perceptmap.methods.statistics import (
    holm,
    hotelling_limit,
    max_statistic_p,
    permutation_p,
    resampled_weights,
    shuffles,
)


def test_the_data_count_as_one_draw_and_ties_count_against_them():
    null = np.array([0.1 + 0.2, 0.2, 0.5, -1.0])
    np.testing.assert_array_equal(permutation_p([0.3, 9, -1, np.nan], null[:, None]), [3 / 5, 1 / 5, 1, np.nan])
    assert permutation_p(0.3e-20, null * 1e-20) == 3 / 5


def test_holm_and_the_largest_statistic():
    np.testing.assert_allclose(holm(np.array([0.01, np.nan, 0.04, 0.03])), [0.03, np.nan, 0.06, 0.06])
    np.testing.assert_allclose(max_statistic_p(np.array([5.0, 2.5]), np.array([[1, 3], [2, 1], [6, 0]])), [0.5, 0.75])


def test_shuffles_do_not_depend_on_the_size_of_their_blocks():
    small, large = (np.vstack([*shuffles(7, 50, np.random.default_rng(1), cells)]) for cells in (20, 10_000))
    assert (small == large).all() and (np.sort(small) == np.arange(7)).all() and len(small) == 50


def test_a_resample_draws_as_many_units_as_there_are():
    weights = np.array([0.5, 1.0, 2.0])
    counts = resampled_weights(weights, child_seeds(1, "test", 4000)) / weights
    assert (counts.sum(axis=1) == 3).all()
    np.testing.assert_allclose([counts.mean(axis=0), counts.var(axis=0)], [[1] * 3, [2 / 3] * 3], atol=0.05)


def test_hotellings_limit_in_one_dimension_is_students():
    assert hotelling_limit(1, np.array(8.0)) == pytest.approx(scipy.stats.t.ppf(0.975, 7) ** 2)
