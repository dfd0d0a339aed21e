"""The labels of a table's rows, whether they are people's, and which way round the table stands."""

import re

import numpy as np
import pandas as pd

from perceptmap.base import InputError, Remedy, quoted
from perceptmap.reading import vocabulary as usual
from perceptmap.reading.cells import is_number
from perceptmap.reading.options import is_none
from perceptmap.reading.questions import Column
from perceptmap.reading.questions.design import combined
from perceptmap.reading.questions.profiles import SHORT
from perceptmap.reading.sheets import Sheet
from perceptmap.reading.values.privacy import are_codes, are_full_names

from .roles import assign

_CROWD = 10  # rows of whole points, which one judge's profiles of some objects seldom reach
_THINGS = *usual.OBJECT, usual.SITE, usual.PLACE, usual.SPECIES, usual.FEATURE, usual.ATTRIBUTE
_SEQUENCED = re.compile(r"(?i:z?otu|asv)[\W_]*\d+|[ACGTN]{30,}|(?:[kd]|D_0)__.*")  # a number, a sequence or a lineage


def choose_labels(sheet: Sheet, columns: list[Column]) -> list[int]:
    """The column that names the rows, if one does. Row numbers beside it are left out."""
    options, header = sheet.options, sheet.header
    if header.platform == "mothur" and sheet.levels(0) > 1:
        cuts = (Remedy(f"For {cut}", where={sheet.titles[0]: cut}) for cut in sheet.texts(0, 8))
        raise InputError("The file holds a table for each of several labels.", *cuts)
    if options.object is not None:
        label = [] if is_none(options.object) else sheet.all_named(options.object, "object")
    else:
        label = _evident(sheet, columns) if header.label is None else [header.label]
    if label and combined(sheet, label).max() + 1 < len(sheet) and sheet.body.codes[:, label].all():
        raise _repeated(sheet, columns, label)
    if not label and repeated_ids(sheet):
        assign(sheet, [0], "unused", "ids, of which some repeat")
        sheet.findings.recipe.say(
            f"Some ids in '{sheet.titles[0]}' come twice. Each row is taken as another's.", severity="warning"
        )
    elif not label and options.object is None and sheet.find(*usual.JUDGE, among=[0]) and not header.survey:
        remedy = Remedy("If it is no variable", drop=options.plus("drop", sheet.titles[0]))
        sheet.findings.recipe.say(
            f"'{sheet.titles[0]}' repeats, so it does not label the rows.", remedy, severity="warning"
        )
    assign(sheet, label, "object", "names the rows")
    assign(sheet, [k for k in row_number_columns(sheet) if k not in label], "unused", "row numbers")
    return label


def row_number_columns(sheet: Sheet) -> list[int]:
    """The first columns, if they are what R and pandas write unasked and read back: different whole numbers."""
    found = []
    for k, name in enumerate(sheet.header.names[:3]):
        if not re.fullmatch(r"|X(?:\.\d)?|\.\.\.\d|Unnamed: 0(?:\.\d)?|rownames", name) or sheet.levels(k) < len(sheet):
            break
        steps = np.diff(values := sheet.numbers(k))
        rising = (steps == 1).all() or (len(sheet) > 7 and (steps > 0).all())
        if (values % 1 != 0).any() or (name.startswith("X") and (not rising or "Y" in sheet.titles)):
            break
        found.append(k)
    return found


def repeated_ids(sheet: Sheet) -> list[int]:
    """The first column, if it holds ids of which a few come twice, or are empty."""
    return (
        sheet.find(*usual.JUDGE, usual.SOMEONE, among=[0]) if 0.95 * len(sheet) < sheet.levels(0) < len(sheet) else []
    )


def are_people(sheet: Sheet, columns: list[Column], label: list[int]) -> bool:
    """Whether the file says that the rows are respondents: by its platform, its weight, its ids or contact details."""
    header = sheet.header
    if (
        header.survey
        or header.weight is not None
        or sheet.find(*usual.JUDGE[:2], usual.NAMED_JUDGE, usual.SOMEONE, among=label)
    ):
        return not row_number_columns(sheet) or header.survey or bool(sheet.find(usual.RESPONDENT_ID, among=label))
    if sheet.find(*_THINGS, among=label):
        return False
    ids = [k for k in sheet.find(usual.RESPONDENT_ID) if sheet.levels(k) == len(sheet)]
    ids += sheet.find(usual.JUDGE[0], among=repeated_ids(sheet))
    contacts = [c for c in columns if c.personal and not sheet.find(usual.POSTCODE, "add?ress?e?", among=[c.at])]
    return bool(ids or contacts or sheet.find(usual.TIMESTAMP, among=[c.at for c in columns if c.type == "date"]))


def choose_sides(sheet: Sheet, columns: list[Column], label: list[int], preferences: bool) -> None:
    """Whether the table is turned, and whether one of its sides is people."""
    recipe, titles = sheet.findings.recipe, set(sheet.findings.recipe.columns("answer"))
    numeric = [column for column in columns if column.title in titles and column.type in ("points", "quantity", "tick")]
    recipe.transposed = _is_turned(sheet, numeric, label, preferences)
    if recipe.transposed and (recipe.columns("weight") or recipe.columns("group")):
        raise InputError("cannot be used with weights or groups, which are columns.", option="transpose")
    rows, names = sheet.texts(label[0], 50) if label else [], [column.title for column in numeric]
    # Things have means and counts. People give whole points.
    rated = len(numeric) > 2 and sum(c.type == "points" and c.low >= 1 for c in numeric) > 0.6 * len(numeric)
    if recipe.transposed:
        recipe.people = preferences or (rated and len(names) >= _CROWD and _ask_if_people(sheet, names[:50], "columns"))
        return
    if recipe.people or preferences:
        recipe.people = True
    elif sheet.find(usual.NAME, usual.JUDGE[2], among=label):
        on_a_scale = bool(numeric) and all(column.high <= SHORT for column in numeric)
        recipe.people = (on_a_scale or are_full_names(rows)) and _ask_if_people(sheet, rows, "rows")
    elif rated and label and len(sheet) >= _CROWD and not sheet.find(*_THINGS, among=label):
        headed = bool(sheet.header.names[label[0]])
        recipe.people = (headed or are_full_names(rows)) and _ask_if_people(sheet, rows, "rows")
    if not recipe.people and rated and len(names) > max(len(sheet), 4) and are_full_names(names):
        recipe.people_in_columns = _ask_if_people(sheet, names, "columns")


def _is_turned(sheet: Sheet, numeric: list[Column], label: list[int], preferences: bool) -> bool:
    """Whether the objects are in the columns. Names that speak of people there only prompt the question."""
    recipe = sheet.findings.recipe
    if sheet.options.transpose is not None or recipe.people:
        return bool(sheet.options.transpose)
    if _are_taxa(sheet, numeric, label):
        text = "The rows are taxa, so the table was turned to have a row for each sample."
        recipe.say(text, Remedy("To keep it as it is", transpose=False))
        return True
    judges = all(usual.matches(rf"{usual.NUMBERED_JUDGE}|x?\d+", column.title) for column in numeric)
    if preferences and label and ((judges and len(numeric) > len(sheet)) or sheet.find(*usual.OBJECT, among=label)):
        raise InputError(
            f"The rows are {quoted(sheet.texts(label[0]), 3)}, which look like objects and not like people.",
            Remedy("If each column is a person", transpose=True),
            Remedy("If each row is", transpose=False),
        )
    return False


def _ask_if_people(sheet: Sheet, labels: list[str], side: str) -> bool:
    """Codes and numbers need no asking. Whether words are people's names, only the user knows."""
    if not labels or all(map(is_number, labels)) or are_codes(pd.Index(labels)):
        return bool(labels) and all(map(is_number, labels)) and not are_codes(pd.Index(labels))
    if sheet.options.keep_names is None:
        raise InputError(
            f"The labels of the {side} may be people's names, which would then be shown in the report.",
            Remedy("If they are, to number them", keep_names=False),
            Remedy("To show them", keep_names=True),
        )
    return not sheet.options.keep_names


def _evident(sheet: Sheet, columns: list[Column]) -> list[int]:
    n, index, names = len(sheet), sheet.body.index, sheet.header.names
    unique = [column for column in columns if sheet.levels(column.at) == n and column.type != "date"]
    if sheet.header.survey:
        ids = [sheet.header.respondent, *sheet.find(usual.JUDGE[1], *usual.JUDGE)]
        return [column.at for k in ids for column in unique if column.at == k][:1]
    if index is not None and (any(index.names) or not pd.api.types.is_integer_dtype(index)):
        return list(range(index.nlevels))
    first = len(row_number_columns(sheet))
    # A label that comes twice is then asked about.
    called = sheet.find(usual.OBJECT[0], usual.JUDGE[0], usual.SITE, among=[0]) and sheet.levels(0) >= max(n / 2, 2)
    if repeated_ids(sheet):
        return []
    if not first and (not names[0] or called) and sheet.levels(0):
        return [0]
    worded = [column.at for column in unique if _is_label(sheet, column)]
    if first < len(names) - 1 and any(column.at == first for column in unique):
        by_name = usual.matches(f"{usual.LABEL}|{usual.SITE}|{usual.SOMEONE}", names[first])
        values = sheet.numbers(first)
        counting = n > 4 and (np.diff(values) == 1).all() and values[0] % 100 in (0, 1)
        if first in worded or by_name or counting or re.search(r"(?i:[ _.]id)$|[a-z]I[dD]$", names[first]):
            return [first]
    whole = [column.at for column in unique if not (sheet.numbers(column.at)[:50] % 1 > 0).any()]
    return [0] if first else (sheet.find(usual.OBJECT[0], usual.FEATURE, *usual.JUDGE, among=whole) or worded)[:1]


def _is_label(sheet: Sheet, column: Column) -> bool:
    """Whether different texts are names, and not numbers, sentences or the answers that other columns have too."""
    texts = sheet.texts(column.at, 200)
    if sum(not is_number(text) or bool(re.fullmatch(r"0\d+", text)) for text in texts) <= len(texts) / 2:
        return False
    others = (sheet.texts(k, 20) for k in range(len(sheet.titles)) if k != column.at)
    if sheet.find(usual.COMMENT, usual.POSTCODE, among=[column.at]) or (
        column.labels and any({*texts} & {*own} for own in others)
    ):
        return False
    return column.at == 0 or (np.isnan(column.high) and np.median([text.count(" ") for text in texts]) < 4)


def _repeated(sheet: Sheet, columns: list[Column], label: list[int]) -> InputError:
    numbers = combined(sheet, label)
    rows = np.flatnonzero(numbers == np.bincount(numbers).argmax())[:2]
    likely = [c.at for c in columns[:12] if c.is_answer and c.at not in label and sheet.levels(c.at) <= len(sheet) / 2]
    apart = [k for k in likely if combined(sheet, [k], numbers).max() + 1 == len(sheet)][:1]
    things = sheet.find(*_THINGS, among=label) or not sheet.header.names[label[0]]
    what = f"the label '{sheet.body.texts[sheet.body.codes[rows[0], label[0]]]}'" if things else "the same label"
    return InputError(
        f"Rows {sheet.body.rows[rows[0]]} and {sheet.body.rows[rows[1]]} both have {what}. Give each its own.",
        *(
            Remedy(f"If '{sheet.titles[k]}' tells them apart", object=[sheet.titles[i] for i in [*label, k]])
            for k in apart
        ),
        Remedy("To number the rows", object="none"),
        Remedy("For another column of labels", object=...),
        place=sheet.place(rows[1], label[0]),
    )


def _are_taxa(sheet: Sheet, numeric: list[Column], label: list[int]) -> bool:
    """Whether the rows are written as sequencing pipelines write taxa. Where they only may be, that is said."""
    if len(label) != 1 or len(numeric) < max(3, len(sheet.titles) - 9):
        return False
    rows, corner = sheet.texts(label[0], 20), sheet.header.names[label[0]]
    counts = all(column.low >= 0 for column in numeric) and any(column.low == 0 for column in numeric)
    hashed = all(re.fullmatch("[0-9a-f]{32}", name) for name in rows)  # as QIIME 2 names sequences
    lineage = sheet.find("taxonomy|(?:consensus)?lineage|phylum")
    if all(map(_SEQUENCED.fullmatch, rows)) or usual.matches(usual.FEATURE, corner) or (counts and (hashed or lineage)):
        return True
    if not (counts and usual.matches(usual.SPECIES, corner)):
        return False
    stems = {re.sub(r"\d+", "#", column.title) for column in numeric}
    if len(stems) <= max(1, len(numeric) / 3) and all("#" in stem for stem in stems):  # species under coded samples
        return True
    remedy = Remedy("To map the columns", transpose=True)
    sheet.findings.recipe.say("The rows are taxa, and are read as the objects.", remedy, severity="warning")
    return False
