"""The report of an asymmetric matrix."""

from collections.abc import Iterator

import numpy as np

from perceptmap.base import listed
from perceptmap.methods.mds.asymmetric import AsymmetricFit
from perceptmap.reporting.model import Block, Figure, Listing, NamesObjects, Report, Section, describe
from perceptmap.reporting.nouns import OBJECT, OBJECTS
from perceptmap.reporting.parts import coordinates_table, map_figures, method_section, points_table
from perceptmap.reporting.plotting import Bars, Map

_LONGEST = 0.3  # arrow, as a share of the map's radius


@describe.register
def _(fit: AsymmetricFit) -> Report:
    plain, n = describe(fit.symmetric), len(fit.coordinates)
    findings = ["The matrix is symmetric, so nothing drifts."]
    if len(fit.pairs):
        leans = listed(
            f"{a} to {b} ({there:g}, but {back:g} back)" for a, b, there, back in fit.pairs.head(3).to_numpy()
        )
        findings = [
            f"{fit.asymmetric_share:.1%} of the variation between pairs is asymmetric. The arrows show that part, and "
            "the map the rest.",
            NamesObjects(
                f"The others lean most toward {listed(fit.gains[fit.gains > 0].nlargest(3).index) or 'none'}, and away "
                f"from {listed(fit.gains[fit.gains < 0].nsmallest(3).index) or 'none'}. One such ranking accounts for "
                f"{fit.ranked_share:.0%} of the asymmetry, where noise would give about {2 / n:.0%}."
            ),
            NamesObjects(f"The most one-sided pairs are {leans}."),
        ]
    return Report("Asymmetric scaling", [*findings, *plain.findings], plain.footnote, _sections(fit, plain))


def _sections(fit: AsymmetricFit, plain: Report) -> Iterator[Section]:
    radius, longest = (np.linalg.norm(points, axis=1).max() for points in (fit.coordinates, fit.drift))
    drawing = Map(fit.coordinates, drift=fit.drift * (_LONGEST * radius / longest) if longest else None)
    title = "Nothing drifts"
    if len(fit.pairs):
        title = NamesObjects(f"The others lean most toward {fit.gains.idxmax()}", f"How the {OBJECTS} lean")
    note = (
        f"{OBJECTS.title()} that lie close are alike. An arrow shows the net flow through its {OBJECT}: toward those "
        "that it loses to or is mistaken for, and away from those that it gains from. Only the arrows' relative "
        "lengths count."
    )
    tables = coordinates_table(fit.coordinates), points_table("drift", "Drift", fit.drift)
    yield Section("The map", [*map_figures("map", title, drawing, note), *tables])
    if len(fit.pairs):
        gains = fit.gains.sort_values(ascending=False, kind="stable").to_frame()
        ends = gains if len(gains) <= 20 else gains.drop(gains.index[10:-10])
        blocks: list[Block] = [
            Figure(
                "gains",
                NamesObjects(f"{gains.index[0]} gains most, and {gains.index[-1]} loses most"),
                Bars(ends, "Mean lean toward it"),
            ),
            Listing("gains", "Gains", gains, shown=False),
            Listing("one_sided_pairs", "The most one-sided pairs", fit.pairs, "The cells as they were given."),
        ]
        yield Section("Who gains", blocks)
    yield from list(plain.sections)[1:-1]
    method = (
        f"The matrix of {OBJECT.counted(len(fit.coordinates))} was split into symmetric and skew-symmetric parts. "
        f"The first was scaled at the {fit.settings['level']} level (stress-1 {fit.stress:.4f}, seed "
        f"{fit.settings['seed']}), and the second drawn as drift vectors (Borg and Groenen 2005)."
    )
    yield method_section(method, fit.settings, fit.notes)
