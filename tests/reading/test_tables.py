import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptmap import InputError, Table, inspect, read_table
from tests.reading.forms import read_matrix_or_table, save


def test_a_crosstab_loses_its_totals_but_not_a_brand_called_total(file):
    text = (
        "Q5||,Modern,Cheap,Total|Base,600,600,600|Shell,45%,10% AB,55%|Total,30%,-,30%|BP,5%,7.5%,13%|NET: any,6%,1%,7%"
    )
    assert read_table(file(text)).frame.T.to_dict("list") == {"Shell": [45, 10], "Total": [30, 0], "BP": [5, 7.5]}


def test_labels_stay_as_typed_and_no_column_is_lost(file):
    frame = read_table(file("brand,a,a,bags|NA,1,2,None|None,NA,4,NA|007,5,6,One")).frame
    assert [list(frame.index), list(frame)] == [["NA", "None", "007"], ["a", "a (2)", "bags"]]
    assert list(frame["bags"])[::2] == ["None", "One"] and frame["bags"].hasnans
    assert list(frame["a"].isna()) == [False, True, False]


def test_a_first_column_of_measurements_is_not_taken_for_labels(file):
    table = read_matrix_or_table(file("length,width|5.1,3|4.9,2|4.7,8"))
    assert isinstance(table, Table)
    assert list(table.frame) == ["length", "width"]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("1.234,5;2,5", [1234.5, 2.5]),
        ("1.234;2,5", [1234, 2.5]),
        ("1.234;2.5", [1.234, 2.5]),
        ("1 234;−2", [1234, -2]),
        ("$5;(2)", [5, -2]),
    ],
)
def test_numbers_follow_the_files_convention(file, cells, values):
    assert list(read_table(file(f"object;a;b|A;{cells}")).frame.iloc[0]) == values


def test_a_number_that_reads_two_ways_is_asked_about(file):
    with pytest.raises(InputError, match=r"'1\.234' in row 2.*decimal="):
        read_table(path := file("object;a;b|A;1.234;817"))
    assert read_table(path, decimal=",").frame.iat[0, 0] == 1234


@given(st.text("abcéüñÅÖßŠ€’°Ж甘", min_size=1, max_size=6), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_short_files_in_unicode(tmp_path_factory, label, encoding):
    path = save(tmp_path_factory.mktemp("text") / "a.csv", [["object", "a"], [label, 1]], encoding=encoding)
    assert list(read_table(path).frame.index) == [label]


@pytest.mark.parametrize(
    ("encoding", "labels"),
    [
        ("cp1252", ["Nestlé"]),
        ("cp1252", ["McDonald’s", "£5"]),
        ("cp1252", ["Süß", "Größe"]),
        ("cp1252", ["Smørrebrød", "Blåbær", "Açaí", "Piña"]),
        ("cp1250", ["Świeży", "Kwaśny", "Słodki"]),
        ("cp1250", ["Hořký", "Svěží", "Černá"]),
        ("cp1251", ["Сладкий", "Горький"]),
        ("cp1253", ["Γλυκό", "Πικρό"]),
        ("cp932", ["アサヒ", "キリン", "甘い"]),
    ],
)
@pytest.mark.parametrize("english", [0, 500])
def test_a_few_names_tell_the_encoding(file, encoding, labels, english):
    labels = [*(f"Brand number {k}" for k in range(english)), *labels]
    plan = inspect(file([["object", "a"], *([label, 1] for label in labels)], encoding=encoding))
    assert (plan.encoding, list(plan.apply().frame.index)) == (encoding, labels)


def test_the_sheet_with_the_data_is_found_or_asked_for(file):
    rows = [["object", "a", "b"], ["A", 1, 2], ["B", 3, 4]]
    assert read_table(file({"Notes": [["About this file"]], "Data": rows}, "a.xlsx")).frame.shape == (2, 2)
    with pytest.raises(InputError, match="sheet='Two'"):
        read_table(path := file({"One": rows, "Two": [*rows, ["C", 5, 6]]}, "b.xlsx"))
    assert len(read_table(path, sheet="two").frame) == 3


def test_sizes_past_the_limits_are_refused(file, tmp_path):
    with pytest.raises(InputError, match="limit"):
        read_table(file("," * 10_000 + "|a" * 10_000))
    with zipfile.ZipFile(path := tmp_path / "a.xlsx", "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", '<worksheet><dimension ref="A1:XFD1048576"/></worksheet>')
    with pytest.raises(InputError, match="limit"):
        read_table(path)


def test_a_word_for_no_answer_takes_only_its_own_cells(file):
    path = file("a,b,c|egal,oft,immer|nie,selten,oft|oft,nie,selten|oft,nie,selten|oft,nie,selten|oft,nie,selten")
    frame = read_table(path, scale=["nie", "selten", "oft", "immer"], missing=["egal"]).frame
    assert frame.fillna(0).to_numpy().tolist() == [[0, 3, 4], [1, 2, 3], *[[3, 1, 2]] * 4]
