"""A study as it can be repeated without the app, on the user's own files."""

from typing import Any

from perceptmap.base import in_python
from perceptmap.running import Study
from perceptmap.running.settings import with_paths

from .study_store import Folder


def has_namesakes(study: Study) -> bool:
    """Whether it reads two files of one name, which no folder of the user's can hold."""
    files = set(study.paths().values())
    return len({file.name.casefold() for file in files}) < len(files)


def beside_its_files(study: Study, folder: Folder) -> Study:
    """As if each file lay in the folder of data under its own name. Namesakes stay where they are."""
    if has_namesakes(study):
        return study
    options = study.options().items()
    return study.changed(**{name: with_paths(value, lambda file: folder.data / file.name) for name, value in options})


def given_options(study: Study, folder: Folder) -> dict[str, Any]:
    """The options that are not at their default, with each file by its name."""
    study = beside_its_files(study, folder)
    parts = study.reading, study.fitting, study.viewing
    return {name: with_paths(value, folder.name_of) for part in parts for name, value in part if part.changed(name)}


def python_program(analysis: str, options: dict[str, Any]) -> str:
    """The Python that runs an analysis with some options."""
    given = "".join(f"    {in_python(name, value)},\n" for name, value in options.items())
    return f"import perceptmap as pm\n\nstudy = pm.Study.of(\n    {analysis!r},\n{given})\nprint(pm.run(study).result)"
