"""What the reports of tests and constrained maps share."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from perceptmap.base import as_note, counted, listed
from perceptmap.data.metadata import is_categorical
from perceptmap.methods.linear_model.terms import CURVED
from perceptmap.methods.ordination.constrained import ConstrainedFit
from perceptmap.methods.ordination.constrained_stress import ConstrainedMdsFit
from perceptmap.methods.ordination.envfit import MOST_GROUPS
from perceptmap.methods.permanova.analysis import Permanova
from perceptmap.methods.statistics import LEVEL
from perceptmap.reporting.model import Caveat, Listing
from perceptmap.reporting.parts import p_value
from perceptmap.reporting.plotting import Map
from perceptmap.reporting.plotting.drawings import Supplement

_MOST_TERMS = 8
MOST_NAMED = 40  # Past this many objects, the names of groups and variables are what a reader needs.


def grouped(drawing: Map, groups: pd.Series, *, hulls: bool = True) -> Map:
    """A map coloured by group, with each group's centroid and hull."""
    known = groups.dropna().astype("category").cat.remove_unused_categories()
    centres = drawing.points.loc[known.index].groupby(known, observed=True).mean()
    members = {str(name): [*known.index[known == name]] for name in centres.index}
    return replace(
        drawing,
        groups=known.reindex(drawing.points.index),
        outlines=members if hulls else {},
        supplements=[Supplement("Centroids", centres, "centroid"), *drawing.supplements],
        named=drawing.named if len(drawing.points) <= MOST_NAMED else [],
    )


def factors_of(variables: pd.DataFrame) -> list[pd.Series]:
    """The columns whose groups a map can tell apart."""
    return [column for _, column in variables.items() if is_categorical(column) and column.nunique() <= MOST_GROUPS]


def tested_terms(table: pd.DataFrame) -> pd.DataFrame:
    """A table of terms without the conditions, the residual and the total."""
    return table.iloc[int(table.index[0] == "Conditions" and pd.isna(table["f"].iloc[0])) : -2]


def term_findings(fit: Permanova | ConstrainedFit) -> list[str]:
    """A sentence for each term. Of many, those that pass come before those that are merely large."""
    terms, lines = tested_terms(fit.table), list[str]()
    doubted = [note.place.column for note in map(as_note, fit.notes) if note.text.startswith(CURVED) and note.place]
    chosen = (terms["r2"] + (terms["p"] <= LEVEL)).rank(ascending=False, method="first") <= _MOST_TERMS
    for name, df, r2, f, p in terms.loc[chosen, ["df", "r2", "f", "p"]].itertuples():
        figures = f"F = {f:.2f} with {df} and {fit.table['df'].iloc[-2]:,} df, {p_value(p)}"
        if not df:
            lines.append(f"{name} adds nothing to the other terms.")
        elif np.isnan(p):
            within = fit.settings["strata"] if fit.settings["n_permutations"] and np.isfinite(f) else None
            why = "was not tested" if within is None else f"cannot be tested by shuffling within {within}"
            lines.append(f"{name} accounts for {r2:.1%} of the variation, and {why}.")
        elif name in doubted:
            lines.append(
                Caveat(
                    f"{name} may not matter, although it accounts for {r2:.1%} of the variation ({figures}). It could "
                    "be chance once the curved effect of another variable is allowed for, by poly(x, 2) in the formula."
                )
            )
        elif p <= LEVEL:
            lines.append(f"{name} matters: it accounts for {r2:.1%} of the variation ({figures}).")
        else:
            lines.append(f"{name} is not shown to matter: its {r2:.1%} could be chance ({figures}).")
    if len(lines) < len(terms):
        lines.append(f"The table of terms has {len(terms) - len(lines)} more.")
    return lines


def model_of(fit: Permanova | ConstrainedFit | ConstrainedMdsFit) -> str:
    """The formula for a reader, who cannot know what a dot stands for."""
    formula, names = fit.settings["formula"].strip(), [*map(str, fit.variables)]
    if formula == ".":
        return " + ".join(names)
    return formula + (
        f", of the variables {listed(names, len(names))}" if re.search(r"(?<!\w)\.(?!\w)", formula) else ""
    )


def terms_table(table: pd.DataFrame, settings: Mapping[str, Any]) -> Listing:
    """terms.csv"""
    note = f"R² is the share of the total variation. {order_of(settings)}"
    if settings["by"] == "margin":
        note += " By margin the shares need not add to 100%."
    return Listing("terms", "Tests of the terms", table, note, slide=True, verdicts=None)


def order_of(settings: Mapping[str, Any]) -> str:
    """What each term was tested after."""
    if settings["by"] == "terms":
        return "Each term was tested after those before it."
    return "Each term was tested after all others but the interactions that contain it."


def shuffled(settings: Mapping[str, Any]) -> str:
    """999 permutations within Farm."""
    strata = settings.get("strata")
    within = "" if strata is None or strata is False else f" within {'strata' if strata is True else strata}"
    return counted(settings["n_permutations"], "permutation") + within
