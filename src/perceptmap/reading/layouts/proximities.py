"""Each judge's values for pairs of objects, as a Panel."""

import numpy as np
import pandas as pd

from ...base import InputError
from ...compute import Floats, Ints
from ...data import Panel
from ...data.panel import check_size
from .people import People


def proximity_panel(
    people: People,
    objects: pd.Index,
    where: tuple[Ints, Ints, Ints],
    values: Floats,
    similarity: bool,
    notes: list[str],
) -> Panel:
    """From the judge and the two objects of each value. Values for the same pair, in either order, are averaged."""
    n = len(objects)
    check_size(len(people.labels), n, n)
    given = ~np.isnan(values)
    if not (given & (where[1] != where[2])).any():
        raise InputError("The file holds no value for a pair of different objects.")
    (judge, a, b), values = (array[given] for array in where), values[given]
    if similarity:
        notes.append(f"Each similarity s was converted to {values.max():g} - s.")
        values = np.where(a == b, 0, values.max() - values)
    means = pd.Series(values).groupby((judge * n + np.minimum(a, b)) * n + np.maximum(a, b)).agg(["mean", "min", "max"])
    if (means["max"] - means["min"] > 1e-6 * np.abs(values).max()).any():
        notes.append("Averaged the values that a judge gave for the same pair, in either order.")
    judge, a, b = np.unravel_index(means.index.to_numpy(), (len(people.labels), n, n))
    cube = np.full((len(people.labels), n, n), np.nan)
    cube[:, np.arange(n), np.arange(n)] = 0
    cube[judge, a, b] = cube[judge, b, a] = means["mean"]
    seen = (~np.isnan(cube)).sum(axis=2) > 1
    index = pd.MultiIndex.from_product([people.labels, objects])[seen.ravel()].remove_unused_levels()
    data = pd.DataFrame(cube[seen], index, objects)[index.unique(1)]
    return Panel("dissimilarities", data, people.weights, people.groups, tuple(notes), waves=people.waves)
