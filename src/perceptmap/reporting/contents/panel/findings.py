"""What a panel study found, in sentences."""

import numpy as np
import pandas as pd

from ....base import counted, listed
from ....inference import LEVEL
from ....panel import ConsensusMap, Contrasts, GroupComparison, PanelStudy
from ....panel.regions import FEWEST_JUDGES
from ....plotting import Map
from ...model import Caveat
from ...parts import p_value
from .. import contrasts, sensory, tracking

PAPER_CAVEAT = (
    "This is the published recipe, run as written. It always splits the panel, even one whose judges agree; its 95% "
    "regions are too small for small panels; and regions that do not overlap are no proof of a difference. Use the "
    "default settings to draw conclusions."
)


def of_study(study: PanelStudy) -> list[str]:
    """The opening of the report."""
    lines: list[str] = [Caveat(PAPER_CAVEAT)] if study.settings["preset"] == "paper" else []
    if is_shared(study):
        lines += [main_contrast(study.overall), pairs(study.overall), *false_neighbours(study.overall)]
    elif len(study.segments) > 1 and study.verdict != "forced":
        lines.append(Caveat("The segments' views cancel out, so read their own maps and not the overall one."))
    else:
        said = "No shared map was detected: the judges agree no more than chance would have them"
        lines.append(Caveat(f"{said} ({p_value(study.agreement_p)}). The overall map should not be interpreted."))
    lines += tracking.findings(study.tracking) if study.tracking else []
    lines += [*sensory.findings(study.readings), segments(study), *map(groups, study.groups)]
    if len(aside := study.roster.index[study.membership.isna()]):
        lines.append(f"{counted(len(aside), 'judge')} of {len(study.roster):,} had to be set aside: {listed(aside)}.")
    return lines


def is_shared(study: PanelStudy) -> bool:
    """False if the test found no agreement among the judges."""
    return not study.agreement_p > LEVEL


def footnote(study: PanelStudy) -> str:
    """Base, weighting and exclusions."""
    bases, weights = study.overall.bases, study.roster["weight"][study.membership.notna()]
    base = counted(len(weights), "judge")
    if bases.min() < len(weights):
        base += f" ({bases.min():,} to {bases.max():,} for each object)"
    effective = weights.sum() ** 2 / (weights**2).sum()
    weighting = "Unweighted" if study.panel.weights is None else f"Weighted; effective base {effective:,.0f}"
    return f"Base: {base}. {weighting}. Set aside: {int(study.membership.isna().sum()) or 'none'}."


def headline(consensus: ConsensusMap, view: Map) -> str:
    """The finding of one view of the map, as a title."""
    (first, _), (second, _) = _poles(view.points.iloc[:, [*view.axes]], consensus.arrows.iloc[:0])
    opening = "The main contrast" if view.axes == (0, 1) else "Dimensions {} and {}".format(*(a + 1 for a in view.axes))
    return f"{opening}: {listed(first)} against {listed(second)}"


def main_contrast(consensus: ConsensusMap) -> str:
    """What the map's longest direction means, and how much the map shows."""
    poles = _poles(consensus.coordinates.dropna(), consensus.arrows)
    ends = [listed(objects) + (f" (high on {listed(marks)})" if marks else "") for objects, marks in poles]
    share = consensus.explained.sum()
    shown = f" The map shows {share:.0%} of the variation between objects." * bool(share > 0)
    return f"The judges' main contrast sets {ends[0]} against {ends[1]}.{shown}"


def _poles(points: pd.DataFrame, arrows: pd.DataFrame) -> list[tuple[list[object], list[object]]]:
    """For each end of the longest direction, its outermost objects and the attributes that point there."""
    centred = points - points.mean()
    axis = np.linalg.svd(centred, full_matrices=False)[2][0]
    places, loadings = centred @ axis, arrows[points.columns] @ axis * np.sqrt(arrows["r2"])
    side = np.sign(places.iloc[places.abs().argmax()]) or 1
    return [
        (
            (sign * places)[sign * places >= 0.6 * (sign * places).max()].nlargest(2).index.tolist(),
            (sign * loadings)[sign * loadings >= 0.7].nlargest(3).index.tolist(),
        )
        for sign in (side, -side)
    ]


def false_neighbours(consensus: ConsensusMap) -> list[str]:
    """Pairs among the nearest on the map that are farther apart in the data than most."""
    if "full_distance" not in (tests := consensus.pair_tests):
        return []
    shown, full = (tests[name] / np.sqrt((tests[name] ** 2).mean()) for name in ("distance", "full_distance"))
    misleading = (shown <= min(shown.quantile(0.2), 0.5)) & (full >= min(full.median(), 0.9)) & (full >= 2.5 * shown)
    worst = tests[misleading].sort_values(["full_distance", "distance"], ascending=[False, True]).head(4)
    said = f"Close on the map, but far apart in dimensions that it does not show: {_named_pairs(worst)}."
    return [said] * (not worst.empty)


def _named_pairs(tests: pd.DataFrame) -> str:
    return "; ".join(f"{a} and {b}" for a, b in zip(tests["object_a"], tests["object_b"]))


def pairs(consensus: ConsensusMap) -> str:
    """How many pairs differ, and the nearest that do not."""
    tests = consensus.pair_tests.dropna()
    if tests.empty:
        return "No pair of objects could be tested: too few judges saw both, or the test needs regions."
    alike = tests[tests["p_adjusted"] > LEVEL].nsmallest(3, "full_distance" if "full_distance" in tests else "distance")
    scope = f"{len(tests):,} pairs of objects" + (
        " that could be tested" if len(tests) < len(consensus.pair_tests) else ""
    )
    if alike.empty:
        return f"All {scope} differ by more than sampling error."
    nearest = _named_pairs(alike)
    differing = (tests["p_adjusted"] <= LEVEL).sum()
    return (
        f"Of the {scope}, {differing:,} differ by more than sampling error. Nearest of those not told apart: {nearest}."
    )


def segments(study: PanelStudy) -> str:
    """Whether there are segments, their sizes, and on what they really differ."""
    if len(study.segments) == 1:
        return _whole(study)
    count, sizes = len(study.segments), listed((f"{m.n_judges:,} ({m.share:.0%})" for m in study.segments), 12)
    opening = f"The judges fall into {count} segments, of {sizes}."
    if study.verdict == "forced":
        opening = (
            f"The judges were divided into {count} segments as asked, of {sizes}; this describes them, and is no "
            "evidence that segments exist."
        )
    elif study.verdict == "overlapping":
        opening += " They overlap, so some judges could belong to either."
    return " ".join([opening, *_where(study.contrasts)])


def _whole(study: PanelStudy) -> str:
    match study.verdict:
        case "forced":
            return "The panel was kept whole, as asked."
        case "continuum" if study.continuum is not None:
            ends = study.continuum.iloc[[0]], study.continuum.iloc[[-1]]
            return (
                "The judges differ by degree, not in groups, so the panel was kept whole: the closer a judge puts "
                f"{_named_pairs(ends[0])}, the farther apart they put {_named_pairs(ends[1])}."
            )
        case "untested":
            return "This design could not have shown segments: that takes more judges, or more objects for each."
        case "limited":
            return "This design could have shown only sharply opposed segments, and none were found."
    weak = " With so few judges, only strong segments would show." if study.overall.n_judges < 30 else ""
    return f"There is no evidence of segments, so one map stands for the panel.{weak}"


def groups(comparison: GroupComparison) -> str:
    """Whether named groups see the objects differently, and which objects."""
    variable, found = comparison.variable, comparison.contrasts
    if np.isnan(comparison.p):
        return f"There are no two groups of {FEWEST_JUDGES} judges or more to compare by {variable}."
    if comparison.p <= LEVEL:
        return " ".join([f"The map differs by {variable} ({p_value(comparison.p)}).", *_where(found, variable)])
    shifts = contrasts.on_shifts(found, variable) if found else []
    return " ".join([f"There is no evidence that the map differs by {variable} ({p_value(comparison.p)}).", *shifts])


def _where(found: Contrasts | None, variable: str = "") -> list[str]:
    if found is None:
        return []
    objects = contrasts.differing(found)["object"]
    opening = f"They differ on {listed(objects)}." if len(objects) else "No single object accounts for the difference."
    return [opening, *contrasts.on_attributes(found, variable)[:2], *contrasts.on_shifts(found, variable)[:1]]
