"""Files and survey exports to data, by way of a plan that can be seen and corrected.

`cells` turns any source into cells and finds their header. `layouts` tell which cell is whose answer about what,
`roles` what each row and column is for, and `values` what number a cell stands for. `building` makes the data. Each
step enters its decisions in the `findings`; `detection` runs the steps, and a `Plan` shows what they found.
"""

from .metadata import read_metadata
from .plan import Plan
from .readers import inspect, read_dissimilarities, read_panel, read_similarities, read_table

__all__ = ["Plan", "inspect", "read_dissimilarities", "read_metadata", "read_panel", "read_similarities", "read_table"]
