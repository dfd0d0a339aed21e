"""The report of a panel study."""

from collections.abc import Iterator

from ....base import counted
from ....panel import ConsensusMap, PanelStudy
from ...model import Report, Section, describe
from ...parts import method_section
from . import findings, sections
from .methods import methods_paragraph


@describe.register
def _(study: PanelStudy) -> Report:
    title = f"Perceptual map of {counted(len(study.overall.coordinates), 'object')}"
    return Report(title, findings.of_study(study), findings.footnote(study), _sections(study))


def _sections(study: PanelStudy) -> Iterator[Section]:
    yield sections.the_map(study.overall, findings.is_shared(study))
    yield sections.segments(study)
    for number, comparison in enumerate(study.groups, 1):
        yield sections.groups(comparison, number)
    yield sections.differences(study)
    yield sections.judges(study)
    yield sections.fit(study)
    yield method_section(methods_paragraph(study), study.settings, study.notes)


@describe.register
def _(consensus: ConsensusMap) -> Report:
    lines = [findings.main_contrast(consensus), findings.pairs(consensus)]
    base = f"Base: {counted(consensus.n_judges, 'judge')}."
    return Report(consensus.name, lines, base, [sections.the_map(consensus, True)])
