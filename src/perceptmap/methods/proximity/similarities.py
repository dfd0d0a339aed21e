"""Similarities turned into dissimilarities."""

from typing import Literal, get_args

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from perceptmap.base import InputError
from perceptmap.compute import check_pairs
from perceptmap.data import Dissimilarities, check_choice
from perceptmap.data.dissimilarities import check_symmetry, condensed, labelled_square

Conversion = Literal["subtract", "correlation"]


def from_similarities(
    similarities: pd.DataFrame | ArrayLike,
    method: Conversion = "subtract",
    *,
    top: float | None = None,
    symmetrize: bool = False,
) -> Dissimilarities:
    """Dissimilarities from similarities.

    Parameters
    ----------
    similarities : DataFrame or array of shape (n_objects, n_objects)
        A square matrix, or one triangle of it.
    method : {"subtract", "correlation"}, default="subtract"
        "subtract" gives `top - s`, and "correlation" its square root, which is Euclidean for correlations.
    top : float, default=None
        The similarity of identical objects: by default the largest cell, the diagonal included.
    symmetrize : bool, default=False
        Average the two triangles where they differ.

    Returns
    -------
    Dissimilarities
        With the conversion among their `notes`.

    Examples
    --------
    >>> import perceptmap as pm
    >>> pm.from_similarities([[9, 7, 2], [7, 9, 4], [2, 4, 9]]).values.tolist()
    [2.0, 7.0, 5.0]
    """
    check_choice("method", method, get_args(Conversion))
    square, labels = labelled_square(similarities)
    check_pairs(len(labels), 16, "Converting similarities")
    values, asymmetry = condensed(square)
    if np.isnan(values).all():
        raise InputError("The matrix holds no similarity between two different objects.")
    notes = check_symmetry(square, labels, asymmetry, float(np.nanmax(np.abs(values))), symmetrize)
    diagonal = np.diagonal(square)
    largest = float(np.nanmax(values))
    if top is None:
        top = max(largest, float(np.fmax.reduce(diagonal, initial=-np.inf)))
    elif top < largest:
        raise InputError(f"top={top:g} is below the largest similarity, {largest:g}.")
    rule = f"{top:g} - s" if method == "subtract" else f"the square root of {top:g} - s"
    converted = top - values if method == "subtract" else np.sqrt(top - values)
    return Dissimilarities(converted, labels, (*notes, f"Each similarity s was converted to {rule}."))
