from .base import InputError
from .base.progress import Cancelled
from .data import Dissimilarities, Panel, Table
from .methods.clustering import adclus, cluster, describe_clusters, discriminant, validate_clusters
from .methods.correspondence.analysis import correspondence
from .methods.liking.prefmap import preference_map
from .methods.liking.unfolding import unfold, vector_model
from .methods.mantel.analysis import mantel
from .methods.mds.analysis import mds
from .methods.mds.asymmetric import asymmetric_mds
from .methods.mds.classical import classical_mds
from .methods.mds.indscal import indscal
from .methods.mds.nonmetric_factoring import nonmetric_factoring
from .methods.mds.profiles import mds_from_profiles
from .methods.mds.robust import robust_mds
from .methods.ordination.constrained import constrained_ordination
from .methods.ordination.constrained_stress import constrained_mds
from .methods.ordination.envfit import fit_metadata
from .methods.panel import analyze_panel, compare, track
from .methods.pca.analysis import pca
from .methods.pca.polynomial import polynomial_factors
from .methods.permanova.analysis import permanova
from .methods.permanova.dispersion import dispersion_test
from .methods.procrustes import gpa, procrustes
from .methods.proximity import dissimilarities, from_similarities
from .methods.sensory.awareness import among_aware
from .methods.statistics.property_fitting import fit_vectors
from .reading import Plan, inspect, read_dissimilarities, read_metadata, read_panel, read_similarities, read_table
from .reading.readers import questions
from .running import Study, run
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
