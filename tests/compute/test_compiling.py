"""Numba's cache and switches never stop a run."""

import os
import subprocess
import sys

import pytest

CODE = "import perceptmap as pm; print(pm.classical_mds([[0, 3, 4], [3, 0, 5], [4, 5, 0]]).eigenvalues.sum().round(6))"
FULL_DISK = """
import numba.core.caching as caching
def full(*_):
    raise OSError(28, "No space left on device")
caching.IndexDataCacheFile._open_for_write = full
"""


def answer(code=CODE, **environment):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, env=os.environ | environment)
    return done.stdout.strip() or done.stderr


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
def test_an_emptied_cache_file_is_replaced(tmp_path, pattern):
    answer(NUMBA_CACHE_DIR=str(tmp_path))
    for file in (files := list(tmp_path.rglob(pattern))):
        file.write_bytes(b"")
    assert answer(NUMBA_CACHE_DIR=str(tmp_path)) == "16.666667"
    assert files and all(file.stat().st_size for file in files)


def test_a_full_disk_only_loses_the_cache(tmp_path):
    assert answer(FULL_DISK + CODE, NUMBA_CACHE_DIR=str(tmp_path)) == "16.666667"


def test_kernels_run_as_python_when_asked():
    assert answer(NUMBA_DISABLE_JIT="1") == "16.666667"
