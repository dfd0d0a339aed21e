"""Survey weights, backgrounds, and the search for the number of clusters."""

from typing import get_args

import numpy as np
import pandas as pd
import pytest
import scipy
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import perceptmap as pm
from perceptmap.base.choices import ClusterMethod
from perceptmap.methods.clustering.background import background_of
from perceptmap.methods.proximity import Measure
from tests.methods.clustering.planted import best_transfer, blobs, same_partition
from tests.support import assert_same, command, data_file

RNG = np.random.default_rng(2)
TABLE, TRUTH = blobs()
LOOSE = TABLE + 6 * RNG.normal(size=TABLE.shape)
WEIGHTS = pd.Series(RNG.integers(1, 3, 90) * np.array([1, 1, 4])[TRUTH], TABLE.index)
PEOPLE = pd.DataFrame(
    {
        "region": np.where(RNG.random(90) < np.array([0.1, 0.5, 0.9])[TRUTH], "North", "South"),
        "age": RNG.normal(40 + 10 * (TRUTH == 0), 5).round(),
        "children": RNG.integers(0, 3, 90),
    },
    TABLE.index,
)


def repeated(frame):
    return frame.loc[frame.index.repeat(WEIGHTS)].reset_index(drop=True)


@pytest.mark.parametrize("method", get_args(ClusterMethod))
def test_a_weight_describes_as_so_many_rows_would(method):
    fit = pm.cluster(pm.Table(TABLE, weights=WEIGHTS / 7, background=PEOPLE), method, 3, max_clusters=2)
    many = pm.cluster(pm.Table(repeated(TABLE), background=repeated(PEOPLE)), method, 3, max_clusters=2)
    assert repeated(fit.labels).tolist() == many.labels.tolist()
    assert fit.clusters["size"].tolist() == [30] * 3
    for part in (
        lambda fit: fit.clusters["share"],
        lambda fit: fit.description.means,
        lambda fit: fit.description.separation,
        lambda fit: fit.background.shares,
        lambda fit: fit.background.means,
        lambda fit: [fit.validation.explained, fit.scree["explained"][3], fit.validation.friedman_rubin],
        lambda fit: fit.map_shares,
        lambda fit: fit.correlations.abs(),
    ):
        np.testing.assert_allclose(part(fit), part(many), 1e-8)


@pytest.mark.parametrize("method", ["ward", "average", "howard-harris", "kmeans"])
def test_a_weight_forms_clusters_as_so_many_rows_would(method):
    fit = pm.cluster(pm.Table(LOOSE, weights=WEIGHTS), method, 5)
    assert not same_partition(fit.labels, pm.cluster(LOOSE, method, 5).labels)
    many = repeated(LOOSE)
    if fit.linkage is None:
        assert best_transfer((many - many.mean()) / many.std(), repeated(fit.labels)) <= 0
    else:
        assert same_partition(repeated(fit.labels), pm.cluster(many, method, 5).labels)


def test_weighted_indices_rule_and_variables():
    table, many, labels = pm.Table(LOOSE, weights=WEIGHTS), repeated(LOOSE), pd.Series(TRUTH, TABLE.index)
    rule, peer = pm.discriminant(table, labels), LinearDiscriminantAnalysis().fit(many, repeated(labels))
    np.testing.assert_allclose(rule.probabilities(LOOSE), peer.predict_proba(LOOSE), atol=0.02)
    own = [
        pm.discriminant(pm.Table(LOOSE.drop(row), weights=WEIGHTS), labels).assign(LOOSE.loc[[row]])["cluster"][row]
        for row in LOOSE.index
    ]
    assert rule.accuracy == pytest.approx(np.average(own == TRUTH, weights=WEIGHTS), abs=0.02)
    d, w = scipy.spatial.distance.cdist(LOOSE, LOOSE), WEIGHTS.to_numpy() * (1 - np.eye(90))
    means = np.column_stack([np.average(d, 1, w * (k == TRUTH)) for k in range(3)])
    a, b = means[range(90), TRUTH], np.where(np.eye(3)[TRUTH], np.inf, means).min(axis=1)
    widths = (b - a) / np.maximum(a, b)
    assert pm.validate_clusters(table, labels).silhouette == pytest.approx(np.average(widths, weights=WEIGHTS))
    heights = [pm.cluster(data, "average", 2, by="columns").linkage[:, 2] for data in (table, many)]
    np.testing.assert_allclose(heights[0] / heights[0][0], heights[1] / heights[1][0])


def test_equal_weights_change_nothing_and_a_weight_of_zero_leaves_a_row_out():
    assert_same(pm.cluster(pm.Table(LOOSE, weights=0 * WEIGHTS + 3), n_clusters=3), pm.cluster(LOOSE, n_clusters=3))
    table = pm.Table(LOOSE, weights=WEIGHTS * (np.arange(90) > 4), background=PEOPLE)
    rest = pm.Table(LOOSE[5:], weights=WEIGHTS, background=PEOPLE)
    fit = pm.cluster(table, n_clusters=3, stability=True, test=True, n_draws=19)
    assert_same(fit.description, pm.cluster(rest, n_clusters=3).description)
    assert "weight of 0: 5 rows" in repr(fit)
    assert_same(pm.describe_clusters(table, TRUTH), pm.describe_clusters(rest, TRUTH[5:]))
    assert pm.validate_clusters(table, TRUTH).dunn == pytest.approx(pm.validate_clusters(rest, TRUTH[5:]).dunn)


def test_people_who_were_not_asked_are_left_out():
    table = pm.Table(LOOSE[5:].reindex(LOOSE.index), weights=WEIGHTS)
    fit = pm.cluster(table, n_clusters=3)
    assert_same(fit.labels, pm.cluster(pm.Table(LOOSE[5:], weights=WEIGHTS), n_clusters=3).labels)
    assert "no answer at all: 5 rows" in repr(fit)


def test_backgrounds_are_crosstabs_and_means_with_the_textbook_tests():
    fit = pm.cluster(pm.Table(TABLE, background=PEOPLE.astype(str)), n_clusters=3)
    found, counts = fit.background, pd.crosstab(PEOPLE["region"], fit.labels)
    np.testing.assert_allclose(found.shares.loc["region"][[1, 2, 3]], counts / counts.sum())
    np.testing.assert_allclose(found.means[[1, 2, 3]].T, PEOPLE[["age", "children"]].groupby(fit.labels).mean())
    ages = [own for _, own in PEOPLE["age"].groupby(fit.labels)]
    p = [scipy.stats.chi2_contingency(counts).pvalue, scipy.stats.f_oneway(*ages).pvalue]
    np.testing.assert_allclose(found.tests["p"][:2], p)
    assert found.shares.loc["children"].index.tolist() == ["0", "1", "2"]
    assert found.mean_marks.to_numpy().tolist() == [[1, -1, -1], [0, 0, 0]]
    assert "differ in region and age; they are not shown to differ in children" in " ".join(repr(fit).split())
    coded = pm.cluster(pm.Table(TABLE, background=PEOPLE), n_clusters=3, scales={"children": "nominal"})
    assert coded.background.means.index.tolist() == ["age"]
    assert coded.settings["metric"] == "euclidean"


def test_no_fewer_than_five_people_are_reported_by_background(tmp_path):
    table, people = TABLE.copy(), PEOPLE.assign(name=[f"Secret {k}" for k in range(90)], town="Big", faith="Many")
    table.iloc[:3] += 500
    people.iloc[:3, :2] = "Secret isle", 987654
    people.iloc[10:16, -2] = [f"Secret town {k // 2}" for k in range(6)]
    people.iloc[20:24, -1] = "Secret faith"
    fit = pm.cluster(pm.Table(table, background=people), "ward", 4)
    assert fit.clusters["size"][4] == 3
    assert fit.background.shares[4].isna().all()
    assert fit.background.means[4].isna().all()
    assert fit.background.means["All"]["age"] == pytest.approx(people["age"][3:].mean())
    assert fit.background.shares["All"]["town"].to_dict() == {"Big": 81 / 87, "(smaller groups)": 6 / 87}
    assert fit.background.bases["All"]["faith"] == 83
    for file in fit.save(tmp_path):
        assert b"Secret" not in file.read_bytes()
    assert_same(pm.load(tmp_path), fit)
    assert "Not reported" in repr(pm.cluster(pm.Table(TABLE[:9], background=PEOPLE), n_clusters=3))


def test_hbat_customers_differ_by_region(tmp_path):
    ratings = ",".join(f"x{k}" for k in range(7, 19))
    options = "--attributes", ratings, "--groups", "x4,x22", "-k", 2, "--out", tmp_path
    assert command("cluster", data_file("hbat.sav"), *options).exit_code == 0
    fit, raw = pm.load(tmp_path), pd.read_spss(data_file("hbat.sav"))
    np.testing.assert_allclose(
        fit.background.means.iloc[0, :2], raw["x22"].astype(float).groupby(fit.labels.to_numpy()).mean()
    )
    expected = pd.crosstab(raw["x4"], fit.labels.to_numpy(), normalize="columns")
    np.testing.assert_allclose(fit.background.shares.droplevel(0).loc[expected.index, [1, 2]], expected)


@pytest.mark.parametrize("method", ["howard-harris", "ward"])
def test_the_search_goes_on_while_the_best_number_is_the_largest_tried(method):
    table, truth = blobs(230, 24, 23)
    fit = pm.cluster(table, method)
    assert same_partition(fit.labels, truth)
    assert fit.scree.index[-1] == 40
    assert pm.cluster(TABLE, method).scree.index[-1] == 10
    assert "the most that were tried" in repr(pm.cluster(table, method, max_clusters=10))


@pytest.mark.parametrize("options", [{}, {"metric": "gower"}, {"method": "ward", "sample_size": 500}])
def test_judging_a_long_table_compares_only_a_sample(options, monkeypatch):
    compared, between = [], Measure.between
    monkeypatch.setattr(Measure, "between", lambda *args: compared.append((d := between(*args)).size) or d)
    x = np.random.default_rng(0).normal(size=(60_000, 2))
    found = pm.validate_clusters(x, x[:, 0] > 0, **options)
    assert sum(compared) <= 5000**2
    assert found.settings["n_judged"] == options.get("sample_size", 5000)
    assert found.silhouette == pytest.approx(0.3, abs=0.04)


@pytest.mark.parametrize("heavy", ["group", "cluster"])
def test_backgrounds_raise_no_false_alarms_where_a_rare_kind_is_heavily_weighted(heavy):
    rng, p = np.random.default_rng(0), []
    for _ in range(300):
        kinds = {name: 1 * (rng.random(400) < 0.15) for name in ("group", "cluster")}
        people, weights = pd.DataFrame({"x": kinds["group"] > 0}), 1 + 4.0 * kinds[heavy]
        p.append(background_of(people, kinds["cluster"], pd.Index([1, 2]), weights, None).tests["p"]["x"])
    assert 0.015 < np.mean(np.array(p) <= 0.05) < 0.08
