"""Dissimilarities from profiles and from similarities."""

from .measures import Measure
from .profiles import METRICS, Weights, default_metric, dissimilarities, measure, metric_name
from .scales import Scale, Scales
from .similarities import Conversion, from_similarities

__all__ = [
    "METRICS",
    "Conversion",
    "Measure",
    "Scale",
    "Scales",
    "Weights",
    "default_metric",
    "dissimilarities",
    "from_similarities",
    "measure",
    "metric_name",
]
