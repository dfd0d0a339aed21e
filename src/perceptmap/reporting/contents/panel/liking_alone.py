"""The report of a panel whose only answer is liking: means, letters and tastes."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from perceptmap.methods.liking.analysis import Liking
from perceptmap.methods.panel import GroupComparison, PanelStudy
from perceptmap.methods.panel.sensory_results import is_liking_alone
from perceptmap.methods.statistics import LEVEL
from perceptmap.reporting.contents import contrasts, tracking, trends
from perceptmap.reporting.contents.liking import drivers
from perceptmap.reporting.model import Report, Section
from perceptmap.reporting.nouns import OBJECT, OBJECTS
from perceptmap.reporting.parts import coordinates_table, map_figures, method_section, p_value

from . import findings, judges, maps, sensory
from .methods import methods_paragraph


def applies(study: PanelStudy) -> bool:
    """Segments of the map, or the paper's preset, ask for the report of a map."""
    return is_liking_alone(study.panel) and len(study.segments) == 1 and study.settings["preset"] != "paper"


def report(study: PanelStudy, liked: Liking) -> Report:
    """The map is a line that repeats the means, so it stands last and nothing is read from it."""
    lines = [drivers.lettered_means(liked), *sensory.findings(study.readings), *map(_by_group, study.groups)]
    if study.tracking:
        lines += [*trends.finding(study.tracking), *tracking.findings(study.tracking)]
    return Report(
        f"Liking of {OBJECT.counted(len(liked.means))}",
        [line for line in (*lines, *findings.set_aside(study)) if line],
        findings.footnote(study),
        _sections(study),
        study.notes,
        study.panel.nouns,
        key_points=lines[1:],
    )


def _sections(study: PanelStudy) -> Iterator[Section]:
    yield from sensory.liking_sections(study.readings)
    yield from sensory.object_sections(study.readings)
    yield from sensory.performance_sections(study.readings)
    for number, comparison in enumerate(study.groups, 1):
        variable, found = comparison.variable, comparison.contrasts
        tables = contrasts.tables(found, f"group_{number}", variable) if found and comparison.p <= LEVEL else []
        banner = sensory.banner(study.readings, variable, f"group_{number}")
        yield Section(f"By {variable}", [_by_group(comparison), *banner, *tables])
    line = replace(maps.drawing(study.overall, with_regions=False), most_arrows=1)
    evidence = maps.evidence(study.overall, remarks=findings.remarks(study))
    figures = map_figures("map", f"The {OBJECTS} in order of mean liking", line, "", evidence=evidence)
    yield Section("Liking as a line", [*figures, coordinates_table(study.overall.coordinates)], technical=True)
    if study.tracking:
        yield from tracking.change(study.tracking, line)
    yield judges.judges(study)
    yield method_section(methods_paragraph(study, mapped=False), study.settings, study.notes)


def _by_group(comparison: GroupComparison) -> str:
    if np.isnan(comparison.p):
        return findings.groups(comparison)
    variable, p = comparison.variable, p_value(comparison.p)
    shifts = contrasts.on_shifts(comparison.contrasts, variable) if comparison.contrasts else []
    if comparison.p > LEVEL:
        return " ".join([f"There is no evidence that preferences differ by {variable} ({p}).", *shifts])
    which = contrasts.on_attributes(comparison.contrasts, variable) if comparison.contrasts else []
    return " ".join([f"Preferences differ by {variable} ({p}).", *which, *shifts])
