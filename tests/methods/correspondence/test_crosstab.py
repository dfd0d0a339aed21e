import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.stats import chi2_contingency

import perceptmap as pm

COUNTS = pd.DataFrame([[20, 5, 3], [4, 15, 6], [5, 4, 18]], ["Alfa", "Brio", "Cora"], ["cheap", "fresh", "strong"])
LONG = COUNTS.stack().rename_axis(["brand", "word"]).reset_index(name="n")
ROWS = LONG.loc[LONG.index.repeat(LONG["n"]), ["brand", "word"]].sample(frac=1, random_state=0, ignore_index=True)
CODES = ROWS.apply(lambda column: column.astype("category").cat.codes + 1)


@pytest.mark.parametrize(
    "table", [ROWS, LONG, LONG[["n", "brand", "word"]], ROWS.astype("category"), pm.Table(CODES, people=True)]
)
def test_two_categorical_columns_give_the_map_of_their_crosstab(table):
    fit, test = pm.correspondence(table), chi2_contingency(COUNTS)
    assert fit.coordinates.to_numpy() == approx(pm.correspondence(COUNTS).coordinates.to_numpy())
    assert (fit.chi_square, fit.p) == approx((test.statistic, test.pvalue)) and "Base: 80, in 3 rows" in str(fit)


def test_two_columns_of_counts_of_things_are_a_crosstab_already():
    assert len(pm.correspondence(CODES).coordinates) == 80


def test_the_test_uses_the_effective_base():
    weights = pd.Series(np.where(ROWS["brand"] == "Alfa", 300, 100))
    weighted = pd.crosstab(ROWS["brand"], ROWS["word"], weights, aggfunc="sum")
    test = chi2_contingency(weighted * weights.sum() / (weights**2).sum())
    fit = pm.correspondence(pm.Table(ROWS, weights=weights))
    assert fit.coordinates.to_numpy() == approx(pm.correspondence(weighted).coordinates.to_numpy())
    assert (fit.chi_square, fit.p) == approx((test.statistic, test.pvalue)) and "no part" not in " ".join(fit.notes)


def test_gaps_and_small_categories_of_people_are_left_out():
    """Without Duna, which four chose, only four are left who said odd."""
    more = [["Alfa", None], *[["Duna", "odd"]] * 4, *[["Brio", "odd"]] * 4]
    frame = pd.concat([ROWS, pd.DataFrame(more, columns=ROWS.columns)], ignore_index=True)
    fit = pm.correspondence(pm.Table(frame, people=True))
    assert fit.chi_square == approx(chi2_contingency(COUNTS).statistic)
    assert "gap: 1 row" in " ".join(fit.notes) and "people: 8 rows" in " ".join(fit.notes)
    assert "Duna" in pm.correspondence(frame).coordinates.index


def test_a_persons_number_is_no_count():
    with pytest.raises(pm.InputError, match="'age' holds no counts"):
        pm.correspondence(pm.Table(ROWS.assign(age=np.arange(80) + 18), people=True))
