"""The default method and number of clusters, on planted segments."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

import perceptmap as pm


def planted(sizes, apart, seed=0, p=8):
    rng = np.random.default_rng(seed)
    truth = np.repeat(range(len(sizes)), sizes)
    centres = np.linalg.qr(rng.normal(size=(p, p)))[0] * apart / np.sqrt(2)
    return centres[truth] + rng.normal(size=(len(truth), p)), truth


def ticks(k, p, n=450):
    rng, truth = np.random.default_rng(0), np.arange(n) % k
    return 1 * (rng.random((n, p)) < np.where(np.arange(p) % k == truth[:, None], 0.85, 0.1)), truth


@pytest.mark.parametrize("method", ["kmeans", "howard-harris", "ward"])
def test_a_few_far_rows_do_not_hide_the_segments(method):
    x, truth = planted([100] * 3, 6)
    x[:3] = 99
    fit = pm.cluster(x, method)
    assert fit.scree["silhouette"].idxmax() == 2
    assert len(fit.clusters) == 4
    assert adjusted_rand_score(truth[3:], fit.labels[3:]) > 0.9
    assert "only set a few apart" in " ".join(str(fit).split())


@pytest.mark.parametrize(("sizes", "apart"), [([291, 9], 9), ([495, 5], 12), ([150, 140, 10], 8)])
def test_a_real_small_cluster_is_kept_and_one_mass_is_not_cut(sizes, apart):
    assert pm.cluster(planted(sizes, apart)[0]).clusters["size"].tolist() == sizes


def test_rare_ticks_do_not_decide():
    x, truth = ticks(3, 12)
    fit = pm.cluster(np.c_[x, np.outer(np.arange(len(x)) < 6, [1] * 6)])
    assert not fit.settings["standardize"]
    assert adjusted_rand_score(truth, fit.labels) > 0.9


@pytest.mark.parametrize("kind", [int, str])
@pytest.mark.parametrize(("k", "p"), [(2, 5), (3, 6)])
def test_patterns_of_few_answers_are_not_clusters(k, p, kind):
    frame = pd.DataFrame(np.where(ticks(k, p)[0], *(("red", "blue") if kind is str else (1, 0))))
    assert len(pm.cluster(frame).clusters) == k


def test_noise_gets_the_fewest():
    assert len(pm.cluster(planted([300], 0)[0]).clusters) == 2
