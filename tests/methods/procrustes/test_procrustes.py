import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ortho_group

import perceptmap as pm
from tests.support import P, assert_same, cases, data_file


@cases("procrustes")
def test_agrees_with_vegan(case):
    maps = pm.read_panel(data_file(case["data"])).data
    target, source = (maps.loc[case["params"][role]] for role in ("target", "source"))
    fit, expected = pm.procrustes(target, source, n_permutations=9999), case["values"]
    assert [fit.sum_of_squares, fit.scale, fit.disparity] == pytest.approx([expected[k] for k in ("ss", "scale", "m2")])
    np.testing.assert_allclose(fit.rotation, expected["rotation"])
    np.testing.assert_allclose(fit.residuals, expected["residuals"])
    assert fit.p == pytest.approx(expected["protest_p"], abs=case["tolerance"]["p_abs"])
    assert pm.procrustes(target, source, scale=False).sum_of_squares == pytest.approx(expected["ss_without_scaling"])


@given(st.integers(0, 999), st.integers(2, 4), st.floats(1e-6, 1e6))
def test_undoes_any_similarity_transformation(seed, n_dims, size):
    points = np.random.default_rng(seed).normal(size=(7, n_dims))
    moved = size * (points @ ortho_group.rvs(n_dims, random_state=seed) + 3)
    np.testing.assert_allclose(pm.procrustes(points, moved, n_permutations=0).coordinates, points, atol=1e-9)


def test_matches_by_label_and_carries_other_objects_along():
    fit = pm.procrustes(P.drop("F"), -P.iloc[::-1])
    np.testing.assert_allclose(fit.coordinates.loc[P.index], P, atol=1e-12)
    assert list(fit.residuals.index) == list("ABCDE")


def test_maps_with_nothing_in_common_are_refused():
    with pytest.raises(pm.InputError, match="share too few"):
        pm.procrustes(P, P.rename(index="other {}".format))


def test_round_trip(tmp_path):
    fit = pm.procrustes(P, P**2)
    fit.save(tmp_path)
    assert_same(pm.load(tmp_path), fit)
