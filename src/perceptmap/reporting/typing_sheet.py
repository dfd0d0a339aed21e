"""A workbook whose formulas put new respondents in clusters, as `Clustering.assign` does.

Both sheets have a column for each variable, in the same place, so that one SUMPRODUCT scores a row. Users' text is only
ever in cells that formulas refer to.
"""

import io
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple

import numpy as np
import xlsxwriter
from xlsxwriter.utility import xl_col_to_name

from perceptmap.compute import Floats
from perceptmap.methods.clustering import Discriminant, LatentClasses
from perceptmap.methods.clustering.groups import Levels, features_of

from .columns import headings_of
from .typing_rule import TypingRule
from .workbook import write_text

_FIRST = 4  # The column of the first variable, after the cluster, its probability, the check and a label.
_MOST_ROWS, _MOST_FORMULAS = 500, 5000
_UNDATED = datetime(1980, 1, 1, tzinfo=UTC)  # So that equal runs write equal bytes.
_HOW = (
    "Type or paste each respondent's answers on the sheet Respondents, under the headings and in the study's units.",
    "Columns A to C then give the most probable cluster, that probability, and any problem with the answers.",
    "For more respondents, copy a whole row down. The scores to the right of the answers are the workings.",
)


class _Scoring(NamedTuple):
    """A rule as points that add up to each cluster's log-odds. Points are features x clusters."""

    levels: Levels
    optional: Collection[object]
    constants: Floats
    per_unit: Floats
    per_square: Floats
    if_empty: Floats
    about: tuple[str, ...]


def _discriminant_scoring(rule: Discriminant) -> _Scoring:
    constants, points = (terms.to_numpy() for terms in rule.linear_terms())
    about = (
        "An answer may be empty only if it was for some in the study, and then counts as average.",
        "The sheet Rule holds the linear discriminant rule: the cluster with the highest score is assigned.",
        f"Left out in turn, {rule.accuracy:.0%} of the study's own were put back.",
    )
    average = rule.centre.to_numpy()[:, None] * points
    return _Scoring(rule.levels, rule.optional, constants, points, np.zeros_like(points), average, about)


def _class_scoring(rule: LatentClasses) -> _Scoring:
    constant, linear, squared = (terms.to_numpy() for terms in rule.terms())
    about = (
        "Any answer may be empty. The cluster then rests on the other answers, and is less sure.",
        "The sheet Rule holds the latent class model itself: the cluster with the highest score is assigned.",
    )
    constants = np.log(rule.shares.to_numpy()) + constant.sum(axis=0)
    return _Scoring(rule.levels, rule.levels, constants, linear, squared, -constant, about)


def to_typing_sheet(table: TypingRule) -> bytes:
    """The workbook, with the clusters named as in the table's headings."""
    rule = _discriminant_scoring(table.rule) if isinstance(table.rule, Discriminant) else _class_scoring(table.rule)
    file = io.BytesIO()
    names = [headings_of(table)[column] for column in table.frame.columns]
    n_levels = max(len(_spellings(levels)) for levels in rule.levels.values())
    layout = _Layout(len(rule.levels), len(names), n_levels, bool(rule.per_square.any()))
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        book.set_properties({"created": _UNDATED})
        people, terms, about = (book.add_worksheet(name) for name in ("Respondents", "Rule", "How to use"))
        heading = book.add_format({"bold": True, "bg_color": "#E8EEF3", "bottom": 1, "text_wrap": True})
        for sheet, first in ((people, ["Cluster", "Probability", "Check", "Respondent"]), (terms, ["", "", "", ""])):
            for column, text in enumerate([*first, *map(str, rule.levels)]):
                write_text(sheet, 0, column, text, heading)
            sheet.set_row(0, 48)
        _respondents(book, people, rule, layout, names, heading)
        _rule(terms, rule, layout, names)
        about.set_column(0, 0, 120)
        for row, text in enumerate([*_HOW, *rule.about]):
            write_text(about, row, 0, text)
    return file.getvalue()


@dataclass(frozen=True)
class _Layout:
    """Rows of the sheet Rule count from 0: headings, two flags, the categories, and then a block for each cluster."""

    n_variables: int
    n_clusters: int
    n_levels: int  # of the variable with most
    has_squares: bool

    @property
    def first_score(self) -> int:
        return _FIRST + self.n_variables + 1

    def block(self, cluster: int) -> int:
        """Its rows: the constant and the points per unit; the points if empty, by category, and per unit squared."""
        return 3 + self.n_levels + cluster * (2 + self.n_levels + self.has_squares)

    def cells(self, row: int, height: int = 1) -> str:
        """Rows of the rule, under all variables."""
        first, last = xl_col_to_name(_FIRST), xl_col_to_name(_FIRST + self.n_variables - 1)
        return f"Rule!${first}${row + 1}:${last}${row + height}"

    def formulas(self) -> dict[int, str]:
        """By column, with # for the number of the row."""
        answers = f"${xl_col_to_name(_FIRST)}#:${xl_col_to_name(_FIRST + self.n_variables - 1)}#"
        first, last = (xl_col_to_name(self.first_score + k) for k in (0, self.n_clusters - 1))
        scores, empty = f"${first}#:${last}#", f'(TRIM({answers})="")'
        matches = f"(LOWER(TRIM({answers}))=LOWER(TRIM({self.cells(3, self.n_levels)})))"
        faults = {
            f"SUMPRODUCT(1-{empty})=0": "",
            f"SUMPRODUCT({empty}*{self.cells(2)})>0": "An answer is missing",
            f"SUMPRODUCT((1-{empty})*(1-ISNUMBER({answers}))*{self.cells(1)})>0": "An answer is not a number",
        }
        check = '"OK"'
        if self.n_levels:
            known, worded = f"SUMPRODUCT({matches}*(1-{empty}))", f"SUMPRODUCT((1-{empty})*(1-{self.cells(1)}))"
            check = f'IF({known}<{worded},"OK, but a category is rare or new",{check})'
        for test, text in reversed(faults.items()):
            check = f'IF({test},"{text}",{check})'
        results = {
            0: f"INDEX(${first}$1:${last}$1,MATCH(MAX({scores}),{scores},0))",
            1: f"1/SUMPRODUCT(EXP(({scores}-MAX({scores}))*({scores}>MAX({scores})-99))*({scores}>MAX({scores})-99))",
        }
        for k in range(self.n_clusters):
            row = self.block(k)
            parts = [f"{answers},{self.cells(row)}", f"{empty}*{self.cells(row + 1)}"]
            if self.n_levels:
                parts.append(f"{matches}*{self.cells(row + 2, self.n_levels)}")
            if self.has_squares:
                parts.append(f"{answers},{answers},{self.cells(row + 2 + self.n_levels)}")
            results[self.first_score + k] = "+".join([f"Rule!$C${row + 1}", *(f"SUMPRODUCT({p})" for p in parts)])
        return {2: f"={check}"} | {column: f'=IF(LEFT($C#,2)="OK",{text},"")' for column, text in results.items()}


def _respondents(book: Any, sheet: Any, rule: _Scoring, layout: _Layout, names: list[str], heading: Any) -> None:
    styles = {0: book.add_format({"bold": True}), 1: book.add_format({"num_format": "0%", "align": "center"})}
    working, text = (
        book.add_format({"num_format": "0.00", "font_color": "#767676"}),
        book.add_format({"num_format": "@"}),
    )
    formulas = layout.formulas()
    n_rows = int(np.clip(_MOST_FORMULAS // len(formulas), 20, _MOST_ROWS))
    for k, name in enumerate(names):
        write_text(sheet, 0, layout.first_score + k, name, heading)
    for row in range(1, n_rows + 1):
        for column, formula in formulas.items():
            style = working if column > _FIRST else styles.get(column)
            sheet.write_formula(row, column, formula.replace("#", str(row + 1)), style, "")
    sheet.set_column(0, layout.first_score + len(names), 13)
    sheet.set_column(0, 0, min(max(12, *map(len, names)) + 2, 40))
    sheet.set_column(2, 2, 30)
    for column, levels in enumerate(rule.levels.values(), _FIRST):
        if levels:  # As text, so that a category such as 1-5 is not taken for a date.
            letter = xl_col_to_name(column)
            source = f"=Rule!${letter}$4:${letter}${3 + len(levels)}"
            sheet.set_column(column, column, 18, text)
            sheet.data_validation(
                1, column, n_rows, column, {"validate": "list", "source": source, "show_error": False}
            )
    sheet.freeze_panes(1, _FIRST)


def _rule(sheet: Any, rule: _Scoring, layout: _Layout, names: list[str]) -> None:
    sheet.set_column(0, 1, 22)
    sheet.set_column(2, _FIRST + layout.n_variables, 14)
    sheet.write_column(
        1, 1, ["Is a number", "Must be answered", *(f"Category {k + 1}" for k in range(layout.n_levels))]
    )
    for k, name in enumerate(names):
        write_text(sheet, layout.block(k), 0, name)
        categories = [f"If category {level + 1}" for level in range(layout.n_levels)]
        squares = ["Per unit squared"] if layout.has_squares else []
        sheet.write_column(layout.block(k), 1, ["Constant; per unit", "If empty", *categories, *squares])
        sheet.write_number(layout.block(k), 2, rule.constants[k])
    for column, (variable, own) in enumerate(features_of(rule.levels).items(), _FIRST):
        levels = rule.levels[variable]
        sheet.write_column(1, column, [int(levels is None), int(variable not in rule.optional)])
        spellings = _spellings(levels)
        for row, spelling in enumerate(spellings, 3):
            write_text(sheet, row, column, spelling)
        for k in range(len(names)):
            cells = np.zeros(2 + layout.n_levels + layout.has_squares)
            cells[1] = rule.if_empty[own, k].sum()
            if levels is None:
                cells[0], cells[2 + layout.n_levels :] = rule.per_unit[own[0], k], rule.per_square[own[0], k]
            else:
                cells[2 : 2 + len(spellings)] = rule.per_unit[own, k][list(spellings.values())]
            sheet.write_column(layout.block(k), column, cells)
    sheet.freeze_panes(1, 2)


def _spellings(levels: tuple[str, ...] | None) -> dict[str, int]:
    """The category that each text stands for. To LibreOffice's formulas, a TRUE is 1."""
    found = {level.removesuffix(".0"): k for k, level in enumerate(levels or ())}
    truths = {"true": "1", "false": "0"}
    if all(text.lower() in truths for text in found):
        found |= {truths[text.lower()]: k for text, k in found.items()}
    return found
