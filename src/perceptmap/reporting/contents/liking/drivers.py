"""The section on mean liking and its drivers."""

from dataclasses import replace

import pandas as pd

from perceptmap.base import FEWEST_PEOPLE, listed
from perceptmap.methods.liking.analysis import Liking
from perceptmap.methods.statistics import LEVEL
from perceptmap.reporting.contents.measures import ADJUSTED
from perceptmap.reporting.contents.sensory.labels import largest_positive, named
from perceptmap.reporting.model import Block, Figure, Listing, Section
from perceptmap.reporting.nouns import JUDGE, JUDGES, OBJECT, OBJECTS
from perceptmap.reporting.parts import p_value
from perceptmap.reporting.phrases import attributes_named
from perceptmap.reporting.plotting import Bars

from . import importance

_MOST_BARS = 25
_MOST_MEANS = 12  # in a sentence
_LETTERS = f"{OBJECTS.title()} that share no letter really differ, and 'a' is the best liked."
_MEASURES = {
    "lift": (
        "Liking when ticked, less when not",
        "The penalty-lift is mean liking when an attribute is ticked, less that when it is not.",
    ),
    "just right": (
        "Liking when just right, less when not",
        "For a just-about-right scale, the effect is mean liking when it is just right, less that when it is not.",
    ),
    "slope": (
        "Correlation with liking",
        f"The effect is the liking gained for each point of the scale, among the {OBJECTS} that one {JUDGE} scored.",
    ),
}


def findings(liking: Liking) -> list[str]:
    """Which objects are liked, and the drivers. Those of just-about-right scales are told as penalties."""
    told = liking.drivers is not None and (liking.drivers["measure"] != "just right").any()
    return [" ".join([favourite(liking), *([_drivers(liking.drivers)] if told else [])])]  # type: ignore[arg-type]


def lettered_means(liking: Liking) -> str:
    """The means with their letters, best first; "" if there are none to tell."""
    means, measure = _ranked(liking)
    if means.empty:
        return ""
    said = [
        f"{named(name)}, {mean:.2f}" + (f" ({letters})" if letters else "")
        for name, mean, letters in zip(means.index, means, liking.means["letters"][means.index])
    ]
    if len(said) > _MOST_MEANS:
        said = [*said[: _MOST_MEANS - 2], f"and {len(said) - _MOST_MEANS + 2} more"]
    how = f" {OBJECTS.title()} that share no letter really differ." if (liking.means["letters"] != "").any() else ""
    return f"{measure.capitalize()} liking: {'; '.join(said)}.{how}"


def section(liking: Liking) -> Section:
    """Mean liking with letters, for all and for each group, and the drivers."""
    means = liking.means.sort_values(_compared(liking.means), ascending=False, kind="stable")
    lettered = bool((means["letters"] != "").any())
    notes = [_LETTERS] if lettered else []
    if "adjusted_mean" in means:
        notes.append(ADJUSTED)
    table = Listing("liking", "Mean liking", means, " ".join(notes), slide=lettered and len(means) <= _MOST_BARS)
    blocks: list[Block] = [favourite(liking), *_ranking(liking), table]
    if (by := liking.means_by) is not None:
        for number, (variable, part) in enumerate(by.groupby(level="variable", sort=False), 1):
            blocks.append(_by_group(f"liking_{number}", str(variable), part.droplevel("variable"), means.index))
        blocks.append(Listing("liking_by_group", "Mean liking by group", by, shown=False))
    if liking.drivers is not None and liking.drivers["effect"].notna().any():
        shares = importance.blocks(liking)
        blocks += [*shares, *_driver_blocks(liking.drivers, slide=not shares)]
    return Section("What people like", blocks)


def remarks(liking: Liking) -> dict[object, str]:
    """A sentence for each object."""
    means, measure = _ranked(liking)
    ranks = means.rank(ascending=False, method="min").astype(int)
    return {
        name: f"{measure.capitalize()} liking is {mean:.1f}, which ranks {rank} of {len(means)}."
        for (name, mean), rank in zip(means.items(), ranks)
    }


def method(liking: Liking) -> str:
    """For the Methods paragraph."""
    text = (
        f"Liking was tested by F against the {JUDGE}-by-{OBJECT} interaction (or between {JUDGES} of one {OBJECT}), "
        "and pairs by Tukey's test."
    )
    if liking.drivers is not None:
        text += f" Drivers of liking were tested with {JUDGES} as the independent units."
    return text if importance.shares_of(liking).empty else f"{text} {importance.METHOD}"


def _compared(means: pd.DataFrame) -> str:
    """The column on which objects were tested."""
    return "adjusted_mean" if "adjusted_mean" in means else "mean"


def _ranked(liking: Liking) -> tuple[pd.Series, str]:
    """Those means, best first, and what they are called."""
    column = _compared(liking.means)
    return liking.means[column].dropna().sort_values(ascending=False, kind="stable"), column.replace("_", " ")


def _ranking(liking: Liking) -> list[Figure]:
    means, measure = _ranked(liking)
    if len(means) < 2:
        return []
    title = f"Best liked is {named(means.index[0])}, and least liked {named(means.index[-1])}"
    axis = f"{measure.capitalize()} liking"
    bars = Bars(means.round(2).to_frame(axis), axis)
    if not liking.p <= LEVEL:
        title, bars = f"No {OBJECT} is clearly better liked", replace(bars, weak=means.index.tolist())
    return [Figure("liking", title, bars, slide=True, gist=[favourite(liking)])]


def favourite(liking: Liking) -> str:
    """The best and least liked, in a sentence."""
    means, measure = _ranked(liking)
    if len(means) < 2 or pd.isna(liking.p):
        return f"Liking could not be compared between the {OBJECTS}."
    (best, worst), (high, low) = map(named, means.index[[0, -1]]), means.iloc[[0, -1]]
    if liking.p > LEVEL:
        span = f"{measure}s run from {low:.1f} to {high:.1f}"
        return f"No {OBJECT} is clearly better liked ({p_value(liking.p)}): {span}."
    level = [named(name) for name, letters in liking.means["letters"][means.index[1:]].items() if "a" in letters]
    lead = f", though not clearly ahead of {listed(level, 4)}" if level else ""
    return f"Best liked is {best} ({measure} {high:.1f}){lead}; least liked is {worst} ({low:.1f})."


def _measure(drivers: pd.DataFrame) -> str:
    """Slopes on different scales cannot be compared, but their correlations can."""
    return "correlation" if "slope" in drivers["measure"].tolist() else "effect"


def _ends(drivers: pd.DataFrame) -> tuple[pd.Index, pd.Index]:
    real = drivers[_measure(drivers)].to_numpy() * (drivers["p_adjusted"].to_numpy() <= LEVEL)
    return largest_positive(drivers.index, real, 3), largest_positive(drivers.index, -real, 3)


def _drivers(drivers: pd.DataFrame) -> str:
    def worded(attributes: pd.Index) -> str:
        just = drivers["measure"] == "just right"
        return listed(f"{a} being just right" if just[a] else attributes_named([a]) for a in attributes)

    parts = [f"{verb} most with {worded(end)}" for verb, end in zip(("rises", "falls"), _ends(drivers)) if len(end)]
    return f"Liking {', and '.join(parts)}." if parts else "No attribute clearly goes with liking."


def _driver_blocks(drivers: pd.DataFrame, slide: bool) -> list[Block]:
    strength, measures = drivers[_measure(drivers)].dropna(), list(drivers["measure"].unique())
    drawn = strength[strength.abs().nlargest(_MOST_BARS).index].sort_values(ascending=False)
    axis = _MEASURES["slope" if "slope" in measures else measures[0]][0]
    bars = Bars(drawn.to_frame(axis), axis, weak=drawn.index[drivers["p_adjusted"][drawn.index] > LEVEL].tolist())
    caution = "These are associations: attributes that go together share the credit, and none is shown to be a cause."
    note = f"{'Pale bars are within sampling error. ' if bars.weak else ''}{caution}"
    if len(strength) > _MOST_BARS:
        note += f" These are the {_MOST_BARS} strongest of {len(strength)}."
    how = " ".join(_MEASURES[measure][1] for measure in measures)
    if len(strength) < len(drivers):
        how += f" It is left out where fewer than {FEWEST_PEOPLE} {JUDGES} gave either answer."
    table = drivers.loc[
        strength.sort_values(ascending=False).index.append(drivers.index.difference(strength.index, sort=False))
    ]
    columns = (
        (["measure"] if len(measures) > 1 else [])
        + (["share"] if measures != ["slope"] else [])
        + ["effect", "correlation", "p", "p_adjusted"]
    )
    headings = {"effect": "Penalty-lift", "share": "Ticked"} if measures == ["lift"] else {"share": "Just right"}
    ups, downs = _ends(drivers)
    title = _drivers(drivers.loc[ups[:2].append(downs[:1])] if len(ups) + len(downs) else drivers).rstrip(".")
    return [
        Figure("drivers", title, bars, note, slide=slide),
        Listing(
            "drivers",
            "Drivers of liking",
            table[columns],
            how,
            headings=headings,
            formats={"effect": "signed", "correlation": "signed"},
            verdicts=("Goes with liking", "No clear link"),
            technical=True,
        ),
    ]


def _by_group(name: str, variable: str, table: pd.DataFrame, objects: pd.Index) -> Listing:
    groups = table.index.unique("group")
    column = _compared(table.dropna(axis=1, how="all"))
    table = table.fillna({column: table["mean"]})  # In a group that scored everything, the two are the same.
    means, letters = (table[k].unstack("group").reindex(index=objects, columns=groups) for k in (column, "letters"))
    note = f"Letters compare the {OBJECTS} within one column. {_LETTERS}" if (letters != "").any(axis=None) else ""
    return Listing(name, f"{column.replace('_', ' ').capitalize()} liking by {variable}", means, note, marks=letters)
