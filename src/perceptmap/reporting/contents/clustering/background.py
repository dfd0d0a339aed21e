"""Who is in each cluster."""

from collections.abc import Hashable

import pandas as pd

from perceptmap.base import FEWEST_PEOPLE, listed
from perceptmap.methods.clustering import ClusterBackground
from perceptmap.methods.clustering.background import POOLED
from perceptmap.methods.statistics import LEVEL
from perceptmap.reporting.model import Block, Format, Listing
from perceptmap.reporting.nouns import with_slots
from perceptmap.reporting.tables import readable

_SMALL = (
    f"A cluster in which fewer than {FEWEST_PEOPLE} answered is left empty, and is no part of All. "
    f"Groups of fewer than {FEWEST_PEOPLE} are pooled, or else left out."
)


def finding(background: ClusterBackground) -> list[str]:
    """The background variables on which the clusters differ."""
    p = background.tests["p_adjusted"].dropna().sort_values(kind="stable")
    differ, alike = p.index[p <= LEVEL], p.index[p > LEVEL]
    told = [f"differ in {listed(differ)}"] if len(differ) else []
    if len(alike):
        told.append(f"are not shown to differ in {listed(alike)}")
    lines = [f"By background, the clusters {'; they '.join(told)}."] if told else []
    return [*lines, *map(with_slots, background.notes)]


def who(background: ClusterBackground, cluster: Hashable) -> str:
    """A sentence on what stands out in one cluster's background, or nothing."""
    shares, means = background.shares, background.means
    gaps = (shares[cluster] - shares["All"])[background.share_marks[cluster] > 0].drop(POOLED, level=1, errors="ignore")
    told = [
        f"{name}: {group} ({shares[cluster][name, group]:.0%}, against {shares['All'][name, group]:.0%} of all)"
        for name, group in gaps.nlargest(2).index
    ]
    told = [f"more of {listed(told)}"] if told else []
    for name in means.index[background.mean_marks[cluster] != 0].difference(gaps.index.unique(0), sort=False)[:2]:
        own, overall = readable(pd.Series([means[cluster][name], means["All"][name]]))
        side = "higher" if background.mean_marks[cluster][name] > 0 else "lower"
        told.append(f"a {side} mean {name} ({own}, against {overall})")
    return f" It has {'; '.join(told)}." if told else ""


def background_blocks(background: ClusterBackground) -> list[Block]:
    """Percentages, means, tests and bases."""

    def table(name: str, title: str, frame: pd.DataFrame, marks: pd.DataFrame | None, style: Format) -> list[Block]:
        signs, shown = None if marks is None else _named(marks), marks is not None
        own = Listing(name, title, _named(frame), _SMALL, slide=shown, formats=style, marks=signs, technical=not shown)
        return [own] if len(frame) else []

    verdicts, how = ("Differs", "Not shown"), "The tests allow for any survey weights."
    return [
        *map(with_slots, background.notes),
        *table(
            "background_shares",
            "The share of each cluster in each group",
            background.shares,
            background.share_marks,
            "percent",
        ),
        *table("background_means", "Means in each cluster", background.means, background.mean_marks, "number"),
        *(
            [Listing("background_tests", "Whether the clusters differ", background.tests, how, verdicts=verdicts)]
            if len(background.tests)
            else []
        ),
        *table("background_bases", "How many answered", background.bases, None, "count"),
    ]


def _named(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.rename(columns=lambda name: name if name == "All" else f"Cluster {name}").rename_axis(columns=None)
