import numpy as np
import pytest

from perceptmap.methods.statistics.means import ObjectMeans


def incomplete(gaps):
    rng = np.random.default_rng(0)
    cube = rng.normal(size=(30, 6, 3)) + 3 * rng.normal(size=(30, 1, 3)) + 50
    cube[rng.random((30, 6)).argsort(axis=1) >= 4] = np.nan
    cube[rng.random(cube.shape) < gaps] = np.nan
    return cube, rng.uniform(0.5, 2, 30)


@pytest.mark.parametrize("gaps", [0, 0.1])
def test_means_are_those_of_a_regression_on_objects_and_judges(gaps):
    cube, weights = incomplete(gaps)
    for column, found in zip(cube.transpose(2, 0, 1), ObjectMeans(cube, weights).values.T):
        judges, objects = np.nonzero(~np.isnan(column))
        design, roots = np.hstack([np.eye(6)[objects], np.eye(30)[judges]]), np.sqrt(weights[judges])
        effects = np.linalg.lstsq(design * roots[:, None], column[judges, objects] * roots)[0]
        np.testing.assert_allclose(found, effects[:6] + np.average(effects[6:], weights=weights), atol=1e-5)


@pytest.mark.parametrize("adjust", [True, False])
def test_influence_is_the_derivative_by_a_judges_weight(adjust):
    cube, weights = incomplete(0.1)
    means, nudged = (ObjectMeans(cube, weights + step * np.eye(30)[4], adjust) for step in (0, 0.01))
    np.testing.assert_allclose((nudged.values - means.values) / 0.01, means.influence[4], atol=2e-3)


def test_judges_who_saw_one_object_each_give_plain_means():
    cube = np.where(np.eye(3)[[0, 0, 1, 1, 2]][..., None], np.arange(5.0)[:, None, None], np.nan)
    np.testing.assert_allclose(ObjectMeans(cube, np.ones(5)).values[:, 0], [0.5, 2.5, 4])
