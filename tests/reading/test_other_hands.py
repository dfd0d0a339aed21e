"""The same data as other programs, languages and people write them."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from scipy.spatial.distance import pdist, squareform

import perceptmap as pm
from tests.reading.forms import rated, remedies, survey

BRANDS, WORDS = ["Nordia", "Kestrel", "Umbra", "Vela"], ["modern", "cheap", "safe", "fun", "Comments"]
GRID = [f"{brand} - {word}" for brand in BRANDS for word in WORDS]
COUNTS = pd.DataFrame(
    np.random.default_rng(0).poisson(np.random.default_rng(1).gamma(0.5, 8, (9, 12))),
    [f"Pond {k}" for k in "ABCDEFGHI"],
    [f"sp{k}" for k in "abcdefghijkl"],
)
PAIRS = pdist(np.random.default_rng(0).normal(size=(8, 2))).round(3)


@pytest.mark.parametrize("mark", [" ", "\t"])
@pytest.mark.parametrize("first", ["Label", "A1"])
def test_write_table_leaves_out_the_corner(file, mark, first):
    rows = [[first, "x", "y"], *([61617 + 3 * k, "ab"[k % 2], k * 1.5, 7 - k % 3] for k in range(8))]
    frame = pm.read_table(file(rows, delimiter=mark)).frame
    assert (list(frame), frame.index[1], frame["x"].iloc[1]) == (rows[0], "61620", 1.5)


def test_row_numbers_that_were_read_back_are_no_species(file):
    rows = [["", "X", "Parcelle", *COUNTS], *([k + 1, 3 * k + 2, 101 + k, *own] for k, own in enumerate(COUNTS.values))]
    frame = pm.read_table(file(rows)).frame
    assert frame.index[0] == "101" and np.array_equal(frame, COUNTS)


def test_a_crosstab_whose_sides_share_labels_is_no_matrix():
    frame = COUNTS.iloc[:4, :5].set_axis(["blue", "light", "medium", "dark"])
    assert pm.inspect(frame.set_axis(["fair", "red", "medium", "dark", "black"], axis=1)).layout == "table"


@pytest.mark.parametrize("name", ["f{:031x}", "k__Bacteria;g__G{}", "ACGT" * 8 + "{}"])
def test_sequences_and_lineages_are_taxa(name):
    names = [name.format("A" * k if name[0] == "A" else k + 10) for k in range(12)]
    assert np.array_equal(pm.read_table(COUNTS.T.set_axis(names)).frame, COUNTS)


def test_records_under_any_names_and_in_any_order():
    records = COUNTS.stack().rename_axis(["lake", "fish"]).reset_index(name="catch").query("catch > 0")
    frame = pm.read_table(records.assign(day="2024-05-01")[["catch", "lake", "fish", "day"]]).frame
    assert np.array_equal(frame.loc[COUNTS.index, COUNTS.columns], COUNTS)


@pytest.mark.parametrize(("name", "index"), [(0, True), ("x", True), ("distance", False)])
def test_a_condensed_vector_with_a_heading(tmp_path, name, index):
    pd.Series(PAIRS, name=name).to_csv(path := tmp_path / "d.csv", index=index)
    assert np.array_equal(pm.read_dissimilarities(path).values, PAIRS)


@pytest.mark.parametrize("name", ["10{}", "Pond X{}"])
def test_phylip_names_may_be_numbers_or_hold_spaces(file, name):
    lines = [f"{name.format(k):<10}{' '.join(map(str, row))}" for k, row in enumerate(squareform(PAIRS))]
    read = pm.read_dissimilarities(file("|".join(["8", *lines])))
    assert read.labels[1] == name.format(1) and np.array_equal(read.values, PAIRS)


def test_distances_may_often_be_negative():
    shifted = squareform(PAIRS - np.quantile(PAIRS, 0.4))
    assert np.allclose(pm.read_dissimilarities(pd.DataFrame(shifted)).values, PAIRS - PAIRS.min())


def test_means_with_letters_and_a_base():
    means = pd.DataFrame(np.random.default_rng(0).uniform(1, 9, (4, 5)).round(2), BRANDS, WORDS)
    lettered = means.astype(str) + np.random.default_rng(0).choice([" a", " ab", "b", " c"], means.shape)
    assert np.array_equal(pm.read_table(lettered.assign(n=[120, 98, 140, 77])).frame, means)


def test_rows_of_letters_below_percentages(file):
    rows = [
        row
        for k, word in enumerate(WORDS)
        for row in ([word, *(f"{k * k + j}%" for j in (3, 9, 4, 20))], ["", "", "AC"])
    ]
    assert pm.read_table(file([["", *BRANDS], *rows])).frame["Kestrel"].tolist() == [9, 10, 13, 18, 25]


def test_unquoted_semicolons_list_ticks_in_a_file_of_commas(file):
    ticks = np.random.default_rng(0).random((30, 4, 4)) < 0.6
    rows = [[k, *(";".join(np.array(WORDS[:4])[own]) for own in row)] for k, row in enumerate(ticks)]
    data = pm.read_panel(file([["id", *BRANDS], *rows])).data[WORDS[:4]]
    assert np.array_equal(data, ticks.reshape(-1, 4))


@pytest.mark.parametrize("axis", [1, 2])
def test_none_of_these_shows_in_any_language(axis):
    ticks = np.random.default_rng(0).random((60, 4, 5)) < 0.25
    sides = [BRANDS + ["Żadna"] * (axis == 1), WORDS + ["Żadna"] * (axis == 2)]
    cells = np.concatenate([ticks, ~ticks.any(axis, keepdims=True)], axis).reshape(60, -1) * 1
    frame = pd.DataFrame(cells, columns=[f"{brand}_{word}" for brand in sides[0] for word in sides[1]])
    assert np.array_equal(pm.read_panel(frame).cube(), ticks)
    assert pm.read_panel(frame, keep="Żadna").cube().size == cells.size


@pytest.mark.parametrize(
    ("labels", "points"),
    [
        (["1 - Poor", "2", "3", "4", "5 - Great"], [1, 2, 3, 4, 5]),
        (["Not at all", "1", "2", "3", "Very much"], [0, 1, 2, 3, 4]),
        (["+2", "+1", "0", "-1", "-2"], [2, 1, 0, -1, -2]),
        (["Stimme voll zu", "Stimme zu", "Weder noch", "Stimme nicht zu", "Stimme gar nicht zu"], [5, 4, 3, 2, 1]),
        (["Past helemaal", "Past wel", "Neutraal", "Past niet", "Past helemaal niet"], [5, 4, 3, 2, 1]),
        (["Laag", "Vrij laag", "Neutraal", "Vrij hoog", "Hoog"], [1, 2, 3, 4, 5]),
    ],
)
def test_spss_labels_decide_over_their_codes(tmp_path, labels, points):
    frame = survey([f"v{k}" for k in range(len(GRID))])
    coded = {name: dict(enumerate(labels, 1)) for name in frame.columns[1:]}
    pyreadstat.write_sav(frame, path := tmp_path / "d.sav", column_labels=["id", *GRID], variable_value_labels=coded)
    assert np.array_equal(pm.read_panel(path).cube().reshape(30, -1), np.array(points)[frame.to_numpy()[:, 1:] - 1])


@pytest.mark.parametrize(
    "columns",
    [
        {"Finished": [0] * 4 + [1] * 26},
        {"Finished": ["Fałsz"] * 4 + ["Prawda"] * 26, "Progress": [40] * 4 + [100] * 26},
        {"submitdate": [None] * 4 + ["2025-01-01 10:00"] * 26, "lastpage": 5},
    ],
)
def test_unfinished_responses_of_other_platforms(columns):
    assert list(pm.read_panel(survey(GRID).assign(**columns)).judges) == list(range(5, 31))


def test_two_names_to_drop_are_not_one_column():
    assert pm.read_panel(survey(GRID), drop="Vela,fun").cube().shape == (30, 3, 4)


def test_stacked_ratings_with_the_objects_last():
    frame = rated(30).drop(columns="judge").rename(columns={"object": "Airline"}).iloc[:, ::-1]
    assert pm.inspect(frame, expect="panel").counts == {"judges": 120, "objects": 4, "attributes": 3}


def test_what_describes_people_is_no_rating_whatever_it_is_called():
    rng = np.random.default_rng(0)
    about = {
        "Jahre": rng.integers(18, 70, 60),
        "Kinder": rng.integers(0, 4, 60),
        "poids_final": rng.uniform(0.4, 2, 60),
    }
    frame = survey(WORDS, 60, top=9).assign(**about).drop(columns="id").set_axis([f"K{k}" for k in range(60)])
    table = pm.read_table(frame)
    assert list(table.frame) == WORDS and np.allclose(table.weights, about["poids_final"])


def test_bare_numbers_that_add_up_to_100_are_percentages():
    shares = (100 * COUNTS.div(COUNTS.sum(axis=1), axis=0)).round()
    assert [pm.read_table(frame).percentages for frame in (shares, shares.T, COUNTS)] == [True, True, False]


def test_blank_counts_are_zeros_and_richness_is_no_species():
    blank = COUNTS.mask(COUNTS == 0).assign(S=(COUNTS > 0).sum(axis=1), N=COUNTS.sum(axis=1))
    assert np.array_equal(pm.read_table(blank).frame, COUNTS)
    gappy = survey(WORDS, top=9).set_index("id").rename_axis(None).mask(lambda frame: frame % 3 == 0)
    assert pm.read_table(gappy).frame.isna().equals(gappy.isna())


def test_a_code_far_below_its_measurements_is_missing():
    frame = pd.DataFrame({"depth": [12.5, -999, 40.1, 33.0], "balance": [-1500.5, -999, 20.0, -310.0]}, BRANDS)
    assert pm.read_table(frame).frame.isna().sum().tolist() == [1, 0]


def test_as_many_respondents_as_ticks_make_no_matrix():
    ticks = np.random.default_rng(0).random((20, 20)) < 0.25
    assert np.array_equal(pm.read_panel(pd.DataFrame(ticks * 1, columns=GRID)).cube().reshape(20, 20), ticks)


def test_blocks_that_are_phrases_are_asked_about():
    phrases = ["Bietet gute Qualität", "Hat faire Preise", "Passt zu mir"]
    plans = remedies(survey([f"{phrase} [{brand}]" for phrase in phrases for brand in BRANDS]))
    assert [list(plan.apply().objects) for plan in plans] == [phrases, BRANDS]


def test_blinding_codes_under_any_name():
    assert pm.inspect(rated().assign(x=np.random.default_rng(0).integers(100, 1000, 48))).counts["attributes"] == 3


def test_qiime_comments_are_no_samples(file):
    path = file("id\tph|#q2:types\tnumeric|#q2:missing\tblank|# dry year|s1\t5.5|s2\tnot collected|s3\t7")
    assert pm.read_metadata(path).frame["ph"].fillna(0).to_dict() == {"s1": 5.5, "s2": 0, "s3": 7}
