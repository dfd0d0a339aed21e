"""Settings as the arguments and options of a command, and their names in messages."""

import re
import sys
from collections.abc import Iterable
from glob import glob
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

import click
from pydantic.fields import FieldInfo

from perceptmap.base import InputError
from perceptmap.base.lists import as_condition, as_typed
from perceptmap.base.shell import shell_line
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
    """An option as it is typed in the user's shell."""
    return shell_line(_words(option, value))


def command_line(analysis: str, options: dict[str, Any]) -> str:
    """The command that runs an analysis with some options."""
    fields, words = ANALYSES[analysis].options, ["perceptmap", *analysis.split()]
    for name, value in options.items():
        repeated = value if name in fields and _is_list(fields[name]) else [value]
        if name in ANALYSES[analysis].reading.model_fields and fields[name].is_required():
            words += [f"./{file}" if file.startswith("-") else file for file in repeated]
        else:
            words += [word for item in repeated for word in _words(name, item)]
    return shell_line(words)


def parameters(settings: type[Settings], heading: str) -> list[click.Parameter]:
    """A parameter for each field. Values stay text, for the settings themselves to check."""
    return [
        _argument(name, field) if field.is_required() and heading == "Reading" else _flag(name, field, heading)
        for name, field in settings.model_fields.items()
    ]


def matching_files(_: click.Context, __: click.Parameter, names: tuple[str, ...]) -> tuple[str, ...]:
    """Windows' shells leave wave*.csv to the program."""
    if sys.platform != "win32":
        return names
    return tuple(file for name in names for file in sorted(glob(name.replace("[", "[[]"))) or [name])  # noqa: PTH207


def given(values: dict[str, Any]) -> dict[str, Any]:
    """The parameters that the user typed."""
    source = click.get_current_context().get_parameter_source
    return {name: value for name, value in values.items() if source(name) is click.core.ParameterSource.COMMANDLINE}


def _argument(name: str, field: FieldInfo) -> click.Argument:
    if _is_list(field):
        return click.Argument([name], nargs=-1, required=True, callback=matching_files)
    return click.Argument([name], required=True)


def _flag(name: str, field: FieldInfo, heading: str) -> Flag:
    kinds, text = get_args(field.annotation) or (field.annotation,), field.description or ""
    if bool in kinds:
        first = f"{_flags(name)[0]}/{_opposite(name)}"
        flag = Flag([first, name], default=None, help=f"{text} [default: on]" if field.default is True else text)
    else:
        words, several = choices(field.annotation), _is_list(field) or get_origin(field.annotation) is dict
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


def _is_list(field: FieldInfo) -> bool:
    """Whether a setting is a list and never a text, so that its option is repeated for each item."""
    kinds = get_args(field.annotation) if get_origin(field.annotation) in (Union, UnionType) else [field.annotation]
    return all(get_origin(kind) is list for kind in kinds if kind is not NoneType)


def _mapping(option: str, items: Iterable[str]) -> dict[str, str]:
    r"""From NAME=VALUE. An equals sign in the name is written \=."""
    mapping = {}
    for item in items:
        name, *value = re.split(r"(?<!\\)=", item, maxsplit=1)
        if name.startswith("'") and not any(value):  # cmd.exe took the rest, from a space or a >, for its own.
            raise InputError(f'got only {item}. Put it in double quotes, as in "age=>=30".', option=option)
        if not value:
            raise InputError(f"takes NAME=VALUE; got {item!r}.", option=option)
        mapping[name.replace(r"\=", "=").strip()] = value[0].strip()
    return mapping


def _words(option: str, value: object) -> list[str]:
    flag = _flags(option)[0]
    if value is ... or value is True:
        return [flag]
    if value is False:
        return [_opposite(option)]
    if isinstance(value, dict):
        return [word for name, item in value.items() for word in (flag, as_condition(name, item))]
    return [flag, as_typed(value)]


def _flags(option: str) -> list[str]:
    return [*_SHORT.get(option, ()), f"--{option.replace('_', '-')}"]


def _opposite(option: str) -> str:
    return _OPPOSITES.get(option, f"--no-{option.replace('_', '-')}")
