"""Supplementary objects: those with too small a base, and "Other". They are placed on the map, and shape nothing."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from perceptmap.base import FEWEST_PEOPLE, InputError, Note, Remedy, listed, quoted
from perceptmap.compute import Bools, Floats
from perceptmap.data import Panel, coordinate_frame
from perceptmap.data.labels import spelled_like
from perceptmap.methods.sensory.scores import scores_of
from perceptmap.methods.statistics.means import ObjectMeans
from perceptmap.reading.vocabulary import OTHERS, matches

from .answers import Answers
from .models import Model
from .sensory_results import is_liking_alone

USUAL_BASE = 30  # judges. By custom, survey results from fewer are not reported.
SMALL_BASE, CATCH_ALL, ASKED = "small base", "no competitor", "as asked"


def without_supplementary(panel: Panel, settings: Mapping[str, Any]) -> tuple[Panel, pd.DataFrame]:
    """The objects that shape the map; and by each of the others, its `base` and the `reason`."""
    bases = _bases(panel)
    reasons = pd.Series("", bases.index, object)
    # A study that was saved before there were supplementary objects has none, and nor has the published recipe.
    by_default = "min_base" in settings and settings["preset"] != "paper" and not is_liking_alone(panel)
    fewest_objects = settings["n_dims"] + 1
    if (named := settings.get("supplementary")) is not None:
        reasons[_named(named, panel.objects)] = ASKED
    elif by_default:
        others = np.array([matches(OTHERS, str(name)) for name in bases.index])
        reasons[others & ((~others).sum() >= fewest_objects)] = CATCH_ALL
    if (least := settings.get("min_base")) is None:
        least = _usual_minimum(bases[reasons == ""], fewest_objects) if by_default else 0
    reasons[(bases < least) & (reasons == "")] = SMALL_BASE
    table = pd.DataFrame({"base": bases, "reason": reasons})[reasons != ""]
    if table.empty:
        return panel, table
    if len(shaping := bases.index[reasons == ""]) < fewest_objects:
        raise InputError(
            f"A map needs {fewest_objects} objects that are not supplementary, but only {len(shaping)} would be left. "
            f"The largest bases are {listed(f'{base:,}' for base in bases.nlargest(fewest_objects))}.",
            Remedy("To let all objects shape it", min_base=None, supplementary=None),
        )
    return panel.of_objects(shaping), table


def supplementary_notes(table: pd.DataFrame) -> list[str]:
    """Which objects are supplementary, and why."""
    notes: list[str] = []
    for reason, why, remedies in (
        (SMALL_BASE, "since their base is small", [Remedy("For another limit", min_base=...)]),
        (CATCH_ALL, "since they are no one competitor", [Remedy("If they are", supplementary=["none"])]),
        (ASKED, "as asked", []),
    ):
        if not (bases := table["base"][table["reason"] == reason]).empty:
            names = listed((f"'{name}' (base {base:,})" for name, base in bases.items()), 20)
            notes.append(Note(f"Supplementary, {why}: {names}. They shape neither the map nor any test.", *remedies))
    return notes


def placed(table: pd.DataFrame, everything: Panel, model: Model, objects: pd.Index) -> pd.DataFrame:
    """The table with each object's place on the map of `objects`, from a panel in canonical order that holds both."""
    answers = Answers.from_panel(everything)
    shaping, extra = everything.objects.get_indexer(objects), everything.objects.get_indexer(table.index)
    if answers.kind.shared_attributes:
        means = ObjectMeans(answers.cube, answers.weights, adjust=not answers.kind.binary).values
        # Judges' levels average 0 over whoever is in the fit, so the two sets of means may differ by a constant.
        shifts = pd.DataFrame(means[shaping] - model.means.values * model.answers.units).mean().fillna(0).to_numpy()
        points = model.place(means[extra] - shifts)
    else:
        squares = ObjectMeans(answers.distances[..., shaping] ** 2, answers.weights, adjust=False).values
        points = _by_distances(squares[shaping], squares[extra], model.points)
    unanswered = ~answers.seen[answers.weights > 0][:, extra].any(axis=0)
    points[unanswered | ~np.isfinite(points).all(axis=1)] = np.nan
    return coordinate_frame(points, table.index).join(table)


def observed_means(panel: Panel, objects: pd.Index, set_aside: pd.Index) -> pd.DataFrame:
    """Of some objects, without any mean of fewer than five people."""
    answers = panel.data if panel.liking is None else panel.data.join(panel.liking, rsuffix=" (overall)")
    scores = scores_of(panel).holding(answers)
    values = scores.values.transpose(1, 2, 0)[:, scores.objects.get_indexer(objects)]
    weights = np.where(scores.judges.isin(set_aside), 0.0, scores.weights)
    enough = (~np.isnan(values[weights > 0])).sum(axis=0) >= FEWEST_PEOPLE
    means = np.where(enough, ObjectMeans(values, weights, adjust=False).observed, np.nan)
    return pd.DataFrame(means, objects, scores.attributes).dropna(how="all").dropna(axis=1, how="all")


def _by_distances(among: Floats, towards: Floats, points: Floats) -> Floats:
    """Gower's formula for adding points, from squared distances in other units than the map's."""
    typical = pd.DataFrame(among).mean().to_numpy()
    centred = points - points.mean(axis=0)

    def projected(squares: Floats) -> Floats:
        gaps = pd.DataFrame(typical - squares)
        return gaps.sub(gaps.mean(axis=1), axis=0).fillna(0).to_numpy() @ np.linalg.pinv(centred).T

    own = projected(among)
    return projected(towards) @ np.linalg.lstsq(own, centred, rcond=None)[0] + points.mean(axis=0)


def _bases(panel: Panel) -> pd.Series:
    answered = panel.data.notna().any(axis=1)
    if panel.weights is not None:
        answered &= (panel.weights.reindex(answered.index.get_level_values("judge")) > 0).to_numpy()
    return answered.groupby(level="object", sort=False).sum().reindex(panel.objects)


def _usual_minimum(bases: pd.Series, fewest_objects: int) -> float:
    """The customary base, or less in a study whose best known objects have few judges themselves."""
    large = bases.nlargest(fewest_objects).min()
    return float(max(min(USUAL_BASE, large / 3), min(FEWEST_PEOPLE, large / 2)))


def _named(names: tuple[Any, ...], objects: pd.Index) -> Bools:
    wanted = spelled_like(pd.Index(names), objects)
    strangers = [name for name in wanted if name not in objects and str(name).lower() != "none"]
    if strangers:
        raise InputError(
            f"names no object: {quoted(strangers)}. There are {quoted(objects, 30)}.", option="supplementary"
        )
    return objects.isin(wanted)
