"""A panel's map, standardized and turned by varimax."""

import numpy as np
import pytest

import perceptmap as pm
from perceptmap.simulation.panels import Population


def overall(cube, **options):
    return pm.analyze_panel(cube, segments=1, n_boot=0, screen=False, **options).overall


def risks():
    """Four scales of dread and three of the unknown, over hazards on which the two are a little related."""
    rng = np.random.default_rng(0)
    factors = rng.normal(size=(30, 2)) @ [[1, 0.2], [0.2, 1]]
    truth = factors[:, [0, 0, 0, 0, 1, 1, 1]] + 0.2 * rng.normal(size=(30, 7))
    return (truth + 0.5 * rng.normal(size=(20, 30, 7))) * [1, 3, 1, 2, 1, 1, 4]


def test_a_standardized_map_is_the_pca_of_the_correlations_of_the_means():
    means = risks().mean(axis=0)
    values, vectors = np.linalg.eigh(np.corrcoef(means.T))
    found = overall(risks(), standardize=True)
    np.testing.assert_allclose(found.explained, values[:-3:-1] / 7)
    scores = (means - means.mean(axis=0)) / means.std(axis=0) @ vectors[:, -2:]
    assert pm.procrustes(scores, found.coordinates.to_numpy(), n_permutations=0).disparity < 1e-12
    np.testing.assert_allclose(found.profiles, means)


def test_varimax_finds_dread_and_the_unknown_and_keeps_distances():
    plain, turned = (overall(risks(), standardize=True, rotation=rotation) for rotation in (None, "varimax"))
    np.testing.assert_allclose(turned.pair_tests.distance, plain.pair_tests.distance)
    assert turned.explained.sum() == pytest.approx(plain.explained.sum())
    leaning = [np.abs(found.arrows[["dim1", "dim2"]].to_numpy()) for found in (plain, turned)]
    assert leaning[1].argmax(axis=1).tolist() == [0, 0, 0, 0, 1, 1, 1]
    assert leaning[1].min(axis=1).max() < 0.2 < leaning[0].min(axis=1).min()


def test_regions_turn_with_the_map():
    plain, turned = (
        pm.analyze_panel(risks(), segments=1, n_boot=100, rotation=rotation).overall for rotation in (None, "varimax")
    )
    turn = np.linalg.lstsq(plain.coordinates, turned.coordinates, rcond=None)[0]
    np.testing.assert_allclose(turned.regions.shapes, turn.T @ plain.regions.shapes @ turn, atol=1e-9)


@pytest.mark.parametrize("option", [{"standardize": True}, {"rotation": "varimax"}])
def test_both_need_shared_attributes(option):
    with pytest.raises(pm.InputError, match="needs attributes that all judges share"):
        pm.analyze_panel(Population(answers="napping").draw(10), **option)
