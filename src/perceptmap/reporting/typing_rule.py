"""A rule for new members, as a block of a report. It is written as a table, and as a typing sheet."""

from dataclasses import dataclass

from perceptmap.methods.clustering import Discriminant

from .model import Listing, Report

SHEET = "typing_sheet.xlsx"
_MOST_COLUMNS = 16_000  # Excel has a few more.


@dataclass(frozen=True, eq=False, kw_only=True)
class TypingRule(Listing):
    """Its frame has the rule's terms, in a column for each cluster."""

    rule: Discriminant


def fits_a_sheet(rule: Discriminant) -> bool:
    """Whether a spreadsheet has columns enough."""
    return len(rule.levels) + len(rule.priors) <= _MOST_COLUMNS


def typing_sheets(report: Report) -> dict[str, bytes]:
    """The report's typing sheet by the name of its file, if it has one."""
    if (table := next(report.blocks(TypingRule), None)) is None or not fits_a_sheet(table.rule):
        return {}
    from .typing_sheet import to_typing_sheet

    return {SHEET: to_typing_sheet(table)}
