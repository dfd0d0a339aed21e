import numpy as np
import pytest
from scipy.spatial.distance import pdist

import perceptmap as pm
from tests.methods.mds.test_mds import clusters, stress_one
from tests.support import P, assert_same, command


def test_a_short_table_is_mapped_exactly():
    np.testing.assert_allclose(pdist(pm.mds_from_profiles(P).coordinates), pdist(P), atol=1e-6)


@pytest.mark.parametrize("level", ["ratio", "ordinal"])
def test_a_long_table_fits_within_three_percent_of_an_exact_fit(level):
    table = clusters(8000, n_dims=12)
    fit, some = pm.mds_from_profiles(table, level=level), np.random.default_rng(0).choice(8000, 1500, replace=False)
    found = stress_one(pdist(table[some]), fit.coordinates.iloc[some], level)
    assert found < 1.03 * pm.mds(pdist(table[some]), level=level).stress
    assert fit.stress == pytest.approx(found, rel=0.05)
    pair = fit.worst_pairs.iloc[0]
    assert pair.dissimilarity == pytest.approx(np.linalg.norm(table[int(pair.object_a)] - table[int(pair.object_b)]))


def test_the_command_takes_a_table_of_mixed_scales(tmp_path):
    P.assign(colour=list("rrggbb")).rename_axis("object").to_csv(tmp_path / "table.csv")
    assert command("mds", tmp_path / "table.csv", "--out", tmp_path / "out").exit_code == 0
    fit = pm.load(tmp_path / "out")
    assert_same(fit.coordinates, pm.mds(pm.dissimilarities(pm.read_table(tmp_path / "table.csv"), "gower")).coordinates)


@pytest.mark.parametrize("others", [[[3, 4, 0]], [[3, 4, 0], [6, 0, 0], [0, 1, 0]]])
def test_a_few_rows_among_very_many_identical_ones_are_mapped(others):
    table = np.vstack([np.zeros((50_000, 3)), others])
    fit = pm.mds_from_profiles(table)
    np.testing.assert_allclose(pdist(fit.coordinates[-6:]), pdist(table[-6:]), atol=1e-4)
    assert "counts once" in fit.notes[-1] and "counts once" in str(fit)


def test_very_sparse_pairs_reach_their_exact_map():
    rng = np.random.default_rng(1)
    distances = pdist(rng.normal(size=(1000, 2)))
    assert pm.mds(np.where(rng.random(len(distances)) > 0.012, np.nan, distances)).stress < 1e-4
