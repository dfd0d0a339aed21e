"""A workbook whose formulas put new respondents in clusters, as `Discriminant.assign` does.

Both sheets have a column for each variable, in the same place, so that one SUMPRODUCT scores a row. Users' text is only
ever in cells that formulas refer to.
"""

import io
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import numpy as np
import xlsxwriter
from xlsxwriter.utility import xl_col_to_name

from perceptmap.methods.clustering import Discriminant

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
    "An answer may be empty only if it was for some in the study, and then counts as average.",
    "The sheet Rule holds the linear discriminant rule: the cluster with the highest score is assigned.",
)


def to_typing_sheet(table: TypingRule) -> bytes:
    """The workbook, with the clusters named as in the table's headings."""
    rule, file = table.rule, io.BytesIO()
    names = [headings_of(table)[column] for column in table.frame.columns]
    layout = _Layout(len(rule.levels), len(names), max(len(_spellings(levels)) for levels in rule.levels.values()))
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
        for row, text in enumerate([*_HOW, f"Left out in turn, {rule.accuracy:.0%} of the study's own were put back."]):
            write_text(about, row, 0, text)
    return file.getvalue()


@dataclass(frozen=True)
class _Layout:
    """Rows of the sheet Rule count from 0: headings, two flags, the categories, and then a block for each cluster."""

    n_variables: int
    n_clusters: int
    n_levels: int  # of the variable with most

    @property
    def first_score(self) -> int:
        return _FIRST + self.n_variables + 1

    def block(self, cluster: int) -> int:
        """Its rows: the constant and the points per unit, the points if empty, and those of each category."""
        return 3 + self.n_levels + cluster * (2 + self.n_levels)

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
            results[self.first_score + k] = "+".join([f"Rule!$C${row + 1}", *(f"SUMPRODUCT({p})" for p in parts)])
        return {2: f"={check}"} | {column: f'=IF(LEFT($C#,2)="OK",{text},"")' for column, text in results.items()}


def _respondents(book: Any, sheet: Any, rule: Discriminant, layout: _Layout, names: list[str], heading: Any) -> None:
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


def _rule(sheet: Any, rule: Discriminant, layout: _Layout, names: list[str]) -> None:
    constants, weights = rule.linear_terms()
    points, centre, at = weights.to_numpy(), rule.centre.to_numpy(), 0
    sheet.set_column(0, 1, 22)
    sheet.set_column(2, _FIRST + layout.n_variables, 14)
    sheet.write_column(
        1, 1, ["Is a number", "Must be answered", *(f"Category {k + 1}" for k in range(layout.n_levels))]
    )
    for k, name in enumerate(names):
        write_text(sheet, layout.block(k), 0, name)
        categories = [f"If category {level + 1}" for level in range(layout.n_levels)]
        sheet.write_column(layout.block(k), 1, ["Constant; per unit", "If empty", *categories])
        sheet.write_number(layout.block(k), 2, constants.iloc[k])
    for column, (variable, levels) in enumerate(rule.levels.items(), _FIRST):
        own = slice(at, at := at + (1 if levels is None else len(levels)))
        sheet.write_column(1, column, [int(levels is None), int(variable not in rule.optional)])
        spellings = _spellings(levels)
        for row, spelling in enumerate(spellings, 3):
            write_text(sheet, row, column, spelling)
        for k in range(len(names)):
            cells = np.zeros(2 + layout.n_levels)
            cells[1] = centre[own] @ points[own, k]
            if levels is None:
                cells[0] = points[own.start, k]
            else:
                cells[2 : 2 + len(spellings)] = points[own, k][list(spellings.values())]
            sheet.write_column(layout.block(k), column, cells)
    sheet.freeze_panes(1, 2)


def _spellings(levels: tuple[str, ...] | None) -> dict[str, int]:
    """The category that each text stands for. To LibreOffice's formulas, a TRUE is 1."""
    found = {level.removesuffix(".0"): k for k, level in enumerate(levels or ())}
    truths = {"true": "1", "false": "0"}
    if all(text.lower() in truths for text in found):
        found |= {truths[text.lower()]: k for text, k in found.items()}
    return found
