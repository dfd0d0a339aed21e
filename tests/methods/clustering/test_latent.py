"""Latent classes, against published values, scikit-learn, a general optimizer and planted classes."""

import itertools

import numpy as np
import pandas as pd
import pytest
import scipy
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

import perceptmap as pm
from perceptmap.methods.clustering.latent.items import variance_floor
from perceptmap.reporting import view
from tests.methods.clustering.planted import blobs, survey
from tests.support import assert_same, command

KINDS = {"tick": 4, "category": 3, "rating": 3, "quantity": 2}
MIXED, TRUTH = survey(400, 3, KINDS, missing=0.1, contrast=1.3)


@pytest.fixture(scope="module")
def fit():
    return pm.cluster(MIXED)


def said(result):
    return " ".join(view(result).findings)


def test_stouffer_and_tobys_dilemmas_give_the_published_classes():
    counts = [42, 23, 6, 25, 6, 24, 7, 38, 1, 4, 1, 6, 2, 9, 2, 20]
    patterns = np.array([*itertools.product((1, 0), repeat=4)])
    model = pm.cluster(patterns.repeat(counts, axis=0), "latent-class").latent
    assert (model.log_likelihood, model.n_parameters, model.bic) == pytest.approx((-504.468, 9, 1057.313), abs=2e-3)
    np.testing.assert_allclose(model.shares, [0.721, 0.279], atol=2e-3)
    np.testing.assert_allclose(model.means[1], [0.714, 0.330, 0.354, 0.132], atol=2e-3)


def test_quantities_give_a_mixture_of_normals():
    frame = survey(300, 3, {"quantity": 4}, contrast=1.5)[0] * [1, 1e3, 1e-1, 1]
    ours = pm.cluster(frame, "latent-class", 3)
    peer = GaussianMixture(3, covariance_type="diag", n_init=5, tol=1e-10, reg_covar=0, random_state=0).fit(frame)
    assert ours.latent.bic == pytest.approx(peer.bic(frame), abs=1e-3)
    np.testing.assert_allclose(np.sort(ours.probabilities), np.sort(peer.predict_proba(frame)), atol=1e-3)


def test_weighted_ratings_with_gaps_reach_the_optimum_of_their_likelihood():
    frame = survey(200, 2, {"rating": 3}, missing=0.1)[0].dropna(how="all").clip(2, 4)
    weights = pd.Series(np.random.default_rng(0).uniform(0.5, 1.5, len(frame)), frame.index)
    weights /= weights.mean()
    chosen = frame.to_numpy()[..., None] == [2, 3, 4]

    def cost(x):
        logits = np.pad(x[1:7].reshape(3, 2), ((0, 0), (1, 0))) + np.multiply.outer([0 * x[7:], x[7:]], [0, 1, 2])
        joint = np.einsum("njp,kjp->nk", chosen, scipy.special.log_softmax(logits, axis=2))
        return -weights @ scipy.special.logsumexp(joint + scipy.special.log_softmax([0, x[0]]), axis=1)

    best = scipy.optimize.minimize(cost, np.r_[np.zeros(7), 1, 1, -1]).fun
    model = pm.cluster(pm.Table(frame, weights=5 * weights), n_clusters=2).latent
    assert (model.log_likelihood, model.n_parameters) == pytest.approx((-best, 10), abs=5e-3)
    effective = weights.sum() ** 2 / (weights**2).sum()
    assert model.bic == pytest.approx(2 * best * effective / len(frame) + 10 * np.log(effective), abs=1e-2)


def test_a_mixed_survey_gets_its_planted_classes_by_default(fit):
    assert (fit.settings["method"], fit.settings["chosen_by"], len(fit.clusters)) == ("latent-class", "bic", 3)
    assert fit.scree.index.tolist() == [1, 2, 3, 4, 5]
    assert fit.latent.kinds.value_counts().to_dict() == KINDS
    assert adjusted_rand_score(TRUTH, fit.labels) > 0.85
    assert fit.clusters["share"].is_monotonic_decreasing
    assert "no proof of gaps" in said(fit)


def test_assign_gives_the_studys_own_probabilities_also_when_reopened(fit, tmp_path):
    fit.save(tmp_path, figures="")
    assert_same(again := pm.load(tmp_path), fit)
    assigned = again.assign(MIXED.iloc[::-1, ::-1]).loc[MIXED.index]
    assert assigned["cluster"].equals(fit.labels)
    np.testing.assert_allclose(assigned["probability"], fit.probabilities.max(axis=1))
    np.testing.assert_allclose(pd.read_csv(tmp_path / "probabilities.csv", index_col=0), fit.probabilities)
    np.testing.assert_allclose(fit.latent.probabilities(MIXED[:1].mask(MIXED[:1].notna())), [fit.latent.shares])
    with pytest.raises(pm.InputError, match="no answer to 'category0' is one of the study's"):
        fit.assign(MIXED.assign(category0=1))


def test_row_order_units_and_threads_change_nothing(fit):
    other = pm.cluster(MIXED[::-1].assign(quantity0=MIXED["quantity0"] * 1e6, rating0=MIXED["rating0"] - 3), n_jobs=1)
    pd.testing.assert_frame_equal(other.probabilities[::-1], fit.probabilities, atol=1e-4)


@pytest.mark.parametrize("spread", [0, 1])
def test_unrelated_answers_are_one_class_however_unequal_the_weights(spread):
    frame = survey(400, 1, {"tick": 8, "category": 2})[0]
    table = pm.Table(frame, weights=pd.Series(np.random.default_rng(0).lognormal(0, spread, 400), frame.index))
    assert "one has the best BIC" in said(pm.cluster(table))
    assert "may not be real" in said(pm.cluster(table, n_clusters=2))


def test_a_search_that_ends_too_soon_says_so_first():
    assert said(pm.cluster(MIXED, max_clusters=2)).startswith("BIC was still falling")


def test_codes_in_no_order_are_fitted_as_categories():
    rng, truth = np.random.default_rng(0), np.arange(200) % 2
    codes = np.where(truth[:, None], rng.choice([1, 3], (200, 6)), rng.choice([1, 2, 2, 2, 2, 2, 2, 3], (200, 6)))
    found = pm.cluster(codes, "latent-class", 2)
    assert adjusted_rand_score(truth, found.labels) > 0.95
    assert "without their order" in found.notes[0]
    assert found.assign(codes.astype(float))["cluster"].equals(found.labels)


@pytest.mark.parametrize(
    ("frame", "options", "method"),
    [
        (MIXED.filter(like="category").dropna(), {}, "latent-class"),
        (MIXED.filter(like="rating"), {}, "latent-class"),
        (MIXED.filter(like="rating").dropna(), {}, "kmeans"),
        (MIXED.filter(like="rating").dropna(), {"scales": {"rating0": "nominal"}}, "latent-class"),
        (blobs()[0].mask(np.eye(90, 6, dtype=bool)), {}, "kmeans"),
        (MIXED, {"metric": "gower"}, "kmeans"),
    ],
)
def test_the_default_method(frame, options, method):
    assert pm.cluster(frame[:60], n_clusters=2, **options).settings["method"] == method


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (MIXED, {"test": True}, "test does not apply to latent classes"),
        (MIXED, {"scales": {"x": "nominal"}}, "names 'x'"),
        (MIXED, {"scales": {"category0": "ordinal"}}, "no known order"),
        (MIXED.assign(age=["n/a", *range(399)]), {}, "holds numbers, but also 'n/a'"),
        (np.array([1.0, 2, 2]), {}, "these are dissimilarities"),
        (np.tile([[0, 1], [1, 3]], (5, 1)), {"n_clusters": 3}, "too few distinct"),
    ],
)
def test_bad_input_is_named(data, options, message):
    with pytest.raises(pm.InputError, match=message):
        pm.cluster(data, "latent-class", **options)


def test_names_are_skipped_and_spellings_are_one_category(fit):
    untidy = MIXED["category0"].fillna(" ").mask(lambda cells: (cells == "a") & (np.arange(400) % 9 == 0), " A")
    other = pm.cluster(MIXED.assign(name=MIXED.index, category0=untidy), n_clusters=3)
    assert other.latent.log_likelihood == pytest.approx(fit.latent.log_likelihood)
    assert "too few share one: 'name'" in other.notes[0]


def test_a_heap_of_zeros_or_a_lone_value_is_no_spike():
    spend = np.r_[np.zeros(70), np.linspace(1, 60, 29), 1e4]
    assert variance_floor(spend) == pytest.approx(np.sort(spend)[85] ** 2 / 12)
    assert variance_floor(np.arange(100.0)) == pytest.approx(25 / 12)


def test_the_model_holds_nothing_that_fewer_than_five_people_said():
    few = np.flatnonzero(TRUTH == 0)[:2]
    classes = pm.cluster(MIXED, n_clusters=3)
    may_be_first = classes.probabilities[classes.labels[TRUTH == 0].mode()[0]] > 0.02
    income = np.where((TRUTH == 0) | may_be_first, np.nan, np.random.default_rng(0).normal(50, 5, 400))
    income[few] = 61, 63
    frame = MIXED.assign(income=income, job=["judge", *["clerk", "cook", "nurse"] * 133])
    frame.iloc[-1, frame.columns.get_indexer(["quantity0", "quantity1"])] = 900
    found = pm.cluster(pm.Table(frame, people=True), n_clusters=4)
    assert found.latent.means.loc["income"].max() < 52
    assert "judge" not in found.latent.levels["job"]
    assert found.labels.isna().tolist()[-2:] == found.probabilities[1].isna().tolist()[-2:] == [False, True]
    assert found.latent.means.shape[1] == 3


def test_the_command_fits_weights_backgrounds_and_new_rows(tmp_path):
    extra = {"weight": np.where(TRUTH == 2, 2.0, 0.6), "region": np.array(["north", "south", "east"])[TRUTH]}
    answers = MIXED.fillna({"rating0": 6}).assign(**extra)
    answers.rename_axis("respondent").to_csv(file := tmp_path / "survey.csv")
    options = "--weight", "weight", "--groups", "region", "--assign", file, "--method", "latent-class"
    done = command(
        "cluster",
        file,
        *options,
        "--question",
        "tick,rating",
        "--reverse",
        "rating1",
        "--missing",
        6,
        "--out",
        tmp_path / "out",
    )
    assert "respondents were put in 3 clusters" in done.output
    members, new = (
        pd.read_csv(tmp_path / "out" / f"{name}.csv", index_col=0) for name in ("membership", "new_members")
    )
    np.testing.assert_allclose(new, members)
    assert (members["cluster"][TRUTH == 2] == 1).mean() > 0.8


def test_bic_divides_a_continuum_and_the_report_claims_no_gap():
    rng = np.random.default_rng(0)
    found = pm.cluster(rng.normal(size=(300, 1)) + rng.normal(size=(300, 8)) > 0, "latent-class")
    assert len(found.clusters) > 1
    assert "no proof of gaps" in said(found)


@settings(max_examples=8, deadline=None, derandomize=True)
@given(st.integers(8, 40), st.lists(st.sampled_from([*KINDS]), min_size=1, unique=True), st.floats(0, 0.4))
def test_any_small_survey_has_one_likelihood_and_one_rule(n, kinds, missing):
    frame = survey(n, 2, dict.fromkeys(kinds, 3), missing)[0].dropna(how="all")
    found = pm.cluster(frame, "latent-class", 2, n_starts=3)
    assert found.scree["log_likelihood"].is_monotonic_increasing
    np.testing.assert_allclose(found.latent.probabilities(frame), found.probabilities, atol=1e-9)
