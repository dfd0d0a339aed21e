import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

import perceptmap as pm
from perceptmap.methods.correspondence.columns import is_multiple
from perceptmap.reporting import view
from perceptmap.reporting.slides import to_pptx
from perceptmap.storage import dumps
from tests.reporting.test_respondents import text_of
from tests.support import ROOT, assert_same, command

SURVEY = pd.read_csv(ROOT / "examples" / "simulated_coffee_habits.csv", index_col=0).dropna()
HABITS = SURVEY.iloc[:, :5]
CODES = HABITS.apply(lambda column: column.astype("category").cat.codes + 1)
FIT = pm.multiple_correspondence(HABITS)
PEARSON = [
    stats.chi2_contingency(pd.crosstab(HABITS[a], HABITS[b])) for a, b in itertools.combinations(HABITS.columns, 2)
]


def noise(rng, n=120, gaps=0.0):
    answers = pd.DataFrame(rng.choice(["low", "mid", "top"], (n, 4), p=[0.5, 0.3, 0.2]), columns=list("abcd"))
    return answers.mask(rng.random(answers.shape) < gaps)


def test_it_is_the_simple_analysis_of_the_indicator_matrix_which_has_no_test():
    simple = pm.correspondence(pd.get_dummies(HABITS, dtype=int))
    assert FIT.inertias.to_numpy() == approx(simple.inertias.to_numpy()) and np.isnan(simple.p)
    assert FIT.category_coordinates.abs().to_numpy() == approx(simple.column_coordinates.abs().to_numpy())


def test_adjusted_shares_are_greenacres():
    adjusted = (5 / 4 * (FIT.inertias - 1 / 5).clip(lower=0)) ** 2
    between = np.mean([test.statistic for test in PEARSON]) / len(HABITS)
    assert FIT.adjusted_shares.to_numpy() == approx(adjusted.to_numpy() / between)
    two = pm.multiple_correspondence(HABITS.iloc[:, :2]).explained
    assert two.to_numpy() == approx(pm.correspondence(HABITS.iloc[:, :2]).explained.to_numpy())


def test_the_tests_are_pearsons_and_pillais():
    answers = noise(np.random.default_rng(0)).assign(x=np.random.default_rng(1).normal(size=120))
    fit = pm.multiple_correspondence(answers, supplementary_columns=["d", "x"])
    pairs = [stats.chi2_contingency(pd.crosstab(answers[a], answers[b])).statistic for a, b in ("ab", "ac", "bc")]
    assert fit.independence_p == approx(stats.chi2.sf(sum(pairs), 12))
    between = sum(
        1 - stats.tvar(axis - axis.groupby(answers["d"]).transform("mean")) / axis.var()
        for _, axis in fit.coordinates.items()
    )
    along = (fit.coordinates.corrwith(answers["x"]) ** 2).sum()
    p = stats.chi2.sf([120 * between, 120 * along], [4, 2])
    assert fit.variables["p"].dropna().tolist() == approx(p) and fit.variables["p_adjusted"].min() == approx(
        min(2 * p.min(), 1)
    )
    assert "may show only noise" in view(fit).findings[0] and "noise" not in str(FIT)


def test_the_tests_hold_their_level_with_weights_and_gaps():
    rng, p = np.random.default_rng(2), []
    for _ in range(60):
        answers = noise(rng, gaps=0.2)
        weights = pd.Series(rng.lognormal(0, 0.5, 120)) * np.where(answers["d"] == "top", 3, 1)
        fit = pm.multiple_correspondence(pm.Table(answers, weights=weights), supplementary_columns=["d"])
        p.append([fit.independence_p, fit.variables.loc["d", "p"]])
    assert (stats.kstest(p, "uniform").pvalue > 0.01).all()


@given(st.integers(0, 99))
def test_order_and_units_change_nothing_and_a_weight_of_two_is_the_row_twice(seed):
    rng = np.random.default_rng(seed)
    table, times = noise(rng, 40, 0.1).assign(x=rng.normal(size=40)), pd.Series(rng.integers(0, 3, 40))
    weighted = pm.multiple_correspondence(pm.Table(table, weights=7 * times))
    repeated = table.loc[rng.permutation(table.index.repeat(times)), ::-1].reset_index(drop=True)
    again = pm.multiple_correspondence(repeated.assign(x=1e-9 * repeated["x"])).category_coordinates
    assert again.loc[weighted.categories.index].to_numpy() == approx(weighted.category_coordinates.to_numpy())


def test_skipped_questions_make_no_dimension():
    skipping = HABITS.copy()
    skipping.iloc[::4, 2:] = None
    points = pm.multiple_correspondence(skipping).category_coordinates
    assert stats.pearsonr(points["dim1"], FIT.category_coordinates["dim1"]).statistic ** 2 > 0.8
    own = pm.multiple_correspondence(skipping, gaps_as_category=True).contributions["dim1"]
    assert own.filter(like="No answer").sum() > 0.7


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (CODES, {}),
        (CODES.replace(3, 99), {}),
        (CODES + 100, {"nominal": list(CODES)}),
        (pd.get_dummies(HABITS), {}),
        (pd.get_dummies(HABITS, prefix="", prefix_sep="", dtype=int).assign(unused=0), {}),
        (HABITS.value_counts().reset_index(), {"counts": "count"}),
        (HABITS.assign(same="x", name=HABITS.index), {}),
    ],
)
def test_the_same_answers_in_other_forms(table, options):
    fit = pm.multiple_correspondence(table, **options)
    assert fit.inertias.to_numpy() == approx(FIT.inertias.to_numpy()) and fit.settings["base"] == len(HABITS)


def test_few_numbers_are_quantities_if_they_are_large_or_said_to_be():
    table = HABITS.assign(width=CODES["Drink"] + 60, cups=CODES["Place"])
    assert pm.multiple_correspondence(table).correlations.index.tolist() == ["width"]
    assert pm.multiple_correspondence(table, quantities=["cups"]).correlations.index.tolist() == ["width", "cups"]


def test_labels_tell_their_variable():
    table = pd.DataFrame(
        {
            "Q1. Do you?": ["Yes", "No"] * 6,
            "tea": ["often", "never", "never"] * 4,
            "beer": ["often"] * 6 + ["daily"] * 6,
            "pet": ["cat", "cat", "dog", "dog"] * 3,
        }
    )
    assert " | ".join(pm.multiple_correspondence(table).categories.index) == (
        "Q1: No | Q1: Yes | tea: never | tea: often | beer: daily | beer: often | cat | dog"
    )


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (HABITS.iloc[:, :1], {}, "two columns that vary"),
        (HABITS, {"supplementary_rows": list(HABITS.index)}, "two columns that vary"),
        (CODES + 0.5, {}, "principal components"),
        (HABITS, {"n_dims": 14}, "from 1 to 13"),
        (HABITS, {"quantities": ["Drink"]}, "not a finite number"),
        (HABITS, {"nominal": ["Drunk"]}, "no column 'Drunk'"),
        (SURVEY, {"counts": "weight"}, "whole numbers"),
        (pd.DataFrame(np.tile(np.arange(400)[:, None], (2, 3))).map("c{}".format), {}, "at most 1,000"),
    ],
)
def test_bad_input(table, options, message):
    with pytest.raises(pm.InputError, match=message):
        pm.multiple_correspondence(table, **options)


def test_which_tables_are_of_variables():
    counts = pd.DataFrame(np.random.default_rng(0).poisson(30, (8, 4)), columns=list("abcd"))
    for table in (HABITS, pd.get_dummies(HABITS, dtype=int), SURVEY[["Drink", "Age", "weight"]]):
        assert is_multiple(pm.Table(table))
    assert is_multiple(pm.Table(CODES, people=True)) and is_multiple(pm.Table(SURVEY.iloc[:, 3:6], people=True))
    for table in (counts, counts % 2, counts.astype(object).mask(np.eye(8, 4) > 0, "n/a"), HABITS.iloc[:, :2]):
        assert not is_multiple(pm.Table(table))
    for table, option in (
        (CODES, "multiple=False"),
        (counts.assign(kind=["old", "new"] * 4), "drop="),
        (HABITS.iloc[:, :3].value_counts().reset_index(), "counts='count'"),
    ):
        with pytest.raises(pm.InputError, match=option):
            is_multiple(pm.Table(table))


def test_no_output_describes_or_names_a_few_people():
    table = SURVEY.iloc[:60, :7].rename(index="R_zq{}".format)
    table.iloc[:4, 0], table.iloc[:3, 6] = "Rarity", "Lonely"
    fit = pm.multiple_correspondence(pm.Table(table, people=True), supplementary_columns=["Region"])
    assert b"Rarity" not in dumps(fit) and b"Lonely" not in dumps(fit) and fit.categories["base"].min() >= 5
    assert b"R_zq" not in text_of(to_pptx(view(fit))) and "Rarity" in pm.multiple_correspondence(table).categories.index


def test_the_report_warns_of_a_dimension_of_rare_answers():
    table = HABITS.copy()
    table.iloc[:3] = "Odd"
    assert view(pm.multiple_correspondence(table)).findings[0].startswith("Dimension 1 rests mostly on rare answers")


def test_the_command_saves_what_the_function_gives(tmp_path):
    SURVEY.iloc[:, :7].to_csv(file := tmp_path / "habits.csv")
    done = command("ca", file, "--groups", "Age,Region", "--out", tmp_path / "out")
    assert (
        "Age did not shape the map, but follows it" in done.output
        and "Not shown to follow the map: Region" in done.output
    )
    fit = pm.load(tmp_path / "out")
    assert_same(
        fit.category_coordinates,
        pm.multiple_correspondence(pm.read_table(file, groups="Age,Region")).category_coordinates,
    )
    assert fit.inertias.to_numpy() == approx(FIT.inertias.to_numpy())


def test_metadata_are_drawn_among_the_rows_with_their_weights():
    fit = pm.multiple_correspondence(pm.Table(HABITS, weights=SURVEY["weight"], background=SURVEY[["Age"]]))
    shown = pm.fit_metadata(fit, SURVEY[["Age", "Region"]])
    assert shown.vectors.loc["Age", "r2"] == approx(fit.squared_correlations.loc["Age"].sum())
    assert "Colour shows Region" in next(iter(view(shown).sections)).blocks[1].note
