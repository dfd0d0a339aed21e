"""The report of a panel study."""

from collections.abc import Iterator
from dataclasses import replace

from perceptmap.methods.panel import ConsensusMap, PanelStudy
from perceptmap.reporting.contents import tracking
from perceptmap.reporting.model import Report, Section, describe
from perceptmap.reporting.nouns import JUDGE, JUDGES, OBJECT
from perceptmap.reporting.parts import method_section
from perceptmap.reporting.plotting import Map
from perceptmap.reporting.rivalry import Rivalry

from . import findings, judges, key_points, liking_alone, maps, pairs, parts, sensory, supplementary
from .methods import methods_paragraph


@describe.register
def _(study: PanelStudy) -> Report:
    if study.liking and liking_alone.applies(study):
        return liking_alone.report(study, study.liking)
    title = f"Perceptual map of {OBJECT.counted(len(study.overall.coordinates))}"
    drawing = maps.drawing(study.overall, shared := findings.is_shared(study), study.readings.attributes)
    gist = findings.main_contrasts(drawing, study.overall, study.readings.attributes) if shared else []
    lines, sections = findings.of_study(study, gist), _sections(study, drawing, gist)
    points = key_points.of_study(study, drawing if shared else None)
    return Report(title, lines, findings.footnote(study), sections, study.notes, study.panel.nouns, key_points=points)


def _sections(study: PanelStudy, drawing: Map, gist: list[str]) -> Iterator[Section]:
    readings = study.readings
    evidence = maps.evidence(study.overall, readings.attributes, findings.remarks(study))
    drawing = replace(drawing, supplements=supplementary.marks(study) + sensory.supplements(readings))
    yield maps.the_map(study.overall, drawing, evidence, gist)
    yield from sensory.object_sections(readings)
    yield pairs.differences(study, Rivalry(drawing, evidence, None))
    yield from supplementary.section(study)
    yield parts.segments(study)
    for number, comparison in enumerate(study.groups, 1):
        yield parts.groups(study, comparison, number)
    base = ""
    if readings.liking and readings.liking.n_judges < study.overall.n_judges:
        base = f"{findings.footnote(study)} Liking is from {JUDGE.counted(readings.liking.n_judges)}."
    yield from sensory.liking_sections(readings, base)
    if study.tracking:
        yield from tracking.change(study.tracking, drawing)
    yield from sensory.performance_sections(readings)
    yield pairs.every_pair(study)
    yield judges.judges(study)
    if study.settings["model"] == "procrustes":
        yield judges.fit(study)
    yield method_section(methods_paragraph(study), study.settings, study.notes)


@describe.register
def _(consensus: ConsensusMap) -> Report:
    drawing, base = maps.drawing(consensus, True), f"Base: {JUDGE.counted(consensus.n_judges)}."
    gist = findings.main_contrasts(drawing, consensus)
    lines = [*gist, findings.pairs(consensus), *findings.false_neighbours(consensus)]
    return Report(_name(consensus), lines, base, [maps.the_map(consensus, drawing, maps.evidence(consensus), gist)])


def _name(consensus: ConsensusMap) -> str:
    return f"All {JUDGES}" if consensus.name == "All judges" else consensus.name
