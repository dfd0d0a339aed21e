import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import perceptmap as pm
from tests.support import assert_same

LOADINGS = np.tile([[0.8, 0], [0, 0.7]], (6, 1))


def battery(n=900, seed=0):
    rng = np.random.default_rng(seed)
    noise = rng.normal(size=(n, 12)) * np.sqrt(1 - (LOADINGS**2).sum(axis=1))
    return pd.DataFrame(rng.normal(size=(n, 2)) @ LOADINGS.T + noise).add_prefix("q").rename("R{}".format)


def split(frame):
    """Each third of the people skips a third of the items, so nobody has them all."""
    return frame.mask(np.arange(len(frame))[:, None] % 3 == np.arange(12) // 4)


def covariance(fit):
    return (fit.loadings @ fit.loadings.T).to_numpy()


def test_gaps_that_depend_on_another_item_give_andersons_closed_form():
    """Anderson (1957): the regression among those who were asked, applied to everyone's x."""
    rng = np.random.default_rng(0)
    x = rng.normal(5, 2, 4000)
    y = np.where(x > 4.5, 1 + 0.6 * x + rng.normal(size=4000), np.nan)
    asked = ~np.isnan(y)
    slope, intercept = np.polyfit(x[asked], y[asked], 1)
    residual = np.var(y[asked] - slope * x[asked])
    expected = np.var(x) * np.outer([1, slope], [1, slope]) + np.diag([0, residual])
    fit = pm.pca(pd.DataFrame({"x": x, "y": y}), matrix="covariance")
    assert covariance(fit) == approx(expected, rel=5e-3)
    assert fit.variables["centre"]["y"] == approx(intercept + slope * x.mean(), rel=2e-3)
    restored = fit.scores @ fit.weights.T + fit.variables["centre"]
    assert restored["y"][~asked].to_numpy() == approx(intercept + slope * x[~asked], abs=0.02)


@pytest.mark.parametrize("rotation", [None, "varimax", "oblimin"])
def test_a_split_questionnaire_gives_the_components_of_the_whole(rotation):
    whole, fit = (pm.pca(frame, rotation=rotation) for frame in (battery(), split(battery())))
    assert fit.eigenvalues[:2].tolist() == approx(whole.eigenvalues[:2].tolist(), rel=0.05)
    assert fit.eigenvalues.sum() == approx(12) and fit.communalities.tolist() == approx(whole.communalities, abs=0.08)
    assert pm.procrustes(whole.scores, fit.scores).disparity < 0.12
    assert "smallest base is 600 of 900" in " ".join(fit.notes)


def test_an_item_with_a_low_base_keeps_its_loading(tmp_path):
    frame = battery()
    frame.iloc[80:, 0] = np.nan
    fit = pm.pca(frame)
    assert fit.communalities["q0"] == approx(pm.pca(battery()).communalities["q0"], abs=0.1)
    assert "at least 80 for each variable" in " ".join(str(fit).split())
    fit.save(tmp_path)
    assert_same(pm.load(tmp_path), fit)


def test_a_weight_counts_as_so_many_rows():
    frame = split(battery())
    weights = pd.Series(np.where(frame["q0"] > 0, 3, 1), frame.index)
    repeated = frame.loc[frame.index.repeat(weights)].reset_index(drop=True)
    weighted = covariance(pm.pca(pm.Table(frame, weights=weights)))
    assert weighted == approx(covariance(pm.pca(repeated)), abs=2e-3)
    assert np.abs(weighted - covariance(pm.pca(frame))).max() > 0.03


def test_people_and_items_without_answers_change_nothing():
    frame = battery(50)
    padded = frame.reindex([*frame.index, "none", "constant only"]).assign(empty=np.nan)
    padded["same"], padded["rare"] = np.where(padded.index == "none", np.nan, 3), pd.Series([1, 2, 4], frame.index[:3])
    fit = pm.pca(pm.Table(padded, people=True))
    pd.testing.assert_frame_equal(fit.scores, pm.pca(frame).scores)
    assert all(said in " ".join(fit.notes) for said in ("'empty'", "'same'", "5 answers: 'rare'", "2 rows"))


@settings(max_examples=15)
@given(st.integers(0, 1000))
def test_order_and_units_do_not_matter(seed):
    rng, frame = np.random.default_rng(seed), battery(60, seed)
    frame = frame.mask(rng.random(frame.shape) < 0.15)
    other = (frame * 10.0 ** rng.integers(-3, 4, 12) + 7).sample(frac=1, random_state=seed).iloc[:, ::-1]
    assert pm.pca(other).scores.loc[frame.index].to_numpy() == approx(pm.pca(frame).scores.to_numpy(), abs=1e-3)


def test_items_that_nobody_has_together():
    forms = np.arange(900)[:, None] % 2 == np.arange(12) // 6
    with pytest.raises(pm.InputError, match="Analyse them apart"):
        pm.pca(battery().mask(forms))
    forms[:, [0, 1, 6, 7]] = False
    assert "only through the other variables" in " ".join(pm.pca(battery().mask(forms)).notes)


def test_clusters_are_found_where_some_people_share_no_item():
    groups = np.arange(300) // 100
    frame = split(battery(300) * 0.5 + 3 * np.eye(3)[groups][:, np.arange(12) % 3]).assign(same=1.0, empty=np.nan)
    frame.iloc[0, :12], frame.iloc[1, 1:12], frame.iloc[2, :] = np.nan, np.nan, np.nan
    fit = pm.cluster(frame)
    assert len(fit.labels) == 298 and len(fit.clusters) == 3
    assert (pd.crosstab(groups[3:], fit.labels.iloc[1:].to_numpy()) > 0).sum(axis=None) == 3
    assert fit.description.means["q0"].tolist() == approx(frame["q0"].groupby(fit.labels).mean().tolist())
    with pytest.raises(pm.InputError, match="needs every cell"):
        pm.cluster(frame, test=True)


def test_unfolding_skips_an_item_that_nobody_was_asked():
    frame = split(battery(30))
    padded = frame.reindex([*frame.index, "none"]).assign(empty=np.nan)
    assert_same(*(pm.vector_model(table, prefer="high").coordinates for table in (padded, frame)))
