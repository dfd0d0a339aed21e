"""A panel study's methods, as a paragraph to cite."""

from perceptmap.base import listed
from perceptmap.methods.panel import PanelStudy
from perceptmap.methods.statistics.means import is_monadic
from perceptmap.reporting.contents import tracking
from perceptmap.reporting.nouns import JUDGE, JUDGES_OWN, OBJECT, with_slots

from . import sensory


def methods_paragraph(study: PanelStudy, mapped: bool = True) -> str:
    """Exclusions, the model, segments, regions, tests, what was read beside the map, and the seed."""
    judges, objects = JUDGE.counted(len(study.roster)), OBJECT.counted(len(study.overall.coordinates))
    weighted = ", with survey weights" if study.panel.weights is not None else ""
    sentences = [
        f"The judgements of {judges} on {objects} were analysed{weighted}.",
        _exclusions(study),
        with_slots(study.method) if mapped else _means(study),
        (
            f"Named groups were compared by a permutation test on the {JUDGES_OWN} departures from the panel."
            if study.groups
            else ""
        ),
        *sensory.methods(study.readings),
        tracking.method(study.tracking) if study.tracking else "",
        f"The random seed was {study.settings['seed']}.",
    ]
    return " ".join(filter(None, sentences))


def _means(study: PanelStudy) -> str:
    if is_monadic(counts := study.roster["objects"].to_numpy()) or counts.min() == len(study.overall.bases):
        return ""
    return (
        f"Not every {JUDGE} scored every {OBJECT}, so the means are least-squares means, with a level for each {JUDGE}."
    )


def _exclusions(study: PanelStudy) -> str:
    reasons = study.roster["set_aside"][study.membership.isna()].value_counts()
    if reasons.empty:
        return f"No {JUDGE} was set aside."
    return "Set aside were " + listed(f"{JUDGE.counted(count)} who {why}" for why, count in reasons.items()) + "."
