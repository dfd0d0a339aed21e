"""Whether values for pairs are distances or similarities, where no heading says."""

import numpy as np

from perceptmap.base import InputError, Remedy
from perceptmap.compute import Floats
from perceptmap.methods.proximity.direction import CLEAR, are_distances, lean_to_distances
from perceptmap.reading.findings import Findings

EITHER = (
    Remedy("If larger values mean more alike", similarity=True),
    Remedy("If they mean more different", similarity=False),
)


def check_direction(square: Floats, findings: Findings, called: bool | None = None) -> None:
    """Ask, unless the cells show that they are distances.

    Values that the file's name or corner has `called` distances pass unless they clearly are none. Those called
    similarities pass only if they clearly are distances, since ratings of 'similarity' run either way.
    """
    diagonal, lean = np.diagonal(square), lean_to_distances(square)
    if np.nan_to_num(diagonal).mean() > np.nanmean(square) > 0:
        raise InputError("The diagonal is large, so these look like similarities.", EITHER[0])
    blank = bool(np.isnan(diagonal).all())
    if called and (blank or lean < CLEAR):
        raise InputError("The file's name or heading speaks of similarities, and its diagonal does not tell.", *EITHER)
    if not (are_distances(square) or (called is False and lean > -CLEAR)):
        doubt = "fit a map better as similarities than as" if lean < 0 else "may be similarities or counts, or"
        raise InputError(f"The values {doubt} distances.", *EITHER)
    if blank or lean < 0:
        findings.change("Took larger values to mean more different.", EITHER[0])
