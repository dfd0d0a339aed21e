"""Next month's file is read by the stored plan, and the notes say what differs."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import perceptmap as pm
from tests.reading import forms
from tests.reading.forms import STATEMENTS, WORDS, rated, survey
from tests.support import command

SAVED = Path(__file__).parents[1] / "storage" / "saved" / "studies_2"


@pytest.mark.parametrize("form", forms.FORMS)
def test_a_plan_is_plain_data_and_repeats_its_reading(file, form):
    plan = pm.inspect(path := file(form()))
    again = pm.inspect(path, plan=json.loads(json.dumps(plan.record())))
    pd.testing.assert_frame_equal(again.apply().data, plan.apply().data)
    assert (again.notes, again.record()) == (plan.notes, plan.record())


def test_applying_a_plan_guesses_nothing():
    month = rated().assign(Extra=lambda f: f.index % 7 + 1, weight=np.repeat(np.linspace(0.5, 1.5, 12), 4))
    panel = pm.inspect(rated()).apply(month.rename(columns=str.upper).iloc[:, ::-1])
    assert (list(panel.data), panel.weights) == (STATEMENTS, None)
    assert "'WEIGHT' and 'EXTRA', which the stored plan does not know" in " ".join(panel.notes)
    turned = survey([f"{s} - {b}" for b in ("Acme", "Bolt", "Core") for s in STATEMENTS])
    plan = pm.inspect(turned.assign(Favourite=["Acme", "Bolt", "Core"] * 10))  # Only that column tells the brands.
    assert list(plan.apply(turned).objects) == ["Acme", "Bolt", "Core"]


def test_what_differs_is_said(tmp_path):
    rated().to_csv(march := tmp_path / "march.csv", index=False)
    april = rated(objects=["Acme", "Bolt & Co", "NA", "Echo"]).rename(columns={"Modern": "Trendy"})
    april.to_csv(tmp_path / "april.csv", index=False)
    assert command("panel", march, "--n-boot", 0, "--out", tmp_path / "one").exit_code == 0
    said = " ".join(command("run", tmp_path / "one", tmp_path / "april.csv", "--out", tmp_path / "two").output.split())
    assert all(
        text in said for text in ("has 'Trendy'", "lacks 'Modern'", "now include 'Echo'", "no longer include 'Café")
    )
    assert list(pm.load(tmp_path / "two").panel.data) == STATEMENTS[1:]
    command("run", tmp_path / "one", tmp_path / "april.csv", "--keep", "Trendy", "--out", tmp_path / "three")
    assert "Trendy" in pm.load(tmp_path / "three").panel.data


def test_a_file_of_another_study_is_refused():
    with pytest.raises(pm.InputError, match="lacks most"):
        pm.inspect(rated()).apply(rated(names=[*"abc"]))
    with pytest.raises(pm.InputError, match="takes 'judge' as the judge"):
        pm.inspect(rated()).apply(rated().drop(columns="judge"))


def test_a_point_that_nobody_used_joins_the_stored_scale_and_an_unknown_word_is_refused():
    frame = survey([*"abc"]).set_index("id").map(lambda k: WORDS[k - 1])
    plan = pm.inspect(frame.replace(WORDS[0], WORDS[1]))
    assert plan.apply(frame).frame.min().min() == 1
    with pytest.raises(pm.InputError, match=r"'Meh' .* is not on the scale"):
        plan.apply(frame.replace(WORDS[2], "Meh"))


def test_a_damaged_plan_is_named():
    record = pm.inspect(rated()).record()
    record["uses"][0]["role"] = "boss"
    with pytest.raises(pm.InputError, match=r"damaged at uses\.0\.role"):
        pm.inspect(rated(), plan=record)


@pytest.mark.parametrize("name", sorted(path.stem for path in SAVED.glob("*.toml")))
def test_a_study_of_format_version_2_repeats_with_the_same_reading(tmp_path, name):
    """Each was saved by release 0.2.0, with the sums of the data that it read."""
    shutil.copytree(SAVED, tmp_path, dirs_exist_ok=True)
    study = pm.Study.load(tmp_path / f"{name}.toml")
    for _ in range(2):  # and again once it has been saved in today's format
        data, plan = study.reading.read_with_plan(study.plan)
        frame = data.data.groupby("object", sort=False).sum() if isinstance(data, pm.Panel) else data.frame.sum()
        read = {"sums": json.loads(frame.round(6).to_json()), "weighted": data.weights is not None}
        assert read == json.loads((SAVED / "read.json").read_text("utf-8"))[name]
        (tmp_path / "study.toml").write_bytes(type(study)(**vars(study) | {"plan": plan}).to_toml(tmp_path))
        study = pm.Study.load(tmp_path)
