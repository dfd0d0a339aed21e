"""The default seed, and the words that options take. Methods check against these, and fronts offer them."""

from typing import Literal

DEFAULT_SEED = 1

# Reading
DATA_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".sav", ".zsav", ".npy", ".dist", ".shared")
Expected = Literal["panel", "table", "preferences", "dissimilarities", "similarities", "dissimilarities or table"]
Layout = Literal["long", "respondents", "objects", "pairs", "matrices"]
GridSide = Literal["blocks", "rows"]
PanelKind = Literal["ratings", "checks", "free-choice", "dissimilarities", "coordinates", "sorting"]

# Panels
PanelModel = Literal["auto", "pca", "cva", "ca", "statis", "mfa", "procrustes"]
Preset = Literal["calibrated", "paper"]
JudgeLevel = Literal["auto", "ordinal", "interval", "ratio", "classical", "robust"]

# Scaling
Level = Literal["ratio", "interval", "spline", "ordinal"]
Ties = Literal["primary", "secondary"]
Loss = Literal["stress", "sstress"]
Constant = Literal["cailliez", "lingoes"]
RobustMethod = Literal["mixture", "median", "trim30", "trim40", "huber", "tukey"]

# Preferences
Prefer = Literal["low", "high"]
UnfoldingLevel = Literal["ordinal", "interval", "ratio"]
Conditionality = Literal["row", "unconditional"]
PreferenceModel = Literal["auto", "vector", "circular", "elliptical", "quadratic"]

# Components
Association = Literal["correlation", "covariance", "cross-products"]
Rotation = Literal["varimax", "promax", "oblimin"]
MapRotation = Literal["varimax"]  # An oblique one would change the distances.
Side = Literal["variables", "objects"]

# Groups, tests and constraints
TermOrder = Literal["terms", "margin"]
Centre = Literal["median", "centroid"]
Correlation = Literal["pearson", "spearman"]
Alternative = Literal["greater", "less", "two-sided"]
Ordination = Literal["dbrda", "rda", "cca"]
Outline = Literal["confidence", "spread", "none"]

# Clusters
By = Literal["rows", "columns"]
Reduction = Literal["components", "mds", "ordinal-mds"]
ClusterMethod = Literal[
    "howard-harris",
    "howard-harris-components",
    "kmeans",
    "latent-class",
    "ward",
    "average",
    "complete",
    "single",
    "sequential-threshold",
    "parallel-threshold",
    "parallel-partitioning",
    "q-factor",
]
