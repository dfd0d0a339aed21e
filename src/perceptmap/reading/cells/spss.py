"""SPSS .sav files, with what they declare: labels, missing codes, the weight and multiple-response sets."""

import io
import re
import struct
from collections import Counter
from typing import Any

import numpy as np

from ...base import InputError, Remedy
from .coded import Cells, Column, check_cells, column_of
from .sheet import BLOCK_MARK

USER_MISSING = "user-missing"
_POINT = re.compile(r"[-+]?(?:0|[1-9]\d*)(?:\.\d+)?")


def read_spss(content: bytes, encoding: str | None) -> Cells:
    """The variables under their names. A labelled value becomes '5 = Strongly agree'."""
    import pyreadstat

    try:
        _, meta = pyreadstat.read_sav(io.BytesIO(content), metadataonly=True, encoding=encoding, output_format="dict")
        check_cells(meta.number_rows or 0, meta.number_columns)
        data, meta = pyreadstat.read_sav(
            io.BytesIO(content), user_missing=True, encoding=encoding, output_format="dict"
        )
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        if isinstance(error, UnicodeError) or "encoding" in str(error) or "character set" in str(error):
            raise InputError(
                f"The SPSS file's text is not in {encoding or 'the encoding that it declares'}.",
                *[Remedy("If it is in a Western language", encoding="cp1252")] * (encoding != "cp1252"),
                Remedy("For another encoding", encoding=...),
            ) from None
        raise InputError(f"The SPSS file is damaged ({error}). Save it again.") from None
    wording = {name: " ".join((label or "").split()) for name, label in meta.column_names_to_labels.items()}
    columns = {name: _values(data[name], meta, name) for name in meta.column_names}
    counted = _with_sets(columns, wording, meta)
    return Cells.of(
        (_labelled(column, meta, name, counted.get(name)) for name, column in columns.items()),
        list(columns),
        first_row=0,
        origin="SPSS",
        encoding=(encoding or meta.file_encoding or "").lower(),
        wording={k: wording[name] for k, name in enumerate(columns, 1) if wording[name]},
        weight=_weight(content),
    )


def _values(cells: Any, meta: Any, name: str) -> Column:
    places, own = column_of(np.fromiter(cells, object, len(cells)))
    numeric = meta.readstat_variable_types[name] == "double" and all(isinstance(value, float) for value in own[:1])
    return places, own.astype(float) if numeric else own


def _labelled(column: Column, meta: Any, name: str, counted: float | None) -> Column:
    labels, ranges = meta.variable_value_labels.get(name, {}), meta.missing_ranges.get(name, [])
    places, own = column
    valid = [value for value in own.tolist() if not any(span["lo"] <= value <= span["hi"] for span in ranges)]
    if (
        counted is None
        and 1 in labels
        and {*labels, *valid} <= {0, 1}
        and _is_own_label(labels, meta.column_names_to_labels[name])
    ):
        counted = 1
    if counted is not None and len(set(valid) - {counted}) <= 1:
        texts: dict[Any, Any] = {value: float(value == counted) for value in valid}
    elif own.dtype.kind == "f" and sum(bool(_POINT.fullmatch(label)) for label in labels.values()) >= max(
        2, len(labels) - 3
    ):
        texts = _as_shown(labels, valid)
    elif labels or ranges:
        texts = {v: f"{str(v).removesuffix('.0')} = {labels[v]}" if v in labels else v for v in valid}
    else:
        return column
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


def _with_sets(columns: dict[str, Column], wording: dict[str, str], meta: Any) -> dict[str, float]:
    """Word the variables of multiple-response sets by their set, and give the value that is a tick in each.

    A set of first, second and third mentions gains a column of ticks for each choice.
    """
    uses, spelled = Counter(wording.values()), {name.casefold(): name for name in columns}
    counted: dict[str, float] = {}
    for title, group in (getattr(meta, "mr_sets", None) or {}).items():
        names = [spelled[name.casefold()] for name in group["variable_list"] if name.casefold() in spelled]
        question = group["label"] or title.lstrip("$")
        if group["is_dichotomy"]:
            counted |= {name: group["counted_value"] for name in names if columns[name][1].dtype.kind == "f"}
            wording |= {name: question + BLOCK_MARK + wording[name] for name in names if uses[wording[name]] > 1}
        elif names:
            mentions = np.array([np.append(own, np.nan)[places] for places, own in map(columns.__getitem__, names)])
            for k, (value, label) in enumerate(meta.variable_value_labels.get(names[0], {}).items(), 1):
                name = f"{title.lstrip('$')}_choice{k}"
                columns[name] = (mentions == value).any(axis=0) - 1, np.array([1.0])
                wording[name] = question + BLOCK_MARK + label
    return counted


def _weight(content: bytes) -> int | None:
    """The number of the WEIGHT BY variable, which pyreadstat does not give.

    The header counts variable records, of which a text takes one for every 8 bytes, in segments of 255.
    """
    order = "<" if content[64] else ">"
    at, number, segments = 176, 0, False
    for _ in range(wanted := struct.unpack_from(f"{order}i", content, 76)[0]):
        record, width, labelled, missing = struct.unpack_from(f"{order}4i", content, at)
        if record != 2:
            return None
        if width >= 0:
            number, segments = number + (not (segments and width)), width == 255
        at += (
            32
            + 8 * abs(missing)
            + (labelled and 4 + (struct.unpack_from(f"{order}i", content, at + 32)[0] + 3) // 4 * 4)
        )
    return number if wanted > 0 else None
