"""A statement that was not asked is no answer, and so no movement."""

import numpy as np
import pandas as pd
import pytest

import perceptmap as pm
from perceptmap.reporting import view
from tests.support import assert_same

OBJECTS, STATEMENTS = [*"ABCDEF"], ["fun", "old", "dear", "safe", "kind", "cool", "bold", "slow"]


def answers(kind, seed=0, n=150, lift=0.0):
    rates = np.random.default_rng(9).uniform(0.1, 0.7, (6, 8))
    rates[1, 3] += lift
    cube = np.random.default_rng(seed).binomial(1 if kind == "checks" else 6, rates, (n, 6, 8))
    index = pd.MultiIndex.from_product([[f"{seed}-{j}" for j in range(n)], OBJECTS], names=["judge", "object"])
    return pd.DataFrame(1.0 * cube.reshape(-1, 8), index, STATEMENTS)


def without(frame, statements, objects=OBJECTS):
    frame = frame.copy()
    frame.loc[frame.index.isin(objects, "object"), statements] = np.nan
    return frame


def one_file(kind, *frames):
    rows = pd.concat(frame.rename(f"W{k} {{}}".format, level="judge") for k, frame in enumerate(frames, 1))
    who = pd.DataFrame(map(str.split, judges := rows.index.unique("judge")), judges, ["wave", "respondent"])
    return pm.Panel(kind, rows, waves=who)


GAPS = {"one": (["fun"], OBJECTS), "most": (STATEMENTS[:5], OBJECTS), "of one object": (["fun", "old"], ["B"])}


@pytest.mark.parametrize(("kind", "model"), [("checks", "auto"), ("ratings", "auto"), ("ratings", "statis")])
@pytest.mark.parametrize("gap", GAPS)
@pytest.mark.parametrize("lacking", [0, 1])
def test_the_same_answers_to_other_statements_are_no_move(kind, model, gap, lacking):
    frames = [answers(kind), answers(kind)]
    frames[lacking] = without(frames[lacking], *GAPS[gap])
    files = [pm.Panel(kind, frame.dropna(axis=1, how="all")) for frame in frames]
    study = pm.analyze_panel(one_file(kind, *frames), model=model, n_boot=0, segments=1)
    studies = [pm.analyze_panel(panel, model=model, n_boot=0, segments=1) for panel in files]
    for found in (study.tracking, pm.track(files, model=model), pm.compare(*studies)):
        np.testing.assert_allclose(found.moves["distance"], 0, atol=1e-6)
        np.testing.assert_allclose(found.contrasts.objects["size"], 0, atol=1e-6)
        assert found.moves["moved"].tolist() == [False] * 6
        assert "'fun'" in " ".join(found.notes)
    whose = " of 'B'" if gap == "of one object" else ""
    assert f"'fun'{whose} (not in 'W{lacking + 1}')" in " ".join(str(study).split())


@pytest.mark.parametrize("kind", ["checks", "ratings"])
def test_a_real_move_is_found_beside_a_change_of_statements(kind):
    new = without(answers(kind, 1, 400, lift=0.3), ["fun", "old"], ["C"])
    found = pm.track(one_file(kind, without(answers(kind, n=400), STATEMENTS[5:]), new))
    assert found.moves.index[found.moves["moved"]].tolist() == ["B"]
    assert found.contrasts.attributes["attribute"].tolist() == ["safe"]


def test_waves_on_other_scales_are_compared_on_what_both_asked():
    old = answers("ratings")
    found = pm.track([pm.Panel("ratings", old), pm.Panel("ratings", 10 * old[STATEMENTS[3:]])])
    assert "same scale" in " ".join(found.notes) and not found.moves["moved"].any()
    np.testing.assert_allclose(found.moves["distance"], 0, atol=1e-6)


def test_waves_with_no_statement_in_common_are_not_tested(tmp_path):
    old = answers("checks")
    found = pm.track([pm.Panel("checks", old[STATEMENTS[:4]]), pm.Panel("checks", old[STATEMENTS[4:]])])
    assert found.moves["moved"].isna().all() and "asked different things" in str(found)
    assert "largest moves" not in str(found)
    found.save(tmp_path)
    assert_same(pm.load(tmp_path), found)


def test_a_tick_that_was_not_asked_is_not_a_weakness_on_the_map():
    """B has the average profile, so it lies at the centre, whatever was asked of it."""
    rates = np.array([[8, 2, 5, 3], [4, 4, 4, 4], [2, 7, 3, 4], [2, 3, 4, 5]])
    cube = 1.0 * (np.arange(10)[:, None, None] < rates)
    cube[:, 1, 0] = np.nan
    study = pm.analyze_panel(pm.Panel.from_array(cube, "checks"), n_boot=0, segments=1)
    np.testing.assert_allclose(study.overall.coordinates.loc[1], 0, atol=1e-9)


@pytest.mark.parametrize("kind", ["checks", "ratings"])
@pytest.mark.parametrize("asked", [2, 8, 40])
def test_a_statement_that_only_some_were_asked_raises_no_false_alarms(kind, asked):
    alarms = 0
    for seed in range(0, 60, 2):
        old, new = answers(kind, seed), answers(kind, seed + 1)
        new.iloc[6 * asked :, :2] = np.nan
        found = pm.track([pm.Panel(kind, old), pm.Panel(kind, new)], screen=False)
        alarms += found.moves["moved"].any() or (found.contrasts.shifts["p_adjusted"] <= 0.05).any()
    assert alarms <= 4  # More has a chance of 2% at the level of 5%.


def test_ticks_and_ratings_that_few_were_asked_can_share_a_panel():
    def mixed(seed):
        ticks, ratings = answers("checks", seed), answers("ratings", seed)
        return ticks[["fun", "old"]].join(ratings[["dear", "safe"]].where(ticks["fun"] == 1, axis=0))

    study = pm.analyze_panel(one_file("ratings", mixed(0), mixed(1), mixed(2)), n_boot=20)
    assert not study.tracking.moves["moved"].any() and list(view(study).sections)
