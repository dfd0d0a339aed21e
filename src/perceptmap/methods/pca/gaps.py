"""Empty cells in a table of numbers: their expected values, by the EM algorithm for the multivariate normal."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy

from perceptmap.base import FEWEST_PEOPLE, InputError, Note, counted, quoted
from perceptmap.compute import Bools, Floats, Ints, checkpoint, chunks
from perceptmap.data import Table, canonical_order
from perceptmap.methods.statistics.decomposition import varies

MOST_VARIABLES = 500

_FEWEST_OBJECTS = 3  # Two values lie on a line with any others.
_PRIOR = 1.0  # rows' worth of uncorrelated variables: Schafer's ridge prior
_TOLERANCE, _MOST_CYCLES = 1e-7, 500
_CELLS = 1_000_000  # held at a time


class Completed(NamedTuple):
    """A table with its gaps filled. Filled cells vary less than real ones, and `unexplained` is what they lack."""

    table: Table
    unexplained: Floats  # variables x variables: conditional covariances, summed over the rows with weights of mean 1
    bases: pd.Series  # the number of rows that have each variable


class _Gaps(NamedTuple):
    """Rows with the same number of empty cells."""

    rows: Ints
    columns: Ints  # patterns x empty cells
    pattern: Ints  # of each row


def answered(data: Table) -> Table:
    """Without the columns that nobody answered, and the rows with no answer on any column that varies."""
    given = data.frame.notna()
    if given.all(axis=None):
        return data
    varying = (data.frame.nunique() > 1).to_numpy()
    rows, columns = given.loc[:, varying].any(axis=1).to_numpy(), given.any().to_numpy()
    if not rows.any():
        raise InputError("No variable differs between the objects, so there is nothing to compare them on.")
    notes = list(data.notes)
    if not columns.all():
        notes.append(Note(f"Skipped, because empty: {quoted(data.frame.columns[~columns])}."))
    if not rows.all():
        where = "on any variable that varies" if given[~rows].any(axis=None) else "at all"
        notes.append(Note(f"Left out, with no answer {where}: {counted(int((~rows).sum()), 'row')}."))
    return replace(data, frame=data.frame.loc[rows, columns], notes=tuple(notes))


def completed(data: Table) -> Completed:
    """Fill each gap with its expectation given the row's other cells. Every row and column must have an answer."""
    values = data.numbers(allow_missing=True).copy()
    weights = np.ones(len(values)) if data.weights is None else (data.weights / data.weights.mean()).to_numpy()
    given, columns = ~np.isnan(values[weights > 0]), data.frame.columns
    bases, least = pd.Series(given.sum(axis=0), columns, name="base"), FEWEST_PEOPLE if data.people else _FEWEST_OBJECTS
    if (thin := bases < least).all():
        raise InputError(f"No variable has {least} answers, so nothing can be estimated for the empty cells.")
    if thin.any():
        note = Note(f"Skipped, with fewer than {least} answers: {quoted(columns[thin])}.")
        return completed(answered(replace(data, frame=data.frame.loc[:, ~thin], notes=(*data.notes, note))))
    if len(columns) > MOST_VARIABLES:
        raise InputError(
            f"Empty cells are estimated for up to {MOST_VARIABLES} variables, and the table has {len(columns):,}. "
            "Fill them in, or leave out variables."
        )
    varying, unexplained = varies(values[weights > 0]), np.zeros((len(columns), len(columns)))
    notes = _overlap_notes(given[:, varying], columns[varying])
    if np.isnan(values).any():
        notes.append(
            Note(
                f"{int(np.isnan(values).sum()):,} of the {values.size:,} cells ({np.isnan(values).mean():.1%}) are "
                "empty, and were estimated from each row's other answers by the EM algorithm. The smallest base is "
                f"{bases.min():,} of {len(given):,}, for '{bases.idxmin()}'."
            )
        )
    centre = np.nansum(values * weights[:, None], axis=0) / (weights @ ~np.isnan(values))
    scale = np.sqrt(np.nansum((values - centre) ** 2 * weights[:, None], axis=0) / (weights @ ~np.isnan(values)))
    order = canonical_order(data.frame.index)
    standardized = (values - centre)[np.ix_(order, varying)] / scale[varying]
    expected, lacking, converged = _expectations(standardized, weights[order])
    estimates = np.tile(centre, (len(values), 1))
    estimates[np.ix_(order, varying)] += expected * scale[varying]
    unexplained[np.ix_(varying, varying)] = lacking * np.outer(scale[varying], scale[varying])
    if not converged:
        notes.append(Note("The estimates for the empty cells had not settled at the limit.", severity="warning"))
    frame = pd.DataFrame(np.where(np.isnan(values), estimates, values), data.frame.index, columns)
    return Completed(replace(data, frame=frame, notes=(*data.notes, *notes)), unexplained, bases)


def _overlap_notes(given: Bools, columns: pd.Index) -> list[str]:
    """Refuse variables that no chain of rows links to the rest, and name pairs that no row has."""
    together = given.T @ (given * 1.0) > 0
    count, parts = scipy.sparse.csgraph.connected_components(together)
    if count > 1:
        raise InputError(
            f"No row has both one of {quoted(columns[parts != np.bincount(parts).argmax()])} and one of the other "
            "variables, so nothing tells how they are related. Analyse them apart."
        )
    if not len(apart := np.argwhere(np.triu(~together))):
        return []
    text = (
        f"No row has both variables of {counted(len(apart), 'pair')}, such as {quoted(columns[apart[0]])}. They were "
        "taken to be related only through the other variables, which may understate their correlation."
    )
    return [Note(text, severity="warning")]


def _expectations(values: Floats, weights: Floats) -> tuple[Floats, Floats, bool]:
    """For standardized values: the filled table, the sum of its conditional covariances, and whether EM converged.

    The parameters are one array, with the means in its first row and the covariances below.
    """
    gaps, (n, p) = _patterns(np.isnan(values)), values.shape

    def step(parameters: Floats) -> Floats:
        filled, lacking = _expected(values, weights, gaps, parameters)
        mean = weights @ filled / n
        products = (filled - mean).T * weights @ (filled - mean) + lacking
        return np.vstack([mean, (products + _PRIOR * np.eye(p)) / (n + _PRIOR)])

    parameters, converged = _fixed_point(step, np.vstack([np.zeros(p), np.eye(p)]))
    return *_expected(values, weights, gaps, parameters), converged


def _patterns(empty: Bools) -> list[_Gaps]:
    found, counts = [], empty.sum(axis=1)
    for count in np.unique(counts[counts > 0]):
        own = np.flatnonzero(counts == count)
        for part in chunks(len(own), max(_CELLS // int(count) ** 2, 1)):
            patterns, which = np.unique(empty[own[part]], axis=0, return_inverse=True)
            found.append(_Gaps(own[part], np.nonzero(patterns)[1].reshape(-1, count), which.ravel()))
    return found


def _expected(values: Floats, weights: Floats, gaps: list[_Gaps], parameters: Floats) -> tuple[Floats, Floats]:
    """The E step. The covariance of a row's gaps, given the rest, is the inverse of their block of the precision."""
    mean, precision, p = parameters[0], np.linalg.inv(parameters[1:]), values.shape[1]
    centred, lacking = np.nan_to_num(values - mean), np.zeros(p * p)
    pulls = centred @ precision
    for rows, columns, pattern in gaps:
        checkpoint()
        blocks = columns[:, :, None] * p + columns[:, None]
        covariances, cells = np.linalg.inv(precision.take(blocks)), (rows[:, None], columns[pattern])
        centred[cells] = -np.einsum("rij,rj->ri", covariances[pattern], pulls[cells])
        shares = covariances * np.bincount(pattern, weights[rows])[:, None, None]
        lacking += np.bincount(blocks.ravel(), shares.ravel(), p * p)
    return centred + mean, lacking.reshape(p, p)


def _fixed_point(step: Callable[[Floats], Floats], start: Floats) -> tuple[Floats, bool]:
    """EM crawls where a base is low, so each two steps are extrapolated (SQUAREM; Varadhan and Roland 2008)."""
    longest = 1.0
    for _ in range(_MOST_CYCLES):
        first = step(start)
        if np.abs(change := first - start).max() < _TOLERANCE:
            return first, True
        bend = step(first) - first - change
        length = float(np.clip(np.linalg.norm(change) / (np.linalg.norm(bend) or np.inf), 1, longest))
        while length > 1 and np.linalg.eigvalsh((start + 2 * length * change + length**2 * bend)[1:])[0] <= 0:
            length = max(length / 2, 1)
        start = step(start + 2 * length * change + length**2 * bend)
        longest *= 4 if length == longest else 1
    return start, False
