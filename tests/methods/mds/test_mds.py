"""Stress against R's packages, and what every fit must keep."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import isotonic_regression
from scipy.spatial.distance import cdist, pdist, squareform

import perceptmap as pm
from perceptmap.methods.mds.engine import Stopping, prepare, solve
from perceptmap.methods.mds.engine.ranks import sorted_with_order
from tests.support import D, P, assert_same, cases, command, data_file

LEVELS = ["ratio", "interval", "spline", "ordinal"]


def stress_one(values, points, level="ratio", ties="primary", weights=None):
    """Kruskal's formula, by other means than the engine's."""
    known = ~np.isnan(values)
    delta, d = values[known], pdist(points)[known]
    w = np.ones(len(d)) if weights is None else weights[known]
    if level == "ratio":
        fitted = delta * (w * delta @ d) / (w * delta @ delta)
    elif ties == "primary":
        order, fitted = np.lexsort((d, delta)), np.empty(len(d))
        fitted[order] = isotonic_regression(d[order], weights=w[order]).x
    else:
        blocks = np.unique(delta, return_inverse=True)[1]
        totals = np.bincount(blocks, w)
        fitted = isotonic_regression(np.bincount(blocks, w * d) / totals, weights=totals).x[blocks]
    return np.sqrt(w @ (d - fitted) ** 2 / (w @ d**2))


def clusters(n, seed=0, n_dims=6):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, n_dims)) + 2 * rng.normal(size=(5, n_dims))[rng.integers(5, size=n)]


@cases("smacof")
def test_reaches_the_best_known_stress(case):
    data, params, values = pm.read_dissimilarities(data_file(case["data"])), case["params"], case["values"]
    level, ties = params["type"].removeprefix("m"), params.get("ties", "primary")
    weights = 1 / data.values if "weights" in params else None
    fit = pm.mds(data, params["ndim"], level=level, ties=ties, weights=weights)
    assert fit.stress <= values.get("stress1_nonnegative_disparities", values["stress1_best_known"]) + 1e-4
    assert fit.converged
    assert (fit.residuals.disparity >= 0).all()
    if level in ("ratio", "ordinal"):
        assert fit.stress == pytest.approx(stress_one(data.values, fit.coordinates, level, ties, weights), abs=1e-7)
    peer = values["best_of_50"]
    if abs(fit.stress - peer["stress1"]) < 1e-6 < fit.stress - 1e-3:
        np.testing.assert_allclose(fit.stress_per_object, peer["stress_per_point"], atol=0.1)


@cases(
    "smacof",
    lambda case: case["params"]["type"] == "ratio" and "missing" not in case["id"] and "weighted" not in case["id"],
)
def test_plain_steps_are_smacofs(case):
    data = pm.read_dissimilarities(data_file(case["data"]))
    start = pm.classical_mds(data, case["params"]["ndim"]).coordinates.to_numpy()
    fit = solve(prepare(data.values), start[None], Stopping(0.0, 1e-6, 1000, accelerate=False))
    assert fit.stress[0] == pytest.approx(case["values"]["stress1_default"], abs=1e-5)


@cases("sammon")
def test_reaches_the_best_known_sammon_stress(case):
    fit = pm.mds(pm.read_dissimilarities(data_file(case["data"])), weights="sammon")
    assert fit.stress**2 <= case["values"]["stress_best_known"] + 1e-6


@cases("nmds_envfit")
def test_reaches_the_stress_of_metamds(case):
    values = case["values"]
    n_dims = len(values.get("configuration", [[0, 0]])[0])
    assert pm.mds(values["bray_curtis"], n_dims, level="ordinal").stress <= values["metamds_stress"] + 1e-5


@cases("nmds_envfit", lambda case: "envfit" in case["values"])
def test_vectors_agree_with_envfit(case):
    soil, expected = pm.read_table(data_file("varechem.csv")), case["values"]["envfit"]
    found = pm.fit_vectors(pd.DataFrame(case["values"]["configuration"], soil.frame.index), soil, n_permutations=4999)
    np.testing.assert_allclose(found.drop(columns=["r2", "p"]), expected["direction"], atol=1e-8)
    np.testing.assert_allclose(found.r2, expected["r2"], atol=1e-8)
    np.testing.assert_allclose(found.p, expected["p"], atol=0.03)


@given(st.integers(0, 999), st.sampled_from(LEVELS), st.booleans(), st.booleans())
def test_descent_is_monotone(seed, level, accelerate, weighted):
    rng = np.random.default_rng(seed)
    problems = prepare(rng.integers(1, 8, 28).astype(float), level, weights=rng.random(28) if weighted else None)
    start = rng.normal(size=(1, 8, 2))
    path = [solve(problems, start, Stopping(0.0, 0.0, steps, accelerate)).stress[0] for steps in range(0, 40, 4)]
    assert (np.diff(path) <= 1e-3 * (accelerate or weighted) + 1e-12).all()  # Stress-1 is the loss at its best scale.
    assert path[-1] < path[0]


@given(st.integers(0, 999), st.integers(1, 4), st.sampled_from(LEVELS))
def test_exact_distances_are_fitted_exactly(seed, n_dims, level):
    d = pdist(np.random.default_rng(seed).normal(size=(12, n_dims)))
    fit = pm.mds(d, n_dims, level=level)
    assert fit.stress < 1e-5
    if level == "ratio":
        np.testing.assert_allclose(pdist(fit.coordinates), d, atol=1e-5)


@pytest.mark.parametrize("n", [70, 400])
@pytest.mark.parametrize(("level", "ties"), [("ratio", "primary"), ("ordinal", "primary"), ("ordinal", "secondary")])
@pytest.mark.parametrize("holes", [False, True])
def test_reported_stress_is_that_of_the_points_and_no_descent_improves_it(n, level, ties, holes):
    rng, values, weights = np.random.default_rng(1), pdist(clusters(n)), None
    values = np.where(values > 8, 8, values.round(1) if holes else values)
    if holes:
        values[rng.random(len(values)) < 0.2], weights = np.nan, rng.uniform(0.5, 2, len(values))
    fit = pm.mds(values, level=level, ties=ties, weights=weights)
    assert fit.stress == pytest.approx(stress_one(values, fit.coordinates, level, ties, weights), abs=1e-9)
    again = solve(prepare(values, level, ties, weights), fit.coordinates.to_numpy()[None], Stopping(max_steps=25))
    assert fit.stress <= again.stress[0] + 1e-4


@pytest.mark.parametrize("level", LEVELS)
def test_a_large_planted_map_is_recovered_on_any_number_of_threads(level):
    d = pdist(np.random.default_rng(2).uniform(size=(1500 if level == "ratio" else 750, 2)))
    bent = {"ratio": d, "interval": d + 1, "spline": d + d**2, "ordinal": np.exp(8 * d)}[level]
    one, two = (pm.mds(bent, level=level, n_jobs=n_jobs) for n_jobs in (1, 2))
    assert np.corrcoef(pdist(one.coordinates), d)[0, 1] > 0.9999
    assert_same(one, two)


@pytest.mark.parametrize(("n", "reach"), [(60, 0.45), (500, 0.15)])
def test_a_map_is_recovered_from_near_pairs_alone(n, reach):
    d = pdist(np.random.default_rng(6).uniform(size=(n, 2)))
    np.testing.assert_allclose(pdist(pm.mds(np.where(d < reach, d, np.nan)).coordinates), d, atol=1e-3)


@pytest.mark.parametrize("level", LEVELS)
def test_a_large_matrix_of_nearly_all_duplicates_is_fitted(level):
    points = np.zeros((1000, 2))
    points[:4] = np.random.default_rng(7).normal(size=(4, 2))
    fit = pm.mds(pdist(points), level=level)
    assert fit.stress < 1e-3
    assert fit.stability().share > 0.99


def test_row_order_does_not_matter():
    names = [f"o{k}" for k in range(25)]
    square = pd.DataFrame(squareform(pdist(clusters(25))), names, names)
    shuffled = square.sample(frac=1, random_state=0).sample(frac=1, random_state=1, axis=1)
    np.testing.assert_allclose(pm.mds(shuffled).coordinates.loc[names], pm.mds(square).coordinates, atol=1e-9)


def test_sstress_is_minimized_on_request():
    values = pdist(clusters(20))
    plain, squared = pm.mds(values), pm.mds(values, loss="sstress")
    assert squared.sstress < plain.sstress
    assert plain.stress < squared.stress == pytest.approx(stress_one(values, squared.coordinates))
    d2, t2 = pdist(squared.coordinates) ** 2, values**2
    assert squared.sstress == pytest.approx(np.sqrt(1 - (d2 @ t2) ** 2 / (d2 @ d2) / (t2 @ t2)))
    assert plain.rsq == pytest.approx(np.corrcoef(values, pdist(plain.coordinates))[0, 1] ** 2)


def test_a_start_is_matched_by_label_and_not_searched_beyond():
    fit = pm.mds(D, init=P.iloc[::-1], max_steps=0)
    assert (fit.n_starts, fit.stress) == (1, pytest.approx(0, abs=1e-12))


@pytest.mark.parametrize("level", ["ratio", "ordinal"])
def test_new_objects_land_where_they_belong(level):
    points = np.random.default_rng(3).uniform(size=(45, 2))
    power = 1 if level == "ratio" else 2
    fit = pm.mds(pdist(points[:40]) ** power, level=level)
    new = pd.DataFrame(cdist(points[40:], points[:40]) ** power, range(40, 45))
    new.iloc[:, :5] = np.nan
    whole = pd.concat([fit.coordinates, fit.place(new)])
    assert pm.procrustes(points, whole).disparity < (1e-9 if level == "ratio" else 1e-3)


def test_a_map_is_turned_to_match_another_with_its_vectors():
    fit = pm.mds(D).with_vectors(P).matched_to(P)
    np.testing.assert_allclose(fit.coordinates, P, atol=1e-6)
    np.testing.assert_allclose(fit.vectors[["dim1", "dim2", "r2"]], [[1, 0, 1], [0, 1, 1]], atol=1e-6)


def test_diagnostics_tell_structure_from_noise():
    rng = np.random.default_rng(4)
    clear, noise = pm.mds(pdist(rng.normal(size=(15, 2))) * rng.uniform(0.95, 1.05, 105)), pm.mds(rng.random(105))
    assert clear.stress < clear.random_stress().min() / 5
    assert noise.stress > 0.8 * noise.random_stress().min()
    assert clear.stability().share > 0.999 > noise.stability().share
    assert clear.scree()[1] > 5 * clear.scree()[2] == pytest.approx(5 * clear.stress)


@pytest.mark.parametrize("n", [20, 300])
def test_a_mistyped_cell_is_named(n):
    values = pdist(np.random.default_rng(5).normal(size=(n, 2)))
    values[3] *= 100
    assert "Gross errors distort this map: 0–4" in " ".join(repr(pm.mds(values)).split())


def test_command_writes_a_result_that_reopens(tmp_path):
    (D**1.5).to_csv(tmp_path / "d.csv")
    P.to_csv(tmp_path / "p.csv")
    options = "--vectors", tmp_path / "p.csv", "--match", tmp_path / "p.csv", "--out", tmp_path / "out"
    assert command("mds", tmp_path / "d.csv", *options).exit_code == 0
    fit = pm.mds(pm.read_dissimilarities(tmp_path / "d.csv")).matched_to(P).with_vectors(P)
    assert_same(pm.load(tmp_path / "out").coordinates, fit.coordinates)
    assert_same(pm.load(tmp_path / "out").scree(), fit.scree())


@pytest.mark.parametrize("spread", [1.0, 1e-9, 0.0])
def test_the_quick_sort_orders_values_that_agree_in_their_leading_bits(spread):
    rng = np.random.default_rng(0)
    values = rng.integers(0, 4, 100_000) + spread * rng.random(100_000)
    rising, order = sorted_with_order(values)
    assert np.array_equal(np.sort(order), np.arange(len(values)))
    assert np.array_equal(rising, values[order])
    assert np.allclose(rising, np.sort(values), rtol=1e-11, atol=0)
