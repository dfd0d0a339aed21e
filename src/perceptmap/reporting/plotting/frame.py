"""The frame, axis titles and legend that every figure shares."""

from collections.abc import Sequence

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import MaxNLocator

from .style import FAINT, FONT_SIZE, MOST_LEGEND_ENTRIES, MUTED
from .text import lettering, letters, paragraph, wrapped

_LETTER = 0.068  # inches


def letters_along(ax: Axes) -> list[int]:
    """How many letters fit along each axis."""
    return [max(12, int(pixels / ax.figure.dpi / _LETTER)) for pixels in ax.bbox.size]


def set_numbers(axis: Axis, whole: bool = False) -> None:
    """A few round numbers along an axis, each written in full."""
    axis.set_major_locator(MaxNLocator(8 if whole else 5, steps=[1, 2, 5, 10], integer=whole))
    axis.set_major_formatter(lambda value, _: f"{value:z,.10g}".replace("-", "−"))


def finish(ax: Axes, x_title: str = "", y_title: str = "", legend: Sequence[tuple[Artist, object]] = ()) -> None:
    """Title the axes, quieten the frame, and add a legend if anything is named in it."""
    across, up = letters_along(ax)
    ax.set_xlabel(paragraph(x_title, across), **lettering(x_title))
    ax.set_ylabel(paragraph(y_title, up), **lettering(y_title))
    ax.tick_params(labelsize=FONT_SIZE, length=0, labelcolor=MUTED)
    ax.spines[:].set_color(FAINT)
    if 0 < len(legend) <= MOST_LEGEND_ENTRIES:
        names = [wrapped(name, 36) for _, name in legend]
        widths = [max(map(letters, name.split("\n"))) + 5 for name in names]
        columns = len(names) if sum(widths) <= across else max(1, across // max(widths))
        box = ax.legend(
            [handle for handle, _ in legend],
            [" "] * len(names),  # Some releases of Matplotlib drop a name that begins with an underscore.
            frameon=False,
            ncols=columns,
            loc="lower right",
            bbox_to_anchor=(1, 1),
            fontsize=FONT_SIZE,
            borderaxespad=0.1,
            columnspacing=1.2,
            handletextpad=0.4,
        )
        for text, name in zip(box.get_texts(), names):
            text.set(text=name, **lettering(name, fontsize=FONT_SIZE))
