"""What Check counts and marks, what the controls offer, and what may be typed in them."""

import asyncio

import pandas as pd
import pytest

import perceptmap as pm
from perceptmap.app.conditions import Condition, choices_among
from perceptmap.app.lists import Lists
from perceptmap.app.session import Session
from tests.app.test_studies import RISKS, brought, study_of
from tests.support import ROOT


def example(name):
    return ROOT / "examples" / f"simulated_{name}.csv"


def checked(tmp_path, file, analysis=None, files=(), **options):
    session = Session(folder := study_of(tmp_path, file))
    if analysis:
        session.draft.choose(analysis)
    session.draft.set(**options, **{option: brought(folder, source) for option, source in dict(files).items()})
    asyncio.run(session.inspect())
    return session


def test_check_counts_only_those_who_know_a_brand(tmp_path):
    frame = pd.read_csv(example("coffee_tracker"))
    frame.loc[(frame["Brand"] == "Cuppa") | (frame["Respondent"] == "R001"), "Heard of"] = 0
    frame.to_csv(file := tmp_path / "coffee.csv", index=False)
    session = checked(tmp_path, file, aware="Heard of")
    known = frame[frame["Heard of"] == 1].drop_duplicates(["Respondent", "Wave"])
    assert session.inspected.counts == {"judges": len(known), "objects": 5, "attributes": 8, "waves": 4}


def test_every_bad_cell_is_found_whatever_its_fault(tmp_path):
    frame, faults = pd.read_csv(RISKS, dtype=str), {(5, "Fatal"): "oops", (90, "Visible"): "oops", (9, "Chronic"): "8"}
    for place, text in faults.items():
        frame.loc[place] = text
    frame.to_csv(file := tmp_path / "bad.csv", index=False)
    found = checked(tmp_path, file, scale="1-7").inspected
    assert {(place.row - 2, place.column) for place in found.bad_cells} == set(faults)


def test_a_preference_map_is_filtered_by_its_consumers_columns(tmp_path):
    files = {"liking": example("yoghurt_consumers")}
    session = checked(tmp_path, example("yoghurt_panel"), "prefmap", files, where={"Age": ["Under 35"]})
    lists, consumers = Lists(session), pd.read_csv(files["liking"]).drop_duplicates("Consumer")
    assert "Age" in lists.offered("where") and "Age" not in Lists(session, as_checked=True).offered("where")
    assert set(lists.values("where", "Age")) == set(consumers["Age"])
    assert session.further[0].counts["judges"] == (consumers["Age"] == "Under 35").sum()


def test_the_columns_of_metadata_are_offered_and_check_follows_a_filter_on_them(tmp_path):
    sites = pd.read_csv(file := example("meadow_sites"))
    session = checked(tmp_path, example("meadow_species"), "permanova", {"metadata": file}, where={"Farm": ["North"]})
    assert list(Lists(session).offered("random")) == sites.columns[1:].tolist()
    assert session.inspected.objects == sites["plot"][sites["Farm"] == "North"].tolist()


def test_dates_are_offered_as_periods_and_as_a_range(tmp_path):
    frame = pd.read_csv(RISKS)
    frame["date"] = frame.groupby("judge").ngroup().map(lambda k: f"{15 + k}/{3 + k // 7:02}/2024")
    frame.to_csv(file := tmp_path / "dated.csv", index=False)
    held = Lists(checked(tmp_path, file)).values("where", "date")
    assert choices_among(held) == (["2024", "2024Q1", "2024Q2", "2024-03", "2024-04"], ("2024-03-15", "2024-04-28"))
    for condition, n_judges in ((Condition(["2024Q2"]), 7), (Condition([], "2024-03-17", "2024-04-23"), 7)):
        assert Condition.of(condition.as_option(), held, ranged=True) == condition
        assert (
            checked(tmp_path, file, where={"date": condition.as_option()}, wave="none").inspected.counts["judges"]
            == n_judges
        )


def test_numbers_are_taken_as_people_type_them():
    study = pm.Study.of("panel", file="any.csv", n_boot="1,000,000", seed="12 345", figure_width="85 mm", sheet="1,000")
    assert (study.fitting.n_boot, study.fitting.seed, study.viewing.figure_width) == (1_000_000, 12345, 85)
    assert study.reading.sheet == "1,000"
    with pytest.raises(pm.InputError, match="whole number"):
        pm.Study.of("panel", file="any.csv", n_boot="1,5")
