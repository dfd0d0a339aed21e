"""Where segments, groups or waves really differ, in sentences and tables."""

from typing import Any

import pandas as pd

from perceptmap.base import listed
from perceptmap.methods.panel import Contrasts
from perceptmap.methods.statistics import LEVEL
from perceptmap.reporting.model import Format, Listing
from perceptmap.reporting.nouns import OBJECT, OBJECTS, OBJECTS_OWN
from perceptmap.reporting.phrases import are_statements, level_named, objects_named, quoted_if_wordy, sentence

_MOST_OBJECTS, _MOST_ATTRIBUTES = 3, 3
_MOST_ROWS = 12
_SLIGHT = 1 / 8  # Beside an object's largest difference, a smaller one is left to the full table.
_IN_A_SENTENCE: dict[object, str] = {"Last wave": "the last wave", "This wave": "this wave"}
_HEADINGS = {"first_mean": "Mean in the first", "second_mean": "Mean in the second"}


def differing(contrasts: Contrasts) -> pd.DataFrame:
    """Each object that differs, in the comparison where it does so most clearly; the largest first."""
    real = contrasts.objects[contrasts.objects["p_adjusted"] <= LEVEL]
    return (
        real.sort_values("p", kind="stable")
        .drop_duplicates("object")
        .sort_values("size", ascending=False, kind="stable")
    )


def on_attributes(contrasts: Contrasts, variable: str, most: int = _MOST_OBJECTS, spec: str = "") -> list[str]:
    """For the objects that differ most, a sentence on the attributes that do; with their means, given a format."""
    return [
        sentence(f"{_against_the_rest(cells)}{objects_named([name])} is {_ways(cells, spec)} {_sides(a, b, variable)}.")
        for (a, b, name), cells in list(_by_object(contrasts).items())[:most]
    ]


def format_of_means(contrasts: Contrasts, ticks: bool) -> str:
    """Percentages, or as many decimals as the smallest difference needs."""
    return ".0%" if ticks else "z.1f" if contrasts.attributes["difference"].abs().min() >= 0.2 else "z.2f"


def remarks(contrasts: Contrasts, variable: str) -> dict[Any, str]:
    """The same for every object that differs, to follow its name."""
    return {
        name: f"{_against_the_rest(cells)}{'it' if _against_the_rest(cells) else 'It'} is {_ways(cells)} "
        f"{_sides(a, b, variable)}."
        for (a, b, name), cells in _by_object(contrasts).items()
    }


def on_shifts(contrasts: Contrasts, variable: str) -> list[str]:
    """What differs for all objects alike. A shift is told once, in the comparison that shows it most clearly."""
    real = (
        contrasts.shifts[contrasts.shifts["p_adjusted"] <= LEVEL]
        .sort_values("p", kind="stable")
        .drop_duplicates("attribute")
    )
    return [
        f"The {OBJECTS} as a whole are {_ways([*own.itertuples()])} {_sides(first, second, variable)}."
        for (first, second), own in [*real.groupby(["first", "second"], sort=False)][:_MOST_OBJECTS]
    ]


def tables(contrasts: Contrasts, prefix: str, variable: str, ticks: bool = False) -> list[Listing]:
    """What differs, in a row for each object; then every difference and every test."""
    own = f"A difference is the {OBJECT}'s own: what all {OBJECTS} share has been taken out."
    size = f"Size is the {OBJECT}'s difference as a multiple of the {OBJECTS_OWN} typical distance from their centre."
    formats: dict[str, Format] = {"difference": "points" if ticks else "signed"}
    formats |= {"first_mean": "percent", "second_mean": "percent"} if ticks else {}
    listings = [
        ("changes", "Every real difference on an attribute", contrasts.attributes, own),
        ("shifts", f"Shifts of all {OBJECTS}", contrasts.shifts, ""),
        ("object_tests", f"Each {OBJECT}'s test", contrasts.objects, size),
    ]
    return _digest(contrasts, prefix, variable, ticks) + [
        Listing(
            f"{prefix}_{name}",
            title,
            frame.sort_values("p", kind="stable", ignore_index=True),
            note,
            headings=_HEADINGS,
            formats=formats,
            technical=True,
        )
        for name, title, frame, note in listings
        if not frame.empty
    ]


def _digest(contrasts: Contrasts, prefix: str, variable: str, ticks: bool) -> list[Listing]:
    if not (objects := _by_object(contrasts)):
        return []
    spec = format_of_means(contrasts, ticks)

    def told(cells: list[Any]) -> str:
        parts = [f"{cell.attribute}{_means(cell, spec)}" for cell in cells]
        more = len(parts) - _MOST_ATTRIBUTES
        return "; ".join(parts[:_MOST_ATTRIBUTES] + ([f"and {more} more"] if more > 0 else []))

    rows = [
        (name, level_named(second, variable), level_named(first, variable), *map(told, _ends(cells)))
        for (first, second, name), cells in list(objects.items())[:_MOST_ROWS]
    ]
    table = pd.DataFrame(rows, columns=["object", "in", "than_in", "higher_on", "lower_on"]).set_index("object")
    title = f"Where the {OBJECTS} really differ"
    if len(sides := table[["in", "than_in"]].drop_duplicates()) == 1:
        title, table = "What is different in {}, against {}".format(*sides.iloc[0]), table[["higher_on", "lower_on"]]
    note = f"Only differences that exceed sampling error, once what all {OBJECTS} share is taken out."
    if len(table) < len(objects):
        note += f" These are the {len(table)} {OBJECTS} that differ most, of {len(objects)}."
    slide = variable != "wave" or len(table) > _MOST_OBJECTS  # Fewer stand beside the map of their moves.
    return [Listing(f"{prefix}_digest", title, table.loc[:, (table != "").any()], note, slide=slide)]


def _by_object(contrasts: Contrasts) -> dict[tuple[Any, Any, Any], list[Any]]:
    """The attributes that differ, the clearest first, for each row of `differing` that has any."""
    cells: dict[tuple[Any, Any, Any], list[Any]] = {
        (row.first, row.second, row.object): [] for row in differing(contrasts).itertuples()
    }
    for cell in contrasts.attributes.sort_values("p", kind="stable").itertuples():
        cells.get((cell.first, cell.second, cell.object), []).append(cell)
    least = {key: _SLIGHT * max(abs(cell.difference) for cell in own) for key, own in cells.items() if own}
    return {key: [cell for cell in cells[key] if abs(cell.difference) >= least[key]] for key in least}


def _against_the_rest(cells: list[Any]) -> str:
    """What must be said first if the means themselves do not show the difference."""
    plain = all((cell.second_mean - cell.first_mean) * cell.difference > cell.difference**2 / 2 for cell in cells)
    return "" if plain else f"Against the other {OBJECTS}, "


def _sides(first: object, second: object, variable: str) -> str:
    word = "in" if variable in ("", "wave") else "for"  # a segment or wave, and else a group of people
    first, second = (_IN_A_SENTENCE.get(name) or level_named(name, variable) for name in (first, second))
    return f"{word} {second} than {word} {first}"


def _ends(cells: list[Any]) -> tuple[list[Any], list[Any]]:
    return [cell for cell in cells if cell.difference > 0], [cell for cell in cells if cell.difference < 0]


def _means(cell: Any, spec: str) -> str:
    return f" ({cell.second_mean:{spec}} against {cell.first_mean:{spec}})" if spec else ""


def _ways(cells: list[Any], spec: str = "") -> str:
    most = _MOST_ATTRIBUTES + (not are_statements(cell.attribute for cell in cells))
    names = dict(zip((cell.attribute for cell in cells), quoted_if_wordy(cell.attribute for cell in cells)))
    told = [
        f"{way} on {listed((names[cell.attribute] + _means(cell, spec) for cell in end), most)}"
        for way, end in zip(("higher", "lower"), _ends(cells))
        if end
    ]
    return ", and ".join(told) + ("," if len(told) > 1 else "")
