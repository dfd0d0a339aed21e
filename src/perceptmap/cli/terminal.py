"""Errors and progress, as the terminal shows them."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from perceptmap.base import InputError
from perceptmap.base.messages import OUT_OF_MEMORY
from perceptmap.base.progress import COMPILING, Progress

from .flags import spell

_PATIENCE = 0.5  # seconds of one piece of work before a bar appears


@contextmanager
def guarded() -> Iterator[None]:
    """Turn bad input into one message and status 2, and Ctrl-C into status 130."""
    try:
        yield
    except InputError as error:
        click.echo(f"Error: {error.worded(spell)}", err=True)
        raise SystemExit(2) from None
    except MemoryError:
        click.echo(f"Error: {OUT_OF_MEMORY}", err=True)
        raise SystemExit(2) from None
    except KeyboardInterrupt:
        click.echo("Stopped. Earlier output is unchanged.", err=True)
        raise SystemExit(130) from None


class ProgressBar:
    """A bar that appears only once work has proved long, and only where someone is watching."""

    def __init__(self) -> None:
        self._bar: Any = None
        self._started, self._compiled = time.monotonic(), False

    def __call__(self, step: Progress) -> None:
        if step == COMPILING:
            if not self._compiled:
                self._say(step.label)
            self._compiled = True
        elif self._bar:
            self._bar.reset(self._bar.task_ids[0], description=step.label, completed=step.done)
            self._bar.tasks[0].total = step.total
        elif not step.done:
            self._started = time.monotonic()
        elif time.monotonic() - self._started > _PATIENCE and sys.stderr.isatty():
            from rich import console, progress

            columns = progress.TextColumn("{task.description}"), progress.BarColumn(), progress.TaskProgressColumn()
            self._bar = progress.Progress(*columns, console=console.Console(stderr=True), transient=True)
            self._bar.add_task(step.label, total=step.total, completed=step.done)
            self._bar.start()

    def close(self) -> None:
        """Take the bar away."""
        if self._bar:
            self._bar.stop()

    def _say(self, text: str) -> None:
        if self._bar:
            self._bar.console.print(text)
        else:
            click.echo(text, err=True)
