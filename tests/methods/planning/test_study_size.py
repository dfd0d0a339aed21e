"""Plans from pilots, against studies that are drawn from the same known truth."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import perceptmap as pm
from perceptmap.methods.planning.future import FutureStudies
from perceptmap.methods.planning.size import forecast
from perceptmap.methods.planning.truth import plausible_truths

ANSWERS = {
    "ratings": lambda scores: scores,
    "checks": lambda scores: 1.0 * (scores > 0.5),
    "free-choice": lambda scores: scores[..., :3],
    "coordinates": lambda scores: scores[..., :2],
    "sorting": lambda scores: (scores[..., :1] > 0) + 2.0 * (scores[..., 1:2] > 0),
    "dissimilarities": lambda scores: np.linalg.norm(scores[:, :, None, :3] - scores[:, None, :, :3], axis=3),
}
MEANS = np.random.default_rng(0).normal(size=(6, 10))


def panel(means, n_judges, seed=0, kind="ratings", halo=0.0):
    rng = np.random.default_rng(seed)
    errors = rng.normal(size=(n_judges, *means.shape)) + halo * rng.normal(size=(n_judges, len(means), 1))
    return pm.Panel.from_array(ANSWERS[kind](means + errors), kind)


def study(panel, n_boot=0, **options):
    return pm.analyze_panel(panel, segments=1, n_boot=n_boot, screen=False, **options)


def share_apart(panel):
    return (study(panel).overall.pair_tests["p_adjusted"] <= 0.05).mean()


@pytest.mark.parametrize(
    ("kind", "spread", "halo"),
    [("ratings", 0.17, 0), ("ratings", 0.33, 3), ("checks", 0.27, 0), ("coordinates", 0.9, 0), ("sorting", 1, 0)],
)
def test_pilots_predict_fresh_studies(kind, spread, halo):
    found = [share_apart(panel(MEANS * spread, 60, seed, kind, halo)) for seed in range(100, 120)]
    plans = [FutureStudies(study(panel(MEANS * spread, 40, seed, kind, halo)), 4, seed) for seed in range(16)]
    predicted = [plan.pairs_told_apart(60).mean() * plan.differences_shown for plan in plans]
    assert 0.3 < np.mean(found) < 0.95
    assert np.mean(predicted) == pytest.approx(np.mean(found), abs=0.2)


@pytest.mark.parametrize("kind", ANSWERS)
def test_a_pilot_without_differences_promises_none(kind):
    plan = forecast(study(panel(MEANS * 0, 12, kind=kind)), 50, n_draws=10, seed=1)
    assert not plan.pairs.any(axis=None) and plan.sizes.loc[50, "pairs"] == 0
    assert "no size of study can be promised" in " ".join(repr(plan).split())


def test_the_noise_is_taken_out_of_the_differences():
    rng = np.random.default_rng(0)
    true = np.outer(rng.normal(size=12), rng.normal(size=30))
    seen, errors = true + rng.normal(size=true.shape), rng.normal(size=(50, *true.shape))
    drawn = plausible_truths(seen, np.array(True), errors, rng).tables
    assert (seen**2).sum() > 1.5 * (true**2).sum()
    assert (drawn**2).sum() / 50 == pytest.approx((true**2).sum(), rel=0.25)


def test_one_pair_has_the_power_of_a_paired_t_test():
    liking = pd.DataFrame({"judge": np.repeat(range(400), 2), "product": ["a", "b"] * 400})
    gaps = stats.zscore(np.random.default_rng(0).normal(size=400)) + 0.5
    liking["liking"] = 5 + np.c_[gaps, -gaps].ravel() / 2
    power = stats.nct.sf(stats.t.isf(0.025, 19), 19, 0.5 * np.sqrt(20))
    assert pm.study_size(liking, 20, n_draws=300)["pairs"].item() == pytest.approx(power, abs=0.08)


@pytest.mark.parametrize("kind", ["ratings", "coordinates"])
def test_copies_of_an_object_are_not_promised_to_a_large_study(kind):
    corners = 4 * np.eye(3, 10)[[0, 1, 2, 0, 1, 2]]
    chances = pm.study_size(study(panel(corners, 20, kind=kind)), 400, by="pair", n_draws=20)[400]
    copies = [(0, 3), (1, 4), (2, 5)]
    assert chances[copies].mean() < 0.35 and chances.drop(copies).min() == 1


def test_regions_are_as_large_as_a_real_study_draws_them():
    real = study(panel(MEANS * 0.7, 100, seed=5), n_boot=500).overall.regions
    plan = forecast(study(panel(MEANS * 0.7, 25)), [25, 100], n_draws=10, seed=1)
    assert plan.sizes.loc[100, "radius"] == pytest.approx((np.linalg.det(real.shapes) ** 0.25).mean(), rel=0.25)
    assert 1.7 < plan.sizes.loc[25, "radius"] / plan.sizes.loc[100, "radius"] < 2.6


def test_labels_decide_and_not_order_threads_or_the_other_sizes():
    pilot = panel(MEANS * 0.3, 20)
    one = forecast(pilot, [10, 30], n_draws=10, seed=1, n_jobs=1)
    other = forecast(replace(pilot, data=pilot.data.iloc[::-1, ::-1]), 30, n_draws=10, seed=1, n_jobs=2)
    pd.testing.assert_series_equal(one.pairs[30], other.pairs[30].swaplevel().sort_index(), check_names=False)
    pd.testing.assert_series_equal(one.regions[30], other.regions[30].sort_index())
    assert one.sizes["pairs"].tolist() == pytest.approx(one.pairs.mean().tolist())


def test_judges_who_agree_exactly_tell_all_pairs_apart():
    assert pm.study_size(MEANS + np.zeros((6, 6, 10)), 10, n_draws=10)["pairs"].item() == 1


def test_an_object_that_too_few_saw_is_not_planned_for():
    cube = panel(MEANS, 12).cube()
    cube[3:, 0] = np.nan
    plan = forecast(study(pm.Panel.from_array(cube), min_base=0), 60, n_draws=10, seed=1)
    assert plan.pairs.loc[0, 60].isna().all() and plan.sizes.loc[60, "n_pairs"] == 10
    assert "Too few of the pilot's judges saw '0'" in plan.notes[-1]


@pytest.mark.parametrize(
    ("n_judges", "options", "message"),
    [
        (4, {}, "A pilot needs 5 usable judges"),
        (8, {"judges": [30, 4]}, "judges must be a whole number from 5"),
        (8, {"judges": "30"}, "judges must be a whole number"),
        (8, {"judges": []}, "from 1 to 50 sizes"),
        (8, {"by": "brand"}, "by must be one of"),
    ],
)
def test_what_cannot_be_planned_is_refused(n_judges, options, message):
    with pytest.raises(pm.InputError, match=message):
        pm.study_size(panel(MEANS, n_judges), **options)
