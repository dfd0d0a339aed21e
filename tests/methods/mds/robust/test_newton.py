import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.spatial.distance import pdist

from perceptmap.methods.mds.robust.newton import ESTIMATORS, newton_points
from perceptmap.methods.mds.robust.newton_kernels import HUBER, MEDIAN, TRIM30, TRIM40, TUKEY, location
from perceptmap.simulation.contamination import Contamination, layout_points, recovery


@given(st.integers(0, 999), st.integers(3, 40))
def test_locations_match_scipy_and_their_estimating_equations(seed, count):
    values = np.sort(np.random.default_rng(seed).standard_t(2, count))
    assert location(values, MEDIAN) == pytest.approx(np.median(values))
    assert location(values, TRIM30) == pytest.approx(stats.trim_mean(values, 0.3))
    assert location(values, TRIM40) == pytest.approx(stats.trim_mean(values, 0.4))
    scale = stats.median_abs_deviation(values, scale="normal")
    huber, tukey = ((values - location(values, code)) / scale for code in (HUBER, TUKEY))
    assert huber.clip(-1.345, 1.345).mean() == pytest.approx(0, abs=1e-3)
    assert (tukey * (1 - (tukey / 4.685) ** 2).clip(0) ** 2).mean() == pytest.approx(0, abs=1e-2)


@pytest.mark.parametrize("estimator", ESTIMATORS)
@pytest.mark.parametrize("n_dims", [1, 2, 3])
def test_exact_distances_are_recovered(estimator, n_dims):
    truth = pdist(np.random.default_rng(1).uniform(size=(20, n_dims)))
    np.testing.assert_allclose(pdist(newton_points(truth, n_dims, estimator)[0]), truth, atol=0.01)


@pytest.mark.parametrize(("outliers", "printed", "margin"), [(0.1, 99.94, 1), (0.3, 96.59, 6), (0.4, 82.09, 9)])
def test_the_median_reproduces_table_1(outliers, printed, margin):
    rng = np.random.default_rng(0)
    truth = pdist(layout_points("square", 21, 2, rng))
    maps = [newton_points(Contamination(outliers).apply(truth, rng), 2, "median")[0] for _ in range(20)]
    assert np.mean([recovery(truth, points) for points in maps]) == pytest.approx(printed, abs=margin)
