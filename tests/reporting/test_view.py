import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from perceptmap import InputError
from perceptmap.reporting import view
from perceptmap.reporting.highlight import highlighted
from perceptmap.reporting.model import Caveat, Figure, Listing, Report, Section
from perceptmap.reporting.nouns import A_JUDGE, AN_OBJECT, JUDGE, JUDGES_OWN, OBJECT, OBJECTS
from perceptmap.reporting.parts import coordinates_table, map_figures
from perceptmap.reporting.plotting import Map
from perceptmap.reporting.plotting.scene import scene_of
from perceptmap.reporting.rotation import mirrored, turned
from perceptmap.reporting.viewing import with_shared_extent
from perceptmap.reporting.vocabulary import Vocabulary
from tests.reporting.samples import Sample, cloud, frame, layered
from tests.support import P

BRANDS = Sample("brands")


def parts(report):
    blocks = [block for section in report.sections for block in section.blocks]
    return {b.name: b.drawing for b in blocks if isinstance(b, Figure)}, {
        b.name: b.frame for b in blocks if isinstance(b, Listing)
    }


def report_of(drawing, *tables):
    return Report("", [], "", [Section("", [Figure("map", "", drawing), *tables])])


def test_everything_in_the_space_of_the_objects_turns_together():
    maps, tables = parts(view(BRANDS, along="sweet"))
    turn = np.array([[0.6, -0.8], [0.8, 0.6]])
    shape = turn.T @ [[0.5, 0.1], [0.1, 0.2]] @ turn
    for points in (
        maps["map"].points,
        maps["again"].points[::-1],
        tables["coordinates"],
        tables["regions"].iloc[:, :2],
    ):
        np.testing.assert_allclose(points, P.to_numpy() @ turn, atol=1e-12)
    for arrows in (maps["map"].arrows, tables["attributes"]):
        np.testing.assert_allclose(arrows.loc["sweet"], [5, 0], atol=1e-12)
    np.testing.assert_allclose(maps["map"].origins, [[1.4, -0.2]])
    np.testing.assert_allclose(maps["map"].regions[0], shape)
    np.testing.assert_allclose(tables["regions"].loc["A", ["s11", "s12", "s22"]], shape[np.triu_indices(2)])
    for fixed in (maps["weights"].points, tables["weights"]):
        np.testing.assert_array_equal(fixed, P)
    assert maps["map"].titles()[0] == "Dimension 1, along sweet" and maps["again"].titles()[0] == "Dimension 1"


@pytest.mark.parametrize(("along", "c"), [("sour", [-4, -3]), ("UNDRAWN", [3, -4]), ("C", [5, 0]), ("B", [4, 3])])
def test_a_map_turns_by_any_attribute_or_object(along, c):
    np.testing.assert_allclose(parts(view(BRANDS, along=along))[1]["coordinates"].loc["C"], c, atol=1e-12)


@given(st.integers(1, 5), st.integers(0, 99))
def test_turning_keeps_distances_in_any_number_of_dimensions(n_dims, seed):
    points = cloud(list("abcdefg"), n_dims, seed)
    after = parts(turned(report_of(Map(points)), "c"))[0]["map"].points
    np.testing.assert_allclose(pdist(after), pdist(points))
    np.testing.assert_allclose(after.loc["c"], np.eye(n_dims)[0] * np.linalg.norm(points.loc["c"]), atol=1e-12)
    assert n_dims == 1 or np.linalg.det(np.linalg.lstsq(points, after)[0]) == pytest.approx(1)


@pytest.mark.parametrize(("mirror", "signs"), [("x", [-1, 1]), ("Y", [1, -1]), ("yx", [-1, -1])])
def test_mirroring_reverses_axes_after_any_turn(mirror, signs):
    (_, before), (maps, after) = parts(view(BRANDS, along="sweet")), parts(view(BRANDS, along="sweet", mirror=mirror))
    np.testing.assert_allclose(after["coordinates"], before["coordinates"] * signs)
    np.testing.assert_allclose(maps["map"].points, after["coordinates"])
    np.testing.assert_allclose(after["regions"]["s12"], before["regions"]["s12"] * np.prod(signs))


def test_axes_with_a_meaning_keep_no_false_title():
    between = Listing("between", "", frame(np.eye(2), ["dim1", "dim2"]))
    report = report_of(Map(cloud(list("abc")), axis_titles=["PC 1 (60%)", "PC 2 (30%)"]), between)
    assert parts(mirrored(report, "y"))[0]["map"].titles() == ["PC 1 (60%)", "PC 2 (30%), reversed"]
    maps, tables = parts(after := turned(report, "a"))
    assert maps["map"].titles() == ["Dimension 1, along a", "Dimension 2, turned"]
    assert "before turning" in after.footnote and tables["between"] is between.frame


def test_a_highlight_names_the_nearest_and_the_real_gaps():
    report = view(BRANDS, highlight=" a")
    maps, tables = parts(report)
    assert report.findings[0] == (
        "Nearest to A are E, D and B. It is not told apart from E. Its gap to D, B and C is real: larger than "
        "sampling error. Its gap to F could not be tested."
    )
    assert tables["competitors"]["distance"].tolist() == pytest.approx([2**0.5, 3, 4, 5, 37**0.5])
    assert report.findings[1] == "A stands out for sweet. It is low on sour."
    assert not tables["competitors_again"]["real_gap"].any()
    assert (maps["again"].highlight, maps["again"].rivals, maps["weights"].highlight) == ("A", list("EDB"), None)


def test_competitors_are_of_the_brands_own_kind_and_untested_gaps_are_not_called_real():
    points = frame([[0, 0], [5, 0], [1, 0], [2, 0]], ["7", "8", "sweet", "sour"])
    report = report_of(Map(points), coordinates_table(points[:2].set_axis([7, 8])))
    assert highlighted(report, 7).findings == [f"Nearest to {OBJECT} 7 is {OBJECT} 8."]
    assert highlighted(report, "sour").findings == ["Nearest to sour is sweet."]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"highlight": "Z"}, "no object called 'Z'. Choose from 'A', 'B', 'C', 'D', 'E' and 'F'"),
        ({"along": "salt"}, "called 'salt'. Choose from 'sweet', 'sour', 'undrawn', 'flat', 'A'"),
        ({"along": "flat"}, "'flat' has no direction"),
        ({"mirror": "z"}, "axes are x and y"),
        ({"mirror": "up"}, "mirror must be x"),
        ({"mirror": True}, "mirror must be x"),
    ],
)
def test_a_bad_choice_is_told_the_good_ones(options, message):
    with pytest.raises(InputError, match=message):
        view(BRANDS, **options)


def test_a_result_without_a_map_says_so():
    with pytest.raises(InputError, match="no map to highlight"):
        highlighted(Report("", [], "", [Section("", [Listing("t", "", pd.DataFrame())])]), "A")


def test_maps_side_by_side_show_the_same_area():
    a, b = cloud(list("abc")), cloud(list("abc"), seed=1)
    wide = Map(a, np.tile(9 * np.eye(2), (3, 1, 1)), include=np.vstack([a, b]))
    pointed = Map(b, arrows=frame([[0, 1]], ["up"]), include=wide.include)
    section = with_shared_extent(Section("", [Figure("a", "", wide), Figure("b", "", pointed)]))
    np.testing.assert_allclose(*(scene_of(figure.drawing).bounds for figure in section.blocks))


def test_every_layer_turns_with_the_map():
    before = layered()
    after = parts(turned(report_of(before), "sour"))[0]["map"]
    turn = np.array([[0, -1], [1, 0]])
    for layer in (
        lambda m: m.paths["2024"],
        lambda m: m.drift,
        lambda m: m.supplements[0].points,
        lambda m: m.surface.mesh(),
    ):
        np.testing.assert_allclose(layer(after), np.asarray(layer(before)) @ turn, atol=1e-12)
    assert after.titles() == ["Dimension 1, along sour (20%)", "Dimension 2 (60%)"]
    assert scene_of(after).ends == [("", "sour"), ("sweet", "")]


def test_solid_maps_stand_side_by_side_in_the_same_view_and_each_title_is_true_of_its_own():
    points = frame([[9, 0, 0], [-8, 0, 0], [0, 3, 0], [0, -2, 0], [0, 0, 1]], list("abcde"))
    figures = [f for name in "xy" for f in map_figures(name, "T", Map(points, include=points.to_numpy()))]
    blocks = with_shared_extent(Section("", figures)).blocks
    assert [figure.name for figure in blocks] == ["x", "y", "x_13", "y_13", "x_23", "y_23"]
    assert blocks[-1].title == "Dimensions 2 and 3: c against d"
    assert list(turned(Report("", [], "", [Section("", figures)]), "c").blocks(Figure))[2].title.endswith("a against b")


def test_a_caveat_stays_before_the_highlight():
    report = Report("", [Caveat("Beware."), "More."], "", report_of(Map(cloud(list("ab")))).sections)
    assert highlighted(report, "a").findings == ["Beware.", "Nearest to a is b.", "More."]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (f"{A_JUDGE.title()} saw {AN_OBJECT}", "An assessor saw a company"),
        (f"{JUDGES_OWN.title()} {OBJECTS}", "Assessors' companies"),
        (f"Judge Dredd and the judge are {OBJECT.counted(2)}", "Judge Dredd and the judge are 2 companies"),
        (f"{JUDGE.counted(1)} objects", "1 assessor objects"),
        ("Segment 2 judged objectively, unlike Segment 12", "Young judged objectively, unlike Segment 12"),
    ],
)
def test_our_words_give_way_to_the_users_and_their_labels_stay(ours, theirs):
    said = Vocabulary({"judge": "assessor", "object": "company"}, ["Old", "Young"])
    assert said(ours) == theirs


def test_a_stored_note_gets_the_users_words_outside_its_labels():
    said = Vocabulary({"judge": "assessor"}).stored("Column 'judge' holds a judge's name, as 'Judge Dredd'.")
    assert said == "Column 'judge' holds an assessor's name, as 'Judge Dredd'."


@pytest.mark.parametrize(
    ("one", "many"),
    [
        ("perfume", "perfumes"),
        ("company", "companies"),
        ("glass", "glasses"),
        ("box", "boxes"),
        ("cheese", "cheeses"),
        ("smoothie", "smoothies"),
        ("virus", "viruses"),
        ("young person", "young people"),
        ("species", "species"),
    ],
)
def test_a_noun_may_be_given_in_either_number(one, many):
    for noun in (one, many):
        assert Vocabulary({"object": noun})(f"{OBJECT.counted(1)}, {OBJECT.counted(14)}") == f"1 {one}, 14 {many}"


def test_names_reach_every_part_of_a_report():
    report = view(
        BRANDS,
        title="Colas",
        judge_noun="person",
        object_noun="taxon/taxa",
        axis_names=["Price"],
        segment_names=["Young"],
    )
    main, again, _ = report.blocks(Figure)
    assert (report.title, report.subtitle, report.footnote) == ("Colas", "Brands", "Base: 9 people.")
    assert (again.whose, again.footnote, main.evidence.remarks) == (
        "Young",
        "Base: 4 people.",
        {"B": "People like it."},
    )
    assert (main.drawing.titles(), again.drawing.titles()[0]) == (["Price", "Dimension 2"], "Dimension 1")
    table = next(report.blocks(Listing))
    assert (table.headings["object"], table.frame.index.name) == ("Taxon", "object")
    for option in ("axis_names", "segment_names"):
        with pytest.raises(InputError, match=f"{option} has 3 names"):
            view(BRANDS, **{option: list("abc")})
