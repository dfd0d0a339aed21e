"""A row for each judge and object, or for each judge, object and attribute."""

import re

import numpy as np

from perceptmap.base import InputError, Remedy, quoted
from perceptmap.data.panel import check_size
from perceptmap.reading import vocabulary as usual
from perceptmap.reading.cells import is_number
from perceptmap.reading.questions import Column, Design, Item, Question, stacked_questions
from perceptmap.reading.questions.design import changes, combined
from perceptmap.reading.questions.stacked import attribute_columns
from perceptmap.reading.recipe import Coding
from perceptmap.reading.sheets import Sheet

from .answers import choose_answers
from .people import choose_people
from .question import choose, clearly_largest, named_questions
from .roles import assign, assign_items, free, leave_the_rest
from .servings import choose_named_order, choose_servings

_TIME = re.compile(r"(?i)(?:time|t|sec)?[_. ]?\d+(?:[.,]\d+)? ?(?:s|sec|ms)|(?:time|sec)[_. ]?\d+(?:[.,]\d+)?")


def choose_stacked(sheet: Sheet, columns: list[Column], design: Design) -> None:
    """The kind of panel is told by the other columns."""
    recipe, (judges, objects, _) = sheet.findings.recipe, design
    recipe.layout = "long"
    if sheet.find(usual.ATTRIBUTE) and sum(bool(_TIME.fullmatch(title)) for title in sheet.titles) > 3:
        raise InputError(
            "The columns are moments in time, as in TCATA or TDS. Data over time are not supported: sum each "
            "attribute up over a period, and bring one value for each judge, object and attribute."
        )
    check_size(sheet.levels(judges[-1]), sheet.levels(objects[0]), 1)
    pivot = attribute_columns(sheet) or ()
    assign(sheet, objects, "object", "names the objects")
    assign(sheet, pivot[:1], "attribute", "names the attributes")
    choose_named_order(sheet)
    judged, things = (quoted(sheet.titles[k] for k in own) for own in (judges, objects))
    named = design.evident or (sheet.options.judge and sheet.options.object)
    recipe.say(
        f"Long layout: the judges are in {judged} and the objects in {things}.",
        *([] if named else [Remedy("For other columns", judge=..., object=...)]),
        severity="detail" if named else "change",
    )
    try:
        choose_people(sheet, [c for c in columns if c.at not in pivot], judges, [*objects, *pivot[:1]])
    finally:  # The questions are listed even if that ends in one.
        taken = {use.column for use in recipe.uses}
        others = [column for column in columns if column.title not in taken]
        design = Design(sheet.at(recipe.columns("judge") + recipe.columns("wave")) or judges, objects)
        questions, background = stacked_questions(sheet, others, design)
        sheet.findings.questions = questions
    if pivot or not (_choose_matrices(sheet, others, objects) or _choose_sheet_or_sorting(sheet, others, design)):
        spare = [Item(c, c.wording or c.title) for c in others if c.at in background and not c.personal]
        _choose_ratings(sheet, questions, spare, design, background)
        aside = [column for column in others if column.at in background or (pivot and column.at not in pivot)]
        _tell_of_the_unused(sheet, background, choose_servings(sheet, aside, design))
    leave_the_rest(sheet, columns, background)


def _choose_ratings(
    sheet: Sheet, questions: list[Question], spare: list[Item], design: Design, background: dict[int, str]
) -> None:
    options = sheet.options
    if not questions and not (options.attributes or options.keep):
        raise InputError(
            f"No column holds ratings: {quoted(item.attribute for item in spare) or 'there is none but the labels'}.",
            Remedy("To give the labels of a scale in words, from lowest to highest", scale=...),
            Remedy("If the cells name groups", kind="sorting"),
        )
    describing = [question for question in questions if question.type not in ("liking", "just-about-right")]
    if options.liking == "none":  # Then it is a rating like the others.
        describing = describing or questions
    if options.question is not None:
        chosen = named_questions(sheet, questions)
    elif options.attributes or not questions:
        chosen = []
    elif describing or (describing := [question for question in questions if question.type == "just-about-right"]):
        chosen = [clearly_largest(sheet, describing)]
        chosen += [q for q in questions if q.type == "liking" and options.liking == "none" and q not in chosen]
    else:
        chosen = questions
    choose(sheet, chosen)
    mapped = sorted((item for question in chosen for item in question.items), key=lambda item: item.column.at)
    beside = [item for question in questions for item in question.items if item not in mapped]
    if not options.attributes:
        _check_one_test(sheet, mapped, design.objects, background)
    labels = sheet.labels(design.objects[0])[1].tolist() if len(design.objects) == 1 else []
    choose_answers(sheet, mapped, beside, spare, [*map(str, labels)])


def _tell_of_the_unused(sheet: Sheet, background: dict[int, str], orders: list[int]) -> None:
    """With how to use them: as attributes, or as the serving order if they could be."""
    options, recipe = sheet.options, sheet.findings.recipe
    used = {use.column for use in recipe.uses}
    for reason in ("the same for every judge of an object", "an order or a session", "text, not ratings"):
        if left := [sheet.titles[k] for k, why in background.items() if why == reason and sheet.titles[k] not in used]:
            keep = (
                [] if reason.startswith("text") else [Remedy("To use as attributes", keep=options.plus("keep", *left))]
            )
            maybe = [sheet.titles[k] for k in orders if background.get(k) == reason == "an order or a session"]
            order = [Remedy(f"If '{title}' is the serving order", order=title) for title in maybe]
            recipe.say(f"Left out {quoted(left)}: {reason}.", *keep, *order)


def _check_one_test(sheet: Sheet, mapped: list[Item], objects: list[int], background: dict[int, str]) -> None:
    """Ask, if the objects fall into sets that were asked different things."""
    gapped = [item for item in mapped if item.column.filled < len(sheet) and not item.column.choice]
    gapped = [item for item in gapped if sheet.levels(item.column.at) > 1]
    if len(gapped) < max(3, len(mapped) / 4):
        return
    answered = ~np.isnan(sheet.numbers([item.column.at for item in gapped]))
    for k in sorted((k for k, why in background.items() if "of an object" in why), key=sheet.levels):
        test, names = sheet.labels(k)
        asked = np.array([answered[test == own].any(axis=0) for own in range(len(names))])
        if len(names) <= combined(sheet, objects).max() / 2 and np.mean(asked.any(axis=0) & ~asked.all(axis=0)) > 0.5:
            where, partial = sheet.options.where or {}, [i for i, own in zip(gapped, asked.T.tolist()) if not all(own)]
            common = [item.attribute for item in mapped if item not in partial]
            raise InputError(
                f"The file holds several tests: each '{sheet.titles[k]}' was asked other things.",
                *(Remedy(f"For {name}", where={**where, sheet.titles[k]: str(name)}) for name in names[:8]),
                *(
                    [Remedy("To map them together on what all were asked", attributes=common)]
                    if len(common) > 1
                    else []
                ),
            )


def _choose_matrices(sheet: Sheet, columns: list[Column], objects: list[int]) -> bool:
    """If the other columns name the objects again, each judge's rows are a matrix.

    Numbered objects and numbered attributes share names by chance, so those must also have a constant diagonal.
    """
    (of_row, labels), by_name = sheet.labels(objects[0]), {usual.key(column.title): column for column in columns}
    square = [by_name[usual.key(str(name))] for name in labels if usual.key(str(name)) in by_name]
    if len(labels) < 3 or len(set(square)) < len(labels):
        return False
    diagonal = sheet.body.codes[np.arange(len(sheet)), np.array([column.at for column in square])[of_row]]
    if all(is_number(str(name)) for name in labels) and len(sheet.body.counts(diagonal)[0]) > 1:
        return False
    recipe = sheet.findings.recipe
    recipe.kind, recipe.similarity = "dissimilarities", sheet.options.similarity
    recipe.say("The other columns name the objects again, so each judge's rows are a matrix.", severity="detail")
    items = map(Item, square, map(str, labels))
    recipe.coded(assign_items(sheet, items, "answer", "a column of each judge's matrix"), numbers_coding(sheet))
    return True


def numbers_coding(sheet: Sheet) -> Coding:
    """For measurements, of which only what the user says is missing."""
    return Coding("numbers", missing=sheet.options.plus("missing"))


def _choose_sheet_or_sorting(sheet: Sheet, columns: list[Column], design: Design) -> bool:
    """If the answers are positions on a sheet, or the groups of a sorting."""
    options, recipe = sheet.options, sheet.findings.recipe
    if options.kind not in (None, "coordinates", "sorting") or not (
        options.kind or sheet.find(usual.GROUP, *usual.AXES)
    ):
        return False
    judge, named = combined(sheet, design.judges), sheet.all_named(options.attributes, "attributes")
    aside = sheet.find(usual.ORDER, usual.COMMENT, usual.REPLICATE, usual.WORDS, usual.LIKING, *usual.OBJECT)
    varying = [column for column in free(sheet, columns) if changes(sheet.body.codes[:, column.at], judge)]
    answers = [column for column in varying if column.at in named or (not named and column.at not in aside)]
    axes = [c for axis in usual.AXES for c in [c for c in answers if sheet.find(axis, among=[c.at])][:1]]
    groups = [column for column in answers if sheet.find(usual.GROUP, among=[column.at])]
    rated = [column for column in answers if column.is_rating and column not in axes + groups]
    # Beside another column that spans what they do, x and y are two attributes among others.
    alike = len(axes) > 1 and any(abs(c.high - axes[0].high) <= (axes[0].high - axes[0].low) / 4 for c in rated)
    if options.kind == "coordinates" or (not options.kind and len(axes) > 1 and not alike):
        recipe.kind, used = "coordinates", axes if len(axes) > 1 and not named else answers
        names = [column.title for column in used] if len(used) > 3 else "xyz"
        recipe.coded(
            assign_items(sheet, map(Item, used, names), "answer", "positions on a sheet"), numbers_coding(sheet)
        )
    elif (options.kind == "sorting" and varying) or (groups and not rated and len(answers) <= 3):
        recipe.kind, used = "sorting", (groups or answers or varying)[:1]
        assign_items(sheet, [Item(used[0], "group")], "answer", "the groups of a sorting")
    else:
        return False
    texts = [c for c in varying if c not in used and c.type in ("text", "category", "identifier") and not c.personal]
    kept = sheet.findings.keep.among([column.title for column in texts])
    unfit = sheet.find(usual.COMMENT, *usual.OBJECT)
    texts = [column for column, hit in zip(texts, kept) if hit or column.at not in unfit]
    texts.sort(key=lambda column: not sheet.find(usual.WORDS, among=[column.at]))
    assign_items(sheet, [Item(column, "words") for column in texts[:1]], "words", "describes the objects")
    sheet.findings.questions = []
    return True
