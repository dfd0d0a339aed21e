"""The report of individual differences scaling."""

from collections.abc import Iterator

import numpy as np

from perceptmap.base import counted, listed
from perceptmap.methods.mds.indscal import IndscalFit
from perceptmap.reporting.model import Listing, Report, Section, describe
from perceptmap.reporting.nouns import JUDGE, JUDGES, OBJECT
from perceptmap.reporting.parts import coordinates_table, map_figures, method_section, search_findings, widest_gap
from perceptmap.reporting.plotting import Map


@describe.register
def _(fit: IndscalFit) -> Report:
    findings = [f"One space, its axes weighted by each {JUDGE}, fits the panel with a stress-1 of {fit.stress:.3f}."]
    shares = fit.weights.div(fit.weights.sum(axis=1), axis=0)
    for number, axis in enumerate(fit.coordinates.columns, 1):
        ends = fit.coordinates[axis]
        findings.append(
            f"Dimension {number} sets {ends.idxmax()} against {ends.idxmin()}. It counts most with "
            f"{listed(shares[axis].nlargest(3).index)}."
        )
    findings += search_findings(fit.converged, fit.n_starts, fit.n_repeats)
    base = f"Base: {JUDGE.counted(len(fit.weights))}, {OBJECT.counted(len(fit.coordinates))}."
    return Report("Individual differences scaling", findings, base, _sections(fit))


def _sections(fit: IndscalFit) -> Iterator[Section]:
    axes = range(1, fit.coordinates.shape[1] + 1)
    space = Map(fit.coordinates, axis_titles=[f"Dimension {axis}" for axis in axes])
    note = f"These axes have a meaning: they are what {JUDGES} weight differently."
    yield Section(
        "The group space",
        [*map_figures("map", widest_gap(fit.coordinates), space, note), coordinates_table(fit.coordinates)],
    )
    titles = [f"Weight on dimension {axis}" for axis in axes]
    weights = Map(fit.weights, axis_titles=titles, include=np.zeros((1, len(axes))), fixed=True)
    figures = map_figures("weights", f"How much each {JUDGE} uses each dimension", weights, "The average weight is 1.")
    table = Listing("weights", "Weights and stress", fit.weights.assign(stress=fit.stress_per_judge))
    yield Section(JUDGES.title(), [*figures, table])
    method = (
        f"The INDSCAL model (Carroll and Chang 1970) was fitted in {counted(len(axes), 'dimension')} by "
        f"minimizing stress at the {fit.settings['level']} level, with a transformation for each {JUDGE}, from "
        f"{counted(fit.n_starts, 'start')} (seed {fit.settings['seed']}). Stress-1 was {fit.stress:.4f}."
    )
    yield method_section(method, fit.settings, fit.notes)
