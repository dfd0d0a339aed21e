"""What the reports of tests and constrained maps share."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from perceptmap.base import as_note, counted, listed
from perceptmap.data.metadata import is_categorical
from perceptmap.methods.linear_model.permutation import RESIDUAL
from perceptmap.methods.linear_model.terms import CURVED, TOO_FEW
from perceptmap.methods.ordination.constrained import ConstrainedFit
from perceptmap.methods.ordination.constrained_stress import ConstrainedMdsFit
from perceptmap.methods.ordination.envfit import MOST_GROUPS
from perceptmap.methods.permanova.analysis import Permanova
from perceptmap.methods.statistics import LEVEL
from perceptmap.reporting.model import Caveat, Listing
from perceptmap.reporting.parts import p_value
from perceptmap.reporting.plotting import Map
from perceptmap.reporting.plotting.drawings import Supplement

ERROR_COLUMNS: dict[str, Any] = {
    "headings": {"error": "Tested against", "error_df": "Its df"},
    "formats": {"error_df": "count"},
}
_MOST_TERMS = 8
MOST_NAMED = 40  # Past this many objects, the names of groups and variables are what a reader needs.


def grouped(drawing: Map, groups: pd.Series, factors: pd.DataFrame | None = None, *, hulls: bool = True) -> Map:
    """A map coloured by group, with each group's centroid and hull. Any of the `factors` may set the shapes."""
    known = groups.dropna().astype("category").cat.remove_unused_categories()
    centres = drawing.points.loc[known.index].groupby(known, observed=True).mean()
    members = {str(name): [*known.index[known == name]] for name in centres.index}
    return replace(
        drawing,
        groups=known.reindex(drawing.points.index),
        outlines=members if hulls else {},
        supplements=[Supplement("Centroids", centres, "centroid"), *drawing.supplements],
        unwritten=len(drawing.points) > MOST_NAMED,
        factors=factors,
    )


def factors_of(variables: pd.DataFrame) -> list[pd.Series]:
    """The columns whose groups a map can tell apart."""
    return [column for _, column in variables.items() if is_categorical(column) and column.nunique() <= MOST_GROUPS]


def tested_terms(table: pd.DataFrame) -> pd.DataFrame:
    """A table of terms without the conditions, the errors that the formula lacks, the residual and the total."""
    if "error" in table:
        return table[table["error"].notna()]
    return table.iloc[int(table.index[0] == "Conditions" and pd.isna(table["f"].iloc[0])) : -2]


def term_findings(fit: Permanova | ConstrainedFit) -> list[str]:
    """A sentence for each term. Of many, those that pass come before those that are merely large."""
    terms, lines = tested_terms(fit.table), list[str]()
    doubted, scarce = (_warned_of(fit, words) for words in (CURVED, TOO_FEW))
    chosen = (terms["r2"] + (terms["p"] <= LEVEL)).rank(ascending=False, method="first") <= _MOST_TERMS
    if "error" not in terms:
        terms = terms.assign(error=RESIDUAL, error_df=fit.table["df"].iloc[-2])
    for name, df, r2, f, p, error, error_df in terms[chosen].drop(columns="ss").itertuples():
        against = "" if error == RESIDUAL else f"against {error}, "
        figures = f"{against}F = {f:.2f} with {df} and {error_df:,.0f} df, {p_value(p)}"
        if not df:
            lines.append(f"{name} adds nothing to the other terms.")
        elif np.isnan(p):
            why = "was not tested" if error_df else f"cannot be told from {error}"
            lines.append(f"{name} accounts for {r2:.1%} of the variation, and {why}.")
        elif name in scarce:
            lines.append(
                f"{name} accounts for {r2:.1%} of the variation, but has too few replicates to pass ({figures})."
            )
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


def _warned_of(fit: Permanova | ConstrainedFit, words: str) -> list[str | None]:
    """The terms that have a note which begins with some words."""
    return [note.place.column for note in map(as_note, fit.notes) if note.text.startswith(words) and note.place]


def errors_of(settings: Mapping[str, Any]) -> str:
    """Sentences on the random terms, if there are any, with a space before them."""
    if not (random := settings.get("random")):
        return ""
    return (
        f" {listed(random, len(random))} {'was' if len(random) == 1 else 'were'} random. Each term was tested against "
        "its own error, by shuffling the units of that error whole, within any larger ones (Anderson and ter Braak "
        "2003). Units of unequal size were weighted by their precision."
    )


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
    return Listing("terms", "Tests of the terms", table, note, slide=True, verdicts=None, **ERROR_COLUMNS)


def order_of(settings: Mapping[str, Any]) -> str:
    """What each term was tested after."""
    if settings["by"] == "terms":
        return "Each term was tested after those before it."
    return "Each term was tested after all others but the interactions that contain it."


def shuffled(settings: Mapping[str, Any], *, briefly: bool = False) -> str:
    """999 permutations within Farm. With random terms, what is shuffled differs by term."""
    if random := settings.get("random"):
        return counted(settings["n_permutations"], "permutation") + ("" if briefly else f"; {listed(random)} random")
    strata = settings.get("strata")
    within = "" if strata is None or strata is False else f" within {'strata' if strata is True else strata}"
    return counted(settings["n_permutations"], "permutation") + within
