"""The labels of a table's rows."""

import re

import numpy as np
import pandas as pd

from ...base import InputError, Remedy
from .. import vocabulary as usual
from ..cells import Sheet, is_number
from ..options import Options, is_none
from .labels import joined_labels
from .privacy import declared_ids, has_contacts, is_free_text, numbered, shown_labels
from .times import is_date


def label_columns(sheet: Sheet, options: Options) -> list[int]:
    """The column that names the rows, if one does. Row numbers beside it, and a format's own columns, are left out."""
    mothur = usual.matches("labelgroupnum[a-z]+", "".join(sheet.names[:3]))
    if mothur and sheet.levels(0) > 1:
        cuts = (Remedy(f"For {cut}", where={sheet.title(0): cut}) for cut in sheet.texts(0, 8))
        raise InputError("The file holds a table for each of several labels.", *cuts)
    if options.object is not None:
        label = [] if is_none(options.object) else sheet.all_named(options.object, "object")
    else:
        label = [1] if mothur else _evident(sheet)
    sheet.assign(label, "object", "names the rows")
    if mothur:
        sheet.leave_out([k for k in (0, 2) if k in sheet.free()], "mothur's bookkeeping", quietly=True)
    sheet.leave_out(row_number_columns(sheet), "row numbers", quietly=True)
    return label


def row_labels(sheet: Sheet, label: list[int], options: Options, people: bool) -> pd.Index:
    """One for each row. People's are kept only if they are codes."""
    if not label:
        if (
            sheet.body.index is not None
            and pd.api.types.is_integer_dtype(sheet.body.index)
            and sheet.body.index.is_unique
        ):
            return sheet.body.index if len(sheet) == len(sheet.body.index) else sheet.body.index[sheet.body.rows]
        sheet.found.detail(
            "No column holds labels, so the rows are numbered from 1.", Remedy("To name one", object=...)
        )
        return numbered(len(sheet)).rename("object")
    for k in [k for k in label if len(label) == 1 and not sheet.body.codes[:, k].all()]:
        place = sheet.place(int(sheet.body.codes[:, k].argmin()), k)
        raise InputError(
            f"The cell in row {place.row}, column '{place.column}' is empty. Every row needs a label.",
            Remedy("To number the rows", object="none"),
            place=place,
        )
    numbers, labels = joined_labels(sheet, label)
    if len(labels) < len(numbers):
        raise _repeated(
            sheet,
            label,
            numbers,
            "the same label" if people else f"the label '{labels[int(np.bincount(numbers).argmax())]}'",
        )
    name = " ".join(sheet.names[k] for k in label) or "object"
    if people or has_contacts(map(str, labels[:200])):
        shown = shown_labels(labels, options, sheet.found, declared_ids(sheet, label))
        return shown.rename(name if shown is labels else "object")
    index = sheet.body.index
    if (
        index is not None
        and label == [0]
        and index.nlevels == 1
        and index[sheet.body.rows].astype(str).equals(labels.astype(str))
    ):
        return index[sheet.body.rows]  # with its own type
    return labels.rename(name)


def _evident(sheet: Sheet) -> list[int]:
    n, index = len(sheet), sheet.body.index
    if sheet.export not in ("", "SPSS"):
        return [k for k in sheet.find(usual.JUDGE[1], *usual.JUDGE)[:1] if sheet.levels(k) == n]
    if index is not None and (any(index.names) or not pd.api.types.is_integer_dtype(index)):
        return list(range(index.nlevels))
    if sheet.find(*usual.OBJECT, *usual.JUDGE, among=[0]):
        return [0]
    free = sheet.free()
    named = [
        k
        for k in sheet.find(usual.OBJECT[0], usual.FEATURE, *usual.JUDGE)
        if sheet.levels(k) == n and _worded_or_whole(sheet, k)
    ]
    if (skipped := len(row_number_columns(sheet))) or not sheet.names[0]:
        k = min(skipped, len(sheet.names) - 1)
        beside = len(free) > k + 1 and sheet.levels(k) == n
        labels = (
            k in named or not is_number(sheet.body.line(0)[k]) or sheet.find(usual.SITE, among=[k]) or _counts(sheet, k)
        )
        return [k] if beside and labels else [0]
    if named:
        return named[:1]
    first = sheet.texts(0, 200)
    worded = sum(not is_number(text) or bool(re.fullmatch(r"0\d+", text)) for text in first) > len(first) / 2
    by_name = usual.matches(usual.LABEL, sheet.names[0]) or re.search(r"(?i:[ _.]id)$|[a-z]I[dD]$", sheet.names[0])
    if (
        0 in free
        and sheet.levels(0) > (n / 2 if index is None else n - 1)
        and (worded or _counts(sheet, 0) or by_name)
        and not sheet.find(usual.TIMESTAMP, usual.COMMENT, among=[0])
    ):
        return [0]
    line, aside = sheet.body.line(0), sheet.find(usual.COMMENT, usual.BOOKKEEPING, usual.POSTCODE)
    unique = (
        k for k in free if k not in aside and not (is_number(line[k]) or is_date(line[k])) and sheet.levels(k) == n
    )
    return [k for k in unique if np.median([text.count(" ") for text in sheet.texts(k, 50)]) < 4][:1]


def _worded_or_whole(sheet: Sheet, column: int) -> bool:
    return not (sheet.body.texts.numbers(sheet.body.codes[:50, column]) % 1 > 0).any()


def row_number_columns(sheet: Sheet) -> list[int]:
    """The first columns, if they are what R and pandas write unasked and read back: different whole numbers."""
    found = []
    for k, name in enumerate(sheet.names[:3]):
        if not re.fullmatch(r"|X(?:\.\d)?|\.\.\.\d|Unnamed: 0(?:\.\d)?", name) or sheet.levels(k) < len(sheet):
            break
        if name == "X" and "Y" in sheet.names:  # a coordinate
            break
        values = sheet.body.texts.numbers(sheet.body.codes[:, k])
        rising = (np.diff(values) == 1).all() or (len(sheet) > 7 and (np.diff(values) > 0).all())
        if (values % 1 != 0).any() or not (rising or not name.startswith("X")):
            break
        found.append(k)
    return [k for k in found if k not in sheet.found.roles]


def _counts(sheet: Sheet, column: int) -> bool:
    """Whether a column counts through the rows, from any start."""
    return len(sheet) > 4 and bool((np.diff(sheet.body.texts.numbers(sheet.body.codes[:, column])) == 1).all())


def _repeated(sheet: Sheet, label: list[int], numbers: np.ndarray, what: str) -> InputError:
    rows = np.flatnonzero(numbers == np.bincount(numbers).argmax())[:2]
    likely = [k for k in sheet.free()[:10] if not is_free_text(sheet, k) and sheet.levels(k) <= len(sheet) / 2]
    apart = [k for k in likely if not pd.MultiIndex.from_arrays([numbers, sheet.body.codes[:, k]]).has_duplicates][:1]
    return InputError(
        f"Rows {sheet.body.rows[rows[0]]} and {sheet.body.rows[rows[1]]} both have {what}. Give each its own.",
        *(Remedy(f"If '{sheet.title(k)}' tells them apart", object=[*map(sheet.title, [*label, k])]) for k in apart),
        Remedy("To number the rows", object="none"),
        Remedy("For another column of labels", object=...),
        place=sheet.place(rows[1], label[0]),
    )
