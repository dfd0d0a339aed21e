import numpy as np
import pandas as pd
import pytest

import perceptmap as pm
from perceptmap.simulation.panels import Population
from tests.support import ROOT, D, P, assert_same, command


def wave(points, seed):
    rng = np.random.default_rng(seed)
    sheets = {judge: points + 0.3 * rng.normal(size=points.shape) for judge in range(60)}
    return pm.analyze_panel(pm.Panel("coordinates", pd.concat(sheets)), segments=1, n_boot=300)


def test_only_the_object_that_moved_is_said_to():
    old = pd.concat([P, pd.DataFrame({"x": [2, 5, 3], "y": [5, 5, -2]}, list("GHI"))]).astype(float)
    new = old.rename({"I": "J"})
    new.loc["E"] += 2
    found = pm.compare(wave(old, 0), wave(-new.iloc[::-1], 1))
    assert found.moves.index[found.moves.moved].tolist() == ["E"]
    assert (found.came.tolist(), found.went.tolist()) == (["J"], ["I"])
    assert found.moves.distance.drop("E").max() < found.moves.distance["E"] / 10


def test_maps_without_regions_are_matched_but_not_tested():
    found = pm.compare(pm.mds(D), pm.classical_mds(3 * D))
    np.testing.assert_allclose(found.moves.distance, 0, atol=1e-6)
    assert found.moves.moved.isna().all()
    assert "cannot be said" in repr(found)


def test_maps_of_other_objects_are_refused():
    with pytest.raises(pm.InputError, match="share too few"):
        pm.compare(pm.mds(D), pm.mds(D.to_numpy()))


def test_the_command_compares_saved_results_and_keeps_them(tmp_path):
    for name in ("simulated_risks", "simulated_risks_wave2"):
        pm.analyze_panel(pm.read_panel(ROOT / "examples" / f"{name}.csv")).save(tmp_path / name)
    old, new = tmp_path / "simulated_risks", tmp_path / "simulated_risks_wave2"
    assert "Asbestos moved" in command("compare", old, new, "--out", tmp_path / "out").output
    assert_same(pm.load(tmp_path / "out"), pm.compare(pm.load(old), pm.load(new)))
    assert command("compare", old, new, "--out", new).exit_code == 2
    assert pm.load(new).overall.n_judges == 40


def tracker(n=120, seed=0, same_people=False):
    """Three waves of ratings. B rises on fun in the last, and all objects fall on safe from the second."""
    rng = np.random.default_rng(seed)
    truth, habits, frames = 4 + np.random.default_rng(5).normal(size=(6, 4)), rng.normal(size=(n, 6, 4)), {}
    for k, name in enumerate(["spring", "summer", "autumn"]):
        habits = habits if same_people else rng.normal(size=habits.shape)
        cube = truth + habits + 0.4 * rng.normal(size=habits.shape)
        cube[..., 3] -= 0.6 * (k > 0)
        cube[:, 1, 0] += (0.35 if same_people else 1.2) * (k == 2)
        index = pd.MultiIndex.from_product([[f"r{j}" for j in range(n)], list("ABCDEF")])
        frames[name] = pd.DataFrame(cube.reshape(-1, 4), index, ["fun", "old", "dear", "safe"])
    return {name: pm.Panel("ratings", frame) for name, frame in frames.items()}


@pytest.mark.parametrize("same_people", [False, True])
def test_a_tracker_tells_a_brands_move_from_the_categorys(same_people):
    found = pm.track(tracker(same_people=same_people))
    assert found.waves.tolist() == ["spring", "summer", "autumn"]
    assert found.moves.index[found.moves.moved].tolist() == ["B"]
    cells, shifts = found.contrasts.attributes, found.contrasts.shifts.query("p_adjusted <= 0.05")
    assert set(zip(cells.second, cells.object, cells.attribute)) == {("autumn", "B", "fun")}
    assert set(shifts.query("attribute == 'safe'")["first"]) == {"spring"}
    np.testing.assert_allclose(shifts.query("attribute == 'safe'").difference, -0.6, atol=0.15)
    assert "B is higher on fun in autumn" in " ".join(repr(found).split())


def test_one_file_of_waves_gives_what_several_do(tmp_path):
    rows = pd.concat({k: panel.data for k, panel in enumerate(tracker(40).values(), 1)}, names=["wave"]).round(2)
    rows.to_csv(tmp_path / "all.csv")
    for k in (1, 2, 3):
        rows.loc[k].to_csv(tmp_path / f"{k}.csv")
    command("track", tmp_path / "all.csv", "--out", tmp_path / "one")
    command("track", *(tmp_path / f"{k}.csv" for k in (1, 2, 3)), "--out", tmp_path / "several")
    command("run", tmp_path / "several", "--out", tmp_path / "again")
    command("panel", tmp_path / "all.csv", "--out", tmp_path / "study")
    one, study = pm.load(tmp_path / "one"), pm.load(tmp_path / "study")
    for other in (pm.load(tmp_path / "several"), pm.load(tmp_path / "again"), study.tracking, pm.track(study)):
        pd.testing.assert_frame_equal(other.moves, one.moves)
    assert study.overall.n_judges == 40
    np.testing.assert_allclose(one.coordinates, study.overall.coordinates)


def test_an_object_at_the_floor_of_the_scale_does_not_move_when_the_rest_fall():
    def panel(fall, seed):
        truth = np.array([[5, 5, 2], [5, 3, 4], [4.5, 2, 5], [0, 4, 4], [5.5, 5, 5], [5, 2, 2]]) - [fall, 0, 0]
        return pm.Panel.from_array((truth + np.random.default_rng(seed).normal(size=(300, 6, 3))).round().clip(1, 7))

    found = pm.track([panel(0, 0), panel(1, 1)])
    assert not found.moves.moved.any()
    assert found.contrasts.shifts.query("p_adjusted <= 0.05").attribute.tolist() == [0]


def test_labels_match_in_any_case_and_another_scale_is_no_move():
    old, new, _ = tracker().values()
    stretched = pm.Panel("ratings", 10 * new.data.rename(str.lower, level="object").rename(columns=str.upper))
    found = pm.track([old, stretched])
    assert len(found.moves) == 6
    assert not found.moves.moved.any()
    assert "same scale" in " ".join(found.notes)


def test_a_paper_study_is_compared_on_its_own_map():
    old, new = (pm.analyze_panel(panel, preset="paper", n_boot=0) for panel in [*tracker(20).values()][:2])
    assert pm.procrustes(new.overall.coordinates, pm.compare(old, new).coordinates).disparity < 1e-12


def test_one_wave_is_refused():
    with pytest.raises(pm.InputError, match="two waves or more"):
        pm.track(tracker(10)["spring"])


def test_a_brand_that_gains_ticks_loses_none_and_one_that_is_launched_is_new():
    rates, rng = np.random.default_rng(1).uniform(0.15, 0.5, (2, 6, 5)), np.random.default_rng(0)
    rates[1] = rates[0]
    rates[0, 5], rates[1, 0, :2] = 0, 0.9
    found = pm.track([pm.Panel.from_array(1.0 * (rng.random((500, 6, 5)) < own), "checks") for own in rates])
    cells = found.contrasts.attributes.query("p_adjusted < 0.01")
    assert set(zip(cells.object, cells.attribute)) == {(0, 0), (0, 1)}
    assert found.came.tolist() == [5]


@pytest.mark.parametrize(("size", "place"), [(1, 0), (3, 1), (7, 3)])
def test_a_very_small_wave_is_left_out_and_named(size, place):
    waves = [*tracker(80).items()]
    waves.insert(place, ("pilot", tracker(size)["spring"]))
    rows = pd.concat([panel.data.rename(f"{name} {{}}".format, level="judge") for name, panel in waves])
    who = pd.DataFrame(map(str.split, judges := rows.index.unique("judge")), judges, ["wave", "respondent"])
    who["wave"] = pd.Categorical(who["wave"], [*dict(waves)])
    study, found = pm.analyze_panel(pm.Panel("ratings", rows, waves=who), n_boot=0), pm.track(dict(waves))
    assert_same(found.moves, pm.track(tracker(80)).moves)
    assert f"too small beside the other waves: 'pilot' ({size} judge" in " ".join(found.notes)
    assert study.overall.n_judges == 80 and len(study.tracking.waves) == 3
    assert "too small" in " ".join(study.notes)


def test_a_small_wave_that_cannot_be_mapped_is_left_out():
    sparse = tracker(12)["spring"].of_objects(pd.Index(["A", "B"]))
    assert pm.track({**tracker(40), "winter": sparse}).waves.tolist() == ["spring", "summer", "autumn"]
    with pytest.raises(pm.InputError, match="In 'winter'"):
        pm.track({**tracker(20), "winter": sparse})


def test_waves_that_are_all_small_are_kept_and_one_that_remains_is_refused():
    assert len(pm.track(tracker(5)).waves) == 3
    with pytest.raises(pm.InputError, match="No wave has 5 usable judges"):
        pm.track(tracker(4))
    with pytest.raises(pm.InputError, match=r"only 'spring' remains.*'pilot' \(2 judges\)"):
        pm.track({"spring": tracker(40)["spring"], "pilot": tracker(2)["summer"]})


def test_what_came_late_is_tested_over_the_waves_that_have_it():
    spring, summer, autumn = tracker().values()
    late = pm.track({"1": pm.Panel("ratings", spring.data.drop(columns="fun")), "2": summer, "3": autumn})
    without = spring.of_objects(pd.Index([*"ACDEF"]))
    back = pm.track({"1": without, "2": summer, "gap": without, "3": autumn})
    for cells in (late.contrasts.attributes, back.contrasts.attributes):
        assert set(zip(cells["first"], cells.second, cells.object, cells.attribute)) == {("2", "3", "B", "fun")}


@pytest.mark.parametrize(("kind", "model"), [("checks", "ca"), ("ratings", "pca"), ("ratings", "cva")])
def test_an_object_that_comes_moves_no_other(kind, model):
    rng = np.random.default_rng(0)
    new = pm.Panel.from_array(1.0 * (rng.random((60, 7, 8)) < rng.uniform(0.05, 0.9, (7, 8))), kind)
    found = pm.track([new.of_objects(new.objects[:5]), new], model=model, screen=False)
    np.testing.assert_allclose(found.moves["distance"], 0, atol=1e-9)


def test_the_base_of_a_tracker_says_when_it_is_weighted():
    cubes = [Population().draw(20, seed).cube() for seed in (1, 2)]
    weights = pd.Series([1.0, 3.0] * 10)  # 40 squared, over 100
    assert "Weighted; effective base 16." in " ".join(
        repr(pm.track([pm.Panel.from_array(cube, weights=weights) for cube in cubes])).split()
    )
    assert "eighted" not in repr(pm.track([*map(pm.Panel.from_array, cubes)]))
