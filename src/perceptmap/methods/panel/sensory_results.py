"""The sensory results beside the map: attribute tests, panel performance, liking and free comments."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from perceptmap.base import Record
from perceptmap.compute import DEFAULT_SEED
from perceptmap.data import Panel
from perceptmap.data.kinds import RATINGS
from perceptmap.methods.liking.analysis import Liking, Parts, analyze_liking
from perceptmap.methods.liking.ideal import Ideal, ideal_product
from perceptmap.methods.liking.just_about_right import joined, scale_shares, sided_scales
from perceptmap.methods.sensory.anova import TwoWayAnova
from perceptmap.methods.sensory.assessor_model import mixed_assessor_tests
from perceptmap.methods.sensory.attributes import AttributeTable, attribute_table, tables_by
from perceptmap.methods.sensory.backgrounds import parts_of, segment_backgrounds
from perceptmap.methods.sensory.factors import FactorTests, factor_tests
from perceptmap.methods.sensory.performance import Performance, panel_performance
from perceptmap.methods.sensory.scores import scores_of
from perceptmap.methods.sensory.subgroups import SubgroupTable, subgroup_table
from perceptmap.methods.sensory.words import Words, place_words
from perceptmap.reading.vocabulary import LIKING, matches

SEGMENT = "segment of the map"  # as a variable, beside those that the user named


@dataclass(frozen=True, eq=False)
class SensoryResults(Record):
    """Each is None, or empty, where the data do not allow it."""

    attributes: AttributeTable | None = None
    attributes_by: tuple[AttributeTable, ...] = ()
    backgrounds: pd.DataFrame | None = None
    performance: Performance | None = None
    just_about_right: pd.DataFrame | None = None
    liking: Liking | None = None
    ideal: Ideal | None = None
    words: Words | None = None
    factors: FactorTests | None = None
    mixed_assessor: pd.DataFrame | None = None
    subgroups: tuple[SubgroupTable, ...] = ()


def analyze_attributes(
    panel: Panel,
    membership: pd.Series | None = None,
    coordinates: pd.DataFrame | None = None,
    place: Callable[[pd.DataFrame], pd.DataFrame | None] = lambda _: None,
    seed: int = DEFAULT_SEED,
) -> SensoryResults:
    """Whatever the panel's data allow.

    `membership` is each judge's segment, missing for one who was set aside. `coordinates` are the objects' places on
    the map, and `place` puts new profiles there.
    """
    everyone, shared = scores_of(panel), panel.answer_kind.shared_attributes
    labels = pd.Series(1, panel.judges) if membership is None else membership.reindex(panel.judges)
    kept = ~pd.isna(labels.array) & (everyone.weights > 0)
    scores, labels = (everyone, labels) if kept.all() else (everyone.of(kept), labels[kept])
    groups = None if panel.groups is None else panel.groups[kept]
    liking = None if panel.liking is None else scores.holding(panel.liking)
    if is_liking_alone(panel):  # Then one who disagrees has another taste, and no fault.
        liking, shared = scores, False
    parts = _parts(labels, groups)
    scales = mapped_scales = sided_scales(scores, panel.just_about_right, liking)
    if panel.about_right is not None:
        scales = joined(scales, sided_scales(scores.holding(panel.about_right), panel.about_right.columns, liking))

    found: dict[str, Any] = {"backgrounds": segment_backgrounds(labels, groups, scores.weights)}
    if shared:
        found["attributes"] = attribute_table(fit := TwoWayAnova(scores))
        found["attributes_by"] = tuple(table for name, own in parts.items() for table in tables_by(scores, own, name))
        if not fit.monadic and len(panel.just_about_right) < len(scores.attributes):  # Such scales are tastes too.
            whole = fit if kept.all() else TwoWayAnova(everyone)
            found["performance"] = panel_performance(whole, kept, panel.replicates)
            found["mixed_assessor"] = mixed_assessor_tests(fit)
        if panel.ideal is not None:
            found["ideal"] = ideal_product(scores, panel.ideal, place)
    if panel.answer_kind.shared_attributes:
        found["factors"] = factor_tests(panel, scores.judges)
    questions = [scores] if panel.answer_kind.shared_attributes else []
    if liking is not None and liking is not scores:
        name = "Liking" if "Liking" not in scores.attributes else "Liking (overall)"
        questions.append(liking._replace(attributes=pd.Index([name])))
    named = {name: own for name, own in parts.items() if questions and name != SEGMENT and len(own) > 1}
    found["subgroups"] = tuple(subgroup_table(questions, own, name) for name, own in named.items())
    if scales is not None:
        found["just_about_right"] = scale_shares(scales)
    if liking is not None and not np.isnan(liking.values).all():
        found["liking"] = analyze_liking(liking, scores if shared else None, mapped_scales, scales, parts, groups, seed)
    if panel.words is not None and coordinates is not None:
        found["words"] = place_words(scores, panel.words, coordinates)
    return SensoryResults(**found)


def is_liking_alone(panel: Panel) -> bool:
    """Whether the panel's only answer is liking."""
    names = panel.data.columns
    if panel.answer_kind is not RATINGS or len(names) != 1 or panel.liking is not None:
        return False
    return bool(re.search("(?<!dis)liking", str(names[0]), re.IGNORECASE)) or matches(LIKING, str(names[0]))


def _parts(labels: pd.Series, groups: pd.DataFrame | None) -> Parts:
    """The segments and the named groups, where they divide the panel."""
    named = {str(name): parts_of(column) for name, column in (() if groups is None else groups.items())}
    parts = {SEGMENT: parts_of(labels, "Segment ") if len(set(labels.tolist())) > 1 else []} | named
    return {name: own for name, own in parts.items() if own and not own[0][1].all()}
