"""Clean files that resemble what a rule is meant to catch, beside the files that it must still catch."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

import perceptmap as pm
from perceptmap.data import as_dissimilarities
from perceptmap.data.metadata import matched
from tests.reading.forms import rated, remedies

POTATOES = ["Charlotte", "Nicola", "Laura", "Linda", "Agria", "Victoria", "Anna"]
SITES = pd.Index([f"P{k}" for k in range(15)], name="site")
COUNTS = pd.DataFrame(
    np.random.default_rng(0).poisson(np.random.default_rng(1).gamma(0.5, 8, (15, 12))),
    SITES,
    [f"sp{k}" for k in "abcdefghijkl"],
)


def points(rows, columns, top=7):
    return pd.DataFrame(np.random.default_rng(0).integers(1, top + 1, (rows, len(columns))), columns=list(columns))


def test_things_with_given_names_keep_them():
    means = (points(7, "abcd") + 0.25).set_axis(pd.Index(POTATOES, name="Potato"))
    assert list(pm.read_table(means).frame.index) == POTATOES
    assert [plan.apply().frame.index[0] for plan in remedies(means.rename_axis("Name"))] == ["1", POTATOES[0]]
    for frame in (points(40, POTATOES), points(15, POTATOES).set_axis(SITES), means.T.rename_axis("Attribute")):
        assert list(pm.read_table(frame).frame) == POTATOES
    glens = [f"Glen {letter}ory" for letter in "BCDFGHJKLMNPRSTV"]
    assert list(pm.read_table(points(16, "abcd").set_axis(glens)).frame.index) == glens


def test_minus_99_is_a_value_among_its_like():
    frame = pd.DataFrame({"redox": [-99, 120, -5, 410, 77], "depth": [30, -99, 12, 800, 45]}, list("ABCDE"))
    assert pm.read_table(frame).frame.isna().sum().tolist() == [0, 1]
    assert np.array_equal(pm.read_table(frame, keep="depth").frame, frame)


def test_a_common_species_is_no_measurement():
    common = np.arange(15) * 3 + 2
    for frame in (COUNTS.assign(Poa=common), COUNTS.assign(Poa=[0.5, *common[:0:-1]])):
        assert "Poa" in pm.read_table(frame).frame
    frame.insert(5, "Carex", common[::-1] + 0.5)
    assert "Carex" in pm.read_table(frame).frame


def test_values_that_were_lost_at_random_are_no_zeros():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.geometric(0.45, (15, 12)), SITES, COUNTS.columns).mask(random.random((15, 12)) < 0.3)
    table = pm.read_table(frame)
    assert np.array_equal(table.frame, frame, equal_nan=True) and "write 0" in " ".join(table.notes)


def test_a_price_that_is_not_listed_is_not_zero():
    prices = pd.DataFrame(np.tile([2, 3, 5, 40, 200], (6, 1)), list("ABCDEF"), list("vwxyz"))
    records = prices.stack().rename_axis(["shop", "good"]).reset_index(name="price").drop([8, 19])
    assert pm.read_table(records).frame.shape == (28, 3)
    assert pm.read_table(records, object="shop").frame.isna().sum().sum() == 2


def test_counts_near_100_keep_their_test_and_percentages_have_none():
    frame = pd.DataFrame([[60, 30, 8], [30, 40, 32], [31, 31, 40]], list("ABC"), list("xyz"))
    assert pm.correspondence(pm.read_table(frame)).p < 0.01
    assert np.isnan(pm.correspondence(pm.read_table(frame.astype(str) + "%")).p)


def test_a_rising_x_beside_y_is_a_coordinate():
    assert list(pm.read_table(points(12, "XYZ", 50).assign(X=np.arange(12) ** 2)).frame) == list("XYZ")


def test_an_amount_among_ratings_is_another_question():
    frame = rated()
    frame = frame.assign(Worth=np.random.default_rng(0).integers(15, 90, 48) * 10)
    assert "Worth" not in (panel := pm.read_panel(frame)).data and "and not 'Worth'" in " ".join(panel.notes)
    assert "Worth" in pm.read_panel(frame, keep="Worth").data


@pytest.mark.parametrize(
    ("heading", "labels", "stays"),
    [
        ("education", ["1", "2", "NA"], False),
        ("sex", ["M", "F", "NA"], False),
        ("region", ["North", "South", "NA"], False),
        ("region", ["EMEA", "APAC", "NA"], True),
        ("area", ["EU", "AS", "NA"], True),
        ("main brand", ["Acme", "Bolt", "NA"], True),
    ],
)
def test_na_is_a_group_only_among_its_like(heading, labels, stays):
    frame = points(30, "abcd").assign(**{heading: labels * 10})
    found = [
        pm.read_table(frame, groups=heading, **options).background[heading].nunique()
        for options in ({}, {"keep": "NA"}, {"missing": "NA"})
    ]
    assert found == [2 + stays, 3, 2]


def test_cover_codes_are_ranked(file):
    rows = ["plot,Poa,Carex,Acer,Salix", "1,r,+,,5", "2,1,2m,.,NA", "3,2a,2b,3,4", "4,2,+.2,1.1,0"]
    ranks = [[1, 2, 0, 9], [3, 4, 0, np.nan], [5, 6, 7, 8], [5, 2, 3, 0]]
    frame = pm.read_table(file("|".join(rows))).frame
    assert np.array_equal(frame, ranks, equal_nan=True) and list(frame.index) == list("1234")
    assert np.array_equal(pm.read_table(file("|".join(rows).replace(",5", ",5.0"))).frame, ranks, equal_nan=True)
    with pytest.raises(pm.InputError, match="'x' in row 3, column 'Carex'"):
        pm.read_table(file("|".join(rows).replace("2m", "x")))
    records = pm.read_table(file("plot,species,cover|1,Poa,+|1,Acer,3|2,Poa,2b|2,Salix,r|3,Acer,1")).frame
    assert records.to_numpy().tolist() == [[2, 7, 0], [6, 0, 1], [0, 3, 0]]
    assert pm.read_table(file("p,a,b,c|A,+,-,+|B,-,+,+|C,+,+,-")).frame["a"].tolist() == [1, 0, 1]


@pytest.mark.parametrize(("low", "high"), [(1, 3), (1, 5), (-2, 2), (0, 4), (1, 7), (-3, 3), (1, 9)])
def test_just_about_right_on_any_scale_with_a_middle(low, high):
    frame = rated(60, top=high - low + 1)
    names = list(frame.columns[2:])
    frame[names] += low - 1
    away = (frame[names] - (low + high) / 2) / (high - low)
    noise = np.random.default_rng(1).normal(0, 0.5, len(frame))
    assert list(pm.read_panel(frame.assign(liking=8 - 4 * away.abs().sum(axis=1) + noise)).just_about_right) == names
    assert not pm.read_panel(frame.assign(liking=5 + 2 * away.sum(axis=1) + noise)).just_about_right


@pytest.mark.parametrize("n", [5, 6, 8])
def test_small_similarities_are_asked_about_and_true_distances_are_not(n):
    def asked(pairs):
        frame = pd.DataFrame(squareform(pairs), list("ABCDEFGH")[:n], list("ABCDEFGH")[:n])
        return pm.inspect(frame, expect="dissimilarities", strict=False).problem is not None

    distances = [pdist(np.random.default_rng(seed).normal(size=(n, 2))) for seed in range(30)]
    assert not any(map(asked, distances))
    assert np.mean([asked(1.1 * own.max() - own) for own in distances]) > 0.7


@pytest.mark.parametrize(("name", "corner"), [("similarity.csv", ""), ("data.csv", "Similarity")])
def test_a_name_or_a_corner_that_speaks_of_similarities(file, name, corner):
    source = file(f"{corner},A,B,C,D|A,0,5,4,6|B,5,0,7,4|C,4,7,0,5|D,6,4,5,0", name)
    assert [plan.apply().values[0] for plan in remedies(source)] == [2, 5]


def test_a_name_may_start_with_a_tilde(file, tmp_path, monkeypatch):
    file("p,a,b|A,1,2|B,3,5", "~draft.csv")
    monkeypatch.chdir(tmp_path)
    assert pm.read_table("~draft.csv").frame.shape == (2, 2)


def test_objects_numbered_from_one_are_matched_by_label():
    metadata = pd.DataFrame({"plot": [3, 1, 2], "depth": [30, 10, 20]})
    assert matched(metadata, pd.RangeIndex(1, 4), [])["depth"].tolist() == [10, 20, 30]
    assert matched(metadata, pd.RangeIndex(3), [])["depth"].tolist() == [30, 10, 20]


def test_a_slip_does_not_make_an_attribute_of_a_weight_or_an_age():
    frame = rated().assign(weight=np.repeat(["0.5", "1.5", "1"], 16), years=np.repeat(np.arange(12) + 20, 4))
    frame.loc[0, ["weight", "years"]] = "0.50", 2
    panel = pm.read_panel(frame.assign(rare=np.arange(48) // 47 * 3))
    assert list(panel.data) == [*frame.columns[2:-2], "rare"] and panel.weights.iloc[0] == 0.5
    with pytest.raises(pm.InputError, match="more than one value of 'weight'"):
        pm.read_panel(frame.replace("0.50", "5"))


def test_a_slip_of_case_in_one_replicate_makes_no_new_object():
    frame = pd.concat([rated(seed=k).assign(session=k) for k in (1, 2)], ignore_index=True)
    clean = pm.read_panel(frame).data
    frame.loc[0, "object"] = frame.loc[0, "object"].upper()
    assert pm.read_panel(frame).data.equals(clean)
    assert len(pm.read_panel(rated(objects=["AA", "Aa", "aa"])).objects) == 3


@pytest.mark.parametrize("read", [pm.read_dissimilarities, as_dissimilarities])
def test_a_range_beside_the_same_numbers_holds_labels(read):
    frame = pd.DataFrame(squareform([3.0, 4, 5]), pd.RangeIndex(1, 4), list("123"))
    assert read(frame[["2", "3", "1"]]).values.tolist() == [3, 4, 5]
    assert list(read(frame.set_axis(list("ABC"), axis=1)).labels) == list("ABC")
