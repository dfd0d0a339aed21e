"""Tracking: what changed from wave to wave."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import pandas as pd

from perceptmap.base import InputError, Remedy, Result, quoted
from perceptmap.base.choices import PanelModel
from perceptmap.compute import DEFAULT_SEED
from perceptmap.data import Panel
from perceptmap.reading import read_panel

from .analysis import by_wave, large_waves, study_of_wave
from .results import PanelStudy, Tracking
from .tracking import orientation, tracked, turned_by

Wave = Result | Panel | pd.DataFrame
Waves = Panel | pd.DataFrame | Sequence[Wave] | Mapping[str, Wave]


def track(
    waves: Waves,
    *,
    also: Panel | Sequence[Waves] = (),
    model: PanelModel = "auto",
    n_dims: int = 2,
    screen: bool = True,
    min_base: int | None = None,
    seed: int = DEFAULT_SEED,
) -> Tracking:
    """Put any number of waves on one map, and say which objects moved, on what, and how the whole category shifted.

    Objects and attributes are matched by label, and respondents who are in several waves are paired. The chance of any
    false move in the whole tracker is at most 5%. A panel's wave that is far smaller than the rest is left out.

    Parameters
    ----------
    waves : Panel or DataFrame with waves, or a sequence or mapping of panels or results
        Oldest first. A mapping's keys name the waves; in a sequence, each panel's own column of waves does.
        Results other than panel studies are matched, but not tested.
    also : Panel, or sequence of such `waves`, default=()
        Further questions on the same objects in the same waves, such as awareness. They get trends, and shape no map.
    model : {"auto", "pca", "cva", "ca", "statis", "mfa", "procrustes"}, default="auto"
        As in `analyze_panel`, like the next four. They are for panels: a study keeps its own settings.
    n_dims : {2, 3}, default=2
        Dimensions of the map.
    screen : bool, default=True
        Whether to set careless judges aside.
    min_base : int, default=None
        An object is not tracked in a wave in which it has fewer judges.
    seed : int, default=1
        Seed of the random numbers.

    Returns
    -------
    Tracking
        With `trends` by wave, object and attribute; `paths` on the map of the last wave, which is turned to lie as the
        first wave's does; `moves` by object; and `contrasts` by attribute.

    Examples
    --------
    >>> import perceptmap as pm
    >>> panels = [pm.read_panel(f"examples/simulated_{name}.csv") for name in ("risks", "risks_wave2")]
    >>> moves = pm.track(panels).moves
    >>> moves.index[moves["moved"]].tolist()
    ['Asbestos']
    """
    found = _by_name(waves)
    if len(found) < 2:
        raise InputError(
            "Tracking takes two waves or more, but there is only one. Give a file for each wave.",
            Remedy("If a column holds the waves", wave=...),
        )
    options = {"model": model, "n_dims": n_dims, "screen": screen, "min_base": min_base, "seed": seed}
    fit = partial(study_of_wave, options=options)
    studies, small = large_waves({name: own for name, own in found.items() if isinstance(own, Panel)}, fit)
    results = {name: own for name, own in (found | studies).items() if isinstance(own, Result)}
    if len(results) < 2:
        raise InputError(f"Tracking takes two waves or more, but only {quoted(results)} remains. {small[0]}")
    others = [_other_question(own, [*found]) for own in ([also] if isinstance(also, Panel) else also)]
    first, *_, last = results
    tracking = tracked(results, last, others)
    tracking = turned_by(tracking, orientation(tracking, results[first]))
    notes = dict.fromkeys(note for own in found.values() if isinstance(own, Panel) for note in own.notes)
    return replace(tracking, notes=(*small, *notes, *tracking.notes))


def _by_name(waves: Waves) -> dict[str, Panel | Result]:
    given = [waves] if isinstance(waves, Panel | pd.DataFrame | Result | str) else waves
    named = given.items() if isinstance(given, Mapping) else ((f"Wave {k}", own) for k, own in enumerate(given, 1))
    panels = {str(name): _panel_or_result(own) for name, own in named}
    own_names = [_only_wave(own) for own in panels.values()]
    # Waves that came one to a file go by their own names, if those tell them apart and the user gave none.
    if not isinstance(given, Mapping) and all(own_names) and len(set(own_names)) == len(panels):
        panels = dict(zip(own_names, panels.values()))
    found: dict[str, Panel | Result] = {}
    for name, own in panels.items():
        parts = {name: own} if isinstance(own, Result) else by_wave(own, name)
        if repeated := [wave for wave in parts if wave in found]:
            raise InputError(f"Two waves are called '{repeated[0]}'. Give each its own name.")
        found |= parts
    return found


def _other_question(waves: Waves, names: list[str]) -> dict[str, Panel]:
    found = _by_name(waves)
    panels = {name: own for name, own in found.items() if isinstance(own, Panel) and own.answer_kind.shared_attributes}
    if len(panels) < len(found):
        raise InputError("takes panels of ticks or ratings.", option="also")
    if not set(panels) & set(names):
        raise InputError(f"holds a question that has none of the waves {quoted(names)}.", option="also")
    return panels


def _panel_or_result(wave: Wave) -> Panel | Result:
    if isinstance(wave, PanelStudy) and wave.tracking:
        return wave.panel
    return wave if isinstance(wave, Panel | Result) else read_panel(wave)


def _only_wave(wave: Panel | Result) -> str:
    panel = wave.panel if isinstance(wave, PanelStudy) else wave
    return panel.only_wave if isinstance(panel, Panel) else ""


def compare(old: Result, new: Result, *, seed: int = DEFAULT_SEED) -> Tracking:
    """Match a new map to an old one: `track` for two results, drawn on the old map.

    Parameters
    ----------
    old, new : results that have a map
        Moves are tested if both are panel studies, each under its own model.
    seed : int, default=1
        Has no effect, since the tests draw no random numbers.

    Returns
    -------
    Tracking
        With `coordinates`, `previous`, `moves`, `came` and `went`.

    Examples
    --------
    >>> import perceptmap as pm
    >>> old = pm.analyze_panel(pm.read_panel("examples/simulated_risks.csv"))
    >>> new = pm.analyze_panel(pm.read_panel("examples/simulated_risks_wave2.csv"))
    >>> pm.compare(old, new).moves["distance"].idxmax()
    'Asbestos'
    """
    return tracked({"Last wave": old, "This wave": new}, "Last wave")
