"""Just-about-right scales, and what it costs to miss them."""

import numpy as np
import pandas as pd

from perceptmap.base import FEWEST_PEOPLE
from perceptmap.methods.liking.analysis import Liking
from perceptmap.methods.liking.penalties import COMMON
from perceptmap.methods.statistics import LEVEL
from perceptmap.reporting.contents.sensory.labels import named
from perceptmap.reporting.model import Block, Figure, Listing, Section
from perceptmap.reporting.nouns import JUDGES, OBJECT, OBJECTS
from perceptmap.reporting.plotting import Bars

_MOST_BARS = 15

METHOD = (
    "A penalty is the share who found too little, or too much, times their mean drop in liking from those who found it "
    "just right. Drops were tested by t; for the adjusted p, those of common complaints had also to hold within "
    f"{JUDGES}."
)

_VERDICTS = ("Costs liking", "No clear cost")


def findings(shares: pd.DataFrame, liking: Liking | None) -> list[str]:
    """The dearest faults or, without liking, the commonest."""
    if liking is None or liking.penalties is None:
        worst = _complaints(shares).nlargest(3)
        said = "; ".join(
            f"{side} {a} in {named(name)} ({share:.0%})" for (name, a, side), share in zip(worst.index, worst)
        )
        return [f"The commonest complaints are {said}."] if len(worst) else []
    top = _dearest(liking.penalties.dropna()).head(3)
    if not (liking.penalties["p_adjusted"] <= LEVEL).any():
        return [f"No complaint that {COMMON:.0%} of answers make clearly costs liking."]
    complaints = []
    for (attribute, side), share, drop, p in zip(top.index, top["share"], top["mean_drop"], top["p_adjusted"]):
        doubt = ", though not beyond doubt" if p > LEVEL else ""
        complaints.append(f"{side} {attribute} ({share:.0%} of answers, liked {drop:.1f} points less{doubt})")
    return [f"The complaints that cost most liking: {'; '.join(complaints)}."]


def section(shares: pd.DataFrame, liking: Liking | None) -> Section:
    """The penalties of all objects and of each, and how many found each attribute just right."""
    blocks: list[Block] = [*findings(shares, liking)]
    if liking is not None and liking.penalties is not None and liking.penalties_by_object is not None:
        blocks += _penalties(liking.penalties, liking.penalties_by_object)
    objects, attributes = (shares.index.unique(level) for level in ("object", "attribute"))
    little, right, much = (shares[k].unstack("object").reindex(index=attributes, columns=objects) for k in shares)
    off = np.select(
        [(much >= COMMON) & (much > little), (little >= COMMON) & (little > much)], ["(too much)", "(too little)"], ""
    )
    note = f"In brackets is the commoner complaint of the others, if at least {COMMON:.0%} of all make it."
    marks = pd.DataFrame(off, attributes, objects)
    return Section(
        "Too little, or too much",
        [
            *blocks,
            Listing(
                "just_right", "Share who found it just right", right, note, True, True, formats="percent", marks=marks
            ),
            Listing("just_about_right", "Too little, just right and too much", shares, shown=False, formats="percent"),
        ],
    )


def _penalties(pooled: pd.DataFrame, by_object: pd.DataFrame) -> list[Block]:
    how = (
        "The mean drop is the liking of those who said just right, less that of those who complained. The penalty is "
        f"the drop times their share. A drop from fewer than {FEWEST_PEOPLE} {JUDGES} is left out, and a complaint "
        f"that under {COMMON:.0%} make gets no verdict."
    )
    table = pooled.sort_values("penalty", ascending=False, kind="stable")
    blocks: list[Block] = []
    if len(drawn := _dearest(pooled).head(_MOST_BARS)):
        names = pd.Index([f"{a}: {side}" for a, side in drawn.index])
        bars = Bars(
            drawn[["penalty"]].set_axis(names),
            "Points of mean liking lost",
            weak=names[~(drawn["p_adjusted"] <= LEVEL)].tolist(),
        )
        title = "The largest penalty is for {1} {0}".format(*drawn.index[0])
        blocks.append(
            Figure(
                "penalties",
                title,
                bars,
                f"All {OBJECTS} together. Pale bars are rare complaints, or within sampling error.",
                True,
            )
        )
    first = _dearest(by_object[by_object["share"] >= COMMON]).groupby(level="object", sort=False).head(3)
    first = first.iloc[
        np.argsort(by_object.index.unique("object").get_indexer(first.index.get_level_values(0)), kind="stable")
    ]
    note = f"For each {OBJECT}, the three largest penalties among the complaints that at least {COMMON:.0%} make."
    return [
        *blocks,
        Listing("penalties", f"Penalties, all {OBJECTS} together", table, how, verdicts=_VERDICTS),
        *(
            [Listing("first_fixes", "What to fix first", first, note, slide=True, verdicts=_VERDICTS)]
            if len(first)
            else []
        ),
        Listing("penalties_by_object", f"Penalties of each {OBJECT}", by_object, how, shown=False),
    ]


def _dearest(penalties: pd.DataFrame) -> pd.DataFrame:
    return penalties[penalties["penalty"] > 0].sort_values("penalty", ascending=False, kind="stable")


def _complaints(shares: pd.DataFrame) -> pd.Series:
    sides = shares[["too_little", "too_much"]].set_axis(["too little", "too much"], axis=1).stack()
    assert isinstance(sides, pd.Series)
    return sides[sides >= COMMON]
