"""The section on panel performance."""

from dataclasses import replace
from typing import Any

import pandas as pd

from perceptmap.base import counted, listed
from perceptmap.methods.sensory.performance import DISAGREES, ERRATIC, MEASURES, REVERSED, UNDISCERNING, Performance
from perceptmap.methods.statistics import LEVEL, holm
from perceptmap.reporting.model import Block, Figure, Listing, NamesJudges, Section
from perceptmap.reporting.nouns import A_JUDGE, JUDGE, JUDGES, JUDGES_OWN, OBJECT, OBJECTS
from perceptmap.reporting.phrases import attributes_named
from perceptmap.reporting.plotting import Bars, Heatmap

_MOST_TRAINED = 30  # A larger panel without replicates is taken to be of consumers, who need not agree.
_MOST_DRAWN, _MOST_BARS = 40, 20

_FAULTS = {
    REVERSED: "Scoring the opposite way to the panel, as if the scales were reversed",
    DISAGREES: "Far out of line with the panel",
    UNDISCERNING: f"Not shown to tell the {OBJECTS} apart",
    ERRATIC: "Far less repeatable than the rest",
}


def findings(performance: Performance, by_name: bool = False) -> list[str]:
    """How good a trained panel is, and who needs attention. Of consumers, only those who reversed the scales.

    A report's findings go on a slide, so they only count the judges.
    """
    judges, trained = performance.judges, _is_trained(performance)
    lines = [_typical(performance)] if performance.replicated else []
    verdicts = judges["verdict"].to_numpy()
    for fault, words in _FAULTS.items():
        if len(named := judges.index[verdicts == fault][::-1]) and (trained or fault == REVERSED):
            who = f"{JUDGE if len(named) == 1 else JUDGES} {listed(named)}"
            lines.append(f"{words}: {who if by_name else JUDGE.counted(len(named))}.")
    if trained and performance.details is not None:
        cells = performance.details.index[performance.details["reversed"].to_numpy()]
        whose = [judge for judge in cells.unique("judge") if judges.loc[judge, "verdict"] != REVERSED]
        said = [f"{JUDGE} {judge} on {listed(a for j, a in cells if j == judge)}" for judge in whose]
        if whose and not by_name:
            said = [f"{JUDGE.counted(len(whose))}, on {listed(dict.fromkeys(a for j, a in cells if j in whose))}"]
        if said:
            lines.append(f"The scale seems reversed for {'; '.join(said)}.")
    return [" ".join(lines)] if lines else []


def weakest(performance: Performance) -> NamesJudges:
    """The weakest judge and their worst attribute, each beside what is typical."""
    judge = performance.weakest
    text = f"The weakest {JUDGE} is {judge}, with {_against_typical(performance.judges, judge)}."
    worst = performance.worst_attribute(judge) if len(performance.attributes) > 1 else None
    if worst is not None and performance.details is not None:
        on_it = pd.DataFrame(performance.details.xs(worst, level="attribute"))
        text += f" Their worst attribute is {attributes_named([worst])}, with {_against_typical(on_it, judge)}."
    return NamesJudges(text)


def _against_typical(measures: pd.DataFrame, judge: Any) -> str:
    """The one of agreement and repeatability in which a judge falls further short."""
    measures = measures[MEASURES]
    typical = measures.median()
    name = str((measures.loc[[judge]].iloc[0] - typical).idxmin())
    return f"{name} of {measures[name][judge]:z.2f} against a typical {typical[name]:z.2f}"


def section(performance: Performance) -> Section:
    """Judges, best first; where each agrees; and the attributes."""
    judges, trained = performance.judges, _is_trained(performance)
    blocks: list[Block] = [*findings(performance, by_name=True), *([weakest(performance)] if trained else [])]
    note = f"Agreement is the correlation with the other {JUDGES}: 1 is perfect, and below 0 is opposed."
    if performance.replicated:
        note += (
            f" Discrimination is the share of attributes on which the {JUDGE} tells the {OBJECTS} apart, and "
            "repeatability the correlation between their replicates."
        )
    else:
        blocks.append(f"{_typical(performance)} Discrimination and repeatability need replicates, and there are none.")
    note += (
        " Level (points above the panel) and scaling (1 is the panel's range) are only use of the scale. Disagreement "
        "is what remains after them, in points."
    )
    table = judges.assign(verdict=[fault.capitalize() or "No fault found" for fault in judges["verdict"].tolist()])
    blocks.append(_listing("performance", f"{JUDGES.title()}, best first", table, note))
    if performance.replicated and performance.attributes["agreement"].notna().any():
        blocks.append(_agreement(performance))
    if (details := performance.details) is not None:
        if trained and len(judges) <= _MOST_DRAWN:
            blocks.append(_grid(performance, details))
        blocks.append(Listing("performance_details", f"Each {JUDGE} on each attribute", details, shown=False))
    blocks.append(_by_attribute(performance))
    return Section("How well the panel performs", blocks, technical=not trained)


def method(performance: Performance) -> str:
    """For the Methods paragraph."""
    return f"{A_JUDGE.title()}'s agreement is the correlation of their scores with the other {JUDGES_OWN} means." + (
        (
            " Discrimination comes from a one-way analysis of their replicates, and repeatability is the intraclass "
            "correlation. The mixed assessor model parted use of the scale from disagreement."
        )
        if performance.replicated
        else ""
    )


def _is_trained(performance: Performance) -> bool:
    return performance.replicated or len(performance.judges) <= _MOST_TRAINED


def _typical(performance: Performance) -> str:
    typical = performance.judges[["discrimination", "agreement", "repeatability"]].median()
    text = f"The typical {JUDGE} agrees with the others at a correlation of {typical['agreement']:z.2f}"
    if performance.replicated:
        text += (
            f", repeats their own scores at {typical['repeatability']:z.2f}, and tells the {OBJECTS} apart on "
            f"{typical['discrimination']:.0%} of the attributes"
        )
    return f"{text}."


def _grid(performance: Performance, details: pd.DataFrame) -> Figure:
    rows, columns = performance.judges.index, performance.attributes.index
    agreement, p = (
        details[name].unstack().reindex(index=rows, columns=columns) for name in ("agreement", "p_discrimination")
    )
    note = f"Each {JUDGE}'s correlation with the others, best {JUDGE} first."
    if performance.replicated:
        note += f" A dot marks an attribute on which the {JUDGE} tells the {OBJECTS} apart."
    drawing = Heatmap(agreement, "Agreement", p <= LEVEL if performance.replicated else None, centred=True)
    return Figure("performance", f"Each {JUDGE} on each attribute", drawing, note, slide=False)


def _agreement(performance: Performance) -> Figure:
    """The panel without its judges' names, for a slide."""
    least = performance.attributes["agreement"].dropna().sort_values(kind="stable").head(_MOST_BARS)
    note = f"The median {JUDGE}'s correlation with the others."
    if len(least) < len(performance.attributes):
        note += f" These are the lowest {len(least)} of {len(performance.attributes)}."
    bars, title = (
        Bars(least.round(2).to_frame("Agreement"), "Agreement"),
        f"The {JUDGES} agree least on {listed(least.index[:2])}",
    )
    return Figure("performance_agreement", title, bars, note, slide=True, gist=findings(performance))


def _by_attribute(performance: Performance) -> Listing:
    table = performance.attributes
    note = f"Agreement is that of the median {JUDGE}."
    if performance.replicated:
        faults = {"p_disagreement": "judges disagree", "p_scaling": "ranges differ"}
        found = pd.DataFrame({words: holm(table[name].to_numpy()) <= LEVEL for name, words in faults.items()})
        found["not repeatable"] = table["repeatability"].to_numpy() <= 0
        verdicts = [("; ".join(found.columns[row]) or "no fault found").capitalize() for row in found.to_numpy()]
        table = table.assign(verdict=verdicts)
        note += (
            f" Discrimination is the share of {JUDGES} who tell the {OBJECTS} apart. The interaction of {JUDGE} and "
            f"{OBJECT} is parted into scaling and real disagreement; verdicts allow for "
            f"{counted(len(table), 'attribute')}."
        )
    listing = _listing("performance_attributes", "The panel on each attribute", table, note)
    return replace(listing, technical=not performance.replicated)


def _listing(name: str, title: str, table: pd.DataFrame, note: str) -> Listing:
    tests = {
        f"{kind}_{part}": f"{kind.replace('f', 'F')}, {part}"
        for kind in "fp"
        for part in ("interaction", "scaling", "disagreement")
    }
    formats = {"discrimination": "percent", "level": "signed"} | {key: "p" for key in tests if key[0] == "p"}
    shown = table.columns[table.notna().any()]
    table = table[sorted(shown, key=lambda column: column not in ("rank", "verdict"))]  # The rest may scroll.
    return Listing(name, title, table, note, headings=tests, formats=formats)  # type: ignore[arg-type]
