"""MDSvarext's diagnostics of single judges: stress, RV coefficient and scree. They serve any model."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from perceptmap.base import InputError
from perceptmap.compute import generator, threads
from perceptmap.methods.procrustes import GpaFit, best_rotation
from perceptmap.methods.procrustes.generalized import in_order_of, labelled
from perceptmap.methods.procrustes.stack import centred

from .models import Model, Procrustes
from .models.judge_maps import automatic_level, judge_maps
from .preparation import Prepared
from .screen import unusable


@dataclass(frozen=True, eq=False)
class OwnMaps:
    """The table of judges, and the alignment of their own maps."""

    judges: pd.DataFrame
    alignment: GpaFit


def own_maps(prepared: Prepared, model: Model | None, roster: pd.DataFrame, overall: pd.DataFrame) -> OwnMaps:
    """From the study's own model if that has made them."""
    with threads(None):
        if not isinstance(model, Procrustes):
            prepared = _mappable(prepared)
            model = Procrustes(prepared.answers, prepared.answers.weights, prepared.options)
        fit, objects = model.alignment, prepared.panel.objects
    frame = best_rotation(centred(fit.points), np.nan_to_num(overall.loc[objects].to_numpy()))
    frame = np.eye(len(frame)) if prepared.settings["model"] == "procrustes" else frame
    weights = model.weights / model.weights.mean()
    alignment = labelled(fit, frame, weights, prepared.judges, objects, {"scale": model.published})
    own = alignment.judges[["rv", "residual_share"]].assign(fit=model.judge_maps.fits, stress=model.judge_maps.stress)
    judges = roster[["segment", "set_aside", "weight", "objects"]].join(own[["fit", "stress", "rv", "residual_share"]])
    return OwnMaps(judges.fillna({"fit": ""}), in_order_of(prepared.given, alignment))


def scree(prepared: Prepared, max_dims: int) -> pd.DataFrame:
    """Stress by dimensions, with one kind of fit throughout, for up to 200 of the judges."""
    everyone, options = _mappable(prepared).answers, prepared.options
    n_dims, seed, level, ties = options.n_dims, options.seed, options.level, options.ties
    some = everyone.of(generator(seed, "scree").permutation(len(everyone.cube))[:200])
    n_objects, published = int(np.median(some.compared.sum(axis=1))), prepared.settings["preset"] == "paper"
    fit, rows = automatic_level(some, n_objects, n_dims) if level == "auto" else level, {}
    for count in range(1, max(min(max_dims, n_objects - 2), 1) + 1):
        stress = np.nan_to_num(judge_maps(some, count, fit, ties, seed, published=published).stress)
        rows[count] = [stress.mean(), *np.quantile(stress, [0.25, 0.75])]
    return pd.DataFrame(rows, ["stress", "lower_quartile", "upper_quartile"]).T.rename_axis("dimensions")


def _mappable(prepared: Prepared) -> Prepared:
    if (usable := unusable(prepared.answers, True) == "").sum() < 2:
        raise InputError("Fewer than two judges told two objects apart, so there are no judges' maps to align.")
    return prepared.keeping(usable)
