"""MDSvarext: a map for each judge, and their consensus by generalized Procrustes analysis."""

from collections import Counter
from functools import cached_property
from typing import ClassVar

import numpy as np

from perceptmap.base import counted, listed
from perceptmap.compute import Floats, checkpoint
from perceptmap.methods.procrustes import principal_rotation
from perceptmap.methods.procrustes.kernels import converge
from perceptmap.methods.procrustes.stack import Consensus, Stack, centred, consensus, stacked

from .compromise import MeanSquares, OfDistances
from .interface import Spectrum
from .judge_maps import JudgeMaps, judge_maps, randomly_turned

_FITS = {
    "ordinal": "by nonmetric scaling (Kruskal 1964; {ties} approach to ties)",
    "as given": "exactly, in as many dimensions as they span",
    "pooled": "exactly, as part of a pooled fit, having too few objects for a map of their own",
    "robust": "by robust scaling",
}


class Procrustes(OfDistances):
    """Maps of equal size, turned to their mean."""

    published: ClassVar[bool] = False
    jumps = True

    @cached_property
    def judge_maps(self) -> JudgeMaps:
        """Each judge's own."""
        if self.origin:
            return self.origin.judge_maps
        how = self.options
        return judge_maps(self.answers, how.n_dims, how.level, how.ties, how.seed, published=self.published)

    @cached_property
    def _stack(self) -> Stack:
        if self.origin:
            return self.origin._stack
        return stacked(randomly_turned(self.judge_maps.points, self.options.seed), self.answers.weights)

    @cached_property
    def alignment(self) -> Consensus:
        """Of the judges who have a weight, on its principal axes."""
        if self.origin and self.published:
            return self.origin.alignment
        members = self.weights > 0
        stack = self._stack.of(members)._replace(weights=self.weights[members] / self.weights[members].mean())
        fit = consensus(stack, self.options.n_dims, scale=self.published)
        frame = principal_rotation(centred(fit.points[self._data.placed]))
        return fit._replace(points=fit.points @ frame, aligned=fit.aligned @ frame)

    @cached_property
    def _data(self) -> MeanSquares:
        """In the units of a judge's map, whose sum of squares is 1 if it has every object."""
        return MeanSquares(self.answers.distances**2 / (self.answers.cube.shape[1] - 1) * 2, self.weights)

    @cached_property
    def spectrum(self) -> Spectrum:
        return self._data.spectrum(self.alignment.points)

    def agreement(self) -> float:
        """The share of the variation in the judges' aligned maps that their consensus holds."""
        aligned, points = self.alignment.aligned, np.nan_to_num(self.points)
        weights = self.weights if len(aligned) == len(self.weights) else self.weights[self.weights > 0]
        held, whole = (np.nansum(centred(maps) ** 2, axis=(1, 2)) for maps in (points + 0 * aligned, aligned))
        return float(weights @ held / (weights @ whole))

    def replicates(self, draws: Floats) -> Floats:
        """Each is aligned afresh, from the classical map of its own mean distances."""
        used, n_dims = np.asarray(draws.any(axis=0)), self.options.n_dims
        stack, maps = self._stack.of(used), np.ascontiguousarray(self._data.maps(draws, n_dims))
        rotations, unscaled = np.empty((stack.maps.shape[1], n_dims, used.sum())), np.empty(0)
        for weights, points in zip(np.ascontiguousarray(draws[:, used]), maps):
            checkpoint()
            converge(stack.maps, stack.seen, weights, unscaled, 1e-7, points, rotations)
        return np.where((draws @ self.answers.compared)[..., None] > 0, maps, np.nan)

    def method(self) -> str:
        maps = self.judge_maps
        fits = listed(
            _FITS.get(fit, "by {fit} scaling").format(fit=fit, ties=self.options.ties) + f" for {counted(n, 'judge')}"
            for fit, n in Counter(maps.fits).most_common()
        )
        stress = maps.stress[~np.isnan(maps.stress)]
        fitted = f", each from its classical solution; stress-1 averaged {stress.mean():.3f}" if len(stress) else ""
        return (
            "The analysis was MDSvarext (Cardoso-Junior and Scarpel 2012), "
            f"{'as published' if self.published else 'with calibrated inference'}. {self._dissimilarity()} "
            f"Dissimilarities were mapped {fits}{fitted}. The maps were aligned in {self.options.n_dims} dimensions by "
            f"generalized Procrustes analysis (Gower 1975) {'with scaling' if self.published else 'at equal size'}."
        )


class Published(Procrustes):
    """The paper's: maps are scaled and aligned once, and any part of the panel is their mean as they then lie."""

    published = True

    @cached_property
    def spectrum(self) -> Spectrum:
        bases = (self.weights @ self.answers.compared).clip(1e-300)[:, None]
        return self._data.spectrum(np.tensordot(self.weights, np.nan_to_num(self.alignment.aligned), 1) / bases)
