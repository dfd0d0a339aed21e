"""An option changes only what it names, and every remedy that is offered runs."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import perceptmap as pm
from perceptmap.base import as_note
from tests.reading import forms
from tests.reading.forms import BRANDS, STATEMENTS, WORDS, survey

GRIDS = [forms.plain, forms.qualtrics, forms.qualtrics_reversed, forms.surveymonkey, forms.google_forms]
PEOPLE_IN_ROWS = [*GRIDS, forms.long, forms.long_with_extras, forms.tidy]


def saved(folders, rows):
    return forms.save(folders.mktemp("data") / "a.csv", rows)


@given(st.sampled_from(PEOPLE_IN_ROWS), st.sampled_from(BRANDS), st.sampled_from(STATEMENTS), st.integers(0, 7))
def test_an_option_changes_only_what_it_names(tmp_path_factory, form, brand, statement, which):
    path = saved(tmp_path_factory, form())
    data = pm.read_panel(path).data
    options, expected = [
        ({"drop": [brand]}, data.drop(brand, level="object")),
        ({"drop": [statement]}, data.drop(columns=statement)),
        ({"attributes": [statement, STATEMENTS[0]]}, data[list(dict.fromkeys([statement, STATEMENTS[0]]))]),
        ({"rename": {brand: "New"}}, data.rename(index={brand: "New"}, level="object")),
        ({"rename": {statement: "New"}}, data.rename(columns={statement: "New"})),
        ({"reverse": [statement]}, data.assign(**{statement: 6 - data[statement]})),
        ({"missing": ["Never said"]}, data),
        ({"weight": "none", "wave": "none", "liking": "none", "ideal": "none"}, data),
    ][which]
    pd.testing.assert_frame_equal(pm.read_panel(path, **options).data, expected.dropna(how="all"))


@given(st.sampled_from([forms.surveymonkey, forms.qualtrics]), st.integers(0, 4))
def test_a_missing_word_takes_only_its_own_answers(tmp_path_factory, form, point):
    cube = pm.read_panel(saved(tmp_path_factory, form()), missing=[WORDS[point]], scale=WORDS).cube()
    np.testing.assert_array_equal(cube, np.where(point + 1 == forms.CUBE, np.nan, forms.CUBE))


@pytest.mark.parametrize("text", ["{b}_{s}", "How do you see {b}? [{s}]", "Which brands are {s}? [{b}]"])
def test_swap_exchanges_the_sides_of_the_reading_without_it(text):
    frame = survey([text.format(b=b, s=s) for b in ("Acme", "Bolt", "Core") for s in STATEMENTS])
    plain, swapped, confirmed = (pm.read_panel(frame, swap=swap) for swap in (None, True, False))
    assert list(plain.objects) == list(confirmed.objects) == list(swapped.data) == ["Acme", "Bolt", "Core"]


@given(
    st.sampled_from(forms.FORMS),
    st.sampled_from(["panel", "table"]),
    st.sampled_from([None, 99, 55, "Meh"]),
    st.integers(1, 9),
)
def test_every_remedy_settles_what_it_is_offered_for(tmp_path_factory, form, expect, slip, place):
    rows = form()
    if slip is not None:
        rows[-2][-1 - place % 3] = slip
    plan = pm.inspect(saved(tmp_path_factory, rows), expect=expect, strict=False)
    for message in [plan.problem] if plan.problem else map(as_note, plan.notes):
        for remedy in [remedy for remedy in message.remedies if ... not in remedy.options.values()]:
            problem = plan.edit(**remedy.options).problem
            assert problem is None or (problem.text != message.text and problem.remedies and not problem.option)


@pytest.mark.parametrize(
    ("wanted", "days"),
    [
        ("2024-02", 29),
        ("2024Q1", 91),
        ("2024-01-05", 1),
        (">=2024-03", 40),
        ("<2024-01-11", 10),
        (">=2024-01-10,<=2024-01-19", 10),
    ],
)
@pytest.mark.parametrize("form", ["%Y-%m-%d %H:%M", "%d/%m/%Y"])
def test_where_takes_dates(wanted, days, form):
    dates = pd.date_range("2024-01-01", periods=100).repeat(5).strftime(form)
    assert len(pm.read_table(survey([*"abc"], 500).assign(day=dates), where={"day": wanted}).frame) == 5 * days


def test_a_filter_neither_shortens_the_scale_nor_singles_people_out():
    frame = survey([*"abc"]).set_index("id").map(lambda k: WORDS[k - 1]).assign(team=["x"] * 22 + ["y"] * 5 + ["z"] * 3)
    frame.loc[frame["team"] == "y", [*"abc"]] = np.resize(["Disagree", "Agree"], (5, 3))
    assert set(pm.read_table(frame, where={"team": "y"}).frame.stack()) == {2, 4}
    for read, source in ((pm.read_table, frame), (pm.read_panel, forms.rated().assign(team=[*"z" * 12, *"x" * 36]))):
        with pytest.raises(pm.InputError, match="fewer than 5 people"):
            read(source, where={"team": "z"})
