"""Every slot is filled, in every file of every kind of report."""

import re

import pytest

import perceptmap as pm
from perceptmap.reporting import render, view
from tests.storage.kinds import EXAMPLES
from tests.support import ROOT

SLOT = re.compile(r"[\ufdd0-\ufdef]|\\ufd[de]")
STUDIES = {
    name: lambda name=name: pm.analyze_panel(pm.read_panel(ROOT / "examples" / f"simulated_{name}.csv"), n_boot=20)
    for name in ("yoghurt_panel", "yoghurt_consumers", "yoghurt_jar")
}


@pytest.mark.parametrize("kind", [*EXAMPLES, *STUDIES])
def test_no_file_holds_an_empty_slot(kind):
    files = render(view((EXAMPLES | STUDIES)[kind]()), figures=[])
    assert not [name for name, content in files.items() if SLOT.search(content.decode(errors="ignore"))]


def test_a_page_names_an_option_in_words():
    page = render(view(STUDIES["yoghurt_consumers"]()), figures=[])["report.html"].decode()
    assert "use the option “liking: none”" in page
    assert "liking=" not in page
