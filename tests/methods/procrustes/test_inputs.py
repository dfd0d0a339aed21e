import numpy as np
import pandas as pd
import pytest

import perceptmap as pm
from tests.support import D

MAP = pd.DataFrame([[0, 0], [4, 0], [4, 3], [1, 1]], index=[1, 2, "Noise", "Heat"])
RESPELLED = (2 * MAP).set_axis(["1", "2", "noise", "HEAT"]).iloc[::-1]


def test_labels_match_whatever_their_type_or_case():
    fit = pm.procrustes(MAP, RESPELLED)
    assert (len(fit.residuals), round(fit.disparity, 9)) == (4, 0)
    consensus = pm.gpa([MAP, RESPELLED])
    assert (list(consensus.coordinates.index), round(consensus.residual_share, 9)) == (list(MAP.index), 0)


@pytest.mark.parametrize("distances", [D, D.to_numpy(), np.tril(D), pm.read_dissimilarities(D)])
def test_distances_are_not_coordinates(distances):
    with pytest.raises(pm.InputError, match="matrix of distances"):
        pm.procrustes(distances, distances)
    with pytest.raises(pm.InputError, match="matrix of distances"):
        pm.gpa([distances, distances])
