"""The report of how many judges a study needs."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from perceptmap.base import counted, listed
from perceptmap.methods.planning.size import RANGE, StudySize
from perceptmap.methods.statistics import LEVEL
from perceptmap.reporting.model import Caveat, Figure, Listing, Report, Section, describe
from perceptmap.reporting.nouns import JUDGE, JUDGES, JUDGES_OWN, OBJECT, OBJECTS
from perceptmap.reporting.parts import method_section
from perceptmap.reporting.plotting import Chart, Curve

_LIKELY = 0.8  # the power that studies are usually planned for


@describe.register
def _(plan: StudySize) -> Report:
    draws = plan.settings["n_draws"]
    footnote = f"Base: a pilot of {JUDGE.counted(plan.pilot_judges)}; {draws:,} simulated studies of each size."
    return Report("Study size", [*_findings(plan)], footnote, _sections(plan), nouns=plan.nouns)


def _findings(plan: StudySize) -> Iterator[str]:
    chances = plan.pairs.dropna()
    of_all, (largest, last) = f"of {counted(len(chances), 'pair')}", (plan.sizes.index[-1], plan.sizes.iloc[-1])
    if not plan.differences_shown:
        yield Caveat(
            f"The pilot does not show that the {OBJECTS} differ at all, so no size of study can be promised to tell "
            "any apart. A larger pilot would say more."
        )
        if most := round(last["pairs_high"] * len(chances)):
            yield f"Nor does it rule them out: {JUDGE.counted(largest)} might tell up to {most:,} {of_all} apart."
        return
    found = (plan.pilot_tests["p_adjusted"] <= LEVEL).sum()
    yield f"The pilot's {JUDGE.counted(plan.pilot_judges)} told {found:,} {of_all} apart."
    for size, row in zip(plan.sizes.index, plan.sizes.to_dict("records")):
        low, high = (round(row[name] * len(chances)) for name in ("pairs_low", "pairs_high"))
        span = f" (probably {low:,} to {high:,})" if low < high else ""
        radius = row["relative_radius"]
        regions = f", with regions whose radius is {radius:.0%} of a typical distance on the map"
        yield (
            f"A new study of {JUDGE.counted(size)} would tell about {row['n_pairs']:,.0f} apart{span}"
            f"{regions if np.isfinite(radius) else ''}."
        )
    if (plan.sizes["n_pairs"].round()[plan.sizes.index >= plan.pilot_judges] < found).any():
        yield "Noise widens a pilot's gaps, so a new study that is no smaller can still be expected to find fewer."
    if len(hard := chances[largest][chances[largest] < _LIKELY].sort_values(kind="stable")):
        names = listed((f"{a} against {b} ({chance:.0%})" for (a, b), chance in zip(hard.index, hard)), 5)
        yield f"With {JUDGE.counted(largest)}, the chance of being told apart is still below {_LIKELY:.0%} for {names}."
    else:
        enough = JUDGE.counted(_needed(plan).max())
        yield f"With {enough}, each pair has a chance of at least {_LIKELY:.0%} of being told apart."


def _sections(plan: StudySize) -> Iterator[Section]:
    sizes, last = plan.sizes, plan.sizes.iloc[-1]
    curves = [
        Curve("Expected", sizes.index, 100 * sizes["pairs"]),
        Curve("With luck", sizes.index, 100 * sizes["pairs_high"], "dashed"),
        Curve("Without luck", sizes.index, 100 * sizes["pairs_low"], "dashed"),
    ]
    title = f"{JUDGE.counted(sizes.index[-1])} would tell about {last['pairs']:.0%} of the pairs apart"
    figure = Figure(
        "study_size",
        title if plan.differences_shown else "The pilot promises no differences",
        Chart(curves, JUDGES.title(), "Pairs told apart (%)"),
        f"{RANGE:.0%} of the simulated studies fall between the dashed lines." if plan.differences_shown else "",
    )
    table = Listing(
        "study_size",
        "What each size would show",
        sizes,
        "A radius is that of a circle as large as a 95% confidence region. Its share is of the typical distance "
        f"between two {OBJECTS} on the map.",
        slide=True,
        headings={
            "pairs": "Pairs told apart",
            "pairs_low": "Without luck",
            "pairs_high": "With luck",
            "n_pairs": "Number of pairs",
            "radius": "Radius of regions",
            "relative_radius": "Radius as a share",
        },
        formats=dict.fromkeys(["pairs", "pairs_low", "pairs_high", "relative_radius"], "percent"),
    )
    yield Section(f"How many {JUDGES}", [figure, table] if len(sizes) > 1 else [table])
    headings = {f"with_{size}": f"With {size:,}" for size in sizes.index}
    chances = plan.pairs.set_axis([*headings], axis=1)
    pairs = Listing(
        "pairs",
        "The chance that each pair is told apart, hardest first",
        chances.assign(judges_needed=_needed(plan)).sort_values([*headings][::-1]),
        f"The last column has the least of these sizes that gives a chance of {_LIKELY:.0%}.",
        headings=headings,
        formats=dict.fromkeys(headings, "percent"),
    )
    regions = plan.regions.set_axis([*headings], axis=1)
    radii = Listing("regions", f"The radius of each {OBJECT}'s region, in the map's units", regions, headings=headings)
    if plan.differences_shown:
        yield Section("Which pairs", [pairs])
    yield Section("How large the regions", [radii])
    method = (
        f"Studies were simulated by drawing {JUDGES} from the pilot with replacement (seed {plan.settings['seed']}). "
        f"Each study had true differences of its own: the pilot's, with the part that the {JUDGES_OWN} noise accounts "
        "for taken out, and varied as far as the pilot leaves them in doubt. Pairs were tested as in a panel study, "
        "with Holm's correction at 5%, and regions came from the bootstrap."
    )
    yield method_section(method, plan.settings, plan.notes)


def _needed(plan: StudySize) -> pd.Series:
    enough = plan.pairs >= _LIKELY
    return enough.idxmax(axis=1).astype("Int64").where(enough.any(axis=1))
