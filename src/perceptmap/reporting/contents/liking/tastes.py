"""Segments of taste."""

import numpy as np
import pandas as pd

from perceptmap.base import listed
from perceptmap.methods.liking.tastes import Tastes
from perceptmap.reporting.contents.sensory.labels import named
from perceptmap.reporting.model import Block, Figure, Listing
from perceptmap.reporting.nouns import JUDGE, JUDGES, OBJECT, OBJECTS
from perceptmap.reporting.parts import p_value
from perceptmap.reporting.plotting import Bars

_STABLE, _UNSTABLE = 0.75, 0.6
_ADJUSTED = f"Unless everyone scored all the {OBJECTS}, these are adjusted means, which allow for generous scorers."
_MOST_BARS = 20

METHOD = (
    f"Segments of taste are k-means clusters of each {JUDGE}'s standardized liking. Their stability is the mean "
    f"Jaccard overlap over bootstrap samples of the {JUDGES}. They were tested against scores shuffled within each "
    f"{OBJECT}, and against an evenly filled box on the same principal axes."
)


def findings(tastes: Tastes) -> list[str]:
    """Whether tastes differ, and how."""
    if tastes.structure == "none":
        return [
            f"No pattern was found in who likes what: tastes differ no more than shuffled scores do "
            f"({p_value(tastes.p_shuffled)})."
        ]
    count = len(tastes.segments)
    opening = (
        f"Tastes fall into {count} distinct groups"
        if tastes.structure == "groups"
        else f"Tastes differ, but no gap between them was shown. Cut in {count}"
    )
    sizes = zip(tastes.segments["judges"], tastes.segments["share"], _leanings(tastes))
    return [f"{opening}: " + "; ".join(f"{n:,} {JUDGES} ({share:.0%}) {leaning}" for n, share, leaning in sizes) + "."]


def blocks(tastes: Tastes) -> list[Block]:
    """The segments' liking, their sizes and stability, and the members."""
    means = tastes.means.rename(columns="Taste {}".format).rename_axis(columns=None)
    own = means - means.mean()
    disputed = (own.max(axis=1) - own.min(axis=1)).nlargest(_MOST_BARS).index
    order = (own.iloc[:, 0] - own.iloc[:, 1:].mean(axis=1))[disputed].sort_values(ascending=False).index
    table = tastes.segments.set_axis(means.columns.rename("taste"))
    table = table.assign(
        verdict=[_stability(value) for value in table["stability"]],
        likes_most=[_ends(column)[0] for _, column in means.items()],
        likes_least=[_ends(column)[1] for _, column in means.items()],
    )
    evidence = (
        f"The segments hold {tastes.explained:.0%} of the differences in taste; on shuffled scores they would hold "
        f"{tastes.explained_shuffled:.0%}. "
    ) + {
        "groups": f"The gaps between them are wider than a continuum would leave ({p_value(tastes.p_continuum)}).",
        "continuum": f"Tastes differ more than shuffled scores do ({p_value(tastes.p_shuffled)}), but no gap parts the "
        "segments, so where the line is drawn is a convenience.",
        "none": "They are described for completeness, and should not be acted on.",
    }[tastes.structure]
    note = "Liking above or below each segment's own average."
    if len(means) > _MOST_BARS:
        note += f" These are the {_MOST_BARS} most disputed of {len(means)} {OBJECTS}."
    title = (
        f"Tastes part most over {listed(map(named, disputed[:2]))}" if len(disputed) else "Liking by segment of taste"
    )
    real, how = (
        tastes.structure != "none",
        f"Stability is how much of a segment comes back in a resample of the {JUDGES}.",
    )
    return [
        *findings(tastes),
        evidence,
        Figure(
            "tastes",
            title,
            Bars(own.loc[order], "Liking against the segment's average"),
            note,
            slide=real,
            gist=findings(tastes),
        ),
        Listing("taste_segments", "Segments of taste", table, how, formats={"stability": "percent"}),
        Listing("taste_liking", "Mean liking in each segment of taste", means, _ADJUSTED),
        Listing("taste_membership", "Members of each segment of taste", tastes.membership.to_frame(), shown=False),
    ]


def _leanings(tastes: Tastes) -> list[str]:
    """What sets each segment apart from the others, which need not be its favourite."""
    own = np.ma.masked_invalid(tastes.means.to_numpy())
    own = own - own.mean(axis=0)
    leads = (own[:, k] - own[:, np.arange(own.shape[1]) != k].mean(axis=1) for k in range(own.shape[1]))
    return [
        "lean to {} and away from {}".format(*(named(tastes.means.index[k]) for k in (lead.argmax(), lead.argmin())))
        if lead.count() > 1
        else "have too few scores to describe"
        for lead in leads
    ]


def _ends(scores: pd.Series) -> tuple[str, str]:
    known = scores.dropna()
    return (str(known.idxmax()), str(known.idxmin())) if len(known) > 1 else ("", "")


def _stability(overlap: float) -> str:
    return "Stable" if overlap >= _STABLE else "Unstable" if overlap < _UNSTABLE else "Fairly stable"
