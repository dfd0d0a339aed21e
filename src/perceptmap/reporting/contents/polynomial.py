"""The report of polynomial factors."""

from collections.abc import Iterator

import numpy as np

from perceptmap.base import counted, listed
from perceptmap.methods.pca.polynomial import PolynomialFit
from perceptmap.reporting.model import Block, Figure, Listing, Report, Section, describe
from perceptmap.reporting.nouns import OBJECT, OBJECTS, OBJECTS_OWN
from perceptmap.reporting.parts import coordinates_table, map_figures, method_section, widest_gap
from perceptmap.reporting.plotting import Chart, Curve, Map

_MOST_CURVES = 6


@describe.register
def _(fit: PolynomialFit) -> Report:
    n, n_dims = fit.coordinates.shape
    factors, plural = counted(n_dims, "factor"), ("s" if n_dims == 1 else "")
    rows = fit.validation
    straight, more, own = rows.iloc[0], rows.iloc[-1], rows.iloc[fit.degree - 1]
    if fit.degree == 1:
        findings = [
            f"{factors} hold{plural} {fit.r2:.1%} of the variance, with no curve: these are principal components."
        ]
        if len(rows) > 2 and fit.settings["validated"]:
            findings.append("A curve is not worth having: none predicts held-out values clearly better.")
    else:
        worth = "worth having" if own["gain"] > 2 * own["standard_error"] else "not shown to be worth having"
        findings = [
            f"{factors} of degree {fit.degree} hold{plural} {fit.r2:.1%} of the variance, where as many principal "
            f"components hold {fit.linear_r2:.1%}.",
            f"The curve is {worth}: it predicts {own['r2']:.1%} of held-out values, against {straight['r2']:.1%} "
            "without it.",
        ]
    if (lead := more["r2"] - own["r2"]) > 0.05:
        verdict = "is needed" if lead > 2 * more["standard_error"] else "may be needed"
        findings.append(
            f"Another factor {verdict}: {n_dims + 1} straight ones predict {more['r2']:.1%} of held-out values, "
            f"against {own['r2']:.1%}."
        )
    if len(poor := fit.communalities[fit.communalities < 0.5].sort_values(kind="stable")):
        findings.append(f"The model holds less than half of {listed(poor.index)}.")
    footnote = f"Base: {OBJECT.counted(n)} by {counted(len(fit.coefficients), 'variable')}."
    return Report("Polynomial factor analysis", findings, footnote, _sections(fit))


def _sections(fit: PolynomialFit) -> Iterator[Section]:
    blocks: list[Block] = [*_curves(fit)] if fit.coordinates.shape[1] == 1 else []
    named = None if len(fit.coordinates) <= 40 else ()
    drawing = Map(
        fit.coordinates, named=named, axis_titles=[f"Factor {a + 1}" for a in range(fit.coordinates.shape[1])]
    )
    blocks += map_figures(
        "map", widest_gap(fit.coordinates), drawing, f"The {OBJECTS_OWN} scores, with any curve unbent."
    )
    yield Section("The factors", [*blocks, coordinates_table(fit.coordinates)])
    note = (
        f"R² is the share of held-out values predicted, each from its {OBJECT}'s other variables. The gain is on the "
        "straight model."
    )
    table = fit.coefficients.assign(communality=fit.communalities)
    yield Section(
        "Is the curve worth having?",
        [
            Listing(
                "validation",
                "Cross-validation",
                fit.validation,
                note,
                formats={"r2": "percent", "gain": "points", "standard_error": "percent"},
            ),
            Listing(
                "coefficients",
                "Each variable's polynomial",
                table,
                "Before any turning or mirroring.",
                shown=len(table) <= 200,
            ),
        ],
    )
    how = "chosen by five-fold cross-validation" if fit.settings["validated"] else "as given"
    method = (
        f"The {'standardized ' if fit.settings['standardize'] else ''}variables were fitted as polynomials of degree "
        f"{fit.degree} ({how}) in {counted(fit.coordinates.shape[1], 'factor')}, by least squares over scores and "
        "coefficients (after McDonald 1962 and Carroll 1969), allowing for the scores' uncertainty."
    )
    yield method_section(method, fit.settings, fit.notes)


def _curves(fit: PolynomialFit) -> Iterator[Figure]:
    scores = fit.coordinates.iloc[:, 0].to_numpy()
    if fit.components.shape[1] > 1:
        points = fit.components.iloc[:: max(len(scores) // 2000, 1)]
        both = [
            Curve(OBJECTS.title(), points["dim1"], points["dim2"], "points"),
            Curve("The factor", fit.curve["dim1"], fit.curve["dim2"], "line"),
        ]
        chart = Chart(both, "Component 1", "Component 2")
        title = f"One {'curved' if fit.degree > 1 else 'straight'} factor holds {fit.r2:.0%} of the variance"
        yield Figure("curve", title, chart, "The factor, as it runs through the first two principal components.")
    grid = np.linspace(scores.min(), scores.max(), 60)
    values = fit.predict(grid[:, None])[fit.communalities.nlargest(_MOST_CURVES).index]
    values = (values - values.min()) / (values.max() - values.min())
    curves = [Curve(str(name), grid, column, "line") for name, column in values.items()]
    chart = Chart(curves, "Factor 1", "From its lowest to its highest")
    yield Figure("responses", "How the best-fitted variables follow the factor", chart, "Before any mirroring.")
