"""The last two steps need a result."""

from perceptmap.app.widgets.basic import box, heading, link
from perceptmap.base import InputError

from .frame import Visit


async def reopened(visit: Visit) -> bool:
    """Whether the session has a report to show. If not, the screen says what to do."""
    why = "Choose what to find out, and run it."
    try:
        await visit.session.reopen()
    except InputError as error:
        why = f"{error.text} Run the study again."
    if visit.session.shown is None:
        with box("narrow"):
            heading("There is no report yet", why)
            link("Choose an analysis", visit.address("choose"), "main")
    return visit.session.shown is not None
