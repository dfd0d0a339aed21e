"""The parts of a panel's answers: what is mapped, and beside it liking, just-about-right scales and the ideal."""

import re
from collections import defaultdict

import numpy as np

from perceptmap.base import InputError, Remedy, quoted
from perceptmap.reading import vocabulary as usual
from perceptmap.reading.applying.answers import tried
from perceptmap.reading.options import called, is_none, items
from perceptmap.reading.questions import Item
from perceptmap.reading.questions.stacked import is_just_about_right
from perceptmap.reading.recipe import Role, Use
from perceptmap.reading.sheets import Sheet

from .coding import choose_codings
from .liking import by_attribute, choose_liking, peak_in_the_middle
from .roles import assign_items, dropped_columns
from .ticks import EXCLUSIVE, choose_blanks, exclusive_choice

_IDEAL_KIND = re.compile(r"(?i:(?:my|your) ideal .+)|(?:The )?[Ii]deal [a-z]+")  # Ideal coffee, but not Ideal Standard
_NOTHING = f"{usual.NONE_OF_THESE}|{usual.NONE}"


def choose_answers(sheet: Sheet, mapped: list[Item], beside: list[Item], spare: list[Item], objects: list[str]) -> None:
    """`mapped` is the chosen question, and `beside` others about the same `objects`. `spare` enter only if named."""
    recipe = sheet.findings.recipe
    mapped, beside = with_named_items(sheet, mapped, beside, spare)
    _choose_objects(sheet, objects)
    liking, fellows = choose_liking(
        sheet, mapped, beside + (_without(spare, mapped + beside) if sheet.options.liking else [])
    )
    mapped = _without(mapped, liking + fellows)
    if liking and not mapped:  # Liking alone.
        name = liking[0].attribute if usual.matches(usual.LIKING, liking[0].attribute) else "Liking"
        uses = _coded(sheet, liking, "answer", "liking")
        choose_reversed(sheet, uses)
        for use in uses:
            use.attribute = name
        recipe.kind = sheet.options.kind or "ratings"
        return
    none = _none_of_these(sheet, mapped)
    about_right = _about_right(sheet, mapped, _without(beside, liking + fellows))
    if len(by_attribute(others := _without(mapped, none + about_right))) > 1 and not sheet.options.attributes:
        mapped = others
    uses = _coded(sheet, _without(mapped, none), "answer", "ratings")
    assign_items(sheet, none, "none", "an answer, but no attribute")
    _coded(sheet, _without(about_right, mapped), "just-about-right", "best in the middle", beside=True)
    scores = _coded(
        sheet, liking, "liking", "named as liking" if sheet.options.liking else "called liking", beside=True
    )
    if liking:
        text = f"Took '{liking[0].attribute}' as liking, which does not shape the map."
        recipe.say(text, Remedy("If it is not", liking="none"))
        if "liking" not in usual.key(liking[0].attribute):
            recipe.say(f"Liking: '{liking[0].attribute}'.", severity="scope")
    recipe.just_about_right = [name for name in by_attribute(about_right) if name in by_attribute(mapped)]
    choose_reversed(sheet, recipe.with_role("answer", "liking", "just-about-right"))
    _choose_kind(sheet, uses)
    if recipe.kind == "checks":
        _without_exclusive_choice(sheet, uses)
    elif scores and not about_right and sheet.options.just_about_right is None and not recipe.columns("attribute"):
        _by_their_peak(sheet, uses, scores)
    choose_blanks(sheet, recipe.with_role("answer"), bool(recipe.with_role("none")))


def with_named_items(
    sheet: Sheet, mapped: list[Item], beside: list[Item], spare: list[Item]
) -> tuple[list[Item], list[Item]]:
    """What is mapped and what is beside it, after the options `attributes`, `keep` and `drop`."""
    findings, every = sheet.findings, by_attribute(list(dict.fromkeys(mapped + beside + spare)))
    titles = [own[0].column.title for own in every.values()]
    if asked := items(sheet.options.attributes, [*every, *titles]):
        hits = [own if (own := called(name, every)).any() else called(name, titles) for name in asked]
        if absent := [name for name, own in zip(asked, hits) if not own.any()]:
            raise InputError(
                f"names no attribute {quoted(absent)}. There are {quoted(every, 30)}.", option="attributes"
            )
        chosen = [item for name in dict.fromkeys(list(every)[own.argmax()] for own in hits) for item in every[name]]
        mapped, beside = chosen, _without(mapped + beside, chosen)
    elif sheet.options.keep:
        kept = findings.keep.among(every) | findings.keep.among(titles)
        chosen = [item for own, hit in zip(every.values(), kept) if hit for item in own]
        mapped = sorted(mapped + _without(chosen, mapped), key=lambda item: item.column.at)
        beside = _without(beside, mapped)
    if not sheet.options.drop:
        return mapped, beside
    names, columns = {name for name, hit in zip(every, findings.drop.among(every)) if hit}, dropped_columns(sheet)
    dropped = [item for item in mapped + beside if item.attribute in names or item.column.at in columns]
    if not _without(mapped, dropped):
        raise InputError(f"leaves nothing: it names all of {quoted(by_attribute(mapped))}.", option="drop")
    if dropped:
        assign_items(sheet, dropped, "unused", "dropped on request")
        shown = dict.fromkeys(item.attribute if item.attribute in names else item.column.title for item in dropped)
        findings.recipe.say(f"Left out {quoted(shown)}: dropped on request.")
    return _without(mapped, dropped), _without(beside, dropped)


def choose_reversed(sheet: Sheet, uses: list[Use]) -> None:
    """Turn the scales that the user named, end for end."""
    recipe = sheet.findings.recipe
    for name in [] if is_none(sheet.options.reverse) else items(sheet.options.reverse, [use.attribute for use in uses]):
        hits = called(name, [use.attribute for use in uses]) | called(name, [use.column for use in uses])
        if not hits.any() and name.casefold() == "liking":
            hits = np.array([use.role == "liking" or use.reason == "liking" for use in uses])
        if not (own := [use for use, hit in zip(uses, hits) if hit and use.coding is not None]):
            raise InputError(f"names no scale that is read: '{name}'.", option="reverse")
        coding = recipe.codings[own[0].coding or 0]
        values = tried(sheet, [use for use in uses if (use.coding, use.role) == (own[0].coding, own[0].role)])
        values = np.append(values, list(coding.labels.values()))
        low, high = coding.span or (min(np.floor(np.nanmin(values)), 1), np.ceil(np.nanmax(values)))
        for use in own:
            use.reversed_from = float(low + high)
        text = f"Reversed '{own[0].attribute}': {low:g} became {high:g}, and {high:g} became {low:g}."
        recipe.say(text)


def _without(answers: list[Item], others: list[Item]) -> list[Item]:
    unwanted = {item.column for item in others}
    return [item for item in answers if item.column not in unwanted]


def _coded(sheet: Sheet, answers: list[Item], role: Role, reason: str, *, beside: bool = False) -> list[Use]:
    uses = assign_items(sheet, answers, role, reason)
    choose_codings(sheet, uses, [item.column for item in answers], beside=beside)
    return uses


def _choose_objects(sheet: Sheet, objects: list[str]) -> None:
    """An ideal and "None of these" are answers, but no competitors. Among samples, a plain None may be the control."""
    recipe, options = sheet.findings.recipe, sheet.options
    nothing = _NOTHING if recipe.layout == "respondents" else usual.NONE_OF_THESE
    for name, kept in zip(objects, sheet.findings.keep.among(objects)):
        if usual.matches(nothing, name) and not kept:
            recipe.left_out[name] = "an answer, but no object"
            recipe.say(f"Left '{name}' out of the map.", Remedy("To map it", keep=options.plus("keep", name)))
    if options.ideal is None:
        ideal = [name for name in objects if usual.matches(usual.IDEAL, name) or _IDEAL_KIND.fullmatch(name)]
    else:
        ideal = [
            name for name, hit in zip(objects, called(options.ideal, objects)) if hit and not is_none(options.ideal)
        ]
        if not ideal and not is_none(options.ideal):
            raise InputError(f"names no object: '{options.ideal}'. There are {quoted(objects, 30)}.", option="ideal")
    if ideal:
        recipe.ideal = ideal[0]
        text = f"Took '{ideal[0]}' as each judge's ideal, which does not shape the map."
        recipe.say(text, Remedy("If it is a real object", ideal="none"))


def _none_of_these(sheet: Sheet, mapped: list[Item]) -> list[Item]:
    attributes = by_attribute(mapped)
    names = [
        name
        for name, kept in zip(attributes, sheet.findings.keep.among(attributes))
        if usual.matches(_NOTHING, name.rpartition("_")[2]) and not kept and not sheet.options.attributes
        if all(item.column.type in ("tick", "empty") for item in attributes[name])
    ]
    if not names or len(names) == len(attributes):
        return []
    remedy = Remedy("To map it", keep=sheet.options.plus("keep", *names))
    sheet.findings.recipe.say(f"Left out {quoted(names)}: an answer, but no attribute.", remedy)
    return [item for name in names for item in attributes[name]]


def _without_exclusive_choice(sheet: Sheet, uses: list[Use]) -> None:
    recipe = sheet.findings.recipe
    if recipe.left_out or recipe.with_role("none", "attribute") or sheet.options.attributes:
        return
    thing, attribute = exclusive_choice(sheet, uses)
    if thing:
        recipe.left_out[str(thing)] = EXCLUSIVE
    for use in [use for use in uses if use.attribute == attribute]:
        use.role, use.reason = "none", EXCLUSIVE
    if name := str(thing or attribute):
        recipe.say(f"Left out '{name}': {EXCLUSIVE}.", Remedy("To map it", keep=sheet.options.plus("keep", name)))


def _about_right(sheet: Sheet, mapped: list[Item], beside: list[Item]) -> list[Item]:
    """The scales that the user named, or whose labels or names say that they are best in the middle."""
    attributes = by_attribute(mapped + beside)
    asked = items(sheet.options.just_about_right, attributes)
    if asked in (["all"], ["none"]):
        return mapped if asked == ["all"] else []
    if absent := [name for name in asked if not called(name, attributes).any()]:
        raise InputError(f"names {quoted(absent)}, which the panel lacks.", option="just_about_right")
    names = [list(attributes)[called(name, attributes).argmax()] for name in asked]
    if not asked and (names := [name for name, own in attributes.items() if any(map(is_just_about_right, own))]):
        _say_about_right(sheet, names)
    return [item for name in names for item in attributes[name]]


def _by_their_peak(sheet: Sheet, uses: list[Use], liking: list[Use]) -> None:
    if not (names := peak_in_the_middle(sheet, uses, liking)):
        return
    _say_about_right(sheet, names)
    if len({use.attribute for use in uses}) - len(names) < 2 or sheet.options.attributes:
        sheet.findings.recipe.just_about_right = names
        return
    for use in [use for use in uses if use.attribute in names]:
        use.role, use.reason = "just-about-right", "best in the middle"


def _say_about_right(sheet: Sheet, names: list[str]) -> None:
    remedy = Remedy("If they are not", just_about_right="none")
    sheet.findings.recipe.say(f"Took {quoted(names)} as just-about-right scales.", remedy)


def _choose_kind(sheet: Sheet, uses: list[Use]) -> None:
    """Ticks, or ratings. If most attributes were used by few of the judges, each has their own."""
    recipe = sheet.findings.recipe
    ticks = all(recipe.codings[use.coding or 0].kind in ("ticks", "marks") for use in uses)
    recipe.kind = sheet.options.kind or ("checks" if ticks else "ratings")
    for use in uses if ticks else []:
        use.reason = "ticks"
    if ticks or sheet.options.kind or recipe.layout == "respondents" or not recipe.columns("judge"):
        return
    judge, users = sheet.body.codes[:, sheet.at(recipe.columns("judge"))[-1]], defaultdict(int)
    for names in sheet.at(recipe.columns("attribute")):
        for code in sheet.body.counts_in(names)[0]:
            users[code] = len(np.unique(judge[sheet.body.codes[:, names] == code]))
    for k in [] if users else sheet.at(use.column for use in uses):
        if sheet.body.counts_in(k)[1].sum() < len(sheet) / 2:
            users[k] = len(np.unique(judge[sheet.body.codes[:, k] > 0]))
    judges = sheet.levels(sheet.at(recipe.columns("judge"))[-1])
    if 1 < judges < len(sheet) and sum(count <= max(1, judges / 3) for count in users.values()) >= len(uses) / 2:
        recipe.kind = "free-choice"
