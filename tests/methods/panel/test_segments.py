"""Segments and named groups: when there are any, and what is said of them."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

import perceptmap as pm
from perceptmap.methods.panel.segments.sortings import swap_objects
from perceptmap.simulation.panels import Population
from tests.support import assert_same


def said(result):
    return " ".join(repr(result).split())


def test_groups_who_use_one_map_in_opposite_directions_are_segments():
    cube = Population(2).draw(40).cube()
    cube[25:] = 8 - cube[25:]
    assert pm.analyze_panel(cube, n_boot=0).membership.tolist() == [1] * 25 + [2] * 15


def test_a_continuum_is_described_and_not_split():
    rng = np.random.default_rng(3)
    common, pattern, places = rng.normal(size=(10, 2)), rng.normal(size=(10, 2)), rng.normal(size=150)
    views = common + 0.35 * places[:, None, None] * pattern
    study = pm.analyze_panel(views @ rng.normal(size=(2, 9)) + 0.5 * rng.normal(size=(150, 10, 9)), n_boot=0)
    assert (study.verdict, len(study.segments)) == ("continuum", 1)
    assert abs(np.corrcoef(study.roster.continuum, places)[0, 1]) > 0.9
    assert "differ by degree" in said(study)


@pytest.mark.parametrize(("n_objects", "n_judges"), [(3, 30), (10, 8)])
def test_a_design_that_could_not_show_segments_says_so(n_objects, n_judges):
    study = pm.analyze_panel(Population(n_objects=n_objects).draw(n_judges), n_boot=0)
    assert len(study.segments) == 1
    assert "This design could" in said(study)
    assert "no evidence of segments" not in said(study)


def test_only_the_objects_and_attributes_that_differ_between_groups_are_named():
    rng = np.random.default_rng(0)
    cube = rng.normal(size=(7, 5)) + rng.normal(size=(200, 7, 5))
    cube[100:, 1, 2] += 1.5
    cube[100:, 4, 0] -= 1.5
    groups = pd.DataFrame({"sex": ["f"] * 100 + ["m"] * 97 + ["x"] * 3})
    study = pm.analyze_panel(replace(pm.Panel.from_array(cube), groups=groups), segments=1, n_boot=0)
    [comparison] = study.groups
    assert [m.name for m in comparison.maps] == ["f", "m"]
    assert set(zip(comparison.contrasts.attributes.object, comparison.contrasts.attributes.attribute)) == {
        (1, 2),
        (4, 0),
    }
    assert "Object 1 is higher on 2 for m than for f." in said(study)


@pytest.mark.parametrize("noise", [0.7, 2.2, 5.0])
def test_honest_judges_stay_however_weak_the_signal(noise):
    studies = [pm.analyze_panel(Population(k, noise=noise).draw(100), segments=1, n_boot=0) for k in range(5)]
    assert np.mean([study.membership.isna().mean() for study in studies]) <= 0.02


def test_a_lone_judge_who_reverses_the_scales_does_not_hide_the_differences():
    cube = Population(2).draw(9).cube()
    honest = pm.analyze_panel(cube[1:], n_boot=0)
    cube[0] = 8 - cube[0]
    study = pm.analyze_panel(cube, n_boot=0)
    assert "reversed" in study.roster.set_aside[0]
    assert study.performance.index[-1] == 0
    np.testing.assert_allclose(study.overall.pair_tests.p, honest.overall.pair_tests.p)


def _even_continuum(seed, n=40):
    rng = np.random.default_rng(seed)
    common, pattern = rng.normal(size=(2, 10, 2))
    views = common + 0.4 * (places := rng.uniform(-1.7, 1.7, (n, 1, 1))) * pattern
    return pm.analyze_panel(views @ rng.normal(size=(2, 9)) + rng.normal(size=(n, 10, 9)), n_boot=0), places.ravel()


def test_an_even_continuum_is_seldom_called_segments():
    verdicts = [_even_continuum(seed)[0].verdict for seed in range(40)]
    assert verdicts.count("distinct") <= 2 and verdicts.count("continuum") >= 35


def test_the_two_ends_of_a_continuum_are_shown_and_not_tested(tmp_path):
    study, places = _even_continuum(0)
    assert study.split_p <= 0.05 < study.gap_p and "fall into" not in said(study)
    upper = study.roster["continuum"].rank() > study.ends[0].n_judges
    assert abs(places[upper].mean() - places[~upper].mean()) > 1.2
    assert study.ends[1].profiles.to_numpy() == pytest.approx(study.panel.cube()[upper].mean(axis=0))
    assert all(end.regions is None and end.pair_tests["p_adjusted"].isna().all() for end in study.ends)
    study.save(tmp_path)
    assert (tmp_path / "end_2.svg").exists()
    assert_same(pm.load(tmp_path).ends, study.ends)


def test_three_segments_are_found_as_three():
    population = Population(1, shares=(3, 2, 1))
    assert pm.analyze_panel(population.draw(60), n_boot=0).membership.tolist() == [*population.segments(60) + 1]


def test_sortings_show_disagreement_only_where_there_is_some():
    def found(shares):
        panels = (Population(k, answers="sorting", shares=shares).draw(100, k) for k in range(12))
        return sum(pm.analyze_panel(panel, model="statis", n_boot=0).split_p <= 0.05 for panel in panels)

    assert found((1,)) <= 1 and found((1, 1)) >= 7


def test_the_null_of_sortings_follows_its_model():
    """Three ways to pair four objects, with odds of exp(2), 1 and 1."""
    groups, attractions = np.tile([0, 1, 0, 1], (4000, 1)), squareform([1.0, 0, 0, 0, 0, 1])
    swap_objects(groups, attractions, np.random.default_rng(0).random((4000, 60, 3)))
    assert (groups[:, 0] == groups[:, 1]).mean() == pytest.approx(np.e**2 / (np.e**2 + 2), abs=0.02)


def _faint(rng, gains):
    return gains[:, None, None] * (rng.normal(size=(12, 2)) @ rng.normal(size=(2, 9))) / 3 + rng.normal(
        size=(len(gains), 12, 9)
    )


def test_opposite_directions_with_no_gap_are_a_continuum_whose_ends_are_told_apart():
    rng = np.random.default_rng(0)
    gains = rng.exponential(size=100) * np.repeat([1, -1], [65, 35])
    study = pm.analyze_panel(_faint(rng, gains), n_boot=0)
    assert study.verdict == "continuum" and "opposite directions" in said(study)
    assert abs(study.roster["continuum"].corr(pd.Series(gains))) > 0.8


def test_judges_who_show_no_map_at_all_are_not_taken_for_opposed():
    rngs = map(np.random.default_rng, range(10))
    studies = [pm.analyze_panel(_faint(rng, np.repeat([1.5, 0], 60)), n_boot=0) for rng in rngs]
    assert all(len(study.segments) == 1 for study in studies)


def test_no_part_of_an_opposed_group_is_set_aside():
    for seed in range(8):
        cube = Population(seed, n_objects=6, noise=0.4).draw(29).cube()
        cube[:7] = 8 - cube[:7]
        membership = pm.analyze_panel(cube, n_boot=0).membership
        assert membership.notna().all() and (membership == membership[0]).tolist() == [True] * 7 + [False] * 22


def test_groups_who_weigh_the_axes_differently_are_segments():
    rng = np.random.default_rng(0)
    views = rng.normal(size=(10, 2)) * np.repeat([[1.5, 0.5], [0.5, 1.5]], [35, 25], axis=0)[:, None]
    study = pm.analyze_panel(views @ rng.normal(size=(2, 9)) + rng.normal(size=(60, 10, 9)), n_boot=0)
    assert study.membership.tolist() == [1] * 35 + [2] * 25


@pytest.mark.parametrize("answers", ["napping", "direct"])
def test_objects_whose_distances_change_because_others_moved_are_not_named(answers):
    def named(seed):
        panel, order = Population(seed, answers=answers).draw(60, seed), np.r_[2, 0, 1, 3:10]
        cube = panel.cube().copy()
        cube[:30] = cube[:30, order][..., order] if answers == "direct" else cube[:30, order]
        panel = replace(pm.Panel.from_array(cube, panel.kind), groups=pd.DataFrame({"g": np.repeat(["a", "b"], 30)}))
        objects = pm.analyze_panel(panel, segments=1, n_boot=0).groups[0].contrasts.objects
        return set(objects.object[objects.p_adjusted <= 0.05])

    assert [named(seed) for seed in range(20)].count({0, 1, 2}) >= 15


def test_members_of_a_minority_are_not_taken_for_careless():
    populations = (Population(k, shares=(6, 1), seen=5, separation=1) for k in range(10))
    studies = [pm.analyze_panel(one.draw(120, one.seed), segments=1, n_boot=0) for one in populations]
    assert np.mean([study.membership.isna().mean() for study in studies]) < 0.015


def test_a_change_that_either_of_two_objects_could_have_made_names_neither():
    rng = np.random.default_rng(0)
    pairs = pdist(rng.normal(size=(8, 2))) + 1 + 0.2 * rng.normal(size=(80, 28))
    pairs[:40, 0] += 1
    panel = pm.Panel.from_array(np.array([*map(squareform, pairs)]), "dissimilarities")
    study = pm.analyze_panel(replace(panel, groups=pd.DataFrame({"g": np.arange(80) < 40})), segments=1, n_boot=0)
    assert study.groups[0].p <= 0.05 < study.groups[0].contrasts.objects["p_adjusted"].min()
    assert "No single object accounts for that" in said(study)
