"""The report of a serving design."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from perceptmap.base import counted, listed
from perceptmap.methods.planning.serving import ServingDesign
from perceptmap.reporting.model import Listing, Report, Section, describe
from perceptmap.reporting.nouns import JUDGE, JUDGES, OBJECT, OBJECTS
from perceptmap.reporting.parts import method_section


@describe.register
def _(design: ServingDesign) -> Report:
    (n_judges, per_judge), count = design.orders.shape, len(design.objects)
    share = "all" if per_judge == count else f"{per_judge} of"
    footnote = f"{JUDGE.counted(n_judges)}, each with {share} {OBJECT.counted(count)}."
    first = f"{JUDGE.title()} 1 gets {listed(design.orders.iloc[0], 12)}. All the orders are in serving_design.csv."
    return Report("Serving design", [*_findings(design), first], footnote, _sections(design))


def _findings(design: ServingDesign) -> Iterator[str]:
    (n_judges, per_judge), count = design.orders.shape, len(design.objects)
    others, together = ~np.eye(count, dtype=bool), design.concurrences.to_numpy()
    served = f"Each {OBJECT} is served {_times(np.diag(together))}"
    if per_judge == 1:
        yield f"{served}."
        return
    positions, follows = design.positions.to_numpy(), design.carry_overs.to_numpy()[others]
    yield f"{served}, and {_times(positions)} in each position."
    yield f"Each {OBJECT} comes straight after each other one {_times(follows)}."
    if per_judge < count:
        yield (
            f"Each pair goes to the same {JUDGE} {_times(together[others])}. Differences are {design.efficiency:.0%} "
            f"as precise as from as many servings to {JUDGES} who get every {OBJECT}."
        )
    if not (np.ptp(positions) or np.ptp(follows) or np.ptp(together[others])):
        yield "The balance is exact."
    elif per_judge == count:
        cycle = count * (1 + count % 2)
        yield f"It would be exact with a multiple of {JUDGE.counted(cycle)}, such as {-(-n_judges // cycle) * cycle:,}."


def _times(counts: np.ndarray) -> str:
    least, most = int(counts.min()), int(counts.max())
    if least == most:
        return {1: "once", 2: "twice"}.get(most, counted(most, "time"))
    if (least, most) == (0, 1):
        return "at most once"
    return f"{least:,} {'or' if most == least + 1 else 'to'} {most:,} times"


def _sections(design: ServingDesign) -> Iterator[Section]:
    def by_position(frame: pd.DataFrame) -> pd.DataFrame:
        return frame.set_axis([f"position_{position}" for position in frame.columns], axis=1)

    per_judge, complete = design.orders.shape[1], design.orders.shape[1] == len(design.objects)
    servings = design.orders.melt(value_name="object", ignore_index=False).sort_index(kind="stable")
    orders = [
        Listing("serving_design", f"What each {JUDGE} gets", by_position(design.orders).astype(str), slide=True),
        Listing("servings", "A row for each serving, to add the answers to", servings, shown=False),
    ]
    yield Section("The orders", orders)
    balance = [Listing("positions", f"How often each {OBJECT} is in each position", by_position(design.positions))]
    if per_judge > 1:
        title = f"How often the row's {OBJECT} comes just before the column's"
        balance.append(Listing("carry_overs", title, design.carry_overs))
    if per_judge > 1 and not complete:
        balance.append(Listing("concurrences", f"How many {JUDGES} get both {OBJECTS}", design.concurrences))
    yield Section("The balance", balance)
    if complete:
        method = "Serving orders were Williams (1949) designs. Any part of one was rearranged to even out carry-over."
    else:
        method = f"{OBJECTS.title()} were served equally often, and in each position, as nearly as the numbers allow."
        if per_judge > 1:
            method += f" Simulated annealing evened out the pairs that {JUDGES} got, and first-order carry-over."
    randomized = f"{OBJECTS.title()} were given their parts in the design at random (seed {design.settings['seed']})."
    yield method_section(f"{method} {randomized}", design.settings)
