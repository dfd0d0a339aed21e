"""The app as a user starts it, in a process of its own, on a free port of the loopback address."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from tests.support import ROOT

pytest.importorskip("nicegui")


@pytest.fixture(scope="session")
def started():
    @contextmanager
    def start(folder):
        # NiceGUI acts otherwise if it finds itself under pytest.
        env = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST")}
        command = [sys.executable, "-m", "perceptmap", "app", "--no-browser", "--folder", folder / "studies"]
        with (folder / "errors.txt").open("a") as errors:
            process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True, env=env, cwd=ROOT)
        with process:
            try:
                found = re.search(r"http://127\.0\.0\.1:(\d+)/\?token=(\S+)", process.stdout.readline())
                assert found, (folder / "errors.txt").read_text()
                address, port, token = found[0], int(found[1]), found[2]
                yield SimpleNamespace(
                    address=address, port=port, token=token, store=folder / "studies", pid=process.pid
                )
                # Before it is stopped, which cuts off any request that takes over a second more, and says so.
                assert "Traceback" not in (folder / "errors.txt").read_text()
            finally:
                process.terminate()

    return start


@pytest.fixture(scope="session")
def server(started, tmp_path_factory):
    with started(tmp_path_factory.mktemp("app")) as running:
        yield running
