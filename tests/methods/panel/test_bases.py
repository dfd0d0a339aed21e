"""Small and uneven bases: what shapes the map, and which means are shown."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import perceptmap as pm
from perceptmap.reporting import view
from perceptmap.reporting.model import Figure, Listing
from perceptmap.simulation.panels import Population


def study_of(panel, **options):
    return pm.analyze_panel(panel, segments=1, n_boot=0, screen=False, **options)


def with_a_rare_brand(answers="likert", base=2):
    """The last of eight objects is known to a few of 100 judges. Then the same panel without it."""
    panel = Population(3, n_objects=8, answers=answers, noise=0.4).draw(100)
    cube = panel.cube().copy()
    cube[base:, 7] = np.nan
    return pm.Panel.from_array(cube, panel.kind), pm.Panel.from_array(cube[:, :7], panel.kind)


@pytest.mark.parametrize("answers", ["likert", "ticks", "napping", "sorting"])
def test_a_brand_with_two_respondents_shapes_nothing(answers):
    study, without = (study_of(panel) for panel in with_a_rare_brand(answers))
    pd.testing.assert_frame_equal(study.overall.coordinates, without.overall.coordinates, check_index_type=False)
    np.testing.assert_allclose(study.overall.pair_tests.p_adjusted, without.overall.pair_tests.p_adjusted)
    assert study.supplementary.loc[7, ["base", "reason"]].tolist() == [2, "small base"]


@pytest.mark.parametrize("answers", ["likert", "ticks", "napping", "sorting"])
def test_a_supplementary_twin_is_placed_on_its_twin(answers):
    panel = Population(3, n_objects=8, answers=answers, noise=0.4).draw(60)
    cube = panel.cube()
    study = study_of(pm.Panel.from_array(cube[:, [*range(8), 2]], panel.kind), supplementary=[8])
    points = study.overall.coordinates
    gaps = np.linalg.norm(points - study.supplementary.loc[8, points.columns].astype(float), axis=1)
    assert points.index[gaps.argmin()] == 2
    assert gaps.min() < (1e-9 if answers in ("likert", "ticks") else 0.25 * points.std().max())


def test_the_minimum_base_can_be_set():
    panel, _ = with_a_rare_brand(base=29)
    assert study_of(panel).supplementary.index.tolist() == [7]
    assert study_of(panel, min_base=29).supplementary is None
    with pytest.raises(pm.InputError, match="only 0 would be left"):
        study_of(panel, min_base=101)


def test_other_is_no_competitor():
    panel = Population(3, n_objects=5).draw(30)
    named = replace(
        panel, data=panel.data.rename({0: "Acme", 1: "Mother's", 2: "Bolt", 3: "Dyna", 4: "Other"}, level=1)
    )
    study = study_of(named)
    assert study.supplementary.index.tolist() == ["Other"]
    assert "Other" not in study.overall.pair_tests[["object_a", "object_b"]].to_numpy()
    assert "Other" not in study.readings.attributes.means.index
    assert len(study_of(named, supplementary=["none"]).overall.coordinates) == 5
    with pytest.raises(pm.InputError, match="names no object: 'Echo'"):
        study_of(named, supplementary=["Echo"])


@pytest.mark.parametrize(("base", "shown"), [(4, False), (5, True)])
def test_supplementary_objects_are_reported_and_saved(base, shown, tmp_path):
    panel, _ = with_a_rare_brand(base=base)
    study_of(panel).save(tmp_path, pptx=True)
    report = view(pm.load(tmp_path))
    assert next(report.blocks(Figure)).drawing.supplements[0].points.index.tolist() == [7]
    tables = {table.name: table.frame for table in report.blocks(Listing)}
    assert ("supplementary_means" in tables) == shown
    if shown:
        np.testing.assert_allclose(tables["supplementary_means"].iloc[0], np.nanmean(panel.cube()[:, 7], axis=0))


def test_a_table_of_means_can_be_checked_by_hand(tmp_path):
    """Harsh judges love the last object, whose adjusted mean is therefore off the scale."""
    cube = np.random.default_rng(0).integers(1, 4, (24, 4, 3)).astype(float)
    cube[:12, 3], cube[12:, 3] = 7, np.nan
    cube[12:, :3] += 4
    study = study_of(cube)
    table = study.readings.attributes
    np.testing.assert_allclose(table.means.sort_index(), np.nanmean(cube, axis=0))
    assert table.adjusted_means.loc[3].min() > 7
    study.save(tmp_path)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "3 (n = 12)" in page and "with adjusted means" in page
    written = pd.read_csv(tmp_path / "attribute_pairs.csv")
    assert written.columns[0] == "adjusted mean of" and written.filter(like="letters").shape[1] == 4


def test_a_judge_who_grouped_nothing_is_told_so():
    cube = Population(answers="sorting").draw(12).cube().copy()
    cube[0, :, 0], cube[1] = np.arange(10), 0
    reasons = pm.analyze_panel(pm.Panel.from_array(cube, "sorting"), n_boot=0).roster["set_aside"]
    assert "of its own" in reasons[0] and "of its own" not in reasons[1] and reasons[1]
