"""Items on one scale stay as they are, and profiles speak in the questions' own units."""

import numpy as np
import pandas as pd
import pytest
from pptx import Presentation

import perceptmap as pm
from perceptmap.reporting import view
from tests.support import SHARED

RNG = np.random.default_rng(0)


def whole(*ranges):
    return pd.DataFrame({f"q{k}": RNG.integers(low, high + 1, 200) for k, (low, high) in enumerate(ranges)})


@pytest.mark.parametrize(
    ("frame", "standardized"),
    [
        (whole((1, 7), (1, 7), (5, 7), (3, 5)), False),
        (whole((-2, 2), (-2, 2)), False),
        (whole((0, 1), (0, 1), (4, 4)), False),
        (whole((0, 100), (5, 95)), False),
        (whole((1, 5), (0, 10)), True),
        (whole((0, 1), (1, 5)), True),
        (whole((18, 80), (0, 100)), True),
        (whole((1, 7), (1, 7)) + RNG.random((200, 2)), True),
    ],
)
def test_only_items_on_different_scales_are_standardized(frame, standardized):
    assert pm.cluster(frame, n_clusters=2, max_clusters=2).settings["standardize"] is standardized


def test_a_profile_gives_percentages_and_means_of_respondents(tmp_path):
    frame = pd.DataFrame(
        {
            "online": [1] * 8 + [0] * 11 + [1],
            "spend": [100.0, 140] * 5 + [20.0, 40] * 5,
            "share": [0.2, 0.4] * 10,
            "home": ["flat"] * 9 + ["house"] * 11,
        }
    )
    profiles = pm.describe_clusters(pm.Table(frame, people=True), [1] * 10 + [2] * 10)
    findings = view(profiles).findings
    assert findings[1].startswith("Cluster 1 (10 respondents) is high on “spend” (120 against 75 overall)")
    assert "“online” (80% against 45%)" in findings[1]
    profiles.save(tmp_path, pptx=True)
    shapes = (shape for slide in Presentation(tmp_path / "report.pptx").slides for shape in slide.shapes)
    table = next(shape.table for shape in shapes if shape.has_table)
    assert [[cell.text for cell in row.cells] for row in table.rows][1:] == [
        ["spend", "120", "30", "75"],
        ["home: house", "10%", "100%", "55%"],
        ["home: flat", "90%", "0%", "45%"],
        ["online", "80%", "10%", "45%"],
        ["share", "0.300", "0.300", "0.300"],
    ]
    assert ">80%<" in (tmp_path / "profiles.svg").read_text("utf-8")


def test_weighted_rows_without_names_are_respondents():
    frame = whole((1, 7), (1, 7))
    assert "200 respondents" in repr(pm.cluster(pm.Table(frame, weights=frame["q0"]), n_clusters=2))
    assert "200 objects" in repr(pm.cluster(frame, n_clusters=2))


def test_weighted_ratings_on_one_scale_give_the_known_shares():
    if not (file := SHARED / "cases" / "statistics" / "likert_weighted.csv").exists():
        pytest.skip("the cases are not beside the checkout")
    shares = pm.cluster(pm.read_table(file, weight="weight"), n_clusters=3).clusters["share"]
    np.testing.assert_allclose(shares, [0.435, 0.353, 0.212], atol=5e-4)
