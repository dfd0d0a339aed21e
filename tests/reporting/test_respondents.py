"""Where the rows are people, no slide names one and no output describes fewer than five."""

import io
import zipfile
from functools import partial

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import perceptmap as pm
from perceptmap.reporting import view
from perceptmap.reporting.model import Figure
from perceptmap.reporting.plotting import Tree
from perceptmap.reporting.slides import to_pptx
from perceptmap.storage import dumps

IDS = pd.Index([f"R_zq{k:02}x" for k in range(30)])
ANSWERS = pd.DataFrame(np.random.default_rng(0).integers(1, 8, (30, 5)), IDS, list("abcde"))
PEOPLE = pm.Table(ANSWERS, people=True)
ABOUT = pd.DataFrame(
    {
        "health": ["well"] * 14 + ["asthma"] * 14 + ["Rarity", "rarity"],
        "site": ["north", "south"] * 14 + ["Lonely", "north"],
        "age": np.arange(30.0) + 20,
    },
    IDS,
)


def text_of(archive):
    """With that of the charts' workbooks."""
    with zipfile.ZipFile(io.BytesIO(archive)) as parts:
        texts = (text_of(parts.read(n)) if n.endswith(".xlsx") else parts.read(n) for n in parts.namelist())
        return b"".join(texts)


MAPS = {
    "pca": partial(pm.pca, n_dims=3),
    "ca": pm.correspondence,
    "mds": partial(pm.mds_from_profiles, n_dims=3),
    "classical": lambda table: pm.classical_mds(pm.dissimilarities(table)),
    "robust": lambda table: pm.robust_mds(pm.dissimilarities(table)),
    "nonmetric": partial(pm.nonmetric_factoring, by="objects"),
    "polynomial": partial(pm.polynomial_factors, degree=1),
    "cluster": partial(pm.cluster, method="ward", n_clusters=2),
    "cluster of a matrix": lambda table: pm.cluster(pm.dissimilarities(table), n_clusters=2),
    "unfold": partial(pm.vector_model, prefer="high"),
    "metadata": lambda table: pm.fit_metadata(pm.pca(table), ABOUT),
}
TESTS = {
    "map": lambda data, about: pm.fit_metadata(pm.mds_from_profiles(data), about),
    "permanova": pm.permanova,
    "formula": partial(pm.permanova, formula="health * site"),
    "dispersion": partial(pm.dispersion_test, group_by="health"),
    "dbrda": pm.constrained_ordination,
    "rda": partial(pm.constrained_ordination, method="rda"),
    "stress": pm.constrained_mds,
}


@pytest.mark.parametrize("name", MAPS)
def test_no_slide_names_a_respondent(name, tmp_path):
    (tmp_path / "result.json").write_bytes(dumps(MAPS[name](PEOPLE)))
    report = view(pm.load(tmp_path))
    assert b"R_zq" not in text_of(to_pptx(report))
    assert not any(any(f.drawing.labels) for f in report.blocks(Figure) if isinstance(f.drawing, Tree))


@pytest.mark.parametrize("option", ["highlight", "along"])
def test_no_view_singles_one_out(option):
    with pytest.raises(pm.InputError):
        view(pm.pca(PEOPLE), **{option: IDS[0]})
    assert IDS[0].encode() in text_of(to_pptx(view(pm.pca(ANSWERS), **{option: IDS[0]})))


@pytest.mark.parametrize("name", TESTS)
@pytest.mark.parametrize("tables", [(PEOPLE, ABOUT), (ANSWERS, pm.Table(ABOUT, people=True))], ids=["data", "metadata"])
def test_no_small_group_of_the_metadata_is_stored_or_shown(name, tables):
    result = TESTS[name](*tables)
    stored = dumps(result).lower()
    assert b"asthma" in stored and b"rarity" not in stored and b"lonely" not in stored
    assert "R_zq" not in " ".join(result.notes) and b"R_zq" not in text_of(to_pptx(view(result)))
    assert b"rarity" in dumps(TESTS[name](ANSWERS, ABOUT)).lower()


def test_the_rest_are_tested_as_if_alone():
    alone = pm.permanova(ANSWERS[:28], ABOUT, "health + site").table
    pd.testing.assert_frame_equal(pm.permanova(PEOPLE, ABOUT, "health + site").table, alone)


def test_a_group_that_gaps_make_small_is_left_out_too():
    about = pd.DataFrame({"g": ["a"] * 13 + ["b"] * 12 + ["Few"] * 5, "x": [*range(29), None]}, IDS)
    result = pm.permanova(PEOPLE, about, "g + x")
    assert len(result.variables) == 25 and b"Few" not in dumps(result)


def test_codes_ticks_and_stray_words_give_nobody_away():
    about = ABOUT.assign(code=[1, 2] * 14 + [777, 1], tick=[0] * 29 + [1], dose=[*range(29), "Secret"])
    fit = pm.fit_metadata(pm.pca(PEOPLE), about, factors=["code"])
    assert fit.groups["code"].cat.categories.tolist() == ["1", "2"]
    assert fit.vectors.index.tolist() == ["age"] and b"Secret" not in dumps(fit)


@pytest.mark.parametrize("method", ["kmeans", "average"])
def test_a_cluster_of_few_people_has_no_profile(method, tmp_path):
    frame = ANSWERS / 10 + np.repeat([0, 10, 40], [15, 13, 2])[:, None]
    fit = pm.cluster(pm.Table(frame, people=True), method, 3)
    assert fit.clusters["size"].tolist() == [15, 13] and fit.labels.isna().sum() == 2
    assert fit.description.overall.tolist() == approx(frame[:28].mean().tolist())
    assert len(fit.discriminant.centroids) == 2 and "1 had fewer than 5 people" in str(fit)
    assert fit.save(tmp_path) and len(pm.cluster(frame, method, 3).clusters) == 3
    given = pm.describe_clusters(pm.Table(frame, people=True), np.repeat(["b", "c", "a"], [15, 13, 2]))
    assert given.sizes.to_dict() == {"b": 15, "c": 13}


def test_few_people_are_not_split_into_clusters_too_small_to_describe():
    pairs = ANSWERS[:12] / 10 + 10 * (np.arange(12) // 2)[:, None]
    assert len(pm.cluster(pairs).clusters) == 6 and len(pm.cluster(pm.Table(pairs, people=True)).clusters) == 2


def test_a_profile_holds_no_answer_of_few_people():
    frame = ABOUT.assign(income=[*range(15), 987654, *[None] * 14])
    found = pm.describe_clusters(pm.Table(frame, people=True), np.arange(30) // 15)
    assert found.means["income"].tolist() == approx([7, np.nan], nan_ok=True)
    assert b"rarity" not in dumps(found).lower() and b"Lonely" not in dumps(found)
