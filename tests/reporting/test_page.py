"""The page, in a real browser."""

import shutil
import subprocess
from functools import cache

import pandas as pd
import pytest

import perceptmap as pm
from tests.reporting.measures import measured
from tests.reporting.samples import AWKWARD, Sample, collisions, tracker
from tests.support import data_file

PHONE = 390
PATIENCE = 240_000  # milliseconds
# What the page does once it knows its sizes is done before the second frame.
DRAWN = "() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    """The page of each sample or public file, away from its other files."""
    folder = tmp_path_factory.mktemp("pages")

    @cache
    def page_of(kind):
        if "." in kind:
            result = pm.analyze_panel(pm.read_panel(data_file(kind)), n_boot=100)
        else:
            result = tracker() if kind == "tracker" else Sample(kind)
        result.save(folder / kind, figures="")
        return (folder / kind / "report.html").rename(folder / f"{kind}.html").as_uri()

    return page_of


@pytest.fixture
def opened(browser, pages):
    """Open a report offline. It must ask for nothing, and raise no error."""
    requests, errors, tabs = [], [], []

    def open_report(kind, width=1280, **options):
        address, size = pages(kind), {"width": width, "height": 900}
        tabs.append(page := browser.new_page(offline=True, viewport=size, has_touch=width == PHONE, **options))
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.set_default_timeout(PATIENCE)
        page.goto(address)
        if options.get("java_script_enabled", True):
            page.evaluate(DRAWN)
        return page

    yield open_report
    for page in tabs:
        page.close()
    assert len(requests) == len(tabs) and not errors


def regions(page):
    shown = "all => all.filter(e => getComputedStyle(e).visibility == 'visible').map(e => e.dataset.name)"
    return "".join(page.eval_on_selector_all(".region", shown))


def label(name):
    return f"#explorer [data-name='{name}'] button"


def labels(page):
    """The box and size of type of each label that can be seen on the main map."""
    return page.eval_on_selector_all(
        "#explorer .label",
        """all => all.filter(e => getComputedStyle(e).opacity > 0).map(e => {
            const r = e.getBoundingClientRect();
            return [r.left, r.top, r.right, r.bottom, parseFloat(getComputedStyle(e).fontSize)];
        })""",
    )


def test_pointing_picks_out_an_object_and_its_rivals_in_every_map(opened):
    page = opened("brands")
    page.hover(label("A"))
    assert regions(page) == "ABDE" + "EDBA"
    page.hover("h1")
    assert len(regions(page)) == 12


def test_picking_answers_and_there_are_four_ways_to_let_go(opened):
    page = opened("brands")
    for let_go in (
        lambda: page.keyboard.press("Escape"),
        lambda: page.click(label("A")),
        lambda: page.get_by_role("button", name="Let go").click(),
        lambda: page.select_option("#picker", ""),
    ):
        page.click(label("A"))
        assert page.locator("#answer dd").all_text_contents() == [
            "Nearest to A are E, D and B.",
            "It is not told apart from E. Its gap to D, B and C is real: larger than sampling error. Its gap to F "
            "could not be tested.",
            "It stands out for sweet.",
            "It is low on sour.",
        ]
        let_go()
        assert page.inner_text("#answer") == "" and page.is_hidden("#picked")


def test_switching_shows_another_map_in_place_with_its_own_answer_and_base(opened):
    page = opened("brands")
    page.select_option("#picker", "A")
    page.get_by_role("radio", name="Segment 1").check()
    assert "None of its gaps" in page.inner_text("#answer") and "Base: 4 judges." in page.inner_text("#explorer")
    page.get_by_role("radio", name="All").check()
    assert page.inner_text("#explorer h2") == "A leads"
    waves = opened("layers")
    before = waves.locator("#explorer [data-name='C'] .dot").bounding_box()["x"]
    waves.get_by_role("radio", name="2024").check()
    assert waves.locator("#explorer [data-name='C'] .dot").bounding_box()["x"] < before - 40


def test_each_object_is_one_tab_stop_with_a_visible_focus(opened):
    page, stops = opened("brands"), []
    for _ in range(45):
        page.keyboard.press("Tab")
        stops += page.eval_on_selector_all(
            ".label:focus", "all => all.map(e => [e.title, getComputedStyle(e).outlineStyle])"
        )
        if page.evaluate("document.activeElement == document.body"):
            break
    assert stops == [[name, "solid"] for name in "ABCDEF"]
    page.focus(label("B"))
    page.keyboard.press("Enter")
    assert "Judges like it." in page.inner_text("#answer")


def test_a_tap_near_a_marker_picks_it(opened):
    page = opened("brands", PHONE)
    dot = page.locator("#explorer [data-name='C'] .dot").bounding_box()
    page.touchscreen.tap(dot["x"] - 8, dot["y"] + dot["height"] + 4)
    assert page.inner_text("#answer h2") == "C"  # It waits for the heading, which only a pick makes.


@pytest.mark.parametrize("font", ["", ".label { font-family: serif !important; }"], ids=["own font", "another font"])
def test_forty_labels_in_many_scripts_stay_apart(opened, font):
    page = opened("crowd")
    page.add_style_tag(content=font or "p {}")
    assert len(labels(page)) == 40 and not collisions(labels(page))


def test_on_a_phone_a_crowd_says_what_it_hides_and_zooming_shows_it(opened):
    page = opened("crowd", PHONE)
    before = labels(page)
    assert f"No room for {40 - len(before)} of the labels" in page.inner_text("#explorer") and not collisions(before)
    for _ in range(5):
        page.get_by_role("button", name="Zoom in").click()
    after = labels(page)
    assert len(after) > max(len(before), 32) and not collisions(after) and after[0][4] == before[0][4]
    page.get_by_role("button", name="Whole map").click()
    assert len(labels(page)) == len(before)


@pytest.mark.parametrize(("kind", "width"), [("brands", PHONE), ("layers", 1280), ("layers", PHONE)])
def test_the_page_fits_can_be_read_and_is_accessible(opened, kind, width):
    page = opened(kind, width)
    page.select_option("#picker", "A")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert min(box[4] for box in labels(page)) >= 11 and not collisions(labels(page))
    found = pytest.importorskip("axe_playwright_python.sync_playwright").Axe().run(page)
    assert not found.violations_count, found.generate_report()


def test_tables_sort_say_what_they_hide_and_download_whole(opened):
    page = opened("layers")
    rates = page.locator("div.listing")
    assert "Scroll sideways" in rates.inner_text() and rates.locator("tbody tr:visible").count() == 12
    rates.get_by_role("button", name="statement_3 ").click()
    assert rates.locator("tbody tr").first.locator("th, td").all_text_contents()[:2] == ["29", "97%▲"]
    rates.get_by_role("button", name="Show the other 18 rows").click()
    assert rates.locator("tbody tr:visible").count() == 30
    page.click("summary")
    assert "first 200 of 2,500 rows" in page.inner_text("details")
    with page.expect_download() as download:
        page.click("text=Download long.csv")
    assert pd.read_csv(download.value.path()).shape == (2500, 2)


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler")
def test_in_print_the_map_comes_first_every_column_arrives_and_technical_tables_stay_out(opened):
    pdf = opened("layers").pdf(format="A4")
    text = subprocess.run(["pdftotext", "-raw", "-", "-"], input=pdf, capture_output=True, check=True).stdout.decode()
    assert "Dimension 1 (60%)" in text.split("\f")[0] and "Long (2,500" not in text
    assert all(f"statement_{k}" in text.replace("\n", "") for k in range(30)) and text.count("%") >= 900
    assert all("statement_" in sheet for sheet in text.split("\f") if sheet.count("%") > 50)  # headings on each


def test_without_scripts_the_map_and_every_row_are_there(opened):
    page = opened("layers", java_script_enabled=False)
    assert page.is_visible(label("A")) and page.locator("div.listing tbody tr:visible").count() == 30


def test_users_text_stays_text(opened):
    page = opened("awkward")
    assert page.title() == "</script>" and page.locator("b", has_text="Big").count() == 0
    assert page.locator(".findings li").all_text_contents()[:-1] == AWKWARD
    assert page.locator("td:first-child").all_text_contents() == AWKWARD
    assert page.locator("#explorer .object .label").all_text_contents() == AWKWARD
    for name in AWKWARD:
        page.select_option("#picker", name)
        assert page.text_content("#answer h2") == name and page.locator("#explorer .object.picked").count() == 1


@pytest.mark.parametrize("width", [1280, PHONE])
@pytest.mark.parametrize("name", ["perfume_ratings.csv", "burger_tracker.sav"])
def test_real_objects_fill_the_frame_and_no_label_is_taken_for_anothers(opened, name, width):
    seen = measured(opened(name, width))
    assert seen["across"] > 0.7 and seen["type"] >= 11 and seen["hidden"] == seen["misread"] == 0


def test_a_trackers_waves_and_its_change_take_the_main_maps_place(opened):
    page = opened("tracker")
    assert page.locator(".switch label").all_text_contents() == ["Wave 3", "Wave 2", "Wave 1", "Change"]
    page.select_option("#picker", "A")
    page.get_by_role("radio", name="Change").check()
    assert page.inner_text("#explorer h2").startswith("A moved") and "higher on sweet" in page.inner_text("#answer")
