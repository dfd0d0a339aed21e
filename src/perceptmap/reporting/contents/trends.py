"""A tracker's levels wave by wave: trend lines, and the changes that are real."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd

from perceptmap.base import counted
from perceptmap.methods.panel import Tracking
from perceptmap.methods.statistics import LEVEL
from perceptmap.reporting.model import Block, Figure, Listing, Section
from perceptmap.reporting.nouns import OBJECT
from perceptmap.reporting.phrases import attributes_named, level_named, objects_named, sentence
from perceptmap.reporting.plotting import Lines

METHOD = (
    "Levels are weighted means. Smoothed levels are posterior means under a model in which each wanders as an AR(1) "
    "process, fitted to all of a question's levels together, and may also jump. Changes of the observed levels were "
    "tested by t tests on effective bases, between two waves and along all, with Holm's correction over every test."
)
_HOW = "Dots are the observed figures, and lines the smoothed trend. Tests of change use the observed figures."
_MOST_CHARTS = 4  # of the mapped question, and as many of the others
_MOST_LINES, _MOST_ROWS = 4, 12


def section(tracking: Tracking, footnote: str = "") -> list[Section]:
    """None where judges share no attributes."""
    return [] if tracking.trends is None else [_Trends(tracking, footnote).section()]


def finding(tracking: Tracking) -> list[str]:
    """How many levels changed, and the clearest."""
    return [] if tracking.trends is None else [_Trends(tracking).finding()]


@dataclass(frozen=True)
class _Trends:
    """Of all objects, or from the side of one `brand`."""

    tracking: Tracking
    footnote: str = ""
    brand: Hashable | None = None
    rivals: Sequence[Hashable] = ()

    @property
    def levels(self) -> pd.DataFrame:
        assert self.tracking.trends is not None
        return self.tracking.trends

    @property
    def measures(self) -> pd.DataFrame:
        assert self.tracking.measures is not None
        return self.tracking.measures

    @cached_property
    def changes(self) -> pd.DataFrame:
        """Each level's clearest comparison, the clearest first."""
        tests = self.tracking.changes
        assert tests is not None
        tests = tests if self.brand is None else tests[tests["object"].isin([self.brand])]
        return tests.sort_values("p", kind="stable").drop_duplicates(["object", "attribute"])

    @property
    def real(self) -> pd.DataFrame:
        return self.changes[self.changes["p_adjusted"] <= LEVEL]

    def section(self) -> Section:
        blocks: list[Block] = [*(self._figure(k, name) for k, name in enumerate(self._charted(), 1))]
        blocks += self._real_changes()
        if self.brand is not None:
            blocks += self._latest()
        blocks += self._data()
        waves = counted(len(self.tracking.waves), "wave")
        title = f"Trends over {waves}" if self.brand is None else f"{objects_named([self.brand])} over {waves}"
        return Section(
            sentence(title),
            blocks,
            footnote=self.footnote,
            headline=self.finding(),
            leads=True,
            for_brand=self._for_brand,
        )

    def _for_brand(self, brand: Hashable, rivals: Sequence[Hashable]) -> Section:
        return replace(self, brand=brand, rivals=rivals).section()

    def finding(self) -> str:
        whose = "" if self.brand is None else f" for {objects_named([self.brand])}"
        if self.changes.empty:
            return f"No figure{whose} can be compared with an earlier wave."
        if self.real.empty:
            return f"No figure{whose} changed by more than sampling error."
        first = next(self.real.itertuples())
        clearest = f"{objects_named([first.object])} on {attributes_named([first.attribute])} {self._change(first)}"
        if len(self.real) == 1:
            return sentence(f"{clearest}. No other figure{whose} changed by more than sampling error.")
        return sentence(f"{clearest}. In all, {len(self.real)} of {len(self.changes)} figures{whose} really changed.")

    def _written(self, value: float, attribute: Any) -> str:
        return f"{value:.0%}" if self.measures["percent"][attribute] else f"{value:.2f}"

    def _change(self, row: Any) -> str:
        before, now = (self._written(value, row.attribute) for value in (row.before, row.now))
        return f"is {'up' if row.difference > 0 else 'down'} from {before} in {level_named(row.since, 'wave')} to {now}"

    def _charted(self) -> list[Any]:
        """The first of the other questions, which are the funnel in most surveys; then what changed most clearly."""
        levels = self.levels if self.brand is None else self.levels[self.levels.index.isin([self.brand], "object")]
        asked = self.measures[self.measures.index.isin(levels.index.unique("attribute"))]
        funnel = asked.index[~asked["mapped"]][:_MOST_CHARTS].tolist()
        worth = self.changes["attribute"].map(asked["mapped"]) | (self.changes["p_adjusted"] <= LEVEL)
        ranked = dict.fromkeys([*self.changes["attribute"][worth], *asked.index[asked["mapped"]]])
        return funnel + [name for name in ranked if name not in funnel][:_MOST_CHARTS]

    def _figure(self, number: int, attribute: Any) -> Figure:
        levels = self.levels[self.levels.index.isin([attribute], "attribute")].droplevel("attribute")
        wide = levels.unstack("object").reindex(self.tracking.waves)
        observed = pd.DataFrame(wide["observed"])
        highest = observed.ffill().iloc[-1].sort_values(ascending=False, kind="stable").index.tolist()
        real = self.real[self.real["attribute"].isin([attribute])]
        wanted = [*real["object"], *highest] if self.brand is None else [self.brand, *self.rivals]
        objects = [name for name in dict.fromkeys(wanted) if name in observed][:_MOST_LINES]
        last = self._written(observed[objects[0]].dropna().iloc[-1], attribute)
        said = self._change(next(real.itertuples())) if len(real) else f"is at {last}, with no clear change"
        names = pd.Index([sentence(level_named(wave, "wave")) for wave in wide.index])
        percent = bool(self.measures["percent"][attribute])
        bases = pd.DataFrame(wide["base"])[objects[:1]].iloc[:, 0]
        span = " to ".join(dict.fromkeys(f"{end:,.0f}" for end in (bases.min(), bases.max())))
        lines = Lines(
            pd.DataFrame(wide["smoothed"])[objects].set_axis(names),
            observed[objects].set_axis(names),
            pd.DataFrame({end: pd.DataFrame(wide[end])[objects].iloc[:, 0] for end in ("low", "high")}).set_axis(names),
            f"{'Share' if percent else 'Mean'} (base {span})",
            percent,
        )
        note = f"{_HOW} The band is the 95% interval of the first line." if number == 1 else ""
        return Figure(f"trend_{number}", f"{attribute}: {objects_named(objects[:1])} {said}", lines, note, slide=True)

    def _real_changes(self) -> list[Listing]:
        if self.real.empty:
            return []
        rows = self.real.head(_MOST_ROWS)
        written = {side: [*map(self._written, rows[side], rows["attribute"])] for side in ("before", "now")}
        table = rows[["object", "attribute", "since"]].assign(**written)
        table = table.assign(since=[sentence(level_named(wave, "wave")) for wave in table["since"]])
        table = table.assign(change=["Up" if gap > 0 else "Down" for gap in rows["difference"]])
        note = "Observed figures. Only changes that exceed sampling error, allowing for how many were tested."
        if len(rows) < len(self.real):
            note += f" These are the clearest {len(rows)} of {len(self.real)}."
        headings = {"before": "Then", "now": sentence(level_named(self.tracking.waves[-1], "wave"))}
        title = "What really changed" + ("" if self.brand is None else f" for {objects_named([self.brand])}")
        table = table.set_index("object") if self.brand is None else table.drop(columns="object").set_index("attribute")
        return [Listing("real_changes", title, table, note, slide=len(table) > 1, headings=headings)]

    def _latest(self) -> list[Listing]:
        """The brand's observed figures beside the smoothed."""
        levels = self.levels[self.levels.index.isin([self.brand], "object")].droplevel("object")
        if levels.empty:
            return []
        wave = levels.index.get_level_values("wave")[-1]
        latest = levels[levels.index.isin([wave], "wave")].droplevel("wave")
        title = f"{objects_named([self.brand])} in {level_named(wave, 'wave')}, as observed and smoothed"
        headings, percent = {"low": "95% interval: from", "high": "to"}, self.measures["percent"][latest.index]
        return [
            Listing(
                f"highlight_{name}",
                sentence(title),
                latest[rows],
                headings=headings,
                formats=dict.fromkeys(("observed", "smoothed", "low", "high"), kind),  # type: ignore[arg-type]
            )
            for name, kind, rows in (("shares", "percent", percent), ("means", "number", ~percent))
            if rows.any()
        ]

    def _data(self) -> list[Listing]:
        assert self.tracking.changes is not None
        note = "The interval from low to high is a 95% interval of the smoothed level."
        tests = self.tracking.changes.sort_values("p", kind="stable", ignore_index=True)
        return [
            Listing("trends", f"Every {OBJECT}'s level in every wave", self.levels, note, shown=False),
            Listing("level_changes", "Tests of change in each level", tests, shown=False),
        ]
