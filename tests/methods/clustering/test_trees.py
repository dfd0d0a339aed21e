"""Trees against SciPy's."""

import numpy as np
import pytest
import scipy
from hypothesis import given
from hypothesis import strategies as st

from perceptmap.methods.clustering.methods import LINKAGES
from perceptmap.methods.clustering.trees import linkage

pdist = scipy.spatial.distance.pdist


@pytest.mark.parametrize("method", LINKAGES)
@given(n=st.integers(2, 60), seed=st.integers(0, 1000))
def test_trees_are_those_of_scipy(method, n, seed):
    pairs = pdist(np.random.default_rng(seed).normal(size=(n, 3)))
    assert np.allclose(linkage(pairs.copy(), method), scipy.cluster.hierarchy.linkage(pairs, method))


@pytest.mark.parametrize("method", ["complete", "single"])
def test_ties_are_broken_as_scipy_breaks_them(method):
    pairs = pdist(np.random.default_rng(0).integers(4, size=(80, 3)), "cityblock")
    assert np.array_equal(linkage(pairs.copy(), method), scipy.cluster.hierarchy.linkage(pairs, method))


@pytest.mark.parametrize("method", LINKAGES)
def test_a_weight_is_so_many_copies(method):
    rng = np.random.default_rng(1)
    x, copies = rng.normal(size=(25, 3)), rng.integers(1, 4, 25)
    heights = scipy.cluster.hierarchy.linkage(np.repeat(x, copies, axis=0), method)[-24:, 2]
    assert np.allclose(linkage(pdist(x), method, copies)[:, 2], heights)
