"""From profiles and liking to a preference map."""

from dataclasses import replace
from typing import get_args

import numpy as np
import pandas as pd

from perceptmap.base import InputError, Remedy, counted
from perceptmap.base.choices import By, Prefer, PreferenceModel
from perceptmap.compute import DEFAULT_SEED, Floats, generator, threads
from perceptmap.data import Panel, Table, check_choice, check_count, coordinate_frame, dimension_names
from perceptmap.methods.liking.tastes import Tastes, taste_segments
from perceptmap.methods.statistics.means import ObjectMeans

from .judges import Judges
from .liking import Liking, liking_table, matched_scores, without_liking
from .market import Market
from .matching import objects_in_columns, objects_in_rows
from .models import CANDIDATES, free_terms, term_names
from .moves import Moves
from .places import around, best_place, convex_mixtures, mesh, sides
from .product_map import ProductMap, Profiles, product_map, read_profiles
from .result import PreferenceMap

_STARTS = 400  # places from which the best is sought
_RESAMPLES = 200


def preference_map(
    profiles: Profiles,
    liking: Liking | None = None,
    n_dims: int = 2,
    *,
    model: PreferenceModel = "auto",
    standardize: bool = True,
    prefer: Prefer | None = None,
    objects_in: By | None = None,
    move: Moves | None = None,
    n_shuffles: int = 199,
    seed: int = DEFAULT_SEED,
    n_jobs: int | None = None,
) -> PreferenceMap:
    """Lay each consumer's liking on a map of the products, and find the place that most would like (PREFMAP).

    Parameters
    ----------
    profiles : path, Table, DataFrame or array of shape (n_objects, n_attributes), Panel, or a result with a map
        A table is mapped by principal components, and a panel as `analyze_panel` does. A study keeps its own map.
    liking : path, Table, DataFrame or array of shape (n_judges, n_objects), or Panel, default=None
        Objects may also be in rows, or there may be a row for each judge and object. They are matched to the map by
        label, and cells may be empty. Survey weights are those of the Table or Panel. By default, the panel's liking.
    n_dims : int, default=2
        Dimensions of the map, up to 4.
    model : {"auto", "vector", "circular", "elliptical", "quadratic"}, default="auto"
        "auto" gives each judge a vector or a circular ideal point, whichever better predicts an object left out.
    standardize : bool, default=True
        Give every attribute of a table the same say in the map.
    prefer : {"high", "low"}, default=None
        Which scores mean liking. By default high ones, unless they are ranks.
    objects_in : {"rows", "columns"}, default=None
        Where a table of liking has the objects, if its labels leave that open.
    move : mapping, default=None
        By object, where it might go: see `PreferenceMap.move`. The shares that follow are in the report.
    n_shuffles : int, default=199
        Of the objects' places, to show what chance would give.
    seed : int, default=1
        Of the shuffles, the search and the bootstrap.
    n_jobs : int, default=None
        Threads to use; by default every core.

    Returns
    -------
    PreferenceMap
        The models of the `judges`, the `surface` of liking, the `best` place and its `best_profile`, the shares of the
        `objects`, and each fit beside what `shuffled` data give. `predict` and `move` answer for other places.

    References
    ----------
    Carroll, J. D. (1972). Individual differences and multidimensional scaling. In Shepard, Romney and Nerlove
    (eds), Multidimensional Scaling. Seminar Press.

    Examples
    --------
    >>> import perceptmap as pm
    >>> fit = pm.preference_map("examples/simulated_drink_profiles.csv", "examples/simulated_drink_ranks.csv")
    >>> fit.judges["model"].mode().tolist(), fit.best.loc["All", "nearest"]
    (['ideal point'], 'Juniper')
    >>> bool(fit.move({"Cascade": "best"}).loc["Cascade", "change"] > 0)
    True
    """
    check_choice("model", model, get_args(PreferenceModel))
    check_choice("prefer", prefer, (None, *get_args(Prefer)))
    check_choice("objects_in", objects_in, (None, *get_args(By)))
    check_count("n_dims", n_dims, 1, 4)
    check_count("n_shuffles", n_shuffles, 19, 100_000)
    described, models = read_profiles(profiles), CANDIDATES.get(model, (model,))
    if liking is None:
        panel = getattr(described, "panel", described)
        if not isinstance(panel, Panel) or panel.liking is None:
            raise InputError("must be given, since the profiles hold none.", option="liking")
        liking = panel
    given = liking_table(liking)
    if isinstance(described, Panel) and isinstance(liking, Panel):
        described = without_liking(described, liking)
    if isinstance(described, Table):
        described = objects_in_rows(described, given)
    with threads(n_jobs):
        products = product_map(described, n_dims, standardize, seed)
        coordinates, fewest = products.coordinates, free_terms(models[0], n_dims).shape[1] + 1
        _check_room(coordinates.to_numpy(), fewest, models[0])
        scores = matched_scores(
            objects_in_columns(given, coordinates.index, objects_in), coordinates.index, prefer, fewest
        )
        frame, points = scores.frame, coordinates.loc[scores.frame.columns].to_numpy()
        _check_room(points, fewest, models[0])

        judges = Judges(frame.to_numpy(), scores.weights, points, models)
        market, starts = judges.market(), convex_mixtures(points, _STARTS, generator(seed, "places"))
        tastes = taste_segments(frame, pd.Series(scores.weights, frame.index), seed=seed)
        appeal = _by_object(judges, judges.liking - judges.fits.fitted)
        best = _best_places(judges, _audiences(scores.weights, tastes), starts, appeal, frame.columns)
        place = best[coordinates.columns].to_numpy(float)[0]
        table, ideal_points = judges.table()
        fit = PreferenceMap(
            coordinates=coordinates,
            explained=products.explained,
            arrows=products.slopes(),
            projection=products.projection(),
            judges=table.set_axis(frame.index).iloc[scores.given_order],
            coefficients=pd.DataFrame(market.coefficients, frame.index, term_names(n_dims)).iloc[scores.given_order],
            ideal_points=coordinate_frame(ideal_points, frame.index).iloc[scores.given_order],
            objects=_objects(judges, frame.columns, coordinates, appeal, place),
            surface=_surface(market, mesh(points, place)) if n_dims > 1 else None,
            best=best,
            best_profile=_profile(products, place, _resampled(market, place, points, starts, seed), best["nearest"]),
            shuffled=judges.beside_chance(best["liked"].iloc[0], n_shuffles, seed),
            tastes=tastes and replace(tastes, membership=tastes.membership.iloc[scores.given_order]),
            moves=None,
            settings={
                "n_dims": n_dims,
                "map": products.source,
                "model": model,
                "prefer": scores.prefer,
                "weighted": bool(np.ptp(scores.weights)),
                "n_shuffles": n_shuffles,
                "seed": seed,
            },
            notes=tuple(dict.fromkeys([*products.notes, *scores.notes])),
        )
        return replace(fit, moves=fit.move(move)) if move else fit


def _check_room(points: Floats, fewest: int, model: str) -> None:
    n_dims = points.shape[1]
    remedies = [Remedy("For a simpler model", model="vector")] if model != "vector" else []
    if n_dims > 1:
        remedies.append(Remedy("For a smaller map", n_dims=n_dims - 1))
    if len(points) < fewest:
        raise InputError(
            f"The {model} model in {counted(n_dims, 'dimension')} needs at least {fewest} objects with both a place "
            f"and liking; there are {len(points)}.",
            *remedies,
        )
    if np.linalg.matrix_rank(points - points.mean(axis=0), rtol=1e-6) < n_dims:
        raise InputError(f"The objects that were scored do not spread over {counted(n_dims, 'dimension')}.", *remedies)


def _by_object(judges: Judges, values: Floats) -> Floats:
    """Weighted means over the judges who scored each object."""
    return judges.weights @ (values * judges.seen) / (judges.weights @ judges.seen)


def _audiences(weights: Floats, tastes: Tastes | None) -> dict[str, Floats]:
    """The judges' weights in the whole panel, and in each segment of taste if tastes differ at all."""
    if tastes is None or tastes.structure == "none":
        return {"All": weights}
    members = tastes.membership.fillna(0).to_numpy(int)
    return {"All": weights} | {f"Taste {k}": weights * (members == k) for k in tastes.segments.index}


def _best_places(
    judges: Judges, audiences: dict[str, Floats], starts: Floats, appeal: Floats, objects: pd.Index
) -> pd.DataFrame:
    rows, points = [], judges.points
    for weights in audiences.values():
        market = replace(judges.market(), weights=weights)
        place = best_place(market.liked, points, starts)
        found = {
            "liked": market.liked(place[None])[0],
            "mean": market.mean_liking(place[None], judges.means)[0],
            "nearest": objects[int(np.linalg.norm(points - place, axis=1).argmin())],
            "on_edge": bool(sides(place[None], points)[0] == 0),
            "share": market.shares_at(place, points, appeal)[-1],
        }
        rows.append(dict(zip(dimension_names(len(place)), place)) | found)
    return pd.DataFrame(rows, pd.Index(list(audiences), name="group"))


def _objects(judges: Judges, scored: pd.Index, places: pd.DataFrame, appeal: Floats, best: Floats) -> pd.DataFrame:
    market, weights, everywhere = judges.market(), judges.weights, places.to_numpy()
    rounding = 1e-9 * np.abs(judges.liking).max(axis=1, keepdims=True)
    given = {
        "judges": judges.seen.sum(axis=0),
        "mean": ObjectMeans(judges.scores[..., None], weights).values[:, 0],
        "liked": _by_object(judges, (judges.liking > rounding) + 0.5 * (np.abs(judges.liking) <= rounding)),
        "first_choices": weights @ (judges.favourites / judges.favourites.sum(axis=1, keepdims=True)) / weights.sum(),
        "appeal": appeal,
        "share": market.shares(judges.points, appeal),
        "share_at_best": market.shares_at(best, judges.points, appeal)[:-1],
    }
    table = pd.DataFrame(given, scored).reindex(places.index)
    return table.assign(
        judges=table["judges"].fillna(0).astype(int),
        mean_on_map=market.mean_liking(everywhere, judges.means),
        liked_on_map=market.liked(everywhere),
        fitted_above_mean=market.fitted_above_mean(everywhere),
    )


def _surface(market: Market, mesh: Floats) -> pd.DataFrame:
    places = mesh.reshape(-1, mesh.shape[2])
    index = pd.MultiIndex.from_product([range(size) for size in mesh.shape[:2]], names=["ring", "spoke"])
    shares = {"liked": market.liked(places), "fitted_above_mean": market.fitted_above_mean(places)}
    return coordinate_frame(places, index).assign(**shares)


def _resampled(market: Market, best: Floats, points: Floats, starts: Floats, seed: int) -> Floats:
    """The best place in each Bayesian bootstrap sample of the judges."""
    draws = generator(seed, "best place").standard_exponential((_RESAMPLES, len(market.weights)))
    places = np.vstack([around(best, points), starts])
    return places[replace(market, weights=draws * market.weights).liked(places).round(9).argmax(axis=1)]


def _profile(products: ProductMap, best: Floats, resampled: Floats, nearest: pd.Series) -> pd.DataFrame:
    """Attributes read off the map, within the range that the objects have."""
    profiles, slopes = products.profiles, products.slopes()
    offsets = np.vstack([best, resampled]) - products.coordinates.mean().to_numpy()
    values = profiles.mean().to_numpy() + offsets @ slopes[products.coordinates.columns].to_numpy().T
    values = values.clip(profiles.min().to_numpy(), profiles.max().to_numpy())
    low, high = np.quantile(values[1:], [0.025, 0.975], axis=0) if values.size else values[:2]
    columns = {
        "value": values[0],
        "low": np.minimum(low, values[0]),
        "high": np.maximum(high, values[0]),
        "nearest": profiles.loc[[nearest.iloc[0]]].iloc[0],
        "average": profiles.mean(),
        "sd": profiles.std(),
        "r2": slopes["r2"],
    }
    return pd.DataFrame(columns, profiles.columns, dtype=float)
