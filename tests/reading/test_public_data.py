import numpy as np
import pandas as pd
import pytest

from perceptmap import inspect, read_dissimilarities, read_panel, read_table
from perceptmap.reading import read_similarities
from tests.reading.forms import read_any, read_matrix_or_table
from tests.support import data_file

PANELS = {
    "ratings": "sensochoc perfume_ratings perfume_liking cheese_jar rata_chocolate",
    "checks": "strawberries_cata",
    "coordinates": "smoothies_napping wines_napping gorilla_female",
    "sorting": "perfume_sorting chocolate_sorting",
    "dissimilarities": "helm perception",
}
TABLES = "kinship_scales breakfast hedochoc cars93 cars93_numeric usarrests flower varespec varechem smoke"


def plainly(name):
    path = data_file(f"{name}.csv")
    return path, pd.read_csv(path, keep_default_na=False, na_values=[""], converters={0: str})


@pytest.mark.parametrize(("kind", "name"), [(kind, name) for kind, names in PANELS.items() for name in names.split()])
def test_panels(kind, name):
    path, frame = plainly(name)
    panel = read_panel(path)
    assert (panel.kind, list(panel.judges)) == (kind, list(frame["judge"].unique()))
    if kind == "dissimilarities":
        assert all(panel.data.loc[(j, b), a] == value for j, a, b, value in frame.to_numpy()[::7])
        return
    assert list(panel.objects) == list(frame["object"].unique())
    means = frame.drop(columns="session", errors="ignore").groupby(["judge", "object"], sort=False).mean()
    if kind == "sorting":
        means = means.groupby("judge").transform(lambda groups: pd.factorize(groups)[0] + 1.0)
    pd.testing.assert_frame_equal(panel.data, means)


@pytest.mark.parametrize("name", ["ekman", "morse", "kinship", "kinship_missing", "crimes", "eurodist", "wish"])
def test_dissimilarities(name):
    path, frame = plainly(name)
    for read in (read_dissimilarities, read_matrix_or_table, read_any):
        d = read(path)
        assert list(d.labels) == list(frame["object"])
        np.testing.assert_allclose(d.to_frame(), frame.iloc[:, 1:])


@pytest.mark.parametrize("name", ["ekman_similarity", "wish_similarity", "crimes_correlation", "consonants_similarity"])
def test_similarities(name):
    path, frame = plainly(name)
    np.testing.assert_allclose(read_similarities(path), frame.iloc[:, 1:])
    np.testing.assert_array_equal(read_any(path).values, read_dissimilarities(path, similarity=True).values)


@pytest.mark.parametrize("name", TABLES.split())
def test_tables(name):
    path, frame = plainly(name)
    for read in (read_table, read_matrix_or_table, read_any):
        pd.testing.assert_frame_equal(read(path).frame, frame.set_index(frame.columns[0]))


@pytest.mark.parametrize(
    ("name", "kind", "counts", "parts"),
    [
        ("burger_tracker.sav", "checks", [4853, 10, 21], ["weights"]),
        ("bread_cata.csv", "checks", [161, 6, 31], ["liking", "ideal"]),
        ("jar_liking.csv", "ratings", [47, 3, 10], ["liking"]),
        ("tv_profiles.csv", "ratings", [8, 12, 15], ["replicates"]),
        ("apples_liking.csv", "ratings", [60, 12, 1], []),
        ("videos_napping.csv", "coordinates", [80, 10], []),
        ("smoothies_words.csv", "coordinates", [24, 8], ["words"]),
        ("perfume_words.csv", "sorting", [30, 12], ["words"]),
        ("spices_sorting.csv", "sorting", [21, 16], []),
    ],
)
def test_files_as_their_users_keep_them(name, kind, counts, parts):
    for expect in (None, "panel"):
        plan = inspect(data_file(name), expect=expect)
        panel = plan.apply()
        held = [
            part for part in ("weights", "replicates", "liking", "ideal", "words") if getattr(panel, part) is not None
        ]
        assert (panel.kind, list(plan.counts.values()), held) == (kind, counts, parts)


def test_ratings_with_labels_at_their_ends():
    frame = read_table(data_file("hbat.sav")).frame
    assert (len(frame), frame["X6 - Product Quality"].mean().round(2)) == (100, 7.81)
