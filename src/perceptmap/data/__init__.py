"""Labelled inputs, checked once."""

from .checks import check_choice, check_count, numbers
from .dissimilarities import Dissimilarities, DissimilaritiesLike, as_dissimilarities
from .labels import axis_signs, canonical_order, coordinate_frame, dimension_names, match_labels, spelled_like
from .panel import Panel
from .table import Table, TableLike, as_table

__all__ = [
    "Dissimilarities",
    "DissimilaritiesLike",
    "Panel",
    "Table",
    "TableLike",
    "as_dissimilarities",
    "as_table",
    "axis_signs",
    "canonical_order",
    "check_choice",
    "check_count",
    "coordinate_frame",
    "dimension_names",
    "match_labels",
    "numbers",
    "spelled_like",
]
