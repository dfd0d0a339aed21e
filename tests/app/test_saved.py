"""Studies that a released app saved. Each folder of saved/1 is as it wrote it, less the report's pages and figures."""

import asyncio
import gzip
import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import perceptmap as pm
from perceptmap.app.session import Session
from perceptmap.app.study_store import Folder
from tests.app.test_studies import brought, ran

SAVED = Path(__file__).parent / "saved" / "1"


def saved(tmp_path, name):
    folder = Folder(shutil.copytree(SAVED / name, tmp_path / name))
    for packed in folder.report.glob("*.gz"):
        packed.with_suffix("").write_bytes(gzip.decompress(packed.read_bytes()))
    return folder


def points(result):
    return getattr(result, "overall", result).coordinates


def test_choices_of_version_1_are_brought_up_to_date(tmp_path):
    folder = Folder(tmp_path)
    same = {"file": "a.csv", "holds": "panel", "analysis": "panel"}
    same |= {"fitting": {"panel": {"n_dims": "3"}}, "viewing": {"highlight": "Noise"}}
    old = same | {"format_version": 1, "reading": {"drop": ["Heat"], "swap": True, "keep_names": False}}
    (file := tmp_path / "choices.json").write_text(json.dumps(old))
    folder.save(folder.choices())
    new = same | {"format_version": 3, "revision": 0, "reading": {"drop": ["Heat"], "grid_objects": "rows"}}
    assert json.loads(file.read_text()) == new
    file.write_text(json.dumps(same | {"format_version": 2, "reading": {"swap": True, "keep_names": False}}))
    assert folder.choices().reading == {"swap": True, "keep_names": False}
    file.write_text(json.dumps(old | {"analysis": "cluster"}))
    assert folder.choices().fitting["cluster"] == {"method": "kmeans"}
    file.write_text(json.dumps(new | {"format_version": 4}))
    with pytest.raises(pm.InputError, match="newer release"):
        folder.choices()


@pytest.mark.parametrize(("name", "n_objects"), [("swapped", 3), ("total", 6)])
def test_a_study_opens_and_repeats_its_reading_every_time(tmp_path, name, n_objects):
    async def work():
        session = Session(folder)
        await session.reopen()
        assert not session.outdated() and len((await session.inspect()).objects) == n_objects
        assert await ran(session) is None
        return points(session.shown.prepared.result)

    before = points(pm.load((folder := saved(tmp_path, name)).report))
    for _ in range(2):
        pd.testing.assert_frame_equal(asyncio.run(work()), before, atol=1e-6)


@pytest.mark.parametrize("change", ["option", "file"])
def test_another_option_or_file_is_read_afresh(tmp_path, change):
    """The release that saved this study took the brand .NET for a total."""

    async def work():
        session = Session(folder := saved(tmp_path, "total"))
        assert ".NET" not in (await session.inspect()).objects
        if change == "option":
            session.draft.set(rename={"Ash": "Alder"})
        else:
            session.draft.use_file(brought(folder, folder.file("net.csv")))
        assert ".NET" in (await session.inspect()).objects
        assert await ran(session) is None and ".NET" in points(session.shown.prepared.result).index

    asyncio.run(work())


def test_a_study_opens_with_its_filter_and_view_and_looking_changes_nothing(tmp_path):
    async def work():
        session = Session(folder)
        await session.reopen()
        shown = await session.show()
        await session.keep()
        assert not session.outdated() and not shown.notes and (await session.inspect()).counts["judges"] == 6
        return shown.prepared.files["report.html"].decode()

    folder = saved(tmp_path, "corrected")
    before = {file: file.read_bytes() for file in folder.path.rglob("*") if file.is_file()}
    page = asyncio.run(work())
    assert all(words in page for words in ("Spring", "Acme and its competitors", "Peak", "Price", "Mirrored"))
    assert {file: file.read_bytes() for file in folder.path.rglob("*") if file.is_file()} == before


@pytest.mark.parametrize("way", ["undo", "remove"])
def test_a_study_that_a_wrong_wave_had_blocked_is_freed(tmp_path, way):
    async def work():
        session = Session(saved(tmp_path, "blocked"))
        await session.reopen()
        await session.inspect()
        assert session.outdated() and [bool(file.problem) for file in session.further] == [False, True]
        session.undo() if way == "undo" else session.remove_wave("wrong.csv")
        assert not session.outdated() and session.draft.waves() == ["blocked.csv", "later.csv"]

    asyncio.run(work())


def test_a_study_that_was_never_run_keeps_its_choices(tmp_path):
    found = asyncio.run(Session(saved(tmp_path, "unrun")).inspect())
    assert found.objects == ["Acme", "Bolt", "Crest", "Dash"]
