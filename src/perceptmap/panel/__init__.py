"""The panel method (MDSvarext): screen, judges' maps, consensus, segments, regions, pair tests."""

from .analyze import analyze_panel
from .results import ConsensusMap, GroupComparison, PanelStudy
from .waves import Comparison, compare

__all__ = ["Comparison", "ConsensusMap", "GroupComparison", "PanelStudy", "analyze_panel", "compare"]
