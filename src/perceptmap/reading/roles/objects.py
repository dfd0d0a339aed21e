"""Which objects go on the map. An ideal and "None of these" are answers, but no competitors."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from ...base import InputError, Remedy, quoted
from ...compute import Bools, Floats, Ints
from .. import vocabulary as usual
from ..options import Options, called, is_none
from .entries import Entries
from .labels import dropped, renamed

_IDEAL_KIND = re.compile(r"(?i:(?:my|your) ideal .+)|(?:The )?[Ii]deal [a-z]+")  # Ideal coffee, but not Ideal Standard
_EXCLUSIVE = "it is ticked only where nothing else is, as None of these would be"


def choose_objects(entries: Entries, options: Options) -> Entries:
    """Without "None of these" and the objects and judges that the user dropped, and with the objects' new names."""
    found, objects = entries.sheet.found, entries.objects
    unwanted = dropped(objects, found)
    entries.assign_objects(unwanted, "unused", "dropped on request")
    # Among samples, one that is just called None is more likely the control.
    nobody = np.array(
        [usual.matches(usual.NONE_OF_THESE + f"|{usual.NONE}" * (entries.rows is None), str(name)) for name in objects]
    )
    if (nobody := nobody & ~found.keep.among(objects) & ~unwanted).any():
        entries.assign_objects(nobody, "none", "an answer, but no object")
        found.change(
            f"Left {quoted(objects[nobody])} out of the map.",
            Remedy("To map it", keep=options.plus("keep", *objects[nobody])),
        )
    entries = entries.take(~(unwanted | nobody)[entries.object] & ~entries.people.dropped(found)[entries.judge])
    if not len(entries.judge):
        raise InputError("leaves no answers.", option="drop")
    if (names := renamed(objects, options, found)).is_unique:
        return replace(entries, objects=names)
    merged, names = pd.factorize(names)
    return replace(entries, objects=names, object=merged[entries.object])


def ideal_object(entries: Entries, options: Options) -> Bools:
    """Which object, if any, stands for each judge's ideal."""
    names = [str(name) for name in entries.objects]
    if options.ideal is None:
        is_ideal = np.array([usual.matches(usual.IDEAL, name) or bool(_IDEAL_KIND.fullmatch(name)) for name in names])
    elif not (is_ideal := called(options.ideal, names) & (not is_none(options.ideal))).any() and not is_none(
        options.ideal
    ):
        raise InputError(f"names no object: '{options.ideal}'. There are {quoted(names, 30)}.", option="ideal")
    if is_ideal.any():
        if len(is_ideal) == len(entries.columns):
            entries.assign_objects(is_ideal, "ideal", "describes the ideal")
        text = f"Took {quoted(entries.objects[is_ideal])} as each judge's ideal, which does not shape the map."
        entries.sheet.found.change(text, Remedy("If it is a real object", ideal="none"))
    return is_ideal


def without_none_of_these(entries: Entries) -> tuple[Entries, Bools | None]:
    """Without an attribute such as "None of these"; and, if there is one, the entries in which it is filled."""
    names = entries.block.names
    wanted = entries.sheet.found.keep.among(names)
    nothing = [
        k
        for k, name in enumerate(names)
        if usual.matches(f"{usual.NONE_OF_THESE}|{usual.NONE}", name) and not wanted[k]
    ]
    if not nothing or len(nothing) == len(names):
        return entries, None
    entries.leave_out(nothing, "an answer, but no attribute", role="none")
    filled = np.count_nonzero(entries.block.codes[:, nothing], axis=1) > 0
    return entries.select([k for k in range(len(names)) if k not in nothing]), filled


def without_exclusive_choice(entries: Entries, values: Floats, options: Options) -> tuple[Entries, Floats]:
    """Without a last object or attribute of ticks that behaves as "None of these" does, in any language."""
    ticks, found, last = values == 1, entries.sheet.found, int(entries.object.max())
    names, is_last, size = entries.block.names, entries.object == last, len(entries.people.labels)
    own, others = (
        np.array([np.bincount(entries.judge, t & rows, size) for t in ticks.T]) for rows in (is_last, ~is_last)
    )
    if _only_alone(own > 0, others) and not found.keep.among(entries.objects)[last]:
        entries.assign_objects(np.arange(len(entries.objects)) == last, "none", _EXCLUSIVE)
        name, entries, values = entries.objects[last], entries.take(~is_last), values[~is_last]
    elif _only_alone(ticks[:, -1], ticks[:, :-1].sum(axis=1)) and not found.keep.among(names)[-1]:
        entries.assign([len(names) - 1], "none", _EXCLUSIVE)
        name, entries, values = names[-1], entries.select(list(range(len(names) - 1))), values[:, :-1]
    else:
        return entries, values
    found.change(f"Left '{name}' out of the map: {_EXCLUSIVE}.", Remedy("To map it", keep=options.plus("keep", name)))
    return without_exclusive_choice(entries, values, options)  # "Don't know" may stand before it.


def _only_alone(ticked: Bools, others: Floats | Ints) -> bool:
    """Whether a choice is ticked only where no other is, too often for chance, while the others go together."""
    luck = np.mean(others == 0) ** ticked.sum()
    return bool(luck < 1e-9 and not others[ticked].any() and (others > 1).sum() > (others > 0).sum() / 5)
