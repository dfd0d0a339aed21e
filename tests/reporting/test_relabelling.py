"""Other names for objects and attributes, without a refit."""

import re

import numpy as np
import pytest

import perceptmap as pm
from perceptmap.reporting import describe, view
from perceptmap.reporting.model import Listing
from perceptmap.reporting.view_targets import view_targets_of
from tests.storage.kinds import EXAMPLES
from tests.support import ROOT, command

RISKS = ROOT / "examples" / "simulated_risks.csv"


@pytest.mark.parametrize("kind", EXAMPLES)
def test_every_kind_of_map_takes_new_names_and_keeps_its_numbers(kind):
    result = EXAMPLES[kind]()
    handles = view_targets_of(describe(result))
    if handles.attributes and not handles.objects:  # a map of categories
        renamed = view(result, labels={handles.attributes[1]: "Zeta"})
        assert "Zeta" in view_targets_of(renamed).attributes
        return
    if not handles.objects:
        with pytest.raises(pm.InputError, match="without a map"):
            view(result, labels={"1": "B"})
        return
    old = handles.objects[1]
    before, after = view(result, highlight=old), view(result, highlight=old, labels={old: "Zeta"})
    assert after.highlight == "Zeta" and old not in view_targets_of(after).objects
    assert view_targets_of(describe(result)) == handles
    for a, b in zip(before.blocks(Listing), after.blocks(Listing), strict=True):
        numbers = a.frame.select_dtypes("float")
        np.testing.assert_allclose(numbers, b.frame.iloc[:, a.frame.columns.get_indexer(numbers.columns)])


def test_the_old_names_stay_only_in_the_result_and_the_notes_on_reading(tmp_path):
    renamed = "--labels", "heat=Warmth", "--labels", "Fatal=Deadly"
    assert command("panel", RISKS, *renamed, "--along", "Deadly", "--out", tmp_path).exit_code == 0
    assert command("report", tmp_path, "--out", tmp_path / "again").exit_code == 0
    for file in [*tmp_path.rglob("*.csv"), *tmp_path.rglob("*.svg")]:
        assert file.name == "data_notes.csv" or not re.search(r"\b(Heat|Fatal)\b", file.read_text("utf-8")), file.name
    assert "Warmth" in (tmp_path / "again" / "report.html").read_text("utf-8")
    assert "Heat" in pm.load(tmp_path).overall.coordinates.index


@pytest.mark.parametrize(("labels", "why"), [({"A": "B"}, "two things"), ({"A": " "}, "empty"), ({"Z": "Y"}, "'Z'")])
def test_names_that_would_confuse_are_refused(labels, why):
    with pytest.raises(pm.InputError, match=why):
        view(EXAMPLES["classical_mds"](), labels=labels)


@pytest.mark.parametrize("option", [{"labels": {"Nobody": "B"}}, {"along": "Nobody"}])
def test_an_unknown_name_is_refused_in_plain_words(option):
    with pytest.raises(pm.InputError, match=r"no (object or attribute|attribute or object) called 'Nobody'"):
        view(EXAMPLES["panel_study"](), **option)
