import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import perceptmap as pm
from perceptmap.methods.clustering import adclus
from tests.methods.clustering.planted import overlapping
from tests.support import ROOT, D, assert_same, cases, command, data_file

SQUARE, PLANTED = overlapping(16, 4, noise=0.02)
DRINKS = ROOT / "examples" / "simulated_drink_similarities.csv"


def sets(fit):
    return set(map(frozenset, fit.clusters))


@cases("adclus")
def test_reaches_the_best_known_fit_and_weighs_given_clusters(case):
    square, expected = pd.read_csv(data_file(case["data"]), index_col=0), case["values"]
    square = 1 - square / 100 if "kinship" in case["id"] else square
    assert adclus(square, case["params"]["clusters"]).vaf >= expected["vaf"] - 1e-9
    fit = adclus(square, fixed=expected["clusters"])
    np.testing.assert_allclose(fit.weights, expected["weights"], atol=1e-8)
    assert (fit.constant, fit.vaf) == pytest.approx((expected["constant"], expected["vaf"]), abs=1e-8)


@pytest.mark.parametrize(("n", "k"), [(30, 5), (60, 8), (100, 8)])
def test_recovers_planted_clusters(n, k):
    square, planted = overlapping(n, k)
    assert sets(adclus(square, k, n_starts=4)) == planted


@settings(max_examples=8)
@given(st.integers(0, 999))
def test_one_cluster_is_the_best_of_all_subsets(seed):
    values = np.random.default_rng(seed).random(21)
    pairs = list(itertools.combinations(range(7), 2))
    subsets = (set(c) for size in range(2, 7) for c in itertools.combinations(range(7), size))
    best = max(np.corrcoef([set(pair) <= subset for pair in pairs], values)[0, 1] for subset in subsets)
    assert adclus(values, 1).vaf == pytest.approx(best**2)


def test_missing_pairs_are_left_out():
    gaps = np.random.default_rng(0).random((16, 16)) < 0.06
    fit = adclus(SQUARE.mask(gaps | gaps.T), 4)
    assert sets(fit) == PLANTED
    assert len(fit.pairs) == 120 - np.triu(gaps | gaps.T, 1).sum()
    assert fit.vaf == pytest.approx(1 - fit.pairs["residual"].var() / fit.pairs["similarity"].var())


def test_clusters_can_be_fixed_added_removed_and_changed():
    fit = adclus(SQUARE, 4)
    fewer = adclus(SQUARE, fixed=fit.clusters[1:])
    assert fit.vaf - fewer.vaf == pytest.approx(fit.unique_vaf[1])
    assert adclus(SQUARE, 4, fixed=fewer.clusters).clusters == [*fit.clusters[1:], fit.clusters[0]]
    assert sets(adclus(SQUARE, start=[members[1:] for members in fit.clusters])) == PLANTED
    useless = fit.pairs.loc[fit.pairs["residual"].idxmin(), ["object_a", "object_b"]].tolist()
    forced = adclus(SQUARE, 5, fixed=[useless])
    assert (forced.clusters[0], forced.weights[1], forced.vaf) == (useless, 0, pytest.approx(fit.vaf))


def test_a_perfect_fit_takes_no_idle_clusters():
    fit = adclus(overlapping(12, 2, noise=0)[0], 2)
    assert (fit.vaf, fit.constant) == pytest.approx((1, 0.1))
    spare = adclus(overlapping(12, 1, noise=0)[0], 3)
    assert len(spare.weights) == 1
    assert "Only 1 of the 3" in spare.notes[0]


def test_order_units_and_threads_change_nothing():
    fit = adclus(SQUARE, 7, n_starts=3, n_jobs=1)
    other = adclus(SQUARE.iloc[::-1] * 1e6 - 4, 7, n_starts=3, n_jobs=2)
    pd.testing.assert_frame_equal(other.membership.iloc[::-1], fit.membership)
    np.testing.assert_allclose(other.weights, fit.weights * 1e6)


def test_a_zero_diagonal_is_taken_as_a_blank_unless_the_cells_are_distances():
    assert sets(adclus(SQUARE.fillna(0).to_numpy(), 4)) == PLANTED
    distances = (2 - SQUARE).fillna(0)
    for matrix in (distances, D):
        with pytest.raises(pm.InputError, match="like distances"):
            adclus(matrix, 2)
    assert sets(adclus(pm.read_dissimilarities(distances), 4)) == PLANTED


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (np.ones((5, 5)), {}, "are equal"),
        (np.arange(16).reshape(4, 4), {}, "not symmetric"),
        (np.ones((301, 301)), {}, "3 to 300"),
        (SQUARE, {"n_clusters": 0}, "n_clusters"),
        (SQUARE, {"fixed": [[1, 99]]}, "no object '99'"),
        (SQUARE, {"fixed": [[1]]}, "two objects or more"),
        (SQUARE, {"fixed": [1, 2]}, "list of objects"),
        (SQUARE, {"fixed": [[1, 2], [2, 1]]}, "twice"),
    ],
)
def test_bad_input_is_named(data, options, message):
    with pytest.raises(pm.InputError, match=message):
        adclus(data, **options)


def test_the_command_writes_a_result_that_reopens(tmp_path):
    done = command("adclus", DRINKS, "-k", 5, "--fixed", "Cola, Diet cola,Cherry cola", "--out", tmp_path)
    assert "Orange juice, Apple juice and Vegetable juice" in done.output
    fit = adclus(pd.read_csv(DRINKS, index_col=0), 5, fixed=[["Cola", "Diet cola", "Cherry cola"]])
    fit.save(tmp_path / "again")
    assert_same(pm.load(tmp_path / "again"), fit)
    assert pm.load(tmp_path).clusters == fit.clusters
