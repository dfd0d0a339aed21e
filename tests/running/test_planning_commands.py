"""The planning commands give what their functions do, in files and in words."""

import pandas as pd
import pytest

import perceptmap as pm
from tests.support import ROOT, command

PILOT = ROOT / "examples" / "simulated_yoghurt_panel.csv"


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_plan_comes_from_a_file_or_from_its_finished_study():
    study = pm.analyze_panel(pm.read_panel(PILOT), n_boot=0)
    study.save("pilot")
    expected = pm.study_size(study, [6, 24], n_draws=10)
    for source in (PILOT, "pilot"):
        done = command("study-size", source, "--judges", "24, 6", "--draws", 10)
        assert f"A new study of 24 assessors would tell about {expected.loc[24, 'n_pairs']:.0f} apart" in done.output
        pd.testing.assert_frame_equal(pd.read_csv("out/study_size.csv", index_col=0), expected)
    assert pd.read_csv("out/pairs.csv").iloc[0, :2].tolist() == ["Daily", "Everyday"]
    assert "does not apply to a saved result" in command("study-size", "pilot", "--drop", "Daily").stderr
    assert "does not hold the result of panel" in command("study-size", "out", "--out", "other").stderr


def test_a_thousands_separator_is_not_read_as_two_sizes():
    assert "commas only between them" in command("study-size", PILOT, "--judges", "10,000").stderr


def test_serving_orders_are_written_and_repeat():
    done = command("serving-design", "--objects", "Plain, Greek, Skyr", "--judges", 8)
    assert "exact with a multiple of 6 judges, such as 12" in done.output
    expected = pm.serving_design(["Plain", "Greek", "Skyr"], 8).to_numpy().tolist()
    assert command("run", "out", "--out", "again").exit_code == 0
    for folder in ("out", "again"):
        assert pd.read_csv(f"{folder}/serving_design.csv", index_col=0).to_numpy().tolist() == expected
    assert pd.read_csv("out/servings.csv")["object"].tolist() == [name for row in expected for name in row]
    assert "The balance is exact." in command("serving-design", "--objects", 4, "--judges", 8).output
