"""Every public function documents its parameters and result, and its examples run."""

import doctest
import inspect
import re

import pytest

import perceptmap as pm
from perceptmap import estimators
from tests.support import ROOT

PUBLIC = {name: getattr(pm, name) for name in pm.__all__} | {
    name: getattr(estimators, name) for name in ("MDS", "ClassicalMDS")
}
CALLED = [name for name, it in PUBLIC.items() if inspect.isfunction(it) or hasattr(estimators, name)]


def sections(text):
    parts = re.split(r"^(\w[\w ]*)\n-{3,}\n", text, flags=re.M)
    return dict(zip(parts[1::2], parts[2::2]))


@pytest.mark.parametrize("name", PUBLIC)
def test_examples_run(name, monkeypatch):
    monkeypatch.chdir(ROOT)
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS)
    for example in doctest.DocTestFinder().find(PUBLIC[name], name, globs={}):
        assert not runner.run(example).failed


@pytest.mark.parametrize("name", CALLED)
def test_parameters_result_and_examples_are_documented(name):
    parts = sections(inspect.getdoc(PUBLIC[name]))
    assert {"Parameters", "Examples", "Returns" if name in pm.__all__ else "Attributes"} <= set(parts)
    assert ">>>" in parts["Examples"]
    types = {}
    for names, kind in re.findall(r"^(\S.*?)(?: : (.+))?$", parts["Parameters"], re.M):
        types |= dict.fromkeys(names.replace("*", "").split(", "), kind)
    parameters = inspect.signature(PUBLIC[name]).parameters.values()
    for parameter in parameters:
        if parameter.kind is parameter.VAR_KEYWORD:
            continue
        assert types.get(parameter.name), f"{parameter.name} has no type"
        if parameter.default is not parameter.empty:
            stated = f"default={parameter.default!r}".replace("'", '"')
            assert stated in types[parameter.name].replace("_", "") or stated in types[parameter.name], parameter.name
    if all(parameter.kind is not parameter.VAR_KEYWORD for parameter in parameters):
        assert set(types) == {parameter.name for parameter in parameters}
