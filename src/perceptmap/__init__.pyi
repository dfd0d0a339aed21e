from .alignment import gpa, procrustes
from .base import InputError
from .base.progress import Cancelled
from .clustering import adclus, cluster, describe_clusters, discriminant, validate_clusters
from .data import Dissimilarities, Panel, Table
from .explaining import constrained_mds, constrained_ordination, dispersion_test, fit_metadata, mantel, permanova
from .factoring import correspondence, fit_vectors, pca, polynomial_factors
from .panel import analyze_panel, compare, track
from .preference import preference_map
from .proximity import dissimilarities, from_similarities
from .reading import Plan, inspect, read_dissimilarities, read_metadata, read_panel, read_similarities, read_table
from .reading.readers import questions
from .running import Study, run
from .scaling.asymmetric import asymmetric_mds
from .scaling.classical import classical_mds
from .scaling.indscal import indscal
from .scaling.mds import mds
from .scaling.nonmetric_factoring import nonmetric_factoring
from .scaling.profiles import mds_from_profiles
from .scaling.robust import robust_mds
from .scaling.unfolding import unfold, vector_model
from .sensory import among_aware
from .storage import load

__all__ = [
    "Cancelled",
    "Dissimilarities",
    "InputError",
    "Panel",
    "Plan",
    "Study",
    "Table",
    "adclus",
    "among_aware",
    "analyze_panel",
    "asymmetric_mds",
    "classical_mds",
    "cluster",
    "compare",
    "constrained_mds",
    "constrained_ordination",
    "correspondence",
    "describe_clusters",
    "discriminant",
    "dispersion_test",
    "dissimilarities",
    "fit_metadata",
    "fit_vectors",
    "from_similarities",
    "gpa",
    "indscal",
    "inspect",
    "load",
    "mantel",
    "mds",
    "mds_from_profiles",
    "nonmetric_factoring",
    "pca",
    "permanova",
    "polynomial_factors",
    "preference_map",
    "procrustes",
    "questions",
    "read_dissimilarities",
    "read_metadata",
    "read_panel",
    "read_similarities",
    "read_table",
    "robust_mds",
    "run",
    "track",
    "unfold",
    "validate_clusters",
    "vector_model",
]
