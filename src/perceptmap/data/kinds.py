"""The kinds of answer that a panel can hold, each with what follows from it."""

from dataclasses import dataclass
from typing import Any

from perceptmap.base.choices import PanelKind


@dataclass(frozen=True)
class AnswerKind:
    """Methods ask a kind for its traits. `name` is what `Panel.kind` and the option `kind` take."""

    name: PanelKind
    dissimilarity: str  # how a judge's answers set two objects apart, for a methods section
    shared_attributes: bool = False  # The columns mean the same to all judges.
    binary: bool = False  # An answer is 0 or 1, so a mean is a share.
    scored: bool = False  # The answers are scores on attributes, be these shared or each judge's own.
    exact_map: bool = False  # A judge's answers are a map as they stand, and need no scaling.

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy, as another process gets one, is that process's own kind of the same name."""
        return kind_named, (self.name,)


RATINGS = AnswerKind("ratings", "the Euclidean distance between their ratings", shared_attributes=True, scored=True)
# Check-all-that-apply, or pick-any.
CATA = AnswerKind("checks", "the Euclidean distance between their ticks", shared_attributes=True, binary=True)
# Free-choice profiling, and flash profile.
FREE_CHOICE = AnswerKind(
    "free-choice", "the Euclidean distance between their ratings on the judge's own attributes", scored=True
)
PAIRWISE = AnswerKind("dissimilarities", "rated directly")
# Projective mapping.
NAPPING = AnswerKind("coordinates", "their distance on the judge's sheet", exact_map=True)
FREE_SORTING = AnswerKind("sorting", "0 if they were sorted together and 1 if not", exact_map=True)


def kind_named(name: PanelKind) -> AnswerKind:
    """The kind for a panel's `kind`."""
    return {kind.name: kind for kind in (RATINGS, CATA, FREE_CHOICE, PAIRWISE, NAPPING, FREE_SORTING)}[name]
