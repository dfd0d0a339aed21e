"""An analysis's settings repeat the defaults of its function, and must agree with them."""

import inspect

import pytest

import perceptmap as pm
from perceptmap.running import ANALYSES

FUNCTIONS = {
    "panel": pm.analyze_panel,
    "track": pm.track,
    "compare": pm.compare,
    "indscal": pm.indscal,
    "mds": pm.mds,
    "robust": pm.robust_mds,
    "asymmetric": pm.asymmetric_mds,
    "pca": pm.pca,
    "ca": pm.correspondence,
    "polynomial": pm.polynomial_factors,
    "cluster": pm.cluster,
    "adclus": pm.adclus,
    "prefmap": pm.preference_map,
    "unfold": pm.unfold,
    "permanova": pm.permanova,
    "dispersion": pm.dispersion_test,
    "mantel": pm.mantel,
    "constrained": pm.constrained_ordination,
    "study-size": pm.study_size,
    "serving-design": pm.serving_design,
}


def test_every_analysis_that_has_a_function_is_checked():
    assert ANALYSES.keys() - FUNCTIONS.keys() == {"report", "simulate robust"}


@pytest.mark.parametrize("command", FUNCTIONS)
def test_a_command_has_the_defaults_of_its_function(command):
    parameters, fields = inspect.signature(FUNCTIONS[command]).parameters, ANALYSES[command].fitting.model_fields
    shared = [name for name in fields if name in parameters and not fields[name].is_required()]
    assert shared
    assert {name: fields[name].default or None for name in shared} == {
        name: parameters[name].default or None for name in shared
    }
