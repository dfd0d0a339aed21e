import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist
from scipy.stats import chi2_contingency

from perceptmap import InputError
from perceptmap.methods.correspondence.analysis import correspondence
from tests.support import cases, data_file


def crosstab(seed=0, shape=(6, 5)):
    counts = np.random.default_rng(seed).integers(1, 60, shape)
    return pd.DataFrame(counts, [f"brand {k}" for k in range(shape[0])], [f"word {k}" for k in range(shape[1])])


@cases("correspondence")
def test_agrees_with_ca(case):
    table, values = pd.read_csv(data_file(case["data"]), index_col=0), case["values"]
    table = table.groupby("object", sort=False).sum() if "object" in table else table
    fit = correspondence(table, len(values["inertias"]))
    signs = np.sign((fit.row_standard * np.array(values["row_standard"])).sum())
    found = {
        "inertias": fit.inertias,
        "chi_square": fit.chi_square,
        "row_mass": fit.rows["mass"],
        "column_mass": fit.columns["mass"],
        "row_standard": fit.row_standard * signs,
        "column_standard": fit.column_standard * signs,
        "row_principal": fit.coordinates * signs,
        "column_principal": fit.column_coordinates * signs,
    }
    for name, expected in values.items():
        np.testing.assert_allclose(found[name], expected, atol=1e-10)


@pytest.mark.parametrize("shape", [(6, 5), (5, 9)])
def test_the_full_space_has_chi_square_distances(shape):
    table = crosstab(shape=shape)
    fit, test = correspondence(table, 4), chi2_contingency(table)
    profiles = table.div(table.sum(axis=1), axis=0) / np.sqrt(table.sum() / table.sum().sum())
    np.testing.assert_allclose(pdist(fit.coordinates), pdist(profiles))
    assert (fit.chi_square, fit.p, fit.degrees_of_freedom) == pytest.approx((test.statistic, test.pvalue, test.dof))
    np.testing.assert_allclose(fit.residuals, (table - test.expected_freq) / test.expected_freq**0.5)
    np.testing.assert_allclose([*fit.rows["quality"], *fit.row_contributions.sum(), fit.explained.sum()], 1)


def test_a_supplementary_copy_lands_on_its_original_and_moves_nothing():
    table = crosstab()
    more = pd.concat([3 * table[:1].rename({"brand 0": "ideal"}), table]).assign(young=2 * table["word 1"])
    fit, plain = (
        correspondence(more, supplementary_rows="ideal", supplementary_columns=["young"]),
        correspondence(table),
    )
    pd.testing.assert_frame_equal(fit.coordinates[1:], plain.coordinates)
    np.testing.assert_allclose(fit.coordinates.loc["ideal"], plain.coordinates.loc["brand 0"])
    np.testing.assert_allclose(fit.column_coordinates.loc["young"], plain.column_coordinates.loc["word 1"])
    assert fit.rows.loc["ideal"].tolist() == [0, 0, pytest.approx(plain.rows["quality"].iloc[0]), True]


@given(seed=st.integers(0, 1000), unit=st.sampled_from([1e-6, 0.37, 1e6]))
def test_order_and_units_change_nothing(seed, unit):
    fit, other = correspondence(crosstab(seed)), correspondence(unit * crosstab(seed).iloc[::-1, ::-1])
    np.testing.assert_allclose(other.coordinates[::-1], fit.coordinates, atol=1e-9)
    np.testing.assert_allclose(other.column_coordinates[::-1], fit.column_coordinates, atol=1e-9)


def test_margins_and_unused_columns_are_left_out_with_a_note():
    table = crosstab().assign(never=0, All=lambda t: t.sum(axis=1))
    table.loc["All"] = table.sum()
    fit, plain = correspondence(table), correspondence(crosstab())
    pd.testing.assert_frame_equal(fit.coordinates, plain.coordinates)
    assert fit.chi_square == pytest.approx(plain.chi_square)
    assert "'All'" in fit.notes[0]
    assert "'never'" in fit.notes[1]


def test_two_columns_give_one_dimension_and_shares_give_no_test():
    fit = correspondence(crosstab(shape=(4, 2)) / 100)
    assert list(fit.coordinates) == ["dim1"]
    assert np.isnan(fit.p)


def test_separate_blocks_are_noted():
    assert "blocks" in correspondence([[5, 1, 0], [1, 5, 0], [0, 0, 4]]).notes[0]


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([[5, 1, 2], [0, 0, 0], [1, 6, 2]], {}, "Row 'B'"),
        ([[5, 1, 2], [1, -1, 1], [1, 6, 2]], {}, "Row 'B', column 'y' is -1"),
        ([[5, 1, 2], [1, None, 1], [1, 6, 2]], {}, "row 'B', column 'y'"),
        ([[1, 2, 3], [2, 4, 6], [3, 6, 9]], {}, "same profile"),
        ([[5, 1, 2], [1, 1, 1], [1, 6, 2]], {"n_dims": 3}, "from 1 to 2"),
        ([[5, 1, 2], [1, 1, 1], [1, 6, 2]], {"supplementary_rows": ["D"]}, "no row 'D'"),
        ([[5, 1, 2], [1, 1, 1], [1, 6, 2]], {"supplementary_rows": ["A", "B"]}, "at least two rows"),
    ],
)
def test_bad_input_is_named(rows, options, message):
    with pytest.raises(InputError, match=message):
        correspondence(pd.DataFrame(rows, list("ABC"), list("xyz")), **options)
