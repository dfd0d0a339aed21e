"""Agglomeration in place on condensed distances, some merges at a time.

Each merge is a row of `merges`: one object from either side, and the height. They are found in no order of height.
"""

import math

from perceptmap.compute import Floats, Ints, loop

WARD, AVERAGE, COMPLETE = range(3)
DONE, LINKS = range(2)  # The entries of `state`: merges so far, and the length of the chain.


@loop
def chain_merges(
    d: Floats,
    starts: Ints,
    sizes: Floats,
    method: int,
    left: Ints,
    chain: Ints,
    state: Ints,
    merges: Floats,
    count: int,
) -> bool:
    """Follow nearest neighbours until two are each other's, and merge those (Murtagh 1983).

    The pair i < j is `d[starts[i] + j]`, squared for Ward's method. `left` begins with the clusters that remain,
    rising. Returns whether merges remain.
    """
    for done in range(state[DONE], min(state[DONE] + count, len(merges))):
        remaining, links = left[: len(left) - done], state[LINKS]
        if links == 0:
            chain[0], links = remaining[0], 1
        while True:
            a, b = chain[links - 1], chain[max(links - 2, 0)]
            height = d[starts[min(a, b)] + max(a, b)] if a != b else math.inf
            for c in remaining:
                if c != a and d[starts[min(a, c)] + max(a, c)] < height:
                    b, height = c, d[starts[min(a, c)] + max(a, c)]
            if links > 1 and b == chain[links - 2]:
                break
            chain[links], links = b, links + 1
        a, b, kept = min(a, b), max(a, b), 0
        size_a, size_b = sizes[a], sizes[b]
        for c in remaining:
            remaining[kept] = c
            kept += c != a
            if c != a and c != b:  # The update of Lance and Williams (1967).
                at = starts[min(b, c)] + max(b, c)
                to_a, to_b, size = d[starts[min(a, c)] + max(a, c)], d[at], sizes[c]
                if method == WARD:
                    d[at] = ((size_a + size) * to_a + (size_b + size) * to_b - size * height) / (size_a + size_b + size)
                elif method == AVERAGE:
                    d[at] = (size_a * to_a + size_b * to_b) / (size_a + size_b)
                else:
                    d[at] = max(to_a, to_b)
        sizes[b] += size_a
        merges[done, 0], merges[done, 1], merges[done, 2] = a, b, height
        state[DONE], state[LINKS] = done + 1, links - 2
    return state[DONE] < len(merges)


@loop
def spanning_merges(d: Floats, starts: Ints, gaps: Floats, left: Ints, state: Ints, merges: Floats, count: int) -> bool:
    """Single linkage by Prim's (1957) tree from object 0. `gaps` are the other objects' distances from the tree."""
    for done in range(state[DONE], min(state[DONE] + count, len(merges))):
        a = int(merges[done - 1, 1]) if done else 0
        b, height, kept = a, math.inf, 0
        for c in left[: len(left) - done]:
            if c != a:
                gaps[c] = min(gaps[c], d[starts[min(a, c)] + max(a, c)])
                if gaps[c] < height:
                    b, height = c, gaps[c]
                left[kept], kept = c, kept + 1
        merges[done, 0], merges[done, 1], merges[done, 2] = a, b, height
        state[DONE] = done + 1
    return state[DONE] < len(merges)


@loop
def ward_costs(d: Floats, starts: Ints, sizes: Floats, first: int, last: int) -> None:
    """Turn some rows' distances into twice the sum of squares that merging each pair would add."""
    for i in range(first, last):
        row, others = d[starts[i] + i + 1 : starts[i] + len(sizes)], sizes[i + 1 :]
        for j in range(len(row)):
            row[j] *= row[j] * (2 * sizes[i] * others[j] / (sizes[i] + others[j]))
