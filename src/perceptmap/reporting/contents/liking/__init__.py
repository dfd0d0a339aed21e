"""Reports of preference maps, and the sections of a panel's report that are about liking."""

from . import prefmap, unfolding  # noqa: F401
