"""The report of a robust map."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import scipy

from perceptmap.base import counted, listed
from perceptmap.methods.mds.robust import RobustFit
from perceptmap.methods.mds.robust.mixture import CLEAR_GAIN
from perceptmap.reporting.model import Block, Caveat, Figure, Listing, NamesObjects, Report, Section, describe
from perceptmap.reporting.nouns import OBJECT, OBJECTS
from perceptmap.reporting.parts import coordinates_table, map_figures, method_section, points_table
from perceptmap.reporting.plotting import Bars, Chart, Curve, Map

_SHOWN = 25
_ESTIMATORS = {
    "median": "their median",
    "trim30": "their 30% trimmed mean",
    "trim40": "their 40% trimmed mean",
    "huber": "Huber's estimator",
    "tukey": "Tukey's biweight",
}


@describe.register
def _(fit: RobustFit) -> Report:
    n, judgements = len(fit.coordinates), _judgements(fit)
    missing = n * (n - 1) // 2 - judgements
    base = [OBJECT.counted(n), counted(judgements, "judgement") + (" (weighted)" if fit.settings["weighted"] else "")]
    base += ([f"{missing:,} missing"] if missing > 0 else []) + [f"{fit.n_outliers:,} suspect"]
    return Report("Robust multidimensional scaling", [*_findings(fit)], f"Base: {', '.join(base)}.", _sections(fit))


def _findings(fit: RobustFit) -> Iterator[str]:
    share, loose = fit.n_outliers / _judgements(fit), fit.objects.index[fit.objects["loose"]]
    if not fit.trusted:
        remedy = (
            "Check the data, or try another dimension" if fit.settings["method"] == "mixture" else "Try the mixture"
        )
        reason = (
            f"too few sound judgements are left to place {listed(loose)}"
            if len(loose) and fit.gain > CLEAR_GAIN
            else "the judgements are too few, too noisy or too often wrong to single out one map"
        )
        reason = "too few judgements are sound" if fit.settings.get("people") else reason
        yield Caveat(f"Do not rely on this map: {reason}. {remedy}.")
    elif len(loose):
        doubt = "Do not rely on the place of {}: too few sound judgements are left to fix it."
        yield NamesObjects(doubt.format(listed(loose)), doubt.format(OBJECT.counted(len(loose))))
    if fit.n_outliers:
        worst = [
            f"{a} to {b} (given {_number(given)}, fitted {_number(fitted)})"
            for a, b, given, fitted, _ in fit.outliers.head(3).itertuples(index=False)
        ]
        verb = "disagrees" if fit.n_outliers == 1 else "disagree"
        yield f"{fit.n_outliers:,} of {_judgements(fit):,} judgements ({share:.1%}) {verb} with the rest."
        yield NamesObjects(f"Check {'first ' if fit.n_outliers > 3 else ''}{listed(worst)}.")
    else:
        yield "No judgement looks wrong."
    yield f"{_comparison(fit)} (the two maps' distances correlate at {_agreement(fit):.2f})."
    yield f"The {'sound ' if 0 < share < 1 else ''}judgements fit with a stress-1 of {fit.stress:.3f}."
    if fit.lacks_dimension:
        yield (
            f"The judgements need {fit.coordinates.shape[1] + 1} dimensions: the map flattens some real differences. "
            "Those were not counted as errors."
        )
    elif fit.trusted and share > 0.05 and _within_reach(fit):
        yield (
            "A dimension that the map lacks can pass for errors. If the suspect judgements are as they were meant, "
            f"fit {fit.coordinates.shape[1] + 1} dimensions."
        )
    if not fit.converged:
        yield "The fit reached its limit of steps before it had settled."


def _sections(fit: RobustFit) -> Iterator[Section]:
    title = "The map that the sound judgements agree on" if fit.trusted else "A rough map, not to be relied on"
    maps = fit.coordinates.to_numpy(), fit.least_squares.to_numpy()
    alike = np.abs(maps[1]).max() < 1.5 * np.abs(maps[0]).max()  # Otherwise one scale would squash the robust map.
    views = [np.vstack(maps)] * 2 if alike else maps
    robust = map_figures(
        "map", title, Map(fit.coordinates, include=views[0]), f"{OBJECTS.title()} that lie close together are alike."
    )
    note = "Every judgement counts here. The map is turned to match the robust one."
    if not alike:
        note += " Its scale differs."
    plain = Figure("least_squares_map", _comparison(fit), Map(fit.least_squares, include=views[1]), note)
    table = points_table("least_squares", "Least-squares coordinates", fit.least_squares.rename_axis("object"))
    yield Section("Map", [robust[0], plain, *robust[1:], coordinates_table(fit.coordinates), table])
    yield Section("Suspect judgements", [*_suspects(fit)])
    yield method_section(_method(fit), fit.settings, fit.notes)


def _suspects(fit: RobustFit) -> Iterator[Block]:
    if fit.n_outliers:
        worst = fit.outliers.head(_SHOWN)
        # As text, since the decimals that suit a wild value would round the others away.
        worst = worst.assign(given=[f"{value:,.6g}" for value in worst["given"]])
        title = f"The {_SHOWN} worst of {fit.n_outliers:,}" if fit.n_outliers > _SHOWN else "Worst first"
        note = "Fitted is what the other judgements imply. Probability is that of the given value being wrong."
        if _SHOWN < fit.n_outliers == len(fit.outliers):
            note += " All are in outliers.csv."
        yield Listing("worst_outliers", NamesObjects(title), worst, note, slide=len(worst) <= 12)
    else:
        yield "Every judgement is within the noise of the rest."
    yield Listing("outliers", "Suspect judgements", fit.outliers, shown=False)
    counts = fit.objects["suspect"].nlargest(15)
    if fit.n_outliers > 3:
        leaders = listed(fit.objects.index[fit.objects["suspect"] == counts.iloc[0]], 3)
        bars = Bars(counts[counts > 0].to_frame(), "Suspect judgements")
        yield Figure("outliers_by_object", NamesObjects(f"Suspect judgements most often involve {leaders}"), bars)
        yield _departures(fit.outliers, fit.n_outliers)
    yield Listing("objects", f"Judgements by {OBJECT}", fit.objects.rename_axis("object"), shown=False)


def _departures(outliers: pd.DataFrame, count: int) -> Figure:
    """Wild values would squash the rest, so they are drawn at the edge."""
    reach = outliers["fitted"].max()
    given, ends = outliers["given"].clip(upper=3 * reach), [0, reach]
    curves = [Curve("Suspect judgement", outliers["fitted"], given, "points"), Curve("Agreement", ends, ends, "dashed")]
    large, which = int((outliers["given"] > outliers["fitted"]).sum()), ("worst " if len(outliers) < count else "")
    title = f"Of the {len(outliers):,} {which}suspects, {large:,} are too large and {len(outliers) - large:,} too small"
    note = f"Values above {_number(3 * reach)} are drawn at that value." if (given < outliers["given"]).any() else ""
    return Figure("outliers_given_and_fitted", title, Chart(curves, "Fitted", "Given"), note)


def _method(fit: RobustFit) -> str:
    model = "a mixture in which each judgement is either the map's distance plus normal noise, or wrong"
    how = (
        f"penalised maximum likelihood under {model}. The search used annealed majorization from many starts (seed "
        f"{fit.settings['seed']}), and estimated an additive constant of {_number(fit.constant)}"
        if (method := str(fit.settings["method"])) == "mixture"
        else f"coordinate-wise Newton corrections, combined by {_ESTIMATORS[method]} (García López et al. 2003). With "
        f"the map held still, the judgements were then assessed under {model}"
    )
    return (
        f"Dissimilarities were scaled in {counted(fit.coordinates.shape[1], 'dimension')} by {how}. The noise had a "
        f"standard deviation of {_number(fit.noise)} at the median dissimilarity. A judgement was called suspect if "
        "it was more likely wrong than not."
    ) + (
        " That was decided in one more dimension, and the rest were mapped by least squares."
        if fit.lacks_dimension
        else ""
    )


def _judgements(fit: RobustFit) -> int:
    return int(fit.objects["judgements"].sum()) // 2


def _agreement(fit: RobustFit) -> float:
    a, b = (scipy.spatial.distance.pdist(frame) for frame in (fit.coordinates, fit.least_squares))
    return float(np.corrcoef(a, b)[0, 1]) if min(np.ptp(a), np.ptp(b)) > 1e-6 * a.max() else 1.0


def _comparison(fit: RobustFit) -> str:
    agreement = _agreement(fit)
    verdict = "much the same" if agreement > 0.98 else "a somewhat different" if agreement > 0.8 else "a very different"
    return f"Least squares gives {verdict} map"


def _within_reach(fit: RobustFit) -> bool:
    """Whether even the worst suspect is of a size that the map could hold."""
    return bool(fit.outliers["given"].max() < 2 * (np.linalg.norm(np.ptp(fit.coordinates, axis=0)) + fit.constant))


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
