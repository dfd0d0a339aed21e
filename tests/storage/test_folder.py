import errno
import itertools
import os
import sys
from pathlib import Path

import pytest

from perceptmap import InputError
from perceptmap.storage import write_folder
from perceptmap.storage.folder import MANIFEST, check_folder
from tests.support import link

OLD, NEW = {"a.csv": b"old a", "b.csv": b"old b"}, {"a.csv": b"new a", "c.csv": b"new c"}
MOVES = 6  # Two files and the manifest, out and in.


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir() if path.name != MANIFEST}


@pytest.fixture
def folder(tmp_path):
    write_folder(tmp_path / "new" / "out", OLD)
    return tmp_path / "new" / "out"


def fail(monkeypatch, method, error, when, after=False):
    """Make chosen calls of a method of Path raise, before or after they take effect."""
    real, calls = getattr(Path, method), itertools.count()

    def failing(*arguments):
        if not when(next(calls)):
            return real(*arguments)
        if after:
            real(*arguments)
        raise error

    monkeypatch.setattr(Path, method, failing)


def test_a_run_replaces_the_last_and_leaves_other_files(folder):
    (folder / "notes.txt").write_bytes(b"mine")
    assert write_folder(folder, NEW) == [folder / "a.csv", folder / "c.csv"]
    assert contents(folder) == NEW | {"notes.txt": b"mine"}


def test_an_edited_file_is_no_longer_ours_to_remove(folder):
    (folder / "b.csv").write_bytes(b"edited")
    write_folder(folder, NEW)
    assert contents(folder) == NEW | {"b.csv": b"edited"}


@pytest.mark.parametrize(
    "make",
    [
        lambda folder: (folder / "c.csv").write_bytes(b"foreign"),
        lambda folder: (folder / "a.csv").write_bytes(b"edited"),
        lambda folder: (folder / "c.csv").mkdir(),
        lambda folder: link(folder / "c.csv", folder / "nowhere"),
        lambda folder: (folder / MANIFEST).write_bytes(b"[damaged"),
    ],
)
def test_what_is_not_ours_is_never_replaced(folder, make):
    make(folder)
    before = contents(folder)
    with pytest.raises(InputError, match=r"would replace '[ac]\.csv'"):
        write_folder(folder, NEW)
    assert contents(folder) == before


def test_an_input_is_known_through_a_link(folder, tmp_path):
    link(tmp_path / "link.csv", folder / "a.csv")
    with pytest.raises(InputError, match="an input"):
        write_folder(folder, NEW, [tmp_path / "link.csv"])


def test_an_input_is_neither_replaced_nor_removed_though_we_wrote_it(folder):
    with pytest.raises(InputError, match="an input"):
        write_folder(folder, NEW, [folder / "a.csv"])
    write_folder(folder, NEW, [folder / ".." / "out" / "b.csv"])
    assert contents(folder) == NEW | {"b.csv": b"old b"}


@pytest.mark.parametrize("place", ["a.csv", "a.csv/below"])
def test_a_file_is_not_a_folder(folder, place):
    with pytest.raises(InputError, match=r"a\.csv is not a folder"):
        write_folder(folder / place, NEW)


def test_a_full_disk_leaves_the_last_run_whole(folder, monkeypatch):
    fail(monkeypatch, "write_bytes", OSError(errno.ENOSPC, "No space left on device"), lambda call: call == 2)
    with pytest.raises(InputError, match="No space left"):
        write_folder(folder, NEW)
    assert contents(folder) == OLD


@pytest.mark.parametrize("move", range(MOVES))
@pytest.mark.parametrize(
    ("error", "raised", "after"),
    [(KeyboardInterrupt(), KeyboardInterrupt, True), (PermissionError(errno.EACCES, "In use"), InputError, False)],
)
def test_ctrl_c_or_a_locked_file_at_any_move_leaves_the_last_run_whole(folder, monkeypatch, move, error, raised, after):
    fail(monkeypatch, "replace", error, lambda call: call == move, after)
    with pytest.raises(raised):
        write_folder(folder, NEW)
    assert contents(folder) == OLD
    write_folder(folder, NEW)
    assert contents(folder) == NEW


@pytest.mark.parametrize("move", range(MOVES))
def test_if_even_moving_back_fails_no_file_is_lost_and_the_next_run_works(folder, monkeypatch, move):
    with monkeypatch.context() as patch:
        fail(patch, "replace", KeyboardInterrupt(), lambda call: call >= move)
        with pytest.raises(KeyboardInterrupt):
            write_folder(folder, NEW)
    assert set(OLD.values()) <= {path.read_bytes() for path in folder.rglob("*.csv")}
    write_folder(folder, NEW)
    assert {path.name: path.read_bytes() for path in folder.glob("*.csv")} == NEW


def test_what_a_killed_run_left_is_removed_by_the_next(folder):
    for name in (".perceptmap-new-x1", ".perceptmap-old-x2"):
        (folder / name).mkdir()
        (folder / name / "result.json").write_bytes(b"answers")
    write_folder(folder, NEW)
    assert contents(folder) == NEW


@pytest.mark.skipif(sys.platform == "win32", reason="needs modes")
def test_a_file_made_private_stays_private(folder):
    (folder / "a.csv").chmod(0o600)
    write_folder(folder, NEW)
    assert (folder / "a.csv").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(("platform", "mode"), [("win32", 0o777), ("linux", 0o700)])
def test_on_windows_files_are_staged_where_they_inherit_the_folders_access(folder, monkeypatch, platform, mode):
    """For the mode 0o700, and no other, Python gives a folder of Windows an access list of its own."""
    real, modes = os.mkdir, {}

    def mkdir(path, mode=0o777):
        modes[Path(path)] = mode
        real(path, mode)

    with monkeypatch.context() as patch:
        patch.setattr(os, "mkdir", mkdir)
        patch.setattr(sys, "platform", platform)
        write_folder(folder, NEW)
    assert [modes[path] for path in modes if path.parent == folder] == [mode, mode]


@pytest.mark.skipif(sys.platform != "win32", reason="needs Windows' locks")
@pytest.mark.parametrize("name", OLD)
@pytest.mark.parametrize("sharing", [0, 1], ids=["with nobody", "with readers"])
def test_a_file_that_is_open_in_office_is_named_and_nothing_is_lost(folder, name, sharing):
    import _winapi as api

    held = api.CreateFile(str(folder / name), api.GENERIC_READ | api.GENERIC_WRITE, sharing, 0, api.OPEN_EXISTING, 0, 0)
    try:
        with pytest.raises(InputError, match=f"{name} in .* is open in another program"):
            write_folder(folder, NEW)
        with pytest.raises(InputError, match="is open in another program"):  # which is asked before the long work
            check_folder(folder, [name])
    finally:
        api.CloseHandle(held)
    assert contents(folder) == OLD
    write_folder(folder, NEW)
    assert contents(folder) == NEW


def test_a_kept_file_stays_ours(folder):
    write_folder(folder, NEW, kept=["b.csv"])
    assert contents(folder) == NEW | {"b.csv": b"old b"}
    write_folder(folder, NEW)
    assert contents(folder) == NEW
