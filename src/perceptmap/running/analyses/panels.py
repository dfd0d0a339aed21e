"""Analyses of panels."""

from typing import Annotated, Any, Literal

from pydantic import Field

import perceptmap as pm
from perceptmap.base import Result
from perceptmap.base.choices import DEFAULT_SEED, JudgeLevel, MapRotation, PanelModel, Preset
from perceptmap.running.inputs import PanelFile, SavedWaves, WaveFiles
from perceptmap.running.registry import analysis
from perceptmap.running.settings import Dims, Fitting, LevelKept, Seed, TiesRule

Model = Annotated[PanelModel, Field(description="How the map is made. 'auto' goes by the kind of answer.")]
MinBase = Annotated[
    int | None,
    Field(description="An object with fewer judges shapes nothing. By default 30, or less in a small study."),
]


@analysis(
    "panel",
    reading=PanelFile,
    method="Perceptual map",
    question="How are they seen, and which differences are real?",
    suits=("panel",),
    over_waves="track",
)
class Panel(Fitting):
    """Map a panel's ratings, CATA, sortings or nappings: consensus, segments, confidence regions and tests."""

    model: Model = "auto"
    n_dims: Dims = 2
    segments: int | Literal["auto"] = "auto"
    """'auto', or a number of segments to force."""
    preset: Preset = "calibrated"
    """'paper' runs the published recipe as written."""
    n_boot: int | None = None
    """Bootstrap replicates: 1,000, or 10,000 with the paper's preset. 0 for no regions."""
    level: JudgeLevel = "auto"
    """How MDSvarext maps each judge; any but 'auto' chooses that model."""
    ties: TiesRule = "primary"
    screen: bool = True
    """Set careless judges aside."""
    standardize: bool | None = None
    """Give every attribute the same say. By default only if their units plainly differ."""
    rotation: MapRotation | None = None
    """Turn the map so that attributes lie along its axes."""
    min_base: MinBase = None
    supplementary: list[str] | None = None
    """Objects to show on the map without letting them shape it, or 'none'. By default 'Other'."""
    seed: Seed = DEFAULT_SEED

    def fit(self, data: Any) -> Result:
        return pm.analyze_panel(data, **self.options())


@analysis(
    "track",
    reading=WaveFiles,
    method="Tracking",
    question="What has changed from wave to wave?",
    suits=("panel",),
    over_waves="track",
)
class Track(Fitting):
    """Put all waves on one map, and say which objects really moved, and on what."""

    model: Model = "auto"
    n_dims: Dims = 2
    screen: bool = True
    """Set careless judges aside."""
    min_base: MinBase = None
    seed: Seed = DEFAULT_SEED

    def fit(self, data: Any) -> Result:
        return pm.track(data.waves, also=data.also, **self.options())


@analysis(
    "compare", reading=SavedWaves, method="Comparison of two waves", question="What moved between two finished studies?"
)
class Compare(Fitting):
    """Turn this wave's map to match the last, and say which objects really moved."""

    seed: Seed = DEFAULT_SEED

    def fit(self, data: Any) -> Result:
        return pm.compare(*data, seed=self.seed)


@analysis(
    "indscal",
    reading=PanelFile,
    method="INDSCAL",
    question="Do people weigh the same dimensions differently?",
    suits=("panel",),
    specialist=True,
)
class Indscal(Fitting):
    """Find one space for all judges, and how much each uses its dimensions."""

    n_dims: Dims = 2
    level: LevelKept = "ratio"
    ties: TiesRule = "primary"
    seed: Seed = DEFAULT_SEED

    def fit(self, data: Any) -> Result:
        return pm.indscal(data, **self.options())
