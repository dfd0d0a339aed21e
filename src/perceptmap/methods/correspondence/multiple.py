"""Multiple correspondence analysis (MCA), and factor analysis of mixed data (FAMD) where there are quantities too."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from perceptmap.base import InputError, Note, Remedy, counted, of_people, quoted
from perceptmap.compute import Bools, Floats
from perceptmap.data import Table, TableLike, as_table, check_count, coordinate_frame, dimension_names
from perceptmap.data.metadata import is_categorical
from perceptmap.methods.statistics import effective_size, holm
from perceptmap.methods.statistics.decomposition import labelled_signs

from .associations import adjusted_shares, cross_products, independence_p, owners, relation_p
from .columns import as_cases, from_indicators, named
from .multiple_result import MultipleCorrespondenceFit
from .variables import Variable, category_labels, standardized, typed_columns, usable_columns


def multiple_correspondence(
    table: TableLike,
    n_dims: int | None = None,
    *,
    supplementary_rows: Sequence[Hashable] = (),
    supplementary_columns: Sequence[Hashable] = (),
    nominal: Sequence[Hashable] = (),
    quantities: Sequence[Hashable] = (),
    counts: Hashable | None = None,
    gaps_as_category: bool = False,
) -> MultipleCorrespondenceFit:
    """Map the answers to several categorical questions, so that those which the same people give lie together.

    Parameters
    ----------
    table : Table, DataFrame or array of shape (n_rows, n_variables)
        A row for each respondent or object, or an indicator matrix of them. Words, and up to 20 small whole
        numbers, are categories. Other numbers are quantities, and make this a factor analysis of mixed data. A Table's
        weights are used, and its background is supplementary.
    n_dims : int, default=None
        By default two, or one if the table has no more.
    supplementary_rows, supplementary_columns : sequence of labels, default=()
        Placed on the map without shaping it, as demographics usually are.
    nominal, quantities : sequence of labels, default=()
        Columns of numbers that are to be taken so, whatever they look like.
    counts : label, default=None
        The column that says how often each row occurs, in a table of several ways.
    gaps_as_category : bool, default=False
        Map "No answer" as a category of each variable. By default a gap pulls its row in no direction.

    Returns
    -------
    MultipleCorrespondenceFit
        `category_coordinates` (n_categories, n_dims), `coordinates` (n_rows, n_dims), `inertias` and `explained`.

    References
    ----------
    Greenacre, M. (2017). Correspondence Analysis in Practice, 3rd edition. CRC Press.
    Pagès, J. (2014). Multiple Factor Analysis by Example Using R. CRC Press.

    Examples
    --------
    >>> import perceptmap as pm
    >>> habits = pm.read_table("examples/simulated_coffee_habits.csv", groups=["Age", "Region"])
    >>> pm.multiple_correspondence(habits).explained.round(2).tolist()
    [0.59, 0.36]
    """
    check_count("n_dims", 2 if n_dims is None else n_dims, 1)
    if counts is not None and len(supplementary_rows):
        raise InputError("does not apply to rows that are counted. Leave it out.", option="supplementary_rows")
    data, background = _with_background(as_table(table) if counts is None else as_cases(as_table(table), counts))
    notes, labels = list(data.notes), data.frame.index
    extra_names = {*data.frame.columns[named(data.frame.columns, supplementary_columns, "column")], *background}
    extra_rows = named(labels, supplementary_rows, "row")
    weights = (1.0 if data.weights is None else data.weights.to_numpy()) * ~extra_rows
    columns = typed_columns(data, nominal, quantities, notes)
    columns, kept = _mappable(columns, extra_names, weights > 0, data.people, gaps_as_category, notes)
    labels, extra_rows, weights = labels[kept], extra_rows[kept], weights[kept] / weights[kept].sum()

    variables = [standardized(column, weights) for column in columns]
    extra = np.array([own.name in extra_names for own in variables])
    active = [own for own in variables if own.name not in extra_names]
    mixed = any(own.is_quantity for own in active)
    products = cross_products(active, weights)
    eigenvalues, all_axes = (part[..., ::-1] for part in np.linalg.eigh(products))
    rank = int((eigenvalues > 1e-10 * eigenvalues[0]).sum())
    check_count("n_dims", n_dims or 1, 1, rank, " for this table")

    names = category_labels(variables)
    drawn = [[str(own.name)] if own.is_quantity else names[k] for k, own in enumerate(variables) if not extra[k]]
    active_labels, axes = pd.Index(np.concatenate(drawn)), all_axes[:, : min(n_dims or 2, rank)]
    axes = axes * labelled_signs(axes, active_labels)
    owner, roots = owners(active), np.sqrt(eigenvalues[: axes.shape[1]])
    standard = np.sum([(own.scores @ axes[owner == k])[own.codes] for k, own in enumerate(active)], axis=0) / roots
    inertias = pd.Series(eigenvalues[:rank] / (1 if mixed else len(active)), dimension_names(rank), name="inertia")
    spread = np.sqrt(inertias.to_numpy()[: len(roots)])
    shares = pd.Series(adjusted_shares(active, products, all_axes[:, :rank]), inertias.index, name="adjusted_share")
    places, categories = _categories(variables, names, extra, standard, weights)
    links = np.array([_link(own, standard, weights) for own in variables])
    index, quantity = pd.Index([own.name for own in variables], name="variable"), [own.is_quantity for own in variables]
    settings = {"n_dims": len(roots), "gaps_as_category": gaps_as_category, "base": int((weights > 0).sum())}
    if np.ptp(weights[weights > 0]):
        settings["effective_base"] = round(float(effective_size(weights, weights > 0)))
    return MultipleCorrespondenceFit(
        coordinates=coordinate_frame(standard * spread, labels),
        category_coordinates=coordinate_frame(places * spread if mixed else places, categories.index),
        correlations=coordinate_frame(links[quantity], index[quantity]),
        inertias=inertias,
        adjusted_shares=None if mixed else shares,
        rows=pd.DataFrame({"mass": weights, "supplementary": extra_rows}, labels),
        categories=categories,
        variables=_variables(variables, extra, standard, weights).set_axis(index),
        squared_correlations=coordinate_frame(links**2, index),
        contributions=coordinate_frame(axes**2, active_labels),
        independence_p=independence_p(active, products, weights),
        settings=settings | of_people(data.people),
        notes=tuple(notes),
    )


def _with_background(data: Table) -> tuple[Table, list[Hashable]]:
    """The table with a column for each variable, those of its background included; and their names."""
    if (variables := from_indicators(data.frame)) is not None:
        note = Note(f"Read the columns of 0 and 1 as the categories of {quoted(variables.columns)}.")
        data = replace(data, frame=variables, notes=(*data.notes, note))
    if data.background is None:
        return data, []
    more = data.background.drop(columns=data.frame.columns, errors="ignore")
    return replace(data, frame=pd.concat([data.frame, more], axis=1)), list(more.columns)


def _mappable(
    columns: list[pd.Series],
    extra: set[Hashable],
    counting: Bools,
    people: bool,
    gaps_as_category: bool,
    notes: list[str],
) -> tuple[list[pd.Series], Bools]:
    """The usable columns, cut to the rows that have an answer which shapes the map; and which rows those are."""
    changes: list[str] = []
    shaping = usable_columns([c for c in columns if c.name not in extra], counting, people, gaps_as_category, changes)
    if len(shaping) < 2:
        raise InputError(" ".join(["This map needs two columns that vary, and are not supplementary.", *changes]))
    notes += changes
    if not any(map(is_categorical, shaping)):
        remedy = Remedy("If some hold the codes of categories", nominal=...)
        raise InputError("Every column holds quantities, which principal components (pca) map.", remedy)
    answered = np.array([column.notna() for column in shaping])
    kept = np.asarray(answered.any(axis=0))
    if not kept.all():
        notes.append(Note(f"Left out, with no answer that shapes the map: {counted(int((~kept).sum()), 'row')}."))
    if gaps := int((~answered[:, kept]).sum()):
        remedies = [] if gaps_as_category else [Remedy("To map them as categories", gaps_as_category=True)]
        notes.append(Note(f"Took {counted(gaps, 'gap')} as the average answer, which pulls no way.", *remedies))
    placed = usable_columns([c for c in columns if c.name in extra], counting & kept, people, gaps_as_category, notes)
    return [column[kept] for column in shaping + placed], kept


def _means(variable: Variable, points: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The weight of each category, and the mean of its rows' points."""
    totals, *sums = (np.bincount(variable.codes + 1, weights * values)[1:] for values in (1, *points.T))
    return totals.astype(float), np.column_stack(sums) / totals[:, None]


def _link(variable: Variable, points: Floats, weights: Floats) -> Floats:
    """With each dimension, among those who answered: a quantity's correlation, or the correlation ratio."""
    own = weights * variable.answered / (weights @ variable.answered)
    points = points - own @ points
    points = points / np.sqrt(own @ points**2).clip(1e-9)
    if variable.is_quantity:
        return own * variable.scores[variable.codes, 0] @ points
    shares, means = _means(variable, points, own)
    return np.sqrt(shares @ means**2)


def _categories(
    variables: Sequence[Variable], names: Sequence[list[str]], extra: Bools, standard: Floats, weights: Floats
) -> tuple[Floats, pd.DataFrame]:
    """Each category's place, at the mean of its rows' standard coordinates, and what else is known of it."""
    places, tables = [], []
    for own, labels, supplementary in zip(variables, names, extra):
        if own.is_quantity:
            continue
        totals, means = _means(own, standard, weights)
        columns = {
            "variable": str(own.name),
            "category": own.categories,
            "base": np.bincount(own.codes[own.answered & (weights > 0)]),
            "share": totals / totals.sum(),
            "quality": (means**2).sum(axis=1) * totals / (1 - totals),
            "supplementary": supplementary,
        }
        places.append(means)
        tables.append(pd.DataFrame(columns, labels))
    return np.vstack(places), pd.concat(tables)


def _variables(variables: Sequence[Variable], extra: Bools, standard: Floats, weights: Floats) -> pd.DataFrame:
    p = np.array([relation_p(own, standard, weights) if tested else np.nan for own, tested in zip(variables, extra)])
    columns = {
        "kind": ["quantity" if own.is_quantity else "categories" for own in variables],
        "base": [int((own.answered & (weights > 0)).sum()) for own in variables],
        "supplementary": extra,
    }
    return pd.DataFrame(columns | {"p": p, "p_adjusted": holm(p)})
