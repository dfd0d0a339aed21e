"""Which objects moved, where only their distances are known.

A changed distance belongs to two objects, and either could have moved. So the fewest objects are sought whose moving
accounts for all the changes, and one of them is named only if no other choice of as many would do as well.
"""

from typing import Protocol

import numpy as np

from perceptmap.compute import Bools, Floats, Ints
from perceptmap.methods.statistics import LEVEL, holm

# One who sees an object elsewhere rescales or regroups the rest a little. So this share of the largest move is
# taken off every other before it is tested.
_SPILL = 0.03


class Changes(Protocol):
    """The changes in each object's distances to the landmarks that are among some `anchors`."""

    testable: Bools

    def tests(self, anchors: Bools, margin: float = 0.0) -> tuple[Floats, Floats, Floats]:
        """By object: p and size; and by cell, p."""

    def squares(self, anchors: Bools) -> Floats:
        """Of each change over its standard error, to all the landmarks."""


def moved_objects(changes: Changes, landmarks: Ints) -> tuple[Floats, Floats, Bools]:
    """By object: its p-value, the size of its move, and whether it is one of those that stayed."""
    anchors, is_landmark = changes.testable, np.isin(np.arange(len(changes.testable)), landmarks)
    p, sizes, _ = changes.tests(anchors)
    movers, margin = list[int](), 0.0

    def without(moved: list[int]) -> Bools:
        return changes.testable & ~np.isin(np.arange(len(p)), landmarks[moved])

    def most_changed(count: int, barred: list[int]) -> list[int]:
        squares = changes.squares(anchors)[landmarks]
        return _cover(squares, count, [*barred, *np.flatnonzero(~changes.testable[landmarks])])

    while (left := anchors & is_landmark).sum() > max(len(landmarks) / 2, 3) and (holm(p)[left] <= LEVEL).any():
        movers, margin = most_changed(len(movers) + 1, []), _SPILL * sizes[changes.testable].max()
        anchors = without(movers)
        p, sizes, _ = changes.tests(anchors, margin)
    for mover in movers:
        others = without(most_changed(len(movers), [mover]))
        p[landmarks[mover]] = max(p[landmarks[mover]], np.nanmin(changes.tests(others)[0][others]))
    return p, sizes, anchors


def _cover(squares: Floats, count: int, barred: list[int]) -> list[int]:
    """The objects whose rows and columns hold most: taken one by one, and then exchanged while that holds more."""

    def best_beside(chosen: list[int]) -> int:
        held = np.delete(squares, chosen, axis=1).sum(axis=1)
        held[[*chosen, *barred]] = -np.inf
        return int(held.round(9).argmax())

    chosen: list[int] = []
    for _ in range(count):
        chosen.append(best_beside(chosen))
    for _ in range(2 * count):
        chosen = [*chosen[1:], best_beside(chosen[1:])]
    return chosen
