"""The workbook and the deck."""

import io
import re
import shutil
import subprocess
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pptx
import pytest
from pptx.dml.color import RGBColor

from perceptmap import InputError
from perceptmap.reporting import view, workbook
from perceptmap.reporting.model import Figure, Listing, Report, Section
from perceptmap.reporting.plotting import Bars, Map
from perceptmap.reporting.slides import to_pptx
from perceptmap.reporting.workbook import to_xlsx
from tests.reporting.samples import AWKWARD, Sample, cloud, collisions
from tests.support import P


def listed(report):
    return Report(report.title, report.findings, report.footnote, list(report.sections))


def book_of(data):
    return openpyxl.load_workbook(io.BytesIO(data))


def slides_of(report, template=None):
    """Those after the cover."""
    return list(pptx.Presentation(io.BytesIO(to_pptx(listed(report), template))).slides)[1:]


def chart_of(slide):
    return next(shape for shape in slide.shapes if shape.has_chart)


def text_of(slide):
    return " ".join(shape.text for shape in slide.shapes if shape.has_text_frame)


def report_of(*blocks):
    return Report("Title", ["Found."], "", [Section("", blocks)])


def formulas(book):
    return [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]


def test_every_table_is_a_tidy_sheet_with_all_its_digits():
    report = listed(view(Sample("brands"), along="sweet"))
    sheets = pd.read_excel(io.BytesIO(to_xlsx(report)), sheet_name=None, engine="openpyxl")
    assert list(sheets) == ["Summary", "regions", "pair_tests", "weights", "coordinates", "attributes"]
    regions = next(table.frame for table in report.blocks(Listing) if table.name == "regions")
    assert list(sheets["regions"])[:3] == ["Object", "Dimension 1", "Dimension 2"]
    np.testing.assert_allclose(sheets["regions"].set_index("Object"), regions, rtol=1e-14)
    assert "A leads." in sheets["Summary"].to_numpy()


def test_text_in_the_workbook_is_never_a_formula():
    book = book_of(to_xlsx(listed(view(Sample("awkward")))))
    assert [cell.value for cell in book["names"]["A"]] == ["=A1", *AWKWARD]
    assert not formulas(book)


def test_odd_cells_and_names_survive(monkeypatch):
    monkeypatch.setattr(workbook, "MOST_ROWS", 2)
    cells = pd.DataFrame({"id": [2**62 + 1, 5, 6], "x": [np.inf, np.nan, 1], "ok": pd.array([True, None, False])})
    book = book_of(to_xlsx(report_of(*(Listing(name, "T", cells) for name in ("summary", "x" * 40, "x" * 41)))))
    assert list(book.worksheets[3].values)[1:] == [(str(2**62 + 1), "inf", "yes"), (5, None, None)]
    assert any("Only summary.csv has room" in str(row) for row in book["Summary"].values)


def test_the_deck_has_findings_then_titled_maps_with_a_footnote():
    slides = slides_of(view(Sample("brands"), highlight="A"))
    assert [slide.shapes.title.text for slide in slides][:3] == [
        "What we found",
        "A leads",
        "Nearest to A are E, D and B",
    ]
    regions = [series.name for series in chart_of(slides[1]).chart.series if series.name.startswith("Region")]
    assert regions == [f"Region of {name}" for name in "ABDE"]
    bases = [re.search(r"Base: (\d) judges", text_of(slide))[1] for slide in slides]
    assert bases == ["4" if slide.shapes.title.text == "Again" else "9" for slide in slides] and "4" in bases


def test_a_map_is_a_native_chart_with_equal_axes():
    shape = chart_of(slides_of(view(Sample("brands"), mirror="y"))[1])
    chart, objects = shape.chart, next(series for series in shape.chart.series if series.name == "Objects")
    assert list(objects.values) == (-P["y"]).tolist()
    assert [objects.points[k].data_label.text_frame.text for k in range(6)] == list(P.index)
    w, h = (float(chart._chartSpace.xpath(f".//c:plotArea/c:layout//c:{side}/@val")[0]) for side in "wh")
    across, up = (axis.maximum_scale - axis.minimum_scale for axis in (chart.category_axis, chart.value_axis))
    assert across / (w * shape.width) == pytest.approx(up / (h * shape.height))
    sheet = book_of(chart.part.chart_workbook.xlsx_part.blob).active
    cells = objects._element.xpath("c:yVal//c:f")[0].text.split("!")[1].replace("$", "")
    assert [(cell.value, cell.offset(0, 1).value) for (cell,) in sheet[cells]] == list(zip(-P["y"], P.index))


def test_text_in_the_deck_and_its_chart_data_stays_text():
    slides = slides_of(view(Sample("awkward")))
    assert slides[0].placeholders[1].text.split("\n") == AWKWARD[:4]
    assert slides[0].notes_slide.notes_text_frame.text.split("\n")[:-1] == AWKWARD
    chart = chart_of(slides[1]).chart
    assert set(AWKWARD) <= {text.text for text in chart._chartSpace.xpath(".//c:dLbl//a:t")}
    assert not formulas(book_of(chart.part.chart_workbook.xlsx_part.blob))


def test_a_huge_map_is_sampled_and_says_so():
    slide = slides_of(report_of(Figure("map", "Huge", Map(cloud(range(50_000))))))[1]
    assert sum(len(list(series.values)) for series in chart_of(slide).chart.series) == 2000
    assert any("2,000 of the 50,000" in shape.text for shape in slide.shapes if shape.has_text_frame)


def test_the_workbook_shows_percentages_and_marks_and_leaves_long_technical_tables_out():
    book = book_of(to_xlsx(listed(view(Sample("layers")))))
    low, plain, high = (book["rates"].cell(row, 3) for row in (2, 15, 31))
    assert [cell.number_format for cell in (low, plain, high)] == ['#,##0%" ▼"', "#,##0%", '#,##0%" ▲"']
    assert (book["rates"]["C1"].value, low.value) == ("statement_1", pytest.approx(1 / 899))
    assert "long" not in book and any("2,500 rows are in long.csv" in str(row) for row in book["Summary"].values)
    tests = list(book_of(to_xlsx(listed(view(Sample("brands")))))["pair_tests"].values)
    assert [row[-1] for row in (tests[0], *tests[3:6])] == ["Verdict", "Significant", "Not significant", "Not tested"]


def test_bars_curves_and_tables_are_native_and_a_wide_table_loses_no_cell():
    slides = slides_of(view(Sample("layers")))
    assert not any(shape.element.tag.endswith("pic") for slide in slides for shape in slide.shapes)
    bars = chart_of(slides[-2]).chart
    assert (list(bars.plots[0].categories), bars.series[0].values) == (["sweet", "sour", "odd"], (0.25, -0.1, 0.02))
    tables = [shape for slide in slides for shape in slide.shapes if getattr(shape, "has_table", False)]
    assert sum("%" in cell.text for shape in tables for cell in shape.table.iter_cells()) == 900
    assert all(shape.left + shape.width < 960 * 12700 and shape.top + shape.height < 520 * 12700 for shape in tables)


@pytest.mark.parametrize("suffix", ["pptx", "potx"])
def test_a_template_gives_its_master_fonts_and_colours_and_none_of_its_slides(tmp_path, suffix):
    theirs = pptx.Presentation()  # 4:3
    theirs.slides.add_slide(theirs.slide_layouts[0]).shapes.title.text = "Last year's secret"
    theirs.save(plain := io.BytesIO())
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(template := tmp_path / f"brand.{suffix}", "w") as target:
        for name in source.namelist():
            part = source.read(name).replace(b'"Calibri"', b'"Georgia"')
            target.writestr(name, part.replace(b"presentation.main", b"template.main") if suffix == "potx" else part)
    with zipfile.ZipFile(made := io.BytesIO(to_pptx(listed(view(Sample("brands"), highlight="A")), template))) as deck:
        parts = {name: deck.read(name) for name in deck.namelist()}
    assert b"Georgia" in parts["ppt/theme/theme1.xml"] and not any(b"secret" in part for part in parts.values())
    ours = b"".join(part for name, part in parts.items() if re.match("ppt/(slides|charts)/", name))
    assert b"schemeClr" in ours and b"srgbClr" not in ours and b"typeface" not in ours
    for shape in (shape for slide in pptx.Presentation(made).slides for shape in slide.shapes):
        assert shape.left + shape.width <= theirs.slide_width and shape.top + shape.height <= theirs.slide_height
        assert not shape.is_placeholder or shape.text


def test_no_link_or_list_keeps_a_slide_of_the_template_alive(tmp_path):
    theirs = pptx.Presentation()
    old = theirs.slides.add_slide(theirs.slide_layouts[0])
    old.shapes.title.text = old.notes_slide.notes_text_frame.text = theirs.core_properties.subject = "A secret"
    for holder in (theirs.slide_master, theirs.slide_layouts[5]):
        holder.shapes[0].click_action.target_slide = old
    parts = {str(part.partname): part for part in theirs.part.package.iter_parts()}
    parts["/ppt/viewProps.xml"].relate_to(old.part, pptx.opc.constants.RELATIONSHIP_TYPE.SLIDE)
    parts["/docProps/app.xml"].blob = parts["/docProps/app.xml"].blob.replace(b"Office Theme", b"A secret")
    theirs.save(template := tmp_path / "linked.pptx")
    with zipfile.ZipFile(io.BytesIO(to_pptx(report_of(Figure("map", "Map", Map(P))), template))) as deck:
        assert len(deck.namelist()) == len(set(deck.namelist()))
        content = b"".join(deck.read(entry) for entry in deck.infolist())
    assert b"secret" not in content and b"hlinksldjump" not in content


@pytest.mark.parametrize(
    ("how", "ink", "accent"),
    [("light", "tx1", 1), ("mapped", "tx1", 1), ("white text", "bg1", 1), ("ground of the layout", "bg1", 2)],
)
def test_marks_show_on_a_dark_master_however_it_was_made(tmp_path, how, ink, accent):
    theirs = pptx.Presentation()
    master = theirs.slide_master.element
    if how == "mapped":
        master.xpath("p:clrMap")[0].attrib.update({"bg1": "dk1", "tx1": "lt1"})
    for colour in master.xpath(".//p:txStyles//a:schemeClr") * (how == "white text"):
        colour.set("val", "bg1")
    for layout in list(theirs.slide_layouts) * (how == "ground of the layout"):
        layout.background.fill.solid()
        layout.background.fill.fore_color.rgb = RGBColor(0x40, 0x70, 0xB0)  # nearly its first accent
    theirs.save(template := tmp_path / "dark.pptx")
    slide = slides_of(report_of(Figure("map", "Map", Map(P), "How to read it.")), template)[1]
    chart = chart_of(slide).chart._chartSpace
    assert {*chart.xpath(".//c:dLbl//a:schemeClr/@val"), *slide.element.xpath(".//a:schemeClr/@val")} == {ink}
    assert set(chart.xpath(".//c:marker//a:schemeClr/@val")) == {f"accent{accent}"}


def test_a_template_without_the_usual_layouts_gets_no_upright_text_and_a_title_at_the_side_takes_no_room(tmp_path):
    theirs = pptx.Presentation()
    for layout in list(theirs.slide_layouts):
        if layout.name not in ("Title and Vertical Text", "Two Content"):
            theirs.slide_layouts.remove(layout)
    for shape, box in zip(theirs.slide_master.placeholders, [(10, 30, 190, 450), (210, 30, 500, 450)]):
        shape.left, shape.top, shape.width, shape.height = map(pptx.util.Pt, box)
    theirs.save(template := tmp_path / "side.pptx")
    findings, figure = slides_of(report_of(Figure("map", "Map", Map(P))), template)
    assert findings.slide_layout.name == figure.slide_layout.name == "Two Content"
    assert (chart_of(figure).left.pt, chart_of(figure).top.pt) == (210, 30)


def test_a_long_ranking_keeps_both_ends_and_the_highlighted_row():
    values = pd.DataFrame({"liking": range(60, 0, -1)}, [f"B{k}" for k in range(60)])
    slide = slides_of(report_of(Figure("liking", "Liked", Bars(values, "Mean", highlight="B30"))))[1]
    assert list(chart_of(slide).chart.plots[0].categories) == [f"B{k}" for k in [*range(16), 30, *range(45, 60)]]
    assert "32 of 60 rows" in text_of(slide)


def test_three_groups_share_a_slide_and_a_scale_whatever_their_captions():
    arrows = [None, *(pd.DataFrame(np.eye(2), [f"{words} {k}" for k in "ab"]) for words in ("Is", "Is very " * 4))]
    maps = [Figure(f"m{k}", "T", Map(P, arrows=own, include=P), whose=f"G{k}") for k, own in enumerate(arrows)]
    (slide,) = slides_of(report_of(*maps))[1:]
    areas = [shape.chart._chartSpace.xpath(".//c:plotArea/c:layout//@val") for shape in slide.shapes if shape.has_chart]
    assert areas == [areas[0]] * 3


def test_a_template_that_is_none_is_refused(tmp_path):
    (tmp_path / "a.pptx").write_text("text")
    (tmp_path / "b.pptx").write_bytes(to_xlsx(report_of()))
    for name, message in (("a", "must be a PowerPoint file"), ("b", "must be a PowerPoint"), ("c", "cannot be opened")):
        with pytest.raises(InputError, match=message):
            to_pptx(report_of(), tmp_path / f"{name}.pptx")


@pytest.mark.skipif(not (shutil.which("soffice") and shutil.which("pdftotext")), reason="needs LibreOffice and Poppler")
def test_in_libreoffice_every_label_shows_and_none_collide(tmp_path):
    names, arrows = [f"Brand{k}" for k in range(40)], ["Sweet", "Sour"]
    (tmp_path / "deck.pptx").write_bytes(to_pptx(report_of(Figure("m", "T", Map(cloud(names), arrows=cloud(arrows))))))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", "pdf", "deck.pptx"], cwd=tmp_path, check=True)
    words = subprocess.check_output(["pdftotext", "-bbox", "deck.pdf", "-"], cwd=tmp_path, text=True)
    found = re.findall(r'xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(Brand\d+|Sweet|Sour)<', words)
    assert {word[4] for word in found} == {*names, *arrows}
    assert not collisions([tuple(map(float, word[:4])) for word in found])
