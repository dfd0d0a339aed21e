"""Where segments, groups or waves really differ, in sentences and tables."""

import pandas as pd

from ...base import listed
from ...inference import LEVEL
from ...panel import Contrasts
from ..model import Listing

_MOST_OBJECTS, _MOST_ATTRIBUTES = 3, 3
_HEADINGS = {"first": "From", "second": "To", "first_mean": "Mean in the first", "second_mean": "Mean in the second"}


def differing(found: Contrasts) -> pd.DataFrame:
    """Each object that differs, in the comparison where it does so most clearly; the largest first."""
    real = found.objects[found.objects["p_adjusted"] <= LEVEL]
    return (
        real.sort_values("p", kind="stable")
        .drop_duplicates("object")
        .sort_values("size", ascending=False, kind="stable")
    )


def on_attributes(found: Contrasts, variable: str) -> list[str]:
    """For the objects that differ most, a sentence on the attributes that do."""
    lines, keys = [], ["first", "second", "object"]
    for _, row in differing(found).head(_MOST_OBJECTS).iterrows():
        cells = found.attributes[(found.attributes[keys] == row[keys]).all(axis=1)]
        if not cells.empty:
            plain = (cells["second_mean"] - cells["first_mean"]) / cells["difference"] > 0.5
            opening = "" if plain.all() else "Against the other objects, "
            lines.append(f"{opening}{row['object']} is {_ways(cells)} {_sides(row['first'], row['second'], variable)}.")
    return lines


def on_shifts(found: Contrasts, variable: str) -> list[str]:
    """What differs for all objects alike. A shift is told once, in the comparison that shows it most clearly."""
    real = (
        found.shifts[found.shifts["p_adjusted"] <= LEVEL].sort_values("p", kind="stable").drop_duplicates("attribute")
    )
    return [
        f"The objects as a whole are {_ways(own)} {_sides(first, second, variable)}."
        for (first, second), own in [*real.groupby(["first", "second"], sort=False)][:_MOST_OBJECTS]
    ]


def tables(found: Contrasts, prefix: str) -> list[Listing]:
    """The differences by attribute, and every test."""
    own = "A difference is the object's own: what all objects share has been taken out."
    size = "Size is the object's difference as a multiple of the objects' typical distance from their centre."
    shifted = bool((found.shifts["p_adjusted"] <= LEVEL).any())
    listings = [
        ("changes", "Where objects really differ", found.attributes, own, True),
        ("shifts", "Shifts of all objects", found.shifts, "", shifted),
        ("object_tests", "Each object's test", found.objects, size, False),
    ]
    return [
        Listing(
            f"{prefix}_{name}",
            title,
            frame.sort_values("p", kind="stable", ignore_index=True),
            note,
            slide=telling,
            headings=_HEADINGS,
            formats={"difference": "signed"},
            technical=not telling,
        )
        for name, title, frame, note, telling in listings
        if not frame.empty
    ]


def _sides(first: object, second: object, variable: str) -> str:
    """A bare code, such as 2, is given the variable's name."""
    first, second = (f"{variable} {name}" if str(name).isdigit() else name for name in (first, second))
    return f"in {second} than in {first}"


def _ways(rows: pd.DataFrame) -> str:
    rows = rows.sort_values("p", kind="stable")
    ways = {"higher": rows["attribute"][rows["difference"] > 0], "lower": rows["attribute"][rows["difference"] < 0]}
    told = [f"{way} on {listed(names, _MOST_ATTRIBUTES + 1)}" for way, names in ways.items() if len(names)]
    return ", and ".join(told) + "," * (len(told) > 1)
