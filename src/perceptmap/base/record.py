"""What can be saved, and what every result can do."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Record:
    """A frozen dataclass that result.json can hold. `storage.kinds` says what of it is stored, under which names."""


class Result(Record):
    """A record with a report. Declare it `@dataclass(frozen=True, eq=False, repr=False)`."""

    # Reports stand above the methods, which therefore cannot import them. The package's root supplies this.
    reporting: ClassVar[Callable[[], Any]]

    def plot(
        self,
        figure: str | None = None,
        *,
        ax: "Axes | None" = None,
        highlight: Hashable | None = None,
        along: Hashable | None = None,
        mirror: str | None = None,
    ) -> "Axes":
        """Draw one figure of the report.

        Parameters
        ----------
        figure : str, default=None
            The figure, named as its file is. By default the first.
        ax : matplotlib.axes.Axes, default=None
            Where to draw. By default a new figure.
        highlight, along, mirror : label or str, default=None
            As in `save`.

        Returns
        -------
        matplotlib.axes.Axes
        """
        reporting = Result.reporting()
        return reporting.plot(reporting.view(self, highlight=highlight, along=along, mirror=mirror), figure, ax)

    def save(
        self,
        folder: str | PathLike[str],
        *,
        xlsx: bool = False,
        pptx: bool = False,
        figures: str | Sequence[str] = "svg",
        figure_width: float | None = None,
        highlight: Hashable | None = None,
        along: Hashable | None = None,
        mirror: str | None = None,
        inputs: Iterable[str | PathLike[str]] = (),
    ) -> list[Path]:
        """Write result.json and the report, as the command does.

        Parameters
        ----------
        folder : path
            An earlier run's files there are replaced, and no others.
        xlsx, pptx : bool, default=False
            Also write report.xlsx and report.pptx.
        figures : {"svg", "pdf", "png"} or a sequence of them, default="svg"
            The format of the figure files.
        figure_width : float, default=None
            The width of the figure files in millimetres. Their type keeps its size.
        highlight : label, default=None
            The object that stands out, with its nearest competitors.
        along : label, default=None
            Turn the maps so that this attribute, or object, lies along the first axis.
        mirror : {"x", "y", "z", "xy", ...}, default=None
            The axes to reverse, after any turning.
        inputs : iterable of paths, default=()
            Files that must not be replaced, even if an earlier run wrote them.

        Returns
        -------
        list of pathlib.Path
            The files written.
        """
        reporting = Result.reporting()
        report = reporting.view(self, highlight=highlight, along=along, mirror=mirror)
        return reporting.save(
            self, report, folder, inputs, xlsx=xlsx, pptx=pptx, figures=figures, figure_width=figure_width
        )

    def __repr__(self) -> str:
        reporting = Result.reporting()
        return reporting.summary(reporting.view(self))

    def _repr_html_(self) -> str:
        reporting = Result.reporting()
        return reporting.card(reporting.view(self))
