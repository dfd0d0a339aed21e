"""The kinds of data that the app tells apart, and the analyses that it offers for each."""

from typing import Any, NamedTuple

import perceptmap as pm
from perceptmap.base import InputError
from perceptmap.running.inputs import AnyFile, DataFile, MatrixFile, PanelFile, TableFile
from perceptmap.running.registry import ANALYSES, Data

from .controls import option


class Kind(NamedTuple):
    """A kind of data, the options that it is read with, and those of them that are not for experts."""

    label: str
    reading: type[DataFile]
    everyday: tuple[str, ...]


_MOST_ON_A_MAP, _MOST_IN_A_CROSSTAB = 100, 30  # rows
_HIGHEST_RATING = 10
_OF_ROWS = "weight", "targets", "groups", "where", "drop", "scale", "reverse", "missing", "codebook"

# The options of reading that hold for every question of a file.
OF_THE_FILE = {"sheet", "encoding", "decimal", "codebook", "missing", "where", "unfinished", "keep_names"}
OF_THE_FILE |= {"judge", "weight", "targets", "wave", "replicate", "groups"}
# Those of fitting and viewing that hold for one question alone, beside any that name its objects or attributes.
_OF_THE_ANSWERS = {"prefer", "liking_column", "also", "segments", "n_clusters", "fixed", "start", "multiple", "counts"}
_OF_THE_ANSWERS |= {"mirror", "arrows", "shape_by", "axis_names", "segment_names", "object_noun"}

KINDS: dict[Data, Kind] = {
    "panel": Kind("Each person's own answers", PanelFile, ("judge", "object", *_OF_ROWS, "aware", "swap")),
    "table": Kind("A table of objects by variables", TableFile, ("object", *_OF_ROWS, "transpose")),
    "matrix": Kind("A matrix of how alike things are", MatrixFile, ("similarity", "drop", "missing")),
}


def suited(holds: Data | None) -> list[str]:
    """The analyses for a kind of data, the commonest first."""
    names = [name for name, analysis in ANALYSES.items() if holds in analysis.suits]
    return sorted(names, key=lambda name: ANALYSES[name].specialist)


def as_taken_by(analysis: str, reading: dict[str, Any]) -> dict[str, Any]:
    """Options of reading that were chosen before the analysis was. One that it cannot obey is refused."""
    fields, taken = ANALYSES[analysis].options, dict(reading)
    if "dissimilarity" in fields and "similarity" in taken:
        taken["dissimilarity"] = not taken.pop("similarity")
    if foreign := [name for name in taken if name not in fields]:
        raise InputError("does not apply to this analysis.", option=foreign[0])
    return taken


def is_of_one_question(name: str) -> bool:
    """Whether an option says something of one question's answers, objects or map, and so nothing of another's."""
    if name in AnyFile.model_fields:
        return name != "file" and name not in OF_THE_FILE
    return name in _OF_THE_ANSWERS or option(name).picks in ("object", "attribute", "label")


def kind_read_by(analysis: str, layout: str = "") -> Data | None:
    """What an analysis reads a file as. If it takes a matrix or a table, the file's layout tells which."""
    suits = ANALYSES[analysis].suits
    if "matrix" in suits and "table" in suits:
        return "matrix" if layout in ("matrix", "pairs") else "table"
    return suits[0] if suits else None


def kind_of(data: object) -> Data:
    """What a reader has given."""
    return "panel" if isinstance(data, pm.Panel) else "table" if isinstance(data, pm.Table) else "matrix"


def kind_of_layout(layout: str) -> Data | None:
    """What a reading that stopped was about to give, if its layout tells."""
    kinds: dict[str, Data | None] = {"": None, "pairs": None, "matrix": "matrix", "table": "table", "records": "table"}
    return kinds.get(layout, "panel")


def usual(data: Any) -> str:
    """The analysis that such data are most often collected for."""
    from perceptmap.methods.statistics.transformations import is_community

    if isinstance(data, pm.Panel):
        return "panel"  # With waves too: its report has the change, and all else besides.
    if not isinstance(data, pm.Table):
        return "mds"
    frame = data.frame
    numbers = frame.select_dtypes("number")
    if numbers.shape != frame.shape or numbers.isna().any(axis=None) or is_community(frame):
        return "mds" if len(frame) <= _MOST_ON_A_MAP else "cluster"
    if (numbers.rank(axis=1) == numbers).all(axis=None):
        return "unfold"
    if len(frame) > _MOST_ON_A_MAP:
        return "cluster"
    counts = (numbers == numbers.round().abs()).all(axis=None) and (numbers > _HIGHEST_RATING).any(axis=None)
    return "ca" if counts and len(frame) <= _MOST_IN_A_CROSSTAB else "pca"
