"""Tests of a designed study: the factors of the objects, session, serving order and carry-over."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scipy

from perceptmap.base import FEWEST_PEOPLE, Record
from perceptmap.compute import Floats, Ints
from perceptmap.data import Panel
from perceptmap.data.labels import canonical_order
from perceptmap.methods.statistics import holm

from .design import CARRY_OVER, ORDER, SERVING_TERMS, SESSION, Design
from .design_anova import Anova, balanced_anovas, mixed_anovas
from .scores import positions
from .terms import UNKNOWN, factor_sets, predecessors

LIKING = "liking"


@dataclass(frozen=True, eq=False)
class FactorTests(Record):
    """What the design of a study did to its scores, with judges random.

    Attributes
    ----------
    tests : DataFrame by attribute and term
        `f`, its `df` and `df_error`, `p` and `p_adjusted`. Terms are the factors, their interactions (as "A:B"),
        "session", "order", "first served" (against all later positions) and "carry-over" (from the object before).
    means : DataFrame of terms and levels by attributes
        Adjusted means of each factor, session and position. NaN for a level that fewer than five judges had.
    carry_over : DataFrame of objects by attributes
        How much higher the next serving scored after this object than after the average one. Empty if not tested.
    first : Series by attribute
        How much higher the first serving scored than the later ones. Empty without a serving order.
    liking : str
        Under which name the panel's liking stands among the attributes; "" if it does not.
    confounded : tuple of str
        The terms that the data have, but that cannot be told from the others.
    too_large : bool
        Whether attributes were left out because their model would have taken too long.
    """

    tests: pd.DataFrame
    means: pd.DataFrame
    carry_over: pd.DataFrame
    first: pd.Series
    liking: str
    confounded: tuple[str, ...]
    too_large: bool

    @property
    def factorial(self) -> list[str]:
        """The terms of the objects' factors, if there are several."""
        terms = [term for term in self.tests.index.unique("term") if term not in SERVING_TERMS]
        return terms if len(terms) > 1 else []

    def of(self, terms: Collection[str]) -> pd.DataFrame:
        """The tests of some terms."""
        return self.tests[self.tests.index.isin(terms, "term")]


class _Answers(NamedTuple):
    """Scores, in an order that depends on the labels alone."""

    attributes: pd.Index
    scores: Floats  # (attributes, servings)
    design: Design
    labels: dict[str, pd.Index]  # of each term's levels


def factor_tests(panel: Panel, judges: pd.Index) -> FactorTests | None:
    """From the scores of some judges. None unless the panel has several factors, sessions or a serving order."""
    if panel.servings is None and (panel.factors is None or panel.factors.shape[1] < 2):
        return None
    liking = "" if panel.liking is None else f"overall {LIKING}" if LIKING in panel.data else LIKING
    frames = [frame[frame.index.isin(judges, "judge")] for frame in _frames(panel, liking)]
    parts = [_answers(panel, frame) for frame in frames if not frame.empty]
    anovas = {name: anova for part in parts for name, anova in _anovas(part)}
    names = [name for part in parts for name in part.attributes]
    found = {name: anova for name in names if (anova := anovas.get(name))}
    tests, too_large = _tests(found, liking), len(found) < len(anovas)
    terms = tests.index.unique("term")
    planned = [*factor_sets(parts[0].design.factors), *parts[0].design.serving]
    confounded = tuple(term for term in planned if term not in terms) if len(terms) else ()
    if not (len(terms) > 1 or terms.isin(SERVING_TERMS).any() or {SESSION, ORDER} & {*confounded} or too_large):
        return None
    first = {name: anova.first for name, anova in found.items() if not np.isnan(anova.first)}
    fewest = min(FEWEST_PEOPLE, len(judges))
    means = {
        term: pd.concat([_means(part, term, found, fewest) for part in parts if term in part.labels], axis=1)
        for term in terms
        if any(term in anova.means for anova in found.values())
    }
    after = means.pop(CARRY_OVER, pd.DataFrame())
    return FactorTests(
        tests,
        _stacked(means),
        (after - after.mean()).reindex(panel.objects).dropna(how="all"),
        pd.Series(first, dtype=float, name="first").rename_axis("attribute"),
        liking,
        confounded,
        too_large,
    )


def _frames(panel: Panel, liking: str) -> Iterator[pd.DataFrame]:
    """The attributes, and then liking; each by serving if the panel has it so."""
    yield panel.data if panel.replicates is None else panel.replicates
    if panel.liking is not None:
        by_serving = panel.servings if panel.servings is not None and LIKING in panel.servings else None
        yield (panel.liking if by_serving is None else by_serving[LIKING]).to_frame(liking)


def _answers(panel: Panel, frame: pd.DataFrame) -> _Answers:
    judges, objects = (own[canonical_order(own)] for own in (panel.judges, panel.objects))
    judge, thing = positions(judges, frame.index, 0), positions(objects, frame.index, 1)
    weights = np.ones(len(judges)) if panel.weights is None else panel.weights.loc[judges].to_numpy()
    factors, serving, labels = {}, {}, {}
    table = pd.DataFrame({"object": objects}) if panel.factors is None else panel.factors.loc[objects]
    for title, column in table.items():
        name = f"{title} (object)" if title in SERVING_TERMS else str(title)
        levels, labels[name] = _numbered(column)
        factors[name] = levels[thing]
    servings = panel.servings
    if servings is not None and frame.index.nlevels == 2:
        servings = servings.droplevel("replicate")
    if servings is not None and servings.index.is_unique:  # An average of replicates has no one serving.
        rows = servings.index.get_indexer(frame.index)
        for name, levels, labels[name] in _serving_terms(servings, judges, objects):
            serving[name] = np.append(levels, UNKNOWN)[rows]  # A score without a serving has the row -1.
    order = np.lexsort((serving.get(ORDER, thing), thing, serving.get(SESSION, thing), judge))
    design = Design(judge, thing, weights[judge], factors, serving).of(order)
    return _Answers(frame.columns, frame.to_numpy(float)[order].T, design, labels)


def _serving_terms(servings: pd.DataFrame, judges: pd.Index, objects: pd.Index) -> Iterator[tuple[str, Ints, pd.Index]]:
    """Each term, each serving's level of it, and the labels of those."""
    judge = positions(judges, servings.index, 0)
    sessions: Ints = np.zeros_like(judge)
    if SESSION in servings:
        sessions, labels = _numbered(servings[SESSION])
        # Sessions that judges do not share have no effect in common.
        if 1 < len(labels) <= len(np.unique(sessions * len(judges) + judge)) / 2:
            yield SESSION, sessions, labels
    if ORDER in servings and servings[ORDER].nunique() > 1:
        places = servings[ORDER].fillna(0).to_numpy(np.intp) - 1
        yield ORDER, places, pd.RangeIndex(1, places.max() + 2)
        yield CARRY_OVER, predecessors(judge, sessions, places, positions(objects, servings.index, 1)), objects


def _numbered(column: pd.Series) -> tuple[Ints, pd.Index]:
    """Each entry's level, and the labels of those: numbers by size, and then words by the alphabet."""
    labels = pd.Index(column.dropna().unique())
    labels = labels[np.lexsort((labels.to_numpy(str), pd.to_numeric(labels.astype(str), errors="coerce")))]
    return labels.get_indexer(pd.Index(column)), labels


def _anovas(answers: _Answers) -> Iterator[tuple[Any, Anova | None]]:
    """By attribute, for those that vary; None if it is too large. Attributes with the same gaps share a design."""
    given, alike = ~np.isnan(answers.scores), dict[bytes, list[int]]()
    for a, (scores, rows) in enumerate(zip(answers.scores, given)):
        if rows.any() and np.ptp(scores[rows]) > 1e-12 * np.abs(scores[rows]).max():
            alike.setdefault(rows.tobytes(), []).append(a)
    for members in alike.values():
        rows, names = given[members[0]], answers.attributes[members]
        design, scores = answers.design.of(rows), answers.scores[members][:, rows]
        if design.judges.max() == 0:
            continue
        if design.is_balanced:
            yield from zip(names, balanced_anovas(design, scores))
        elif design.is_too_large:
            yield from dict.fromkeys(names).items()
        else:
            yield from zip(names, mixed_anovas(design, scores))


def _tests(anovas: dict[Any, Anova], liking: str) -> pd.DataFrame:
    """Each term of the objects is a family of tests, and all those of serving are one. Liking has its own."""
    rows = [
        (name, term, *anova.tests[term])
        for name, anova in anovas.items()
        for term in [*(term for term in anova.tests if term not in SERVING_TERMS), *SERVING_TERMS]
        if term in anova.tests
    ]
    table = pd.DataFrame(rows, columns=["attribute", "term", "f", "df", "df_error"])
    table = table.astype({"f": float, "df": np.int64, "df_error": float})
    p = scipy.special.fdtrc(table["df"].to_numpy(), table["df_error"].to_numpy(), table["f"].to_numpy())
    families, adjusted = dict[Any, list[int]](), np.empty(len(p))
    for k, (name, term, *_) in enumerate(rows):
        families.setdefault((name == liking, term in SERVING_TERMS or term), []).append(k)
    for members in families.values():
        adjusted[members] = holm(p[members])
    return table.assign(p=p, p_adjusted=adjusted).set_index(["attribute", "term"])


def _means(answers: _Answers, term: str, anovas: dict[Any, Anova], fewest: int) -> pd.DataFrame:
    """A term's levels by attributes. A mean is left out unless it is from at least the `fewest` judges."""
    design, labels = answers.design, answers.labels[term]
    levels = (design.factors | design.serving)[term]
    means = np.full((len(labels), len(answers.attributes)), np.nan)
    for a, (name, scores) in enumerate(zip(answers.attributes, answers.scores)):
        known = ~np.isnan(scores) & (levels >= 0)
        had = np.zeros((design.judges.max() + 1, len(labels)), bool)
        had[design.judges[known], levels[known]] = True
        bases = had.sum(axis=0)
        for level, mean in anovas.get(name, Anova()).means.get(term, {}).items():
            means[level, a] = mean if bases[level] >= fewest else np.nan
    return pd.DataFrame(means, labels, answers.attributes.rename("attribute")).dropna(how="all")


def _stacked(means: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """By term and level. Levels are text, since those of one term may be numbers and of another words."""
    if not means:
        return pd.DataFrame(index=pd.MultiIndex.from_arrays([[], []], names=["term", "level"]))
    return pd.concat({term: own.rename(index=str) for term, own in means.items()}, names=["term", "level"])
