"""Whole jobs in a real browser, with what is downloaded set beside what the library gives."""

import io
import os
import re
import shlex
import shutil
import zipfile
from urllib.parse import urljoin, urlsplit

import numpy as np
import pandas as pd
import pptx
import pyreadstat
import pytest

import perceptmap as pm
from perceptmap.app.controls import option
from perceptmap.app.examples import EXAMPLES
from perceptmap.running import ANALYSES
from tests.app.surveys import survey
from tests.reading import forms
from tests.support import ROOT, D, assert_same, command, endless

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

PATIENCE = 240_000  # milliseconds: a slow machine may have to compile first
RISKS, WAVE = (ROOT / "examples" / f"simulated_risks{tail}.csv" for tail in ("", "_wave2"))


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    expect.set_options(timeout=PATIENCE)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


class User:
    """Someone at one tab, who goes by what the screen says.

    The server hears of actions in their order, but answers when it likes. So nothing is read without waiting for it,
    and no action may find its control on a screen that is about to go.
    """

    def __init__(self, page, address):
        self.page, self.address, self.report = page, address, page.frame_locator("iframe")
        page.goto(address)

    def press(self, name):
        controls = self.page.locator(".screen, .narrow, .dialog").locator("button, a, summary")
        self.click(controls.filter(has_text=name, visible=True).first)

    def step(self, name):
        self.click(self.page.get_by_role("navigation", name="Steps").get_by_role("link", name=name))

    def click(self, control):
        address = control.get_attribute("href")
        control.click()
        if address:
            expect(self.page).to_have_url(urljoin(self.address, address))

    def at(self, step):
        expect(self.page).to_have_url(re.compile(f"/{step}$"))

    def pick(self, label, value):
        self.page.get_by_role("combobox", name=label, exact=True).click()
        self.page.get_by_role("option", name=value, exact=True).click()
        self.page.keyboard.press("Escape")
        expect(self.page.get_by_role("listbox")).to_have_count(0)

    def type(self, label, value):
        (entry := self.page.get_by_role("textbox", name=label, exact=True)).fill(value)
        entry.press("Enter")

    def bring(self, file, label=None):
        """To the screen's own button, or to that of the control with a `label`."""
        within = self.page.locator(".field", has_text=label) if label else self.page
        within.locator("input[type=file]").first.set_input_files(file)

    def choose(self, question):
        (radio := self.page.get_by_role("radio", name=question)).click()
        expect(radio).to_be_checked()

    def sees(self, words, where=".screen"):
        expect(self.page.locator(where)).to_contain_text(words, use_inner_text=True)

    def reads(self, words):
        expect(self.report.locator("body")).to_contain_text(words)

    def run(self):
        self.press("Continue")
        self.sees("Expert options")
        self.press("Run")
        self.at("explore")
        self.reads("What we found")

    def download(self, title):
        with self.page.expect_download() as coming:
            self.page.locator(".downloads a").filter(has=self.page.get_by_text(title, exact=True)).click()
        return coming.value.path().read_bytes()

    def everything(self, folder):
        self.step("Take away")
        zipfile.ZipFile(io.BytesIO(self.download("Everything"))).extractall(folder)
        return pm.load(folder)

    def folder(self, server):
        return server.store / urlsplit(self.page.url).path.split("/")[2]


@pytest.fixture
def tab(browser, server):
    """Open a tab. No page may ask another host for anything, or raise an error."""
    context, asked, errors = browser.new_context(viewport={"width": 1440, "height": 900}), set(), []
    context.set_default_timeout(PATIENCE)
    context.on("request", lambda request: asked.add(urlsplit(request.url).hostname))
    context.on("weberror", lambda error: errors.append(error.error))
    context.on("console", lambda said: "Content Security Policy" in said.text and errors.append(said.text))
    context.on("dialog", lambda dialog: (errors.append(dialog.message), dialog.dismiss()))
    yield lambda address=server.address: User(context.new_page(), address)
    context.close()
    assert asked <= {"127.0.0.1", None} and not errors


def test_a_survey_export_becomes_a_deck(tab, tmp_path, monkeypatch):
    export = forms.save(tmp_path / "brand survey.csv", forms.qualtrics())
    user = tab()
    user.bring(export)
    for count in ("12 respondents", "4 brands", "3 attributes", "2 rows left out"):
        user.sees(count, ".counts")
    user.sees("Strongly agree = 5", ".facts")
    user.press("Keep them")
    user.sees("13 respondents", ".counts")
    user.run()
    user.pick("Highlight", "Acme")
    user.reads("Acme and its competitors")
    user.pick("Turn towards", "Modern")
    user.page.get_by_role("checkbox", name="Top and bottom").click()
    user.type("Title", "Spring's brands")
    user.press("Rename")
    user.pick("New names", "Café Zero")
    user.type("New names: Café Zero", "Zero Café")
    user.reads("Zero Café")

    study = pm.analyze_panel(pm.read_panel(export, unfinished=True))
    assert_same(user.everything(tmp_path / "got").overall.coordinates, study.overall.coordinates)
    view = {"highlight": "Acme", "along": "Modern", "mirror": "y", "labels": {"Café Zero": "Zero Café"}}
    study.save(tmp_path / "own", xlsx=True, title="Spring's brands", **view)
    got, own = (
        pd.read_excel(book, None, engine="openpyxl")
        for book in (io.BytesIO(user.download("Workbook")), tmp_path / "own/report.xlsx")
    )
    assert_same(got, own)
    assert pptx.Presentation(io.BytesIO(user.download("Deck"))).slides[0].shapes.title.text == "Spring's brands"
    assert "map.svg" in zipfile.ZipFile(io.BytesIO(user.download("Figures"))).namelist()
    texts = [file.read_text("utf-8", "ignore") for file in (tmp_path / "got").iterdir()]
    assert not [secret for secret in forms.PRIVATE for text in texts if secret in text]

    monkeypatch.chdir(tmp_path)
    line, program = user.page.locator("pre").all_inner_texts()
    (tmp_path / "study.toml").write_bytes(user.download("Settings"))
    assert command(*shlex.split(line)[1:], "--out", "line").exit_code == 0
    assert command("run", "study.toml", "--out", "toml").exit_code == 0
    exec(program, {})
    for folder in ("line", "toml", "out"):
        assert (tmp_path / folder / "report.html").read_bytes() == user.download("Page")


def test_an_spss_file_is_weighted_filtered_and_fitted_again(tab, tmp_path, monkeypatch):
    wide = pd.read_csv(WAVE).pivot(index="judge", columns="object").swaplevel(axis=1).sort_index(axis=1)
    labels = {f"Q5_{k}": f"How do you see {risk}? - {scale}" for k, (risk, scale) in enumerate(wide.columns, 1)}
    frame = pd.DataFrame(wide.to_numpy(float), columns=list(labels))
    frame = frame.assign(id=np.arange(40) + 101, sex=[1, 2] * 20, weight=np.linspace(0.5, 1.5, 40))
    file = tmp_path / "risks.sav"
    pyreadstat.write_sav(frame, file, column_labels=labels, variable_value_labels={"sex": {1: "Male", 2: "Female"}})
    user = tab()
    user.bring(file)
    user.sees("Weighted by 'weight'")
    user.page.locator(".cells button", has_text="sex").click()
    user.page.get_by_role("dialog").get_by_role("button", name="Compare by").click()
    user.sees("Compare by", ".cells")
    user.run()
    user.pick("Highlight", "Heat")
    user.reads("Heat and its competitors")
    user.pick("Filter", "sex")
    user.pick("Filter: sex", "Female")
    user.pick("Leave out", "Heat")
    user.type("Segments", "1")
    user.press("Update the report")
    user.sees("“Highlight” no longer suits this result")
    panel = pm.read_panel(file, groups="sex", where={"sex": "Female"}, drop=["Heat"])
    got, own = user.everything(tmp_path / "got"), pm.analyze_panel(panel, segments=1)
    assert len(panel.judges) == 20 and panel.weights is not None
    assert_same(got.overall.coordinates, own.overall.coordinates)
    assert_same(got.overall.pair_tests, own.overall.pair_tests)
    monkeypatch.chdir(tmp_path)
    assert command(*shlex.split(user.page.locator("pre").first.inner_text())[1:]).exit_code == 0
    assert_same(pm.load("out"), got)


def test_each_question_is_chosen_from_the_list_and_runs_with_no_typing(tab, tmp_path):
    user = tab()
    user.bring(file := survey(tmp_path, grid=False))
    user.sees("Choose the question to analyse", ".message.question")
    user.sees("base 80", ".questions >> nth=0")
    expect(user.page.locator(".message.error")).to_have_count(0)
    expect(user.page.get_by_role("radio", name="Region")).to_have_count(0)
    user.choose("Shopping")
    user.sees("5 variables", ".counts")
    user.pick("Reverse", "Lists")
    user.sees("Lists", ".notes:not(.scope)")
    user.choose("Cooking")
    user.sees("4 variables", ".counts")
    user.run()
    assert_same(user.everything(tmp_path / "pca").coordinates, pm.pca(pm.read_table(file, question="Q3")).coordinates)
    user.step("Check")
    user.press("single questions")
    user.choose("Region")
    user.pick("Cross with", "Home")
    user.sees("Home", ".facts")
    user.run()
    own = pm.correspondence(pm.read_table(file, question=["Region", "Home"]))
    assert_same(user.everything(tmp_path / "ca").coordinates, own.coordinates)


def test_a_codebook_is_added_as_a_second_file(tab, tmp_path):
    ratings = pd.read_csv(RISKS)
    codes = {name: f"Q{k}" for k, name in enumerate(ratings.columns[2:], 1)}
    ratings.rename(columns=codes).to_csv(file := tmp_path / "codes.csv", index=False)
    pd.DataFrame({"variable": codes.values(), "label": codes.keys()}).to_csv(book := tmp_path / "book.csv", index=False)
    user = tab()
    user.bring(file)
    user.sees("Q1, Q2", ".facts")
    user.bring(book, "Codebook")
    user.sees("Dreaded, Fatal", ".facts")
    user.run()
    assert user.everything(tmp_path / "got").panel.data.columns.tolist() == list(codes)
    assert "--codebook book.csv" in user.page.locator("pre").first.inner_text()


def test_a_matrix_is_asked_about_and_a_wrong_option_loses_nothing(tab, tmp_path):
    (10 - D).to_csv(file := tmp_path / "alike.csv")
    user = tab()
    user.bring(file)
    user.page.locator(".message button").first.click()
    user.sees("6 objects", ".counts")
    user.press("Continue")
    user.press("Expert options")
    user.pick("Level", "interval")
    user.type("Dimensions", "two")
    user.press("Run")
    user.sees("“Dimensions” must be a whole number")
    user.type("Dimensions", "9")
    user.press("Run")
    user.sees("Your choices are kept")
    expect(user.page.locator(".message").get_by_role("textbox", name="Dimensions")).to_have_value("9")
    user.press("Change the options")
    user.type("Dimensions", "")
    user.press("Run")
    user.reads("What we found")
    own = pm.mds(pm.read_dissimilarities(file, similarity=True), level="interval")
    assert_same(user.everything(tmp_path / "got").coordinates, own.coordinates)


def test_a_bad_cell_is_shown_in_its_place_and_text_stays_text(tab, server):
    evil = "<img src=x onerror=alert(1)>{{7*7}}"
    frame = pd.read_csv(RISKS, dtype=str).replace("Noise", evil).rename(columns={"Fatal": f"<b>{evil}"})
    frame.loc[[77, 120], "Visible"] = "oops"
    user = tab()
    user.bring({"name": f"../../{evil}.csv", "mimeType": "text/csv", "buffer": frame.to_csv(index=False).encode()})
    expect(user.page.locator("td.bad")).to_have_text(["oops", "oops"])
    expect(user.page.locator("th.bad")).to_have_text(["79", "122"])
    user.press("Leave out the column “Visible”")
    user.sees("8 attributes", ".counts")
    user.press("Undo all my changes")
    user.sees("2 cells are marked")
    user.sees(f"<b>{evil}", ".cells")
    user.page.locator(".message").get_by_role("textbox", name="No answer").fill("oops")
    user.page.keyboard.press("Enter")
    user.sees("oops (2 cells)", ".facts")
    user.bring(
        {
            "name": "mended.csv",
            "mimeType": "text/csv",
            "buffer": frame.replace("oops", "4").to_csv(index=False).encode(),
        }
    )
    user.sees("mended.csv", ".lead")
    expect(user.page.locator(".facts")).not_to_contain_text("oops")
    user.sees(evil, ".facts")
    assert [file.parent.name for file in server.store.parent.rglob("*onerror*.csv")] == ["data"]
    user.run()
    user.pick("Highlight", evil)
    user.type("Title", evil)
    user.reads(f"{evil} and its competitors")
    user.step("File")
    user.sees(evil, ".studies")
    assert user.page.locator("#app img").count() == 0


def test_a_long_run_shows_its_progress_outlives_a_reload_and_is_cancelled(tab, server, tmp_path):
    user = tab()
    user.bring(endless(tmp_path))
    user.page.locator(".message button").first.click()
    user.sees("150 objects", ".counts")
    user.press("Continue")
    user.page.get_by_text("Which features do they share?").click()
    user.sees("Overlapping clusters", ".options")
    user.type("Groups", "40")
    user.press("Expert options")
    user.type("Starts", "10000")
    user.press("Run")
    user.at("run")
    user.sees("%", ".progress")
    user.page.reload()
    user.press("Cancel")
    user.sees("Cancelled")
    assert not (user.folder(server) / "report").exists()
    user.press("Change the options")
    expect(user.page.get_by_role("textbox", name="Starts")).to_have_value("10000")


def test_two_tabs_show_one_study_and_its_waves_are_listed(tab, server, tmp_path):
    one = tab()
    one.press("Risks at work")
    one.run()
    other = tab(one.page.url)
    one.type("Title", "Spring")
    one.bring({"name": "wrong.csv", "mimeType": "text/csv", "buffer": b"nothing"})
    one.sees("wrong.csv", ".notices")
    one.page.reload()
    one.page.get_by_role("button", name="Remove wrong.csv").click()
    expect(one.page.locator(".pending")).to_be_hidden()
    expect(one.page.locator(".notices")).to_be_empty()
    one.sees("Segments", ".side")
    one.bring(WAVE)
    one.reads("wave2")
    other.page.get_by_role("checkbox", name="Left and right").click()
    for user in (other, one):
        for words in ("Spring", "wave2", "Mirrored left to right"):
            user.reads(words)
        user.sees("2. simulated_risks_wave2.csv", ".waves")
        expect(user.page.get_by_role("textbox", name="Title")).to_have_value("Spring")
        expect(user.page.get_by_role("checkbox", name="Left and right")).to_be_checked()
    waves = {file.stem: pm.read_panel(file) for file in (RISKS, WAVE)}
    assert_same(other.everything(tmp_path / "other"), pm.track(waves))
    one.type("Title", "Summer")
    other.sees("--title Summer")
    assert b"Summer" in (page := other.download("Page"))
    assert page == (one.folder(server) / "report" / "report.html").read_bytes()


def test_controls_show_what_is_applied_and_the_findings_fit_a_small_screen(tab, tmp_path):
    sites = pd.read_csv(ROOT / "examples" / "simulated_meadow_sites.csv")
    sites.loc[:2, "Moisture"] = np.nan
    sites.to_csv(file := tmp_path / "sites.csv", index=False)
    user = tab()
    user.page.set_viewport_size({"width": 1280, "height": 720})
    user.bring(ROOT / "examples" / "simulated_meadow_species.csv")
    user.press("Continue")
    user.choose("Do known groups really differ?")
    user.bring(file, "What is known of the objects")
    user.sees("36 rows", ".further")
    user.press("Run")
    user.sees("with a gap in 'Moisture'", ".about-data")
    expect(user.report.locator(".findings li").first).to_be_in_viewport(ratio=1)
    expect(user.report.locator("#picker")).to_be_hidden()
    (label := user.report.locator("#explorer .object:has(.label:visible)").first).locator("button").press("Enter")
    name = label.get_attribute("data-name")
    expect(user.page.get_by_role("combobox", name="Highlight")).to_have_value(name)

    user.press("Rename")
    user.pick("New names", "P10")
    user.type("New names: P10", "P11")
    user.press("Reset “New names”")
    expect(user.page.locator(".pair")).to_have_count(0)
    user.pick("Filter", "Moisture")
    user.type("Filter: Moisture: or from", "wet")
    user.press("Update the report")
    user.press("Reset “Filter”")
    expect(user.page.locator(".pair, .notices .message, .pending:visible")).to_have_count(0)


def test_a_click_that_ends_some_typing_is_not_lost(tab):
    user = tab()

    def slowly_press(name, answered):
        """The button goes down, which gives the server what was typed, and up only after the answer."""
        user.page.locator(".screen .q-btn", has_text=name).hover()
        user.page.mouse.down()
        answered()
        user.page.mouse.up()

    user.press("Risks at work")
    user.page.get_by_role("textbox", name="No answer").fill("4")
    slowly_press("Continue", lambda: user.sees("No answer", ".facts"))
    user.at("choose")
    user.press("Run")
    user.at("explore")
    user.pick("Leave out", "Heat")
    user.page.get_by_role("textbox", name="Title").fill("Cooler")
    slowly_press("Update the report", lambda: user.reads("Cooler"))
    user.step("Take away")  # at once: it waits for the run
    assert b"Cooler" in user.download("Page")
    assert "--drop Heat" in user.page.locator("pre").first.inner_text()


def test_a_study_survives_a_restart_and_is_deleted_with_its_data(tab, started, tmp_path):
    with started(tmp_path) as first:
        user = tab(first.address)
        user.press("Brand image")
        user.run()
        user.type("Title", "Kept")
        user.reads("Kept")
        user.page.close()
    with started(tmp_path) as second:
        user = tab(second.address)
        user.press("Kept")
        user.reads("Kept")
        address = user.page.url
        user.step("File")
        user.page.get_by_role("button", name="Delete Kept").click()
        user.page.get_by_role("dialog").get_by_role("button", name="Delete").click()
        user.sees("None yet")
        assert os.listdir(second.store) == []  # noqa: PTH208
        user.page.goto(address)
        user.sees("cannot be opened", ".narrow")


def test_every_analysis_is_offered_with_all_its_options(tab):
    user = tab()
    user.press(EXAMPLES[-1].title)
    user.press("Continue")
    user.press("other kinds of data")
    for name, (_, fitting, *_) in ANALYSES.items():
        user.page.get_by_text(ANALYSES[name].question).click()
        expect(user.page.locator(".options h2")).to_have_text(ANALYSES[name].method)
        if user.page.get_by_text("Expert options").count():
            user.press("Expert options")
        for key, field in fitting.model_fields.items():
            user.sees(option(key).label if field.annotation is not bool else field.description.rstrip("."), ".options")


def test_every_screen_can_be_used_by_keyboard_and_passes_an_audit(tab):
    from axe_playwright_python.sync_playwright import Axe

    user, faults = tab(), []

    def reach(words, key="Enter"):
        user.sees(words)
        expect(user.page.locator("[aria-busy], .waiting")).to_have_count(0)
        found = Axe().run(user.page, options={"iframes": False}).response["violations"]
        faults.extend((fault["id"], fault["nodes"][0]["html"]) for fault in found)
        for _ in range(80):
            user.page.keyboard.press("Tab")
            if user.page.evaluate(
                "w => document.activeElement.matches('.screen *') && document.activeElement.innerText.includes(w)",
                words,
            ):
                return user.page.keyboard.press(key)
        raise AssertionError(f"Tab does not reach {words}")

    reach("Risks at work")
    reach("Continue")
    reach("Run")
    reach("Take it away")
    with user.page.expect_download() as coming:
        reach("Workbook")
    assert coming.value.suggested_filename == "Simulated risks report.xlsx"
    assert faults == []
