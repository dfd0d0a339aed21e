"""What a client is sent: trends first, whom each output describes, and figures as a journal wants them."""

import html
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pptx import Presentation
from pptx.enum.chart import XL_CHART_TYPE

import perceptmap as pm
from perceptmap.reporting import view
from perceptmap.reporting.model import Figure, Listing
from perceptmap.reporting.plotting import Map
from perceptmap.reporting.plotting.labels import arrange
from perceptmap.reporting.plotting.scene import scene_of
from perceptmap.reporting.plotting.text import extent

BRANDS, TRAITS = ["Acme", "Bolt", "Cozy", "Dyna", "Echo"], ["Fun", "Cheap", "Modern", "Safe"]


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    rng, n = np.random.default_rng(0), 900
    wave, women = np.repeat([0, 1, 2], n // 3), rng.random(n) < 0.5
    frame = {"id": range(n), "wave": [f"2024 Q{k + 1}" for k in wave], "Gender": np.where(women, "Female", "Male")}
    frame["weight"] = rng.lognormal(0, 0.2, n).round(3)
    for brand in BRANDS:
        frame[f"Which brands have you heard of? [{brand}]"] = 1 * (rng.random(n) < 0.4 + 0.2 * wave * (brand == "Acme"))
    for brand, means in zip(BRANDS, rng.normal(3, 0.6, (5, 4))):
        values = means + rng.normal(size=(n, 4)) + np.outer(women, [1, 0, 0, 0]) * (brand == "Bolt")
        for trait, own in zip(TRAITS, values.round().clip(1, 5).astype(int).T):
            frame[f"How do you see {brand}? [{trait}]"] = own
        frame[f"How do you see {brand}? [Overall liking]"] = (values[:, 2] + rng.normal(2, 1, n)).round().clip(1, 9)
    pd.DataFrame(frame).to_csv(path := tmp_path_factory.mktemp("export") / "survey.csv", index=False)
    return path


def run(analysis, file, folder, **options):
    outcome = pm.run(pm.Study.of(analysis, file=file, pptx=True, xlsx=True, **options), out=folder)
    return outcome, list(Presentation(folder / "report.pptx").slides)


def text_of(slide):
    return " ".join(" ".join(shape.text_frame.text for shape in slide.shapes if shape.has_text_frame).split())


def test_a_trackers_deck_leads_with_the_brands_awareness_in_percent(export, tmp_path):
    outcome, slides = run("track", [export], tmp_path, highlight="Acme")
    chart = next(shape.chart for shape in slides[2].shapes if shape.has_chart)
    series = {own.name: own.values for own in chart.series}
    levels = outcome.result.trends.xs(("Acme", "Which brands have you heard of?"), level=["object", "attribute"])
    assert chart.chart_type == XL_CHART_TYPE.LINE and chart.value_axis.tick_labels.number_format == "0%"
    assert series["Acme"] == pytest.approx(tuple(levels["smoothed"]))
    waves = pd.read_csv(export).groupby("wave")
    by_hand = [np.average(own["Which brands have you heard of? [Acme]"], weights=own["weight"]) for _, own in waves]
    assert list(series["Acme, observed"]) == pytest.approx(by_hand)
    assert re.search(r"Acme on .*heard of.* is up from \d\d% in 2024 Q1 to \d\d%", text_of(slides[1]))
    assert "every dimension" not in " ".join(map(text_of, slides))
    again = pm.run(tmp_path / "study.toml", out=tmp_path / "again").result
    assert again.trends.equals(outcome.result.trends)
    assert pm.load(tmp_path).trends.equals(outcome.result.trends)


def test_further_questions_can_be_left_out(export, tmp_path):
    measures = run("track", [export], tmp_path, also="none")[0].result.measures
    assert measures["mapped"].to_dict() == dict.fromkeys(TRAITS, True) | {"Liking": False}


def test_every_output_says_whom_it_describes(export, tmp_path):
    outcome, slides = run("panel", export, tmp_path, where={"Gender": "Female", "id": ">=100"}, highlight="Acme")
    page = html.unescape((tmp_path / "report.html").read_text("utf-8").partition("</header>")[0])
    book = openpyxl.load_workbook(tmp_path / "report.xlsx")
    for text in (*map(text_of, slides), page, book["Summary"]["A2"].value, " ".join(repr(outcome.result).split())):
        for said in (
            "Only where 'Gender' is 'Female'.",
            "'id' is at least 100",
            "Weight: 'weight'",
            "How do you see",
            "Base",
        ):
            assert said in text


def test_a_warning_stands_with_the_findings(export, tmp_path):
    frame = pd.read_csv(export).rename(columns={"weight": "factor"})
    frame.assign(factor=frame["factor"] / frame["factor"].mean()).to_csv(file := tmp_path / "other.csv", index=False)
    _, slides = run("panel", file, tmp_path / "out", wave="none")
    findings = (
        (tmp_path / "out" / "report.html").read_text("utf-8").partition('class="findings"')[2].partition("</ul>")[0]
    )
    assert "was not used as a survey weight" in text_of(slides[1]) and "was not used as a survey weight" in findings


def test_a_deck_has_few_points_the_real_differences_and_the_priorities(export, tmp_path):
    outcome, slides = run("panel", export, tmp_path, wave="none", groups="Gender", highlight="Cozy")
    points = slides[1].placeholders[1].text_frame.text.splitlines()
    assert 3 <= len(points) <= 4 and max(map(len, points)) < 120
    assert any(point.startswith("Modern has the largest share of liking") for point in points)
    tables = {slide.shapes.title.text: shape.table for slide in slides for shape in slide.shapes if shape.has_table}
    rows = [[cell.text for cell in row.cells] for row in tables["What really differs by Gender"].rows]
    assert rows[1][:2] == ["Bolt", "Fun"] and rows[1][3].endswith(" B") and rows[0][3].startswith("A: Female (n = ")
    assert all(any(cell.text for cell in list(row.cells)[1:]) for table in tables.values() for row in table.rows)
    means = outcome.result.readings.attributes.means
    rivals = outcome.report.main_map("").rivals
    lead = next(table.frame["lead"] for table in outcome.report.blocks(Listing) if table.name == "priorities")
    assert lead["Modern"] == pytest.approx(means.loc["Cozy", "Modern"] - means.loc[rivals, "Modern"].mean())


@pytest.fixture(scope="module")
def sites():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(70, 4)), [f"Site {k}" for k in range(70)], [*"abcd"])
    known = pd.DataFrame({"Use": ["hay", "pasture"] * 35, "Soil": np.repeat(["clay", "sand"], 35)}, table.index)
    return pm.fit_metadata(pm.pca(table), known.assign(pH=table["a"], Slope=table["b"]), n_permutations=99)


def test_seventy_sites_have_no_labels_but_can_be_picked(sites, tmp_path):
    sites.save(tmp_path)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert '<option value="Site 69">' in page and re.search(
        'class="mark object no-w no-n"[^>]*data-name="Site 69"', page
    )
    assert "Site 69" not in (tmp_path / "map.svg").read_text("utf-8")


def test_a_second_factor_sets_the_shape_and_arrows_are_chosen(sites):
    scene = scene_of(view(sites, shape_by="soil", arrows=["ph"]).main_map(""))
    looks = {dots.name: (dots.colour, dots.marker) for dots in scene.dots if dots.rows is not None}
    assert looks["hay, clay"][0] == looks["hay, sand"][0] != looks["pasture, sand"][0]
    assert looks["hay, sand"][1] == looks["pasture, sand"][1] != looks["hay, clay"][1]
    assert [line.name for line in scene.lines if line.kind == "arrow"] == ["pH"]
    with pytest.raises(pm.InputError, match="Soil"):
        view(sites, shape_by="Owner")


def test_labels_can_be_left_off_but_for_the_highlight(export):
    study = pm.analyze_panel(pm.read_panel(export, wave="none"), n_boot=0)
    drawings = [own.drawing for own in view(study, point_labels=False, arrows=["none"]).blocks(Figure)]
    assert scene_of(next(own for own in drawings if isinstance(own, Map))).labels == []
    named = scene_of(view(study, point_labels=False, highlight="Acme").main_map("")).labels
    assert next(label.text for label in named if label.row is not None) == "Acme"


@pytest.mark.parametrize("width", [260, 450])
def test_no_line_shows_through_a_label(width):
    crossed = total = 0
    for seed in range(10):
        rng = np.random.default_rng(seed)
        points, arrows = (
            pd.DataFrame(rng.normal(size=(n, 2)), [f"{word} {k}" for k in range(n)])
            for word, n in (("Brand", 10), ("Trait", 6))
        )
        scene = scene_of(Map(points, arrows=arrows))
        unit = 0.85 * width / np.ptp(scene.bounds, axis=0).max()
        sizes = np.array([extent(label.text, label.size, label.bold) for label in scene.labels])
        frame = scene.bounds.mean(axis=0) * unit + np.outer([-0.5, 0.5], [width, width])
        placed = arrange(scene, lambda places, unit=unit: places * unit, sizes, frame)
        lines = [*(line.places * unit for line in scene.lines), *placed.drawn_leaders()]
        along = np.vstack([np.linspace(*line, 400) for line in lines])
        hit = (np.abs(along[:, None] - placed.centres) < placed.shrink * sizes / 2 - 0.1).all(axis=2).any(axis=0)
        assert not (hit & ~placed.crossed).any()
        crossed, total = crossed + hit.sum(), total + len(hit)
    assert crossed / total < 0.05


def test_axis_names_are_cleared_with_a_notice_when_a_saved_map_is_turned(export, tmp_path):
    pm.run(pm.Study.of("panel", file=export, wave="none", n_boot=0, axis_names="Price,Style"), out=tmp_path / "a")
    report = pm.run(pm.Study.of("report", saved=tmp_path / "a", along="Fun"), out=tmp_path / "b").report
    assert not report.main_map("").axis_names and any("were cleared" in note for note in report.notes)


def test_the_page_links_to_no_file_beside_it(export, tmp_path, monkeypatch):
    monkeypatch.setattr("perceptmap.reporting.page.tables._MOST_BYTES", 100)
    run("panel", export, tmp_path, wave="none", n_boot=0)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "too large for this page" in page and not re.search('href="(?!#|data:)', page)
