"""A panel study from end to end: screen, map, segments, regions, tests, groups, waves."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from perceptmap.base import FEWEST_PEOPLE, InputError, Note, Place, Remedy, counted, listed, quoted
from perceptmap.base.choices import JudgeLevel, MapRotation, PanelModel, Preset, Ties
from perceptmap.compute import DEFAULT_SEED, Floats, threads
from perceptmap.data import Panel, check_choice, check_count
from perceptmap.data.panel import MAX_JUDGES
from perceptmap.methods.statistics.groups import upper_side
from perceptmap.reading import read_panel

from . import mdsvarext
from .groups import check_groups, compare_groups
from .maps import Mapper
from .models import Model, Procrustes, Published
from .paper import PaperMapper, published_segments
from .preparation import Prepared, attribute_notes, screened, without_blank_attributes
from .results import PanelStudy, Workings
from .screen import NO_ANSWERS, agreement
from .segments import Segmentation, segment
from .segments.indices import model_indices
from .sensory_results import is_liking_alone
from .supplementary import USUAL_BASE, placed
from .tracking import orientation, tracked, turned_by


def analyze_panel(
    panel: Panel | pd.DataFrame | ArrayLike,
    *,
    model: PanelModel = "auto",
    n_dims: int = 2,
    segments: int | Literal["auto"] = "auto",
    n_boot: int | None = None,
    preset: Preset = "calibrated",
    level: JudgeLevel = "auto",
    ties: Ties = "primary",
    screen: bool = True,
    standardize: bool | None = None,
    rotation: MapRotation | None = None,
    min_base: int | None = None,
    supplementary: Sequence[Hashable] | None = None,
    seed: int = DEFAULT_SEED,
    n_jobs: int | None = None,
) -> PanelStudy:
    """Map a panel's judgements, find its segments, and say which differences are real.

    Parameters
    ----------
    panel : Panel, DataFrame, or array-like of shape (n_judges, n_objects, n_attributes)
        A Panel, or anything that `read_panel` reads with no options. If it has several waves, the study is of the last,
        and its `tracking` holds them all.
    model : {"auto", "pca", "cva", "ca", "statis", "mfa", "procrustes"}, default="auto"
        "auto" takes principal components of the means for ratings, correspondence analysis for ticks, MDSvarext
        ("procrustes") for sortings and sparse distances, and otherwise STATIS.
    n_dims : {2, 3}, default=2
        Dimensions of the map.
    segments : "auto" or int, default="auto"
        "auto" keeps the panel whole unless there is evidence of segments. A number forces that many.
    n_boot : int, default=None
        Bootstrap replicates: 1,000, or 10,000 with the paper's preset. 0 gives no regions.
    preset : {"calibrated", "paper"}, default="calibrated"
        "paper" runs MDSvarext as published, which splits every panel and draws regions that are too small.
    level : {"auto", "ordinal", "interval", "ratio", "classical", "robust"}, default="auto"
        How MDSvarext maps each judge; any but "auto" chooses that model. "auto" is ordinal where a judge has enough
        objects, and ratio otherwise. "robust" resists mistyped cells in directly rated dissimilarities.
    ties : {"primary", "secondary"}, default="primary"
        In a judge's ordinal map, "secondary" keeps equal dissimilarities equal.
    screen : bool, default=True
        Whether to set careless judges aside. The paper's preset never does.
    standardize : bool, default=None
        Whether every attribute counts equally; PCA is then of the correlations of the means. By default attributes
        are put on one scale only if their units plainly differ.
    rotation : {"varimax"}, default=None
        Turn the map so that attributes lie along its axes. Distances stay as they are.
    min_base : int, default=None
        An object with fewer judges is supplementary: it is placed on the map, but shapes neither that nor any test.
        By default 30, or less in a small study.
    supplementary : sequence of labels, default=None
        Further such objects. By default one that is called "Other".
    seed : int, default=1
        Seed of the random numbers.
    n_jobs : int, default=None
        Threads to use; by default every core.

    Returns
    -------
    PanelStudy
        With `overall`, `segments`, `membership` and `groups`. Printing it gives the findings.

    References
    ----------
    Cardoso-Junior and Scarpel (2012), for MDSvarext.

    Examples
    --------
    >>> import perceptmap as pm
    >>> study = pm.analyze_panel(pm.read_panel("examples/simulated_risks.csv"))
    >>> study.settings["model"], [segment.n_judges for segment in study.segments]
    ('pca', [8, 6])
    """
    given = panel if isinstance(panel, Panel) else read_panel(panel)  # type: ignore[arg-type]
    published = preset == "paper"
    settings: dict[str, Any] = {
        "model": "procrustes" if model == "auto" and (published or level != "auto") else model,
        "preset": preset,
        "n_dims": n_dims,
        "segments": segments,
        "n_boot": (10_000 if published else 1000) if n_boot is None else n_boot,
        "level": "ordinal" if published and level == "auto" and not given.answer_kind.exact_map else level,
        "ties": ties,
        "screen": screen and not published,
        "standardize": standardize,
        "rotation": rotation,
        "min_base": min_base,
        "supplementary": None if supplementary is None else tuple(np.atleast_1d(np.array(supplementary, object))),
        "seed": seed,
    }
    _check(given, settings)
    with threads(n_jobs):
        waves = by_wave(given, "")
        return _last_of_waves(given, waves, settings) if len(waves) > 1 else _analyze(given, settings)


def _last_of_waves(given: Panel, waves: Mapping[str, Panel], settings: dict[str, Any]) -> PanelStudy:
    """The study of the last wave, with the tracking of all."""
    shared = dict(settings)

    def fit(name: str, wave: Panel) -> PanelStudy:
        study = study_of_wave(name, wave, shared)
        if study.overall.n_judges >= FEWEST_PEOPLE:  # The latest wave that is kept chooses the model for all.
            shared["model"] = study.settings["model"]
        return study

    studies, notes = large_waves(waves, fit)
    first, last = next(iter(studies)), next(reversed(studies))
    if first == last:
        study = _analyze(waves[last], settings)
        return replace(study, notes=(*study.notes, *notes))
    tracking = tracked(studies, last)
    if not settings["rotation"]:
        turn = orientation(tracking, studies[first])
        tracking, settings = turned_by(tracking, turn), settings | {"orientation": tuple(turn.ravel().tolist())}
    study = _analyze(waves[last], settings)
    said = Note(f"The data hold {len(studies)} waves. The map and its tests are of the last, '{last}'.")
    return replace(study, panel=given, tracking=tracking, notes=(*study.notes, *notes, said, *tracking.notes))


def by_wave(panel: Panel, name: str) -> dict[str, Panel]:
    """A panel for each wave, oldest first. One that is not of several gets the `name`."""
    if panel.waves is None or panel.only_wave:
        return {name: panel}
    waves = panel.waves["wave"]
    if panel.weights is not None and not (totals := panel.weights.groupby(waves, observed=True).sum()).all():
        raise InputError(f"Everyone in the wave '{totals.idxmin()}' has a weight of 0. Weight it, or leave it out.")
    return {str(wave): panel.of_judges(waves.index[waves == wave]) for wave in waves.cat.categories}


def large_waves(
    waves: Mapping[str, Panel], fit: Callable[[str, Panel], PanelStudy]
) -> tuple[dict[str, PanelStudy], tuple[str, ...]]:
    """The study of each wave, fitted from the last back; and a note of those too small, such as a pilot."""
    largest, found = max((len(panel.judges) for panel in waves.values()), default=0), {}
    for name, panel in reversed([*waves.items()]):
        small = len(panel.judges) < min(USUAL_BASE, largest / 2)
        if len(panel.judges) < FEWEST_PEOPLE or (small and len(panel.judges) < largest / 10):
            continue
        try:
            study = fit(name, panel)
        except InputError:
            if not small:
                raise
        else:
            if study.overall.n_judges >= FEWEST_PEOPLE:
                found[name] = study
    if waves and not found:
        raise InputError(f"No wave has {FEWEST_PEOPLE} usable judges, and a smaller one is not described. Pool them.")
    lost = [f"'{name}' ({counted(len(panel.judges), 'judge')})" for name, panel in waves.items() if name not in found]
    note = Note(f"Left out, as too small beside the other waves: {listed(lost, 12)}.", severity="warning")
    return dict(reversed(found.items())), ((note,) if lost else ())


def study_of_wave(name: str, panel: Panel, options: Mapping[str, Any]) -> PanelStudy:
    """As much of a study as tracking needs."""
    try:
        return analyze_panel(replace(panel, groups=None), **{**options, "segments": 1, "n_boot": 0})
    except InputError as error:
        text = error.text if error.option else f"In '{name}': {error.text}"
        raise InputError(text, *error.remedies, option=error.option, place=error.place) from None


def _check(panel: Panel, settings: dict[str, Any]) -> None:
    for option, choices in (("model", PanelModel), ("preset", Preset), ("level", JudgeLevel), ("ties", Ties)):
        check_choice(option, settings[option], get_args(choices))
    if settings["model"] != "procrustes" and settings["preset"] == "paper":
        raise InputError("must be procrustes under the paper's preset. Leave one of the two out.", option="model")
    check_count("n_dims", settings["n_dims"], 2, 3)
    if settings["segments"] != "auto":
        check_count("segments", settings["segments"], 1, 12, ", or auto")
    if settings["n_boot"] != 0:
        check_count("n_boot", settings["n_boot"], 10, 1_000_000, ", or 0")
    if settings["rotation"] is not None:
        check_choice("rotation", settings["rotation"], get_args(MapRotation))
    if settings["min_base"] is not None:
        check_count("min_base", settings["min_base"], 0, MAX_JUDGES)
    check_groups(panel.groups)


def _analyze(given: Panel, settings: dict[str, Any]) -> PanelStudy:
    prepared, roster = screened(given, settings)
    model, settings, panel = prepared.model(), dict(prepared.settings), prepared.panel
    _check_placed(model, panel)
    wanted = None if settings["segments"] == "auto" else settings["segments"]
    indices: pd.DataFrame | None
    if isinstance(model, Published):
        found, indices = published_segments(model, wanted)
    else:
        found = segment(model, wanted)
        indices = model_indices(model, wanted) if isinstance(model, Procrustes) else None
    labels = found.segments.labels
    if (k := labels.max() + 1) != (wanted or k):
        raise InputError(f"The judges' answers do not fall into {wanted} distinct segments. Ask for fewer.")

    kind = PaperMapper if isinstance(model, Published) else Mapper
    mapper = kind(model, panel.objects, prepared.given.objects, prepared.attributes, settings["n_boot"])
    models = [model.refit(model.weights * (labels == g)) for g in range(k)] if k > 1 else []
    names = [f"Segment {g + 1}" for g in range(len(models))]
    overall = mapper.map_of(model, "All judges", model.weights.sum())
    parts = mapper.maps_of(models, names, found.segments) if models else []
    ends = [] if found.continuum is None else _ends(model, found.continuum)
    overall, *parts = mapper.adjusted([overall, *parts])
    agreements, agreement_p = agreement(prepared.answers, settings["seed"])
    columns = {"agreement": agreements} | ({} if found.continuum is None else {"continuum": found.continuum})
    own = pd.DataFrame({"segment": pd.array(labels + 1, "Int64")} | columns, prepared.judges)
    roster = roster.join(own)[["segment", *roster, *columns]].reindex(prepared.given.judges)
    variables = () if panel.groups is None else panel.groups.loc[prepared.judges].items()
    own_maps = (
        mdsvarext.own_maps(prepared, model, roster, overall.coordinates) if isinstance(model, Procrustes) else None
    )
    return PanelStudy(
        overall=overall,
        segments=tuple(parts) or (overall,),
        roster=roster,
        agreement_p=np.nan if isinstance(model, Published) else agreement_p,
        split_p=found.p,
        gap_p=found.gap_p,
        verdict=found.verdict,
        contrasts=mapper.contrasts(models, names) if models else None,
        continuum=_changing_pairs(ends, panel.objects) if ends else None,
        ends=tuple(map(mapper.untested_map, ends, ("One end", "The other end"))),
        groups=tuple(compare_groups(mapper, column) for _, column in variables),
        tracking=None,
        panel=given,
        method=" ".join(
            filter(
                None, [model.method(), _rotation_method(settings), _segment_method(found, settings), mapper.method()]
            )
        ),
        settings=settings,
        notes=given.notes + prepared.notes + attribute_notes(prepared),
        supplementary=_supplementary(given, prepared, model, roster),
        _workings=Workings(prepared, own_maps, indices),
    )


def _supplementary(given: Panel, prepared: Prepared, model: Model, roster: pd.DataFrame) -> pd.DataFrame | None:
    if prepared.supplementary.empty:
        return None
    set_aside = roster.index[roster["segment"].isna() & (roster["set_aside"] != NO_ANSWERS)]
    everything = without_blank_attributes(given)[0]
    weights = pd.Series(1.0, given.judges) if given.weights is None else given.weights
    everything = replace(everything, weights=weights.mask(weights.index.isin(set_aside), 0.0)).canonical()
    return placed(prepared.supplementary, everything, model, prepared.panel.objects)


def _rotation_method(settings: Mapping[str, Any]) -> str:
    return "It was turned by varimax on the attributes' arrows." if settings["rotation"] else ""


def _check_placed(model: Model, panel: Panel) -> None:
    objects = panel.objects
    if (absent := np.isnan(model.points[:, 0])).any():
        raise InputError(
            f"No usable judge gave {quoted(objects[absent])} any answer or tick, so it has no place on the map.",
            Remedy("To map the others", drop=[str(name) for name in objects[absent]]),
            place=Place(object=str(objects[absent][0])),
        )
    if not np.ptp(model.points, axis=0).any() and not is_liking_alone(panel):
        raise InputError("All objects have the same answers on average, so there is nothing to map.")


def _ends(model: Model, places: Floats) -> list[Model]:
    """Of the judges on either side of the best cut of a continuum."""
    upper = upper_side(places)
    return [model.refit(model.weights * members) for members in (~upper, upper)]


def _changing_pairs(models: Sequence[Model], objects: pd.Index) -> pd.DataFrame:
    """The distances that differ most between the ends, as multiples of each end's typical distance."""
    (first, second), ends = np.triu_indices(len(objects), 1), {}
    for name, model in zip(("low", "high"), models):
        distances = model.spectrum.distances[first, second]
        ends[name] = distances / np.sqrt(np.nanmean(distances**2))
    pairs = pd.DataFrame({"object_a": objects[first], "object_b": objects[second]} | ends).dropna()
    order = np.argsort((pairs["high"] - pairs["low"]).to_numpy().round(9), stable=True)
    return pairs.iloc[order if len(order) <= 8 else np.r_[order[:4], order[-4:]]].reset_index(drop=True)


def _segment_method(segmentation: Segmentation, settings: Mapping[str, Any]) -> str:
    k = segmentation.segments.labels.max() + 1
    if settings["preset"] == "paper":
        choice = (
            "fixed in advance"
            if segmentation.verdict == "forced"
            else "chosen by connectivity, Dunn's index and the silhouette"
        )
        return f"Judges were clustered by k-means on the aligned maps, with k = {k} {choice}."
    if segmentation.verdict in ("forced", "untested"):
        return f"Judges were divided by k-means into {k} segments, fixed in advance." if k > 1 else ""
    return (
        "Judges' departures from the panel were tested for a shared pattern, and for a gap between groups that is "
        f"wider than an even spread would leave. Only a gap makes segments; {'none' if k == 1 else k} were found."
    )
