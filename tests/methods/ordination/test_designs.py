"""Nested, repeated and split-plot designs, against the analysis of variance, exact counts and the level."""

import itertools

import numpy as np
import pandas as pd
import pytest
import scipy
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.spatial.distance import pdist

import perceptmap as pm
from benchmarks.group_test_designs import DESIGNS, crossed, subjects
from perceptmap.reporting import describe
from tests.support import SHARED

CASES = SHARED / "cases" / "statistics"
needs_cases = pytest.mark.skipif(not CASES.exists(), reason="needs the shared cases")


def mean_square(y, data, *names, less=()):
    """Of a balanced design: the cells' sum of squares, less that of the terms which they contain."""
    fitted = y.groupby([data[name] for name in names]).transform("mean") - y.mean()
    squares, df = (fitted**2).sum(), data.groupby([*names]).ngroups - 1
    return squares - sum(term[0] for term in less), df - sum(term[1] for term in less)


def ratio(term, error):
    return term[0] / term[1] / (error[0] / error[1])


def noise(seed, data, units):
    rng, cells = np.random.default_rng(seed), data.groupby(units).ngroup()
    return pd.Series(rng.normal(size=len(data)) + 2 * rng.normal(size=cells.max() + 1)[cells])


@settings(max_examples=10)
@given(st.integers(0, 99), st.integers(2, 3), st.integers(3, 5), st.integers(2, 4))
def test_a_treatment_is_tested_on_the_means_of_its_sites(seed, treatments, sites, samples):
    data = crossed(Treatment=treatments, Site=sites, sample=samples)
    y = noise(seed, data, ["Treatment", "Site"])
    row = pm.permanova(pdist(y.to_frame()), data, "Treatment / Site").table.loc["Treatment"]
    means = y.to_numpy().reshape(treatments, sites, samples).mean(axis=2)
    assert row["f"] == approx(scipy.stats.f_oneway(*means).statistic)
    assert (row["df"], row["error_df"]) == (treatments - 1, treatments * (sites - 1))


def test_few_sites_get_the_exact_p_and_fixed_sites_the_residual():
    data = crossed(Treatment=2, Site=4, sample=3)
    y = noise(3, data, ["Treatment", "Site"])
    means = y.to_numpy().reshape(8, 3).mean(axis=1)
    gaps = [abs(means[[*half]].mean() - means.mean()) for half in itertools.combinations(range(8), 4)]
    table = pm.permanova(pdist(y.to_frame()), data, "Treatment / Site").table
    assert table["p"]["Treatment"] == approx(np.mean(np.array(gaps) >= gaps[0] - 1e-12))
    fixed = pm.permanova(pdist(y.to_frame()), data, "Treatment / Site", random="none").table
    within = mean_square(y, data, "Treatment", "Site", "sample", less=[mean_square(y, data, "Treatment", "Site")])
    assert fixed["f"]["Treatment"] == approx(ratio(mean_square(y, data, "Treatment"), within))


def test_sites_with_names_of_their_own_are_seen_to_be_nested():
    data = crossed(Treatment=2, Site=5, sample=3)
    distances = pdist(noise(0, data, ["Treatment", "Site"]).to_frame())
    named = data.assign(Site=data["Treatment"] + data["Site"])
    plus, slash = pm.permanova(distances, named, "Treatment + Site"), pm.permanova(distances, data, "Treatment / Site")
    assert plus.table["f"]["Treatment"] == approx(slash.table["f"]["Treatment"])


@pytest.mark.parametrize("analysis", [pm.permanova, pm.constrained_ordination])
def test_repeated_measures_give_the_split_plot_analysis_of_variance(analysis):
    data = subjects(2, 6, 4)
    y = noise(1, data, "Subject")
    treatment, time = mean_square(y, data, "Treatment"), mean_square(y, data, "Time")
    subject = mean_square(y, data, "Subject", less=[treatment])
    both = mean_square(y, data, "Treatment", "Time", less=[treatment, time])
    residual = mean_square(y, data, "Subject", "Time", less=[treatment, time, subject, both])
    table = analysis(pdist(y.to_frame()), data, "Treatment * Time", strata="Subject", n_permutations=1999).table
    expected = {"Treatment": (treatment, subject), "Time": (time, residual), "Treatment:Time": (both, residual)}
    for name, (term, error) in expected.items():
        assert table["f"][name] == approx(ratio(term, error))
        assert table["p"][name] == approx(scipy.stats.f.sf(ratio(term, error), term[1], error[1]), abs=0.05)


def test_too_few_sites_to_shuffle_are_said_to_be():
    data = crossed(Treatment=2, Site=3, sample=4)
    y = noise(0, data, ["Treatment", "Site"]) + 100 * (data["Treatment"] == "Treatment0")
    test = pm.permanova(pdist(y.to_frame()), data, "Treatment / Site")
    assert test.table["p"]["Treatment"] == approx(0.1)
    assert any("p cannot fall below 0.1" in note for note in test.notes)
    assert not any("could be chance" in str(finding) for finding in describe(test).findings)


@pytest.mark.parametrize(
    "design",
    ["Nested, unequal sites", "Repeated, a fifth lost, a real effect of time", "Mantel, 30% of the pairs missing"],
)
def test_a_true_null_is_seldom_rejected(design):
    p = pd.DataFrame([DESIGNS[design](np.random.default_rng(run)) for run in range(100)])
    assert (p <= 0.05).mean().max() <= 0.1
    assert p.mean().between(0.4, 0.6).all()


def test_dates_are_days():
    rng = np.random.default_rng(0)
    days, distances = rng.permutation(300)[:20], pdist(rng.normal(size=(20, 3)))
    dates = (pd.Timestamp("2024-01-01") + pd.to_timedelta(days, "D")).strftime("%Y-%m-%d")
    data = pd.DataFrame({"Date": dates, "Days": days})
    by_date, by_days = (pm.permanova(distances, data, name).table for name in data)
    assert by_date["f"]["Date"] == approx(by_days["f"]["Days"])


@pytest.mark.parametrize("method", ["pearson", "spearman"])
def test_mantel_leaves_out_missing_pairs(method):
    rng = np.random.default_rng(0)
    points = rng.normal(size=(15, 2))
    first, second = pdist(points), pdist(points + rng.normal(size=(15, 2)))
    second[rng.random(len(second)) < 0.2] = np.nan
    assert pm.mantel(first, second, method=method).r == approx(pd.Series(first).corr(pd.Series(second), method))


def test_the_depth_of_sequencing_is_no_difference_between_groups():
    rng, deep = np.random.default_rng(0), np.repeat([False, True], 10)
    counts = pd.DataFrame([rng.multinomial(9000 if d else 900, rng.dirichlet(np.full(40, 0.2))) for d in deep])
    groups, shares = pd.Series(deep).map(str), counts.div(counts.sum(axis=1), axis=0)
    expected = pm.permanova(pdist(shares, "braycurtis"), groups).table["r2"].iloc[0]
    assert pm.permanova(counts, groups).table["r2"].iloc[0] == approx(expected)
    mapped, same = pm.mds_from_profiles(counts), pm.mds_from_profiles(shares, metric="bray-curtis")
    assert mapped.stress == approx(same.stress)


@needs_cases
def test_the_nested_case():
    counts = pm.dissimilarities(pm.read_table(CASES / "nested_counts.csv"), "bray-curtis")
    row = pm.permanova(counts, pm.read_metadata(CASES / "nested_meta.csv"), "Treatment/Site").table.loc["Treatment"]
    assert (row["f"], row["error_df"], row["p"]) == approx((0.914, 6, 0.543), abs=0.001)


def test_an_axis_is_not_named_for_a_variable_that_barely_follows_it():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"Habitat": np.repeat([*"abc"], 10), "Day": np.tile(np.arange(10.0), 3)})
    table = pd.DataFrame(rng.normal(size=(30, 6)) + 9 * np.repeat(rng.normal(size=(3, 6)), 10, axis=0))
    table[5] += 0.3 * data["Day"]
    fit = pm.constrained_ordination(table, data, "Habitat + Day", method="rda")
    assert fit.arrows.iloc[:, :2].abs().max().max() < 0.2
    axes = fit.plot()
    assert "Day" not in axes.get_xlabel() + axes.get_ylabel()
