import numpy as np
import pandas as pd
import pytest
from scipy.spatial import procrustes
from scipy.spatial.distance import cdist

from perceptmap import InputError
from perceptmap.methods.mds.nonmetric_factoring import nonmetric_factoring
from perceptmap.methods.pca.analysis import pca

RNG = np.random.default_rng(0)
PLACES = RNG.uniform(size=(16, 2))
CORRELATIONS = pd.DataFrame(np.exp(-3 * cdist(PLACES, PLACES)), list("abcdefghijklmnop"), list("abcdefghijklmnop"))
TABLE = pd.DataFrame(RNG.multivariate_normal(np.zeros(16), CORRELATIONS, 4000), columns=CORRELATIONS.columns)


def misfit(fit):
    return procrustes(PLACES, fit.coordinates)[2]


def test_two_dimensions_hold_what_components_need_many_for():
    assert pca(CORRELATIONS).explained.sum() < 0.6
    for matrix in (CORRELATIONS, 1 - CORRELATIONS):
        fit = nonmetric_factoring(matrix)
        assert fit.stress < 1e-3
        assert misfit(fit) < 0.005


@pytest.mark.parametrize("association", ["correlation", "spearman", "covariance", "cross-products", "distance"])
def test_every_association_finds_the_planted_variables(association):
    fit = nonmetric_factoring(TABLE.assign(same=1), association=association)
    assert misfit(fit) < 0.03
    assert "'same'" in fit.notes[0]


def test_objects_are_mapped_whatever_the_units():
    standard = (PLACES - PLACES.mean(axis=0)) / PLACES.std(axis=0)
    assert procrustes(standard, nonmetric_factoring(PLACES * [1, 1e4], by="objects").coordinates)[2] < 0.005


def test_a_flat_profile_is_named():
    with pytest.raises(InputError, match="'1' is the same"):
        nonmetric_factoring([[1, 2, 3], [2, 2, 2], [3, 1, 2], [1, 5, 2]], by="objects", association="correlation")
