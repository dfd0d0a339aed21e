"""The labels of judges and objects, and the user's choice among them."""

import unicodedata
from difflib import get_close_matches

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from perceptmap.base import FEWEST_PEOPLE, InputError, Remedy, quoted
from perceptmap.compute import Bools, Ints
from perceptmap.reading import vocabulary as usual
from perceptmap.reading.findings import Findings
from perceptmap.reading.options import called
from perceptmap.reading.sheets import Sheet
from perceptmap.reading.sheets.sheet import worded
from perceptmap.reading.values.privacy import are_codes, has_contacts, numbered


def required_labels(sheet: Sheet, column: int, within: int | None = None) -> tuple[Ints, pd.Index]:
    """The labels of a column in which every row needs one, and the number of each row's.

    A label that stands once above its rows is carried down. Spellings that differ only in case or a full stop are
    one label, unless a label of the column `within` would then have it more often than it has any now.
    """
    numbers, labels = sheet.labels(column)
    if (empty := numbers < 0).any():
        if empty[0] or len(labels) < (~empty).sum() or empty.mean() < 0.5:
            place = sheet.place(int(empty.argmax()), column)
            raise InputError(f"The cell in {worded(place)} is empty. Every row needs it.", place=place)
        numbers = np.maximum.accumulate(numbers)
        sheet.findings.detail(f"Carried each label in '{sheet.titles[column]}' down over the empty cells below it.")
    if within is None or sheet.body.texts.plain[sheet.body.codes[:, column]].all():
        return numbers, labels
    if len(set(spellings := folded(labels.astype(str).tolist()))) < len(labels):
        merged = pd.factorize(spellings)[0]
        other = sheet.body.codes[:, within].astype(np.int64) * len(labels)
        apart, together = (np.unique(other + own, return_counts=True)[1].max() for own in (numbers, merged[numbers]))
        if together == apart:
            sheet.findings.change(
                f"Took labels in '{sheet.titles[column]}' that differ only in case or a full stop as one."
            )
            commonest = pd.Series(np.bincount(numbers)).groupby(merged).idxmax()
            return merged[numbers], labels[commonest.to_numpy()]
    return numbers, labels


def folded(labels: list[str]) -> NDArray[np.object_]:
    """Without the differences that slips of the hand make: case, the width of letters, and a full stop."""
    lines = unicodedata.normalize("NFKC", "\n".join([*labels, ""])).casefold().replace(".\n", "\n")
    return np.array(lines.split("\n")[:-1], dtype=object)


def joined_labels(sheet: Sheet, columns: list[int], within: int | None = None) -> tuple[Ints, pd.Index]:
    """The same for a label made of one column or several, such as a brand and a flavour."""
    numbers, labels = required_labels(sheet, columns[0], within)
    for column in columns[1:]:
        further, names = required_labels(sheet, column, within)
        numbers, pairs = pd.factorize(numbers * len(names) + further)
        labels = pd.Index([f"{labels[k // len(names)]} {names[k % len(names)]}" for k in pairs])
    return numbers, labels


def dropped(labels: pd.Index | list[str], findings: Findings) -> Bools:
    """The labels that the user asked to leave out."""
    if (hits := findings.drop.among(labels)).any():
        if hits.all():
            raise InputError(f"leaves nothing: it names all of {quoted(labels)}.", option="drop")
        findings.change(f"Left out {quoted(pd.Index(labels)[hits])}: dropped on request.")
    return hits


def renamed(labels: pd.Index | list[str], findings: Findings) -> pd.Index:
    """The labels with the user's new names. Two that get one name are then alike."""
    if not findings.options.rename or not findings.rename.among(labels).any():
        return labels if isinstance(labels, pd.Index) else pd.Index(labels)
    texts = np.array([str(label) for label in labels], dtype=object)
    names = texts.copy()
    for old, new in findings.options.rename.items():
        names[called(str(old), texts)] = str(new)
    return pd.Index(names.tolist(), name=getattr(labels, "name", None))


def shown_labels(labels: pd.Index, findings: Findings, *, declared: bool = False, personal: bool = False) -> pd.Index:
    """People's labels for the outputs: as they are if they are codes, and otherwise numbered in the file's order."""
    if not personal and are_codes(labels, declared):
        return labels
    addresses = has_contacts(map(str, labels[:1000]))
    if findings.options.keep_names and not addresses:
        return labels
    remedies = [] if addresses else [Remedy("To keep the labels", keep_names=True)]
    findings.change("Numbered the people in the file's order, since their labels could identify them.", *remedies)
    return numbered(len(labels))


def shown_ids(sheet: Sheet, columns: list[int], labels: pd.Index) -> pd.Index:
    """The same for the ids in some columns. Those that a platform issued are codes."""
    if columns[-1] == sheet.header.respondent and all(str(label).isdecimal() for label in labels[:1000]):
        return labels
    personal = bool(sheet.find(usual.PERSONAL, usual.POSTCODE, among=columns))
    return shown_labels(
        labels, sheet.findings, declared=bool(sheet.find(usual.RESPONDENT_ID, among=columns[-1:])), personal=personal
    )


def check_spelling(sheet: Sheet, column: int, of_row: Ints, labels: pd.Index, judge: Ints) -> None:
    """Refuse an object that stands in one row only, where it is all but the name of one that this judge lacks."""
    counts, options = np.bincount(of_row), sheet.options
    if not (counts == 1).any():
        return
    spoken_for = (
        sheet.findings.keep.among(labels) | sheet.findings.drop.among(labels) | sheet.findings.rename.among(labels)
    )
    for k in np.flatnonzero((counts == 1) & ~spoken_for).tolist():
        row, typed = int(np.argmax(of_row == k)), str(labels[k])
        lacking = np.setdiff1d(np.flatnonzero(counts >= FEWEST_PEOPLE), of_row[judge == judge[row]])
        for meant in get_close_matches(typed, [str(label) for label in labels[lacking]], 1, 0.7):
            place = sheet.place(row, column)
            raise InputError(
                f"'{typed}' stands only in {worded(place)}, and may be '{meant}' misspelt.",
                Remedy("If it is", rename={**(options.rename or {}), typed: meant}),
                Remedy("If it is another object", keep=options.plus("keep", typed)),
                place=place,
            )
