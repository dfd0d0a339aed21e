"""The app's main job from the unpacked zip: start it as a double click does, bring a file, and take a deck away.

`windows/test` runs this. The app runs under Wine, and the browser and the library that checks the map on Linux.
"""

import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path
from urllib.parse import urlsplit

import pandas as pd
import pptx
from playwright.sync_api import Page, expect, sync_playwright

import perceptmap as pm

PATIENCE = 600  # seconds: the first run compiles


def main(unpacked: Path, opened: Path) -> None:
    """`opened` is the file in which the default browser writes the address that it was given."""
    file = unpacked / "examples" / "simulated_risks.csv"
    start = ["wine", "cmd", "/c", "Start perceptmap.cmd"]
    app = subprocess.Popen(
        start, cwd=unpacked, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    deadline = time.monotonic() + PATIENCE
    while not opened.exists():
        assert app.poll() is None, app.communicate()[0].decode(errors="replace")
        assert time.monotonic() < deadline, "No browser was opened."
        time.sleep(0.2)

    with sync_playwright() as driver, tempfile.TemporaryDirectory() as folder:
        page, hosts = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page(), set()
        page.set_default_timeout(1000 * PATIENCE)
        page.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
        page.goto(opened.read_text().strip())
        page.locator("input[type=file]").first.set_input_files(file)
        press(page, "Continue")
        page.get_by_text("Expert options").wait_for()
        press(page, "Run")
        expect(page.frame_locator("iframe").locator("body")).to_contain_text("What we found", timeout=1000 * PATIENCE)
        page.get_by_role("navigation", name="Steps").get_by_role("link", name="Take away").click()
        slides = len(pptx.Presentation(str(download(page, "Deck"))).slides)
        zipfile.ZipFile(download(page, "Everything")).extractall(folder)
        found, expected = pm.load(folder), pm.analyze_panel(pm.read_panel(file))

    pd.testing.assert_frame_equal(found.overall.coordinates, expected.overall.coordinates, rtol=0, atol=1e-8)
    assert slides > 1 and hosts <= {"127.0.0.1", None} and app.poll() is None
    print(f"The app opened the browser, and gave a deck of {slides} slides and the same map as on Linux.")


def press(page: Page, name: str) -> None:
    page.locator(".screen").locator("button, a").filter(has_text=name, visible=True).first.click()


def download(page: Page, title: str) -> Path:
    with page.expect_download() as coming:
        page.locator(".downloads a").filter(has=page.get_by_text(title, exact=True)).click()
    return coming.value.path()


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
