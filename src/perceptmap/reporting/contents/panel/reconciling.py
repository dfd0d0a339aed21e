"""Why the tests of whole profiles and those of single attributes may seem to disagree."""

import numpy as np
import pandas as pd

from perceptmap.base import counted
from perceptmap.methods.sensory.attributes import MOST_LETTERED, AttributeTable
from perceptmap.methods.statistics import LEVEL
from perceptmap.reporting.nouns import OBJECTS


def explanations(pair_tests: pd.DataFrame, table: AttributeTable | None) -> list[str]:
    """A sentence for each way in which they do."""
    if table is None or (tests := pair_tests.dropna(subset="p_adjusted")).empty:
        return []
    differ = (tests["p_adjusted"] <= LEVEL).to_numpy()
    any_attribute = (table.tests["p_adjusted"] <= LEVEL).any()
    lettered = _parted_by_letters(tests, table.letters)
    lines = []
    if count := int((lettered & ~differ).sum()):
        lines.append(
            f"The letters of single attributes part {counted(count, 'pair')} that the test of whole profiles does not: "
            "letters allow a 5% chance of a false difference on each attribute, and that test 5% in all."
        )
    elif any_attribute and not differ.any():
        lines.append(f"An attribute can show that the {OBJECTS} differ without showing which pairs do.")
    if (count := int((differ & ~lettered).sum())) and (len(table.letters) <= MOST_LETTERED or not any_attribute):
        lines.append(
            f"For {counted(count, 'pair')} no single attribute shows the difference: it is made of smaller ones, which "
            "count when taken together."
        )
    return lines


def _parted_by_letters(tests: pd.DataFrame, letters: pd.DataFrame) -> np.ndarray:
    used = letters.loc[:, (letters != "").any()]
    own = {name: [set(cell) for cell in row] for name, row in zip(used.index, used.to_numpy())}
    pairs = zip(tests["object_a"], tests["object_b"])
    return np.array([any(x and y and not x & y for x, y in zip(own[a], own[b])) for a, b in pairs], bool)
