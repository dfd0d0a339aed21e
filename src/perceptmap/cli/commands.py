"""A command for each analysis of the registry, and `run` and `inspect`."""

import os
from contextlib import closing
from functools import partial
from importlib.util import find_spec
from itertools import groupby
from typing import Any

import click

from perceptmap.base import ChoiceError, InputError, counted, listed
from perceptmap.running import ANALYSES, Settings, Study, Viewing, run
from perceptmap.running.inputs import AnyFile

from .flags import Flag, command_line, given, matching_files, parameters, spell
from .terminal import ProgressBar, guarded


class _Running(Settings):
    """Where a run is done. Nothing here changes its result."""

    out: str = "out"
    """Folder for the report and tables."""
    n_jobs: int | None = None
    """Threads to use; by default every core."""
    scheduler: str | None = None
    """The address of a Dask cluster to run replicates on."""


class _Serving(Settings):
    """Where the app is."""

    port: int = 0
    """The port on this computer; 0 takes a free one."""
    browser: bool = True
    """Open the address in a browser."""
    folder: str = "~/perceptmap studies"
    """Where studies are kept."""


class _Command(click.Command):
    def get_short_help_str(self, limit: int = 45) -> str:
        """The whole first sentence, where click would cut it off."""
        return (self.help or "").partition("\n\n")[0]

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        flags = [parameter for parameter in self.get_params(ctx) if isinstance(parameter, Flag)]
        for heading, group in groupby(flags, lambda flag: flag.heading):
            with formatter.section(heading):
                formatter.write_dl([row for flag in group if (row := flag.get_help_record(ctx))])


class _Repeat(_Command):
    """After its study, it takes the options of that study's own command."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and not args[0].startswith("-"):
            stored = ctx.meta["study"] = Study.load(args[0])
            declared = ANALYSES[stored.analysis]
            own = parameters(declared.fitting, "Options") + parameters(declared.reading, "Reading")
            ctx.meta["flags"] = [parameter for parameter in own if isinstance(parameter, Flag)]
        return super().parse_args(ctx, args)

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        return [*ctx.meta.get("flags", ()), *super().get_params(ctx)]


class _Group(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        with guarded():
            return super().invoke(ctx)


def _analyse(analysis: str, /, **values: Any) -> None:
    options = given(values)
    running = _running(options)
    _finish(Study.of(analysis, **options), running)


def _repeat(study: str, files: tuple[str, ...], **values: Any) -> None:
    options = given(values)
    running, stored = _running(options), click.get_current_context().meta.get("study") or Study.load(study)
    names = [name for name, field in type(stored.reading).model_fields.items() if field.is_required()]
    if files and names and isinstance(getattr(stored.reading, names[0]), list):
        options[names[0]], files = [*files], ()
    if files and len(files) != len(names):
        wanted = f"{counted(len(names), 'file')} ({listed(names)})" if names else "no file"
        raise InputError(f"This study reads {wanted}; got {len(files)} instead.")
    _finish(stored.changed(**dict(zip(names, files)) | options), running)


def _inspect(**values: Any) -> None:
    plan = AnyFile.of(given(values)).plan(strict=False)
    if not plan.problem or len(plan.contents):
        click.echo(plan.worded(spell))
    if not isinstance(plan.problem, ChoiceError):  # The list has shown the choices.
        plan.apply()


def _serve(**values: Any) -> None:
    serving = _Serving.of(given(values))
    if not find_spec("nicegui") or not find_spec("pathvalidate"):
        raise InputError('The app is an extra. Install it: pip install ".[app]".')
    from perceptmap.app import serve
    from perceptmap.compute.blas import serial_blas

    with serial_blas():  # Each tab's run, and the warm-up, has a thread of its own.
        serve(**serving.options(), command_line=command_line)


def _running(options: dict[str, Any]) -> _Running:
    return _Running.of({name: options.pop(name) for name in _Running.model_fields if name in options})


def _finish(study: Study, running: _Running) -> None:
    if os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0"):
        click.echo("NUMBA_DISABLE_JIT is set, so this run may take hundreds of times as long.", err=True)
    with closing(ProgressBar()) as bar:
        outcome = run(study, bar, **running.options())
    from perceptmap.reporting import summary

    reports = [str(file) for file in outcome.files if file.stem == "report"]
    click.echo(f"{summary(outcome.report, spell)}\n\nReport: {', '.join(reports)}")


def _output() -> list[click.Parameter]:
    return parameters(Viewing, "Output") + parameters(_Running, "Output")


def _described(purpose: str, reading: type[Settings]) -> str:
    """A command's help: what it does, and then what each of its files is."""
    files = [f"{n.upper()}: {field.description}" for n, field in reading.model_fields.items() if field.is_required()]
    return "\n\n".join([purpose, *files])


def _build() -> click.Group:
    root = _Group(
        help="Perceptual maps from judgements of brands, products or risks.",
        epilog="For a survey or a sensory panel, begin with: perceptmap panel FILE",
        context_settings={"max_content_width": 120},
    )
    click.version_option(package_name="perceptmap", message="perceptmap %(version)s")(root)
    groups = {"": root, "simulate": click.Group("simulate", help="Test methods on data whose true map is known.")}
    opens = "Open the app in your browser: from a file to a deck, with no more typing."
    root.add_command(_Command("app", callback=_serve, params=parameters(_Serving, "Options"), help=opens))
    shown = _described("List a file's questions with the command for each, and show how it is read.", AnyFile)
    root.add_command(_Command("inspect", callback=_inspect, params=parameters(AnyFile, "Reading"), help=shown))
    for analysis, declared in ANALYSES.items():
        group, _, name = analysis.rpartition(" ")
        options = parameters(declared.fitting, "Options") + parameters(declared.reading, "Reading") + _output()
        text = _described(declared.fitting.__doc__ or "", declared.reading)
        groups[group].add_command(_Command(name, callback=partial(_analyse, analysis), params=options, help=text))
    arguments = [click.Argument(["study"]), click.Argument(["files"], nargs=-1, callback=matching_files)]
    repeats = (
        "Repeat a run from its study.toml.\n\nFILES take the place of the study's own, as next month's data would. "
        "After STUDY, any option of the study's own command overrides its setting."
    )
    root.add_command(_Repeat("run", callback=_repeat, params=[*arguments, *_output()], help=repeats))
    root.add_command(groups["simulate"])
    return root


app = _build()
