"""Long work can be stopped, pauses change no number, and what cannot fit in memory is refused first."""

import subprocess
import sys
import threading
import tracemalloc
from contextvars import copy_context
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

import perceptmap as pm
from perceptmap.compute import checkpoint, long_calls, memory, run_cancellable
from perceptmap.compute.progress import stop_on
from perceptmap.methods.mds.robust import runs
from tests.support import assert_same

X = np.random.default_rng(0).normal(size=(40, 5))
PAUSING = {
    "mds": partial(pm.mds, pdist(X[:15]).round(1), level="ordinal", n_starts=3),
    "unfold": partial(pm.unfold, X, prefer="high", n_starts=2),
    "indscal": partial(pm.indscal, pm.Panel.from_array(X.reshape(5, 8, 5), "ratings"), n_starts=2),
    **{method: partial(pm.cluster, X, method, 3, n_starts=2) for method in ("kmeans", "ward", "single")},
}


@pytest.mark.parametrize("name", PAUSING)
def test_pausing_at_every_step_changes_nothing(name, monkeypatch):
    whole = PAUSING[name]()
    monkeypatch.setattr(long_calls, "_SLICE", 1)
    assert_same(PAUSING[name](), whole)


def test_robust_runs_are_the_same_when_python_drives_them(monkeypatch):
    whole = pm.robust_mds(pdist(X[:12]))
    monkeypatch.setattr(runs, "_WHOLE_RUNS", 0)
    assert np.allclose(pm.robust_mds(pdist(X[:12])).coordinates, whole.coordinates)


def test_a_stop_does_not_wait_for_a_long_call_and_then_ends_it():
    stop, release, ended = threading.Event(), threading.Event(), threading.Event()

    def long():
        stop.set()
        release.wait(30)
        try:
            checkpoint()
        except pm.Cancelled:
            ended.set()

    def work():
        stop_on(stop)
        run_cancellable(long, size=1e12)

    with pytest.raises(pm.Cancelled):
        copy_context().run(work)
    assert not ended.is_set()
    stop.clear()  # As after Ctrl-C, which sets nothing.
    release.set()
    assert ended.wait(30)


N = 600
PAIRS = pdist(np.random.default_rng(0).normal(size=(N, 3)))
GAPS = np.where(np.arange(len(PAIRS)) % 4, PAIRS, np.nan)
ALLOCATING = {
    "dissimilarities": partial(pm.dissimilarities, np.ones((4 * N, 2)).cumsum(axis=0)),
    "ward": partial(pm.cluster, np.ones((8 * N, 2)).cumsum(axis=0), "ward", 2, sample_size=50),
    "classical": partial(pm.classical_mds, PAIRS**2, constant="cailliez"),
    "robust": partial(pm.robust_mds, PAIRS),
    "gaps": partial(pm.mds, GAPS, max_steps=1),
    **{level: partial(pm.mds, PAIRS, level=level, max_steps=1) for level in ("interval", "spline", "ordinal")},
}


@pytest.mark.parametrize("name", ALLOCATING)
def test_work_is_refused_where_it_would_not_fit_and_only_there(name, monkeypatch):
    ALLOCATING[name]()
    tracemalloc.start()
    ALLOCATING[name]()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    for constant in ("_SMALL", "_SPARE"):
        monkeypatch.setattr(memory, constant, 0)
    monkeypatch.setattr(memory, "free_memory", lambda: 0.7 * peak)
    with pytest.raises(pm.InputError, match="GB is free"):
        ALLOCATING[name]()
    monkeypatch.setattr(memory, "free_memory", lambda: 1.5 * peak)
    ALLOCATING[name]()


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits")
class TestLimits:
    @pytest.mark.parametrize(
        ("line", "file"), [("0::/a/b", "a/memory.max"), ("4:memory:/a/b", "memory/memory.limit_in_bytes")]
    )
    def test_a_container_limits_what_is_free(self, line, file, tmp_path, monkeypatch):
        for name, text in {"own": f"1:cpu:/\n{line}\n", "a/b/memory.max": "max\n", file: "3000000000\n"}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        monkeypatch.setattr(memory, "_OWN_GROUPS", tmp_path / "own")
        monkeypatch.setattr(memory, "_GROUPS", tmp_path)
        assert memory.free_memory() < 3e9

    def test_ulimit_refuses_a_large_tree(self, tmp_path):
        rows = pd.DataFrame(np.random.default_rng(0).normal(size=(30_000, 2)), columns=["a", "b"])
        rows.rename("R{}".format).rename_axis("id").to_csv(tmp_path / "rows.csv")
        line = 'ulimit -v 3500000; OPENBLAS_NUM_THREADS=1 "$0" -m perceptmap cluster rows.csv --method ward --jobs 1'
        done = subprocess.run(["sh", "-c", line, sys.executable], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 2
        assert "needs 3.8 GB" in done.stderr and "--method kmeans" in done.stderr
