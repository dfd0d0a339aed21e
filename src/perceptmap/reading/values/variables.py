"""The columns of a table, each numeric or categorical."""

import re

import numpy as np
import pandas as pd
import scipy

from ...base import FEWEST_PEOPLE, Remedy
from ...compute import Bools, Floats
from ...data.labels import match_labels, na_is_a_name
from ..cells import Sheet, number
from ..findings import Findings
from ..options import Options, items
from . import words
from .answers import decode, tell_missing
from .block import Block, quotable
from .missing_codes import SHORT
from .numerals import numerals

_FAULT = re.compile(r"#[A-Z/0]+[!?]|[-+]?inf(?:inity)?", re.IGNORECASE)
_TOO_SMALL = ("-", "–", "*")  # a crosstab's marks for none, or nearly none


def variables(
    sheet: Sheet, columns: list[int], text: Bools, rated: Bools, options: Options, people: bool, points: bool = False
) -> tuple[pd.DataFrame, bool]:
    """The columns as a frame, numbered from 0, and whether they are percentages.

    Those that are `rated` are decoded as a panel's answers are, and those of `text` become categories. If the rows
    are `people`, or the ratings whole `points`, a number that stands apart is refused.
    """
    values, shares = np.full((len(sheet), len(columns)), np.nan, order="F"), np.zeros(len(columns), dtype=bool)
    text, rated = text[columns], rated[columns] & ~text[columns]
    if (measured := ~rated & ~text).any():
        values[:, measured], shares[measured] = _measured(
            Block.of(sheet, np.array(columns)[measured].tolist()), sheet, options
        )
    if rated.any():
        values[:, rated] = decode(
            Block.of(sheet, np.array(columns)[rated].tolist()), options, sheet.found, gaps=not (people or points)
        )
    if people:
        only_ticks = (np.fmin.reduce(values) == 1) & (np.fmax.reduce(values) == 1) & np.isnan(values).any(axis=0)
        if only_ticks.sum() > 1:
            values[only_ticks & (sheet.body.codes[:, columns] == 0)] = 0
            sheet.found.change("In columns of ticks, took empty cells as not ticked.")
    elif not points and np.isnan(values).any() and are_counts_without_zeros(values[:, ~text]):
        empty = (sheet.body.codes[:, columns] == 0) & ~text
        if empty.any() and _are_absences(empty[:, ~text], values[~np.isnan(values)]):
            values[empty] = 0
            sheet.found.change("The counts hold no 0, so empty cells were taken as 0. Write NA for what is missing.")
        elif empty.any():
            sheet.found.warn("Took empty cells as missing. If they mean none, write 0 in them.")
    whole = (np.abs(values) < 2**53).all(axis=0) & (values == np.rint(values)).all(axis=0)
    parts = [
        pd.DataFrame(values[:, own].astype(kind, copy=False), columns=np.flatnonzero(own))
        for own, kind in ((whole, np.int64), (~whole & ~text, float))
        if own.any()
    ]
    parts += [_categories(sheet, columns[k], options, people or points).to_frame(k) for k in np.flatnonzero(text)]
    return pd.concat(parts, axis=1).sort_index(axis=1) if len(parts) > 1 else parts[0], bool(shares.mean() > 0.5)


def _are_absences(empty: Bools, given: Floats) -> bool:
    """Whether gaps are too many for lost values, or too uneven, as common and rare species make them.

    Counts beyond any rating scale of which 1 is the commonest must have zeros somewhere, too.
    """
    numbers, counts = np.unique(given, return_counts=True)
    if counts.argmax() == 0 and not 1 < numbers[-1] <= SHORT:
        return True
    share, (rows, columns) = empty.mean(), empty.shape
    spread = rows * ((empty.mean(axis=0) - share) ** 2).sum() / (share * (1 - share))
    return bool(share > 0.5 or scipy.special.chdtrc(columns - 1, spread) < 0.01)


def are_counts_without_zeros(values: Floats) -> bool:
    """Whether a table is as of species whose absence was left blank: whole, often 1, mostly small, and full of gaps."""
    gaps = np.isnan(values)
    if min(values.shape) < 5 or not 0.2 < gaps.mean() < 1 or gaps.any(axis=0).mean() < 0.6:
        return False
    given = values[~gaps]
    skewed = given.max() == 1 or (np.median(given) < given.max() / 4 and np.mean(given <= 2) > 0.1)
    return bool(given.min() == 1 and not (given % 1).any() and skewed)


def percent_codes(block: Block) -> list[int]:
    """The codes of the cells that are written as percentages."""
    used = block.counts[0]
    used = used[~block.cells.texts.plain[used]]
    return [code for code, cell in zip(used.tolist(), block.cells.texts[used]) if "%" in cell]


def _measured(block: Block, sheet: Sheet, options: Options) -> tuple[Floats, Bools]:
    """The numbers, and which columns are percentages. There a dash is 0, and elsewhere it is missing."""
    table, texts, used = numerals(block, options), block.cells.texts, block.counts[0]
    odd, percent = used[np.isnan(table[used])].tolist(), percent_codes(block)
    for code in odd:
        if marked := words.SHARE.fullmatch(texts[code]):
            table[code] = number(marked[1] or "0")
    missing = items(options.missing, texts[odd])
    table[np.isin(table, [number(text) for text in missing])] = np.nan
    values, shares = (
        table[block.codes],
        np.isin(block.codes, percent).any(axis=0) if percent else np.zeros(len(block.names), bool),
    )
    if percent:
        bare = (
            ~np.isin(block.codes, percent)
            & ~np.isnan(values)
            & (shares | (shares.sum() >= max(2, len(block.names) / 2)))
        )
        if (
            bare.any()
            and values[bare].min() >= 0
            and values[bare].max() <= 1
            and (values[bare] % 1).any()
            and np.nanmax(values) > 5
        ):
            values[bare] = (100 * values[bare]).round(10)
            sheet.found.change("Among percentages, took fractions with no % sign as shares: 0.44 is 44%.")
        values[
            np.isin(block.codes, [code for code in odd if texts[code] in _TOO_SMALL and texts[code] not in missing])
            & shares
        ] = 0
        sheet.found.detail(
            "Read percentages as their numbers, without significance letters, and a dash or * among them as 0."
        )
    if (lost := np.isnan(values) & (block.codes > 0)).any():
        codes, counts = block.cells.counts(block.codes[lost])
        tell_missing(dict(zip(texts[codes], counts.tolist())), sheet.found)
    for code in np.intersect1d(table[used][table[used] <= -99], (-9999, -999, -99)):
        _without_code(code, values, block.names, options, sheet.found)
    return values, np.asarray(shares)


def _without_code(code: float, values: Floats, names: list[str], options: Options, found: Findings) -> None:
    """Make a code such as -99 missing where its column is never negative, or lies far from it for its range."""
    rest = np.where(coded := values == code, np.nan, values)
    low, high = np.fmin.reduce(rest), np.fmax.reduce(rest)
    columns = ((low >= 0) | (low - code > high - low)) & coded.any(axis=0) & ~found.keep.among(names)
    if columns.any():
        values[coded & columns] = np.nan
        keep = Remedy("If it is a value", keep=options.plus("keep", *np.array(names)[columns]))
        tell_missing({f"{code:g}": int(coded[:, columns].sum())}, found, "", keep)


def no_category(sheet: Sheet, column: int, labels: pd.Index, options: Options, blanks: bool, na: bool) -> Bools:
    """Which of a column's labels mean that it is not known: those that the user gave, `blanks`, and R's `na`."""
    texts, title = labels.astype(str).tolist(), sheet.title(column)
    absent = np.isin(texts, [*items(options.missing, texts), "user-missing"])
    if blanks:  # ND may be North Dakota.
        absent |= np.array([words.is_blank(text) and not re.fullmatch("[A-Z]{2}", text) for text in texts], dtype=bool)
    if na and "NA" in texts and not absent[at := texts.index("NA")] and not sheet.found.keep.among(["NA"])[0]:
        if na_is_a_name(title, labels[~absent]):
            sheet.found.change(
                f"Took NA in '{title}' as a name.", Remedy("If it is a gap", missing=options.plus("missing", "NA"))
            )
        else:
            absent[at] = True
            sheet.found.change(
                "Took NA among categories as missing.", Remedy("If it is a name", keep=options.plus("keep", "NA"))
            )
    return absent


def _categories(sheet: Sheet, column: int, options: Options, people: bool) -> pd.Series:
    """Text as typed. Numbers among it are rewritten with a point, so that a method's error names the true culprit."""
    numbers, labels = sheet.labels(column)
    if (dtype := sheet.body.categories.get(int(sheet.body.columns[column]))) is not None and not people:
        places = np.append(match_labels(labels, dtype.categories), -1)[numbers]
        kept = pd.Series(pd.Categorical.from_codes(places, dtype=dtype))
        return kept.astype(bool) if dtype.categories.dtype == bool and not kept.hasnans else kept
    codes, names = sheet.body.codes[:, column], labels.to_numpy(dtype=object, copy=True)
    counts = np.bincount(numbers[numbers >= 0], minlength=len(names))
    values = sheet.body.texts.numbers(pd.unique(codes[codes > 0]))
    absent = no_category(sheet, column, labels, options, False, na=people or not sheet.names[0])  # R leaves no corner
    if counts[~np.isnan(values)].sum() > counts[~absent].sum() / 2 and column not in sheet.found.categorical:
        if faults := [code for code in np.unique(codes) if _FAULT.fullmatch(sheet.body.texts[code])]:
            raise Block.of(sheet, [column]).error(
                faults, "is not a finite number. Correct it, or leave the cell empty."
            )
        first = int(np.argmax(np.isnan(values) & ~absent))
        place, what = sheet.place(int(np.argmax(numbers == first)), column), names[first]
        shown = quotable(what) and not people
        sheet.found.warn(
            f"'{place.column}' is read as categories, since row {place.row} holds {repr(what) if shown else 'text'}.",
            Remedy("If that means no answer", missing=options.plus("missing", what) if shown else ...),
            place=place,
        )
        names[~np.isnan(values)] = [str(value).removesuffix(".0") for value in values[~np.isnan(values)].tolist()]
    elif people and len(sheet) >= 20 and (rare := (counts < FEWEST_PEOPLE) & ~absent).any():
        if sheet.body.origin != "SPSS":  # A label that other columns use too is on a scale, and nobody's own.
            used, overall = sheet.body.counts(sheet.body.codes)
            rare &= np.isin(pd.unique(codes[codes > 0]), used[overall < FEWEST_PEOPLE]) | (counts == 1)
        if rare.any():
            sheet.found.change(f"Took as missing what fewer than {FEWEST_PEOPLE} answered in '{sheet.title(column)}'.")
        absent |= rare
    names[absent] = None
    return pd.Series(np.array([*names, None], dtype=object)[numbers].tolist())
