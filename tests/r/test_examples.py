"""The shipped examples against R. `values.R` made the values."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.spatial.distance import pdist

import perceptmap as pm
from tests.support import ROOT

R = json.loads(Path(__file__).with_name("values.json").read_text("utf-8"))
VEHICLES, PROFILES, IMAGE, SIMILAR, RISKS = (
    pd.read_csv(ROOT / "examples" / f"simulated_{name}.csv", index_col=0)
    for name in ("vehicles", "drink_profiles", "drink_image", "drink_similarities", "risks")
)
DRINKS = pm.from_similarities(SIMILAR)


@pytest.mark.parametrize("metric", R["metrics"])
def test_dissimilarities(metric):
    assert pm.dissimilarities(IMAGE, metric).values == approx(R["metrics"][metric])


def test_classical_scaling():
    assert pm.classical_mds(DRINKS).eigenvalues.tolist() == approx(R["classical"], abs=1e-6)
    assert pm.classical_mds(DRINKS, constant="cailliez").constant == approx(R["cailliez"])


def test_stress_is_as_low_as_the_best_of_200_starts():
    assert pm.mds(DRINKS, level="ordinal").stress == approx(R["ordinal_stress"], abs=1e-5)
    apart = pm.Dissimilarities(DRINKS.values + 0.5, DRINKS.labels)
    assert pm.mds(apart, weights="sammon").stress ** 2 == approx(R["sammon_stress"], abs=1e-5)


def test_components():
    assert pm.pca(VEHICLES).eigenvalues.tolist() == approx(R["pca"])
    assert (pm.pca(VEHICLES, 3, rotation="varimax").loadings ** 2).sum().tolist() == approx(R["varimax"], rel=1e-5)
    assert pm.correspondence(IMAGE).inertias.tolist() == approx(R["correspondence"])


@pytest.mark.parametrize("method", R["heights"])
def test_trees(method):
    assert pm.cluster(VEHICLES, method, 4).linkage[-12:, 2] == approx(R["heights"][method])


def test_partitions():
    ward = pm.cluster(VEHICLES, "ward", 4)
    assert (pd.factorize(ward.labels)[0] + 1).tolist() == R["ward"]
    assert ward.validation.silhouette == approx(R["silhouette"])
    assert pm.cluster(VEHICLES, "kmeans", 5).validation.within_ss == approx(R["kmeans"])
    rule = pm.discriminant(VEHICLES.iloc[:, :2], R["ward"])
    assert rule.assign(VEHICLES)["probability"].tolist() == approx(R["posterior"])


def test_matching_maps():
    target = pm.classical_mds(pm.dissimilarities(PROFILES)).coordinates
    turned = pm.procrustes(target, pm.classical_mds(pm.dissimilarities(IMAGE, "bray-curtis")).coordinates)
    assert {"scale": turned.scale, "sum_of_squares": turned.sum_of_squares} == approx(R["procrustes"])
    assert pm.fit_vectors(target, IMAGE)["r2"].tolist() == approx(R["vectors"])
    sheets = np.array([sheet.iloc[:, 1:3] for _, sheet in RISKS.groupby("judge")])
    distances = pdist(pm.gpa(sheets, scale=False).coordinates)
    assert distances / distances.mean() == approx(R["consensus"], abs=1e-4)
