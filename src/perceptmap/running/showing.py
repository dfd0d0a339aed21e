"""What `Result.plot`, `save` and `repr` call. They take the options of `Viewing`, as a command does."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from perceptmap import reporting
from perceptmap.base import Result
from perceptmap.base.paths import from_home
from perceptmap.storage import dumps, write_folder

from .settings import Viewing

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def check_viewing(viewing: Viewing) -> None:
    """Refuse what can be refused before any long work."""
    reporting.figure_formats(viewing.figures, viewing.figure_width)
    reporting.check_mirror(viewing.mirror or "")
    if viewing.template:
        from perceptmap.reporting.slides import Master

        Master(viewing.template)


def plot(result: Result, figure: str | None, ax: "Axes | None", options: dict[str, Any]) -> "Axes":
    """Draw one figure."""
    viewing = Viewing.of(options)
    viewing.refuse("a plot", *viewing.of_files())
    drawn = reporting.plot(reporting.view(result, **viewing.of_report()), figure, ax)
    if viewing.title:
        drawn.set_title(viewing.title, loc="left", parse_math=False)
    return drawn


def save(
    result: Result, folder: str | PathLike[str], inputs: Iterable[str | PathLike[str]], options: dict[str, Any]
) -> list[Path]:
    """Write result.json and the files of the report."""
    viewing = Viewing.of(options)
    files = reporting.render(reporting.view(result, **viewing.of_report()), **viewing.of_files())
    protected = [*map(Path, inputs), *viewing.paths().values()]
    return write_folder(from_home(folder), files | {"result.json": dumps(result)}, protected)


def summary(result: Result) -> str:
    """The findings as text."""
    return reporting.summary(reporting.view(result))


def card(result: Result) -> str:
    """The findings and the first figure, for a notebook."""
    return reporting.card(reporting.view(result))
