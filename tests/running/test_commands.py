"""The commands' options, their conflicts, and how errors are worded."""

import os
import signal
import subprocess
import sys

import pytest

import perceptmap as pm
from perceptmap.base import Remedy
from perceptmap.cli.flags import spell
from perceptmap.running import ANALYSES
from tests.support import ROOT, D, P, assert_same, command

EXAMPLES = ROOT / "examples"
RISKS, PROFILES = EXAMPLES / "simulated_risks.csv", EXAMPLES / "simulated_drink_profiles.csv"
RANKS, IMAGE = EXAMPLES / "simulated_drink_ranks.csv", EXAMPLES / "simulated_drink_image.csv"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    D.to_csv("d.csv")
    (10 - D).to_csv("alike.csv")
    (P**2).to_csv("p.csv")


def matrix():
    return pm.read_dissimilarities("d.csv")


def points():
    return pm.read_table("p.csv")


@pytest.mark.parametrize(
    ("file", "line", "expected"),
    [
        ("d.csv", "mds --dims 1 --level ORDINAL --seed 4", lambda: pm.mds(matrix(), 1, level="ordinal", seed=4)),
        ("d.csv", "mds --n-dims 3 --sammon --starts 2", lambda: pm.mds(matrix(), 3, weights="sammon", n_starts=2)),
        ("d.csv", "mds --init p.csv --vectors p.csv", lambda: pm.mds(matrix(), init=points()).with_vectors(points())),
        ("d.csv", "mds --match p.csv", lambda: pm.mds(matrix()).matched_to(points())),
        ("d.csv", "mds --classical --constant lingoes", lambda: pm.classical_mds(matrix(), constant="lingoes")),
        ("d.csv", "robust --method huber", lambda: pm.robust_mds(matrix(), method="huber")),
        (
            "alike.csv",
            "adclus -k 2 --fixed A,B --n-starts 2",
            lambda: pm.adclus(pm.read_similarities("alike.csv"), 2, fixed=[["A", "B"]], n_starts=2),
        ),
        (
            PROFILES,
            "pca --rotation varimax --no-kaiser",
            lambda: pm.pca(pm.read_table(PROFILES), rotation="varimax", kaiser=False),
        ),
        (PROFILES, "pca --nonmetric objects", lambda: pm.nonmetric_factoring(pm.read_table(PROFILES), by="objects")),
        (
            PROFILES,
            "cluster --method ward --clusters 3 --no-standardize",
            lambda: pm.cluster(pm.read_table(PROFILES), "ward", 3, standardize=False, scales={}),
        ),
        (IMAGE, "ca --dims 3", lambda: pm.correspondence(pm.read_table(IMAGE), 3)),
        (RANKS, "unfold --model vector", lambda: pm.vector_model(pm.read_table(RANKS))),
        (
            PROFILES,
            f"prefmap {RANKS} --model circular --move Bolt=Sweet-1,Fizzy-2 --move grove=best",
            lambda: pm.preference_map(
                PROFILES, RANKS, model="circular", move={"Bolt": {"Sweet": -1, "Fizzy": -2}, "Grove": "best"}
            ),
        ),
        (RISKS, "indscal --jobs 1", lambda: pm.indscal(pm.read_panel(RISKS))),
        (
            RISKS,
            "panel --segments 2 --n-boot 20 --no-screen",
            lambda: pm.analyze_panel(pm.read_panel(RISKS), segments=2, n_boot=20, screen=False),
        ),
    ],
)
def test_a_command_and_its_study_file_give_what_the_library_gives(file, line, expected):
    name, *options = line.split()
    done = command(name, file, *options)
    assert done.exit_code == 0, done.output
    assert_same(pm.load("out"), expected())
    assert command("run", "out/study.toml", "--out", "again").exit_code == 0
    assert_same(pm.load("again"), pm.load("out"))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("mds d.csv --classical --level ordinal", "--level does not apply to classical scaling"),
        ("mds d.csv --classical --starts 3", "--starts does not apply to classical scaling"),
        ("mds d.csv --classical --match p.csv", "--match does not apply to classical scaling"),
        ("mds d.csv --constant lingoes", "For classical scaling, use --classical."),
        ("mds d.csv --sammon --weights d.csv", "--weights does not apply to Sammon's map"),
        ("mds d.csv --metric cityblock", "--metric does not apply to a matrix"),
        ("mds d.csv --dims two", "--dims must be a whole number; got 'two'."),
        ("mds d.csv --dims 9", "--dims must be a whole number from 1 to 5; got 9."),
        ("mds d.csv --level ranks", "--level must be 'ratio', 'interval', 'spline' or 'ordinal'; got 'ranks'."),
        ("mds d.csv --jobs many", "--jobs must be a whole number"),
        ("mds alike.csv", "use --similarity"),
        ("mds absent.csv", "absent.csv"),
        ("pca p.csv --nonmetric objects --rotation varimax", "--rotation does not apply to a nonmetric map"),
        ("panel d.csv --segments some", "--segments must be a whole number or 'auto'; got 'some'."),
        ("mds d.csv --out " + "x" * 300, "Cannot write to"),
        ("report " + "x" * 300, "Cannot open"),
        ("run d.csv", "not a study.toml"),
    ],
)
def test_a_refusal_is_one_message_in_the_commands_own_words(line, message):
    done = command(*line.split())
    assert (done.exit_code, done.stdout) == (2, "") and message in done.stderr
    assert not os.path.lexists("out")


@pytest.mark.parametrize("analysis", ANALYSES)
def test_every_setting_is_an_option_with_help(analysis):
    text = command(*analysis.split(), "--help").output
    for name, field in (pm.running.Viewing.model_fields | ANALYSES[analysis].options).items():
        assert field.description, name
        assert name.upper() in text or spell(name, ...) in text


def test_the_list_of_commands_cuts_no_description_off():
    assert "..." not in command("--help").output.partition("Commands:")[2]


def test_each_front_words_an_error_its_own_way():
    error = pm.InputError("is odd.", Remedy("If so", similarity=False, scale=[1, 2], sheet="A b"), option="n_dims")
    assert str(error) == "n_dims is odd. If so, use similarity=False and scale=[1, 2] and sheet='A b'."
    values = '"1,2" and --sheet "A b"' if sys.platform == "win32" else "1,2 and --sheet 'A b'"
    assert error.worded(spell) == f"--dims is odd. If so, use --dissimilarity and --scale {values}."


def python(code, **environment):
    run = [sys.executable, "-c", code]
    return subprocess.run(run, capture_output=True, text=True, env=os.environ | environment, check=False)


def test_help_loads_no_numerical_library():
    done = python(
        "import sys, atexit; from perceptmap.cli import main; sys.argv[1:] = ['panel', '--help']\n"
        "atexit.register(lambda: print({'numpy', 'pandas', 'numba'} & set(sys.modules))); main()"
    )
    assert "--segments" in done.stdout and done.stdout.endswith("set()\n")


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("module", ["pydantic", "pandas"])
def test_ctrl_c_during_an_import_gives_no_traceback(module):
    done = python(
        "import os, sys, time; from perceptmap.cli import main; sys.argv[1:] = ['mds', 'd.csv']\n"
        "def interrupt(event, arguments):\n"
        f"    if event == 'import' and arguments[0] == {module!r}:\n"
        f"        os.kill(os.getpid(), {signal.SIGINT.value}); time.sleep(20)\n"
        "sys.addaudithook(interrupt); main()"
    )
    assert done.returncode == 130 and "Traceback" not in done.stderr


def test_nothing_is_imported_before_ctrl_c_can_be_answered():
    done = python(
        "import gc, io, os, sys; had = {*sys.modules}; import perceptmap.cli; print(*sorted({*sys.modules} - had))"
    )
    assert done.stdout.split() == ["perceptmap", "perceptmap.cli"]


@pytest.mark.parametrize("analysis", [["mds"], ["mds", "--classical"], ["cluster"]])
def test_a_table_with_an_empty_cell_is_compared_by_gower(analysis, tmp_path):
    table = pm.read_table(ROOT / "examples" / "simulated_drink_profiles.csv").frame.copy()
    table.iloc[2, 3] = None
    table.to_csv(tmp_path / "gap.csv")
    assert command(*analysis, tmp_path / "gap.csv", "--out", tmp_path / "out").exit_code == 0
    assert any("variables that both have" in note for note in pm.load(tmp_path / "out").notes)
