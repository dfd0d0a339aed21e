"""Generalized Procrustes analysis (Gower 1975)."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from perceptmap.base import InputError, Result, quoted
from perceptmap.compute import DEFAULT_SEED, Floats, generator, run
from perceptmap.data import Panel, check_count, coordinate_frame, dimension_names, spelled_like
from perceptmap.data.kinds import FREE_SORTING, PAIRWISE

from .inputs import as_map
from .orientation import principal_rotation
from .stack import Consensus, Stack, centred, consensus, rv_coefficients, stacked

Configurations = Panel | Mapping[Hashable, pd.DataFrame] | Sequence[pd.DataFrame] | ArrayLike


@dataclass(frozen=True, eq=False, repr=False)
class GpaFit(Result):
    """Maps moved to match their own mean.

    Attributes
    ----------
    coordinates
        The consensus, on its principal axes.
    aligned
        Each judge's moved map, indexed by judge and object.
    residual_share
        The sum of squares about the consensus, as a share of the total.
    judges
        By judge: `residual_share` (these add to 1), `rv` with the consensus, and `scale` factor.
    residual_by_object
        Shares that add to 1.
    """

    coordinates: pd.DataFrame
    aligned: pd.DataFrame
    residual_share: float
    judges: pd.DataFrame
    residual_by_object: pd.Series
    settings: Mapping[str, object]
    notes: tuple[str, ...]


def gpa(configurations: Configurations, *, scale: bool = True, n_starts: int = 100, seed: int = DEFAULT_SEED) -> GpaFit:
    """The consensus of several maps, after moving, turning, mirroring and (with `scale`) resizing each.

    Parameters
    ----------
    configurations : Panel, array of shape (n_judges, n_objects, n_dims), or list or mapping of DataFrames
        Frames are matched by label. A judge may lack some objects (NaN rows, or no rows).
    scale : bool, default=True
        Let each map be resized.
    n_starts : int, default=100
        The analysis has local minima, so it runs from the pooled map, from random ones, and from near the best.
    seed : int, default=1
        Of the starts.

    Returns
    -------
    GpaFit
        The consensus as `coordinates`, each judge's `aligned` map, and the `residual_share` of the variation.

    Examples
    --------
    >>> import numpy as np
    >>> import perceptmap as pm
    >>> points = np.array([[0, 0], [4, 0], [4, 3], [1, 1]])
    >>> fit = pm.gpa([points, -2 * points, points[:, ::-1] + 5])
    >>> round(fit.residual_share, 6)
    0.0
    """
    check_count("n_starts", n_starts, 1)
    given = _as_panel(configurations)
    panel = given.canonical()
    maps = panel.cube()
    maps[np.isnan(maps).any(axis=2)] = np.nan
    sizes = np.nansum(centred(maps) ** 2, axis=(1, 2))
    usable = sizes > 1e-24 * np.nansum(maps**2, axis=(1, 2))
    notes: tuple[str, ...] = ()
    if not usable.all():
        notes = (f"Left out, having all points in one place: {quoted(panel.judges[~usable], 50)}.",)
    if usable.sum() < 2:
        raise InputError(" ".join(("Generalized Procrustes analysis needs the maps of two judges or more.", *notes)))
    panel.check_linked(~np.isnan(maps[usable, :, 0]))
    unit = np.sqrt(sizes[usable].mean())
    stack = stacked(maps[usable] / unit, None if panel.weights is None else panel.weights.to_numpy()[usable])
    best = _search(stack, scale, n_starts, seed)
    settings = {"scale": scale, "n_starts": n_starts, "seed": seed}
    frame = principal_rotation(best.points) * unit
    fit = labelled(best, frame, stack.weights, panel.judges[usable], panel.objects, settings, given.notes + notes)
    return in_order_of(given, fit)


def _search(stack: Stack, scale: bool, n_starts: int, seed: int) -> Consensus:
    shape = stack.maps.shape[:2]
    noise = generator(seed, "gpa").normal(size=(n_starts - 1, *shape)) / np.sqrt(np.prod(shape))
    best = consensus(stack, shape[1], scale=scale)
    for round_, draws in enumerate(np.array_split(noise, 3)):
        starts = draws if round_ == 0 else best.points + 0.4 * np.linalg.norm(best.points) * draws
        for fit in run(lambda start: consensus(stack, shape[1], scale=scale, start=start), list(starts), "Aligning"):
            if fit.residuals.sum() < best.residuals.sum() * (1 - 1e-9) - 1e-20:
                best = fit
    return best


def labelled(
    fit: Consensus,
    frame: Floats,
    weights: Floats,
    judges: pd.Index,
    objects: pd.Index,
    settings: Mapping[str, object],
    notes: tuple[str, ...] = (),
) -> GpaFit:
    """A consensus as a result, its coordinates multiplied by the matrix `frame`."""
    total, n_dims = fit.residuals.sum(), len(frame)
    shares = fit.residuals / total if total > 0 else fit.residuals
    index = pd.MultiIndex.from_product([judges, objects])
    by_judge = {"residual_share": shares.sum(axis=1), "rv": rv_coefficients(fit.aligned, fit.points)}
    return GpaFit(
        coordinates=coordinate_frame(fit.points @ frame, objects),
        aligned=pd.DataFrame((fit.aligned @ frame).reshape(-1, n_dims), index, dimension_names(n_dims)).dropna(),
        residual_share=float(total / (np.nansum(centred(fit.aligned) ** 2, axis=(1, 2)) @ weights)),
        judges=pd.DataFrame(by_judge | {"scale": fit.factors}, judges),
        residual_by_object=pd.Series(shares.sum(axis=0), objects, name="residual_share"),
        settings=settings,
        notes=notes,
    )


def in_order_of(panel: Panel, fit: GpaFit) -> GpaFit:
    """The fit with its judges and objects in the panel's own order."""
    judges = panel.judges[panel.judges.isin(fit.judges.index)]
    return replace(
        fit,
        coordinates=fit.coordinates.reindex(panel.objects),
        aligned=fit.aligned.reindex(pd.MultiIndex.from_product([judges, panel.objects])).dropna(),
        judges=fit.judges.reindex(judges),
        residual_by_object=fit.residual_by_object.reindex(panel.objects),
    )


def _as_panel(configurations: Configurations) -> Panel:
    if isinstance(configurations, Panel):
        if configurations.answer_kind in (PAIRWISE, FREE_SORTING):
            raise InputError(f"A panel of {configurations.kind} has no maps to align yet. Use analyze_panel.")
        return configurations
    if not isinstance(configurations, Mapping | list | tuple) or not len(configurations):
        panel = Panel.from_array(np.asarray(configurations), "coordinates")
        as_map(panel.cube()[0])
        return panel
    named = configurations.items() if isinstance(configurations, Mapping) else enumerate(configurations)
    frames = {judge: as_map(points).frame for judge, points in named}
    n_dims = max(frame.shape[1] for frame in frames.values())
    objects = next(iter(frames.values())).index
    for judge, frame in frames.items():
        if not frame.index.equals(objects):
            frame = frame.set_axis(spelled_like(frame.index, objects))
            objects = objects.union(frame.index, sort=False)
        frames[judge] = frame.set_axis(range(frame.shape[1]), axis=1).reindex(columns=range(n_dims), fill_value=0.0)
    return Panel("coordinates", pd.concat(frames))
