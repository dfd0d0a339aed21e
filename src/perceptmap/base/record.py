"""The base classes of stored records and of results."""

import copy
from collections.abc import Iterable
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Record:
    """A frozen dataclass that result.json can hold. `storage.kinds` says what of it is stored, under which names."""


R = TypeVar("R")


def copy_holding(record: R, **values: Any) -> R:
    """A copy of a frozen record with other values for some fields or cached properties, which are not checked again."""
    copied = copy.copy(record)
    for name, value in values.items():
        object.__setattr__(copied, name, value)
    return copied


class Result(Record):
    """A record with a report. Declare it `@dataclass(frozen=True, eq=False, repr=False)`."""

    def plot(self, figure: str | None = None, *, ax: "Axes | None" = None, **options: Any) -> "Axes":
        """Draw one figure of the report.

        Parameters
        ----------
        figure : str, default=None
            The figure, named as its file is. By default the first.
        ax : matplotlib.axes.Axes, default=None
            Where to draw. By default a new figure.
        **options
            Those of `save`, from `title` on.

        Returns
        -------
        matplotlib.axes.Axes
        """
        return _report_functions().plot(self, figure, ax, options)

    def save(
        self, folder: str | PathLike[str], *, inputs: Iterable[str | PathLike[str]] = (), **options: Any
    ) -> list[Path]:
        """Write result.json and the report, as the command does.

        Parameters
        ----------
        folder : path
            An earlier run's files there are replaced, and no others.
        inputs : iterable of paths, default=()
            Files that must not be replaced, even if an earlier run wrote them.
        **options
            The output options of every command, which follow.

        Other Parameters
        ----------------
        xlsx, pptx : bool, default=False
            Also write report.xlsx and report.pptx.
        template : path, default=None
            Write report.pptx with the master, fonts and colours of this .pptx or .potx.
        figures : {"svg", "pdf", "png"} or a sequence of them, default="svg"
            The format of the figure files.
        figure_width : float, default=None
            The width of the figure files in millimetres. Their type keeps its size.
        title : str, default=None
            The study's title.
        highlight : label, default=None
            The object that stands out, with its nearest competitors.
        along : label, default=None
            Turn the maps so that this attribute, or object, lies along the first axis.
        mirror : {"x", "y", "z", "xy", ...}, default=None
            The axes to reverse, after any turning.
        judge_noun, object_noun : str, default=None
            What to call a judge and an object, in the singular or as "taxon/taxa". By default what the data do.
        axis_names, segment_names : sequence of str, default=None
            Names for the map's axes as they are shown, and for the segments or clusters.
        labels : dict, default=None
            Other names for some objects or attributes, by their names in the data.
        point_labels : bool, default=True
            Whether the maps name their points.
        arrows : sequence of str, default=None
            The arrows to draw, or "none". By default the most telling.
        shape_by : str, default=None
            A factor of the metadata that sets the points' shapes.

        Returns
        -------
        list of pathlib.Path
            The files written.
        """
        return _report_functions().save(self, folder, inputs, options)

    def __repr__(self) -> str:
        return _report_functions().summary(self)

    def _repr_html_(self) -> str:
        return _report_functions().card(self)


def _report_functions() -> Any:
    """Reports stand above the methods. This is the one way up, and is taken only when a result is shown."""
    return import_module("perceptmap.running.showing")
