"""A linear model's terms, their columns, and which term lies within which."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from perceptmap.base import of_people
from perceptmap.base.choices import TermOrder
from perceptmap.compute import Bools, Floats, Ints
from perceptmap.data import coordinate_frame
from perceptmap.data.metadata import codes, is_categorical

from .formulas import Term, term_name

_ALIASED = 1e-9  # What is left of a unit column that the earlier ones already hold.


@dataclass(frozen=True, eq=False)
class Design:
    """The objects that have every variable, in canonical order, and the model's terms.

    A term's cells are the combinations of its categories. Those of a random term, such as sites, are units.
    """

    variables: pd.DataFrame
    rows: Ints  # the position of each among all the objects
    terms: Sequence[Term]  # of the formula
    conditions: Sequence[Term]
    degrees: Mapping[Hashable, int]  # of the quantities that enter as polynomials
    people: bool  # The objects are respondents.
    random: Sequence[Term] = ()  # Some may be no terms of the formula.
    found: Sequence[Term] = ()  # those of the random terms that the data called for
    strata: Term = ()
    _cells: dict[Term, Ints] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def fixed(self) -> list[Term]:
        """The terms that are not random."""
        return [term for term in self.terms if term not in self.random]

    @property
    def unlisted(self) -> list[Term]:
        """The random terms that the formula lacks. They serve as errors, and are not tested."""
        return [term for term in self.random if term not in self.terms]

    @property
    def factors(self) -> list[Hashable]:
        """The fixed categorical variables that are terms by themselves."""
        return [term[0] for term in self.fixed if len(term) == 1 and not self.quantities(term)]

    @property
    def shown(self) -> pd.DataFrame:
        """The variables that a result may hold, in the order of the input. Units of people may be small."""
        terms = [*self.conditions, *(self.fixed if self.people else self.terms)]
        return self.as_given(self.variables.loc[:, [any(name in term for term in terms) for name in self.variables]])

    @property
    def settings(self) -> dict[str, Any]:
        """What a result records of the design."""
        return of_people(self.people) | ({"random": [*map(term_name, self.random)]} if self.random else {})

    @cached_property
    def _values(self) -> dict[Hashable, np.ndarray]:
        """Whole numbers for categories, and floats for quantities."""
        return {name: codes(c) if is_categorical(c) else c.to_numpy(float) for name, c in self.variables.items()}

    def among(self, kept: Bools) -> Self:
        """The design of some of the objects."""
        return replace(self, variables=self.variables[kept], rows=self.rows[kept]).without_idle_errors()

    def as_given(self, frame: pd.DataFrame) -> pd.DataFrame:
        """A table by object, back in the order of the input."""
        return frame.iloc[np.argsort(self.rows)].rename_axis("object")

    def quantities(self, term: Term) -> list[Hashable]:
        """Those of a term's variables that are not categories."""
        return [name for name in term if self._values[name].dtype.kind == "f"]

    def cells(self, term: Term) -> Ints:
        """Each object's cell, as 0, 1, 2, ..."""
        if term not in self._cells:
            cells = np.zeros(len(self), np.intp)
            for name in term:
                if name not in self.quantities(term):
                    cells = np.unique(cells * len(self) + self._values[name], return_inverse=True)[1]
            self._cells[term] = cells
        return self._cells[term]

    def n_cells(self, term: Term) -> int:
        """How many cells hold any object."""
        return int(self.cells(term).max()) + 1

    def is_constant(self, name: Hashable, term: Term) -> bool:
        """Whether a variable has one value in each cell of a term."""
        cells, values = self.cells(term), self._values[name]
        one_each = np.empty_like(values)
        one_each[cells] = values
        return bool((one_each[cells] == values).all())

    def is_within(self, inner: Term, outer: Term) -> bool:
        """Whether a term holds all of another, by name or in the data: sites within treatments, a:b within a."""
        return all(name in inner or self.is_constant(name, inner) for name in outer)

    def spans(self, inner: Term, outer: Term) -> bool:
        """Whether each cell of `inner` has one value of `outer`, or one slope if both hold a quantity."""
        return self.is_within(inner, outer) and set(self.quantities(inner)) <= set(outer)

    def is_one_term_within(self, units: Term) -> bool:
        """Whether the whole formula is a single fixed term that varies within the units."""
        return [*self.conditions, *self.terms] == self.fixed[:1] and not self.is_within(units, self.fixed[0])

    def errors(self, term: Term) -> list[Term]:
        """The largest units that the term is constant in. If there are none, its error is the residual."""
        units = [other for other in self.random if other != term and self.spans(other, term)]
        return [unit for unit in units if not any(other != unit and self.is_within(unit, other) for other in units)]

    def before(self, term: Term, by: TermOrder) -> list[Term]:
        """What is removed before a term: the earlier terms or, by margin, all that do not contain it.

        Terms of larger units count as earlier, and the units themselves follow the terms that they hold.
        """
        if by == "margin":
            return self.others([term])
        order = sorted(
            [*self.terms, *self.unlisted],
            key=lambda own: (-sum(self.is_within(units, own) for units in self.random), own in self.random),
        )
        return [*self.conditions, *order[: order.index(term)]]

    def others(self, terms: Sequence[Term]) -> list[Term]:
        """The conditions, and all terms that contain none of these."""
        fixed = [other for other in self.fixed if not any(set(term) <= set(other) for term in terms)]
        random = [other for other in self.random if not any(self.is_within(other, term) for term in terms)]
        return [*self.conditions, *fixed, *random]

    def finest(self, terms: Sequence[Term]) -> Term:
        """The categorical term with the most cells; if there is none, the empty term, whose one cell is all."""
        return max((term for term in terms if not self.quantities(term)), key=self.n_cells, default=())

    def without_idle_errors(self) -> Self:
        """Without the random terms that are the residual itself, or another random term over again."""
        kept: list[Term] = []
        for term in self.random:
            slopes = self.quantities(term)
            if np.bincount(self.cells(term)).max() <= 1 + bool(slopes):
                continue
            if any(self.is_constant(name, term) for name in slopes):
                continue
            if not any(self.spans(term, other) and self.spans(other, term) for other in kept):
                kept.append(term)
        return replace(self, terms=[term for term in self.terms if term in kept or term in self.fixed], random=kept)

    def columns(self, term: Term) -> Floats:
        """The product of the term's quantities, within each of its cells. Random slopes turn about the mean."""
        product: Floats = np.ones((len(self), 1))
        for name in self.quantities(term):
            values = self._values[name]
            values = values - values.mean() if term in self.random else values
            product = _crossed(product, powers(values, self.degrees.get(name, 1)))
        return _crossed(self.cells(term)[:, None] == np.arange(self.n_cells(term)), product)

    def bases(self, *sets: Sequence[Term], roots: Floats | None = None, blocks: Term = ()) -> list[Floats]:
        """Orthonormal columns for what each set of terms adds to those before.

        The first begins with a column for each of the `blocks`, or else the constant. `roots` are the square roots of
        the objects' weights.
        """
        roots = np.ones(len(self)) if roots is None else roots
        held, ends = self.columns(blocks) * roots[:, None], []
        held /= np.linalg.norm(held, axis=0)
        for terms in sets:
            for term in terms:
                if not self.spans(blocks, term):
                    held = np.hstack([held, added_columns(held, self.columns(term) * roots[:, None])])
            ends.append(held.shape[1])
        return np.split(held, ends[:-1], axis=1)

    def correlations(self, axes: Floats, roots: Floats) -> pd.DataFrame:
        """Of each quantity among the terms with axes that are centred, weighted and of length 1."""
        names = [*dict.fromkeys(name for term in self.terms for name in self.quantities(term))]
        values = self.variables[names].to_numpy(dtype=float)
        values = (values - roots[:, 0] ** 2 @ values / (roots**2).sum()) * roots
        return coordinate_frame(
            (values / np.linalg.norm(values, axis=0)).T @ axes, self.variables[names].columns.rename("variable")
        )


def _crossed(first: Floats | Bools, second: Floats) -> Floats:
    return (first[:, :, None] * second[:, None]).reshape(len(first), -1)


def powers(values: Floats, degree: int) -> Floats:
    """A curve's columns are centred, which keeps them apart however far from 0 the values lie."""
    if degree == 1:
        return values[:, None]
    powers = ((values - values.mean()) / (values.std() or 1))[:, None] ** np.arange(1, degree + 1)
    return powers - powers.mean(axis=0)


def added_columns(held: Floats, columns: Floats) -> Floats:
    """An orthonormal basis of what the columns add to those held."""
    columns = columns / np.maximum(np.linalg.norm(columns, axis=0), 1e-300)
    for _ in range(2):  # The second pass removes the rounding error of the first.
        columns = columns - held @ (held.T @ columns)
    vectors, sizes, _ = np.linalg.svd(columns, full_matrices=False)
    return vectors[:, sizes > _ALIASED]
