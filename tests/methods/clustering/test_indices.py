import numpy as np
from scipy.spatial.distance import cdist

import perceptmap as pm
from perceptmap.methods.clustering import internal_indices
from tests.support import cases, data_file


@cases("cluster_validation")
def test_agrees_with_clvalid(case):
    x = pm.read_table(data_file(case["data"])).numbers()
    x = (x - x.mean(axis=0)) / x.std(axis=0, ddof=1)
    found = internal_indices(np.array_split(cdist(x, x), 3), np.array(case["values"]["labels"]) - 1)
    expected = [case["values"][name] for name in ("Connectivity", "Dunn", "Silhouette")]
    np.testing.assert_allclose(np.transpose(found), expected, atol=1e-8)


def test_four_points_on_a_line():
    x = np.array([[0.0], [1], [5], [6]])
    (found,) = internal_indices([cdist(x, x)], [np.array([0, 0, 1, 1])])
    np.testing.assert_allclose(found, [4 * (1 / 2 + 1 / 3), 4, (4.5 / 5.5 + 3.5 / 4.5) / 2])
