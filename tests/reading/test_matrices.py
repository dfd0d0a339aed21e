import numpy as np
import pytest

from perceptmap import InputError, read_dissimilarities
from perceptmap.reading import read_similarities
from tests.reading.forms import read_matrix_or_table
from tests.support import D

SQUARE = "object,A,B,C,D|A,0,1.5,2,3|B,1.5,0,4,5|C,2,4,0,6|D,3,5,6,0"


@pytest.mark.parametrize(
    "text",
    [
        SQUARE,
        f"Distances, in km||{SQUARE}||Source: a ruler",
        SQUARE.replace(",", ";").replace(".", ","),
        SQUARE.replace(",", "  "),
        SQUARE.replace("object,", ""),
        ",d,a,b,c|A,3,0,1.5,2|B,5,1.5,0,4|C,6,2,4,0|D,0,3,5,6",
        f"```csv|{SQUARE}|```",
        "A,B,C,D,object|0,1.5,2,3,A|1.5,0,4,5,B|2,4,0,6,C|3,5,6,0,D",
        "object,A,B,C,D,Remarks|A,0,1.5,2,3,checked|B,1.5,0,4,5|C,2,4,0,6|D,3,5,6,0",
        SQUARE.replace("object,A,B,C,D", ",V1,V2,V3,V4"),
        "A,B,C,D|0,1.5,2,3|1.5,0,4,5|2,4,0,6|3,5,6,0",
        "0,1.5,2,3|1.5,0,4,5|2,4,0,6|3,5,6,0",
        ",A,B,C,D|A,-|B,1.5,-|C,2,4,-|D,3,5,6,-",
        ",A,B,C,D|A|B,1.5|C,2,4|D,3,5,6",
        ",A,B,C|A|B,1.5|C,2,4|D,3,5,6",
        ",A,B,C|B,1.5|C,2,4|D,3,5,6",
        ",B,C,D|A,1.5,2,3|B,,4,5|C,,,6",
        "A|B,1.5|C,2,4|D,3,5,6",
        "A,0|B,1.5,0|C,2,4,0|D,3,5,6,0",
        "1.5|2,4|3,5,6",
        "0|1.5,0|2,4,0|3,5,6,0",
        "1.5,2,3|4,5|6",
        "from,to,km|A,B,1.5|A,C,2|A,D,3|C,B,4|B,D,5|C,D,6",
        "A,B,1.5|A,C,2|A,D,3|C,B,4|B,D,5|C,D,6",
    ],
)
def test_every_layout_gives_one_matrix(file, text):
    for read in (read_dissimilarities, read_matrix_or_table):
        d = read(file(text))
        assert list(d.values) == [1.5, 2, 3, 4, 5, 6]
        assert list(d.labels) == list("ABCD" if "A" in text else "1234")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SQUARE.replace("B,1.5", "B,9"), "symmetrize=True"),
        (SQUARE.replace("|C", "|E"), "only one has 'E' and 'C'"),
        (SQUARE.rpartition("|")[0], "only one has 'D'"),
        (SQUARE.replace("|C", "|B"), "More than one row"),
        (SQUARE.replace("0,4,5", "0,four,5"), "'four' in row 3, column 'C' .the row of 'B'"),
        (SQUARE.replace(",0", ",10"), "similarity=True"),
        ("judge,a,b,distance|1,A,B,1|1,B,C,2|2,A,B,3|2,B,C,1", "2 judges"),
    ],
)
def test_a_damaged_matrix_is_never_a_table(file, text, message):
    with pytest.raises(InputError, match=message):
        read_matrix_or_table(file(text))


def test_labels_stay_as_typed_and_a_blank_is_missing(file):
    d = read_dissimilarities(file(",NA,None,007|NA,0,,0|None,,0,2|007,0,2,0"))
    assert list(d.labels) == ["NA", "None", "007"]
    np.testing.assert_array_equal(d.values, [np.nan, 0, 2])


def test_similarities(file):
    path = file("a,b,similarity|A,B,5|A,C,1|B,C,2")
    assert list(read_dissimilarities(path).values) == [0, 4, 3]
    assert read_similarities(path).loc["C", "B"] == 2


def test_frames_keep_every_digit(file):
    for source in (D, D.rename_axis("object").reset_index(), file(D.to_csv())):
        np.testing.assert_array_equal(read_dissimilarities(source).to_frame(), D)
