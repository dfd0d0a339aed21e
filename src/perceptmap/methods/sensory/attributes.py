"""Attribute tests (ANOVA, or Cochran's Q for CATA), letters for the pairs, and strengths and weaknesses."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from perceptmap.base import Record
from perceptmap.compute import Bools, Floats
from perceptmap.methods.statistics import LEVEL, holm, two_sided_p
from perceptmap.methods.statistics.letters import compact_letters, tukey_limit

from .anova import TwoWayAnova
from .scores import Scores, dot, filled, passing, ratio

MOST_LETTERED = 40  # objects. More would take more letters than anyone can read.
FEWEST_FOR_SIZE = 3  # attributes, from which to tell an object's size


@dataclass(frozen=True, eq=False)
class AttributeTable(Record):
    """The objects on each attribute, for the whole panel or a part of it. Frames are objects by attributes.

    Attributes
    ----------
    variable, name : str
        What divides the panel ("" for nothing), and which part this is.
    n_judges : int
        How many stand behind it.
    ticks : bool
        Whether means are shares of judges who ticked.
    tests : DataFrame
        By attribute: `statistic` (F against judge by object, or Cochran's Q for ticks), `df`, `p`, `p_adjusted` (Holm).
    means, bases : DataFrame
        The plain weighted means, and how many judges gave each. NaN for a mean of fewer than five.
    letters : DataFrame
        Objects that share no letter differ (Tukey). Empty for an attribute that fails its test, and past 40 objects.
    departures, p_adjusted : DataFrame
        How far each mean is from the objects' average or, for ticks, from what an object that gets as many ticks
        overall would have; and its test, adjusted over the whole table.
    adjusted_means : DataFrame or None
        Where not every judge rated every object: least-squares means, which allow for each judge's level. Letters and
        departures then rest on these.
    """

    variable: str
    name: str
    n_judges: int
    ticks: bool
    tests: pd.DataFrame
    means: pd.DataFrame
    bases: pd.DataFrame
    letters: pd.DataFrame
    departures: pd.DataFrame
    p_adjusted: pd.DataFrame
    adjusted_means: pd.DataFrame | None = None

    @property
    def traits(self) -> pd.DataFrame:
        """The departures that pass their test, and 0 for the rest. Strengths are positive, weaknesses negative."""
        return passing(self.departures, self.p_adjusted)

    @property
    def strengths(self) -> pd.Series:
        """For each object, the attributes on which it is clearly high, the most marked first."""
        return self._marked(1).rename("strengths")

    @property
    def weaknesses(self) -> pd.Series:
        """For each object, the attributes on which it is clearly low, the most marked first."""
        return self._marked(-1).rename("weaknesses")

    def _marked(self, sign: int) -> pd.Series:
        rows, names = sign * self.traits.to_numpy(), self.means.columns.to_numpy()
        found = [names[np.argsort(-row, kind="stable")[: (row > 0).sum()]].tolist() for row in rows]
        return pd.Series(found, self.means.index, dtype=object)


def attribute_table(fit: TwoWayAnova, variable: str = "", name: str = "All judges", parts: int = 1) -> AttributeTable:
    """The table of some judges. With several `parts`, each family of tests gets its share of the 5%."""
    scores, means = fit.scores, fit.reported
    tests, (departures, p) = attribute_tests(fit, parts), _departures(fit, means)

    def frame(values: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(values.T, scores.objects, scores.attributes, values.dtype)

    return AttributeTable(
        variable,
        name,
        len(scores.judges),
        scores.ticks,
        tests,
        frame(fit.observed),
        frame(np.broadcast_to(fit.bases, means.shape).astype(np.int64)),
        frame(letters(fit, tests["p_adjusted"].to_numpy() <= LEVEL, LEVEL / parts)),
        frame(departures),
        frame((holm(p) * parts).clip(max=1)),
        frame(means) if fit.adjusted else None,
    )


def attribute_tests(fit: TwoWayAnova, parts: int = 1) -> pd.DataFrame:
    """Whether the objects differ on each attribute."""
    statistic, rank, p = fit.test
    columns = {"statistic": statistic, "df": rank.astype(np.int64), "p": p, "p_adjusted": (holm(p) * parts).clip(max=1)}
    return pd.DataFrame(columns, fit.scores.attributes, copy=False)


def letters(fit: TwoWayAnova, wanted: Bools, level: float) -> np.ndarray:
    """The compact letter display, (attributes, objects), of the wanted attributes."""
    means = fit.reported
    found = np.full(means.shape, "", object)
    if wanted.any() and means.shape[1] <= MOST_LETTERED:
        gaps = means[:, :, None] - means[:, None]
        variances, dof = _pair_variances(fit, gaps)
        counts, dof = (~np.isnan(means)).sum(axis=1), np.broadcast_to(dof, len(means))
        beyond = gaps**2 - _rounding(means)[:, None, None] ** 2
        for a in np.flatnonzero(wanted & (counts > 1) & (dof >= 1)):
            limit = tukey_limit(int(counts[a]), float(f"{dof[a]:.2g}"), level)
            found[a] = compact_letters(means[a], beyond[a] > limit**2 * variances[a])
    return found


def _pair_variances(fit: TwoWayAnova, gaps: Floats) -> tuple[Floats, Floats | float]:
    """Of each difference, if it were truly 0, and their degrees of freedom.

    Ratings share one error, as in Tukey's test. Ticks are too unequal for that, and get McNemar's variance.
    """
    if not (fit.scores.ticks or fit.monadic):
        return _of_differences(fit.covariance) * fit.error[:, None, None], fit.dof
    inverse_sizes = ratio(1, fit.sizes)
    variances = _of_differences(np.swapaxes(fit.influence, 1, 2) @ fit.influence)
    variances += gaps**2 * (inverse_sizes[:, :, None] + inverse_sizes[:, None]) / 2
    if fit.scores.ticks and not fit.complete:  # A small base without a tick has no variance of its own.
        shares = fit.seen * fit.weights[:, None] * filled(ratio(1, fit.weights @ fit.seen))[:, None]
        ticked = fit.means * fit.sizes
        pooled = ratio(ticked[:, :, None] + ticked[:, None], fit.sizes[:, :, None] + fit.sizes[:, None])
        variances = np.fmax(variances, pooled * (1 - pooled) * _of_differences(np.swapaxes(shares, 1, 2) @ shares))
    return variances, np.inf


def _of_differences(covariance: Floats) -> Floats:
    diagonal = np.einsum("akk->ak", covariance)
    return (diagonal[:, :, None] + diagonal[:, None] - 2 * covariance).clip(0)


def _departures(fit: TwoWayAnova, means: Floats) -> tuple[Floats, Floats]:
    """Each mean less what is expected of it, and p. Its variance is the larger of its own and that of a typical one."""
    known = 1.0 * ~np.isnan(means)
    shares = known / known.sum(axis=1, keepdims=True).clip(1)
    average, moves = dot(filled(means), shares)[:, None], fit.influence @ shares[..., None]
    sizes: Floats = np.ones(means.shape[1])
    if fit.scores.ticks and len(means) >= FEWEST_FOR_SIZE and (total := average[:, 0] @ known).any():
        # An object's size is its ticks as a multiple of an average object's. It has a sampling error too.
        sizes = filled(ratio(filled(means).sum(axis=0), total))
        growth = np.einsum("ajk,ak->jk", fit.influence, known) - sizes * (moves[..., 0].T @ known)
        errors = fit.influence - moves * sizes
        errors -= average[..., None] * (growth * filled(ratio(1, total)))
    else:
        errors = fit.influence - moves
    expected, own = average * sizes, np.einsum("ajk,ajk->ak", errors, errors)
    departures, dof = means - expected, np.asarray(1e6, float)
    if fit.scores.ticks:
        typical = ratio(expected * (1 - expected) * (1 - shares), fit.sizes)
    elif fit.monadic:
        typical = own + ratio(departures**2, fit.sizes)
    else:
        to_average = (fit.covariance @ shares[..., None])[..., 0]
        unit = np.einsum("akk->ak", fit.covariance) - 2 * to_average + dot(to_average, shares)[:, None]
        own, typical = own * ratio(fit.sizes, fit.sizes - 1), unit * fit.error[:, None]
        dof = fit.dof[:, None]
    errors = np.maximum(np.sqrt(np.maximum(own, typical)), _rounding(means)[..., None])
    return departures, two_sided_p(ratio(departures, errors), dof)


def _rounding(means: Floats) -> Floats:
    return 1e-6 * np.fmax.reduce(np.abs(means), axis=-1)


def tables_by(scores: Scores, parts: list[tuple[str, Bools]], variable: str) -> list[AttributeTable]:
    """A table for each named part of the panel."""
    return [attribute_table(TwoWayAnova(scores.of(members)), variable, name, len(parts)) for name, members in parts]
