"""Blank, zero and not asked are told apart in every wave."""

import numpy as np
import pandas as pd
import pytest

import perceptmap as pm

BRANDS, N = ["Acme", "Bolt", "Core", "Dyna"], 80


def wave(share=0.3, names=("aware", "modern", "cheap")):
    ticks = np.random.default_rng(0).random((N, len(BRANDS) * len(names))) < share
    return pd.DataFrame(ticks.astype(float), columns=[f"{brand}_{name}" for brand in BRANDS for name in names])


def tracker(*waves):
    frame = pd.concat([own.assign(wave=k) for k, own in enumerate(waves, 1)], ignore_index=True)
    return frame.rename_axis("id").reset_index()


def means(panel):
    data = panel.data.assign(wave=panel.waves["wave"].reindex(panel.data.index.get_level_values(0)).to_numpy())
    return [own.drop(columns="wave").groupby("object").mean() for _, own in data.groupby("wave", observed=True)]


@pytest.mark.parametrize("share", [0.05, 0.3])
def test_a_change_of_export_is_no_movement(share):
    zeros, blanks = wave(share), wave(share).replace(0, np.nan)
    first, second = means(pm.read_panel(tracker(zeros, blanks)))
    pd.testing.assert_frame_equal(first, second)
    assert first.loc["Acme", "aware"] == zeros["Acme_aware"].mean()
    pooled = pm.read_panel(tracker(zeros, blanks), wave="none").data.groupby("object").mean()
    pd.testing.assert_frame_equal(pooled, first)
    pd.testing.assert_frame_equal(
        pm.read_panel(blanks.rename_axis("id")).data, pm.read_panel(zeros.rename_axis("id")).data
    )


def test_a_tick_that_only_the_aware_were_asked_keeps_its_base():
    zeros = wave(0.5)
    for brand in BRANDS:
        zeros[f"{brand}_cheap"] = zeros[f"{brand}_cheap"].where(zeros[f"{brand}_aware"] == 1)
    first, second = means(pm.read_panel(tracker(zeros, zeros.replace(0, np.nan))))
    pd.testing.assert_frame_equal(first, second)
    assert second.loc["Bolt", "cheap"] == zeros["Bolt_cheap"].mean()


def test_a_new_statement_was_not_asked_before():
    later = wave(names=("aware", "modern", "cheap", "green")).replace(0, np.nan)
    panel = pm.read_panel(frame := tracker(later.drop(columns=later.filter(like="green").columns), later))
    assert [own["green"].isna().all() for own in means(panel)] == [True, False]
    assert not pm.track(pm.read_panel(frame)).moves["moved"].any()


def test_many_with_no_tick_beside_none_with_one_were_not_asked():
    blanks = wave(0.6).replace(0, np.nan)
    blanks.iloc[:30] = np.nan
    assert len(pm.read_panel(blanks.rename_axis("id")).judges) == 50
