"""The simulation study of García López et al. (2003), with the mixture added."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy

from perceptmap.base import Result
from perceptmap.compute import DEFAULT_SEED, Floats, generator, replicate, threads
from perceptmap.data import check_count
from perceptmap.methods.mds.engine import prepare, solve
from perceptmap.methods.mds.principal import principal_coordinates
from perceptmap.methods.mds.robust.mixture import fit_mixture
from perceptmap.methods.mds.robust.newton import newton_points

from .contamination import LAYOUTS, Contamination, Layout, layout_points, recovery

METHODS = ("mixture", "trim30", "trim40", "median", "huber", "tukey", "metric stress", "nonmetric S-stress")
PERCENTS = (10, 20, 30, 40)

_PRINTED = {  # Tables 1 and 2 of the paper: means of six replicates.
    "outliers": {
        "trim30": (99.65, 95.06, 86.63, 78.23),
        "trim40": (99.82, 99.89, 95.31, 77.49),
        "median": (99.94, 99.99, 96.59, 82.09),
        "huber": (99.69, 95.01, 93.11, 69.21),
        "tukey": (98.23, 99.09, 87.81, 78.57),
    },
    "both": {
        "trim30": (92.50, 96.44, 89.36, 51.31),
        "trim40": (94.86, 99.38, 90.06, 52.86),
        "median": (99.79, 97.74, 96.48, 57.55),
        "huber": (96.18, 93.71, 90.71, 57.43),
        "tukey": (99.69, 92.94, 95.11, 66.43),
    },
}


class Design(NamedTuple):
    """One cell of the study."""

    experiment: str
    layout: Layout
    outliers: int  # percent of cells
    background: int


DESIGNS = (
    *(Design("outliers", "square", percent, 0) for percent in PERCENTS),
    *(Design("both", "square", percent, 50 - percent) for percent in PERCENTS),
    *(Design("background", "square", 0, percent) for percent in (10, 30, 50, 100)),
    *(Design("layouts", layout, 30, 20) for layout in LAYOUTS),
)


@dataclass(frozen=True, eq=False, repr=False)
class RobustStudy(Result):
    """How well each method recovered known maps: 100 times the correlation of true and recovered distances.

    Attributes
    ----------
    scores
        One column per method; rows are experiment, layout, percent outliers, percent background error and replicate.
        The experiments are "outliers" (the paper's Table 1), "both" (Table 2), "background" and "layouts".
    means
        A row for each design and method: `mean`, `sd` and the value `printed` in the paper, if any.
    layout_tests
        For each method, the `range` of its mean over the layouts, and a Kruskal-Wallis `p` for no difference.
    """

    scores: pd.DataFrame
    means: pd.DataFrame
    layout_tests: pd.DataFrame
    settings: Mapping[str, object]


def robust_study(*, replicates: int = 6, seed: int = DEFAULT_SEED, n_jobs: int | None = None) -> RobustStudy:
    """Spoil the distances of 21 known points, and score each method on the same draws.

    Parameters
    ----------
    replicates
        Of each design; the paper has 6. They run on the joblib backend that the caller has configured, if any.
    """
    check_count("replicates", replicates, 2, 10_000)
    tasks = [(design, number, seed) for design in DESIGNS for number in range(1, replicates + 1)]
    with threads(n_jobs):
        rows = replicate(_one_replicate, tasks, "Simulating")
    keys = list(Design._fields)
    index = pd.MultiIndex.from_tuples([(*design, number) for design, number, _ in tasks], names=[*keys, "replicate"])
    scores = pd.DataFrame(rows, index, pd.Index(METHODS, name="method"))
    by_method = scores.reset_index().melt(keys, list(METHODS), "method").groupby([*keys, "method"], sort=False)
    means = by_method["value"].agg(mean="mean", sd="std").reset_index()
    means["printed"] = [
        dict(zip(PERCENTS, _PRINTED.get(experiment, {}).get(method, ()))).get(percent, np.nan)
        for experiment, method, percent in zip(means["experiment"], means["method"], means["outliers"])
    ]
    return RobustStudy(scores, means, _layout_tests(scores), {"replicates": replicates, "seed": seed})


def recoveries(truth: Floats, values: Floats, n_dims: int, methods: Sequence[str], seed: int) -> list[float]:
    """Each method's recovery of the true distances from spoiled ones. "ordinal" is nonmetric stress."""
    return [recovery(truth, _map(values, n_dims, method, seed)) for method in methods]


def _one_replicate(task: tuple[Design, int, int]) -> list[float]:
    design, number, seed = task
    rng = generator(seed, f"{tuple(design)} {number}")
    truth = scipy.spatial.distance.pdist(layout_points(design.layout, 21, 2, rng))
    values = Contamination(design.outliers / 100, design.background / 100).apply(truth, rng)
    return recoveries(truth, values, 2, METHODS, seed)


def _map(values: Floats, n_dims: int, method: str, seed: int) -> Floats:
    match method:
        case "mixture":
            return fit_mixture(values, None, n_dims, seed).points
        case "median" | "trim30" | "trim40" | "huber" | "tukey":
            return newton_points(values, n_dims, method)[0]
    # One classical start, as KYST and ALSCAL have.
    problem = prepare(values, "ratio" if method == "metric stress" else "ordinal", squared="S-stress" in method)
    return solve(problem, principal_coordinates(values, n_dims)[None]).points[0]


def _layout_tests(scores: pd.DataFrame) -> pd.DataFrame:
    rows = scores[scores.index.get_level_values("experiment") == "layouts"]
    by_layout = rows.to_numpy().reshape(len(LAYOUTS), -1, len(METHODS))
    tests = {"range": np.ptp(by_layout.mean(axis=1), axis=0), "p": scipy.stats.kruskal(*by_layout).pvalue}
    return pd.DataFrame(tests, scores.columns)
