"""Faults that users report against other packages, each with the right value."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

import perceptmap as pm
from tests.support import D, P, assert_same, command


def with_cell(a, b, value, matrix=D):
    changed = matrix.copy()
    changed.loc[a, b] = changed.loc[b, a] = value
    return changed


def distance(fit, a, b):
    return np.linalg.norm(fit.coordinates.loc[a] - fit.coordinates.loc[b])


def test_a_blank_is_missing_and_a_zero_is_identical():
    assert distance(pm.mds(with_cell("B", "D", np.nan)), "B", "D") == pytest.approx(5)
    assert distance(pm.mds(with_cell("B", "D", 0.0)), "B", "D") < 4


def test_weight_zero_is_missing_and_weights_of_one_are_none():
    ones = D * 0 + 1
    ignored = pm.mds(with_cell("A", "C", 50.0), weights=with_cell("A", "C", 0.0, ones).iloc[::-1])
    assert_same(ignored.coordinates, pm.mds(with_cell("A", "C", np.nan)).coordinates)
    assert_same(pm.mds(D**2, weights=ones).coordinates, pm.mds(D**2).coordinates)


@pytest.mark.parametrize("unit", [1e-6, 1e6])
@pytest.mark.parametrize("level", ["ratio", "interval", "spline"])
def test_units_change_neither_shape_nor_stress(unit, level):
    bent = with_cell("A", "F", 3.0)
    plain, scaled = pm.mds(bent, level=level), pm.mds(bent * unit, level=level)
    assert scaled.stress == pytest.approx(plain.stress, abs=1e-8)
    np.testing.assert_allclose(scaled.coordinates / unit, plain.coordinates, atol=1e-3)


def test_rounding_is_accepted_and_real_asymmetry_is_named():
    nudged = D.copy()
    nudged.loc["A", "B"] += 1e-9
    assert max(pm.mds(nudged).stress, pm.mds(D.to_numpy(np.float32)).stress) < 1e-6
    nudged.loc["C", "E"] += 1
    with pytest.raises(pm.InputError, match=r"'C' to 'E'.*symmetrize"):
        pm.mds(nudged)
    assert "averaged" in pm.mds(nudged, symmetrize=True).notes[0]


def test_similarities_given_as_distances_are_noticed():
    with pytest.raises(pm.InputError, match="similarity=True"):
        pm.mds(10 - D)
    np.testing.assert_allclose(pdist(pm.mds(10 - D, similarity=True).coordinates), pdist(P), atol=1e-6)


def test_variance_has_one_denominator():
    hub = np.array([1, 1, 1, 2, 2, 2.0])
    for n_dims in (1, 2, 3):
        fit = pm.classical_mds(hub, n_dims)
        np.testing.assert_allclose(fit.eigenvalues, [2, 2, 0, -0.25], atol=1e-12)
        assert fit.explained.iloc[0] == pytest.approx(2 / 4.25)
    assert "absolute values" in repr(fit)


def test_a_collapse_is_diagnosed():
    rng, together = np.random.default_rng(0), pdist(np.repeat([[0], [1]], 4, axis=0)) == 0
    values = np.where(together, rng.uniform(0.1, 0.3, 28), rng.uniform(0.8, 1.0, 28))
    fit = pm.mds(values, level="ordinal")
    assert fit.collapsed
    assert "collapsed" in repr(fit)
    assert not pm.mds(values).collapsed


def test_stopping_early_and_not_repeating_are_told_apart():
    fits = [pm.mds(np.random.default_rng(seed).random(66), n_starts=20) for seed in range(60)]
    lonely = next(fit for fit in fits if fit.n_repeats == 1)
    assert lonely.converged
    assert "not repeated" in repr(lonely)
    assert "stopped early" not in repr(lonely)
    cut = pm.mds(np.random.default_rng(0).random(66), n_starts=20, max_steps=1)
    assert not cut.converged
    assert "stopped early" in repr(cut)


def test_threads_do_not_change_the_output():
    values = np.random.default_rng(0).random(435)
    assert_same(pm.mds(values, level="ordinal", n_jobs=1), pm.mds(values, level="ordinal", n_jobs=2))


def test_residuals_are_labelled():
    fit = pm.mds(with_cell("B", "D", 50.0))
    assert set(fit.worst_pairs.iloc[0][["object_a", "object_b"]]) == {"B", "D"}
    assert len(fit.residuals) == 15


def test_an_ordinal_map_shows_stress_and_no_percentages():
    ax = pm.mds(D, level="ordinal").plot()
    assert "%" not in ax.get_xlabel() + ax.get_ylabel()
    assert ax.get_aspect() == 1


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (squareform(np.where(np.kron(np.eye(2), np.ones((3, 3))) > 0, D, np.nan), checks=False), "disconnected"),
        (np.zeros(6), "is 0"),
        (np.array([1, 2, -1.0]), "'1' and '2' is -1"),
        (np.ones(4), "not the pairs"),
        (np.ones((3, 4)), "square"),
        (D.rename(columns={"A": "Z"}), "'A' and 'Z'"),
        (with_cell("A", "B", "x", D.astype(object)), "'x' is not a finite number"),
        (np.broadcast_to(1.0, (40_000, 40_000)), "limit"),
    ],
)
def test_bad_matrices_get_a_clear_error(values, message):
    with pytest.raises(pm.InputError, match=message):
        pm.mds(values)


def test_the_command_gives_one_message_and_status_two(tmp_path):
    (10 - D).to_csv(tmp_path / "s.csv")
    done = command("mds", tmp_path / "s.csv", "--out", tmp_path / "out")
    assert done.exit_code == 2
    assert "--similarity" in done.output
    assert not (tmp_path / "out").exists()
