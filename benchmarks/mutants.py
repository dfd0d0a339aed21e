"""The share of one-line faults in the statistics that the tests catch. Needs cosmic-ray and coverage, and Unix.

Run with `python -m benchmarks.mutants SEED COUNT`. It works in a copy of the project. Each fault meets the tests of the
methods that reach its line: the quickest alone, and the rest together with other faults, halving the set where a test
fails. Files with kernels are left out, as each fault would compile them anew.
"""

import compileall
import itertools
import json
import os
import random
import shutil
import signal
import sys
import tempfile
from pathlib import Path
from py_compile import PycInvalidationMode
from typing import NamedTuple

import coverage
import matplotlib.pyplot  # noqa: F401  These four are imported once here, and not by each run of the tests.
import numba  # noqa: F401
import pandas  # noqa: F401
import pytest
import scipy.stats  # noqa: F401
from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator

ROOT = Path(__file__).parents[1]
MODULES = {  # Those that compute a p-value, an interval, a region or a stability.
    "statistics": "anova_type differences letters means multiplicity permutation property_fitting regions",
    "panel": "contrasts groups maps pair_tests paper regions screen tracking wave_tests",
    "liking": "analysis drivers ideal penalties prefmap/judges unfolding/chance",
    "sensory": "anova attributes replicates words",
    "procrustes": "pairwise",
    "correspondence": "analysis crosstab",
    "pca": "analysis",
    "mds": "least_squares/result least_squares/refits",
}
# One likely slip for each operator. Most of cosmic-ray's others, such as << for +, only crash and would pad the share.
OPERATORS = [
    *(f"ReplaceBinaryOperator_{swap}" for swap in ("Add_Sub", "Sub_Add", "Mul_Div", "Div_Mul", "Pow_Mul")),
    *(f"ReplaceBinaryOperator_{swap}" for swap in ("BitAnd_BitOr", "BitOr_BitAnd")),
    *(f"ReplaceComparisonOperator_{swap}" for swap in ("Lt_GtE", "LtE_Gt", "Gt_LtE", "GtE_Lt", "Eq_NotEq", "NotEq_Eq")),
    *(f"ReplaceUnaryOperator_Delete_{sign}" for sign in ("USub", "Invert", "Not")),
    *("NumberReplacer", "AddNot", "ReplaceAndWithOr", "ReplaceOrWithAnd"),
]
QUICK = 3  # seconds of tests that each fault meets alone


class Fault(NamedTuple):
    file: Path
    line: int
    text: str  # what the line becomes
    tests: list[str]  # that reach it, quickest first


def mutants():
    """Each possible fault: its file, line, operator and occurrence. Signatures hold only types and defaults."""
    for package, names in MODULES.items():
        for file in (Path(f"src/perceptmap/methods/{package}/{name}.py") for name in names.split()):
            nodes = list(ast_nodes(get_ast(file.read_text())))
            for name in OPERATORS:
                operator = get_operator(f"core/{name}")()
                places = [(node, start[0]) for node in nodes for start, _ in operator.mutation_positions(node)]
                for occurrence, (node, line) in enumerate(places):
                    if not in_signature(node):
                        yield file, line, operator, occurrence


def in_signature(node):
    """Whether a node is in a function's signature or a field's type."""
    owner = node.search_ancestor("funcdef", "suite", "annassign")
    return owner is not None and owner.type != "suite"


def drawn(possible, seed, count, seconds):
    """Random faults, at most one to a line."""
    (data := coverage.CoverageData()).read()
    by_line = {}
    for mutant in random.Random(seed).sample(possible, len(possible)):
        by_line.setdefault(mutant[:2], mutant)
    for file, line, operator, occurrence in itertools.islice(by_line.values(), count):
        source, reached = file.read_text(), data.contexts_by_lineno(str(file.resolve()))
        text = mutate_code(source, operator, occurrence).splitlines()[line - 1]
        assert text != source.splitlines()[line - 1]
        leaf = next(node for node in ast_nodes(get_ast(source)) if node.start_pos[0] == line)
        tests = set(reached.get(line) or reached.get((leaf.search_ancestor("simple_stmt") or leaf).start_pos[0], []))
        if "" in tests:  # It runs on import.
            tests = set().union(*reached.values())
        yield Fault(file, line, text, sorted(tests & seconds.keys(), key=seconds.get))


class Outcomes:
    """A pytest plugin that writes how long each passing test took. A `tracer` notes the lines that each runs."""

    def __init__(self, tracer):
        self.tracer, self.seconds = tracer, {}

    def pytest_collection(self):
        if self.tracer:
            self.tracer.start()

    def pytest_runtest_logstart(self, nodeid):
        if self.tracer:
            self.tracer.switch_context(nodeid)

    def pytest_runtest_logreport(self, report):
        if report.when == "call" and report.passed:
            self.seconds[report.nodeid] = report.duration

    def pytest_sessionfinish(self):
        if self.tracer:
            self.tracer.stop()
            self.tracer.save()
        Path("passed.json").write_text(json.dumps(self.seconds))


def passing(arguments, tracer=None, longest=0):
    """The seconds of each test that passes, in a child process which imports the source afresh."""
    Path("passed.json").write_text("{}")
    if child := os.fork():
        os.waitpid(child, 0)
        return json.loads(Path("passed.json").read_text())
    signal.setitimer(signal.ITIMER_PROF, longest)  # It ends an endless loop.
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    os._exit(pytest.main(["--tb=no", "--assert=plain", "-p", "no:cacheprovider", *arguments], [Outcomes(tracer)]))


def caught(faults, tests, seconds):
    """Those of the faults on which one of the tests fails."""
    reaching = {test for fault in faults for test in fault.tests}
    if not (tests := [test for test in tests if test in reaching]):
        return []
    sources = {fault.file: fault.file.read_text() for fault in faults}
    for fault in faults:
        lines = fault.file.read_text().splitlines(keepends=True)
        fault.file.write_text("".join([*lines[: fault.line - 1], fault.text + "\n", *lines[fault.line :]]))
    passed = passing([*tests, f"--maxfail={int(len(faults) == 1)}"], longest=60 + 3 * sum(map(seconds.get, tests)))
    for file, source in sources.items():
        file.write_text(source)
    failing, half = [test for test in tests if test not in passed], len(faults) // 2
    if len(faults) == 1:
        return faults if failing else []
    return caught(faults[:half], failing, seconds) + caught(faults[half:], failing, seconds)


def survivors(faults, seconds):
    """The faults that no test catches."""
    left = []
    for fault in faults:
        spent = itertools.accumulate(map(seconds.get, fault.tests))
        if not caught([fault], [test for test, total in zip(fault.tests, spent) if total <= QUICK], seconds):
            left.append(fault)
        print("passed the quickest tests" if fault in left else "caught", *fault[:3], file=sys.stderr, flush=True)
    found = caught(sorted(left), sorted(seconds, key=seconds.get), seconds)
    return [fault for fault in sorted(left) if fault not in found]


def main(seed, count):
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / "project"
        for part in ("src", "tests", "examples", "benchmarks"):
            shutil.copytree(ROOT / part, copy / part, ignore=shutil.ignore_patterns("*.pyc"))
        shutil.copy(ROOT / "pyproject.toml", copy)
        (copy.parent / "shared").symlink_to(ROOT.parent / "shared")
        os.chdir(copy)
        sys.path[:0] = [str(copy / "src"), str(copy)]
        # By default Python would take a fault of equal length, in the same second, for the source.
        compileall.compile_dir(copy, quiet=1, invalidation_mode=PycInvalidationMode.CHECKED_HASH)
        folders = ["tests/r", *(f"tests/methods/{name}" for name in MODULES)]
        seconds = passing(folders, coverage.Coverage(include="src/perceptmap/methods/*"))  # Only these are used.
        possible = list(mutants())
        missed = survivors(list(drawn(possible, seed, count, seconds)), seconds)
    for fault in missed:
        print(f"Missed by {len(fault.tests)} tests: {fault.file}:{fault.line}: {fault.text.strip()}")
    found = count - len(missed)
    print(f"{len(seconds)} tests caught {found} of {count} faults ({found / count:.0%}), drawn from {len(possible):,}.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
