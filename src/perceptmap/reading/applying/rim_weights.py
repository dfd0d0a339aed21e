"""Rim weighting, or raking: weights under which the sample has given shares on each of some variables."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from perceptmap.base import FEWEST_PEOPLE, InputError, listed, quoted
from perceptmap.compute import Floats, Ints
from perceptmap.data.labels import match_labels
from perceptmap.reading.cells import number
from perceptmap.reading.options import items
from perceptmap.reading.questions.design import per_unit
from perceptmap.reading.sheets import Sheet

_MOST_ROUNDS, _TOLERANCE = 1000, 1e-9
_HEAVY = 5.0  # times the mean weight


class Rim(NamedTuple):
    """One variable: each person's category, or -1 if they have none, and the share that each category is to have."""

    title: str
    categories: pd.Index
    of_person: Ints
    shares: Floats


def rim_weights(sheet: Sheet, of_row: Ints, start: Floats, waves: pd.Series | None) -> Floats:
    """From the weights at the `start`, to the option `targets`. Each wave is weighted by itself."""
    rims = [_rim(sheet, of_row, name, wanted) for name, wanted in (sheet.options.targets or {}).items()]
    weights = np.zeros(len(start))
    parts = {"": np.arange(len(start))} if waves is None else waves.groupby(waves, observed=True).indices
    for wave, people in parts.items():
        own = [rim._replace(of_person=rim.of_person[people]) for rim in rims]
        weights[people] = _raked(start[people], own, f" in the wave '{wave}'" if wave != "" else "")
    effective = weights.sum() ** 2 / (weights @ weights)
    sheet.findings.scope(f"Rim-weighted to targets for {listed(rim.title for rim in rims)}.")
    said = (
        f"Rim weights run from {weights.min():.2f} to {weights.max():.2f}. They leave an effective base of "
        f"{effective:,.0f} of {len(weights):,}, an efficiency of {effective / len(weights):.0%}."
    )
    (sheet.findings.warn if weights.max() > _HEAVY else sheet.findings.change)(said)
    return weights


def _rim(sheet: Sheet, of_row: Ints, name: str, wanted: Any) -> Rim:
    column = sheet.named(name, "targets")
    title, targets = sheet.label(column), _targets(name, wanted)
    codes, labels = sheet.labels(column)
    category = match_labels(labels, targets.index)
    of_person = per_unit(category[codes] + 1, of_row) - 1
    held = per_unit(np.where(sheet.body.codes[:, column] > 0, codes + 1, 0), of_row)
    counts = np.bincount(held, minlength=len(labels) + 1)[1:]
    if (lacking := (category < 0) & (counts >= FEWEST_PEOPLE)).any():
        raise InputError(
            f"gives '{title}' no share for {quoted(labels[lacking], 12)}. Give every category one.", option="targets"
        )
    if count := int((of_person < 0).sum()):
        sheet.findings.change(f"{count:,} of the people have no target for '{title}', and keep their share.")
    return Rim(title, targets.index, of_person, targets.to_numpy())


def _targets(name: str, wanted: Any) -> pd.Series:
    """From a mapping, or text such as "Female:51,Male:49". They may be shares, percentages or counts."""
    if isinstance(wanted, Mapping | pd.Series):
        pairs = [(str(label), str(share)) for label, share in wanted.items()]
    else:
        pairs = [(label.strip(), share) for label, _, share in (item.rpartition(":") for item in items(wanted))]
    shares = pd.Series([number(share.strip(" %")) for _, share in pairs], [label for label, _ in pairs], float)
    if len(shares) < 2 or not (shares >= 0).all() or not shares.any() or "" in shares or not shares.index.is_unique:
        raise InputError(f"needs a share for each category of '{name}', as in Female:51,Male:49.", option="targets")
    if shares.sum() < 150 and not np.isclose(shares.sum(), (1, 100), rtol=0.025).any():
        raise InputError(f"has shares for '{name}' that add to {shares.sum():g}, not to 1 or 100.", option="targets")
    return shares / shares.sum()


def _raked(start: Floats, rims: list[Rim], where: str) -> Floats:
    """Iterative proportional fitting. The weights average 1."""
    weights = start.astype(float)
    for _ in range(_MOST_ROUNDS):
        worst = 0.0
        for rim in rims:
            totals = np.bincount(rim.of_person + 1, weights, len(rim.shares) + 1)[1:]
            if (empty := (totals == 0) & (rim.shares > 0)).any():
                names = quoted(rim.categories[empty])
                raise InputError(
                    f"gives a share to {names}, which no one has for '{rim.title}'{where}.", option="targets"
                )
            worst = max(worst, np.abs(totals / totals.sum() - rim.shares).max())
            weights *= np.r_[1.0, rim.shares * totals.sum() / totals.clip(1e-300)][rim.of_person + 1]
        if worst < _TOLERANCE:
            return weights / weights.mean()
    raise InputError(
        f"cannot all be met{where}: the categories of {quoted(rim.title for rim in rims)} overlap too much in this "
        "sample. Merge some, or leave a variable out.",
        option="targets",
    )
