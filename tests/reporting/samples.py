"""Reports made by hand, so that rendering is tested apart from any method."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

import perceptmap as pm
from perceptmap.base import Result
from perceptmap.reporting import render, view
from perceptmap.reporting.model import Coordinates, Evidence, Figure, Listing, Report, Section, describe
from perceptmap.reporting.nouns import JUDGES
from perceptmap.reporting.parts import coordinates_table, map_figures, points_table
from perceptmap.reporting.plotting import Bars, Chart, Curve, Heatmap, Map, Supplement, Surface, Tree
from perceptmap.running import Viewing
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

    def save(self, folder, **options):
        """The report's files. A sample is no kind that result.json holds."""
        viewing = Viewing.of(options)
        return write_folder(folder, render(view(self, **viewing.of_report()), **viewing.of_files()))


@describe.register
def _(sample: Sample) -> Report:
    return {"brands": _brands, "awkward": _awkward, "crowd": _crowd, "layers": _layers}[sample.kind]()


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
        Listing("weights", "Weights", points),
    ]
    traits = pd.DataFrame({"sweet": [1.5, -1.0], "sour": [-0.5, 0.0]}, ["A", "B"])
    evidence, blurred = (
        Evidence(tests, traits, {"B": f"{JUDGES.title()} like it."}),
        Evidence(tests.assign(p_adjusted=0.9)),
    )
    others = [
        Figure(
            "again",
            "Again",
            Map(points[::-1], drawing.regions),
            whose="Segment 1",
            evidence=blurred,
            footnote=f"Base: 4 {JUDGES}.",
        ),
        Figure("weights", "W", Map(points, fixed=True)),
    ]
    sections = [
        Section("Map", [*map_figures("map", "A leads", drawing, "Near is alike.", evidence=evidence), *tables]),
        Section("More", others),
    ]
    return Report("Brands", ["A leads."], f"Base: 9 {JUDGES}.", iter(sections))


def _awkward():
    figures = [Figure(name, AWKWARD[1], drawing, AWKWARD[2]) for name, drawing in every_drawing(AWKWARD).items()]
    table = Listing("names", AWKWARD[0], pd.DataFrame({"=A1": AWKWARD, "value": -1.5}), slide=True)
    sections = [Section(AWKWARD[1], [AWKWARD[0], *figures[:2], table])]
    return Report(AWKWARD[5], [*AWKWARD, "bell\x07"], AWKWARD[0], sections)


def _crowd():
    return Report("Crowd", [], "", [Section("Map", [Figure("map", "Forty", Map(cloud(CROWD)))])])


def layered():
    """A map with every layer. The surface rises along the first axis."""
    points, grid = frame(P, P.index), np.linspace(-1, 7, 9)
    return Map(
        points,
        arrows=frame([[1, 0], [0, 0.9], [-0.5, -0.5], [0.05, 0]], ["sweet", "sour", "odd", "flat"]),
        most_arrows=3,
        weak_arrows=["odd"],
        shares=[0.6, 0.2],
        paths={"2024": points - [1, 0], "2025": points - [0.5, 0.3], "2026": points},
        drift=frame([[0.5, 0.5]], ["E"]),
        supplements=[
            Supplement("Words", frame([[2, 2], [3, 1.5]], ["fresh", "heavy"]), "word"),
            Supplement("Ideal", frame([[5, 2.5]], ["Ideal"]), "ideal", 0.1 * np.eye(2)[None]),
        ],
        surface=Surface(grid, grid, np.tile(np.linspace(0, 0.8, 9), (9, 1)), "share who like it", percent=True),
    )


def _layers():
    rates = pd.DataFrame(np.linspace(0, 1, 900).reshape(30, 30)).add_prefix("statement_").rename_axis("object")
    marks = (rates > 0.9).astype(int) - (rates < 0.1)
    lifts = pd.DataFrame({"lift": [0.25, -0.1, 0.02]}, ["sweet", "sour", "odd"])
    long = pd.DataFrame({"share": np.linspace(0, 1, 2500)}).rename_axis("judge")
    blocks = [
        Figure("map", "Every layer", layered()),
        Listing("rates", "Rates", rates, slide=True, formats="percent", marks=marks, labelled=True),
        Figure("lifts", "Sweet lifts liking", Bars(lifts, "Lift", percent=True, weak=["odd"]), slide=True),
        Figure("scree", "Scree", Chart([Curve("", [1, 2, 3], [3, 2, 1.5])], "Dimensions", "Stress"), slide=True),
        Listing("long", "Long", long, technical=True),
    ]
    return Report("Layers", ["All is here."], f"Base: 9 {JUDGES}.", [Section("Map", blocks)])


def tracker():
    """Three waves of 60 people. A grows sweet, and only 30 people know E."""
    rng = np.random.default_rng(0)
    truth = 4 + np.array([[0, 2, 0], [2, 0, 0], [-2, 0, 1], [0, -2, 0], [1, 1, -2], [-1, -1, -1]], dtype=float)
    rows = [
        (f"{wave}{person}", wave, brand, *(truth[k] + [2 * (wave - 2) * (k == 0), 0, 0] + rng.normal(size=3)))
        for wave in (1, 2, 3)
        for person in range(60)
        for k, brand in enumerate("ABCDEF")
        if brand != "E" or person < 30
    ]
    table = pd.DataFrame(rows, columns=["respondent", "wave", "brand", "sweet", "sour", "salty"])
    return pm.analyze_panel(pm.read_panel(table), n_boot=50, segments=1)


def collisions(boxes):
    """The pairs of boxes (left, top, right, bottom) that overlap."""
    return [
        (a, b)
        for k, a in enumerate(boxes)
        for b in boxes[:k]
        if min(a[2], b[2]) > max(a[0], b[0]) and min(a[3], b[3]) > max(a[1], b[1])
    ]
