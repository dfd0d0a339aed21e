"""Planning the next study."""

import re
from pathlib import Path
from typing import Any

from pydantic import field_validator

import perceptmap as pm
from perceptmap.base import InputError, Result
from perceptmap.base.choices import DEFAULT_SEED
from perceptmap.base.lists import split_names
from perceptmap.running.inputs import NoInput, PanelFile
from perceptmap.running.registry import analysis
from perceptmap.running.settings import Fitting, Seed, Stored


class PilotFile(PanelFile):
    """A panel of judges, or its finished study."""

    file: Path
    """The pilot's data, or the output folder of a run of panel, whose settings then hold."""

    def read_with_plan(self, stored: Stored = None) -> tuple[Any, Stored]:
        if not self.file.is_dir() and self.file.suffix != ".json":
            return super().read_with_plan(stored)
        self.refuse("a saved result", *self.options("file"))
        if not isinstance(study := pm.load(self.file), pm.PanelStudy):
            raise InputError(f"{self.file} does not hold the result of panel. Give such a folder, or the pilot's data.")
        return study, None


@analysis(
    "study-size",
    reading=PilotFile,
    method="Study size",
    question="How many people does the next study need?",
    suits=("panel",),
    specialist=True,
)
class StudySize(Fitting):
    """From a pilot, say how many judges would tell which objects apart."""

    judges: str | list[int] | None = None
    """The sizes to try, as 30,60,120. By default one, two and four times the pilot's."""
    n_draws: int = 100
    """Simulated studies of each size."""
    seed: Seed = DEFAULT_SEED

    @field_validator("judges", mode="before")
    @classmethod
    def _as_numbers(cls, sizes: object) -> object:
        if not isinstance(sizes, str | int):
            return sizes
        words = re.findall(r"[^\s,;|]+", str(sizes))
        if not all(re.fullmatch(r"[1-9][0-9]*", word) for word in words):  # 000 is the end of 1,000.
            wanted = "must be whole numbers with commas only between them, as 30,60,1000"
            raise InputError(f"{wanted}; got {sizes!r}.", option="judges")
        return [*map(int, words)]

    def fit(self, data: Any) -> Result:
        from perceptmap.methods.planning.size import forecast

        return forecast(data, **self.options())


@analysis("serving-design", reading=NoInput, method="Serving design", question="Who gets what, in which order?")
class ServingDesign(Fitting):
    """Make serving orders that are balanced for position and carry-over."""

    n_objects: int | str | list[str]
    """How many objects there are, or their names with commas between."""
    n_judges: int
    """How many judges there are."""
    per_judge: int | None = None
    """How many objects each judge gets; by default all."""
    seed: Seed = DEFAULT_SEED

    @field_validator("n_objects")
    @classmethod
    def _as_count_or_names(cls, given: int | str | list[str]) -> int | list[str]:
        if not isinstance(given, str):
            return given
        if re.fullmatch(r"\s*-?\d+\s*", given):
            return int(given)
        return [name.strip() for name in split_names(given, "|") if name.strip()]

    def fit(self, data: None) -> Result:
        from perceptmap.methods.planning.serving import design

        return design(**self.options())
