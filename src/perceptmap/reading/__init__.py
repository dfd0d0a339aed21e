"""Files and survey exports to data. A file is a list of questions, of which one is chosen.

`cells` turns any source into cells, and `sheets` finds their header and what it declares. `questions` profiles each
column and groups the columns. `choosing` writes a `recipe` for the question that is meant, and `applying` follows it.
`matrices` reads squares and triangles, and `values` knows what texts mean. A `reader` runs these steps, and a `Plan`
shows them.
"""

from .metadata import read_metadata
from .plan import Plan
from .readers import inspect, read_dissimilarities, read_panel, read_similarities, read_table

__all__ = ["Plan", "inspect", "read_dissimilarities", "read_metadata", "read_panel", "read_similarities", "read_table"]
