"""Colours, markers and dashes. Colours are Okabe and Ito's, and never the only cue."""

from .drawings import Bars

COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "<", ">", "*", "h", "p")
DASHES = ("-", "--", "-.", ":")
INK, MUTED, FAINT = "#1F2933", "#616E7C", "#D9DEE3"
PALE = "#A9B4BF"  # what failed its test
ACCENT = COLOURS[1]
FONT_SIZE, KEY_SIZE = 9, 7
FILL = 0.16  # the opacity of a region, as a share of that of its edge
MARGIN = 0.07  # around a map, as a share of its width and height
MOST_LEGEND_ENTRIES = 24


def colour(k: int) -> str:
    """The colour of series k."""
    return COLOURS[k % len(COLOURS)]


def line_colour(k: int) -> str:
    """The colour of trend line k. The first is that of a highlight."""
    return (ACCENT, COLOURS[0], COLOURS[2], COLOURS[3])[k % 4]


def marker(k: int) -> str:
    """The marker of series k."""
    return MARKERS[k % len(MARKERS)]


def dashes(k: int) -> str:
    """The line style of series k."""
    return DASHES[k % len(DASHES)]


def bar_colours(drawing: Bars, k: int) -> list[str]:
    """The colour of each bar of series k."""
    rows, alone = drawing.values.index, drawing.values.shape[1] == 1
    chosen, weak = rows.isin([drawing.highlight]) & alone, rows.isin(drawing.weak)
    if alone and not chosen.any():  # Bars that point the other way then take the second colour, as low cells do.
        chosen = (drawing.values.iloc[:, 0].to_numpy(dtype=float, na_value=0.0) < 0) & ~weak
    return [ACCENT if own else PALE if pale else colour(k) for own, pale in zip(chosen, weak)]


def tint(tone: str, strength: float) -> str:
    """A colour mixed with white."""
    return "#" + "".join(f"{round(255 - strength * (255 - part)):02X}" for part in bytes.fromhex(tone[1:]))
