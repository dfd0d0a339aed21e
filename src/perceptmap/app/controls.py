"""Labels for the controls of options, where an option's own name and help would not do for the app."""

from typing import Literal, NamedTuple

# What an option's values are chosen among. A `label` is an object or an attribute, and a `name` may be a column too.
# A `scale` is an attribute, or a question of liking or just-about-right.
# `metadata` is a column of those, a `grid` is a question of several items, and `awareness` a grid or an attribute.
Picks = Literal[
    "column",
    "metadata",
    "object",
    "attribute",
    "label",
    "name",
    "scale",
    "question",
    "grid",
    "awareness",
    "sheet",
    "result",
]


class Option(NamedTuple):
    """An option, in whichever analysis has it. In fitting, one that is not `everyday` is for experts."""

    label: str
    everyday: bool = False
    picks: Picks | None = None
    hint: str = ""  # in place of its description, if that speaks of typing
    unset: str = "None"  # what its list shows while nothing is picked


_OPTIONS = {
    # Reading
    "judge": Option("Who answered", False, "column", "The column of respondents or judges.", "Automatic"),
    "object": Option("What was judged", False, "column", "The column of brands, products or sites.", "Automatic"),
    "weight": Option("Weight", False, "column", "The column of survey weights.", "Automatic"),
    "groups": Option("Compare by", False, "column", "Background columns, such as age or region."),
    "where": Option("Filter", True, "column", "Keep only the rows with some values.", "Choose a column"),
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
    "order": Option("Serving order", False, "column", "The column of each serving's position.", "Automatic"),
    "wave": Option("Wave", False, "column", "The column of a tracker's waves.", "Automatic"),
    "liking": Option(
        "Liking", False, "column", "The column of overall liking, or a second file that holds it.", "Automatic"
    ),
    "ideal": Option("Ideal", False, "object", "The object that is each person's ideal.", "Automatic"),
    "just_about_right": Option("Just-about-right scales", False, "scale", "Those whose middle is best.", "Automatic"),
    "aware": Option(
        "Who knows each object", False, "awareness", "The question that says so. Only their answers count.", "Everyone"
    ),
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
    "method": Option("Method", True),
    "prefer": Option("Liking is shown by", True),
    "metadata": Option("What is known of the objects", True, hint="A file of groups and quantities, a row for each."),
    "formula": Option("What to test", True),
    "point_labels": Option("Name the points"),
    "arrows": Option("Arrows", True, "attribute", "Those to draw.", "The most telling"),
    "shape_by": Option("Shape shows", picks="metadata", unset="Nothing"),
    "targets": Option("Rim weighting", False, "column", "Give each category of a column its share.", "Choose a column"),
    "also": Option("Also track", True, "grid", "Further questions on the same objects.", "Automatic"),
    "axis_names": Option("Names of axes"),
    "segment_names": Option("Names of segments"),
    "figures": Option("Formats of figures"),
    "group_by": Option("Column of groups", True, "metadata", unset="Automatic"),
    "factors": Option("Codes of groups", picks="metadata"),
    "strata": Option("Blocks or subjects", picks="metadata"),
    "random": Option("Random factors", True, "metadata", "Such as the subject or the site.", "Only nested ones"),
    "metadata_sheet": Option("Sheet of the metadata", picks="sheet", unset="Automatic"),
    "liking_sheet": Option("Sheet of liking", picks="sheet", unset="Automatic"),
    "liking_column": Option("Column of liking", picks="column", unset="Automatic"),
    "counts": Option("Column of counts", picks="column"),
    "move": Option(
        "What if", False, "object", "Move a product to best, to another's place, or by sweet+1.", "Choose one"
    ),
    "n_shuffles": Option("Shuffles"),
    "n_permutations": Option("Permutations"),
    "n_boot": Option("Bootstrap replicates"),
    "n_starts": Option("Starts"),
    "n_draws": Option("Simulated data sets"),
    "judges": Option("Sizes of study", True),
    "n_objects": Option("Objects", True),
    "n_judges": Option("Judges", True),
    "per_judge": Option("Objects for each judge", True),
    "max_clusters": Option("Most groups"),
    "init": Option("Starting map"),
    "nominal": Option("Columns of codes", picks="attribute"),
    "quantities": Option("Columns of amounts", picks="attribute"),
    "multiple": Option("The columns are variables", True, hint="Yes for questions with categories, no for a crosstab."),
    "gaps_as_category": Option("Map “No answer”"),
    "centres": Option("Centres", picks="object"),
    "min_base": Option("Minimum base"),
    "supplementary": Option("Supplementary", picks="object", unset="Only “Other”"),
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


def option(name: str) -> Option:
    """How an option is offered. One without words of its own is for experts."""
    return _OPTIONS.get(name) or Option(name.replace("_", " ").capitalize())
