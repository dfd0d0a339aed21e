import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform

from perceptmap import InputError
from perceptmap.compute import threads
from perceptmap.methods.proximity import METRICS, dissimilarities, measure
from tests.support import cases, data_file

RNG = np.random.default_rng(0)
AMOUNTS = pd.DataFrame(RNG.poisson(1.5, (30, 7)) + np.eye(30, 7), [f"site {k}" for k in range(30)], list("abcdefg"))
MIXED = pd.DataFrame(
    {
        "price": [1.0, 3, 5, np.nan, 2],
        "colour": ["red", "red", "blue", "green", None],
        "size": pd.Categorical(["S", "L", "M", "L", "S"], ["S", "M", "L"], ordered=True),
        "diet": [True, False, False, True, False],
    },
    index=list("ABCDE"),
)


def read(name):
    return pd.read_csv(data_file(name), index_col=0, keep_default_na=False, na_values=[""])


def agrees(result, expected):
    np.testing.assert_allclose(result.values, expected, rtol=0, atol=1e-10)


@cases("proximities", lambda case: case["id"] == "flower_gower")
def test_gower_agrees_with_daisy(case):
    table, scales = read(case["data"]), {"color": "nominal", "soil": "ordinal", "preference": "ordinal"}
    agrees(dissimilarities(table, "gower", scales=scales), case["values"]["all_binary_symmetric"])
    asymmetric = dissimilarities(table, "gower", scales=scales | {"tubers": "asymmetric"})
    agrees(asymmetric, case["values"]["tubers_asymmetric"])


@cases("proximities", lambda case: case["id"] == "cars93_gower_missing")
def test_gower_with_empty_cells_agrees_with_daisy(case):
    agrees(dissimilarities(read(case["data"])[case["params"]["columns"]][:30], "gower"), case["values"]["gower"])


@cases("proximities", lambda case: case["id"] == "usarrests_distances")
def test_distances_agree_with_r(case):
    table, values = read(case["data"]), case["values"]
    agrees(dissimilarities(table, standardize=True), values["euclidean_standardised"])
    agrees(dissimilarities(table, "components", standardize=True), values["euclidean_standardised"])
    agrees(dissimilarities(table, "manhattan", standardize=True), values["manhattan_standardised"])
    agrees(dissimilarities(table, "mahalanobis"), values["mahalanobis"])


@cases("proximities", lambda case: case["id"] == "varespec_binary")
def test_binary_coefficients_agree_with_vegan(case):
    for metric, similarities in case["values"].items():
        agrees(dissimilarities(read(case["data"]) > 0, metric), 1 - np.array(similarities))


@cases("nmds_envfit")
def test_bray_curtis_agrees_with_vegan(case):
    transform = "sqrt-wisconsin" if "autotransform" in case["id"] else None
    agrees(dissimilarities(read("varespec.csv"), "bray-curtis", transform=transform), case["values"]["bray_curtis"])


@pytest.mark.parametrize(
    "metric", ["euclidean", "sqeuclidean", "cityblock", "canberra", "braycurtis", "cosine", "correlation", "hamming"]
)
def test_weighted_metrics_agree_with_scipy(metric):
    weights = np.arange(1.0, 8)
    agrees(dissimilarities(AMOUNTS, metric), pdist(AMOUNTS, metric))
    agrees(dissimilarities(AMOUNTS, metric, weights=weights), pdist(AMOUNTS, metric, w=weights))


def test_other_scipy_metrics():
    for metric in ["seuclidean", "chebyshev", "jensenshannon", "mahalanobis"]:
        agrees(dissimilarities(AMOUNTS, metric), pdist(AMOUNTS, metric))
    for metric in ["jaccard", "dice", "sokalsneath", "yule"]:
        agrees(dissimilarities(AMOUNTS, metric), pdist(AMOUNTS > 0, metric))
    agrees(dissimilarities(AMOUNTS, "minkowski", p=3), pdist(AMOUNTS, "minkowski", p=3))


def test_q_type_measures_remove_level_and_spread():
    profiles = np.array([[1, 2, 6], [11, 12, 16], [2, 4, 12]])
    agrees(dissimilarities(profiles, "covariance"), [0, 14**0.5, 14**0.5])
    agrees(dissimilarities(profiles, "correlation"), [0, 0, 0])


def test_leading_components_with_and_without_their_eigenvalues():
    left, spread, _ = np.linalg.svd(AMOUNTS - AMOUNTS.mean(), full_matrices=False)
    agrees(dissimilarities(AMOUNTS, "components", n_components=2), pdist((left * spread)[:, :2]))
    agrees(dissimilarities(AMOUNTS, "mahalanobis", n_components=2), pdist(left[:, :2] * 29**0.5))


def test_mahalanobis_ignores_units_and_redundant_variables():
    awkward = AMOUNTS.assign(total=AMOUNTS.sum(axis=1), a=AMOUNTS.a * 1e9)
    agrees(dissimilarities(awkward, "mahalanobis"), pdist(AMOUNTS, "mahalanobis"))


def test_matching_with_and_without_joint_absences():
    pair = [[1, 0, 0, 1, 1, 0], [0, 1, 0, 1, 0, 1]]
    agrees(dissimilarities(pair, "matching"), [1 - 1 / 3])
    agrees(dissimilarities(pair, "jaccard"), [1 - 1 / 5])
    agrees(dissimilarities(np.where(pair, "Yes", "no"), "jaccard"), [1 - 1 / 5])
    agrees(dissimilarities([[0, 0], [0, 0], [1, 0]], "jaccard"), [0, 1, 1])


def test_a_multichotomy_counts_once():
    table = pd.DataFrame({"colour": ["red", "red", "blue", "green"], "diet": [1, 0, 0, 0]})
    agrees(dissimilarities(table, "matching"), [0.5, 1, 1, 0.5, 0.5, 0.5])
    agrees(dissimilarities(table, "jaccard"), [0.5, 1, 1, 1, 1, 1])


@pytest.mark.parametrize("blank", [None, np.nan, "", " "])
def test_gower_on_words_and_blanks(blank):
    agrees(dissimilarities(pd.DataFrame([["red", "S"], ["red", "L"], ["blue", "L"]]), "gower"), [0.5, 1, 0.5])
    rows = [[1, "red", blank], [3, "Red ", "x"], [5, "blue", "y"]]
    for table in (pd.DataFrame(rows), np.array(rows, dtype=object)):
        agrees(dissimilarities(table, "gower"), [0.25, 1, 2.5 / 3])


def test_gower_reads_scales_from_types():
    square = dissimilarities(MIXED, "gower", weights={"diet": 2}).to_frame()
    assert square.loc["A", "C"] == pytest.approx((1 + 1 + 0.5 + 2) / 5)
    assert square.loc["D", "E"] == pytest.approx((1 + 2) / 3)
    nullable = dissimilarities(MIXED.convert_dtypes(), "gower", weights={"diet": 2})
    pd.testing.assert_frame_equal(nullable.to_frame(), square)


def test_a_pair_with_nothing_in_common_is_missing():
    for metric in ("gower", "mixed"):
        result = dissimilarities([[1, np.nan], [np.nan, 1], [2, 2], [3, 5]], metric)
        assert np.isnan(result.values).tolist() == [True] + [False] * 5
        assert "1 of 6" in result.notes[-2]


def test_mixed_is_the_standardized_average_plus_a_constant():
    table = MIXED.fillna({"price": 4, "colour": "blue"})
    parts = [dissimilarities(table[names], "gower").values for names in (["price"], ["size"], ["colour", "diet"])]
    average = np.average([(d - d.mean()) / d.std(ddof=1) for d in parts], axis=0, weights=[1, 1, 2])
    values = dissimilarities(table, "mixed").values
    np.testing.assert_allclose(values - values.mean(), average, atol=1e-12)


@pytest.mark.parametrize("metric", ["euclidean", "mahalanobis", "gower", "mixed"])
def test_a_constant_variable_is_skipped_with_a_note(metric):
    result = dissimilarities(AMOUNTS.assign(same=[0.3, 0.1 + 0.2] * 15), metric, standardize=True)
    agrees(result, dissimilarities(AMOUNTS, metric, standardize=True).values)
    assert "'same'" in result.notes[0]


@pytest.mark.parametrize("metric", METRICS)
@given(seed=st.integers(0, 1000))
def test_any_rows_in_any_order_match_the_whole(metric, seed):
    rows = np.random.default_rng(seed).permutation(30)
    whole, prepared = squareform(dissimilarities(AMOUNTS, metric).values), measure(AMOUNTS.iloc[rows], metric)
    np.testing.assert_allclose(squareform(prepared.within(np.arange(9))), whole[rows[:9]][:, rows[:9]], atol=1e-7)
    across = prepared.between(np.arange(4), np.arange(4, 30))
    np.testing.assert_allclose(across, whole[rows[:4]][:, rows[4:]], atol=1e-7)


def test_blocks_and_threads_change_nothing():
    points = np.random.default_rng(1).normal(size=(1100, 3))
    for n_jobs in (1, 2):
        with threads(n_jobs):
            agrees(dissimilarities(points), pdist(points))
            agrees(dissimilarities(points, "gower"), pdist(points / np.ptp(points, axis=0), "cityblock") / 3)


COUNTS = pd.DataFrame([[5, 1, 2], [0, 0, 0], [1, 6, 2]], list("ABC"), list("xyz"))


@pytest.mark.parametrize(
    ("table", "metric", "options", "message"),
    [
        (COUNTS, "bray-curtis", {}, "Row 'B'"),
        (COUNTS, "euclidean", {"transform": "hellinger"}, "Row 'B'"),
        (COUNTS, "correlation", {}, "Row 'B'"),
        (COUNTS, "dice", {}, "Row 'B'"),
        (COUNTS - 1, "bray-curtis", {}, "Row 'B', column 'x' is -1"),
        (COUNTS, "mahalanobis", {}, "all Mahalanobis distances are equal"),
        (COUNTS / 2, "matching", {}, "'x' holds measurements"),
        (COUNTS, "euclidean", {"weights": {"w": 1}}, "names 'w'"),
        (COUNTS, "euclidean", {"weights": [1, -1, 1]}, "none negative"),
        (COUNTS, "euclidean", {"p": 3}, "only to 'minkowski'"),
        (COUNTS, "nearest", {}, "metric must be one of"),
        (COUNTS * 0, "gower", {}, "No variable differs"),
        (MIXED, "euclidean", {}, "'red' is not a finite number.*gower"),
        (MIXED, "gower", {"scales": {"colour": "ordinal"}}, "'colour' holds words"),
        (MIXED, "gower", {"scales": {"price": "asymmetric"}}, "only 0 and 1"),
        (pd.DataFrame({"price": [*range(20), "12 kg"]}), "gower", {}, "'price' holds numbers, but also '12 kg'"),
        (np.zeros((30_001, 1)), "euclidean", {}, "past the limit"),
    ],
)
def test_bad_input_is_named(table, metric, options, message):
    with pytest.raises(InputError, match=message):
        dissimilarities(table, metric, **options)


@pytest.mark.parametrize("cells", [["12", "14", "15", "19", "lost"], ["1", "2", "2", "3"] * 5 + ["about 2"]])
def test_a_stray_word_does_not_turn_a_quantity_into_categories(cells):
    with pytest.raises(InputError, match=cells[-1]):
        dissimilarities(pd.DataFrame({"size": cells, "rank": range(len(cells))}), "gower")
