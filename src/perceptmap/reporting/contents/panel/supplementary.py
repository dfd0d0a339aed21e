"""Supplementary objects in a panel's report: marks on the map, and their own tables."""

from perceptmap.methods.panel import PanelStudy
from perceptmap.reporting.contents.measures import measure_of
from perceptmap.reporting.model import Block, Coordinates, Format, Listing, Section
from perceptmap.reporting.nouns import JUDGES, OBJECTS
from perceptmap.reporting.plotting import Supplement


def marks(study: PanelStudy) -> list[Supplement]:
    """For the overall map."""
    if study.supplementary is None:
        return []
    points = study.supplementary.sort_values("base", ascending=False, kind="stable")[study.overall.coordinates.columns]
    return [Supplement("Supplementary: not compared", points.dropna())] if points.notna().any(axis=None) else []


def section(study: PanelStudy) -> list[Section]:
    """Their bases, places and means."""
    if (table := study.supplementary) is None:
        return []
    note = (
        f"These {OBJECTS} are placed on the map, but shape neither the map nor any test, and are nobody's competitors. "
        f"A place that rests on few {JUDGES} is only a hint."
    )
    axes = [*study.overall.coordinates]
    blocks: list[Block] = [Coordinates("supplementary", "Their bases and places", table, note, axes=axes)]
    if (means := study.supplementary_means) is not None and not means.empty:
        level = measure_of(study.panel.answer_kind.binary).level
        formats: dict[object, Format] = {name: level if name in study.panel.data else "number" for name in means}
        blocks.append(Listing("supplementary_means", "Their means", means, formats=formats))
    return [Section(f"Supplementary {OBJECTS}", blocks)]
