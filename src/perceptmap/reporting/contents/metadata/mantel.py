"""The report of a Mantel test."""

import numpy as np

from perceptmap.methods.mantel.analysis import MantelTest
from perceptmap.methods.statistics import LEVEL
from perceptmap.reporting.model import Figure, Listing, Report, Section, describe
from perceptmap.reporting.nouns import OBJECT, OBJECTS
from perceptmap.reporting.parts import method_section, p_value
from perceptmap.reporting.plotting import Chart, Curve

from .shared import shuffled


@describe.register
def _(test: MantelTest) -> Report:
    settings, pairs = test.settings, test.pairs
    name = "Partial Mantel test" if settings["partial"] else "Mantel test"
    verdict = "are not shown to be related"
    if test.p <= LEVEL:
        verdict = "agree" if test.r > 0 else "are opposed"
    title = "The two matrices were not tested" if np.isnan(test.p) else f"The two matrices {verdict}"
    figures = f"r = {test.r:.3f}" + ("" if np.isnan(test.p) else f", {p_value(test.p)}")
    findings = [f"{title}{', with the control held constant' if settings['partial'] else ''} ({figures})."]
    if test.p > 1 - LEVEL / 2 and settings["alternative"] != "two-sided":
        findings.append("The correlation runs against the direction that was tested. Is one of them of similarities?")
    if settings["partial"]:
        findings.append(f"Without the control, r = {test.plain_r:.3f}.")
    if settings["partial"] and test.unadjusted_p <= LEVEL < test.p:
        findings.append(
            f"Shuffling alone would give {p_value(test.unadjusted_p)}. But matrices that vary smoothly with the "
            "control, as these do, often correlate that much by chance."
        )
    line = np.sort(pairs["second"].to_numpy())[[0, -1]]
    slope = pairs["first"].cov(pairs["second"]) / (pairs["second"].var() or 1)
    curves = [
        Curve(f"Pairs of {OBJECTS}", pairs["second"], pairs["first"], "points"),
        Curve("Straight line", line, pairs["first"].mean() + slope * (line - pairs["second"].mean()), "line"),
    ]
    sampled = len(pairs) < test.n_objects * (test.n_objects - 1) / 2
    note = f"A random {len(pairs):,} of the pairs. " if sampled else ""
    if settings["partial"]:
        note += "The control is not removed here."
    blocks: list[Figure | Listing] = [
        Figure("pairs", f"{title} ({figures})", Chart(curves, "Second matrix", "First matrix"), note.strip()),
        Listing("pairs", "Pairs", pairs, shown=False),
    ]
    sides = "two-sided" if settings["alternative"] == "two-sided" else "one-sided"
    method = (
        f"The matrices were compared by a {sides} {name[0].lower() + name[1:] if settings['partial'] else name} "
        f"(Mantel 1967) on {settings['method'].title()}'s correlation, with {shuffled(settings)} of the {OBJECTS}"
        f"{' in the residuals from the control' if settings['partial'] else ''} (seed {settings['seed']})."
    )
    if settings["partial"] and not settings.get("strata") and settings["n_permutations"] > 1:
        method += (
            " To allow for autocorrelation, the shuffled correlations were raised to the mean and variance under Moran "
            f"spectral randomization (Wagner and Dray 2015); without that, {p_value(test.unadjusted_p)}."
        )
    if settings["n_permutations"]:
        method += f" One shuffle in twenty passed {test.chance:.3f}."
    sections = [Section("The pairs", blocks), method_section(method, settings, test.notes)]
    return Report(name, findings, f"Base: {OBJECT.counted(test.n_objects)}; {shuffled(settings)}.", sections)
