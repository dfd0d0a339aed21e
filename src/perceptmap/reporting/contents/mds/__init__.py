"""Reports of multidimensional scaling."""

from . import asymmetric, classical, indscal, least_squares, robust, robust_study  # noqa: F401
