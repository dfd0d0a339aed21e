from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import perceptmap as pm
from perceptmap.data import Panel
from perceptmap.methods.panel.sensory_results import analyze_attributes
from perceptmap.methods.statistics.letters import compact_letters, tukey_limit
from tests.methods.sensory.studies import ratings, reference
from tests.support import data_file


def table_of(cube, kind="ratings", weights=None):
    return analyze_attributes(Panel.from_array(cube, kind, None if weights is None else pd.Series(weights))).attributes


@pytest.mark.parametrize(
    ("name", "part", "statistic"), [("tv_profiles", "anova", "F_product"), ("bread_cata", "by_attribute", "cochran_Q")]
)
def test_attribute_tests_match_r(name, part, statistic):
    expected = pd.DataFrame(reference(name)[part]).set_index("attribute")
    tests = analyze_attributes(pm.read_panel(data_file(f"{name}.csv"))).attributes.tests.loc[expected.index]
    np.testing.assert_allclose(tests["statistic"], expected[statistic], atol=1e-5)
    np.testing.assert_allclose(tests["p"], expected["p"], rtol=1e-4, atol=1e-6)


def test_f_of_an_incomplete_design_is_that_of_the_linear_model():
    cube = ratings(missing=0.3)
    for a, row in table_of(cube).tests.iterrows():
        judge, thing = np.nonzero(~np.isnan(cube[..., a]))
        y, levels = cube[judge, thing, a], np.eye(12)[judge]
        designs = levels, np.hstack([levels, np.eye(8)[thing]])
        (null, k0), (full, k1) = (
            (((y - x @ np.linalg.lstsq(x, y)[0]) ** 2).sum(), np.linalg.matrix_rank(x)) for x in designs
        )
        f = (null - full) / (k1 - k0) / (full / (len(y) - k1))
        assert (row["statistic"], row["p"]) == pytest.approx((f, stats.f.sf(f, k1 - k0, len(y) - k1)), rel=1e-5)


def test_judges_who_saw_one_object_each_get_the_one_way_analysis():
    cube = ratings(judges=80, effect=0.5)
    cube[np.arange(80)[:, None] % 8 != np.arange(8)] = np.nan
    expected = stats.f_oneway(*(cube[k::8, k] for k in range(8)))
    np.testing.assert_allclose(table_of(cube).tests[["statistic", "p"]].T, expected)


def test_objects_that_a_few_saw_are_no_part_of_the_one_way_analysis():
    cube, seen = ratings(judges=22, effect=0.5), np.repeat(range(8), [5, 5, 2, 2, 2, 2, 2, 2])
    cube[seen[:, None] != np.arange(8)] = np.nan
    np.testing.assert_allclose(table_of(cube).tests[["statistic", "p"]].T, stats.f_oneway(cube[:5, 0], cube[5:10, 1]))
    assert table_of(cube[10:, 2:]).tests["p"].isna().all()


@pytest.mark.parametrize(("count", "freedom", "level"), [(2, 5, 0.05), (3, 2, 0.05), (12, 77, 0.05), (40, 900, 0.004)])
def test_tukeys_limit(count, freedom, level):
    expected = stats.studentized_range.isf(level, count, freedom) / np.sqrt(2)
    assert tukey_limit(count, freedom, level) == pytest.approx(expected, rel=1e-4)


@given(st.integers(0, 10_000), st.integers(1, 12))
def test_two_means_share_a_letter_exactly_if_they_do_not_differ(seed, count):
    rng = np.random.default_rng(seed)
    means, differ = rng.normal(size=count), np.triu(rng.random((count, count)) < rng.random(), 1)
    letters = compact_letters(means, differ | differ.T)
    assert [[not set(a) & set(b) for b in letters] for a in letters] == (differ | differ.T).tolist()
    assert "a" in letters[means.argmax()]


def test_letters_are_tukeys():
    cube = ratings(judges=11)
    table = table_of(cube)
    left = cube - cube.mean(axis=0) - cube.mean(axis=1, keepdims=True) + cube.mean(axis=(0, 1))
    limits = stats.studentized_range.isf(0.05, 8, 70) * np.sqrt((left**2).sum(axis=(0, 1)) / 70 / 11)
    for a, limit in enumerate(limits):
        means, letters = cube[..., a].mean(axis=0), table.letters[a]
        assert [[not set(x) & set(y) for y in letters] for x in letters] == (
            abs(means - means[:, None]) > limit
        ).tolist()


def test_a_large_brand_is_not_strong_on_everything():
    rates = np.outer([3, 1, 1, 1, 0.5], [0.2, 0.1, 0.15, 0.25, 0.1, 0.2])
    rates[4, 1] = 0.3
    table = table_of(1.0 * (np.random.default_rng(0).random((600, 5, 6)) < rates), "checks")
    assert (table.letters.loc[0] == "a").all()
    assert table.strengths.tolist() == [[], [], [], [], [1]]


def test_weights_count_in_the_means_but_their_scale_does_not_count():
    cube, weights = ratings(), np.arange(1.0, 13)
    table = table_of(cube, weights=weights)
    np.testing.assert_allclose(table.means, np.average(cube, axis=0, weights=weights))
    np.testing.assert_allclose(table_of(cube * 1e-6, weights=1e6 * weights).p_adjusted, table.p_adjusted, rtol=1e-6)
    assert (table.tests["p"] > table_of(cube).tests["p"]).all()


def test_an_attribute_without_variation_is_not_tested():
    cube = ratings()
    cube[..., 0], cube[..., 1] = 0.1 * np.arange(12)[:, None], np.nan
    table = table_of(cube)
    assert table.tests["p"].isna().tolist() == [True, True, False, False, False]
    assert not table.traits[[0, 1]].any(axis=None)


def test_no_group_of_fewer_than_five_is_reported():
    cube = ratings(judges=24)
    cube[4:, 0] = np.nan
    groups = pd.DataFrame({"town": ["Rare"] * 4 + ["North"] * 10 + ["South"] * 10})
    found = analyze_attributes(replace(Panel.from_array(cube), groups=groups), pd.Series([1] * 14 + [2] * 7 + [3] * 3))
    assert [table.name for table in found.attributes_by] == ["Segment 1", "Segment 2", "North", "South"]
    assert found.attributes.means.loc[0].isna().all()
    assert found.backgrounds[["Segment 1", "Segment 2"]].to_numpy().tolist() == [[1, 0], [0, 1]]
    assert found.backgrounds["p"].iloc[0] == pytest.approx(stats.chi2_contingency([[10, 0], [0, 7]], False).pvalue)


def test_words_stand_amid_their_objects():
    groups = pd.DataFrame({"group": [0.0, 0, 1, 1] * 8}, pd.MultiIndex.from_product([range(8), list("abcd")]))
    texts = ["Sweet; G1", "sweet and soft", "not sweet", "2"] * 8
    texts[3] = "Ann's own"
    places = pd.DataFrame({"dim1": [1.0, 3, -1, -3], "dim2": [1.0, 0, 0, -1]}, list("abcd"))
    words = analyze_attributes(Panel("sorting", groups, words=pd.Series(texts, groups.index)), None, places).words
    assert words.coordinates.T.to_dict("list") == {"not sweet": [-1, 0], "soft": [3, 0], "sweet": [2, 0.5]}
    assert words.tests.loc["soft", "statistic"] == pytest.approx(24)


@pytest.mark.parametrize("seen", [1, 2])
def test_very_unequal_weights_raise_no_false_alarms(seen):
    rng = np.random.default_rng(0)
    cube = rng.normal(size=(30, 6, 1000))
    cube[(np.arange(30)[:, None] + np.arange(6)) % 6 >= seen] = np.nan
    panel = Panel.from_array(cube, weights=pd.Series(np.exp(1.5 * rng.normal(size=30))))
    assert (analyze_attributes(panel).attributes.tests["p"] <= 0.01).mean() < 0.02
