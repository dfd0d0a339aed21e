"""A panel study's findings in brief, for a slide."""

from perceptmap.methods.panel import PanelStudy
from perceptmap.methods.statistics import LEVEL
from perceptmap.reporting.contents import tracking
from perceptmap.reporting.contents.liking import drivers, importance
from perceptmap.reporting.contents.sensory import attributes, factors, serving, subgroups
from perceptmap.reporting.nouns import JUDGES, OBJECTS
from perceptmap.reporting.plotting import Map

from . import findings


def of_study(study: PanelStudy, drawing: Map | None) -> list[str]:
    """The most telling first. There is no `drawing` where the judges share no map."""
    readings = study.readings
    points = tracking.key_points(study.tracking)[:2] if study.tracking else []
    if len(study.segments) > 1 and study.verdict in ("distinct", "opposed"):
        points.append(f"The {JUDGES} fall into {len(study.segments)} segments, who see the {OBJECTS} differently.")
    if readings.factors:  # What a designed study set out to learn, and what may have spoiled that.
        points += [*factors.findings(readings.factors), *serving.findings(readings.factors)]
    if readings.liking:
        matters = importance.finding(readings.liking)
        points.append(f"{matters}." if matters else drivers.favourite(readings.liking))
    if drawing is not None:
        points.append(f"{findings.headline(drawing)}.")
    points += [text for table in readings.subgroups if (text := subgroups.finding(table, counted_too=False))][:1]
    if readings.attributes:
        points += attributes.findings(readings.attributes)
    if drawing is not None and len(tests := study.overall.pair_tests.dropna()):
        real = int((tests["p_adjusted"] <= LEVEL).sum())
        points.append(f"Pairs of {OBJECTS} that differ by more than sampling error: {real:,} of {len(tests):,}.")
    if study.verdict == "continuum":
        points.append(f"The {JUDGES} disagree in a shared way, but by degree: no gap parts them into segments.")
    return points
