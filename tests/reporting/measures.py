"""What a reader sees of a page's main map, measured in the browser."""

import numpy as np

_OBJECTS = """() => {
    const box = (e) => { const r = e.getBoundingClientRect(); return [r.left, r.top, r.right, r.bottom]; };
    const frame = document.querySelector("#explorer .frame");
    return [box(frame), [...frame.querySelectorAll(".object")].map((mark) => {
        const label = mark.querySelector(".label"), look = getComputedStyle(label);
        const leader = mark.querySelector("i").offsetWidth;
        return [...box(mark.querySelector(".dot")), ...box(label), parseFloat(look.fontSize), leader, +look.opacity];
    })];
}"""


def measured(page):
    """The objects' share of the frame, and their labels: the least size of type, how many are hidden, and how many
    dots have another's label nearer than their own, with no line of 4 pixels or more to join them.
    """
    frame, rows = map(np.array, page.evaluate(_OBJECTS))
    dots, seen = (rows[:, :2] + rows[:, 2:4]) / 2, rows[:, 10] > 0
    apart = np.maximum(rows[:, 4:6] - dots[:, None], dots[:, None] - rows[:, 6:8]).clip(0)
    gaps = np.where(seen, np.linalg.norm(apart, axis=2), np.inf)
    across, up = np.ptp(dots, axis=0) / (frame[2:] - frame[:2])
    misread = seen & (gaps.min(axis=1) < gaps.diagonal()) & (rows[:, 9] < 4)
    return {"across": across, "up": up, "type": rows[:, 8].min(), "hidden": (~seen).sum(), "misread": misread.sum()}
