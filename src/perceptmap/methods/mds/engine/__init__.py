"""The stress engine: least-squares scaling of prepared problems from given starts.

`problem` prepares dissimilarities, `pair_kernels` and `disparity_kernels` evaluate stress and its gradient,
`descent` chooses steps, and `solve` drives them.
"""

from .problem import LEVELS, TIES, Problems, prepare
from .solve import Solutions, Stopping, disparities, solve

__all__ = ["LEVELS", "TIES", "Problems", "Solutions", "Stopping", "disparities", "prepare", "solve"]
