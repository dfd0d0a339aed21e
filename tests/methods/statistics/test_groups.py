"""The one rule for groups, against planted structure and its level."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import perceptmap as pm
from benchmarks.cluster_groups import TABLES
from perceptmap.methods.statistics.groups import best_cuts, gap_test, upper_side


def test_the_best_cut_explains_what_theory_says():
    even, normal = np.linspace(0, 1, 2000), np.random.default_rng(0).normal(size=200_000)
    assert best_cuts(even[None])[0] == pytest.approx(3 / 4, abs=1e-5)
    assert best_cuts(normal[None])[0] == pytest.approx(2 / np.pi, abs=0.005)


@given(st.lists(st.integers(0, 3), min_size=10, max_size=30))
def test_each_side_of_a_cut_has_five_people(scores):
    assert 5 <= upper_side(np.array(scores, float)).sum() <= len(scores) - 5


def test_an_even_spread_has_a_gap_at_half_the_level():
    rng = np.random.default_rng(0)
    p = np.array([gap_test(rng.random((30, 2)) * [5, 1], rng).p for _ in range(400)])
    assert 0.008 <= (p <= 0.05).mean() <= 0.045


@pytest.mark.parametrize("centres", [[[0, 0], [8, 0]], [[0, 0], [8, 0], [16, 0]], [[0, 0], [9, 0], [0, 9], [9, 9]]])
def test_planted_groups_are_counted(centres):
    rng, truth = np.random.default_rng(0), np.arange(120) % len(centres)
    gaps = gap_test(np.array(centres)[truth] + rng.normal(size=(120, 2)), rng)
    assert gaps.p <= 0.05 and len({*zip(truth, gaps.groups)}) == len({*gaps.groups}) == len(centres)


@pytest.mark.parametrize(
    ("table", "structure", "words"),
    [
        ("Unrelated ratings", "none", "may not be natural groups"),
        ("An even continuum", "continuum", "differ by degree"),
        ("Two groups, as ratings", "groups", "into 2 groups"),
    ],
)
@pytest.mark.parametrize("method", ["kmeans", "latent-class"])
def test_clusters_are_called_groups_only_across_a_gap(table, structure, words, method):
    fit = pm.cluster(pd.DataFrame(TABLES[table](np.random.default_rng(1), 200)), method, 2)
    assert fit.group_test.structure == structure and words in " ".join(repr(fit).split())


def test_the_categories_of_one_variable_are_no_shared_pattern():
    frame = pd.DataFrame(np.random.default_rng(0).choice([*"abc"], (200, 6)))
    assert pm.cluster(frame, n_clusters=2).group_test.structure == "none"
