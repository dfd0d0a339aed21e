"""The report of a PCA: its biplot, scree plot and loadings."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from perceptmap.base import counted, listed
from perceptmap.data import axis_signs
from perceptmap.methods.pca.analysis import PcaFit
from perceptmap.reporting.model import Coordinates, Figure, Listing, Report, Section, describe
from perceptmap.reporting.nouns import OBJECT
from perceptmap.reporting.parts import coordinates_table, map_figures, method_section
from perceptmap.reporting.plotting import Chart, Curve, Heatmap, Map

_MOST_ARROWS, _MOST_ROWS = 20, 40
_CLEAR = 0.5  # A standardized loading that is enough to name a component by.


@describe.register
def _(fit: PcaFit) -> Report:
    n_dims, strong = fit.loadings.shape[1], _above_average(fit)
    hold = "holds" if n_dims == 1 else "hold"
    findings = [
        f"{counted(n_dims, 'component')} {hold} {fit.explained.sum():.1%} of the {_total(fit)} in "
        f"{counted(len(fit.loadings), 'variable')}.",
        *(_meaning(fit, axis) for axis in range(min(n_dims, 5))),
    ]
    if len(poor := fit.communalities[fit.communalities < 0.5].sort_values(kind="stable")):
        findings.append(f"The map shows less than half of {listed(poor.index)}, so do not judge by it there.")
    if strong > n_dims:
        findings.append(f"More components may be worth a look: at least {strong} hold more than an average variable.")
    base = counted(len(fit.loadings), "variable") if fit.coordinates.empty else OBJECT.counted(len(fit.coordinates))
    rotation = f"{fit.settings['rotation']} rotation" if fit.settings["rotation"] else "not rotated"
    if "base" in fit.variables:
        base += f", and at least {fit.variables['base'].min():,} for each variable"
    footnote = f"Base: {base}; {fit.settings['matrix']} matrix; {rotation}."
    return Report("Principal components", findings, footnote, _sections(fit))


def _sections(fit: PcaFit) -> Iterator[Section]:
    titles = [f"Component {axis + 1} ({share:.0%})" for axis, share in enumerate(fit.explained)]
    best = fit.communalities.index.isin(fit.communalities.nlargest(_MOST_ARROWS).index)
    if fit.coordinates.empty:
        drawing, note = Map(fit.loadings, axis_titles=titles), "Variables in the same direction rise and fall together."
    else:
        arrows = fit.loadings if fit.settings["rotation"] else fit.weights
        drawing = Map(fit.coordinates, arrows=arrows[best], axis_titles=titles)
        note = "Close points have similar profiles. The farther a point lies along an arrow, the more it has of that."
        note += "" if best.all() else f" Arrows are the {_MOST_ARROWS} variables that the map shows best."
    if _oblique(fit):
        note += " The components are correlated, but drawn at right angles."
    figures = map_figures("map", f"The components hold {fit.explained.sum():.1%} of the {_total(fit)}", drawing, note)
    yield Section("Map", [*figures, coordinates_table(drawing.points)])

    yield Section("What the components mean", _loadings(fit))
    yield Section("How many components", _scree(fit))
    yield method_section(_method(fit), fit.settings, fit.notes)


def _loadings(fit: PcaFit) -> list[Figure | Listing]:
    signed, loadings = _by_leader(fit), fit.loadings.assign(communality=fit.communalities)
    strength = signed.abs().to_numpy()
    grouped = signed.iloc[np.lexsort((-strength.max(axis=1), strength.argmax(axis=1)))]
    grouped = grouped[grouped.index.isin(fit.communalities.nlargest(_MOST_ROWS).index)]
    grid = Heatmap(
        grouped.set_axis(range(1, strength.shape[1] + 1), axis=1).add_prefix("Comp. "), "Loading", centred=True
    )
    title = f"The first component follows {signed.iloc[:, 0].idxmax()} most closely"
    signs = "Within a component, variables of one colour go together. Its strongest variable is shown as positive."
    shares = "Communality is the share of a variable that the components hold."
    weights = pd.concat([fit.variables[["centre", "scale"]], fit.weights], axis=1)
    blocks: list[Figure | Listing] = [
        Figure("loadings", title, grid, signs),
        Coordinates(
            "loadings",
            "Loadings",
            loadings,
            shares,
            shown=len(loadings) <= 200,
            slide=len(loadings) <= 12,
            axes=list(fit.loadings),
            rows="attributes",
        ),
        Listing("correlations", "Correlations with the components", fit.correlations, shown=False),
        Coordinates("score_weights", "Score weights", weights, shown=False, axes=list(fit.weights)),
    ]
    if "base" in fit.variables:
        blocks.append(Listing("bases", "How many answered", fit.variables[["base"]], formats="count", technical=True))
    if _oblique(fit):
        between, note = fit.component_correlations.rename_axis("component"), "Before any turning or mirroring."
        blocks.append(Listing("component_correlations", "Correlations between components", between, note))
    return blocks


def _scree(fit: PcaFit) -> list[Figure | Listing]:
    shares = fit.eigenvalues / fit.variables["variance"].sum()
    table = fit.eigenvalues.rename_axis("component").to_frame().assign(share=shares, cumulative=shares.cumsum())
    steps = np.arange(1, min(len(shares), 20) + 1)
    curves = [
        Curve("Component", steps, 100 * shares[: len(steps)]),
        Curve("Average variable", steps, np.full(len(steps), 100 / len(fit.loadings)), "dashed"),
    ]
    title = f"The first component holds {shares.iloc[0]:.0%} before any rotation"
    chart = Chart(curves, "Component", f"Share of the {_total(fit)} (%)")
    note = "Keep the components that come before the curve flattens."
    return [
        Figure("scree", title, chart, note),
        Listing("eigenvalues", "Eigenvalues", table, shown=len(table) <= _MOST_ROWS),
    ]


def _meaning(fit: PcaFit, axis: int) -> str:
    signed, name = _by_leader(fit).iloc[:, axis], f"Component {axis + 1} ({fit.explained.iloc[axis]:.0%})"
    along, against = (listed(end[end >= _CLEAR].nlargest(3).index) for end in (signed, -signed))
    return f"{name} sets {along} against {against}." if against else f"{name} follows {along or 'no variable closely'}."


def _by_leader(fit: PcaFit) -> pd.DataFrame:
    """Standardized loadings, signed so that no mirroring changes them: each component's strongest is positive."""
    loadings = fit.loadings.div(fit.variables["variance"] ** 0.5, axis=0)
    return loadings * axis_signs(loadings.to_numpy())


def _oblique(fit: PcaFit) -> bool:
    return fit.settings["rotation"] in ("promax", "oblimin")


def _above_average(fit: PcaFit) -> int:
    return int((fit.eigenvalues > fit.variables["variance"].mean() * (1 + 1e-9)).sum())


def _total(fit: PcaFit) -> str:
    return "sum of squares" if fit.settings["matrix"] == "cross-products" else "variance"


def _method(fit: PcaFit) -> str:
    text = (
        f"Principal components were taken from the {fit.settings['matrix']} matrix, and {fit.settings['n_dims']} kept."
    )
    if "base" in fit.variables:
        turned = f" They were rotated by {fit.settings['rotation']}." if fit.settings["rotation"] else ""
        return (
            f"{text}{turned} The matrix was estimated by the EM algorithm (Dempster, Laird and Rubin 1977). Scores are "
            f"expectations given each {OBJECT}'s answers, so those with few answers lie nearer the centre."
        )
    if not fit.settings["rotation"]:
        return f"{text} The variance of each component's scores is its eigenvalue."
    kaiser = "with" if fit.settings["kaiser"] else "without"
    return (
        f"{text} They were rotated by {fit.settings['rotation']}, {kaiser} Kaiser normalization, and have variance 1."
    )
