"""The sensory results of a panel's report: findings, sections, marks on the map and methods."""

from collections.abc import Iterator

from perceptmap.methods.panel.sensory_results import SensoryResults
from perceptmap.reporting.contents.liking import drivers, ideal, penalties, tastes
from perceptmap.reporting.contents.measures import measure_of
from perceptmap.reporting.contents.sensory import attributes, performance, words
from perceptmap.reporting.model import Block, Section
from perceptmap.reporting.plotting import Supplement


def findings(readings: SensoryResults) -> list[str]:
    """For the opening of the report."""
    lines = attributes.findings(readings.attributes) if readings.attributes else []
    lines += words.findings(readings.words) if readings.words else []
    lines += drivers.findings(readings.liking) if readings.liking else []
    lines += [] if readings.just_about_right is None else penalties.findings(readings.just_about_right, readings.liking)
    lines += ideal.findings(readings.ideal) if readings.ideal else []
    lines += tastes.findings(readings.liking.tastes) if readings.liking and readings.liking.tastes else []
    return lines + (performance.findings(readings.performance) if readings.performance else [])


def object_sections(readings: SensoryResults) -> Iterator[Section]:
    """What makes the objects differ."""
    if readings.attributes:
        yield attributes.section(readings.attributes)
    if readings.words:
        yield words.section(readings.words)


def liking_sections(readings: SensoryResults) -> Iterator[Section]:
    """What people like, and where to move."""
    if readings.liking:
        yield drivers.section(readings.liking)
    if readings.just_about_right is not None:
        yield penalties.section(readings.just_about_right, readings.liking)
    if readings.ideal and readings.attributes:
        yield ideal.section(readings.ideal, measure_of(readings.attributes.ticks))
    if readings.liking and readings.liking.tastes:
        who = attributes.backgrounds(readings.liking.backgrounds, "taste_backgrounds", "segments of taste")
        yield Section("Who likes what", [*tastes.blocks(readings.liking.tastes), *who])


def performance_sections(readings: SensoryResults) -> Iterator[Section]:
    """Whether the panel is any good."""
    if readings.performance:
        yield performance.section(readings.performance)


def by_variable(readings: SensoryResults, variable: str, prefix: str) -> list[Block]:
    """The attributes in each segment, or in each group of one variable."""
    return attributes.by_part([table for table in readings.attributes_by if table.variable == variable], prefix)


def supplements(readings: SensoryResults) -> list[Supplement]:
    """The ideal and the judges' words, for the overall map."""
    return ideal.supplements(readings.ideal) + words.supplements(readings.words)


def methods(readings: SensoryResults) -> list[str]:
    """Sentences for the Methods paragraph."""
    liked = readings.liking
    lines = [
        readings.attributes and attributes.method(readings.attributes),
        readings.words and words.METHOD,
        liked and drivers.method(liked),
        liked and liked.penalties is not None and penalties.METHOD,
        readings.ideal and ideal.METHOD,
        liked and liked.tastes and tastes.METHOD,
        readings.performance and performance.method(readings.performance),
    ]
    return [line for line in lines if isinstance(line, str)]
