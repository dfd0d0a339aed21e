"""Reading a file by the plan that an earlier run stored, and saying what differs."""

import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from typing import Any

from perceptmap.base import InputError, Remedy, quoted
from perceptmap.base.choices import DATA_SUFFIXES
from perceptmap.reading.options import Options, called, items
from perceptmap.reading.questions.profiles import real_answers
from perceptmap.reading.recipe import Recipe
from perceptmap.reading.sheets import Sheet
from perceptmap.reading.values import scales

# These say which rows are read, how the file is opened, or what things are called, and change no recipe.
_NOT_CHOOSING = "where", "unfinished", "rename", "sheet", "encoding", "decimal", "codebook"
_AFRESH = "To read the file afresh, delete the [plan] from study.toml."


def chosen_by(options: Options) -> dict[str, str]:
    """The options that a recipe depends on, as text."""
    given = {name: value for name, value in options.given().items() if name not in _NOT_CHOOSING}
    if not isinstance(liking := given.get("liking"), str | None) or str(liking).lower().endswith(DATA_SUFFIXES):
        given["liking"] = "none"  # It comes in a file of its own.
    return {name: "|".join(items(value)) for name, value in given.items()}


def follow(sheet: Sheet, stored: Recipe) -> bool:
    """Take the stored recipe, if it was made with the same options. Otherwise it only tells which columns are new."""
    if not stored.uses:
        return False
    recipe, findings = deepcopy(stored), sheet.findings
    known = list(dict.fromkeys(use.column for use in recipe.uses))
    now = {
        name: sheet.titles[hits.argmax()]
        for name in known
        if name not in sheet.titles and (hits := called(name, sheet.titles)).any()
    }
    for use in recipe.uses:
        use.column = now.get(use.column, use.column)
    hide_new_columns(sheet, [use.column for use in recipe.uses])
    if recipe.chosen_by != chosen_by(sheet.options):
        return False
    absent = [use for use in recipe.uses if use.column not in sheet.titles]
    for use in [use for use in absent if use.role in ("judge", "object", "attribute", "weight", "wave", "replicate")]:
        without = [Remedy("To do without it", **{use.role: "none"})] if use.role not in ("object", "attribute") else []
        raise InputError(
            f"The stored plan takes '{use.column}' as the {use.role}, but the file lacks it. {_AFRESH}", *without
        )
    lost = [use for use in absent if use.role in ("answer", "liking", "just-about-right", "session", "order")]
    if 2 * sum(use.role == "answer" for use in lost) > len(recipe.with_role("answer")):
        raise InputError(
            f"The file lacks most of the stored plan's answers: {quoted(use.column for use in lost)}. {_AFRESH}"
        )
    if lost:
        findings.warn(
            f"The file lacks {quoted(dict.fromkeys(use.column for use in lost))}, which the stored plan reads."
        )
    findings.recipe = replace(recipe, uses=[use for use in recipe.uses if use not in absent])
    _tell_of_new_wording(sheet)
    _add_new_labels(sheet)
    return True


def pinned(options: Options, stored: Recipe) -> Options:
    """Where the columns are judges or objects, the next file has others. It is read in the same layout."""
    if stored.uses or stored.chosen_by != chosen_by(options):
        return options
    if stored.layout == "objects":
        return replace(options, layout="objects", kind=stored.kind)
    return replace(options, transpose=stored.transposed) if stored.layout == "table" else options


def hide_new_columns(sheet: Sheet, known: list[str]) -> None:
    """A column that the plan does not know joins no analysis, unless the user names it."""
    options, titles = sheet.options, set(known)
    named = [*options.plus("keep", *options.plus("attributes", *options.plus("groups"))), *(options.where or ())]
    named += options.targets or ()
    roles = options.weight, options.wave, options.replicate, options.order, options.liking
    named += [name for name in roles if isinstance(name, str)]
    new = {k for k, title in enumerate(sheet.titles) if title not in titles} - {sheet.called(name) for name in named}
    sheet.findings.hidden = new
    if names := [sheet.titles[k] for k in sorted(new)]:
        remedy = Remedy("To use what is new", keep=options.plus("keep", *names))
        sheet.findings.warn(
            f"The file has {quoted(names)}, which the stored plan does not know. That is not used.", remedy
        )


def options_of_version2(plan: dict[str, Any], options: Options) -> Iterator[Options]:
    """A plan of format version 2 was only a record of each column's role. These options repeat it, the likeliest first.

    It did not record which side of a grid holds the objects, nor whether a table was turned; its counts tell.
    """
    roles: dict[str, list[str]] = {}
    for group in plan.get("columns", []):
        roles.setdefault(group["role"], []).extend(group["names"])
    layout, answers = plan.get("layout"), roles.get("answer", [])
    told: dict[str, Any] = {}
    if layout in ("long", "respondents", "pairs", "table"):
        of_table = layout == "table"
        names = ["object", "weight"] if of_table else ["judge", "weight", "wave", "replicate"]
        told = {name: roles.get(name) or "none" for name in names}
        told |= {name: told[name][0] for name in ("weight", "replicate") if isinstance(told.get(name), list)}
        told |= {"liking": "none"} if not of_table and "liking" not in roles and len(answers) > 1 else {}
    if layout == "long":
        told |= {"object": roles.get("object"), "liking": next(iter(roles.get("liking", [])), told.get("liking"))}
    if layout in ("long", "table") and "attribute" not in roles:
        told["attributes"] = answers
    if layout == "respondents":
        told["question"] = answers + roles.get("ideal", []) + roles.get("none", [])
    codes = [code for code in plan.get("missing", {}) if re.fullmatch(r"-?\d+", code)]
    more: dict[str, Any] = {
        "drop": options.plus("drop", *totals_of_version2(plan)) or None,
        "missing": options.plus("missing", *codes) or None,
    }
    options = replace(options, **{name: value for name, value in told.items() if getattr(options, name) is None} | more)
    if layout == "respondents":
        options = replace(options, question=told["question"])
    yield options
    if layout == "respondents" and options.grid_objects is None:
        yield from (replace(options, grid_objects=side) for side in ("blocks", "rows"))
    if layout == "table":
        options = replace(
            options, keep_names=options.keep_names or not re.search("(?i)name", " ".join(roles.get("object", [])))
        )
        yield from (
            replace(options, transpose=turned) for turned in (False, True) if options.transpose in (None, turned)
        )
    if layout in ("matrix", "matrices", "pairs") and options.similarity is None:
        yield replace(options, similarity=False)


def totals_of_version2(plan: dict[str, Any]) -> list[str]:
    """The labels of the rows that were left out as totals, which its reasons quote."""
    reasons = [why for why in plan.get("rows_left_out", {}) if why.startswith("totals or")]
    return [name for why in reasons for name in re.findall("'(.+?)'(?=[,) ])", why)]


def _tell_of_new_wording(sheet: Sheet) -> None:
    uses = [use for use in sheet.findings.recipe.uses if use.wording]
    changed = [
        use for use, k in zip(uses, sheet.at(use.column for use in uses)) if sheet.header.wording[k] != use.wording
    ]
    if changed:
        names = quoted(dict.fromkeys(use.column for use in changed))
        sheet.findings.warn(
            f"The wording of {names} differs from that in the stored plan. Check that the same was asked."
        )


def _add_new_labels(sheet: Sheet) -> None:
    """A point of the scale that nobody used last time is added, if the stored labels keep their numbers beside it."""
    recipe = sheet.findings.recipe
    for number, coding in enumerate(recipe.codings):
        if coding.kind not in ("ratings", "ticks") or not coding.labels or coding.others is not None:
            continue
        used = sheet.body.counts(sheet.body.codes[:, sheet.at(u.column for u in recipe.uses if u.coding == number)])[0]
        texts = sheet.body.texts[used[~sheet.body.texts.plain[used]][:100]].tolist()
        words = {answer.word for answer in real_answers(texts, sheet.options).values()}
        new = sorted(word for word in words if not called(word, coding.labels).any())
        fits = [points for _, points in scales.fits([*coding.labels, *new])] if new else []
        if agreeing := [points for points in fits if all(points[w] == value for w, value in coding.labels.items())]:
            coding.labels = dict(sorted(((w, float(k)) for w, k in agreeing[0].items()), key=lambda label: label[1]))
            sheet.findings.change(f"Added {quoted(new)} to the scale of the stored plan.")
