"""Analyses and options in the words of someone who does not program, and which data each analysis suits."""

from typing import Any, Literal, NamedTuple

import perceptmap as pm
from perceptmap.base import InputError

from .inputs import AnyFile, DataFile, MatrixFile, PanelFile, TableFile
from .registry import ANALYSES

Data = Literal["panel", "matrix", "table"]
# What an option's values are chosen among. A `label` is an object or an attribute, and a `name` may be a column too.
# A `scale` is an attribute, or a question of liking or just-about-right.
Picks = Literal["column", "object", "attribute", "label", "name", "scale", "question", "sheet", "result"]


class Kind(NamedTuple):
    """A kind of data, the options that it is read with, and those of them that are not for experts."""

    label: str
    reading: type[DataFile]
    everyday: tuple[str, ...]


class Offer(NamedTuple):
    """An analysis: the question that it answers, the method's usual name, and the data that it suits."""

    question: str
    method: str
    suits: tuple[Data, ...] = ()
    over_waves: str | None = None  # the analysis that it becomes when a wave is added


class Option(NamedTuple):
    """An option, in whichever analysis has it. In fitting, one that is not `everyday` is for experts."""

    label: str
    everyday: bool = False
    picks: Picks | None = None
    hint: str = ""  # in place of its description, if that speaks of typing
    unset: str = "None"  # what its list shows while nothing is picked


_MOST_ON_A_MAP, _MOST_IN_A_CROSSTAB = 100, 30  # rows
_HIGHEST_RATING = 10
_OF_ROWS = "weight", "groups", "where", "drop", "scale", "reverse", "missing", "codebook"

# The options of reading that hold for every question of a file.
OF_THE_FILE = {"sheet", "encoding", "decimal", "codebook", "missing", "where", "unfinished", "keep_names"}
OF_THE_FILE |= {"judge", "weight", "wave", "replicate", "groups"}

KINDS: dict[Data, Kind] = {
    "panel": Kind("Each person's own answers", PanelFile, ("judge", "object", *_OF_ROWS, "swap")),
    "table": Kind("A table of objects by variables", TableFile, ("object", *_OF_ROWS, "transpose")),
    "matrix": Kind("A matrix of how alike things are", MatrixFile, ("similarity", "drop", "missing")),
}

_OFFERS = {
    "panel": Offer("How are they seen, and which differences are real?", "Perceptual map", ("panel",), "track"),
    "track": Offer("What has changed from wave to wave?", "Tracking", ("panel",), "track"),
    "compare": Offer("What moved between two finished studies?", "Comparison of two waves"),
    "mds": Offer("Which are alike, and which are far apart?", "Multidimensional scaling", ("matrix", "table")),
    "robust": Offer("Which values look wrong, and what is the map without them?", "Robust scaling", ("matrix",)),
    "pca": Offer("What few themes sum up the columns?", "Principal components", ("table",)),
    "ca": Offer("Which rows go with which columns?", "Correspondence analysis", ("table",)),
    "cluster": Offer("Which groups do they fall into?", "Cluster analysis", ("matrix", "table")),
    "unfold": Offer("Who prefers what?", "Unfolding", ("table",)),
    "prefmap": Offer("Which product would most consumers like?", "Preference map", ("panel", "table")),
    "asymmetric": Offer("Who gains from whom, if the two triangles differ?", "Asymmetric scaling", ("matrix",)),
    "adclus": Offer("Which features do they share?", "Overlapping clusters", ("matrix",)),
    "indscal": Offer("Do people weigh the same dimensions differently?", "INDSCAL", ("panel",)),
    "permanova": Offer("Do known groups really differ?", "PERMANOVA", ("matrix", "table")),
    "dispersion": Offer("Are some groups more varied than others?", "Test of dispersion", ("matrix", "table")),
    "constrained": Offer("What do outside variables account for?", "Constrained ordination", ("matrix", "table")),
    "mantel": Offer("Does a second file tell the same story?", "Mantel test", ("matrix", "table")),
    "polynomial": Offer("Is there one curved trend behind the columns?", "Polynomial factors", ("table",)),
    "report": Offer("What did a saved result say?", "Report of a saved result"),
    "simulate robust": Offer("How well does robust scaling find a known map?", "Simulation"),
}

_OPTIONS = {
    # Reading
    "judge": Option("Who answered", False, "column", "The column of respondents or judges.", "Automatic"),
    "object": Option("What was judged", False, "column", "The column of brands, products or sites.", "Automatic"),
    "weight": Option("Weight", False, "column", "The column of survey weights.", "Automatic"),
    "groups": Option("Compare by", False, "column", "Background columns, such as age or region."),
    "where": Option("Filter", False, "column", "Keep only the rows with some values.", "Choose a column"),
    "drop": Option("Leave out", False, "name", "Objects, attributes or columns.", "Nothing"),
    "scale": Option("Scale"),
    "missing": Option("No answer", hint="Labels or numbers that mean no answer, such as 99."),
    "swap": Option("Swap objects and attributes", hint="Yes if a grid was read the wrong way round."),
    "grid_objects": Option("A grid's objects are its", hint="Its blocks of questions, or the rows within each."),
    "reverse": Option("Reverse", False, "scale", "Scales whose lowest score is the best or the most.", "Nothing"),
    "codebook": Option("Codebook", False, "sheet", "A second file, or a sheet, with labels for codes.", "Automatic"),
    "keep_names": Option("Show names", hint="Whether labels that may be people's names are shown, or numbered."),
    "transpose": Option("Swap rows and columns", hint="If the objects are in the columns."),
    "similarity": Option("Large values mean alike", hint="Yes for similarities, no for distances."),
    "question": Option("Questions", False, "question", "Several, to read them together.", "The largest"),
    "attributes": Option("Attributes", False, "attribute", "Use only these.", "All"),
    "keep": Option("Keep", picks="name", unset="Nothing more"),
    "rename": Option("Rename", False, "label", "A new name for an object or attribute.", "Choose one"),
    "replicate": Option("Replicate", False, "column", "The column of replicates or sessions.", "Automatic"),
    "wave": Option("Wave", False, "column", "The column of a tracker's waves.", "Automatic"),
    "liking": Option(
        "Liking", False, "column", "The column of overall liking, or a second file that holds it.", "Automatic"
    ),
    "ideal": Option("Ideal", False, "object", "The object that is each person's ideal.", "Automatic"),
    "just_about_right": Option("Just-about-right scales", False, "scale", "Those whose middle is best.", "Automatic"),
    "aware": Option("Who knows each object", hint="The column or question that says so. Only their answers count."),
    "yes": Option("A tick is"),
    "unseen": Option("No tick means not seen"),
    "sheet": Option("Sheet", False, "sheet", "Of a workbook, or the file in an archive.", "Automatic"),
    "decimal": Option("Decimal mark"),
    "file": Option("Waves", True, hint="One file with a column of waves, or a file for each, oldest first."),
    "profiles": Option("Profiles", True, hint="Objects by attributes, or a panel's answers."),
    "second": Option("Second file", True),
    "saved": Option("Saved result", True, "result", "Another study, or a result.json."),
    "old": Option("Last wave", True, "result", "Another study, or a result.json."),
    "new": Option("This wave", True, "result", "Another study, or a result.json."),
    # Fitting
    "n_dims": Option("Dimensions", True),
    "segments": Option("Segments", True, hint="How many kinds of people to look for. With auto, the data decide."),
    "n_clusters": Option("Groups", True),
    "prefer": Option("Liking is shown by", True),
    "metadata": Option("What is known of the objects", True, hint="A file of groups and quantities, a row for each."),
    "formula": Option("What to test", True),
    "axis_names": Option("Names of axes"),
    "segment_names": Option("Names of segments"),
    "figures": Option("Formats of figures"),
    "group_by": Option("Column of groups"),
    "move": Option(
        "What if", False, "object", "Move a product to best, to another's place, or by sweet+1.", "Choose one"
    ),
    "n_shuffles": Option("Shuffles"),
    "n_permutations": Option("Permutations"),
    "n_boot": Option("Bootstrap replicates"),
    "n_starts": Option("Starts"),
    "n_draws": Option("Simulated data sets"),
    "max_clusters": Option("Most groups"),
    "init": Option("Starting map"),
    "nominal": Option("Columns of codes", picks="attribute"),
    "centres": Option("Centres", picks="object"),
    "supplementary_rows": Option("Supplementary rows", picks="object"),
    "supplementary_columns": Option("Supplementary columns", picks="attribute"),
    # Viewing
    "title": Option("Title", True),
    "highlight": Option("Highlight", True, "object"),
    "along": Option("Turn towards", True, "label"),
    "mirror": Option("Mirror", True),
    "labels": Option("New names", picks="label", unset="Choose an object or attribute"),
    "judge_noun": Option("Word for a judge", hint="Such as respondent or consumer."),
    "object_noun": Option("Word for an object", hint="Such as brand or product."),
    "template": Option("Deck template", hint="A .pptx or .potx whose master, fonts and colours the deck takes."),
    "figure_width": Option("Width of figures", hint="In millimetres. A journal's column is about 85."),
}


def offer(analysis: str) -> Offer:
    """How an analysis is offered. One without words of its own has those of its help."""
    return _OFFERS.get(analysis) or Offer(ANALYSES[analysis].fitting.__doc__ or analysis, analysis.capitalize())


def suited(holds: Data | None) -> list[str]:
    """The analyses for a kind of data, the commonest first."""
    return [name for name in _OFFERS if holds in offer(name).suits]


def as_taken_by(analysis: str, reading: dict[str, Any]) -> dict[str, Any]:
    """Options of reading that were chosen before the analysis was. One that it cannot obey is refused."""
    fields, taken = ANALYSES[analysis].reading.model_fields | ANALYSES[analysis].fitting.model_fields, dict(reading)
    if "dissimilarity" in fields and "similarity" in taken:
        taken["dissimilarity"] = not taken.pop("similarity")
    if foreign := [name for name in taken if name not in fields]:
        raise InputError("does not apply to this analysis.", option=foreign[0])
    return taken


def is_of_one_question(name: str) -> bool:
    """Whether an option says something of one question's answers, objects or map, and so nothing of another's."""
    if name in AnyFile.model_fields:
        return name != "file" and name not in OF_THE_FILE
    of_the_answers = "prefer", "liking_column", "mirror", "axis_names", "segment_names", "object_noun"
    return name in of_the_answers or option(name).picks in ("object", "attribute", "label")


def kind_read_by(analysis: str, layout: str = "") -> Data | None:
    """What an analysis reads a file as. If it takes a matrix or a table, the file's layout tells which."""
    suits = offer(analysis).suits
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


def option(name: str) -> Option:
    """How an option is offered. One without words of its own is for experts."""
    return _OPTIONS.get(name) or Option(name.replace("_", " ").capitalize())
