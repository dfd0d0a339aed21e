"""The diagnostics of a map, at their null level and against their definitions."""

import numpy as np
from pytest import approx
from scipy.spatial import procrustes
from scipy.spatial.distance import pdist, squareform

import perceptmap as pm


def test_random_dissimilarities_seldom_beat_their_shuffles():
    fits = [pm.mds(values).diagnostics for values in np.random.default_rng(0).random((20, 28))]
    p = np.array([fit.chance_p for fit in fits])
    assert (p <= 0.05).sum() <= 2 and 0.3 < p.mean() < 0.6
    assert p == approx([(1 + (fit.shuffled_stress <= fit.scree[2] + 1e-4).sum()) / 50 for fit in fits])


def test_stability_is_that_of_maps_fitted_without_each_object():
    rng = np.random.default_rng(1)
    square = squareform(pdist(rng.normal(size=(9, 2))) * rng.uniform(0.85, 1.15, 36))
    fit, squares = pm.mds(square), np.full((9, 9), np.nan)
    points = fit.coordinates.to_numpy()
    for k in range(9):
        rest = np.delete(np.arange(9), k)
        whole, part, _ = procrustes(points[rest], pm.mds(square[np.ix_(rest, rest)]).coordinates)
        squares[k, rest] = ((whole - part) ** 2).sum(axis=1) * 8 * points[rest].var(axis=0).sum()
    share, shifts = fit.stability()
    assert shifts.to_numpy() == approx(np.sqrt(np.nanmean(squares, axis=0)), rel=0.03)
    assert 1 - share == approx(np.nanmean(squares) / points.var(axis=0).sum(), rel=0.03)
