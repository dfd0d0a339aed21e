"""The report of liking on a map of the products."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from perceptmap.base import counted, listed
from perceptmap.methods.liking.prefmap import PreferenceMap
from perceptmap.reporting.contents.sensory.labels import named
from perceptmap.reporting.model import (
    Block,
    Caveat,
    Coordinates,
    Evidence,
    Figure,
    Format,
    Listing,
    Report,
    Section,
    describe,
)
from perceptmap.reporting.nouns import A_JUDGE, AN_OBJECT, JUDGE, JUDGES, OBJECT, OBJECTS, OBJECTS_OWN
from perceptmap.reporting.parts import coordinates_table, map_figures, method_section, p_value, points_table
from perceptmap.reporting.phrases import attributes_named
from perceptmap.reporting.plotting import Bars, Map, Supplement, Surface

from . import tastes
from .chance import chance_table, is_beyond_chance, stated

_ARROWS, _MOST_BARS = 8, 16
_SHOWN_WELL = 0.5  # The r2 below which the map says little of an attribute.
_FLAT = 0.1  # A smaller difference in the share who would like two places is nothing to act on.
_WOULD_LIKE = f"{JUDGES} who would like {AN_OBJECT} there"
_GIVEN = ["judges", "mean", "mean_on_map", "liked", "liked_on_map", "appeal"]
_NOUNS = {"judge": "consumer", "object": "product"}
_HEADINGS = {
    "moved": "Moved?",
    "judges": "Base",
    "mean": "Mean liking",
    "liked": "Liked by",
    "mean_on_map": "Mean, from its place",
    "liked_on_map": "Liked by, from its place",
    "appeal": "Liking beyond its place",
    "share": "Share of preference",
    "share_at_best": "If it alone moved to the best place",
    "share_before": "Share now",
    "on_edge": "On the edge?",
    "extrapolated": f"Beyond the {OBJECTS}?",
}
_FORMATS: dict[str, Format] = {"liked": "percent", "liked_on_map": "percent", "appeal": "signed", "change": "points"}
_MODELS = {
    "auto": f"a vector or a circular ideal-point model, whichever better predicted each {OBJECT} from the others",
    "vector": "a vector model",
    "circular": "a circular ideal-point model",
    "elliptical": "an elliptical ideal-point model",
    "quadratic": "a full quadratic model",
}


@describe.register
def _(fit: PreferenceMap) -> Report:
    base = f"Base: {JUDGE.counted(len(fit.judges))}, {OBJECT.counted(len(_scored(fit)))}"
    if fit.settings["weighted"]:
        base += "; weighted"
    footnote = f"{base}. To like {AN_OBJECT} is to score it above one's own mean."
    return Report("Preference map", list(_findings(fit)), footnote, _sections(fit), nouns=_NOUNS)


def _findings(fit: PreferenceMap) -> Iterator[str]:
    best, objects, chance = fit.best.iloc[0], _scored(fit), fit.shuffled
    r2, predictable, _, liked = (stated(str(name), value, chance) for name, value in chance["observed"].items())
    if not is_beyond_chance(chance, "r2"):
        yield Caveat(
            f"Do not act on the best place: this map of {len(objects)} {OBJECTS} explains liking no better than a "
            f"shuffled one could ({p_value(chance['p']['r2'])})."
        )
    most = objects.iloc[int(objects["liked"].argmax())]
    yield f"The best place is {_where(fit)}. The share who would like {AN_OBJECT} there is {liked}."
    if best["liked"] - (least := objects["liked_on_map"].min()) < _FLAT and is_beyond_chance(chance, "r2"):
        yield (
            f"The place matters little to the {JUDGES} as a whole, whose tastes cancel: the worst that {AN_OBJECT} has "
            f"would still please {least:.0%}."
        )
    if traits := _traits(fit.best_profile):
        yield f"Against the average {OBJECT}, one at the best place is {traits}."
    if best["on_edge"]:
        yield f"That place is on the edge of the {OBJECTS} tested. Only a new test can show if liking rises beyond it."
    yield (
        f"Most widely liked is {named(most.name)} ({most['liked']:.0%}); its place alone would give "
        f"{most['liked_on_map']:.0%}. A new {OBJECT} at the best place would take {best['share']:.0%} of "
        f"preference, where an equal share is {1 / (len(objects) + 1):.0%}."
    )
    if fit.moves is not None:
        yield from _moved(fit.moves)
    if fit.tastes is not None and len(fit.best) > 1:
        own = (
            f"nearest to {named(row['nearest'])} for {name} (liked by {row['liked']:.0%})"
            for name, row in fit.best[1:].iterrows()
        )
        yield f"{' '.join(tastes.findings(fit.tastes))} Their own best places are {listed(own)}."
    yield (
        f"Of {A_JUDGE}'s liking the map explains on average {r2}. The share of {JUDGES} whose model predicts a new "
        f"{OBJECT} better than their mean does is {predictable}."
    )


def _where(fit: PreferenceMap) -> str:
    """The best place is often at a corner of the objects' outline, where one of them stands."""
    places, nearest = fit.coordinates, fit.best["nearest"].iloc[0]
    gap = np.linalg.norm(places.loc[[nearest]].to_numpy() - fit.best[places.columns].to_numpy(float)[0])
    stands_there = gap <= 0.005 * np.ptp(places.to_numpy(), axis=0).max()
    return f"where {named(nearest)} already is" if stands_there else f"nearest to {named(nearest)}"


def _traits(profile: pd.DataFrame) -> str:
    """The attributes that the map shows well, and on which the best place is clearly not average."""
    contrasts = _contrasts(profile)[_is_clear(profile)].round(9)
    sides = {"higher": contrasts[contrasts > 0.25].nlargest(3), "lower": contrasts[contrasts < -0.25].nsmallest(3)}
    return "; ".join(f"{side} on {attributes_named(values.index)}" for side, values in sides.items() if len(values))


def _contrasts(profile: pd.DataFrame) -> pd.Series:
    return (profile["value"] - profile["average"]) / profile["sd"]


def _is_clear(profile: pd.DataFrame) -> pd.Series:
    return (profile["r2"] >= _SHOWN_WELL) & ~profile["average"].between(profile["low"], profile["high"])


def _moved(moves: pd.DataFrame) -> Iterator[str]:
    movers, others = moves[moves["moved"]], moves["change"][~moves["moved"]]
    told = listed(
        f"{named(name)} from {row['share_before']:.1%} to {row['share']:.1%}" for name, row in movers.iterrows()
    )
    loser = f" Of the others, {named(others.idxmin())} would lose most." if (others < -0.0005).any() else ""
    yield f"The move asked for would take the share of preference of {told}.{loser}"
    if len(beyond := movers.index[movers["extrapolated"]]):
        yield Caveat(
            f"The move takes {listed(map(named, beyond))} beyond the {OBJECTS} tested, where the models only guess."
        )


def _sections(fit: PreferenceMap) -> Iterator[Section]:
    yield Section("Where liking is highest", _contours(fit))
    if len(fit.best_profile):
        yield Section("The best place, as a profile", _profile(fit))
    yield Section("Share of preference", _shares(fit))
    if fit.tastes is not None:
        yield Section("Segments of taste", tastes.blocks(fit.tastes))
    how = (
        f"The {OBJECTS_OWN} places were shuffled {fit.settings['n_shuffles']:,} times, and every model was chosen and "
        f"fitted again. The {JUDGES} still agree as much as they did, so this tests the map."
    )
    yield Section(f"The {JUDGES}", _judges(fit), technical=True)
    fits = [chance_table(fit.shuffled, how), _listing("objects", OBJECTS.title(), fit.objects, _GIVEN)]
    yield Section("Fit", [replace(table, slide=False) for table in fits], technical=True)
    if fit.surface is not None:
        surface = _surface(fit, "fitted_above_mean", f"{JUDGES} whose fitted liking is above their mean")
        note = f"This count treats every {JUDGE}'s model as exact, and so overstates both the highs and the lows."
        drawing = Map(fit.coordinates, shares=fit.explained, surface=surface)
        yield Section("The textbook contour", [Figure("textbook", "Fitted liking", drawing, note)], technical=True)
    method = (
        f"Liking was related to {fit.settings['map']}, in {counted(len(fit.explained), 'dimension')}. Each {JUDGE} got "
        f"{_MODELS[str(fit.settings['model'])]} (Carroll 1972). The share who would like a place is the mean "
        f"probability of a score above the {JUDGE}'s own mean, given the cross-validated error of their model. The "
        f"best place was sought among the {OBJECTS}, and its profile read from each attribute's regression on the "
        "axes. Shares of preference follow a logit rule with the same errors."
    )
    if fit.tastes:
        method += f" {tastes.METHOD}"
    yield method_section(method, fit.settings, fit.notes)


def _contours(fit: PreferenceMap) -> list[Block]:
    axes, best = list(fit.coordinates.columns), fit.best.iloc[0]
    places = fit.best[axes].rename(index=lambda name: "Best place" if name == "All" else f"Best for {name}")
    drawing = Map(
        fit.coordinates,
        shares=fit.explained,
        arrows=_arrows(fit),
        most_arrows=_ARROWS,
        supplements=[Supplement(f"Most would like {AN_OBJECT} here", places, "ideal")],
        surface=_surface(fit),
    )
    title = f"{best['liked']:.0%} would like {AN_OBJECT} at the best place, {_where(fit)}"
    note = f"The contours end at the outline of the {OBJECTS} tested."
    if fit.surface is None:
        note = ""
    if len(axes) > 2:
        note += " Other dimensions are held at the best place."
    gist = list(_findings(fit))[:2]
    remarks = {name: _remark(row) for name, row in _scored(fit).iterrows()}
    options: dict[str, Any] = {"headings": _HEADINGS | {"share": f"Share of a new {OBJECT}"}, "formats": _FORMATS}
    blocks: list[Block] = [
        *map_figures("map", title, drawing, note, evidence=Evidence(remarks=remarks), gist=gist),
        Coordinates(
            "best_places", "Best places", fit.best, "Each row's figures are of its own group.", axes=axes, **options
        ),
        coordinates_table(fit.coordinates),
    ]
    if len(fit.arrows):
        blocks.append(Coordinates("arrows", "Attributes", fit.arrows, shown=False, axes=axes, rows="attributes"))
    if fit.surface is not None:
        blocks.append(Coordinates("surface", "Contours", fit.surface, shown=False, axes=axes, technical=True))
    return blocks


def _remark(row: pd.Series) -> str:
    return (
        f"It is liked by {row['liked']:.0%}. Its share of preference is {row['share']:.0%}, and would be "
        f"{row['share_at_best']:.0%} at the best place."
    )


def _arrows(fit: PreferenceMap) -> pd.DataFrame | None:
    """Each as long as the attribute's correlation with the map."""
    slopes = fit.arrows[fit.coordinates.columns]
    lengths = np.linalg.norm(slopes, axis=1).clip(1e-300)
    return slopes.mul(np.sqrt(fit.arrows["r2"]) / lengths, axis=0) if len(slopes) else None


def _surface(fit: PreferenceMap, column: str = "liked", title: str = _WOULD_LIKE) -> Surface | None:
    if fit.surface is None:
        return None
    x, y, values = (fit.surface[name].unstack().to_numpy() for name in ("dim1", "dim2", column))
    return Surface(x, y, values, title, percent=True)


def _profile(fit: PreferenceMap) -> list[Block]:
    profile, nearest = fit.best_profile, fit.best["nearest"].iloc[0]
    contrasts = _contrasts(profile)
    shown = contrasts[contrasts.abs().nlargest(_MOST_BARS).index].sort_values(ascending=False)
    weak = profile.index[~_is_clear(profile)].tolist()
    bars = Bars(shown.to_frame("Best place"), f"Standard deviations from the average {OBJECT}", weak=weak)
    title = "The best place is " + (_traits(profile) or f"not clearly apart from the average {OBJECT}")
    note = f"A pale bar is of an attribute that the map shows poorly, or that another sample of {JUDGES} could reverse."
    if len(shown) < len(profile):
        note += f" These are the largest {len(shown)} of {len(profile)}."
    how = f"Values are kept within the {OBJECTS_OWN} range. The 95% interval allows for the sample of {JUDGES} alone."
    headings = {"value": "Best place", "low": "From", "high": "To", "nearest": f"Nearest: {nearest}"}
    return [
        Figure("best_profile", title, bars, note),
        Listing("best_profile", "The profile of the best place", profile, how, headings=headings),
    ]


def _shares(fit: PreferenceMap) -> list[Block]:
    objects = _scored(fit).sort_values("share", ascending=False, kind="stable")
    gains, shares = objects["share_at_best"] - objects["share"], objects[["share", "share_at_best"]].head(_MOST_BARS)
    bars = Bars(shares.set_axis(["Now", "At the best place"], axis=1), "Share of preference", percent=True)
    title = f"A move to the best place would do most for {named(gains.idxmax())}"
    note = (
        f"Each {OBJECT} is moved alone, and keeps the liking that its place does not explain. One that serves a "
        f"taste of its own can lose by moving. These are shares among the {OBJECTS} tested, whatever their price or "
        "fame."
    )
    blocks: list[Block] = [
        Figure("shares", title if gains.max() > 0.001 else f"No {OBJECT} would gain by moving there", bars, note),
        _listing("shares", "Shares of preference", objects, ["first_choices", "share", "share_at_best"]),
    ]
    if fit.moves is not None:
        axes, movers = list(fit.coordinates.columns), fit.moves.index[fit.moves["moved"]]
        surface = _surface(fit)
        drawing = Map(fit.moves[axes], shares=fit.explained, origins=fit.coordinates.loc[movers], surface=surface)
        table = Coordinates("moves", "After the move", fit.moves, axes=axes, headings=_HEADINGS, formats=_FORMATS)
        blocks += [replace(table, slide=True), Figure("moves", f"The move of {listed(map(named, movers))}", drawing)]
    return blocks


def _judges(fit: PreferenceMap) -> list[Block]:
    judges, points, centre = fit.judges, fit.ideal_points, fit.coordinates.mean()
    reach = 1.1 * np.linalg.norm(fit.coordinates - centre, axis=1).max()
    near = np.linalg.norm(points - centre, axis=1) <= reach
    ideal, anti = (near & (judges["model"] == kind) for kind in ("ideal point", "anti-ideal point"))
    slopes = fit.coefficients[points.columns][~ideal & ~anti]
    ring = centre + slopes.mul(reach / np.linalg.norm(slopes, axis=1).clip(1e-300), axis=0)
    shares = judges.groupby("model")["weight"].sum() / judges["weight"].sum()
    kinds = judges.groupby("model").agg(judges=("r2", "size"), r2=("r2", "mean")).assign(share=shares)

    def cloud(name: str, title: str, marks: pd.DataFrame, note: str) -> list[Block]:
        supplements = [Supplement(JUDGES.title(), marks, "cloud")]
        drawing = Map(fit.coordinates, shares=fit.explained, supplements=supplements)
        return [Figure(name, title, drawing, note)] if len(marks) else []

    title = "Models: " + listed(f"{kind} {share:.0%}" for kind, share in shares.sort_values(ascending=False).items())
    note = (
        f"A mark among the {OBJECTS} is {A_JUDGE}'s ideal point. One on the ring is the direction in which "
        f"{A_JUDGE}'s liking rises: a vector, or a point far away."
    )
    avoided = f"The places that {JUDGE.counted(int(anti.sum()))} would like least"
    return [
        *cloud("judges", title, pd.concat([points[ideal], ring]), note),
        *cloud("anti_ideals", avoided, points[anti], "Liking rises in every direction from an anti-ideal point."),
        Listing("models", f"{JUDGES.title()} by model", kinds, formats={"r2": "percent"}),
        Listing("judges", JUDGES.title(), judges, shown=False),
        points_table("ideal_points", "Ideal and anti-ideal points", points.dropna()),
        Listing("coefficients", "Coefficients, on the axes as fitted", fit.coefficients, shown=False, technical=True),
    ]


def _listing(name: str, title: str, objects: pd.DataFrame, columns: list[str]) -> Listing:
    return Listing(name, title, objects[columns], headings=_HEADINGS, formats=_FORMATS, slide=len(objects) <= 12)


def _scored(fit: PreferenceMap) -> pd.DataFrame:
    return fit.objects[fit.objects["judges"] > 0]
