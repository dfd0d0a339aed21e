"""Plans for the next study."""

from collections.abc import Mapping

from pandas import DataFrame, Index

from perceptmap.methods.planning.serving import ServingDesign
from perceptmap.methods.planning.size import StudySize
from perceptmap.storage.schema import RUN, Kind, each

KINDS = {
    "study_size": Kind(
        StudySize,
        each(DataFrame, "sizes pairs regions pilot_tests")
        | {"pilot_judges": int, "differences_shown": bool, "nouns": Mapping}
        | RUN,
        each(int, "n_draws seed"),
    ),
    "serving_design": Kind(
        ServingDesign, {"orders": DataFrame, "objects": Index, "efficiency": float, "settings": Mapping}, {"seed": int}
    ),
}
