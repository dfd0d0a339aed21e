"""Data with known clusters, and plain checks of a partition."""

import numpy as np
import pandas as pd


def blobs(n=90, p=6, k=3, seed=0):
    """Round clusters that lie far apart, and the truth."""
    rng = np.random.default_rng(seed)
    truth = np.arange(n) % k
    centres = 8 * np.sqrt(p) * np.linalg.qr(rng.normal(size=(p, k)))[0].T
    values = centres[truth] + rng.normal(size=(n, p))
    return pd.DataFrame(values, [f"r{i}" for i in range(n)], [f"v{j}" for j in range(p)]), truth


def survey(n, k, kinds, missing=0.0, contrast=1.0, seed=0):
    """People in classes of falling size, with so many items of each kind, and the truth."""
    rng = np.random.default_rng(seed)
    truth, columns = rng.choice(k, n, p=np.arange(2 * k, k, -1) / np.arange(2 * k, k, -1).sum()), {}
    for kind, count in kinds.items():
        for item in range(count):
            leanings = contrast * rng.normal(size=(k, 4))[truth]
            columns[f"{kind}{item}"] = {
                "tick": (2 * leanings[:, 0] + rng.logistic(size=n) > 0).astype(int),
                "category": np.array([*"abcd"])[(leanings + rng.gumbel(size=(n, 4))).argmax(axis=1)],
                "rating": (3 + leanings[:, 0] + rng.normal(size=n)).round().clip(1, 5),
                "quantity": 50 + 10 * (leanings[:, 0] + rng.normal(size=n)),
            }[kind]
    frame = pd.DataFrame(columns).rename("r{}".format)
    return frame.mask(rng.random(frame.shape) < missing), truth


def standardized(frame):
    return (frame - frame.mean()) / frame.std()


def same_partition(a, b):
    return np.array_equal(pd.factorize(np.asarray(a))[0], pd.factorize(np.asarray(b))[0])


def within(x, labels):
    x, labels = np.asarray(x), np.asarray(labels)
    return sum(((x[labels == c] - x[labels == c].mean(axis=0)) ** 2).sum() for c in set(labels))


def best_transfer(x, labels):
    """The most that moving one row would take off the sum of squares."""
    x, labels = np.asarray(x), pd.factorize(np.asarray(labels))[0]
    sizes, rows = np.bincount(labels), np.arange(len(x))
    squares = np.stack([((x - x[labels == c].mean(axis=0)) ** 2).sum(axis=1) for c in range(len(sizes))], axis=1)
    saving = squares[rows, labels] * sizes[labels] / np.maximum(sizes[labels] - 1, 1)
    squares[rows, labels] = np.inf
    return (saving - (squares * sizes / (sizes + 1)).min(axis=1)).max()


def overlapping(n, k, noise=0.05, seed=0):
    """Similarities that follow the additive model, and its clusters as a set of sets."""
    rng = np.random.default_rng(seed)
    member = np.array([rng.permutation(n) < rng.integers(max(n // 8, 3), n // 2) for _ in range(k)])
    errors = np.triu(rng.normal(0, noise, (n, n)), 1)
    square = 0.1 + member.T * rng.uniform(0.15, 0.5, k) @ member + errors + errors.T
    np.fill_diagonal(square, np.nan)
    return pd.DataFrame(square), {frozenset(np.flatnonzero(row).tolist()) for row in member}
