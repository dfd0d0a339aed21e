"""The commands pca, ca and unfold, and the reports and files of their results."""

import numpy as np
import pandas as pd
import pytest

import perceptmap as pm
from perceptmap.methods.correspondence.analysis import correspondence
from perceptmap.methods.liking.unfolding import unfold, vector_model
from perceptmap.methods.mds.nonmetric_factoring import nonmetric_factoring
from perceptmap.methods.pca.analysis import pca
from perceptmap.reporting import view
from perceptmap.reporting.contents import describe
from perceptmap.reporting.model import Listing
from tests.support import ROOT, assert_same, command

PROFILES, IMAGE, RANKS = (ROOT / "examples" / f"simulated_drink_{name}.csv" for name in ("profiles", "image", "ranks"))


@pytest.mark.parametrize(
    ("arguments", "method", "options", "table"),
    [
        (["pca", PROFILES, "--rotation", "promax"], pca, {"rotation": "promax"}, "component_correlations"),
        (["pca", PROFILES, "--nonmetric", "objects"], nonmetric_factoring, {"by": "objects"}, "coordinates"),
        (["ca", IMAGE, "--supplementary-row", "Bolt"], correspondence, {"supplementary_rows": ["Bolt"]}, "residuals"),
        (["unfold", RANKS], unfold, {}, "ideal_points"),
        (["unfold", RANKS, "--model", "vector"], vector_model, {}, "vectors"),
    ],
)
def test_a_command_saves_what_its_function_returns(tmp_path, arguments, method, options, table):
    assert command(*arguments, "--out", tmp_path).exit_code == 0
    fit = method(pm.read_table(arguments[1]), **options)
    assert_same(pm.load(tmp_path), fit)
    written = pd.read_csv(tmp_path / "coordinates.csv", index_col="object")
    pd.testing.assert_frame_equal(written, fit.coordinates, check_names=False, check_index_type=False)
    assert {"report.html", "map.svg", f"{table}.csv"} <= {path.name for path in tmp_path.iterdir()}


def test_findings_name_the_planted_structure():
    assert "sets Fizzy and Energizing against Natural" in " ".join(describe(pca(pm.read_table(PROFILES))).findings)
    assert "Bolt stands out for Energizing and Fizzy." in describe(correspondence(pm.read_table(IMAGE))).findings
    assert "Juniper is liked most" in repr(unfold(pm.read_table(RANKS)))


@pytest.mark.parametrize("n_dims", [1, 3])
@pytest.mark.parametrize("method", [pca, correspondence, unfold, vector_model])
def test_rows_and_columns_that_share_labels_are_all_drawn(method, n_dims):
    table = np.random.default_rng(0).random((70, 6)).argsort(axis=1) + 1
    blocks = [block for section in describe(method(table, n_dims)).sections for block in section.blocks]
    points = blocks[0].drawing.points
    clouds = [extra.points for extra in blocks[0].drawing.supplements]
    assert np.vstack([points, *clouds]).shape == (70 if method is pca else 76, n_dims)
    assert points.index.is_unique
    names = [(type(block), block.name) for block in blocks if not isinstance(block, str)]
    assert len(set(names)) == len(names)


@pytest.mark.parametrize("method", [correspondence, unfold, vector_model])
def test_a_competitor_is_another_object(method):
    fit = method(np.random.default_rng(0).random((20, 6)).argsort(axis=1) + 1)
    competitors = next(table for table in view(fit, highlight=2).blocks(Listing) if table.name == "competitors")
    assert set(competitors.frame.index) == set(fit.coordinates.index) - {2}


def test_components_of_a_given_matrix_map_its_variables(tmp_path):
    fit = pca(pm.read_table(PROFILES).frame.corr())
    fit.save(tmp_path)
    assert_same(pm.load(tmp_path), fit)
    np.testing.assert_allclose(pd.read_csv(tmp_path / "coordinates.csv", index_col=0), fit.loadings)


def test_ratings_must_say_which_end_is_best(tmp_path):
    refused = command("unfold", PROFILES, "--out", tmp_path)
    assert refused.exit_code == 2
    assert "--prefer high" in refused.output
