"""The answers as users get them: from a study and from the command."""

import numpy as np
import pandas as pd
import pytest

import perceptmap as pm
from perceptmap.methods.sensory.performance import REVERSED
from tests.methods.sensory.studies import reference
from tests.support import ROOT, command, data_file

TRACKER = ROOT / "examples" / "simulated_coffee_tracker.csv"


def printed(*arguments):
    done = command(*map(str, arguments))
    return done.exit_code, " ".join(done.output.split())


@pytest.mark.parametrize("name", ["tv_profiles", "sensochoc"])
def test_a_reversed_judge_is_last_and_named_by_default(name):
    answers = pd.read_csv(data_file(f"{name}.csv"))
    attributes, judges = list(pm.read_panel(answers).data), answers.iloc[:, 0]
    answers.loc[judges == judges[0], attributes] *= -1
    answers.loc[judges == judges[0], attributes] -= answers[attributes].min(axis=None)
    study = pm.analyze_panel(pm.read_panel(answers))
    assert (str(study.performance.index[-1]), study.performance["verdict"].iloc[-1]) == (str(judges[0]), REVERSED)
    assert "scales were reversed" in " ".join(str(study).split())


def test_liking_alone_is_liking_and_faults_no_one(tmp_path):
    code, text = printed("panel", data_file("apples_liking.csv"), "--out", tmp_path)
    assert code == 0 and "42 consumers (70%) lean" in text and "18 consumers (30%) lean" in text
    study = pm.load(tmp_path)
    assert study.liking.tastes.membership.tolist() == reference("apples_liking")["membership"]
    assert len(study.segments) == 1 and "fall into" not in text
    assert study.performance is None and study.liking.drivers is None


def test_shares_among_those_who_know_the_brand(tmp_path):
    rows = pd.read_csv(TRACKER).query("Wave == 'Q4' and `Heard of` == 1")
    expected = (rows["Cosy"] * rows["Weight"]).groupby(rows["Brand"]).sum() / rows.groupby("Brand")["Weight"].sum()
    assert printed("panel", TRACKER, "--aware", "heard of", "--out", tmp_path)[0] == 0
    table = pm.load(tmp_path).readings.attributes
    np.testing.assert_allclose(table.means.loc[expected.index, "Cosy"], expected)
    assert table.bases["Cosy"].to_dict() == rows["Brand"].value_counts().to_dict() and "Heard of" not in table.means


def test_awareness_from_another_question_of_a_survey(tmp_path):
    rng, brands = np.random.default_rng(0), ["Acme", "Bolt", "Core", "Dyno"]
    knows = rng.random((60, 4)) < [0.9, 0.7, 0.5, 0.4]
    columns = {"id": range(60)} | {f"Q1_{brand}": 1 * knows[:, k] for k, brand in enumerate(brands)}
    for k, brand in enumerate(brands):
        columns |= {f"{brand}_{a}": rng.integers(2, size=60) * knows[:, k] for a in ("fast", "cheap", "modern")}
    pd.DataFrame(columns).to_csv(tmp_path / "survey.csv", index=False)
    code, text = printed("panel", tmp_path / "survey.csv", "--aware", "Q1", "--out", tmp_path / "out")
    assert code == 0, text
    assert pm.load(tmp_path / "out").overall.bases[brands].tolist() == knows.sum(axis=0).tolist()


def test_awareness_in_the_burger_tracker():
    path = data_file("burger_tracker.sav")
    funnel = pm.read_panel(path, question="Q1")
    known = pm.among_aware(pm.read_panel(path), funnel)
    assert (funnel.data.loc[known.data.index, "Aided brand awareness"] == 1).all()
    assert len(known.data.xs("Arnold's", level="object")) == funnel.data.xs("Arnold's", level="object").iloc[:, 0].sum()


def test_awareness_that_cannot_be_used_is_refused(tmp_path):
    code, text = printed("panel", TRACKER, "--aware", "Nope", "--out", tmp_path)
    assert code == 2 and "--aware 'Nope' was not found" in text
    panel = pm.read_panel(TRACKER)
    table = panel.data["Heard of"].unstack()
    for wrong, said in ((table.drop(columns="Dash"), "'Dash'"), (3 * table, "ticks"), (0 * table, "no judge")):
        with pytest.raises(pm.InputError, match=said):
            pm.among_aware(panel, wrong)
