"""What was saved in any format version still opens, whole. Never regenerate the files of a released version."""

import dataclasses
import gzip
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import perceptmap as pm
from perceptmap.base import Note, Place, Remedy, Result
from perceptmap.reporting import view
from perceptmap.storage import FORMAT_VERSION, dumps
from perceptmap.storage.kinds import KINDS
from tests.storage.kinds import EXAMPLES, SAVED
from tests.support import D, assert_same


def saved_files(pattern):
    paths = sorted(SAVED.glob(f"{pattern}/*.json.gz"))
    return pytest.mark.parametrize("saved", paths, ids=lambda path: f"{path.parent.name}-{path.name}")


def document(saved):
    return json.loads(gzip.decompress(saved.read_bytes()))


def opened(stored, folder):
    (folder / "result.json").write_text(json.dumps(stored))
    return pm.load(folder)


@saved_files("*")
def test_a_saved_result_has_a_report_and_can_be_saved_again(saved, tmp_path):
    result = opened(stored := document(saved), tmp_path)
    assert list(view(result).sections)
    again = json.loads(dumps(result))
    assert_same(opened(again, tmp_path), result)
    if saved.parent.name == str(FORMAT_VERSION) and pd.__version__ >= "3":  # Before, text had another type.
        assert again | {"written_by": ""} == stored | {"written_by": ""}


def assert_holds(value, stored):
    """A value has everything that version 1 stored for it."""
    if isinstance(stored, list):
        for item, part in zip(value, stored, strict=True):
            assert_holds(item, part)
    elif not isinstance(stored, dict):
        assert pd.isna(value) if stored is None else value == stored
    elif (kind := stored["$"]) == "float":
        assert str(value) == stored["value"]
    elif kind == "mapping":
        assert_holds([(key, value[key]) for key, _ in stored["items"]], stored["items"])
    elif kind == "levels":
        assert_holds([value.get_level_values(k) for k in range(value.nlevels)], stored["levels"])
    elif kind == "frame":
        assert_holds([value.index, value.columns], [stored["index"], stored["columns"]])
        for k, column in enumerate(stored["data"]):
            assert_holds(value.iloc[:, k], column["values"])
    elif kind in ("series", "index", "array"):
        assert_holds(np.ravel(value) if kind == "array" else value, stored["values"])
        for part in {"index", "name", "shape"} & set(stored):
            assert_holds(getattr(value, part), stored[part])
    else:
        for name in set(stored) - {"$"}:
            assert_holds(getattr(value, name), stored[name])


@saved_files("1")
def test_version_1_opens_whole(saved, tmp_path):
    assert_holds(opened(stored := document(saved), tmp_path), stored["result"])


def test_intervals_that_version_1_wrote_as_text_open(tmp_path):
    stored = document(SAVED / "1" / "ClassicalFit.json.gz")
    texts = [f"({k - 2.5}, {k - 1.5}]" for k in range(6)]
    stored["result"]["coordinates"]["index"] |= {"dtype": "interval[float64, right]", "values": texts}
    assert opened(stored, tmp_path).coordinates.index[0] == pd.Interval(-2.5, -1.5)


def test_every_kind_of_result_has_a_saved_file():
    results = {name for name, kind in KINDS.items() if issubclass(kind.record, Result)}
    assert {path.name.split(".")[0] for path in (SAVED / str(FORMAT_VERSION)).iterdir()} == results == set(EXAMPLES)


@pytest.mark.parametrize("name", KINDS)
def test_every_attribute_of_a_record_is_stored(name):
    stored = {field.attribute for field in KINDS[name].fields.values() if not field.cached}
    assert stored == {field.name for field in dataclasses.fields(KINDS[name].record) if not field.name.startswith("_")}


def test_a_note_keeps_its_fields(tmp_path):
    remedy = Remedy("To keep it", drop=None, weight=..., scale=(1, 7))
    note = Note("Dropped it.", remedy, severity="warning", place=Place(row=3, column="Q1"))
    [again] = opened(json.loads(dumps(dataclasses.replace(pm.classical_mds(D), notes=(note,)))), tmp_path).notes
    assert again == "Dropped it. To keep it, use weight and scale=(1, 7) and leave out drop."
    assert (again.severity, again.place, again.remedies[0].options) == ("warning", note.place, remedy.options)


def fields(stored, depth):
    """Each object of a document with each of its keys, down to a depth."""
    items = stored.items() if isinstance(stored, dict) else enumerate(stored[:1]) if isinstance(stored, list) else ()
    for key, value in list(items) if depth else ():
        if isinstance(stored, dict):
            yield stored, key
        yield from fields(value, depth - 1)


@saved_files("*")
def test_a_null_or_missing_field_is_refused_or_harmless(saved, tmp_path):
    stored, refused = document(saved), 0
    for holder, key in list(fields(stored, 2)):
        value = holder[key]
        for damage in (lambda: holder.update({key: None}), lambda: holder.pop(key)):  # noqa: B023
            damage()
            try:
                assert list(view(opened(stored, tmp_path)).sections)
            except pm.InputError as error:
                refused += "damaged" in str(error)
        holder[key] = value
    assert refused >= 10


@pytest.mark.parametrize(
    ("kind", "old", "new"),
    [
        ("clustering", b'"method":"ward"', b'"method":"mine"'),
        ("permanova", b'"object":["a"', b'"object":[null'),
        ("vector_model", b'"measure":["spearman"', b'"measure":["other"'),
    ],
)
def test_an_edit_that_spoils_the_report_is_refused(kind, old, new, tmp_path):
    (tmp_path / "result.json").write_bytes(dumps(EXAMPLES[kind]()).replace(old, new, 1))
    with pytest.raises(pm.InputError, match="damaged"):
        pm.run(pm.Study.of("report", saved=tmp_path), out=tmp_path / "out")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not a result"),
        ("[1]", "not a result"),
        ('{"format_version": 1, "result": {"$": "os.system"}}', "not a result"),
        ('{"format_version": 1, "result": 3}', "not a result"),
        ('{"format_version": 2, "kind": "os.system", "values": {}, "tables": {}, "parts": {}}', "not a result"),
        ('{"format_version": 99, "result": null}', "newer"),
    ],
)
def test_other_files_are_refused(tmp_path, text, message):
    (tmp_path / "result.json").write_text(text)
    with pytest.raises(pm.InputError, match=message):
        pm.load(tmp_path)


def test_reports_of_saved_results_run_no_kernel(tmp_path):
    code = """
import gzip, pathlib, sys
import numba.core.dispatcher
import perceptmap as pm
from perceptmap.reporting import view

numba.core.dispatcher.Dispatcher._compile_for_args = None  # Any first call of a kernel now fails.
for saved in pathlib.Path(sys.argv[1]).iterdir():
    pathlib.Path(sys.argv[2]).write_bytes(gzip.decompress(saved.read_bytes()))
    report = view(pm.load(sys.argv[2]))
    assert [s.title for s in report.sections] == [s.title for s in report.sections] != []
"""
    subprocess.run([sys.executable, "-c", code, SAVED / str(FORMAT_VERSION), tmp_path / "result.json"], check=True)
