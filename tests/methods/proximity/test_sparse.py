import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

import perceptmap as pm
from perceptmap.methods.proximity import sparse

SCIPY = {"bray-curtis": "braycurtis", "manhattan": "cityblock", "jensen-shannon": "jensenshannon"}


@pytest.mark.parametrize("metric", [*SCIPY, "euclidean", "sqeuclidean", "canberra", "cosine"])
def test_skipping_zeros_gives_scipys_values(metric, monkeypatch):
    rng, calls = np.random.default_rng(0), []
    amounts = rng.lognormal(size=(150, 90)) * (rng.random((150, 90)) < 0.15)
    amounts[1] = amounts[0]
    if metric not in ("bray-curtis", "jensen-shannon"):
        amounts *= rng.choice([-1, 1], 90)
    kernel = sparse.summed_terms
    monkeypatch.setattr(sparse, "_LEAST_WORK", 0)
    monkeypatch.setattr(sparse, "summed_terms", lambda *given, **named: calls.append(1) or kernel(*given, **named))
    found = pm.dissimilarities(pd.DataFrame(amounts), metric=metric, standardize=False).values
    assert calls and found[0] == 0
    np.testing.assert_allclose(found[1:], pdist(amounts, SCIPY.get(metric, metric))[1:], rtol=1e-11)
