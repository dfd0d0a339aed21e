from .base import InputError, Note, Place, Remedy, Result
from .base.progress import Cancelled
from .data import Dissimilarities, Panel, Table
from .methods.clustering import (
    AdclusFit,
    Clustering,
    ClusterProfiles,
    ClusterValidation,
    Discriminant,
    adclus,
    cluster,
    describe_clusters,
    discriminant,
    validate_clusters,
)
from .methods.correspondence.analysis import CorrespondenceFit, correspondence
from .methods.correspondence.multiple import multiple_correspondence
from .methods.correspondence.multiple_result import MultipleCorrespondenceFit
from .methods.liking.prefmap import PreferenceMap, preference_map
from .methods.liking.unfolding import UnfoldingFit, VectorFit, unfold, vector_model
from .methods.mantel.analysis import MantelTest, mantel
from .methods.mds.analysis import mds
from .methods.mds.asymmetric import AsymmetricFit, asymmetric_mds
from .methods.mds.classical import ClassicalFit, classical_mds
from .methods.mds.indscal import IndscalFit, indscal
from .methods.mds.least_squares.result import MdsFit
from .methods.mds.nonmetric_factoring import nonmetric_factoring
from .methods.mds.profiles import mds_from_profiles
from .methods.mds.robust import RobustFit, robust_mds
from .methods.ordination.constrained import ConstrainedFit, constrained_ordination
from .methods.ordination.constrained_stress import ConstrainedMdsFit, constrained_mds
from .methods.ordination.envfit import MetadataFit, fit_metadata
from .methods.panel import ConsensusMap, PanelStudy, Tracking, analyze_panel, compare, track
from .methods.pca.analysis import PcaFit, pca
from .methods.pca.polynomial import PolynomialFit, polynomial_factors
from .methods.permanova.analysis import Permanova, permanova
from .methods.permanova.dispersion import DispersionTest, dispersion_test
from .methods.planning.serving import ServingDesign, serving_design
from .methods.planning.size import StudySize, study_size
from .methods.procrustes import GpaFit, ProcrustesFit, gpa, procrustes
from .methods.proximity import dissimilarities, from_similarities
from .methods.sensory.awareness import among_aware
from .methods.statistics.property_fitting import fit_vectors
from .reading import Plan, inspect, read_dissimilarities, read_metadata, read_panel, read_similarities, read_table
from .reading.readers import questions
from .running import Outcome, Study, run
from .storage import load

__all__ = [
    "AdclusFit",
    "AsymmetricFit",
    "Cancelled",
    "ClassicalFit",
    "ClusterProfiles",
    "ClusterValidation",
    "Clustering",
    "ConsensusMap",
    "ConstrainedFit",
    "ConstrainedMdsFit",
    "CorrespondenceFit",
    "Discriminant",
    "DispersionTest",
    "Dissimilarities",
    "GpaFit",
    "IndscalFit",
    "InputError",
    "MantelTest",
    "MdsFit",
    "MetadataFit",
    "MultipleCorrespondenceFit",
    "Note",
    "Outcome",
    "Panel",
    "PanelStudy",
    "PcaFit",
    "Permanova",
    "Place",
    "Plan",
    "PolynomialFit",
    "PreferenceMap",
    "ProcrustesFit",
    "Remedy",
    "Result",
    "RobustFit",
    "ServingDesign",
    "Study",
    "StudySize",
    "Table",
    "Tracking",
    "UnfoldingFit",
    "VectorFit",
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
    "multiple_correspondence",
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
    "serving_design",
    "study_size",
    "track",
    "unfold",
    "validate_clusters",
    "vector_model",
]
