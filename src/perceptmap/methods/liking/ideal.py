"""The ideal product: its profile, its place on a map that it did not shape, and what each object lacks."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from perceptmap.base import FEWEST_PEOPLE, Record
from perceptmap.methods.sensory.scores import Scores, filled, passing, ratio
from perceptmap.methods.statistics import effective_size, holm, two_sided_p


@dataclass(frozen=True, eq=False)
class Ideal(Record):
    """How the judges described their ideal object.

    Attributes
    ----------
    n_judges : int
        How many did.
    profile : Series
        Its mean on each attribute.
    coordinates : DataFrame or None
        One row: its place on the overall map. None if the model has no way to place a profile.
    gaps, p_adjusted : DataFrame
        Objects by attributes: the mean of judges' answers less their own ideal, and its test, adjusted over the table.
    """

    n_judges: int
    profile: pd.Series
    coordinates: pd.DataFrame | None
    gaps: pd.DataFrame
    p_adjusted: pd.DataFrame

    @property
    def distances(self) -> pd.Series:
        """Each object's root mean square gap over all attributes, the nearest first."""
        return (self.gaps**2).mean(axis=1).pow(0.5).sort_values(kind="stable").rename("distance")

    @property
    def clear_gaps(self) -> pd.DataFrame:
        """The gaps that pass their test, and 0 for the rest."""
        return passing(self.gaps, self.p_adjusted)


def ideal_product(
    scores: Scores, ideals: pd.DataFrame, place: Callable[[pd.DataFrame], pd.DataFrame | None]
) -> Ideal | None:
    """From judges' ideals, by attribute. `place` gives profiles their coordinates. None if too few gave an ideal."""
    own = ideals.reindex(index=scores.judges, columns=scores.attributes).to_numpy(float, na_value=np.nan).T
    given, weights, fewest = ~np.isnan(own), scores.weights, min(FEWEST_PEOPLE, len(scores.judges))
    means = ratio(filled(own) @ weights, (given @ weights) * (given.sum(axis=1) >= fewest))
    if np.isnan(means).all():
        return None
    profile = pd.Series(means, scores.attributes, name="Ideal")
    differences = scores.values - own[..., None]
    seen, differences = 1.0 * ~np.isnan(differences), filled(differences)
    totals, sizes = (weights @ seen) * (seen.sum(axis=1) >= fewest), effective_size(weights, seen)
    gaps = ratio(weights @ differences, totals)
    # Ticks get McNemar's variance, which is that under the null. Ratings get the paired t test's.
    spread = differences if scores.ticks else (differences - filled(gaps)[:, None]) * seen
    variances = ratio(weights**2 @ spread**2, totals**2) * (1 if scores.ticks else ratio(sizes, sizes - 1))
    p = two_sided_p(ratio(gaps, np.maximum(np.sqrt(variances), 1e-9 * np.abs(gaps))), sizes - 1)
    frames = (pd.DataFrame(values.T, scores.objects, scores.attributes) for values in (gaps, holm(p)))
    return Ideal(int(given.any(axis=0).sum()), profile, place(profile.to_frame().T), *frames)
