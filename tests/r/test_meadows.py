"""The simulated meadows against vegan. `meadows.R` made the values."""

import json
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.distance import pdist

import perceptmap as pm
from tests.methods.ordination.meadows import BRAY, PLANTS, SITES

R = json.loads(Path(__file__).with_name("meadows.json").read_text("utf-8"))
FOUR = "Slope + Nitrogen + Land use + Moisture"
MODELS = {
    "terms": (FOUR, {}),
    "margin": (FOUR, {"by": "margin"}),
    "interaction": ("Land use * Farm + Moisture", {}),
    "strata": ("Slope", {"strata": "Farm"}),
    "gaps": ("Moisture + pH", {}),
}


@pytest.mark.parametrize("name", MODELS)
def test_permanova(name):
    formula, options = MODELS[name]
    table, theirs = pm.permanova(BRAY, SITES, formula, **options).table, R["permanova"][name]
    assert table["df"].tolist() == theirs["df"]
    assert table["ss"].tolist() == approx(theirs["ss"])
    assert table["f"].dropna().to_numpy() == approx(np.ravel(theirs["f"]))
    assert (table["p"].dropna() <= 0.002).tolist() == (np.ravel(theirs["p"]) <= 0.002).tolist()


def test_p_values():
    """adonis2 shuffles the raw data. With a Condition vegan shuffles what the other terms leave, as we always do."""
    table = pm.permanova(BRAY, SITES, FOUR, by="margin", n_permutations=9999).table
    assert table["p"][:2].tolist() == approx(R["conditional_p"], abs=0.02)
    within = pm.permanova(BRAY, SITES, "Slope", strata="Farm", n_permutations=9999)
    assert within.table["p"]["Slope"] == approx(R["permanova"]["strata"]["p"], abs=0.02)


@pytest.mark.parametrize("centre", R["dispersion"])
def test_dispersion(centre):
    test, theirs = pm.dispersion_test(BRAY, SITES["Land use"], centre=centre), R["dispersion"][centre]
    assert test.distances.tolist() == approx(theirs["distances"], abs=1e-4)
    assert test.f == approx(theirs["f"], rel=1e-3)


def test_mantel():
    slope, wet, fed = (pdist(SITES[[name]]) for name in ("Slope", "Moisture", "Nitrogen"))
    for name, test in {
        "pearson": pm.mantel(BRAY, slope, n_permutations=9999),
        "spearman": pm.mantel(BRAY, slope, method="spearman", n_permutations=9999),
        "partial": pm.mantel(BRAY, fed, wet, n_permutations=9999),
    }.items():
        assert test.r == approx(R["mantel"][name]["r"]), name
        assert test.p == approx(R["mantel"][name]["p"], abs=0.02), name


@pytest.mark.parametrize("kind", ["constrained", "partial"])
@pytest.mark.parametrize("method", ["dbrda", "rda", "cca"])
def test_constrained_ordination(kind, method):
    formula, theirs = "Land use + Moisture" + " + Condition(Farm)" * (kind == "partial"), R[kind][method]
    options = {"transform": "hellinger"} if method == "rda" else {}
    fit = pm.constrained_ordination(
        BRAY if method == "dbrda" else PLANTS, SITES, formula, method=method, by="margin", **options
    )
    assert fit.eigenvalues.tolist() == approx(theirs["eigenvalues"])
    assert (fit.r2, fit.f) == approx((theirs["r2"], theirs["f"]))
    assert fit.r2_adjusted == approx(theirs["r2_adjusted"], abs=0.005 if method == "cca" else 1e-7)
    assert fit.table["f"].dropna().tolist() == approx(theirs["margin"])
    assert fit.arrows.loc["Moisture"].abs().tolist() == approx(theirs["arrow"])
    distances = pdist(fit.coordinates[:6])
    assert distances / distances.sum() == approx(np.divide(theirs["sites"], sum(theirs["sites"])))


def test_metadata_and_species():
    for name, fit in {"classical": pm.classical_mds(BRAY), "correspondence": pm.correspondence(PLANTS)}.items():
        shown = pm.fit_metadata(fit, SITES.drop(columns="pH"))
        assert [*shown.factors["r2"], *shown.vectors["r2"]] == approx([*R["fitted"][name].values()]), name
    species = pm.fit_metadata(pm.classical_mds(BRAY), species=PLANTS).species
    assert pdist(species.loc[PLANTS.columns[:6]]) == approx(R["species"])


def test_transformations():
    assert pm.dissimilarities(PLANTS + 1, "aitchison").values[:12] == approx(R["aitchison"])
    assert pm.dissimilarities(PLANTS, "bray-curtis", transform="sqrt-wisconsin").values[:12] == approx(R["wisconsin"])
    assert pm.pca(PLANTS + 1, transform="clr").eigenvalues[:4].tolist() == approx(R["clr_components"])
