"""The reports of joint maps of objects and judges."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from perceptmap.base import counted, listed
from perceptmap.methods.liking.unfolding import UnfoldingFit, VectorFit
from perceptmap.reporting.contents.sensory.labels import named
from perceptmap.reporting.model import Caveat, Figure, Listing, Report, Section, describe
from perceptmap.reporting.nouns import A_JUDGE, AN_OBJECT, JUDGE, JUDGES, JUDGES_OWN, OBJECT, OBJECTS
from perceptmap.reporting.parts import coordinates_table, map_figures, method_section, points_table
from perceptmap.reporting.plotting import Bars, Chart, Curve, Map, Supplement

from .chance import chance_table, is_beyond_chance, stated

_POOR = 0.5  # A rank correlation below which a judge's place says little.


@describe.register
def _(fit: UnfoldingFit) -> Report:
    warning = f"Do not use this map: the typical {JUDGE} is about equally far from every {OBJECT}. Raise the penalty."
    findings = [Caveat(warning), *_findings(fit)] if fit.degenerate else _findings(fit)
    return Report("Preference map with ideal points", findings, _footnote(fit), _ideal_points(fit))


def _ideal_points(fit: UnfoldingFit) -> Iterator[Section]:
    note = f"Each small mark is one {JUDGE}'s ideal: the nearer {AN_OBJECT}, the more that {JUDGE} likes it."
    yield _map(
        fit, fit.ideal_points, "Ideal points", note, points_table("ideal_points", "Ideal points", fit.ideal_points)
    )
    yield from _fit(fit)
    settings = fit.settings
    scope = f"within each {JUDGE}" if settings["conditionality"] == "row" else f"across all {JUDGES}"
    dims = counted(fit.coordinates.shape[1], "dimension")
    method = f"Preferences were unfolded in {dims} at the {settings['level']} level, {scope}"
    method += f", with {settings['ties']} ties." if settings["level"] == "ordinal" else "."
    if settings["level"] != "ratio":
        method += f" Against degeneracy, {settings['penalty']} of the loss was ratio stress (Borg and Groenen 2005)."
    method += f" The best of {settings['n_starts']} starts (seed {settings['seed']}) has stress-1 {fit.stress:.4f}."
    yield method_section(method, settings, fit.notes)


@describe.register
def _(fit: VectorFit) -> Report:
    findings = _findings(fit)
    return Report("Preference map with vectors", findings, _footnote(fit), _vectors(fit))


def _vectors(fit: VectorFit) -> Iterator[Section]:
    reach = 1.15 * np.linalg.norm(fit.coordinates, axis=1).max() * np.sqrt(fit.judges["r2"].clip(0))
    note = (
        f"Each small mark is {A_JUDGE}, who prefers the {OBJECTS} that lie farthest in that direction from the centre. "
        f"The farther out the mark, the better the map fits the {JUDGE}."
    )
    yield _map(
        fit,
        fit.vectors.mul(reach, axis=0),
        f"{JUDGES_OWN.title()} directions",
        note,
        points_table("vectors", "Vectors", fit.vectors),
    )
    yield from _fit(fit)
    scaled = "standardized" if fit.settings["standardize"] else "centred"
    dims = counted(len(fit.explained), "dimension")
    method = f"Each {JUDGE}'s answers were {scaled}, and the vector model (Carroll 1972) was fitted in {dims}."
    yield method_section(method, fit.settings, fit.notes)


def _findings(fit: UnfoldingFit | VectorFit) -> list[str]:
    firsts, agreement = fit.objects["first_choices"].nlargest(3), fit.judges["spearman"]
    ranks = fit.objects["mean_rank"]
    fits = {"spearman": agreement.mean(), "favourite_recovered": fit.judges["favourite_recovered"].mean()}
    fits |= {"stress": fit.stress} if isinstance(fit, UnfoldingFit) else {"explained": fit.explained.sum()}
    spearman, recovered, own = (stated(name, value, fit.shuffled) for name, value in fits.items())
    if isinstance(fit, UnfoldingFit) and not is_beyond_chance(fit.shuffled, "stress"):
        own += " (noise too gives a low stress, so go by the correlation)"
    favourites = listed(f"{named(name)} ({share:.0%})" for name, share in firsts[firsts > 0].items())
    doubt = Caveat("Do not rely on this map: shuffled answers fit it about as well.")
    findings: list[str] = [] if is_beyond_chance(fit.shuffled, "spearman") else [doubt]
    findings += [
        f"Most often the favourite: {favourites}.",
        f"By mean rank {named(ranks.idxmin())} is liked most, and {named(ranks.idxmax())} least.",
        f"The map matches each {JUDGE}'s order of preference with a mean rank correlation of {spearman}. "
        + (f"Its stress-1 is {own}." if isinstance(fit, UnfoldingFit) else f"Of the variance it holds {own}."),
        f"The share of {JUDGES} whose favourite it gets right is {recovered}.",
    ]
    if (answers := fit.judges["answers"].median()) <= 2 * fit.coordinates.shape[1] + 1:
        findings.append(f"The typical {JUDGE} gave only {answers:g} answers, which a wrong map could also match well.")
    if poor := int((agreement < _POOR).sum()):
        findings.append(
            f"It says little about {JUDGE.counted(poor)} of {len(agreement):,} (correlation below {_POOR})."
        )
    if not fit.converged:
        findings.append("The search stopped before it had settled, so the points may be a little off.")
    return findings


def _footnote(fit: UnfoldingFit | VectorFit) -> str:
    base = f"Base: {JUDGE.counted(len(fit.judges))}, {OBJECT.counted(len(fit.objects))}"
    return f"{base}; {fit.settings['prefer']} values mean liking."


def _map(fit: UnfoldingFit | VectorFit, judges: pd.DataFrame, name: str, note: str, table: Listing) -> Section:
    objects = fit.coordinates
    shares = fit.explained if isinstance(fit, VectorFit) else None
    drawing = Map(objects, shares=shares, supplements=[Supplement(name, judges, "cloud")])
    firsts = fit.objects["first_choices"]
    title = f"The favourite of {firsts.max():.0%} of {JUDGES} is {named(firsts.idxmax())}"
    return Section("Map", [*map_figures("map", title, drawing, note), coordinates_table(fit.coordinates), table])


def _fit(fit: UnfoldingFit | VectorFit) -> Iterator[Section]:
    shares = 100 * fit.objects.nlargest(30, "first_choices")[["first_choices", "first_choices_on_map"]]
    bars = Bars(shares.set_axis(["As given", "On the map"], axis=1), "First choices (%)")
    agreement = np.sort(fit.judges["spearman"])[::-1]
    curve = Curve(JUDGES.title(), np.linspace(0, 100, len(agreement)), agreement, "line")
    chart = Chart([curve], f"{JUDGES.title()}, from the best fitted (%)", "Rank correlation with the map")
    recovered = stated("favourite_recovered", fit.judges["favourite_recovered"].mean(), fit.shuffled)
    how = f"Each {JUDGE}'s answers were shuffled among the {OBJECTS}, and the map was fitted again."
    if isinstance(fit, UnfoldingFit):
        how += " Noise gives nearly equal distances, and so a low stress: go by the correlation."
    blocks: list[Figure | Listing] = [
        *([] if fit.shuffled is None else [chance_table(fit.shuffled, how)]),
        Figure("first_choices", f"The map gets the favourite right for {recovered}", bars),
        Figure("judge_fit", f"Half of the {JUDGES} correlate at least {np.median(agreement):.2f} with the map", chart),
        Listing(
            "objects",
            OBJECTS.title(),
            fit.objects,
            "Rank 1 is the favourite. Tied favourites share a first choice.",
            slide=len(fit.objects) <= 12,
        ),
        Listing("judges", JUDGES.title(), fit.judges, shown=False),
    ]
    yield Section("Fit", blocks)
