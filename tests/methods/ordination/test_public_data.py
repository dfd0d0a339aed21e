"""vegan's dune meadows and lichen pastures, against vegan."""

import json

import pandas as pd
import pytest
from pytest import approx

import perceptmap as pm
from tests.support import SHARED, data_file


@pytest.fixture(scope="module")
def dune():
    plants, sites = (pm.read_table(data_file(name)) for name in ("dune.csv", "dune_env.csv"))
    return plants, pm.dissimilarities(plants, "bray-curtis"), sites


@pytest.fixture(scope="module")
def vegan(dune):
    return json.loads((SHARED / "reference" / "ordination_tests.json").read_text("utf-8"))


@pytest.mark.parametrize(
    ("name", "formula", "by"),
    [
        ("by_terms", "Management + A1", "terms"),
        ("by_margin", "Management + A1", "margin"),
        ("interaction_by_terms", "Management * A1", "terms"),
    ],
)
def test_permanova(dune, vegan, name, formula, by):
    table, theirs = pm.permanova(dune[1], dune[2], formula, by=by).table, vegan[f"permanova_{name}"]
    assert (table.index.tolist(), table["df"].tolist()) == (theirs["term"], theirs["df"])
    assert table["r2"].tolist() == approx(theirs["r2"])
    assert table["f"][:-2].tolist() == approx(theirs["f"][:-2])


def test_dispersion(dune, vegan):
    test, theirs = (
        pm.dispersion_test(dune[1], dune[2].frame["Management"]),
        vegan["dispersion_management_spatial_median"],
    )
    assert test.distances.tolist() == approx(theirs["distances"], abs=1e-4)
    assert test.f == approx(theirs["f"], rel=1e-4)


def test_mantel(vegan):
    lichens = pm.dissimilarities(pm.read_table(data_file("varespec.csv")), "bray-curtis")
    soil = pm.dissimilarities(pm.read_table(data_file("varechem.csv")), standardize=True)
    for method, r in vegan["mantel_varespec_with_standardized_varechem"].items():
        assert pm.mantel(lichens, soil, method=method).r == approx(r)


@pytest.mark.parametrize("method", ["dbrda", "rda", "cca"])
def test_constrained_ordination(dune, vegan, method):
    fit = pm.constrained_ordination(dune[0], dune[2], "Management + A1", method=method)
    assert fit.eigenvalues.tolist() == approx(vegan[f"{method}_management_a1_eigenvalues"])


def test_metadata(dune, vegan):
    shown = pm.fit_metadata(pm.classical_mds(dune[1]), dune[2])
    assert pd.concat([shown.vectors, shown.factors])["r2"][["Management", "A1"]].to_dict() == approx(
        vegan["envfit_on_2d_pcoa_r2"]
    )
