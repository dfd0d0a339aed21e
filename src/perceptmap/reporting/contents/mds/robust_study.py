"""The report of the simulation study of robust scaling."""

from collections.abc import Iterator, Sequence

import pandas as pd

from perceptmap.base import counted, listed
from perceptmap.methods.statistics import LEVEL
from perceptmap.reporting.model import Figure, Listing, Report, Section, describe
from perceptmap.reporting.parts import method_section
from perceptmap.reporting.plotting import Chart, Curve, Heatmap
from perceptmap.simulation.robust_study import METHODS, RobustStudy

_ROBUST, _ESTIMATORS, _CLASSIC = METHODS[:6], METHODS[1:6], METHODS[6:]
_RECOVERY = "Recovery (100 × correlation)"
_CELLS = "Mean recovery, with its standard deviation in brackets."


@describe.register
def _(study: RobustStudy) -> Report:
    alone, both = (_means(study, experiment, "outliers") for experiment in ("outliers", "both"))
    noisy = _means(study, "background", "background")[100]
    best = str(alone.loc[list(_ESTIMATORS)].mean(axis=1).idxmax())
    findings = [
        "Recovery is 100 times the correlation of true and recovered distances: 100 is perfect.",
        f"With 40% of the distances wrong, the mixture recovers {alone[40]['mixture']:.1f}, and "
        f"{both[40]['mixture']:.1f} with background error as well.",
        f"The best of the paper's estimators is {best}: {alone[30][best]:.1f} with 30% wrong, and "
        f"{alone[40][best]:.1f} with 40%.",
        f"With only 10% wrong, metric stress (as KYST) recovers {alone[10][_CLASSIC[0]]:.1f} and nonmetric S-stress "
        f"(as ALSCAL) {alone[10][_CLASSIC[1]]:.1f}.",
        f"With small errors in every distance and no outliers, the mixture recovers {noisy['mixture']:.1f} and metric "
        f"stress {noisy[_CLASSIC[0]]:.1f}.",
        f"{_layout_finding(study)}.",
    ]
    base = f"Simulated data: 21 points, {counted(int(str(study.settings['replicates'])), 'replicate')} of each design."
    return Report("Robust scaling: a simulation study", findings, base, _sections(study))


def _sections(study: RobustStudy) -> Iterator[Section]:
    yield _paper_section(study, 1, "outliers", "Outliers alone")
    yield _paper_section(study, 2, "both", "Outliers and background error")
    figures = [
        _against_classic(study, "outliers", "Outliers alone"),
        _against_classic(study, "both", "With background error"),
    ]
    yield Section("Against metric and nonmetric scaling", figures)
    table = _table(study, "background", "background")
    note = f"Columns are the share of distances with an error of about 10%. {_CELLS}"
    yield Section("Background error alone", [Listing("background", "Recovery without outliers", table, note)])
    grid = Heatmap(_means(study, "layouts", "layout"), _RECOVERY)
    blocks: list[Figure | Listing] = [
        Figure("layouts", _layout_finding(study), grid, "30% outliers and 20% background error."),
        Listing("layouts", "Recovery by layout", _table(study, "layouts", "layout"), _CELLS),
        Listing("layout_tests", "Does the layout matter?", study.layout_tests, "Range of the means; Kruskal-Wallis p."),
        Listing("means", "Every mean", study.means, shown=False),
        Listing("scores", "Every replicate", study.scores, shown=False),
    ]
    yield Section("Layout of the points", blocks)
    method = (
        "The design follows García López et al. (2003). Of the 210 distances between 21 points, a share chosen at "
        "random was multiplied by lognormal errors with a standard deviation of 2 (outliers), and a further share by "
        "errors with a standard deviation of 0.1 (background). All methods saw the same draws. Metric stress and "
        "nonmetric S-stress, the criteria of KYST and ALSCAL, were minimised from the classical map."
    )
    yield method_section(method, study.settings)


def _paper_section(study: RobustStudy, number: int, experiment: str, title: str) -> Section:
    means, printed = (_means(study, experiment, "outliers", value) for value in ("mean", "printed"))
    rerun = f"Graph {number} rerun: {_span(means)} for the paper's estimators at 40%"
    figures = [
        Figure(f"graph{number}", rerun, _chart(means, (*_ESTIMATORS, "mixture"))),
        Figure(f"graph{number}_printed", f"As printed: {_span(printed)}", _chart(printed, _ESTIMATORS)),
    ]
    note = f"Columns are the share of outliers. {_CELLS} The paper's values are means of 6 replicates."
    if experiment == "both":
        note += " Background error brings the spoiled distances up to half of all."
    table = Listing(f"table{number}", f"Table {number}", _table(study, experiment, "outliers"), note)
    return Section(title, [*figures, table])


def _against_classic(study: RobustStudy, experiment: str, title: str) -> Figure:
    means = _means(study, experiment, "outliers")
    ahead = (means.loc[list(_ROBUST)] > means.loc[list(_CLASSIC)].max()).all(axis=1).sum()
    title = f"{title}: {ahead} of {len(_ROBUST)} robust methods beat both throughout"
    return Figure(f"comparison_{experiment}", title, _chart(means, ("mixture", "median", *_CLASSIC)))


def _means(study: RobustStudy, experiment: str, by: str, value: str = "mean") -> pd.DataFrame:
    rows = study.means[study.means["experiment"] == experiment]
    return rows.pivot(index="method", columns=by, values=value).loc[list(METHODS), rows[by].unique()]


def _table(study: RobustStudy, experiment: str, by: str) -> pd.DataFrame:
    means, sds, printed = (_means(study, experiment, by, value) for value in ("mean", "sd", "printed"))
    table = pd.DataFrame(index=means.index)
    for level in means:
        name = str(level) if by == "layout" else f"{level}%"
        table[name] = [f"{mean:.2f} ({sd:.1f})" for mean, sd in zip(means[level], sds[level])]
        if printed[level].notna().any():
            table[f"{name} paper"] = ["" if pd.isna(value) else f"{value:.2f}" for value in printed[level]]
    return table


def _chart(means: pd.DataFrame, methods: Sequence[str]) -> Chart:
    curves = [Curve(method, means.columns.to_numpy(), means.loc[method].to_numpy()) for method in methods]
    return Chart(curves, "Outliers (% of distances)", _RECOVERY)


def _span(means: pd.DataFrame) -> str:
    last = means[40][list(_ESTIMATORS)]
    return f"{last.min():.0f} to {last.max():.0f}"


def _layout_finding(study: RobustStudy) -> str:
    tests = study.layout_tests.loc[list(_ROBUST)]
    affected = tests.index[(tests["p"] < LEVEL / len(tests)) & (tests["range"] > 1)]
    if affected.empty:
        return "No robust method was shown to depend on the layout by more than a point"
    return f"Recovery depends on the layout for {listed(affected)}"
