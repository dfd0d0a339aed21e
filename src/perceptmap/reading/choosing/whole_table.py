"""A plain table: every column is a variable, but for totals, and for what tells who someone is."""

import numpy as np

from perceptmap.base import InputError, Remedy, quoted
from perceptmap.reading import vocabulary as usual
from perceptmap.reading.options import is_none, items
from perceptmap.reading.questions import Column, Item, Question
from perceptmap.reading.questions.profiles import same_answers
from perceptmap.reading.recipe import Use
from perceptmap.reading.sheets import Sheet
from perceptmap.reading.sheets.sheet import distinct

from .answers import choose_reversed, with_named_items
from .coding import choose_codings
from .measurements import choose_measurements
from .people import choose_weight
from .roles import assign_items, free
from .totals import choose_totals


def choose_whole_table(sheet: Sheet, columns: list[Column], label: list[int]) -> None:
    """The table is one question."""
    options, recipe = sheet.options, sheet.findings.recipe
    if recipe.people or options.weight is not None:
        choose_weight(sheet, free(sheet, columns), np.arange(len(sheet)))
    taken = {use.column for use in recipe.uses}
    others = [
        c for c in columns if c.title not in taken and c.at not in sheet.header.bookkeeping and sheet.levels(c.at)
    ]
    private = [column for column in others if _is_private(sheet, column)]
    totals = choose_totals(sheet, label, [column for column in others if column not in private])
    names = distinct(column.wording if sheet.header.platform and column.wording else column.title for column in others)
    every, aside = [*map(Item, others, names)], {*private, *totals}
    variables, spare = ([item for item in every if (item.column in aside) == own] for own in (False, True))
    mapped, _ = with_named_items(sheet, variables, [], spare)
    if not mapped:
        text = "The table has no variables beside its labels. Check that commas, semicolons or tabs part the cells."
        raise InputError(text)
    own = [item.column for item in mapped]
    if hidden := [column.title for column in private if column not in own]:
        recipe.say(f"Left out {quoted(hidden)}: people's own words or details.")
    uses, rated = assign_items(sheet, mapped, "answer", "ratings"), _on_a_scale(sheet, own)
    choose_codings(sheet, [use for use, c in zip(uses, own) if c in rated], [c for c in own if c in rated])
    choose_measurements(sheet, [(use, column) for use, column in zip(uses, own) if column not in rated])
    choose_reversed(sheet, uses)
    if len(sheet) <= 200:
        _choose_none_of_these(sheet, label, uses)
    analysis = _analysis({recipe.codings[use.coding or 0].kind for use in uses}, len(uses))
    sheet.findings.questions = [
        Question("table", "The whole table", "table", mapped, len(sheet), analysis=analysis, chosen=True)
    ]


def _is_private(sheet: Sheet, column: Column) -> bool:
    """Contact details and sentences are no variables in any table. Among people, nor are names and dates."""
    if sheet.findings.recipe.people:
        return not column.is_answer
    if column.type == "text":
        return np.mean([text.count(" ") > 3 for text in sheet.texts(column.at, 100)]).item() > 0.25
    return column.personal and column.type == "identifier"


def _on_a_scale(sheet: Sheet, columns: list[Column]) -> set[Column]:
    """Words become numbers only if the user gives their scale, or the whole table is on one."""
    options = sheet.options
    given = {usual.key(text) for text in items(options.scale)}
    if is_none(options.scale):
        return set()
    if options.yes is not None or (given and not any(column.labels for column in columns)):
        return {column for column in columns if column.type != "category" or options.yes is not None}
    ticks = all(c.type == "tick" for c in columns) and any(c.labels or c.filled < len(sheet) for c in columns)
    if ticks or all(column.type == "words" and same_answers(column, columns[0]) for column in columns):
        return set(columns)
    return {column for column in columns if given & {*map(usual.key, column.labels)}}


def _choose_none_of_these(sheet: Sheet, label: list[int], uses: list[Use]) -> None:
    """The row or column of a crosstab that counts those who chose nothing."""
    recipe, rows = sheet.findings.recipe, sheet.texts(label[0]) if len(label) == 1 else []
    names = [name for name in rows + [use.attribute for use in uses] if usual.matches(usual.NONE_OF_THESE, name)]
    for name in [name for name, kept in zip(names, sheet.findings.keep.among(names)) if not kept]:
        recipe.say(f"Left '{name}' out.", Remedy("To use it", keep=sheet.options.plus("keep", name)))
        if name in rows:
            recipe.left_out[name] = "an answer, but no object"
        for use in [use for use in uses if use.attribute == name]:
            use.role, use.reason = "none", "an answer, but no variable"


def _analysis(kinds: set[str], variables: int) -> str:
    if "categories" in kinds:
        return "ca" if kinds == {"categories"} and variables == 2 else "cluster"
    return "ca" if kinds & {"percentages", "counts", "cover"} else "pca"
