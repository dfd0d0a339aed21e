"""Parts of a panel side by side: its segments, and the groups that the user named."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from perceptmap.base import FEWEST_PEOPLE, listed
from perceptmap.methods.panel import ConsensusMap, Contrasts, GroupComparison, PanelStudy
from perceptmap.methods.panel.sensory_results import SEGMENT
from perceptmap.methods.statistics import LEVEL
from perceptmap.reporting.contents import contrasts
from perceptmap.reporting.contents.sensory.attributes import backgrounds
from perceptmap.reporting.model import Block, Figure, Listing, Section
from perceptmap.reporting.nouns import JUDGE, JUDGES
from perceptmap.reporting.parts import map_figures, points_table
from perceptmap.reporting.phrases import level_named, sentence
from perceptmap.reporting.plotting import Map

from . import findings, sensory
from .maps import described, drawing, evidence, small_bases, stacked

_MOST_ARROWS = 5
_MOST_ON_SLIDES = 4  # groups whose maps are shown there; more are compared in the table
_ANSWERS = "yes", "no", "true", "false", "all"
_MOST_MEMBERS = 30  # to list in a cell


def segments(study: PanelStudy) -> Section:
    """The segments, who is in them, and the evidence on their number."""
    blocks: list[Block] = [findings.segments(study)]
    if divided := len(study.segments) > 1:
        blocks += _members(study)
        if len(maps := described(study.segments)) < len(study.segments):
            blocks.append(f"A segment of fewer than {FEWEST_PEOPLE} {JUDGES} is not described.")
        if maps:
            blocks += _side_by_side(study, SEGMENT, "segment", maps, study.contrasts)
        blocks += backgrounds(study.readings.backgrounds, "segment_backgrounds", "segments")
    if study.ends:
        blocks.append(f"The maps below cut the {JUDGES} in two by their answers. They describe, and test nothing.")
        blocks += _maps(study, SEGMENT, "end", described(study.ends))
        blocks += _numbers("end", described(study.ends))
    if study.continuum is not None:
        note = f"Distances among the {JUDGES} towards each end, as multiples of that end's typical distance."
        headings = {"low": "At one end", "high": "At the other"}
        blocks.append(Listing("continuum", "The pairs that change most", study.continuum, note, headings=headings))
    if study.settings["model"] == "procrustes" and not study.indices.empty:
        note = "Lower connectivity is better; so are higher Dunn and silhouette."
        note += " These indices rank partitions, but cannot show that segments exist."
        title = "Indices for each number of segments"
        blocks.append(Listing("segment_indices", title, study.indices, note, technical=True))
    members = study.membership.to_frame()
    blocks.append(Listing("membership", f"Each {JUDGE}'s segment", members, shown=divided, technical=True))
    headline = findings.parted(f"The {len(study.segments)} segments", study.contrasts)
    return Section("Segments", blocks, technical=not divided and study.continuum is None, headline=headline)


def _members(study: PanelStudy) -> list[Block]:
    """Those of a small panel, who are known one by one."""
    if max(m.n_judges for m in study.segments) > _MOST_MEMBERS:
        return []
    members = study.membership.dropna()
    rows = {
        m.name: (m.n_judges, m.share, listed(members.index[members == number], _MOST_MEMBERS))
        for number, m in enumerate(study.segments, 1)
    }
    table = pd.DataFrame.from_dict(rows, orient="index", columns=["judges", "share", "members"])
    return [Listing("segment_members", "The segments and their members", table.rename_axis("segment"))]


def groups(study: PanelStudy, comparison: GroupComparison, number: int) -> Section:
    """The groups of one variable."""
    variable, maps = comparison.variable, described(comparison.maps)
    blocks = _side_by_side(study, variable, f"group_{number}", maps, comparison.contrasts) if len(maps) > 1 else []
    if not comparison.p <= LEVEL:
        blocks = [*map(_in_the_background, blocks)]
    elif len(maps) > _MOST_ON_SLIDES or (comparison.contrasts and contrasts.differing(comparison.contrasts).empty):
        blocks = [replace(block, slide=False) if isinstance(block, Figure) else block for block in blocks]
    headline = findings.parted(f"The groups by {variable}", comparison.contrasts)

    def section(brand: Hashable | None = None, _: Sequence[Hashable] = ()) -> Section:
        own = [*sensory.banner(study.readings, variable, f"group_{number}", brand), findings.groups(comparison)]
        return Section(f"By {variable}", [*own, *blocks], headline=headline, for_brand=section)

    return section()


def _in_the_background(block: Block) -> Block:
    """Groups that may differ by chance alone are worth no slide."""
    if isinstance(block, Listing):
        return replace(block, slide=False, technical=True)
    return replace(block, slide=False) if isinstance(block, Figure) else block


def _side_by_side(
    study: PanelStudy, variable: str, prefix: str, maps: Sequence[ConsensusMap], found: Contrasts | None
) -> list[Block]:
    ticks = bool(study.readings.attributes and study.readings.attributes.ticks)
    note = "Distances, as multiples of each map's typical distance."
    disputed = _relative_distances(maps).head(8)
    return [
        *_maps(study, variable, prefix, maps),
        *small_bases(maps),
        *(contrasts.tables(found, prefix, variable, ticks) if found else ()),
        Listing(
            f"{prefix}_differences", "The pairs seen most differently", disputed, note, labelled=True, technical=True
        ),
        *sensory.by_variable(study.readings, variable, prefix),
        *_numbers(prefix, maps),
    ]


def _maps(study: PanelStudy, variable: str, prefix: str, maps: Sequence[ConsensusMap]) -> list[Block]:
    tables = {table.name: table for table in study.readings.attributes_by if table.variable == variable}
    drawings = [drawing(m, True, tables.get(m.name), _MOST_ARROWS) for m in maps]
    everything, views = np.vstack([own.points for own in drawings]), list[list[Figure]]()
    for number, (m, own) in enumerate(zip(maps, drawings), 1):
        whose = _whose(study, variable, m.name)
        title = partial(_title, f"{whose}: {JUDGE.counted(m.n_judges)} ({m.share:.0%})")
        more = {"whose": whose, "evidence": evidence(m, tables.get(m.name))}
        base = JUDGE.counted(m.n_judges) + findings.for_each_object(m)
        more["footnote"] = f"Base: {base}{', weighted' if study.panel.weights is not None else ''}."
        note = findings.main_contrasts(own, m, tables.get(m.name))[0]
        views.append(map_figures(f"{prefix}_{number}", title, replace(own, include=everything), note, **more))
    return [figure for view in zip(*views) for figure in view]


def _numbers(prefix: str, maps: Sequence[ConsensusMap]) -> list[Block]:
    blocks: list[Block] = [points_table(f"{prefix}_coordinates", "Coordinates", stacked(maps, "coordinates"))]
    if not maps[0].profiles.empty:
        blocks.append(Listing(f"{prefix}_profiles", "Means", stacked(maps, "profiles"), shown=False, labelled=True))
    return blocks


def _whose(study: PanelStudy, variable: str, level: str) -> str:
    """A group's name, with its variable if it says nothing alone or another variable has it too."""
    others = {str(m.name) for own in study.groups if own.variable != variable for m in own.maps}
    named = level_named(level, variable)
    if named == str(level) and variable != SEGMENT and (named in others or named.lower() in _ANSWERS):
        return f"{level} ({variable})"
    return sentence(named)


def _title(whose: str, view: Map) -> str:
    if view.points.shape[1] <= 2:
        return whose
    return f"{whose}, dimensions {view.axes[0] + 1} and {view.axes[1] + 1}"


def _relative_distances(maps: Sequence[ConsensusMap]) -> pd.DataFrame:
    """Each pair's distance in each map over that map's typical distance, the most disputed pair first."""
    columns = {m.name: m.pair_tests.set_index(["object_a", "object_b"])["distance"] for m in maps}
    table = pd.DataFrame({name: d / np.sqrt((d**2).mean()) for name, d in columns.items()})
    return table.iloc[np.argsort((table.min(axis=1) - table.max(axis=1)).to_numpy(), kind="stable")]
