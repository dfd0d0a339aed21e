from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import approx_fprime, isotonic_regression
from scipy.spatial import procrustes
from scipy.spatial.distance import cdist
from scipy.stats import spearmanr

from perceptmap import InputError
from perceptmap.methods.liking.unfolding import unfold, vector_model
from perceptmap.methods.liking.unfolding.kernels import evaluate, new_workspace
from perceptmap.methods.liking.unfolding.search import Model, prepare
from tests.support import ROOT, assert_same, cases, data_file


def planted(n=40, m=12, noise=0.0, seed=0):
    rng = np.random.default_rng(seed)
    judges, objects = rng.normal(size=(n, 2)), rng.normal(size=(m, 2))
    table = cdist(judges, objects) + noise * rng.normal(size=(n, m))
    return judges, objects, pd.DataFrame(table, [f"J{k}" for k in range(n)], [f"item {k}" for k in range(m)])


def with_blanks(table, share=0.25):
    return table.mask(np.random.default_rng(1).random(table.shape) < share)


RANKS = planted(noise=0.2)[2].rank(axis=1)


@cases("unfolding")
def test_breakfast_is_fitted_as_well_as_by_smacof(case):
    table, peer = pd.read_csv(data_file(case["data"]), index_col=0), case["values"]
    _, level, conditionality = case["id"].split("_")
    fit = unfold(table, level=level, conditionality=conditionality)
    d = cdist(fit.ideal_points, fit.coordinates)
    assert fit.converged
    assert not fit.degenerate
    assert fit.stress <= peer["stress1"] + 1e-6
    assert np.mean([spearmanr(*pair)[0] for pair in zip(table.to_numpy(), d)]) >= peer["mean_spearman"] - 1e-3
    assert np.median(d.std(axis=1) / d.mean(axis=1)) > 0.3
    if level == "ratio":
        assert fit.stress == pytest.approx(
            np.sqrt(1 - np.sum(table.to_numpy() * d) ** 2 / np.sum(table.to_numpy() ** 2) / np.sum(d**2))
        )
        assert procrustes(peer["items"], fit.coordinates)[2] < 1e-4


@pytest.mark.parametrize("level", ["ordinal", "interval", "ratio"])
@pytest.mark.parametrize("by_row", [True, False])
@pytest.mark.parametrize("break_ties", [True, False])
def test_the_gradient_is_that_of_the_loss(level, by_row, break_ties):
    values = with_blanks(planted(6, 9)[2].round() + 1, 0.15).to_numpy()
    problem, points = prepare(values, Model(level, by_row, break_ties, 0.4)), np.random.default_rng(2).normal(size=30)
    work, gradient = new_workspace(problem), np.empty(30)
    expected = approx_fprime(points, lambda x: evaluate(problem, work, 6, x, gradient), 1e-7)
    evaluate(problem, work, 6, points, gradient)
    np.testing.assert_allclose(gradient, expected, atol=1e-6)


def test_exact_distances_come_back_in_their_units_even_where_blank():
    table = 1e-6 * planted()[2]
    fit = unfold(with_blanks(table), prefer="low", level="ratio", conditionality="unconditional")
    np.testing.assert_allclose(cdist(fit.ideal_points, fit.coordinates), table, atol=1e-10)


@pytest.mark.parametrize("n", [60, 500])
def test_noisy_ranks_recover_the_planted_map(n):
    judges, objects, table = planted(n, noise=0.25)
    fit = unfold(table.rank(axis=1))
    assert procrustes(objects, fit.coordinates)[2] < 0.06
    assert procrustes(np.vstack([judges, objects]), np.vstack([fit.ideal_points, fit.coordinates]))[2] < 0.15
    assert fit.judges["spearman"].mean() > 0.9


def test_stress_and_correlations_are_those_of_the_returned_points():
    ratings = with_blanks((7 - 2 * planted(noise=0.3)[2]).round())
    fit = unfold(ratings, prefer="high")
    d, errors, squares, agreement = cdist(fit.ideal_points, fit.coordinates), 0, 0, []
    for answers, distances in zip(ratings.to_numpy(), d):
        answers, distances = answers[~np.isnan(answers)], distances[~np.isnan(answers)]
        ordered = distances[np.lexsort((distances, -answers))]
        errors, squares = errors + np.sum((ordered - isotonic_regression(ordered).x) ** 2), squares + ordered @ ordered
        agreement.append(spearmanr(-answers, distances)[0])
    assert fit.stress == pytest.approx(np.sqrt(errors / squares))
    np.testing.assert_allclose(fit.judges["spearman"], agreement)


def test_without_the_penalty_the_collapse_is_diagnosed():
    random = pd.DataFrame(np.random.default_rng(0).random((30, 8))).rank(axis=1)
    assert not unfold(random).degenerate
    collapsed = unfold(random, penalty=0)
    assert collapsed.degenerate
    assert "Do not use this map" in repr(collapsed)


@pytest.mark.parametrize("method", [unfold, vector_model])
def test_order_direction_and_units_change_nothing(method):
    fit, other = method(RANKS), method(1e6 * (13 - RANKS.iloc[::-1, ::-1]), prefer="high")
    pd.testing.assert_frame_equal(other.coordinates[::-1], fit.coordinates)
    pd.testing.assert_frame_equal(other.judges[::-1], fit.judges)


def test_threads_and_rounding_error_change_nothing():
    assert_same(unfold(RANKS, n_jobs=1), unfold(RANKS, n_jobs=2))
    tied = (RANKS // 3 + 1) / 10
    jittered = tied * (1 + 1e-15 * np.random.default_rng(0).normal(size=tied.shape))
    assert_same(*(replace(unfold(table, prefer="low"), preferences=None) for table in (tied, jittered)))


def test_a_close_fit_to_few_answers_is_not_praised():
    assert "only 4 answers" in repr(unfold(RANKS.where(RANKS <= 4), prefer="low"))


def test_ranks_are_recognised_with_ties_and_blanks():
    for table in (with_blanks(RANKS), (RANKS // 2).rank(axis=1), (RANKS // 2).rank(axis=1, method="min")):
        assert vector_model(table).settings["prefer"] == "low"


@pytest.mark.parametrize("method", [unfold, vector_model])
def test_judges_without_preferences_are_set_aside_by_name(method):
    table = RANKS.copy()
    table.loc["flat"], table.loc["absent"], table.loc["brief"] = 4, np.nan, [1, 2] + [np.nan] * 10
    fit = method(table)
    pd.testing.assert_frame_equal(fit.coordinates, method(RANKS).coordinates)
    assert "'absent' and 'brief'" in fit.notes[0]
    assert "'flat'" in fit.notes[1]


@pytest.mark.parametrize("share", [0, 0.25])
def test_the_vector_model_reproduces_linear_preferences(share):
    directions, objects, _ = planted()
    liking = pd.DataFrame(directions @ objects.T + np.arange(40)[:, None])
    fit = vector_model(with_blanks(liking, share), prefer="high")
    assert fit.converged
    assert fit.explained.sum() == pytest.approx(1)
    modelled = fit.vectors.to_numpy() @ fit.coordinates.to_numpy().T
    np.testing.assert_allclose(np.diag(np.corrcoef(modelled, liking), 40), 1, atol=1e-6)


def test_the_vector_model_is_the_components_of_the_judges():
    eigenvalues = np.linalg.eigvalsh(RANKS.T.corr())[::-1]
    np.testing.assert_allclose(vector_model(RANKS, 3).explained, eigenvalues[:3] / 40)


APART = RANKS.mask(np.not_equal.outer(np.arange(40) < 20, np.arange(12) < 4))


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (RANKS // 3, {}, "prefer='high'"),
        (RANKS.where(RANKS <= 5), {}, "ranked only some"),
        (RANKS.T, {}, "Judges must be in rows"),
        (APART, {}, "No judge compared 'item 0'"),
        (RANKS[:2], {}, "needs 3 judges"),
        (RANKS.iloc[:, :2], {}, "at least 3 objects"),
        (RANKS * np.nan, {}, "needs 3 judges"),
        (RANKS, {"prefer": "high", "level": "ratio"}, "interval or ordinal"),
        (RANKS - 2, {"prefer": "low", "level": "ratio"}, "Row 'J0'.* is -1"),
        (RANKS, {"penalty": 2}, "from 0 to 1"),
        (RANKS, {"n_dims": 12}, "from 1 to 11"),
    ],
)
def test_bad_input_is_named(table, options, message):
    with pytest.raises(InputError, match=message):
        unfold(table, **options)


@pytest.mark.parametrize("model", [unfold, vector_model])
def test_a_fit_stands_beside_that_of_shuffled_answers(model):
    rng = np.random.default_rng(0)
    ranks = pd.read_csv(ROOT / "examples" / "simulated_drink_ranks.csv", index_col=0)[:60]
    gaps = rng.random(ranks.shape) < 0.1
    tables = [ranks, *(ranks * 0 + rng.permuted(ranks, axis=1) for _ in range(8))]
    real, noise, *more = (model(table.mask(gaps), prefer="low") for table in tables)
    chance = np.mean([fit.judges["spearman"].mean() for fit in (noise, *more)])
    assert real.shuffled.loc["spearman", "p"] <= 0.05 < noise.shuffled.loc["spearman", "p"]
    assert real.shuffled.loc["spearman", "shuffled"] == pytest.approx(chance, abs=0.02)
    assert real.shuffled.loc["favourite_recovered", "observed"] == real.judges["favourite_recovered"].mean()
    assert "Do not rely" in repr(noise)
    assert "Do not rely" not in repr(real)
    assert "on shuffled data" in " ".join(repr(real).split())
