import numpy as np
import pandas as pd
import pytest
import scipy.stats
from hypothesis import given, settings
from hypothesis import strategies as st

import perceptmap as pm
from perceptmap.methods.statistics.smoothing import smoothed
from perceptmap.methods.statistics.subsamples import Sample, difference_p, levels_of, trend_t

BRANDS, TRAITS = [f"Brand {k}" for k in "ABCDEF"], [f"trait {k}" for k in range(8)]
RATES = np.random.default_rng(0).uniform(0.1, 0.6, (6, 8))


def tracker(rates, people=300, seed=0, returning=False):
    """A row for each person, brand and wave. `rates` are by wave, brand and trait."""
    rng, frames = np.random.default_rng(seed), []
    habits = rng.random((people, *rates.shape[1:]))
    for wave, own in enumerate(rates):
        draws = rng.random(habits.shape)
        ticks = (np.where(rng.random(habits.shape) < 0.8, habits, draws) if returning else draws) < own
        ids = np.arange(people) + (0 if returning else wave * people)
        index = pd.MultiIndex.from_product([ids, BRANDS], names=["respondent", "brand"])
        weights = np.repeat(rng.lognormal(0, 0.3, people), len(BRANDS))
        frame = pd.DataFrame(1 * ticks.reshape(len(index), -1), index, TRAITS).reset_index()
        frames.append(frame.assign(wave=f"2024 W{wave + 1:02}", weight=weights))
    return pd.concat(frames, ignore_index=True)


def tracked(frame, **options):
    return pm.track(pm.read_panel(frame, wave="wave", weight="weight"), screen=False, **options)


def steady(waves):
    return np.tile(RATES, (waves, 1, 1))


def truth_of(rates, trends):
    index = pd.MultiIndex.from_product([trends.index.unique("wave"), BRANDS, TRAITS])
    return pd.Series(rates.ravel(), index).reindex(trends.index)


def test_observed_levels_are_the_weighted_shares():
    frame = tracker(steady(3))
    own = frame[(frame["wave"] == "2024 W02") & (frame["brand"] == "Brand C")]
    row = tracked(frame).trends.loc["2024 W02", "Brand C", "trait 5"]
    assert row["observed"] == pytest.approx(np.average(own["trait 5"], weights=own["weight"]))
    assert row["base"] == 300 and row["low"] < row["smoothed"] < row["high"]


def test_levels_that_never_change_are_as_exact_as_all_waves_together():
    trends = tracked(tracker(rates := steady(10))).trends
    raw, smooth = (((trends[name] - truth_of(rates, trends)) ** 2).mean() for name in ("observed", "smoothed"))
    assert smooth / raw < 0.15


@pytest.mark.parametrize(("wander", "returning"), [(0.0, False), (0.015, False), (0.05, False), (0.0, True)])
def test_intervals_cover_the_truth(wander, returning):
    inside = []
    for seed in range(6):
        rates = (steady(5) + wander * np.random.default_rng(seed).normal(size=(5, 6, 8)).cumsum(axis=0)).clip(
            0.02, 0.98
        )
        trends = tracked(tracker(rates, seed=seed, returning=returning)).trends
        inside.append(truth_of(rates, trends).between(trends["low"], trends["high"]).mean())
    assert 0.9 <= np.mean(inside) <= 0.985


def test_a_sudden_step_shows_at_once():
    rates, shown = steady(8), []
    step = 6 * np.sqrt(RATES[1, 2] * (1 - RATES[1, 2]) / 275)
    rates[-1, 1, 2] += step
    for seed in range(5):
        tracking = tracked(tracker(rates, seed=seed))
        shown.append((tracking.trends["smoothed"]["2024 W08", "Brand B", "trait 2"] - RATES[1, 2]) / step)
    assert np.mean(shown) > 2 / 3
    real = tracking.changes.query("p_adjusted <= 0.05")
    assert set(zip(real["object"], real["attribute"])) == {("Brand B", "trait 2")}


def test_a_slow_drift_is_found_along_all_the_waves():
    rates = steady(16)
    rates[:, 0, 0] += np.linspace(0, 0.12, 16)
    changes = tracked(tracker(rates, seed=1)).changes
    real = changes.query("p_adjusted <= 0.05")
    assert real[["object", "attribute", "since"]].to_numpy().tolist() == [["Brand A", "trait 0", "2024 W01"]]


@pytest.mark.parametrize("returning", [False, True])
def test_changes_keep_their_level(returning):
    p = np.concatenate([tracked(tracker(steady(3), 150, seed, returning)).changes["p"] for seed in range(8)])
    assert 0.015 < np.mean(p <= 0.05) < 0.07


def test_two_equal_samples_get_students_test():
    rng = np.random.default_rng(0)
    first = rng.normal(size=(40, 3))
    second = first[::-1] * -1 + 0.5
    levels = levels_of([Sample(first, np.ones(40)), Sample(second, np.ones(40))])
    assert difference_p(levels, 0, 1) == pytest.approx(scipy.stats.ttest_ind(first, second).pvalue)


def test_the_slope_is_that_of_least_squares():
    noise = np.random.default_rng(0).normal(size=(50, 1))
    levels = levels_of([Sample(noise + shift, np.ones(50)) for shift in (0, 0.1, 0.2, 0.3)])
    error = noise.std(ddof=1) / np.sqrt(50 * 5)  # 5 is the sum of squares of the times
    assert trend_t(levels, np.eye(4)) == pytest.approx([0.1 / error])


@given(st.integers(0, 1000), st.floats(0.01, 1000), st.floats(-1000, 1000), st.booleans())
@settings(max_examples=15, deadline=None, derandomize=True)
def test_smoothing_does_not_depend_on_the_unit(seed, unit, origin, ordered):
    rng = np.random.default_rng(seed)
    answers = rng.normal(size=(4, 20, 6)) + rng.normal(size=(4, 1, 6))
    plain, other = (
        smoothed(levels_of([Sample(wave, np.ones(20)) for wave in own]), ordered)
        for own in (answers, answers * unit + origin)
    )
    assert (np.array(other) - origin) / unit == pytest.approx(np.array(plain), abs=1e-5)


def test_adding_a_wave_keeps_the_orientation():
    circle, directions = (np.exp(2j * np.pi * np.arange(n) / n) for n in (6, 8))  # No axis is clearly the first.
    rates = 0.4 + 0.25 * np.outer(circle, directions).real
    for seed in range(3):
        frame = tracker(np.tile(rates, (5, 1, 1)), 120, seed)
        first = pm.analyze_panel(pm.read_panel(frame[frame["wave"] == "2024 W01"], weight="weight"), n_boot=0)
        for last in range(2, 6):
            later = tracked(frame[frame["wave"] <= f"2024 W{last:02}"]).coordinates
            before = first.overall.coordinates.loc[later.index]
            assert np.vdot(before, later) / np.linalg.norm(before) / np.linalg.norm(later) > 0.95


def test_only_a_brand_that_moved_has_a_path():
    rates = steady(4)
    rates[2:, 0] = RATES[3]
    drawing = next(iter(pm.reporting.describe(tracked(tracker(rates))).sections)).blocks[0].drawing
    places = np.stack([wave.loc[BRANDS].to_numpy() for wave in drawing.paths.values()])
    assert (np.ptp(places, axis=0).max(axis=1) > 0).tolist() == [True, False, False, False, False, False]


def test_another_question_has_trends_and_leaves_the_map_alone():
    frame, other = tracker(steady(3)), tracker(steady(3), seed=1)
    other = other.drop(columns=TRAITS[1:]).rename(columns={"trait 0": "Heard of"})
    other.loc[(other["brand"] == "Brand F") & (other["wave"] == "2024 W01"), "Heard of"] = 0  # It was not yet listed.
    both = tracked(frame, also=pm.read_panel(other, wave="wave", weight="weight"))
    assert both.paths.equals(tracked(frame).paths)
    assert both.measures.loc["Heard of"].to_dict() == {"percent": True, "mapped": False}
    assert both.trends.xs(("Brand F", "Heard of"), level=["object", "attribute"]).index.tolist() == [
        "2024 W02",
        "2024 W03",
    ]
    assert not (both.changes["p_adjusted"] <= 0.05).any()
