"""From settings to a folder of files."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from threading import Event, Thread
from typing import TYPE_CHECKING, Any, NamedTuple

from perceptmap.base import InputError, Result
from perceptmap.base.offered import error_offering, notes_offering
from perceptmap.base.paths import from_home
from perceptmap.base.progress import COMPILING, Cancelled, Progress

from .inputs import SavedResult
from .study import Study
from .titles import title_of, with_earlier_words

if TYPE_CHECKING:
    from perceptmap.reporting.model import Report

_GLANCE = 0.05  # seconds between looks at `cancel`


class Outcome(NamedTuple):
    """What a run gives: the result, its report as it was shown, and the files written."""

    result: Result
    report: "Report"
    files: list[Path]


class Prepared(NamedTuple):
    """A run that is done but for the writing: the content of each file by its name, and the step that writes them."""

    study: Study  # with its plan
    result: Result
    report: "Report"
    files: dict[str, bytes]
    write: Callable[[], list[Path]]


def run(
    settings: Study | str | os.PathLike[str],
    progress: Callable[[Progress], None] | None = None,
    cancel: Event | None = None,
    *,
    out: str | os.PathLike[str] = "out",
    n_jobs: int | None = None,
    scheduler: str | None = None,
) -> Outcome:
    """Read, fit and report, as a command does, and write study.toml beside the report.

    Parameters
    ----------
    settings : Study or path
        The study, or its study.toml.
    progress : callable, default=None
        Called, from another thread, with a named tuple of `label`, `done` and `total` as the work goes on.
    cancel : threading.Event, default=None
        Once it is set, `run` raises `perceptmap.Cancelled` and writes nothing.
    out : path, default="out"
        The folder for the files.
    n_jobs : int, default=None
        Threads to use; by default every core.
    scheduler : str, default=None
        The address of a Dask scheduler for bootstrap and simulation replicates.

    Returns
    -------
    Outcome
        A named tuple of `result`, `report` and `files`.

    Examples
    --------
    >>> import tempfile
    >>> import perceptmap as pm
    >>> study = pm.Study.of("pca", file="examples/simulated_drink_profiles.csv", n_dims=3)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     first = pm.run(study, out=folder).result
    ...     again = pm.run(f"{folder}/study.toml", out=folder).result
    >>> again.coordinates.equals(first.coordinates)
    True
    """
    study, folder = settings if isinstance(settings, Study) else Study.load(settings), from_home(out)
    prepared = prepare(study, folder, progress, cancel, n_jobs=n_jobs, scheduler=scheduler)
    return Outcome(prepared.result, prepared.report, prepared.write())


def prepare(
    study: Study,
    folder: Path,
    progress: Callable[[Progress], None] | None = None,
    cancel: Event | None = None,
    *,
    fitted: Result | None = None,
    memo: dict[Any, Any] | None = None,
    n_jobs: int | None = None,
    scheduler: str | None = None,
) -> Prepared:
    """All of `run` but the writing.

    Given the result that the study has `fitted` before, it reads and fits nothing. A `memo`, of that result alone,
    saves making again what another view of it has made.
    """
    stop, done = Event(), Future[Prepared]()

    def work() -> None:
        try:
            done.set_result(_prepare(study, folder, progress, stop, fitted, memo, n_jobs, scheduler))
        except InputError as error:
            done.set_exception(error_offering(error, _own_options(study)))
        except BaseException as error:
            done.set_exception(error)

    # On a thread of its own, so that a cancel waits neither for the compiler nor for a library's long call. The
    # thread writes nothing, and once abandoned it ends at its next checkpoint.
    Thread(target=work, name="perceptmap-run", daemon=True).start()
    try:
        while not (cancel and cancel.is_set()):
            if wait([done], _GLANCE).done and not (cancel and cancel.is_set()):
                return done.result()
        raise Cancelled
    finally:
        stop.set()


def _prepare(
    study: Study,
    folder: Path,
    progress: Callable[[Progress], None] | None,
    stop: Event,
    fitted: Result | None,
    memo: dict[Any, Any] | None,
    n_jobs: int | None,
    scheduler: str | None,
) -> Prepared:
    from perceptmap.compute import checkpoint, limited
    from perceptmap.compute.jit import on_compiling
    from perceptmap.compute.progress import stop_on, watched
    from perceptmap.reporting import render, view
    from perceptmap.storage import check_folder, dumps, result_path, write_folder

    from .filters import read_filtered
    from .scheduler import scheduled
    from .showing import check_viewing

    def tell(step: Progress) -> None:
        if progress and not stop.is_set():
            progress(step)

    def begin(label: str) -> None:
        checkpoint()
        tell(Progress(label))

    study, cleared = with_earlier_words(study)
    viewing, inputs = study.viewing, [*map(result_path, study.paths().values())]
    # What can be refused is refused before the long work.
    check_viewing(viewing)
    in_place = isinstance(study.reading, SavedResult) and _is_among(folder / "result.json", inputs)
    settings = _settings_file(study, folder, in_place)
    kept = [name for name, stays in (("result.json", in_place), ("study.toml", not settings)) if stays]
    names = ["report.html", "result.json", "study.toml"]
    if viewing.xlsx:
        names.append("report.xlsx")
    if viewing.pptx or viewing.template:
        names.append("report.pptx")
    if fitted is None:
        check_folder(folder, set(names) - set(kept), inputs)

    stop_on(stop)
    with watched(tell), on_compiling(lambda: tell(COMPILING)), limited(n_jobs):
        if (result := fitted) is None:
            begin("Reading")
            data, plan, fitting = read_filtered(study)
            study = replace(study, plan=plan)
            if settings := _settings_file(study, folder, in_place):
                kept = [name for name in kept if name not in settings]
            begin("Fitting")
            with scheduled(scheduler):
                result = fitting.fit(data)
        known = {} if memo is None else memo
        stored = known["stored"] = {} if in_place else known.get("stored") or {"result.json": dumps(result)}
        begin("Writing the report")
        report = view(result, **viewing.model_copy(update={"title": title_of(study)}).of_report(), memo=memo)
        report = replace(report, notes=notes_offering((*report.notes, *cleared), _own_options(study)))
        files = render(report, **viewing.of_files(), memo=memo) | stored | settings
    return Prepared(study, result, report, files, lambda: write_folder(folder, files, inputs, kept))


def _own_options(study: Study) -> dict[str, str]:
    return {name: name for name in study.options()}


def _settings_file(study: Study, folder: Path, in_place: bool) -> dict[str, bytes]:
    """The study.toml to write; none if the folder's own, which the user may have edited, says the same.

    One that nobody has edited is renewed if the file was now read otherwise.
    """
    from perceptmap.storage import check_folder

    with suppress(InputError):
        before = Study.load(folder / "study.toml")
        if in_place:  # The result stays, and so must the settings that made it.
            by_default = before.viewing.title is None and study.viewing.title == title_of(before)
            study = before.changed(**study.viewing.options() | ({"title": None} if by_default else {}))
        stale = study.plan not in (None, before.plan) and "study.toml" in check_folder(folder, ())
        if before.same_as(study) and not stale:
            return {}
        study = study.with_plan_of(before)
    return {"study.toml": study.to_toml(folder)}


def _is_among(path: Path, others: Iterable[Path]) -> bool:
    return os.path.realpath(path) in map(os.path.realpath, others)
