"""Lines on which two groups of judges would stand apart."""

import numpy as np

from perceptmap.base import FEWEST_PEOPLE
from perceptmap.compute import Bools, Floats
from perceptmap.methods.statistics.kmeans.reweighted import leading_components, lloyd

from .departures import Departures
from .gaps import upper_side
from .partition import line_between


def candidate_lines(departures: Departures) -> list[Floats]:
    """Judges' places between two groups, for each split that the leading components of their departures suggest."""
    flat, lines = departures.departures.reshape(len(departures.seen), -1), []
    starts = np.array([upper_side(scores, FEWEST_PEOPLE) for scores in leading_components(flat, 3).T], np.int64)
    sides = lloyd(flat, np.ones(starts.shape), starts, 2, 10)
    for side in {(side == side[0]).tobytes(): side == side[0] for side in sides}.values():
        if FEWEST_PEOPLE <= side.sum() <= len(side) - FEWEST_PEOPLE and _differ_in_kind(departures, side):
            direction, scores = line_between(flat, side)
            pattern = direction.reshape(departures.common.shape)
            common, factors = (departures.expected * pattern).sum(axis=(1, 2)), departures.scale_correction(pattern)
            reach = (departures.centred(pattern) ** 2).sum(axis=(1, 2))
            lines.append(((scores + common) * factors - common * np.median(factors)) / (reach + 0.2 * reach.mean()))
    return lines


def _differ_in_kind(departures: Departures, side: Bools) -> bool:
    """False if one group only shows the other's map more faintly, as careless or timid judges do."""
    groups = side, ~side
    maps = [
        departures.common + departures.departures[g].sum(axis=0) / departures.seen[g].sum(axis=0).clip(1)[:, None]
        for g in groups
    ]
    noise = (departures.departures**2).sum() / departures.seen.mean() ** 2 / len(side) / 2
    sizes = np.array([(points**2).sum() - noise / g.sum() for points, g in zip(maps, groups)])
    return bool(sizes.min() > sizes.max() / 4 and (maps[0] * maps[1]).sum() < 0.95 * np.sqrt(sizes.prod()))
