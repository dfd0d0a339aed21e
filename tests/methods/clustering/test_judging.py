import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import silhouette_score

import perceptmap as pm
from perceptmap.methods.clustering import cluster, describe_clusters, discriminant, validate_clusters
from tests.methods.clustering.planted import blobs, standardized
from tests.support import assert_same, cases, data_file

TABLE, TRUTH = blobs()


@cases("cluster_validation", lambda case: case["params"]["method"] == "hierarchical")
def test_indices_and_stability_agree_with_clvalid(case):
    table, expected = pm.read_table(data_file(case["data"])), case["values"]
    scree = cluster(table, "average", max_clusters=6, stability=True).scree
    found = validate_clusters(standardized(table.frame), expected["labels"][2], method="average")
    for name in ("Connectivity", "Dunn", "Silhouette", "APN", "AD", "ADM", "FOM"):
        np.testing.assert_allclose(scree.loc[2:, name.lower()], expected[name], atol=1e-8)
        assert getattr(found, name.lower()) == pytest.approx(expected[name][2], abs=1e-8)


@cases("kmeans")
def test_sums_of_squares_agree_with_r(case):
    table = pm.read_table(data_file(case["data"]))
    for row in case["values"]["by_k"]:
        found = validate_clusters(table, row["labels"], standardize=True)
        assert found.within_ss == pytest.approx(row["wss"], rel=1e-8)
        for name in ("friedman_rubin", "calinski_harabasz", "silhouette"):
            assert getattr(found, name) == pytest.approx(row[name], rel=1e-8)


def test_validation_takes_the_table_as_given_and_matches_labels():
    table = pd.DataFrame({"x": [0, 1, 5, 6, 99]}, list("abcde"))
    found = validate_clusters(table, pd.Series([None, "y", "y", "x", "x"], list("edcba")))
    assert (found.dunn, found.within_ss, found.friedman_rubin) == pytest.approx((4, 1, np.log(26)))
    for labels, message in (
        (pd.Series([1, 1, 2, 2, 2]), "do not name"),
        ([1, 2], "5 objects"),
        ([1] * 5, "two groups"),
    ):
        with pytest.raises(pm.InputError, match=message):
            validate_clusters(table, labels)


def test_clusters_that_every_variable_shows_are_stable():
    table = pd.DataFrame(10 * TRUTH[:, None] + np.random.default_rng(0).normal(size=(90, 3))).assign(kind="a")
    found = cluster(table, n_clusters=3, stability=True, weights=[1, 2, 1, 1]).validation
    assert (found.apn, found.adm) == (0, 0)
    assert found.fom == pytest.approx(1, abs=0.15)


@pytest.mark.parametrize("method", ["howard-harris", "ward"])
def test_arnolds_test_finds_real_clusters(method):
    assert cluster(TABLE, method, max_clusters=4, test=True, n_draws=19).test.p == 0.05


def test_arnolds_test_holds_its_level_on_correlated_flat_and_skewed_data():
    rng, rejected = np.random.default_rng(0), 0
    for draw in [rng.standard_normal, rng.random, rng.standard_exponential] * 12:
        values = draw((50, 3)) @ [[1, 0.9, 0.8], [0, 0.4, 0.2], [0, 0, 0.5]]
        rejected += cluster(values, n_clusters=3, max_clusters=2, test=True, n_draws=19).test.p <= 0.05
    assert rejected <= 3


def test_description():
    table = pd.DataFrame({"x": [1, 3, None, 9, 11, 50], "side": ["Left", "left ", "Left", "Right", None, "Left"]})
    found = describe_clusters(table.assign(same=0.1), [1, 1, 1, 2, 2, None])
    assert found.profiles[["x", "side"]].to_numpy().tolist() == [[2, "Left"], [10, "Right"]]
    assert found.sizes.tolist() == [3, 2]
    np.testing.assert_allclose(found.spread["x"], np.sqrt(2))
    np.testing.assert_allclose(found.contrasts["x"], np.array([-4, 4]) / np.sqrt(68 / 3))
    assert found.separation.to_dict() == pytest.approx({"side: Left": 1, "side: Right": 1, "x": 64 / 68, "same": 0})


@cases("discriminant")
def test_discriminant_agrees_with_mass(case):
    table, cars = (pm.read_table(data_file(name)).frame for name in case["data"])
    rule, expected = discriminant(table, cars["Type"]), case["values"]
    signs = np.sign(rule.coefficients.iloc[0].to_numpy() * expected["scaling"][0])
    np.testing.assert_allclose(rule.coefficients * signs, expected["scaling"], atol=1e-7)
    np.testing.assert_allclose(rule.scores(table) * signs, expected["scores"], atol=1e-7)
    np.testing.assert_allclose(rule.probabilities(table), expected["posterior"], atol=1e-7)
    np.testing.assert_allclose(rule.eigenvalues, expected["eigenvalues"], atol=1e-7)
    assert rule.wilks_lambda == pytest.approx(expected["wilks_lambda"])
    assert rule.assign(table)["cluster"].tolist() == expected["predicted"]
    np.testing.assert_array_equal(
        rule.confusion, pd.crosstab(cars["Type"], np.array(expected["predicted_leave_one_out"]))
    )


def test_new_members_are_assigned_by_column_name_after_reopening(tmp_path):
    cluster(TABLE.head(60), n_clusters=3).save(tmp_path)
    fit, new = pm.load(tmp_path), TABLE.tail(30)
    assert fit.assign(new.iloc[:, ::-1].assign(extra="x"))["cluster"].tolist() == (TRUTH[60:] + 1).tolist()
    rule = pd.read_csv(tmp_path / "assignment_rule.csv", index_col=0).to_numpy()
    np.testing.assert_array_equal((rule[0] + new.to_numpy() @ rule[1:]).argmax(axis=1), TRUTH[60:])
    for bad, message in ((new.drop(columns="v1"), "no column 'v1'"), (new.assign(v2=np.nan), "'r60', column 'v2'")):
        with pytest.raises(pm.InputError, match=message):
            fit.assign(bad)


def test_the_rule_copes_with_perfect_repeated_and_surplus_variables():
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(90, 2)), columns=["a", "b"])
    assert discriminant(noise.assign(tell=0.1 * TRUTH, twin=noise["a"], same=0.3), TRUTH).accuracy == 1
    wide, truth = blobs(30, 80)
    assert discriminant(wide.head(15), truth[:15]).assign(wide)["cluster"].tolist() == truth.tolist()


@pytest.mark.parametrize("judge", [validate_clusters, describe_clusters, discriminant])
def test_results_are_saved_and_reopened(judge, tmp_path):
    found = judge(TABLE.assign(side=np.where(TRUTH, "l", "r")), np.array(["a", "b", "c"])[TRUTH])
    found.save(tmp_path)
    assert_same(pm.load(tmp_path), found)


def test_outliers_are_not_taken_for_clusters():
    rng, rejected = np.random.default_rng(0), 0
    for _ in range(30):
        values = rng.normal(size=(60, 6)) / np.sqrt(rng.chisquare(2, (60, 1)))
        rejected += cluster(values, "ward", 4, max_clusters=2, test=True, n_draws=19).test.p <= 0.05
    assert rejected <= 2


def test_indices_of_a_long_table_are_exact():
    table, truth = blobs(1100)
    assert validate_clusters(table, truth).silhouette == pytest.approx(silhouette_score(table, truth))
