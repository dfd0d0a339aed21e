"""A rule for new members, as a block of a report. It is written as a table, and as a typing sheet."""

from dataclasses import dataclass
from typing import TypeAlias

from perceptmap.methods.clustering import Discriminant, LatentClasses

from .model import Listing, Report

Rule: TypeAlias = Discriminant | LatentClasses

SHEET = "typing_sheet.xlsx"
_MOST_COLUMNS = 16_000  # Excel has a few more.


@dataclass(frozen=True, eq=False, kw_only=True)
class TypingRule(Listing):
    """Its frame has the rule's terms, in a column for each cluster."""

    rule: Rule


def _fits_a_sheet(rule: Rule) -> bool:
    """Whether a spreadsheet has columns enough."""
    return len(rule.levels) + len(rule.priors if isinstance(rule, Discriminant) else rule.shares) <= _MOST_COLUMNS


def sheet_pointer(rule: Rule) -> list[str]:
    """A sentence that points to the typing sheet, if there is one."""
    text = f"To assign new members in a spreadsheet, paste their answers into {SHEET}, which is beside this report."
    return [text] if _fits_a_sheet(rule) else []


def typing_sheets(report: Report) -> dict[str, bytes]:
    """The report's typing sheet by the name of its file, if it has one."""
    if (table := next(report.blocks(TypingRule), None)) is None or not _fits_a_sheet(table.rule):
        return {}
    from .typing_sheet import to_typing_sheet

    return {SHEET: to_typing_sheet(table)}
