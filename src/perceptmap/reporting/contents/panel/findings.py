"""What a panel study found, in sentences."""

import numpy as np
import pandas as pd

from ....base import counted, listed
from ....inference import LEVEL
from ....panel import ConsensusMap, GroupComparison, PanelStudy
from ...parts import p_value

PAPER_CAVEAT = (
    "This is the published recipe, run as written. It always splits the panel, even one whose judges agree; its 95% "
    "regions are too small for small panels; and regions that do not overlap are no proof of a difference. Use the "
    "default settings to draw conclusions."
)


def of_study(study: PanelStudy) -> list[str]:
    """The opening of the report."""
    lines = [PAPER_CAVEAT] if study.settings["preset"] == "paper" else []
    if is_shared(study):
        lines += [main_contrast(study.overall), pairs(study.overall)]
    else:
        lines += [
            f"No shared map was detected: the judges agree no more than chance would have them "
            f"({p_value(study.agreement_p)}). The overall map should not be interpreted."
        ]
    lines += [segments(study), *map(groups, study.groups)]
    if len(aside := study.judges.index[study.membership.isna()]):
        lines.append(f"{counted(len(aside), 'judge')} of {len(study.judges):,} had to be set aside: {listed(aside)}.")
    return lines


def is_shared(study: PanelStudy) -> bool:
    """False if the test found no agreement among the judges."""
    return not study.agreement_p > LEVEL


def footnote(study: PanelStudy) -> str:
    """Base, weighting and exclusions."""
    bases, weights = study.overall.bases, study.judges["weight"][study.membership.notna()]
    base = counted(len(weights), "judge")
    if bases.min() < len(weights):
        base += f" ({bases.min():,} to {bases.max():,} for each object)"
    effective = weights.sum() ** 2 / (weights**2).sum()
    weighting = "Unweighted" if study.panel.weights is None else f"Weighted; effective base {effective:,.0f}"
    return f"Base: {base}. {weighting}. Set aside: {int(study.membership.isna().sum()) or 'none'}."


def poles(consensus: ConsensusMap) -> list[tuple[list[object], list[object]]]:
    """For each end of the map's longest direction, its outermost objects and the attributes that point there."""
    points = consensus.coordinates.dropna()
    centred = points - points.mean()
    axis = np.linalg.svd(centred, full_matrices=False)[2][0]
    places = centred @ axis
    loadings = consensus.arrows[points.columns] @ axis * np.sqrt(consensus.arrows["r2"])
    side = np.sign(places.iloc[places.abs().argmax()])
    return [
        (
            (sign * places)[sign * places >= 0.6 * (sign * places).max()].nlargest(2).index.tolist(),
            (sign * loadings)[sign * loadings >= 0.7].nlargest(3).index.tolist(),
        )
        for sign in (side, -side)
    ]


def headline(consensus: ConsensusMap) -> str:
    """The map's finding as a title."""
    (first, _), (second, _) = poles(consensus)
    return f"The main contrast: {listed(first)} against {listed(second)}"


def main_contrast(consensus: ConsensusMap) -> str:
    """What the map's longest direction means."""
    ends = [listed(objects) + (f" (high on {listed(marks)})" if marks else "") for objects, marks in poles(consensus)]
    return f"The judges' main contrast sets {ends[0]} against {ends[1]}."


def pairs(consensus: ConsensusMap) -> str:
    """How many pairs differ, and the nearest that do not."""
    tests = consensus.pair_tests.dropna()
    if tests.empty:
        return "No pair of objects could be tested: too few judges saw both, or the test needs regions."
    alike = tests[tests["p_adjusted"] > LEVEL].nsmallest(3, "distance")
    scope = f"{len(tests):,} pairs of objects" + (
        " that could be tested" if len(tests) < len(consensus.pair_tests) else ""
    )
    if alike.empty:
        return f"All {scope} differ by more than sampling error."
    nearest = "; ".join(f"{a} and {b}" for a, b in zip(alike["object_a"], alike["object_b"]))
    differing = (tests["p_adjusted"] <= LEVEL).sum()
    return (
        f"Of the {scope}, {differing:,} differ by more than sampling error. Nearest of those not told apart: {nearest}."
    )


def segments(study: PanelStudy) -> str:
    """Whether there are segments, their sizes, and where they disagree most."""
    if len(study.segments) == 1:
        if study.settings["segments"] == 1:
            return "The panel was kept whole, as asked."
        weak = " With so few judges, only strong segments would show." if study.overall.n_judges < 30 else ""
        return f"There is no evidence of segments, so one map stands for the panel.{weak}"
    sizes = listed((f"{m.n_judges:,} ({m.share:.0%})" for m in study.segments), 12)
    opening = f"The judges fall into {len(study.segments)} segments, of {sizes}."
    if study.settings["segments"] != "auto":
        opening = (
            f"The judges were divided into {len(study.segments)} segments as asked, of {sizes}; this describes them, "
            "and is no evidence that segments exist."
        )
    return f"{opening} {disagreement(study.segments)}"


def groups(comparison: GroupComparison) -> str:
    """Whether named groups see the objects differently."""
    if np.isnan(comparison.p):
        return f"All judges have the same {comparison.variable}, or none, so there are no groups to compare."
    if comparison.p > LEVEL:
        return f"There is no evidence that the map differs by {comparison.variable} ({p_value(comparison.p)})."
    return f"The map differs by {comparison.variable} ({p_value(comparison.p)}). {disagreement(comparison.maps)}"


def relative_distances(maps: tuple[ConsensusMap, ...]) -> pd.DataFrame:
    """Each pair's distance in each map over that map's typical distance, the most disputed pair first."""
    columns = {m.name: m.pair_tests.set_index(["object_a", "object_b"])["distance"] for m in maps}
    table = pd.DataFrame({name: d / np.sqrt((d**2).mean()) for name, d in columns.items()})
    return table.iloc[np.argsort((table.min(axis=1) - table.max(axis=1)).to_numpy(), kind="stable")]


def disagreement(maps: tuple[ConsensusMap, ...]) -> str:
    """The pair on which maps disagree most."""
    table = relative_distances(maps)
    (a, b), row = table.index[0], table.iloc[0]
    return f"They disagree most about {a} and {b}: close together for {row.idxmin()}, far apart for {row.idxmax()}."
