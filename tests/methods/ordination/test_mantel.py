import itertools

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.spatial.distance import pdist, squareform
from scipy.stats import spearmanr

import perceptmap as pm
from perceptmap.methods.mantel.autocorrelation import smooth_chance
from tests.methods.ordination.meadows import BRAY, PLANTS, SITES

WET = pm.dissimilarities(SITES[["Moisture"]])


@pytest.mark.parametrize("alternative", ["greater", "less", "two-sided"])
def test_p_is_that_of_all_orders(alternative):
    a, b = (pdist(points) for points in np.random.default_rng(2).normal(size=(2, 6, 2)))
    null = np.array(
        [np.corrcoef(squareform(squareform(a)[np.ix_(o, o)]), b)[0, 1] for o in itertools.permutations(range(6))]
    )
    sized = {"greater": null, "less": -null, "two-sided": abs(null)}[alternative]
    test = pm.mantel(a, b, alternative=alternative, n_permutations=19_999)
    assert (test.r, test.p) == (approx(null[0]), approx(np.mean(sized >= sized[0]), abs=0.012))


def test_objects_are_matched_by_label_and_the_others_named():
    some = WET.to_frame().iloc[:1:-1, :1:-1]
    test = pm.mantel(BRAY, some)
    assert test.r == approx(np.corrcoef(*(squareform(d.to_frame().iloc[2:, 2:]) for d in (BRAY, WET)))[0, 1])
    assert test.n_objects == 34 and "'P01' and 'P02'" in str(test)


def test_a_control_removes_what_two_matrices_owe_to_it():
    a, b, c = (pdist(points) for points in np.random.default_rng(0).normal(size=(3, 30, 3)))
    assert pm.mantel(a + c, b + c).p == 0.001 and pm.mantel(a + c, b + c, c).p > 0.05


def test_strata_remove_what_two_matrices_owe_to_blocks():
    block, rng = np.arange(30) // 10, np.random.default_rng(0)
    a, b = (pdist(rng.normal(size=(30, 2)) + 4 * block[:, None]) for _ in range(2))
    assert pm.mantel(a, b).p == 0.001 and pm.mantel(a, b, strata=dict(enumerate(block))).p > 0.05


@pytest.mark.parametrize("decimals", [0, 3, 9])
def test_ranks_of_many_pairs_with_ties(decimals):
    points = np.random.default_rng(0).normal(size=(600, 3))
    a, b = pdist(points).round(decimals), pdist(points[:, :2]).round(decimals)
    assert pm.mantel(a, b, method="spearman", n_permutations=0).r == approx(spearmanr(a, b).statistic, abs=1e-10)


def test_refusals():
    with pytest.raises(pm.InputError, match="second matrix are equal"):
        pm.mantel(BRAY, np.ones(len(BRAY.values)))
    with pytest.raises(pm.InputError, match="accounts for the whole"):
        pm.mantel(BRAY, WET, WET)
    with pytest.raises(pm.InputError, match="share only 0"):
        pm.mantel(BRAY, pm.dissimilarities(SITES[["Slope"]].rename("x{}".format)))


def fields(seed, n=40):
    """Two unrelated fields that are smooth in space, and the distances."""
    rng = np.random.default_rng(seed)
    space = pdist(rng.random((n, 2)))
    return *map(pdist, np.linalg.cholesky(np.exp(-squareform(space) / 0.5)) @ rng.normal(size=(2, n, 1))), space


def test_smooth_fields_are_seldom_found_related(tmp_path):
    tests = [pm.mantel(*fields(seed), n_permutations=99) for seed in range(150)]
    spared = [test for test in tests if test.unadjusted_p <= 0.05 < test.p]
    assert sum(test.p <= 0.05 for test in tests) <= 13 and len(spared) >= 8
    spared[0].save(tmp_path)
    assert "Shuffling alone would give" in str(pm.load(tmp_path))


def test_the_chance_of_smooth_matrices_is_that_of_all_signs():
    a, b, space = fields(0, 9)
    a, b = ((values - values.mean()) / values.std() / 6 for values in (a, b))
    centre = np.eye(9) - 1 / 9
    patterns = np.linalg.eigh(centre @ squareform(space) @ centre)[1]
    flips = [patterns * signs @ patterns.T for signs in itertools.product((1, -1), repeat=9)]
    null = [np.vdot(flip @ squareform(a) @ flip, squareform(b)) / 2 for flip in flips]
    assert smooth_chance(a, b, space) == approx((np.mean(null), np.std(null)))


def test_an_object_dropped_from_the_first_table_does_not_stop_the_second(tmp_path):
    PLANTS.mul(PLANTS.index != "P01", axis=0).to_csv(file := tmp_path / "plants.csv")
    study = pm.Study.of("mantel", file=file, second=file, drop="P01", second_metric="bray", n_permutations=0)
    assert study.fitting.fit(study.reading.read()).n_objects == 35


@pytest.mark.parametrize("first", [0, 1])
def test_objects_that_are_numbered_are_matched_by_their_numbers(first):
    plants, wet = (frame.set_axis(pd.RangeIndex(first, first + 36)) for frame in (PLANTS, SITES[["Moisture"]]))
    shuffled, r = wet.sample(frac=1, random_state=0), pm.mantel(BRAY, WET).r
    assert [pm.mantel(plants, other).r for other in (shuffled, wet[::-1])] == approx([r, r])
    assert pm.mantel(pdist(plants.loc[shuffled.index], "braycurtis"), shuffled).r == approx(r)
    bray = pm.dissimilarities(plants, "bray")
    a, b = (pm.mds(bray, weights=pm.dissimilarities(frame).to_frame(), n_starts=1) for frame in (wet, shuffled))
    assert a.stress == approx(b.stress)
    assert pm.mds(bray, init=a.coordinates[::-1], max_steps=0).stress == approx(
        pm.mds(bray, init=a.coordinates, max_steps=0).stress
    )


def test_a_labelled_series_is_one_variable():
    assert pm.mantel(SITES["Moisture"], SITES["Nitrogen"]).n_objects == 36  # as many as the pairs of 9
