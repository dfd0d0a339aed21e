"""The map that liking is laid on, from whatever describes the objects."""

from dataclasses import dataclass
from os import PathLike
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from perceptmap.base import InputError, Result, counted, quoted
from perceptmap.compute import Floats
from perceptmap.data import Dissimilarities, Panel, Table, TableLike, as_table, canonical_order, coordinate_frame
from perceptmap.methods.mds.analysis import mds
from perceptmap.methods.panel import analyze_panel
from perceptmap.methods.pca.analysis import pca
from perceptmap.methods.statistics.decomposition import varies
from perceptmap.reading import inspect, read_table

Profiles: TypeAlias = str | PathLike[str] | TableLike | Panel | Dissimilarities | Result


@dataclass(frozen=True, eq=False)
class ProductMap:
    """Objects' places, and their attributes if they have any."""

    coordinates: pd.DataFrame
    explained: pd.Series  # by dimension; NaN where the method gives none
    profiles: pd.DataFrame  # objects by the attributes that vary, or no columns
    source: str  # in words
    notes: tuple[str, ...]

    def slopes(self) -> pd.DataFrame:
        """Each attribute's regression on the axes, and its `r2`."""
        points, values = self._centred()
        slopes = np.linalg.lstsq(points, values, rcond=None)[0]
        r2 = ((points @ slopes) ** 2).sum(axis=0) / (values**2).sum(axis=0)
        return coordinate_frame(slopes.T, self.profiles.columns).assign(r2=r2)

    def projection(self) -> pd.DataFrame:
        """How far one more point on each attribute moves an object. Of principal components, their weights."""
        points, values = self._centred()
        spread = values.std(axis=0) if self.source != COVARIANCES else np.ones(values.shape[1])
        weights = np.linalg.lstsq(values / spread, points, rcond=1e-9)[0] / spread[:, None]
        return coordinate_frame(weights, self.profiles.columns)

    def _centred(self) -> tuple[Floats, Floats]:
        order = canonical_order(self.coordinates.index)
        points, values = (frame.to_numpy(float)[order] for frame in (self.coordinates, self.profiles))
        return points - points.mean(axis=0), values - values.mean(axis=0)


CORRELATIONS = "principal components of the standardized attributes"
COVARIANCES = "principal components of the attributes as given"


def read_profiles(profiles: Any, **options: Any) -> Table | Panel | Dissimilarities | Result:
    """A file is read, and so is a DataFrame that still has its labels in a column. `options` are the readers'."""
    if isinstance(profiles, Panel | Dissimilarities | Result):
        return profiles
    if not needs_reading(profiles := with_labels(profiles)):
        return as_table(profiles)
    data = inspect(profiles, **options).apply()
    # A table is read again as one, or its notes would say why it is no panel.
    return data if isinstance(data, Panel | Dissimilarities) else read_table(profiles, **options)


def with_labels(data: Any) -> Any:
    """A DataFrame with the labels that pandas found no heading for as its index, or with two levels as columns."""
    if isinstance(data, pd.Series | pd.DataFrame) and data.index.nlevels == 2:
        return pd.DataFrame(data).rename_axis(["judge", "object"]).rename(columns={0: "liking"}).reset_index()
    if isinstance(data, pd.DataFrame) and list(data.columns[:1]) == ["Unnamed: 0"]:
        return data.set_index("Unnamed: 0").rename_axis("label")
    return data


def needs_reading(data: object) -> bool:
    """A file, or a DataFrame as pandas reads one: its columns are named, and its rows only counted."""
    if isinstance(data, pd.DataFrame):
        counted_rows = data.index.name is None and data.index.equals(pd.RangeIndex(len(data)))
        return counted_rows and not data.empty and not pd.api.types.is_integer_dtype(data.columns)
    return isinstance(data, str | PathLike)


def product_map(
    data: Table | Panel | Dissimilarities | Result, n_dims: int, standardize: bool, seed: int
) -> ProductMap:
    """Principal components of a table, the map of a panel or of a matrix, or a result's own map."""
    if isinstance(data, Table):
        fit = pca(data, n_dims, matrix="correlation" if standardize else "covariance")
        frame = pd.DataFrame(data.numbers(), data.frame.index, data.frame.columns)
        source = CORRELATIONS if standardize else COVARIANCES
        return _mapped(fit.coordinates, fit.explained, frame, n_dims, source, fit.notes)
    if not standardize:
        raise InputError("applies only to a table of objects by attributes. Leave it out.", option="standardize")
    if isinstance(data, Panel) and data.answer_kind.shared_attributes and data.data.shape[1] < n_dims:
        held = quoted(data.data.columns)
        raise InputError(f"The profiles hold only {held}. Give the objects' attributes first, and their liking second.")
    result: Any = data
    source = "the map that was given"
    if isinstance(data, Panel):
        result, source = analyze_panel(data, n_dims=n_dims, segments=1, n_boot=0, seed=seed), "the panel's own map"
    elif isinstance(data, Dissimilarities):
        result, source = mds(data, n_dims, seed=seed), "least-squares scaling of the dissimilarities"
    shown = getattr(result, "overall", result)
    if not isinstance(getattr(shown, "coordinates", None), pd.DataFrame):
        raise InputError(f"A {type(result).__name__} has no map of objects. Give their profiles, a panel or a study.")
    explained, profiles = getattr(shown, "explained", None), getattr(shown, "profiles", None)
    return _mapped(shown.coordinates, explained, profiles, n_dims, source, getattr(result, "notes", ()))


def _mapped(
    coordinates: pd.DataFrame, explained: object, profiles: object, n_dims: int, source: str, notes: tuple[str, ...]
) -> ProductMap:
    if coordinates.shape[1] < n_dims:
        had = counted(coordinates.shape[1], "dimension")
        raise InputError(f"is {n_dims}, but the map has only {had}.", option="n_dims")
    points = coordinates.iloc[:, :n_dims].dropna()
    points = coordinate_frame(points.to_numpy(float), points.index.rename("object"))
    shares = explained.to_numpy(float)[:n_dims] if isinstance(explained, pd.Series) else np.nan
    frame = (profiles if isinstance(profiles, pd.DataFrame) else pd.DataFrame()).reindex(points.index).dropna(axis=1)
    frame = frame.loc[:, varies(frame.to_numpy(float))].astype(float).rename_axis(columns="attribute")
    return ProductMap(points, pd.Series(shares, points.columns, float, "share"), frame, source, notes)
