import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

import perceptmap as pm
from perceptmap.methods.mds.robust import gross_errors, robust_points
from perceptmap.methods.mds.robust.least_squares import least_squares
from perceptmap.simulation.contamination import Contamination
from tests.support import D, data_file


def screened(values, weights=None, n_dims=2):
    return gross_errors(values, weights, least_squares(values, weights, n_dims), 1)


@pytest.mark.parametrize("pair", range(15))
def test_any_one_tenfold_cell_is_found_and_mended(pair):
    truth = squareform(D)
    values = np.where(np.arange(15) == pair, 10 * truth, truth)
    positions, fitted = screened(values)
    assert positions.tolist() == [pair] and fitted == pytest.approx(truth[pair], abs=0.01)
    np.testing.assert_allclose(pdist(robust_points(values, 2, 1)), truth, atol=0.01)


def test_errors_come_worst_first_and_leave_out_cells_of_no_weight():
    rng = np.random.default_rng(0)
    values = Contamination(0, 1, sd=0.05).apply(pdist(rng.normal(size=(20, 2))), rng)
    values[[5, 50, 100, 150]], weights = [20, 40, 90, np.nan], np.ones(190)
    weights[100] = 0
    assert screened(values, weights)[0].tolist() == [50, 5]


@pytest.mark.parametrize("n", [8, 20, 60])
@pytest.mark.parametrize(("true_dims", "noise"), [(2, 0), (2, 0.1), (2, 0.3), (3, 0), (5, 0.1)])
def test_noise_and_further_dimensions_are_not_errors(n, true_dims, noise):
    rng = np.random.default_rng(n)
    values = Contamination(0, 1, noise="additive", sd=noise).apply(pdist(rng.normal(size=(n, true_dims))), rng)
    assert len(screened(values)[0]) == 0


@pytest.mark.parametrize("name", ["ekman", "morse", "kinship", "wish"])
def test_real_ratings_have_none_until_one_is_mistyped(name):
    values = pm.read_dissimilarities(data_file(f"{name}.csv")).values.copy()
    assert all(len(screened(values, n_dims=n_dims)[0]) == 0 for n_dims in (1, 2, 3))
    values[17] *= 10
    assert screened(values)[0].tolist() == [17]
