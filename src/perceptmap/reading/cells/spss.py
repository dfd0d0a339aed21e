"""SPSS .sav files."""

from pathlib import Path

import numpy as np
import pandas as pd

from ...base import InputError
from .grid import Grid, check_cells

USER_MISSING = "user-missing"


def read_spss(path: Path) -> Grid:
    """The variables under their names. A labelled value becomes '5 = Strongly agree'."""
    import pyreadstat

    try:
        _, meta = pyreadstat.read_sav(str(path), metadataonly=True)
        check_cells(meta.number_rows or 0, meta.number_columns)
        frame, meta = pyreadstat.read_sav(str(path), user_missing=True)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise InputError(f"The SPSS file is damaged ({error}). Save it again.") from None
    cells = np.empty((len(frame) + 1, frame.shape[1]), dtype=object, order="F")
    cells[0] = meta.column_names
    for k, name in enumerate(meta.column_names):
        labels, ranges = meta.variable_value_labels.get(name, {}), meta.missing_ranges.get(name, [])
        codes, values = pd.factorize(frame[name])
        texts = [
            USER_MISSING
            if any(span["lo"] <= value <= span["hi"] for span in ranges)
            else f"{str(value).removesuffix('.0')} = {labels[value]}"
            if value in labels
            else value
            for value in values.tolist()
        ]
        cells[1:, k] = np.array([*texts, ""], dtype=object)[codes]
    wording = {k: " ".join(label.split()) for k, label in enumerate(meta.column_labels, 1) if label}
    return Grid.of(cells, first_row=0, origin="SPSS", wording=wording)
