"""Serving orders, counted here apart from the library."""

from collections import Counter
from itertools import combinations, pairwise, permutations

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import perceptmap as pm
from perceptmap.methods.planning.serving import design


def counts(orders, n_objects):
    """The distinct counts of servings, positions, carry-overs and pairs."""
    rows, objects = orders.to_numpy().tolist(), range(1, n_objects + 1)
    assert all(len(set(row)) == len(row) for row in rows)
    served = Counter(item for row in rows for item in row)
    places = Counter(place for row in rows for place in enumerate(row))
    follows = Counter(pair for row in rows for pair in pairwise(row))
    pairs = Counter(pair for row in rows for pair in combinations(sorted(row), 2))
    return (
        {served[item] for item in objects},
        {places[position, item] for position in range(len(rows[0])) for item in objects},
        {follows[pair] for pair in permutations(objects, 2)},
        {pairs[pair] for pair in combinations(objects, 2)},
    )


@pytest.mark.parametrize(("n_objects", "n_judges"), [(2, 2), (3, 6), (4, 4), (5, 20), (8, 24), (13, 26), (30, 30)])
def test_balance_is_exact_where_a_williams_design_exists(n_objects, n_judges):
    each = {n_judges // n_objects}
    assert counts(pm.serving_design(n_objects, n_judges), n_objects) == ({n_judges}, each, each, {n_judges})


@pytest.mark.parametrize(("n_objects", "n_judges"), [(6, 20), (7, 50), (5, 13)])
def test_other_numbers_of_judges_come_within_one(n_objects, n_judges):
    each = {n_judges // n_objects, n_judges // n_objects + 1}
    assert counts(pm.serving_design(n_objects, n_judges), n_objects)[1:3] == (each, each)


@pytest.mark.parametrize(("v", "b", "k", "meetings"), [(7, 7, 3, 1), (6, 10, 3, 2), (9, 12, 3, 1), (13, 13, 4, 1)])
def test_the_textbook_balanced_incomplete_blocks_are_found(v, b, k, meetings):
    found = design(v, b, k, seed=1)
    assert counts(found.orders, v)[3] == {meetings}
    assert found.efficiency == pytest.approx(v * (k - 1) / (k * (v - 1)))


def test_incomplete_blocks_can_be_exact_in_everything():
    assert counts(pm.serving_design(7, 42, 3), 7) == ({18}, {6}, {2}, {6})


@settings(max_examples=8, deadline=None, derandomize=True)
@given(st.integers(2, 12), st.integers(0, 25), st.integers(1, 12))
def test_servings_and_positions_never_differ_by_more_than_one(n_objects, more, per_judge):
    orders = pm.serving_design(n_objects, n_objects + more, min(per_judge, n_objects))
    assert orders.shape == (n_objects + more, min(per_judge, n_objects))
    assert all(max(found) - min(found) <= 1 for found in counts(orders, n_objects)[:2])


@pytest.mark.parametrize("seed", range(5))
def test_the_fewest_judges_still_link_all_objects(seed):
    rows, linked = [*map(set, pm.serving_design(12, 11, 2, seed=seed).to_numpy().tolist())], {1}
    for _ in rows:
        linked = linked.union(*(row for row in rows if row & linked))
    assert len(linked) == 12


def test_names_take_the_place_of_numbers_and_a_seed_repeats():
    named, numbered = pm.serving_design(list("abcde"), 20, 2), pm.serving_design(5, 20, 2)
    pd.testing.assert_frame_equal(named.map(" abcde".index), numbered)
    assert not numbered.equals(pm.serving_design(5, 20, 2, seed=2))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((1, 5), "n_objects must be a whole number from 2 to 200"),
        (("abc", 5), "or a list of names"),
        ((["a", "b", "a"], 5), "More than one object is called 'a'"),
        ((4, 2.5), "n_judges must be a whole number"),
        ((4, 8, 5), "per_judge must be a whole number from 1 to 4"),
        ((10, 4, 3), "n_judges must be at least 5"),
        ((100, 5000), "from 1 to 1,000 if each gets 100"),
    ],
)
def test_what_cannot_be_served_is_refused(arguments, message):
    with pytest.raises(pm.InputError, match=message):
        pm.serving_design(*arguments)
