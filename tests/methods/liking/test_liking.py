from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import perceptmap as pm
from perceptmap.data import Panel
from perceptmap.methods.liking.just_about_right import sides
from perceptmap.methods.liking.tastes import taste_segments
from perceptmap.methods.panel.sensory_results import analyze_attributes
from tests.methods.sensory.studies import by_cell, ratings, reference
from tests.support import assert_same, data_file


def answers(cube, liking, kind="ratings"):
    return analyze_attributes(replace(Panel.from_array(cube, kind), liking=by_cell(liking)))


def test_penalty_lift_matches_r():
    expected = pd.DataFrame(reference("bread_cata")["by_attribute"]).set_index("attribute")["penalty_lift"]
    drivers = analyze_attributes(pm.read_panel(data_file("bread_cata.csv"))).liking.drivers
    np.testing.assert_allclose(drivers["effect"][expected.index], expected, atol=1e-6)


def test_penalties_match_r():
    expected = pd.DataFrame(reference("jar_liking")["penalties"]).set_index(["attribute", "side"])
    found = analyze_attributes(pm.read_panel(data_file("jar_liking.csv")))
    penalties = found.liking.penalties.loc[expected.index]
    np.testing.assert_allclose(100 * penalties["share"], expected["pct"], atol=1e-5)
    enough = expected["pct"] > 3
    np.testing.assert_allclose(penalties[enough][["mean_drop", "p"]], expected[enough][["mean_drop", "p"]], atol=1e-6)
    assert penalties["mean_drop"][~enough].isna().all()
    assert found.performance is None


def test_a_driver_is_a_slope_within_judges():
    cube = ratings(judges=60, missing=0.1)
    generous = np.nanmean(cube[..., 1], axis=1, keepdims=True)
    drivers = answers(cube, 0.5 * cube[..., 0] + 3 * generous).liking.drivers
    assert drivers.loc[0, ["effect", "correlation"]].tolist() == pytest.approx([0.5, 1])


def test_generous_judges_make_no_driver_of_ticks():
    rng = np.random.default_rng(0)
    mood = rng.random((200, 1))
    ticks = 1.0 * (rng.random((200, 6, 8)) < mood[..., None])
    drivers = answers(ticks, 4 * mood + ticks[..., 0] + rng.normal(size=(200, 6)), "checks").liking.drivers
    assert (drivers["effect"] > 0.5).all()
    assert drivers.index[drivers["p_adjusted"] <= 0.05].tolist() == [0]


def test_a_penalty_is_weighted_and_found_for_each_object():
    cube = np.tile(np.repeat([1.0, 3, 5, 3], 6)[:, None, None], (1, 3, 2))
    liking = 8 - (cube[..., 0] == 1) * np.array([1, 2, 3.0]) - (cube[..., 0] == 5)
    panel = Panel.from_array(cube, weights=pd.Series(np.repeat([3.0, 1], [6, 18])))
    found = analyze_attributes(replace(panel, liking=by_cell(liking), just_about_right=(0,)))
    assert found.liking.penalties[["share", "mean_drop"]].to_numpy() == pytest.approx(np.array([[0.5, 2], [1 / 6, 1]]))
    assert found.liking.penalties_by_object.xs("too little", level="side")["penalty"].tolist() == pytest.approx(
        [0.5, 1, 1.5]
    )
    assert found.just_about_right.loc[(2, 0)].tolist() == pytest.approx([1 / 2, 1 / 3, 1 / 6])


@pytest.mark.parametrize(
    "scores",
    [[1, 3, 5], [1, 3, 4], [2, 3, 4], [1, 2, 3], [-2, 0, 1], [0, 2, 4], [1, 4, 7], [4, 5, 9], [1, 6, 11], [10, 55, 90]],
)
def test_the_middle_of_a_scale_is_just_right(scores):
    assert sides(np.array([scores], float)).tolist() == [[-1, 0, 1]]


@pytest.mark.parametrize("recode", [lambda x: np.sign(x) + 2, lambda x: x, lambda x: x + 3])
@pytest.mark.parametrize("points", [5, 7, 9])
def test_a_scale_with_its_own_range_has_its_own_middle(recode, points):
    rng = np.random.default_rng(0)
    truth = rng.integers(-2, 3, (3, 60, 4))
    truth[0], truth[2] = rng.integers(points, size=(60, 4)) - points // 2, -np.abs(truth[2])  # None has too much.
    values = truth + (points + 1) / 2
    values[1] = recode(truth[1])
    liking = 9 - 1.5 * (truth != 0).sum(axis=0) + rng.normal(size=(60, 4))
    np.testing.assert_array_equal(sides(values, liking), np.sign(truth))


def test_the_ideal_is_placed_and_compared():
    cube = ratings()
    panel = replace(Panel.from_array(cube), ideal=pd.DataFrame(cube[:, 3] + [2, 0, 0, 0, 0]))
    ideal = analyze_attributes(panel, place=lambda profiles: profiles[[0, 1]]).ideal
    np.testing.assert_allclose(ideal.coordinates, [cube[:, 3, :2].mean(axis=0) + np.array([2, 0])])
    assert ideal.clear_gaps.loc[3].tolist() == pytest.approx([-2, 0, 0, 0, 0])


def test_the_apples_consumers_part_as_in_r():
    long = pd.read_csv(data_file("apples_liking.csv"))
    table = long.pivot(index="Consumer", columns="Product", values="Liking").loc[long["Consumer"].unique()]
    tastes = taste_segments(table)
    assert tastes.membership.tolist() == reference("apples_liking")["membership"]
    assert tastes.explained > 1.5 * tastes.explained_shuffled


def tastes_table(places, seed=0):
    rng = np.random.default_rng(seed)
    axes = np.linalg.qr(rng.normal(size=(10, 2)))[0].T
    return pd.DataFrame(5 + places @ axes + rng.normal(size=(len(places), 1)) + rng.normal(size=(len(places), 10)))


def test_groups_are_told_from_a_continuum_and_from_noise():
    truth = np.repeat([0, 1, 2], [50, 40, 30])
    groups = taste_segments(tastes_table(np.array([[5, 0], [-3, 4], [-3, -4]])[truth]))
    assert groups.structure == "groups" and (groups.segments["stability"] > 0.9).all()
    assert (groups.membership == truth + 1).mean() > 0.97
    assert taste_segments(tastes_table(4 * np.random.default_rng(1).normal(size=(120, 2)))).structure == "continuum"
    assert taste_segments(tastes_table(np.zeros((120, 2)))).structure == "none"


def test_tastes_take_weights_and_gaps_and_ignore_order():
    truth = np.repeat([0, 1], [60, 40])
    table = tastes_table(np.array([[6, 0], [-6, 0]])[truth]).mask(np.random.default_rng(2).random((100, 10)) < 0.3)
    table.loc[0] = 5.0
    tastes = taste_segments(table, weights := pd.Series(1.0 + 2 * truth))
    assert pd.isna(tastes.membership[0]) and (tastes.membership == 2 - truth).mean() > 0.95
    assert tastes.segments["share"].tolist() == pytest.approx([0.67, 0.33], abs=0.03)
    assert_same(taste_segments(table.iloc[::-1, ::-1], weights).segments, tastes.segments)


@pytest.mark.parametrize("table", [np.eye(9), np.ones((30, 4)), np.tile([1.0, 2, 3], (30, 1)), np.eye(30)[:, :2]])
def test_too_few_judges_or_tastes_give_no_segments(table):
    assert taste_segments(pd.DataFrame(table)) is None
