import numpy as np
import pandas as pd
import pytest

import perceptmap as pm

TARGETS = {"sex": {"F": 51, "M": 49}, "age": "18-34:30%,35-54:40%,55+:30%"}


def survey(people=400):
    rng = np.random.default_rng(0)
    ratings = {
        f"{brand}_{trait}": rng.integers(1, 6, people)
        for brand in ("Acme", "Bolt", "Cozy")
        for trait in ("fun", "cheap", "modern")
    }
    sex, age = (
        rng.choice(["F", "M"], people, p=[0.7, 0.3]),
        rng.choice(["18-34", "35-54", "55+"], people, p=[0.5, 0.3, 0.2]),
    )
    return pd.DataFrame({"respondent": range(people), "sex": sex, "age": age} | ratings)


def shares(weights, column):
    return (weights.groupby(column.to_numpy()).sum() / weights.sum()).tolist()


def test_the_weighted_sample_meets_every_target_and_keeps_its_odds_ratios():
    frame = survey()
    panel = pm.read_panel(frame, targets=TARGETS)
    assert shares(panel.weights, frame["sex"]) == pytest.approx([0.51, 0.49])
    assert shares(panel.weights, frame["age"]) == pytest.approx([0.3, 0.4, 0.3])
    cells = panel.weights.groupby([frame["sex"].to_numpy(), frame["age"].to_numpy()]).mean().unstack()
    assert np.linalg.matrix_rank(cells, tol=1e-9) == 1
    assert f"effective base of {400**2 / (panel.weights**2).sum():.0f} of 400" in " ".join(panel.notes)


def test_each_wave_meets_the_targets_from_the_files_own_weights():
    frame = survey().assign(wave=np.repeat(["2024 Q1", "2024 Q2"], 200), design=np.tile([1.0, 3.0], 200))
    weights = pm.read_panel(frame, targets={"sex": "F:0.5,M:0.5"}, weight="design", wave="wave").weights
    assert shares(weights[:200], frame["sex"][:200]) == pytest.approx([0.5, 0.5])
    women = weights[:200][frame["sex"][:200].to_numpy() == "F"]
    assert women.max() / women.min() == pytest.approx(3)


def test_a_column_with_targets_is_no_attribute_of_a_panel_or_a_table():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"judge": np.repeat(range(30), 4), "product": [*"ABCD"] * 30, "band": np.repeat([1, 2, 3] * 10, 4)}
    )
    frame[["sweet", "sour", "salty"]] = rng.integers(1, 4, (120, 3))
    assert pm.read_panel(frame, targets={"band": "1:50,2:25,3:25"}).data.columns.tolist() == ["sweet", "sour", "salty"]
    people = frame.drop_duplicates("judge").drop(columns="product").rename(columns={"judge": "respondent"})
    table = pm.read_table(people, targets={"band": "1:50,2:25,3:25"})
    assert "band" not in table.frame and shares(table.weights, people["band"]) == pytest.approx([0.5, 0.25, 0.25])


@pytest.mark.parametrize(
    ("targets", "said"),
    [
        ({"sex": "F:51,M:39"}, "add to 90"),
        ({"age": "18-34:50,35-54:50"}, r"no share for '55\+'"),
        ({"sex": "F:50,M:45,X:5"}, "'X', which no one has"),
        ({"sex": "51,49"}, "as in Female:51"),
        ({"region": "N:50,S:50"}, "region"),
        ({"sex": "F:50,M:50", "copy": "F:20,M:80"}, "cannot all be met"),
    ],
)
def test_targets_that_cannot_hold_are_refused(targets, said):
    with pytest.raises(pm.InputError, match=said):
        pm.read_panel(survey().assign(copy=lambda frame: frame["sex"]), targets=targets)
