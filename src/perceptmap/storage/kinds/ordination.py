"""Metadata on a map, tests of groups, and constrained maps."""

from pandas import DataFrame, Series

from perceptmap.base import Result
from perceptmap.methods.mantel.analysis import MantelTest
from perceptmap.methods.ordination.constrained import ConstrainedFit
from perceptmap.methods.ordination.constrained_stress import ConstrainedMdsFit
from perceptmap.methods.ordination.envfit import MetadataFit
from perceptmap.methods.permanova.analysis import Permanova
from perceptmap.methods.permanova.dispersion import DispersionTest
from perceptmap.methods.statistics import Regions
from perceptmap.storage.schema import RUN, SEARCH, Field, Kind, each

_SHUFFLED = {"n_permutations": int, "seed": int}

KINDS = {
    "metadata_map": Kind(
        MetadataFit,
        {"map": Result, "regions": tuple[Regions, ...], "species": DataFrame | None}
        | each(DataFrame, "vectors factors groups")
        | RUN,
        {"outline": str, "n_permutations": int},
    ),
    "permanova": Kind(
        Permanova,
        {
            "table": DataFrame,
            "marginal_r2": Series,
            "variables": DataFrame,
            "pairwise": Field(DataFrame, cached=True),
            "dispersion": Field(tuple[DispersionTest, ...], cached=True),
            "coordinates": Field(DataFrame | None, cached=True),
        }
        | RUN,
        each(str, "formula by") | _SHUFFLED,
    ),
    "dispersion_test": Kind(
        DispersionTest,
        each(float, "f f_adjusted p") | each(Series, "distances membership") | each(DataFrame, "groups pairwise") | RUN,
        each(str, "group_by centre") | _SHUFFLED,
    ),
    "mantel_test": Kind(
        MantelTest,
        each(float, "r p plain_r chance")
        | {
            "unadjusted_p": Field(float, cached=True, eager=lambda test: test.settings["partial"]),
            "n_objects": int,
            "pairs": DataFrame,
        }
        | RUN,
        each(str, "method alternative") | {"partial": bool} | _SHUFFLED,
    ),
    "constrained_ordination": Kind(
        ConstrainedFit,
        each(DataFrame, "coordinates fitted table axis_tests arrows variables")
        | each(Series, "eigenvalues explained")
        | each(float, "r2 r2_adjusted f p")
        | {"species": DataFrame | None}
        | RUN,
        each(str, "method formula by") | _SHUFFLED,
    ),
    "constrained_mds": Kind(
        ConstrainedMdsFit,
        each(DataFrame, "coordinates coefficients arrows variables") | {"free_stress": float} | SEARCH | RUN,
        each(str, "formula level"),
    ),
}
