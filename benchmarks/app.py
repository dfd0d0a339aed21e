"""The app beside the same command: `python -m benchmarks.app`. It needs the extra `test`, and Chromium.

Each time runs, on the page's own clock, from a click until the report that it asks for has been painted.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from .harness import QUICK, show, timed

PERCEPTMAP = [sys.executable, "-m", "perceptmap"]
RISKS = Path(__file__).parents[1] / "examples" / "simulated_risks.csv"
VIEWS = {
    "Highlight a brand": ("Highlight", "Noise", "Noise and its competitors"),
    "Turn the map": ("Turn towards", "Fatal", "Turned so that Fatal"),
    "Mirror it": (None, "Left and right", "Mirrored left to right"),
}
# Click each of some things as soon as it is there, and then wait for words in the report.
TIMED = """async ([clicks, words]) => {
  const frame = () => new Promise(requestAnimationFrame);
  const report = () => document.querySelector("iframe")?.contentDocument, started = performance.now();
  const until = async (find) => {
    for (let found; performance.now() - started < 60000; await frame()) if ((found = find())) return found;
    throw new Error(`Still waiting after a minute, at: ${document.body.innerText}`);
  };
  for (const [kind, text] of clicks) {
    (await until(() => [...document.querySelectorAll(kind)].find((e) => e.textContent.includes(text)))).click();
  }
  await until(() => report()?.readyState === "complete" && report().body.textContent.includes(words));
  await frame();
  return (performance.now() - started) / 1000;
}"""


def one_visit(page, address):
    page.goto(address)
    page.get_by_text("Your data stay on this computer").wait_for()
    clicks = [("button", "Risks at work"), (".footer a", "Continue"), (".choose .footer button", "Run")]
    yield "From the example's button, through Check, Choose and Run", page.evaluate(TIMED, [clicks, "What we found"])
    page.go_back()
    page.get_by_role("link", name="Change the options").click()
    page.get_by_text("Expert options").wait_for()
    yield "From Run", page.evaluate(TIMED, [clicks[2:], "What we found"])
    for name, (label, value, words) in VIEWS.items():
        if label:
            page.get_by_role("combobox", name=label, exact=True).click()
        page.wait_for_timeout(500)
        yield name, page.evaluate(TIMED, [[("[role=option], [role=checkbox]", value)], words])


def rows():
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        same = [*PERCEPTMAP, "panel", RISKS, "--out", Path(folder, "out")]
        command, _ = timed(lambda: subprocess.run(same, check=True, capture_output=True), budget=20)
        serve = [*PERCEPTMAP, "app", "--no-browser", "--folder", Path(folder, "studies")]
        with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
            try:
                address = re.search(r"http\S+", server.stdout.readline())[0]
                browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page(viewport={"width": 1440, "height": 900})
                page.set_default_timeout(300_000)
                visits = [dict(one_visit(page, address)) for _ in range(1 if QUICK else 5)]
            finally:
                server.terminate()
    for action in visits[0]:
        seconds, target = float(np.median([visit[action] for visit in visits])), 0.25 if action in VIEWS else 1.0
        yield {
            "Action": action,
            "App (s)": seconds,
            "Command (s)": command,
            "Ratio": seconds / command,
            "Target": target,
            "Met": "yes" if seconds <= target * command else "no",
        }


if __name__ == "__main__":
    show("The app beside `perceptmap panel simulated_risks.csv`", rows())
