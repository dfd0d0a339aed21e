"""Maps of sets of judges, with their regions and tests, under any model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from perceptmap.compute import Bools, Floats, Ints, run
from perceptmap.data import coordinate_frame, dimension_names
from perceptmap.data.pairs import position_of
from perceptmap.methods.procrustes import best_rotation
from perceptmap.methods.procrustes.stack import centred
from perceptmap.methods.statistics import Regions, holm
from perceptmap.methods.statistics.property_fitting import vector_directions

from .contrasts import Contrasts, Side, contrast, tabulated
from .models import Model
from .pair_tests import Members, pair_p_values
from .regions import bootstrap_regions
from .results import ConsensusMap
from .segments import Segments

_NEARLY_TIED, _MOSTLY = 0.5, 4  # ratios: of the next axis's share to the last's, and of regions' squared radii

Uncertainty = tuple[Floats, Floats]  # covariances and limits, by object


@dataclass(frozen=True)
class Mapper:
    """Makes maps that match the whole panel's. Arrays are in canonical order, and results in the user's."""

    model: Model
    canonical_objects: pd.Index
    objects: pd.Index
    attributes: pd.Index  # in canonical order; empty unless judges share them
    n_boot: int

    def map_of(self, model: Model, name: str, total_weight: float) -> ConsensusMap:
        """The map of judges who were not chosen by their answers. Its p-values are not yet adjusted."""
        centre = self.turned(model)
        [regions] = self._regions([model], centre[None], None)
        found = self._map(model, name, total_weight, centre, regions, self._p_values(model, centre, regions))
        return replace(found, regions_on_axes=self._on_axes(model, centre, found))

    def maps_of(self, models: Sequence[Model], names: Sequence[str], segments: Segments) -> list[ConsensusMap]:
        """The maps of segments, which are found afresh in each replicate and for each test."""
        centres, maps = np.array([*map(self.turned, models)]), []
        for g, regions in enumerate(self._regions(models, centres, segments)):
            p = self._p_values(models[g], centres[g], regions, partial(_members, segments, g))
            maps.append(self._map(models[g], names[g], self.model.weights.sum(), centres[g], regions, p))
        return maps

    def untested_map(self, model: Model, name: str) -> ConsensusMap:
        """The map of judges at one end of a continuum. They were chosen by their answers, so it only describes."""
        untested = np.full(len(self._pairs[1]), np.nan)
        found = self._map(model, name, self.model.weights.sum(), self.turned(model), None, untested)
        return replace(found, pair_tests=found.pair_tests.assign(p_adjusted=np.nan))

    def adjusted(self, maps: list[ConsensusMap]) -> list[ConsensusMap]:
        """The maps with all their pair tests as one family, so that 5% bounds any false difference in any of them."""
        rows = self._adjusted(np.array([m.pair_tests["p"].to_numpy() for m in maps]))
        return [replace(m, pair_tests=m.pair_tests.assign(p_adjusted=row)) for m, row in zip(maps, rows)]

    def contrasts(self, models: Sequence[Model], names: Sequence[str]) -> Contrasts:
        """The first of two against the second, or the rest against each of more."""
        everyone = sum(model.weights for model in models)
        sides = [Side(name, *model.compact) for model, name in zip(models, names)]

        def against_the_rest(k: int) -> Any:
            return contrast(Side("the rest", *self.model.refit(everyone - models[k].weights).compact), sides[k])

        found = [contrast(*sides)] if len(sides) == 2 else run(against_the_rest, range(len(sides)))
        return tabulated(found, self.canonical_objects, self.attributes)

    def turned(self, model: Model) -> Floats:
        """A model's map, turned to match the whole panel's."""
        if model is self.model:
            return model.points
        known = ~np.isnan(model.points[:, 0])
        own, target, points = centred(model.points[known]), self.model.points[known], model.points.copy()
        points[known] = own @ best_rotation(own, target) + target.mean(axis=0)
        return points

    def method(self) -> str:
        """How regions were drawn and pairs tested."""
        regions = (
            f"The 95% confidence regions come from {self.n_boot:,} bootstrap samples of judges, each mapped afresh, "
            "with Hotelling's small-sample limit. "
        )
        return (regions if self.n_boot else "") + (
            "Pairs of objects were compared in all dimensions, by an ANOVA-type test over all features, Hotelling's "
            "test along four axes found with the pair merged, and Student's tests of single features, with "
            "Bonferroni's correction over the three and Holm's over all pairs in all maps."
        )

    def _regions(
        self, models: Sequence[Model], centres: Floats, segments: Segments | None
    ) -> Sequence[Uncertainty | None]:
        if not self.n_boot:
            return [None] * len(models)
        weights, assign = (segments.weights, segments.under) if segments else (models[0].weights, None)
        return bootstrap_regions(models, centres, weights, assign, self.n_boot)

    def _on_axes(self, model: Model, centre: Floats, consensus: ConsensusMap) -> Regions | None:
        """Regions with the axes held, if a nearly tied further axis is most of what the others show."""
        if consensus.regions is None or not model.needs_attributes:
            return None
        shares = np.r_[model.explained(model.spectrum.points), 0][centre.shape[1] - 1 :]
        if shares[1] < _NEARLY_TIED * shares[0]:
            return None
        held = replace(model, held=True)
        [parts] = bootstrap_regions([held], centre[None], model.weights, None, min(self.n_boot, 200))
        regions = Regions(consensus.coordinates, *(part[self._order] for part in parts))
        sizes = [np.nansum(np.einsum("iaa->i", own.shapes)) for own in (consensus.regions, regions)]
        return regions if sizes[0] > _MOSTLY * sizes[1] else None

    def _p_values(
        self, model: Model, centre: Floats, regions: Uncertainty | None, members: Members | None = None
    ) -> Floats:
        return pair_p_values(model, self.model.weights if members else model.weights, members)

    def _adjusted(self, p: Floats) -> Floats:
        return holm(p)

    @cached_property
    def _order(self) -> Ints:
        return self.canonical_objects.get_indexer(self.objects)

    @cached_property
    def _pairs(self) -> tuple[dict[str, pd.Index], Ints, Ints]:
        first, second = np.triu_indices(len(self.objects), 1)
        low, high = np.sort([self._order[first], self._order[second]], axis=0)
        return {"object_a": self.objects[first], "object_b": self.objects[second]}, low, high

    def _map(
        self, model: Model, name: str, total: float, centre: Floats, regions: Uncertainty | None, p: Floats
    ) -> ConsensusMap:
        order, (names, low, high), members = self._order, self._pairs, model.weights > 0
        coordinates, count = coordinate_frame(centre[order], self.objects), len(self.attributes)
        means, features = (model.means.observed, model.estimate.values) if count else np.empty((2, len(order), 0))
        directions, r2 = vector_directions(centre, features)
        distances = {
            "distance": np.linalg.norm(centre[low] - centre[high], axis=1),
            "full_distance": model.spectrum.distances[low, high],
        }
        return ConsensusMap(
            name=name,
            n_judges=int(members.sum()),
            share=float(model.weights.sum() / total),
            agreement=model.agreement(),
            coordinates=coordinates,
            explained=pd.Series(model.explained(centre), coordinates.columns, name="explained"),
            bases=pd.Series(model.answers.seen[members].sum(axis=0)[order], self.objects, name="base"),
            regions=Regions(coordinates, *(part[order] for part in regions)) if regions else None,
            pair_tests=pd.DataFrame(names | distances | {"p": p[position_of(low, high, len(order))]}),
            arrows=pd.DataFrame(np.c_[directions, r2], self.attributes, [*dimension_names(centre.shape[1]), "r2"]),
            profiles=pd.DataFrame(means[order] * model.answers.units, self.objects, self.attributes),
        )


def _members(segments: Segments, g: int, first: Ints, second: Ints) -> Bools:
    return segments.blind_to(first, second) == g
