"""What a panel's answers say beside its map: findings, sections, marks on the map and methods."""

from collections.abc import Iterator

from ....plotting import Supplement
from ....sensory import Readings as PanelStudy
from ...model import Block, Section
from . import attributes, ideal, liking, penalties, performance, tastes, words


def findings(study: PanelStudy) -> list[str]:
    """For the opening of the report."""
    lines = attributes.findings(study.attributes) if study.attributes else []
    lines += words.findings(study.words) if study.words else []
    lines += liking.findings(study.liking) if study.liking else []
    lines += [] if study.just_about_right is None else penalties.findings(study.just_about_right, study.liking)
    lines += ideal.findings(study.ideal) if study.ideal else []
    lines += tastes.findings(study.liking.tastes) if study.liking and study.liking.tastes else []
    return lines + (performance.findings(study.panel_performance) if study.panel_performance else [])


def object_sections(study: PanelStudy) -> Iterator[Section]:
    """What makes the objects differ."""
    if study.attributes:
        yield attributes.section(study.attributes)
    if study.words:
        yield words.section(study.words)


def liking_sections(study: PanelStudy) -> Iterator[Section]:
    """What people like, and where to move."""
    if study.liking:
        yield liking.section(study.liking)
    if study.just_about_right is not None:
        yield penalties.section(study.just_about_right, study.liking)
    if study.ideal and study.attributes:
        yield ideal.section(study.ideal, study.attributes.ticks)
    if study.liking and study.liking.tastes:
        who = attributes.backgrounds(study.liking.backgrounds, "taste_backgrounds", "segments of taste")
        yield Section("Who likes what", [*tastes.blocks(study.liking.tastes), *who])


def performance_sections(study: PanelStudy) -> Iterator[Section]:
    """Whether the panel is any good."""
    if study.panel_performance:
        yield performance.section(study.panel_performance)


def by_variable(study: PanelStudy, variable: str, prefix: str) -> list[Block]:
    """The attributes in each segment, or in each group of one variable."""
    return attributes.by_part([table for table in study.attributes_by if table.variable == variable], prefix)


def supplements(study: PanelStudy) -> list[Supplement]:
    """The ideal and the judges' words, for the overall map."""
    return ideal.supplements(study.ideal) + words.supplements(study.words)


def methods(study: PanelStudy) -> list[str]:
    """Sentences for the Methods paragraph."""
    liked = study.liking
    lines = [
        study.attributes and attributes.method(study.attributes),
        study.words and words.METHOD,
        liked and liking.method(liked),
        liked and liked.penalties is not None and penalties.METHOD,
        study.ideal and ideal.METHOD,
        liked and liked.tastes and tastes.METHOD,
        study.panel_performance and performance.method(study.panel_performance),
    ]
    return [line for line in lines if isinstance(line, str)]
