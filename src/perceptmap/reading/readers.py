"""The public readers. Each makes a plan and applies it."""

from collections.abc import Mapping
from typing import Any, get_args

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from perceptmap.base.choices import Expected, GridSide, Layout, PanelKind
from perceptmap.data import Dissimilarities, Panel, Table, check_choice

from .cells import Source
from .options import Names, Options
from .plan import Plan, planned


def inspect(
    source: Source | NDArray[np.number],
    *,
    expect: Expected | None = None,
    strict: bool = True,
    plan: dict[str, Any] | None = None,
    **options: Any,
) -> Plan:
    """Find out how a file would be read, to check or correct that before any analysis.

    Parameters
    ----------
    source : path, DataFrame or array
        A CSV, TSV, Excel, SPSS or .npy file, which may be zipped.
    expect : str, default=None
        The kind of data wanted: "panel", "table", "preferences" (a table of people by objects), "dissimilarities",
        "similarities" or "dissimilarities or table". By default, whatever the file holds.
    strict : bool, default=True
        Raise an `InputError` if the file is ambiguous or faulty. With False, it is the plan's `problem`.
    plan : dict, default=None
        The `record` of an earlier plan. The file is read as that one was, and the notes say what differs.
    **options
        Those of `read_panel`, `read_table` and `read_dissimilarities`.

    Returns
    -------
    Plan
        The layout, the questions, each column's role and the reason, the scales, and the rows left out.

    Examples
    --------
    >>> import perceptmap as pm
    >>> plan = pm.inspect("examples/simulated_risks.csv")
    >>> plan.layout, plan.columns["role"].tolist()[:3]
    ('long', ['judge', 'object', 'answer'])
    """
    if expect is not None:
        check_choice("expect", expect, get_args(Expected))
    return planned(source, Options.of(options), expect, strict, plan)


def questions(source: Source, **options: Any) -> pd.DataFrame:
    """List what a file holds, and the command that suits each part of it.

    Parameters
    ----------
    source : path or DataFrame
        A CSV, TSV, Excel or SPSS file, which may be zipped.
    **options
        Those of `read_panel`, such as `codebook`, `sheet` or `where`. They are repeated in each command.

    Returns
    -------
    DataFrame of shape (n_questions, 7)
        By the name that the option `question` takes: its `label` and `type`, its `items` and `objects`, the file's
        `columns`, the `base` who answered it, and the `command`, which is a list of arguments for perceptmap. That is
        empty for a question that no analysis takes alone, such as age or an open answer.

    Examples
    --------
    >>> import perceptmap as pm
    >>> found = pm.questions("examples/simulated_yoghurt_consumers.csv")
    >>> found["type"].tolist()
    ['liking', 'ticks']
    """
    plan = inspect(source, strict=False, **options)
    if plan.problem and plan.contents.empty:
        raise plan.problem
    return plan.contents


def read_panel(
    source: Source | NDArray[np.number],
    *,
    judge: Names = None,
    object: Names = None,
    attributes: Names = None,
    question: Names = None,
    codebook: Source | None = None,
    replicate: str | None = None,
    order: str | None = None,
    wave: str | None = None,
    liking: Source | None = None,
    ideal: str | None = None,
    just_about_right: Names = None,
    weight: str | None = None,
    targets: Mapping[str, Any] | None = None,
    groups: Names = None,
    where: Mapping[str, Any] | None = None,
    drop: Names = None,
    keep: Names = None,
    rename: Mapping[Any, Any] | None = None,
    scale: Names = None,
    missing: Names = None,
    reverse: Names = None,
    yes: str | float | None = None,
    unseen: bool | None = None,
    swap: bool | None = None,
    grid_objects: GridSide | None = None,
    layout: Layout | None = None,
    kind: PanelKind | None = None,
    unfinished: bool = False,
    keep_names: bool | None = None,
    similarity: bool | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
) -> Panel:
    """Read what each judge said of each object. The options are for what a file does not settle.

    Parameters
    ----------
    source : path, DataFrame, or array of shape (n_judges, n_objects, n_attributes)
        A CSV, TSV, Excel, SPSS or .npy file, which may be zipped.
    judge, object : str or list of str, default=None
        The column that names these, or several that do so together. With judge="none", each row is another judge.
    attributes : str or list of str, default=None
        The attributes to use. By default, those of the question.
    question : str or list of str, default=None
        By its name, such as "Q5", or by words from it; or several about the same objects. By default the only grid,
        or the clearly largest.
    codebook : str, path or DataFrame, default=None
        A second file, or a sheet, with the label of each column and perhaps of its codes; or "none".
    replicate, wave : str, default=None
        The column of sessions, which are averaged, and that of a tracker's waves, which are kept apart; or "none".
    order : str, default=None
        In a long file, the column of the position in which each object was served; or "none".
    liking : str, path or DataFrame, default=None
        The column or question of liking, a second file that holds it, or "none".
    ideal : str, default=None
        The object that is each judge's ideal, or "none". By default one called Ideal.
    just_about_right : str or list of str, default=None
        The attributes on just-about-right scales, "all" or "none".
    weight : str, default=None
        The column of survey weights, or "none". By default the one that SPSS weights by, or an evident one.
    targets : dict, default=None
        For rim weighting, the share that each category of some columns is to have: `{"sex": {"F": 51, "M": 49}}`.
    groups : str or list of str, default=None
        Columns of background variables, such as region, to compare judges by.
    where : dict, default=None
        Keep the rows in which each column holds a value, one of a list, or passes comparisons such as ">=30".
        A date is written as 2024-03-15, and a period as 2024-03 or 2024Q1.
    drop : str or list of str, default=None
        Objects, attributes, judges or columns to leave out.
    keep : str or list of str, default=None
        Columns or objects to use although they would be left out.
    rename : dict, default=None
        New names for objects and attributes. Objects that get one name become one.
    scale : str or list, default=None
        Every answer from lowest to highest, in any language; or a range, as "1-7" or (1, 7).
    missing : str or list, default=None
        Further labels or numbers that mean no answer.
    reverse : str or list of str, default=None
        Scales whose lowest score is the best or the most, to be turned end for end; or "none".
    yes : str or float, default=None
        The label or code that is a tick. Any other answer is not.
    unseen : bool, default=None
        Whether a respondent who gave an object no tick did not see it. By default only in a loop, or where
        "None of these" could have been ticked.
    swap : bool, default=None
        In a grid, True exchanges the objects and attributes of the reading without it, and False confirms them.
    grid_objects : {"blocks", "rows"}, default=None
        Which side of a grid holds the objects, whatever the evidence: its blocks of questions, or their rows.
    layout : {"long", "respondents", "objects", "pairs", "matrices"}, default=None
        What a row is: a judge and object, a respondent, an object, a pair, or a row of a judge's matrix.
    kind : {"ratings", "checks", "free-choice", "dissimilarities", "coordinates", "sorting"}, default=None
        What the cells hold; see `Panel`.
    unfinished : bool, default=False
        Keep the responses that the survey platform marks as unfinished.
    keep_names : bool, default=None
        Keep judges' labels that are not codes. Addresses and telephone numbers are never kept.
    similarity : bool, default=None
        Whether values for pairs are similarities. By default, only if their column is called so.
    sheet : str or int, default=None
        A workbook's sheet, by name or by number from 1; or a file in an archive.
    encoding : str, default=None
        Of the text, if the one that is detected is wrong.
    decimal : {".", ","}, default=None
        The decimal mark, where numbers such as 1,234 leave it open.

    Returns
    -------
    Panel
        Its `notes` tell what was recognised, recoded and left out.

    Examples
    --------
    >>> import perceptmap as pm
    >>> panel = pm.read_panel("examples/simulated_risks.csv", drop=["Noise"], rename={"Fatal": "Deadly"})
    >>> "Noise" in panel.objects, "Deadly" in panel.data
    (False, True)
    """
    return _read("panel", **locals())


def read_table(
    source: Source,
    *,
    object: Names = None,
    attributes: Names = None,
    question: Names = None,
    codebook: Source | None = None,
    transpose: bool | None = None,
    weight: str | None = None,
    targets: Mapping[str, Any] | None = None,
    groups: Names = None,
    where: Mapping[str, Any] | None = None,
    drop: Names = None,
    keep: Names = None,
    rename: Mapping[Any, Any] | None = None,
    scale: Names = None,
    missing: Names = None,
    reverse: Names = None,
    yes: str | float | None = None,
    unfinished: bool = False,
    keep_names: bool | None = None,
    keep_totals: bool = False,
    sheet: str | int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
) -> Table:
    """Read profiles, counts, preferences or a crosstab: a row for each object and a column for each variable.

    Parameters
    ----------
    source : path or DataFrame
        A CSV, TSV, Excel, SPSS or .npy file, which may be zipped. Records of site, species and count, and one rating
        for each judge and object, are rearranged as a table.
    object : str or list of str, default=None
        The column of labels, or several that make them together. By default the first, unless it holds measurements.
    attributes : str or list of str, default=None
        The columns to use. By default every column of a plain table, and those of one question of a survey.
    question : str or list of str, default=None
        A survey's question, by its name or by words from it; or several. By default the clearly largest battery.
    codebook : str, path or DataFrame, default=None
        A second file, or a sheet, with the label of each column and perhaps of its codes; or "none".
    transpose : bool, default=None
        Whether the objects are in the columns. By default only where the rows are evidently taxa.
    weight : str, default=None
        The column of survey weights, or "none". By default, if the rows are people, an evident one.
    targets : dict, default=None
        For rim weighting, the share that each category of some columns is to have: `{"sex": {"F": 51, "M": 49}}`.
    groups : str or list of str, default=None
        Columns that describe the rows and take no part in a fit.
    where : dict, default=None
        Keep the rows in which each column holds a value, one of a list, or passes comparisons such as ">=30".
        A date is written as 2024-03-15, and a period as 2024-03 or 2024Q1.
    drop, keep : str or list of str, default=None
        Rows and columns to leave out, and those to use although they would be left out.
    rename : dict, default=None
        New names for rows and columns.
    scale, missing : str or list, default=None
        Every answer from lowest to highest, a range, or "none" for categories; and further labels
        or numbers that mean no answer.
    reverse : str or list of str, default=None
        Scales whose lowest score is the best or the most, to be turned end for end; or "none".
    yes : str or float, default=None
        The label or code that is a tick.
    unfinished : bool, default=False
        Keep the responses that the survey platform marks as unfinished.
    keep_names : bool, default=None
        Whether to keep labels that are, or may be, people's names. By default people are numbered, and where it is
        not clear that they are people, it must be given.
    keep_totals : bool, default=False
        Keep the rows and columns that are totals, bases or nets.
    sheet : str or int, default=None
        A workbook's sheet, by name or by number from 1; or a file in an archive.
    encoding : str, default=None
        Of the text, if the one that is detected is wrong.
    decimal : {".", ","}, default=None
        The decimal mark, where numbers such as 1,234 leave it open.

    Returns
    -------
    Table
        Its `frame` holds the values, and its `notes` tell how they were read.

    Examples
    --------
    >>> import pandas as pd
    >>> import perceptmap as pm
    >>> records = pd.DataFrame({"site": ["A", "A", "B"], "species": ["oak", "ash", "oak"], "count": [3, 1, 2]})
    >>> pm.read_table(records).frame.loc["B"].to_dict()
    {'oak': 2, 'ash': 0}
    """
    return _read("table", **locals())


def read_dissimilarities(
    source: Source,
    *,
    similarity: bool | None = None,
    symmetrize: bool = False,
    drop: Names = None,
    rename: Mapping[Any, Any] | None = None,
    missing: Names = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
) -> Dissimilarities:
    """Read a square matrix, one triangle of it, a condensed vector or a list of pairs.

    Parameters
    ----------
    source : path or DataFrame
        A CSV, TSV, PHYLIP, Excel, SPSS or .npy file, which may be zipped.
    similarity : bool, default=None
        True converts each value s to the largest value minus s. By default the values are dissimilarities, unless
        a list of pairs heads them as similarities; for a matrix that looks like similarities, it must be given.
    symmetrize : bool, default=False
        Average the two triangles where they differ.
    drop : str or list of str, default=None
        Objects to leave out.
    rename : dict, default=None
        New names for objects.
    missing : str or list, default=None
        Labels or numbers that mean no value.
    sheet : str or int, default=None
        A workbook's sheet, by name or by number from 1; or a file in an archive.
    encoding : str, default=None
        Of the text, if the one that is detected is wrong.
    decimal : {".", ","}, default=None
        The decimal mark, where numbers such as 1,234 leave it open.

    Returns
    -------
    Dissimilarities
        Its `notes` tell how the file was read.

    Examples
    --------
    >>> import pandas as pd
    >>> import perceptmap as pm
    >>> pairs = pd.DataFrame({"a": ["X", "X", "Y"], "b": ["Y", "Z", "Z"], "similarity": [5, 1, 2]})
    >>> pm.read_dissimilarities(pairs).values.tolist()
    [0.0, 4.0, 3.0]
    """
    return _read("dissimilarities", **locals())


def read_similarities(
    source: Source,
    *,
    symmetrize: bool = False,
    drop: Names = None,
    rename: Mapping[Any, Any] | None = None,
    missing: Names = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
) -> pd.DataFrame:
    """Read similarities as they stand, from any layout that `read_dissimilarities` takes.

    Parameters
    ----------
    source : path or DataFrame
        A square matrix, one triangle of it, a condensed vector or a list of pairs.
    symmetrize : bool, default=False
        Average the two triangles where they differ.
    drop, rename, missing, sheet, encoding, decimal : default=None
        As for `read_dissimilarities`.

    Returns
    -------
    DataFrame of shape (n_objects, n_objects)
        Labelled and symmetric. Its `attrs["notes"]` tell how it was read.

    Examples
    --------
    >>> import pandas as pd
    >>> import perceptmap as pm
    >>> pairs = pd.DataFrame({"a": ["X", "X", "Y"], "b": ["Y", "Z", "Z"], "similarity": [5, 1, 2]})
    >>> pm.read_similarities(pairs)["X"].tolist()
    [nan, 5.0, 1.0]
    """
    return _read("similarities", **locals())


def _read(expect: Expected, source: Any, **options: Any) -> Any:
    return inspect(source, expect=expect, **options).apply()
