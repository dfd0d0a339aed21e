"""Consensus maps of sets of judges, with their regions and tests."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..alignment.stack import centred
from ..compute import Bools, Floats, Ints
from ..data import coordinate_frame, dimension_names
from ..factoring import vector_directions
from ..inference import Regions
from ..scaling.principal import square_form
from .answers import mean_answers
from .recipes import Calibrated
from .regions import judge_bases
from .results import ConsensusMap


@dataclass(frozen=True)
class Mapper:
    """Makes maps that match the whole panel's. Arrays are in canonical order, and results in the user's."""

    recipe: Calibrated
    canonical_objects: pd.Index
    objects: pd.Index
    attributes: pd.Index  # in canonical order; empty unless judges share them
    n_boot: int

    def of(self, judges: Bools) -> "Mapper":
        """A mapper for some of the judges."""
        return replace(self, recipe=self.recipe.of(judges))

    def maps(self, labels: Ints, names: list[str], total_weight: float) -> list[ConsensusMap]:
        """A map for each segment of `labels`. Their p-values are not yet adjusted."""
        recipe, k = self.recipe, len(names)
        centres, aligned = zip(*(recipe.of(labels == g).centre() for g in range(k)))
        found = recipe.regions(labels, np.array(centres), self.n_boot) if self.n_boot else None
        p = recipe.p_values(labels, np.array(centres), found)
        order, bases = self.canonical_objects.get_indexer(self.objects), judge_bases(recipe.stack, labels, k)[0]
        maps = []
        for g, name in enumerate(names):
            coordinates, weights = (
                coordinate_frame(centres[g][order], self.objects),
                recipe.stack.weights * (labels == g),
            )
            arrows, profiles = self._attributes(weights, order, coordinates)
            maps.append(
                ConsensusMap(
                    name=name,
                    n_judges=int((labels == g).sum()),
                    share=float(weights.sum() / total_weight),
                    agreement=_agreement(centres[g], aligned[g], weights[labels == g]),
                    coordinates=coordinates,
                    bases=pd.Series(bases[g, order].astype(int), self.objects, name="base"),
                    regions=Regions(coordinates, *(part[g, order] for part in found)) if found else None,
                    pair_tests=self._pair_tests(p[g], order, centres[g]),
                    arrows=arrows,
                    profiles=profiles,
                )
            )
        return maps

    def adjusted(self, maps: list[ConsensusMap]) -> list[ConsensusMap]:
        """The maps with all their pair tests as one family, so that 5% bounds any false difference in any of them."""
        rows = self.recipe.adjust(np.array([m.pair_tests["p"] for m in maps]))
        return [replace(m, pair_tests=m.pair_tests.assign(p_adjusted=row)) for m, row in zip(maps, rows)]

    def _pair_tests(self, p: Floats, order: Ints, points: Floats) -> pd.DataFrame:
        first, second = np.triu_indices(len(order), 1)
        columns = {"object_a": self.objects[first], "object_b": self.objects[second]}
        distances = np.linalg.norm(points[order[first]] - points[order[second]], axis=1)
        return pd.DataFrame(columns | {"distance": distances, "p": square_form(p)[order[first], order[second]]})

    def _attributes(self, weights: Floats, order: Ints, coordinates: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
        means = mean_answers(self.recipe.answers.cube[..., : len(self.attributes)], weights)[order]
        directions, r2 = vector_directions(coordinates.to_numpy(), means)
        columns = [*dimension_names(coordinates.shape[1]), "r2"]
        arrows = pd.DataFrame(np.column_stack([directions, r2]), self.attributes, columns)
        return arrows, pd.DataFrame(means, self.objects, self.attributes)


def _agreement(points: Floats, aligned: Floats, weights: Floats) -> float:
    """The share of the variation in judges' aligned maps that their consensus holds."""
    held, whole = (np.nansum(centred(maps) ** 2, axis=(1, 2)) for maps in (points + 0 * aligned, aligned))
    return float(weights @ held / (weights @ whole))
