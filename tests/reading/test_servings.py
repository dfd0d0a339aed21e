"""Serving orders, sessions and the factors of objects."""

import numpy as np
import pandas as pd
import pytest

import perceptmap as pm
from tests.support import ROOT

SOUPS = pd.read_csv(ROOT / "examples" / "simulated_soups.csv")
ONCE = SOUPS.query("Session == 1").drop(columns="Session")
ATTRIBUTES = ["Salty", "Thick", "Aroma", "Bitter"]


def read(table, **options):
    return pm.read_panel(table, object=["Salt", "Cream"], **options)


@pytest.mark.parametrize("name", ["Order", "Serving Position", "presentation_order", "Rank"])
@pytest.mark.parametrize("start", [0, 1])
def test_an_order_is_read_from_one(name, start):
    panel = read(SOUPS.assign(Order=SOUPS["Order"] - 1 + start).rename(columns={"Order": name}))
    assert panel.servings["order"].tolist() == SOUPS["Order"].tolist()
    assert panel.servings["session"].tolist() == SOUPS["Session"].astype(str).tolist()
    assert panel.factors.loc["High Plain"].to_dict() == {"Salt": "High", "Cream": "Plain"}


@pytest.mark.parametrize("name", ["Rank", "Turn"])
def test_a_count_that_may_be_something_else_is_offered(name):
    panel = read(table := ONCE.rename(columns={"Order": name}))
    assert panel.servings is None and any(f"order='{name}'" in note for note in panel.notes)
    assert read(table, order=name).servings["order"].tolist() == ONCE["Order"].tolist()


def test_an_order_with_gaps_is_no_attribute():
    order = ONCE["Order"].mask(np.arange(len(ONCE)) % 7 == 0)
    panel = read(ONCE.assign(Order=order))
    assert panel.data.columns.tolist() == ATTRIBUTES
    np.testing.assert_array_equal(panel.servings["order"], order)


def test_a_rating_called_position_is_no_order():
    panel = read(ONCE.drop(columns="Order").assign(Position=np.random.default_rng(0).integers(1, 7, len(ONCE))))
    assert panel.servings is None and "Position" in panel.data


def test_a_row_for_each_answer_gives_the_same():
    long = SOUPS.melt(SOUPS.columns.difference(ATTRIBUTES), var_name="Attribute", value_name="Score")
    pd.testing.assert_frame_equal(read(long).servings, read(SOUPS).servings)


def test_days_that_each_hold_some_objects_are_sessions():
    table = ONCE.assign(Day=1 + (ONCE["Order"] > 3), Order=(ONCE["Order"] - 1) % 3 + 1)
    assert read(table).servings.groupby(["session", "order"]).size().tolist() == [12] * 6


def test_an_order_can_be_denied_and_a_wrong_one_is_refused():
    assert read(ONCE, order="none").servings is None
    with pytest.raises(pm.InputError, match="column 'Salty' is not a whole number"):
        read(ONCE, order="Salty")
    wide = ONCE.pivot_table("Salty", "Assessor", "Salt").add_prefix("Liking ").reset_index().assign(Turn=[1, 2, 3] * 4)
    with pytest.raises(pm.InputError, match="a row for each judge and object"):
        pm.read_panel(wide, order="Turn")
