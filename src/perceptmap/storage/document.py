"""A record as JSON, in the present format. docs/result-format.md describes it."""

from typing import Any

import pandas as pd

from perceptmap.base import Note, Place, Record, Remedy, as_note

from .cells import decode_cell, encode_cell
from .kinds import KINDS
from .tables import decode_table, encode_table

_NAMES = {kind.record: name for name, kind in KINDS.items()}


def encode(record: Record) -> dict[str, Any]:
    """The record's kind, settings, notes, single values, tables, and the records that are its parts."""
    kind = KINDS[name := _NAMES[type(record)]]
    document: dict[str, Any] = {"kind": name, "values": {}, "tables": {}, "parts": {}}
    for field, value in kind.stored(kind.attributes(record)).items():
        match value:
            case _ if field == "settings":
                document[field] = {setting: encode_cell(item) for setting, item in value.items()}
            case _ if field == "notes":
                document[field] = [_encode_note(as_note(note)) for note in value]
            case pd.DataFrame() | pd.Series() | pd.Index():
                document["tables"][field] = encode_table(value)
            case Record():
                document["parts"][field] = encode(value)
            case (Record(), *_):
                document["parts"][field] = [*map(encode, value)]
            case _:
                document["values"][field] = encode_cell(value)
    return document


def decode(document: dict[str, Any]) -> Record:
    """The inverse of `encode`. It builds only tables and the declared records, and runs no code."""
    stored = {name: decode_cell(value) for name, value in document["values"].items()}
    stored |= {name: decode_table(table) for name, table in document["tables"].items()}
    for name, part in document["parts"].items():
        stored[name] = tuple(map(decode, part)) if isinstance(part, list) else decode(part)
    if "settings" in document:
        stored["settings"] = {name: decode_cell(value) for name, value in document["settings"].items()}
    if "notes" in document:
        stored["notes"] = tuple(map(_decode_note, document["notes"]))
    return KINDS[document["kind"]].restored(stored)


def _encode_note(note: Note) -> dict[str, Any]:
    remedies = [
        {"case": remedy.case, "options": {k: "..." if v is ... else encode_cell(v) for k, v in remedy.options.items()}}
        for remedy in note.remedies
    ]
    details = {"option": note.option, "place": note.place and note.place._asdict(), "remedies": remedies}
    return {"text": note.text, "severity": note.severity} | {name: value for name, value in details.items() if value}


def _decode_note(note: dict[str, Any]) -> Note:
    remedies = [
        Remedy(remedy["case"], **{k: ... if v == "..." else decode_cell(v) for k, v in remedy["options"].items()})
        for remedy in note.get("remedies", ())
    ]
    place = Place(**note["place"]) if "place" in note else None
    return Note(note["text"], *remedies, severity=note["severity"], option=note.get("option"), place=place)
