import numpy as np
import pandas as pd
import pyreadstat
import pytest

from perceptmap import InputError, Panel, read_panel, read_table
from tests.reading import forms
from tests.reading.forms import BRANDS, CELLS, CUBE, FORMS, JUDGES, PRIVATE, STATEMENTS, WORDS
from tests.support import command


def assert_study(panel):
    assert panel.kind == "ratings"
    assert [list(panel.judges), list(panel.objects), list(panel.data)] == [JUDGES, BRANDS, STATEMENTS]
    np.testing.assert_array_equal(panel.cube(), CUBE)
    assert not any(text in " ".join(panel.notes) for text in PRIVATE)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "how",
    [
        {},
        {"delimiter": ";", "encoding": "cp1252", "end": "\r\n"},
        {"delimiter": "\t", "encoding": "utf-16"},
        {"encoding": "utf-8-sig", "end": "\r"},
        {"name": "data.xlsx"},
    ],
)
def test_one_study_in_every_form_gives_one_panel(file, form, how):
    assert_study(read_panel(file(form(), **how)))


@pytest.mark.parametrize("form", FORMS)
def test_titles_and_blank_rows_and_columns_change_nothing(file, form):
    rows = [["", *row, ""] for row in form()]
    assert_study(read_panel(file([["Brand study, wave 2"], [], *rows[:4], [], *rows[4:], ["", ""]])))
    assert_study(read_panel(file([["Brand study"], ["Exported", "2026-03-02"], *form()])))


def test_spss_meaning_is_in_its_labels(tmp_path):
    names = [f"Q{b + 1}_{s + 1}" for b in range(4) for s in range(3)]
    frame = pd.DataFrame(np.nan_to_num(6 - CUBE.reshape(12, -1), nan=98), columns=names)
    frame.iloc[2, 3] = 7
    frame = frame.assign(id=np.arange(1.0, 13), wt=np.linspace(0.5, 1.5, 12), region=[1, 2] * 6)
    labels = dict(zip([5, 4, 3, 2, 1, 98], [*WORDS, "Don't know"]))
    pyreadstat.write_sav(
        frame,
        str(path := tmp_path / "a.sav"),
        column_labels={name: f"How do you see {b}? - {s}" for name, (b, s) in zip(names, CELLS)},
        variable_value_labels=dict.fromkeys(names, labels) | {"region": {1: "North", 2: "South"}},
        missing_ranges={"Q2_1": [7]},
    )
    assert_study(panel := read_panel(path, groups="region"))
    np.testing.assert_array_equal(panel.weights, frame["wt"])
    assert list(panel.groups["region"]) == ["North", "South"] * 6


def test_frames_and_arrays(file):
    frame = pd.read_csv(file(forms.long()), keep_default_na=False, na_values=[""])
    for source in (frame, frame.set_index(["judge", "object"]), CUBE):
        np.testing.assert_array_equal(read_panel(source).cube(), CUBE)
    assert list(read_panel(frame).judges) == list(range(1, 13))


def test_swap_and_attributes(file):
    panel = read_panel(file(forms.google_forms()), swap=True, attributes="acme,NA")
    np.testing.assert_array_equal(panel.cube(), CUBE[:, [0, 3]].transpose(0, 2, 1))


@pytest.mark.parametrize("form", [forms.long_with_extras, forms.qualtrics, forms.surveymonkey, forms.google_forms])
def test_personal_details_reach_no_output(file, form):
    shown = command("inspect", path := file(form())).output
    assert "Panel of ratings: 12 judges, 4 objects" in shown
    if form is not forms.long_with_extras:
        shown += (table := read_table(path)).frame.to_csv() + str(table.notes)
    assert not any(text in shown for text in PRIVATE)


def test_addresses_are_never_judge_ids(file):
    header, *rows = forms.long()
    assert_study(read_panel(file([header, *([f"jo{row[0]}@example.org", *row[1:]] for row in rows)])))


def test_an_unknown_label_names_its_cell_and_a_scale_settles_it(file):
    rows = forms.google_forms()
    rows[4][6] = "Kind of"
    with pytest.raises(InputError, match=r"'Kind of' in .*judge '4', object 'Bolt & Co' .row 5.*Good value.*use scale"):
        read_panel(file(rows))
    german = ["gar nicht", "wenig", "teils, teils", "ziemlich", "völlig"]
    path = file([[dict(zip(WORDS, german)).get(c, c) for c in row] for row in forms.surveymonkey()])
    assert_study(read_panel(path))  # Its words are a denial, a middle and two degrees.
    assert_study(read_panel(path, scale="|".join(german)))


@pytest.mark.parametrize("code", [99, -99, 98, 999, -1])
def test_a_code_for_no_answer_is_never_averaged_in(file, code):
    assert_study(read_panel(file([[code if c == "" else c for c in row] for row in forms.long()])))


def test_a_slip_is_refused_and_99_on_a_long_scale_is_a_rating(file):
    rows = forms.long()
    rows[3][2] = 55
    with pytest.raises(InputError, match=r"'55' .*row 4"):
        read_panel(file(rows))
    values = np.random.default_rng(0).integers(0, 101, (12, 4, 3))
    values[0, 0] = 99
    np.testing.assert_array_equal(read_panel(read_panel(values).data).cube(), values)


def test_qualtrics_codes_with_gaps_are_asked_about(file):
    rows = [row[:8] + [{4: 6, 5: 7}.get(c, c) for c in row[8:]] for row in forms.qualtrics(words=False)]
    with pytest.raises(InputError, match=r"scale=\['1', '2', '3', '6', '7'"):
        read_panel(file(rows))
    assert_study(read_panel(file(rows), scale="1,2,3,6,7"))


@pytest.mark.parametrize(("size", "used"), [(1, True), (70, False)])
def test_a_weight_is_used_or_mentioned(file, size, used):
    header, *rows = forms.long()
    panel = read_panel(file([[*header, "Weight"], *([*row, size + int(row[0]) / 100] for row in rows)]))
    assert_study(panel)
    assert (panel.weights is not None) == used
    assert any("weight=" in note for note in panel.notes)


@pytest.mark.parametrize("name", ["NR", "Durchgang"])
def test_replicates_are_averaged_within_a_judge(file, name):
    header, *rows = forms.long()
    twice = [[*row[:2], *(c and c + shift for c in row[2:]), k] for k, shift in ((1, 0.5), (2, -0.5)) for row in rows]
    assert_study(read_panel(file([[*header, name], *twice])))


@pytest.mark.parametrize("header", [",X1,Y1,X2,Y2", "wine,J1_D1,J1_D2,J2_D1,J2_D2", ",Ann,,Bo,|,x,y,x,y", ",X,Y,X,Y"])
def test_napping(file, header):
    panel = read_panel(file(f"{header}|A,1,2,3,4|B,5,6,7,8|C,9,10,11,99"))
    assert panel.kind == "coordinates"
    np.testing.assert_array_equal(panel.cube(), [[[1, 2], [5, 6], [9, 10]], [[3, 4], [7, 8], [11, 99]]])


@pytest.mark.parametrize(
    "text",
    [
        ",J1,J2|A,2,1|B,2,2|C,1,2",
        ",Ann,Bo|A,sweet,G3|B,Sweet,G1|C,sour,G1",
        "judge,product,group|1,A,a|1,B,a|1,C,b|2,A,7|2,B,3|2,C,3",
    ],
)
def test_sorting(file, text):
    panel = read_panel(file(text))
    assert panel.kind == "sorting"
    np.testing.assert_array_equal(panel.cube()[:, :, 0], [[1, 1, 2], [1, 2, 2]])


def test_replicated_sortings_become_shares(file):
    panel = read_panel(file("judge,session,object,group|1,1,A,1|1,1,B,1|1,1,C,2|1,2,A,5|1,2,B,6|1,2,C,6"))
    np.testing.assert_array_equal(panel.cube(), [[[0, 0.5, 1], [0.5, 0, 0.5], [1, 0.5, 0]]])


@pytest.mark.parametrize(("yes", "no"), [(1, 0), ("x", ""), (1, ""), ("Yes", "No"), ("TRUE", "FALSE")])
def test_checks(file, yes, no):
    header, *rows = forms.long()
    panel = read_panel(file([header, *([*row[:2], *(yes if c in (4, 5) else no for c in row[2:])] for row in rows)]))
    assert panel.kind == "checks"
    np.testing.assert_array_equal(panel.cube(), CUBE > 3)


@pytest.mark.parametrize("names", ["a,b,rating", "status,value,attribute"])
def test_attributes_with_the_names_of_other_columns(file, names):
    panel = read_panel(file(f"judge,object,{names}|1,P,1,2,1|1,Q,2,3,2|1,R,3,1,3|2,P,1,3,2|2,Q,2,1,3|2,R,3,1,1"))
    assert (panel.kind, list(panel.data)) == ("ratings", names.split(","))


def test_numbered_brands_are_not_pairs(file):
    panel = read_panel(file("id,Brand_1_attr_1,Brand_1_attr_2,Brand_2_attr_1,Brand_2_attr_2|a,1,2,3,4|b,2,1,4,2"))
    assert list(panel.objects) == ["Brand_1", "Brand_2"]


def test_free_choice(file):
    panel = read_panel(file("beer,J1-malt,J1-bitter,J2-hoppy,J2-dark|A,1,2,3,4|B,2,5,1,3|C,4,4,2,1"))
    assert panel.kind == "free-choice"
    assert panel.data.loc["J2", "B"].dropna().to_dict() == {"hoppy": 1, "dark": 3}


@pytest.mark.parametrize(
    "text",
    [
        "judge,object_a,object_b,dissimilarity|Ann,A,B,1|Ann,A,C,2|Ann,B,C,3|Bo,B,A,4|Bo,A,C,5|Bo,B,C,6",
        "judge,object,A,B,C|Ann,A,0,1,2|Ann,B,1,0,3|Ann,C,2,3,0|Bo,A,0,4,5|Bo,B,4,0,6|Bo,C,5,6,0",
        "Ann|,A,B,C|A,0,1,2|B,1,0,3|C,2,3,0||Bo|,A,B,C|A,0|B,4,0|C,5,6,0",
        "Ann,A,B,C|A,0,1,2|B,1,0,3|C,2,3,0|Bo,A,B,C|A,0|B,4,0|C,5,6,0",
        "0,1,2|1,0,3|2,3,0||0,4,5|4,0,6|5,6,0",
        {"Ann": [["", *"ABC"], ["A", 0, 1, 2], ["B", 1, 0, 3], ["C", 2, 3, 0]], "Bo": [["A"], ["B", 4], ["C", 5, 6]]},
    ],
)
def test_a_matrix_for_each_judge(file, text):
    panel = read_panel(path := file(text, "a.csv" if isinstance(text, str) else "a.xlsx"), keep_names=True)
    assert list(read_panel(path).judges) == ["1", "2"]
    assert list(panel.judges) == (["Ann", "Bo"] if "Ann" in text else ["1", "2"])
    np.testing.assert_array_equal(panel.cube()[:, [0, 0, 1], [1, 2, 2]], [[1, 2, 3], [4, 5, 6]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("judge,object,a", "no rows"),
        ("product,sweet,sour,bitter,salty,fat|A,1,2,1,2,1|B,2,1,3,1,2|C,3,2,2,2,2|D,1,3,1,3,1", "and kind"),
        ("who,what,a,b|1,A,1,2|1,B,2,3", "use judge and object"),
        ("judge,object,a,b|1,A,1,2|1,B,x1,3|2,A,4,2|2,B,2,1", "'x1' .*judge '1', object 'B' .row 3, column 'a'"),
        ("judge,object,a,b|1,A,1,2|1,B,good,3|2,A,4,2|2,B,2,1", "'good' .* is not a number"),
        ("judge,object,a|1,A,1|1,B,C,2|2,A,3", "Row 3 has more cells"),
        ('judge,object,a|1,"A,1|1,B,2', "quotation"),
        ("judge,object,a|" + "|".join(f"1,o{k},{k}" for k in range(201)), "limit of 200"),
    ],
)
def test_bad_input_is_named(file, text, message):
    with pytest.raises(InputError, match=message):
        read_panel(file(text))


def test_numbered_objects_and_attributes_are_not_a_matrix():
    cube = np.random.default_rng(0).integers(1, 8, (5, 6, 6))
    panel = read_panel(Panel.from_array(cube).data.reset_index())
    assert panel.kind == "ratings"
    np.testing.assert_array_equal(panel.cube(), cube)


def test_a_stray_full_stop_makes_no_new_object():
    rows = pd.DataFrame({"judge": [*"aabbcc"], "brand": ["X", "Y", "X.", "Y", "X", "Y"], "sweet": [1, 2, 3, 5, 4, 1]})
    assert list(read_panel(rows).objects) == ["X", "Y"]


def test_an_array_of_zeros_and_ones_is_checks_as_a_file_of_them_is():
    cube = np.random.default_rng(0).integers(0, 2, (5, 4, 3))
    assert (read_panel(cube).kind, read_panel(cube, kind="ratings").kind) == ("checks", "ratings")
