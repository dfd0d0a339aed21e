"""A filter on the metadata gives what cutting the files by hand gives."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

import perceptmap as pm
from tests.methods.ordination.meadows import PLANTS, SITES
from tests.support import command

MATRIX = pd.DataFrame(squareform(pdist(PLANTS, "braycurtis")), PLANTS.index, PLANTS.index)
DIRECTED = MATRIX * (1 + 0.2 * np.triu(np.ones(MATRIX.shape)))
TABLE = PLANTS.loc[:, (PLANTS > 0).mean() > 0.5]
ABOUT = SITES[["Land use", "Farm", "Moisture"]].sample(frac=1, random_state=0)
USED = PLANTS.index[ABOUT["Land use"][PLANTS.index].isin(["Mown", "Grazed"])]
FILTER = "--where", "Land use=Mown,Grazed"


@pytest.fixture(autouse=True)
def _in_a_folder_with_metadata(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ABOUT.to_csv("sites.csv")


def cut(data, kept):
    return data.loc[kept, kept] if data.index.equals(data.columns) else data.loc[kept]


def run(line, data, out, *more, metadata="sites.csv"):
    data.to_csv(f"{out}.csv")
    analysis, *options = line.split()
    done = command(
        analysis, f"{out}.csv", *options, "--metadata", metadata, "--n-permutations", 19, *more, "--out", out
    )
    assert done.exit_code == 0, done.stderr
    return pm.load(out)


@pytest.mark.parametrize(
    ("line", "data", "part"),
    [
        ("permanova --formula Farm+Moisture", MATRIX, "table"),
        ("permanova --formula Moisture --standardize", TABLE, "table"),
        ("dispersion --group-by Farm", MATRIX, "groups"),
        ("constrained --formula Farm+Moisture", MATRIX, "coordinates"),
        ("constrained --formula Farm+Moisture --method cca", TABLE, "coordinates"),
        ("mds --classical", MATRIX, "vectors"),
        ("robust", MATRIX, "vectors"),
        ("asymmetric --dissimilarity", DIRECTED, "vectors"),
        ("pca", TABLE, "vectors"),
        ("polynomial --degree 2", TABLE, "vectors"),
        ("ca", TABLE, "vectors"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_filter_gives_what_a_subset_gives(line, data, part):
    ABOUT.loc[USED].to_csv("used.csv")
    filtered, by_hand = run(line, data, "all", *FILTER), run(line, cut(data, USED), "part", metadata="used.csv")
    assert len(USED) < len(data) and f"{len(USED)} of {len(data)} objects" in str(filtered)
    pd.testing.assert_frame_equal(getattr(filtered, part), getattr(by_hand, part))


def test_a_mantel_test_compares_the_objects_that_pass():
    DIRECTED.add(DIRECTED.T).pow(2).to_csv("second.csv")
    line = "mantel second.csv --strata Farm"
    filtered, by_hand = run(line, MATRIX, "all", *FILTER), run(line, cut(MATRIX, USED), "part")
    assert filtered.n_objects == len(USED) and filtered.r == by_hand.r


def test_each_condition_goes_to_the_file_that_has_its_column_and_a_study_repeats_them():
    own = TABLE.assign(Moisture=np.arange(len(TABLE)))  # The metadata have another column of this name.
    line, kept = "permanova --formula Farm", USED.intersection(own.index[own["Moisture"] >= 6])
    by_hand = run(line, own.loc[kept], "part", "--drop", "Moisture")
    filtered = run(line, own, "all", *FILTER, "--where", "Moisture=>=6", "--drop", "Moisture")
    pd.testing.assert_frame_equal(filtered.table, by_hand.table)
    pd.testing.assert_frame_equal(pm.run("all", out="again").result.table, by_hand.table)


@pytest.mark.parametrize("data", [MATRIX, TABLE], ids=["matrix", "table"])
def test_a_column_of_neither_file_is_refused(data):
    data.to_csv("plots.csv")
    done = command("permanova", "plots.csv", "--metadata", "sites.csv", "--where", "Soil=clay")
    assert done.exit_code == 2 and all(name in done.stderr for name in ("'Soil'", "plots.csv", "sites.csv"))


@pytest.mark.parametrize("analysis", ["mds", "robust", "asymmetric"])
def test_a_matrix_without_metadata_refuses_a_filter(analysis):
    MATRIX.to_csv("plots.csv")
    done = command(analysis, "plots.csv", *FILTER)
    assert done.exit_code == 2 and "--where" in done.stderr
