"""Reports made by hand, so that rendering is tested apart from any method."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from perceptmap.base import Result
from perceptmap.plotting import Bars, Chart, Curve, Heatmap, Map, Tree
from perceptmap.reporting import render, view
from perceptmap.reporting.model import Coordinates, Figure, Listing, Report, Section, describe
from perceptmap.reporting.parts import coordinates_table, map_figures, points_table
from perceptmap.storage import write_folder
from tests.support import P

AWKWARD = ["=1+1", "<b>Big</b>", "$5 or $10_^", "_under", "<r>x</r>", "</script>", "{=A1}", "007", "a&b \"c\" 'd'"]
SCRIPTS = ["可口可乐 零度", "コカ・コーラ", "코카콜라", "كوكا كولا", "קוקה קולה", "कोका कोला", "โคคา-โคล่า", "Кока-Кола"]
CROWD = SCRIPTS + [f"A rather long brand name, family size {k}" for k in range(32)]


def frame(values, labels, name=None):
    values = np.asarray(values, dtype=float)
    return pd.DataFrame(values, pd.Index(labels, name=name), [f"dim{a + 1}" for a in range(values.shape[1])])


def cloud(labels, n_dims=2, seed=0):
    return frame(np.random.default_rng(seed).normal(size=(len(labels), n_dims)), labels)


def every_drawing(labels):
    """Each kind of drawing, with the labels in every place that takes text."""
    points, n = cloud(labels), len(labels)
    linkage = np.array([[0 if k == 0 else n + k - 1, k + 1, k + 1.0, k + 2] for k in range(n - 1)])
    return {
        "map": Map(points, np.tile(0.1 * np.eye(2), (n, 1, 1)), points[:2] + 1, pd.Series(labels, labels)),
        "chart": Chart([Curve(label, [1, 2], [k, k + 1]) for k, label in enumerate(labels)], labels[2], labels[0]),
        "bars": Bars(points.set_axis(labels[2:4], axis=1), labels[2]),
        "grid": Heatmap(points @ points.T, labels[2], points @ points.T > 0, centred=True),
        "tree": Tree(linkage, labels, labels[2], 2.5),
    }


@dataclass(frozen=True, eq=False, repr=False)
class Sample(Result):
    kind: str

    def save(self, folder, highlight=None, along=None, mirror=None, **formats):
        """The report's files. A sample is no kind that result.json holds."""
        return write_folder(folder, render(view(self, highlight=highlight, along=along, mirror=mirror), **formats))


@describe.register
def _(sample: Sample) -> Report:
    return {"brands": _brands, "awkward": _awkward, "crowd": _crowd}[sample.kind]()


def _brands():
    """The six points, where A-E is no real gap and A-F is untested. The attribute 'sweet' points at (3, 4)."""
    points, shape = frame(P, P.index, "object"), np.array([[0.5, 0.1], [0.1, 0.2]])
    attributes = frame([[3, 4], [-1, 0], [0, 2], [0, 0]], ["sweet", "sour", "undrawn", "flat"], "attribute")
    drawing = Map(points, np.tile(shape, (6, 1, 1)), attributes[:2], origins=points[:1] + 1)
    pairs = [(a, b, np.linalg.norm(P.loc[a] - P.loc[b])) for a in P.index for b in P.index if a < b]
    tests = pd.DataFrame(pairs, columns=["object_a", "object_b", "distance"]).assign(p=0.001, p_adjusted=0.01)
    tests.loc[3, "p_adjusted"], tests.loc[4, "p_adjusted"] = 0.4, np.nan
    tables = [
        coordinates_table(points),
        points_table("attributes", "Attributes", attributes, "attributes"),
        Coordinates(
            "regions",
            "Regions",
            points.assign(s11=0.5, s12=0.1, s22=0.2),
            axes=list(points),
            shapes=["s11", "s12", "s22"],
        ),
        Listing("pair_tests", "Pairs", tests),
        Listing("pair_tests_segment_1", "Pairs", tests.assign(p_adjusted=0.9)),
        Listing("weights", "Weights", points),
    ]
    others = [
        Figure("again", "Again", Map(points[::-1], drawing.regions)),
        Figure("weights", "W", Map(points, fixed=True)),
    ]
    sections = [
        Section("Map", [*map_figures("map", "A leads", drawing, "Near is alike."), *tables]),
        Section("More", others),
    ]
    return Report("Brands", ["A leads."], "Base: 9 judges.", iter(sections))


def _awkward():
    figures = [Figure(name, AWKWARD[1], drawing, AWKWARD[2]) for name, drawing in every_drawing(AWKWARD).items()]
    table = Listing("names", AWKWARD[0], pd.DataFrame({"=A1": AWKWARD, "value": -1.5}), slide=True)
    sections = [Section(AWKWARD[1], [AWKWARD[0], *figures[:2], table])]
    return Report(AWKWARD[5], [*AWKWARD, "bell\x07"], AWKWARD[0], sections)


def _crowd():
    return Report("Crowd", [], "", [Section("Map", [Figure("map", "Forty", Map(cloud(CROWD)))])])


def collisions(boxes):
    """The pairs of boxes (left, top, right, bottom) that overlap."""
    return [
        (a, b)
        for k, a in enumerate(boxes)
        for b in boxes[:k]
        if min(a[2], b[2]) > max(a[0], b[0]) and min(a[3], b[3]) > max(a[1], b[1])
    ]
