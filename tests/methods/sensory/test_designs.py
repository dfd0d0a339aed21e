"""Factors, sessions and serving orders: against R, closed forms and planted effects, from the file to the deck."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pptx import Presentation
from scipy import stats

import perceptmap as pm
from perceptmap.methods.sensory import design
from perceptmap.methods.sensory.factors import factor_tests
from perceptmap.reporting import view
from tests.support import ROOT, assert_same, command, data_file

SOUPS = ROOT / "examples" / "simulated_soups.csv"
FACTORS = ["Salt", "Cream"]


def consumers(judges=30, first=0.0, seed=0):
    """Each tastes two recipes under three labels, in a random order."""
    rng = np.random.default_rng(seed)
    rows = [
        (f"C{judge}", position, "ab"[thing // 3], "xyz"[thing % 3], level + thing // 3 + first * (position == 1))
        for judge, level in enumerate(rng.normal(5, 1, judges))
        for position, thing in enumerate(rng.permutation(6), 1)
    ]
    table = pd.DataFrame(rows, columns=["Consumer", "Order", "Recipe", "Label", "Liking"])
    return table.assign(Liking=table["Liking"] + rng.normal(size=len(table)))


def read(table, **options):
    return pm.read_panel(table, **{"judge": "Consumer", "object": ["Recipe", "Label"]} | options)


def analysed(panel):
    return factor_tests(panel, panel.judges)


def findings(panel):
    return " ".join(view(pm.analyze_panel(panel, n_boot=0)).findings)


@pytest.fixture(scope="module")
def soups():
    return analysed(pm.read_panel(SOUPS, object=FACTORS))


def test_an_unbalanced_study_matches_lmertest(soups):
    expected = pd.DataFrame(json.loads((ROOT / "tests/r/soups.json").read_text("utf-8"))).set_index(
        ["attribute", "term"]
    )
    assert len(soups.tests) == len(expected) == 28
    np.testing.assert_allclose(soups.tests.loc[expected.index, expected.columns], expected, rtol=2e-3)


def test_the_planted_effects_are_found_with_their_sizes(soups):
    served = soups.of(design.SERVING_TERMS)
    assert served.index[served["p_adjusted"] <= 0.05].tolist() == [
        ("Salty", "carry-over"),
        ("Aroma", "order"),
        ("Aroma", "first served"),
    ]
    assert served["p_adjusted"].min() == pytest.approx(16 * served["p"].min(), rel=1e-9, abs=0)
    assert soups.first["Aroma"] == pytest.approx(1.0, abs=0.25)
    assert soups.carry_over["Salty"].idxmin() == "High Plain"
    assert soups.carry_over["Salty"].min() == pytest.approx(-0.8 * 5 / 6, abs=0.25)


def test_the_hams_match_aov_with_error_strata():
    panel = pm.read_panel(data_file("ham.txt"), object=["Product", "Information"])
    tests = pm.analyze_panel(panel, n_boot=0).factor_tests.loc["Informed.liking"]
    assert tests.index.tolist() == ["Product", "Information", "Product:Information"]
    expected = [[3.829149, 3, 240, 0.010476], [3.341374, 1, 80, 0.071286], [2.201364, 3, 240, 0.088550]]
    np.testing.assert_allclose(tests[["f", "df", "df_error", "p"]], expected, atol=1e-6)


def test_a_factor_or_session_of_two_levels_is_a_paired_t_test():
    table = pd.concat([consumers(seed=k).assign(Session=k) for k in (1, 2)]).drop(columns="Order")
    found = analysed(read(table))
    for term, column in (("Recipe", "Recipe"), ("session", "Session")):
        means = table.pivot_table("Liking", "Consumer", column)
        t = stats.ttest_rel(*means.to_numpy().T)
        assert found.tests.loc[("Liking", term), ["f", "p"]].tolist() == pytest.approx([t.statistic**2, t.pvalue])
        np.testing.assert_allclose(found.means.loc[term, "Liking"], means.mean())


def test_position_is_tested_as_in_a_least_squares_fit_with_a_level_for_each_judge():
    table = consumers().assign(Product=lambda t: t["Recipe"] + t["Label"]).drop(columns=["Recipe", "Label"])

    def left(*columns):
        x, y = pd.get_dummies(table[[*columns]].astype(str)).to_numpy(float), table["Liking"].to_numpy()
        return ((y - x @ np.linalg.lstsq(x, y)[0]) ** 2).sum()

    without, full = left("Consumer", "Product"), left("Consumer", "Product", "Order")
    tests = analysed(read(table, object="Product")).tests.loc[("Liking", "order")]
    assert tests[["f", "df", "df_error"]].tolist() == pytest.approx([(without - full) / 5 / (full / 140), 5, 140], 1e-5)


@pytest.mark.parametrize("ordered", [False, True])
def test_weights_count_in_the_means_and_cost_power(ordered):
    table = consumers() if ordered else consumers().drop(columns="Order")
    panel = read(table)
    weights = pd.Series([1.0, 5.0] * 15, panel.judges)
    found = analysed(replace(panel, weights=weights))
    own = table.pivot_table("Liking", "Consumer", "Recipe").loc[panel.judges]
    gaps = own["b"] - own["a"]
    mean, size = np.average(gaps, weights=weights), weights.sum() ** 2 / (weights**2).sum()
    close = 0.05 if ordered else 1e-9  # Positions are allowed for.
    assert found.means.loc["Recipe", "Liking"].diff().iloc[1] == pytest.approx(mean, rel=close)
    assert found.tests["f"]["Liking", "Recipe"] == pytest.approx(mean**2 * size / gaps.var(), rel=3 * close)


def test_judges_own_effects_of_position_raise_no_false_alarm():
    rng, attributes = np.random.default_rng(0), [f"Taste {k}" for k in range(100)]
    table = pd.concat([consumers(5, seed=k).assign(Session=k) for k in (1, 2)], ignore_index=True)
    judge = pd.factorize(table["Consumer"])[0]
    scores = rng.normal(size=(len(table), 100)) + 2 * rng.normal(size=(5, 6, 100))[judge, table["Order"] - 1]
    table = pd.concat([table.drop(columns="Liking"), pd.DataFrame(20 + scores, columns=attributes)], axis=1)
    p = analysed(read(table)).tests["p"].unstack()
    assert 0.4 < p["order"].mean() < 0.6 and (p <= 0.05).mean().max() <= 0.11


def test_missing_combinations_are_allowed_for():
    table = consumers().drop(columns="Order").query("Recipe + Label != 'ax'")
    found = analysed(read(table))
    assert found.tests["df"].tolist() == [1, 2, 1]
    assert np.ptp(found.means.loc["Label", "Liking"]) < 0.4  # Label x has only the better recipe.


def test_a_fraction_tests_its_factors_and_names_the_aliased_interactions():
    square = pd.DataFrame([(a, b, (a + b) % 3) for a in range(3) for b in range(3)], columns=[*"ABC"])
    table = square.merge(pd.DataFrame({"Consumer": range(12)}), how="cross")
    table["Liking"] = 5 + table["C"] + np.random.default_rng(0).normal(size=len(table))
    found = analysed(read(table, object=[*"ABC"]))
    assert (found.tests["p"]["Liking"] < 0.001).to_dict() == {"A": False, "B": False, "C": True}
    assert found.confounded == ("A:B", "A:C", "B:C", "A:B:C")


def test_a_screening_design_tests_every_factor():
    runs = [np.roll([1, 1, 0, 1, 1, 1, 0, 0, 0, 1, 0], k) for k in range(11)] + [np.zeros(11, int)]  # Plackett-Burman
    table = pd.DataFrame(runs).iloc[:, :6].set_axis([*"ABCDEF"], axis=1)
    table = table.merge(pd.DataFrame({"Consumer": range(12)}), how="cross")
    table["Liking"] = 5 + 2 * table["C"] + np.random.default_rng(0).normal(size=len(table))
    p = analysed(read(table, object=[*"ABCDEF"])).tests["p"]["Liking"]
    assert (p < 0.001).to_dict() == {name: name == "C" for name in "ABCDEF"}


@settings(max_examples=5, deadline=None, derandomize=True)
@given(st.integers(0, 99), st.floats(0.01, 100))
def test_row_order_and_units_change_no_test(seed, unit):
    table = consumers(10, seed=seed).sample(frac=0.9, random_state=seed)
    other = table.sample(frac=1, random_state=0).assign(Liking=lambda t: unit * t["Liking"] + 3)
    pd.testing.assert_frame_equal(analysed(read(table)).tests, analysed(read(other)).tests)


@pytest.mark.parametrize(("first", "way"), [(1.5, "higher"), (-1.5, "lower"), (0, None)])
def test_the_first_sample_is_told_of_only_if_it_differs(first, way):
    text = findings(read(consumers(first=first)))
    assert f"The first object served scores {way} than the later ones on Liking" in text if way else "first" not in text
    assert "Liking depends on Recipe" in text


def test_liking_beside_replicated_attributes_is_tested_by_serving():
    table = pd.concat([consumers(first=1.5, seed=k).assign(Session=k) for k in (1, 2)])
    table[["Sweet", "Sour"]] = np.random.default_rng(0).normal(5, 1, (len(table), 2))
    assert analysed(read(table)).first.to_dict() == pytest.approx({"Sweet": 0, "Sour": 0, "liking": 1.5}, abs=0.3)


def test_one_order_for_all_is_called_confounded():
    table = consumers().sort_values(["Consumer", "Recipe", "Label"]).assign(Order=[*range(1, 7)] * 30)
    assert "order" not in analysed(read(table)).tests.index.unique("term")
    assert "Serving position cannot be told from the objects" in findings(read(table))


def test_a_study_without_a_design_has_no_such_tests():
    assert pm.analyze_panel(pm.read_panel(ROOT / "examples/simulated_risks.csv"), n_boot=0).factor_tests is None


def test_a_model_past_the_limit_is_left_out_and_said_to_be(monkeypatch):
    monkeypatch.setattr(design, "MOST_WORK", 1000)
    study = pm.analyze_panel(read(consumers()), n_boot=0)
    assert study.factor_tests.empty
    assert any("would be too large" in str(block) for section in view(study).sections for block in section.blocks)


def test_the_command_tells_it_all_and_keeps_the_weakest_judge_off_the_slides(tmp_path):
    printed = " ".join(command("panel", SOUPS, "--object", "Salt,Cream", "--pptx", "--out", tmp_path).output.split())
    page, study = (tmp_path / "report.html").read_text("utf-8"), pm.load(tmp_path)
    shapes = [shape for slide in Presentation(tmp_path / "report.pptx").slides for shape in slide.shapes]
    slides = " ".join(shape.text_frame.text for shape in shapes if shape.has_text_frame)
    for text in ("the interaction Salt:Cream changes 1 (Salty)", "served scores higher than the later ones on Aroma"):
        assert text in printed and text in page and text in slides
    weakest = f"The weakest assessor is {study.readings.performance.weakest}, with"
    assert weakest in printed and weakest in page and "weakest" not in slides
    assert "mixed assessor model (MAM)" in page
    assert_same(study.readings.factors, analysed(pm.read_panel(SOUPS, object=FACTORS)))
