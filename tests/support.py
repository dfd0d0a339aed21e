"""What many tests share."""

import dataclasses
import json
import os
import shlex
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy.spatial.distance import pdist, squareform

from perceptmap.cli.commands import app

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"
UNDER_WINE = sys.platform == "win32" and "WINEPREFIX" in os.environ

# Six points with whole-number distances A-C, B-D = 5, and their distance matrix.
P = pd.DataFrame([[0, 0], [4, 0], [4, 3], [0, 3], [1, 1], [6, 1]], index=list("ABCDEF"), columns=["x", "y"])
D = pd.DataFrame(squareform(pdist(P)), P.index, P.index)


def data_file(name):
    """A public data file. The test is skipped where the folder is absent."""
    if not (SHARED / "data").is_dir():
        pytest.skip("the public data are not beside the checkout")
    return SHARED / "data" / name


def cases(name, keep=lambda case: True):
    """Parametrize a test's `case` over the results of R packages. There are none where the folder is absent."""
    file = SHARED / "reference" / f"{name}.json"
    found = [case for case in json.loads(file.read_text("utf-8"))["cases"] if keep(case)] if file.exists() else []
    return pytest.mark.parametrize("case", found, ids=[case["id"] for case in found])


def command(*arguments):
    """Run the command line in this process."""
    return CliRunner().invoke(app, [str(argument) for argument in arguments], catch_exceptions=False)


def typed(line):
    """The words that a program gets from a command which perceptmap has quoted for this computer's shell."""
    if sys.platform != "win32":
        return shlex.split(line)
    echo = f'"{sys.executable}" -c "import json, sys; print(json.dumps(sys.argv[1:]))" {line}'
    return json.loads(subprocess.run(echo, shell=True, capture_output=True, check=True).stdout)


def link(path, target):
    """Make a symbolic link. The test is skipped where that takes a privilege, or does nothing, as under Wine."""
    with suppress(OSError):
        path.symlink_to(target)
    if not path.is_symlink():
        pytest.skip("symbolic links cannot be made")


def endless(folder):
    """Similarities in which a search for 40 overlapping clusters from 10,000 starts lasts for hours.

    A test that interrupts a run uses this, so that the run cannot end first on a fast machine.
    """
    names = [f"o{k}" for k in range(150)]
    alike = 10 - squareform(pdist(np.random.default_rng(0).random((150, 5))))
    pd.DataFrame(alike, names, names).to_csv(file := Path(folder) / "alike.csv")
    return file


def assert_same(a, b):
    """Two results, or parts of results, are equal in every public field, label and type."""
    if dataclasses.is_dataclass(a):
        assert type(a) is type(b)
        for field in dataclasses.fields(a):
            if not field.name.startswith("_"):  # the workings of a fit, which are not stored
                assert_same(getattr(a, field.name), getattr(b, field.name))
    elif isinstance(a, pd.DataFrame):
        pd.testing.assert_frame_equal(a, b, check_exact=True)
    elif isinstance(a, pd.Series):
        pd.testing.assert_series_equal(a, b, check_exact=True)
    elif isinstance(a, pd.Index):
        pd.testing.assert_index_equal(a, b)
    elif isinstance(a, str):
        assert a == b
    elif isinstance(a, Mapping):
        assert_same(tuple(a.items()), tuple(b.items()))
    elif isinstance(a, tuple | list):
        for left, right in zip(a, b, strict=True):
            assert_same(left, right)
    else:
        np.testing.assert_equal(a, b)
