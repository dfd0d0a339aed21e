"""Files in which no usual name tells what a row or a column is, so that its cells must."""

import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from scipy.spatial.distance import pdist, squareform

import perceptmap as pm
from tests.reading.forms import remedies
from tests.support import command

BRANDS, TASTES = ["Nordia", "Kestrel", "Umbra", "Vela", "Orso"], ["sweet", "bitter", "fresh", "creamy"]
FIRST = [
    "Anna",
    "Luis",
    "Mei",
    "Olu",
    "Piotr",
    "Sara",
    "Tomas",
    "Ines",
    "Ravi",
    "Greta",
    "Omar",
    "Lena",
    "Hugo",
    "Nadia",
    "Ivan",
    "Zofia",
]
NAMES = [f"{first} Zq{first.lower()}son" for first in FIRST]
SHARES = pd.DataFrame(np.random.default_rng(0).integers(5, 70, (5, 4)), pd.Index(BRANDS, name="Marke"), TASTES)


def points(rows, columns, top=7, seed=0):
    return pd.DataFrame(np.random.default_rng(seed).integers(1, top + 1, (rows, len(columns))), columns=columns)


def long(judges=range(12), names=TASTES, seed=0):
    index = pd.MultiIndex.from_product([judges, BRANDS], names=["assessor", "product"])
    return points(len(index), names, 5, seed).set_axis(index).reset_index()


def counts():
    rng = np.random.default_rng(1)
    plots = pd.Index([f"P{k}" for k in range(8)], name="Plot")
    return pd.DataFrame(rng.poisson(rng.gamma(0.6, 8, (8, 14))), plots, [f"Carex {k}" for k in "abcdefghijklmn"])


@pytest.fixture(params=["file", "frame"])
def given(request, tmp_path):
    def source(frame):
        frame.to_csv(tmp_path / "data.csv", index=False)
        return tmp_path / "data.csv" if request.param == "file" else frame

    return source


@pytest.mark.parametrize("form", ["{name}{k}", "{k:02d}_{name}", "{upper}_{k}"])
def test_a_number_does_not_make_a_name_a_code(given, form):
    labels = [
        form.format(name=name, upper=name.upper(), k=k) for k, name in enumerate(["Anna", "Luis", "Ravi", "Sara"] * 3)
    ]
    assert list(pm.read_panel(given(long(labels))).judges) == [str(k + 1) for k in range(12)]


@pytest.mark.parametrize(
    "labels", [["Johannes", "Caroline", "Benjamin", "Isabelle", "Jonathan"], [f"1{k}.03.196{k}" for k in range(5)]]
)
def test_names_of_one_length_and_dates_of_birth_are_no_codes(given, labels):
    assert list(pm.read_panel(given(long(labels))).judges) == [*"12345"]


def test_what_fewer_than_five_said_is_no_category(given):
    said = ["Nothing"] * 20 + ["too pricey"] * 18 + ["I have zq"] * 2
    survey = given(points(40, TASTES).assign(id=range(40), Q7=said, Imie=(FIRST * 3)[:40]))
    assert list(pm.read_table(survey).frame) == TASTES
    frame = pm.read_table(survey, keep="Q7").frame
    assert list(frame) == [*TASTES, "Q7"] and set(frame["Q7"].dropna()) == {"Nothing", "too pricey"}


def test_a_code_beside_ticks_is_asked_about(given):
    frame = long().replace({name: {1: 0, 2: 0, 3: 1, 4: 1, 5: 9} for name in TASTES})
    with pytest.raises(pm.InputError, match="stands apart"):
        pm.read_panel(given(frame))
    assert pm.read_panel(given(frame), missing=[9]).kind == "checks"


def test_liking_with_its_scale_and_an_ideal_with_its_kind(given):
    panel = pm.read_panel(given(long(names=[*TASTES, "Overall Liking (9pt)"]).replace("Orso", "Ideal coffee")))
    assert list(panel.data) == TASTES and list(panel.objects) == BRANDS[:4] and len(panel.ideal) == 12


@pytest.mark.parametrize("form", ["Q{k}r{i}: {b} - Which brands are {a}?", "G{i}[SQ00{k}]. Please rate {b} [{a}]"])
def test_headings_that_open_with_their_own_code(given, form):
    headings = [form.format(b=b, a=a, i=i, k=k) for i, b in enumerate(BRANDS, 1) for k, a in enumerate(TASTES, 1)]
    panel = pm.read_panel(given(points(12, headings).assign(record=range(12))))
    assert list(panel.objects) == BRANDS and np.array_equal(panel.cube().reshape(12, -1), points(12, headings))


def test_a_site_does_not_make_a_code_a_name(given):
    labels = [f"{site}_{k}" for site in ("Lyon", "Paris") for k in range(6)]
    assert list(pm.read_panel(given(long(labels))).judges) == labels


@pytest.mark.parametrize("headings", [NAMES, [f"{first}.zq@example.org" for first in FIRST]])
@pytest.mark.parametrize("transpose", [None, True])
def test_people_who_head_columns_are_numbered(given, headings, transpose):
    frame = points(5, headings, 9).set_axis(pd.Index(BRANDS, name="Drink"))
    plan = pm.inspect(given(frame.reset_index()), expect="table", transpose=transpose, keep_names=False)
    assert np.array_equal(plan.apply().frame, frame.T if transpose else frame)
    assert "zq" not in f"{plan} {plan.record()} {plan.apply().frame.to_csv()}".lower()


def test_attributes_in_capitals_are_no_people(given):
    names = [f"{taste.title()} {sense}" for taste in TASTES for sense in ("Taste", "Aroma")]
    assert list(pm.read_table(given(points(5, names).assign(Product=BRANDS))).frame) == names


@pytest.mark.parametrize(("heading", "labels"), [("Osoba", NAMES), ("Name", FIRST)])
def test_many_rows_of_whole_points_under_names_are_people(given, heading, labels):
    frame = points(16, TASTES).set_axis(pd.Index(labels, name=heading)).reset_index()
    numbered, shown = (list(plan.apply().frame.index) for plan in remedies(given(frame), expect="table"))
    assert (numbered, shown) == ([str(k + 1) for k in range(16)], labels)


def test_a_remark_that_two_made_is_no_variable(given):
    frame = points(20, TASTES).assign(Respondent=range(20), Anmerkung=[None] * 18 + ["habe Diabetes"] * 2)
    assert list(pm.read_table(given(frame)).frame) == TASTES


def test_background_in_another_language_is_off_the_scale(given):
    names, rng = [*TASTES, *"abcde"], np.random.default_rng(2)
    beside = {"Płeć": rng.integers(1, 3, 40), "Wiek": rng.integers(18, 80, 40), "Waga": rng.uniform(500, 3000, 40)}
    assert list(pm.read_table(given(points(40, names).assign(**beside))).frame) == names


def test_a_plain_table_keeps_what_counts_nothing(given):
    frame = counts().assign(Breite=np.linspace(51.1, 51.9, 8), Aufnahme=2021).reset_index()
    assert list(pm.read_table(given(frame)).frame) == [*counts(), "Breite", "Aufnahme"]


@pytest.mark.parametrize("names", [["plotID", "scientificName", "individualCount"], ["Koeala", "Laji", "Yksilöt"]])
def test_records_with_further_columns(given, names):
    records = counts().stack().reset_index().set_axis(names, axis=1)
    records = records[records[names[2]] > 0].assign(year=2024, observer="AB")
    assert np.array_equal(pm.read_table(given(records)).frame[list(counts())], counts())


@pytest.mark.parametrize(
    "rows",
    [
        {"Moyenne": SHARES.mean().round(1)},
        {"Razem": SHARES.sum(), "Średnia": SHARES.mean().round(1)},
        {"Yhteensä": SHARES.sum() + np.array([1, 0, -1, 0])},
    ],
)
def test_sums_and_means_whatever_they_are_called(given, rows):
    frame = pd.concat([SHARES, pd.DataFrame(rows).T]).rename_axis("Marke").reset_index()
    assert list(pm.read_table(given(frame)).frame.index) == BRANDS


def test_someone_who_ticks_the_middle_is_no_mean(given):
    frame = points(200, [f"q{k}" for k in range(20)])
    frame.iloc[-1] = 4
    assert len(pm.read_table(given(frame.rename_axis("id").reset_index())).frame) == 200


@pytest.mark.parametrize("base", [["Basis", 412, 380, 95, 301], ["Befragte (n)", 80, 75, 64, 90]])
def test_a_count_above_percentages_is_a_base(file, base):
    rows = [["Marke", *TASTES], base, *([brand, *(f"{v}%" for v in row)] for brand, row in SHARES.iterrows())]
    assert np.array_equal(pm.read_table(file(rows)).frame, SHARES)


@pytest.mark.parametrize("others", [1, 100], ids=["points", "fractions"])
@pytest.mark.parametrize("total", ["as stored", "as shown", "as a percentage"])
@pytest.mark.parametrize("by_row", [True, False])
def test_a_total_under_mixed_percentages(tmp_path, others, total, by_row):
    marked = np.indices(SHARES.shape)[0 if by_row else 1] % 2 == 0
    stored = SHARES.to_numpy() / np.where(marked, 100, others)
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        page, percent = book.add_worksheet(), book.add_format({"num_format": "0%"})
        page.write_row(0, 1, TASTES)
        page.write_column(0, 0, ["Brand", *BRANDS, "Total"])
        for (i, k), value in np.ndenumerate(stored):
            page.write(i + 1, k + 1, value, percent if marked[i, k] else None)
        sums = {"as stored": stored.sum(axis=0), "as shown": SHARES.sum(), "as a percentage": SHARES.sum() / 100}
        page.write_row(6, 1, sums[total], percent if total == "as a percentage" else None)
    assert np.allclose(pm.read_table(tmp_path / "a.xlsx").frame, SHARES)


def test_x_and_y_among_their_like_are_attributes(given):
    panel = pm.read_panel(given(long(names=[*"wxyz"])))
    assert panel.kind == "ratings" and list(panel.data) == [*"wxyz"]
    sheet = long(names=["x", "y", "sweet"]).eval("x = 12 * x").eval("y = 8 * y")
    assert pm.read_panel(given(sheet)).kind == "coordinates"


@pytest.mark.parametrize(
    "scale",
    [
        ["Not at all (1)", "(2)", "(3)", "(4)", "Very much (5)"],
        ["Very weak", "Weak", "Moderate", "Strong", "Very strong"],
        ["None", "Slight", "Moderate", "Strong", "Extreme"],
        ["Does not describe", "Describes slightly", "Describes somewhat", "Describes well", "Describes perfectly"],
    ],
)
def test_further_scales(given, scale):
    frame = long().assign(**{name: np.array(scale)[long()[name] - 1] for name in TASTES})
    assert np.array_equal(pm.read_panel(given(frame)).data, long()[TASTES])


@pytest.mark.parametrize(("mark", "names"), [(" ", [*"1234"]), ("|", [*"1234"]), ("|", TASTES)])
def test_other_marks_between_ticks(given, mark, names):
    ticks = long()[TASTES].to_numpy() > 2
    frame = long().drop(columns=TASTES).assign(ticks=[mark.join(np.array(names)[row]) for row in ticks])
    assert np.array_equal(pm.read_panel(given(frame)).data[names], ticks)


def test_interviews_that_broke_off(given):
    frame = long().assign(Outcome=np.repeat(["Complete"] * 9 + ["Screened out"] * 3, 5))
    assert len(pm.read_panel(given(frame)).judges) == 9


@pytest.mark.parametrize("n", [3, 4, 8])
def test_a_square_with_default_labels(given, n):
    square = np.abs(np.arange(n) - np.arange(n)[:, None])  # Its first row is its header again.
    assert np.array_equal(pm.read_dissimilarities(given(pd.DataFrame(square))).to_frame(), square)


def test_few_similarities_with_zeros_on_the_diagonal_are_asked_about():
    distances = pdist(np.random.default_rng(0).normal(size=(8, 2)))
    with pytest.raises(pm.InputError, match="better as similarities"):
        pm.read_dissimilarities(pd.DataFrame(squareform(np.exp(-distances))))


@pytest.mark.parametrize("diagonal", [0, 0.1])
def test_unequal_triangles_point_to_their_own_analysis(diagonal):
    square = squareform(pdist(np.arange(6.0)[:, None])) + np.tri(6, k=-1) + diagonal * np.eye(6)
    with pytest.raises(pm.InputError, match="perceptmap asymmetric"):
        pm.read_dissimilarities(pd.DataFrame(square))


def test_a_file_of_one_wave_names_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed, wave in enumerate(["Spring", "Autumn"]):
        long(seed=seed).assign(wave=wave).to_csv(f"{seed}.csv", index=False)
    panels = [pm.read_panel(f"{seed}.csv") for seed in (0, 1)]
    assert list(pm.track(panels).waves) == ["Spring", "Autumn"]
    assert list(pm.track(dict(zip("ab", panels))).waves) == ["a", "b"]
    assert list(pm.track([panels[0]] * 2).waves) == ["Wave 1", "Wave 2"]
    assert command("track", "0.csv", "1.csv").exit_code == 0
    assert list(pm.load("out").waves) == ["Spring", "Autumn"]


def test_a_rerun_on_a_changed_file_renews_the_plan(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for rows, words in ((5, ["pca", "d.csv"]), (4, ["run", "out/study.toml"]), (5, ["pca", "d.csv"])):
        SHARES[:rows].to_csv("d.csv")
        assert command(*words, "--out", "out").exit_code == 0
        assert tomllib.loads(Path("out/study.toml").read_text("utf-8"))["plan"]["counts"]["rows"] == rows
