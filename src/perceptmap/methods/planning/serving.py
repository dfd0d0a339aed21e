"""Who is served what, in which order."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from perceptmap.base import InputError, Result, counted
from perceptmap.compute import DEFAULT_SEED, Ints
from perceptmap.data import check_count
from perceptmap.data.labels import check_labels
from perceptmap.data.panel import MAX_OBJECTS

from .designs import balanced_orders, efficiency
from .exchanges import carry_overs, concurrences, positions

_MOST_JUDGES, _MOST_SERVINGS = 10_000, 100_000


@dataclass(frozen=True, eq=False, repr=False)
class ServingDesign(Result):
    """Serving orders, and how well they are balanced.

    Attributes
    ----------
    orders : DataFrame of judges by positions
    objects : Index
    efficiency : float
        The precision of the average difference within judges, over that of as many servings to judges who get every
        object. NaN if each judge gets one.
    """

    orders: pd.DataFrame
    objects: pd.Index
    efficiency: float
    settings: Mapping[str, Any]

    @property
    def positions(self) -> pd.DataFrame:
        """How often each object is served in each position."""
        return pd.DataFrame(positions(self._numbered, len(self.objects)), self.objects, self.orders.columns)

    @property
    def carry_overs(self) -> pd.DataFrame:
        """How often the row's object is served just before the column's."""
        return pd.DataFrame(carry_overs(self._numbered, len(self.objects)), self.objects, self.objects)

    @property
    def concurrences(self) -> pd.DataFrame:
        """How many judges get both objects. The diagonal has how many get each."""
        return pd.DataFrame(concurrences(self._numbered, len(self.objects)), self.objects, self.objects)

    @cached_property
    def _numbered(self) -> Ints:
        return self.objects.get_indexer(pd.Index(self.orders.to_numpy().ravel())).reshape(self.orders.shape)


def serving_design(
    n_objects: int | Iterable[Hashable], n_judges: int, per_judge: int | None = None, *, seed: int = DEFAULT_SEED
) -> pd.DataFrame:
    """Serving orders that are balanced for position and for first-order carry-over.

    Balance is exact, by Williams designs, if all judges get every object and are a multiple of the objects, or of twice
    the objects if those are odd. Otherwise the counts of servings and of positions still differ by at most 1,
    and a search evens out carry-over, and how often pairs go to the same judge.

    Parameters
    ----------
    n_objects : int or iterable of labels
        From 2 to 200 objects, which are numbered from 1; or their names.
    n_judges : int
        Up to 10,000, with 100,000 servings in all.
    per_judge : int, default=None
        How many objects each judge gets; by default all.
    seed : int, default=1
        Seed of the random numbers. Another gives another design, as for a second session.

    Returns
    -------
    DataFrame of judges by positions
        The object to serve. Judges and positions are numbered from 1.

    References
    ----------
    Williams (1949).

    Examples
    --------
    >>> import perceptmap as pm
    >>> orders = pm.serving_design(["Plain", "Greek", "Skyr", "Soy"], 12)
    >>> orders.shape, orders[1].value_counts().tolist()
    ((12, 4), [3, 3, 3, 3])
    """
    return design(n_objects, n_judges, per_judge, seed=seed).orders


def design(n_objects: int | Iterable[Hashable], n_judges: int, per_judge: int | None, *, seed: int) -> ServingDesign:
    """The orders of `serving_design`, with a report."""
    objects = _objects(n_objects)
    count = len(objects)
    per_judge = count if per_judge is None else per_judge
    check_count("n_judges", n_judges, 1, _MOST_JUDGES)
    check_count("per_judge", per_judge, 1, count)
    check_count("n_judges", n_judges, 1, _MOST_SERVINGS // per_judge, f" if each gets {per_judge} objects")
    needed = count if per_judge == 1 else -(-(count - 1) // (per_judge - 1))
    if n_judges < needed:
        raise InputError(
            f"must be at least {needed}, or with {counted(per_judge, 'object')} each some of the {count} could not be "
            f"compared; got {n_judges}.",
            option="n_judges",
        )
    numbered = balanced_orders(count, int(n_judges), int(per_judge), seed)
    judges, places = pd.RangeIndex(1, n_judges + 1, name="judge"), pd.RangeIndex(1, per_judge + 1, name="position")
    return ServingDesign(
        orders=pd.DataFrame(objects.to_numpy()[numbered], judges, places),
        objects=objects,
        efficiency=efficiency(concurrences(numbered, count), per_judge) if per_judge > 1 else np.nan,
        settings={"seed": seed},
    )


def _objects(given: int | Iterable[Hashable]) -> pd.Index:
    if isinstance(given, str) or not isinstance(given, Iterable):
        check_count("n_objects", given, 2, MAX_OBJECTS, ", or a list of names")
        return pd.Index(np.arange(int(given)) + 1, name="object")
    names = pd.Index(list(given), name="object", tupleize_cols=False)
    check_labels(names, "object")
    if not 2 <= len(names) <= MAX_OBJECTS:
        raise InputError(f"must name from 2 to {MAX_OBJECTS} objects; got {len(names):,}.", option="n_objects")
    return names
