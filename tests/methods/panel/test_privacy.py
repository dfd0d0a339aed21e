"""No slide names a judge, and nothing describes fewer than five."""

import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import perceptmap as pm
from perceptmap.reporting import view
from perceptmap.reporting.model import Figure, Listing
from tests.methods.sensory.studies import by_cell, ratings, replicated


@pytest.mark.parametrize("options", [{}, {"segments": 2, "model": "procrustes"}])
def test_no_slide_names_a_judge(options, tmp_path):
    cube, rng = ratings(judges=14), np.random.default_rng(1)
    cube[0], cube[1], cube[2, :, 0] = 10 - cube[0], 5, 10 - cube[2, :, 0]
    panel = replicated(cube + 0.3 * rng.normal(size=(2, *cube.shape)))
    parts = {"data": panel.data, "replicates": panel.replicates, "liking": by_cell(cube[..., 1])}
    panel = replace(panel, **{name: part.rename("Resp{}x".format, level="judge") for name, part in parts.items()})
    pm.analyze_panel(panel, n_boot=20, **options).save(tmp_path, pptx=True)
    with zipfile.ZipFile(tmp_path / "report.pptx") as deck:
        text = "".join(deck.read(name).decode() for name in deck.namelist() if name.endswith(".xml"))
    assert "scales were reversed: 1 judge" in text and "agree least on" in text
    assert not any(judge in text for judge in panel.judges)
    assert "judge Resp0x" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_small_segment_is_not_described():
    cube = ratings(judges=12)
    cube[:3] = ratings(seed=5, judges=3, effect=4)
    study = pm.analyze_panel(pm.Panel.from_array(cube), segments=2, screen=False, n_boot=20)
    assert [segment.n_judges for segment in study.segments] == [9, 3]
    report = view(study)
    assert {figure.whose for figure in report.blocks(Figure)} == {"", "Segment 1"}
    tables = [table.frame for table in report.blocks(Listing) if "map" in table.frame.index.names]
    assert tables and not any("Segment 2" in table.index.unique("map") for table in tables)


def monadic(sizes):
    brands = np.repeat(range(len(sizes)), sizes)
    cube = ratings(judges=len(brands), objects=len(sizes))
    return pm.Panel.from_array(np.where((brands[:, None] == np.arange(len(sizes)))[..., None], cube, np.nan))


def test_a_brand_with_few_customers_is_left_out():
    study = pm.analyze_panel(monadic([30, 20, 2, 20, 5]), n_boot=20, min_base=0)
    assert study.overall.bases.to_dict() == {0: 30, 1: 20, 3: 20, 4: 5}
    assert "fewer than 5 judges answered for them: '2'" in " ".join(study.notes)
    assert not study.readings.attributes.means.reindex([2]).notna().any(axis=None)


def test_a_groups_mean_of_a_few_judges_is_left_out():
    groups = pd.DataFrame({"sex": ["f", "m"] * 30 + ["f"] * 8 + ["m"]})
    report = view(pm.analyze_panel(replace(monadic([20, 20, 20, 9]), groups=groups), n_boot=20))
    [means] = [table.frame for table in report.blocks(Listing) if table.name == "group_1_profiles"]
    assert means.index[means.isna().any(axis=1)].tolist() == [("m", 3)]


@pytest.mark.parametrize("weighted_out", [0, 2])
def test_a_wave_of_four_is_left_out_beside_small_waves(weighted_out):
    names = np.repeat(["a", "b", "c"], [7, 7, 4 + weighted_out])
    waves = pd.DataFrame({"wave": names, "respondent": range(len(names))})
    panel = pm.Panel.from_array(ratings(judges=len(names)), weights=pd.Series([1] * 18 + [0] * weighted_out))
    study = pm.analyze_panel(replace(panel, waves=waves), n_boot=20)
    assert study.tracking.waves.tolist() == ["a", "b"] and study.overall.regions is not None
