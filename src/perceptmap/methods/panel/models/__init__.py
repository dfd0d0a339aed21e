"""Panel models. Each fits a map to weighted judges, and all inference is written once over that."""

import numpy as np

from perceptmap.base import InputError, Remedy
from perceptmap.base.choices import PanelModel
from perceptmap.data.kinds import FREE_SORTING
from perceptmap.methods.panel.answers import Answers

from .compromise import Mfa, Statis
from .interface import Model, Options
from .means import CanonicalVariates, Correspondence, PrincipalComponents
from .procrustes import Procrustes, Published

__all__ = ["MODELS", "Model", "Options", "Procrustes", "Published", "chosen_model"]

MODELS: dict[str, type[Model]] = {
    "pca": PrincipalComponents,
    "cva": CanonicalVariates,
    "ca": Correspondence,
    "statis": Statis,
    "mfa": Mfa,
    "procrustes": Procrustes,
}


def chosen_model(model: PanelModel, answers: Answers, options: Options) -> str:
    """The model asked for, if the answers allow it, or the one that repeats best on real panels of their kind."""
    if options.standardize and (model == "ca" or not answers.kind.shared_attributes):
        raise InputError("needs attributes that all judges share, and another model than ca.", option="standardize")
    if options.rotation and not (answers.kind.shared_attributes if model == "auto" else MODELS[model].needs_attributes):
        raise InputError("needs attributes that all judges share, and the model pca, cva or ca.", option="rotation")
    if model == "auto":
        if answers.kind.shared_attributes:
            return "ca" if answers.kind.binary and answers.cube.shape[2] > 2 and not options.standardize else "pca"
        return "procrustes" if answers.kind is FREE_SORTING or np.isnan(answers.distances).mean() > 0.2 else "statis"
    remedy = Remedy("For the model that suits them", model=None)
    if MODELS[model].needs_attributes and not answers.kind.shared_attributes:
        raise InputError(f"{model} needs attributes that all judges share, but these are {answers.kind.name}.", remedy)
    if model == "ca" and np.nanmin(answers.cube) < 0:
        raise InputError("Correspondence analysis needs ticks or amounts, but some answers are negative.", remedy)
    return model
