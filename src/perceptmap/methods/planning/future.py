"""Simulated studies, each with a truth of its own, tested and mapped as a real one would be."""

import numpy as np
from scipy.spatial.distance import pdist, squareform

from perceptmap.compute import Bools, Floats, child_seeds, generator, run
from perceptmap.methods.panel import PanelStudy
from perceptmap.methods.panel.maps import Mapper
from perceptmap.methods.panel.models import Model
from perceptmap.methods.panel.pair_tests import pair_p_values
from perceptmap.methods.statistics import LEVEL, holm

from .pilot import Pilot

_OVERALL_LEVEL = 0.01  # Beside the pilot's own pair tests, it adds little to the chance of a false promise.
_MAPPED, _N_BOOT = 20, 100  # the studies of each size that get regions, and their replicates


class FutureStudies:
    """Those that a pilot makes plausible. Objects and pairs are in the order of the pilot's own results."""

    def __init__(self, pilot: PanelStudy, n_draws: int, seed: int) -> None:
        self._prepared = pilot._prepared
        self._pilot = Pilot(self._prepared.model())
        self._truths = self._pilot.truths(n_draws, generator(seed, "truths"))
        self._differ = (pilot.overall.pair_tests["p_adjusted"] <= LEVEL).to_numpy()
        # Judges' agreement is the keener test in a small pilot, and the table's size under a halo.
        overall_p = np.fmin(pilot.agreement_p, self._pilot.differences_p(generator(seed, "signs")))
        self.differences_shown = bool(self._differ.any() or overall_p <= _OVERALL_LEVEL)
        self._seeds = child_seeds(seed, "studies", n_draws)

    def pairs_told_apart(self, n_judges: int) -> Bools:
        """(studies, pairs)."""
        order = self._prepared.panel.objects.get_indexer(self._prepared.given.objects)

        def in_order(by_pair: np.ndarray) -> np.ndarray:
            return squareform(squareform(by_pair)[np.ix_(order, order)], checks=False)

        def test(draw: int) -> Bools:
            model, tied = self._model(n_judges, draw), in_order(self._truths.tied[draw]) & ~self._differ
            return holm(np.where(tied, 1.0, in_order(pair_p_values(model, model.weights)))) <= LEVEL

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
            radii = np.where(np.isnan(found.regions.limits), np.inf, _radii(np.nan_to_num(found.regions.shapes)))
            return np.array([radii, radii / np.sqrt(np.nanmean(pdist(found.coordinates) ** 2))])

        medians = np.median(
            run(draw_map, range(len(self._seeds))[:_MAPPED], f"Mapping studies of {n_judges:,}"), axis=0
        )
        return np.where(np.isinf(medians), np.nan, medians)

    def _model(self, n_judges: int, draw: int) -> Model:
        return self._pilot.study(self._truths.tables[draw], n_judges, int(self._seeds[draw]))


def _radii(shapes: Floats) -> Floats:
    """The geometric mean of each region's half-axes. On a map that is a line, it has only one."""
    squares = np.linalg.eigvalsh(shapes)
    spanned = squares >= 1e-12 * squares[:, -1:]
    return np.where(spanned, squares, 1.0).prod(axis=1) ** (0.5 / spanned.sum(axis=1))
