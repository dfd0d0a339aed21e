"""The ideal product."""

from perceptmap.methods.liking.ideal import Ideal
from perceptmap.reporting.contents.measures import Measure
from perceptmap.reporting.contents.sensory.labels import largest_positive, named
from perceptmap.reporting.model import Block, Figure, Listing, Section
from perceptmap.reporting.nouns import JUDGE, JUDGES_OWN, OBJECT
from perceptmap.reporting.parts import points_table
from perceptmap.reporting.phrases import attributes_named, sentence
from perceptmap.reporting.plotting import Bars, Supplement

_MOST_BARS = 14

METHOD = f"The ideal was placed on the map without shaping it, and compared with each {OBJECT} by paired tests."


def findings(ideal: Ideal) -> list[str]:
    """The nearest object, and what it lacks."""
    if (distances := ideal.distances.dropna()).empty:
        return []
    gaps = ideal.clear_gaps.loc[distances.index[0]]
    ends = {word: largest_positive(gaps.index, sign * gaps.to_numpy(), 3) for word, sign in (("more", -1), ("less", 1))}
    needs = [f"{word} on {attributes_named(end)}" for word, end in ends.items() if len(end)]
    lack = f"; the ideal scores {', and '.join(needs)}" if needs else ", and no gap between them is clear"
    return [f"Over all attributes, {named(distances.index[0])} is nearest to the ideal{lack}."]


def supplements(ideal: Ideal | None) -> list[Supplement]:
    """Its mark on the map."""
    placed = None if ideal is None or ideal.coordinates is None else ideal.coordinates.dropna()
    return [] if placed is None or placed.empty else [Supplement("Ideal", placed, "ideal")]


def section(ideal: Ideal, measure: Measure) -> Section:
    """Each object's gaps."""
    order = ideal.distances.index
    note = f"Each {OBJECT} less the same {JUDGES_OWN} ideal, the nearest {OBJECT} first."
    blocks: list[Block] = [
        *findings(ideal),
        *_nearest(ideal, measure),
        Listing(
            "ideal_gaps",
            "Gaps to the ideal",
            ideal.gaps.loc[order].T,
            note,
            formats=measure.difference,
            marks=ideal.clear_gaps.loc[order].T,
        ),
        Listing(
            "ideal",
            "The ideal",
            ideal.profile.sort_values(ascending=False).to_frame(),
            formats=measure.level,
            technical=True,
        ),
    ]
    if ideal.coordinates is not None:
        blocks.append(points_table("ideal_coordinates", "The ideal's place", ideal.coordinates.rename_axis("point")))
    return Section("The ideal", blocks, footnote=f"Base: {JUDGE.counted(ideal.n_judges)} who described an ideal.")


def _nearest(ideal: Ideal, measure: Measure) -> list[Figure]:
    """The largest gaps of the object that has the least way to go."""
    if (distances := ideal.distances.dropna()).empty:
        return []
    gaps, clear = ideal.gaps.loc[distances.index[0]].dropna(), ideal.clear_gaps.loc[distances.index[0]]
    drawn = gaps[gaps.abs().nlargest(_MOST_BARS).index].sort_values(ascending=False)
    weak = drawn.index[clear[drawn.index].fillna(0) == 0].tolist()
    bars = Bars(drawn.to_frame("gap"), "Above or below the ideal", measure.level == "percent", weak)
    note = "Pale bars are within sampling error. " if weak else ""
    if len(drawn) < len(gaps):
        note += f"These are the largest {len(drawn)} of {len(gaps)} gaps."
    title = sentence(f"{named(distances.index[0])} is nearest to the ideal, and these are its gaps")
    return [Figure("ideal_nearest", title, bars, note.strip(), slide=True)]
