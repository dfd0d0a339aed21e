"""The report of a panel study."""

from collections.abc import Iterator

from ....base import counted
from ....panel import ConsensusMap, PanelStudy
from ...model import Report, Section, describe
from ...parts import method_section
from .. import sensory, tracking
from . import findings, judges, maps, pairs, parts
from .methods import methods_paragraph


@describe.register
def _(study: PanelStudy) -> Report:
    title = f"Perceptual map of {counted(len(study.overall.coordinates), 'object')}"
    lines = findings.of_study(study)
    return Report(title, lines, findings.footnote(study), _sections(study), study.notes, study.panel.nouns)


def _sections(study: PanelStudy) -> Iterator[Section]:
    readings = study.readings
    yield maps.the_map(study.overall, findings.is_shared(study), readings.attributes, sensory.supplements(readings))
    yield from sensory.object_sections(readings)
    yield pairs.differences(study)
    yield parts.segments(study)
    for number, comparison in enumerate(study.groups, 1):
        yield parts.groups(study, comparison, number)
    yield from sensory.liking_sections(readings)
    if study.tracking:
        yield tracking.change(study.tracking)
    yield from sensory.performance_sections(readings)
    yield judges.judges(study)
    if study.settings["model"] == "procrustes":
        yield judges.fit(study)
    yield method_section(methods_paragraph(study), study.settings, study.notes)


@describe.register
def _(consensus: ConsensusMap) -> Report:
    lines = [findings.main_contrast(consensus), findings.pairs(consensus), *findings.false_neighbours(consensus)]
    base = f"Base: {counted(consensus.n_judges, 'judge')}."
    return Report(consensus.name, lines, base, [maps.the_map(consensus, True)])
