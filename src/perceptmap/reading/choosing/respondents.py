"""A row for each respondent: a grid, ratings of each person's own brand, or liking alone."""

import re
from collections import defaultdict

from perceptmap.base import InputError, Place, Remedy, counted, quoted
from perceptmap.reading import vocabulary as usual
from perceptmap.reading.options import is_none
from perceptmap.reading.questions import Column, Design, Item, Question
from perceptmap.reading.questions.grids import grid_of, wording_of
from perceptmap.reading.questions.orientation import like_statements
from perceptmap.reading.questions.profiles import same_answers
from perceptmap.reading.questions.question import question_of, stem_of
from perceptmap.reading.questions.survey import batteries
from perceptmap.reading.sheets import Sheet

from .answers import choose_answers
from .liking import by_attribute
from .people import choose_people
from .question import choose, clearly_largest, described, named_questions
from .roles import assign, assign_items, free, leave_the_rest
from .stacked import numbers_coding


def choose_grid(sheet: Sheet, columns: list[Column], grids: list[Question]) -> bool:
    """The grid that was asked for, or that several named questions make; or else the clearly largest."""
    options, recipe, questions = sheet.options, sheet.findings.recipe, sheet.findings.questions
    if options.question is not None:
        chosen = named_questions(sheet, questions)
        own = [item.column for question in chosen for item in question.items]
        whole = len(chosen) == 1 and chosen[0].type == "grid"
        grid = chosen[0] if whole else grid_of(sheet, own, [column for column in columns if column not in own])
    else:
        chosen = [clearly_largest(sheet, grids)] if grids else []
        grid = next(iter(chosen), None)
    if grid is None or (len(chosen) == 1 and chosen[0].type != "grid" and len(grid.objects) < 3):
        return False
    recipe.layout = "respondents"
    choose(sheet, chosen)
    grid = _oriented(sheet, grid)
    questions[:] = [q.of(grid.items) if q.chosen and len(chosen) == 1 else q for q in questions]
    _check_each_cell_once(sheet, grid)
    in_grid = {item.column.at for item in grid.items}
    others = [column for column in columns if column.at not in in_grid]
    choose_people(sheet, others, respondent_columns(sheet), [])
    if options.kind == "coordinates" or (
        not options.kind and len(grid.attributes) <= 3 and all(map(usual.matches, usual.AXES, grid.attributes))
    ):
        recipe.kind = "coordinates"
        recipe.coded(assign_items(sheet, grid.items, "answer", "positions on a sheet"), numbers_coding(sheet))
    else:
        asked = [item.column for question in questions for item in question.items if item.column.at not in in_grid]
        about = by_attribute(_about(sheet, free(sheet, asked), grid)).values()
        objects = {name for name in grid.objects if not usual.matches(f"{usual.NONE_OF_THESE}|{usual.NONE}", name)}
        beside = [item for own in about if objects <= {item.object for item in own} for item in own]
        choose_answers(sheet, grid.items, beside, [item for own in about for item in own], grid.objects)
        _warn_of_gaps(sheet, grid, free(sheet, others))
    leave_the_rest(sheet, columns)
    return True


def choose_own_brand(sheet: Sheet, columns: list[Column], design: Design) -> None:
    """Each person rates one object: on the largest battery, and on those beside it that have the same scale."""
    options, recipe = sheet.options, sheet.findings.recipe
    recipe.layout = "long"
    assign(sheet, design.objects, "object", "names the objects")
    if not design.judges and not sheet.header.survey:
        remedy = Remedy("If one does", judge=...)
        recipe.say("No column identifies the judges, so each row is taken as another person's.", remedy)
    questions = [
        q
        for q in sheet.findings.questions
        if q.items[0].column.is_answer and q.items[0].column.at not in design.objects
    ]
    if options.question is not None:
        chosen = named_questions(sheet, questions)
    elif options.attributes:
        chosen = []
    elif not (chosen := _ratings_in_a_row(sheet, questions)):
        raise InputError("No column is left to hold answers.", Remedy("To name some", attributes=...))
    choose(sheet, chosen)
    own = [item.column for question in chosen for item in question.items if item.column.at not in design.objects]
    choose_people(sheet, [column for column in columns if column not in own], design.judges, design.objects)
    mapped = question_of(sheet, own, "").items if own else []
    others = [item for q in questions for item in q.items if item.column not in own and free(sheet, [item.column])]
    single = [item for item in others if any(q.items == [item] for q in questions) and item.column.is_rating]
    choose_answers(sheet, mapped, single, others, [*map(str, sheet.labels(design.objects[0])[1])])
    leave_the_rest(sheet, columns)


def choose_liking_alone(sheet: Sheet, columns: list[Column], unasked: bool) -> bool:
    """A battery whose items are the objects: one that is named, or is called liking, or is all that a table holds."""
    options, recipe, questions = sheet.options, sheet.findings.recipe, sheet.findings.questions
    rated = [question for question in batteries(questions) if question.type in ("liking", "ratings", "quantities")]
    liked = [question for question in rated if question.type == "liking"]
    if options.question is not None:
        chosen = named_questions(sheet, questions)
    elif unasked or not rated:
        return False
    elif liked or (options.liking and not is_none(options.liking)):
        chosen = [clearly_largest(sheet, liked or rated)]
    elif (
        len(batteries(questions)) == 1
        and sheet.find(usual.JUDGE[0])
        and not sheet.header.platform
        and _could_be_products(rated[0])
    ):
        chosen = rated
    else:
        return False
    own = [item.column for question in chosen for item in question.items]
    if len(own) < 2 or (unasked and not liked):
        return False
    recipe.layout = "respondents"
    choose(sheet, chosen)
    choose_people(sheet, [column for column in columns if column not in own], respondent_columns(sheet), [])
    items = [Item(column, "Liking", name) for column, name, _ in question_of(sheet, own, "").items]
    objects = [item.object for item in items]
    recipe.say(f"Took the answers as each person's liking of {counted(len(objects), 'object')}: {quoted(objects)}.")
    choose_answers(sheet, items, [], [], objects)
    leave_the_rest(sheet, columns)
    return True


def respondent_columns(sheet: Sheet) -> list[int]:
    """The column of ids, or those that the user named. Ids that are empty, or that a spreadsheet rounded, are lost."""
    if sheet.options.judge is not None:
        return [] if is_none(sheet.options.judge) else sheet.all_named(sheet.options.judge, "judge")
    declared = [] if sheet.header.respondent is None else [sheet.header.respondent]
    named = [k for k in sheet.find(*usual.JUDGE) if sheet.levels(k) > min(11, len(sheet) / 5)]
    for k in (declared or named or ([] if sheet.header.names[0] or sheet.header.survey else [0]))[:1]:
        rounded = (sheet.levels(k) < len(sheet) and any(text.endswith("0000") for text in sheet.texts(k, 5))) or any(
            "E+" in text for text in sheet.texts(k, 5)
        )
        if sheet.body.codes[:, k].all() and not rounded:
            return [k]
        sheet.findings.recipe.say(
            f"Left out '{sheet.titles[k]}': some of its ids are empty, or were rounded by a spreadsheet."
        )
    return []


def _could_be_products(battery: Question) -> bool:
    """Whether the items read as names, and are rated on nine points or more, as liking is."""
    return like_statements(battery.attributes) < 0.3 and max(item.column.high for item in battery.items) >= 9


def _oriented(sheet: Sheet, grid: Question) -> Question:
    """With the objects on the side that the user means. `swap` exchanges the two sides of the reading without it."""
    options = sheet.options
    if options.grid_objects is not None:
        grid = grid if (options.grid_objects == "rows") == bool(grid.rows_are_objects) else grid.swapped()
    elif options.swap is None and grid.rows_are_objects is None:
        raise InputError(
            "Either side of the grid could be the objects.",
            Remedy(f"To map {quoted(grid.objects, 4)}", swap=False),
            Remedy(f"To map {quoted(grid.attributes, 4)}", swap=True),
        )
    grid = grid.swapped() if options.swap else grid
    told = options.swap is not None or options.grid_objects is not None
    sheet.findings.recipe.say(
        f"The objects are {quoted(grid.objects, 4)}" + ("." if told or not grid.why else f", as {grid.why}."),
        Remedy("If those are the attributes", swap=not options.swap),
        severity="detail" if told or (grid.why and not grid.rows_are_objects) else "change",
    )
    return grid


def _check_each_cell_once(sheet: Sheet, grid: Question) -> None:
    seen: dict[tuple[str, str], Column] = {}
    for column, attribute, thing in grid.items:
        if (other := seen.setdefault((thing, attribute), column)) is not column:
            raise InputError(
                f"Columns {sheet.body.columns[other.at]} and {sheet.body.columns[column.at]} both hold '{attribute}' "
                f"for '{thing}'. Rename or delete one of them.",
                place=Place(column=column.title),
            )


def _about(sheet: Sheet, columns: list[Column], grid: Question) -> list[Item]:
    """The other questions that have a column for most of a grid's objects, such as liking or awareness."""
    names = "|".join(map(re.escape, sorted(grid.objects, key=len, reverse=True)))
    mention, spelled = (
        re.compile(rf"(?i)(?<![^\W_])(?:{names})(?![^\W_])"),
        {name.casefold(): name for name in grid.objects},
    )
    questions: dict[str, dict[str, Column]] = defaultdict(dict)
    for column in [column for column in columns if column.is_answer]:
        text = wording_of(sheet, column)
        if (match := mention.search(text)) and match[0].casefold() in spelled:
            rest = mention.sub("", text).strip(" -–_:?[]›")
            label = rest or sheet.header.questions.get(column.at) or stem_of(sheet, column) or "Score"
            questions[label].setdefault(spelled[match[0].casefold()], column)
    asked = {
        label: own
        for label, own in questions.items()
        if len(own) >= len(grid.objects) / 2 and label not in grid.attributes
    }
    return [Item(column, label, thing) for label, own in asked.items() for thing, column in own.items()]


def _warn_of_gaps(sheet: Sheet, grid: Question, others: list[Column]) -> None:
    """Columns amid a grid's, with its answers, whose headings may have been cut short or mistyped."""
    at = {item.column.at for item in grid.items}
    amid = [c for c in others if min(at) < c.at < max(at) and c.is_answer and same_answers(c, grid.items[0].column)]
    if amid:
        names = quoted((column.title for column in amid), 3)
        text = f"{names} stand amid the grid, but their headings do not fit it. They are not used."
        sheet.findings.recipe.say(text, severity="warning")


def _ratings_in_a_row(sheet: Sheet, questions: list[Question]) -> list[Question]:
    """The longest run of questions on one scale. Ticks count only where there are no ratings."""
    several = [question for question in questions if len(question.items) > 1]
    rated = [
        question for question in several if question.type in ("ratings", "quantities", "just-about-right", "ranks")
    ]
    runs: list[Question] = []
    parts: dict[str, list[Question]] = {}
    for question in rated or several or [q for q in questions if q.items[0].column.is_rating]:
        last, first = runs[-1].items[-1].column if runs else None, question.items[0].column
        if last and first.at <= last.at + 2 and same_answers(last, first):
            runs[-1] = runs[-1].of(runs[-1].items + question.items)
            parts[runs[-1].name].append(question)
        else:
            runs.append(question)
            parts[question.name] = [question]
    if not runs:
        return []
    chosen = parts[clearly_largest(sheet, runs).name]
    if len(runs) == 1 and len(sheet.findings.questions) > len(chosen) + 2:
        sheet.findings.recipe.say(f"The attributes are those of {' and '.join(map(described, chosen))}.")
    return chosen
