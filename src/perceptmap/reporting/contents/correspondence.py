"""The report of a correspondence analysis."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from perceptmap.base import counted, listed
from perceptmap.methods.correspondence.analysis import CorrespondenceFit
from perceptmap.methods.statistics import LEVEL
from perceptmap.reporting.model import Figure, Listing, NamesObjects, Report, Section, describe
from perceptmap.reporting.parts import coordinates_table, map_figures, method_section, p_value, points_table
from perceptmap.reporting.plotting import Chart, Curve, Heatmap, Map
from perceptmap.reporting.plotting.drawings import MOST_LABELS

_CLEAR = 2.0  # A residual that chance seldom gives.
_MOST_CELLS = 40
_READING = (
    "Rows that are close have similar profiles, and so have columns. A row is associated with the columns that lie "
    "in the same direction from the centre; the distance between a row and a column means nothing."
)


@describe.register
def _(fit: CorrespondenceFit) -> Report:
    findings = [f"The map shows {fit.explained.sum():.1%} of the differences between the rows' profiles."]
    if fit.p >= LEVEL:
        findings.append(f"If the cells are counts, the differences are small enough to be chance ({p_value(fit.p)}).")
    findings += [_contrast(fit, axis) for axis in range(min(len(fit.explained), 3))] + _associations(fit)
    quality = pd.concat([fit.rows["quality"], fit.columns["quality"]])
    if len(poor := quality[quality < 0.5].sort_values(kind="stable")):
        findings.append(NamesObjects(f"The map shows less than half of what sets apart {listed(poor.index)}."))
    extra = [*fit.rows.index[fit.rows["supplementary"]], *fit.columns.index[fit.columns["supplementary"]]]
    base = f"{fit.settings['base']:,}, in " if "base" in fit.settings else ""
    footnote = [f"Base: {base}{counted(len(fit.rows), 'row')} by {counted(len(fit.columns), 'column')}."]
    if extra:
        footnote.append(f"Supplementary: {len(extra) if fit.settings.get('people') else listed(extra)}.")
    return Report("Correspondence analysis", findings, " ".join(footnote), _sections(fit))


def _sections(fit: CorrespondenceFit) -> Iterator[Section]:
    title = f"The map shows {fit.explained.sum():.1%} of the differences in profile"
    columns = points_table("column_coordinates", "Column coordinates", fit.column_coordinates.rename_axis("column"))
    yield Section("Map", [*map_figures("map", title, _map(fit), _READING), coordinates_table(fit.coordinates), columns])
    if fit.residuals is not None:
        residuals, table = fit.residuals, fit.residuals.rename_axis("row")
        blocks: list[Figure | Listing] = [Listing("residuals", "Standardized residuals", table, shown=False)]
        if max(residuals.shape) <= _MOST_CELLS:
            row, column = divmod(int(residuals.to_numpy().argmax()), residuals.shape[1])
            title = NamesObjects(
                f"The strongest association is {residuals.index[row]} with {residuals.columns[column]}"
            )
            marks = None if np.isnan(fit.p) else residuals.abs() > _CLEAR
            grid = Heatmap(residuals.T, "Standardized residual", None if marks is None else marks.T, centred=True)
            note = "From the table itself, not the map: how far each cell is above or below what its totals predict."
            blocks.insert(
                0,
                Figure(
                    "residuals", title, grid, note + (" Marks are residuals beyond 2." if marks is not None else "")
                ),
            )
        yield Section("Associations", blocks)
    yield Section(
        "Fit",
        [
            *_scree(fit),
            _points("row", fit.rows, fit.row_contributions),
            _points("column", fit.columns, fit.column_contributions),
        ],
    )
    method = (
        "The table was mapped by simple correspondence analysis (Greenacre 2017), with rows and columns in principal "
        f"coordinates on {counted(len(fit.explained), 'dimension')}. The total inertia is {fit.total_inertia:.4g}."
    )
    if not np.isnan(fit.p):
        method += (
            f" Chi-square is {fit.chi_square:,.1f} with df = {fit.degrees_of_freedom:,} ({p_value(fit.p)}). This "
            "test holds only for counts of independent answers, not for percentages or several ticks by one person."
        )
    yield method_section(method, fit.settings, fit.notes)


def _map(fit: CorrespondenceFit) -> Map:
    rows, columns = fit.rows.index, fit.columns.index.astype(str)
    labels = pd.Index([*rows, *(columns + " (column)" if columns.isin(rows.astype(str)).any() else columns)])
    points = pd.concat([fit.coordinates, fit.column_coordinates]).set_axis(labels)
    both = pd.concat([fit.rows, fit.columns]).set_axis(labels)
    kinds = np.repeat(["Rows", "Columns"], [len(rows), len(columns)])
    groups = pd.Series(kinds, labels).mask(both["supplementary"], "Supplementary")
    named = (both["inertia"] + both["supplementary"]).nlargest(MOST_LABELS).index
    titles = [f"Dimension {axis + 1} ({share:.0%})" for axis, share in enumerate(fit.explained)]
    order = pd.CategoricalDtype(["Rows", "Columns", "Supplementary"])
    return Map(points, groups=groups.astype(order), named=list(named), axis_titles=titles)


def _contrast(fit: CorrespondenceFit, axis: int) -> str:
    pull = fit.column_contributions.iloc[:, axis] * np.sign(fit.column_coordinates.iloc[:, axis])
    low, high = (listed(end[end >= end.max() / 3].nlargest(3).index) for end in (-pull, pull))
    return f"Dimension {axis + 1} ({fit.explained.iloc[axis]:.0%}) sets {high} against {low}."


def _associations(fit: CorrespondenceFit) -> list[str]:
    """What the most distinctive rows have more of than their totals predict."""
    if fit.residuals is None:
        return []
    least = _CLEAR if fit.p < LEVEL else fit.residuals.to_numpy().max() / 2
    rows = fit.residuals.loc[fit.residuals.max(axis=1).nlargest(6).index]
    return [
        NamesObjects(f"{name} stands out for {listed(row[row >= least].nlargest(3).index)}.")
        for name, row in rows.iterrows()
        if row.max() >= least
    ]


def _scree(fit: CorrespondenceFit) -> list[Figure | Listing]:
    shares = fit.inertias / fit.total_inertia
    table = fit.inertias.rename_axis("dimension").to_frame().assign(share=shares, cumulative=shares.cumsum())
    curve = Curve("Inertia", np.arange(1, len(shares) + 1)[:20], 100 * shares[:20])
    chart = Chart([curve], "Dimension", "Share of the inertia (%)")
    return [
        Figure("scree", f"The first dimension holds {shares.iloc[0]:.0%}", chart),
        Listing("inertias", "Inertias", table, shown=len(table) <= _MOST_CELLS),
    ]


def _points(name: str, fit: pd.DataFrame, contributions: pd.DataFrame) -> Listing:
    frame = pd.concat([fit, contributions.add_prefix("contribution_")], axis=1).rename_axis(name)
    note = "Quality is the share of what sets a point apart that the map shows."
    return Listing(f"{name}s", f"{name.capitalize()}s", frame, note, shown=len(frame) <= 200)
