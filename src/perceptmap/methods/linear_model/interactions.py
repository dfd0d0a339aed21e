"""Effects that differ from unit to unit, such as subjects' trends, or whole plots that the formula does not name.

Such an interaction of a random factor with a fixed term is that term's error. Where the objects would let it be told
from the residual, it is pooled with the residual only if its own test shows no hint of it.
"""

from dataclasses import replace

from perceptmap.base import Note

from .design import Design
from .formulas import Term, term_name
from .mixed import MixedModel
from .permutation import normal_p
from .variation import Variation

_POOLING = 0.25  # Winer's level. At 0.05, interactions that were missed would pass for the fixed effect.


def mixed_model(variation: Variation, design: Design, notes: list[str]) -> MixedModel:
    """The model, with each interaction that passes as a further error."""
    for units, varying in _candidates(design):
        term = (*units, *varying)
        wider = replace(design, random=[*design.random, term], found=[*design.found, term]).without_idle_errors()
        if len(wider.random) > len(design.random) and _passes(MixedModel(variation, wider), term):
            design, effect, among = wider, term_name(varying), term_name(units)
            notes.append(Note(f"The effect of '{effect}' may vary with '{among}', and was tested against that."))
    if design.strata and design.random == [design.strata] and design.is_one_term_within(design.strata):
        design = replace(design, random=())  # Its shuffles are exact as they stand, and its table is adonis2's.
    return MixedModel(variation, design)


def _passes(model: MixedModel, term: Term) -> bool:
    """By normal theory, since shuffling a column for each unit would take far longer than the tests themselves."""
    before = model.design.others([term])
    if model.design.errors(term):
        return all(normal_p(comparison) <= _POOLING for comparison in model.comparisons([term], before))
    return normal_p(model.removing(before), model.held(before, [term])) <= _POOLING


def _candidates(design: Design) -> list[tuple[Term, Term]]:
    """Units, with the part of a fixed term that varies within them: groups, or one straight line. The finest first."""
    pairs = []
    for units in design.random:
        for term in design.fixed:
            varying = tuple(name for name in term if not design.is_within(units, (name,)))
            straight = len(varying) == 1 and varying[0] not in design.degrees
            if varying and not design.quantities(units) and (straight or not design.quantities(varying)):
                pairs.append((units, varying))
    return sorted(dict.fromkeys(pairs), key=lambda pair: -design.n_cells((*pair[0], *pair[1])))
