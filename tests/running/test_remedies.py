"""A message offers only the options that the running command has, for the file that they are about."""

import re

import numpy as np
import pandas as pd
import pytest

import perceptmap as pm
from perceptmap.cli.commands import app
from tests.support import ROOT, command

PANEL, CONSUMERS = (ROOT / f"examples/simulated_yoghurt_{name}.csv" for name in ("panel", "consumers"))


def said(tmp_path, name, *arguments):
    """What a command prints, all of whose options must be its own."""
    text = " ".join(command(name, *arguments, "--out", tmp_path / "out").output.split())
    own = {flag for option in app.commands[name].params for flag in (*option.opts, *option.secondary_opts)}
    assert set(re.findall(r"--[a-z][a-z-]*", text)) <= own
    return text


def test_prefmap_offers_no_option_of_the_panel(tmp_path):
    assert "as liking" in said(tmp_path, "prefmap", PANEL, CONSUMERS, "--n-shuffles", 19)


@pytest.mark.parametrize("name", ["pca", "robust", "adclus", "asymmetric", "unfold", "indscal"])
def test_a_file_of_another_kind(tmp_path, name):
    frame = pd.read_csv(PANEL).rename(columns={"Replicate": "Kitchen"}).iloc[:, :4]
    frame.to_csv(file := tmp_path / "data.csv", index=False)
    assert "Error" in said(tmp_path, name, file)


def test_the_reading_options_are_not_offered_for_a_further_file(tmp_path):
    (new := tmp_path / "new.csv").write_text("brand,a,b\nx,1,2\nx,3,4\ny,5,6\n")
    text = said(tmp_path, "cluster", ROOT / "examples/simulated_drink_profiles.csv", "--assign", new)
    assert "new.csv: Rows 2 and 3" in text and "--" not in text


def test_a_reader_offers_only_its_own_options():
    with pytest.raises(pm.InputError, match="Kitchen") as error:
        pm.read_table(pd.read_csv(PANEL).rename(columns={"Replicate": "Kitchen"}).iloc[:, :4])
    assert [list(remedy.options) for remedy in error.value.remedies] == [["object"]]


def test_liking_in_a_second_panel(tmp_path):
    assert "perceptmap prefmap" in said(tmp_path, "panel", PANEL, "--liking", CONSUMERS)
    frame = pd.read_csv(CONSUMERS)
    apart = pm.read_panel(frame.drop(columns="Liking"), liking=CONSUMERS).liking
    assert np.array_equal(apart, pm.read_panel(frame).liking[apart.index]) and len(apart) > 100
    few = pm.read_panel(frame.drop(columns="Liking").head(80), liking=CONSUMERS)
    assert few.notes[-1].severity == "warning"
