"""Rotation of loadings to simple structure.

No library fits: scikit-learn's rotation is private and orthogonal only, factor_analyzer is under the GPL, and
statsmodels is a large dependency whose rotations lack Kaiser's normalization.
"""

import itertools

import numpy as np
import scipy

from perceptmap.base.choices import Rotation
from perceptmap.compute import Floats, checkpoint

_PROMAX_POWER = 4


def simple_structure(loadings: Floats, rotation: Rotation, kaiser: bool) -> Floats:
    """The matrix M for which `loadings @ M` is the rotated pattern, with components of unit variance.

    With `kaiser`, every variable counts equally, however well the components hold it.
    """
    lengths = np.linalg.norm(loadings, axis=1, keepdims=True)
    unit = loadings / np.where(lengths > 1e-8 * lengths.max(), lengths, np.inf)
    rows = unit if kaiser else loadings / lengths.max()
    if rotation == "varimax":
        return _varimax(rows)
    return _promax(rows, _varimax(unit)) if rotation == "promax" else _oblimin(rows)


def _varimax(loadings: Floats) -> Floats:
    """Kaiser's (1958) turns in one plane at a time. Each is the best one, so a symmetric start cannot trap them."""
    n, k = loadings.shape
    both = np.vstack([loadings, np.eye(k)])
    for _ in range(1000):
        checkpoint()
        largest = 0.0
        for a, b in itertools.combinations(range(k), 2):
            plane = both[:, a] + 1j * both[:, b]
            moment = np.mean(plane[:n] ** 4) - np.mean(plane[:n] ** 2) ** 2
            angle = float(np.angle(moment)) / 4 if abs(moment) > 1e-13 else 0.0
            plane *= np.exp(-1j * angle)
            both[:, a], both[:, b], largest = plane.real, plane.imag, max(largest, abs(angle))
        if largest < 1e-10:
            break
    return both[n:]


def _promax(loadings: Floats, varimax: Floats) -> Floats:
    """Hendrickson and White's (1964) regression on a power of the varimax loadings."""
    start = loadings @ varimax
    target = start * np.abs(start) ** (_PROMAX_POWER - 1)
    turn = varimax @ np.linalg.lstsq(start, target / np.linalg.norm(target, axis=0))[0]
    return turn * np.linalg.norm(np.linalg.inv(turn), axis=1)


def _oblimin(loadings: Floats) -> Floats:
    """Direct quartimin (Jennrich and Sampson 1966): the better of the unrotated and the varimax start."""
    k = loadings.shape[1]

    def unmixing(flat: Floats) -> tuple[Floats, Floats, Floats]:
        lengths = np.linalg.norm(flat.reshape(k, k), axis=0)
        axes = flat.reshape(k, k) / lengths
        return np.linalg.inv(axes).T, axes, lengths

    def overlap(flat: Floats) -> tuple[float, Floats]:
        checkpoint()
        turn, axes, lengths = unmixing(flat)
        pattern = loadings @ turn
        others = (pattern**2).sum(axis=1, keepdims=True) - pattern**2
        slope = -turn @ (pattern * others).T @ pattern
        return np.sum(pattern**2 * others) / 4, ((slope - axes * (slope * axes).sum(axis=0)) / lengths).ravel()

    fits = [
        scipy.optimize.minimize(overlap, start.ravel(), jac=True, method="L-BFGS-B", tol=1e-15)
        for start in (_varimax(loadings), np.eye(k))
    ]
    return unmixing(min(fits, key=lambda fit: fit.fun).x)[0]
