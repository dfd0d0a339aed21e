"""Maps of categories against FactoMineR. `categories.R` made the values."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import perceptmap as pm
from tests.support import ROOT

R = json.loads(Path(__file__).with_name("categories.json").read_text("utf-8"))
ALL = pd.read_csv(ROOT / "examples" / "simulated_coffee_habits.csv", index_col=0)
WHOLE = ALL.dropna()


def near(values):
    return approx(np.array(values), abs=1e-7)


def signs_of(fit, peer):
    """Those that turn our axes into R's, which must have the same inertias and rows."""
    signs = np.sign(fit.coordinates.to_numpy()[0] * peer["rows"][0])
    assert fit.inertias.to_numpy()[:3] == near(peer["inertias"])
    assert fit.coordinates.to_numpy()[:6] * signs == near(peer["rows"])
    return signs


def test_weights_and_supplementary_variables():
    table = pm.Table(WHOLE.iloc[:, :6], weights=WHOLE["weight"], background=WHOLE[["Region"]])
    fit, peer = pm.multiple_correspondence(table, 3, supplementary_columns=["Age"]), R["weighted"]
    signs = signs_of(fit, peer)
    assert fit.category_coordinates.to_numpy() * signs == near(peer["categories"])
    assert fit.correlations.to_numpy() * signs == near(peer["correlations"])
    assert fit.squared_correlations.to_numpy()[:5] == near(peer["eta2"])
    assert 100 * fit.contributions.to_numpy() == near(peer["contributions"])
    assert fit.categories["quality"].to_numpy()[:-3] == near(peer["quality"])


def test_the_mixed_form():
    fit = pm.multiple_correspondence(pm.Table(WHOLE.iloc[:, :6], weights=WHOLE["weight"]), 3)
    signs = signs_of(fit, R["mixed"])
    assert fit.category_coordinates.to_numpy() * signs == near(R["mixed"]["categories"])
    assert fit.correlations.to_numpy() * signs == near(R["mixed"]["correlations"])
    assert fit.explained.to_numpy() == near(np.divide(R["mixed"]["inertias"], 14))  # 18 categories less 5, and age


def test_supplementary_rows():
    fit = pm.multiple_correspondence(WHOLE.iloc[:, :5], 3, supplementary_rows=WHOLE.index[:6])
    assert fit.coordinates.abs().to_numpy()[:6] == near(np.abs(R["supplementary_rows"]))


@pytest.mark.parametrize("way", ["gaps_as_category", "gaps_as_average"])
def test_gaps(way):
    table = pm.Table(ALL.iloc[:, :5], weights=ALL["weight"] if way == "gaps_as_average" else None)
    assert signs_of(pm.multiple_correspondence(table, 3, gaps_as_category=way == "gaps_as_category"), R[way]).all()
