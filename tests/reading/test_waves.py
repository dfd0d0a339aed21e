"""Waves are never averaged in silence, whatever their column is called."""

import numpy as np
import pandas as pd
import pytest

import perceptmap as pm
from tests.reading.forms import rated, remedies, survey

GRID = [f"{brand}_{word}" for brand in ("Acme", "Bolt", "Core") for word in ("modern", "cheap")]


def tracker(name, labels):
    """With other people in each wave."""
    waves = [rated(seed=k).assign(**{name: label}) for k, label in enumerate(labels)]
    return pd.concat([wave.assign(judge=wave["judge"] + f"0{k}") for k, wave in enumerate(waves)], ignore_index=True)


def dated(days, form="%Y-%m-%d"):
    return survey(GRID, len(days)).assign(seen=(pd.Timestamp("2024-01-03") + pd.to_timedelta(days, "D")).strftime(form))


def waves(source, **options):
    found = pm.read_panel(source, **options).waves
    return found if found is None else [*found["wave"].astype(object).groupby(found["wave"]).size().items()]


@pytest.mark.parametrize(
    "labels",
    [
        ["Q4 2024", "Q1 2025"],
        ["3Q24", "1Q25"],
        ["Jun-24", "Jan-25"],
        ["mars 2024", "févr. 2025"],
        ["Herbst 2024", "Frühjahr 2025"],
        ["Pre-campaign", "Post-campaign"],
        ["15/03/2024", "02/09/2024"],
    ],
)
def test_labels_show_waves_and_their_order(labels):
    assert waves(tracker("Period" if "/" in labels[0] else "x", labels[::-1])) == [(label, 12) for label in labels]


def test_months_with_no_year_may_pass_its_end():
    assert waves(tracker("Month", ["Nov", "Dec", "Jan"])) == [("Nov", 12), ("Dec", 12), ("Jan", 12)]


def test_a_year_and_a_quarter_make_waves_together():
    frame = tracker("k", range(4))
    frame = frame.assign(Year=2024 + frame["k"] // 2, Qtr="Q" + (frame.pop("k") % 2 + 1).astype(str))
    assert waves(frame) == waves(frame, wave="Year,Qtr") == [(f"{y} Q{q}", 12) for y in (2024, 2025) for q in (1, 2)]


@pytest.mark.parametrize(("name", "labels"), [("Messzeitpunkt", [1, 2]), ("x", ["pre", "post"])])
def test_one_sign_alone_is_asked_about(name, labels):
    frame = tracker(name, labels).sample(frac=1, random_state=0)
    assert [plan.counts.get("waves") for plan in remedies(frame)] == [2, None]


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("Joined", [2019, 2020]),
        ("Year", [1, 2]),
        ("Class", ["Year 10", "Year 11"]),
        ("Hall", ["H1", "H2"]),
        ("Host", ["Jan", "April"]),
    ],
)
def test_a_file_that_is_sorted_by_what_may_be_a_time_is_asked_about(name, labels):
    assert [plan.counts.get("waves") for plan in remedies(tracker(name, labels))] == [2, None]
    assert waves(tracker("Year", [2025, 2024])) == [(2024, 12), (2025, 12)]


def test_dates_in_no_order_are_asked_about():
    frame = dated(np.tile([0, 90, 182], 24))
    assert [plan.counts.get("waves") for plan in remedies(frame)] == [3, None]


def test_a_small_wave_is_left_out_of_long_files_and_pairs():
    frame = tracker("Wave", [1, 2, "Dr Who"]).iloc[:-36]
    assert waves(frame) == [("1", 12), ("2", 12)] and "Who" not in str(pm.inspect(frame))
    pairs = frame[["judge", "Wave", "object"]].assign(distance=frame.iloc[:, 2]).rename(columns={"object": "a"})
    pairs = pairs.merge(pairs[["judge", "a"]].rename(columns={"a": "b"})).query("a < b")
    assert waves(pairs, similarity=False) == [("1", 12), ("2", 12)]


def test_blocks_places_and_names_alone_make_no_waves():
    named = tracker("Golf", ["Yes", "No"]), tracker("Quarter", ["Old Town", "Harbour"]), tracker("Microwave", [1, 2])
    for frame in (
        *named,
        tracker("x", [1, 2]),
        tracker("x", ["Lyon", "Oslo"]),
        tracker("sex", [1, 2]),
        tracker("Year of birth", [2001, 2002]),
    ):
        assert waves(frame) is None and not any("wave" in note for note in pm.read_panel(frame).notes)


def test_a_vintage_is_no_wave():
    frame = rated().sort_values("object").drop(columns="judge").assign(x=np.repeat([2019, 2020], 24))
    assert waves(frame) is None


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d/%m/%Y %H:%M", "%m/%d/%y", "%d.%m.%Y", "%d-%b-%Y"])
def test_periods_of_fieldwork_are_asked_about(form):
    frame = dated(np.repeat([0, 90, 182], 24) + np.arange(72) % 12, form)
    assert [plan.counts.get("waves") for plan in remedies(frame)] == [3, None]
    assert waves(frame, wave="seen") == [("2024-01", 24), ("2024-04", 24), ("2024-07", 24)]
    assert waves(frame, wave="none") is None


def test_steady_fieldwork_is_pooled_by_the_calendar():
    assert waves(dated(np.arange(89)), wave="seen") == [("2024-01", 29), ("2024-02", 29), ("2024-03", 31)]
    assert waves(long := dated(np.arange(454)), wave="seen")[::4] == [("2024 Q1", 89), ("2025 Q1", 90)]
    assert any("pooled into quarters" in note for note in pm.read_panel(long, wave="seen").notes)
    assert waves(long) is None and any("span 15 months" in note for note in pm.read_panel(long).notes)


def test_nine_days_of_march_are_not_nine_months():
    assert waves(dated(58 + np.arange(90) // 10, "%m/%d/%Y")) is None


def test_no_wave_is_of_a_few_people():
    assert waves(dated(np.arange(60)), wave="seen") == [("2024-01", 29), ("2024-02", 31)]
    frame = survey(GRID, 32).assign(Wave=["Spring"] * 15 + ["Autumn"] * 15 + ["Autunm"] * 2)
    assert waves(frame) == waves(frame.rename(columns={"Wave": "Quarter"})) == [("Spring", 15), ("Autumn", 15)]
    plan = pm.inspect(frame)
    assert list(plan.left_out.index) == [30, 31] and "Autunm" not in f"{plan}{plan.record()}"
    with pytest.raises(pm.InputError, match="holds no waves"):
        pm.read_panel(frame.assign(why=["I am off work with flu"] + [None] * 31), wave="why")


def test_dates_that_are_numbers():
    months = [("2024-01", 29), ("2024-02", 29)]
    assert waves(dated(np.arange(58), "%Y%m%d"), wave="seen") == months
    assert waves(survey(GRID, 58).assign(seen=45294 + np.arange(58)), wave="seen") == months


@pytest.mark.parametrize("others", [0, 10])
def test_waves_of_pairs(others):
    pairs = [("A", "B", 1), ("A", "C", 2), ("B", "C", 3)]
    rows = [(j + others * k, *pair, when) for k, when in enumerate(["pre", "post"]) for j in range(6) for pair in pairs]
    assert waves(pd.DataFrame(rows, columns=["judge", "a", "b", "distance", "x"])) == [("pre", 6), ("post", 6)]


def test_each_remedy_for_repeated_pairs_works():
    pairs = [("A", "B", 1), ("A", "C", 2), ("B", "C", 3)]
    rows = [(j, *pair, k) for k in (1, 2) for j in range(6) for pair in pairs]
    plans = remedies(pd.DataFrame(rows, columns=["judge", "a", "b", "distance", "x"]))
    assert [(plan.counts["judges"], plan.counts.get("waves")) for plan in plans] == [(6, None), (12, 2), (12, None)]
