"""The list of a file's questions, and what choosing one does."""

import pytest

import perceptmap as pm
from perceptmap.app.draft import Draft
from perceptmap.app.inspection import inspection
from perceptmap.base import ChoiceError
from tests.app.surveys import survey
from tests.app.test_studies import study_of
from tests.support import ROOT

COLA = ROOT.parent / "shared" / "data" / "Cola.sav"


def draft_of(tmp_path, **options):
    return Draft(study_of(tmp_path, survey(tmp_path, **options), "survey.sav"))


def choose(draft, name):
    question = next(question for question in inspection(draft, None).questions if question.name == name)
    draft.read_question(question.analysis, question.options)
    return inspection(draft, None)


@pytest.mark.parametrize(
    ("name", "holds", "analysis", "counts"),
    [
        ("Q1", "panel", "panel", {"judges": 80, "objects": 4, "attributes": 5}),
        ("Q3", "table", "pca", {"rows": 80, "variables": 4}),
        ("Region", "table", "ca", {"rows": 80, "variables": 2}),
    ],
)
def test_a_question_sets_the_kind_the_reading_and_the_analysis(tmp_path, name, holds, analysis, counts):
    first = inspection(draft := draft_of(tmp_path), None)
    found = choose(draft, name)
    assert (found.problem, found.holds, found.usual, found.plan.counts) == (None, holds, analysis, counts)
    assert found.question.name == name and found.questions == first.questions
    assert draft.study().analysis == analysis


def test_a_file_of_like_questions_waits_for_a_choice(tmp_path):
    found = inspection(draft_of(tmp_path, grid=False), None)
    assert isinstance(found.problem, ChoiceError) and found.question is None
    main = [(question.label, question.base) for question in found.questions if not question.is_background]
    assert main == [("Shopping", 80), ("Cooking", 80)]


@pytest.mark.parametrize("by_the_list", [True, False])
def test_only_what_is_said_of_the_file_goes_on_to_another_question(tmp_path, by_the_list):
    choose(draft := draft_of(tmp_path), "Q2")
    of_the_file = {"where": {"Region": ["North"]}, "missing": "99"}
    draft.set(
        **of_the_file, reverse=["Lists"], drop=["Bulk"], scale="1-5", n_dims=3, axis_names=["Thrift"], title="May"
    )
    draft.choose("cluster")
    draft.set(n_clusters="4")
    draft.choose("unfold")
    draft.set(prefer="low")
    choose(draft, "Q3") if by_the_list else draft.set(question=["Q3"])
    assert draft.choices.reading == of_the_file | {"question": ["Q3"]}
    assert (draft.choices.fitting, draft.choices.viewing) == ({"pca": {"n_dims": 3}}, {"title": "May"})


def test_a_question_that_is_read_as_well_clears_nothing(tmp_path):
    choose(draft := draft_of(tmp_path), "Q2")
    draft.set(reverse=["Lists"])
    draft.set(question=["Q2", "Q3"])
    assert draft.get("reverse") == ["Lists"] and inspection(draft, None).question is None


def test_a_panels_options_do_not_stop_a_table(tmp_path):
    choose(draft := draft_of(tmp_path), "Q1")
    draft.set(judge="id", swap=True)
    assert choose(draft, "Q2").problem is None


@pytest.mark.skipif(not COLA.exists(), reason="needs the public data")
def test_a_real_survey_has_its_one_grid_under_its_own_label(tmp_path):
    found = inspection(Draft(study_of(tmp_path, COLA, COLA.name)), None)
    assert [question for question in found.questions if question.type == "grid"] == [found.question]
    assert found.question.label == pm.questions(COLA).loc["Q5", "label"] == "Q5. Brand Personality"
