from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import perceptmap as pm
from perceptmap.methods.liking.importance import importance, relative_weights
from perceptmap.methods.sensory.scores import scores_of

AMONG, SLOPES = 0.5 * np.eye(4) + 0.5, np.array([0.6, 0.3, 0.0, 0.0])  # A halo joins all four attributes.


def by_definition(x, y):
    """Johnson (2000), from the singular value decomposition of the data."""
    x, y = (x - x.mean(0)) / np.linalg.norm(x - x.mean(0), axis=0), (y - y.mean()) / np.linalg.norm(y - y.mean())
    left, _, right = np.linalg.svd(x, full_matrices=False)
    nearest = left @ right
    return (x.T @ nearest) ** 2 @ (nearest.T @ y) ** 2


def study(seed, judges=80, objects=6):
    rng = np.random.default_rng(seed)
    x = rng.multivariate_normal(np.zeros(4), AMONG, (judges, objects))
    y = x @ SLOPES + 0.7 * rng.normal(size=(judges, objects))
    level = 2 * rng.normal(size=(judges, 1))  # Some people score everything high.
    panel = pm.Panel.from_array(x + level[..., None])
    return replace(panel, liking=pd.Series((y + level).ravel(), panel.data.index)), x, y


def found(panel, monadic=False):
    scores = scores_of(panel)
    return importance(scores.values, scores.holding(panel.liking), monadic, 1)


def test_shares_are_johnsons_within_judges():
    panel, x, y = study(0)
    liking = pm.analyze_panel(panel, n_boot=0, screen=False).liking
    weights = by_definition((x - x.mean(1, keepdims=True)).reshape(-1, 4), (y - y.mean(1, keepdims=True)).ravel())
    assert liking.drivers["importance"].to_numpy() == pytest.approx(weights / weights.sum())
    assert liking.explained == pytest.approx(weights.sum())


def test_people_who_each_rate_one_brand_are_pooled():
    panel, _, _ = study(0, judges=300, objects=1)
    weights = by_definition(panel.data.to_numpy(), panel.liking.to_numpy())
    assert found(panel, monadic=True).shares == pytest.approx(weights / weights.sum())


def test_a_weight_of_two_is_two_people():
    panel, _, _ = study(0, judges=30)
    cube, liking, twice = panel.cube(), panel.liking.to_numpy().reshape(30, -1), np.r_[:30, :10]
    doubled = pm.Panel.from_array(cube[twice])
    doubled = replace(doubled, liking=pd.Series(liking[twice].ravel(), doubled.data.index))
    weighted = replace(panel, weights=pd.Series(np.bincount(twice)))
    assert found(weighted).shares == pytest.approx(found(doubled).shares)


def true_shares():
    weights = relative_weights(AMONG, AMONG @ SLOPES)
    return weights / weights.sum()


def test_intervals_cover_the_true_shares():
    fits = [found(study(seed)[0]) for seed in range(60)]
    assert 0.89 <= np.mean([(fit.low <= true_shares()) & (true_shares() <= fit.high) for fit in fits]) <= 0.985


def test_gaps_cost_an_attribute_none_of_its_share():
    panel, _, _ = study(0, judges=3000)
    data = panel.data.copy()
    data.loc[data.index.isin(range(1500), "judge"), 0] = np.nan
    assert found(replace(panel, data=data)).shares == pytest.approx(true_shares(), abs=0.02)


def test_an_attribute_asked_twice_shares_with_its_twin():
    panel, _, _ = study(0)
    shares = found(replace(panel, data=panel.data.assign(twin=panel.data[0], constant=3.0))).shares
    assert shares[0] == pytest.approx(shares[4]) and shares[5] == 0 and shares.sum() == pytest.approx(1)
