import re
import tomllib

import pandas as pd
import pytest

import perceptmap as pm
from perceptmap.base import as_note
from tests.reading import forms
from tests.support import ROOT, command


def test_a_plan_shows_all_that_was_decided(file):
    plan = pm.inspect(file(forms.qualtrics()))
    assert (plan.layout, plan.export, plan.encoding) == ("respondents", "Qualtrics", "utf-8")
    assert plan.columns["role"][["ResponseId", "IPAddress", "Q9", "1_Q5_1"]].tolist() == [
        "judge",
        "personal",
        "unused",
        "answer",
    ]
    assert plan.columns.loc["2_Q5_1", ["object", "attribute"]].tolist() == ["Bolt & Co", "Modern"]
    assert plan.columns["reason"].all()
    assert plan.left_out.to_dict() == {4: "previews, tests and spam", 17: "unfinished responses"}
    assert [(q.name, q.objects, q.attributes) for q in plan.questions] == [("Q5", forms.BRANDS, forms.STATEMENTS)]
    assert plan.scales[0].labels == dict(zip(forms.WORDS, range(1, 6)))
    assert list(plan.preview(3).index) == [4, 5, 6]
    assert list(plan.preview().columns) == list(plan.columns.index)
    assert plan.edit(unfinished=True).counts["judges"] == plan.counts["judges"] + 1 == 13


@pytest.mark.parametrize("form", forms.FORMS)
def test_every_remedy_in_a_note_can_be_followed(file, form):
    plan = pm.inspect(file(form()))
    for remedy in [remedy for note in plan.notes for remedy in as_note(note).remedies]:
        if ... not in remedy.options.values():
            assert plan.edit(**remedy.options).counts


def test_roles_can_be_changed_and_changed_back():
    frame = forms.rated(names=[*forms.STATEMENTS, "Overall"]).assign(zork=lambda f: 1 + f.index // 24)
    first = pm.inspect(frame)
    for column, role in [
        ("zork", "weight"),
        ("zork", "group"),
        ("zork", "wave"),
        ("Overall", "liking"),
        ("Modern", "unused"),
    ]:
        changed = first.assign(column, role)
        assert changed.columns.loc[column, "role"] == role
        assert changed.assign(column, first.columns.loc[column, "role"]).columns["role"].equals(first.columns["role"])
        pd.testing.assert_frame_equal(pm.read_panel(frame, **changed.options).data, changed.apply().data)


def test_a_bad_cell_can_be_shown_in_its_place(file):
    rows = forms.long()
    rows[40][3] = "x1"
    plan = pm.inspect(file([["A title"], *rows]), strict=False)
    place = plan.problem.place
    assert plan.preview(around=place.row).loc[place.row, place.column] == "x1"
    with pytest.raises(pm.InputError, match="x1"):
        plan.apply()


def test_a_mistyped_option_is_named():
    with pytest.raises(pm.InputError, match="Did you mean question"):
        pm.inspect(forms.rated(), qestion="Q5")


def test_study_toml_keeps_the_options_and_the_plan(file, tmp_path):
    rows = [["brand", "kind", "a", "b", "c"], *([f"B{k}", "xy"[k > 5], k % 3, k * k % 7, k % 5] for k in range(8))]
    options = "--where", "kind=x", "--drop", "B0", "--rename", "a=Sweet"
    shown = command("pca", file(rows), *options, "--out", tmp_path / "one").output
    assert "Left out 2 rows: 'kind' is not x" in shown
    stored = tomllib.loads((tmp_path / "one/study.toml").read_text())
    assert (stored["reading"]["where"], stored["plan"]["counts"]) == ({"kind": "x"}, {"rows": 5, "variables": 3})
    command("run", tmp_path / "one/study.toml", "--out", tmp_path / "two")
    assert (tmp_path / "one/result.json").read_bytes() == (tmp_path / "two/result.json").read_bytes()


def test_only_the_command_line_spells_flags():
    flag = re.compile(r"(?<![\w(;\"-])--[a-z][a-z-]+(?![\w-]*[:{])")
    sources = [path for path in (ROOT / "src").rglob("*.py") if "cli" not in path.parts]
    assert [(path.name, found[0]) for path in sources if (found := flag.search(path.read_text("utf-8")))] == []
