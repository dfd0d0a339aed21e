"""The settings of each analysis. Importing a module registers its commands, and help lists them in that order."""

from . import panels, scaling, tables, clusters, preferences, group_tests, planning, saved  # noqa: F401, I001
