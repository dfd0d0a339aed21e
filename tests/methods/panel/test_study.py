"""What a panel study must give, on planted structure and on real panels."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

import perceptmap as pm
from perceptmap.methods.mds.engine import Stopping, prepare, solve
from perceptmap.methods.mds.principal import principal_coordinates
from perceptmap.reporting import view
from perceptmap.simulation.panels import Population
from tests.support import ROOT, P, assert_same, cases, data_file

EXAMPLE = ROOT / "examples" / "simulated_risks.csv"
PUBLIC_PANELS = (
    "cheese_jar chocolate_sorting gorilla_female helm perception perfume_liking perfume_sorting rata_chocolate "
)
PUBLIC_PANELS = (PUBLIC_PANELS + "sensochoc smoothies_napping strawberries_cata wines_napping").split()


def copies_of_p(n, seed=0, noise=0.3):
    return P.to_numpy() + noise * np.random.default_rng(seed).normal(size=(n, 6, 2))


def test_the_example_has_its_two_segments():
    study = pm.analyze_panel(pm.read_panel(EXAMPLE))
    assert [m.n_judges for m in study.segments] == [8, 6]
    assert study.membership.value_counts().to_dict() == {1: 8, 2: 6}
    assert study.indices.index.tolist() == [(method, k) for method in ("k-means", "hierarchical") for k in range(2, 7)]
    for m in study.segments:
        np.testing.assert_allclose(
            pm.procrustes(study.overall.coordinates, m.coordinates).rotation, np.eye(2), atol=1e-6
        )
        assert m.regions.contains(m.coordinates.iloc[::-1]).all()
        assert not m.regions.contains(m.coordinates + 1).any()


@pytest.mark.parametrize("preset", ["calibrated", "paper"])
@pytest.mark.parametrize("n_dims", [2, 3])
def test_planted_segments_and_their_maps_are_recovered(preset, n_dims):
    population = Population(3, n_objects=13, shares=(3, 2), axes=(1, 0.8, 0.6)[:n_dims], noise=0.4)
    study = pm.analyze_panel(population.draw(40), n_dims=n_dims, preset=preset, n_boot=100)
    np.testing.assert_array_equal(study.membership, population.segments(40) + 1)
    for m, truth in zip(study.segments, population.maps):
        assert pm.procrustes(truth, m.coordinates).disparity < 0.08


def test_three_segments_are_found():
    population = Population(1, shares=(1, 1, 1), noise=0.5)
    assert len(pm.analyze_panel(population.draw(60), n_boot=0).segments) == 3


def test_row_order_units_and_threads_change_nothing():
    rows = pd.read_csv(EXAMPLE)
    study = pm.analyze_panel(rows, n_boot=200, n_jobs=1)
    assert_same(study, pm.analyze_panel(rows, n_boot=200, n_jobs=2))
    other = rows.sample(frac=1, random_state=0).set_index(["judge", "object"]).iloc[:, ::-1] * 1.7e-6
    other = pm.analyze_panel(other.reset_index(), n_boot=200)
    assert_same(other.membership[study.membership.index], study.membership)
    for a, b in zip((study.overall, *study.segments), (other.overall, *other.segments)):
        order = b.coordinates.index.get_indexer(a.coordinates.index)
        np.testing.assert_allclose(b.coordinates.iloc[order], a.coordinates, atol=1e-9)
        np.testing.assert_allclose(b.regions.shapes[order], a.regions.shapes, atol=1e-9)
        np.testing.assert_allclose(np.sort(b.pair_tests.p), np.sort(a.pair_tests.p), atol=1e-9)


def test_radii_halve_with_four_times_the_judges():
    def radius(n):
        panel = pm.Panel.from_array(copies_of_p(n), "coordinates")
        return np.linalg.det(pm.analyze_panel(panel, segments=1).overall.regions.shapes).mean() ** 0.25

    assert radius(20) / radius(80) == pytest.approx(2, rel=0.15)


def test_a_segment_of_one_has_no_region_and_the_report_says_why(tmp_path):
    maps = copies_of_p(10, noise=0.05)
    maps[9] = maps[9, [2, 0, 5, 1, 3, 4]]
    study = pm.analyze_panel(pm.Panel.from_array(maps, "coordinates"), segments=2, n_boot=100)
    assert [m.n_judges for m in study.segments] == [9, 1]
    assert np.isnan(study.segments[1].regions.limits).all()
    assert study.segments[1].pair_tests.p.isna().all()
    study.save(tmp_path)
    assert "A segment of fewer than 5 judges is not described" in (tmp_path / "report.html").read_text("utf-8")


def test_careless_judges_are_named_with_the_reason_and_a_minority_is_kept():
    cube, rng = Population(2, shares=(5, 1), separation=0.9, noise=0.4).draw(24).cube(), np.random.default_rng(0)
    cube[0], cube[1], cube[2] = 4, rng.integers(1, 8, (10, 1)), rng.integers(1, 8, (10, 9))
    study = pm.analyze_panel(cube, n_boot=0)
    assert study.membership.isna().tolist() == [True] * 3 + [False] * 21
    for reason, words in zip(study.judges.set_aside, ["same answers", "one score", "neither agreement"]):
        assert words in reason
    assert pm.analyze_panel(cube, n_boot=0, screen=False).membership.notna().all()
    assert pm.analyze_panel(cube, model="procrustes", n_boot=0, screen=False).membership.isna().sum() == 1


def test_random_answers_give_no_shared_map_and_nobody_is_blamed():
    studies = [pm.analyze_panel(np.random.default_rng(k).integers(1, 8, (20, 10, 9)), n_boot=0) for k in range(40)]
    assert np.mean([study.membership.isna().mean() for study in studies]) < 0.005
    assert sum(study.agreement_p <= 0.05 for study in studies) <= 4
    assert "No shared map" in repr(studies[0])


@pytest.mark.parametrize("preset", ["calibrated", "paper"])
def test_identical_judges_give_their_map(preset, tmp_path):
    study = pm.analyze_panel(np.tile(P.to_numpy(), (8, 1, 1)), preset=preset, level="ratio", n_boot=50)
    assert len(study.segments) == 1
    assert pm.procrustes(P.to_numpy(), study.overall.coordinates).disparity < 1e-9
    study.save(tmp_path)


def test_a_constant_attribute_is_skipped_with_a_note():
    rows = pd.read_csv(EXAMPLE)
    study = pm.analyze_panel(pm.Panel("ratings", rows.set_index(["judge", "object"]).assign(Same=3)), n_boot=0)
    assert "'Same'" in " ".join(study.notes)
    np.testing.assert_allclose(
        study.overall.coordinates, pm.analyze_panel(rows, n_boot=0).overall.coordinates, atol=1e-5
    )


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda rows: rows[rows.judge < "J02"], {}, "at least 2 usable judges.*'J01'"),
        (lambda rows: rows[rows.object.isin(["Heat", "Cold"])], {}, "at least 3 objects.*'Heat' and 'Cold'"),
        (lambda rows: rows[(rows.judge < "J08") == (rows.object < "I")], {}, "cannot share a map"),
        (lambda rows: rows.assign(Fatal=rows.Fatal.astype(object).mask(rows.index == 12, "x")), {}, "J02.*Heat.*Fatal"),
        (lambda rows: rows, {"segments": 0}, "segments"),
        (lambda rows: rows, {"preset": "Paper"}, "calibrated, paper"),
    ],
)
def test_bad_input_is_named(change, options, message):
    with pytest.raises(pm.InputError, match=message):
        pm.analyze_panel(change(pd.read_csv(EXAMPLE)), **options)


@pytest.mark.parametrize("design", [{"missing": 0.1}, {"seen": 5}, {"seen": 3}, {"seen": 2}])
def test_incomplete_panels_recover_the_map(design):
    population = Population(4, noise=0.4, **design)
    study = pm.analyze_panel(population.draw(4000 if design.get("seen") == 2 else 400), n_boot=50)
    assert pm.procrustes(population.maps[0], study.overall.coordinates).disparity < 0.05
    assert study.overall.bases.sum() == study.judges.objects[study.membership.notna()].sum()
    assert study.judges.fit.mode()[0] == {10: "ordinal", 5: "ratio"}.get(design.get("seen", 10), "pooled")


@pytest.mark.parametrize("answers", ["direct", "napping", "sorting", "slider"])
def test_every_kind_of_answer_recovers_the_map(answers):
    population = Population(5, answers=answers, n_attributes=14)
    study = pm.analyze_panel(population.draw(60), n_boot=50)
    assert pm.procrustes(population.maps[0], study.overall.coordinates).disparity < 0.1
    assert np.isfinite(study.overall.regions.shapes).all()


@pytest.mark.parametrize("seen", [None, 5])
def test_sparse_ticks_recover_the_map_and_its_ties_and_moves(seen):
    def ticks(population, seed):
        return pm.analyze_panel(population.draw(300, seed), n_boot=200)

    population = Population(9, answers="ticks", n_attributes=14, noise=2.5, tied=(2,), seen=seen)
    study = ticks(population, 1)
    assert pm.procrustes(population.maps[0], study.overall.coordinates).disparity < 0.15
    assert study.overall.pair_tests.p_adjusted[0] > 0.05 > study.overall.pair_tests.p_adjusted.quantile(0.2)
    assert study.agreement_p < 0.01
    assert not pm.compare(study, ticks(population, 2)).moves.moved.any()


@pytest.mark.parametrize("name", PUBLIC_PANELS)
def test_every_public_panel_runs_with_no_options(name):
    study = pm.analyze_panel(pm.read_panel(data_file(f"{name}.csv")))
    assert np.isfinite(study.overall.coordinates).all(axis=None)
    assert study.agreement_p <= 0.05
    assert list(view(study).sections)


def test_a_weight_of_two_counts_as_two_judges():
    cube = Population(6, shares=(1, 1)).draw(12).cube()
    weighted = pm.Panel.from_array(cube, weights=pd.Series([2.0] * 4 + [1.0] * 8))
    found, twice = (pm.analyze_panel(x, segments=2, n_boot=0) for x in (weighted, cube[[*range(12), *range(4)]]))
    for a, b in zip((found.overall, *found.segments), (twice.overall, *twice.segments)):
        np.testing.assert_allclose(a.coordinates, b.coordinates, atol=1e-6)
        np.testing.assert_allclose(a.profiles, b.profiles)
        assert a.share == pytest.approx(b.share)


def test_named_groups_are_compared_and_the_study_reopens_whole(tmp_path):
    population = Population(7, shares=(1, 1), weighted=0.3, missing=0.05)
    groups = pd.DataFrame(
        {"region": np.array(["north", "south"])[population.segments(30)], "age": ["a", "b", None] * 10}
    )
    study = pm.analyze_panel(replace(population.draw(30), groups=groups), n_boot=50)
    by_region, by_age = study.groups
    assert by_region.p < 0.001 < 0.05 < by_age.p
    assert [(m.name, m.n_judges) for m in by_age.maps] == [("a", 10), ("b", 10)]
    study.save(tmp_path)
    assert_same(pm.load(tmp_path), study)


def test_the_robust_fit_shrugs_off_a_typo_in_each_judge():
    rng, points = np.random.default_rng(0), Population(8).maps[0]
    cube = np.tile(np.linalg.norm(points[:, None] - points, axis=2), (6, 1, 1))
    for square in cube:
        a, b = rng.choice(10, 2, replace=False)
        square[[a, b], [b, a]] *= 10
    study = pm.analyze_panel(pm.Panel.from_array(cube, "dissimilarities"), level="robust", segments=1, n_boot=0)
    assert pm.procrustes(points, study.overall.coordinates).disparity < 1e-4


def test_the_blind_duplicates_land_near_their_twins():
    overall = pm.analyze_panel(pm.read_panel(data_file("perfume_ratings.csv")), n_boot=0).overall
    tests = overall.pair_tests.set_index(["object_a", "object_b"])
    for twins in [("PurePoison", "PurePoison2"), ("Shalimar", "Shalimar2")]:
        assert tests.distance[[twins[1] in pair for pair in tests.index]].idxmin() == twins
        assert tests.distance[twins] < tests.distance.median() / 2
        assert tests.p_adjusted[twins] > 0.05
    assert tests.p_adjusted["Angel", "Shalimar"] < 0.05  # This pair defines the second axis.


@cases("panel_pipeline")
def test_the_papers_recipe_follows_smacof_and_procgpa(case):
    panel, expected = pm.read_panel(data_file(case["data"])), case["values"]
    study = pm.analyze_panel(panel, preset="paper", level=case["params"]["type"], n_boot=0)
    assert np.median(np.abs(study.judges.stress - expected["stress1"])) < 1e-4
    distances = pdist(study.overall.coordinates)
    assert np.corrcoef(distances, expected["gpa_scaled"]["consensus_distances_unit"])[0, 1] > 0.98
    level, cube = case["params"]["type"], panel.cube()
    values, tight = np.array([*map(pdist, cube)]), Stopping(0.0, 1e-10, 5000, accelerate=False)
    first = solve(prepare(values), principal_coordinates(values, 2), tight._replace(max_steps=1)).points
    np.testing.assert_allclose(solve(prepare(values, level), first, tight).stress, expected["stress1"], atol=1e-4)
    best = [pm.mds(row, level=level).stress for row in values]
    assert (np.array(best) <= np.array(expected["stress1"]) + 1e-4).all()
