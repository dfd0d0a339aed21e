"""Giving columns their uses in the recipe."""

from collections.abc import Iterable

import numpy as np

from perceptmap.reading.questions import Column, Item
from perceptmap.reading.recipe import Role, Use
from perceptmap.reading.sheets import Sheet


def assign(sheet: Sheet, columns: Iterable[int], role: Role, reason: str) -> list[Use]:
    """Give whole columns a role."""
    uses = [Use(sheet.titles[k], role, reason) for k in columns]
    sheet.findings.recipe.uses += uses
    return uses


def assign_items(sheet: Sheet, items: Iterable[Item], role: Role, reason: str) -> list[Use]:
    """Give the items of a question a role. A wording is kept beside a code, to notice when it changes."""
    uses = []
    for column, attribute, object in items:
        wording = sheet.header.wording[column.at]
        uses.append(
            Use(
                column.title, role, reason, attribute, object, column.choice, "" if wording == column.title else wording
            )
        )
    sheet.findings.recipe.uses += uses
    return uses


def dropped_columns(sheet: Sheet) -> set[int]:
    """The columns that the user asked to leave out."""
    if not sheet.options.drop:
        return set()
    rows = sheet.titles, sheet.header.names, sheet.header.wording
    return set(np.flatnonzero(np.logical_or.reduce([sheet.findings.drop.among(row) for row in rows])).tolist())


def free(sheet: Sheet, columns: list[Column]) -> list[Column]:
    """Those that have no role yet, and were not dropped."""
    taken, dropped = {use.column for use in sheet.findings.recipe.uses}, dropped_columns(sheet)
    return [column for column in columns if column.title not in taken and column.at not in dropped]


def leave_the_rest(sheet: Sheet, columns: list[Column], reasons: dict[int, str] | None = None) -> None:
    """What was not chosen is background. The recipe names it, so that a new column is known as new."""
    taken, dropped = {use.column for use in sheet.findings.recipe.uses}, dropped_columns(sheet)
    asked = {item.column.at: f"in {q.name}" for q in sheet.findings.questions if len(q.items) > 1 for item in q.items}
    for column in columns:
        if column.title in taken:
            continue
        if column.personal:
            assign(sheet, [column.at], "personal", "personal")
        elif column.at in dropped:
            assign(sheet, [column.at], "unused", "dropped on request")
        elif column.at in sheet.header.bookkeeping:
            assign(sheet, [column.at], "unused", f"{sheet.header.platform}'s bookkeeping")
        else:
            assign(sheet, [column.at], "unused", (reasons or {}).get(column.at) or asked.get(column.at, "background"))
