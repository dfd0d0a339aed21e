"""The columns that say in which session, and in which position, each object was served."""

import numpy as np

from perceptmap.base import Remedy, quoted
from perceptmap.compute import Ints
from perceptmap.reading import vocabulary as usual
from perceptmap.reading.options import is_none
from perceptmap.reading.questions import Column, Design
from perceptmap.reading.questions.design import changes, combined
from perceptmap.reading.sheets import Sheet

from .roles import assign, free

_SLIPS = 0.05  # the share of servings whose position may be mistyped


def choose_named_order(sheet: Sheet) -> None:
    """The column that the user named, which is then no answer."""
    if (name := sheet.options.order) is not None and not is_none(name):
        assign(sheet, [sheet.named(name, "order")], "order", "named as the serving order")


def choose_servings(sheet: Sheet, columns: list[Column], design: Design) -> list[int]:
    """Among columns that are no answers, take the sessions and the order. Give those that may be the order.

    A name and the cells must agree. Ranks may as well be of preference, unless they are in a replicated profile.
    """
    options, recipe = sheet.options, sheet.findings.recipe
    judge = combined(sheet, design.judges)
    varying = [
        column
        for column in free(sheet, columns)
        if not column.personal and column.type not in ("text", "identifier")
        if changes(sheet.body.codes[:, column.at], judge)
    ]
    sessions = [] if is_none(options.replicate) else sheet.find(usual.SESSION, among=[c.at for c in varying])
    servings = combined(sheet, design.objects, judge).max()
    sessions = [k for k in sessions if combined(sheet, [k], judge).max() < servings]  # A session holds several.
    assign(sheet, sessions, "session", "says when each object was served")
    if sessions:
        recipe.say(f"Took {quoted(sheet.titles[k] for k in sessions)} as the session.", severity="detail")
    if options.order is not None:
        return []
    sitting = combined(sheet, sheet.at(recipe.columns("replicate")) + sessions, judge)
    counting = [c.at for c in varying if c.at not in sessions and _counts_through(sheet, c, design, sitting)]
    named = sheet.find(usual.SERVING_ORDER, among=counting)
    if recipe.columns("replicate") and not sheet.find(usual.LIKING, usual.VERDICT):
        named += sheet.find(usual.RANK, among=counting)
    for k in named[:1]:
        assign(sheet, [k], "order", "counts through each judge's servings")
        recipe.say(f"Took '{sheet.titles[k]}' as the serving order.", Remedy("If it is not", order="none"))
    return [] if named else counting


def _counts_through(sheet: Sheet, column: Column, design: Design, sitting: Ints) -> bool:
    """Whether it holds whole numbers up to a judge's count of rows, each no more often in a sitting than an object."""
    most = sheet.unfiltered.counts_in(design.judges[-1])[1].max() + 1  # A warm-up sample may have no row.
    if column.labels or not 0 <= column.low < column.high <= most:
        return False
    numbers = sheet.numbers(column.at)
    numbers, sittings = numbers[~np.isnan(numbers)], sitting[~np.isnan(numbers)]
    turns = np.bincount(combined(sheet, design.objects, sitting)).max()
    often = np.unique(sittings * (most + 1) + numbers, return_counts=True)[1]
    return bool(not (numbers % 1).any() and (often - turns).clip(0).sum() <= _SLIPS * len(numbers))
