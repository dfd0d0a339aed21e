"""An empty box is not ticked if it was asked, and otherwise missing. Each wave may have been exported its own way."""

import numpy as np

from perceptmap.compute import Bools, Floats, Ints
from perceptmap.reading.questions.design import combined
from perceptmap.reading.recipe import Use
from perceptmap.reading.sheets import Sheet


def exports_of(sheet: Sheet) -> Ints:
    """A number for each row's wave."""
    recipe = sheet.findings.recipe
    columns = recipe.columns("wave") or [title for title in [recipe.pooled_waves] if title in sheet.titles]
    if not columns or (len(columns) == 1 and sheet.levels(sheet.at(columns)[0]) > len(sheet) / 5):  # single dates
        return np.zeros(len(sheet), dtype=np.intp)
    return combined(sheet, sheet.at(columns))


def fill_unticked(sheet: Sheet, uses: list[Use], values: Floats) -> None:
    """Write 0 for the boxes left empty, in the waves that write no zeros of their own.

    There, an attribute or an object that nobody ticked was not asked.
    """
    recipe = sheet.findings.recipe
    ticks = np.array([recipe.codings[use.coding or 0].kind in ("ticks", "marks") for use in uses])
    if not ticks.any() or not np.isnan(values).any():
        return
    nothing = recipe.with_role("none")
    filled = sheet.body.codes[:, sheet.at(use.column for use in uses + nothing)] > 0
    listed = np.array([bool(use.choice) and not recipe.columns("attribute") for use in uses])
    empty = np.isnan(values) & (listed | ~filled[:, : len(uses)]) & ticks
    shown = _shown(sheet, uses, nothing, filled, values)
    attributes, objects = (np.array([getattr(use, side) for use in uses]) for side in ("attribute", "object"))
    export, told = exports_of(sheet), False
    for rows in (export == wave for wave in range(export.max() + 1)):
        if (values[rows][:, ticks] == 0).any():
            continue
        answered = ~np.isnan(values[rows]).all(axis=0) | (export.max() == 0 and recipe.layout != "respondents")
        asked = np.isin(attributes, attributes[answered]) & np.isin(objects, objects[answered])
        values[empty & shown & rows[:, None] & asked] = 0
        told = True
    if told:
        sheet.findings.detail("Took empty boxes as not ticked, where no zeros were written.")


def _shown(sheet: Sheet, uses: list[Use], nothing: list[Use], filled: Bools, values: Floats) -> Bools:
    """The boxes that each row's respondent saw."""
    recipe, shown = sheet.findings.recipe, np.ones(values.shape, dtype=bool)
    about = np.array([use.object for use in uses + nothing])
    if recipe.unseen:
        for name in set(about):
            shown[:, about[: len(uses)] == name] = filled[:, about == name].any(axis=1, keepdims=True)
    elif not recipe.silence_counts:
        shown &= filled.any(axis=1, keepdims=True)
    place = {(use.object, use.attribute): k for k, use in enumerate(uses)}
    for k, use in enumerate(uses):
        if (first := place.get((use.object, recipe.asked_if.get(use.attribute, "")))) is not None:
            shown[:, k] &= values[:, first] > 0
    return shown
