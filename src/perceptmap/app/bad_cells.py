"""Every cell that stops a reading, where its error names only the first."""

from perceptmap.base import InputError, Place
from perceptmap.reading import Plan
from perceptmap.reading.options import items

_MOST_READINGS = 5  # A reading finds one kind of fault, on one scale.


def bad_cells(plan: Plan | None, problem: InputError | None) -> list[Place]:
    """Those of the problem, and those that would stop the reading next if these meant no answer."""
    places = _cells_of(problem)
    if plan is None:
        return places
    latest = places
    for _ in range(_MOST_READINGS):
        if not latest or not _may_be_missing(problem):
            break
        texts = {_text_in(plan, place) for place in latest}
        plan = plan.edit(missing=[*items(plan.options.get("missing")), *sorted(texts)])
        problem = plan.problem
        latest = [place for place in _cells_of(problem) if place not in places] if _may_be_missing(problem) else []
        places = places + latest
    return places


def _cells_of(problem: InputError | None) -> list[Place]:
    return [problem.place, *problem.others] if problem and problem.place else []


def _may_be_missing(problem: InputError | None) -> bool:
    return problem is not None and any("missing" in remedy.options for remedy in problem.remedies)


def _text_in(plan: Plan, place: Place) -> str:
    row = plan.preview(1, place.row)
    cells = row.to_numpy()[:, row.columns == place.column]
    return str(cells.flat[0]) if cells.size else ""
