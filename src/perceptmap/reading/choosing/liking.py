"""Which rating is the liking, which way it runs, and which scales are best in the middle."""

from collections import defaultdict

import numpy as np
import pandas as pd

from perceptmap.base import InputError, Remedy, quoted
from perceptmap.compute import Floats
from perceptmap.reading import vocabulary as usual
from perceptmap.reading.applying.answers import tried
from perceptmap.reading.options import called, is_none, items
from perceptmap.reading.questions import Item
from perceptmap.reading.questions.question import likings
from perceptmap.reading.recipe import Use
from perceptmap.reading.sheets import Sheet

from .question import has_number

_WITH_A_MIDDLE = (1, 5), (-2, 2), (0, 4), (1, 3), (-1, 1), (0, 2), (1, 7), (-3, 3), (0, 6), (1, 9), (-4, 4)


def by_attribute(answers: list[Item]) -> dict[str, list[Item]]:
    """In a grid, an attribute has a column for each object."""
    found = defaultdict(list)
    for item in answers:
        found[item.attribute].append(item)
    return found


def choose_liking(sheet: Sheet, mapped: list[Item], beside: list[Item]) -> tuple[list[Item], list[Item]]:
    """The liking; and its fellows, such as the liking of the colour, which describe nothing either."""
    options, recipe = sheet.options, sheet.findings.recipe
    if is_none(options.liking):
        return [], []
    attributes, describing = by_attribute(mapped + beside), by_attribute(mapped)
    wanted = {*map(usual.key, items(options.attributes, attributes))} if len(describing) > 1 else set()
    names = [name for name, kept in zip(attributes, sheet.findings.keep.among(attributes)) if not kept]
    names = [name for name in names if usual.key(name) not in wanted]
    fellows = [name for name in by_attribute(likings(mapped + beside)) if name in names]
    verdicts = [name for name in names if usual.matches(usual.VERDICT, name) and attributes[name][0].column.is_rating]
    if options.liking is not None:
        name = _named(sheet, attributes)
    elif candidates := fellows or [name for name in verdicts if name not in describing and "overall" in name.lower()]:
        overall = [name for name in candidates if usual.matches(usual.VERDICT, name)] or candidates
        overall = [name for name in candidates if [name] == list(describing)] or overall
        if len(overall) > 1:
            which = _which(sheet, {name: attributes[name] for name in overall})
            if options.question is None or set(overall) & set(describing):
                raise which
            recipe.say(f"{which.text} None is used.", *which.remedies[:-1], severity="warning")
            return [], []
        name = overall[0]
    else:
        for name in verdicts[:1] if len(verdicts) == 1 and len(attributes) > 1 and not options.attributes else []:
            text = f"'{name}' is mapped as an attribute." if name in describing else f"'{name}' is not used."
            recipe.say(text, Remedy("If it is liking", liking=name), severity="warning")
        return [], []
    fellows = [other for other in fellows if other != name]
    if options.reverse is None and _opposes(sheet, attributes[name], [attributes[other] for other in fellows]):
        raise InputError(
            f"'{name}' falls where {quoted(fellows)} rise, so one of them is coded backwards.",
            Remedy("If its lowest score is the best", reverse=[name]),
            Remedy("If its highest is", reverse="none"),
        )
    return attributes[name], [item for other in fellows for item in attributes[other]]


def peak_in_the_middle(sheet: Sheet, uses: list[Use], liking: list[Use]) -> list[str]:
    """The attributes on one scale with a middle point, if liking is highest there and falls away on both sides.

    That is what sets just-about-right scales apart from intensities, some of which please the more the stronger.
    """
    scores = dict(zip((use.object for use in liking), tried(sheet, liking, most_rows=5000).T))
    uses = [use for use in uses if use.object in scores]
    stacked: dict[str, list[Floats]] = defaultdict(list)
    for use, values in zip(uses, tried(sheet, uses, most_rows=5000).T):
        given = ~np.isnan(values) & ~np.isnan(scores[use.object])
        stacked[use.attribute].append(np.array([values[given], scores[use.object][given]]))
    pairs = {name: own for name, parts in stacked.items() if (own := np.hstack(parts)).size and not (own[0] % 1).any()}
    found: list[str] = []
    for low, high in _WITH_A_MIDDLE:
        on_it = [
            name for name, own in pairs.items() if name not in found and low <= own[0].min() <= own[0].max() <= high
        ]
        # One end may have gone unused, but then the answers are not those of a shorter scale.
        used = on_it and np.ptp(np.hstack([pairs[name][0] for name in on_it])) >= max(2, high - low - 1)
        if used and _peaks_at((low + high) / 2, [pairs[name] for name in on_it]):
            found += on_it
    return found


def _named(sheet: Sheet, attributes: dict[str, list[Item]]) -> str:
    asked = sheet.options.liking
    for hits in (
        called(asked, attributes),
        [called(asked, [item.column.title for item in own]).any() for own in attributes.values()],
        [has_number(sheet, own[0], asked) for own in attributes.values()],
        [usual.key(asked) in usual.key(name) for name in attributes],
    ):
        if np.count_nonzero(hits) == 1:
            return list(attributes)[int(np.argmax(hits))]
    raise InputError(f"names no one column or file: '{asked}'. There are {quoted(attributes, 30)}.", option="liking")


def _which(sheet: Sheet, candidates: dict[str, list[Item]]) -> InputError:
    remedies = []
    for name, own in list(candidates.items())[:8]:
        others = [items for other, items in candidates.items() if other != name]
        if len(others) > 1 and _opposes(sheet, own, others):
            remedies.append(Remedy(f"For '{name}', which runs against the others", liking=name, reverse=[name]))
        else:
            remedies.append(Remedy(f"For '{name}'", liking=name))
    return InputError(f"{quoted(candidates)} could each be the liking.", *remedies, Remedy("For none", liking="none"))


def _opposes(sheet: Sheet, liking: list[Item], fellows: list[list[Item]]) -> bool:
    """Whether a liking correlates negatively with most of its fellows, by more than three standard errors."""

    def scores(own: list[Item]) -> pd.Series:
        return pd.concat({item.object: pd.Series(sheet.numbers(item.column.at)) for item in own})

    first, against = scores(liking), []
    for fellow in fellows:
        both = pd.concat([first, scores(fellow)], axis=1).dropna().rank()
        against.append(both.corr().to_numpy()[0, 1] * np.sqrt(len(both)) < -3)
    return sum(against) > len(against) / 2


def _peaks_at(point: float, pairs: list[Floats]) -> bool:
    drops = []
    for values, scores in pairs:
        middle = scores[values == point]
        for side in (values < point, values > point):
            if min(side.sum(), len(middle)) >= 8:
                error = scores.std() * np.sqrt(1 / side.sum() + 1 / len(middle)) or np.inf
                drops.append((middle.mean() - scores[side].mean()) / error)
    t = np.array(drops)
    return bool(len(t) > max(len(pairs), 2) and t.min() > -2 and t.sum() / np.sqrt(len(t)) > 4)
