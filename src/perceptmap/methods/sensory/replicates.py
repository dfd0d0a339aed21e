"""Each judge's one-way ANOVA of their replicates: discrimination and repeatability."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy

from perceptmap.compute import Floats

from .scores import Scores, dot, filled, positions, ratio


class OneWayAnova(NamedTuple):
    """Each judge's analysis of variance of objects against replicates. Arrays are (attributes, judges)."""

    between: Floats  # sums of squares
    within: Floats
    rank: Floats  # their degrees of freedom
    dof: Floats
    repeats: Floats  # the harmonic mean number of replicates

    @property
    def error(self) -> Floats:
        """The mean square of the replicates."""
        return ratio(self.within, self.dof)

    @property
    def p(self) -> Floats:
        """Of telling no objects apart."""
        return f_test(self.between, self.rank, self.within, self.dof)[1]

    @property
    def repeatability(self) -> Floats:
        """The intraclass correlation: how well one replicate agrees with another."""
        objects = ratio(self.between, self.rank)
        return ratio(objects - self.error, objects + (self.repeats - 1) * self.error)

    def pooled(self, axis: int, scales: Floats | float = 1.0) -> "OneWayAnova":
        """Added over attributes or judges, with the sums of squares times `scales`."""
        used = self.dof > 0
        sums = [(part * used).sum(axis=axis) for part in (self.between * scales, self.within * scales, *self[2:4])]
        return OneWayAnova._make(
            [*sums, ratio(used.sum(axis=axis), filled(used * ratio(1, self.repeats)).sum(axis=axis))]
        )


def one_way(scores: Scores, replicates: pd.DataFrame) -> OneWayAnova | None:
    """From answers indexed by judge, object and replicate. None if no answer was repeated."""
    judges, objects = positions(scores.judges, replicates.index, 0), positions(scores.objects, replicates.index, 1)
    used, shape = (judges >= 0) & (objects >= 0), scores.values.shape
    values = replicates.reindex(columns=scores.attributes).to_numpy(float, na_value=np.nan)[used].T
    cells = np.ravel_multi_index((np.arange(shape[0])[:, None], judges[used], objects[used]), shape)
    cells, values = cells[~np.isnan(values)], values[~np.isnan(values)]

    def totals(of: Floats | None) -> Floats:
        return 1.0 * np.bincount(cells, of, scores.values.size).reshape(shape)

    counts = totals(None)
    if not (counts > 1).any():
        return None
    means, seen = totals(values) / counts.clip(1), (counts > 0).sum(axis=2)
    levels = filled(ratio(dot(means, counts), counts.sum(axis=2)))
    between = dot((means - levels[..., None]) ** 2, counts)
    within = totals((values - means.ravel()[cells]) ** 2).sum(axis=2)
    rounding = 1e-24 * dot(means**2, counts)
    repeats = ratio(seen, ((counts > 0) / counts.clip(1)).sum(axis=2))
    rank, dof = (seen - 1.0).clip(0), counts.sum(axis=2) - seen
    return OneWayAnova(between * (between > rounding), within * (within > rounding), rank, dof, repeats)


def independent_share(replicates: pd.DataFrame, scales: Floats) -> float:
    """What the attributes are worth together, as a share of so many independent and equally noisy ones (Satterthwaite).

    `scales` are those by which their sums of squares are pooled.
    """
    errors = replicates - replicates.groupby(level=[0, 1], sort=False).transform("mean")
    scaled = filled(errors.to_numpy(float)) * np.sqrt(scales.ravel())
    products = scaled.T @ scaled
    return float(ratio(np.trace(products) ** 2, (products**2).sum() * len(products)))


def f_test(above: Floats, rank: Floats, below: Floats, dof: Floats) -> tuple[Floats, Floats]:
    """F and p from two sums of squares and their degrees of freedom."""
    f = ratio(ratio(above, rank), ratio(np.maximum(below, 1e-12 * above), dof))
    return f, scipy.special.fdtrc(rank, dof, f)
