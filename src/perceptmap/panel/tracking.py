"""Waves on one map, and which objects moved between them by more than sampling error."""

import itertools
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from ..alignment import best_rotation, procrustes
from ..base import InputError, Note, Result, quoted
from ..compute import Floats
from ..data import canonical_order, coordinate_frame
from ..data.labels import match_labels, spelled_like
from ..inference import LEVEL
from .answers import Answers
from .contrasts import Contrasts, Side, contrast, tabulated
from .models import MODELS
from .preparation import Prepared
from .results import PanelStudy, Tracking

_OTHER_SCALE = 1.3  # Spreads of answers that differ by this factor are of another scale, as 1 to 7 is from 1 to 5.


def tracked(waves: Mapping[str, Result], reference: str) -> Tracking:
    """Every wave matched to the map of the `reference` wave. Moves are tested if all waves are panel studies."""
    given = {name: _map(result, name) for name, result in waves.items()}
    target, objects = given[reference], given[reference].index
    for own in given.values():
        objects = objects.append(spelled_like(own.index, objects).difference(objects, sort=False))
    objects = objects[canonical_order(objects)].rename("object")
    maps = {name: own.set_axis(spelled_like(own.index, objects).rename("object")) for name, own in given.items()}
    _check(maps, reference)

    studies = {name: result._prepared for name, result in waves.items() if isinstance(result, PanelStudy)}
    contrasts, bases, notes, spaces = None, None, tuple[str, ...](), dict(maps)
    if len(studies) == len(waves):
        contrasts, bases, notes = _tests(studies, studies[reference], objects)
        spaces |= {name: _all_dimensions(studies[name], objects).loc[maps[name].index] for name in waves}
    least = pd.DataFrame(np.nan, objects, ["p", "p_adjusted"])
    if contrasts is not None:
        least = contrasts.objects.groupby("object", sort=False)[["p", "p_adjusted"]].min().reindex(objects)
    still = target.index[~(least.loc[target.index, "p_adjusted"] <= LEVEL)].rename("object")
    paths = {name: maps[name] if name == reference else _matched(spaces[name], target, still) for name in waves}

    first, *_, last = paths.values()
    both = last.index[last.index.isin(first.index)]
    shifts, least = last.loc[both] - first.loc[both], least.loc[both]
    moved = pd.arrays.BooleanArray(least["p_adjusted"].to_numpy() <= LEVEL, least["p"].isna().to_numpy())
    result = waves[reference]
    return Tracking(
        paths=pd.concat(paths, names=["wave", "object"]),
        moves=shifts.assign(distance=np.linalg.norm(shifts, axis=1)).join(least).assign(moved=moved),
        contrasts=contrasts,
        anchors=both[both.isin(still)],
        arrows=getattr(result.overall if isinstance(result, PanelStudy) else result, "arrows", None),
        disparity=procrustes(first, last, n_permutations=0).disparity if len(both) > 2 else np.nan,
        bases=bases,
        ticks=isinstance(result, PanelStudy) and result.panel.kind == "checks",
        nouns=result.panel.nouns if isinstance(result, PanelStudy) else {},
        notes=notes,
    )


def _map(result: Result, name: str) -> pd.DataFrame:
    coordinates = getattr(result.overall if isinstance(result, PanelStudy) else result, "coordinates", None)
    if not isinstance(coordinates, pd.DataFrame):
        raise InputError(f"The result for '{name}' ({type(result).__name__}) has no map to compare.")
    return coordinate_frame(coordinates.to_numpy(), coordinates.index).dropna()


def _check(maps: Mapping[str, pd.DataFrame], reference: str) -> None:
    target = maps[reference]
    for name, own in maps.items():
        if own.shape[1] != target.shape[1]:
            raise InputError(
                f"The map of '{reference}' has {target.shape[1]} dimensions and that of '{name}' {own.shape[1]}. "
                "Refit one of them."
            )
        if own.index.isin(target.index).sum() <= max(target.shape[1], 2):
            raise InputError(
                f"The maps of '{reference}' and '{name}' share too few objects to be matched: "
                f"{quoted(target.index, 4)} against {quoted(own.index, 4)}."
            )


def _all_dimensions(wave: Prepared, objects: pd.Index) -> pd.DataFrame:
    """Where two axes are nearly tied, a wave's own map may show another plane of the same objects."""
    return pd.DataFrame(wave.model().spectrum.points, spelled_like(wave.panel.objects, objects).rename("object"))


def _matched(space: pd.DataFrame, target: pd.DataFrame, still: pd.Index) -> pd.DataFrame:
    """The view of `space` that is most like `target`, going by the objects that did not move if there are enough."""
    anchors = space.index[space.index.isin(still)]
    if len(anchors) <= target.shape[1]:
        anchors = space.index[space.index.isin(target.index)]
    points, goal = (space - space.loc[anchors].mean()).to_numpy(), target.loc[anchors].to_numpy()
    own = space.index.isin(anchors)
    view = points @ best_rotation(points[own], centred := goal - goal.mean(axis=0))
    size = np.vdot(view[own], centred) / max(np.vdot(view[own], view[own]), 1e-300)
    return coordinate_frame(size * view + goal.mean(axis=0), space.index)


def _tests(
    waves: Mapping[str, Prepared], reference: Prepared, objects: pd.Index
) -> tuple[Contrasts, pd.DataFrame, tuple[str, ...]]:
    """Each wave against the one before, and the last against the first, as one family."""
    attributes, notes = _common_attributes([*waves.values()], reference)
    people = pd.Index([person for wave in waves.values() for person in _people(wave)]).unique()
    model = MODELS["mfa" if attributes.empty else "ca" if reference.settings["model"] == "ca" else "pca"]
    sides = []
    for name, wave in waves.items():
        answers = _aligned(wave, reference, objects, attributes)
        weights = answers.weights / answers.weights.mean()
        sides.append(Side(name, model(answers, weights, reference.options), people.get_indexer(_people(wave))))
    pairs = [*itertools.pairwise(sides), *[(sides[0], sides[-1])] * (len(sides) > 2)]
    paired = [0] + [np.isin(new.people, old.people).sum() for old, new in itertools.pairwise(sides)]
    counts = {"judges": [len(side.people) for side in sides], "paired": paired}
    bases = pd.DataFrame(counts, pd.Index([*waves], name="wave"))
    return tabulated([contrast(*pair) for pair in pairs], objects, attributes), bases, notes


def _people(wave: Prepared) -> pd.Index:
    """Pairing two people who only share a code costs a few degrees of freedom, and leaves the test valid."""
    known = wave.panel.waves
    return (wave.judges if known is None else pd.Index(known.loc[wave.judges, "respondent"])).astype(str)


def _common_attributes(waves: Sequence[Prepared], reference: Prepared) -> tuple[pd.Index, tuple[str, ...]]:
    """Those on which the waves can be compared. Without any they are compared on distances."""
    attributes = everything = reference.attributes
    for wave in waves:
        asked = wave.attributes.intersection(wave.panel.data.dropna(axis=1, how="all").columns)
        attributes = attributes[match_labels(attributes, asked) >= 0]
        everything = everything.append(spelled_like(wave.attributes, everything).difference(everything, sort=False))
    if everything.empty:
        return attributes, ()
    if 2 * len(attributes) < len(everything) or len({wave.answers.kind for wave in waves}) > 1:
        why = "do not have the same attributes"
    elif (
        (spans := np.array([_spans(wave, attributes) for wave in waves])).max(axis=0) > _OTHER_SCALE * spans.min(axis=0)
    ).all():
        why = "were not answered on the same scale"
    else:
        lost = everything.difference(attributes, sort=False)
        return attributes, (Note(f"Not in every wave, and so not compared: {quoted(lost)}."),) * bool(len(lost))
    return attributes[:0], (Note(f"The waves {why}, so they were compared on the distances between objects alone."),)


def _ratings(wave: Prepared, attributes: pd.Index) -> Floats:
    return (wave.answers.cube * wave.answers.units)[..., match_labels(attributes, wave.attributes)]


def _spans(wave: Prepared, attributes: pd.Index) -> tuple[float, float]:
    """The range, which a stray answer can stretch, and the standard deviation, which a real change can."""
    ratings = _ratings(wave, attributes)
    return float(np.nanmax(ratings) - np.nanmin(ratings)), float(np.nanstd(ratings))


def _aligned(wave: Prepared, reference: Prepared, objects: pd.Index, attributes: pd.Index) -> Answers:
    """A wave's answers on the objects of all waves, in the units of the reference."""
    answers, rows = wave.answers, match_labels(wave.panel.objects, objects)
    cube = np.full((len(answers.cube), len(objects), len(attributes) or len(objects)), np.nan)
    if attributes.empty:
        cube[:, rows[:, None], rows] = answers.distances
        return Answers("dissimilarities", cube, answers.weights)
    units = (reference.answers.units * np.ones(len(reference.attributes)))[reference.attributes.isin(attributes)]
    cube[:, rows] = _ratings(wave, attributes) / units
    return Answers(answers.kind, cube, answers.weights, units)
