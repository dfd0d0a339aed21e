"""Each judge's values for pairs of objects, as a Panel."""

import numpy as np
import pandas as pd

from perceptmap.base import InputError
from perceptmap.compute import Floats, Ints
from perceptmap.data import Panel
from perceptmap.data.panel import check_size
from perceptmap.reading.applying.labels import dropped, renamed
from perceptmap.reading.applying.people import People
from perceptmap.reading.findings import Findings

from .direction import check_direction


def proximity_panel(
    people: People,
    objects: pd.Index,
    where: tuple[Ints, Ints, Ints],
    values: Floats,
    similarity: bool | None,
    findings: Findings,
) -> Panel:
    """From the judge and the two objects of each value. Values for the same pair, in either order, are averaged."""
    check_size(len(people.labels), len(objects), len(objects))
    unwanted = dropped(objects, findings)
    given = ~np.isnan(values) & ~unwanted[where[1]] & ~unwanted[where[2]] & ~people.dropped(findings)[where[0]]
    merged, objects = pd.factorize(renamed(objects, findings))
    judge, a, b, values, n = (
        where[0][given],
        merged[where[1][given]],
        merged[where[2][given]],
        values[given],
        len(objects),
    )
    if not (a != b).any():
        raise InputError("The file holds no value for a pair of different objects.")
    if similarity:
        findings.change(f"Each similarity s was converted to {values.max():g} - s.")
        values = np.where(a == b, 0, values.max() - values)
    elif similarity is None:
        mean = np.full(n * n, np.nan)
        means = pd.Series(values).groupby(np.minimum(a, b) * n + np.maximum(a, b)).mean()
        mean[means.index] = means
        check_direction(mean.reshape(n, n), findings)
    pairs = pd.Series(values).groupby((judge * n + np.minimum(a, b)) * n + np.maximum(a, b)).agg(["mean", "min", "max"])
    if (pairs["max"] - pairs["min"] > 1e-6 * np.abs(values).max()).any():
        findings.change("Averaged the values that a judge gave for the same pair, in either order.")
    judge, a, b = np.unravel_index(pairs.index.to_numpy(), (len(people.labels), n, n))
    cube = np.full((len(people.labels), n, n), np.nan)
    cube[:, np.arange(n), np.arange(n)] = 0
    cube[judge, a, b] = cube[judge, b, a] = pairs["mean"]
    seen = (~np.isnan(cube)).sum(axis=2) > 1
    index = pd.MultiIndex.from_product([people.labels, objects])[seen.ravel()].remove_unused_levels()
    data = pd.DataFrame(cube[seen], index, objects)[index.unique(1)]
    findings.typed_judges = pd.Series(people.typed, people.labels)
    return Panel("dissimilarities", data, people.weights, people.groups, findings.finished(objects), waves=people.waves)
