"""How a table's rows are compared if the user names no metric."""

from dataclasses import replace
from typing import NamedTuple

from perceptmap.base import InputError, Note, Remedy
from perceptmap.data import Dissimilarities, Table

from .counts import are_species, may_be_reads, uneven_totals
from .profiles import default_metric, dissimilarities
from .scales import Scales

_SHARES = " on each row's shares"


class Choice(NamedTuple):
    """A metric and a transformation, with the end of a sentence that says why, if they are not the plain ones."""

    metric: str
    transform: str | None
    why: str = ""

    def dissimilarities(self, table: Table, standardize: bool, option: str) -> Dissimilarities:
        """The table's rows compared. Their last note names the metric, and now says why."""
        found = dissimilarities(table, self.metric, transform=self.transform, standardize=standardize)
        return replace(found, notes=(*found.notes[:-1], self.note(option))) if self.why else found

    def note(self, option: str = "") -> Note:
        """What was chosen, and the caller's option for anything else, if it has one."""
        said = f"Objects were compared by the {self.metric} metric{self.why}."
        if not option:
            return Note(said)
        if _SHARES in self.why:
            return Note(said, Remedy("If the totals are real abundance", **{option: self.metric}))
        return Note(said, Remedy("For another", **{option: ...}))


def chosen_metric(
    table: Table, transform: str | None, standardize: bool, scales: Scales | None = None, option: str = "metric"
) -> Choice:
    """Gower for mixed scales, Bray-Curtis for species, and otherwise Euclidean distance."""
    if default_metric(table, scales, transform) == "gower":
        return Choice("gower", transform, ", since the table has categories or empty cells")
    if standardize or transform in ("clr", "hellinger"):
        return Choice("euclidean", transform)
    if are_species(table.frame):
        if not transform and (totals := uneven_totals(table.frame)):
            return Choice("bray-curtis", "shares", f"{_SHARES}, since the totals of the counts differ widely, {totals}")
        return Choice("bray-curtis", transform, ", since the table holds amounts with zeros, as of species")
    if not transform and may_be_reads(table.frame) and (totals := uneven_totals(table.frame)):
        said = f"The rows' totals differ widely, {totals}, and would rule the result."
        if not option:
            raise InputError(
                f"{said} Use dissimilarities first: for counts, with 'bray-curtis' and transform='shares'."
            )
        raise InputError(
            said,
            Remedy("If these are counts", **{option: "bray-curtis", option.replace("metric", "transform"): "shares"}),
            Remedy("If they are in different units", **{option.replace("metric", "standardize"): True}),
            Remedy("To compare them as they stand", **{option: "euclidean"}),
        )
    return Choice("euclidean", transform)
