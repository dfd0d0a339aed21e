import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

from perceptmap import InputError, inspect, read_dissimilarities
from perceptmap.reading import read_similarities
from tests.reading.forms import read_matrix_or_table, remedies
from tests.support import D

SQUARE = "object,A,B,C,D|A,0,1.5,4,6|B,1.5,0,3,5|C,4,3,0,2|D,6,5,2,0"


@pytest.mark.parametrize(
    "text",
    [
        SQUARE,
        f"Distances, in km||{SQUARE}||Source: a ruler",
        SQUARE.replace(",", ";").replace(".", ","),
        SQUARE.replace(",", "  "),
        SQUARE.replace("object,", ""),
        ",d,a,b,c|A,6,0,1.5,4|B,5,1.5,0,3|C,2,4,3,0|D,0,6,5,2",
        f"```csv|{SQUARE}|```",
        "A,B,C,D,object|0,1.5,4,6,A|1.5,0,3,5,B|4,3,0,2,C|6,5,2,0,D",
        "object,A,B,C,D,Remarks|A,0,1.5,4,6,checked|B,1.5,0,3,5|C,4,3,0,2|D,6,5,2,0",
        SQUARE.replace("object,A,B,C,D", ",V1,V2,V3,V4"),
        "A,B,C,D|0,1.5,4,6|1.5,0,3,5|4,3,0,2|6,5,2,0",
        "0,1.5,4,6|1.5,0,3,5|4,3,0,2|6,5,2,0",
        ",A,B,C,D|A,-|B,1.5,-|C,4,3,-|D,6,5,2,-",
        ",A,B,C,D|A|B,1.5|C,4,3|D,6,5,2",
        ",A,B,C|A|B,1.5|C,4,3|D,6,5,2",
        ",A,B,C|B,1.5|C,4,3|D,6,5,2",
        ",B,C,D|A,1.5,4,6|B,,3,5|C,,,2",
        "A|B,1.5|C,4,3|D,6,5,2",
        "   A  B  C|B 1.5|C 4 3|D 6 5 2",
        "A,0|B,1.5,0|C,4,3,0|D,6,5,2,0",
        "1.5|4,3|6,5,2",
        "0|1.5,0|4,3,0|6,5,2,0",
        "1.5,4,6|3,5|2",
        "from,to,km|A,B,1.5|A,C,4|A,D,6|C,B,3|B,D,5|C,D,2",
        "A,B,1.5|A,C,4|A,D,6|C,B,3|B,D,5|C,D,2",
    ],
)
def test_every_layout_gives_one_matrix(file, text):
    for read in (read_dissimilarities, read_matrix_or_table):
        d = read(file(text))
        assert list(d.values) == [1.5, 4, 6, 3, 5, 2]
        assert list(d.labels) == list("ABCD" if "A" in text else "1234")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SQUARE.replace("B,1.5", "B,1.9"), "symmetrize=True"),
        (SQUARE.replace("|C", "|E"), "only one has 'E' and 'C'"),
        (SQUARE.rpartition("|")[0], "only one has 'D'"),
        (SQUARE.replace("|C", "|B"), "More than one row"),
        (SQUARE.replace("0,3,5", "0,four,5"), "'four' in row 3, column 'C' .the row of 'B'"),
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


FAR = squareform(pdist(np.random.default_rng(0).normal(size=(9, 3))))


@pytest.mark.parametrize("array", [FAR, np.tril(FAR), np.triu(FAR), squareform(FAR), squareform(FAR)[None]])
def test_arrays_as_numpy_and_matlab_save_them(tmp_path, array):
    np.save(tmp_path / "a.npy", array)
    np.savetxt(tmp_path / "a.txt", array)
    for name in ("a.npy", "a.txt"):
        np.testing.assert_array_equal(read_matrix_or_table(tmp_path / name).values, squareform(FAR))


def test_a_wrapped_phylip_matrix(file):
    lines = [f"S{k} " + " ".join(map(str, row[:6])) + "| " + " ".join(map(str, row[6:])) for k, row in enumerate(FAR)]
    np.testing.assert_array_equal(read_dissimilarities(file("   9|" + "|".join(lines))).values, squareform(FAR))


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("n", "diagonal"), [(8, np.nan), (20, np.nan), (20, 0)])
def test_similarities_with_no_diagonal_to_tell_are_asked_about(seed, n, diagonal):
    far = squareform(pdist(np.random.default_rng(seed).normal(size=(n, 3))))
    own = np.diag(np.full(n, diagonal))
    assert not inspect(far + own, strict=False).problem
    alike, different = (plan.apply().values for plan in remedies(squareform(9 - squareform(far)) + own))
    np.testing.assert_allclose(alike - alike.min(), squareform(far) - squareform(far).min(), atol=1e-12)
    np.testing.assert_allclose(different, 9 - squareform(far))


def test_a_few_negative_distances_keep_their_order():
    values = squareform(FAR) - np.sort(squareform(FAR))[2]
    np.testing.assert_allclose(read_dissimilarities(squareform(values)).values, values - values.min())


@pytest.mark.parametrize("style", ["%r", "%.18e", "%.6f", "%.3E"])
def test_a_large_file_keeps_every_digit(file, style):
    far = squareform(pdist(np.random.default_rng(0).normal(size=(260, 2))) ** 4)
    cells = [[style % value for value in row] for row in far.tolist()]
    np.testing.assert_array_equal(read_dissimilarities(file(cells)).to_frame(), np.array(cells, dtype=float))


def test_a_large_frame():
    values = pdist(np.random.default_rng(0).normal(size=(300, 2)))
    for frame in (squareform(values), np.tril(squareform(values))):
        np.testing.assert_array_equal(inspect(pd.DataFrame(frame)).apply().values, values)


@pytest.mark.parametrize("rows", [None, [*"ABCDEFGHI"], [*range(10, 19)]])
@pytest.mark.parametrize("columns", [None, "same"])
def test_frames_with_and_without_labels(rows, columns):
    for frame in (pd.DataFrame(FAR, rows, columns and rows), pd.DataFrame(FAR, columns and rows, rows)):
        d = read_dissimilarities(frame)
        np.testing.assert_array_equal(d.values, squareform(FAR))
        assert list(d.labels) == (rows or [*range(9)])


FIVE = [5.3, 5.6, 7.2, 2.0, 4.0, 5.4, 1.7, 6.4, 3.0, 5.0]


@pytest.mark.parametrize("unit", [1, 10])
def test_a_zero_diagonal_does_not_make_distances_of_values_that_are_no_metric(unit):
    alike, different = (plan.apply().values for plan in remedies(squareform(FIVE) * unit))
    np.testing.assert_allclose(different, np.multiply(FIVE, unit))
    np.testing.assert_allclose(alike, different.max() - different)


@pytest.mark.parametrize("metric", ["euclidean", "cityblock", "chebyshev", "canberra", "braycurtis", "cosine"])
@pytest.mark.parametrize("n", [3, 4, 5, 7, 12])
def test_what_a_distance_function_gives_needs_no_option(metric, n):
    for seed in range(5):
        far = pdist(np.random.default_rng(seed).gamma(0.5, 9, (n, 4)), metric)
        np.testing.assert_array_equal(read_dissimilarities(squareform(far)).values, far)


def test_similarities_in_a_narrow_range_are_a_metric_and_still_asked_about():
    far = pdist(np.random.default_rng(0).normal(size=(12, 2)))
    assert inspect(squareform(7 - 2 * far / far.max()), strict=False).problem
