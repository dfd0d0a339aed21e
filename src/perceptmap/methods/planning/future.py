"""Simulated studies, each with a truth of its own, tested and mapped as a real one would be."""

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform

from perceptmap.compute import Bools, Floats, child_seeds, generator, run
from perceptmap.methods.panel import PanelStudy
from perceptmap.methods.panel.maps import Mapper
from perceptmap.methods.panel.models import Model
from perceptmap.methods.panel.pair_tests import pair_p_values
from perceptmap.methods.statistics import LEVEL, holm

from .pilot import Pilot
from .truth import plausible_truths

_MAPPED, _N_BOOT = 20, 100  # the studies of each size that get regions, and their replicates


class FutureStudies:
    """Those that a pilot makes plausible. Objects and pairs are in the order of the pilot's own results."""

    def __init__(self, pilot: PanelStudy, n_draws: int, seed: int) -> None:
        self._prepared, rng = pilot._prepared, generator(seed, "truths")
        self._pilot = Pilot(self._prepared.model())
        self._truths = plausible_truths(self._pilot.table, self._pilot.errors(n_draws, rng), rng)
        self._seeds = child_seeds(seed, "studies", n_draws)

    def pairs_told_apart(self, n_judges: int) -> Bools:
        """(studies, pairs)."""
        order = self._prepared.panel.objects.get_indexer(self._prepared.given.objects)

        def test(draw: int) -> Bools:
            model = self._model(n_judges, draw)
            p = np.where(self._truths.tied[draw], 1.0, pair_p_values(model, model.weights))
            return squareform(squareform(holm(p) <= LEVEL)[np.ix_(order, order)])

        return np.array(run(test, range(len(self._seeds)), f"Testing studies of {n_judges:,}"))

    def radii(self, n_judges: int) -> Floats:
        """(2, objects): of circles, or spheres, as large as the regions; and those over the objects' typical distance.

        They are medians over the studies, and NaN for an object that has too small a base in most.
        """
        prepared = self._prepared

        def draw_map(draw: int) -> Floats:
            model = self._model(n_judges, draw)
            mapper = Mapper(model, prepared.panel.objects, prepared.given.objects, prepared.attributes, _N_BOOT)
            found = mapper.map_of(model, "", model.weights.sum())
            assert found.regions is not None
            volumes = np.linalg.det(np.nan_to_num(found.regions.shapes)).clip(0)
            radii = np.where(np.isnan(found.regions.limits), np.inf, volumes ** (0.5 / model.options.n_dims))
            return np.array([radii, radii / np.sqrt(np.nanmean(pdist(found.coordinates) ** 2))])

        medians = np.median(run(draw_map, range(len(self._seeds))[:_MAPPED], f"Mapping studies of {n_judges:,}"), axis=0)
        return np.where(np.isinf(medians), np.nan, medians)

    def _model(self, n_judges: int, draw: int) -> Model:
        return self._pilot.study(self._truths.tables[draw], n_judges, int(self._seeds[draw]))
