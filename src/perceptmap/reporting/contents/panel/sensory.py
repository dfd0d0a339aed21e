"""The sensory results of a panel's report: findings, sections, marks on the map and methods."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from perceptmap.methods.panel.sensory_results import SensoryResults
from perceptmap.methods.statistics import LEVEL
from perceptmap.reporting.contents.liking import drivers, ideal, importance, penalties, tastes
from perceptmap.reporting.contents.measures import measure_of
from perceptmap.reporting.contents.sensory import (
    assessor_model,
    attributes,
    factors,
    performance,
    serving,
    subgroups,
    words,
)
from perceptmap.reporting.model import Block, Section
from perceptmap.reporting.plotting import Supplement


def findings(readings: SensoryResults) -> list[str]:
    """For the opening of the report."""
    lines = attributes.findings(readings.attributes) if readings.attributes else []
    lines += filter(None, map(subgroups.finding, readings.subgroups))
    lines += factors.findings(readings.factors, _undivided(readings)) if readings.factors else []
    lines += words.findings(readings.words) if readings.words else []
    lines += drivers.findings(readings.liking) if readings.liking else []
    lines += [] if readings.just_about_right is None else penalties.findings(readings.just_about_right, readings.liking)
    lines += ideal.findings(readings.ideal) if readings.ideal else []
    lines += tastes.findings(readings.liking.tastes) if readings.liking and readings.liking.tastes else []
    lines += serving.findings(readings.factors) if readings.factors else []
    if readings.performance:
        lines += performance.findings(readings.performance)
        lines += [performance.weakest(readings.performance)] if readings.performance.replicated else []
    return lines


def object_sections(readings: SensoryResults) -> Iterator[Section]:
    """What makes the objects differ."""
    if readings.attributes:
        section = attributes.section(readings.attributes)
        if readings.mixed_assessor is not None:
            mixed = assessor_model.listing(readings.mixed_assessor, readings.attributes)
            section = replace(section, blocks=[*section.blocks, mixed])
        yield section
    if readings.factors and readings.factors.factorial:
        yield factors.section(readings.factors, _undivided(readings))
    if readings.words:
        yield words.section(readings.words)


def liking_sections(readings: SensoryResults, footnote: str = "") -> Iterator[Section]:
    """What people like, and where to move. The `footnote` is their base, if that is not the report's."""
    if liking := readings.liking:
        liked = replace(drivers.section(liking), footnote=footnote)

        def for_brand(brand: Hashable, rivals: Sequence[Hashable]) -> Section:
            more = importance.priorities(liking, readings.attributes, brand, rivals) if readings.attributes else []
            return replace(liked, blocks=[*liked.blocks, *more])

        yield replace(liked, for_brand=for_brand)
    if readings.just_about_right is not None:
        yield replace(penalties.section(readings.just_about_right, liking), footnote=footnote)
    if readings.ideal and readings.attributes:
        yield replace(ideal.section(readings.ideal, measure_of(readings.attributes.ticks)), footnote=footnote)
    if liking and liking.tastes:
        who = attributes.backgrounds(liking.backgrounds, "taste_backgrounds", "segments of taste")
        yield Section("Who likes what", [*tastes.blocks(liking.tastes), *who], footnote=footnote)


def performance_sections(readings: SensoryResults) -> Iterator[Section]:
    """Whether the way of serving mattered, and whether the panel is any good."""
    if readings.factors and serving.applies(readings.factors):
        yield serving.section(readings.factors)
    if readings.performance:
        yield performance.section(readings.performance)


def by_variable(readings: SensoryResults, variable: str, prefix: str) -> list[Block]:
    """The attributes in each segment, or in each group of one variable."""
    return attributes.by_part([table for table in readings.attributes_by if table.variable == variable], prefix)


def banner(readings: SensoryResults, variable: str, prefix: str, brand: Hashable | None = None) -> list[Block]:
    """The groups of one variable as columns."""
    tables = [table for table in readings.subgroups if table.variable == variable]
    return [block for table in tables for block in subgroups.tables(table, prefix, brand)]


def supplements(readings: SensoryResults) -> list[Supplement]:
    """The ideal and the judges' words, for the overall map."""
    return ideal.supplements(readings.ideal) + words.supplements(readings.words)


def methods(readings: SensoryResults) -> list[str]:
    """Sentences for the Methods paragraph."""
    liked = readings.liking
    lines = [
        readings.attributes and attributes.method(readings.attributes),
        readings.factors and not readings.factors.tests.empty and factors.METHOD,
        readings.subgroups and subgroups.METHOD,
        readings.words and words.METHOD,
        liked and drivers.method(liked),
        liked and liked.penalties is not None and penalties.METHOD,
        readings.ideal and ideal.METHOD,
        liked and liked.tastes and tastes.METHOD,
        readings.performance and performance.method(readings.performance),
    ]
    return [line for line in lines if isinstance(line, str)]


def _undivided(readings: SensoryResults) -> list[Any]:
    """The attributes, and liking, on which the objects as a whole were not shown to differ."""
    tests = readings.attributes.tests if readings.attributes else None
    names = [] if tests is None else tests.index[tests["p_adjusted"] > LEVEL].tolist()
    if readings.factors and readings.liking and readings.liking.p > LEVEL:
        names += [readings.factors.liking] if readings.factors.liking else readings.factors.means.columns.tolist()
    return names
