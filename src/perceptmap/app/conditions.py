"""A filter's condition on one column, as its controls show it: some values, and the two ends of a range."""

import math
from typing import Any, NamedTuple, Self

import pandas as pd

from perceptmap.reading.cells import number
from perceptmap.reading.options import items
from perceptmap.reading.values.times import days, is_date

_FEW = 12  # numbers, which need no range


class Condition(NamedTuple):
    """A row passes if it holds one of the values, or lies in the range."""

    values: list[str]
    low: str = ""
    high: str = ""

    @classmethod
    def of(cls, given: Any, held: list[str], ranged: bool) -> Self:
        """From the option's value for a column, which holds some texts and may have controls for a range."""
        values, ends = items(given, held), {}
        for sign in (">=", "<=") if ranged else ():
            if limits := [value for value in values if value.startswith(sign)]:
                values.remove(limits[0])
                ends[sign] = limits[0].removeprefix(sign).strip()
        return cls(values, ends.get(">=", ""), ends.get("<=", ""))

    def as_option(self) -> list[str]:
        """As `where` takes it."""
        return [*self.values, *(sign + end for sign, end in ((">=", self.low), ("<=", self.high)) if end)]


def choices_among(held: list[str]) -> tuple[list[str], tuple[str, str] | None]:
    """The values to offer, which for dates are years, quarters and months; and the column's range, if one suits it."""
    if 2 * sum(map(is_date, held[:50])) > len(held[:50]):
        dates = pd.to_datetime(days(held), unit="D").dropna().sort_values()
        if len(dates):
            periods = [str(period) for length in "YQM" for period in dates.to_period(length).unique()]
            return periods, (f"{dates[0]:%Y-%m-%d}", f"{dates[-1]:%Y-%m-%d}")
    numbers = [text for text in held if not math.isnan(number(text))]
    return held, (numbers[0], numbers[-1]) if len(numbers) > _FEW else None
