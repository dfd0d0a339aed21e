"""A row for each object or respondent. A plain table is read whole, and of a survey one question."""

import numpy as np

from ...base import ChoiceError, InputError, Remedy, quoted
from .. import vocabulary as usual
from ..options import is_none, items
from ..questions import Column, Item, Question, profiles, survey_questions
from ..questions.profiles import same_answers
from ..questions.question import question_of, stem_of
from ..questions.survey import batteries
from ..recipe import Coding, Use
from ..sheets import Sheet
from ..sheets.sheet import distinct
from ..values.privacy import are_codes
from .answers import choose_reversed, with_named_items
from .coding import choose_codings
from .measurements import choose_measurements
from .people import choose_groups, choose_weight
from .question import choose, clearly_largest, named_questions
from .records import choose_records
from .roles import assign, assign_items, free, leave_the_rest
from .row_labels import are_people, choose_labels, choose_sides, row_number_columns
from .ticks import choose_blanks
from .totals import choose_totals


def choose_table(sheet: Sheet, *, preferences: bool = False) -> None:
    """Write the recipe. In a table of `preferences`, one side is known to be people."""
    options, recipe, columns = sheet.options, sheet.found.recipe, profiles(sheet)
    if choose_records(sheet, columns):
        return
    recipe.layout = "table"
    label = choose_labels(sheet, columns)
    filters = [sheet.named(name, "where") for name in options.where or ()]
    assign(sheet, [k for k in filters if sheet.levels(k) == 1 and k not in label], "filter", "named as a filter")
    people = are_people(sheet, columns, label)
    numbered = not (people or row_number_columns(sheet)) and (not label or _are_ids(sheet, columns, label))
    choose_groups(sheet, columns, people=people or bool(sheet.find(*usual.JUDGE, among=label)))
    questions = []
    if people or options.question or numbered:
        unlabelled = [column for column in columns if column.at not in label + row_number_columns(sheet)]
        questions = survey_questions(sheet, unlabelled)
    surveyed = [q for q in batteries(questions) if people or _is_surely_asked(sheet, q, bool(label))]
    if options.question is not None or (surveyed and not options.transpose and (people or numbered)):
        sheet.found.questions, recipe.people = questions, True
        _choose_question(sheet, columns, surveyed, preferences)
    else:
        recipe.people = people
        _choose_all(sheet, columns, label)
    choose_sides(sheet, columns, label, preferences)
    if recipe.people_in_columns or recipe.transposed:  # The items are then those of the data, and not the headings.
        sheet.found.questions = []
    leave_the_rest(sheet, columns)


def _are_ids(sheet: Sheet, columns: list[Column], label: list[int]) -> bool:
    """Whether the labels are headed as ids are; or are many codes, beside what is mostly whole points."""
    if sheet.find(*usual.JUDGE, among=label):
        return True
    points = sum(column.type == "points" and column.low >= 1 for column in columns) > len(columns) / 2
    return points and len(sheet) >= 30 and not sheet.header.names[label[0]] and are_codes(sheet.labels(label[0])[1])


def _is_surely_asked(sheet: Sheet, question: Question, has_ids: bool) -> bool:
    """Where nothing says that the rows are people, a battery must: measurements and counts may be alike by chance."""
    columns = [item.column for item in question.items]
    worded = any(column.type == "words" or column.wording.count(" ") > 3 for column in columns)
    on_points = (
        all(column.type == "points" and column.low >= 1 for column in columns) and max(c.high for c in columns) > 3
    )
    numbered = all(stem_of(sheet, column) for column in columns) and question.type != "quantities"
    main = len(columns) >= max(5, len(sheet.titles) / 2) and len(sheet) >= 30 and not sheet.find(*usual.JUDGE)
    return worded or numbered or sheet.header.labelled or (on_points and (has_ids or main))


def _choose_question(sheet: Sheet, columns: list[Column], surveyed: list[Question], preferences: bool) -> None:
    options, recipe, questions = sheet.options, sheet.found.recipe, sheet.found.questions
    if options.question is not None:
        chosen = named_questions(sheet, questions)
    elif options.attributes:
        chosen = []
    else:
        ordered = [question for question in surveyed if question.type != "choices"]
        suited = [question for question in ordered if not (preferences and question.type in ("ticks", "grid"))]
        chosen = [_largest(sheet, suited or ordered or surveyed)]
    choose(sheet, chosen)
    own = [item.column for question in chosen for item in question.items]
    if private := [c.title for c in own if c.personal or c.type in ("text", "identifier", "date")]:
        raise InputError(f"names {quoted(private)}, which holds people's own words or details.", option="question")
    choose_weight(sheet, [column for column in free(sheet, columns) if column not in own], np.arange(len(sheet)))
    mapped = _named(sheet, [item for question in chosen for item in question.items if item.column in free(sheet, own)])
    spare = [item for q in questions for item in q.items if item.column not in own and item.column.is_answer]
    mapped, _ = with_named_items(sheet, mapped, [], [Item(c, c.wording if c.choice else c.title) for c, _, _ in spare])
    mapped = _named(sheet, mapped) if options.attributes or options.keep else mapped
    single = {
        q.items[0].column
        for q in questions
        if len(q.items) == 1
        and not (q.items[0].column.type == "words" or (q.type == "rating" and q.items[0].column.labels))
    }
    coded = {item.column for q in chosen if q.type == "choices" for item in q.items if not item.column.labels}
    unordered = is_none(options.scale) or (len(mapped) == 2 and all(item.column in single for item in mapped))
    apart = [item for item in mapped if item.column in single | coded or (unordered and item.column.labels)]
    apart = [item for item in apart if not any(i not in apart and same_answers(item.column, i.column) for i in mapped)]
    uses = assign_items(sheet, mapped, "answer", "ratings")
    rated = [k for k, item in enumerate(mapped) if item not in apart]
    choose_codings(sheet, [uses[k] for k in rated], [mapped[k].column for k in rated])
    choose_measurements(
        sheet, [(use, item.column) for use, item in zip(uses, mapped) if item in apart], as_answers=False
    )
    if coded:
        recipe.coded([use for use, item in zip(uses, mapped) if item.column in coded], Coding("categories"))
    choose_reversed(sheet, uses)
    choose_blanks(sheet, uses, declined=False)
    taken = {use.column for use in recipe.uses}
    left = [
        c.title
        for c in free(sheet, columns)
        if c.title not in taken and c.is_answer and c.filled and c.at not in sheet.header.bookkeeping
    ]
    if left and len(surveyed) == 1 and not (options.question or options.attributes):
        keep = [Remedy("To use as variables", keep=options.plus("keep", *left))] if len(left) <= 6 else []
        groups = Remedy("To describe the rows by one", groups=...)
        recipe.say(f"Read {len(mapped)} items on one scale. The rest is background: {quoted(left)}.", *keep, groups)


def _largest(sheet: Sheet, questions: list[Question]) -> Question:
    first = questions[0]
    alike = [q.name for q in questions if same_answers(q.items[0].column, first.items[0].column) and q.type != "ticks"]
    together = [Remedy(f"For all {len(alike)} on the scale of the first", question=alike)] if len(alike) > 1 else []
    try:
        return clearly_largest(sheet, questions, *together)
    except ChoiceError:
        sheet.found.recipe.uses.clear()
        raise


def _named(sheet: Sheet, answers: list[Item]) -> list[Item]:
    """Under their labels, less what all of those share. Without a platform, a heading stays as the user typed it."""
    columns = [item.column for item in answers]
    if not columns or not (
        sheet.header.platform or any(c.wording != c.title for c in columns) or sheet.header.depth > 1
    ):
        return [Item(column, column.title) for column in columns]
    if all(item.object for item in answers):
        return [*map(Item, columns, distinct(f"{item.object}: {item.attribute}" for item in answers))]
    return question_of(sheet, columns, "").items


def _choose_all(sheet: Sheet, columns: list[Column], label: list[int]) -> None:
    """Every column is a variable, but for totals, and for what tells who someone is."""
    options, recipe = sheet.options, sheet.found.recipe
    if recipe.people or options.weight is not None or sheet.header.weight is not None:
        choose_weight(sheet, free(sheet, columns), np.arange(len(sheet)))
    taken = {use.column for use in recipe.uses}
    others = [c for c in columns if c.title not in taken and c.at not in sheet.header.bookkeeping]
    private = [
        c
        for c in others
        if (c.personal and (recipe.people or c.type == "identifier"))
        or (recipe.people and c.type in ("text", "identifier", "date"))
    ]
    blank = [c for c in others if not sheet.levels(c.at)]
    variables = [column for column in others if column not in private + blank]
    totals = choose_totals(sheet, label, variables)
    names = distinct(c.wording if sheet.header.platform and c.wording else c.title for c in others)
    named = dict(zip(others, names))
    mapped = [Item(column, named[column]) for column in variables if column not in totals]
    mapped, _ = with_named_items(sheet, mapped, [], [Item(column, named[column]) for column in totals + private])
    if not mapped:
        raise InputError(
            "The table has no variables beside its labels. Check that commas, semicolons or tabs part the cells."
        )
    if hidden := [column.title for column in private if column not in [item.column for item in mapped]]:
        recipe.say(f"Left out {quoted(hidden)}: people's own words or details.")
    uses, own = assign_items(sheet, mapped, "answer", "numbers"), [item.column for item in mapped]
    given = {usual.key(text) for text in items(options.scale)}
    worded = [
        c.type == "words" and (all(same_answers(c, o) for o in own) or bool(given & {*map(usual.key, c.labels)}))
        for c in own
    ]
    ticks = all(column.type == "tick" for column in own) and any(c.labels or c.filled < len(sheet) for c in own)
    coded = options.yes is not None or (given and not any(c.labels for c in own))
    rated = [
        k
        for k in range(len(own))
        if (worded[k] or ticks or (coded and own[k].type != "category")) and not is_none(options.scale)
    ]
    choose_codings(sheet, [uses[k] for k in rated], [own[k] for k in rated])
    choose_measurements(sheet, [(uses[k], own[k]) for k in range(len(own)) if k not in rated])
    choose_reversed(sheet, uses)
    if any(recipe.codings[use.coding or 0] == Coding("percentages") for use in uses) or len(sheet) <= 200:
        _choose_none_of_these(sheet, label, uses)
    table = Question("table", "The whole table", "table", mapped, len(sheet), analysis=_analysis(sheet, own))
    table.chosen, sheet.found.questions = True, [table]


def _choose_none_of_these(sheet: Sheet, label: list[int], uses: list[Use]) -> None:
    """The row or column of a crosstab that counts those who chose nothing."""
    recipe, rows = sheet.found.recipe, sheet.texts(label[0]) if len(label) == 1 else []
    names = [name for name in rows + [use.attribute for use in uses] if usual.matches(usual.NONE_OF_THESE, name)]
    for name in [name for name, kept in zip(names, sheet.found.keep.among(names)) if not kept]:
        recipe.say(f"Left '{name}' out.", Remedy("To use it", keep=sheet.options.plus("keep", name)))
        if name in rows:
            recipe.left_out[name] = "an answer, but no object"
        for use in [use for use in uses if use.attribute == name]:
            use.role, use.reason = "none", "an answer, but no variable"


def _analysis(sheet: Sheet, columns: list[Column]) -> str:
    kinds = {sheet.found.recipe.codings[use.coding or 0].kind for use in sheet.found.recipe.with_role("answer")}
    if "categories" in kinds:
        return "ca" if kinds == {"categories"} and len(columns) == 2 else "cluster"
    return "ca" if kinds & {"percentages", "counts", "cover"} else "pca"
