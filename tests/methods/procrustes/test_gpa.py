import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist
from scipy.stats import ortho_group

import perceptmap as pm
from tests.support import P, assert_same, cases, data_file


def unit_distances(fit):
    return pdist(fit.coordinates / np.linalg.norm(fit.coordinates))


@cases("gpa")
def test_agrees_with_shapes_and_factominer(case):
    fit, values = pm.gpa(pm.read_panel(data_file(case["data"])), **case["params"]), case["values"]
    assert fit.residual_share == pytest.approx(values["residual_share_best_known"], abs=1e-6)
    peer = min((values[k] for k in ("shapes", "factominer") if k in values), key=lambda v: v["residual_share"])
    np.testing.assert_allclose(unit_distances(fit), peer["consensus_distances_unit"], atol=0.002)
    np.testing.assert_allclose(fit.judges.residual_share, peer["residual_share_by_judge"], atol=0.002)
    np.testing.assert_allclose(fit.residual_by_object, peer["residual_share_by_object"], atol=0.002)
    np.testing.assert_allclose(fit.judges.scale, peer["scale_factors"], atol=0.002)


@cases("panel_pipeline")
@pytest.mark.parametrize("kind", ["gpa_scaled", "gpa_rigid"])
def test_reaches_the_best_known_consensus_of_noisy_panels(case, kind):
    fit = pm.gpa(np.array(case["values"]["configurations"]), scale=kind == "gpa_scaled")
    assert fit.residual_share <= case["values"][kind]["residual_share_best_known"] + 1e-6


@given(st.integers(0, 999), st.integers(1, 4), st.booleans())
def test_turned_copies_with_missing_rows_give_the_original(seed, n_dims, scale):
    points = np.random.default_rng(seed).normal(size=(9, n_dims))
    copies = points @ ortho_group.rvs(n_dims, size=4, random_state=seed).reshape(4, n_dims, n_dims) + 5
    copies[[0, 1], [3, 8]] = np.nan
    fit = pm.gpa(copies, scale=scale, n_starts=3)
    np.testing.assert_allclose(pdist(fit.coordinates), pdist(points), atol=1e-6)
    np.testing.assert_allclose(fit.judges.rv, 1)


def test_integers_are_floats_and_rows_are_matched_by_label():
    fit = pm.gpa([P, P.iloc[::-1], -P.drop("F")])
    np.testing.assert_allclose(pdist(fit.coordinates.loc[P.index]), pdist(P), atol=1e-6)


def test_a_judge_with_all_points_equal_is_named():
    fit = pm.gpa({"a": P, "b": -P, "flat": P * 0 + 0.1})
    assert "'flat'" in fit.notes[0]
    np.testing.assert_allclose(pdist(fit.coordinates), pdist(P))


def test_a_weight_of_two_counts_as_two_judges():
    maps = np.random.default_rng(0).normal(size=(4, 6, 2)) + P.to_numpy()
    panel = pm.Panel.from_array(maps, "coordinates")
    weighted = pm.Panel("coordinates", panel.data, weights=panel.judges.to_series().eq(0) + 1)
    np.testing.assert_allclose(pm.gpa(weighted).coordinates, pm.gpa(maps[[0, 0, 1, 2, 3]]).coordinates, atol=1e-6)


def test_unlinked_objects_are_named():
    with pytest.raises(pm.InputError, match="'D', 'E' and 'F'"):
        pm.gpa([P[:3], P[:3], P[3:]])


def test_round_trip(tmp_path):
    fit = pm.gpa([P, P**2, P.drop("A")])
    fit.save(tmp_path)
    assert_same(pm.load(tmp_path), fit)
