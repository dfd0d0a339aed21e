import io
import itertools
import logging
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.image import imread

from perceptmap.reporting.plotting import Heatmap, Map
from perceptmap.reporting.plotting.labels import arrange
from perceptmap.reporting.plotting.render import draw, house_style, to_files
from perceptmap.reporting.plotting.scene import scene_of
from perceptmap.reporting.plotting.style import COLOURS
from perceptmap.reporting.plotting.text import lettering, wrapped
from tests.reporting.samples import AWKWARD, CROWD, SCRIPTS, cloud, collisions, every_drawing, frame, layered


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


def drawn(drawing, size):
    ax = draw(drawing, Figure(size).add_subplot())
    with house_style():
        ax.figure.draw_without_rendering()
        return ax, [text.get_window_extent().extents for text in ax.texts if text.get_visible() and text.get_text()]


@pytest.mark.parametrize("kind", ["map", "chart", "bars", "grid", "tree"])
def test_users_text_is_literal_real_text(kind):
    assert set(AWKWARD) <= set(texts(to_files(every_drawing(AWKWARD)[kind])["svg"]))


def test_other_scripts_and_missing_glyphs_raise_no_warning(recwarn, caplog):
    caplog.set_level(logging.WARNING)
    drawing = Map(cloud([*SCRIPTS, "\U0010fffd", "a\x01b"]), arrows=cloud(SCRIPTS[:4]), highlight=SCRIPTS[3])
    files = to_files(drawing, ["svg", "pdf", "png"])
    assert {*SCRIPTS, "a b"} <= set(texts(files["svg"]))
    assert b"/FontFile2" in files["pdf"] and files["png"].startswith(b"\x89PNG")
    assert not recwarn.list and not caplog.records


def test_an_installed_font_is_found_for_a_letter_that_the_usual_one_lacks():
    from matplotlib.font_manager import findfont, get_font

    letter = "\N{MATHEMATICAL BOLD FRAKTUR CAPITAL A}"  # Matplotlib ships a font with this one.
    families = lettering(letter)["fontfamily"][:-1]
    assert [ord(letter) in get_font(findfont(family)).get_charmap() for family in families] == [False, True]


def test_forty_long_names_are_all_shown_and_apart():
    ax, boxes = drawn(Map(cloud(CROWD)), (10, 8))
    assert len(boxes) == 40 and not collisions(boxes)
    assert all(ax.bbox.contains(*box[:2]) and ax.bbox.contains(*box[2:]) for box in boxes)


def test_axes_too_small_for_their_labels_say_so():
    ax, boxes = drawn(Map(cloud(CROWD)), (3, 3))
    assert not collisions(boxes)
    assert f"No room for {41 - len(boxes)} of the labels." in [text.get_text() for text in ax.texts]


@given(st.integers(1, 40), st.integers(0, 99), st.sampled_from([0.0, 1.0, 30.0]))
def test_labels_never_overlap_even_on_one_spot(n, seed, spread):
    scene = scene_of(Map(cloud(range(n), seed=seed) * spread))
    sizes = np.random.default_rng(seed).uniform([10, 8], [70, 20], (n, 2))
    placed = arrange(scene, lambda places: places, sizes, np.array([[-250, -200], [250, 200]]))
    assert np.isfinite(placed.centres).all()
    halves = placed.shrink * sizes / 2
    assert not collisions(np.hstack([placed.centres - halves, placed.centres + halves]))


def test_at_a_columns_width_a_crowd_is_numbered_and_every_name_is_in_the_key():
    svg = to_files(Map(cloud(CROWD)), width=85 / 25.4)["svg"]
    assert float(ElementTree.fromstring(svg).get("width")[:-2]) == pytest.approx(85 / 25.4 * 72)
    found = texts(svg)
    assert {str(k) for k in range(1, 41)} <= set(found)
    assert sum("\N{LEFT-TO-RIGHT MARK}" in text for text in found) == 40 and not any("No room" in t for t in found)


@pytest.mark.parametrize("kind", ["map", "chart", "bars", "grid", "tree"])
def test_nothing_is_cut_off_at_a_columns_width(kind):
    image = imread(io.BytesIO(to_files(every_drawing(CROWD[5:11])[kind], ["png"], 85 / 25.4)["png"]))
    assert (image[[0, -1]] == 1).all() and (image[:, [0, -1]] == 1).all()


def test_long_names_that_differ_only_at_the_end_stay_different():
    assert wrapped("very " * 40 + "old") != wrapped("very " * 40 + "new")


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_axes_have_equal_scales_and_hold_every_point(unit):
    points = cloud(list("abcdef")) * [unit, unit / 5]
    ax, _ = drawn(Map(points), (6, 3))
    across, up = np.diff(ax.transData.transform([[0, 0], [unit, unit]]), axis=0)[0]
    assert across == pytest.approx(up, rel=0.01)
    assert all(ax.bbox.contains(*place) for place in ax.transData.transform(points))


def test_the_drawn_ellipse_is_the_shadow_of_the_region():
    shape = np.array([[4, 1, 0.5], [1, 2, 0.2], [0.5, 0.2, 1]])
    points = frame([[1, 2, 3], [0, 0, 0]], ["a", "b"])
    ax, _ = drawn(Map(points, np.stack([shape, shape * np.nan]), axes=(0, 2)), (5, 5))
    (patch,) = ax.patches
    edge = patch.get_xy() - [1, 3]
    np.testing.assert_allclose((edge @ np.linalg.inv(shape[::2, ::2]) * edge).sum(axis=1), 1)


def test_size_shows_the_hidden_dimension():
    points = cloud(list("abcdef"), 3)
    scene = scene_of(Map(points, axes=(0, 2)))
    assert np.corrcoef(scene.dots[0].sizes, points["dim2"])[0, 1] == pytest.approx(1)
    assert scene.remarks == ["Larger markers lie higher on dimension 2."]


def test_a_map_of_one_dimension_claims_no_second():
    found = texts(to_files(Map(cloud(list("abc"), 1), np.ones((3, 1, 1)), axis_titles=["Only"]))["svg"])
    assert "Only" in found and "Dimension 2" not in found


def test_a_huge_map_makes_a_small_file_that_names_the_highlight():
    points = cloud(range(200_000))
    svg = to_files(Map(points, groups=pd.Series(np.arange(len(points)) % 3), highlight=123_456))["svg"]
    assert len(svg) < 2e6 and "123456" in texts(svg)


def test_files_repeat_whatever_a_notebook_has_set():
    drawing = every_drawing(AWKWARD)["map"]
    plain = to_files(drawing, ["svg", "pdf"])
    with matplotlib.rc_context({"text.usetex": True, "axes.facecolor": "black", "savefig.bbox": "tight"}):
        assert to_files(drawing, ["svg", "pdf"]) == plain


@pytest.mark.parametrize(
    "eye",
    [  # Machado, Oliveira and Fernandes (2009): full protanopia, deuteranopia and tritanopia.
        [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
        [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
        [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
    ],
)
def test_colours_stay_apart_for_colour_blind_readers(eye):
    seen = (np.array([to_rgb(colour) for colour in COLOURS]) ** 2.2 @ np.transpose(eye)).clip(0, 1)
    xyz = seen @ np.transpose([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]])
    lab = np.cbrt(xyz.clip(0.008856)) @ np.transpose([[0, 116, 0], [500, -500, 0], [0, 200, -200]])
    assert min(np.linalg.norm(a - b) for a, b in itertools.combinations(lab, 2)) > 10


def test_a_small_signed_grid_shows_its_values():
    assert {"−0.80", "0.25"} <= set(texts(to_files(Heatmap(frame([[-0.8, 0.25]], ["a"]), "r", centred=True))["svg"]))


def test_groups_differ_by_marker_as_well_as_colour():
    dots = scene_of(every_drawing(AWKWARD)["map"]).dots
    assert len({group.marker for group in dots}) == len(AWKWARD)


@given(st.integers(2, 30), st.integers(0, 99), st.sampled_from([10.0, 30.0, 60.0]))
def test_no_dot_is_nearer_to_anothers_label_than_to_its_own_unless_a_line_joins_them(n, seed, spread):
    scene = scene_of(Map(cloud(range(n), seed=seed) * spread))
    sizes = np.random.default_rng(seed).uniform([10, 10], [70, 11], (n, 2))
    placed = arrange(scene, lambda places: places, sizes, np.array([[-300, -300], [300, 300]]))
    apart = np.abs(scene.places[:, None] - placed.centres)
    joined = np.linalg.norm(placed.leaders[:, 1] - placed.leaders[:, 0], axis=1) > 5
    for gaps in (apart, (apart - placed.shrink * sizes / 2).clip(0)):
        assert ((np.linalg.norm(gaps, axis=2).argmin(axis=1) == np.arange(n)) | joined).all()


def test_objects_fill_the_frame_whatever_the_arrows_and_regions():
    points = cloud(list("abcdefgh")) * [3, 1]
    ax, _ = drawn(Map(points, np.tile(100 * np.eye(2), (8, 1, 1)), frame([[0, 9], [1, 0]], ["up", "on"])), (7, 5))
    assert np.ptp(points["dim1"]) / np.ptp(ax.get_xlim()) > 0.6


def test_every_layer_is_drawn_and_explained():
    scene = scene_of(layered())
    lines = {line.name: line for line in scene.lines}
    np.testing.assert_allclose(lines["Path of C"].places, [[3, 3], [3.5, 2.7], [4, 3]])
    np.testing.assert_allclose(lines["Drift of E"].places, [[1, 1], [1.5, 1.5]])
    np.testing.assert_allclose(lines["Contour at 40%"].places[:, 0], 3)
    assert (lines["sweet"].dashes, lines["odd"].dashes, "flat" in lines) == ("-", "--", False)
    found = " ".join(texts(to_files(layered())["svg"]))
    for words in (
        "(odd)",
        "fresh",
        "Ideal",
        "2024",
        "40%",
        "Dimension 1 (60%)",
        "sweet →",
        "telling 3 of 4",
        "who like it",
    ):
        assert words in found
