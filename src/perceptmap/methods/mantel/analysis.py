"""Mantel's test, and the partial Mantel test."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, get_args

import numpy as np
import pandas as pd

from perceptmap.base import InputError, Note, Result, as_note, counted, quoted
from perceptmap.base.choices import Alternative, Correlation
from perceptmap.compute import DEFAULT_SEED, Ints, check_pairs, sampled, threads
from perceptmap.data import Dissimilarities, canonical_order, check_choice
from perceptmap.data.labels import has_no_labels
from perceptmap.data.metadata import categories, codes
from perceptmap.data.pairs import pair_of
from perceptmap.methods.linear_model.inputs import Response, check_permutations, compared
from perceptmap.methods.linear_model.metadata import by_object
from perceptmap.methods.mds.inputs import rows_in
from perceptmap.methods.statistics.strata import share_as_large

from .autocorrelation import smooth_chance
from .correlation import NAMES, complete_pairs, correlations, fill_gaps, shuffled
from .pairs import pairs_among

_SIZES: dict[str, np.ufunc] = {"greater": np.positive, "less": np.negative, "two-sided": np.abs}
_SHOWN = 2000  # pairs that a result keeps for its figure
_ROUNDING = 5e-7  # of a correlation summed in single precision


@dataclass(frozen=True, eq=False, repr=False)
class MantelTest(Result):
    """How closely two matrices agree.

    Attributes
    ----------
    r, p : float
        The correlation over the pairs, partial if there is a control, and its permutation p-value. With a control and
        no strata, p allows for matrices that vary smoothly with it, as they do with distance in space.
    plain_r : float
        The correlation without the control.
    chance : float
        The value that 5% of the shuffles pass: in size, for a two-sided test.
    n_objects : int
    pairs : DataFrame
        Up to 2,000 pairs at random, with their values in the `first` and `second` matrix.
    """

    r: float
    p: float
    plain_r: float
    chance: float
    n_objects: int
    pairs: pd.DataFrame
    settings: Mapping[str, Any]
    notes: tuple[str, ...]
    _p_of_shuffles: float | None = None

    @cached_property
    def unadjusted_p(self) -> float:
        """From the shuffles alone, as if neither matrix were smooth. It differs from `p` only in a partial test."""
        return self.p if self._p_of_shuffles is None else self._p_of_shuffles


def mantel(
    a: Response,
    b: Response,
    control: Response | None = None,
    *,
    method: Correlation = "pearson",
    alternative: Alternative = "greater",
    strata: pd.Series | Mapping[Hashable, Hashable] | None = None,
    n_permutations: int = 999,
    seed: int = DEFAULT_SEED,
    n_jobs: int | None = None,
) -> MantelTest:
    """Test whether objects that differ in one matrix also differ in another.

    Parameters
    ----------
    a, b : Dissimilarities, DataFrame or array of shape (n_objects, n_objects) or (n_pairs,), or a table
        Matched by label; objects that are not in both are left out, and so are missing pairs. A table's rows are
        compared as by `permanova`.
    control : like `a`, default=None
        A third matrix to hold constant, for the partial test.
    method : {"pearson", "spearman"}, default="pearson"
        Correlate the values, or their ranks.
    alternative : {"greater", "less", "two-sided"}, default="greater"
        The correlations that count as agreement.
    strata : Series or mapping, default=None
        Each object's block. Objects are shuffled only within it.
    n_permutations : int, default=999
        Shuffles of the objects of `a`.
    seed : int, default=1
        Seed of the shuffles.
    n_jobs : int, default=None
        Threads to use; by default every core.

    Returns
    -------
    MantelTest
        `r` and `p`.

    References
    ----------
    Mantel, N. (1967). The detection of disease clustering and a generalized regression approach. Cancer Research.
    Wagner, H. H. and Dray, S. (2015). Generating spatially constrained null models for irregularly spaced data using
    Moran spectral randomization methods. Methods in Ecology and Evolution.

    Examples
    --------
    >>> import perceptmap as pm
    >>> plants = pm.dissimilarities(pm.read_table("examples/simulated_meadow_species.csv"), "bray-curtis")
    >>> sites = pm.read_metadata("examples/simulated_meadow_sites.csv").frame
    >>> pm.mantel(plants, pm.dissimilarities(sites[["Moisture"]])).p
    0.001
    """
    check_choice("method", method, get_args(Correlation))
    check_choice("alternative", alternative, get_args(Alternative))
    check_permutations(n_permutations)
    with threads(n_jobs):
        given = [a, b] if control is None else [a, b, control]
        matrices = [*map(compared, given)]
        notes = [_of(name, note) for name, matrix in zip(NAMES, matrices) for note in matrix.notes]
        labels, rows = _shared(given, matrices, notes)
        check_pairs(len(labels), 12 + 8 * len(matrices), "Mantel's test")
        blocks = _blocks(strata, labels, notes)
        shown = sampled(len(labels) * (len(labels) - 1) // 2, _SHOWN, seed)
        first, second = pair_of(shown, len(labels))
        pairs = pd.DataFrame({"object_a": labels[first], "object_b": labels[second]})
        units = [pairs_among(matrix, own) for matrix, own in zip(matrices, rows)]
        del matrices
        pairs = pairs.assign(**{name: values[shown] for name, values in zip(NAMES, units)}).dropna(ignore_index=True)
        known = [~np.isnan(values) for values in units] if any(np.isnan(values.sum()) for values in units) else []
        if known:
            plain, r = correlations(complete_pairs(units, known, notes), method)
            fill_gaps(units, known, method)
        else:
            plain, r = correlations(units, method)
        smooth = smooth_chance(*units) if control is not None and strata is None and n_permutations > 1 else None
        drawn = shuffled(units, known, blocks, n_permutations, seed)
    null = unadjusted = _SIZES[alternative](drawn)
    if smooth and (spread := drawn[1:].std()) > _ROUNDING:
        widened = _SIZES[alternative](smooth[0] + drawn[1:] * max(smooth[1] / spread, 1))
        null = np.r_[null[0], np.maximum(null[1:], widened)]
    chance = float(np.quantile(null[1:], 0.95)) if n_permutations else np.nan
    return MantelTest(
        r=float(np.clip(r, -1, 1)),
        p=share_as_large(null, _ROUNDING),
        plain_r=float(np.clip(plain, -1, 1)),
        chance=-chance if alternative == "less" else chance,
        n_objects=len(labels),
        pairs=pairs,
        settings={"method": method, "alternative": alternative, "partial": control is not None}
        | {"strata": strata is not None, "n_permutations": n_permutations, "seed": seed},
        notes=tuple(notes),
        _p_of_shuffles=share_as_large(unadjusted, _ROUNDING),
    )


def _of(name: str, note: str) -> str:
    """A note that says which matrix it is about."""
    note = as_note(note)
    text = note.text if note.option else f"{name.title()} matrix: {note.text}"
    return Note(text, *note.remedies, severity=note.severity, option=note.option, place=note.place)


def share_enough(shared: int, sizes: Iterable[int]) -> bool:
    """Whether matrices of some sizes have enough objects in common to be tested."""
    return shared >= max(4, min(sizes) / 2)


def _shared(given: list[Response], matrices: list[Dissimilarities], notes: list[str]) -> tuple[pd.Index, list[Ints]]:
    """The objects of all the matrices in canonical order, and where each matrix has them."""
    labels = next((m.labels for m in matrices if not has_no_labels(m.labels)), matrices[0].labels)
    bare = any(has_no_labels(m.labels) and not isinstance(own, pd.DataFrame) for m, own in zip(matrices, given))
    if bare and len({len(m) for m in matrices}) > 1:
        raise InputError("The matrices differ in size, and one has no labels to match its objects by.")
    order = canonical_order(labels)
    rows = [rows_in(own, m.labels, labels)[order] for m, own in zip(matrices, given)]
    kept = np.all(np.array(rows) >= 0, axis=0)
    odd = [*dict.fromkeys(label for m, own in zip(matrices, rows) for label in m.labels.delete(own[kept]))]
    if not share_enough(int(kept.sum()), map(len, matrices)):
        lack = f" Not in all of them: {quoted(odd)}." if odd else ""
        raise InputError(f"The matrices share only {counted(kept.sum(), 'object')}, which is too few to test.{lack}")
    if odd:
        notes.append(Note(f"Left out, as not in every matrix: {quoted(odd)}.", severity="warning"))
    return labels[order][kept], [own[kept] for own in rows]


def _blocks(strata: pd.Series | Mapping[Hashable, Hashable] | None, labels: pd.Index, notes: list[str]) -> Ints:
    if strata is None:
        return np.zeros(len(labels), np.intp)
    blocks = codes(categories(by_object(strata, labels, "strata", notes).iloc[:, 0], notes))
    if (blocks < 0).any():
        raise InputError(f"has no value for {quoted(labels[blocks < 0])}. Give each a block.", option="strata")
    return blocks
