"""The registry of analyses. Each is declared once, on its settings, and the command line and the app follow."""

from collections.abc import Callable
from typing import Literal, NamedTuple, TypeVar

from pydantic.fields import FieldInfo

from .settings import Fitting, Reading

Data = Literal["panel", "matrix", "table"]
F = TypeVar("F", bound=type[Fitting])


class Analysis(NamedTuple):
    """What an analysis reads and fits, and how it is offered. The docstring of `fitting` says what it is for."""

    reading: type[Reading]
    fitting: type[Fitting]
    method: str  # its usual name
    question: str  # what it answers, for someone who does not know that name
    suits: tuple[Data, ...]
    over_waves: str | None  # the analysis that it becomes when a wave is added
    specialist: bool  # It is offered after the common ones.

    @property
    def options(self) -> dict[str, FieldInfo]:
        """All that it reads and fits with."""
        return self.reading.model_fields | self.fitting.model_fields


ANALYSES: dict[str, Analysis] = {}


def analysis(
    command: str,
    *,
    reading: type[Reading],
    method: str,
    question: str,
    suits: tuple[Data, ...] = (),
    over_waves: str | None = None,
    specialist: bool = False,
) -> Callable[[F], F]:
    """Register the settings that it decorates as a command."""

    def register(fitting: F) -> F:
        ANALYSES[command] = Analysis(reading, fitting, method, question, suits, over_waves, specialist)
        return fitting

    return register
