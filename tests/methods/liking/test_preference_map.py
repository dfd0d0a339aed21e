import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

import perceptmap as pm
from perceptmap.methods.liking.prefmap.models import fit_models, free_terms, terms
from perceptmap.reporting import view
from perceptmap.reporting.model import Caveat
from tests.support import SHARED, command, data_file

RNG = np.random.default_rng(5)
PROFILES = pd.DataFrame(
    5 + RNG.normal(size=(12, 2)) @ RNG.normal(size=(2, 5)), [f"P{k}" for k in range(12)], list("abcde")
)
MAP = pm.pca(PROFILES).coordinates
CENTRE = MAP.iloc[:3].mean().to_numpy()


def scores(ideals, noise, seed=0):
    values = 9 - cdist(ideals, MAP, "sqeuclidean") / 4
    values += noise * np.random.default_rng(seed).normal(size=values.shape)
    return pd.DataFrame(values, [f"J{k}" for k in range(len(ideals))], MAP.index)


IDEALS = CENTRE + 0.3 * RNG.normal(size=(40, 2))
LIKING = scores(IDEALS, 0.5)


def mapped(profiles=PROFILES, liking=LIKING, **options):
    return pm.preference_map(profiles, liking, **{"n_shuffles": 19} | options)


FIT = mapped()


def test_cocktails_agree_with_r():
    files = data_file("cocktail_profiles.csv"), data_file("cocktail_liking.csv")
    expected = json.loads((SHARED / "reference" / "sensory.json").read_text("utf-8"))["cocktail"]
    fit = mapped(*files, model="quadratic")
    np.testing.assert_allclose(100 * fit.explained, expected["pca_pct"], atol=1e-4)
    np.testing.assert_allclose(fit.judges["vector_p"], expected["vector_p"], atol=1e-6)
    np.testing.assert_allclose(fit.objects["fitted_above_mean"], expected["share_above_own_mean_quadratic"])
    pd.testing.assert_frame_equal(mapped(*map(pd.read_csv, files), model="quadratic").shuffled, fit.shuffled)


def test_the_apples_have_two_tastes_with_opposite_best_places():
    fit = pm.preference_map(data_file("apples_profiles.csv"), data_file("apples_liking.csv"))
    assert fit.tastes.segments["judges"].tolist() == [42, 18]
    assert fit.best["dim1"]["Taste 1"] * fit.best["dim1"]["Taste 2"] < 0
    assert fit.shuffled.loc["r2", "p"] <= 0.01


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(0, 999), st.integers(1, 3), st.sampled_from(["vector", "circular", "elliptical", "quadratic"]))
def test_the_validated_error_is_that_of_refitting_without_each_object(seed, n_dims, model):
    rng = np.random.default_rng(seed)
    points, seen = rng.normal(size=(16, n_dims)), 1.0 * (rng.permuted(np.tile(np.arange(16), (2, 1)), axis=1) > 1)
    liking, x = rng.normal(size=(2, 16)) * seen, terms(points) @ free_terms(model, n_dims)
    for y, own, press in zip(liking, seen > 0, fit_models(points, liking, seen, [model]).press):
        others = [own & (np.arange(16) != k) for k in range(16)]
        errors = [y[k] - x[k] @ np.linalg.lstsq(x[others[k]], y[others[k]])[0] for k in np.flatnonzero(own)]
        assert press == pytest.approx(np.sum(np.square(errors)), rel=1e-5)


def test_exact_models_are_recovered():
    vectors = pd.DataFrame(RNG.normal(size=(5, 2)) @ MAP.to_numpy().T, list("vwxyz"), MAP.index)
    fit = mapped(liking=pd.concat([scores(IDEALS[:5], 0), -scores(IDEALS[:5], 0).add_prefix("anti", axis=0), vectors]))
    assert fit.judges["model"].tolist() == ["ideal point"] * 5 + ["anti-ideal point"] * 5 + ["vector"] * 5
    np.testing.assert_allclose(fit.ideal_points[:10], np.tile(IDEALS[:5], (2, 1)), atol=1e-6)
    np.testing.assert_allclose(fit.judges["r2_validated"], 1)


def test_the_best_place_is_the_planted_one_and_has_its_profile():
    np.testing.assert_allclose(FIT.best[["dim1", "dim2"]].iloc[0], IDEALS.mean(axis=0), atol=0.25)
    np.testing.assert_allclose(FIT.best_profile["value"], PROFILES.iloc[:3].mean(), atol=0.25)
    assert FIT.best["liked"]["All"] >= FIT.surface["liked"].max() - 1e-4
    assert not FIT.best["on_edge"]["All"]
    assert (FIT.shuffled["observed"] > FIT.shuffled["shuffled"]).all()


def test_the_share_who_would_like_is_that_of_new_scores():
    fit = mapped(liking=scores(ideals := CENTRE + RNG.normal(size=(600, 2)), 2))
    again = scores(ideals, 2, seed=1).gt(fit.judges["mean"], axis=0).mean()
    errors = [(fit.objects[column] - again).abs().mean() for column in ("liked_on_map", "fitted_above_mean")]
    assert errors[0] < 0.05 < errors[1]


def test_a_map_unrelated_to_liking_is_called_so_although_the_judges_agree():
    liking = RNG.normal(size=12) + 0.5 * RNG.normal(size=(40, 12))
    fits = [mapped(np.random.default_rng(seed).normal(size=(12, 4)), liking, n_shuffles=39) for seed in range(12)]
    assert sum(isinstance(view(fit).findings[0], Caveat) for fit in fits) >= 10
    observed, shuffled = np.mean([fit.shuffled.loc["r2"].iloc[:2] for fit in fits], axis=0)
    assert observed == pytest.approx(shuffled, abs=0.08)


def test_moves():
    worst, place = FIT.objects["share"].idxmin(), FIT.best[["dim1", "dim2"]].iloc[0]
    moved = FIT.move({worst.lower(): "best"})
    assert moved["share"].sum() == pytest.approx(1)
    assert moved["share"][worst] == pytest.approx(FIT.objects["share_at_best"][worst])
    assert moved["change"][worst] > 0.05
    assert (moved["change"].drop(worst) < 0).all()
    for same in (place, place.tolist()):
        pd.testing.assert_frame_equal(FIT.move({worst: same}), moved)
    by_attributes = FIT.move({"P0": (PROFILES.loc["P1"] - PROFILES.loc["P0"]).to_dict()})
    pd.testing.assert_frame_equal(by_attributes, FIT.move({"P0": "P1"}))
    pd.testing.assert_frame_equal(FIT.move({"P0": "a+1, b -.5"}), FIT.move({"P0": {"a": 1, "b": -0.5}}))
    assert FIT.move({"P0": [99, 0]})["extrapolated"].tolist() == [True] + [False] * 11
    np.testing.assert_allclose(FIT.predict(MAP)["liked"], FIT.objects["liked_on_map"])


def test_an_object_that_no_one_scored_is_predicted_and_can_enter():
    fit = mapped(liking=LIKING.drop(columns="P1"))
    assert fit.objects.loc["P1", "mean_on_map"] == pytest.approx(LIKING["P1"].mean(), abs=0.3)
    assert fit.move({"P1": "P1"}).loc["P1", "share_before"] == 0
    assert list(view(fit).sections)


LONG = LIKING.rename_axis(index="Consumer", columns="Product").stack().rename("Liking")


@pytest.mark.parametrize(
    "liking",
    [
        LIKING.T,
        LIKING.iloc[::-1, ::-1].rename(columns=str.lower),
        LIKING.assign(age=30),
        LIKING.rename_axis("Consumer").reset_index(),
        LIKING.add_prefix("How much do you like it? - "),
        LONG,
        LONG.reset_index(),
        pm.Table(LIKING),
        1000 * LIKING + 7,
    ],
)
def test_layout_order_and_units_change_nothing(liking):
    fit = mapped((PROFILES * [1, 10, 1e-3, 1, 5]).iloc[::-1], liking, n_jobs=1)
    pd.testing.assert_frame_equal(fit.shuffled, FIT.shuffled, atol=1e-5)
    pd.testing.assert_frame_equal(fit.best.drop(columns="mean"), FIT.best.drop(columns="mean"), atol=1e-5)
    pd.testing.assert_series_equal(fit.judges["r2"][FIT.judges.index], FIT.judges["r2"], check_index=False, atol=1e-5)


def test_a_panel_a_study_and_a_saved_study_give_one_map(tmp_path):
    ratings = pd.concat({judge: PROFILES + 0.2 * RNG.normal(size=PROFILES.shape) for judge in LIKING.index})
    panel = pm.Panel("ratings", ratings, liking=LONG)
    (study := pm.analyze_panel(panel, segments=1, n_boot=0)).save(tmp_path / "study")
    fit = pm.preference_map(study)
    pd.testing.assert_frame_equal(pm.preference_map(panel).objects, fit.objects)
    np.testing.assert_allclose(fit.coordinates, study.overall.coordinates)
    np.testing.assert_allclose(fit.best_profile["average"], PROFILES.mean(), atol=0.05)
    LIKING.T.to_csv(tmp_path / "liking.csv", sep=";", decimal=",")
    assert command("prefmap", tmp_path / "study", tmp_path / "liking.csv", "--out", tmp_path / "out").exit_code == 0
    np.testing.assert_allclose(pm.load(tmp_path / "out").objects, fit.objects, atol=1e-6)


def test_files_may_be_turned_filtered_and_hold_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = [
        f"{first} {last}"
        for first in ("Anna", "Ben", "Carl", "Dora")
        for last in ["Sm", "Jo", "Me", "Ro", "Du", "No", "Li", "Ka", "Pe", "Wu"]
    ]
    PROFILES.T.to_csv("profiles.csv")
    LIKING.set_axis(names).T.to_csv("liking.csv")
    assert command("prefmap", "profiles.csv", "liking.csv").exit_code == 0
    np.testing.assert_allclose(pm.load("out").objects, FIT.objects, atol=1e-6)
    assert not any(b"Anna" in file.read_bytes() for file in (tmp_path / "out").iterdir())
    LIKING.assign(sex=["F", "M"] * 20).rename_axis("Respondent").to_csv("liking.csv")
    assert command("prefmap", "profiles.csv", "liking.csv", "--where", "sex=F", "--drop", "P0").exit_code == 0
    np.testing.assert_allclose(pm.load("out").objects["mean"], LIKING[::2].mean()[1:])


def test_scores_without_consumers_labels_are_all_used():
    liking = LIKING.round().reset_index(drop=True)
    np.testing.assert_allclose(mapped(liking=liking).objects["mean"], liking.mean())
    numbers = pd.Index([str(k + 101) for k in range(12)])
    fit = mapped(PROFILES.set_axis(numbers), liking.set_axis(numbers, axis=1))
    np.testing.assert_allclose(fit.objects["mean"], liking.mean())


def test_a_weight_counts_as_so_many_judges():
    weights = pd.Series(RNG.integers(0, 4, 40), LIKING.index)
    weighted = mapped(liking=pm.Table(LIKING, weights=weights))
    repeated = mapped(liking=LIKING.loc[LIKING.index.repeat(weights)].reset_index(drop=True))
    np.testing.assert_allclose(weighted.objects.drop(columns="judges"), repeated.objects.drop(columns="judges"), 1e-6)
    np.testing.assert_allclose(weighted.shuffled[["observed", "shuffled"]], repeated.shuffled.iloc[:, :2], 1e-6)


def test_gaps_ranks_and_judges_who_cannot_be_used():
    liking = LIKING.mask(RNG.random(LIKING.shape) < 0.2)
    liking.iloc[0], liking.iloc[1, 3:] = 5, np.nan
    fit = mapped(liking=liking)
    assert fit.judges.index.tolist() == LIKING.index[2:].tolist()
    assert "1 judge with fewer than 4 scores and 1 judge with the same score" in " ".join(fit.notes)
    for other in (fit, mapped(liking=LIKING.rank(axis=1, ascending=False)), mapped(liking=-LIKING, prefer="low")):
        np.testing.assert_allclose(other.best[["dim1", "dim2"]].iloc[0], IDEALS.mean(axis=0), atol=0.5)


@pytest.mark.parametrize("n_dims", [1, 3])
def test_other_dimensions_have_a_report(n_dims, tmp_path):
    fit = mapped(PROFILES + 0.1 * RNG.normal(size=PROFILES.shape), n_dims=n_dims, move={"P0": "best"})
    assert {"best_profile.csv", "moves.csv"} <= {file.name for file in fit.save(tmp_path, along="a", highlight="P1")}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"liking": None}, "liking must be given"),
        ({"liking": LIKING.rename(columns={"P3": "P33"})}, "'P33', which the map lacks, and the map has 'P3'"),
        ({"liking": LIKING.to_numpy()}, "names none of the map's objects"),
        ({"liking": LIKING[:12].set_axis(MAP.index)}, "objects_in='columns'"),
        ({"liking": LIKING.iloc[:, :3]}, "40 judges with fewer than 4 scores"),
        ({"profiles": PROFILES[:6], "model": "quadratic"}, "at least 7 objects"),
        ({"liking": LIKING.add_prefix("Like_").join(LIKING.add_prefix("Buy_"))}, "several questions"),
        ({"profiles": LONG}, "attributes first"),
        ({"move": {"P0": "sweeter"}}, "cannot take 'P0' to 'sweeter'"),
        ({"move": {"P0": {"z": 1}}}, "'z', which is no attribute"),
        ({"move": {"Q": "best"}}, "'Q', which is no object"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(pm.InputError, match=message):
        mapped(**options)


def test_one_file_may_hold_attributes_and_a_liking_that_must_be_named(tmp_path):
    rng, file = np.random.default_rng(0), tmp_path / "both.csv"
    ratings = pd.concat({judge: PROFILES + 0.2 * rng.normal(size=PROFILES.shape) for judge in LIKING.index})
    ratings.rename_axis(["Consumer", "Product"]).assign(Q9=LONG).round(2).to_csv(file)
    with pytest.raises(pm.InputError, match="Name the column of liking"):
        mapped(file, file)
    assert list(mapped(file, pm.read_panel(file, liking="Q9")).arrows.index) == list("abcde")


def test_opposed_tastes_are_said_to_cancel_and_a_best_corner_is_named():
    sides = np.outer([1] * 20 + [-1] * 20, MAP["dim1"])
    noisy = sides + np.random.default_rng(0).normal(size=sides.shape)
    fit = mapped(liking=pd.DataFrame(noisy, LIKING.index, MAP.index), model="vector")
    assert any("tastes cancel" in finding for finding in view(fit).findings)
    assert not any("tastes cancel" in finding or "already is" in finding for finding in view(FIT).findings)
    one_way = mapped(liking=pd.DataFrame(sides[:20], LIKING.index[:20], MAP.index))
    assert f"where {MAP['dim1'].idxmax()} already is" in view(one_way).findings[0]
