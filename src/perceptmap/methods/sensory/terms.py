"""The terms of a designed study as contrasts: the objects' factors and their interactions, and how they were served."""

from collections.abc import Collection
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from perceptmap.compute import Floats, Ints

UNKNOWN, NONE = -1, -2  # as a level: not recorded; and, of the object before, there was none
_TINY = 1e-8


class Term(NamedTuple):
    """A factor, or an interaction of factors."""

    levels: Ints  # of each object
    contrasts: Floats  # (degrees of freedom, objects), orthonormal


def factor_sets(factors: Collection[str]) -> dict[str, tuple[str, ...]]:
    """The factors of each term, by its name in R. Of four factors or more, only pairs interact."""
    sizes = (1, 2, 3) if len(factors) == 3 else (1, 2)
    return {":".join(names): names for size in sizes for names in combinations(factors, size)}


def factorial_terms(factors: dict[str, Ints]) -> dict[str, Term]:
    """From each object's level of each factor: the terms that can be tested.

    A term's contrasts are what it adds to the others of as many factors or fewer, with all objects counting alike. In a
    full factorial that is the type III test. In a fraction, interactions that are aliased add nothing.
    """
    sets = factor_sets(factors)
    cells = {name: _crossed([factors[factor] for factor in own]) for name, own in sets.items()}
    terms: dict[str, Term] = {}
    for name, levels in cells.items():
        others = [cells[other] for other in sets if other != name and len(sets[other]) <= len(sets[name])]
        if len(sets[name]) == 1:  # A brand is tested without the flavours that are nested in it.
            others = [own for own in others if not _within(own, levels) or _within(levels, own)]
        added = _beyond(indicators(levels), np.hstack([np.ones((len(levels), 1)), *map(indicators, others)]))
        if len(contrasts := orthonormal(added.T)):
            terms[name] = Term(levels, contrasts)
    return terms


def level_averages(factors: dict[str, Ints]) -> dict[str, Floats]:
    """By factor, (levels, objects): what turns the objects' means into those of its levels.

    Where combinations are missing, they are adjusted for the factors that it is crossed with.
    """
    averages: dict[str, Floats] = {}
    for name, levels in factors.items():
        crossed = [own for own in factors.values() if not (_within(own, levels) or _within(levels, own))]
        others = [columns - columns.mean(axis=0) for columns in map(indicators, crossed)]
        averages[name] = np.linalg.pinv(np.hstack([indicators(levels), *others]), _TINY)[: levels.max() + 1]
    return averages


def estimable(levels: Ints, earlier: Floats) -> Floats:
    """(degrees of freedom, levels): the contrasts of a term that are not confounded with the `earlier` columns."""
    return orthonormal(_beyond(indicators(levels), earlier))


def indicators(levels: Ints) -> Floats:
    """A column for each level from 0."""
    return 1.0 * (levels[:, None] == np.arange(max(levels.max() + 1, 1)))


def orthonormal(rows: Floats) -> Floats:
    """A basis of the space that some rows span."""
    sizes, axes = np.linalg.eigh(rows.T @ rows)
    return axes.T[sizes > _TINY]


def predecessors(judges: Ints, sessions: Ints, positions: Ints, objects: Ints) -> Ints:
    """The object served just before each serving. Positions count from 0, in each session or through all of them."""
    restarts = pd.MultiIndex.from_arrays([judges, positions])[positions >= 0].has_duplicates
    sittings = judges * (sessions.max() + 2) + (sessions + 1 if restarts else 0)
    places = pd.Series(objects, sittings * (positions.max() + 3) + positions + 1)
    certain = places[(positions >= 0) & ~places.index.duplicated(keep=False)]
    before = certain.reindex(places.index - 1, fill_value=UNKNOWN).to_numpy()
    return np.where(positions == 0, NONE, before)


def _crossed(factors: list[Ints]) -> Ints:
    """A number for each combination of levels that occurs."""
    return np.unique(np.ravel_multi_index(factors, [own.max() + 1 for own in factors]), return_inverse=True)[1]


def _within(finer: Ints, coarser: Ints) -> bool:
    """Whether each level of one factor occurs with only one of another."""
    return len(np.unique(_crossed([finer, coarser]))) == len(np.unique(finer))


def _beyond(columns: Floats, earlier: Floats) -> Floats:
    """What the earlier columns do not explain."""
    return columns - earlier @ (np.linalg.pinv(earlier.T @ earlier, 1e-12, hermitian=True) @ (earlier.T @ columns))
