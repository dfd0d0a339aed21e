"""Model formulas. Only formulaic's parser is used: a name is looked up among the columns, and nothing is evaluated."""

import re
from collections.abc import Hashable
from typing import Any, NamedTuple, TypeAlias

import pandas as pd

from perceptmap.base import InputError
from perceptmap.data.metadata import column_named

Term: TypeAlias = tuple[Hashable, ...]  # the columns that are multiplied

_MOST_TERMS = 20_000
_SYNTAX = "Join columns with + for their effects, : for an interaction and * for both, as in 'Soil + Depth * Use'."


class Formula(NamedTuple):
    """The terms to test, those to remove first, the columns that are categories whatever they hold, and the curves."""

    terms: list[Term]
    conditions: list[Term]
    factors: set[Hashable]
    degrees: dict[Hashable, int]
    after_slash: set[Hashable]  # Site, in Treatment / Site


def parse(text: str, data: pd.DataFrame) -> Formula:
    """Read Wilkinson's notation as R has it, with `factor(x)`, `poly(x, 2)`, `Condition(x)`, and a dot for all."""
    if not isinstance(text, str):
        raise InputError(f"must be text. {_SYNTAX}", option="formula")
    coded = _coded(text, data).rpartition("~")[2]
    factor, condition = r"\b(?:as\.factor|factor|C)\(\s*([\w.]+)\s*\)", r"\bCondition\(([^()]*)\)"
    factors = {_column(name, data) for name in re.findall(factor, coded)}
    curve = r"\bpoly\(\s*([\w.]+)\s*,\s*(?:degree\s*=\s*)?([1-5])\s*\)"
    degrees = {_column(name, data): int(degree) for name, degree in re.findall(curve, coded)}
    coded = re.sub(curve, r"\1", re.sub(factor, r"\1", coded))
    conditions = _terms(" + ".join(re.findall(condition, coded)), text, data)
    terms = [term for term in _terms(re.sub(condition, "1", coded), text, data) if term not in conditions]
    if not terms:
        raise InputError(f"names no column to test. {_SYNTAX}", option="formula")
    after_slash = {_column(name, data) for name in re.findall(r"/[\s(]*(_\d+)", coded)}
    return Formula(terms, conditions, factors, degrees, after_slash)


def term_name(term: Term) -> str:
    """Management, or Management:A1."""
    return ":".join(map(str, term))


def _coded(text: str, data: pd.DataFrame) -> str:
    """The text with each column as _0, _1, ..., so that names may hold spaces and signs, with or without quotes."""
    names = sorted(map(str, data.columns), key=len, reverse=True)
    bare = rf"(?<![\w.^])(?<!\*\*)({'|'.join(map(re.escape, filter(None, names)))})(?![\w.(])"

    def code(match: re.Match[str]) -> str:
        name = column_named(match[1] or match[3], data, "formula")
        return f" _{data.columns.get_loc(name)} "

    return re.sub(rf"{bare}|([`'\"])(.+?)\2", code, text, flags=re.IGNORECASE)


def _column(name: str, data: pd.DataFrame) -> Hashable:
    if re.fullmatch(r"_\d+", name) and int(name[1:]) < data.shape[1]:
        return data.columns[int(name[1:])]
    return column_named(name, data, "formula")


def _terms(coded: str, text: str, data: pd.DataFrame) -> list[Term]:
    """Main effects come before interactions, as in R."""
    from formulaic.errors import FormulaicError
    from formulaic.parser import DefaultFormulaParser

    if re.search(r"[\w.]\s*[(\[]|[{}]", coded):
        raise InputError(
            f"'{text}' holds a function, but a formula is never run as code. Add the values as a column of the "
            "metadata. Only factor(x), Condition(x), and poly(x, 2) up to poly(x, 5) are known.",
            option="formula",
        )
    _check_size(coded, data.shape[1])
    context: dict[str, Any] = {
        "__formulaic_variables_available__": [f"_{k}" for k in range(data.shape[1])],
        "__formulaic_variables_used_lhs__": [],
    }
    try:
        parser = DefaultFormulaParser(include_intercept=False, feature_flags=DefaultFormulaParser.FeatureFlags.NONE)
        parsed = [[factor.expr for factor in term.factors] for term in parser.get_terms(coded, context=context).root]
    except (FormulaicError, SyntaxError, ValueError, TypeError, StopIteration):
        for words in re.findall(r"(?<![\w.])[^\W\d_][\w. ]*", coded):
            column_named(words.strip(), data, "formula")
        raise InputError(f"'{text}' cannot be read. {_SYNTAX}", option="formula") from None
    return sorted((tuple(_column(name, data) for name in names) for names in parsed if names != ["1"]), key=len)


def _check_size(coded: str, n_columns: int) -> None:
    """The parser multiplies out whatever it is given."""
    size = max(len(re.findall(r"_\d", coded)) + n_columns * coded.count("."), 2)
    power = 1
    for digits in re.findall(r"(?:\^|\*\*)[\s(]*(\d+)", coded):
        power *= int(digits[:3])
    products = coded.replace("**", "").count("*")
    if power > 14 or products > 10 or max(size**power, n_columns ** coded.count(".")) > _MOST_TERMS:
        raise InputError("has too many interactions. Name those that matter.", option="formula")
