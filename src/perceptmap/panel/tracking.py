"""Waves on one map, and which objects moved between them by more than sampling error."""

import itertools
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from ..alignment import best_rotation, procrustes
from ..base import InputError, Note, Result, quoted
from ..compute import Bools, Floats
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
    contrasts, bases, notes, spaces, projected = None, None, tuple[str, ...](), dict(maps), False
    if len(studies) == len(waves):
        contrasts, bases, notes, on_attributes = _tests(studies, studies[reference], objects)
        projected = on_attributes and studies[reference].model_class.needs_attributes
        found = _projected(studies, reference, objects) if projected else _all_dimensions(studies, objects)
        spaces = {name: own.loc[maps[name].index] for name, own in found.items()}
    least = pd.DataFrame(np.nan, objects, ["p", "p_adjusted"])
    if contrasts is not None:
        least = contrasts.objects.groupby("object", sort=False)[["p", "p_adjusted"]].min().reindex(objects)
    still = target.index[~(least.loc[target.index, "p_adjusted"] <= LEVEL)].rename("object")
    paths = {name: _matched(own, target, still, not projected) for name, own in spaces.items()}
    paths[reference] = maps[reference]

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


def _projected(waves: Mapping[str, Prepared], reference: str, objects: pd.Index) -> dict[str, pd.DataFrame]:
    """Each wave's means on the axes of the reference. Its own axes would change whenever an object came or went."""
    base, model = waves[reference], waves[reference].model()

    def means(wave: Prepared) -> pd.DataFrame:
        labels = spelled_like(wave.panel.objects, objects), spelled_like(wave.attributes, base.attributes)
        return pd.DataFrame(wave.model().means.values * wave.answers.units, *labels).reindex(columns=base.attributes)

    known = means(base)  # What a wave did not ask is taken to be unchanged.
    tables = {name: means(wave).fillna(known).fillna(known.mean()) for name, wave in waves.items()}
    return {name: pd.DataFrame(model.place(own.to_numpy()), own.index) for name, own in tables.items()}


def _all_dimensions(waves: Mapping[str, Prepared], objects: pd.Index) -> dict[str, pd.DataFrame]:
    """Where two axes are nearly tied, a wave's own map may show another plane of the same objects."""
    return {
        name: pd.DataFrame(wave.model().spectrum.points, spelled_like(wave.panel.objects, objects))
        for name, wave in waves.items()
    }


def _matched(space: pd.DataFrame, target: pd.DataFrame, still: pd.Index, turn: bool) -> pd.DataFrame:
    """The view of `space` that is most like `target`, going by the objects that did not move if there are enough."""
    anchors = space.index[space.index.isin(still)]
    if len(anchors) <= target.shape[1]:
        anchors = space.index[space.index.isin(target.index)]
    points, goal = (space - space.loc[anchors].mean()).to_numpy(), target.loc[anchors].to_numpy()
    own, centred = space.index.isin(anchors), goal - goal.mean(axis=0)
    view = points @ best_rotation(points[own], centred) if turn else points
    size = np.vdot(view[own], centred) / max(np.vdot(view[own], view[own]), 1e-300)
    return coordinate_frame(size * view + goal.mean(axis=0), space.index.rename("object"))


def _tests(
    studies: Mapping[str, Prepared], reference: Prepared, objects: pd.Index
) -> tuple[Contrasts, pd.DataFrame, tuple[str, ...], bool]:
    """All comparisons of waves as one family, their bases, notes, and whether they are on attributes or distances."""
    names, waves = [*studies], [*studies.values()]
    units = _units([reference, *waves])
    ratings = [_ratings(wave, objects, units.index) for wave in waves]
    asked = np.array([~np.isnan(cube).all(axis=(0, 1)) for cube in ratings])
    if why := _unlike(waves, ratings, asked):
        notes = [Note(f"The waves {why}, so they were compared on the distances between objects alone.")]
        units, asked = units[:0], asked[:, :0]
    else:
        some = units.index[np.flatnonzero(asked.any(axis=0) & ~asked.all(axis=0))]
        notes = [Note(f"Compared only between the waves that have them: {quoted(some)}.")] * bool(len(some))
    model = MODELS["mfa" if units.empty else "ca" if reference.settings["model"] == "ca" else "pca"]
    everyone = pd.Index([person for wave in waves for person in _people(wave)]).unique()
    people = [everyone.get_indexer(_people(wave)) for wave in waves]

    @lru_cache
    def side(k: int, common: tuple[bool, ...]) -> Side:
        own, scales = waves[k].answers, units.to_numpy()
        if units.empty:
            answers = Answers("dissimilarities", _distances(waves[k], objects), own.weights)
        else:
            answers = Answers(own.kind, np.where(common, ratings[k] / scales, np.nan), own.weights, scales)
        return Side(names[k], model(answers, own.weights / own.weights.mean(), reference.options), people[k])

    present = np.array([match_labels(objects, wave.panel.objects) >= 0 for wave in waves])
    pairs = [(a, b, tuple(asked[a] & asked[b])) for a, b in _pairs(np.hstack([present, asked]))]
    found = [contrast(side(a, both), side(b, both)) for a, b, both in pairs if any(both) or units.empty]
    paired = [0] + [np.isin(new, old).sum() for old, new in itertools.pairwise(people)]
    bases = pd.DataFrame({"judges": [*map(len, people)], "paired": paired}, pd.Index(names, name="wave"))
    return tabulated(found, objects, units.index), bases, tuple(notes), not units.empty


def _pairs(present: Bools) -> list[tuple[int, int]]:
    """Of the waves, in rows, that hold each object or attribute: each with the next, and the first with the last."""
    runs = [np.flatnonzero(column).tolist() for column in present.T]
    pairs = {pair for run in runs if len(run) > 1 for pair in (*itertools.pairwise(run), (run[0], run[-1]))}
    return sorted(pairs, key=lambda pair: (pair[1] - pair[0], pair))


def _people(wave: Prepared) -> pd.Index:
    """Pairing two people who only share a code costs a few degrees of freedom, and leaves the test valid."""
    known = wave.panel.waves
    return (wave.judges if known is None else pd.Index(known.loc[wave.judges, "respondent"])).astype(str)


def _units(waves: Sequence[Prepared]) -> pd.Series:
    """The attributes of all waves, each with its spelling and unit in the first of them that has it."""
    units = pd.Series(index=waves[0].attributes[:0], dtype=float)
    for wave in waves:
        own = pd.Series(wave.answers.units, spelled_like(wave.attributes, units.index), float)
        units = pd.concat([units, own.drop(units.index, errors="ignore")]) if len(units) else own
    return units.rename_axis("attribute")


def _unlike(waves: Sequence[Prepared], ratings: Sequence[Floats], asked: Bools) -> str:
    """Why some wave's attributes cannot be compared with the next one's, if they cannot."""
    for (old, new), (first, second) in zip(itertools.pairwise(ratings), itertools.pairwise(asked)):
        both = first & second
        if 2 * both.sum() < (first | second).sum() or (both.any() and len({w.answers.kind for w in waves}) > 1):
            return "do not have the same attributes"
        if both.any():  # A stray answer can stretch the range, and a real change the standard deviation.
            spans = np.array([(np.nanmax(x) - np.nanmin(x), np.nanstd(x)) for x in (old[..., both], new[..., both])])
            if (spans.max(axis=0) > _OTHER_SCALE * spans.min(axis=0)).all():
                return "were not answered on the same scale"
    return ""


def _ratings(wave: Prepared, objects: pd.Index, attributes: pd.Index) -> Floats:
    """A wave's answers, in the file's units, on the objects and attributes of all waves."""
    rows, columns = match_labels(wave.panel.objects, objects), match_labels(wave.attributes, attributes)
    cube = np.full((len(wave.judges), len(objects), len(attributes)), np.nan)
    cube[:, rows[:, None], columns] = (wave.answers.cube * wave.answers.units)[..., : len(columns)]
    return cube


def _distances(wave: Prepared, objects: pd.Index) -> Floats:
    rows = match_labels(wave.panel.objects, objects)
    cube = np.full((len(wave.judges), len(objects), len(objects)), np.nan)
    cube[:, rows[:, None], rows] = wave.answers.distances
    return cube
