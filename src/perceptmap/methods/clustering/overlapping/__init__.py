"""Overlapping clusters: the additive model of Shepard and Arabie (1979)."""

from .adclus import AdclusFit, adclus

__all__ = ["AdclusFit", "adclus"]
