import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from perceptmap import InputError
from perceptmap.methods.pca.analysis import pca
from tests.support import D, P, cases, data_file

ROTATIONS = [None, "varimax", "promax", "oblimin"]


def planted(seed=0, n=200):
    """Three variables for each of two correlated factors."""
    rng = np.random.default_rng(seed)
    factors = rng.multivariate_normal([0, 0], [[1, 0.5], [0.5, 1]], n)
    values = np.repeat(factors, 3, axis=1) + 0.3 * rng.normal(size=(n, 6))
    return pd.DataFrame(values, [f"object {k}" for k in range(n)], list("abcdef"))


@cases("pca")
def test_components_agree_with_prcomp(case):
    table, values = pd.read_csv(data_file(case["data"]), index_col=0), case["values"]
    fit = pca(table, case["params"]["components"])
    signs = np.sign(fit.loadings.sum())
    np.testing.assert_allclose(fit.eigenvalues, values["eigenvalues"], rtol=1e-8)
    np.testing.assert_allclose(fit.loadings * signs, values["loadings"], rtol=1e-8)
    np.testing.assert_allclose(fit.scores * signs, values["scores"], rtol=1e-8)
    np.testing.assert_allclose(fit.communalities, values["communalities"], rtol=1e-8)
    np.testing.assert_allclose(pca(table, matrix="covariance").eigenvalues, values["covariance_eigenvalues"], rtol=1e-8)


@cases("pca")
@pytest.mark.parametrize(
    "name", ["varimax_kaiser", "varimax_raw", "promax_kaiser", "promax_stats", "oblimin_kaiser", "oblimin_raw"]
)
def test_rotations_agree_with_r(case, name):
    table, expected = pd.read_csv(data_file(case["data"]), index_col=0), case["values"][name]
    fit = pca(table, case["params"]["components"], rotation=name.split("_")[0], kaiser="kaiser" in name)
    signs = np.sign(fit.loadings.sum())
    np.testing.assert_allclose(fit.loadings * signs, expected["loadings"], atol=1e-5)
    phi = expected.get("phi", np.eye(len(signs)))
    np.testing.assert_allclose(fit.component_correlations * np.outer(signs, signs), phi, atol=1e-5)


@pytest.mark.parametrize("rotation", ROTATIONS)
@pytest.mark.parametrize("matrix", ["correlation", "covariance"])
def test_the_tables_of_a_fit_describe_its_scores(rotation, matrix):
    table = planted() * [1, 2, 3, 1, 2, 3]
    fit, unrotated = pca(table, matrix=matrix, rotation=rotation), pca(table, matrix=matrix)
    np.testing.assert_allclose(fit.correlations, np.corrcoef(table.T, fit.scores.T)[:6, 6:], atol=1e-10)
    np.testing.assert_allclose(fit.component_correlations, fit.scores.corr(), atol=1e-10)
    np.testing.assert_allclose(fit.scores.var(), 1 if rotation else fit.eigenvalues[:2])
    np.testing.assert_allclose(fit.communalities, unrotated.communalities)
    assert fit.explained.sum() == pytest.approx(fit.eigenvalues[:2].sum() / fit.eigenvalues.sum())
    pd.testing.assert_frame_equal(fit.transform(table.iloc[:5, ::-1]), fit.scores[:5])


@pytest.mark.parametrize("rotation", ["promax", "oblimin"])
def test_oblique_rotations_find_planted_factors(rotation):
    fit = pca(planted(n=2000), rotation=rotation)
    assert np.sort(fit.loadings.abs(), axis=1) == pytest.approx(np.tile([0, 0.97], (6, 1)), abs=0.03)
    assert abs(fit.component_correlations.iloc[0, 1]) == pytest.approx(0.5, abs=0.05)


def test_varimax_leaves_a_symmetric_start():
    loadings = pca(planted()[["a", "d"]], rotation="varimax").loadings
    assert (loadings.abs().max(axis=1) > 0.95).all()


@pytest.mark.parametrize("shape", [(8, 30), (30, 8), (520, 510)])
def test_cross_products_are_the_singular_value_decomposition(shape):
    values = np.random.default_rng(0).normal(1, size=shape)
    left, spread, _ = np.linalg.svd(values, full_matrices=False)
    fit = pca(values, 3, matrix="cross-products")
    np.testing.assert_allclose(fit.eigenvalues[:8], spread[:8] ** 2 / shape[0])
    np.testing.assert_allclose(fit.scores.abs(), np.abs(left * spread)[:, :3], atol=1e-7)


def test_all_components_of_covariances_keep_the_distances():
    np.testing.assert_allclose(pdist(pca(P, matrix="covariance").coordinates), pdist(P))


@given(seed=st.integers(0, 1000), rotation=st.sampled_from(ROTATIONS))
def test_order_and_units_change_nothing(seed, rotation):
    table = planted(seed, 30)
    changed = (table * [1e-6, 1, 1e6, 3, 1, 1] + [0, 1e4, 0, 0, 0, 0]).iloc[::-1, ::-1]
    fit, other = pca(table, rotation=rotation), pca(changed, rotation=rotation)
    np.testing.assert_allclose(other.scores[::-1], fit.scores, atol=1e-5)


def test_signs_of_a_symmetric_table_ignore_row_order():
    rectangle = P[:4]
    fit, other = pca(rectangle, matrix="covariance"), pca(rectangle[::-1], matrix="covariance")
    np.testing.assert_allclose(other.scores[::-1], fit.scores)


def test_a_constant_variable_is_skipped_with_a_note():
    fit = pca(planted().assign(same=0.1))
    pd.testing.assert_frame_equal(fit.loadings, pca(planted()).loadings)
    assert "'same'" in fit.notes[0]


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (P, {"n_dims": 3}, "from 1 to 2"),
        (P, {"n_dims": 0}, "n_dims"),
        (P, {"rotation": "quartimax"}, "rotation must be"),
        (P[:1], {}, "No variable differs"),
        (P.where(P != 6), {"transform": "shares"}, "row 'F', column 'x'"),
        (P.assign(colour="red"), {}, "no numbers in 'colour'"),
        (P.replace(6, "six"), {}, "'six' is not a finite number"),
    ],
)
def test_bad_input_is_named(table, options, message):
    with pytest.raises(InputError, match=message):
        pca(table, **options)


@pytest.mark.parametrize("matrix", ["correlation", "covariance"])
def test_a_given_matrix_has_the_loadings_of_its_table(matrix):
    table = planted() * [1, 2, 3, 1, 2, 3]
    expected, triangle = pca(table, matrix=matrix, rotation="varimax"), table.cov().where(np.tri(6, dtype=bool))
    for given_matrix in (table.cov().iloc[:, ::-1], triangle):
        fit = pca(given_matrix, matrix=matrix, rotation="varimax")
        np.testing.assert_allclose(fit.loadings.abs(), expected.loadings.abs())
        np.testing.assert_allclose(fit.eigenvalues, expected.eigenvalues)
        assert fit.scores.empty
    with pytest.raises(InputError, match="use mds"):
        pca(D)
