"""A row for each pair of objects, as one matrix or as one for each judge."""

import numpy as np
import pandas as pd

from perceptmap.base import InputError, quoted
from perceptmap.compute import Ints, check_pairs
from perceptmap.data import Panel
from perceptmap.data.dissimilarities import check_size
from perceptmap.reading.matrices.judged import proximity_panel
from perceptmap.reading.matrices.square import Square
from perceptmap.reading.sheets import Sheet
from perceptmap.reading.sheets.rows import without_total_rows

from .answers import decoded
from .labels import folded, required_labels
from .people import people_in_rows


def pair_panel(sheet: Sheet) -> Panel:
    """Each judge's dissimilarities."""
    recipe = sheet.findings.recipe
    sheet, people = people_in_rows(without_total_rows(sheet, sheet.at(recipe.columns("judge"))))
    a, b, objects = _objects(sheet)
    values = decoded(sheet, recipe.with_role("answer"))[:, 0]
    return proximity_panel(people, objects, (people.of_row, a, b), values, recipe.similarity, sheet.findings)


def pair_matrix(sheet: Sheet) -> Square:
    """One matrix."""
    recipe = sheet.findings.recipe
    sheet = without_total_rows(sheet, sheet.at(recipe.columns("object")))
    a, b, objects = _objects(sheet)
    check_size(len(objects))
    check_pairs(len(objects), 32, "A matrix of dissimilarities")
    values = decoded(sheet, recipe.with_role("answer"))[:, 0]
    given = ~np.isnan(values)
    square = np.full((len(objects), len(objects)), np.nan)
    square[a[given], b[given]] = values[given]
    if (differs := given & (square[a, b] != values)).any():
        row = int(differs.argmax())
        raise InputError(
            f"The pair {quoted(objects[[a[row], b[row]]])} of row {sheet.body.rows[row]} comes again with another "
            "value. Keep one, or add a column of judges and use perceptmap panel.",
            place=sheet.place(row, sheet.at(recipe.columns("answer"))[0]),
        )
    return Square(square, objects, recipe.similarity)


def _objects(sheet: Sheet) -> tuple[Ints, Ints, pd.Index]:
    (a, first), (b, second) = (required_labels(sheet, k) for k in sheet.at(sheet.findings.recipe.columns("object")))
    spelled = first.append(second)
    both = np.column_stack([a, b + len(first)]).ravel()
    names = spelled.astype(str)
    alike = pd.factorize(folded(names.tolist()))[0][both]
    exact = pd.factorize(names)[0][both]
    # Spellings that differ only in case are one object, unless they are compared with each other.
    ends = pd.factorize(exact if ((alike[::2] == alike[1::2]) & (exact[::2] != exact[1::2])).any() else alike)[0]
    return ends[::2], ends[1::2], spelled[both[np.unique(ends, return_index=True)[1]]]
