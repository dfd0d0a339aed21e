"""What a panel study found, in sentences."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from perceptmap.base import FEWEST_PEOPLE, counted, listed
from perceptmap.compute import Floats
from perceptmap.methods.panel import ConsensusMap, Contrasts, GroupComparison, PanelStudy
from perceptmap.methods.sensory.attributes import AttributeTable
from perceptmap.methods.statistics import LEVEL, effective_size
from perceptmap.reporting.contents import contrasts, tracking, trends
from perceptmap.reporting.contents.liking import drivers
from perceptmap.reporting.contents.measures import measure_of
from perceptmap.reporting.model import Caveat
from perceptmap.reporting.nouns import A_JUDGE, JUDGE, JUDGES, JUDGES_OWN, OBJECT, OBJECTS
from perceptmap.reporting.parts import p_value
from perceptmap.reporting.phrases import are_statements, attributes_named, level_named, objects_named
from perceptmap.reporting.plotting import Map
from perceptmap.reporting.plotting.arrows import pointing

from . import sensory
from .reconciling import explanations

PAPER_CAVEAT = (
    f"This is the published recipe, run as written. It always splits the panel, even one whose {JUDGES} agree; its 95% "
    "regions are too small for small panels; and regions that do not overlap are no proof of a difference. Use the "
    "default settings to draw conclusions."
)
_SECOND = 0.12  # the share of the variation from which a second contrast is worth telling
_TITLE_LETTERS = 80  # for the names in a title


def of_study(study: PanelStudy, gist: list[str]) -> list[str]:
    """The opening of the report: warnings, news, the map, who sees it otherwise, the rest, and what was not found."""
    lines: list[str] = [Caveat(PAPER_CAVEAT)] if study.settings["preset"] == "paper" else []
    shape: list[str] = []
    if is_shared(study):
        shape = [*gist, reconciled_pairs(study), *false_neighbours(study.overall)]
    elif len(study.segments) > 1 and study.verdict != "forced":
        lines.append(Caveat("The segments' views cancel out, so read their own maps and not the overall one."))
    elif study.ends:
        lines.append(Caveat(f"The {JUDGES_OWN} views cancel out, so read the two ends' maps and not the overall one."))
    else:
        said = f"No shared map was detected: the {JUDGES} agree no more than chance would have them"
        lines.append(Caveat(f"{said} ({p_value(study.agreement_p)}). The overall map should not be interpreted."))
    lines += [*tracking.findings(study.tracking), *trends.finding(study.tracking)] if study.tracking else []
    parts = [
        (len(study.segments) > 1 or study.verdict == "continuum", segments(study)),
        *((own.p <= LEVEL, groups(own)) for own in study.groups),
    ]
    lines += [*shape, *(text for found, text in parts if found), *sensory.findings(study.readings)]
    lines += [text for found, text in parts if not found]
    return lines + set_aside(study)


def set_aside(study: PanelStudy) -> list[str]:
    """How many judges were, if any."""
    count = int(study.membership.isna().sum())
    return [f"{count:,} of the {len(study.roster):,} {JUDGES} had to be set aside."] if count else []


def remarks(study: PanelStudy) -> dict[Any, str]:
    """By object: how it is liked, and whether it moved."""
    liked = drivers.remarks(study.readings.liking) if study.readings.liking else {}
    moved = tracking.remarks(study.tracking) if study.tracking else {}
    return {name: f"{liked.get(name, '')} {moved.get(name, '')}".strip() for name in {**liked, **moved}}


def is_shared(study: PanelStudy) -> bool:
    """False if the test found no agreement among the judges."""
    return not study.agreement_p > LEVEL


def footnote(study: PanelStudy) -> str:
    """Base, weighting and exclusions."""
    weights = study.roster["weight"][study.membership.notna()]
    base = JUDGE.counted(len(weights))
    if study.tracking:
        base += f" in {level_named(study.tracking.waves[-1], 'wave')}"
    base += for_each_object(study.overall)
    effective = effective_size(weights.to_numpy(), weights.to_numpy() > 0)
    weighting = "Unweighted" if study.panel.weights is None else f"Weighted; effective base {effective:,.0f}"
    return f"Base: {base}. {weighting}. Set aside: {int(study.membership.isna().sum()) or 'none'}."


def for_each_object(consensus: ConsensusMap) -> str:
    """What a base must add where not every judge saw every object."""
    least, most = consensus.bases.min(), consensus.bases.max()
    span = f"{least:,}"
    if most > least:
        span += f" to {most:,}"
    return f" ({span} for each {OBJECT})" if least < consensus.n_judges else ""


def headline(view: Map) -> str:
    """The finding of one view of the map, as a title."""
    (first, _), (second, _) = _poles(view, view.plane(view.points))
    opening = "The main contrast" if view.axes == (0, 1) else "Dimensions {} and {}".format(*(a + 1 for a in view.axes))
    most = _most_in_a_title([*first, *second])
    return f"{opening}: {objects_named(first[:most])} against {objects_named(second[:most])}"


def _most_in_a_title(objects: list[Any]) -> int:
    return 2 if sum(len(str(name)) for name in objects) <= _TITLE_LETTERS else 1


def main_contrasts(drawing: Map, consensus: ConsensusMap, table: AttributeTable | None = None) -> list[str]:
    """What the map's longest direction means, and the next if that matters; and how much the map shows."""
    points, shares = drawing.plane(drawing.points), np.nan_to_num(np.asarray(drawing.shares, dtype=float))
    lines, second = [], len(shares) > 1 and len(points) > 4 and shares[:2].min() >= _SECOND
    verb = measure_of(table is not None and table.ticks).high
    for k, opening in enumerate(["The main contrast", "A second contrast"][: 1 + int(second)]):
        poles = [
            (own, _marks(pointing(drawing, way), own, consensus, table)) for own, way in _poles(drawing, points, k)
        ]
        ends = [objects_named(own) + (f" ({verb} {attributes_named(marks)})" if marks else "") for own, marks in poles]
        if not k or any(marks for _, marks in poles):
            lines.append(f"{opening} sets {ends[0]} against {ends[1]}.")
    if shares.sum() > 0:
        flat = f"The map shows {shares.sum():.0%} of the variation between {OBJECTS}"
        lines[-1] += (
            f" {flat}" + (f", {shares[:2].sum():.0%} in its first two dimensions" if len(shares) > 2 else "") + "."
        )
    return lines


def _poles(drawing: Map, points: Floats, k: int = 0) -> Iterator[tuple[list[Any], Floats]]:
    """Each end of a principal direction: its outermost objects, and the way to it."""
    centred = points - points.mean(axis=0)
    axis = np.linalg.svd(centred, full_matrices=False)[2][k]
    for direction in np.outer([1, -1], axis) * (np.sign(max(centred @ axis, key=abs)) or 1):
        places = centred @ direction
        rows = [row for row in np.argsort(-places, kind="stable")[:2] if places[row] >= 0.6 * places.max()]
        yield drawing.points.index[rows].tolist(), direction


def _marks(
    attributes: list[Any], objects: list[Any], consensus: ConsensusMap, table: AttributeTable | None
) -> list[Any]:
    """Of the attributes that point to some objects, those on which each of them really is above the average.

    Ticks are judged against the object's size, which is easily misread, so for them it must also be clear.
    """
    if not attributes:
        return []
    departures = consensus.profiles - consensus.profiles.mean() if table is None else table.departures
    rows = departures.index.isin(objects)
    true = (departures.to_numpy()[rows] > 0).all(axis=0)
    if table and table.ticks:
        true &= (table.p_adjusted.to_numpy()[rows] <= LEVEL).any(axis=0)
    kept = set(departures.columns[np.flatnonzero(true)])
    marks = [name for name in attributes if name in kept]
    return marks[: 2 if are_statements(marks[:3]) else 3]


def false_neighbours(consensus: ConsensusMap) -> list[str]:
    """Pairs among the nearest on the map that are farther apart in the data than most."""
    if "full_distance" not in (tests := consensus.pair_tests):
        return []
    shown, full = (tests[name] / np.sqrt((tests[name] ** 2).mean()) for name in ("distance", "full_distance"))
    misleading = (shown <= min(shown.quantile(0.2), 0.5)) & (full >= min(full.median(), 0.9)) & (full >= 2.5 * shown)
    worst = tests[misleading].sort_values(["full_distance", "distance"], ascending=[False, True]).head(3)
    said = f"Close on the map, but far apart in dimensions that it does not show: {_named_pairs(worst)}."
    return [said] if not worst.empty else []


def _named_pairs(tests: pd.DataFrame) -> str:
    return "; ".join(map(objects_named, zip(tests["object_a"], tests["object_b"])))


def pairs(consensus: ConsensusMap) -> str:
    """How many pairs differ, and the nearest that do not."""
    tests = consensus.pair_tests.dropna()
    if tests.empty:
        return f"No pair of {OBJECTS} could be tested: too few {JUDGES} saw both, or the test needs regions."
    tests = tests.sort_values("full_distance" if "full_distance" in tests else "distance", kind="stable")
    alike, scope = tests[tests["p_adjusted"] > LEVEL], counted(len(tests), "pair") + f" of {OBJECTS}"
    if len(tests) < len(consensus.pair_tests):
        scope += " that could be tested"
    if alike.empty:
        return f"All {scope} differ by more than sampling error. The most alike are {_named_pairs(tests.head(1))}."
    if len(alike) == len(tests):
        return f"None of the {scope} differs by more than sampling error."
    if len(alike) <= min(3, len(tests) / 3):
        return f"All {scope} differ by more than sampling error, except {_named_pairs(alike)}."
    real = len(tests) - len(alike)
    count = f"Of the {scope}, {real:,} differ{'s' if real == 1 else ''} by more than sampling error."
    return f"{count} The most alike, and not told apart: {_named_pairs(alike.head(3))}."


def reconciled_pairs(study: PanelStudy) -> str:
    """The same for the whole panel, with a word on where the attributes' own tests say otherwise."""
    return " ".join([pairs(study.overall), *explanations(study.overall.pair_tests, study.readings.attributes)])


def segments(study: PanelStudy) -> str:
    """Whether there are segments, their sizes, and on what they really differ."""
    if len(study.segments) == 1:
        return _whole(study)
    count, sizes = len(study.segments), listed((f"{m.n_judges:,} ({m.share:.0%})" for m in study.segments), 12)
    opening = f"The {JUDGES} fall into {count} segments, of {sizes}."
    if study.verdict == "forced":
        opening = (
            f"The {JUDGES} were divided into {count} segments as asked, of {sizes}; this describes them, and is no "
            "evidence that segments exist."
        )
    elif study.verdict == "opposed":
        opening += " They use the same map in opposite directions."
    elif study.verdict == "overlapping":  # in a result that 0.2.0 saved
        opening = f"The {JUDGES} were cut into {count} parts, of {sizes}, although no gap was shown between them."
    return " ".join([opening, *_where(study.contrasts)])


def _whole(study: PanelStudy) -> str:
    match study.verdict:
        case "forced":
            return "The panel was kept whole, as asked."
        case "continuum" if study.continuum is not None:
            return (
                f"The {JUDGES} disagree in a shared way, but no gap parts them: they differ by degree, or the sample "
                f"cannot tell groups apart. {_along_continuum(study, study.continuum)}"
            )
        case "untested":
            if study.overall.n_judges < 2 * FEWEST_PEOPLE:
                return f"This design could not have shown segments: that takes {2 * FEWEST_PEOPLE} {JUDGES} or more."
            return f"This design could not have shown segments: each {JUDGE} saw too few {OBJECTS}."
        case "limited":
            return "This design could have shown only sharply different segments, and none were found."
    weak = f" With so few {JUDGES}, only strong segments would show." if study.overall.n_judges < 30 else ""
    whole = (
        ", so one map stands for all" if is_shared(study) and not any(own.p <= LEVEL for own in study.groups) else ""
    )
    return f"There is no evidence of segments who see the {OBJECTS} differently{whole}.{weak}"


def _along_continuum(study: PanelStudy, pairs: pd.DataFrame) -> str:
    if study.ends:
        low, high = (end.profiles - end.profiles.mean() for end in study.ends)
        if (low * high).sum().sum() < 0:
            return "The two ends use the attributes in opposite directions."
    closer, farther = _named_pairs(pairs.iloc[[0]]), _named_pairs(pairs.iloc[[-1]])
    return f"The closer {A_JUDGE} puts {closer}, the farther apart they put {farther}."


def groups(comparison: GroupComparison) -> str:
    """Whether named groups see the objects differently, and which objects."""
    variable, found = comparison.variable, comparison.contrasts
    if np.isnan(comparison.p):
        return f"There are no two groups of {FEWEST_PEOPLE} {JUDGES} or more to compare by {variable}."
    if comparison.p <= LEVEL:
        return " ".join([f"The map differs by {variable} ({p_value(comparison.p)}).", *_where(found, variable)])
    shifts = contrasts.on_shifts(found, variable) if found else []
    return " ".join(
        [f"There is no evidence that the map as a whole differs by {variable} ({p_value(comparison.p)}).", *shifts]
    )


def _where(found: Contrasts | None, variable: str = "") -> list[str]:
    if found is None:
        return []
    objects = contrasts.differing(found)["object"]
    most = 2 if len(objects) == 2 else 1
    who = "The groups" if variable else "They"
    opening = (
        f"{who} differ on {objects_named(objects, 5)}." if len(objects) else f"No single {OBJECT} accounts for that."
    )
    return [opening, *contrasts.on_attributes(found, variable, most), *contrasts.on_shifts(found, variable)[:1]]


def parted(who: str, found: Contrasts | None) -> str:
    """The finding of maps that stand side by side, as a title."""
    objects = [] if found is None else contrasts.differing(found)["object"].tolist()[:2]
    objects = objects[: _most_in_a_title(objects)]
    return f"{who} differ most on {objects_named(objects)}" if objects else f"{who}, side by side"
