"""PERMANOVA and the dispersion test."""

import numpy as np
import pandas as pd
import pytest
import scipy
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.spatial.distance import pdist

import perceptmap as pm
from perceptmap.methods.linear_model import permutation
from perceptmap.methods.permanova import centres
from perceptmap.reporting import describe
from tests.methods.ordination.meadows import BRAY, PLANTS, SITES
from tests.support import assert_same


def groups(*sizes):
    return pd.DataFrame({"g": np.repeat(list("abcdefgh")[: len(sizes)], sizes)})


@settings(max_examples=20)
@given(st.lists(st.integers(2, 9), min_size=2, max_size=5), st.integers(0, 99), st.sampled_from([1e-20, 1, 1e20]))
def test_one_variable_gives_the_analysis_of_variance_in_any_unit(sizes, seed, unit):
    data, y = groups(*sizes), np.random.default_rng(seed).normal(size=sum(sizes))
    table = pm.permanova(pdist(y[:, None] * unit), data, n_permutations=1999).table
    f, p = scipy.stats.f_oneway(*(y[data["g"] == g] for g in data["g"].unique()))
    assert table["f"]["g"] == approx(f)
    assert sum(sizes) < 15 or table["p"]["g"] == approx(p, abs=0.08)


def test_shuffles_that_give_the_same_groups_tie_with_the_data():
    apart = pdist(np.array([[0, 0.1, 0.3, 9, 9.2, 9.7]]).T)
    assert pm.permanova(apart, groups(3, 3), n_permutations=9999).table["p"]["g"] == approx(2 / 20, abs=0.01)


def test_neither_the_order_of_rows_nor_threads_change_the_result():
    first = pm.permanova(BRAY, SITES, "Slope + Farm", n_jobs=1)
    plants, sites = PLANTS.sample(frac=1, random_state=1), SITES.sample(frac=1, random_state=2)
    again = pm.permanova(pm.dissimilarities(plants, "bray-curtis"), sites.reset_index(), "Slope + Farm", n_jobs=2)
    assert_same(first.table, again.table)
    assert_same(first.pairwise, again.pairwise)
    assert first.dispersion[0].p == again.dispersion[0].p


def test_the_kernel_for_many_groups_agrees_with_the_matrix_product(monkeypatch):
    d, data = pdist(np.random.default_rng(0).normal(size=(320, 3))), groups(20, 60, 100, 140)
    by_kernel = pm.permanova(d, data, n_permutations=9999).table["p"]["g"]
    monkeypatch.setattr(permutation, "_FEW_OBJECTS", 1000)
    assert by_kernel == approx(pm.permanova(d, data, n_permutations=9999).table["p"]["g"], abs=0.02)


@pytest.mark.parametrize("strata", [None, "block"])
def test_a_true_null_is_rejected_one_time_in_twenty_only_if_shuffled_within_its_blocks(strata):
    block, p = np.arange(24) // 4, []
    for rng in map(np.random.default_rng, range(200)):
        data = pd.DataFrame({"block": block, "x": rng.normal(size=6)[block] + rng.normal(0, 0.5, 24)})
        d = pdist(rng.normal(size=(24, 4)) + 2 * rng.normal(size=(6, 4))[block])
        p.append(pm.permanova(d, data, "x", strata=strata, n_permutations=99).table["p"]["x"])
    rejected = np.mean(np.array(p) <= 0.05)
    assert 0.02 <= rejected <= 0.09 if strata else rejected > 0.3


def test_strata_that_are_a_term_too_get_their_own_test():
    test = pm.permanova(BRAY, SITES, "Farm + Land use", strata="Farm")
    assert 0.05 < test.table["p"]["Farm"] < 1 and test.table["p"]["Land use"] == 0.001


def test_pairs_find_the_one_group_that_differs():
    data = groups(10, 10, 10)
    y = np.random.default_rng(1).normal(size=(30, 4)) + 2 * (data == "c").to_numpy()
    pairs = pm.permanova(pdist(y), data).pairwise.set_index(["group_a", "group_b"])
    assert (pairs["p_adjusted"] <= 0.05).to_dict() == {("a", "b"): False, ("a", "c"): True, ("b", "c"): True}
    assert pairs["f"]["a", "b"] == approx(pm.permanova(pdist(y[:20]), data[:20]).table["f"]["g"])


def test_the_findings_say_when_spread_could_explain_the_result():
    data = groups(6, 40)
    y = np.random.default_rng(0).normal(size=(46, 10)) * np.where(data == "a", 4, 1)
    said = " ".join(str(pm.permanova(pdist(y), data)).split())
    assert "Unequal spread could explain the result for g" in said and "The risk is high" in said
    assert "Unequal spread" not in str(pm.permanova(BRAY, SITES, "Land use"))


def test_objects_with_a_gap_are_left_out_and_named():
    test = pm.permanova(BRAY, SITES, "Land use + pH")
    assert test.table["df"]["Total"] == 33 and "'P08' and 'P23'" in " ".join(str(test).split())


def test_whole_numbers_are_groups_if_they_are_text_or_said_to_be():
    coded = pd.DataFrame({"use": pd.factorize(SITES["Land use"])[0]}, SITES.index)
    f = pm.permanova(BRAY, SITES, "Land use").table["f"].iloc[0]
    assert pm.permanova(BRAY, coded.astype(str)).table["f"].iloc[0] == approx(f)
    assert pm.permanova(BRAY, coded, "factor(use)").table["f"].iloc[0] == approx(f)
    assert "write factor(use)" in " ".join(str(pm.permanova(BRAY, coded)).split())


def test_a_dot_skips_names_constants_and_the_strata():
    data = SITES[["Land use", "Farm"]].assign(barcode=SITES.index + "x", year=2024)
    assert pm.permanova(BRAY, data, strata="Farm").table.index.tolist() == ["Land use", "Residual", "Total"]


@pytest.mark.parametrize(
    ("data", "formula", "message"),
    [
        (SITES[1:], "Slope", "no row for 'P01'"),
        (SITES.reset_index(drop=True), "Slope", "matched by label"),
        (SITES.assign(Slope=1), "Slope", "the same for every object"),
        (SITES.astype({"Slope": str}).replace(str(SITES["Slope"].iloc[0]), "3..7"), ".", "'3..7' for 'P01'"),
        (SITES, "Land use * Farm * Moisture * Slope", "nothing is left"),
    ],
)
def test_refusals(data, formula, message):
    with pytest.raises(pm.InputError, match=message):
        pm.permanova(BRAY, data, formula)


@pytest.mark.parametrize("centre", ["median", "centroid"])
def test_dispersion_sees_spread_and_not_location(centre):
    data, y = groups(15, 15, 15), np.random.default_rng(3).normal(size=(45, 5))
    last = (data == "c").to_numpy()
    plain, moved, wide = (
        pm.dispersion_test(pdist(z), data, centre=centre) for z in (y, y + 9 * last, y + 2 * last * y)
    )
    assert moved.f == approx(plain.f, rel=1e-3) and moved.p == approx(plain.p, abs=0.002) and plain.p > 0.05
    assert wide.p <= 0.002 and (wide.pairwise["p_adjusted"] <= 0.05).tolist() == [False, True, True]


def test_dispersion_from_centroids_holds_its_level_in_small_groups():
    data, tables = groups(3, 5, 6, 6), np.random.default_rng(0).normal(size=(200, 20, 30))
    p = [pm.dispersion_test(pdist(y), data, centre="centroid", n_permutations=99).p for y in tables]
    assert 0.02 <= np.mean(np.array(p) <= 0.05) <= 0.1


def test_the_median_of_a_large_matrix_is_close_to_the_exact_one(monkeypatch):
    exact = pm.dispersion_test(BRAY, SITES["Land use"]).distances
    monkeypatch.setattr(centres, "_SPLIT_UP_TO", 0)
    assert pm.dispersion_test(BRAY, SITES["Land use"]).distances.tolist() == approx(exact.tolist(), abs=0.02)


def gradient():
    """Group a lies at one end of a gradient whose effect is curved, and has no effect of its own."""
    rng, data = np.random.default_rng(0), groups(10, 30).assign(x=np.linspace(-1, 1, 40))
    return pdist(np.c_[data["x"], data["x"] ** 2] + rng.normal(0, 0.1, (40, 2))), data


@pytest.mark.parametrize("method", [pm.permanova, pm.constrained_ordination])
def test_a_term_that_passes_only_for_lack_of_a_curve_is_doubted(method):
    straight, curved = (method(*gradient(), f"g + {x}", by="margin") for x in ("x", "poly(x, 2)"))
    assert straight.table["p"]["g"] < 0.05 < curved.table["p"]["g"]
    assert "g may not matter" in str(straight) and "poly(x, 2)" in straight.notes[-1] and not curved.notes


def test_a_curve_is_its_powers_however_far_from_zero():
    d, data = gradient()
    powers = pm.permanova(d, data.assign(y=data["x"] ** 2, z=data["x"] ** 3), "x + y + z + g", n_permutations=0).table
    curve = pm.permanova(d, data.assign(x=data["x"] + 1e6), "poly(x, 3) + g", n_permutations=0).table
    assert curve["ss"].tolist() == approx([powers["ss"][:3].sum(), *powers["ss"][3:]])
    with pytest.raises(pm.InputError, match="cannot be a curve"):
        pm.permanova(d, data, "poly(g, 2)")


def test_large_groups_of_which_only_some_differ_have_a_report():
    data = groups(50, 50, 50)
    y = np.tile(np.random.default_rng(0).normal(size=(50, 2)), (3, 1)) + 3 * (data == "a").to_numpy()
    assert "2 of the 3 pairs of g differ" in str(pm.permanova(pdist(y), data, n_permutations=199))


def test_pairs_with_few_orders_pass_as_all_orders_would_have_it():
    """Twelve subjects give a pair 2,048 orders, so its exact p is 0.027 after correction for 55 pairs."""
    data = pd.DataFrame({"week": np.repeat(list("abcdefghijk"), 12), "subject": [*range(12)] * 11})
    y = np.arange(132)[:, None] // 12 + np.random.default_rng(0).normal(0, 0.1, (132, 2))
    assert pm.permanova(pdist(y), data, "week", strata="subject").pairwise["p_adjusted"].max() <= 0.05


def test_the_methods_name_the_metric_the_transform_and_the_terms_of_a_dot():
    d = pm.dissimilarities(PLANTS, "bray", transform="sqrt")
    test = pm.permanova(d, SITES[["Land use", "Moisture"]], n_permutations=0)
    methods = [*describe(test).sections][-1].blocks[0]
    assert all(words in methods for words in ("bray-curtis metric", "sqrt transformation", "Land use + Moisture"))


def test_groups_may_be_a_list_or_a_mapping_but_numbered_objects_need_their_own_rows():
    use = SITES["Land use"]
    f = [pm.permanova(BRAY, given, n_permutations=0).table["f"].iloc[0] for given in (use, [*use], dict(use[::-1]))]
    assert f == approx([f[0]] * 3)
    with pytest.raises(pm.InputError, match="no row for '1'"):
        pm.permanova(PLANTS.set_axis(pd.RangeIndex(1, 37)), use.set_axis(pd.RangeIndex(2, 38)))
