"""Scaling that survives wrong judgements.

`mixture` is the default method: `cells` prepares the data, `search` chooses runs, and the kernels carry them out.
`newton` is the algorithm of García López et al., `fit` labels the result of either, and `screening` serves `mds`.
"""

from .fit import RobustFit, robust_mds
from .mixture import robust_points
from .screening import gross_errors

__all__ = ["RobustFit", "gross_errors", "robust_mds", "robust_points"]
