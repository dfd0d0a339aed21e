"""Each attribute's share of liking, and where a brand stands on what matters."""

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from perceptmap.methods.liking.analysis import Liking
from perceptmap.methods.sensory.attributes import AttributeTable
from perceptmap.methods.statistics import LEVEL
from perceptmap.reporting.contents.measures import measure_of
from perceptmap.reporting.model import Block, Figure, Format, Listing
from perceptmap.reporting.phrases import attributes_named, objects_named, sentence
from perceptmap.reporting.plotting import Bars, Map
from perceptmap.reporting.plotting.text import shortened

METHOD = "Importance is Johnson's (2000) relative weight, with percentile intervals from 300 resamples of people."
_MOST_BARS, _MOST_POINTS = 12, 10


def shares_of(liking: Liking) -> pd.Series:
    """The largest first. Empty unless some attribute clearly goes with liking: shares of mere noise add to 1 too."""
    if (drivers := liking.drivers) is None or "importance" not in drivers or not (drivers["p_adjusted"] <= LEVEL).any():
        return pd.Series(dtype=float)
    return (
        drivers["importance"].dropna().sort_values(ascending=False, kind="stable") if len(drivers) > 1 else pd.Series()
    )


def finding(liking: Liking) -> str:
    """What matters most; "" if that is not known."""
    if (shares := shares_of(liking)).empty:
        return ""
    assert liking.drivers is not None
    way = ", which it lowers" if liking.drivers["effect"][shares.index[0]] < 0 else ""
    return f"{attributes_named(shares.index[:1])} has the largest share of liking ({shares.iloc[0]:.0%}){way}"


def blocks(liking: Liking) -> list[Block]:
    """The shares as bars, and with their intervals."""
    if (shares := shares_of(liking)).empty:
        return []
    drivers = liking.drivers
    assert drivers is not None
    note = (
        f"Together the attributes explain {liking.explained:.0%} of the variation in liking. Each bar is one's share "
        "of that, with the credit for what they have in common divided among them. None is shown to be a cause."
    )
    drawn = shares.head(_MOST_BARS)
    cut = f" These are the largest {len(drawn)} of {len(shares)}." if len(drawn) < len(shares) else ""
    lowering = drivers["effect"][drawn.index].to_numpy() < 0
    drawn = drawn.set_axis([f"{name} (lowers liking)" if own else name for name, own in zip(drawn.index, lowering)])
    bars = Bars(drawn.to_frame("Importance"), "Share of the liking that is explained", percent=True)
    table = drivers.loc[shares.index, ["importance", "importance_low", "importance_high"]]
    headings = {"importance_low": "95% interval: from", "importance_high": "to"}
    return [
        Figure("importance", finding(liking), bars, note + cut, slide=True),
        Listing("importance", "Each attribute's share of liking", table, note, headings=headings, formats="percent"),
    ]


def priorities(liking: Liking, table: AttributeTable, brand: Hashable, rivals: Sequence[Hashable]) -> list[Block]:
    """Importance against the brand's standing. On an attribute that lowers liking, less is the better."""
    means = table.means if table.adjusted_means is None else table.adjusted_means
    if (shares := shares_of(liking)).empty or brand not in means.index or not rivals:
        return []
    drivers = liking.drivers
    assert drivers is not None
    shares = shares[drivers["measure"][shares.index] != "just right"]
    own, others = means.loc[[brand]].iloc[0], means.loc[list(rivals)].mean()
    frame = pd.DataFrame({"importance": shares, "own": own, "rivals": others}).reindex(shares.index).dropna()
    frame["lead"] = (frame["own"] - frame["rivals"]) * np.where(drivers["effect"][frame.index] < 0, -1, 1)
    if len(frame) < 2 or not frame["lead"].any():
        return []
    called, against = objects_named([brand]), objects_named(rivals)
    lacking = (frame["importance"] * frame["lead"])[frame["lead"] < 0]
    drawn = frame[frame.index.isin([*frame.index[: _MOST_POINTS - 1], *lacking.nsmallest(1).index])]
    title = (
        f"Weighted by importance, {called} trails its competitors most on {attributes_named([lacking.idxmin()])}"
        if len(lacking)
        else f"{called} is level with or ahead of its nearest competitors on every attribute"
    )
    how = f"The lead is {called} less the average of {against}, reversed where an attribute lowers liking."
    how += " It is not tested."
    measure = measure_of(table.ticks)
    formats: dict[str, Format] = {"importance": "percent", "lead": measure.difference}
    formats |= dict.fromkeys(("own", "rivals"), measure.level)
    headings = {"own": str(brand), "rivals": "Nearest competitors"}
    note = "Each label gives the attribute's share of liking, and the lead. The lines mark no lead, and an equal share."
    return [
        Figure(
            "priorities", sentence(title), _chart(drawn, table.ticks, 1 / len(drivers)), f"{note} {how}", slide=True
        ),
        Listing(
            "priorities", f"Importance, and the standing of {called}", frame, how, headings=headings, formats=formats
        ),
    ]


def _chart(frame: pd.DataFrame, ticks: bool, equal_share: float) -> Map:
    """The two measures have no common unit, so each is stretched to fill the frame, and the labels hold the figures."""
    places = frame[["lead", "importance"]] - [0, equal_share]
    spans = (places.max().clip(lower=0) - places.min().clip(upper=0)).clip(lower=1e-9)
    leads = [f"{100 * lead:+z.0f} pts" if ticks else f"{lead:+z.2f}" for lead in frame["lead"]]
    names = [
        f"{shortened(name, 34)} ({share:.0%}, {lead})"
        for name, share, lead in zip(frame.index, frame["importance"], leads)
    ]
    titles = ["← Behind its competitors · Ahead of them →", "Importance →"]
    points = (places / spans * [1.5, 1]).set_axis(names)
    return Map(points, axis_titles=titles, include=np.zeros((1, 2)), fixed=True, numbered=False)
