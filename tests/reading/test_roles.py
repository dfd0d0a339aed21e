"""What a column of a long panel is for."""

import numpy as np
import pandas as pd
import pytest

import perceptmap as pm
from tests.reading.forms import BRANDS, STATEMENTS, rated, remedies

RNG = np.random.default_rng(5)


@pytest.mark.parametrize(
    "name",
    [
        "Duration",
        "Location",
        "Time",
        "Feedback",
        "Position",
        "Status",
        "Age",
        "Weight",
        "Order",
        "Address",
        "Rank",
        "Name",
        "Total",
        "Code",
        "Phone",
        "Wave",
        "Session",
        "Comments",
        "Income",
        "Size",
        "Group",
        "Date",
        "Mobile",
        "Latitude",
        "Year",
        "Region",
        "Sequence",
        "Progress",
        "Category",
        "Value",
        "Product",
        "Id",
    ],
)
def test_what_behaves_as_a_rating_is_one_whatever_its_name(name):
    panel = pm.read_panel(rated(names=[*STATEMENTS, name]))
    assert (panel.kind, list(panel.data), panel.weights, panel.waves) == ("ratings", [*STATEMENTS, name], None, None)


@pytest.mark.parametrize(
    "values",
    [
        np.concatenate([RNG.permutation(4) + 1 for _ in range(12)]),  # a serving order
        np.repeat(RNG.integers(1, 8, 12), 4),  # about the judge
        np.tile([317, 842, 155, 609], 12),  # a blinding code
        np.arange(48),
        [f"I thought of {k} things" for k in range(48)],
    ],
)
def test_bookkeeping_is_left_out_whatever_its_name(values):
    plan = pm.inspect(rated().assign(zork=values))
    assert list(plan.apply().data) == STATEMENTS
    assert plan.columns.loc["zork", "role"] in ("unused", "personal")


def test_a_column_that_was_left_out_can_be_kept():
    plan = pm.inspect(rated().assign(Time=RNG.integers(20, 400, 48)))
    assert list(plan.apply().data) == STATEMENTS
    assert list(plan.assign("Time", "answer").apply().data) == [*STATEMENTS, "Time"]


def twice(name, levels):
    return pd.concat([rated(seed=k).assign(**{name: level}) for k, level in enumerate(levels)], ignore_index=True)


@pytest.mark.parametrize(
    ("name", "levels"), [("Wave", [2, 1]), ("quarter", ["Q1 2026", "Q4 2025"]), ("Month", ["Mar 26", "Jan 26"])]
)
def test_waves_are_kept_apart_in_order_of_time(name, levels):
    panel = pm.read_panel(twice(name, levels))
    assert (len(panel.judges), list(panel.waves["wave"].cat.categories)) == (24, levels[::-1])


def test_ids_that_start_again_are_other_people():
    assert len(pm.read_panel(twice("Market", ["UK", "DE"])).judges) == 24


@pytest.mark.parametrize("name", ["visit", "zork"])
def test_repeats_of_unknown_meaning_are_asked_about(name):
    counts = [plan.counts for plan in remedies(twice(name, ["a", "b"]))]
    assert [(c["judges"], c["objects"], c.get("waves")) for c in counts] == [
        (12, 4, None),
        (24, 4, 2),
        (24, 4, None),
        (12, 8, None),
    ]


def test_an_object_of_two_columns():
    panel = pm.read_panel(twice("Flavour", ["lime", "plum"]), object=["object", "Flavour"])
    assert list(panel.objects[[0, 4]]) == ["Acme lime", "Acme plum"]


@pytest.mark.parametrize("names", [{"object": "Beer"}, {"judge": "Who"}, {"judge": "Kod", "object": "Brand"}])
@pytest.mark.parametrize("numbered", [False, True])
def test_a_judge_or_object_with_an_unusual_name_is_found_by_the_design(names, numbered):
    frame = rated().assign(**{"judge": np.repeat(np.arange(101, 113), 4)} if numbered else {})
    assert pm.inspect(frame.rename(columns=names)).counts == {"judges": 12, "objects": 4, "attributes": 3}


def test_two_unusual_names_are_asked_about():
    plans = remedies(rated().rename(columns={"judge": "Who", "object": "What"}), expect="panel")
    assert [plan.counts["judges"] for plan in plans] == [12, 4]


@pytest.mark.parametrize("name", ["brand", "Beer"])
def test_rows_with_no_id_are_independent(name):
    panel = pm.read_panel(rated().drop(columns="judge").rename(columns={"object": name}))
    assert (len(panel.judges), list(panel.objects), list(panel.data)) == (48, BRANDS, STATEMENTS)


def test_liking_an_ideal_and_none_of_these_stay_out_of_the_map():
    frame = rated(objects=[*BRANDS, "Ideal", "None of these"], names=[*STATEMENTS, "Overall liking"])
    panel = pm.read_panel(frame)
    assert (list(panel.objects), list(panel.data), panel.ideal.shape) == (BRANDS, STATEMENTS, (12, 3))
    assert panel.liking["J1", "Acme"] == frame["Overall liking"][0]
    assert pm.read_panel(frame.rename(columns={"Overall liking": "Overall"}), liking="Overall").liking is not None


def test_liking_from_a_second_file_is_matched_by_label(tmp_path):
    frame = rated().replace({"judge": {f"J{k + 1}": f"Ann {chr(65 + k)}son{'x' * k}" for k in range(12)}})
    scores = frame.pivot(index="judge", columns="object", values="Modern").iloc[::-1].rename(columns=str.upper)
    scores.to_csv(path := tmp_path / "liking.csv")
    panel = pm.read_panel(frame, liking=path)
    pd.testing.assert_series_equal(panel.liking.reindex(panel.data.index), panel.data["Modern"], check_names=False)


def test_drop_where_and_rename():
    frame = rated().assign(sex=np.repeat(["Female", "Male"], 24), age=np.repeat(np.arange(20, 32), 4))
    options = {"where": {"sex": "female", "age": ">=21"}, "drop": ["bolt & co", "Modern", "J2"]}
    panel = pm.read_panel(frame, **options, rename={"Acme": "Apex", "Good value": "Value"})
    assert [list(panel.judges), list(panel.objects), list(panel.data)] == [
        ["J3", "J4", "J5", "J6"],
        ["Apex", "Café Zero", "NA"],
        ["Value", "Good taste"],
    ]
    assert list(pm.read_panel(frame, where={"object": ["Acme", "NA"]}).objects) == ["Acme", "NA"]
    for wrong in ({"drop": "Zork"}, {"rename": {"Zork": "A"}}, {"where": {"sex": "Zork"}}, {"where": {"Zork": 1}}):
        with pytest.raises(pm.InputError, match="Zork"):
            pm.read_panel(frame, **wrong)


@pytest.mark.parametrize(
    ("points", "absent"), [(range(11), True), ([1], False), ([0, 1], False), (range(-3, 4), False)]
)
def test_minus_one_is_a_code_only_off_the_scale(points, absent):
    frame = rated()
    frame[STATEMENTS] = RNG.choice([*points, -1], (48, 3))
    assert pm.read_panel(frame).data.isna().any(axis=None) == absent


def test_which_code_means_yes_is_asked():
    frame = rated(top=2)
    one, two, _ = (plan.apply().data.to_numpy() for plan in remedies(frame))
    np.testing.assert_array_equal(one, frame[STATEMENTS] == 1)
    np.testing.assert_array_equal(two, 1 - one)


@pytest.mark.parametrize(
    "labels",
    [
        "Not at all important,Not so important,Somewhat important,Very important,Extremely important",
        "Not at all useful,Slightly useful,Moderately useful,Very useful,Extremely useful",
        "Extremely bad,Somewhat bad,Neither good nor bad,Somewhat good,Extremely good",
        "Never,Sometimes,About half the time,Most of the time,Always",
        "Terrible,Poor,Average,Good,Excellent",
        "Very unlikely,Unlikely,Neither likely nor unlikely,Likely,Very likely",
        "Extremely difficult,Somewhat difficult,Neither easy nor difficult,Somewhat easy,Extremely easy",
        "None at all,A little,A moderate amount,A lot,A great deal",
        "Definitely not,Probably not,Might or might not,Probably yes,Definitely yes",
        "Far below average,Somewhat below average,Average,Somewhat above average,Far above average",
        "Not well at all,Slightly well,Moderately well,Very well,Extremely well",
        "Much worse,Somewhat worse,About the same,Somewhat better,Much better",
        "Not at all interested,Not so interested,Somewhat interested,Very interested,Extremely interested",
        "Extremely inappropriate,Somewhat inappropriate,Neither appropriate nor inappropriate,Somewhat appropriate,"
        "Extremely appropriate",
        "Strongly disagree,Disagree,Somewhat disagree,Neither agree nor disagree,Somewhat agree,Agree,Strongly agree",
        "Extremely dissatisfied,Moderately dissatisfied,Slightly dissatisfied,Neither satisfied nor dissatisfied,"
        "Slightly satisfied,Moderately satisfied,Extremely satisfied",
        "Dislike a great deal,Dislike somewhat,Neither like nor dislike,Like somewhat,Like a great deal",
        "Far too little,Slightly too little,Neither too much nor too little,Slightly too much,Far too much",
    ],
)
def test_stock_scales_in_panels_and_tables(labels):
    words = dict(enumerate(labels.split(","), 1))
    frame = rated(top=len(words))
    worded = frame.assign(**{name: frame[name].map(words) for name in STATEMENTS})
    np.testing.assert_array_equal(pm.read_panel(worded).data, frame[STATEMENTS])
    np.testing.assert_array_equal(pm.read_table(worded[STATEMENTS]).frame, frame[STATEMENTS])


def test_several_ticks_in_a_cell():
    ticks = rated(top=2).set_index(["judge", "object"]) == 1
    cells = ticks.apply(lambda row: "; ".join(row.index[row]), axis=1).rename("Applies").reset_index()
    np.testing.assert_array_equal(pm.read_panel(cells).data[STATEMENTS], ticks)


def test_words_on_a_napping_are_kept():
    frame = rated(names=["x", "y"], top=40).assign(Description=RNG.choice(["sweet", "sour, thin", "bitter"], 48))
    assert list(pm.read_panel(frame).words) == list(frame["Description"])
