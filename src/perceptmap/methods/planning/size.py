"""How many judges the next study needs: simulated studies, each tested and mapped as a real one would be."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from perceptmap.base import FEWEST_PEOPLE, InputError, Note, Result, counted, quoted
from perceptmap.compute import DEFAULT_SEED, threads
from perceptmap.data import Panel, check_choice, check_count
from perceptmap.data.panel import MAX_JUDGES
from perceptmap.methods.panel import PanelStudy, analyze_panel

from .future import FutureStudies

RANGE = 0.8  # the share of simulated studies between `pairs_low` and `pairs_high`
_MOST_SIZES = 50
_MOST_CELLS = 20_000_000  # in one simulated study. Each thread holds several copies of them.


@dataclass(frozen=True, eq=False, repr=False)
class StudySize(Result):
    """What studies of some sizes would show, going by a pilot.

    Attributes
    ----------
    sizes, pairs, regions : DataFrame
        What `study_size` gives by judges, by pair and by object.
    pilot_tests : DataFrame
        The pilot's own `pair_tests`, of `pilot_judges` judges.
    differences_shown : bool
        Whether the pilot shows that the objects differ at all. If not, no pair is promised.
    """

    sizes: pd.DataFrame
    pairs: pd.DataFrame
    regions: pd.DataFrame
    pilot_tests: pd.DataFrame
    pilot_judges: int
    differences_shown: bool
    nouns: Mapping[str, str]
    settings: Mapping[str, Any]
    notes: tuple[str, ...]


def study_size(
    pilot: PanelStudy | Panel | pd.DataFrame | ArrayLike,
    judges: int | Iterable[int] | None = None,
    *,
    by: Literal["judges", "pair", "object"] = "judges",
    n_draws: int = 100,
    seed: int = DEFAULT_SEED,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """From a pilot, say which pairs of objects a new study would tell apart, and how large its regions would be.

    Parameters
    ----------
    pilot : PanelStudy, Panel, DataFrame, or array-like of shape (n_judges, n_objects, n_attributes)
        Of any kind of answer, with at least five judges. A study brings its settings, such as the model.
    judges : int or iterable of int, default=None
        The sizes to try: usable judges, each of whom does as much as one of the pilot's did. By default one, two and
        four times the pilot's.
    by : {"judges", "pair", "object"}, default="judges"
        Which table to return.
    n_draws : int, default=100
        Simulated studies of each size.
    seed : int, default=1
        Seed of the random numbers.
    n_jobs : int, default=None
        Threads to use; by default every core.

    Returns
    -------
    DataFrame
        By judges: the expected share of `pairs` told apart; `pairs_low` and `pairs_high`, between which 80% of the
        simulated studies fall; the expected number, `n_pairs`; the mean `radius` of the 95% regions in the map's units;
        and that as a share of the typical distance between objects, `relative_radius`. A pilot that does not show that
        the objects differ at all promises no pairs, and only `pairs_high` says what may yet be.

        By pair: the chance that it is told apart. By object: the radius of its region. Each size is a column.

    Examples
    --------
    >>> import perceptmap as pm
    >>> pilot = pm.read_panel("examples/simulated_yoghurt_panel.csv")
    >>> sizes = pm.study_size(pilot, judges=[6, 24], n_draws=20)
    >>> bool(sizes.loc[6, "pairs"] < sizes.loc[24, "pairs"])
    True
    """
    check_choice("by", by, ("judges", "pair", "object"))
    found = forecast(pilot, judges, n_draws=n_draws, seed=seed, n_jobs=n_jobs)
    return {"judges": found.sizes, "pair": found.pairs, "object": found.regions}[by]


def forecast(
    pilot: PanelStudy | Panel | pd.DataFrame | ArrayLike,
    judges: int | Iterable[int] | None,
    *,
    n_draws: int,
    seed: int,
    n_jobs: int | None = None,
) -> StudySize:
    """All three tables of `study_size`, with a report."""
    asked = None if judges is None else _checked_sizes(judges)
    check_count("n_draws", n_draws, 10, 10_000)
    with threads(n_jobs):
        study = pilot if isinstance(pilot, PanelStudy) else analyze_panel(pilot, segments=1, n_boot=0, seed=seed)
        sizes = pd.Index(asked or [times * study.overall.n_judges for times in (1, 2, 4)], name="judges")
        _check_pilot(study, sizes[-1])
        studies = FutureStudies(study, n_draws, seed)
        apart = np.array([studies.pairs_told_apart(size) for size in sizes])
        radii, relative_radii = np.array([studies.radii(size) for size in sizes]).transpose(1, 0, 2)
    tests = study.overall.pair_tests
    tested = tests["p"].notna().to_numpy()
    chances = np.where(tested, apart.mean(axis=1) * studies.differences_shown, np.nan)
    expected = np.nanmean(chances, axis=1)
    low, high = np.quantile(apart[..., tested].mean(axis=2), [(1 - RANGE) / 2, (1 + RANGE) / 2], axis=1)
    regions = pd.DataFrame(radii.T, study.overall.coordinates.index.rename("object"), sizes)
    columns = {
        "pairs": expected,
        "pairs_low": np.minimum(low, expected),
        "pairs_high": np.maximum(high, expected),
        "n_pairs": np.nansum(chances, axis=1),
        "radius": regions.mean(),
        "relative_radius": pd.DataFrame(relative_radii, sizes).mean(axis=1),
    }
    return StudySize(
        sizes=pd.DataFrame(columns, sizes),
        pairs=pd.DataFrame(chances.T, pd.MultiIndex.from_frame(tests[["object_a", "object_b"]]), sizes),
        regions=regions,
        pilot_tests=tests,
        pilot_judges=study.overall.n_judges,
        differences_shown=studies.differences_shown,
        nouns=study.panel.nouns,
        settings={"model": study.settings["model"], "n_draws": n_draws, "seed": seed},
        notes=study.notes + _notes(study),
    )


def _checked_sizes(judges: int | Iterable[int]) -> list[int]:
    sizes = list(judges) if isinstance(judges, Iterable) and not isinstance(judges, str) else [judges]
    if not 1 <= len(sizes) <= _MOST_SIZES:
        raise InputError(f"takes from 1 to {_MOST_SIZES} sizes of study; got {len(sizes):,}.", option="judges")
    for size in sizes:
        check_count("judges", size, FEWEST_PEOPLE, MAX_JUDGES)
    return sorted({int(size) for size in sizes})


def _check_pilot(study: PanelStudy, largest: int) -> None:
    if study.settings["preset"] == "paper":
        raise InputError("The paper's preset finds differences that are not there. Plan from the pilot's data.")
    if study.overall.pair_tests["p"].isna().all():
        raise InputError(
            f"A pilot needs {FEWEST_PEOPLE} usable judges for each object, to show how much judges disagree. "
            f"This one has {counted(study.overall.n_judges, 'judge')} in all."
        )
    n_objects = len(study.overall.coordinates)
    most = _MOST_CELLS // (n_objects * max(n_objects, study.panel.data.shape[1]))
    check_count("judges", largest, FEWEST_PEOPLE, most, " for a panel of this many objects and attributes")


def _notes(study: PanelStudy) -> tuple[str, ...]:
    notes, bases = [], study.overall.bases
    if len(few := bases.index[bases < FEWEST_PEOPLE]):
        text = f"Too few of the pilot's judges saw {quoted(few)} to plan for. Their pairs are not counted."
        notes.append(Note(text, severity="warning"))
    if len(study.segments) > 1:
        text = "The plan is for the map of all judges. If segments are tested as well, it will show fewer pairs apart."
        notes.append(Note(text, severity="warning"))
    return tuple(notes)
