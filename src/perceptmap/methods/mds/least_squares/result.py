"""The result of least-squares MDS, with its Shepard diagram and diagnostics."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from perceptmap.base import InputError, Record, Result
from perceptmap.compute import Floats, Ints, generator
from perceptmap.data import TableLike, coordinate_frame
from perceptmap.methods.mds.collapse import collapsed
from perceptmap.methods.mds.engine import Stopping, solve
from perceptmap.methods.mds.inputs import new_objects, sammon_weights
from perceptmap.methods.mds.robust import gross_errors
from perceptmap.methods.procrustes import procrustes
from perceptmap.methods.statistics import permutation_p
from perceptmap.methods.statistics.property_fitting import fit_vectors

from . import refits
from .model import Model
from .placement import place, targets, transformation


@dataclass(frozen=True, eq=False)
class FittedPairs:
    """Some pairs of objects, by position, and what was asked of the map for each."""

    first: Ints
    second: Ints
    dissimilarities: Floats
    disparities: Floats
    weights: Floats | None

    def frame(self, coordinates: pd.DataFrame) -> pd.DataFrame:
        """The known pairs as a labelled table, with their distances on a map."""
        points = coordinates.to_numpy()
        distances = np.linalg.norm(points[self.first] - points[self.second], axis=1)
        columns = {
            "object_a": coordinates.index[self.first],
            "object_b": coordinates.index[self.second],
            "dissimilarity": self.dissimilarities,
            "disparity": self.disparities,
            "distance": distances,
            "residual": self.disparities - distances,
        }
        return pd.DataFrame(columns)[~np.isnan(self.dissimilarities)].reset_index(drop=True)


class Stability(NamedTuple):
    """How well a map holds when each object in turn is left out."""

    share: float  # of the refitted maps' variation that the map holds: 1 is perfectly stable
    shifts: pd.Series  # each object's root mean square move, in the map's units


@dataclass(frozen=True, eq=False)
class MdsDiagnostics(Record):
    """What the report of a map says of how far to trust it. A map of very few objects has `sstress` alone.

    Attributes
    ----------
    scree, shuffled_stress
        As `MdsFit.scree` and `MdsFit.random_stress` give them.
    chance_p
        How often shuffled dissimilarities are fitted as well as the real ones.
    stability, shifts
        The parts of `MdsFit.stability`.
    """

    sstress: float
    scree: pd.Series | None = None
    shuffled_stress: pd.Series | None = None
    chance_p: float = np.nan
    stability: float = np.nan
    shifts: pd.Series | None = None


@dataclass(frozen=True, eq=False, repr=False)
class MdsFit(Result):
    """A map, in the units of the dissimilarities.

    Attributes
    ----------
    stress
        Kruskal's stress-1 of `coordinates`.
    converged
        False if the best run stopped at the limit of steps.
    n_starts, n_repeats
        How many starts were run, and how many of them ended at the best fit.
    object_errors
        Each object's mean weighted squared residual. See `stress_per_object`.
    sample, sampled
        All pairs among `sample`, the positions of up to 200 objects. The diagnostics that need the data use them.
    worst
        The pairs, of all, that fit worst. See `worst_pairs`.
    vectors
        Outside variables, after `with_vectors`.
    """

    coordinates: pd.DataFrame
    stress: float
    converged: bool
    n_starts: int
    n_repeats: int
    object_errors: Floats
    sample: Ints
    sampled: FittedPairs
    worst: FittedPairs
    settings: Mapping[str, Any]
    notes: tuple[str, ...]
    vectors: pd.DataFrame | None = None

    @property
    def residuals(self) -> pd.DataFrame:
        """The data of the Shepard diagram: dissimilarity, disparity, distance and residual for each sampled pair."""
        return self.sampled.frame(self.coordinates)

    @property
    def worst_pairs(self) -> pd.DataFrame:
        """The twenty pairs that add most to stress, worst first."""
        return self.worst.frame(self.coordinates)

    @property
    def stress_per_object(self) -> pd.Series:
        """Percentages that add to 100."""
        shares = 100 * self.object_errors / (np.nansum(self.object_errors) or 1.0)
        return pd.Series(shares, self.coordinates.index, name="stress_percent")

    @property
    def rsq(self) -> float:
        """The squared correlation of disparities and distances, as ALSCAL reports it."""
        pairs = self.residuals
        return float(pairs["disparity"].corr(pairs["distance"]) ** 2) if pairs["disparity"].nunique() > 1 else np.nan

    @property
    def sstress(self) -> float:
        """Young's S-stress, formula 1: stress-1 on squared distances."""
        problems = replace(self._model, squared=True).exact()
        return float(solve(problems, self._points[None], Stopping(max_steps=0)).stress[0])

    @property
    def collapsed(self) -> bool:
        """Whether the fit is near perfect only because points are heaped together."""
        return self.settings["level"] != "ratio" and bool(collapsed(self._model.values, self._points, self.stress))

    @cached_property
    def suspects(self) -> pd.DataFrame:
        """A few gross errors that dominate the fit, as object_a, object_b, given and fitted; usually none.

        For more than 200 objects, these are the worst pairs if they alone make a fifth of the squared error.
        """
        if len(self.sample) == len(self.coordinates):
            at, fitted = gross_errors(self._model.values, self._model.weights, self._points, self.settings["seed"])
            labels, pairs = self.coordinates.index, self.sampled
            columns = {"object_a": labels[pairs.first[at]], "object_b": labels[pairs.second[at]]}
            return pd.DataFrame(columns | {"given": pairs.dissimilarities[at], "fitted": fitted})
        worst = self.worst_pairs.rename(columns={"dissimilarity": "given", "distance": "fitted"})
        shares = worst["residual"] ** 2 / (np.nansum(self.object_errors) * (len(self.coordinates) - 1) / 2 or 1.0)
        dominate = shares.sum() > 0.2 and self.stress > 0.001 and self.worst.weights is None
        return worst.loc[(shares > 0.005) & dominate, ["object_a", "object_b", "given", "fitted"]]

    @cached_property
    def diagnostics(self) -> MdsDiagnostics:
        """The diagnostics that fit the model again. They are computed when first needed, and saved with the map."""
        n, n_dims = self.coordinates.shape
        if n <= n_dims + 2:
            return MdsDiagnostics(self.sstress)
        scree, shuffled = self.scree(), pd.Series(self.random_stress(), name="stress")
        p = float(permutation_p(-scree[n_dims] - 1e-4, -shuffled))  # Stresses within 1e-4 are ties.
        return MdsDiagnostics(self.sstress, scree, shuffled, p, *self.stability())

    def scree(self, max_dims: int = 5) -> pd.Series:
        """The lowest stress-1 by number of dimensions."""
        most = min(max(max_dims, self.coordinates.shape[1]), len(self.sample) - 1)
        stress = refits.stress_by_dimensions(self._model, most, self.settings["seed"])
        if len(self.sample) == len(self.coordinates):
            stress[self.coordinates.shape[1] - 1 :] = stress[self.coordinates.shape[1] - 1 :].clip(max=self.stress)
        return pd.Series(stress, pd.RangeIndex(1, most + 1, name="dimensions"), name="stress")

    def random_stress(self) -> Floats:
        """The stress of 49 maps of the same dissimilarities shuffled among the pairs."""
        return refits.shuffled_stress(self._model, self.settings["seed"])

    def stability(self) -> Stability:
        """The jackknife (after de Leeuw and Meulman 1986)."""
        points = self._points
        squares = np.nanmean(((refits.jackknife(self._model, points) - points) ** 2).sum(axis=2), axis=0)
        shifts = pd.Series(np.sqrt(squares), self.coordinates.index[self.sample], name="shift")
        return Stability(float(1 - squares.mean() / points.var(axis=0).sum()), shifts)

    def place(self, dissimilarities: TableLike) -> pd.DataFrame:
        """Coordinates for new objects, from their dissimilarities (rows) to the map's objects (columns).

        Columns are matched by label, and cells may be empty. The map stays as it is.
        """
        given, n_dims = new_objects(dissimilarities, self.coordinates), self.coordinates.shape[1]
        values = given.to_numpy()
        weights = sammon_weights(values) if self.settings["weights"] == "sammon" else None
        if self.settings["level"] != "ratio":
            values = transformation(self.sampled.dissimilarities, self.sampled.disparities)(values)
        anchors, rng = self.coordinates.to_numpy(), generator(self.settings["seed"], "place")
        unit = anchors.std()
        points = place(targets(np.ascontiguousarray(values / unit), weights), anchors / unit, rng, 4, 200 // n_dims)
        return coordinate_frame(points * unit, given.index)

    def matched_to(self, target: TableLike) -> Self:
        """The same map moved, turned and mirrored, but not resized, to match another."""
        match = procrustes(target, self.coordinates, scale=False, n_permutations=0)
        if match.coordinates.shape != self.coordinates.shape:
            raise InputError("The map to match has more dimensions than this one. Fit this one with as many.")
        vectors = self.vectors
        if vectors is not None:
            vectors = vectors.copy()
            vectors[self.coordinates.columns] = vectors[self.coordinates.columns].to_numpy() @ match.rotation
        note = f"The map was turned to match another on {len(match.residuals):,} shared objects."
        coordinates = coordinate_frame(match.coordinates.to_numpy(), self.coordinates.index)
        return replace(self, coordinates=coordinates, vectors=vectors, notes=(*self.notes, note))

    def with_vectors(self, variables: TableLike, *, n_permutations: int = 999) -> Self:
        """The same fit, with outside variables fitted as arrows. See `fit_vectors`."""
        found = fit_vectors(self.coordinates, variables, n_permutations=n_permutations, seed=self.settings["seed"])
        return replace(self, vectors=found)

    @property
    def _points(self) -> Floats:
        return self.coordinates.to_numpy()[self.sample]

    @property
    def _model(self) -> Model:
        pairs, settings = self.sampled, self.settings
        kind = settings["n_dims"], settings["level"], settings["ties"], settings["loss"] == "sstress"
        return Model(pairs.dissimilarities, pairs.weights, *kind)
