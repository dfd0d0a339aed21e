import numpy as np
import pandas as pd
import pytest

import perceptmap as pm
from perceptmap.base import Note
from perceptmap.data.metadata import restricted

NAMES = pd.Index([f"P{k}" for k in range(20)])
COUNTS = pd.DataFrame(np.random.default_rng(0).poisson(5, (20, 4)), NAMES)
ABOUT = pd.DataFrame({"use": ["hay", "pasture"] * 10}, NAMES)
WET = NAMES[[2, 3, 5, 8, 13, 14]]


def filtered(frame=ABOUT.loc[WET[::-1]], people=False):
    return pm.Table(frame, (Note("Kept the rows where Wet is wet."),), people=people)


@pytest.mark.parametrize("metadata", [filtered(), filtered(ABOUT.loc[WET].reset_index(names="plot"))])
def test_a_matrix_is_cut_to_the_objects_that_pass(metadata):
    result = pm.permanova(restricted(pm.dissimilarities(COUNTS), metadata), metadata, "use")
    pd.testing.assert_frame_equal(result.table, pm.permanova(pm.dissimilarities(COUNTS.loc[WET]), ABOUT).table)
    assert str(result).count("Wet is wet") == 1 and "6 of 20 objects" in str(result)


def test_a_table_keeps_its_weights_and_a_square_its_directions():
    table = restricted(pm.Table(COUNTS, weights=pd.Series(np.arange(20), NAMES)), filtered(people=True))
    assert table.frame.equals(COUNTS.loc[WET]) and table.weights.tolist() == [2, 3, 5, 8, 13, 14] and table.people
    square = pd.DataFrame(np.arange(400).reshape(20, 20), NAMES, NAMES)
    assert restricted(square.iloc[:, ::-1], filtered()).equals(square.loc[WET, WET])


@pytest.mark.parametrize(("in_data", "in_metadata"), [(True, False), (False, True)])
def test_a_base_of_few_people_is_refused(in_data, in_metadata):
    assert len(restricted(pm.Table(COUNTS), filtered(ABOUT[:4])).frame) == 4
    with pytest.raises(pm.InputError, match="fewer than 5"):
        restricted(pm.Table(COUNTS, people=in_data), filtered(ABOUT[:4], in_metadata))
