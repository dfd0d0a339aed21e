"""Choosing by BIC: the number of classes, and whether ratings keep their order."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy

from perceptmap.base import FEWEST_PEOPLE, InputError, Note, quoted
from perceptmap.compute import Floats, Ints
from perceptmap.compute.progress import tracked
from perceptmap.methods.clustering.counts import FIRST_SEARCH
from perceptmap.methods.proximity import Scales
from perceptmap.methods.statistics import effective_size

from .em import Solution
from .model import LatentClasses
from .search import most_likely
from .variables import Variables

_PAST_THE_BEST = 2  # numbers of classes that are tried before BIC counts as rising


class ClassSearch(NamedTuple):
    """What was asked for."""

    n_classes: int | None
    most: int | None
    n_starts: int
    seed: int

    def allows(self, fit: "LatentFit") -> bool:
        """Whether a fit may be chosen."""
        return fit.is_filled and self.n_classes in (None, fit.n_classes)


@dataclass(frozen=True, eq=False)
class LatentFit:
    """One number of classes, in no order yet."""

    variables: Variables
    weights: Floats
    solution: Solution
    log_likelihood: float  # of the answers in their own units
    n_parameters: int
    bic: float

    @cached_property
    def codes(self) -> Ints:
        """Each row's most probable class."""
        return self.solution.probabilities.argmax(axis=1)

    @property
    def n_classes(self) -> int:
        """How many were fitted."""
        return len(self.solution.log_shares)

    @property
    def is_filled(self) -> bool:
        """Whether every class is the most probable of some row."""
        return bool(np.bincount(self.codes, minlength=self.n_classes).all())

    @cached_property
    def entropy(self) -> float:
        """One less the mean entropy of the rows' probabilities, as a share of the most that it can be."""
        if self.n_classes == 1:
            return np.nan
        doubt = np.average(scipy.special.entr(self.solution.probabilities).sum(axis=1), weights=self.weights)
        return float(1 - doubt / np.log(self.n_classes))

    def model(self, classes: Ints, names: pd.Index) -> LatentClasses:
        """With some of the classes, in that order, and in the variables' own units."""
        variables, unit, features = self.variables, self.variables.unit[:, None], self.variables.features
        constant, linear, squared = self.solution.terms[..., classes]
        kinds = [item.kind for item in variables.items.values()]
        return LatentClasses(
            log_likelihood=self.log_likelihood,
            n_parameters=self.n_parameters,
            bic=self.bic,
            entropy=self.entropy,
            shares=pd.Series(np.exp(self.solution.log_shares[classes]), names, name="share"),
            means=pd.DataFrame(variables.origin[:, None] + self.solution.means[:, classes] * unit, features, names),
            kinds=pd.Series(kinds, pd.Index([*variables.items], name="variable"), name="kind"),
            levels=variables.levels,
            origin=pd.Series(variables.origin, features, name="origin"),
            constant=pd.DataFrame(constant, features, names),
            linear=pd.DataFrame(linear / unit, features, names),
            squared=pd.DataFrame(squared / unit**2, features, names),
        )


class Choice(NamedTuple):
    """The chosen fit, and all that were tried with its coding of the ratings."""

    fit: LatentFit
    tried: list[LatentFit]
    notes: tuple[str, ...]


def latent_classes(variables: Variables, weights: Floats, scales: Scales, people: bool, wanted: ClassSearch) -> Choice:
    """Ratings of no declared scale are fitted both in their order and as mere categories."""
    codings, items = [variables], variables.items
    if ratings := [name for name, item in items.items() if item.kind == "rating" and name not in scales]:
        codings.append(Variables.of(items | {name: items[name].unordered() for name in ratings}))
    choices: list[Choice] = []
    for coding in codings:
        path = _path(coding, weights, people, wanted, min((choice.fit.bic for choice in choices), default=np.inf))
        choices += [Choice(fit, path, ()) for fit in path if wanted.allows(fit)]
    if not choices:
        raise InputError(
            f"The answers have too few distinct patterns for {wanted.n_classes} latent classes: one is left empty. "
            "Ask for fewer."
        )
    best = min(choices, key=lambda choice: round(choice.fit.bic, 3))
    if best.fit.variables is variables:
        return best
    text = f"By BIC these ratings fit better as categories, without their order: {quoted(ratings)}."
    return best._replace(notes=(Note(text),))


def _path(variables: Variables, weights: Floats, people: bool, wanted: ClassSearch, to_beat: float) -> list[LatentFit]:
    """Every number of classes up to `most`; or else one and the given number; or else until BIC has turned."""
    mixture, fits, quantities = variables.mixture(weights), list[LatentFit](), variables.of_kind("quantity")
    last = min(wanted.most or (1 if wanted.n_classes else FIRST_SEARCH), len(weights))
    counts = sorted({*range(1, last + 1), wanted.n_classes or 1})
    log_units = float(weights @ ~np.isnan(variables.values[:, quantities]) @ np.log(variables.unit[quantities]))
    bic = _Bic(len(weights), float(effective_size(weights, weights > 0)))
    for k in tracked(counts, "Fitting latent classes", len(counts)):
        # A fit that would lose even if half a class cost nothing gets no long search, unless its row was asked for.
        n_parameters = mixture.n_parameters(k)
        hopeless = bic.log_likelihood(to_beat, (n_parameters + mixture.n_parameters(k - 1)) / 2) + log_units
        best = most_likely(mixture, k, wanted.n_starts, wanted.seed, -np.inf if wanted.most else hopeless)
        solution = mixture.solution(best, FEWEST_PEOPLE if people else 0)
        log_likelihood = solution.log_likelihood - log_units
        fit = LatentFit(
            variables, weights, solution, log_likelihood, n_parameters, bic.of(log_likelihood, n_parameters)
        )
        fits.append(fit)
        if wanted.allows(fit):
            to_beat = min(to_beat, fit.bic)
        lowest = min(fits, key=lambda each: each.bic)
        if not (wanted.n_classes or wanted.most) and k - lowest.n_classes >= _PAST_THE_BEST:
            break
    return fits


class _Bic(NamedTuple):
    """Unequal weights make chance look like evidence, so the rows count as their effective number."""

    n_rows: int
    effective: float

    def of(self, log_likelihood: float, n_parameters: float) -> float:
        return float(-2 * log_likelihood * self.effective / self.n_rows + n_parameters * np.log(self.effective))

    def log_likelihood(self, bic: float, n_parameters: float) -> float:
        return float((n_parameters * np.log(self.effective) - bic) * self.n_rows / self.effective / 2)
