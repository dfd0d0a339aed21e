"""The design of a study: who scored which object, what that is made of, and when it was served."""

from typing import NamedTuple

import numpy as np

from perceptmap.compute import Bools, Floats, Ints

from .terms import UNKNOWN

SESSION, ORDER, FIRST, CARRY_OVER = SERVING_TERMS = "session", "order", "first served", "carry-over"
MOST_WORK = 3e8  # of a mixed model: scores x columns², and each judge's scores³


class Design(NamedTuple):
    """Arrays have an entry for each score, and are sorted by judge. Levels count from 0."""

    judges: Ints
    objects: Ints
    weights: Floats
    factors: dict[str, Ints]
    serving: dict[str, Ints]  # the session, the order, and for carry-over the object before; each if it is known

    def of(self, rows: Bools | Ints) -> "Design":
        """That of some scores, with their judges and objects numbered afresh."""
        return Design(
            _renumbered(self.judges[rows]),
            _renumbered(self.objects[rows]),
            self.weights[rows],
            {name: levels[rows] for name, levels in self.factors.items()},
            {name: levels[rows] for name, levels in self.serving.items()},
        )

    @property
    def object_levels(self) -> dict[str, Ints]:
        """Each object's level of each factor."""
        first = np.unique(self.objects, return_index=True)[1]
        return {name: levels[first] for name, levels in self.factors.items()}

    @property
    def sessions(self) -> Ints:
        """Each score's session. If none is known, all are of one."""
        return self.serving.get(SESSION, np.zeros_like(self.judges))

    @property
    def counts(self) -> Ints:
        """(judges, objects, sessions): how many scores there are."""
        sessions = _renumbered(self.sessions)
        counts = np.zeros((self.judges.max() + 1, self.objects.max() + 1, sessions.max() + 1), np.intp)
        np.add.at(counts, (self.judges, self.objects, sessions), 1)
        return counts

    @property
    def is_balanced(self) -> bool:
        """Whether every judge scored every object equally often in every session."""
        if ORDER in self.serving or (self.sessions == UNKNOWN).any():
            return False
        cells = (self.judges.max() + 1) * (self.objects.max() + 1) * len(np.unique(self.sessions))
        return bool(cells <= len(self.judges) and np.ptp(self.counts) == 0)

    @property
    def is_too_large(self) -> bool:
        """Whether its mixed model would take too long."""
        columns = sum(int(levels.max()) + 1 for levels in (self.objects, *self.serving.values()))
        return bool(len(self.judges) * columns**2 + (np.bincount(self.judges) ** 3.0).sum() > MOST_WORK)


def _renumbered(levels: Ints) -> Ints:
    return np.unique(levels, return_inverse=True)[1]
