"""What an empty box means, and which choice is "None of these"."""

import numpy as np

from perceptmap.base import Remedy
from perceptmap.compute import Bools, Floats
from perceptmap.reading.applying.answers import tried
from perceptmap.reading.applying.blanks import exports_of
from perceptmap.reading.recipe import Use
from perceptmap.reading.sheets import Sheet

EXCLUSIVE = "it is ticked only where nothing else is, as None of these would be"


def choose_blanks(sheet: Sheet, uses: list[Use], declined: bool) -> None:
    """Where an export writes only the ticks, who was asked? Waves that write their zeros show it.

    If people could tick "None of these" for an object, and so `declined` it, one with no tick at all was not seen.
    """
    recipe, options = sheet.findings.recipe, sheet.options
    ticks = np.array([recipe.codings[use.coding or 0].kind in ("ticks", "marks") for use in uses])
    looped = all(k in sheet.header.looped for k in sheet.at(use.column for use in uses))
    in_grid = recipe.layout == "respondents"
    recipe.unseen = in_grid and (looped or declined) if options.unseen is None else options.unseen
    if not ticks.any() or recipe.layout not in ("respondents", "table"):
        return
    if not any(use.choice for use in uses) and sheet.body.codes[:, sheet.at(use.column for use in uses)].all():
        return
    values, export = tried(sheet, uses), exports_of(sheet)
    with_zeros = np.isin(export, export[(values[:, ticks] == 0).any(axis=1)])
    if with_zeros.any():
        _choose_filters(sheet, uses, values[with_zeros], ticks)
    else:
        # Nobody's ticking nothing is believable only beside people who ticked just one thing.
        ticked = (values > 0).sum(axis=1)
        recipe.silence_counts = not declined and bool(5 * (ticked == 1).sum() >= (ticked == 0).sum())
    if in_grid and not with_zeros.all():
        if recipe.unseen:
            recipe.say("Took an object with no tick as not seen.", Remedy("If everyone saw every object", unseen=False))
        else:
            remedy = Remedy("If people saw only some objects", unseen=True)
            recipe.say("Took an object with no tick as seen, with nothing ticked.", remedy)


def exclusive_choice(sheet: Sheet, uses: list[Use]) -> tuple[str, str]:
    """The last object, or else the last attribute, if it behaves as "None of these" does. The other is ""."""
    ticked = tried(sheet, uses, most_rows=3000) == 1
    objects, attributes = (np.array([getattr(use, side) for use in uses]) for side in ("object", "attribute"))
    for choices, questions in ((objects, attributes), (attributes, objects)):
        last = choices == choices[-1]
        own = np.array([ticked[:, last & (questions == name)].any(axis=1) for name in set(questions)])
        others = np.array([ticked[:, ~last & (questions == name)].sum(axis=1) for name in set(questions)])
        if len(set(choices)) > 3 and _only_alone(own, others) and not sheet.findings.keep.among([choices[-1]])[0]:
            return (choices[-1], "") if choices is objects else ("", choices[-1])
    return "", ""


def _only_alone(own: Bools, others: np.ndarray) -> bool:
    """Whether a choice is never ticked beside another, though people often tick several."""
    several = np.mean(others[others > 0] > 1) if others.any() else 0
    return bool(own.any() and not others[own].any() and (1 - several) ** own.sum() < 1e-4)


def _choose_filters(sheet: Sheet, uses: list[Use], values: Floats, ticks: Bools) -> None:
    """A tick that only some were asked, such as 'Bought it', follows another attribute, such as 'Heard of it'."""
    recipe, place = sheet.findings.recipe, {(use.object, use.attribute): k for k, use in enumerate(uses)}
    attributes = list(dict.fromkeys(use.attribute for use in uses))
    for attribute in dict.fromkeys(use.attribute for use, tick in zip(uses, ticks) if tick):
        objects = [use.object for use in uses if use.attribute == attribute]
        asked = ~np.isnan(values[:, [place[name, attribute] for name in objects]])
        if not asked.any() or asked.mean() > 0.95:
            continue
        agreement = {
            other: np.mean(asked == (values[:, [place[name, other] for name in objects]] > 0))
            for other in attributes
            if other != attribute and all((name, other) in place for name in objects)
        }
        if agreement and max(agreement.values()) > 0.99:
            recipe.asked_if[attribute] = max(agreement, key=agreement.__getitem__)
        elif sheet.options.unseen is None and recipe.layout == "respondents":
            recipe.unseen = True
