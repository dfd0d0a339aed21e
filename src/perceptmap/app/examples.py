"""The shipped examples. Running each once at launch is also what compiles the kernels."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ..running import Study
from ..running.runner import prepare

_HERE = Path(__file__).parent
# A wheel has them beside this file, and a checkout at its root.
_FOLDER = _HERE / "simulated" if (_HERE / "simulated").is_dir() else _HERE.parents[2] / "examples"


class Example(NamedTuple):
    """A simulated study, and the analysis that it is meant for."""

    title: str
    about: str
    icon: str
    name: str
    analysis: str
    options: Mapping[str, Any] = {}  # the answers to what the app will ask

    @property
    def path(self) -> Path:
        """Its file."""
        return _FOLDER / f"simulated_{self.name}.csv"


EXAMPLES = [
    Example("Risks at work", "14 judges rate ten risks on nine scales", "tune", "risks", "panel"),
    Example("Yoghurts", "120 consumers tick what applies, with liking", "checklist", "yoghurt_consumers", "panel"),
    Example("Brand image", "A crosstab of ten soft drinks by statements", "grid_on", "drink_image", "ca"),
    Example("Similar drinks", "A matrix of how alike twelve drinks are", "hub", "drink_similarities", "mds",
            {"similarity": True}),
    Example("Vehicles", "90 vehicles on 20 attributes, to be grouped", "scatter_plot", "vehicles", "cluster"),
]  # fmt: skip


def warm_up() -> None:
    """Compile what the usual analyses need. Nothing is written."""
    for example in EXAMPLES:
        study = Study.of(example.analysis, file=example.path, figures="", **example.options)
        prepare(study, _FOLDER, fitted=study.fitting.fit(study.reading.read()))
