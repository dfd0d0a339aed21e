"""SPSS .sav files, with what they declare: labels, missing codes, the weight and multiple-response sets."""

import io
import re
import struct
from typing import Any

import numpy as np

from perceptmap.base import InputError, Remedy

from .coded import BLOCK_MARK, Cells, Column, check_cells, column_of
from .texts import spelled

USER_MISSING = "user-missing"
_EPOCH = np.datetime64("1582-10-14")  # from which SPSS counts seconds
_POINT = re.compile(r"[-+]?(?:0|[1-9]\d*)(?:\.\d+)?")


def read_spss(content: bytes, encoding: str | None) -> Cells:
    """The variables under their names. A labelled value becomes '5 = Strongly agree'."""
    import pyreadstat

    try:
        _, meta = pyreadstat.read_sav(io.BytesIO(content), metadataonly=True, encoding=encoding, output_format="dict")
        check_cells(meta.number_rows or 0, meta.number_columns)
        data, meta = pyreadstat.read_sav(
            io.BytesIO(content),
            user_missing=True,
            encoding=encoding,
            output_format="dict",
            disable_datetime_conversion=True,
        )
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        if isinstance(error, UnicodeError) or "encoding" in str(error) or "character set" in str(error):
            western = [] if encoding == "cp1252" else [Remedy("If it is in a Western language", encoding="cp1252")]
            raise InputError(
                f"The SPSS file's text is not in {encoding or 'the encoding that it declares'}.",
                *western,
                Remedy("For another encoding", encoding=...),
            ) from None
        raise InputError(f"The SPSS file is damaged ({error}). Save it again.") from None
    wording = {name: " ".join((label or "").split()) for name, label in meta.column_names_to_labels.items()}
    columns = {name: _values(data[name], meta, name) for name in meta.column_names}
    sets, counted = _sets(columns, wording, meta)
    return Cells.of(
        (_labelled(column, meta, name, counted.get(name)) for name, column in columns.items()),
        [list(columns)],
        first_row=0,
        origin="SPSS",
        encoding=(encoding or meta.file_encoding or "").lower(),
        wording={k: wording[name] for k, name in enumerate(columns, 1) if wording[name]},
        sets={k: sets[name] for k, name in enumerate(columns, 1) if name in sets},
        weight=_weight(content, meta),
    )


def _values(cells: Any, meta: Any, name: str) -> Column:
    places, own = column_of(np.fromiter(cells, object, len(cells)))
    numeric = meta.readstat_variable_types[name] == "double" and all(isinstance(value, float) for value in own[:1])
    return places, own.astype(float) if numeric else own


def _labelled(column: Column, meta: Any, name: str, counted: float | None) -> Column:
    labels, ranges = meta.variable_value_labels.get(name, {}), meta.missing_ranges.get(name, [])
    places, own = column
    dated = re.match("[AEJS]?DATE|YMDHMS|MOYR|QYR|WKYR", meta.original_variable_types.get(name) or "")
    if not (labels or ranges or dated) and counted is None:
        return column
    valid = [value for value in own.tolist() if not any(span["lo"] <= value <= span["hi"] for span in ranges)]
    if (
        counted is None
        and 1 in labels
        and {*labels, *valid} <= {0, 1}
        and _is_own_label(labels, meta.column_names_to_labels[name])
    ):
        counted = 1
    if dated:
        times = _EPOCH + np.array(valid).astype("timedelta64[s]")
        texts: dict[Any, Any] = {
            v: str(time).replace("T", " ").removesuffix(" 00:00:00") for v, time in zip(valid, times)
        }
    elif counted is not None and len(set(valid) - {counted}) <= 1:
        texts = {value: float(value == counted) for value in valid}
    elif own.dtype.kind == "f" and sum(bool(_POINT.fullmatch(label)) for label in labels.values()) >= max(
        2, len(labels) - 3
    ):
        texts = _as_shown(labels, valid)
    else:
        texts = {v: f"{spelled(v) if isinstance(v, float) else v} = {labels[v]}" if v in labels else v for v in valid}
    return places, np.array([texts.get(value, USER_MISSING) for value in own.tolist()], dtype=object)


def _as_shown(labels: dict[float, str], valid: list[float]) -> dict[float, Any]:
    """Labels that are numbers, as of a scale from 0 that is coded from 1, are what people saw. Words may end them."""
    shown = {code: float(label) for code, label in labels.items() if _POINT.fullmatch(label)}
    (a, low), *_, (b, high) = sorted(shown.items())
    points = {code: low + (code - a) * (high - low) / (b - a) if a - 1 <= code <= b + 1 else code for code in labels}
    worded = {code: text if text[:1].isdecimal() else f"{points[code]:g} = {text}" for code, text in labels.items()}
    return {code: shown.get(code, worded.get(code, code)) for code in valid}


def _is_own_label(labels: dict[float, str], wording: str | None) -> bool:
    """Whether 1 is labelled with the choice itself, and 0 with that choice denied or not at all."""
    return len(labels[1]) > 1 and labels[1] in (wording or "") and labels[1] in labels.get(0, labels[1])


def _sets(columns: dict[str, Column], wording: dict[str, str], meta: Any) -> tuple[dict[str, str], dict[str, float]]:
    """The label of each variable's multiple-response set, and the value that is a tick in it.

    A set of first, second and third mentions gives way to a column of ticks for each choice.
    """
    as_spelled = {name.casefold(): name for name in columns}
    sets: dict[str, str] = {}
    counted: dict[str, float] = {}
    for title, group in (getattr(meta, "mr_sets", None) or {}).items():
        names = [as_spelled[name.casefold()] for name in group["variable_list"] if name.casefold() in as_spelled]
        numeric = [name for name in names if columns[name][1].dtype.kind == "f"]
        question = group["label"] or title.lstrip("$")
        if group["is_dichotomy"]:
            counted |= dict.fromkeys(numeric, group["counted_value"])
        elif len(numeric) > 1:
            answers = np.array([np.append(own, np.nan)[places] for places, own in map(columns.__getitem__, numeric)])
            choices = meta.variable_value_labels.get(numeric[0], {})
            if all((answers == value).sum(axis=0).max() <= 1 for value in choices):  # Ratings repeat; mentions do not.
                names = [f"{title.lstrip('$')}_choice{k + 1}" for k in range(len(choices))]
                for name, (value, label) in zip(names, choices.items()):
                    columns[name] = (answers == value).any(axis=0) - 1, np.array([1.0])
                    wording[name] = question + BLOCK_MARK + label
        sets |= dict.fromkeys(names, question)
    return sets, counted


def _weight(content: bytes, meta: Any) -> int | None:
    """The number of the WEIGHT BY variable, which pyreadstat does not give.

    The header counts variable records. A number takes one, and a text one for every 8 bytes; a text of more than 255
    is kept in segments of 252, each of which takes 32.
    """
    wanted = struct.unpack_from("<i" if content[64] else ">i", content, 76)[0]
    record = 1
    for number, name in enumerate(meta.column_names, 1):
        if record == wanted:
            return number
        text = re.fullmatch(r"A(\d+)", meta.original_variable_types[name] or "")
        width = int(text[1]) if text else 8
        segments = (width - 1) // 252 if width > 255 else 0
        record += 32 * segments + -(-(width - 252 * segments) // 8)
    return None
