"""Who answered: their labels, weights and groups, and the rows that are not real answers."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...base import InputError, quoted
from ...compute import Bools, Ints
from .. import vocabulary as usual
from ..cells import Sheet
from ..options import Options, items
from ..values import Block, measurements, numerals
from .waves import in_time_order, judges_by_wave

_NOT_REAL = r"(?:1|2|8|9|12|17)(?: = .*)?|.*(?:preview|test|spam|vorschau|aperçu|vista previa).*"
_UNFINISHED = r"0(?: = .*)?|false|falsch|faux|falso|onwaar|no"
_CONTACT = re.compile(r"\w@\w|^\d{1,3}(?:\.\d{1,3}){3}$", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class People:
    """The judge of each row of a sheet, what is known of each judge, and the columns that told."""

    of_row: Ints
    labels: pd.Index
    weights: pd.Series | None = None
    groups: pd.DataFrame | None = None
    columns: frozenset[int] = frozenset()
    waves: pd.DataFrame | None = None


def real_responses(sheet: Sheet, options: Options) -> Sheet:
    """Without a survey platform's previews, tests and unfinished responses."""
    if sheet.export != "Qualtrics" and not sheet.find("responseid"):
        return sheet
    for column in sheet.find("status|distributionchannel"):
        sheet = sheet.without(holds(sheet, column, _NOT_REAL), "previews, tests and spam")
    for column in [] if options.unfinished else sheet.find("finished"):
        sheet = sheet.without(holds(sheet, column, _UNFINISHED), "unfinished responses (--unfinished keeps them)")
    return sheet


def holds(sheet: Sheet, column: int, pattern: str) -> Bools:
    """The rows whose cell in a column matches a pattern, in any case."""
    codes, match = sheet.body.codes[:, column], re.compile(pattern, re.IGNORECASE).fullmatch
    return np.isin(codes, [k for k in sheet.body.counts(codes)[0].tolist() if match(sheet.body.texts[k])])


def required_labels(sheet: Sheet, column: int, within: int | None = None) -> tuple[Ints, pd.Index]:
    """The labels of a column in which every row needs one.

    A label that stands once above its rows is carried down. Spellings that differ only in case or a full stop are
    one label, unless both occur with the same label of the column `within`.
    """
    numbers, labels = sheet.labels(column)
    if (empty := numbers < 0).any():
        if empty[0] or len(labels) < (~empty).sum() or empty.mean() < 0.5:
            raise InputError(f"The cell in {sheet.place(int(empty.argmax()), column)} is empty. Every row needs it.")
        numbers = np.maximum.accumulate(numbers)
        sheet.notes.append(f"Carried each label in '{sheet.title(column)}' down over the empty cells below it.")
    merged, spellings = pd.factorize(
        np.array(
            [unicodedata.normalize("NFKC", str(label)).casefold().rstrip(".") for label in labels.tolist()],
            dtype=object,
        )
    )
    if within is not None and len(spellings) < len(labels):
        other = sheet.body.codes[:, within].astype(np.int64) * len(labels)
        if len(np.unique(other + merged[numbers])) == len(np.unique(other + numbers)):
            sheet.notes.append(
                f"Took labels in '{sheet.title(column)}' that differ only in case or a full stop to be the same."
            )
            commonest = pd.Series(np.bincount(numbers)).groupby(merged).idxmax()
            return merged[numbers], labels[commonest.to_numpy()]
    return numbers, labels


def is_personal(sheet: Sheet, column: int) -> bool:
    """Whether a column tells who or where a respondent is."""
    return bool(sheet.find(usual.PERSONAL_IN_SURVEYS, among=[column])) or has_contacts(sheet, column)


def has_contacts(sheet: Sheet, column: int) -> bool:
    """Whether a column holds an e-mail or IP address."""
    text = "\n".join(sheet.texts(column))
    return ("@" in text or "." in text) and _CONTACT.search(text) is not None


def numbered(count: int) -> pd.Index:
    """Labels for what has none."""
    return pd.Index([str(k + 1) for k in range(count)])


def find_people(sheet: Sheet, column: int | None, options: Options, within: int | None = None) -> People:
    """The judges named in a column; with no column, one for each row."""
    of_row: Ints
    if column is None:
        of_row, labels = np.arange(len(sheet)), numbered(len(sheet))
        sheet.notes.append("No column identifies the respondents, so they are numbered from 1 in the file's order.")
    else:
        of_row, labels = required_labels(sheet, column, within)
        if is_personal(sheet, column):
            labels = numbered(len(labels))
            sheet.notes.append(f"'{sheet.title(column)}' is personal, so the judges are numbered in the file's order.")
    waves, wave = None, None if options.wave == "none" else sheet.column(options.wave, "--wave", usual.WAVE)
    if wave is not None and len((found := required_labels(sheet, wave))[1]) > 1:
        of_row, pairs = pd.factorize(of_row * len(found[1]) + found[0])
        order = found[1][in_time_order(found[1].astype(str).tolist())]
        waves = judges_by_wave(labels[pairs // len(order)], pd.Categorical(found[1][pairs % len(order)], order, True))
        labels = waves.index
    groups = {}
    for name in items(options.groups, sheet.names):
        k = sheet.named(name, "--groups")
        if sheet.find(usual.PERSONAL, among=[k]) or has_contacts(sheet, k) or usual.matches("name", name):
            raise InputError(f"'{name}' identifies respondents, so it cannot be shown as groups (--groups).")
        numbers, names = sheet.labels(k)
        _check_constant(sheet, k, of_row, labels)
        groups[k] = pd.Series(names).reindex(per_unit(numbers + 1, of_row) - 1).set_axis(labels)
    weight = _weight_column(sheet, of_row, options, set(groups))
    weights = None
    if weight is not None:
        _check_constant(sheet, weight, of_row, labels)
        values = measurements(Block.of(sheet, [weight]), Options(decimal=options.decimal))[:, 0]
        weights = pd.Series(values).groupby(of_row).first().set_axis(labels)
        sheet.notes.append(f"Weighted the judges by '{sheet.title(weight)}' (--weight none turns that off).")
    frame = pd.DataFrame({sheet.title(k): values for k, values in groups.items()}) if groups else None
    return People(
        of_row, labels, weights, frame, frozenset(k for k in (column, weight, wave, *groups) if k is not None), waves
    )


def per_unit(codes: Ints, unit: Ints) -> Ints:
    """One filled cell for each judge or object, or 0 if it has none."""
    found = np.zeros(unit.max() + 1, dtype=codes.dtype)
    found[unit[codes > 0]] = codes[codes > 0]
    return found


def varies(codes: Ints, unit: Ints) -> Bools:
    """The filled cells that differ from another of the same judge or object."""
    return (codes > 0) & (codes != per_unit(codes, unit)[unit])


def _check_constant(sheet: Sheet, column: int, of_row: Ints, labels: pd.Index) -> None:
    if (differs := varies(sheet.body.codes[:, column], of_row)).any():
        row = int(differs.argmax())
        raise InputError(
            f"Judge '{labels[of_row[row]]}' has more than one value of '{sheet.title(column)}' (see row "
            f"{sheet.body.rows[row]}). A weight or a group must be the same in all of a judge's rows."
        )


def _weight_column(sheet: Sheet, of_row: Ints, options: Options, taken: set[int]) -> int | None:
    if options.weight is not None:
        return None if options.weight.casefold() == "none" else sheet.named(options.weight, "--weight")
    asked = {usual.key(name) for name in items(options.attributes, sheet.names)}
    evident = []
    for k in sheet.find(usual.WEIGHT, usual.LIKE_WEIGHT):
        codes, certain = sheet.body.codes[:, k], bool(sheet.find(usual.SURVEY_WEIGHT, among=[k]))
        if k in taken or usual.key(sheet.names[k]) in asked or (varies(codes, of_row).any() and not certain):
            continue
        values = numerals(Block.of(sheet, [k]), options)[codes]
        values = values[~np.isnan(values)]
        near_one = len(values) > 0 and 0.5 <= values.mean() <= 2  # and so not kilograms
        if len(values) and (certain or (near_one and sheet.find(usual.WEIGHT, among=[k]))):
            evident.append(k)
        elif len(values) and (sheet.find(usual.WEIGHT, among=[k]) or (values % 1).any()):
            name = sheet.title(k)
            sheet.notes.append(f"'{name}' was not used as a survey weight. If it is one, add --weight '{name}'.")
    if len(evident) > 1:
        names = quoted(map(sheet.title, evident))
        raise InputError(f"{names} could each be the survey weight. Choose one with --weight, or give --weight none.")
    return evident[0] if evident else None
