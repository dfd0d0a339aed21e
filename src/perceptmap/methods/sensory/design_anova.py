"""The analysis of variance of a designed study, with judges random: exact if it is balanced, or else a mixed model."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from perceptmap.compute import Floats, Ints

from .design import CARRY_OVER, FIRST, ORDER, SESSION, Design
from .mixed_model import MixedModel
from .scores import ratio
from .terms import UNKNOWN, Term, estimable, factorial_terms, indicators, level_averages, orthonormal

_FEWEST_DOF = 4  # left for each variance of a mixed model. With fewer, whole-number scores fit perfectly by chance.


class FTest(NamedTuple):
    """Of one term."""

    f: float
    df: int
    df_error: float


@dataclass
class Anova:
    """Of one attribute. What the design cannot tell is left out."""

    tests: dict[str, FTest] = field(default_factory=dict)
    means: dict[str, dict[int, float]] = field(default_factory=dict)  # by term and level
    first: float = np.nan  # how much higher the first serving scored than the later ones


def balanced_anovas(design: Design, scores: Floats) -> list[Anova]:
    """Each term is tested against its interaction with judges. `scores` are (attributes, servings)."""
    order = np.lexsort((design.sessions, design.objects, design.judges))
    cells = scores[:, order].reshape(len(scores), *design.counts.shape, -1).mean(axis=4)
    by_object, by_session = cells.mean(axis=3), cells.mean(axis=2)
    weights = design.weights[np.unique(design.judges, return_index=True)[1]]
    shares, sessions = weights / weights.sum(), np.unique(design.sessions).tolist()

    averages = level_averages(design.object_levels)
    anovas = [Anova(means=_factor_means(averages, means)) for means in shares @ by_object]
    contrasts = {name: by_object @ term.contrasts.T for name, term in factorial_terms(design.object_levels).items()}
    if len(sessions) > 1:
        contrasts[SESSION] = by_session @ orthonormal(np.eye(len(sessions)) - 1 / len(sessions)).T
        for anova, means in zip(anovas, shares @ by_session):
            anova.means[SESSION] = dict(zip(sessions, means.tolist()))
    for name, own in contrasts.items():  # (attributes, judges, degrees of freedom)
        term = ((shares @ own) ** 2).mean(axis=1) / (shares @ shares)
        error = np.maximum(own.var(axis=1, ddof=1).mean(axis=1), 1e-12 * scores.var(axis=1))
        for anova, f in zip(anovas, ratio(term, error).tolist()):
            anova.tests[name] = FTest(f, own.shape[2], own.shape[2] * (len(shares) - 1))
    return anovas


def mixed_anovas(design: Design, scores: Floats) -> list[Anova]:
    """The same for any design. Carry-over gets a model of its own, since it blurs the other terms."""
    terms = factorial_terms(design.object_levels)
    model = _Model(design, terms, [name for name in design.serving if name != CARRY_OVER])
    anovas = [model.anova(own) for own in scores]
    if CARRY_OVER in design.serving:
        model = _Model(design, terms, [*design.serving])
        for anova, own in zip(anovas, scores) if CARRY_OVER in model.hypotheses else ():
            full = model.anova(own)
            anova.tests[CARRY_OVER], anova.means[CARRY_OVER] = full.tests[CARRY_OVER], full.means[CARRY_OVER]
    return anovas


class _Model:
    """A mean for each object, and what each of some serving terms adds to those before it.

    Each judge has a random level, and their own random effects of the objects' terms, of session and of position.
    """

    def __init__(self, design: Design, terms: dict[str, Term], serving: list[str]) -> None:
        self._averages, self._n_objects = level_averages(design.object_levels), design.objects.max() + 1
        fixed, bases, starts = _fixed_columns(design, serving)
        picks = np.eye(fixed.shape[1])
        self.hypotheses = {name: term.contrasts @ picks[: self._n_objects] for name, term in terms.items()}
        self.hypotheses |= {name: picks[starts[name] : starts[name] + len(basis)] for name, basis in bases.items()}
        self._by_level = {name: basis.T @ self.hypotheses[name] for name, basis in bases.items()}
        self._first = None
        if ORDER in bases and (weights := _first_against_later(design.serving[ORDER], bases[ORDER])) is not None:
            self._first = weights @ self._by_level[ORDER]
            self.hypotheses[FIRST] = self._first[None] / np.linalg.norm(self._first)
        random = [*(term.levels[design.objects] for term in terms.values()), design.objects]
        random += [design.serving[name] for name in (SESSION, ORDER) if name in bases]
        self._model = MixedModel(design.judges, fixed, random, design.weights)
        if len(fixed) - fixed.shape[1] < _FEWEST_DOF * self._model.n_components:
            self.hypotheses = {}

    def anova(self, scores: Floats) -> Anova:
        if not self.hypotheses:
            return Anova()
        fit = self._model.fit(scores - scores.mean())
        objects = fit.effects[: self._n_objects] + scores.mean()
        anova = Anova(means=_factor_means(self._averages, objects))
        for name, contrasts in self.hypotheses.items():
            f, df_error = fit.test(contrasts)
            anova.tests[name] = FTest(f, len(contrasts), min(df_error, len(scores) - len(fit.effects)))
        for name, by_level in self._by_level.items():
            anova.means[name] = dict(enumerate((objects.mean() + by_level @ fit.effects).tolist()))
        if self._first is not None:
            anova.first = float(self._first @ fit.effects)
        return anova


def _fixed_columns(design: Design, serving: list[str]) -> tuple[Floats, dict[str, Floats], dict[str, int]]:
    """The columns of the objects and then of each term; the contrasts of its levels that they are, and their start."""
    fixed, bases, starts = indicators(design.objects), {}, {}
    for name in serving:
        levels = design.serving[name]
        unknown = np.where(levels == UNKNOWN, 0, UNKNOWN)  # Such scores get a level of their own, which is not tested.
        if len(estimable(unknown, fixed)):
            fixed = np.hstack([fixed, indicators(unknown)])
        if len(basis := estimable(levels, fixed)):
            bases[name], starts[name] = basis, fixed.shape[1]
            fixed = np.hstack([fixed, indicators(levels) @ basis.T])
    return fixed, bases, starts


def _first_against_later(positions: Ints, basis: Floats) -> Floats | None:
    """The contrast of positions, if it can be told from the objects.

    Where positions run on through the sessions, it is with the later ones of the first session.
    """
    counts = np.bincount(positions[positions >= 0])
    comparable = np.abs(basis.T @ basis[:, 0]) > 1e-9
    later = counts * comparable * (np.arange(len(counts)) > 0)
    if not later.any():
        return None
    contrast = np.eye(len(counts))[0] - later / later.sum()
    return contrast if np.allclose(basis.T @ (basis @ contrast), contrast) else None


def _factor_means(averages: dict[str, Floats], objects: Floats) -> dict[str, dict[int, float]]:
    """From the objects' means. One factor alone is the objects themselves."""
    if len(averages) == 1:
        return {}
    return {name: dict(enumerate((weights @ objects).tolist())) for name, weights in averages.items()}
