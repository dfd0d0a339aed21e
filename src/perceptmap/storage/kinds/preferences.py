"""Models of preference."""

from pandas import DataFrame, Series

from perceptmap.methods.liking.prefmap import PreferenceMap
from perceptmap.methods.liking.tastes import Tastes
from perceptmap.methods.liking.unfolding import UnfoldingFit, VectorFit
from perceptmap.storage.schema import RUN, Field, Kind, each

_PREFERENCES = {"preferences": DataFrame | None, "shuffled": Field(DataFrame | None, cached=True)}

KINDS = {
    "unfolding": Kind(
        UnfoldingFit,
        each(DataFrame, "coordinates ideal_points judges objects")
        | {"stress": float, "converged": bool, "degenerate": bool}
        | _PREFERENCES
        | RUN,
        each(str, "prefer level conditionality ties") | {"penalty": float, "n_starts": int, "seed": int},
    ),
    "vector_model": Kind(
        VectorFit,
        each(DataFrame, "coordinates vectors judges objects")
        | {"explained": Series, "converged": bool}
        | _PREFERENCES
        | RUN,
        {"prefer": str, "standardize": bool},
    ),
    "preference_map": Kind(
        PreferenceMap,
        each(DataFrame, "coordinates arrows projection judges coefficients ideal_points objects")
        | each(DataFrame, "best best_profile shuffled")
        | each(DataFrame | None, "surface moves")
        | {"explained": Series, "tastes": Tastes | None}
        | RUN,
        each(str, "map model") | {"weighted": bool, "n_shuffles": int},
    ),
}
