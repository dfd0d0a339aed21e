"""Waves on one map, and which objects moved between them by more than sampling error."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from perceptmap.base import InputError, Note, Result, listed, quoted
from perceptmap.compute import Floats
from perceptmap.data import canonical_order, coordinate_frame
from perceptmap.data.labels import spelled_like
from perceptmap.methods.procrustes import best_rotation, procrustes
from perceptmap.methods.statistics import LEVEL

from .answers import Answers
from .common_attributes import asked_cells, asked_throughout, attribute_units, ratings_of
from .models import MODELS
from .preparation import Prepared
from .results import PanelStudy, Tracking
from .trends import Waves, trends_of
from .wave_tests import compare_waves


def tracked(waves: Mapping[str, Result], reference: str, others: Sequence[Waves] = ()) -> Tracking:
    """Every wave matched to the map of the `reference` wave. Moves are tested if all waves are panel studies.

    `others` are further questions on the same objects, which have trends and shape no map.
    """
    given = {name: _map(result, name) for name, result in waves.items()}
    target, objects = given[reference], given[reference].index
    for own in given.values():
        objects = objects.append(spelled_like(own.index, objects).difference(objects, sort=False))
    objects = objects[canonical_order(objects)].rename("object")
    maps = {name: own.set_axis(spelled_like(own.index, objects).rename("object")) for name, own in given.items()}
    _check(maps, reference)

    studies = {name: result._prepared for name, result in waves.items() if isinstance(result, PanelStudy)}
    contrasts, bases, notes = None, None, tuple[str, ...]()
    spaces, projected, on_attributes = dict(maps), False, False
    if len(studies) == len(waves):
        contrasts, bases, notes, on_attributes = compare_waves(studies, studies[reference], objects)
        notes += _supplementary_notes(studies)
        projected = on_attributes and studies[reference].model_class.needs_attributes
        found = _projected(studies, reference, objects) if projected else _all_dimensions(studies, objects)
        spaces = {name: own.reindex(maps[name].index).dropna() for name, own in found.items()}
    least = pd.DataFrame(np.nan, objects, ["p", "p_adjusted"])
    if contrasts is not None:
        least = contrasts.objects.groupby("object", sort=False)[["p", "p_adjusted"]].min().reindex(objects)
    still = target.index[~(least.loc[target.index, "p_adjusted"] <= LEVEL)].rename("object")
    paths = {name: _matched(own, target, still, not projected) for name, own in spaces.items()}
    # What only the reference asked shapes its map, and must not look like a move.
    rest = maps[reference] - paths[reference]
    paths = {name: own + rest.reindex(own.index).fillna(0) for name, own in paths.items()}
    paths[reference] = maps[reference]

    first, *_, last = paths.values()
    both = last.index[last.index.isin(first.index)]
    shifts, least = last.loc[both] - first.loc[both], least.loc[both]
    moved = pd.arrays.BooleanArray(least["p_adjusted"].to_numpy() <= LEVEL, least["p"].isna().to_numpy())
    result = waves[reference]
    tracking = Tracking(
        paths=pd.concat(paths, names=["wave", "object"]),
        moves=shifts.assign(distance=np.linalg.norm(shifts, axis=1)).join(least).assign(moved=moved),
        contrasts=contrasts,
        anchors=both[both.isin(still)],
        arrows=getattr(result.overall if isinstance(result, PanelStudy) else result, "arrows", None),
        disparity=procrustes(first, last, n_permutations=0).disparity if len(both) > 2 else np.nan,
        bases=bases,
        ticks=isinstance(result, PanelStudy) and result.panel.answer_kind.binary,
        nouns=result.panel.nouns if isinstance(result, PanelStudy) else {},
        notes=notes,
    )
    if bases is None:
        return tracking
    mapped = {name: wave.given_by_those_kept for name, wave in studies.items()} if on_attributes else None
    if (levels := trends_of(mapped, others, bases.index, objects)) is None:
        return tracking
    smooth = _smoothed_paths(levels.trends, studies[reference], reference, tracking) if projected else None
    return replace(tracking, **levels._asdict(), smoothed_paths=smooth)


def orientation(tracking: Tracking, first: Result) -> Floats:
    """The turn after which the map lies as the first wave's own does, which no further wave will change."""
    own, target = tracking.previous, _map(first, "")
    target = target.set_axis(spelled_like(target.index, own.index)).reindex(own.index)
    return best_rotation((own - own.mean()).to_numpy(), (target - target.mean()).fillna(0).to_numpy())


def turned_by(tracking: Tracking, turn: Floats) -> Tracking:
    """With every place, move and arrow turned."""
    axes = tracking.paths.columns

    def turned(frame: pd.DataFrame) -> pd.DataFrame:
        return frame.assign(**dict(zip(axes, (frame[axes].to_numpy() @ turn).T)))

    frames = {name: getattr(tracking, name) for name in ("paths", "moves", "arrows", "smoothed_paths")}
    return replace(tracking, **{name: turned(frame) for name, frame in frames.items() if frame is not None})  # type: ignore[arg-type]


def _smoothed_paths(trends: pd.DataFrame, base: Prepared, reference: str, tracking: Tracking) -> pd.DataFrame:
    """Each object's place in the reference wave, moved by how its smoothed levels differ from those observed there.

    An object that the reference lacks keeps its observed path.
    """
    model, paths = base.model(), tracking.paths
    levels = trends["smoothed"].unstack("attribute").reindex(paths.index)
    columns, objects = spelled_like(base.attributes, levels.columns), paths.index.get_level_values("object")
    levels = levels.reindex(columns=columns)
    observed = trends["observed"].unstack("attribute").reindex(paths.index).reindex(columns=columns)
    anchors = observed.xs(reference, level="wave").reindex(objects).to_numpy()
    asked = np.where(levels.isna() | np.isnan(anchors), anchors, levels)
    known = np.flatnonzero(~np.isnan(anchors).all(axis=1))
    places = paths.to_numpy(copy=True)
    places[known] = tracking.wave(reference).reindex(objects[known]).to_numpy()
    places[known] += model.place(asked[known]) - model.place(anchors[known])
    waves = replace(tracking, paths=pd.DataFrame(places, paths.index, paths.columns))
    target = waves.wave(reference)
    matched = {name: _matched(waves.wave(name), target, tracking.anchors, turn=False) for name in waves.waves}
    return pd.concat(matched, names=["wave", "object"])


def _supplementary_notes(waves: Mapping[str, Prepared]) -> tuple[str, ...]:
    """Else such an object would seem to come or go."""
    held_back: dict[object, list[str]] = {}
    for wave, prepared in waves.items():
        for name in prepared.supplementary.index:
            held_back.setdefault(name, []).append(wave)
    if not held_back:
        return ()
    which = listed(
        (f"'{name}'" if len(own) == len(waves) else f"'{name}' in {quoted(own, 3)}" for name, own in held_back.items()),
        12,
    )
    return (Note(f"Not tracked, for a small base or as no competitor: {which}."),)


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
    base, models, means = waves[reference], {name: wave.model() for name, wave in waves.items()}, {}
    for name, wave in waves.items():
        labels = spelled_like(wave.panel.objects, objects), spelled_like(wave.attributes, base.attributes)
        own = pd.DataFrame(models[name].means.values * wave.answers.units, *labels)
        means[name] = own.reindex(columns=base.attributes)
    model, known = models[reference], means[reference]
    places = {}
    for name, own in means.items():  # What either wave did not ask is taken to be unchanged.
        unasked = known.isna().reindex(own.index, fill_value=False)
        places[name] = pd.DataFrame(model.place(own.fillna(known).mask(unasked).to_numpy()), own.index)
    return places


def _all_dimensions(waves: Mapping[str, Prepared], objects: pd.Index) -> dict[str, pd.DataFrame]:
    """Where two axes are nearly tied, a wave's own map may show another plane of the same objects.

    If the waves did not all ask the same, it is the principal components of what they all did.
    """
    units = attribute_units([*waves.values()])
    ratings = {name: ratings_of(wave, objects, units.index) for name, wave in waves.items()}
    asked = np.array([asked_cells(cube) for cube in ratings.values()])
    common, spaces = asked_throughout(asked), {}
    for name, wave in waves.items():
        if common.any() and (asked & ~common).any():
            cube, weights = np.where(common, ratings[name] / units.to_numpy(), np.nan), wave.answers.weights
            model = MODELS["pca"](Answers(wave.answers.kind, cube, weights), weights, wave.options)
            spaces[name] = pd.DataFrame(model.spectrum.points, objects)
        else:
            spaces[name] = pd.DataFrame(wave.model().spectrum.points, spelled_like(wave.panel.objects, objects))
    return spaces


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
