import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform

import perceptmap as pm
from perceptmap.methods.mds.robust import robust_mds, robust_points
from perceptmap.simulation.contamination import Contamination, layout_points, recovery
from tests.support import D, assert_same, command, data_file


def spoiled(contamination, seed=0, layout="square", n=21, n_dims=2):
    rng = np.random.default_rng(seed)
    truth = pdist(layout_points(layout, n, n_dims, rng))
    return truth, contamination.apply(truth, rng)


def mean_recovery(contamination, count=8, **layout):
    draws = [spoiled(contamination, seed, **layout) for seed in range(count)]
    return np.mean(
        [recovery(truth, robust_mds(values, layout.get("n_dims", 2)).coordinates) for truth, values in draws]
    )


def with_cell(a, b, value, matrix=D):
    changed = matrix.copy()
    changed.loc[a, b] = changed.loc[b, a] = value
    return changed


def test_one_mistyped_cell_is_named_and_does_not_bend_the_map():
    fit = robust_mds(with_cell("B", "D", 50))
    assert fit.outliers.to_numpy().tolist() == [["B", "D", 50, pytest.approx(5, abs=1e-3), pytest.approx(1)]]
    np.testing.assert_allclose(pdist(fit.coordinates), squareform(D), atol=1e-3)
    assert fit.trusted and fit.converged and fit.stress < 1e-3
    assert recovery(squareform(D), fit.least_squares) < 80
    assert fit.objects["suspect"].tolist() == [0, 1, 0, 1, 0, 0]


@pytest.mark.parametrize(("method", "margin"), [("mixture", 1e-3), ("median", 0.2)])  # A median stops at half matched.
def test_a_missing_cell_is_filled_in_and_equals_a_weight_of_zero(method, margin):
    blank = robust_mds(with_cell("B", "D", np.nan), method=method)
    weights = with_cell("B", "D", 0, D * 0 + 1).iloc[::-1]
    assert_same(robust_mds(with_cell("B", "D", 50), method=method, weights=weights).coordinates, blank.coordinates)
    assert pdist(blank.coordinates.loc[["B", "D"]]) == pytest.approx(5, abs=margin)
    assert blank.n_outliers == 0


def test_weights_are_precisions():
    rng = np.random.default_rng(0)
    truth = pdist(rng.uniform(size=(20, 2)))
    sd = rng.choice([0.02, 0.1], len(truth))
    values = np.abs(truth + sd * rng.normal(size=len(truth)))
    weighted, plain = robust_mds(values, weights=sd**-2), robust_mds(values)
    np.testing.assert_allclose(pdist(weighted.coordinates), pdist(weighted.least_squares), atol=0.01)
    assert recovery(truth, weighted.coordinates) > recovery(truth, plain.coordinates)
    assert weighted.n_outliers <= 1
    assert_same(robust_mds(values, weights=np.full((20, 20), 3.0)).coordinates, plain.coordinates)


@pytest.mark.parametrize(
    ("contamination", "least"),
    [
        (Contamination(0.3, 0.2), 99.5),
        (Contamination(0.5), 98),
        (Contamination(0.4, 1, "tenfold"), 85),
        (Contamination(0.4, 1, "zero"), 97),
        (Contamination(0.3, 1, "swapped"), 96),
    ],
)
def test_the_square_is_recovered(contamination, least):
    assert mean_recovery(contamination) > least


@pytest.mark.parametrize(("n", "n_dims"), [(12, 1), (30, 3), (40, 5), (150, 2)])
def test_other_sizes_and_dimensions(n, n_dims):
    assert mean_recovery(Contamination(0.2, 1), 2, layout="gaussian", n=n, n_dims=n_dims) > 97


def test_a_large_matrix_with_most_cells_missing():
    truth, values = spoiled(Contamination(0.2, 1), layout="uniform", n=320)
    values[np.random.default_rng(1).random(len(values)) < 0.6] = np.nan
    assert recovery(truth, robust_points(values, 2)) > 99.5


def test_on_clean_data_it_is_least_squares():
    _, values = spoiled(Contamination(0, 1, noise="additive"))
    fit = robust_mds(values)
    assert fit.n_outliers == 0 and fit.trusted
    np.testing.assert_allclose(fit.coordinates, fit.least_squares, atol=0.01)
    assert fit.stress == pytest.approx(pm.mds(values).stress, rel=0.02)
    assert fit.noise == pytest.approx(0.1 * np.median(values), rel=0.15)


@pytest.mark.parametrize("share", [0.3, 0.4])
def test_many_tenfold_slips_are_the_suspects_though_they_agree_with_one_another(share):
    draws = [spoiled(Contamination(share, 1, "tenfold"), seed) for seed in range(6)]
    trusted = [(truth, fit) for truth, values in draws if (fit := robust_mds(values)).trusted]
    assert len(trusted) >= 5
    for truth, fit in trusted:
        assert np.median(pdist(fit.coordinates) / truth) == pytest.approx(1, abs=0.05)
        assert recovery(truth, fit.coordinates) > 95
        assert fit.n_outliers == pytest.approx(share * 210, abs=12)


def test_a_missing_dimension_is_told_from_an_error():
    _, values = spoiled(Contamination(), layout="gaussian", n=30, n_dims=3)
    values[0] = 30
    fit = robust_mds(values)
    assert fit.lacks_dimension and "need 3 dimensions" in repr(fit)
    assert fit.outliers["given"].tolist() == [30]
    assert fit.stress == pytest.approx(pm.mds(np.r_[np.nan, values[1:]]).stress, rel=0.05)


def test_an_additive_constant_is_found():
    truth, _ = spoiled(Contamination())
    fit = robust_mds(truth + 2)
    assert fit.constant == pytest.approx(2, abs=0.01) and fit.n_outliers == 0


def test_past_breakdown_it_warns_and_is_no_worse_than_the_median():
    draws = [spoiled(Contamination(0.7), seed) for seed in range(10)]
    fits = [robust_mds(values) for _, values in draws]
    medians = [recovery(truth, robust_mds(values, method="median").coordinates) for truth, values in draws]
    assert np.mean([recovery(truth, fit.coordinates) for (truth, _), fit in zip(draws, fits)]) > np.mean(medians) - 3
    assert all(np.isfinite(fit.stress) for fit in fits)
    assert sum("Do not rely on this map" in repr(fit) for fit in fits) >= 9


def test_random_numbers_are_not_trusted():
    assert not robust_mds(np.random.default_rng(0).uniform(size=190)).trusted


def test_an_object_whose_judgements_are_all_wrong_is_named():
    truth, values = spoiled(Contamination(0, 1, sd=0.02), layout="uniform", n=60)
    values[:59] = np.random.default_rng(0).uniform(0, 3, 59)
    fit = robust_mds(values)
    assert fit.objects.index[fit.objects["loose"]].tolist() == [0]
    assert recovery(truth[59:], fit.coordinates[1:]) > 99.9
    assert "Do not rely on the place of 0" in repr(fit)


@given(st.integers(0, 99), st.sampled_from([1e-6, 1, 3.7e5]), st.sampled_from(["mixture", "median"]))
def test_order_units_and_threads_do_not_matter(seed, unit, method):
    _, values = spoiled(Contamination(0.2, 1), seed, "gaussian", 12)
    matrix = pd.DataFrame(squareform(values), list("abcdefghijkl"), list("abcdefghijkl"))
    fit = robust_mds(matrix, method=method, n_jobs=1)
    other = robust_mds(matrix.sample(frac=1, random_state=seed) * unit, method=method, n_jobs=2)
    np.testing.assert_allclose(other.coordinates.loc[matrix.index] / unit, fit.coordinates, atol=1e-4)
    assert other.n_outliers == fit.n_outliers


@pytest.mark.parametrize("method", ["mixture", "median", "tukey"])
@pytest.mark.parametrize("values", [[3, 4, 5], [1] * 10, [0, 1, 1, 1, 1, 0], [0, 0, 1], [3, 4, 5, 5, 4, 1e30]])
def test_tiny_and_tied_matrices_give_a_finite_map_and_a_summary(values, method):
    fit = robust_mds(np.array(values, float), method=method)
    assert np.isfinite(fit.coordinates).all(axis=None) and np.isfinite(fit.stress)
    assert "nan" not in repr(fit)


def test_identical_objects_are_not_errors():
    points = np.random.default_rng(0).normal(size=(4, 2)).repeat(4, axis=0)
    fit = robust_mds(pdist(points))
    assert fit.n_outliers == 0 and recovery(pdist(points), fit.coordinates) > 99.99


@pytest.mark.parametrize(("name", "least"), [("ekman", 97), ("morse", 76), ("kinship", 66)])
def test_real_ratings_are_mostly_sound(name, least):
    data = pm.read_dissimilarities(data_file(f"{name}.csv"))
    fit = robust_mds(data)
    assert fit.n_outliers < 0.1 * len(data.values) and fit.converged
    assert recovery(data.values, fit.coordinates) > least


def test_the_road_from_athens_to_rome_is_too_short():
    outliers = robust_mds(pm.read_dissimilarities(data_file("eurodist.csv"))).outliers
    assert ["Athens", "Rome", 817] in outliers.iloc[:2, :3].to_numpy().tolist()


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (D, {"method": "mean"}, "method must be one of mixture, median"),
        (D, {"n_dims": 6}, "n_dims"),
        (D.iloc[:2, :2], {}, "from 3 to 5,000 objects"),
        (D * 0, {}, "nothing to map"),
        (D.drop(index="F", columns="F").reindex(index=D.index, columns=D.index), {}, "disconnected.*'F'"),
        (D, {"weights": with_cell("A", "B", -1)}, "Weights must be finite and not negative"),
        (D, {"weights": D.iloc[:5, :5]}, "weights"),
        (D, {"weights": D, "method": "huber"}, "unequal weights"),
    ],
)
def test_bad_input_is_named(data, options, message):
    with pytest.raises(pm.InputError, match=message):
        robust_mds(data, **options)


def test_the_command_writes_both_maps_and_the_suspects(tmp_path):
    data = with_cell("B", "D", 50)
    data.to_csv(tmp_path / "d.csv")
    done = command("robust", tmp_path / "d.csv", "--out", tmp_path / "out")
    assert "B to D (given 50, fitted 5)" in done.output
    assert {"map.svg", "least_squares_map.svg", "coordinates.csv"} <= {p.name for p in (tmp_path / "out").iterdir()}
    assert pd.read_csv(tmp_path / "out" / "outliers.csv").iloc[0, :3].tolist() == ["B", "D", 50]
    assert_same(pm.load(tmp_path / "out"), robust_mds(pm.read_dissimilarities(tmp_path / "d.csv")))


@pytest.mark.parametrize("outliers", [0, 0.3])
def test_results_with_no_suspects_and_with_many_reopen(tmp_path, outliers):
    fit = robust_mds(spoiled(Contamination(outliers))[1])
    fit.save(tmp_path)
    assert_same(pm.load(tmp_path), fit)
    assert len(pd.read_csv(tmp_path / "outliers.csv")) == fit.n_outliers
