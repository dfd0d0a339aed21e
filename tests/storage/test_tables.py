import datetime
import json
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import perceptmap as pm
from perceptmap.reporting import view
from perceptmap.storage import dumps
from perceptmap.storage.cells import decode_cell, encode_cell
from perceptmap.storage.tables import decode_table, encode_table
from tests.support import D, assert_same


def reopened(value):
    return decode_table(json.loads(json.dumps(encode_table(value), allow_nan=False)))


@given(st.lists(st.floats(), min_size=1), st.lists(st.text(), min_size=1))
def test_any_numbers_and_text_survive(numbers, texts):
    for value in (
        pd.Series(numbers),
        pd.Series(numbers, name=texts[0]),
        pd.Index(texts),
        pd.DataFrame([texts], None, texts),
    ):
        assert_same(reopened(value), value)
    settings = {texts[0]: numbers[0], 3: None}
    assert_same(decode_cell(json.loads(json.dumps(encode_cell(settings), allow_nan=False))), settings)


def test_column_types_survive():
    frame = pd.DataFrame(
        {
            "count": pd.array([1, None], "Int64"),
            "flag": pd.array([True, None], "boolean"),
            "grade": pd.Categorical(["low", None], ["low", "high"], ordered=True),
            "text": ["NA", None],
            7: np.float32([0.1, np.inf]),
        },
        pd.MultiIndex.from_tuples([("007", 1), ("None", 2)], names=["judge", "object"]),
    )
    assert_same(reopened(frame), frame)


def test_a_table_is_plain_columns_to_other_languages():
    frame = pd.DataFrame({"dim1": [1.5, np.nan, -np.inf]}, pd.Index(list("abc"), name="object"))
    assert encode_table(frame)["data"] == {"object": ["a", "b", "c"], "dim1": [1.5, None, "-Inf"]}


LABELS = {
    "intervals": pd.interval_range(0, 6),
    "cut": pd.CategoricalIndex(pd.cut(np.arange(6), 6)),
    "levels": pd.MultiIndex.from_product([["a", "b"], [1, 2, 3]], names=["brand", "size"]),
    "tuples": pd.Index([(k, "x") for k in range(6)], tupleize_cols=False),
    "days": pd.DatetimeIndex(pd.date_range("2026-03-27", periods=6, tz="Europe/Paris").tolist()),
    "months": pd.period_range("2026-01", periods=6, freq="M"),
    "durations": pd.to_timedelta([1, 2, 3, 5, 8, 13], "h"),
    "mixed": pd.Index([1, "one", 2.5, datetime.date(2026, 1, 1), Decimal("1.10"), pd.Interval(0, 1)]),
}
METHODS = {
    "pca": lambda table: pm.pca(table),
    "pca of the transpose": lambda table: pm.pca(table.T),
    "mds": lambda table: pm.mds_from_profiles(table),
    "cluster": lambda table: pm.cluster(table, "ward", 2),
    "correspondence": lambda table: pm.correspondence(table),
    "procrustes": lambda table: pm.procrustes(table.iloc[:, :2], table.iloc[:, 2:4]),
}


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("labels", LABELS)
def test_any_label_comes_back(labels, method, tmp_path):
    result = METHODS[method](D.set_axis(LABELS[labels]))
    (tmp_path / "result.json").write_bytes(dumps(result))
    assert_same(again := pm.load(tmp_path), result)
    assert list(view(again).sections)


@pytest.mark.parametrize("method", METHODS)
def test_a_result_with_several_levels_of_labels_is_saved(method, tmp_path):
    assert tmp_path / "map.svg" in METHODS[method](D.set_axis(LABELS["levels"])).save(tmp_path)
