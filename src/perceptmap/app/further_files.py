"""The files that a study reads beside its main one: metadata, liking, later waves and the like."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import perceptmap as pm
from perceptmap.base import InputError, Note, Place, as_note
from perceptmap.reading import Plan
from perceptmap.reading.plan import counts_of
from perceptmap.running import Study
from perceptmap.running.analyses.metadata import WithMetadata
from perceptmap.running.analyses.preferences import ProfilesAndLiking
from perceptmap.running.inputs import MatrixOrTableFile, PanelFile, read_beside

from .bad_cells import bad_cells
from .draft import Draft, types_in
from .threads import as_problem


@dataclass(frozen=True)
class FurtherFile:
    """How one of them reads. Without `counts` or a `problem`, only its cells are known until the run."""

    option: str
    name: str
    read_with: object  # the settings on which all else here depends
    plan: Plan | None = None  # for its cells, columns and sheets
    counts: dict[str, int] = field(default_factory=dict)
    notes: Sequence[Note] = ()
    problem: InputError | None = None
    bad_cells: Sequence[Place] = ()


def further_files(draft: Draft, before: Sequence[FurtherFile]) -> list[FurtherFile]:
    """Read each as a run would, unless it was read so `before`. Nothing is raised."""
    study = None
    with suppress(InputError):
        study = draft.study()
    files = []
    for option, name in _named(draft):
        sheet = draft.get(f"{option}_sheet")
        file = FurtherFile(option, name, (option, name, sheet, study and study.reading))
        known = next((other for other in before if other.read_with == file.read_with), None)
        files.append(known or _read(file, draft.folder.data / name, sheet, study))
    return files


def _named(draft: Draft) -> Iterator[tuple[str, str]]:
    """By option. The main file is among them only as a preference map's liking, which is read otherwise."""
    held = [name for name in draft.folder.files() if not name.endswith(".json")]
    for option, about in draft.taken().items():
        if Path in types_in(about.annotation):
            given = draft.get(option)
            for name in given if isinstance(given, list) else [given]:
                if name in held and (name != draft.choices.file or option == "liking"):
                    yield option, name


def _read(file: FurtherFile, path: Path, sheet: Any, study: Study | None) -> FurtherFile:
    try:
        if study and file.option == "file":
            wave = PanelFile.of(study.reading.options("also") | {"file": path})
            file = replace(file, plan=(plan := wave.plan(strict=False)))
            data = wave.among_aware(plan.apply(), path)
        else:
            file = replace(file, plan=pm.inspect(path, strict=False, sheet=sheet))
            data = study and _data(study, file.option, path)
    except Exception as error:
        problem = as_problem(error)
        return replace(file, problem=problem, bad_cells=bad_cells(file.plan, problem))
    return replace(file, counts=counts_of(data), notes=[*map(as_note, getattr(data, "notes", ()))])


def _data(study: Study, option: str, path: Path) -> Any:
    if isinstance(study.reading, ProfilesAndLiking):
        return study.reading.read_liking() if option == "liking" else study.reading.read_profiles()
    if isinstance(study.fitting, WithMetadata) and option == "metadata":
        return study.fitting.read_metadata()
    if option in ("second", "control"):
        return read_beside(lambda file: MatrixOrTableFile(file=file).read(), path)
    return read_beside(pm.read_table, path) if option in ("species", "init", "match") else None
