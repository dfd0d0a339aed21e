"""Settings as the arguments and options of a command, and their names in messages."""

import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import Any, get_args, get_origin

import click
from pydantic.fields import FieldInfo

from perceptmap.base import InputError
from perceptmap.running import ANALYSES
from perceptmap.running.settings import Settings, choices

# Every setting is `--its-name`. These have a shorter spelling too, which comes first.
_SHORT = {
    "n_dims": ["--dims"],
    "n_clusters": ["--clusters", "-k"],
    "n_starts": ["--starts"],
    "n_draws": ["--draws"],
    "n_jobs": ["--jobs"],
    "n_judges": ["--judges"],
    "n_objects": ["--objects"],
    "n_permutations": ["--permutations"],
    "centres": ["--centre"],
    "supplementary_rows": ["--supplementary-row"],
    "supplementary_columns": ["--supplementary-column"],
}
_OPPOSITES = {"similarity": "--dissimilarity"}
_METAVARS: dict[object, str] = {int: "N", float: "NUMBER", Path: "FILE"}


class Flag(click.Option):
    """An option that is listed in the help under a heading."""

    heading = "Options"


def spell(option: str, value: object) -> str:
    """An option as it is typed."""
    if value is ... or value is True:
        return _flags(option)[0]
    if value is False:
        return _opposite(option)
    if isinstance(value, dict):
        return " ".join(spell(option, f"{key}={_joined(item)}") for key, item in value.items())
    return f"{_flags(option)[0]} {shlex.quote(_joined(value))}"


def command_line(analysis: str, options: dict[str, Any]) -> str:
    """The command that runs an analysis with some options."""
    fields, words = ANALYSES[analysis].options, ["perceptmap", analysis]
    for name, value in options.items():
        repeated = value if name in fields and get_origin(fields[name].annotation) is list else [value]
        if name in ANALYSES[analysis].reading.model_fields and fields[name].is_required():
            words += [shlex.quote(f"./{file}" if file.startswith("-") else file) for file in repeated]
        else:
            words += [spell(name, item) for item in repeated]
    return " ".join(words)


def parameters(settings: type[Settings], heading: str) -> list[click.Parameter]:
    """A parameter for each field. Values stay text, for the settings themselves to check."""
    return [
        click.Argument([name], nargs=-1 if get_origin(field.annotation) is list else 1, required=True)
        if field.is_required() and heading == "Reading"
        else _flag(name, field, heading)
        for name, field in settings.model_fields.items()
    ]


def given(values: dict[str, Any]) -> dict[str, Any]:
    """The parameters that the user typed."""
    source = click.get_current_context().get_parameter_source
    return {name: value for name, value in values.items() if source(name) is click.core.ParameterSource.COMMANDLINE}


def _flag(name: str, field: FieldInfo, heading: str) -> Flag:
    kinds, text = get_args(field.annotation) or (field.annotation,), field.description or ""
    if bool in kinds:
        first = f"{_flags(name)[0]}/{_opposite(name)}"
        flag = Flag([first, name], default=None, help=f"{text} [default: on]" if field.default is True else text)
    else:
        words, several = choices(field.annotation), get_origin(field.annotation) in (list, dict)
        metavar = next((_METAVARS[kind] for kind in kinds if kind in _METAVARS and str not in kinds), "TEXT")
        if words and metavar == "TEXT":
            metavar, text = "WORD", f"{text} One of: {', '.join(words)}."
        if several:
            text += " May be repeated."
        elif field.default is not None and not field.is_required():
            text += f" [default: {field.default}]"
        mapping = get_origin(field.annotation) is dict
        flag = Flag(
            [*_flags(name), name],
            metavar="NAME=VALUE" if mapping else metavar,
            multiple=several,
            callback=(lambda _, __, items: _mapping(name, items)) if mapping else None,
            help=text,
        )
    flag.heading = heading
    return flag


def _mapping(option: str, items: Iterable[str]) -> dict[str, str]:
    if wrong := [item for item in items if "=" not in item]:
        raise InputError(f"takes NAME=VALUE; got {wrong[0]!r}.", option=option)
    return {name.strip(): value.strip() for name, _, value in (item.partition("=") for item in items)}


def _joined(value: object) -> str:
    items = [*map(str, value)] if isinstance(value, list | tuple) else [str(value)]
    return ("|" if any("," in item or ";" in item for item in items) else ",").join(items)


def _flags(option: str) -> list[str]:
    return [*_SHORT.get(option, ()), f"--{option.replace('_', '-')}"]


def _opposite(option: str) -> str:
    return _OPPOSITES.get(option, f"--no-{option.replace('_', '-')}")
