"""A row for each respondent: grids, their sides, ticks, and what SPSS declares."""

import struct
import zipfile

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import perceptmap as pm
from tests.reading import forms
from tests.reading.forms import remedies, survey

BRANDS, WORDS = ["Acme", "Bolt", "Core", "Dyna"], ["Modern", "Good value", "Reliable"]


def grid(text, brands=BRANDS, words=WORDS):
    return [text.format(b=b, s=s) for b in brands for s in words]


def sides(source, **options):
    panel = pm.read_panel(source, **options)
    return list(panel.objects), list(panel.data)


def spss(tmp_path, frame, **declared):
    pyreadstat.write_sav(frame, str(path := tmp_path / "a.sav"), **declared)
    return path


@pytest.mark.parametrize(
    "text",
    [
        "{b}_{s}",
        "{b}: {s}",
        "{b} - {s}",
        "How do you see {b}? [{s}]",
        "Q5. [{b}] {s}",
        "Which brands are {s}? [{b}]",
        "Rate the brands on: {s} - {b}",
    ],
)
def test_headings(text):
    assert sides(survey(grid(text))) == (BRANDS, WORDS)


@pytest.mark.parametrize("text", ["{s}_{b}", "{s} [{b}]", "{s} - {b}"])
def test_statements_first_are_asked_about_unless_the_brands_recur(text):
    frame = survey(grid(text))
    assert [list(plan.apply().objects) for plan in remedies(frame)] == [WORDS, BRANDS]
    assert sides(frame.assign(Favourite=np.resize(BRANDS, 30))) == (BRANDS, WORDS)
    assert sides(frame.assign(**{f"Have you heard of {b}?": 1 for b in BRANDS})) == (BRANDS, WORDS)


def test_statements_that_recur_as_importances_are_no_objects():
    frame = survey(grid("How do you see {b}? [{s}]") + [f"How important is each? [{s}]" for s in WORDS])
    assert sides(frame) == (BRANDS, WORDS)


def test_questions(tmp_path):
    labels = {f"Q5_{k}": text for k, text in enumerate(grid("Q5 Image - {b} - {s}"), 1)}
    labels |= {f"Q7_{k}": t for k, t in enumerate(grid("Q7 When - {b} - {s}", words=["Lunch", "Dinner"]), 1)}
    labels |= {f"Q9_{k}": f"Q9 Overall opinion of {b}" for k, b in enumerate(BRANDS, 1)}
    path = spss(tmp_path, frame := survey(list(labels)), column_labels=labels)
    assert [(q.name, q.chosen) for q in pm.inspect(path).questions] == [("Q5", True), ("Q7", False)]
    assert sides(path, question="q7") == sides(path, question="When") == (BRANDS, ["Lunch", "Dinner"])
    for name in ("Q9", "Overall"):
        assert list(pm.read_panel(path, liking=name).liking.xs("Bolt", level=1)) == list(frame["Q9_2"])
    with pytest.raises(pm.InputError, match="question='Q5'"):
        pm.read_panel(path, question="Q6")


def test_two_grids_with_the_same_rows_are_told_apart():
    frame = survey(grid("How do you see {b}? [{s}]") + grid("What do friends say of {b}? [{s}]"))
    first, second = (plan.apply() for plan in remedies(frame))
    assert list(first.objects) == list(second.objects) == BRANDS
    np.testing.assert_array_equal(second.cube().reshape(30, -1), frame.iloc[:, 13:])


def test_liking_in_a_question_of_its_own():
    panel = pm.read_panel(survey(grid("{b}_{s}") + [f"How much do you like {b}?" for b in BRANDS]))
    assert (list(panel.data), len(panel.liking)) == (WORDS, 120)


@pytest.mark.parametrize("mark", [", ", ";"])
@pytest.mark.parametrize("by_brand", [True, False])
def test_several_ticks_in_a_cell(mark, by_brand):
    ticks = np.random.default_rng(0).random((40, 4, 3)) < 0.5
    ticks[:, 0, 0] |= ~ticks.any(axis=(1, 2))
    blocks, rows, cube = (BRANDS, WORDS, ticks) if by_brand else (WORDS, BRANDS, ticks.transpose(0, 2, 1))
    text = "Which words describe {}?" if by_brand else "Which of these brands are {}?"
    frame = pd.DataFrame(
        [[mark.join(np.array(rows)[row]) for row in own] for own in cube], None, [*map(text.format, blocks)]
    )
    data = pm.read_panel(frame).data
    np.testing.assert_array_equal(data.reindex(BRANDS, level=1)[WORDS], ticks.reshape(-1, 3))


def test_an_object_with_no_tick_was_not_seen_if_none_could_be_ticked():
    frame = survey(grid("{b}_{s}", words=[*WORDS, "None of these"]), top=2).replace({2: np.nan}).assign(id=range(30))
    frame.iloc[0, 1:9] = [np.nan] * 7 + [1]
    panel = pm.read_panel(frame)
    assert (list(panel.data), ("0", "Acme") in panel.data.index or (0, "Acme") in panel.data.index) == (WORDS, False)
    assert list(panel.data.loc[0, "Bolt"]) == [0, 0, 0]


@pytest.mark.parametrize(
    "labels",
    [
        {1: "Mentioned", 2: "Not mentioned"},
        {1: "Yes", 2: "No"},
        {1: "Selected", 0: "Not selected"},
        {1: "Applies", 2: "Does not apply"},
        {1: "Describes the brand", 2: "Does not describe the brand"},
        {1: "Ja", 2: "Nein"},
        {2: "Checked", 1: "Unchecked"},
    ],
)
def test_labels_tell_which_code_is_the_tick(tmp_path, labels):
    names = {f"Q{k}": text for k, text in enumerate(grid("{b} - {s}"))}
    ticks = survey(list(names), top=2).set_index("id") == 1
    coded = pd.DataFrame(np.where(ticks, *labels), columns=list(names))
    panel = pm.read_panel(
        spss(tmp_path, coded, column_labels=names, variable_value_labels=dict.fromkeys(names, labels))
    )
    np.testing.assert_array_equal(panel.cube().reshape(30, -1), ticks)


def test_the_weight_that_spss_declares(tmp_path):
    frame = survey(grid("{b}_{s}", words=["a", "b"])).assign(note="some longer text", zork=np.linspace(20, 50, 30))
    content = bytearray((path := spss(tmp_path, frame)).read_bytes())
    struct.pack_into("<i", content, 76, 12)  # The text takes two records.
    path.write_bytes(content)
    np.testing.assert_array_equal(pm.read_panel(path).weights, frame["zork"])


def test_waves_of_a_survey():
    frame = pd.concat([survey(grid("{b}_{s}"), seed=k).assign(Wave=f"W{k}") for k in (1, 2)])
    assert pm.inspect(frame).counts == {"judges": 60, "objects": 4, "attributes": 3, "waves": 2}
    assert pm.inspect(frame, where={"wave": "W2"}).counts == {"judges": 30, "objects": 4, "attributes": 3}
    assert pm.inspect(frame.assign(id=range(60))).counts["waves"] == 2


def test_a_zipped_download(file, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "export.zip", "w") as archive:
        archive.write(file(forms.qualtrics()), "Survey/data.csv")
    np.testing.assert_array_equal(pm.read_panel(path).cube(), forms.CUBE)


def test_ids_that_start_again_in_each_country():
    frame = pd.concat([survey(grid("{b}_{s}")).assign(country=name) for name in ("UK", "DE", "FR")])
    assert pm.inspect(frame).counts == {"judges": 90, "objects": 4, "attributes": 3}


def test_listed_ticks_in_any_spelling_and_in_a_column_of_single_ones():
    cells = ["Fun, Safe", "Fun", "Cheap, Safe", "FUN", "Cheap, Fun", "Safe"]
    frame = pd.DataFrame({f"Which apply? [{b}]": cells for b in BRANDS[:3]} | {"Which apply? [Dyna]": ["Safe", ""] * 3})
    assert pm.read_panel(frame).data.groupby("object").sum()[["Fun", "Safe"]].to_numpy().tolist() == [[4, 3]] * 3 + [
        [0, 3]
    ]


def test_a_tick_that_is_labelled_with_its_choice(tmp_path):
    names = {f"Q{k}": text for k, text in enumerate(grid("{b} - {s}"))}
    ticks = survey(list(names), top=2).set_index("id") - 1
    labels = {name: {0: f"NO TO: {text[7:]}", 1: text[7:]} for name, text in names.items()}
    panel = pm.read_panel(spss(tmp_path, ticks, column_labels=names, variable_value_labels=labels))
    np.testing.assert_array_equal(panel.cube().reshape(30, -1), ticks)
