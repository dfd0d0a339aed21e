"""What the reports of tests and constrained maps share."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ....base import counted
from ....data.metadata import is_categorical
from ....explaining.metadata import MOST_GROUPS
from ....inference import LEVEL
from ....plotting import Map
from ....plotting.drawings import Supplement
from ...model import Listing
from ...parts import p_value

MOST_NAMED = 40  # Past this many objects, the names of groups and variables are what a reader needs.


def grouped(drawing: Map, groups: pd.Series, *, hulls: bool = True, shapes: Any = None) -> Map:
    """A map coloured by group, with each group's centroid, and its hull or a region of these `shapes`."""
    known = groups.dropna().astype("category").cat.remove_unused_categories()
    centres = drawing.points.loc[known.index].groupby(known, observed=True).mean()
    members = {str(name): [*known.index[known == name]] for name in centres.index}
    return replace(
        drawing,
        groups=known.reindex(drawing.points.index),
        outlines=members if hulls else {},
        supplements=[Supplement("Centroids", centres, "centroid", shapes), *drawing.supplements],
        named=drawing.named if len(drawing.points) <= MOST_NAMED else [],
    )


def factors_of(variables: pd.DataFrame) -> list[pd.Series]:
    """The columns whose groups a map can tell apart."""
    return [column for _, column in variables.items() if is_categorical(column) and column.nunique() <= MOST_GROUPS]


def tested_terms(table: pd.DataFrame) -> pd.DataFrame:
    """A table of terms without the conditions, the residual and the total."""
    return table.iloc[int(table.index[0] == "Conditions" and pd.isna(table["f"].iloc[0])) : -2]


def term_findings(table: pd.DataFrame) -> list[str]:
    """A sentence for each of the largest terms."""
    terms, lines = tested_terms(table), []
    for name, df, r2, f, p in terms[terms["r2"].rank(ascending=False, method="first") <= 8][
        ["df", "r2", "f", "p"]
    ].itertuples():
        figures = f"F = {f:.2f} with {df} and {table['df'].iloc[-2]:,} df"
        if not df:
            lines.append(f"{name} adds nothing to the other terms.")
        elif np.isnan(p):
            lines.append(f"{name} accounts for {r2:.1%} of the variation, and was not tested.")
        elif p <= LEVEL:
            lines.append(f"{name} matters: it accounts for {r2:.1%} of the variation ({figures}, {p_value(p)}).")
        else:
            lines.append(f"{name} is not shown to matter: its {r2:.1%} could be chance ({figures}, {p_value(p)}).")
    if len(lines) < len(terms):
        lines.append(f"The table of terms has {len(terms) - len(lines)} more, with smaller shares.")
    return lines


def terms_table(table: pd.DataFrame, settings: Mapping[str, Any]) -> Listing:
    """terms.csv"""
    note = f"R² is the share of the total variation. {order_of(settings)}" + (
        " By margin the shares need not add to 100%." * (settings["by"] == "margin")
    )
    return Listing("terms", "Tests of the terms", table, note, slide=True, formats={"r2": "percent"}, verdicts=None)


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
