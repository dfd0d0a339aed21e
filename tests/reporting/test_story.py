"""What a panel's report says, in which order, and what it leaves out."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pptx
import pytest

import perceptmap as pm
from perceptmap.reporting import summary, view
from perceptmap.reporting.columns import columns_of
from perceptmap.reporting.model import Figure, Listing
from perceptmap.reporting.nouns import OBJECT, OBJECTS
from perceptmap.reporting.phrases import attributes_named, objects_named
from perceptmap.reporting.plotting import Map
from perceptmap.reporting.plotting.arrows import axis_ends
from perceptmap.reporting.slides import to_pptx
from tests.reporting.samples import frame, tracker


@pytest.fixture(scope="module")
def risks():
    return pm.analyze_panel(pm.read_panel("examples/simulated_risks.csv"), n_boot=50)


def slides_of(report):
    return {slide.shapes.title.text: slide for slide in pptx.Presentation(io.BytesIO(to_pptx(report))).slides}


def text_of(slide):
    return " ".join(shape.text for shape in slide.shapes if shape.has_text_frame)


def test_codes_are_called_objects_and_statements_are_quoted():
    assert [objects_named(names) for names in ([859], [5, 6], ["7up", "8"])] == [
        f"{OBJECT} 859",
        f"{OBJECTS} 5 and 6",
        "7up and 8",
    ]
    assert attributes_named(["Cheap", "Good value"]) == "“Cheap” and “Good value”"


def test_the_deck_tells_the_story_with_segments_side_by_side_and_no_count_of_pairs(risks):
    slides = slides_of(view(risks, title="Risks at work", highlight="Noise"))
    openings = ["Risks at work", "What we found", "The main contrast", "Nearest to Noise", "Noise stands out"]
    openings += ["Strengths", "The risks differ most", "The 2 segments differ most", "What is different in Segment 2"]
    places = [next(k for k, title in enumerate(slides) if title.startswith(opening)) for opening in openings]
    assert places == sorted(places) and not any("pairs" in title for title in slides)
    both = list(slides.values())[places[-2]]
    assert sum(shape.has_chart for shape in both.shapes) == 2
    assert "Base of Segment 1: 8 judges. Base of Segment 2: 6 judges." in text_of(both)


def test_the_highlighted_object_is_first_in_the_tables_that_people_read(risks):
    tables = {table.name: table for table in view(risks, highlight="Lead").blocks(Listing)}
    assert tables["strengths"].frame.index[0] == "Lead"
    columns = columns_of(tables["attribute_table"], highlight="Lead")
    assert columns[1].heading == "Lead" and len({column.decimals() for column in columns[1:]}) == 1
    members = tables["segment_members"].frame["members"]
    assert all(judge in members[f"Segment {k}"] for judge, k in risks.membership.items())


def test_an_object_is_called_high_only_where_it_is(risks):
    """Fatal points towards Heat on the map, yet Heat is below the average on it."""
    means = risks.overall.profiles
    assert means.loc["Heat", "Fatal"] < means["Fatal"].mean()
    assert "against Heat (high on Immediate)." in " ".join(view(risks).findings)


def test_a_tracker_opens_with_what_changed_and_says_it_once():
    study = tracker()
    assert (
        view(study).findings[0]
        == "A moved on the map by more than sampling error. A is higher on sweet in wave 3 than in wave 1."
    )
    assert " ".join(view(study, highlight="A").findings).count("in wave 3 than in wave 1") == 1
    assert view(study).footnote.startswith("Base: 60 respondents in wave 3 (30 to 60 for each brand).")
    slides = slides_of(view(study, highlight="E"))
    assert "Base of E: 30." in text_of(next(slide for title, slide in slides.items() if title.startswith("Nearest")))
    assert "in each of 3 waves" in text_of(slides["A moved on the map by more than sampling error"])


def test_groups_that_do_not_differ_get_no_slide_and_notes_are_in_the_users_words():
    rng = np.random.default_rng(1)
    panel = pm.Panel.from_array(2 * rng.normal(size=(6, 4)) + rng.normal(size=(40, 6, 4)))
    panel = replace(panel, groups=pd.DataFrame({"region": ["north", "south"] * 20}))
    study = pm.analyze_panel(panel, segments=1, n_boot=0)
    assert study.groups[0].p > 0.05 and {"north", "south"} <= {figure.whose for figure in view(study).blocks(Figure)}
    assert not any("north" in text_of(slide) for slide in slides_of(view(study)).values())
    noted = replace(study, notes=(pm.base.Note("Averaged each judge's replicates."),))
    assert "Averaged each taster's replicates." in summary(view(noted, judge_noun="taster"))


def test_groups_of_one_name_are_told_apart_and_each_has_its_own_base():
    rng = np.random.default_rng(1)
    answers = 2 * rng.normal(size=(6, 4)) + rng.normal(size=(40, 6, 4))
    answers[:10, 0] = np.nan
    groups = pd.DataFrame({"car": ["Yes", "No"] * 20, "pet": ["Yes"] * 20 + ["No"] * 20})
    study = pm.analyze_panel(replace(pm.Panel.from_array(answers), groups=groups), segments=1, n_boot=0, n_dims=3)
    bases = {figure.whose: figure.footnote for figure in view(study).blocks(Figure) if figure.whose}
    assert set(bases) == {"Yes (car)", "No (car)", "Yes (pet)", "No (pet)"}
    assert (bases["Yes (pet)"], bases["No (pet)"]) == (
        "Base: 20 judges (10 to 20 for each object).",
        "Base: 20 judges.",
    )
    assert f"{study.overall.explained.iloc[:2].sum():.0%} in its first two" in " ".join(view(study).findings)


def test_a_steep_slope_along_a_slight_dimension_does_not_name_it():
    points = frame([[9, 3, 0.1], [9, -3, -0.1], [-9, 3, -0.1], [-9, -3, 0.1]], list("ABCD"))
    arrows = frame([[0.3, 0, 0.95], [0, 0, -1]], ["large", "odd"])
    assert axis_ends(Map(points, arrows=arrows)) == [("", "large"), ("", "")]
    assert axis_ends(Map(points, arrows=arrows, axes=(0, 2)))[1] == ("odd", "")


def test_the_methods_paragraph_names_every_transform():
    counts = pd.DataFrame(np.random.default_rng(0).integers(1, 9, (8, 4)))
    fit = pm.classical_mds(pm.dissimilarities(counts, transform="sqrt", standardize=True))
    paragraph = list(view(fit).sections)[-1].blocks[0]
    assert "sqrt transformation" in paragraph and "standardized" in paragraph
