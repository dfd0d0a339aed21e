"""The same numbers on threads, in forked workers and on a Dask cluster."""

import itertools
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import joblib
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import perceptmap as pm
from perceptmap.compute import replicate, run, threads
from perceptmap.simulation.panels import Population
from perceptmap.simulation.robust_study import robust_study
from tests.support import ROOT, UNDER_WINE, assert_same, command, endless


def shapes(seed=1):
    return pm.analyze_panel(Population(shares=(1, 1)).draw(20), n_boot=400, seed=seed).segments[0].regions.shapes


def test_linear_algebra_is_held_and_released_from_any_thread():
    def counts():
        return {lib["num_threads"] for lib in threadpool_info() if lib["user_api"] == "blas"}

    def held():
        with threads(None):
            return counts()

    held()
    before = counts()
    with ThreadPoolExecutor(1) as pool:
        assert [held(), pool.submit(held).result(), held()] == [{1}] * 3
    assert counts() == before


def test_tasks_never_share_the_threads_of_linear_algebra():
    """On Windows, two tasks that did would crash."""

    def counts(_):
        return {lib["num_threads"] for lib in threadpool_info() if lib["user_api"] == "blas"}

    with threadpool_limits(2):
        assert run(counts, range(4)) == [{1}] * 4 and counts(None) == {2}


def test_the_app_keeps_linear_algebra_on_each_runs_own_thread(monkeypatch):
    pytest.importorskip("nicegui")
    seen = []
    monkeypatch.setattr("perceptmap.app.serve", lambda **_: seen.extend(threadpool_info()))
    with threadpool_limits(2):
        command("app")
    assert {lib["num_threads"] for lib in seen if lib["user_api"] == "blas"} == {1}


def test_callers_may_be_threads():
    with ThreadPoolExecutor(3) as pool:
        assert_same(list(pool.map(shapes, [1, 2, 3])), [shapes(seed) for seed in (1, 2, 3)])


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_callers_may_be_forked_after_threads_have_run():
    expected = shapes()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert_same(pool.apply_async(shapes).get(60), expected)


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_ctrl_c_stops_a_long_run_and_leaves_earlier_output(tmp_path):
    example = ROOT / "examples" / "simulated_risks_wave2.csv"
    command("panel", example, "--out", out := tmp_path / "out", "--n-boot", 10)
    before = {path: path.read_bytes() for path in out.iterdir()}
    script = "from perceptmap.cli import main; print(flush=True); main()"
    arguments = ["adclus", endless(tmp_path), "--out", out, "-k", "40", "--n-starts", "10000"]
    with subprocess.Popen(
        [sys.executable, "-c", script, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as run:
        run.stdout.readline()
        time.sleep(1.5)
        run.send_signal(signal.SIGINT)
        try:
            message = run.communicate(timeout=30)[1]
        finally:
            run.kill()
    assert (run.returncode, b"Traceback" in message) == (130, False)
    assert {path: path.read_bytes() for path in out.iterdir()} == before


@pytest.fixture(scope="module")
def client():
    distributed = pytest.importorskip("distributed")
    if UNDER_WINE:
        pytest.skip("under Wine, Dask never finishes setting its clock")
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as connected:
        yield connected


def test_dask_gives_the_same_numbers(client):
    with joblib.parallel_config(backend="dask"):
        assert set(replicate(lambda _: os.getpid(), range(20))) <= set(client.run(os.getpid).values())
        found = shapes(), robust_study(replicates=2)
    assert_same(found, (shapes(), robust_study(replicates=2)))


def test_the_command_uses_a_scheduler_and_survives_the_loss_of_a_worker(client, tmp_path):
    arguments = "panel", ROOT / "examples" / "simulated_risks_wave2.csv", "--n-boot", 20_000
    command(*arguments, "--out", tmp_path / "local")
    victim, process = next(iter(client.run(os.getpid).items()))

    def doom(dask_worker):
        """The worker dies when it is given its second task."""
        submit, given = dask_worker.executor.submit, itertools.count()
        dask_worker.executor.submit = lambda *task: os._exit(1) if next(given) else submit(*task)

    client.run(doom, workers=[victim])
    assert command(*arguments, "--out", tmp_path / "cluster", "--scheduler", client.scheduler.address).exit_code == 0
    assert process not in client.run(os.getpid, on_error="ignore").values()
    assert_same(pm.load(tmp_path / "cluster"), pm.load(tmp_path / "local"))
