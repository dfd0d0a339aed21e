"""Saving, plotting and showing a result, from Python and from the command line."""

import base64
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import perceptmap as pm
from perceptmap.running import Viewing
from tests.reporting.samples import Sample
from tests.support import ROOT, D, assert_same, command


@pytest.fixture
def matrix(tmp_path):
    D.to_csv(tmp_path / "d.csv")
    return tmp_path / "d.csv"


def test_every_option_works_from_the_command_line(matrix, tmp_path):
    options = "--xlsx --pptx --figures PDF,png --figure-width 85 --highlight a --along F --mirror x"
    done = command("mds", matrix, "--out", tmp_path / "out", *options.split())
    assert done.exit_code == 0 and "Nearest to A are E, D and B." in done.stdout
    names = {path.name for path in (tmp_path / "out").iterdir()}
    assert {"report.html", "report.xlsx", "report.pptx", "map.pdf", "map.png", "competitors.csv"} <= names
    assert "map.svg" not in names
    written = pd.read_csv(tmp_path / "out" / "coordinates.csv", index_col=0)
    assert written.loc["F", "dim1"] < 0 and written.loc["F", "dim2"] == pytest.approx(0)
    sheet = pd.read_excel(tmp_path / "out" / "report.xlsx", "coordinates", index_col=0, engine="openpyxl")
    np.testing.assert_allclose(sheet, written)


def test_a_panels_tables_follow_the_turn_and_its_tests_reach_the_highlight(tmp_path):
    study = pm.analyze_panel(pm.read_panel(ROOT / "examples" / "simulated_risks.csv"), n_dims=3, segments=2)
    study.save(tmp_path, highlight="Noise", along="Dreaded", mirror="y")
    read = {path.stem: pd.read_csv(path, index_col=0) for path in tmp_path.glob("*.csv")}
    turn = np.linalg.lstsq(study.overall.coordinates, read["coordinates"])[0]
    np.testing.assert_allclose(turn.T @ turn, np.eye(3), atol=1e-9)
    np.testing.assert_allclose(read["attributes"].loc["Dreaded", ["dim2", "dim3"]], 0, atol=1e-9)
    shape = turn.T @ study.overall.regions.shapes[0] @ turn
    np.testing.assert_allclose(read["regions"].filter(regex=r"s\d\d").iloc[0], shape[np.triu_indices(3)])
    tests = study.overall.pair_tests.query("object_a == 'Noise' or object_b == 'Noise'").sort_values("distance")
    assert read["competitors"]["real_gap"].tolist() == (tests["p_adjusted"] <= 0.05).tolist()
    assert len(read["competitors_segment_2"]) == 9


def test_a_saved_result_is_as_fitted_and_can_be_reported_again(tmp_path):
    (fit := pm.mds(D)).save(tmp_path / "first", mirror="x")
    assert_same(pm.load(tmp_path / "first"), fit)
    assert command("report", tmp_path / "first", "--out", tmp_path / "second", "--mirror", "y").exit_code == 0
    np.testing.assert_allclose(pd.read_csv(tmp_path / "second/coordinates.csv", index_col=0), fit.coordinates * [1, -1])


@pytest.mark.parametrize("option", ["--figures gif", "--figure-width 3.5", "--mirror up", "--highlight Z", "--along Z"])
def test_a_bad_option_is_one_message_and_writes_nothing(matrix, tmp_path, option):
    done = command("mds", matrix, "--out", tmp_path / "out", *option.split())
    assert done.exit_code == 2 and option.split()[1] in done.stderr and not (tmp_path / "out").exists()


def test_ctrl_c_while_drawing_leaves_earlier_output_whole(matrix, tmp_path, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    before = {path: path.read_bytes() for path in Sample("brands").save(tmp_path / "out")}
    monkeypatch.setattr(Figure, "savefig", interrupt)
    assert command("mds", matrix, "--out", tmp_path / "out").exit_code == 130
    assert {path: path.read_bytes() for path in (tmp_path / "out").glob("[!.]*")} == before


def test_a_command_never_overwrites_its_input(tmp_path):
    D.to_csv(file := tmp_path / "coordinates.csv")
    before = file.read_bytes()
    done = command("mds", file, "--out", tmp_path)
    assert done.exit_code == 2 and "coordinates.csv" in done.stderr
    assert list(tmp_path.iterdir()) == [file] and file.read_bytes() == before


def test_csv_opens_safely_in_a_spreadsheet(tmp_path):
    Sample("awkward").save(tmp_path)
    table = pd.read_csv(tmp_path / "names.csv", dtype=str)
    assert table["'=A1"].tolist()[:3] == ["'=1+1", "<b>Big</b>", "$5 or $10_^"] and set(table["value"]) == {"-1.5"}


def test_plot_draws_the_view_on_the_given_axes():
    ax = Figure().add_subplot()
    assert Sample("brands").plot(ax=ax, highlight="C", mirror="x") is ax
    assert [text.get_text() for text in ax.texts if text.get_fontweight() == "bold"] == ["C"]
    assert next(line for line in ax.lines if line.get_marker() == "D").get_xydata().tolist() == [[-4, 3]]
    with pytest.raises(pm.InputError, match="It has: map, again, weights"):
        Sample("brands").plot("scree")


def test_a_notebook_shows_the_findings_and_the_figure():
    html = Sample("awkward")._repr_html_()
    assert "<li>&lt;b&gt;Big&lt;/b&gt;</li>" in html and "<b>" not in html
    assert b"$5 or $10_^" in base64.b64decode(re.search('base64,(.*?)"', html)[1])


def test_plain_saving_loads_neither_pyplot_nor_office_libraries(tmp_path):
    code = "import sys, perceptmap as pm; pm.load(sys.argv[1]).save(sys.argv[1]); print(*sys.modules)"
    pm.mds(D).save(tmp_path)
    loaded = subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True).split()
    assert "matplotlib.figure" in loaded and not {"matplotlib.pyplot", "pptx", "xlsxwriter"} & set(loaded)


def test_the_title_comes_from_the_files_name_and_is_kept_with_other_words(tmp_path):
    D.to_csv(file := tmp_path / "soft_drinks-2026.csv")
    assert command("mds", file, "--out", tmp_path / "a", "--object-noun", "drink").stdout.startswith("Soft drinks 2026")
    for source, target in ("aa", "ab", "bc"):
        said = command("report", tmp_path / source, "--out", tmp_path / target).stdout
        assert said.startswith("Soft drinks 2026") and "6 drinks" in said
    assert pm.Study.load(tmp_path / "a").viewing.title is None  # Next month's file brings its own.
    assert command("report", tmp_path / "c", "--out", tmp_path / "d", "--title", "Colas").stdout.startswith("Colas")


def test_save_takes_and_documents_every_viewing_option(tmp_path):
    assert all(
        re.search(rf"^ +(\w+, )?{name}(, \w+)? :", Sample.__base__.save.__doc__, re.M) for name in Viewing.model_fields
    )
    pm.mds(D).save(tmp_path, title="Colas", figures=["svg"], axis_names=("Price", "Taste"))
    assert (
        "<h1>Colas</h1>" in (tmp_path / "report.html").read_text("utf-8")
        and b"Price" in (tmp_path / "map.svg").read_bytes()
    )
    with pytest.raises(pm.InputError, match="Did you mean title"):
        pm.mds(D).save(tmp_path, titel="Colas")
