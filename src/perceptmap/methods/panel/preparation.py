"""From a panel and its settings to the arrays that a model is fitted to."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from perceptmap.base import FEWEST_PEOPLE, InputError, Note, quoted
from perceptmap.compute import Bools
from perceptmap.data import Panel
from perceptmap.methods.proximity.units import odd_units
from perceptmap.methods.statistics.means import is_monadic

from .answers import Answers
from .models import MODELS, Model, Options, Published, chosen_model
from .screen import careless, unusable
from .sensory_results import is_liking_alone
from .supplementary import supplementary_notes, without_supplementary

_FEWEST_JUDGES = 2


@dataclass(frozen=True)
class Prepared:
    """A panel in canonical order, so that the order of its rows changes nothing, and the answers of some judges."""

    given: Panel
    panel: Panel
    answers: Answers
    judges: pd.Index
    settings: Mapping[str, Any]
    notes: tuple[str, ...]
    supplementary: pd.DataFrame  # the objects that are not in `given`, with the `base` and `reason` of each

    @classmethod
    def of(cls, given: Panel, settings: Mapping[str, Any]) -> Self:
        """With every judge, and with attributes in plainly different units put on one scale."""
        given, notes = _without_blank_objects(given, settings)
        given, rare = _without_rare_objects(given)
        given, blank = without_blank_attributes(given)
        notes += rare + blank
        shaping, supplementary = without_supplementary(given, settings)
        panel = shaping.canonical()
        answers, scaled = _in_like_units(panel, settings)
        notes += supplementary_notes(supplementary) + scaled
        return cls(shaping, panel, answers, panel.judges, settings, tuple(notes), supplementary)

    @property
    def attributes(self) -> pd.Index:
        """Those that judges share."""
        return self.panel.data.columns[: None if self.answers.kind.shared_attributes else 0].rename("attribute")

    @property
    def model_class(self) -> type[Model]:
        """The model that the settings name."""
        return Published if self.settings["preset"] == "paper" else MODELS[self.settings["model"]]

    @property
    def options(self) -> Options:
        """What the settings tell a model."""
        return Options(**{name: self.settings[name] for name in Options._fields if name in self.settings})

    @property
    def given_by_those_kept(self) -> Panel:
        """In the file's own order and units."""
        return self.given if len(self.judges) == len(self.given.judges) else self.given.of_judges(self.judges)

    def keeping(self, judges: pd.Index | Bools) -> Self:
        """With only some of the judges."""
        kept = self.judges.isin(judges) if isinstance(judges, pd.Index) else judges
        return self if kept.all() else replace(self, answers=self.answers.of(kept), judges=self.judges[kept])

    def model(self) -> Model:
        """The model of these judges."""
        return self.model_class(self.answers, self.answers.weights / self.answers.weights.mean(), self.options)


def screened(given: Panel, settings: Mapping[str, Any]) -> tuple[Prepared, pd.DataFrame]:
    """The judges who are kept, with the settings settled; and what is known of each judge so far."""
    everyone = Prepared.of(given, settings)
    answers, panel = everyone.answers, everyone.panel
    if is_liking_alone(panel) and settings["model"] in ("auto", "pca"):  # Its report needs no map.
        if len(panel.objects) < 2:
            raise InputError(f"Liking is compared between objects, but the panel has only {quoted(panel.objects)}.")
    elif len(panel.objects) <= settings["n_dims"]:
        raise InputError(
            f"A map in {settings['n_dims']} dimensions needs at least {settings['n_dims'] + 1} objects, but the panel "
            f"has only {quoted(everyone.given.objects)}."
        )
    if settings["segments"] == "auto" and settings["preset"] != "paper" and is_liking_alone(panel):
        settings = {**settings, "segments": 1}  # Segments of this map would be those of taste over again.
    everyone = replace(
        everyone, settings={**settings, "model": chosen_model(settings["model"], answers, everyone.options)}
    )
    reasons = unusable(answers, not everyone.model_class.needs_attributes)
    if settings["screen"] and (usable := reasons == "").sum() >= _FEWEST_JUDGES:
        reasons[usable] = careless(answers.of(usable), settings["seed"])
    kept = reasons == ""
    if kept.sum() < (needed := max(_FEWEST_JUDGES, 1 if settings["segments"] == "auto" else settings["segments"])):
        lost = [f" Judge '{judge}' {why}." for judge, why in zip(panel.judges[~kept][:5], reasons[~kept])]
        have = f"only {quoted(panel.judges[kept])}" if kept.any() else "none"
        raise InputError(
            f"This analysis needs at least {needed} usable judges, but the panel has {have}.{''.join(lost)}"
        )
    counts = answers.seen.sum(axis=1)
    if not is_monadic(counts[kept]):  # Otherwise each object has its own sample, and needs no link.
        panel.check_linked(answers.seen[kept])
    weights = answers.weights if panel.weights is None else panel.weights.to_numpy()
    roster = pd.DataFrame({"set_aside": reasons, "weight": weights, "objects": counts}, panel.judges)
    return everyone.keeping(kept), roster


def attribute_notes(prepared: Prepared) -> tuple[str, ...]:
    """Attributes that tell nothing, and ratings that were missing."""
    answers, notes = prepared.answers, list[str]()
    if not answers.kind.shared_attributes:
        return ()
    varies = np.fmax.reduce(answers.cube, axis=(0, 1)) > np.fmin.reduce(answers.cube, axis=(0, 1))
    if not varies.all():
        notes.append(
            Note(f"Skipped, since no judge told objects apart by them: {quoted(prepared.attributes[~varies], 20)}.")
        )
    if varies.sum() == 1 and not is_liking_alone(prepared.panel):
        notes.append(
            Note(
                "With one attribute the map is a line. If it is liking, unfold gives a preference map.",
                severity="warning",
            )
        )
    if gaps := int((np.isnan(answers.cube) & answers.seen[..., None] & varies).sum()):
        notes.append(f"{gaps:,} of the ratings are missing. The judges' other ratings were used as they are.")
    return tuple(notes)


def without_blank_attributes(panel: Panel) -> tuple[Panel, list[str]]:
    """Such as a statement in the waves that did not ask it."""
    blank = panel.data.isna().all().to_numpy()
    if not panel.answer_kind.shared_attributes or blank.all() or not blank.any():
        return panel, []
    note = Note(f"Left out, as not asked or not answered: {quoted(panel.data.columns[blank], 20)}.")
    return panel.of_attributes(panel.data.columns[~blank]), [note]


def _in_like_units(panel: Panel, settings: Mapping[str, Any]) -> tuple[Answers, list[str]]:
    """The answers, standardized if the settings ask for it or, by default, if their units plainly differ."""
    answers, rows, wanted = Answers.from_panel(panel), panel.data.to_numpy(), settings.get("standardize")
    notes: list[str] = []
    if wanted is None and answers.kind.shared_attributes and settings["preset"] != "paper":
        odd = odd_units(rows)
        wanted = odd.any()
        if wanted:
            said = f"The range of {quoted(panel.data.columns[odd])} is far from that of the other attributes, so each"
            notes.append(Note(f"{said} attribute was standardized for the map and its tests."))
    if not wanted:
        return answers, notes
    spreads = np.nan_to_num(pd.DataFrame(rows).std().to_numpy())
    units = np.where(spreads > 0, spreads, 1.0)
    return Answers(answers.kind, answers.cube / units, answers.weights, units), notes


def _without_rare_objects(panel: Panel) -> tuple[Panel, list[str]]:
    """Where each judge has their own object, its place describes a group of people, and a small one is not shown."""
    answered = panel.data.notna().any(axis=1)
    bases = answered.groupby(level="object", sort=False).sum()
    rare = bases.index[bases < FEWEST_PEOPLE]
    if rare.empty or not answered.any() or not is_monadic(answered.astype(int).groupby(level="judge").sum().to_numpy()):
        return panel, []
    if len(rare) == len(bases):
        raise InputError(
            f"Most judges answered for one object only, and no object has {FEWEST_PEOPLE} judges, which a map needs. "
            "Check which columns hold the judge and the object."
        )
    note = Note(f"Left out, since fewer than {FEWEST_PEOPLE} judges answered for them: {quoted(rare, 20)}.")
    return panel.of_objects(bases.index.difference(rare, sort=False)), [note]


def _without_blank_objects(panel: Panel, settings: Mapping[str, Any]) -> tuple[Panel, list[str]]:
    """Such as a brand in the waves before its launch. An object that no one ticked has no profile to map."""
    by_profile = panel.answer_kind.binary and settings["model"] in ("auto", "ca") and panel.data.shape[1] > 2
    values = panel.data.to_numpy()
    said = np.asarray((values > 0 if by_profile else ~np.isnan(values)).any(axis=1))
    if said.all() or not said.any() or len(kept := panel.data.index[said].unique("object")) == len(panel.objects):
        return panel, []
    blank = quoted(panel.objects.difference(kept, sort=False))
    return panel.of_objects(kept), [Note(f"Left out, for want of any {'tick' if by_profile else 'answer'}: {blank}.")]
