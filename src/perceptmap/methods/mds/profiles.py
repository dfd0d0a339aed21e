"""Maps of long tables, without the matrix of all pairs."""

from dataclasses import replace
from typing import Any

import numpy as np

from perceptmap.base import Note, of_people
from perceptmap.base.choices import Level, Ties
from perceptmap.compute import DEFAULT_SEED, Floats, Ints, chunks, generator, run, threads
from perceptmap.data import Dissimilarities, Table, TableLike, as_table, canonical_order, coordinate_frame
from perceptmap.data.metadata import are_people
from perceptmap.methods.procrustes import principal_rotation
from perceptmap.methods.proximity import Measure, Scales, Weights, measure
from perceptmap.methods.proximity.defaults import Choice, chosen_metric

from .analysis import MdsFit, mds
from .least_squares.placement import place, targets, transformation

EXACT_UP_TO = 3000
_LANDMARKS, _ANCHORS, _ASSESSED = 2000, 700, 2000
_ROWS = 256
_MOSTLY = 0.9  # of the landmarks


def mds_from_profiles(
    table: TableLike,
    n_dims: int = 2,
    *,
    metric: str | None = None,
    standardize: bool = False,
    variable_weights: Weights | None = None,
    scales: Scales | None = None,
    transform: str | None = None,
    level: Level = "ratio",
    ties: Ties = "primary",
    seed: int = DEFAULT_SEED,
    n_jobs: int | None = None,
) -> MdsFit:
    """Map the rows of a table, in time and memory that grow in step with its length.

    Up to 3,000 rows this is `mds` of `dissimilarities`. Past that, 2,000 landmarks are mapped in full, and every
    object is placed among them and refined on 700 sampled pairs. The stress and the diagnostics are then those of a
    random 2,000 objects.

    Parameters
    ----------
    table : Table, DataFrame or array of shape (n_objects, n_variables)
        The profiles.
    n_dims : int, default=2
        Dimensions of the map.
    metric : str, default=None
        One of those of `dissimilarities`: by default "euclidean", "gower" with categories or empty cells, or
        "bray-curtis" for species, as in `permanova`.
    standardize : bool, default=False
        Give every variable mean 0 and standard deviation 1 first.
    variable_weights : mapping or sequence of shape (n_variables,), default=None
        The weight of each variable, as in `dissimilarities`.
    scales : mapping, default=None
        The scale of variables whose type does not tell, as in `dissimilarities`.
    transform : str, default=None
        Applied to amounts first, as in `dissimilarities`.
    level : {"ratio", "interval", "spline", "ordinal"}, default="ratio"
        What the map must keep: the values, their differences, a smooth rising curve of them, or only their order.
    ties : {"primary", "secondary"}, default="primary"
        At the ordinal level, "primary" lets equal values get different distances; "secondary" does not.
    seed : int, default=1
        Of the starts and samples.
    n_jobs : int, default=None
        Threads to use; by default every core.

    Returns
    -------
    MdsFit
        As from `mds`.

    Examples
    --------
    >>> import perceptmap as pm
    >>> vehicles = pm.read_table("examples/simulated_vehicles.csv")
    >>> round(pm.mds_from_profiles(vehicles, standardize=True).stress, 2)
    0.13
    """
    data = as_table(table)
    choice = Choice(metric, transform) if metric else chosen_metric(data, transform, standardize, scales)
    metric, transform = choice.metric, choice.transform
    with threads(n_jobs):
        rows = measure(
            data, metric, standardize=standardize, weights=variable_weights, scales=scales, transform=transform
        )
        options: dict[str, Any] = {"n_dims": n_dims, "level": level, "ties": ties, "seed": seed}
        fit = mds(_among(rows, slice(None)), **options) if len(rows) <= EXACT_UP_TO else _long(rows, options)
    notes = fit.notes + (table.notes_unweighted[len(table.notes) :] if isinstance(table, Table) else ())
    if choice.why and metric == "bray-curtis":
        notes += (choice.note("metric"),)
    settings = {**fit.settings, "metric": metric, "standardize": standardize} | of_people(are_people(table))
    return replace(fit, settings=settings, notes=notes)


def _among(rows: Measure, objects: Ints | slice) -> Dissimilarities:
    return Dissimilarities(rows.within(objects), rows.labels[objects].rename("object"), rows.notes)


def _long(rows: Measure, options: dict[str, Any]) -> MdsFit:
    """Where nearly all rows are the same, random landmarks would miss the others. Each profile is then mapped once."""
    order = generator(options["seed"], "landmarks").permutation(canonical_order(rows.labels))
    if np.bincount(_profiles(rows.values[order[:_LANDMARKS]])[1]).max() < _MOSTLY * _LANDMARKS:
        return _by_landmarks(rows, order, options)
    firsts, kinds = _profiles(rows.values[order])
    kept = order[np.r_[firsts, np.setdiff1d(np.arange(options["n_dims"] + 2), firsts)]]  # Enough to span the map.
    few = replace(rows, values=rows.values[kept], labels=rows.labels[kept])
    fit = mds(_among(few, slice(None)), **options) if len(few) <= EXACT_UP_TO else _long(few, options)
    note = Note(f"Nearly all rows are the same, so each of the {len(firsts):,} profiles counts once in the map.")
    places = kinds[order.argsort()]
    whole = _spread(fit, rows, fit.coordinates.to_numpy()[places], kept)
    return replace(whole, object_errors=fit.object_errors[places], notes=(*fit.notes, note))


def _profiles(values: Floats) -> tuple[Ints, Ints]:
    """The first row of each distinct profile, and each row's profile."""
    _, firsts, kinds = np.unique(np.nan_to_num(values, nan=np.inf), True, True, axis=0)
    return firsts, kinds.ravel()


def _spread(part: MdsFit, rows: Measure, points: Floats, objects: Ints) -> MdsFit:
    """The whole map, with the fit of some of its objects."""
    errors = np.full(len(rows), np.nan)
    errors[objects] = part.object_errors
    sampled, worst = (replace(p, first=objects[p.first], second=objects[p.second]) for p in (part.sampled, part.worst))
    coordinates = coordinate_frame(points, rows.labels.rename("object"))
    return replace(
        part, coordinates=coordinates, object_errors=errors, sample=objects[part.sample], sampled=sampled, worst=worst
    )


def _by_landmarks(rows: Measure, order: Ints, options: dict[str, Any]) -> MdsFit:
    seed, n = options["seed"], len(rows)
    landmarks = mds(_among(rows, order[:_LANDMARKS]), **options)
    unit = landmarks.coordinates.to_numpy().std()
    anchors = landmarks.coordinates.to_numpy() / unit
    curve = transformation(landmarks.sampled.dissimilarities, landmarks.sampled.disparities)

    def placed(part: slice) -> Floats:
        # Each chunk draws its own landmarks: one draw for all would bend the whole map its way.
        rng = generator(seed + part.start, "placing")
        chosen = rng.permutation(_LANDMARKS)[:_ANCHORS]
        given = rows.between(order[part], order[chosen])
        wanted = np.divide(given if options["level"] == "ratio" else curve(given), unit, dtype=np.float32)
        return place(targets(wanted), anchors[chosen], rng)

    shuffled = np.concatenate(run(placed, chunks(n, _ROWS), "Placing objects")) * unit
    shuffled -= shuffled.mean(axis=0)
    points = np.empty_like(shuffled)
    points[order] = shuffled @ principal_rotation(shuffled)
    objects = order[-_ASSESSED:]
    part = mds(_among(rows, objects), init=points[objects], max_steps=0, **options)
    note = (
        f"The map was built from {_LANDMARKS:,} landmarks and sampled pairs. Its stress is that of {len(objects):,} "
        "objects taken at random."
    )
    search = {name: getattr(landmarks, name) for name in ("converged", "n_starts", "n_repeats")}
    return replace(_spread(part, rows, points, objects), notes=(*rows.notes, note), **search)
