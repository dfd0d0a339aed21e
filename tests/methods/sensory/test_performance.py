import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import perceptmap as pm
from perceptmap.data import Panel
from perceptmap.methods.panel.sensory_results import analyze_attributes
from perceptmap.methods.sensory.performance import ERRATIC, REVERSED, UNDISCERNING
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


def mixed_assessor_fit(cubes):
    """Sums of squares and degrees of freedom of one attribute, from least-squares fits of ever more terms."""
    _, judge, thing = np.indices(cubes.shape).reshape(3, -1)
    scores, judges, objects = cubes.ravel(), np.eye(cubes.shape[1])[judge], np.eye(cubes.shape[2])[thing]
    slopes, cells = judges * cubes.mean(axis=(0, 1))[thing, None], judges[:, :, None] * objects[:, None]
    terms, left = [judges, objects, slopes, cells.reshape(len(scores), -1)], []
    for count in range(1, 5):
        effects, _, rank, _ = np.linalg.lstsq(columns := np.hstack(terms[:count]), scores)
        left.append([((scores - columns @ effects) ** 2).sum(), len(scores) - rank])
    return dict(zip(["objects", "scaling", "disagreement", "error"], [*-np.diff(left, axis=0), left[-1]]))


def f_and_p(above, below):
    f = above[0] / above[1] / (below[0] / below[1])
    return [f, stats.f.sf(f, above[1], below[1])]


@pytest.mark.parametrize("noise", [0, 10])  # With the second, some slopes are negative by chance.
def test_the_mixed_assessor_model_matches_least_squares(noise):
    cubes = tastings(5) + noise * np.random.default_rng(0).normal(size=(2, 5, 8, 6))
    cubes[:, 0] = 5 + 0.6 * (cubes[:, 0] - 5)
    found, parts = analyze_attributes(replicated(cubes)), mixed_assessor_fit(cubes[..., 0])
    assert [dof for _, dof in parts.values()] == [7, 4, 24, 40]
    row = found.performance.attributes.loc[0]
    for own, above, below in (
        (row[["f_scaling", "p_scaling"]], "scaling", "disagreement"),
        (row[["f_disagreement", "p_disagreement"]], "disagreement", "error"),
        (found.mixed_assessor.loc[0, ["f_mam", "p_mam"]], "objects", "disagreement"),
    ):
        np.testing.assert_allclose(own, f_and_p(parts[above], parts[below]), rtol=1e-8)


def test_the_mixed_assessor_model_keeps_its_level_where_objects_do_not_differ():
    found = analyze_attributes(replicated(np.random.default_rng(0).normal(size=(2, 30, 4, 1000))))
    p = found.performance.attributes[["p_scaling", "p_disagreement"]].join(found.mixed_assessor["p_mam"])
    assert (p <= 0.05).mean().between(0.03, 0.07).all()


def test_a_reversed_scale_is_disagreement_and_not_scaling():
    cubes = tastings()
    cubes[:, 4, :, 1] = 10 - cubes[:, 4, :, 1]
    row = performance(replicated(cubes)).attributes.loc[1]
    assert row["p_disagreement"] < 1e-6 and row["p_scaling"] > 0.05


def test_the_weakest_judge_is_named_with_their_worst_attribute():
    cubes = tastings()
    cubes[..., 5] = np.random.default_rng(0).normal(size=cubes.shape[:3])  # Nobody can score this one.
    cubes[:, 3, :, 5] = -np.delete(cubes[..., 5], 3, axis=1).mean(axis=(0, 1)) + [[3], [-3]]
    cubes[:, 3, :, 2] += np.random.default_rng(0).normal(0, 2, (2, 8))
    study = pm.analyze_panel(replicated(cubes), n_boot=0)
    assert re.search("The weakest judge is 3, with .* Their worst attribute is 2, with", " ".join(view(study).findings))


def test_a_judge_who_repeats_far_worse_than_an_uneven_panel_has_a_fault():
    study = pm.analyze_panel(pm.read_panel(data_file("tv_profiles.csv")), n_boot=0)
    assert study.performance["verdict"].tolist() == [""] * 5 + [ERRATIC] + [""] * 2
    assert (
        "The weakest assessor is 1, with repeatability of 0.18 against a typical 0.64. Their worst attribute is "
        "Flickeringmovement"
    ) in " ".join(view(study).findings)


def test_copies_of_an_attribute_are_no_more_evidence_of_poor_repeats():
    cubes = tastings(12)[..., :1] + np.random.default_rng(0).normal(0, 1.3, (2, 12, 8, 1))
    table = performance(replicated(cubes.repeat(30, axis=3))).judges
    assert table["repeatability"].min() < table["repeatability"].median() / 2
    assert ERRATIC not in table["verdict"].tolist()
