import numpy as np
import pytest
from pytest import approx
from scipy.spatial.distance import pdist

import perceptmap as pm
from perceptmap.methods.statistics.transformations import TRANSFORMS
from tests.methods.ordination.meadows import PLANTS


@pytest.mark.parametrize("transform", TRANSFORMS)
def test_components_keep_the_distances_of_a_transformation_and_place_new_rows(transform):
    fit = pm.pca(PLANTS, 23 + (transform in ("sqrt", "log", "hellinger")), transform=transform)
    assert pdist(fit.scores) == approx(pm.dissimilarities(PLANTS, transform=transform).values)
    assert fit.transform(PLANTS.iloc[:3, ::-1]).to_numpy() == approx(fit.scores[:3].to_numpy())


def test_aitchisons_distance_ignores_totals_and_the_units_of_parts():
    rng = np.random.default_rng(0)
    parts = rng.lognormal(size=(8, 5))
    scaled = parts * rng.lognormal(size=(8, 1)) * rng.lognormal(size=5)
    assert pm.dissimilarities(scaled, "aitchison").values == approx(pm.dissimilarities(parts, "aitchison").values)
    assert pm.dissimilarities([[1, 1], [1, np.e], [2, 2]], "aitchison").values[0] == approx(0.5**0.5)


def test_zeros_are_replaced_by_the_stated_rule():
    found = pm.dissimilarities(2 * PLANTS.assign(absent=0), "aitchison")
    assert found.values == approx(pm.dissimilarities((2 * PLANTS).where(PLANTS > 0, 1.3), "aitchison").values)
    assert "became 1.3: 65% of the smallest amount" in " ".join(str(pm.classical_mds(found)).split())


def test_negative_parts_are_refused():
    with pytest.raises(pm.InputError, match="negative"):
        pm.pca(PLANTS - 1, transform="clr")
