"""Metadata on a map, and constrained maps."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.spatial.distance import pdist

import perceptmap as pm
from perceptmap.reporting import view
from perceptmap.reporting.model import Figure, Listing
from perceptmap.reporting.plotting import Map
from tests.methods.ordination.meadows import BRAY, FILES, PLANTS, SITES
from tests.support import ROOT, command

METADATA = ["--metadata", FILES[1]]


def test_centroid_regions_cover_the_truth_95_times_in_100():
    names = pd.Series(np.repeat([f"g{k:02}" for k in range(12)], 6), name="g")
    inside = []
    for y in np.random.default_rng(0).normal(size=(60, 72, 2)) * [3, 1]:
        fit = pm.pca(y, matrix="covariance")
        regions, truth = pm.fit_metadata(fit, names, n_permutations=0).regions[0], fit.transform(np.zeros((12, 2)))
        inside += [*regions.contains(truth.set_axis(regions.centres.index))]
    assert np.mean(inside) == approx(0.95, abs=0.02)


def test_each_variable_is_fitted_to_the_objects_that_have_it_and_none_stops_the_rest():
    data = SITES.assign(notes=SITES.index + " note", year=2024).drop("P02")
    shown = pm.fit_metadata(pm.classical_mds(BRAY), data)
    assert shown.vectors["n"].to_dict() == {"Moisture": 35, "Nitrogen": 35, "Slope": 35, "pH": 33}
    assert shown.factors.index.tolist() == ["Land use", "Farm"]
    assert all(word in str(shown) for word in ("'P02'", "'notes'", "'year'"))


@pytest.mark.parametrize(
    "options",
    [["mds"], ["mds", "--classical"], ["pca", "--transform", "clr"], ["ca"], ["polynomial", "--dims", 2], ["robust"]],
    ids=str,
)
def test_every_map_takes_metadata(options, tmp_path):
    BRAY.to_frame().to_csv(matrix := tmp_path / "bray.csv")
    file = matrix if options == ["robust"] else FILES[0]
    done = command(options[0], file, *options[1:], *METADATA, "--group-by", "farm", "--out", tmp_path / "out")
    assert done.exit_code == 0, done.output
    drawing = view(pm.load(tmp_path / "out")).main_map("test")
    assert drawing.groups.dropna().astype(str).to_dict() == SITES["Farm"].to_dict()
    assert "Moisture" in drawing.arrows.index and "Moisture" not in drawing.weak_arrows
    assert np.isfinite(drawing.supplements[0].regions).all()
    assert pd.read_csv(tmp_path / "out" / "factors.csv")["variable"].tolist() == ["Land use", "Farm"]


def test_hulls_are_called_spread():
    figure = view(pm.fit_metadata(pm.classical_mds(BRAY), SITES, outline="spread")).main_figure("test")
    assert set(figure.drawing.outlines) == set(SITES["Land use"]) and "not confidence regions" in figure.note


def test_vectors_take_text_columns_and_classical_scaling(tmp_path):
    for more in ([], ["--classical"]):
        assert command("mds", FILES[0], "--vectors", FILES[1], *more, "--out", tmp_path).exit_code == 0
        assert pm.load(tmp_path).vectors["r2"].idxmax() == "Moisture"


def test_metadata_turn_with_the_map():
    report = view(pm.fit_metadata(pm.classical_mds(BRAY), SITES, species=PLANTS), along="Nitrogen")
    tables = {table.name: table.frame for table in report.blocks(Listing)}
    points = tables["coordinates"]
    assert tables["vectors"].loc["Nitrogen", ["dim1", "dim2"]].tolist() == approx([1, 0], abs=1e-9)
    assert tables["centroids"].loc[("Farm", "East")][:2].tolist() == approx(
        points[SITES["Farm"] == "East"].mean().tolist()
    )
    assert tables["species"].loc["Rush"].tolist() == approx(np.average(points, 0, PLANTS["Rush"]))
    assert all(f.drawing.points.equals(points) for f in report.blocks(Figure) if isinstance(f.drawing, Map))


def test_dbrda_of_euclidean_distances_is_rda():
    rda = pm.constrained_ordination(PLANTS, SITES, "Land use + Slope", method="rda")
    dbrda = pm.constrained_ordination(pm.dissimilarities(PLANTS), SITES, "Land use + Slope")
    assert dbrda.coordinates.to_numpy() == approx(rda.coordinates.to_numpy())
    assert dbrda.table["p"].dropna().tolist() == approx(rda.table["p"].dropna().tolist())


@pytest.mark.parametrize("n", [30, 250])
def test_one_constraint_is_mapped_against_the_first_axis_of_what_it_leaves(n):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(n, 1)), rng.normal(size=(n, 4)) * [3, 1, 1, 1]
    fit = pm.constrained_ordination(pd.DataFrame(y + x).add_prefix("y"), pd.DataFrame({"x": x[:, 0]}), method="rda")
    left = y - np.polynomial.polynomial.polyval(x, np.polynomial.polynomial.polyfit(x[:, 0], y, 1), tensor=False)
    assert fit.coordinates["dim2"].abs().tolist() == approx(
        pm.pca(left, matrix="covariance").scores["dim1"].abs().tolist()
    )


def test_a_constrained_map_of_noise_says_not_to_read_it():
    assert "do not read this one" in " ".join(str(pm.constrained_ordination(BRAY, SITES, "Farm")).split())


@pytest.mark.parametrize("level", ["ratio", "ordinal"])
def test_constrained_stress_recovers_planted_combinations(level):
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.normal(size=(25, 4)) * [1, 100, 1, 1], columns=list("abcd"))
    d = pdist(data @ np.array([[1, 0], [0.005, 0.01], [0, 1], [0, 0]]))
    fit = pm.constrained_mds(d**2 if level == "ordinal" else d, data, level=level)
    assert fit.stress < 1e-3 and np.corrcoef(pdist(fit.coordinates), d)[0, 1] > 0.999
    assert ((data - data.mean()) @ fit.coefficients).to_numpy() == approx(fit.coordinates.to_numpy())
    poor = pm.constrained_mds(d, data, "a + d", level=level)
    assert poor.stress > 0.2 and poor.free_stress < 1e-3


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (
            ["permanova", FILES[0], *METADATA, "--formula", "Land use + Moisture", "--strata", "Farm"],
            "Land use matters",
        ),
        (["dispersion", FILES[0], *METADATA, "--group-by", "Land use"], "not shown to differ in spread"),
        (["mantel", *FILES], "Second matrix: Objects were compared by the gower metric"),
        (["constrained", FILES[0], *METADATA, "--method", "cca"], "Moisture matters"),
        (["constrained", FILES[0], *METADATA, "--method", "stress"], "Placed by the variables alone"),
        (["asymmetric", ROOT / "examples" / "simulated_switching.csv"], "lean most toward Fizz Zero"),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_commands_and_their_repeats(arguments, said, tmp_path):
    assert said in " ".join(command(*arguments, "--out", tmp_path / "a").output.split())
    assert command("run", tmp_path / "a" / "study.toml", "--out", tmp_path / "b").exit_code == 0
    assert (tmp_path / "a" / "result.json").read_bytes() == (tmp_path / "b" / "result.json").read_bytes()


def test_maps_are_coloured_by_groups_that_differ_on_them():
    sites = SITES.assign(Side=["east", "west"] * 18, Wet=SITES["Moisture"] > SITES["Moisture"].median())
    assert pm.fit_metadata(pm.classical_mds(BRAY), sites[["Side", "Wet"]]).groups.columns[0] == "Wet"
    partial = pm.constrained_ordination(BRAY, sites, "Land use * Farm + Condition(Farm)", n_permutations=0)
    assert view(partial).main_map("test").groups.name == "Land use"


@pytest.mark.parametrize("names", [["Total", "Residual"], pd.MultiIndex.from_product([["site"], ["use", "wet"]])])
def test_metadata_may_have_any_names(names):
    sites = SITES[["Land use", "Moisture"]].set_axis(names, axis=1)
    fits = [method(BRAY, sites, n_permutations=19) for method in (pm.permanova, pm.constrained_ordination)]
    for fit in (*fits, pm.fit_metadata(pm.classical_mds(BRAY), sites)):
        assert str(names[0]) in str(fit) and [*view(fit).blocks(Listing)]
