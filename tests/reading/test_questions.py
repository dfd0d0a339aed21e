"""A file is a list of questions, of which only the chosen one is analysed."""

import json

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import perceptmap as pm
from tests.reading.forms import WORDS, rated, remedies, survey
from tests.support import command

BRANDS, TRAITS, N = ["Acme", "Bolt", "Core", "Dyna"], ["Modern", "Good value", "Reliable"], 60
VIEWS = ["I read the labels", "I buy what is on offer", "I try new things", "I ask my friends", "I shop online"]


def questionnaire(path):
    """An SPSS file with a grid, a battery, liking, two pairs of unrelated ticks, and background."""
    rng, labels, values, columns = np.random.default_rng(0), {}, {}, {"id": np.arange(1.0, N + 1)}

    def ask(name, label, answers):
        labels[name], values[name], columns[name] = (
            label,
            dict(enumerate(answers, 1)),
            rng.integers(1, len(answers) + 1, N),
        )

    ask("S1", "Gender", ["Male", "Female"])
    ask("S2", "Region", ["North", "South", "East"])
    for b, brand in enumerate(BRANDS):
        for t, trait in enumerate(TRAITS):
            ask(f"Q1_{b}_{t}", f"Brand image - {brand} - {trait}", WORDS)
    for b, brand in enumerate(BRANDS):
        ask(f"Q2_{b}", f"How much do you like it? - {brand}", ["Hate", "Dislike", "Neutral", "Like", "Love"])
    for k, view in enumerate(VIEWS):
        ask(f"Q3_{k}", f"Shopping: {view}", WORDS)
    for question, items in (("Q4", ["Has a dog", "Has a cat"]), ("Q5", ["Drives", "Cycles"])):
        for k, item in enumerate(items):
            ask(f"{question}_{k}", item, ["True", "False"])
    frame = pd.DataFrame(columns).astype(float).assign(Q9=[f"my own words number {k}" for k in range(N)])
    pyreadstat.write_sav(frame, str(path), column_labels=labels, variable_value_labels=values)
    return frame


def test_each_question_is_listed_under_its_label_and_its_command_runs(tmp_path):
    questionnaire(path := tmp_path / "survey.sav")
    found = pm.questions(path)
    assert found["type"].to_dict() == {
        **{"id": "identifier", "S1": "category", "S2": "category", "Q1": "grid", "Q2": "liking", "Q3": "ratings"},
        **{"Q4": "ticks", "Q5": "ticks", "Q9": "text"},
    }
    assert found.loc["Q3", ["label", "items", "base"]].tolist() == ["Shopping", VIEWS, N]
    assert (found.loc["Q1", "objects"], len(found.loc["Q1", "columns"])) == (BRANDS, 12)
    assert [own[:1] for own in found["command"]] == [
        [],
        *[["ca"]] * 2,
        *[["panel"]] * 2,
        ["pca"],
        *[["cluster"]] * 2,
        [],
    ]
    for name, arguments in found["command"][["S1", "Q1", "Q2", "Q3"]].items():
        assert command(*arguments, "--out", tmp_path / name).exit_code == 0
    shown = command("inspect", path).output
    assert f"perceptmap pca {path} --question Q3" in shown and "own words number" not in shown


def test_only_the_chosen_question_is_read(tmp_path):
    frame = questionnaire(path := tmp_path / "survey.sav")
    table = pm.read_table(path, question="Q3")
    assert list(table.frame) == VIEWS and table.people
    np.testing.assert_array_equal(table.frame, frame.filter(like="Q3_"))
    assert pm.read_table(path, question=["Q2", "Shopping"]).frame.shape == (N, 9)
    assert set(pm.read_table(path, question="S1,S2").frame["Region"]) == {"North", "South", "East"}
    liking = pm.read_panel(path, question="Q2")
    assert (list(liking.objects), list(liking.data)) == (BRANDS, ["Liking"])
    with pytest.raises(pm.InputError, match="own words"):
        pm.read_table(path, question="Q9")


def test_batteries_of_much_the_same_size_are_asked_about():
    frame = survey([f"Q{q}_{k}" for q, size in ((1, 5), (2, 4)) for k in range(size)])
    assert [plan.counts["variables"] for plan in remedies(frame, expect="table")] == [5, 4, 9]


def test_question_numbers_are_no_brands():
    frame = survey([f"Q{q}_{k}" for q in (10, 11, 12) for k in range(1, 6)])
    assert [plan.counts["objects"] for plan in remedies(frame, expect="panel")] == [3, 5]
    ticked = frame.assign(**{name: frame[name] % 2 for name in frame.filter(like="Q10")})
    assert list(pm.read_panel(ticked).data) == ["Q10", "Q11", "Q12"]  # Only an attribute has a scale of its own.


def test_each_person_rates_their_own_brand():
    frame = survey(TRAITS, N).assign(Sex=[1, 2] * 30, Age=range(20, 80), Bank=BRANDS * 15)
    panel = remedies(frame, expect="panel")[0].apply()
    assert (list(panel.objects), list(panel.data), len(panel.judges)) == (BRANDS, TRAITS, N)


@pytest.mark.parametrize("incomplete", [False, True])
def test_a_stacked_file_is_known_by_its_design(incomplete):
    frame = rated(40, [1, 2, 3, 4, 5, 6]).assign(judge=lambda f: f.index // 6)
    frame = frame[(frame["judge"] + frame["object"]) % 3 > 0] if incomplete else frame
    panel = pm.read_panel(frame.rename(columns={"judge": "zork", "object": "blip"}).iloc[:, ::-1])
    assert (len(panel.judges), len(panel.objects), panel.data.shape[1]) == (40, 6, 3)


def test_columns_that_cross_by_chance_are_no_design():
    rng = np.random.default_rng(0)
    frame = survey(TRAITS, 300).assign(day=rng.choice([f"d{k}" for k in range(190)], 300))
    frame = frame.assign(state=rng.choice([f"s{k}" for k in range(45)], 300)).drop(columns="id")
    assert isinstance(pm.inspect(frame).apply(), pm.Table)


def consumer_test():
    rng, frame = np.random.default_rng(0), rated(40, names=["jar_sweet", "jar_sour"], top=5)
    ticks = {f"cata_{word}": rng.integers(0, 2, 160) for word in ("fresh", "bland", "green", "ripe")}
    return frame.assign(code=rng.integers(1000, 9999, 160), **ticks, Liking=rng.integers(1, 10, 160))


def test_ticks_just_about_right_and_liking_are_separate_questions():
    panel = pm.read_panel(frame := consumer_test())
    assert (panel.kind, panel.data.shape[1], list(panel.about_right)) == ("checks", 4, ["jar_sweet", "jar_sour"])
    np.testing.assert_array_equal(panel.liking, frame["Liking"])
    assert pm.read_panel(frame, question="jar").just_about_right == ("jar_sweet", "jar_sour")


def test_several_tests_in_one_file_are_asked_about():
    pears = consumer_test().rename(columns=lambda name: name.replace("cata_", "cata_p")).assign(fruit="pear")
    both = pd.concat([consumer_test().assign(fruit="plum"), pears.assign(object=pears["object"] + "2")])
    assert [plan.counts["attributes"] for plan in remedies(both)] == [4, 4]


def test_a_liking_that_opposes_its_fellows_is_asked_about():
    frame = rated(30).assign(first_liking=lambda f: np.random.default_rng(1).integers(1, 9, 120))
    frame = frame.assign(second_liking=frame["first_liking"] + 1, last_liking=10 - frame["first_liking"])
    assert all(list(plan.apply().data) == list(frame)[2:5] for plan in remedies(frame)[:3])
    turned, kept = (plan.apply().liking for plan in remedies(frame, liking="last_liking"))
    np.testing.assert_array_equal([turned, kept], [frame["first_liking"], frame["last_liking"]])


def test_a_codebook_gives_labels(file):
    frame = rated(names=["Q1", "Q2", "Q3"]).assign(object=[1, 2, 3, 4] * 12)
    data = [list(frame), *frame.to_numpy().tolist()]
    book = [["name", "label", "values"], *([f"Q{k}", trait, ""] for k, trait in enumerate(TRAITS, 1))]
    book.append(["object", "Brand rated", "; ".join(f"{k}={brand}" for k, brand in enumerate(BRANDS, 1))])
    in_two = pm.read_panel(file(data), codebook=file(book, "labels.csv"))
    for panel in (in_two, pm.read_panel(file({"Data": data, "Key": book}, "both.xlsx"))):
        assert (list(panel.objects), list(panel.data)) == (BRANDS, TRAITS)
    with pytest.raises(pm.InputError, match="lists none"):
        pm.read_panel(file(data), codebook=file([["a", "b"], ["c", "d"]], "other.csv"))


@pytest.mark.parametrize(
    "labels",
    [
        ["Discordo totalmente", "Discordo", "Não concordo nem discordo", "Concordo", "Concordo totalmente"],
        ["Zdecydowanie się nie zgadzam", "Raczej się nie zgadzam", "Raczej się zgadzam", "Zdecydowanie się zgadzam"],
        ["Muy insatisfecho", "Insatisfecho", "Neutral", "Satisfecho", "Muy satisfecho"],
        ["非常不同意", "不同意", "一般", "同意", "非常同意"],
        ["nigdy", "bardzo rzadko", "rzadko", "czasami", "często", "bardzo często", "zawsze"],
        ["Bajo", "Medio", "Alto"],
        ["Not important", "Less important", "Neutral", "Somewhat important", "Very important"],
        ["Jamais / Never", "Peu / Rarely", "De temps en temps / Sometimes", "Beaucoup / Often", "Sans cesse / Always"],
    ],
)
def test_scales_in_other_languages(labels):
    frame = survey([*"abcd"], top=len(labels)).set_index("id")
    np.testing.assert_array_equal(pm.read_table(frame.map(lambda k: labels[k - 1])).frame, frame)


def test_the_order_of_unknown_labels_is_offered():
    rng, labels = np.random.default_rng(0), ["tuu", "kaa", "ree", "moo", "lii"]
    points = np.clip(np.rint(rng.normal(2, 1, (200, 1)) + rng.normal(0, 0.6, (200, 6))), 0, 4).astype(int)
    frame = pd.DataFrame(np.array(labels)[points], pd.RangeIndex(200, name="respondent")).add_prefix("v")
    orders = [plan.options["scale"] for plan in remedies(frame, expect="table")]
    assert sorted(orders[:2]) == sorted([labels, labels[::-1]]) and orders[2] == "none"


def test_a_value_far_off_its_scale_and_a_misspelt_product_are_marked():
    frame = rated(20, top=100)
    frame.loc[5, "Modern"] = 770
    assert pm.inspect(frame, strict=False).problem.place[1:3] == (5, "Modern")
    frame.loc[5, "Modern"], frame.loc[8, "object"] = 77, "Amce"
    assert [plan.counts["objects"] for plan in remedies(frame)] == [4, 5]


def test_data_over_time_are_refused():
    frame = rated(names=[f"time_{k}s" for k in range(6)], top=2).assign(attribute="Sweet")
    with pytest.raises(pm.InputError, match="over time"):
        pm.read_panel(frame)


@pytest.mark.parametrize("name", ["Base", "N", "wt", "Golf", "Total length", "ASP.NET", "Duration", "age"])
def test_a_plain_table_is_read_as_pandas_reads_it(tmp_path, name):
    frame = pd.DataFrame(np.random.default_rng(0).uniform(1, 9, (9, 4)).round(1), columns=[*"abc", name])
    frame.index = pd.Index(["Paris", "Austin", ".NET", "Net-1", "Charlotte", "All", "Mean", "Sydney", "Base"], name="x")
    frame.to_csv(path := tmp_path / "a.csv")
    table = pm.read_table(path)
    pd.testing.assert_frame_equal(table.frame, pd.read_csv(path, index_col=0))
    assert table.weights is None


@pytest.mark.parametrize(
    ("content", "what"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0", "picture"),
        (b"\xff\xd8\xff\xe0\0", "picture"),
        (b"%PDF-1.7\n", "PDF"),
        (b" \n", "empty"),
        (b"\x89HDF\r\n\x1a\n\0", "biom convert"),
        (json.dumps({"id": None, "format": "Biological Observation Matrix 1.0.0"}).encode(), "biom convert"),
    ],
)
def test_a_file_that_holds_no_table_is_called_what_it_is(tmp_path, content, what):
    (path := tmp_path / "data.csv").write_bytes(content)
    with pytest.raises(pm.InputError, match=what):
        pm.inspect(path)


@pytest.mark.parametrize(("separator", "decimal"), [(",", "."), (";", ","), ("\t", ".")])
def test_a_large_file_is_read_as_a_small_one_is(tmp_path, separator, decimal):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(3000, 3)).round(5), [f"{k:05}" for k in range(3000)], [*"abc"])
    frame = frame.assign(kind=rng.choice(['say "x", or y', "two\nlines", "z"], 3000), a=frame["a"].mask(frame["b"] > 2))
    frame.to_csv(path := tmp_path / "a.csv", sep=separator, decimal=decimal)
    expected = frame.assign(kind=frame["kind"].str.replace("\n", " "))
    pd.testing.assert_frame_equal(pm.read_table(path).frame, expected, check_names=False)


def test_those_who_named_no_brand_are_left_out():
    frame = survey(TRAITS, N).assign(brand=[*BRANDS, None, "Don't know"] * 10)
    assert pm.inspect(frame).counts == {"judges": 40, "objects": 4, "attributes": 3}


@pytest.mark.parametrize("first", [{}, {"Nummer": range(1, N + 1)}, {"id": [1, *range(1, N)]}])
def test_a_questionnaire_needs_no_platform_to_be_known(first):
    rng = np.random.default_rng(0)
    items = {f"Item {k}": rng.integers(1, 8, N) for k in range(1, 7)}
    frame = pd.DataFrame(first | {"Kurs": rng.integers(1, 3, N), "Lehrer": rng.integers(100, 140, N)} | items)
    assert list(pm.read_table(frame).frame) == list(items)


def test_answers_without_a_header_are_neither_names_nor_variables(file):
    rows = [
        [f"2024-03-01 10:{k:02}:00", k % 5 + 1, k * k % 5 + 1, k * 3 % 5 + 1, f"I was off work with flu {k}"]
        for k in range(30)
    ]
    plan = pm.inspect(file(rows))
    assert plan.counts == {"rows": 30, "variables": 3} and "flu" not in f"{plan}{plan.record()}"


def test_sentences_are_no_variable_of_any_table():
    frame = pd.DataFrame({"a": np.linspace(0, 9, 20), "b": np.linspace(5, 7, 20) ** 2})
    assert list(pm.read_table(frame.assign(c=[f"I was off work with flu {k}" for k in range(20)])).frame) == ["a", "b"]


def test_grids_that_are_named_in_different_ways_are_all_listed():
    rng = np.random.default_rng(0)
    joined = [f"{brand}{trait}" for brand in BRANDS for trait in ("Taste", "Colour", "Smell")]
    dotted = [f"{when}.{why}" for when in ("then", "now") for why in ("price", "habit")]
    frame = pd.DataFrame(rng.integers(1, 8, (N, 16)), columns=joined + dotted)
    assert list(pm.read_panel(frame).objects) == BRANDS


def test_a_few_imputed_answers_leave_a_battery_what_it_is():
    rng, items = np.random.default_rng(0), [f"Item {k}" for k in range(1, 7)]
    frame = pd.DataFrame(rng.integers(1, 11, (300, 6)).astype(float), columns=items)
    frame.iloc[7] = frame.mean()
    frame.insert(0, "Teacher", rng.integers(200, 450, 300))
    table = pm.read_table(frame)
    assert list(table.frame.columns) == items
    np.testing.assert_allclose(table.frame.to_numpy(), frame[items].to_numpy())


def points(columns, top=5, rows=N):
    return pd.DataFrame(np.random.default_rng(0).integers(1, top + 1, (rows, len(columns))), columns=columns)


def test_typed_names_that_start_with_the_attribute_are_asked_about_and_keep_a_product_whole():
    products = [f"{voice}_{kind}_{k}" for voice in ("low", "high") for kind in ("real", "made") for k in "xy"]
    frame = points([f"{trait}_{product}" for product in products for trait in ("Pace", "Pitch", "Tone")])
    with pytest.raises(pm.InputError, match="Either side"):
        pm.read_panel(frame)
    assert list(pm.read_panel(frame, swap=True).objects) == products


def test_two_lists_are_no_grid_for_being_numbered():
    frame = points([f"Music_{k}" for k in range(1, 9)] + [f"Leisure_{k}" for k in range(1, 6)])
    assert "grid" not in pm.questions(frame.assign(respondent=range(N)))["type"].tolist()


def test_an_open_question_parts_two_batteries():
    frame = points(["Algebra", "Logic", "Networks", "SQL", "Java", "Python", "Docker", "Linux", "Git"])
    frame.insert(3, "Anything else", [f"I would like to say that {k} things are fine" for k in range(N)])
    assert list(pm.read_table(frame.assign(respondent=range(N))).frame) == list(frame)[4:]


def test_a_long_list_of_boxes_is_not_taken_for_the_main_question():
    boxes, rated = points([f"Q1_{k}" for k in range(1, 21)], 2) - 1, points([f"Q2_{k}" for k in range(1, 6)])
    with pytest.raises(pm.InputError, match="several questions") as asked:
        pm.read_table(pd.concat([boxes, rated], axis=1))
    assert [remedy.options for remedy in asked.value.remedies][:2] == [{"question": "Q2"}, {"question": "Q1"}]


def test_a_slip_among_ticks_is_marked_and_loses_no_attribute():
    frame = points(["sour", "amber", "dense", "clear"], 2, 300) - 1
    frame.loc[17, "dense"] = 10
    frame = frame.assign(judge=np.repeat(np.arange(75), 4), product=BRANDS * 75)
    with pytest.raises(pm.InputError, match=r"'10'.*'dense'"):
        pm.read_panel(frame)
    assert list(pm.read_panel(frame, missing=10).data) == ["sour", "amber", "dense", "clear"]


def test_a_name_that_is_a_numbered_question_is_a_respondents():
    frame = points([f"3、({author})" for author in ("甲", "乙", "丙", "丁")], rows=20)
    frame.insert(0, "2、学号", np.arange(20) * 37 + 190_001)
    frame.insert(0, "1、你的姓名", [f"名{chr(0x4E00 + 50 * k)}" for k in range(20)])
    table = pm.read_table(frame).frame
    assert table.shape == (20, 4)
    assert not set(table.index) & set(frame.iloc[:, 0])


def test_limesurvey_timings_start_at_the_total_time():
    items = [f"How good is it? [{item}]" for item in ("Price", "Range", "Delivery time")]
    frame = points([*items, "Total time", "Question time: Q1"])
    own = {"Response ID": range(N), "Date submitted": "2024-01-05 10:00:00", "Last page": 2, "Start language": "en"}
    table = pm.read_table(pd.concat([pd.DataFrame(own), frame], axis=1))
    assert list(table.frame) == ["Price", "Range", "Delivery time"]


def test_means_and_counts_below_a_survey_are_no_respondents(file):
    frame = points([f"How important is feature {k} to you?" for k in range(5)], 3)
    rows = [["", *frame], *(["", *row] for row in frame.to_numpy()), ["Average", *frame.mean()]]
    rows += [[f"Number of {k}", *(frame == k).sum()] for k in (1, 2, 3)]
    np.testing.assert_array_equal(pm.read_table(file(rows)).frame, frame)


def test_the_separator_is_what_stands_between_quoted_cells(tmp_path):
    wording = "Rate it | Бағалаңыз | Оцените\n" * 400
    frame = points([f"{wording}[{trait}]" for trait in TRAITS])
    frame.to_csv(path := tmp_path / "form.csv", index=False, quoting=1)
    np.testing.assert_array_equal(pm.read_table(path).frame, frame)


def test_a_question_that_is_asked_twice_is_two(file):
    items = [f"How fair is the system? [{trait}]" for trait in TRAITS]
    found = pm.questions(file([["Respondent", *items, *items], *points(range(6)).reset_index().to_numpy()]))
    assert found["items"].map(len).tolist() == [3, 3]
