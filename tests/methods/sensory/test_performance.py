import numpy as np
import pandas as pd
import pytest

import perceptmap as pm
from perceptmap.data import Panel
from perceptmap.methods.panel.sensory_results import analyze_attributes
from perceptmap.methods.sensory.performance import REVERSED, UNDISCERNING
from perceptmap.reporting import view
from tests.methods.sensory.studies import ratings, reference, replicated
from tests.support import data_file


def tastings(judges=10):
    rng = np.random.default_rng(1)
    return 5 + 1.5 * rng.normal(size=(8, 6)) + 0.7 * rng.normal(size=(2, judges, 8, 6))


def performance(panel, membership=None):
    return analyze_attributes(panel, membership).performance


def test_the_analyses_of_variance_match_r():
    expected, found = reference("tv_profiles"), performance(pm.read_panel(data_file("tv_profiles.csv")))
    anova = pd.DataFrame(expected["anova"]).set_index("attribute")[["F_interaction", "p_interaction", "rmse"]]
    np.testing.assert_allclose(found.attributes[["f_interaction", "p_interaction", "error"]], anova, atol=1e-5)
    p = pd.DataFrame(expected["judge_discrimination_p"]).set_index("_row").T
    np.testing.assert_allclose(found.details["p_discrimination"].unstack().loc[p.index, p.columns], p, atol=1e-6)


def test_agreement_is_the_correlation_with_the_other_judges():
    cube = ratings()
    found = performance(Panel.from_array(cube))
    expected = np.corrcoef(cube[3, :, 2], np.delete(cube, 3, axis=0)[..., 2].mean(axis=0))[0, 1]
    assert found.details.loc[(3, 2), "agreement"] == pytest.approx(expected)
    assert found.judges[["discrimination", "repeatability"]].isna().all(axis=None)


@pytest.mark.parametrize("judges", [3, 5, 12])
@pytest.mark.parametrize("set_aside", [False, True])
def test_a_judge_who_reverses_every_scale_ranks_last_and_is_named(judges, set_aside):
    cubes = tastings(judges)
    cubes[:, 1] = 10 - cubes[:, 1]
    table = performance(replicated(cubes), pd.Series(1, range(judges)).drop([1] * set_aside)).judges
    assert (table.index[-1], table.loc[1, "rank"]) == (1, judges)
    assert table["verdict"].tolist() == [""] * (judges - 1) + [REVERSED]


@pytest.mark.parametrize("name", ["tv_profiles", "sensochoc", "rata_chocolate"])
def test_any_real_judge_is_named_once_reversed(name):
    panel = pm.read_panel(data_file(f"{name}.csv"))
    for judge in panel.judges[:9]:
        data = panel.data.copy()
        data.loc[[judge]] = panel.data.max(axis=None) - data.loc[[judge]]
        table = performance(Panel("ratings", data)).judges
        assert table.index[table["verdict"] == REVERSED].tolist() == [table.index[-1]] == [judge]


def test_use_of_the_scale_is_not_disagreement():
    cubes = tastings()
    before = performance(replicated(cubes)).judges.loc[0]
    cubes[:, 0] = 7 + 0.4 * (cubes[:, 0] - 5)
    after = performance(replicated(cubes)).judges.loc[0]
    assert after["verdict"] == "" and after["level"] == pytest.approx(1.8, abs=0.2)
    assert after["scaling"] == pytest.approx(0.4 * before["scaling"], rel=0.02)
    assert after["agreement"] == pytest.approx(before["agreement"], abs=0.01)


def test_a_guesser_a_flat_judge_and_one_reversed_scale_are_found():
    cubes = tastings()
    cubes[:, 2], cubes[:, 3] = np.random.default_rng(0).normal(5, 1.5, (2, 8, 6)), 4
    cubes[:, 4, :, 1] = 10 - cubes[:, 4, :, 1]
    found = performance(replicated(cubes))
    assert found.judges["verdict"][[2, 3]].tolist() == [UNDISCERNING] * 2
    assert set(found.judges["repeatability"].fillna(0).nsmallest(2).index) == {2, 3}
    assert found.details.index[found.details["reversed"]].tolist() == [(4, 1)]


def test_a_judge_who_reverses_some_scales_of_few_objects_is_named_with_them():
    cubes = tastings(12)[:, :, :6]
    telling = sorted(cubes.mean(axis=(0, 1)).std(axis=0).argsort()[3:].tolist())
    cubes[:, 4][..., telling] = 10 - cubes[:, 4][..., telling]
    study = pm.analyze_panel(replicated(cubes), n_boot=0, screen=False)
    details = study.readings.performance.details
    assert details.index[details["reversed"]].tolist() == [(4, a) for a in telling]
    assert study.performance["verdict"].iloc[-1] != ""
    assert "reversed for 1 judge, on {}, {} and {}".format(*telling) in " ".join(str(study).split())
    [section] = [section for section in view(study).sections if section.title == "How well the panel performs"]
    assert "reversed for judge 4 on {}, {} and {}".format(*telling) in section.blocks[0]
