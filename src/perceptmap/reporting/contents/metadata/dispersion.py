"""The report of a dispersion test."""

from perceptmap.base import counted
from perceptmap.methods.permanova.dispersion import LEAST_SIZE, DispersionTest
from perceptmap.methods.statistics import LEVEL
from perceptmap.reporting.model import Block, Figure, Listing, Report, Section, describe
from perceptmap.reporting.nouns import OBJECT
from perceptmap.reporting.parts import method_section, p_value
from perceptmap.reporting.plotting import Bars

from .shared import shuffled

METHOD = (
    f"Spread was compared by each {OBJECT}'s distance to the {{}} of its group (Anderson 2006), multiplied by the "
    "root of n / (n - 1) to allow for the group's size, with a permutation test of the residuals."
)


@describe.register
def _(test: DispersionTest) -> Report:
    name, figures = test.settings["group_by"], f"adjusted F = {test.f_adjusted:.2f}"
    if test.p <= LEVEL:
        finding = (
            f"The groups of {name} differ in spread: {widest_and_tightest(test)[2]} ({figures}, {p_value(test.p)})."
        )
    elif test.p > LEVEL:
        finding = f"The groups of {name} are not shown to differ in spread ({figures}, {p_value(test.p)})."
    else:
        finding = f"By {name}, {widest_and_tightest(test)[2]} ({figures}). This was not tested."
    base = f"{OBJECT.counted(len(test.distances))} in {counted(len(test.groups), 'group')}"
    method = METHOD.format("spatial median" if test.settings["centre"] == "median" else "centroid")
    sections = [Section("Spread", spread_blocks(test)), method_section(method, test.settings, test.notes)]
    return Report("Dispersion test", [finding], f"Base: {base}; {shuffled(test.settings)}.", sections)


def widest_and_tightest(test: DispersionTest) -> tuple[str, str, str]:
    """The two extremes among the tested groups, and their contrast in words."""
    spread = test.groups["spread"][test.groups["size"] >= LEAST_SIZE]
    widest, tightest = str(spread.idxmax()), str(spread.idxmin())
    if spread.min() <= 1e-6 * spread.max():
        return widest, tightest, f"'{tightest}' has no spread, and '{widest}' the most"
    return widest, tightest, f"'{widest}' is {spread.max() / spread.min():.2f} times as spread as '{tightest}'"


def spread_blocks(test: DispersionTest, suffix: str = "") -> list[Block]:
    """The figure and tables of one test. The suffix tells their files from another test's."""
    title = widest_and_tightest(test)[2] if test.p <= LEVEL else "No difference in spread is shown"
    bars = Bars(test.groups[["spread"]].sort_values("spread", ascending=False, kind="stable").head(30), "Spread")
    note = f"F is {test.f:.2f} on the plain distances, and {test.f_adjusted:.2f} after allowing for the groups' sizes"
    note += f" ({p_value(test.p)})." if test.p > 0 else "."
    if units := test.settings.get("units"):
        note += f" Spread is that of the centroids of {units}, which are the replicates."
    distances = test.distances.to_frame().assign(group=test.membership)
    blocks: list[Block] = [
        Figure(f"spread{suffix}", title, bars, "The mean distance to the group's centre, allowing for its size."),
        Listing(f"spread{suffix}", "Spread of each group", test.groups, note),
        Listing(f"distances{suffix}", "Distances to the centres", distances, shown=False),
    ]
    if len(test.pairwise) > 1:
        pairs = Listing(
            f"spread_pairs{suffix}",
            "Spread, pair by pair",
            test.pairwise,
            technical=not test.p <= LEVEL,
            headings={"group_a": "Group", "group_b": "Against"},
            formats={"difference": "signed"},
            verdicts=("Differ", "Not shown"),
        )
        blocks.append(pairs)
    return blocks
