"""One matrix of dissimilarities or similarities."""

from dataclasses import replace

import numpy as np
import pandas as pd
import scipy

from perceptmap.base import InputError, Note, Remedy
from perceptmap.data import Dissimilarities
from perceptmap.data.dissimilarities import check_symmetry, condensed
from perceptmap.methods.proximity import from_similarities
from perceptmap.reading import vocabulary as usual
from perceptmap.reading.applying.labels import dropped, renamed, shown_labels
from perceptmap.reading.findings import Findings
from perceptmap.reading.options import Options
from perceptmap.reading.values.privacy import has_contacts

from .direction import check_direction
from .square import Square


def dissimilarities_of(
    square: Square, options: Options, findings: Findings, name: str, convert: bool
) -> Dissimilarities:
    """From a file of some `name`. Evident similarities are converted if that is allowed, and otherwise asked about."""
    values, labels, similarity = _chosen(square, findings)
    similarity, diagonal = similarity if options.similarity is None else options.similarity, np.diagonal(values)
    if similarity is None:
        corner = "".join(heading.wording for heading in findings.headings if heading.title == "(labels)")
        called = usual.is_similarity(corner if usual.is_similarity(corner) is not None else name)
        largest = diagonal[0] > 0 and (diagonal >= np.fmax.reduce(values, axis=None)).all()
        if convert and (largest or (called and np.isnan(diagonal).all())):
            similarity = True
            findings.warn("These look like similarities.", Remedy("To map them", similarity=True))
        else:
            check_direction(values, findings, called)
    findings.recipe.similarity = bool(similarity)
    if similarity:
        converted = from_similarities(pd.DataFrame(values, labels, labels), symmetrize=options.symmetrize)
        return replace(converted, notes=(*findings.finished(labels), *map(Note, converted.notes)))
    if (low := np.fmin.reduce(values, axis=None)) < 0 and np.nan_to_num(diagonal).min() >= 0:
        values = values - low * (1 - np.eye(len(values)))
        findings.warn(
            f"Some distances are negative, so {-low:.3g} was added to all. That keeps their order and differences, "
            "but not their ratios: fit them at the ordinal or interval level."
        )
    return Dissimilarities.from_square(values, labels, symmetrize=options.symmetrize, notes=findings.finished(labels))


def similarities_of(square: Square, options: Options, findings: Findings) -> pd.DataFrame:
    """Similarities as they stand, with the notes in `attrs`."""
    values, labels, similarity = _chosen(square, findings)
    if similarity is False:
        raise InputError("The values are headed as dissimilarities, but similarities are needed. Convert them first.")
    pairs, asymmetry = condensed(values)
    notes = check_symmetry(
        values, labels, asymmetry, float(np.fmax.reduce(np.abs(pairs), initial=0)), options.symmetrize
    )
    full = scipy.spatial.distance.squareform(pairs, checks=False)
    np.fill_diagonal(full, np.diagonal(values))
    frame = pd.DataFrame(full, labels, labels.rename(None))
    frame.attrs["notes"] = findings.finished(labels) + notes
    return frame


def _chosen(square: Square, findings: Findings) -> Square:
    values, labels, similarity = square
    if (unwanted := dropped(labels, findings)).any():
        values, labels = values[np.ix_(~unwanted, ~unwanted)], labels[~unwanted]
    labels = renamed(labels, findings)
    if any("@" in str(label) for label in labels[:50]) and has_contacts(map(str, labels[:50])):
        labels = shown_labels(labels, findings)
    return Square(values, labels.rename("object"), similarity)
