"""The reports of Procrustes analyses."""

from collections.abc import Iterator

import numpy as np

from perceptmap.base import listed
from perceptmap.methods.procrustes import GpaFit, ProcrustesFit
from perceptmap.reporting.model import Figure, Listing, Report, Section, describe
from perceptmap.reporting.nouns import JUDGE, JUDGES, JUDGES_OWN, OBJECT, OBJECTS, with_slots
from perceptmap.reporting.parts import coordinates_table, map_figures, method_section, p_value, points_table, widest_gap
from perceptmap.reporting.plotting import Bars, Map


@describe.register
def _(fit: ProcrustesFit) -> Report:
    findings = [
        f"The two maps share {1 - fit.disparity:.1%} of their shape (Procrustes m² = {fit.disparity:.3f}"
        + (")." if np.isnan(fit.p) else f"; against shuffled {OBJECTS}, {p_value(fit.p)})."),
        f"Farthest from their places in the target: {listed(fit.residuals.nlargest(3).index)}.",
    ]
    return Report("Procrustes analysis", findings, f"{len(fit.residuals):,} shared {OBJECTS}.", _pairwise(fit))


def _pairwise(fit: ProcrustesFit) -> Iterator[Section]:
    drawing = Map(fit.coordinates, origins=fit.target.loc[fit.residuals.index])
    figures = map_figures("map", "The map, turned to match the target", drawing, "Arrows start at the target's points.")
    residuals = Listing("residuals", "Residuals", fit.residuals.rename_axis("object").to_frame())
    yield Section("Map", [*figures, coordinates_table(fit.coordinates), residuals])
    yield method_section(f"One map was fitted to the other by {_moves(fit.settings['scale'])}.", fit.settings)


@describe.register
def _(fit: GpaFit) -> Report:
    findings = [
        f"The consensus holds {1 - fit.residual_share:.1%} of the variation in the {JUDGES_OWN} maps.",
        f"{JUDGES.title()} disagree most about {listed(fit.residual_by_object.nlargest(3).index)}.",
        *map(with_slots, fit.notes),
    ]
    base = f"Base: {JUDGE.counted(len(fit.judges))}, {OBJECT.counted(len(fit.coordinates))}."
    return Report("Generalized Procrustes analysis", findings, base, _generalized(fit))


def _generalized(fit: GpaFit) -> Iterator[Section]:
    yield Section(
        "Map",
        [*map_figures("map", widest_gap(fit.coordinates), Map(fit.coordinates)), coordinates_table(fit.coordinates)],
    )
    yield Section("Fit", [*residuals_by_object(fit), Listing("judges", JUDGES.title(), fit.judges), judge_maps(fit)])
    method = f"Maps were aligned by generalized Procrustes analysis (Gower 1975), with {_moves(fit.settings['scale'])}."
    yield method_section(method, fit.settings, fit.notes)


def residuals_by_object(fit: GpaFit) -> tuple[Figure, Listing]:
    """Where the judges' maps depart from the consensus."""
    shares = fit.residual_by_object.sort_values(ascending=False, kind="stable")
    bars = Bars(100 * shares.head(40).to_frame(), "Share of the disagreement (%)")
    table = Listing("residuals_by_object", f"Residuals by {OBJECT}", shares.to_frame(), shown=False)
    return Figure("residuals_by_object", f"{JUDGES.title()} disagree most about {shares.index[0]}", bars), table


def judge_maps(fit: GpaFit) -> Listing:
    """Every judge's aligned map."""
    return points_table("judge_maps", f"{JUDGES_OWN.title()} maps", fit.aligned)


def _moves(scale: object) -> str:
    return "translation, rotation, reflection and scaling" if scale else "translation, rotation and reflection"
