"""Ticks, just-about-right scales and liking as separate questions; and liking alone."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import scipy

import perceptmap as pm
from perceptmap.reporting import view
from perceptmap.reporting.model import Listing
from tests.methods.sensory.studies import by_cell, ratings
from tests.support import assert_same


def consumer_test(n=60):
    """Too little sweetness costs exactly 2 points. A tick has the same name as that scale."""
    rng = np.random.default_rng(0)
    ticks = pm.Panel.from_array(1.0 * (rng.random((n, 4, 4)) < rng.uniform(0.1, 0.9, (4, 4))), "checks").data
    scales = pd.DataFrame(rng.integers(1, 6, (4 * n, 2)), ticks.index, ["Sweet", "Firm"])
    ticks.columns = ["Sweet", "Fresh", "Green", "Seedy"]
    return pm.Panel("checks", ticks, liking=7 - 2 * (scales["Sweet"] < 3), about_right=scales)


def test_scales_beside_the_ticks_get_penalties_and_leave_the_map_alone(tmp_path):
    panel = consumer_test()
    study, plain = (pm.analyze_panel(own, n_boot=20) for own in (panel, replace(panel, about_right=None)))
    assert_same(study.overall, plain.overall)
    assert_same(study.liking.drivers, plain.liking.drivers)
    little = panel.about_right["Sweet"] < 3
    penalty = study.liking.penalties.loc[("Sweet", "too little")]
    np.testing.assert_allclose(penalty[["share", "mean_drop"]], [little.mean(), 2])
    shares = study.readings.just_about_right.xs("Sweet", level="attribute")
    np.testing.assert_allclose(shares["too_little"], little.groupby("object").mean())
    titles = {section.title for section in view(study).sections}
    assert {"What makes the objects differ", "What people like", "Too little, or too much"} <= titles
    study.save(tmp_path)
    assert_same(pm.load(tmp_path), study)


def test_the_scales_follow_every_part_of_a_panel():
    panel = consumer_test()
    for part in (
        panel.of_judges(panel.judges[:9]),
        panel.of_objects(panel.objects[1:]),
        pm.among_aware(panel, "Fresh"),
    ):
        assert len(part.data) < len(panel.data)
        assert_same(part.about_right, panel.about_right.loc[part.data.index])


@pytest.mark.parametrize("last_asked", [True, False])
def test_of_several_waves_the_scales_are_those_of_the_last(last_asked):
    panel = consumer_test()
    waves = pd.DataFrame({"wave": np.repeat([1, 2], 30), "respondent": range(60)})
    scales = panel.about_right if last_asked else panel.about_right.loc[:29]
    shares = pm.analyze_panel(replace(panel, waves=waves, about_right=scales), n_boot=0).readings.just_about_right
    if last_asked:
        assert shares.loc[(0, "Firm"), "just_right"] == pytest.approx(
            (scales.loc[(slice(30, 59), 0), "Firm"] == 3).mean()
        )
    else:
        assert shares is None


def test_scales_beside_liking_alone_get_penalties():
    panel = consumer_test()
    study = pm.analyze_panel(pm.Panel("ratings", panel.liking.to_frame(), about_right=panel.about_right), n_boot=0)
    assert study.liking.penalties.loc[("Sweet", "too little"), "mean_drop"] == pytest.approx(2)


def liking_alone(scores, name="after_LIKING", **parts):
    return pm.analyze_panel(pm.Panel("ratings", by_cell(scores).to_frame(name), **parts), n_boot=20)


@pytest.mark.parametrize(("objects", "missing"), [(2, 0), (3, 0), (6, 0), (6, 0.4)])
def test_liking_alone_leads_with_its_means_and_letters(objects, missing, tmp_path):
    scores = ratings(judges=40, objects=objects, attributes=1, effect=0, missing=missing)[..., 0] + 2 * np.arange(
        objects
    )
    study = liking_alone(scores, groups=pd.DataFrame({"sex": ["f", "m"] * 20}))
    assert study.liking.means["letters"].sort_index().tolist() == [*"abcdef"[:objects][::-1]]
    report = view(study)
    name, column = ("Adjusted mean", "adjusted_mean") if missing else ("Mean", "mean")
    best = study.liking.means[column].max()
    assert report.findings[0].startswith(f"{name} liking: object {objects - 1}, {best:.2f} (a)")
    np.testing.assert_allclose(study.liking.means["mean"].sort_index(), np.nanmean(scores, axis=0))
    assert not any(word in str(study) for word in ("map", "attribute", "contrast", "segments"))
    assert "pair_tests" not in [table.name for table in report.blocks(Listing)]
    study.save(tmp_path, pptx=True, highlight=1, labels={"0": "Plain"})
    assert str(pm.load(tmp_path)) == str(study)


def test_the_liking_of_two_objects_is_a_paired_t_test():
    scores = ratings(judges=20, objects=2, attributes=1, effect=0.3)[..., 0]
    assert liking_alone(scores).liking.p == pytest.approx(scipy.stats.ttest_rel(*scores.T).pvalue)


def test_equal_means_are_a_finding(tmp_path):
    study = liking_alone(np.tile([[4.0, 6.0], [6.0, 4.0]], (5, 1)))
    assert "No object is clearly better liked" in str(study)
    study.save(tmp_path, pptx=True)


def test_disliking_is_not_liking():
    assert liking_alone(ratings()[..., 0], "Disliking").liking is None


def test_liking_from_some_judges_gives_its_own_base():
    panel = consumer_test()
    report = view(pm.analyze_panel(replace(panel, liking=panel.liking.loc[:19]), n_boot=0))
    [section] = [section for section in report.sections if section.title == "What people like"]
    assert section.footnote.endswith("Liking is from 20 judges.")
