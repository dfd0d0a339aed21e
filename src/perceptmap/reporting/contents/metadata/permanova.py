"""The report of a PERMANOVA."""

from collections.abc import Iterator

import pandas as pd
from scipy.special import comb

from perceptmap.base import listed
from perceptmap.data.metadata import is_categorical
from perceptmap.methods.permanova.analysis import Permanova
from perceptmap.methods.permanova.dispersion import MOST_PAIRED, DispersionTest
from perceptmap.methods.statistics import LEVEL
from perceptmap.reporting.model import Block, Figure, Listing, Report, Section, describe
from perceptmap.reporting.nouns import OBJECT, OBJECTS
from perceptmap.reporting.parts import coordinates_table, method_section, p_value
from perceptmap.reporting.plotting import Bars, Map

from .dispersion import METHOD, spread_blocks, widest_and_tightest
from .shared import (
    errors_of,
    factors_of,
    grouped,
    model_of,
    order_of,
    shuffled,
    term_findings,
    terms_table,
    tested_terms,
)


@describe.register
def _(test: Permanova) -> Report:
    findings = [*term_findings(test), *_overlap(test)]
    spreads = {spread.settings["group_by"]: spread for spread in test.dispersion}
    terms = tested_terms(test.table)
    for name, column in test.variables.items():
        if is_categorical(column) and str(name) in terms.index and str(name) not in test.settings.get("random", ()):
            f, real = terms["f"][str(name)], terms["p"][str(name)] <= LEVEL
            findings += [*(_pairs(test, column) if real else ()), _spread(str(name), spreads.get(str(name)), f, real)]
    footnote = f"Base: {OBJECT.counted(len(test.variables))}; {shuffled(test.settings)}."
    return Report("PERMANOVA", findings, footnote, _sections(test))


def _overlap(test: Permanova) -> Iterator[str]:
    if (moved := (tested_terms(test.table)["r2"] - test.marginal_r2).abs()).max() > 0.02:
        name = str(moved.idxmax())
        yield (
            f"The terms overlap, so their order matters: after the others, {name} accounts for "
            f"{test.marginal_r2[name]:.1%}. A test by margin does not depend on the order."
        )


def _pairs(test: Permanova, column: pd.Series) -> Iterator[str]:
    sizes = column.value_counts()
    pairs = test.pairwise[test.pairwise["term"] == str(column.name)]
    if (sizes > 0).sum() > MOST_PAIRED:
        yield f"{column.name} has more than {MOST_PAIRED} groups, so its pairs were not tested."
    if len(pairs) < 2:
        return
    real = pairs[pairs["p_adjusted"] <= LEVEL].sort_values("r2", ascending=False, kind="stable")
    names = listed(f"'{a}' from '{b}'" for a, b in zip(real["group_a"], real["group_b"]))
    if len(real) == len(pairs):
        yield f"Every pair of {column.name} differs, after correction."
        return
    a, b = sorted(sizes[sizes > 0])[:2]
    if "error_df" in test.table:  # The replicates may be fewer than the objects.
        replicates = 1 + test.table["error_df"][str(column.name)] // (sizes > 0).sum()
        a, b = min(a, replicates), min(b, replicates)
    ways = comb(a + b, a) / (1 + (a == b))
    few = " Some groups are so small that even a large gap may not pass." if ways < len(pairs) / LEVEL else ""
    if len(real):
        differ = "differs" if len(real) == 1 else "differ"
        yield f"After correction, {len(real)} of the {len(pairs)} pairs of {column.name} {differ}: {names}.{few}"
    else:
        yield f"No single pair of {column.name} is told apart after correction.{few}"


def _spread(name: str, spread: DispersionTest | None, f: float, real: bool) -> str:
    if spread is None or pd.isna(spread.p):
        why = "" if spread else ", since they are too small"
        return f"The spread within the groups of {name} was not tested{why}."
    if spread.p > LEVEL:
        return f"The groups of {name} are not shown to differ in spread ({p_value(spread.p)})" + (
            ", so the result points to a difference in location." if real and spread.p > 2 * LEVEL else "."
        )
    widest, tightest, words = widest_and_tightest(spread)
    sizes = spread.groups["size"]
    said = f"{words} ({p_value(spread.p)})."
    if not real:
        hidden = " With the larger group the more varied, that can hide a real difference."
        return f"The groups of {name} differ in spread: {said}" + (
            hidden if f > 0 and sizes[widest] > 1.2 * sizes[tightest] else ""
        )
    # Spread alone can multiply the mean of F by no more than the ratio of the variances.
    ratio = spread.groups["spread"][widest] / max(spread.groups["spread"][tightest], 1e-300)
    if ratio < 1.25 and f > 5 * ratio**2:
        return f"The groups of {name} differ a little in spread, too little to explain the result: {said}"
    if sizes.max() <= 1.2 * sizes.min():
        aside = "The groups are of like size, which limits the risk, but look at the map."
    elif sizes[widest] < sizes[tightest]:
        aside = "The risk is high, since the more varied group is the smaller."
    else:
        aside = "The more varied group is not the smaller, which lessens the risk, but look at the map."
    return f"Unequal spread could explain the result for {name}: {said} {aside}"


def _sections(test: Permanova) -> Iterator[Section]:
    terms, blocks = tested_terms(test.table), list[Block]()
    if test.coordinates is not None:
        note = (
            "The first two principal coordinates, with their shares of the total sum of squares. Outlines show each "
            "group's spread. The tests use all dimensions."
        )
        shares = (test.coordinates**2).sum() / test.table["ss"].iloc[-1]
        for k, column in enumerate(factors_of(test.variables)[:4]):
            drawing = grouped(
                Map(test.coordinates, shares=shares), column, pd.concat(factors_of(test.variables), axis=1)
            )
            blocks.append(Figure(f"map_{k + 1}" if k else "map", f"The {OBJECTS} by {column.name}", drawing, note))
        blocks.append(coordinates_table(test.coordinates))
    if len(terms) > 1 or len(blocks) < 2:
        bars = Bars(terms[["r2"]], "Share of the variation", percent=True, weak=[*terms.index[terms["p"] > LEVEL]])
        title = f"{terms['r2'].idxmax()} accounts for {terms['r2'].max():.0%} of the variation"
        blocks.append(Figure("terms", title, bars, ("Pale bars could be chance." if bars.weak else "")))
    yield Section("What accounts for the differences", [*blocks, terms_table(test.table, test.settings)])
    if len(test.pairwise):
        note = "The model fitted to two groups at a time. Holm's adjustment is over the pairs of each term."
        table = Listing(
            "pairwise",
            "Pairs of groups",
            test.pairwise,
            note,
            headings={"group_a": "Group", "group_b": "Against"},
            verdicts=("Differ", "Not shown"),
        )
        yield Section("Which groups differ", [table])
    for k, spread in enumerate(test.dispersion):
        yield Section(f"Spread by {spread.settings['group_by']}", spread_blocks(spread, (f"_{k + 1}" if k else "")))
    method = (
        f"The dissimilarities of {OBJECT.counted(len(test.variables))} were analysed by PERMANOVA (Anderson 2001) "
        f"with the model {model_of(test)}. {order_of(test.settings)} Tests used "
        f"{shuffled(test.settings, briefly=True)} of the reduced model's residuals (Freedman and Lane 1983; seed "
        f"{test.settings['seed']}).{errors_of(test.settings)}"
    )
    yield method_section(
        method + (f" {METHOD.format('spatial median')}" if test.dispersion else ""), test.settings, test.notes
    )
