"""The labels of judges and objects, and the user's choice among them."""

import unicodedata

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...base import InputError, quoted
from ...compute import Bools, Ints
from ..cells import Sheet
from ..cells.sheet import worded
from ..findings import Findings
from ..options import Options, called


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
        sheet.found.detail(f"Carried each label in '{sheet.title(column)}' down over the empty cells below it.")
    if within is None or sheet.body.texts.plain[sheet.body.codes[:, column]].all():
        return numbers, labels
    if len(set(spellings := folded(labels.astype(str).tolist()))) < len(labels):
        merged = pd.factorize(spellings)[0]
        other = sheet.body.codes[:, within].astype(np.int64) * len(labels)
        apart, together = (np.unique(other + own, return_counts=True)[1].max() for own in (numbers, merged[numbers]))
        if together == apart:
            sheet.found.change(
                f"Took labels in '{sheet.title(column)}' that differ only in case or a full stop as one."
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


def dropped(labels: pd.Index | list[str], found: Findings) -> Bools:
    """The labels that the user asked to leave out."""
    if (hits := found.drop.among(labels)).any():
        if hits.all():
            raise InputError(f"leaves nothing: it names all of {quoted(labels)}.", option="drop")
        found.change(f"Left out {quoted(pd.Index(labels)[hits])}: dropped on request.")
    return hits


def renamed(labels: pd.Index | list[str], options: Options, found: Findings) -> pd.Index:
    """The labels with the user's new names. Two that get one name are then alike."""
    if not options.rename or not found.rename.among(labels).any():
        return labels if isinstance(labels, pd.Index) else pd.Index(labels)
    texts = np.array([str(label) for label in labels], dtype=object)
    names = texts.copy()
    for old, new in options.rename.items():
        names[called(str(old), texts)] = str(new)
    return pd.Index(names.tolist(), name=getattr(labels, "name", None))


def per_unit(codes: Ints, unit: Ints) -> Ints:
    """One filled cell for each judge or object, or 0 if it has none."""
    found = np.zeros(unit.max() + 1, dtype=codes.dtype)
    found[unit[codes > 0]] = codes[codes > 0]
    return found


def varies(codes: Ints, unit: Ints) -> Bools:
    """The filled cells that differ from another of the same judge or object."""
    return (codes > 0) & (codes != per_unit(codes, unit)[unit])


def changes(codes: Ints, unit: Ints) -> bool:
    """Whether a column varies within any judge or object. The first rows nearly always show that it does."""
    return any(varies(codes[:rows], unit[:rows]).any() for rows in (200, None))


def describes(codes: Ints, unit: Ints) -> bool:
    """Whether a column is the same in all of a judge's rows, but for a few slips in one that tells judges apart."""
    if len(np.unique(unit[:200][varies(codes[:200], unit[:200])])) > 2:
        return False
    if not (slips := len(np.unique(unit[varies(codes, unit)]))):
        return True
    own = np.unique(per_unit(codes, unit), return_counts=True)[1]  # A rare attribute is 0 for nearly everyone.
    return bool(slips <= max(own.sum() >= 10, own.sum() / 100) and own.max() < 0.8 * own.sum())
