import numpy as np
import pytest
from scipy.spatial.distance import pdist

import perceptmap as pm
from tests.support import assert_same, cases, data_file


@cases("individual_differences", lambda case: case["params"]["constraint"] == "indscal")
def test_agrees_with_smacof(case):
    fit, expected = pm.indscal(pm.read_panel(data_file(case["data"])), level=case["params"]["type"]), case["values"]
    assert fit.stress <= min(expected["stress1"], expected["stress1_best_of_10"]) + 1e-5
    if abs(fit.stress - expected["stress1"]) < 1e-5:
        for weights, transform in zip(fit.weights.to_numpy(), expected["judge_transforms"]):
            theirs = pdist(np.array(expected["group_space"]) @ transform)
            np.testing.assert_allclose(pdist(fit.coordinates * weights**0.5), theirs, atol=0.005)


def planted(gaps=0.0):
    rng = np.random.default_rng(0)
    space, weights = rng.normal(size=(10, 2)) * [1.5, 1], rng.uniform(0.1, 2, (6, 2))
    own = space * np.sqrt(weights)[:, None]
    cube, missing = np.linalg.norm(own[:, :, None] - own[:, None], axis=3), rng.random((6, 10, 10)) < gaps
    return space, weights, np.where(missing | missing.transpose(0, 2, 1), np.nan, cube)


@pytest.mark.parametrize("gaps", [0, 0.1])
def test_planted_axes_and_weights_are_recovered_without_rotation(gaps):
    space, weights, cube = planted(gaps)
    fit = pm.indscal(cube)
    assert fit.stress < 1e-5
    matches = np.abs(np.corrcoef(fit.coordinates.T, space.T)[:2, 2:])
    np.testing.assert_allclose(matches.max(axis=0), 1, atol=1e-6)
    found = fit.weights.to_numpy()[:, matches.argmax(axis=0)]
    assert np.std(np.log(found[:, 0] / found[:, 1] * weights[:, 1] / weights[:, 0])) < 1e-3


def test_one_judge_is_refused():
    with pytest.raises(pm.InputError, match="two judges"):
        pm.indscal(planted()[2][:1])


def test_round_trip(tmp_path):
    fit = pm.indscal(planted()[2] ** 2, level="ordinal", n_starts=2)
    fit.save(tmp_path)
    assert_same(pm.load(tmp_path), fit)
