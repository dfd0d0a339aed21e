"""A row for each object or respondent. A plain table is read whole, and of a survey one question."""

from perceptmap.reading import vocabulary as usual
from perceptmap.reading.questions import Column, Question, profiles, survey_questions
from perceptmap.reading.questions.question import stem_of
from perceptmap.reading.questions.survey import batteries
from perceptmap.reading.sheets import Sheet
from perceptmap.reading.values.privacy import are_codes

from .battery import choose_battery
from .people import choose_groups
from .records import choose_records
from .roles import assign, leave_the_rest
from .row_labels import are_people, choose_labels, choose_sides, repeated_ids, row_number_columns
from .whole_table import choose_whole_table

_MANY = 30  # rows, which objects that were each rated once seldom reach


def choose_table(sheet: Sheet, *, preferences: bool = False) -> None:
    """Write the recipe. In a table of `preferences`, one side is known to be people."""
    options, recipe, columns = sheet.options, sheet.findings.recipe, profiles(sheet)
    if choose_records(sheet, columns):
        return
    recipe.layout = "table"
    label = choose_labels(sheet, columns)
    filters = [sheet.named(name, "where") for name in options.where or ()]
    assign(sheet, [k for k in filters if sheet.levels(k) == 1 and k not in label], "filter", "named as a filter")
    recipe.people = are_people(sheet, columns, label)
    choose_groups(sheet, columns, people=recipe.people or bool(sheet.find(*usual.JUDGE, among=label)))
    may_be_survey = recipe.people or _may_be_people(sheet, columns, label)
    labelling = label + row_number_columns(sheet) + repeated_ids(sheet)
    others = [column for column in columns if column.at not in labelling]
    questions = survey_questions(sheet, others) if may_be_survey or options.question is not None else []
    has_ids = bool(label or repeated_ids(sheet))
    asked = any(recipe.people or _is_surely_asked(sheet, q, has_ids) for q in batteries(questions))
    if options.question is not None or (asked and not options.transpose):
        sheet.findings.questions, recipe.people = questions, True
        choose_battery(sheet, columns, batteries(questions), preferences)
    else:
        choose_whole_table(sheet, columns, label)
    choose_sides(sheet, columns, label, preferences)
    if recipe.people_in_columns or recipe.transposed:  # The items are then those of the data, and not the headings.
        sheet.findings.questions = []
    leave_the_rest(sheet, columns)


def _may_be_people(sheet: Sheet, columns: list[Column], label: list[int]) -> bool:
    """Whether the rows have no names: no labels, or ids, or many codes beside what is mostly points on a scale."""
    if row_number_columns(sheet):  # R and pandas number the rows of any table, so the answers must show it.
        return sum(_is_worded(column) or bool(stem_of(sheet, column)) for column in columns) > len(columns) / 3
    if not label or sheet.find(*usual.JUDGE, among=label) or stem_of(sheet, columns[label[0]]):
        return True  # A label that is itself a numbered question was typed by the respondent.
    if len(sheet) < _MANY or sheet.find(*usual.OBJECT, usual.SITE, among=label):
        return False
    rated = sum(_is_on_a_scale(column) or _is_worded(column) for column in columns) > len(columns) / 2
    return rated and are_codes(sheet.labels(label[0])[1])


def _is_worded(column: Column) -> bool:
    """Whether it is asked in a sentence, or answered on a scale in words."""
    return column.type == "words" or column.wording.count(" ") > 3


def _is_surely_asked(sheet: Sheet, question: Question, has_ids: bool) -> bool:
    """Where nothing says that the rows are people, a battery must: measurements and counts may be alike by chance."""
    columns = [item.column for item in question.items]
    worded = sheet.header.labelled or any(map(_is_worded, columns))
    numbered = (
        all(stem_of(sheet, c) or usual.matches(r"(?:q|item|frage|pregunta)\d+", c.title) for c in columns)
        and question.type != "quantities"
    )
    rated = all(map(_is_on_a_scale, columns)) and max(column.high for column in columns) > 3
    main = len(columns) >= max(5, len(sheet.titles) / 2) and len(sheet) >= _MANY and not sheet.find(*usual.JUDGE)
    return worded or numbered or (rated and (has_ids or main))


def _is_on_a_scale(column: Column) -> bool:
    """Counts start at 0."""
    return column.type == "points" and column.low >= 1
