"""The three ways from judges' maps to a consensus, its segments, its regions and its tests."""

from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar, Self

import numpy as np

from ..alignment import best_rotation
from ..alignment.stack import Consensus, Stack, centred, consensus
from ..compute import Bools, Floats, Ints, Seeds
from ..inference import holm
from .answers import Answers
from .pair_tests import blind_segments, map_differences, pair_p_values, profile_differences
from .published import overlap_p_values, plain_regions, published_segments
from .regions import Uncertainty, bootstrap_regions, replicate_maps
from .segments import Segmentation, segment
from .ticks import tick_consensus, tick_replicates


@dataclass(frozen=True)
class Calibrated:
    """The default: whatever was chosen from the data is chosen again in each replicate and test."""

    answers: Answers
    stack: Stack
    whole: Consensus
    seed: int
    by_maps: ClassVar[bool] = True  # whether pairs are tested on the judges' own maps

    @staticmethod
    def align(answers: Answers, stack: Stack, n_dims: int) -> Consensus:
        """The consensus of some judges."""
        return consensus(stack, n_dims)

    @property
    def n_dims(self) -> int:
        """Of the consensus."""
        return self.whole.aligned.shape[2]

    def of(self, judges: Bools) -> Self:
        """For some of the judges."""
        whole = self.whole._replace(aligned=self.whole.aligned[judges])
        return replace(self, answers=self.answers.of(judges), stack=self.stack.of(judges), whole=whole)

    def segments(self, wanted: int | None) -> Segmentation:
        """As many segments as are wanted, or as the recipe finds."""
        return segment(self.answers, self.stack, self.n_dims, wanted, self.seed)

    def centre(self) -> tuple[Floats, Floats]:
        """These judges' consensus, turned to match the whole panel's and NaN where none saw an object; their maps."""
        fit, known = self.align(self.answers, self.stack, self.n_dims), self.answers.seen.any(axis=0)
        own, target, points = centred(fit.points[known]), self.whole.points[known], np.full(fit.points.shape, np.nan)
        points[known] = own @ best_rotation(own, target) + target.mean(axis=0)
        return points, fit.aligned

    def regions(self, labels: Ints, centres: Floats, n_boot: int) -> Uncertainty:
        """For each segment and object."""
        resampler = partial(replicate_maps, self.stack, labels, centres)
        return bootstrap_regions(resampler, self.stack, labels, centres, n_boot, self.seed)

    def p_values(self, labels: Ints, centres: Floats, regions: Uncertainty | None) -> Floats:
        """For each segment and pair: the lesser of the tests that apply, times their number.

        Merging a pair can take away the axis that it defines, and with it the maps' power to tell the two apart.
        Ratings on shared attributes need no axis to be turned by.
        """
        k, by_profile = len(centres), self.answers.kind in ("ratings", "checks")
        if by_profile:
            cube = self.answers.cube.transpose(1, 0, 2)
            cube = cube / (np.nanmax(cube) - np.nanmin(cube))  # Free of units, as the maps are.
            ratings, known = (np.ascontiguousarray(x, float) for x in (np.nan_to_num(cube), ~np.isnan(cube)))

        def differences(pair: Ints, state: Seeds) -> list[Floats]:
            merged, found = blind_segments(self.stack, labels, k, self.n_dims, pair, state)
            parts, weights = [found == g for g in range(k)], self.stack.weights
            on_maps = [map_differences(self.stack, merged, part, pair, self.n_dims) for part in parts if self.by_maps]
            return on_maps + [
                profile_differences(ratings, known, weights * part, pair, self.n_dims) for part in parts if by_profile
            ]

        p = pair_p_values(differences, self.stack, self.seed).reshape(self.by_maps + by_profile, k, -1)
        return (len(p) * np.fmin.reduce(p)).clip(max=1)

    def adjust(self, p: Floats) -> Floats:
        """For their number."""
        return holm(p)


class Ticks(Calibrated):
    """The default for check-all-that-apply, whose answers are averaged as they are."""

    by_maps = False

    @staticmethod
    def align(answers: Answers, stack: Stack, n_dims: int) -> Consensus:
        return tick_consensus(answers.cube, stack.weights, n_dims)

    def regions(self, labels: Ints, centres: Floats, n_boot: int) -> Uncertainty:
        resampler = partial(tick_replicates, self.answers.cube, self.stack.weights, labels, self.n_dims)
        return bootstrap_regions(resampler, self.stack, labels, centres, n_boot, self.seed)


class Published(Calibrated):
    """The paper's: the maps are aligned once, and all else is done on them as they then lie."""

    @staticmethod
    def align(answers: Answers, stack: Stack, n_dims: int) -> Consensus:
        return consensus(stack, n_dims, scale=True)

    def segments(self, wanted: int | None) -> Segmentation:
        return published_segments(self.whole, self.stack.weights, wanted, self.seed)

    def centre(self) -> tuple[Floats, Floats]:
        weights, aligned = self.stack.weights, self.whole.aligned
        bases = (weights @ self.answers.seen)[:, None]
        return np.tensordot(weights, np.nan_to_num(aligned), 1) / np.where(bases > 0, bases, np.nan), aligned

    def regions(self, labels: Ints, centres: Floats, n_boot: int) -> Uncertainty:
        return plain_regions(self.stack, self.whole.aligned, labels, n_boot, self.seed)

    def p_values(self, labels: Ints, centres: Floats, regions: Uncertainty | None) -> Floats:
        unknown = np.full((*centres.shape, self.n_dims), np.nan)
        return np.array([*map(overlap_p_values, centres, regions.covariances if regions else unknown)])

    def adjust(self, p: Floats) -> Floats:
        return p
