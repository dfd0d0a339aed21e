"""The panel method from end to end: screen, judges' maps, consensus, segments, regions, tests."""

from typing import Any, Literal, get_args

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..alignment import principal_rotation
from ..alignment.generalized import in_order_of, labelled
from ..alignment.stack import stacked
from ..base import InputError, quoted
from ..base.choices import JudgeLevel, Preset, Ties
from ..compute import DEFAULT_SEED, threads
from ..data import Panel, check_choice, check_count
from ..reading import read_panel
from ..scaling.engine import TIES
from .account import attribute_notes, judge_table
from .answers import Answers, answers
from .groups import check_groups, compare_groups
from .judge_maps import judge_maps, randomly_turned
from .maps import Mapper
from .recipes import Calibrated, Published, Ticks
from .results import PanelStudy
from .screen import Screening, screen_judges, unusable

_FEWEST_JUDGES = 2


def analyze_panel(
    panel: Panel | pd.DataFrame | ArrayLike,
    *,
    n_dims: int = 2,
    segments: int | Literal["auto"] = "auto",
    n_boot: int | None = None,
    preset: Preset = "calibrated",
    level: JudgeLevel = "auto",
    ties: Ties = "primary",
    screen: bool = True,
    seed: int = DEFAULT_SEED,
    n_jobs: int | None = None,
) -> PanelStudy:
    """Map a panel's judgements, find its segments, and say which differences are real (MDSvarext).

    Parameters
    ----------
    panel
        A Panel, or anything that `read_panel` reads with no options.
    n_dims
        2 or 3.
    segments
        "auto" keeps the panel whole unless there is evidence of segments. A number forces that many.
    n_boot
        Bootstrap replicates: 1,000, or 10,000 with the paper's preset. 0 gives no regions.
    preset
        "paper" runs the published recipe, which splits every panel and draws regions that are too small.
    level, ties
        How each judge is mapped. "auto" is ordinal where a judge has enough objects for that, and ratio otherwise.
        "robust" resists mistyped cells in directly rated dissimilarities.
    screen
        Whether to set careless judges aside. The paper's preset never does.
    """
    given = panel if isinstance(panel, Panel) else read_panel(panel)  # type: ignore[arg-type]
    published = preset == "paper"
    settings: dict[str, Any] = {
        "preset": preset,
        "n_dims": n_dims,
        "segments": segments,
        "n_boot": (10_000 if published else 1000) if n_boot is None else n_boot,
        "level": "ordinal" if published and level == "auto" and given.kind not in ("coordinates", "sorting") else level,
        "ties": ties,
        "screen": screen and not published,
        "seed": seed,
    }
    _check(given, settings)
    with threads(n_jobs):
        return _analyze(given, settings)


def _check(panel: Panel, settings: dict[str, Any]) -> None:
    check_choice("preset", settings["preset"], get_args(Preset))
    check_choice("level", settings["level"], get_args(JudgeLevel))
    check_choice("ties", settings["ties"], TIES)
    check_count("n_dims", settings["n_dims"], 2, 3)
    if settings["segments"] != "auto":
        check_count("segments", settings["segments"], 1, 12, ", or auto")
    if settings["n_boot"] != 0:
        check_count("n_boot", settings["n_boot"], 10, 1_000_000, ", or 0")
    if len(panel.objects) <= settings["n_dims"]:
        raise InputError(
            f"A map in {settings['n_dims']} dimensions needs at least {settings['n_dims'] + 1} objects, but the panel "
            f"has only {quoted(panel.objects)}."
        )
    check_groups(panel.groups)


def _analyze(given: Panel, settings: dict[str, Any]) -> PanelStudy:
    n_dims, seed, published = settings["n_dims"], settings["seed"], settings["preset"] == "paper"
    panel = given.canonical()
    everyone = answers(panel)
    screening = _screen(panel, everyone, settings)
    kept = screening.reasons == ""
    used = everyone.of(kept)

    maps = judge_maps(used, n_dims, settings["level"], settings["ties"], seed, published=published)
    stack = stacked(randomly_turned(maps.points, seed), used.weights)
    kind = Published if published else Ticks if panel.kind == "checks" else Calibrated
    whole = kind.align(used, stack, n_dims)
    frame = principal_rotation(whole.points)
    whole = whole._replace(points=whole.points @ frame, aligned=whole.aligned @ frame)
    recipe = kind(used, stack, whole, seed)
    alignment = labelled(whole, np.eye(n_dims), stack.weights, panel.judges[kept], panel.objects, {"scale": published})

    wanted = None if settings["segments"] == "auto" else settings["segments"]
    labels, indices, split_p = recipe.segments(wanted)
    if (k := labels.max() + 1) != (wanted or k):
        raise InputError(f"The judges' maps do not fall into {wanted} distinct segments. Ask for fewer.")

    shared = panel.data.columns if panel.kind in ("ratings", "checks") else panel.data.columns[:0]
    mapper = Mapper(recipe, panel.objects, given.objects, shared.rename("attribute"), settings["n_boot"])
    total = stack.weights.sum()
    found = mapper.maps(np.zeros_like(labels), ["All judges"], total)
    found += mapper.maps(labels, [f"Segment {g + 1}" for g in range(k)], total) if k > 1 else []
    overall, *parts = mapper.adjusted(found)
    variables = () if panel.groups is None else panel.groups[kept].items()

    return PanelStudy(
        overall=overall,
        segments=tuple(parts) or (overall,),
        judges=judge_table(panel, everyone, screening, labels, maps, alignment).reindex(given.judges),
        alignment=in_order_of(given, alignment),
        indices=indices,
        agreement_p=screening.agreement_p,
        split_p=split_p,
        groups=tuple(compare_groups(mapper, column) for _, column in variables),
        panel=given,
        settings=settings,
        notes=given.notes + screening.notes + attribute_notes(panel, used),
    )


def _screen(panel: Panel, everyone: Answers, settings: dict[str, Any]) -> Screening:
    screening = Screening(unusable(everyone), np.nan, ())
    usable = screening.reasons == ""
    if usable.sum() >= _FEWEST_JUDGES and settings["preset"] != "paper":
        tested = screen_judges(everyone.of(usable), settings["screen"], settings["seed"])
        screening.reasons[usable] = tested.reasons
        screening = tested._replace(reasons=screening.reasons)
    kept = screening.reasons == ""
    if kept.sum() < (needed := max(_FEWEST_JUDGES, 1 if settings["segments"] == "auto" else settings["segments"])):
        lost = [f" Judge '{judge}' {why}." for judge, why in zip(panel.judges[~kept][:5], screening.reasons[~kept])]
        have = f"only {quoted(panel.judges[kept])}" if kept.any() else "none"
        raise InputError(
            f"This analysis needs at least {needed} usable judges, but the panel has {have}.{''.join(lost)}"
        )
    panel.check_linked(everyone.seen[kept])
    return screening
