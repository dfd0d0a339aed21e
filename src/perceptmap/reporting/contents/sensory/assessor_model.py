"""The table of the mixed assessor model's F."""

import pandas as pd

from perceptmap.methods.sensory.attributes import AttributeTable
from perceptmap.methods.statistics import LEVEL
from perceptmap.reporting.model import Listing
from perceptmap.reporting.nouns import JUDGES, OBJECTS
from perceptmap.reporting.phrases import attributes_named

_HEADINGS = {"f": "Usual F", "p": "Usual p", "f_mam": "MAM F", "df_error": "df of the error", "p_mam": "MAM p"}


def listing(tests: pd.DataFrame, table: AttributeTable) -> Listing:
    """With the attributes on which its verdict is not the usual one."""
    note = (
        f"The mixed assessor model (MAM) does not count it as error that some {JUDGES} use more of the scale than "
        "others. Its adjusted p allows for the number of attributes. The findings and letters rest on the usual F."
    )
    real, usual = tests["p_adjusted"] <= LEVEL, table.tests["p_adjusted"] <= LEVEL
    if len(gained := tests.index[real & ~usual]):
        note += f" Only this model shows a difference on {attributes_named(gained)}."
    if len(lost := tests.index[usual & ~real]):
        note += f" Only the usual F shows one on {attributes_named(lost)}."
    return Listing(
        "mixed_assessor",
        f"Which attributes tell the {OBJECTS} apart, allowing for use of the scale",
        tests.sort_values("f_mam", ascending=False, kind="stable"),
        note,
        headings=_HEADINGS,
        formats={"p_mam": "p"},
        verdicts=("Clear difference", "No clear difference"),
        technical=True,
    )
