"""Whose row it is: replicates, waves, and people with the same id; and their weights and groups."""

import numpy as np

from perceptmap.base import InputError, Remedy, quoted
from perceptmap.compute import Ints
from perceptmap.reading import vocabulary as usual
from perceptmap.reading.options import is_none
from perceptmap.reading.questions import Column
from perceptmap.reading.questions.design import combined, describes, parts, per_unit
from perceptmap.reading.sheets import Sheet

from .roles import assign, free
from .waves import choose_waves


def choose_people(sheet: Sheet, columns: list[Column], judges: list[int], objects: list[int]) -> None:
    """Find what tells apart the rows that are alike in judge and `objects`. If that is unclear, ask.

    `columns` are those that are no answers of the chosen question.
    """
    options, recipe = sheet.options, sheet.findings.recipe
    others = [column for column in free(sheet, columns) if column.at not in (*judges, *objects)]
    judge = combined(sheet, judges) if judges else np.arange(len(sheet))
    replicates = (
        [] if options.replicate is None or is_none(options.replicate) else [sheet.named(options.replicate, "replicate")]
    )
    unit = combined(sheet, objects + replicates, judge)
    waves = choose_waves(sheet, [column for column in others if column.at not in replicates], judge, objects, unit)
    unit = combined(sheet, waves, unit)
    at = [column.at for column in others if column.at not in waves + replicates]
    for k in [
        k
        for k in sheet.find(usual.POPULATION, among=at)
        if options.judge is None and parts(sheet.body.codes[:, k], unit) >= 0.98
    ][:1]:
        judges, unit = [k, *judges], combined(sheet, [k], unit)
        remedy = Remedy("If they are the same people", replicate=sheet.titles[k])
        recipe.say(f"The ids start again in each '{sheet.titles[k]}', so those are different people.", remedy)
    if options.replicate is None:
        replicates = [k for k in sheet.find(usual.REPLICATE, among=at) if parts(sheet.body.codes[:, k], unit) >= 0.5][
            :1
        ]
        unit = combined(sheet, replicates, unit)
    assign(sheet, judges, "judge", "names the judges")
    assign(sheet, waves, "wave", "tells when people answered")
    assign(sheet, replicates, "replicate", "tells apart a judge's rows for one object")
    if not (is_none(options.replicate) or is_none(options.wave)):
        _check_no_other(sheet, [k for k in at if k not in judges + replicates], unit, judges, objects)
    choose_groups(sheet, columns, people=True)
    choose_weight(sheet, free(sheet, others), combined(sheet, judges + waves) if judges else judge)


def choose_groups(sheet: Sheet, columns: list[Column], *, people: bool) -> None:
    """The background variables that the user named."""
    named = sheet.all_named(sheet.options.groups, "groups")
    for column in [column for column in columns if column.at in named and people]:
        if column.personal or column.type in ("text", "identifier"):
            text = f"names '{column.title}', which holds people's own words or details. Name another."
            raise InputError(text, option="groups")
    assign(sheet, named, "group", "named as a group")
    targets = [sheet.named(name, "targets") for name in sheet.options.targets or ()]
    assign(sheet, [k for k in targets if k not in named], "unused", "has targets for the weights")


def choose_weight(sheet: Sheet, columns: list[Column], judge: Ints) -> None:
    """The column that the user named, or that the file declares; or one with a weight's name and a mean near 1."""
    options, recipe = sheet.options, sheet.findings.recipe
    wanted = {usual.key(name) for name in options.plus("attributes", *options.plus("keep"))}
    columns = [column for column in columns if usual.key(column.title) not in wanted]
    if is_none(options.weight):
        named = sheet.find(usual.WEIGHT, among=[column.at for column in columns if column.type != "points"])
        assign(
            sheet, [k for k in named if describes(sheet.body.codes[:, k], judge)], "unused", "weights are turned off"
        )
    elif options.weight is not None:
        assign(sheet, [sheet.named(options.weight, "weight")], "weight", "named as the weight")
    elif sheet.header.weight in [column.at for column in columns]:
        assign(sheet, [sheet.header.weight or 0], "weight", "the file is weighted by it")
    else:
        evident, possible = _weights(sheet, columns, judge)
        if len(evident) > 1:
            remedies = (Remedy(f"For '{title}'", weight=title) for title in evident)
            text = f"{quoted(evident)} could each be the survey weight."
            raise InputError(text, *remedies, Remedy("For no weights", weight="none"))
        assign(sheet, sheet.at(evident), "weight", "called a weight, with a mean near 1")
        for title in [] if evident else possible[:2]:
            remedy = Remedy("If it is one", weight=title)
            recipe.say(f"'{title}' was not used as a survey weight.", remedy, severity="warning")


def _weights(sheet: Sheet, columns: list[Column], judge: Ints) -> tuple[list[str], list[str]]:
    """The evident weights; and columns that have only the name of one, or only its mean."""
    named, evident, possible = set(sheet.find(usual.WEIGHT)), [], []
    for column in columns:
        codes, fractional = (
            sheet.body.codes[:, column.at],
            column.type == "quantity" and 0 < column.low < 1 < column.high,
        )
        if (
            column.labels
            or not (column.at in named or fractional)
            or not column.low >= 0
            or not describes(codes, judge)
        ):
            continue
        mean = np.nanmean(sheet.body.texts.numbers(per_unit(codes, judge)))
        plainly = usual.matches("(?:survey|sampling)?(?:weights?|wg?t|gewicht|poids)", column.title)
        if column.at in named and 0.5 <= mean <= 2 and (column.type == "quantity" or plainly):
            evident.append(column.title)
        elif plainly or (
            column.type == "quantity" and " " not in column.title and (column.at in named or abs(mean - 1) < 0.02)
        ):
            possible.append(column.title)
    return evident, possible


def _check_no_other(sheet: Sheet, others: list[int], unit: Ints, judges: list[int], objects: list[int]) -> None:
    """Refuse to average rows that a column of unknown meaning tells apart. An answer would not do so every time."""
    recipe, sizes = sheet.findings.recipe, np.bincount(unit)
    if not (repeated := np.count_nonzero(sizes > 1)):
        return
    things, named = (
        sheet.find(*usual.OBJECT[:2], among=others),
        sheet.find(usual.OCCASION, usual.POPULATION, among=others),
    )
    for k in dict.fromkeys([*things, *named, *others]):
        likely = (k in things and not sheet.body.texts.plain[sheet.body.codes[0, k]]) or (k in named and repeated >= 4)
        if (
            not (likely or (repeated >= 8 and sheet.levels(k) <= sizes.max()))
            or parts(sheet.body.codes[:, k], unit) < 1
        ):
            continue
        name, own = sheet.titles[k], [sheet.titles[k] for k in objects if recipe.layout == "long"]
        own = [title for title in own if title not in recipe.columns("attribute")]
        remedies = [Remedy("If they are different objects", object=[*own, name])] if own else []
        if own and k in things:
            remedies += [
                Remedy(f"If '{one}' alone names the objects", object=one, replicate="none") for one in (*own, name)
            ]
        else:
            remedies.insert(
                0,
                Remedy(
                    "If they are different people with the same id", judge=[name, *(sheet.titles[k] for k in judges)]
                ),
            )
            if not recipe.columns("wave"):
                remedies.insert(0, Remedy("If they are the waves of a tracker", wave=name))
            if not recipe.columns("replicate"):
                remedies.insert(0, Remedy("If those are replicates, to be averaged", replicate=name))
        raise InputError(
            f"A judge has several rows{' for one object' if objects else ''}, which differ in '{name}'.", *remedies
        )
    if not objects:
        first, second = np.flatnonzero(unit == sizes.argmax())[:2]
        raise InputError(
            f"Rows {sheet.body.rows[first]} and {sheet.body.rows[second]} have the same '{sheet.titles[judges[-1]]}'. "
            "Delete one if it is a copy.",
            Remedy("If every row is another person", judge="none"),
            Remedy("To name a column of sessions", replicate=...),
            Remedy("To name one of waves", wave=...),
            place=sheet.place(second, judges[-1]),
        )
