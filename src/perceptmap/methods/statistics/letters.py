"""All pairs of some means at once: Tukey's limit, and the compact letter display of which pairs differ."""

from functools import lru_cache
from string import ascii_letters

import numpy as np
import scipy

from perceptmap.compute import Bools, Floats


@lru_cache(maxsize=256)
def tukey_limit(count: int, dof: float, level: float) -> float:
    """The t that the largest difference among `count` equal means exceeds with probability `level`.

    This is the quantile of the studentized range over the square root of 2, by quadrature and the secant method.
    """
    dof, z = min(dof, 1e6), np.linspace(-7, 7, 57)[:, None]
    least, most = scipy.special.chdtri(dof, [1 - 1e-9, 1e-9]) / dof
    spreads = np.sqrt(np.geomspace(least, most, 64))
    density = np.exp(dof * (np.log(spreads) - (spreads**2 - 1) / 2))
    lowest, below = count * np.exp(-(z[:, 0] ** 2) / 2) / np.sqrt(2 * np.pi) / 4, scipy.special.ndtr(z)

    def miss(t: float) -> float:
        within = scipy.special.ndtr(z + np.sqrt(2) * t * spreads) - below
        tail = lowest @ ((1 - below) ** (count - 1) - within ** (count - 1)) @ density / density.sum()
        return float(np.log(tail / level))

    bonferroni = -scipy.special.stdtrit(dof, level / (count * (count - 1)))
    (a, at_a), (b, at_b) = ((x, miss(np.exp(x))) for x in np.log([bonferroni, 0.95 * bonferroni]))
    for _ in range(20):
        if abs(at_b) < 1e-6:
            break
        a, at_a, b = b, at_b, b - at_b * (b - a) / (at_b - at_a)
        at_b = miss(np.exp(b))
    return float(np.exp(b))


def compact_letters(means: Floats, differ: Bools) -> list[str]:
    """Letters such that two means share one exactly if they do not differ. The highest has "a".

    A mean that is NaN has no letter, and none has if the alphabet would run out.
    """
    order = np.argsort(-means, kind="stable")[: np.count_nonzero(~np.isnan(means))]
    rows = np.packbits(~differ[order][:, order], axis=1, bitorder="little")
    alike = [int.from_bytes(row, "little") for row in map(bytes, rows)]  # Sets of means are the bits of integers.
    unlettered, sets = [bits | 1 << k for k, bits in enumerate(alike)], []
    for k in range(len(order)):
        while unlettered[k]:
            members, bits, room = [k], 1 << k, alike[k] & ~(1 << k)
            while room:  # First those with whom k shares no letter yet, and of them the highest.
                wanted = room & unlettered[k] or room
                members.append((new := wanted & -wanted).bit_length() - 1)
                bits, room = bits | new, room & alike[members[-1]] & ~new
            for member in members:
                unlettered[member] &= ~bits
            sets.append(sorted(members))
    letters, places = [""] * len(means), order.tolist()
    for letter, members in zip(ascii_letters, sorted(sets)) if len(sets) <= len(ascii_letters) else ():
        for member in members:
            letters[places[member]] += letter
    return letters
