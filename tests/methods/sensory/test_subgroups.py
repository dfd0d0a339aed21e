from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import perceptmap as pm
from perceptmap.methods.sensory.scores import scores_of
from perceptmap.methods.sensory.subgroups import subgroup_table


def survey(seed=0, effect=0.0, ticks=False, sizes=(120, 60, 20)):
    rng, age = np.random.default_rng(seed), np.repeat(["young", "middle", "old"], sizes)
    latent = rng.normal(size=(len(age), 4, 5)) + np.random.default_rng(0).normal(size=(4, 5))
    latent[age == "young", 1, 2] += effect
    values = 1.0 * (latent > 1.2) if ticks else (3 + latent).round().clip(1, 5)
    weights = pd.Series(rng.lognormal(0, 0.4, len(age)))
    return replace(
        pm.Panel.from_array(values, "checks" if ticks else "ratings", weights), groups=pd.DataFrame({"age": age})
    )


def table_of(panel):
    parts = [(name, (panel.groups["age"] == name).to_numpy()) for name in ("young", "middle", "old")]
    return subgroup_table([scores_of(panel)], parts, "age")


def test_figures_are_those_that_a_user_gets_by_hand():
    panel = survey()
    [table] = pm.analyze_panel(panel, n_boot=0, screen=False).readings.subgroups
    old = (panel.groups["age"] == "old").to_numpy()
    answers, weights = panel.cube()[old], panel.weights[old]
    observed = table.levels["observed"]
    assert observed["mean", 2, 3, "old"] == pytest.approx(np.average(answers[:, 2, 3], weights=weights))
    assert observed["top two", 2, 3, "old"] == pytest.approx(np.average(answers[:, 2, 3] >= 4, weights=weights))
    assert observed["mean", "All together", 3, "old"] == pytest.approx(
        np.average(answers[..., 3].mean(1), weights=weights)
    )
    assert table.groups.loc["old", "effective"] == pytest.approx(weights.sum() ** 2 / (weights**2).sum())
    assert table.groups["judges"].to_dict() == {"Total": 200, "middle": 60, "old": 20, "young": 120}


def test_letters_name_the_columns_that_a_figure_exceeds():
    letters = table_of(survey(effect=1.5, sizes=(120, 80, 80))).levels["letters"]["mean"].drop("All together")
    assert letters[letters != ""].to_dict() == {(1, 2, "young"): "BC"}


@pytest.mark.parametrize("ticks", [False, True])
def test_any_false_letter_is_rare(ticks):
    tables = (
        table_of(survey(seed, ticks=ticks)).levels["letters"]["share" if ticks else "mean"] for seed in range(100)
    )
    assert np.mean([(letters != "").any() for letters in tables]) <= 0.07


def test_a_small_group_is_steadied():
    truth = table_of(survey(sizes=(20000, 5, 5))).levels["observed"]["mean"].xs("Total", level="group")
    old = table_of(survey(1)).levels.loc["mean"].xs("old", level="group")
    assert ((old["smoothed"] - truth) ** 2).sum() < 0.4 * ((old["observed"] - truth) ** 2).sum()


def test_no_figure_rests_on_fewer_than_five_people():
    panel = survey()
    rows = panel.data.index.isin([0], "object") & panel.data.index.isin(range(184, 200), "judge")
    levels = table_of(replace(panel, data=panel.data[~rows])).levels
    assert (
        levels["base"].min() >= 5
        and ("mean", 0, 0, "old") not in levels.index
        and ("mean", 1, 0, "old") in levels.index
    )
