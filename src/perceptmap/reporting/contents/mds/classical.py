"""The report of classical scaling."""

from collections.abc import Iterator

import numpy as np

from perceptmap.base import counted
from perceptmap.methods.mds.classical import ClassicalFit
from perceptmap.reporting.model import Figure, Listing, Report, Section, describe
from perceptmap.reporting.nouns import OBJECT, OBJECTS
from perceptmap.reporting.parts import coordinates_table, map_figures, method_section
from perceptmap.reporting.plotting import Chart, Curve, Map


@describe.register
def _(fit: ClassicalFit) -> Report:
    n, n_dims = fit.coordinates.shape
    findings = [f"The map's {counted(n_dims, 'dimension')} hold {fit.explained.sum():.1%} of {_denominator(fit)}."]
    if fit.lowest_eigenvalue < 0:
        findings.append(
            f"The dissimilarities are not Euclidean: the lowest eigenvalue is {fit.lowest_eigenvalue:.4g}, "
            f"{-fit.lowest_eigenvalue / fit.eigenvalues.iloc[0]:.1%} of the first in size."
        )
    return Report("Classical scaling", findings, f"Base: {OBJECT.counted(n)}.", _sections(fit))


def _denominator(fit: ClassicalFit) -> str:
    plain = np.isclose(fit.total, fit.mean_squares.sum() / 2)  # as it is in results of release 0.1.0 past 400 objects
    return f"the sum of {'' if plain else 'the absolute values of '}all eigenvalues"


def _sections(fit: ClassicalFit) -> Iterator[Section]:
    titles = [f"Dimension {axis} ({share:.1%})" for axis, share in enumerate(fit.explained, 1)]
    title = f"The map holds {fit.explained.sum():.0%} of the variation"
    figures = map_figures(
        "map", title, Map(fit.coordinates, axis_titles=titles), f"{OBJECTS.title()} that lie close are alike."
    )
    yield Section("The map", [*figures, coordinates_table(fit.coordinates)])
    chart = Chart([Curve("Eigenvalue", fit.eigenvalues.index, fit.eigenvalues)], "Axis", "Eigenvalue")
    table = fit.eigenvalues.to_frame().assign(share=fit.eigenvalues / fit.total)
    yield Section("Eigenvalues", [Figure("scree", "Eigenvalues", chart), Listing("eigenvalues", "Eigenvalues", table)])
    kind = fit.settings["constant"]
    added = f", after adding the {kind.title()} constant, {fit.constant:.6g}" if kind else ""
    method = (
        f"Dissimilarities were mapped by classical scaling (Torgerson 1952){added}. Shares are of {_denominator(fit)}."
    )
    yield method_section(method, fit.settings, fit.notes)
