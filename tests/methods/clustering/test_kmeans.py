import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import perceptmap as pm
from perceptmap.compute import threads
from perceptmap.methods.statistics.kmeans.hartigan import kmeans
from tests.methods.clustering.planted import best_transfer, blobs, same_partition, standardized, within
from tests.support import cases, data_file


@cases("kmeans")
def test_is_as_good_as_hartigan_wong(case):
    x = standardized(pm.read_table(data_file(case["data"])).frame).to_numpy()
    for row in case["values"]["by_k"]:
        assert within(x, kmeans(x, row["k"], 200, 1)) <= row["wss"] * (1 + case["tolerance"]["wss_search_rel"])


@given(st.integers(0, 999), st.integers(8, 300), st.integers(1, 6), st.integers(1, 7))
def test_no_single_transfer_helps(seed, n, p, k):
    x = np.random.default_rng(seed).normal(size=(n, p))
    labels = kmeans(x, k, 2, seed)
    assert list(dict.fromkeys(labels)) == list(range(k))
    assert best_transfer(x, labels) < 1e-9


def test_finds_planted_clusters_whatever_the_units_and_threads():
    table, truth = blobs(6000, 20, 5)
    with threads(1):
        labels = kmeans(table.to_numpy(), 5, 10, 1)
    assert same_partition(labels, truth)
    np.testing.assert_array_equal(kmeans(table.to_numpy() * 1e-7 + 3, 5, 10, 1), labels)


def test_equal_rows_stay_together():
    x = np.tile([[0.1, 0.7], [0.3, 0.2]], (7, 1))
    np.testing.assert_array_equal(kmeans(x, 4, 5, 1), [0, 1] * 7)
    assert not kmeans(np.full((6, 2), 0.1), 3, 5, 1).any()
