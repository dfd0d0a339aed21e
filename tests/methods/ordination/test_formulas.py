import pandas as pd
import pytest

import perceptmap as pm
from perceptmap.methods.linear_model.formulas import parse, term_name

DATA = pd.DataFrame(columns=["a", "b", "c", "Land use", "N (mg/kg)", "pH-H2O", "Größe"])


@pytest.mark.parametrize(
    ("formula", "terms"),
    [
        ("a * b", "a|b|a:b"),
        ("a:b + c", "c|a:b"),
        ("d ~ a / b", "a|a:b"),
        ("(a + b + c)^2 - a:c", "a|b|c|a:b|b:c"),
        ("land USE + `N (mg/kg)`", "Land use|N (mg/kg)"),
        ("N (mg/kg) * pH-H2O + Größe", "N (mg/kg)|pH-H2O|Größe|N (mg/kg):pH-H2O"),
        (". - a - b - Land use - pH-H2O", "c|N (mg/kg)|Größe"),
        ("poly(a, 2) * b", "a|b|a:b"),
        ("factor(a) + Condition(b + factor(c))", "a"),
    ],
)
def test_terms(formula, terms):
    assert "|".join(map(term_name, parse(formula, DATA).terms)) == terms


@pytest.mark.parametrize(
    "code", ["open({!r}, 'w')", "{{open({!r}, 'w')}}", "a + `open({!r}, 'w')`", "I(open({!r}, 'w'))"]
)
def test_text_is_never_run(code, tmp_path):
    with pytest.raises(pm.InputError):
        parse(code.format(str(tmp_path / "made")), DATA)
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("a + dpeth", "'dpeth'"),
        ("log(a)", "never run as code"),
        ("a +* b", "cannot be read"),
        ("", "names no column"),
        ("(.)^9", "too many"),
    ],
)
def test_refusals(formula, message):
    with pytest.raises(pm.InputError, match=message):
        parse(formula, DATA)
