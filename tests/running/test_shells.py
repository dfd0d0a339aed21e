"""A copied command reaches the program as it was meant, through each shell that this computer has."""

import json
import re
import shutil
import subprocess
import sys
from types import SimpleNamespace
from unittest.mock import Mock

import pandas as pd
import psutil
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import perceptmap as pm
from perceptmap.base import shell
from perceptmap.base.lists import join_names, split_names
from perceptmap.base.shell import shell_line
from perceptmap.cli.commands import app
from perceptmap.cli.flags import command_line
from tests.support import ROOT, UNDER_WINE, command, typed

RISKS = ROOT / "examples" / "simulated_risks.csv"
WORDS = [
    *("--where", "age=>=30", "a,b", "A, Inc|B", "R&D", "a^b", "(x)", "a;b", "<5", "", "two  spaces", "-1.5", "-a.b"),
    *("Spring's", "Spring’s $5", "“so”", '12" pizza', 'say "a > b" & c', "$$", "$HOME", "`n", "5%,10%", "%PATH%"),
    *("C:\\My data\\", "a\\,b", 'a\\"b', "@x", "#1", "{a}", "a*b", "?", "~", "Yes!", "Café", "1e3", "007"),
]
windows = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")


@pytest.mark.parametrize(
    ("dialect", "program", "before"),
    [
        ("posix", "sh", ""),
        ("cmd", "cmd.exe", ""),
        ("powershell", "powershell.exe", "& "),
        ("powershell", "pwsh", "$PSNativeCommandArgumentPassing = 'Legacy'; & "),
        ("pwsh", "pwsh", "& "),
    ],
)
def test_each_word_arrives_and_no_file_is_written(dialect, program, before, tmp_path):
    if not shutil.which(program) or (UNDER_WINE and program == "powershell.exe"):  # Wine's is a stub.
        pytest.skip(f"{program} is not installed")
    (tmp_path / "e").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    line = before + shell_line([sys.executable, "e", *WORDS], dialect)
    started = line if dialect == "cmd" else [program, "-c", line]
    done = subprocess.run(started, shell=dialect == "cmd", cwd=tmp_path, capture_output=True, check=True)
    assert json.loads(done.stdout) == WORDS
    assert [file.name for file in tmp_path.iterdir()] == ["e"]


@pytest.mark.parametrize("dialect", ["cmd", "powershell", "pwsh"])
def test_the_usual_command_is_the_same_for_every_shell_of_windows(dialect, monkeypatch):
    monkeypatch.setattr(shell, "users_shell", lambda: dialect)
    line = command_line("panel", {"file": "my data.csv", "where": {"age": ">=30"}, "drop": ["A, Inc", "B's"]})
    assert line == '''perceptmap panel "my data.csv" --where "age=>=30" --drop "A, Inc|B's"'''


@pytest.mark.parametrize(
    ("parents", "expected"),
    [
        (["perceptmap.exe", "PowerShell.exe", "cmd.exe"], "powershell"),
        (["pwsh.exe", OSError()], "pwsh"),
        (["bash.exe"], "posix"),
        (["explorer.exe"], "cmd"),
        ([OSError()], "cmd"),
        ([psutil.AccessDenied()], "cmd"),
    ],
)
def test_on_windows_the_nearest_shell_counts(parents, expected, monkeypatch):
    named = [SimpleNamespace(name=Mock(side_effect=[name])) for name in parents]
    monkeypatch.setattr(psutil.Process, "parents", lambda _: named)
    monkeypatch.setattr(shell, "sys", SimpleNamespace(platform="win32"))
    assert shell.users_shell.__wrapped__() == expected


def test_no_help_shows_a_value_in_single_quotes_that_cmd_would_act_on():
    texts = [getattr(option, "help", None) or "" for own in app.commands.values() for option in own.params]
    assert any('"age=>=30"' in text for text in texts)
    assert not [text for text in texts if "'age=" in text]


def test_what_cmd_leaves_of_single_quotes_is_refused():
    assert "in double quotes" in command("inspect", RISKS, "--where", "'age=").output


@windows
def test_a_command_that_inspect_prints_in_cmd_runs_there(tmp_path):
    frame = pd.read_csv(RISKS)
    frame.assign(age=20 + 2 * frame["judge"].factorize()[0]).to_csv(tmp_path / "my risks.csv", index=False)

    def output(arguments):
        line = f'"{sys.executable}" -m perceptmap {arguments}'
        return subprocess.run(line, shell=True, cwd=tmp_path, capture_output=True, text=True, check=True).stdout

    printed = re.search(r"perceptmap (panel .*)", output('inspect "my risks.csv" --where "age=>=30"'))[1]
    assert "9 judges" in output(printed)
    assert sorted(file.name for file in tmp_path.iterdir()) == ["my risks.csv", "out"]


@settings(max_examples=300)
@given(st.lists(st.text("a ,;|\\", max_size=4), min_size=1, max_size=3))
@example(["A, Inc"])
def test_any_names_come_back_from_one_text(names):
    assert split_names(join_names(names)) == split_names(join_names(names), "|") == names


def test_a_copied_command_keeps_commas_bars_and_equals_signs_in_values(tmp_path):
    frame = pd.read_csv(RISKS)
    first, second = frame["object"].unique()[:2]
    frame["object"] = frame["object"].replace({first: "Heat|cold", second: "Dust, fine"})
    frame["Site (1=old)"] = [["a|b", "c, d", "e"][k % 3] for k in frame["judge"].factorize()[0]]
    frame.to_csv(file := tmp_path / "risks.csv", index=False)
    options = {
        "where": {"Site (1=old)": ["a|b", "c, d"]},
        "targets": {"Site (1=old)": {"a|b": 40.0, "c, d": 60.0}},
        "drop": ["Heat|cold"],
        "supplementary": ["Dust, fine"],
        "axis_names": ["Known, feared"],
    }
    pm.run(pm.Study.of("panel", file=file, **options), out=tmp_path / "own")
    done = command(*typed(command_line("panel", {"file": str(file)} | options))[1:], "--out", tmp_path / "line")
    assert done.exit_code == 0, done.output
    own, line = ((tmp_path / folder / "report.html").read_text("utf-8") for folder in ("own", "line"))
    assert "Known, feared" in own and own == line


@windows
def test_wildcards_are_for_files_alone(tmp_path):
    for name, source in (("w1.csv", RISKS), ("w2.csv", RISKS.with_stem("simulated_risks_wave2")), ("x", RISKS)):
        shutil.copy(source, tmp_path / name)
    words = ["track", "w?.csv", "--title", "?", "--axis-names", "$$,100%%"]
    subprocess.run([sys.executable, "-m", "perceptmap", *words], cwd=tmp_path, check=True, capture_output=True)
    study = pm.Study.load(tmp_path / "out/study.toml")
    assert [file.name for file in study.reading.file] == ["w1.csv", "w2.csv"]
    assert (study.viewing.title, study.viewing.axis_names) == ("?", "$$,100%%")
