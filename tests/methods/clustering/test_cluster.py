from typing import get_args

import numpy as np
import pandas as pd
import pytest
import scipy
from scipy.spatial.distance import cdist, pdist, squareform

import perceptmap as pm
from perceptmap.base.choices import ClusterMethod
from perceptmap.methods.clustering import cluster, validate_clusters
from perceptmap.storage import dumps
from tests.methods.clustering.planted import best_transfer, blobs, same_partition, standardized, within
from tests.support import ROOT, assert_same, cases, command, data_file

METHODS = get_args(ClusterMethod)
TABLE, TRUTH = blobs()
NOISE = pd.DataFrame(np.random.default_rng(3).normal(size=(60, 5)), [f"r{i}" for i in range(60)])
MIXED = TABLE.assign(colour=np.array(["red", "Blue", "green"])[TRUTH]).mask(np.eye(90, 7, dtype=bool))
LINE = pd.DataFrame({"x": [0, 1, 2, 2.9, 4, 5, 20]}, list("abcdefg"))


@cases("hierarchical", lambda case: case["params"]["method"] != "diana")
def test_trees_agree_with_hclust(case):
    table, expected = pm.read_table(data_file(case["data"])), case["values"]
    for k, labels in enumerate(expected["labels"], 2):
        fit = cluster(table, case["params"]["method"].removesuffix(".D2"), k)
        assert same_partition(fit.labels, labels)
    np.testing.assert_allclose(fit.linkage[:, 2], expected["heights"], rtol=1e-9)
    assert fit.cophenetic_correlation == pytest.approx(expected["cophenetic_correlation"], rel=1e-9)
    assert same_partition(scipy.cluster.hierarchy.fcluster(fit.linkage, 6, "maxclust"), labels)


@cases("kmeans")
def test_default_kmeans_is_as_good_as_r(case):
    scree = cluster(pm.read_table(data_file(case["data"])), "kmeans", 9).scree["within_ss"]
    assert scree[1] == pytest.approx(case["values"]["total_ss"])
    assert all(scree[row["k"]] <= row["wss"] * 1.01 for row in case["values"]["by_k"])


@pytest.mark.parametrize("method", METHODS)
def test_every_method_finds_planted_clusters(method):
    fit = cluster(TABLE, method, 3)
    assert same_partition(fit.labels, TRUTH)
    assert set(fit.labels) == {1, 2, 3}
    assert fit.validation.within_ss == pytest.approx(within(standardized(TABLE), TRUTH))
    assert fit.scree.loc[3, "within_ss"] == pytest.approx(fit.validation.within_ss)


@pytest.mark.parametrize("method", METHODS)
def test_row_order_units_and_threads_change_nothing(method):
    fit = cluster(NOISE, method, 4, max_clusters=2, n_jobs=1)
    other = cluster(NOISE.iloc[::-1] * [1e-6, 1, 1e6, 3, 7] + 5, method, 4, max_clusters=2, n_jobs=2)
    pd.testing.assert_series_equal(other.labels, fit.labels.iloc[::-1])
    pd.testing.assert_frame_equal(other.coordinates, fit.coordinates.iloc[::-1], atol=1e-6)
    assert fit.clusters["size"].is_monotonic_decreasing


@pytest.mark.parametrize("method", ["howard-harris", "howard-harris-components"])
def test_howard_harris_ends_where_no_transfer_helps_in_any_column_order(method):
    fit = cluster(NOISE, method, 6)
    assert best_transfer(standardized(NOISE), fit.labels) < 1e-9
    assert fit.scree["within_ss"].is_monotonic_decreasing
    assert fit.labels.equals(cluster(NOISE.iloc[:, ::-1], method, 6).labels)


def test_howard_harris_splits_the_widest_cluster_on_its_widest_variable():
    points = np.array([[0, 0], [0, 1], [0, 2], [50, 0], [50, 1], [50, 9], [50, 10]])
    assert cluster(points, n_clusters=3, standardize=False).labels.tolist() == [1, 1, 1, 2, 2, 3, 3]


def test_the_number_of_clusters_is_chosen_and_standardizing_is_stated():
    fit = cluster(TABLE)
    assert (fit.settings["n_clusters"], fit.settings["standardize"]) == (3, True)
    assert "standardized variables" in repr(fit)
    assert "variables as given" in repr(cluster(TABLE, standardize=False))


def test_thresholds():
    options = {"standardize": False, "threshold": 2.2, "centres": ["b", "e"]}
    assert cluster(LINE, "sequential-threshold", **options).labels.tolist() == [1, 1, 1, 1, 2, 2, pd.NA]
    parallel = cluster(LINE, "parallel-threshold", **options)
    assert parallel.labels.tolist() == [1, 1, 1, 2, 2, 2, pd.NA]
    assert "1 object, which got no cluster" in " ".join(repr(parallel).split())
    assert cluster(LINE, "parallel-partitioning", **options).labels.tolist() == [1] * 6 + [2]
    grown = cluster(LINE, "sequential-threshold", standardize=False, threshold=2)
    assert grown.labels.tolist() == [1, 1, 1, 1, 1, 2, 3]


def test_variables_can_be_clustered():
    rng = np.random.default_rng(0)
    values = (np.repeat(rng.normal(size=(200, 2)), 3, axis=1) + 0.4 * rng.normal(size=(200, 6))) * [1, 99, 1, 1, 1, 99]
    fit = cluster(pd.DataFrame(values, columns=list("abcdef")).assign(same=1), "average", by="columns")
    assert fit.labels.to_dict() == dict(zip("abcdef", [1, 1, 1, 2, 2, 2]))
    assert fit.linkage[0, 2] ** 2 == pytest.approx(2 * 199 * (1 - np.triu(np.corrcoef(values.T), 1).max()))


@pytest.mark.parametrize("reduce", ["components", "mds", "ordinal-mds"])
def test_tandem_clusters_the_map(reduce):
    fit = cluster(NOISE, n_clusters=3, reduce=reduce)
    assert fit.validation.within_ss == pytest.approx(within(fit.coordinates, fit.labels))
    pd.testing.assert_frame_equal(fit.description.profiles, NOISE.groupby(fit.labels).mean(), check_column_type=False)


@pytest.mark.parametrize("method", ["howard-harris", "average", "parallel-threshold"])
def test_mixed_tables_and_matrices(method):
    fit = cluster(MIXED, method, 3)
    assert fit.settings["metric"] == "gower"
    assert same_partition(fit.labels, TRUTH)
    assert fit.description.profiles["colour"].tolist() == ["red", "Blue", "green"]
    square = cdist(TABLE, TABLE)
    for matrix in (square, squareform(square), pd.DataFrame(square, TABLE.index[::-1], TABLE.index[::-1])):
        given = cluster(matrix, method, 3)
        assert same_partition(given.labels, TRUTH)
        assert given.validation.dunn == pytest.approx(validate_clusters(TABLE, TRUTH).dunn)


@pytest.mark.parametrize("method", [m for m in METHODS if m not in ("complete", "single", "average")])
def test_a_long_table_is_judged_on_a_stated_sample(method):
    table, truth = blobs(1500 if method == "ward" else 6000)
    fit = cluster(table, method, 3, sample_size=100, max_clusters=2)
    assert same_partition(fit.labels, truth)
    assert "random 100" in " ".join(repr(fit).split())
    assert fit.validation.within_ss == pytest.approx(within(standardized(table), truth))
    assert len(dumps(fit)) < 250 * len(table)


def test_a_long_mixed_table_is_placed_from_landmarks():
    table, truth = blobs(1200)
    assert same_partition(cluster(table.assign(side=np.where(truth, "l", "r")), "kmeans", 3).labels, truth)


def test_the_cophenetic_correlation_of_a_sample():
    table = blobs(400)[0] + np.random.default_rng(0).normal(0, 6, (400, 6))
    fit = cluster(table, "average", 2, standardize=False, sample_size=300)
    exact = scipy.cluster.hierarchy.cophenet(fit.linkage, pdist(table))[0]
    assert fit.cophenetic_correlation == pytest.approx(exact, abs=0.02)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (TABLE, {"method": "k"}, "must be one of"),
        (TABLE, {"n_clusters": 91}, "from 1 to 90"),
        (TABLE.head(2), {}, "three objects"),
        (TABLE * 0, {}, "No variable differs"),
        (np.tile([[0, 1], [1, 3]], (5, 1)), {"n_clusters": 3}, "too few distinct"),
        (np.tile([[0, 1], [1, 3]], (5, 1)), {"n_clusters": 3, "method": "ward"}, "too few distinct"),
        (MIXED, {"metric": "euclidean"}, "column 'colour'"),
        (MIXED, {"test": True}, "Euclidean"),
        (MIXED, {"method": "q-factor"}, "numeric"),
        (TABLE, {"threshold": 1}, "apply only"),
        (TABLE, {"method": "parallel-threshold", "centres": ["r1", "x"]}, "No object is called 'x'"),
        (TABLE, {"reduce": "components", "n_dims": 7}, "n_dims"),
        (np.array([1, 2, np.nan]), {}, "'1' and '2' is missing"),
        (np.array([1.0, 2, 2]), {"metric": "gower"}, "already"),
        (
            pd.DataFrame([["a", None], [None, "a"], ["b", "b"], ["c", "a"]]),
            {"method": "kmeans"},
            "no variable in common",
        ),
        (NOISE.T.corr(), {}, "similarit"),
        (np.arange(30_001)[:, None], {"method": "ward"}, "howard-harris or kmeans"),
    ],
)
def test_bad_input_is_named(data, options, message):
    with pytest.raises(pm.InputError, match=message):
        cluster(data, **options)


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (TABLE.head(20), {"method": "ward", "test": True, "n_draws": 19, "stability": True, "new_members": TABLE}),
        (MIXED.head(20), {"n_clusters": 1}),
        (MIXED.head(20), {"method": "kmeans", "n_clusters": 1}),
        (LINE, {"method": "parallel-threshold", "threshold": 0.3, "n_clusters": 2}),
        (np.array([1.0, 2, 2]), {"method": "single", "n_clusters": 3}),
    ],
)
def test_results_are_saved_and_reopened(data, options, tmp_path):
    fit = cluster(data, **options)
    fit.save(tmp_path)
    assert_same(pm.load(tmp_path), fit)


def test_the_simulated_vehicles_fall_into_their_families_and_kinds(tmp_path):
    file = ROOT / "examples" / "simulated_vehicles.csv"
    done = command("cluster", file, "--max-clusters", 15, "--assign", file, "--out", tmp_path)
    assert "90 objects were put in 12 clusters" in done.output
    found = pd.read_csv(tmp_path / "membership.csv")
    assert same_partition(found["cluster"], found["object"].str.split().str[0])
    assert pd.read_csv(tmp_path / "new_members.csv")["cluster"].equals(found["cluster"])
    assert "flattens after 3, 5 and 12" in (tmp_path / "report.html").read_text("utf-8")


def test_the_vehicle_study_on_real_cars():
    table, cars = pm.read_table(data_file("cars93_numeric.csv")), pm.read_table(data_file("cars93.csv")).frame
    five, twelve = (cluster(table, "howard-harris", k) for k in (5, 12))
    assert five.validation.within_ss < 1.05 * 415.58  # the best of 5,000 k-means starts in R
    assert twelve.validation.within_ss < 1.1 * 241.26
    assert five.scree.loc[5, "within_ss"] == pytest.approx(twelve.scree.loc[5, "within_ss"])
    assert five.labels[cars["Type"] == "Van"].nunique() == 1
    lightest = five.description.profiles["Weight"].idxmin()
    assert five.description.profiles["MPG.city"].idxmax() == lightest
    assert cars["Type"][five.labels == lightest].mode()[0] == "Small"
    assert abs(five.correlations.loc["Weight", "dim1"]) > 0.95
    assert cluster(cars, "kmeans", 5).validation.silhouette > 0.1
