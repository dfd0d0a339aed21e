"""What a table's rows and columns are for."""

import re

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

import perceptmap as pm
from tests.reading.forms import read_any, read_matrix_or_table, remedies, survey

RNG = np.random.default_rng(2)
COUNTS = pd.DataFrame(
    RNG.poisson(3, (8, 12)) * RNG.choice([0, 1, 1, 11], (8, 12)),
    pd.Index([f"S{k + 1}" for k in range(8)], name="Site"),
    [f"Otu{k + 1:03}" for k in range(12)],
)
SHARES = pd.DataFrame(
    RNG.integers(5, 80, (5, 6)), pd.Index(["Shell", "BP", "Esso", "Aral", "Total"], name="Brand"), [*"abcdef"]
)


def records(*names):
    return COUNTS.stack().loc[lambda cells: cells > 0].rename_axis(names[:2]).rename(names[2]).reset_index()


@pytest.mark.parametrize(
    "frame",
    [
        COUNTS,
        COUNTS.reset_index().rename(index=lambda k: k + 1).rename_axis(""),
        COUNTS.T.rename_axis("#OTU ID").assign(taxonomy=[f"k__Bacteria; g__{k}" for k in range(12)]),
        COUNTS.T.rename_axis(""),
        COUNTS.reset_index(names="Group").assign(label=0.03, numOtus=12).set_index(["label", "Group", "numOtus"]),
        records("Site", "Species", "Abundance").set_index("Site"),
        records("Plot", "Taxon", "n").assign(Habitat="wet").set_index("Taxon"),
        records("Sample", "OTU", "Reads"),
        pd.concat([COUNTS, COUNTS.sum().to_frame("Insgesamt").T]).assign(Alle=lambda f: f.sum(axis=1)),
    ],
)
def test_one_community_in_every_form(tmp_path, frame):
    frame.to_csv(path := tmp_path / "a.tsv", sep="\t")
    for read in (pm.read_table, read_matrix_or_table, read_any):
        pd.testing.assert_frame_equal(read(path).frame.sort_index().sort_index(axis=1), COUNTS, check_names=False)


def test_transpose():
    np.testing.assert_array_equal(pm.read_table(SHARES, transpose=True).frame, SHARES.T)
    assert pm.read_table(COUNTS.T.rename_axis("#OTU ID"), transpose=False).frame.shape == (12, 8)


@pytest.mark.parametrize(
    "names", [["Net-1", "Net-2", "NET 3"], ["Mean", "Net weight", "Total"], ["Sum", "All", "Average"]]
)
def test_a_name_alone_makes_no_total(names):
    frame = COUNTS.rename(index=dict(zip(["S1", "S4", "S8"], names)))
    assert list(pm.read_table(frame).frame.index) == list(frame.index)
    assert list(pm.read_table(frame.T.rename_axis("x").rename(index=str.lower), transpose=False).frame) == list(
        frame.index
    )


@pytest.mark.parametrize(
    ("name", "row"),
    [
        ("Sum", SHARES.sum()),
        ("Average", SHARES.mean().round(1)),
        ("Base", 600),
        ("NET: any", 90),
        ("All", SHARES.sum()),
    ],
)
def test_what_adds_up_is_a_total(name, row):
    frame = SHARES.astype(float)
    frame.loc[name] = row
    assert list(pm.read_table(frame).frame.index) == list(SHARES.index)
    assert len(pm.read_table(frame, keep_totals=True).frame) == 6


def test_a_surveys_weight_and_background_are_no_variables():
    frame = survey([*"abcde"], top=9).assign(Age=RNG.integers(18, 80, 30), weight=np.linspace(0.5, 1.5, 30))
    frame.loc[3, "a"] = 99
    table = pm.read_table(frame)
    assert (list(table.frame), table.frame["a"].count(), table.weights.iloc[0]) == ([*"abcde"], 29, 0.5)
    assert list(pm.read_table(frame, groups="age").background) == ["Age"]


def test_the_weight_and_age_of_things_are_variables():
    frame = pd.DataFrame(RNG.uniform(0.5, 2, (9, 3)).round(2), columns=["weight", "age", "length"]).assign(
        fish=[*"ABCDEFGHI"]
    )
    assert list(pm.read_table(frame).frame) == ["weight", "age", "length"]


def test_a_frame_keeps_its_index_and_categories():
    size = pd.Categorical(["S", "L", "M", "S"], ["S", "M", "L"], ordered=True)
    frame = pd.DataFrame({"size": size, "a": [1.5, 2, 3, 9], "b": [True, False] * 2}, index=[7, 3, 9, 5])
    pd.testing.assert_frame_equal(pm.read_table(frame).frame, frame)


def test_repeated_labels_are_asked_about():
    frame = pd.DataFrame({"brand": [*"AABB"], "size": [*"SLSL"], "a": [1, 2, 3, 9], "b": [4, 2, 7, 1]})
    joined, numbered = (plan.apply().frame for plan in remedies(frame, expect="table"))
    assert (list(joined.index), len(numbered)) == (["A S", "A L", "B S", "B L"], 4)


def test_what_excel_shows(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        page, percent = book.add_worksheet(), book.add_format({"num_format": "0%"})
        for k, row in enumerate([["Brand", "a", "b"], ["A", 0.44, "66% B"], ["B", "-", 0.07], ["C", 0.2]]):
            page.write_row(k, 0, row, percent)
        page.write_formula(3, 2, "=1/0", None, "#DIV/0!")
        page.set_row(2, options={"hidden": True})
    table = pm.read_table(path)
    np.testing.assert_array_equal(table.frame, [[44, 66], [0, 7], [20, np.nan]])
    assert table.percentages
    assert re.search(r"error as missing: C4.*Hidden rows.*: 3", " ".join(table.notes))


def test_a_mean_of_one_without_a_weights_name_is_only_mentioned():
    weights = RNG.uniform(0.3, 2, 30)
    table = pm.read_table(survey([*"abcd"]).assign(fac=weights / weights.mean()))
    assert (list(table.frame), table.weights) == ([*"abcd"], None) and "weight='fac'" in " ".join(table.notes)


@pytest.mark.parametrize("names", [["site", "species"], ["subject", "treatment"]])
def test_what_is_known_of_samples_is_no_list_of_records(names):
    frame = pd.DataFrame({"sample": COUNTS.index, names[0]: [*"AAAABBBB"], names[1]: [*"wxyzwxyz"], "n": [3, 1] * 4})
    assert list(pm.read_table(frame).frame) == [*names, "n"]


def test_several_ticks_in_a_cell_become_variables():
    cells = ["Fun, Safe", "Fun", "Cheap, Safe", "", "Cheap, Fun", "Safe"]
    frame = pm.read_table(pd.DataFrame({"Timestamp": range(6), "Which?": cells})).frame
    assert frame.to_numpy().T.tolist() == [[word in cell for cell in cells] for word in ("Fun", "Safe", "Cheap")]


def test_a_total_below_records(file):
    rows = records("Site", "Species", "Count")
    assert pm.read_table(file([list(rows), *rows.to_numpy(), ["Total", "", rows["Count"].sum()]])).frame.shape == (
        8,
        12,
    )


def test_a_slip_in_a_column_of_samples_loses_no_sample():
    frame = COUNTS.T.rename_axis("#OTU ID").astype(object)
    frame.iloc[2, 1] = "about 4"
    with pytest.raises(pm.InputError, match="about 4"):
        pm.read_table(frame)


def test_fractions_among_percentages(file):
    assert pm.read_table(file("brand,a,b|A,0.44,66% B|B,51% A,0.07")).frame.to_numpy().tolist() == [[44, 66], [51, 7]]


def test_a_crosstab_loses_its_market_total_and_those_who_chose_nothing(file):
    text = "Q5,Total,A,B,C|Base,600,300,200,100|Modern,40%,45%,35%,36%|Fun,30%,20%,45%,31%|None of these,5%,4%,6%,6%"
    assert pm.read_table(file(text)).frame.to_dict("list") == {"A": [45, 20], "B": [35, 45], "C": [36, 31]}


def test_a_weight_counts_as_copies_of_a_row():
    frame, weights = survey([*"abcde"], top=9).set_index("id"), np.resize([1, 3], 30)
    weighted, copied = pm.Table(frame, weights=pd.Series(weights, frame.index)), frame.to_numpy().repeat(weights, 0)
    np.testing.assert_allclose(pm.pca(weighted).loadings.abs(), pm.pca(copied).loadings.abs())
    shares = [
        pm.vector_model(data, prefer="high").objects[["mean_rank", "first_choices"]] for data in (weighted, copied)
    ]
    np.testing.assert_allclose(*shares)
    assert "no part" in " ".join(pm.correspondence(weighted).notes)
