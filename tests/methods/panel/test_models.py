"""Each model against values from R, and what all models must share."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.linalg import eigh

import perceptmap as pm
from perceptmap.reporting import view
from perceptmap.simulation.panels import Population
from tests.support import ROOT, SHARED, assert_same, cases, data_file

MODELS = ["pca", "cva", "ca", "statis", "mfa", "procrustes"]
EXAMPLE = ROOT / "examples" / "simulated_risks.csv"


def overall(panel, model="auto", **options):
    return pm.analyze_panel(panel, model=model, segments=1, n_boot=0, screen=False, **options).overall


def disparity(a, b):
    return pm.procrustes(np.asarray(a), np.asarray(b), n_permutations=0).disparity


@cases("statis", lambda case: "compromise" in case["values"])
def test_the_compromise_is_that_of_statis_and_distatis(case):
    found, (values, vectors) = (
        overall(pm.read_panel(data_file(case["data"])), "statis"),
        np.linalg.eigh(case["values"]["compromise"]),
    )
    assert disparity(vectors[:, -2:] * np.sqrt(values[-2:]), found.coordinates) < 1e-10
    np.testing.assert_allclose(found.explained, values[:-3:-1] / values.clip(0).sum(), atol=1e-6)


@pytest.mark.parametrize(
    ("name", "model", "key"),
    [
        ("tv_profiles", "auto", "pca_percent"),
        ("bread_cata", "auto", "ca_percent"),
        ("spices_sorting", "statis", "percent"),
        ("videos_napping", "mfa", "percent"),
    ],
)
def test_axes_carry_the_shares_that_r_gives(name, model, key):
    found = overall(pm.read_panel(data_file(f"{name}.csv")), model, n_dims=3)
    expected = json.loads((SHARED / "reference" / "sensory.json").read_text("utf-8"))[name][key]
    np.testing.assert_allclose(100 * found.explained, expected[:3], atol=1e-3)


def test_pca_and_cva_are_the_textbook_ones():
    cube = Population(3, axes=(1, 0.8, 0.6)).draw(40).cube()
    means = cube.mean(axis=0) - cube.mean(axis=(0, 1))
    residuals = (cube - cube.mean(axis=1, keepdims=True) - means).reshape(-1, 9)
    for model, metric in (("pca", np.eye(9)), ("cva", residuals.T @ residuals)):
        values, vectors = eigh(means.T @ means, metric)
        found = overall(cube, model)
        assert disparity(means @ vectors[:, -2:], found.coordinates) < 1e-10
        np.testing.assert_allclose(found.explained, values[:-3:-1] / values.sum(), atol=1e-6)


def test_ca_is_that_of_the_counts():
    panel = Population(3, answers="ticks", n_attributes=14).draw(80)
    counts = pm.correspondence(panel.data.groupby("object").sum())
    np.testing.assert_allclose(overall(panel).coordinates, counts.coordinates, atol=1e-9)


def test_a_brands_size_is_not_its_image():
    images = np.array([[0.8, 0.7, 0.2, 0.1, 0.3], [0.2, 0.2, 0.8, 0.7, 0.3], [0.3, 0.2, 0.2, 0.3, 0.9]])
    rates = np.vstack([images, 0.25 * images[:2]])
    ticks = pm.Panel.from_array(1.0 * (np.random.default_rng(0).random((600, 5, 5)) < rates), "checks")
    nearest = overall(ticks).pair_tests.nsmallest(2, "distance")
    assert set(zip(nearest.object_a, nearest.object_b)) == {(0, 3), (1, 4)}
    assert (nearest.p > 0.001).all()


def test_generous_judges_do_not_lift_the_objects_that_they_saw():
    rng = np.random.default_rng(0)
    truth, seen = rng.normal(size=(6, 5)), rng.random((30, 6)).argsort(axis=1) < 3
    cube = np.where(seen[..., None], truth + 5.0 * seen[:, :1, None], np.nan)
    study = pm.analyze_panel(cube, segments=1, n_boot=0, screen=False)
    adjusted = study.readings.attributes.adjusted_means.sort_index()
    np.testing.assert_allclose(adjusted - adjusted.mean(), truth - truth.mean(axis=0), atol=1e-4)
    assert disparity(study.overall.coordinates.sort_index(), overall(np.stack([truth] * 5)).coordinates) < 1e-6
    np.testing.assert_allclose(study.overall.profiles.sort_index(), np.nanmean(cube, axis=0))


def test_an_attribute_in_other_units_does_not_make_the_map():
    rows = pd.read_csv(EXAMPLE).set_index(["judge", "object"])
    spend = pm.Panel("ratings", rows.assign(Spend=np.random.default_rng(0).uniform(0, 1000, len(rows))))
    study = pm.analyze_panel(spend, n_boot=0)
    assert disparity(overall(pm.Panel("ratings", rows)).coordinates, study.overall.coordinates) < 0.02
    assert "'Spend'" in repr(study)
    assert 300 < study.overall.profiles.Spend.mean() < 700


@pytest.mark.parametrize("model", MODELS)
def test_every_model_gives_all_of_a_study(model, tmp_path):
    study = pm.analyze_panel(pm.read_panel(EXAMPLE), model=model, n_boot=50)
    assert [m.n_judges for m in study.segments] == [8, 6]
    assert np.isfinite(study.overall.regions.shapes).all()
    assert 0.5 < study.overall.explained.sum() < 1
    match = pm.procrustes(study.overall.coordinates, study.alignment.coordinates)
    np.testing.assert_allclose(match.rotation, np.eye(2), atol=1e-6)
    assert study.judges.stress.notna().all()
    assert study.scree(3).stress.is_monotonic_decreasing
    assert study.indices.silhouette["k-means"].idxmax() == 2
    study.save(tmp_path)
    assert_same(pm.load(tmp_path), study)
    assert_same(pm.load(tmp_path).judges, study.judges)


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.sampled_from(MODELS), st.integers(0, 1000), st.sampled_from([None, 5]))
def test_a_weight_of_two_is_the_judge_twice(model, seed, seen):
    cube = Population(seed, n_objects=7, seen=seen, noise=0.4).draw(12).cube()
    weighted = pm.Panel.from_array(cube, weights=pd.Series([2.0] * 4 + [1.0] * 8))
    found, twice = overall(weighted, model, min_base=0), overall(cube[[*range(12), *range(4)]], model, min_base=0)
    assert disparity(found.coordinates, twice.coordinates) < 5e-3


def test_a_model_that_the_answers_do_not_allow_is_refused():
    with pytest.raises(pm.InputError, match=r"pca needs attributes.*sorting"):
        pm.analyze_panel(Population(answers="sorting").draw(10), model="pca")
    with pytest.raises(pm.InputError, match="model must be procrustes"):
        pm.analyze_panel(Population().draw(10), model="pca", preset="paper")


def test_neighbours_on_the_map_that_are_far_apart_in_the_data_are_named():
    truth = np.array([[4, 0, 0], [-4, 0, 0], [0, 3.5, 0], [0, -3.5, 0], [0, 0, 2.8], [0, 0, -2.8], [3, 2, 0]])
    study = pm.analyze_panel(truth + np.random.default_rng(0).normal(size=(40, 7, 3)), n_boot=0)
    assert study.overall.pair_tests.query("object_a == 4 and object_b == 5").p_adjusted.item() < 0.001
    assert "far apart in dimensions that it does not show: objects 4 and 5." in " ".join(repr(study).split())


def test_cloves_and_star_anise_are_named():
    study = pm.analyze_panel(pm.read_panel(data_file("spices_sorting.csv")), n_boot=0)
    assert "Cloves and StarAnise" in " ".join(repr(study).split())


@pytest.mark.parametrize(
    ("name", "least"),
    {"tv_profiles": 57, "rata_chocolate": 30, "strawberries_cata": 15, "cheese_jar": 27, "perfume_ratings": 75}.items(),
)
def test_real_panels_are_as_sharp_as_a_test_of_the_means(name, least):
    tests = pm.analyze_panel(pm.read_panel(data_file(f"{name}.csv")), n_boot=0).overall.pair_tests
    assert (tests.p_adjusted <= 0.05).sum() >= least


def test_a_tied_third_axis_is_said_in_words_and_not_drawn_as_long_regions():
    truth = 3 * np.array([[2, 0, 0], [-2, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]])
    found = pm.analyze_panel(truth + np.random.default_rng(0).normal(size=(400, 6, 3)), segments=1).overall
    radii, held = (np.sqrt(np.einsum("iaa->i", own.shapes)) for own in (found.regions, found.regions_on_axes))
    assert radii[2:].min() > 5 * held.max()
    assert "another sample could show it instead" in view(found).main_figure("test").note
    assert pm.analyze_panel(Population().draw(30)).overall.regions_on_axes is None
