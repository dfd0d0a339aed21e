"""The report of a least-squares map."""

from collections.abc import Iterator

import numpy as np

from perceptmap.base import counted, listed
from perceptmap.methods.mds.analysis import MdsFit
from perceptmap.methods.statistics import LEVEL
from perceptmap.reporting.model import Block, Coordinates, Figure, Listing, NamesObjects, Report, Section, describe
from perceptmap.reporting.nouns import OBJECT, OBJECTS
from perceptmap.reporting.parts import (
    coordinates_table,
    map_figures,
    method_section,
    p_value,
    search_findings,
    widest_gap,
)
from perceptmap.reporting.plotting import Bars, Chart, Curve, Map


@describe.register
def _(fit: MdsFit) -> Report:
    n, n_dims = fit.coordinates.shape
    findings = [f"In {counted(n_dims, 'dimension')} the map fits with a stress-1 of {fit.stress:.3f}: {_verdict(fit)}."]
    if len(suspects := fit.suspects):
        cells = listed(
            f"{a}–{b} (given {given:.4g}, expected {fitted:.4g})"
            for a, b, given, fitted in suspects.itertuples(index=False)
        )
        advice = "Correct them, or use the robust fit."
        findings.append(
            NamesObjects(
                f"Gross errors distort this map: {cells}. {advice}", f"Gross errors distort this map. {advice}"
            )
        )
    elif fit.stress > 0.001 and n > 3:
        findings.append(NamesObjects(f"The map is least true to {listed(fit.stress_per_object.nlargest(3).index)}."))
    findings += search_findings(fit.converged, fit.n_starts, fit.n_repeats)
    if fit.vectors is not None:
        related = fit.vectors[~(fit.vectors["p"] > LEVEL)].dropna(subset="r2").nlargest(5, "r2").index
        findings.append(f"Outside variables that follow the map: {listed(related) or 'none'}.")
    footnote = f"{OBJECT.counted(n)}, {fit.settings['level']} level. Stress-1 = {fit.stress:.3f}."
    return Report("Multidimensional scaling", findings, footnote, _sections(fit))


def _verdict(fit: MdsFit) -> str:
    if fit.collapsed:
        return (
            "but it has collapsed, heaping points together to get there. It shows separate groups and nothing within "
            "them; map each group by itself, or use the ratio level"
        )
    if fit.stress < 0.01 and fit.settings["level"] == "ordinal" and len(fit.coordinates) < 4 * fit.coordinates.shape[1]:
        return f"but with so few {OBJECTS} almost any order can be fitted, and other maps would fit as well"
    words = {
        0.001: "exact",
        0.05: "very close",
        0.1: "close",
        0.2: "fair",
        np.inf: "rough, so read only its broad pattern",
    }
    return f"the fit is {next(word for limit, word in words.items() if fit.stress < limit)}"


def _sections(fit: MdsFit) -> Iterator[Section]:
    yield _the_map(fit)
    yield _misfit(fit)
    if fit.diagnostics.scree is not None:
        yield _trust(fit)
    yield method_section(_methods(fit), fit.settings, fit.notes)


def _the_map(fit: MdsFit) -> Section:
    arrows, tables = None, []
    if fit.vectors is not None:
        best = fit.vectors.dropna(subset="r2").nlargest(12, "r2")
        arrows = best[fit.coordinates.columns].mul(np.sqrt(best["r2"]), axis=0)
        tables = [
            Coordinates(
                "vectors",
                "Outside variables",
                fit.vectors,
                f"p is from shuffling the variable over the {OBJECTS}.",
                axes=list(fit.coordinates),
                rows="attributes",
            )
        ]
    title = "The map has collapsed" if fit.collapsed else widest_gap(fit.coordinates)
    note = (
        f"{OBJECTS.title()} that lie close together are alike. Only distances matter; the axes have no meaning of "
        "their own."
    )
    figures = map_figures("map", title, Map(fit.coordinates, arrows=arrows), note)
    return Section("The map", [*figures, coordinates_table(fit.coordinates), *tables])


def _misfit(fit: MdsFit) -> Section:
    pairs = fit.residuals.sort_values(["dissimilarity", "disparity"])
    shown = pairs.iloc[:: max(len(pairs) // 5000, 1)]
    style = "steps" if fit.settings["level"] == "ordinal" else "line"
    curves = [
        Curve("Pairs", shown["dissimilarity"], shown["distance"], "points"),
        Curve("Fitted transformation", shown["dissimilarity"], shown["disparity"], style),  # type: ignore[arg-type]
    ]
    shepard = Chart(curves, "Dissimilarity", "Distance on the map")
    shares = fit.stress_per_object.dropna().sort_values(ascending=False, kind="stable").to_frame()
    blocks: list[Block] = [
        f"Stress-1 is {fit.stress:.4f}. As ALSCAL reports a fit, S-stress is {fit.diagnostics.sstress:.4f} and "
        f"RSQ {fit.rsq:.4f}.",
        Figure("shepard", f"Shepard diagram: stress-1 is {fit.stress:.3f}", shepard, _scope(fit), slide=False),
        Figure(
            "stress_per_object", NamesObjects("Where the stress lies"), Bars(shares.head(15), "Share of stress (%)")
        ),
        Listing("stress_per_object", f"Stress per {OBJECT}", shares, shown=False),
    ]
    if len(fit.suspects):
        blocks.append(
            Listing("suspects", "Gross errors", fit.suspects, "Fitted values are those of a map that ignores them.")
        )
    blocks.append(Listing("worst_pairs", "The pairs that fit worst", fit.worst_pairs.head(10)))
    return Section("Fit", [*blocks, Listing("residuals", "Residuals", fit.residuals, _scope(fit), shown=False)])


def _trust(fit: MdsFit) -> Section:
    found = fit.diagnostics
    scree, chance, p = found.scree, found.shuffled_stress, found.chance_p
    assert scree is not None and chance is not None and found.shifts is not None
    text = (
        f"The same dissimilarities shuffled among the pairs give a stress of {chance.mean():.3f} on average, and never "
        f"less than {chance.min():.3f} in {len(chance)} tries: the map fits {'better' if p <= LEVEL else 'no better'} "
        f"than chance ({p_value(p)}). Leaving out one {OBJECT} at a time, its stability is {found.stability:.3f}, "
        f"where 1 is perfect. {_scope(fit)}"
    )
    chart = Chart([Curve("Stress-1", scree.index, scree)], "Dimensions", "Stress-1")
    note = "Look for the point after which more dimensions gain little."
    shifts = found.shifts.sort_values(ascending=False, kind="stable").to_frame()
    return Section(
        "How far to trust it",
        [
            text,
            Figure("scree", "Stress by number of dimensions", chart, note, slide=False),
            Figure(
                "stability",
                NamesObjects(f"The least stable {OBJECTS}"),
                Bars(shifts.head(15), "Typical move when another is left out"),
            ),
            Listing("scree", "Scree", scree.to_frame(), shown=False),
            Listing("stability", "Stability", shifts, shown=False),
        ],
    )


def _scope(fit: MdsFit) -> str:
    return (
        "" if len(fit.sample) == len(fit.coordinates) else f"This is for a random {len(fit.sample)} of the {OBJECTS}."
    )


def _methods(fit: MdsFit) -> str:
    settings = fit.settings
    source = f"Dissimilarities ({settings['metric']})" if "metric" in settings else "Dissimilarities"
    ties = f" with the {settings['ties']} approach to ties" if settings["level"] == "ordinal" else ""
    loss = "S-stress (Takane, Young and de Leeuw 1977)" if settings["loss"] == "sstress" else "stress (Kruskal 1964)"
    weights = {"none": "", "given": ", with a weight for each pair", "sammon": ", with Sammon's weights"}
    return (
        f"{source} of {OBJECT.counted(len(fit.coordinates))} were scaled in "
        f"{counted(settings['n_dims'], 'dimension')} at the {settings['level']} level{ties}, by "
        f"minimizing {loss}{weights[settings['weights']]}. Of "
        f"{counted(fit.n_starts, 'start')} (seed {settings['seed']}), {fit.n_repeats} reached the best fit. "
        f"Stress-1 was {fit.stress:.4f}."
    )
