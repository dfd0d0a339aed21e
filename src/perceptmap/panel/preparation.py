"""From a panel and its settings to the arrays that a model is fitted to."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from ..base import Note, quoted
from ..compute import Bools
from ..data import Panel
from ..proximity.units import odd_units
from .answers import Answers
from .models import MODELS, Model, Options, Published


@dataclass(frozen=True)
class Prepared:
    """A panel in canonical order, so that the order of its rows changes nothing, and the answers of some judges."""

    given: Panel
    panel: Panel
    answers: Answers
    judges: pd.Index
    settings: Mapping[str, Any]
    notes: tuple[str, ...]

    @classmethod
    def of(cls, given: Panel, settings: Mapping[str, Any]) -> Self:
        """With every judge, and with attributes in plainly different units put on one scale."""
        panel, notes = given.canonical(), list[str]()
        answers, rows = Answers.from_panel(panel), panel.data.to_numpy()
        if answers.shared and settings["preset"] != "paper" and (odd := odd_units(rows)).any():
            spreads = np.nan_to_num(pd.DataFrame(rows).std().to_numpy())
            units = np.where(spreads > 0, spreads, 1.0)
            answers = replace(answers, cube=answers.cube / units, units=units)
            said = f"The range of {quoted(panel.data.columns[odd])} is far from that of the other attributes, so each"
            notes.append(Note(f"{said} attribute was standardized for the map and its tests."))
        return cls(given, panel, answers, panel.judges, settings, tuple(notes))

    @property
    def attributes(self) -> pd.Index:
        """Those that judges share."""
        return self.panel.data.columns[: None if self.answers.shared else 0].rename("attribute")

    @property
    def model_class(self) -> type[Model]:
        """The model that the settings name."""
        return Published if self.settings["preset"] == "paper" else MODELS[self.settings["model"]]

    @property
    def options(self) -> Options:
        """What the settings tell a model."""
        return Options(*(self.settings[name] for name in Options._fields))

    def keeping(self, judges: pd.Index | Bools) -> Self:
        """With only some of the judges."""
        kept = self.judges.isin(judges) if isinstance(judges, pd.Index) else judges
        return self if kept.all() else replace(self, answers=self.answers.of(kept), judges=self.judges[kept])

    def model(self) -> Model:
        """The model of these judges."""
        return self.model_class(self.answers, self.answers.weights / self.answers.weights.mean(), self.options)
