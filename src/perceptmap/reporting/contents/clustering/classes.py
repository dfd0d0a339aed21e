"""What the report of a cluster analysis says of latent classes."""

import numpy as np
import pandas as pd

from perceptmap.base import counted, listed
from perceptmap.methods.clustering import Clustering, LatentClasses
from perceptmap.reporting.model import Block, Caveat, Figure, Listing
from perceptmap.reporting.nouns import AN_OBJECT, OBJECTS
from perceptmap.reporting.plotting import Chart, Curve
from perceptmap.reporting.typing_rule import TypingRule, sheet_pointer

from .profiles import by_variable

SURE = 0.8  # a probability
_KINDS = {
    "tick": ("tick", "ticks", "a chance of each tick"),
    "category": ("categorical variable", "categorical variables", "a chance of each category"),
    "rating": ("rating", "ratings", "an adjacent-category logit for each rating"),
    "quantity": ("quantity", "quantities", "a normal distribution for each quantity"),
}


def items(model: LatentClasses) -> str:
    """What the classes were fitted to."""
    counts = model.kinds.value_counts()
    told = [f"{counts[kind]:,} {_KINDS[kind][int(counts[kind] > 1)]}" for kind in _KINDS if kind in counts]
    return f"latent classes of {listed(told)}"


def caveats(fit: Clustering, n_classes: int) -> list[str]:
    """A warning if the search ended before BIC turned."""
    if fit.settings["chosen_by"] != "bic" or fit.scree is None or n_classes < fit.scree.index[-1]:
        return []
    return [Caveat("BIC was still falling at the most clusters that were tried, so more may fit better still.")]


def findings(fit: Clustering, n_classes: int) -> list[str]:
    """What BIC says and does not say, and how sure the memberships are."""
    assert fit.scree is not None and fit.probabilities is not None
    bic, told = fit.scree["bic"], []
    if fit.settings["chosen_by"] == "bic":
        tried = f"No number of clusters was given: of 1 to {bic.index[-1]},"
        if n_classes == 1:
            return [f"{tried} one has the best BIC. Any groups are too faint to show in this many {OBJECTS}."]
        told.append(f"{tried} {n_classes} have the best BIC, which is no proof of gaps between them.")
    elif bic[1] < bic[n_classes]:
        told.append("By BIC, one cluster describes the answers better than these do, so they may not be real.")
    if len(fit.clusters) > 1:
        sure = fit.probabilities.max(axis=1).dropna() >= SURE
        told.append(
            f"The model gives {sure.sum():,} of {len(sure):,} {OBJECTS} a probability of {SURE:.0%} or more for "
            "their own cluster."
        )
    return told


def probabilities_table(fit: Clustering) -> list[Block]:
    """Each row's probability of each cluster, for the data files."""
    if fit.probabilities is None:
        return []
    frame = fit.probabilities.rename(columns="Cluster {}".format).rename_axis(index="object", columns=None)
    return [Listing("probabilities", "Probability of each cluster", frame, shown=False, formats="percent")]


def scree_blocks(scree: pd.DataFrame) -> list[Block]:
    """BIC by the number of classes."""
    lowest = f"Of the numbers tried, BIC is lowest with {counted(scree.index[int(scree['bic'].argmin())], 'cluster')}"
    chart = Chart([Curve("", scree.index, scree["bic"])], "Clusters", "BIC")
    headings = {
        "n_clusters": "Clusters",
        "log_likelihood": "Log-likelihood",
        "n_parameters": "Parameters",
        "bic": "BIC",
    }
    note = "Entropy is 1 if the answers leave no doubt of anyone's cluster, and 0 if they tell nothing."
    return [
        Figure("scree", lowest, chart, "Lower is better. Past a bend, more clusters add little."),
        Listing("scree", "By number of clusters", scree, note, headings=headings),
    ]


def rule_blocks(model: LatentClasses) -> list[Block]:
    """The model, and what is needed to apply it in a spreadsheet."""
    names, (constant, linear, squared) = model.means.index, model.terms()
    parts = {
        "log of the share": np.log(model.shares).to_frame("(constant)").T,
        "if answered": constant[constant.any(axis=1)],
        "per unit": linear,
        "per unit squared": squared[squared.any(axis=1)],
    }
    terms = pd.concat(parts, names=["term", names.name]).rename(columns="Cluster {}".format).rename_axis(columns=None)
    how = "Add up the terms of the variables that were answered: the cluster with the highest total is assigned."
    return [
        "New members are assigned by the model that made the clusters, from whichever answers they gave.",
        *sheet_pointer(model),
        Listing("class_means", "The model's means and chances", by_variable(model.means.T), shown=False),
        TypingRule("assignment_rule", "Assignment rule", terms, how, shown=False, rule=model),
    ]


def method(fit: Clustering, model: LatentClasses, distances: str) -> str:
    """The paragraph to cite."""
    parts = [words[2] for kind, words in _KINDS.items() if (model.kinds == kind).any()]
    entropy = "" if np.isnan(model.entropy) else f", entropy {model.entropy:.2f}"
    return (
        f"Clusters are latent classes, within which the variables are independent, with {listed(parts)}. They were "
        f"fitted to the answers given by the EM algorithm, from at least {fit.settings['n_starts']} starts "
        f"(log-likelihood {model.log_likelihood:,.1f}, {model.n_parameters:,} parameters, "
        f"BIC {model.bic:,.1f}{entropy}). Sizes and profiles count {AN_OBJECT} in the most probable class. The map "
        f"and indices use {distances}, with an empty cell at the mean."
    )
