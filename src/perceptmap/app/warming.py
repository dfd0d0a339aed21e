"""Compiling the kernels before they are needed, by fitting the shipped files. Nothing is written."""

import time
from collections.abc import Iterator

from perceptmap.running import Study
from perceptmap.running.runner import prepare

from .examples import EXAMPLES, simulated
from .session_registry import SessionRegistry


def warm_up(registry: SessionRegistry) -> None:
    """The commonest work first. Each next piece waits until no run of the user's is under way."""
    try:
        for k, study in enumerate(_studies()):
            while registry.busy():
                time.sleep(0.2)
            result = study.fitting.fit(study.reading.read())
            if k < len(EXAMPLES):  # Drawing has kernels and fonts of its own.
                prepare(study.changed(figures=""), registry.store.path, fitted=result)
    finally:
        registry.warm.set()


def _studies() -> Iterator[Study]:
    for example in EXAMPLES:
        file = [example.path] if example.analysis == "track" else example.path
        yield Study.of(example.analysis, file=file, **example.reading)
    alike, risks = simulated("drink_similarities"), simulated("risks")
    yield Study.of("panel", file=risks, model="statis")  # as for sortings and nappings
    yield Study.of("mds", file=alike, similarity=True, level="ordinal")
    yield Study.of("mds", file=simulated("meadow_species"), metadata=simulated("meadow_sites"))
    yield Study.of("mds", file=simulated("vehicles"), metric="gower")
    yield Study.of("unfold", file=simulated("drink_ranks"))
    yield Study.of("robust", file=alike, similarity=True)
    yield Study.of("indscal", file=risks)
    yield Study.of("adclus", file=alike)
