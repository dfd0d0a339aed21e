import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist

import perceptmap as pm
from tests.support import D, assert_same, cases, data_file


@cases("classical_mds")
def test_agrees_with_cmdscale(case):
    data, expected = pm.read_dissimilarities(data_file(case["data"])), case["values"]
    fit, corrected = pm.classical_mds(data), pm.classical_mds(data, constant="cailliez")
    size = 1e-7 * expected["eigenvalues_after_cailliez"][0]
    np.testing.assert_allclose(fit.eigenvalues, expected["eigenvalues"], atol=size)
    np.testing.assert_allclose(pdist(fit.coordinates), pdist(expected["configuration"]), rtol=1e-7)
    np.testing.assert_allclose(corrected.eigenvalues, expected["eigenvalues_after_cailliez"], atol=size)
    assert fit.explained.sum() == pytest.approx(expected["gof"][0])
    assert corrected.constant == pytest.approx(expected["cailliez_constant"])
    assert pm.classical_mds(data, constant="lingoes").constant == pytest.approx(expected["lingoes_constant"])


def ring(n):
    steps = pdist(np.arange(n)[:, None])
    return np.minimum(steps, n - steps)


@pytest.mark.parametrize(
    "values",
    [
        pdist(np.random.default_rng(0).normal(size=(450, 8)), "cityblock") * 1e-7,
        pdist(np.random.default_rng(0).normal(size=(450, 2))),
        np.random.default_rng(0).random(450 * 449 // 2),
        ring(450),  # Its leading eigenvalue is double.
    ],
)
def test_leading_eigenpairs_are_exact(values):
    leading, whole = pm.classical_mds(values), pm.classical_mds(values, eigenvalues="all")
    np.testing.assert_allclose(leading.eigenvalues, whole.eigenvalues[:2], rtol=1e-10)
    np.testing.assert_allclose(pdist(leading.coordinates), pdist(whole.coordinates), rtol=1e-6)
    assert leading.lowest_eigenvalue == pytest.approx(whole.lowest_eigenvalue, abs=0.01 * whole.eigenvalues[1])


def test_the_cailliez_constant_of_a_large_matrix_is_the_least_that_works():
    values = pdist(np.random.default_rng(1).normal(size=(410, 4)), "cityblock")
    added = pm.classical_mds(values, constant="cailliez").constant
    assert pm.classical_mds(values + added, eigenvalues="all").lowest_eigenvalue == 0
    assert pm.classical_mds(values + 0.99 * added, eigenvalues="all").lowest_eigenvalue < 0


def test_new_objects_are_placed_exactly():
    points = np.random.default_rng(2).normal(size=(12, 2))
    fit = pm.classical_mds(pdist(points[:9]))
    whole = np.vstack([fit.coordinates, fit.place(cdist(points[9:], points[:9]))])
    np.testing.assert_allclose(pdist(whole), pdist(points))


def test_a_gap_is_named():
    with pytest.raises(pm.InputError, match="'A' and 'C' is missing"):
        pm.classical_mds(D.mask(D == 5))


def test_round_trip(tmp_path):
    fit = pm.classical_mds(D**2, constant="lingoes")
    fit.save(tmp_path)
    assert_same(pm.load(tmp_path), fit)


@pytest.mark.parametrize("metric", ["braycurtis", "cityblock", "sqeuclidean", "euclidean"])
@pytest.mark.parametrize(("n", "tolerance"), [(401, 1e-9), (1001, 0.03)])
def test_the_share_explained_does_not_jump_past_400_objects(metric, n, tolerance):
    rng = np.random.default_rng(0)
    values = pdist(rng.poisson(np.exp(rng.normal(size=(n, 3)) @ rng.normal(size=(3, 30)) / 2)), metric)
    leading, whole = pm.classical_mds(values), pm.classical_mds(values, eigenvalues="all")
    np.testing.assert_allclose(leading.explained, whole.explained, rtol=tolerance)
