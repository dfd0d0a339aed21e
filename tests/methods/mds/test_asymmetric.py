import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.spatial.distance import cdist

import perceptmap as pm
from tests.support import D, command, data_file


def test_a_planted_current_is_the_drift():
    turns = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    points = np.c_[np.cos(turns), np.sin(turns)]
    symmetric, skew = cdist(points, points), 0.1 * (points[:, :1] - points[:, 0])  # Going east is shorter.
    fit, off = pm.asymmetric_mds(symmetric + skew, level="ratio"), ~np.eye(12, dtype=bool)
    east = pm.fit_vectors(fit.coordinates, points[:, :1]).iloc[0, :2].to_numpy()
    assert fit.stress < 1e-6 and (fit.drift @ east > 0).all()
    assert fit.drift.mean().to_numpy() / np.linalg.norm(fit.drift.mean()) == approx(east, abs=1e-4)
    assert fit.asymmetric_share == approx(skew[off].var() / (symmetric + skew)[off].var())
    assert fit.ranked_share == approx(1) and fit.gains.tolist() == approx(0.1 * points[:, 0])


def test_similarities_give_what_their_dissimilarities_give():
    far = D + np.triu(D) / 5
    a, b = pm.asymmetric_mds(far), pm.asymmetric_mds((10 - far).iloc[::-1])
    assert b.drift.loc[D.index].to_numpy() == approx(a.drift.to_numpy(), abs=1e-4)
    assert b.pairs[["from", "to"]].iloc[0].tolist() == a.pairs[["from", "to"]].iloc[0].tolist() == ["F", "D"]


def test_the_size_of_a_brand_is_not_taken_for_closeness():
    points = np.random.default_rng(0).normal(size=(10, 2))
    sizes = np.geomspace(100, 1000, 10)
    counts = (np.outer(sizes, sizes) * np.exp(-cdist(points, points) / 2)).round()
    found, plain = (pm.asymmetric_mds(counts, counts=c).coordinates for c in (None, False))
    assert pm.procrustes(points, found).disparity < 0.1 < pm.procrustes(points, plain).disparity


def test_a_symmetric_matrix_does_not_drift():
    fit = pm.asymmetric_mds(D)
    assert fit.asymmetric_share == 0 and not fit.drift.any(axis=None) and "nothing drifts" in str(fit)


def test_a_matrix_without_a_diagonal_must_say_what_it_holds():
    with pytest.raises(pm.InputError, match="similarity=True"):
        pm.asymmetric_mds(D.mask(D == 0))


@pytest.mark.parametrize("stayed", [0, 2])
def test_moves_without_those_who_stayed_are_not_taken_for_distances(stayed):
    places = np.array([[0], [0.3], [2], [2.4], [4], [4.2]])
    moves = np.random.default_rng(0).poisson(50 * np.exp(-cdist(places, places)))
    np.fill_diagonal(moves, stayed)
    with pytest.raises(pm.InputError) as asked:
        pm.asymmetric_mds(moves)
    counts, alike, far = (pm.asymmetric_mds(moves, **remedy.options) for remedy in asked.value.remedies)
    assert [fit.settings["similarity"] for fit in (counts, alike, far)] == [True, True, False]
    assert cdist(counts.coordinates, counts.coordinates)[0].argsort()[1] == 1


def test_a_row_that_is_no_object_can_be_left_out(tmp_path):
    pd.concat([D, D.iloc[:1].set_axis(["Other"])]).to_csv(file := tmp_path / "moves.csv")
    assert "--drop Other" in command("asymmetric", file, "--out", tmp_path / "out").output
    assert command("asymmetric", file, "--drop", "Other", "--out", tmp_path / "out").exit_code == 0


def test_short_morse_signals_are_mistaken_for_longer_ones():
    """As Borg and Groenen (2005) found."""
    fit = pm.asymmetric_mds(pd.read_csv(data_file("morse_asymmetric.csv"), index_col=0))
    lengths = pd.DataFrame({"time": [s.count(".") * 2 + s.count("-") * 4 for s in fit.gains.index]}, fit.gains.index)
    longer, drift = pm.fit_vectors(fit.coordinates, lengths).iloc[0, :2], fit.drift.mean()
    assert drift @ longer / np.linalg.norm(drift) > 0.8
