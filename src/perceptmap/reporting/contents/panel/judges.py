"""The technical sections: how far judges agree, and how well their own maps fit."""

import numpy as np

from perceptmap.methods.panel import PanelStudy
from perceptmap.reporting.contents.procrustes import judge_maps, residuals_by_object
from perceptmap.reporting.model import Block, Figure, Listing, Section
from perceptmap.reporting.nouns import A_JUDGE, JUDGE, JUDGES, JUDGES_OWN
from perceptmap.reporting.parts import p_value
from perceptmap.reporting.plotting import Chart, Curve


def judges(study: PanelStudy) -> Section:
    """Agreement, and who was set aside."""
    mapped, aside = study.settings["model"] == "procrustes", study.membership.isna()
    table, measure = (study.judges, "rv") if mapped else (study.roster, "agreement")
    holder, held = ("overall map", "own maps") if mapped else ("panel's mean", "answers")
    text = f"The {holder} holds {study.overall.agreement:.0%} of the variation in the {JUDGES_OWN} {held}"
    text += "." if np.isnan(study.agreement_p) else f" (against chance agreement, {p_value(study.agreement_p)})."
    if measure in table and not np.isnan(typical := table[measure].median()):
        what = "RV with it, on a scale from 0 to 1," if mapped else "correlation with the others"
        if mapped or study.readings.performance is None:  # Else the section on performance has said so.
            text += f" The typical {JUDGE}'s {what} is {typical:.2f}."
        table = table.sort_values(measure, kind="stable")
    blocks: list[Block] = [text] if np.isfinite(study.overall.agreement) else []
    if not np.isnan(study.split_p) and not np.isnan(study.gap_p):
        blocks.append(
            f"That {JUDGES} disagree only by noise has {p_value(study.split_p)}, and that no gap parts them has "
            f"{p_value(study.gap_p)}. Segments need both to be at most 0.05."
        )
    if aside.any():
        blocks.append(Listing("set_aside", "Set aside", table.loc[aside, ["set_aside"]].set_axis(["reason"], axis=1)))
    columns = table.columns.drop(["set_aside", *(["weight"] if study.panel.weights is None else [])])
    blocks.append(
        Listing(
            "judges", f"{JUDGES.title()}, least typical first", table.loc[~aside, columns].dropna(axis=1, how="all")
        )
    )
    return Section(JUDGES.title(), [*blocks, *([judge_maps(study.alignment)] if mapped else ())], technical=True)


def fit(study: PanelStudy) -> Section:
    """Under MDSvarext: stress against dimensions, and residuals."""
    blocks: list[Block] = []
    if (scree := study.judge_scree) is not None:
        stress, n_dims = study.judges["stress"].mean(), study.settings["n_dims"]
        names = {"stress": "Mean", "lower_quartile": "Lower quartile", "upper_quartile": "Upper quartile"}
        curves = [
            Curve(name, scree.index, scree[key], "marked" if key == "stress" else "dashed")
            for key, name in names.items()
        ]
        title = f"In {n_dims} dimensions {A_JUDGE}'s stress averages {stress:.3f}"
        note = "Stress-1 is a map's misfit: 0 is perfect. Look for the point after which more dimensions gain little."
        blocks += [
            Listing("scree", "Scree", scree, shown=False),
            Figure("scree", title, Chart(curves, "Dimensions", "Stress-1"), note, slide=False),
        ]
    return Section("Fit", [*blocks, *residuals_by_object(study.alignment)], technical=True)
