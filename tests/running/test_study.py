"""study.toml, and the runner under every front."""

import shutil
import threading
import time
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import perceptmap as pm
from perceptmap.base.progress import COMPILING
from tests.support import ROOT, D, assert_same, command, endless


@pytest.fixture(autouse=True)
def first_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    D.to_csv("march.csv")
    (D**1.5).to_csv("april.csv")
    assert command("mds", "march.csv", "--level", "interval", "--mirror", "x").exit_code == 0


def edit(old, new):
    file = Path("out/study.toml")
    text = file.read_text("utf-8")
    assert old in text
    file.write_text(text.replace(old, new), "utf-8")


def test_every_setting_is_written_with_the_input():
    stored = tomllib.loads(text := Path("out/study.toml").read_text("utf-8"))
    assert (stored["analysis"], stored["reading"]["file"]) == ("mds", "../march.csv")
    assert (stored["fitting"]["level"], stored["fitting"]["seed"], stored["viewing"]["mirror"]) == ("interval", 1, "x")
    assert all(f"{name} =" in text for name in pm.Study.load("out").options())


def test_a_study_takes_next_months_file():
    assert command("run", "out/study.toml", "april.csv", "--out", "april").exit_code == 0
    assert_same(fit := pm.load("april"), pm.mds(pm.read_dissimilarities("april.csv"), level="interval"))
    np.testing.assert_allclose(pd.read_csv("april/coordinates.csv", index_col=0), fit.coordinates * [-1, 1])
    assert pm.Study.load("april").reading.file == Path("april.csv")


def test_a_study_moves_with_its_data_and_runs_from_anywhere(monkeypatch):
    before = pm.load("out")
    Path("moved").mkdir()
    for name in ("out", "march.csv"):
        shutil.move(name, "moved")
    monkeypatch.chdir("moved/out")
    assert_same(pm.run("study.toml", out=".").result, before)


def test_an_edited_study_runs_in_its_own_folder_and_is_left_as_typed():
    edit("n_dims = 2", "# Three show more.\nn_dims = 3")
    assert command("run", "out").exit_code == 0
    assert pm.load("out").coordinates.shape == (6, 3) and "Three show more" in Path("out/study.toml").read_text("utf-8")
    assert "would replace 'study.toml'" in command("mds", "april.csv").stderr


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("n_dims = 2", "ndims = 2", "Did you mean n_dims?"),
        ("n_dims = 2", "n_dims = 2.5", "n_dims must be a whole number"),
        ("n_dims = 2", "n_dims = ", "mistyped"),
        ('"mds"', '"msd"', "analysis must be one of"),
        ("[viewing]", "[view]", "must stand under"),
        ("format_version = 3", "format_version = 4", "newer"),
    ],
)
def test_a_mistyped_study_is_refused(old, new, message):
    edit(old, new)
    done = command("run", "out")
    assert done.exit_code == 2 and message in done.stderr and "study.toml" in done.stderr


def test_a_report_may_be_written_into_its_results_own_folder():
    stored = Path("out/result.json").read_bytes()
    assert command("report", "out", "--pptx").exit_code == 0
    assert Path("out/report.pptx").exists() and Path("out/result.json").read_bytes() == stored
    study = pm.Study.load("out")
    assert (study.analysis, study.fitting.level, study.viewing.pptx) == ("mds", "interval", True)
    assert command("mds", "april.csv").exit_code == 0


def test_a_run_tells_its_progress():
    steps = []
    pm.run(pm.Study.of("panel", file=ROOT / "examples" / "simulated_risks.csv"), steps.append)
    labels = [step.label for step in steps if step != COMPILING]
    assert labels[:2] == ["Reading", "Fitting"] and labels[-1] == "Drawing" and "Resampling" in labels
    assert all(step.done < step.total for step in steps if step.label == "Drawing")


def test_a_cancelled_run_writes_nothing_and_its_work_ends():
    study, cancel = pm.Study.of("adclus", file=endless("."), n_clusters=40, n_starts=10_000), threading.Event()

    def progress(step):
        if step.label == "Searching for clusters":
            threading.Timer(0.2, cancel.set).start()

    with pytest.raises(pm.Cancelled):
        pm.run(study, progress, cancel, out="never")
    for _ in range(1200):
        if not (going := any(thread.name == "perceptmap-run" for thread in threading.enumerate())):
            break
        time.sleep(0.1)
    assert not going and not Path("never").exists()


def test_next_months_file_can_come_with_its_own_metadata(tmp_path):
    plants, sites = (ROOT / "examples" / f"simulated_meadow_{name}.csv" for name in ("species", "sites"))
    study = pm.Study.of("dispersion", file=plants, metadata=sites, group_by="Land use", n_permutations=0)
    (tmp_path / "study.toml").write_bytes(study.to_toml(tmp_path))
    (april := tmp_path / "april.csv").write_text(sites.read_text("utf-8").replace("Mown", "Cut"))
    assert command("run", tmp_path, plants, "--metadata", april, "--out", tmp_path / "april").exit_code == 0
    assert "Cut" in pm.load(tmp_path / "april").groups.index


def test_a_repeated_run_takes_the_options_that_its_notes_suggest(tmp_path):
    study = pm.Study.of("panel", file=ROOT / "examples" / "simulated_coffee_tracker.csv", n_boot=0, drop=["Dash"])
    (tmp_path / "study.toml").write_bytes(study.to_toml(tmp_path))
    assert command("run", tmp_path, "--weight", "none", "--where", "Wave=Q2", "--out", tmp_path / "q2").exit_code == 0
    panel = pm.load(tmp_path / "q2").panel
    assert (panel.weights, len(panel.judges), len(panel.objects)) == (None, 250, 5)


def test_a_name_may_begin_with_a_tilde():
    assert pm.Study.of("pca", file="~draft.csv").reading.file.name == "~draft.csv"
