"""The result of external preference mapping."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from perceptmap.base import InputError, Result
from perceptmap.data import TableLike, as_table
from perceptmap.methods.liking.tastes import Tastes

from .market import Market
from .moves import Moves, destinations
from .places import sides


@dataclass(frozen=True, eq=False, repr=False)
class PreferenceMap(Result):
    """Each judge's liking on a map of the objects. To like an object is to score it above one's own mean.

    Attributes
    ----------
    coordinates : DataFrame of objects by dimensions
    explained : Series by dimension
        Each axis's share of the differences between the profiles. NaN if the map does not say.
    arrows, projection : DataFrame by attribute
        Each attribute's slopes on the axes with their `r2`; and how far one more point of it moves an object.
    judges : DataFrame by judge
        `model` ("vector", "ideal point", "anti-ideal point" or "saddle"), `weight`, `answers`, `mean`, `r2`,
        `r2_validated` (of objects left out; below 0 the judge's mean predicts better), `scatter` (the root mean square
        error of those), `vector_p` (the F test of the vector model) and `favourite_recovered`.
    coefficients, ideal_points : DataFrame by judge
        Liking less the judge's mean, as a quadratic in the coordinates; and where that is level, NaN for a vector.
    objects : DataFrame by object
        As given: `judges`, `mean`, `liked`, `first_choices`. As modelled: `mean_on_map`, `liked_on_map`,
        `fitted_above_mean` (the textbook count, which ignores scatter), `appeal` (mean liking that the place does not
        explain), `share` of preference, and `share_at_best` if it alone moved to the best place.
    surface : DataFrame or None
        The contours: places by ring and spoke, with `liked` and `fitted_above_mean`. None in one dimension.
    best : DataFrame
        For "All" and each segment of taste: the place among the objects that most would like, its `liked` and `mean`,
        the `nearest` object, whether it is `on_edge`, and the `share` of preference of a new object there.
    best_profile : DataFrame by attribute
        The `value` at the best place, its 95% interval (`low`, `high`), that of the `nearest` object, the objects'
        `average` and `sd`, and the `r2` with which the map shows the attribute.
    shuffled : DataFrame by measure of fit
        `observed`, its mean when the objects' places are `shuffled`, and `p`.
    tastes : Tastes or None
        The segments of taste.
    moves : DataFrame or None
        What the method `move` gives for the option `move`.
    """

    coordinates: pd.DataFrame
    explained: pd.Series
    arrows: pd.DataFrame
    projection: pd.DataFrame
    judges: pd.DataFrame
    coefficients: pd.DataFrame
    ideal_points: pd.DataFrame
    objects: pd.DataFrame
    surface: pd.DataFrame | None
    best: pd.DataFrame
    best_profile: pd.DataFrame
    shuffled: pd.DataFrame
    tastes: Tastes | None
    moves: pd.DataFrame | None
    settings: Mapping[str, object]
    notes: tuple[str, ...]

    def predict(self, places: TableLike) -> pd.DataFrame:
        """What is expected of new objects.

        Parameters
        ----------
        places : DataFrame or array of shape (n_places, n_dims)
            On the axes of `coordinates`.

        Returns
        -------
        DataFrame
            By place: `liked`, `fitted_above_mean`, `mean`, and whether it is `extrapolated` beyond the scored objects.
        """
        table, market, axes = as_table(places), self._market(), self.coordinates.columns
        if set(axes) <= set(table.frame.columns):
            table = as_table(table.frame[axes])
        if (points := table.numbers()).shape[1] != len(axes):
            raise InputError(f"A place needs {len(axes)} coordinates; got {points.shape[1]}.")
        scored = self.coordinates[self.objects["judges"] > 0].to_numpy()
        columns = {
            "liked": market.liked(points),
            "fitted_above_mean": market.fitted_above_mean(points),
            "mean": market.mean_liking(points, self.judges["mean"]),
            "extrapolated": sides(points, scored) > 0,
        }
        return pd.DataFrame(columns, table.frame.index)

    def move(self, moves: Moves) -> pd.DataFrame:
        """The shares of preference if some objects moved. Each keeps the appeal that its place does not explain.

        Parameters
        ----------
        moves : mapping
            By object, where it goes: "best", another object, a place, or changes of its attributes, as
            `{"sweet": 1, "sour": -0.5}` or "sweet+1, sour-0.5". An object that no one scored enters the market.

        Returns
        -------
        DataFrame
            By object: its place, whether it `moved` and was `extrapolated`, `share_before`, `share` and `change`.
        """
        best = self.best[self.coordinates.columns].to_numpy(float)[0]
        moved = destinations(moves, self.coordinates, best, self.projection)
        places, scored = self.coordinates.copy(), self.objects["judges"] > 0
        places.loc[moved.index] = moved
        places = places[scored | places.index.isin(moved.index)]
        now, among = self.objects.loc[places.index].fillna(0), self.coordinates[scored].to_numpy()
        shares = self._market().shares(places.to_numpy(), now["appeal"].to_numpy())
        return places.assign(
            moved=places.index.isin(moved.index),
            extrapolated=sides(places.to_numpy(), among) > 0,
            share_before=now["share"],
            share=shares,
            change=shares - now["share"],
        )

    def _market(self) -> Market:
        return Market(self.coefficients.to_numpy(), self.judges["scatter"].to_numpy(), self.judges["weight"].to_numpy())
