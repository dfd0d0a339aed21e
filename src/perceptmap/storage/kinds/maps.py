"""Maps of dissimilarities and of tables, and their alignment."""

from collections.abc import Mapping

from pandas import DataFrame, Series

from perceptmap.methods.correspondence.analysis import CorrespondenceFit
from perceptmap.methods.correspondence.multiple_result import MultipleCorrespondenceFit
from perceptmap.methods.mds.asymmetric import AsymmetricFit
from perceptmap.methods.mds.classical import ClassicalFit
from perceptmap.methods.mds.indscal import IndscalFit
from perceptmap.methods.mds.least_squares.result import MdsDiagnostics, MdsFit
from perceptmap.methods.mds.robust import RobustFit
from perceptmap.methods.pca.analysis import PcaFit
from perceptmap.methods.pca.polynomial import PolynomialFit
from perceptmap.methods.procrustes import GpaFit, ProcrustesFit
from perceptmap.simulation.robust_study import RobustStudy
from perceptmap.storage import arrays
from perceptmap.storage.schema import RUN, SEARCH, Field, Kind, each

KINDS = {
    "procrustes": Kind(
        ProcrustesFit,
        each(DataFrame, "coordinates target")
        | each(float, "scale sum_of_squares disparity p")
        | {
            "rotation": arrays.matrix(),
            "translation": arrays.vector("shift"),
            "residuals": Series,
            "settings": Mapping,
        },
        {"scale": bool},
    ),
    "gpa": Kind(
        GpaFit,
        each(DataFrame, "coordinates aligned judges") | {"residual_share": float, "residual_by_object": Series} | RUN,
        {"scale": bool},
    ),
    "mds": Kind(
        MdsFit,
        {
            "coordinates": DataFrame,
            "object_errors": arrays.by_object("mean_squared_residual"),
            "sample": arrays.objects(),
            "pairs": arrays.fitted_pairs("sampled"),
            "worst_pairs": arrays.fitted_pairs("worst"),
            "vectors": DataFrame | None,
            "suspects": Field(DataFrame, cached=True),
            "diagnostics": Field(MdsDiagnostics, cached=True),
        }
        | SEARCH
        | RUN,
        each(str, "level ties weights loss") | each(int, "n_dims seed"),
    ),
    "mds_diagnostics": Kind(
        MdsDiagnostics, each(float, "sstress chance_p stability") | each(Series | None, "scree shuffled_stress shifts")
    ),
    "classical_mds": Kind(
        ClassicalFit,
        {"coordinates": DataFrame, "eigenvalues": Series, "mean_squares": arrays.by_object("mean_square")}
        | each(float, "lowest_eigenvalue constant")
        | {"total": Field(float, cached=True, required=True)}
        | RUN,
        {"constant": str | None, "eigenvalues": str},
    ),
    "asymmetric_mds": Kind(
        AsymmetricFit,
        {"symmetric": MdsFit, "drift": DataFrame, "gains": Series, "pairs": DataFrame}
        | each(float, "asymmetric_share ranked_share")
        | RUN,
        {"level": str, "seed": int},
    ),
    "indscal": Kind(
        IndscalFit,
        each(DataFrame, "coordinates weights") | {"stress_per_judge": Series} | SEARCH | RUN,
        {"level": str, "seed": int},
    ),
    "robust_mds": Kind(
        RobustFit,
        each(DataFrame, "coordinates outliers objects least_squares")
        | each(float, "constant noise stress gain")
        | each(bool, "trusted lacks_dimension converged")
        | {"n_outliers": int}
        | RUN,
        {"method": str, "weighted": bool, "seed": int},
    ),
    "robust_study": Kind(
        RobustStudy, each(DataFrame, "scores means layout_tests") | {"settings": Mapping}, {"replicates": int}
    ),
    "pca": Kind(
        PcaFit,
        each(DataFrame, "coordinates loadings weights variables component_correlations")
        | {"eigenvalues": Series, "extremes": Series | None}
        | RUN,
        {"n_dims": int, "matrix": str, "rotation": str | None, "kaiser": bool},
    ),
    "polynomial_factors": Kind(
        PolynomialFit,
        each(DataFrame, "coordinates coefficients validation components curve")
        | {"communalities": Series, "r2": float, "linear_r2": float}
        | RUN,
        {"degree": int, "validated": bool, "standardize": bool},
    ),
    "correspondence": Kind(
        CorrespondenceFit,
        each(DataFrame, "coordinates column_coordinates rows columns")
        | each(float, "total_inertia chi_square p")
        | {"inertias": Series, "residuals": DataFrame | None, "degrees_of_freedom": int}
        | RUN,
    ),
    "multiple_correspondence": Kind(
        MultipleCorrespondenceFit,
        each(DataFrame, "coordinates category_coordinates correlations rows categories variables")
        | each(DataFrame, "squared_correlations contributions")
        | {"inertias": Series, "adjusted_shares": Series | None, "independence_p": float}
        | RUN,
        {"base": int, "gaps_as_category": bool},
    ),
}
