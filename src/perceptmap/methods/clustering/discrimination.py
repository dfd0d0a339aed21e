"""Fisher's linear discriminant analysis, to assign new members to clusters."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

from perceptmap.base import InputError, Result
from perceptmap.compute import Floats, Ints
from perceptmap.data import TableLike, as_table, axis_signs, coordinate_frame
from perceptmap.data.checks import place
from perceptmap.methods.proximity import Scales
from perceptmap.methods.statistics.decomposition import principal_axes

from .groups import Groups, Labels, Levels, coded, columns_for

_RIDGE = 0.1


@dataclass(frozen=True, eq=False, repr=False)
class Discriminant(Result):
    """A rule that gives an object to the most probable cluster.

    Attributes
    ----------
    coefficients
        Variables x functions, for the variables in their own units less `centre`. Scores have unit variance
        within clusters.
    centroids, priors
        Each cluster's mean scores, and its share of the objects.
    eigenvalues
        Each function's ratio of the sums of squares between and within clusters.
    accuracy, confusion
        How the rule assigns known objects, each left out of it in turn: the share right, and the counts.
    levels
        The categories of each variable; None for a quantity.
    optional
        The variables that had empty cells. Only they may be empty in new rows, and then count as average.
    """

    coefficients: pd.DataFrame
    centre: pd.Series
    centroids: pd.DataFrame
    priors: pd.Series
    eigenvalues: pd.Series
    accuracy: float
    confusion: pd.DataFrame
    levels: Levels
    optional: tuple[object, ...]
    notes: tuple[str, ...]

    @property
    def wilks_lambda(self) -> float:
        """|W| / |T|."""
        return float(np.prod(1 / (1 + self.eigenvalues.to_numpy())))

    def linear_terms(self) -> tuple[pd.Series, pd.DataFrame]:
        """Each cluster's constant, and variables x clusters of weights. The cluster with the highest total wins."""
        weights = self.coefficients @ self.centroids.T
        return np.log(self.priors) - (self.centroids**2).sum(axis=1) / 2 - self.centre @ weights, weights

    def scores(self, table: TableLike) -> pd.DataFrame:
        """Objects on the discriminant functions. Variables are matched by name."""
        frame = columns_for(as_table(table).frame, self.levels)
        needed = frame[[name for name in self.levels if name not in self.optional]]
        for row, column in np.argwhere(needed.isna().to_numpy())[:1]:
            raise InputError(
                f"A cell of the new rows is empty ({place(frame.index, row)}, column '{needed.columns[column]}'). "
                "Fill it in, or leave out the row."
            )
        values = coded(frame, self.levels)[0] - self.centre.to_numpy()
        return coordinate_frame(np.nan_to_num(values) @ self.coefficients.to_numpy(), frame.index)

    def probabilities(self, table: TableLike) -> pd.DataFrame:
        """Objects x clusters: the posterior probabilities."""
        scores = self.scores(table)
        squares = scipy.spatial.distance.cdist(scores, self.centroids, "sqeuclidean")
        odds = np.log(self.priors.to_numpy()) - squares / 2
        return pd.DataFrame(scipy.special.softmax(odds, axis=1), scores.index, self.priors.index)

    def assign(self, table: TableLike) -> pd.DataFrame:
        """Each object's most probable `cluster`, and that `probability`."""
        return most_probable(self.probabilities(table))


def most_probable(probabilities: pd.DataFrame) -> pd.DataFrame:
    """The `cluster` and its `probability`, from rows x clusters."""
    return pd.DataFrame({"cluster": probabilities.idxmax(axis=1), "probability": probabilities.max(axis=1)})


def discriminant(table: TableLike, labels: Labels, *, scales: Scales | None = None) -> Discriminant:
    """Learn to tell given groups apart, by Fisher's linear discriminant analysis.

    Parameters
    ----------
    table : Table, DataFrame or array of shape (n_objects, n_variables)
        An empty cell counts as average. A Table's survey weights are used.
    labels : Series or array of shape (n_objects,)
        Each object's cluster; missing for none. A Series is matched by label.
    scales : mapping, default=None
        "nominal" for columns whose numbers are codes.

    Returns
    -------
    Discriminant
        `coefficients`, the leave-one-out `accuracy` and `confusion`, and `assign` for new rows.

    References
    ----------
    Fisher, R. A. (1936). The use of multiple measurements in taxonomic problems. Annals of Eugenics.

    Examples
    --------
    >>> import pandas as pd
    >>> import perceptmap as pm
    >>> table = pd.DataFrame({"age": [20, 24, 28, 60, 62, 70], "visits": [9, 7, 8, 2, 1, 3]})
    >>> rule = pm.discriminant(table, [1, 1, 1, 2, 2, 2])
    >>> rule.assign(pd.DataFrame({"age": [65], "visits": [2]}))["cluster"].tolist()
    [2]
    """
    groups = Groups.labelled(as_table(table), labels, scales)
    if (rule := rule_of(groups, np.arange(len(groups.codes)))) is None:
        raise InputError(
            "A discriminant rule needs groups whose means differ, and at least two more objects than groups."
        )
    return rule


def rule_of(groups: Groups, checked: Ints) -> Discriminant | None:
    """The rule, if there can be one, with its accuracy on the `checked` rows."""
    sizes, offsets, residuals, weights = groups.totals, groups.offsets(), groups.residuals, groups.weights
    dof = len(residuals) - len(sizes)
    if dof < 2 or not offsets.any():
        return None
    weighted = residuals * np.sqrt(weights)[:, None] if np.ptp(weights) else residuals
    whiten, ridged = _whitening(weighted, np.sqrt(sizes)[:, None] * offsets, dof)
    means = offsets @ whiten
    eigenvalues, axes = principal_axes(np.sqrt(sizes)[:, None] * means, len(sizes) - 1)
    axes = axes * axis_signs(means @ axes) * np.sqrt(dof)
    priors, own = pd.Series(sizes / sizes.sum(), groups.sizes.index, name="prior"), groups.codes[checked]
    given = _leave_one_out(residuals[checked] @ whiten, own, weights[checked], means, sizes)
    confusion = np.bincount(own * len(sizes) + given, minlength=len(sizes) ** 2).reshape(len(sizes), -1)
    centroids = coordinate_frame(means @ axes, priors.index)
    gaps = (
        groups.frame.isna().any() if groups.counts.sum(axis=0).min() < len(residuals) - 1e-6 else pd.Series(dtype=bool)
    )
    notes = {
        "The variation within clusters is too thin to estimate in every direction, so the rule has a ridge.": ridged,
        "In the rule, an empty cell counts as average.": gaps.any(),
        f"The rule was checked on a random {len(checked):,} objects.": len(checked) < len(residuals),
    }
    return Discriminant(
        coefficients=coordinate_frame(whiten @ axes, groups.features),
        centre=pd.Series(groups.overall(), groups.features, name="centre"),
        centroids=centroids,
        priors=priors,
        eigenvalues=pd.Series(eigenvalues[: axes.shape[1]], centroids.columns, name="eigenvalue"),
        accuracy=float(np.average(own == given, weights=weights[checked])),
        confusion=pd.DataFrame(confusion, priors.index, priors.index.rename("assigned")),
        levels=groups.levels,
        optional=tuple(gaps.index[gaps]),
        notes=tuple(note for note, holds in notes.items() if holds),
    )


def _whitening(residuals: Floats, between: Floats, dof: int) -> tuple[Floats, bool]:
    """Features x axes along which the within-group products are the identity, and whether that took a ridge."""
    if len(residuals) > residuals.shape[1]:  # The same products, in few rows.
        scale = np.sqrt(np.diag(products := residuals.T @ residuals)).clip(1e-150)
        roots, vectors = np.linalg.eigh(products / scale / scale[:, None])
        residuals = (vectors * np.sqrt(roots.clip(0))).T * scale
    both = np.vstack([residuals, between])
    scale = np.where(
        between.any(axis=0) | (np.abs(residuals).max(axis=0) > 1e-100), np.linalg.norm(both, axis=0), np.inf
    )
    _, singular, axes = np.linalg.svd(both / scale, full_matrices=False)
    basis = axes[singular > 1e-6 * singular[0]].T / scale[:, None]
    roots, vectors = np.linalg.eigh((residuals @ basis).T @ (residuals @ basis))
    ridged = roots[0] < 1e-11 * max(roots[-1], 1) or dof < 2 * len(roots)
    return basis @ vectors / np.sqrt(roots + _RIDGE * ridged), bool(ridged)


def _leave_one_out(residuals: Floats, own: Ints, weights: Floats, means: Floats, sizes: Floats) -> Ints:
    """Where each row goes when its group's mean and the pooled products lose it (Sherman and Morrison's formula)."""
    rows, alone = np.arange(len(own)), sizes[own] - weights < 1e-9
    stretch = sizes[own] / np.where(alone, sizes[own], sizes[own] - weights)
    points, length = residuals + means[own], np.einsum("ij,ij->i", residuals, residuals)
    squares = scipy.spatial.distance.cdist(points, means, "sqeuclidean")
    along = np.einsum("ij,ij->i", points, residuals)[:, None] - residuals @ means.T
    squares[rows, own], along[rows, own] = np.where(alone, np.inf, stretch**2 * length), stretch * length
    squares += (weights * stretch / (1 - weights * stretch * length).clip(1e-12))[:, None] * along**2
    return (np.log(sizes) - squares * (sizes.sum() - len(sizes) - 1) / 2).argmax(axis=1)
