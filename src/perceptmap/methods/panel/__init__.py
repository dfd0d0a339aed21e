"""Panel studies: a model of the judges' answers, and segments, regions, tests, groups and waves over it."""

from .analysis import analyze_panel
from .contrasts import Contrasts
from .results import ConsensusMap, GroupComparison, PanelStudy, Tracking
from .waves import compare, track

__all__ = [
    "ConsensusMap",
    "Contrasts",
    "GroupComparison",
    "PanelStudy",
    "Tracking",
    "analyze_panel",
    "compare",
    "track",
]
