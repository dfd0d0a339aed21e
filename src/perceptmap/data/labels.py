"""Labels of objects, judges and axes."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache

import numpy as np
import pandas as pd

from perceptmap.base import InputError, quoted
from perceptmap.compute import Floats, Ints


def dimension_names(n_dims: int) -> list[str]:
    """The columns of every table of coordinates: dim1, dim2, ..."""
    return [f"dim{axis + 1}" for axis in range(n_dims)]


def coordinate_frame(points: Floats, labels: pd.Index) -> pd.DataFrame:
    """Points as a table of labels by dimensions."""
    return pd.DataFrame(points, index=labels, columns=_dimension_index(points.shape[1]).copy())


@cache
def _dimension_index(n_dims: int) -> pd.Index:
    """Making an index of text takes a twentieth of a small fit."""
    return pd.Index(dimension_names(n_dims))


def has_no_labels(labels: pd.Index) -> bool:
    """Whether rows are merely counted from 0. pandas also makes a range of objects that a file numbers from 1."""
    return isinstance(labels, pd.RangeIndex) and (labels.start, labels.step) == (0, 1)


def labelled_sides(frame: pd.DataFrame) -> list[pd.Index]:
    """The sides of a square that hold labels. A range only counts, unless the other side has its numbers."""
    ranged = any(isinstance(side, pd.RangeIndex) for side in frame.axes)
    same = ranged and set(map(str, frame.index)) == set(map(str, frame.columns))
    return [side for side in frame.axes if same or not isinstance(side, pd.RangeIndex)]


def na_is_a_name(heading: object, labels: Iterable[object]) -> bool:
    """Whether NA, among a column's labels, names something as they do. Otherwise it is R's mark for a gap."""
    others, title = [text for text in map(str, labels) if text != "NA"], str(heading).casefold()
    if not others or not all(re.search(r"[^\W\d]", text) for text in others):
        return False
    if re.search("region|market|continent|territor", title) and all(map(str.isupper, others)):
        return True
    return bool(re.search(r"brand|marque|marke\b|marca", title)) or all(len(t) == 2 and t.isupper() for t in others)


def canonical_order(labels: pd.Index) -> Ints:
    """An order that depends on the labels alone. Seeded methods work in it, so that row order cannot matter."""
    if isinstance(labels, pd.RangeIndex) or pd.api.types.is_integer_dtype(labels):
        return np.argsort(labels.to_numpy())
    texts = [str(label) for label in labels.tolist()]
    return np.array(sorted(range(len(texts)), key=lambda i: (len(texts[i]), texts[i])), dtype=np.intp)


def with_flat_labels(frame: pd.DataFrame) -> pd.DataFrame:
    """Labels of several levels become tuples."""
    if frame.index.nlevels == frame.columns.nlevels == 1 and not isinstance(frame.index, pd.MultiIndex):
        return frame
    return frame.set_axis(frame.index.to_flat_index()).set_axis(frame.columns.to_flat_index(), axis=1)


def check_labels(labels: pd.Index, what: str) -> None:
    """Refuse labels that are missing or repeated."""
    if labels.hasnans:
        raise InputError(f"The {what} at position {np.argmax(labels.isna()) + 1} has no name. Give it one.")
    if not labels.is_unique:
        repeated = labels[labels.duplicated()].unique()
        raise InputError(f"More than one {what} is called {quoted(repeated)}. Give each its own name.")


def match_labels(labels: Iterable[object], among: Iterable[object]) -> Ints:
    """Where each of `labels` stands in `among`, or -1. This is how labels match across files.

    Labels that are typed alike match first, so 1 is "1". Of the rest, those match that differ only in letter case,
    spacing or the spelling of a whole number (7, 7.0, 007), unless that leaves a choice on either side.
    """
    own, others = [str(label) for label in labels], [str(label) for label in among]
    exact = {text: k for k, text in reversed(list(enumerate(others)))}
    if left := {text: _folded(text) for text in own if text not in exact}:
        taken = set(own)
        free = [(_folded(text), k) for k, text in enumerate(others) if text not in taken]
        here, there, places = Counter(left.values()), Counter(fold for fold, _ in free), dict(free)
        exact |= {text: places[fold] for text, fold in left.items() if here[fold] == there[fold] == 1}
    return np.array([exact.get(text, -1) for text in own], dtype=np.intp)


def spelled_like(labels: pd.Index, others: pd.Index) -> pd.Index:
    """`labels`, with each that matches one of `others` spelled as it is there, so that pandas can align the two."""
    if labels.equals(others):
        return labels
    names = others.tolist()
    spelled = [label if k < 0 else names[k] for label, k in zip(labels, match_labels(labels, names))]
    return pd.Index(spelled, name=labels.name, tupleize_cols=False)


def _folded(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return whole[1] if (whole := re.fullmatch(r"0*(\d+)(?:\.0*)?", text)) else text


def axis_signs(points: Floats) -> Floats:
    """The sign rule of every map: on each axis the point farthest from the origin lies on the positive side.

    Of points equally far, to rounding error, the first decides.
    """
    reach = np.abs(points)
    farthest = (reach >= reach.max(axis=0) * (1 - 1e-6)).argmax(axis=0)
    return np.where(points[farthest, np.arange(points.shape[1])] < 0, -1.0, 1.0)
