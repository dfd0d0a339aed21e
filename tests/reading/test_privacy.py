"""Respondents' details reach no file that a command writes. Each holds 'zq' or 77009."""

import re
import zipfile

import numpy as np
import pandas as pd
import pytest

import perceptmap as pm
from tests.reading.forms import STATEMENTS, rated, survey, surveymonkey
from tests.support import command

N = 12
NAMES = [f"{first} Zq{chr(97 + k)}son" for k, first in enumerate(["Ann", "Bo", "Cy"] * 4)]
DETAILS = {
    "Kontakt": [f"zq{k}@example.org" for k in range(N)],
    "Mobile": [7700900100 + 37 * k for k in range(N)],
    "Where do you live?": [f"ZQ{k} 4XY" for k in range(N)],
    "Q9": ["I am off work with zq", *["no"] * 8, *[""] * 3],
}


def long():
    frame = rated().assign(judge=np.repeat(NAMES, 4))
    return frame.assign(**{name: np.repeat(values, 4) for name, values in DETAILS.items()})


def wide():
    return survey([f"{b}_{s}" for b in ("Acme", "Bolt", "Core", "Dyna") for s in STATEMENTS], N).assign(
        id=NAMES, **DETAILS
    )


def table():
    return survey(["Taste", "Price", "Service", "Speed"], N).assign(id=NAMES, **DETAILS).rename(columns={"id": "Name"})


def sorting():
    groups = np.random.default_rng(0).choice(["sweet", "sour", "bitter"], (7, N)).astype(object)
    groups[0, 0] = "I am off work with zq"
    return pd.DataFrame(groups, pd.Index([*"ABCDEFG"], name="Product"), NAMES).reset_index()


@pytest.mark.parametrize(
    ("analysis", "frame"), [("panel", long), ("panel", wide), ("panel", sorting), ("cluster", table), ("pca", table)]
)
def test_no_output_of_a_whole_command(tmp_path, analysis, frame):
    frame().to_csv(path := tmp_path / "data.csv", index=False)
    shown = command(analysis, path, "--xlsx", "--out", out := tmp_path / "out").output
    texts = {"terminal": shown + command("inspect", path).output}
    texts |= {file.name: file.read_text("utf-8") for file in out.rglob("*.*") if file.suffix != ".xlsx"}
    with zipfile.ZipFile(out / "report.xlsx") as book:
        texts["report.xlsx"] = book.read("xl/sharedStrings.xml").decode()
    assert {"result.json", "study.toml", "report.html"} <= set(texts)
    detail = re.compile(r"Zq\wson|zq\d+@|ZQ\d+ 4XY|with zq|(?<![\d.])77009\d{5}")
    assert [(name, found[0]) for name, text in texts.items() if (found := detail.search(text))] == []


def test_a_frame_goes_the_way_of_a_file():
    assert list(pm.read_table(table()).frame) == ["Taste", "Price", "Service", "Speed"]
    for label in ("Name", "Kontakt"):
        assert "zq" not in pm.read_table(table().set_index(label)).frame.to_csv().lower()


@pytest.mark.parametrize("pattern", ["{}", "J{:02}", "R_1x{}Kq9", "Judge {}", "P-{}", "10{}"])
def test_codes_are_kept(pattern):
    codes = [pattern.format(k + 1) for k in range(N)]
    assert list(pm.read_panel(rated().assign(judge=np.repeat(codes, 4))).judges) == codes


@pytest.mark.parametrize(
    "labels",
    [
        NAMES,
        [name.split()[1] for name in NAMES],
        [f"{n[3:]}{k}" for k, n in enumerate(NAMES)],
        DETAILS["Kontakt"],
        [f"+44 7700 9001{k:02}" for k in range(N)],
        [f"077009001{k:02}" for k in range(N)],
    ],
)
def test_other_labels_are_numbered(labels):
    frame = rated().assign(judge=np.repeat(labels, 4))
    assert list(pm.read_panel(frame).judges) == [str(k + 1) for k in range(N)]


def test_a_leader_may_keep_names_but_not_addresses():
    assert list(pm.read_panel(long(), keep_names=True).judges) == NAMES
    assert pm.read_panel(long(), judge="Kontakt", keep_names=True).judges[0] == "1"


@pytest.mark.parametrize("column", DETAILS)
def test_details_are_no_groups(column):
    for read, frame in ((pm.read_panel, long()), (pm.read_table, table())):
        with pytest.raises(pm.InputError) as refusal:
            read(frame, groups=column)
        assert "zq" not in str(refusal.value).lower()


def test_no_group_has_fewer_than_five():
    frame = rated().assign(region=np.repeat(["North"] * 5 + ["South"] * 5 + ["Isle"] * 2, 4))
    assert pm.read_panel(frame, groups="region").groups["region"].value_counts().to_dict() == {"North": 5, "South": 5}


GIVEN = ["Anna", "Pierre", "Olu", "Mei", "Jonas", "Ewa", "Zqa", "Tom", "Ines", "Zqb", "Raj", "Noor"]
PHONES = np.random.default_rng(0).integers(2e9, 9e9, N)


@pytest.mark.parametrize("heading", ["Degustatore", "ID"])
@pytest.mark.parametrize("labels", [GIVEN, [f"{name.upper()}_{k:02}" for k, name in enumerate(GIVEN)], PHONES])
def test_names_and_telephones_under_any_heading(heading, labels):
    frame = survey(STATEMENTS, N).assign(id=labels).rename(columns={"id": heading})
    plan = pm.inspect(frame, strict=False)
    table = (plan.edit(**plan.problem.remedies[0].options) if plan.problem else plan).apply()
    assert list(table.frame) == STATEMENTS and all(int(label) <= N for label in table.frame.index)
    assert pm.read_panel(rated().assign(judge=np.repeat(labels, 4))).judges[0] == "1"


def test_people_over_columns_are_numbered_but_designers_and_potatoes_stay():
    turned = survey(GIVEN, 5).assign(id=[*"ABCDE"]).rename(columns={"id": "x"})
    assert list(pm.inspect(turned, expect="preferences", transpose=True).apply().frame.index)[:2] == ["1", "2"]
    designers = ["Hugo Boss", "Louis Vuitton", "Michael Kors", "Tom Ford"]
    assert list(pm.read_table(survey(designers)).frame) == designers
    assert list(pm.read_table(survey(designers).set_index("id").T.iloc[:, :3] + 0.25).frame.index) == designers
    potatoes = survey(STATEMENTS, N).assign(id=GIVEN).rename(columns={"id": "variety"})
    assert list(pm.read_table(potatoes).frame.index) == GIVEN


def test_long_ids_stay_if_a_counter_or_the_platform_gave_them(file):
    counted = 114_500_000_000 - np.cumsum(PHONES % 1000)
    for ids, kept in ((counted, True), (PHONES, False), (PHONES // 100, True)):
        frame = wide().assign(id=ids).rename(columns={"id": "Respondent ID"})
        assert (list(pm.read_panel(frame).judges) == list(ids)) == kept
    rows = surveymonkey()
    export = [*rows[:2], *([own, *row[1:]] for own, row in zip(PHONES, rows[2:]))]
    assert list(pm.read_panel(file(export)).judges) == list(map(str, PHONES))


def test_addresses_label_no_matrix():
    addresses = DETAILS["Kontakt"][:3]
    square = pd.DataFrame([[0, 1, 2], [1, 0, 2], [2, 2, 0]], addresses, addresses)
    assert list(pm.read_dissimilarities(square).labels) == ["1", "2", "3"]
