"""On which objects and attributes two sets of judges differ, be they segments, named groups or waves."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy

from perceptmap.base import FEWEST_PEOPLE, Record
from perceptmap.compute import Bools, Floats, Ints
from perceptmap.methods.statistics import LEVEL, effective_size, holm
from perceptmap.methods.statistics.differences import N_AXES, difference_p, feature_p, moderated

from .models import Model
from .models.interface import Estimate
from .movers import moved_objects

_OBJECTS = 0.7  # the share of the error rate that goes to objects; shifts of all objects get the rest


@dataclass(frozen=True, eq=False)
class Contrasts(Record):
    """Comparisons of a `first` set of judges with a `second`. Any false finding in all of them has a chance of 5%.

    Attributes
    ----------
    objects
        first, second, object; the `size` of its difference, as a share of the objects' typical spread; p, p_adjusted.
        An object differs only by what is its own, and not by what the unchanged objects share.
    attributes
        For each object that differs, the attributes on which it does: first, second, object, attribute, `first_mean`,
        `second_mean`, the `difference` that is its own once judges' levels and any shift of all objects are allowed
        for, p, p_adjusted.
    shifts
        Of the whole category: first, second, attribute, `difference`, p, p_adjusted.
    """

    objects: pd.DataFrame
    attributes: pd.DataFrame
    shifts: pd.DataFrame


class Side(NamedTuple):
    """Some judges, and who each of them is. People who are on both sides of a comparison are paired."""

    name: str
    model: Model
    people: Ints


class Contrast(NamedTuple):
    """One comparison, as arrays."""

    first: Side
    second: Side
    p: Floats  # by object
    sizes: Floats
    anchors: Bools  # the objects that stand for no change
    cells: Floats  # (objects, features): p-values
    shift_p: Floats  # by attribute


def contrast(first: Side, second: Side) -> Contrast:
    """Test each object against what the unchanged objects share."""
    gap = _Gap(first, second, [side.model.estimate for side in (first, second)])
    anchors = gap.testable
    p, sizes, cells = gap.tests(anchors)
    if (landmarks := first.model.estimate.landmarks) is not None:
        p, sizes, anchors = moved_objects(gap, landmarks)
    elif (holm(p) <= LEVEL).any():  # An object that really differs would drag the rest, and so seem to move them.
        middle = min(max(anchors.sum() // 2, 2), anchors.sum() - 1)
        calm = anchors & (sizes <= np.sort(sizes[anchors])[middle])
        anchors = calm | (holm(gap.tests(calm)[0]) > LEVEL)
        p, sizes, cells = gap.tests(anchors)
    shift_p: Floats = np.empty(0)
    if first.model.answers.kind.shared_attributes:
        means = [Estimate(m.values, m.influence, m.sizes) for m in (first.model.means, second.model.means)]
        if means[0].values is not first.model.estimate.values:  # Attributes are reported as rates, not as profiles.
            gap = _Gap(first, second, means)
            cells = gap.tests(anchors)[2]
        shift_p = gap.shift_p(anchors)
    return Contrast(first, second, p, sizes, anchors, cells, shift_p)


def tabulated(found: Sequence[Contrast], objects: pd.Index, attributes: pd.Index) -> Contrasts:
    """The comparisons as one family of tests."""
    names = np.array([(one.first.name, one.second.name) for one in found], object)
    p, shift_p = np.array([one.p for one in found]), np.array([one.shift_p for one in found])
    adjusted = (holm(p) / (_OBJECTS if len(attributes) else 1)).clip(max=1)
    before, after, first_means, second_means = np.empty((4, len(found), len(objects), len(attributes)))
    for k, one in enumerate(found if len(attributes) else ()):
        models = one.first.model, one.second.model
        before[k], after[k] = (model.means.values * model.answers.units for model in models)
        first_means[k], second_means[k] = (model.means.observed * model.answers.units for model in models)
    counted = np.array([one.anchors for one in found])[..., None] & ~np.isnan(after - before)
    shifts = np.where(counted, after - before, 0).sum(axis=1) / counted.sum(axis=1).clip(1)
    cells = np.array([one.cells[:, : len(attributes)] for one in found])
    within = (cells * (~np.isnan(cells)).sum(axis=2, keepdims=True)).clip(adjusted[..., None], 1)

    def table(at: tuple[Ints, ...], labels: dict[str, pd.Index], **columns: Floats) -> pd.DataFrame:
        named = {name: index[positions] for (name, index), positions in zip(labels.items(), at[1:])}
        sides = {"first": names[at[0], 0], "second": names[at[0], 1]}
        return pd.DataFrame(sides | named | {name: values[at] for name, values in columns.items()})

    sizes, own = np.array([one.sizes for one in found]), after - before - shifts[:, None]
    return Contrasts(
        table(np.nonzero(~np.isnan(p)), {"object": objects}, size=sizes, p=p, p_adjusted=adjusted),
        table(
            np.nonzero(within <= LEVEL),
            {"object": objects, "attribute": attributes},
            first_mean=first_means,
            second_mean=second_means,
            difference=own,
            p=cells,
            p_adjusted=within,
        ),
        table(
            np.nonzero(~np.isnan(shift_p)),
            {"attribute": attributes},
            difference=shifts,
            p=shift_p,
            p_adjusted=(holm(shift_p) / (1 - _OBJECTS)).clip(max=1),
        ),
    )


def _partly_answered(sides: Sequence[Side], estimates: Sequence[Estimate]) -> tuple[Floats, Floats]:
    """For each cell that only some of an object's judges answered: a factor for its error, and the share who did.

    A few who happen to agree show too small a variance. So the error is at least that of both sides' pooled variance.
    """
    sizes, variances, shares = [], [], np.ones(estimates[0].values.shape)
    for side, estimate in zip(sides, estimates):
        weights, answers = side.model.weights, side.model.answers
        known = ~np.isnan(answers.cube)
        counts, bases = known[weights > 0].sum(axis=0), answers.seen[weights > 0].sum(axis=0)[:, None]
        shares = np.minimum(shares, (counts - 1).clip(1) / (bases - 1).clip(1))
        sizes.append(effective_size(weights, known.reshape(len(known), -1)).reshape(shares.shape).clip(1))
        variances.append(np.einsum("j,jia,jia->ia", weights**2, estimate.influence, estimate.influence))
    own = variances[0] + variances[1]
    pooled = variances[0] * sizes[0] / sizes[1] + variances[1] * sizes[1] / sizes[0]
    factors = np.sqrt(np.divide(pooled, own, out=np.ones(own.shape), where=(shares < 1) & (pooled > own)))
    return factors, shares


def _at_common_df(gaps: Floats, covariances: Floats, df: Floats, answered: Floats) -> Floats:
    """A cell has its share of the object's degrees of freedom. Its gap shrinks to give the same p at all of them."""
    errors = np.sqrt(np.einsum("kaa->ka", covariances).clip(0))
    rows, columns = cells = np.nonzero((answered < 1) & (errors > 0))
    tails = scipy.special.stdtr((df[rows] * answered[cells]).clip(1), -np.abs(gaps[cells]) / errors[cells])
    shrunk = gaps.copy()
    shrunk[rows, columns] = -np.sign(gaps[cells]) * errors[cells] * scipy.special.stdtrit(df[rows], tails.clip(1e-100))
    return shrunk


class _Gap:
    """The second estimate less the first, with each person's part in its error."""

    def __init__(self, first: Side, second: Side, estimates: list[Estimate]) -> None:
        sides, self._landmarks = (first, second), estimates[0].landmarks
        people = [side.people[side.model.weights > 0] for side in sides]
        everyone = np.union1d(*people)
        bases = np.minimum(*(side.model.answers.seen[side.model.weights > 0].sum(axis=0) for side in sides))
        sizes = np.array([estimate.sizes for estimate in estimates])
        self.testable: Bools = (bases >= FEWEST_PEOPLE) & (sizes.min(axis=0) > 2)
        sizes = sizes.clip(2)
        # The first row is the difference itself, so that whatever is taken out of it is taken out of its error too.
        self._rows = np.zeros((1 + len(everyone), *estimates[0].values.shape))
        parts = self._rows[1:]
        for sign, side, estimate, own, size in zip((-1, 1), sides, estimates, people, sizes):
            counting = side.model.weights > 0
            unbiased = sign * side.model.weights[counting, None] / np.sqrt(1 - 1 / size)
            weighted = estimate.influence[counting]
            weighted *= unbiased[..., None]
            parts[np.searchsorted(everyone, own)] += weighted
        self._answered: Floats = np.ones(estimates[0].values.shape)
        if self._landmarks is None:
            widening, self._answered = _partly_answered(sides, estimates)
            parts *= widening
        gaps = estimates[1].values - estimates[0].values
        self._known = ~np.isnan(gaps) & self.testable[:, None]
        middle = sum(e.values * size[:, None] for e, size in zip(estimates, sizes)) / sizes.sum(axis=0)[:, None]
        self._middle = self._less_shift(np.where(self._known, middle, 0), self.testable)
        unit = np.sqrt((self._middle**2).mean() + np.vdot(parts, parts) / gaps.size) or 1.0
        self._rows[0] = np.nan_to_num(gaps)
        self._rows *= self._known / unit
        self._middle = self._middle / unit
        self._factors = (1 / sizes).sum(axis=0)
        welch = self._factors**2 / (1 / (sizes**2 * (sizes - 1))).sum(axis=0)
        self._df = sizes.min(axis=0) - 1 if len(everyone) < sum(map(len, people)) else welch

    def tests(self, anchors: Bools, margin: float = 0.0) -> tuple[Floats, Floats, Floats]:
        """By object: its p-value for a size beyond the `margin`, that size, and each feature's p-value."""
        rows, counts = self._own(anchors)
        if self._landmarks is not None:  # Distances to an object that moved change too.
            counts = counts & anchors[self._landmarks]
        gaps, parts = rows[0] * counts, rows[1:].transpose(1, 0, 2) * counts[:, None]
        own, both = parts.transpose(0, 2, 1) @ parts, counts[:, :, None] & counts[:, None]
        factors = self._factors[:, None, None] * both
        covariances, df = moderated(
            own, factors * own.sum(axis=0) / factors.sum(axis=0).clip(1e-300), self._df, int(self.testable.sum()) - 1
        )
        axes = np.linalg.eigh(self._middle.T @ self._middle + 1e-6 * own.sum(axis=0))[1][:, -N_AXES:]
        sizes = np.linalg.norm(gaps, axis=1) / np.sqrt((self._middle**2).sum() / max(self.testable.sum(), 1) + 1e-300)
        beyond = gaps * (1 - margin / sizes.clip(1e-300)).clip(0)[:, None]
        tested = _at_common_df(beyond, covariances, df, self._answered)
        p = difference_p(tested, covariances, df, np.broadcast_to(axes, (len(gaps), *axes.shape)))
        return np.where(self.testable, p, np.nan), sizes, feature_p(tested, covariances, df)

    def squares(self, anchors: Bools) -> Floats:
        """Each cell's own difference squared, over its variance. Those of a few judges are steadied by the mean one."""
        rows, counts = self._own(anchors)
        variances = (rows[1:] ** 2).sum(axis=0)
        return counts * rows[0] ** 2 / (variances + variances[counts].mean() / 4 + 1e-300)

    def _own(self, anchors: Bools) -> tuple[Floats, Bools]:
        """The rows less what the anchors share, and the cells that count."""
        rows = self._less_shift(self._rows, anchors)
        if self._landmarks is None:
            rows[0] = self._least_own(rows[0], anchors)
            return rows, self._known
        counts = self._known & (self._landmarks != np.arange(len(anchors))[:, None])
        line = self._less_shift(self._middle, anchors) * counts  # Distances have no common unit.
        fitted = line * anchors[:, None] * anchors[self._landmarks]
        return rows - np.tensordot(rows, fitted / ((fitted**2).sum() + 1e-300), 2)[:, None, None] * line, counts

    def shift_p(self, anchors: Bools) -> Floats:
        """For each feature, the p-value of the anchors' mean difference."""
        shifts = self._rows[:, anchors].sum(axis=1) / self._known[anchors].sum(axis=0).clip(1)
        cells = (self._df[:, None] * np.where(self._known, self._answered, 1)).clip(1)
        df = np.median(cells[anchors], axis=0) if anchors.any() else np.ones(shifts.shape[1])
        return feature_p(shifts[0, :, None], (shifts[1:] ** 2).sum(axis=0)[:, None, None], df)[:, 0]

    def _least_own(self, gaps: Floats, anchors: Bools) -> Floats:
        """A shift may move all objects alike, or each by its variance, which is small near the end of a scale.

        Only what neither explains is an object's own.
        """
        room = np.einsum("jia,jia->ia", self._rows[1:], self._rows[1:]) / self._factors[:, None]
        tilted = self._rows[0] - room * self._rows[0][anchors].sum(axis=0) / room[anchors].sum(axis=0).clip(1e-300)
        return np.median([gaps, tilted, 0 * gaps], axis=0)

    def _less_shift(self, rows: Floats, anchors: Bools) -> Floats:
        shifts = rows[..., anchors, :].sum(axis=-2, keepdims=True) / self._known[anchors].sum(axis=0).clip(1)
        own = rows - shifts
        own *= self._known
        return own
