"""Maps of preference: of liking alone, and of liking on a map of the products."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

import perceptmap as pm
from perceptmap.base import Result
from perceptmap.base.choices import DEFAULT_SEED, By, Conditionality, Prefer, PreferenceModel, UnfoldingLevel
from perceptmap.running.inputs import Attributes, Conditions, Names, Object, PreferenceFile, read_beside
from perceptmap.running.registry import analysis
from perceptmap.running.settings import Dims, Fitting, Reading, Seed, TiesRule

LikedEnd = Annotated[Prefer | None, Field(description="Which values mean liking. Ranks need not say.")]


class ProfilesAndLiking(Reading):
    """What the objects are like, and how much they are liked."""

    profiles: Path
    """Objects by attributes, a panel's answers, or an earlier run's folder."""
    liking: Path
    """Consumers by objects, the reverse, or a row for each score. It may be the panel's file again."""
    object: Object = None
    attributes: Attributes = None
    drop: Names = None
    """Objects or attributes to leave out of the profiles."""
    keep: Names = None
    """Columns or rows of the profiles to use although they would be left out."""
    rename: dict[str, str] = {}
    """A new name in the profiles for an object or attribute, as OLD=NEW."""
    liking_column: str | None = None
    """The column of liking, where each row is a consumer and object."""
    weight: str | None = None
    """The liking file's column of survey weights, or 'none'."""
    where: Conditions = {}
    """Keep only some consumers, as in "age=>=30" or sex=Female."""
    missing: Names = None
    """Labels or numbers that mean no score of liking."""
    sheet: str | int | None = None
    """The workbook's sheet of profiles, by name or number."""
    liking_sheet: str | int | None = None
    """The workbook's sheet of liking."""
    encoding: str | None = None
    """Of text files in an unusual one, such as cp1251."""
    decimal: str | None = None
    """The decimal mark: . or ,"""

    def read(self) -> Any:
        return self.read_profiles(), self.read_liking()

    def read_profiles(self) -> Any:
        """What the objects are like."""
        from perceptmap.methods.liking.prefmap import read_profiles

        own = "object", "attributes", "drop", "keep", "rename", "sheet"
        if self.profiles.is_dir() or self.profiles.suffix == ".json":
            self.refuse("a saved result", *own)
            return pm.load(self.profiles)
        return read_beside(read_profiles, self.profiles, **self._settings(*own))

    def read_liking(self) -> Any:
        """How much they are liked."""
        from perceptmap.methods.liking.prefmap import read_liking

        own = self._settings("weight", "where", "missing", "liking_sheet")
        return read_beside(read_liking, self.liking, self.liking_column, **own)

    def _settings(self, *names: str) -> dict[str, tuple[str, Any]]:
        """Those of one file, and those that hold for both."""
        return {name.removeprefix("liking_"): (name, getattr(self, name)) for name in (*names, "encoding", "decimal")}


@analysis(
    "prefmap",
    reading=ProfilesAndLiking,
    method="Preference map",
    question="Which product would most consumers like?",
    suits=("panel", "table"),
)
class Prefmap(Fitting):
    """Lay consumers' liking on a map of the products: where most would like one, and what a move would gain."""

    n_dims: Dims = 2
    model: PreferenceModel = "auto"
    """Each consumer's model; auto takes a vector or an ideal point by cross-validation."""
    standardize: bool = True
    """Give every attribute of a table the same say in the map."""
    prefer: LikedEnd = None
    objects_in: By | None = None
    """Where the table of liking has the objects, if its labels leave that open."""
    move: dict[str, str] = {}
    """The shares if an object moved: Acme=best, Acme=Bolt or 'Acme=sweet+1,sour-0.5'."""
    n_shuffles: int = 199
    """Shuffles, to show what chance would give."""
    seed: Seed = DEFAULT_SEED

    def fit(self, data: Any) -> Result:
        return pm.preference_map(*data, **self.options())


@analysis("unfold", reading=PreferenceFile, method="Unfolding", question="Who prefers what?", suits=("table",))
class Unfold(Fitting):
    """Map preferences: a row of ranks or ratings for each judge, a column for each object."""

    n_dims: Dims = 2
    prefer: LikedEnd = None
    model: Literal["ideal-point", "vector"] = "ideal-point"
    """Judges as points or directions."""
    level: UnfoldingLevel = "ordinal"
    """With ideal points, what of the answers to keep."""
    conditionality: Conditionality = "row"
    """With ideal points, compare answers within a judge (row) or across all."""
    ties: TiesRule = "primary"
    penalty: float = 0.75
    """With ideal points, the guard against degeneracy, 0 to 1."""
    n_starts: int = 20
    """With ideal points, the starts to try."""
    seed: Seed = DEFAULT_SEED

    def fit(self, data: Any) -> Result:
        if self.model == "vector":
            return pm.vector_model(data, self.n_dims, prefer=self.prefer)
        return pm.unfold(data, **self.options("model"))
