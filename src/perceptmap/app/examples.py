"""The shipped examples."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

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
    reading: Mapping[str, Any] = {}

    @property
    def path(self) -> Path:
        """Its file."""
        return simulated(self.name)


EXAMPLES = [
    Example("Risks at work", "14 judges rate ten risks on nine scales", "tune", "risks", "panel"),
    Example("Coffee tracker", "Four quarters of a weighted brand survey", "timeline", "coffee_tracker", "panel",
            {"aware": "Heard of"}),
    Example("Yoghurts", "120 consumers tick what applies, with liking", "checklist", "yoghurt_consumers", "panel"),
    Example("Brand image", "A crosstab of ten soft drinks by statements", "grid_on", "drink_image", "ca"),
    Example("Similar drinks", "A matrix of how alike twelve drinks are", "hub", "drink_similarities", "mds",
            {"similarity": True}),
    Example("Vehicles", "90 vehicles on 20 attributes, to be grouped", "scatter_plot", "vehicles", "cluster"),
]  # fmt: skip


def simulated(name: str) -> Path:
    """One of the shipped files."""
    return _FOLDER / f"simulated_{name}.csv"
