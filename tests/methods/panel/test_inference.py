"""Pieces of inference against closed forms."""

import numpy as np
import pytest
from scipy import stats

import perceptmap as pm
from perceptmap.methods.panel.paper import overlap_p_values
from perceptmap.methods.statistics import holm
from tests.support import P


def test_holm():
    np.testing.assert_allclose(holm(np.array([0.04, np.nan, 0.01, 0.03])), [0.06, np.nan, 0.03, 0.06])


def test_two_circles_touch_when_their_radii_add_to_their_distance():
    p = overlap_p_values(np.array([[0, 0], [3.0, 4]]), np.array([np.eye(2), np.eye(2) * 1.5**2]))
    assert p == pytest.approx(stats.chi2.sf((5 / 2.5) ** 2, 2), rel=1e-3)


def test_the_papers_regions_are_the_covariance_of_a_mean():
    maps = P.to_numpy() + 0.3 * np.random.default_rng(0).normal(size=(12, 6, 2))
    study = pm.analyze_panel(pm.Panel.from_array(maps, "coordinates"), preset="paper", segments=1)
    spread = np.stack([np.cov(block.T, ddof=0) for _, block in study.alignment.aligned.groupby("object")]) / 12
    np.testing.assert_allclose(study.overall.regions.covariances, spread, atol=0.05 * spread.max())
    np.testing.assert_allclose(study.overall.regions.limits, stats.chi2.ppf(0.95, 2))


def test_the_drawn_ellipse_is_the_computed_region():
    maps = P.to_numpy() + [0.6, 0.1] * np.random.default_rng(0).normal(size=(12, 6, 2))
    overall = pm.analyze_panel(pm.Panel.from_array(maps, "coordinates"), segments=1).overall
    ax = overall.plot()
    ellipses = [patch for patch in ax.patches if str(patch.get_gid()).startswith("region")]
    outlines = np.array([patch.get_patch_transform().transform(patch.get_path().vertices)[0] for patch in ellipses])
    centres = overall.coordinates.to_numpy()
    assert overall.regions.contains(centres + 0.99 * (outlines - centres)).all()
    assert not overall.regions.contains(centres + 1.01 * (outlines - centres)).any()


@pytest.mark.parametrize(("n_judges", "seen"), [(84, 3), (180, 1), (30, 9)])
def test_pairs_are_tested_nearly_as_sharply_as_by_least_squares_in_normal_noise(n_judges, seen):
    rng = np.random.default_rng(0)
    ratings = np.linspace(0, 3, 9) + rng.normal(size=(n_judges, 9, 2))[..., 0]
    ratings += rng.normal(size=(n_judges, 1)) if seen > 1 else 0
    ratings[rng.random(ratings.shape).argsort(axis=1) >= seen] = np.nan
    judges, objects = np.nonzero(~np.isnan(ratings))
    x, y = np.c_[np.eye(9)[objects], np.eye(n_judges)[judges] * (seen > 1)], ratings[judges, objects]
    inverse, df, (a, b) = np.linalg.pinv(x.T @ x), len(y) - np.linalg.matrix_rank(x), np.triu_indices(9, 1)
    effects = inverse @ x.T @ y
    variances = ((y - x @ effects) ** 2).sum() / df * (inverse[a, a] + inverse[b, b] - 2 * inverse[a, b])
    exact = 2 * stats.t.sf(np.abs(effects[a] - effects[b]) / np.sqrt(variances), df)

    panel = pm.Panel.from_array(ratings[..., None] * [1, 0.5])  # One attribute twice: three tests triple the p-value.
    p = pm.analyze_panel(panel, segments=1, n_boot=0).overall.pair_tests.p / 3
    telling = (exact < 0.01) & (exact > 1e-6)
    assert 0.9 < np.log(p[telling]).sum() / np.log(exact[telling]).sum() < 1.05
