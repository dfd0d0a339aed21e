"""The manual's examples run, its links lead somewhere, and its reference is complete."""

import re
import shlex
import shutil

import pytest
from matplotlib import pyplot

import perceptmap as pm
from perceptmap.cli.commands import app
from tests.support import ROOT, command

PAGES = sorted([ROOT / "README.md", *(ROOT / "docs").rglob("*.md")])
by_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


@by_page
def test_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code in re.findall(r"```(python|sh)\n(.*?)```", page.read_text("utf-8"), re.S):
        if language == "python":
            exec(code, names)
            pyplot.close("all")
            continue
        for line in code.replace("\\\n", " ").splitlines():
            if line.startswith("perceptmap "):
                done = command(*shlex.split(line, comments=True)[1:])
                assert done.exit_code == 0, f"{line}\n{done.output}"


@by_page
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target


def test_the_reference_names_everything_public():
    text = (ROOT / "docs" / "reference.md").read_text("utf-8")
    assert [name for name in pm.__all__ if f"`{name}" not in text] == []
    assert [name for name in app.commands if f"`{name}" not in text] == []
