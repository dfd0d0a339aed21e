"""The tie between controls and a study's state. A control holds nothing of its own: it is drawn from the state."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from nicegui import ui

from perceptmap.app.draft import READING
from perceptmap.app.lists import Lists
from perceptmap.app.session import Session
from perceptmap.base import InputError

Done = Awaitable[None] | None
_GLANCE = 0.4  # seconds between looks at the study's version


class Binding:
    """Controls are updated in place, so the keyboard stays where it is.

    If `as_checked`, options of reading are the main file's, even where the analysis has its own by those names.
    """

    def __init__(self, session: Session, changed: Callable[[], Done], as_checked: bool = False) -> None:
        self.session, self.draft, self.as_checked = session, session.draft, as_checked
        self.lists, self._changed = Lists(session, as_checked), changed
        self._draws: list[tuple[ui.element, Callable[[], object]]] = []
        self.drawing = False  # What a control then reports is no act of the user's.

    def get(self, name: str) -> Any:
        """What the user gave for an option, or None."""
        return self.draft.choices.reading.get(name) if self.as_checked and name in READING else self.draft.get(name)

    def set(self, **options: Any) -> Done:
        """Give options, as if by their controls."""
        return self.change(partial(self.draft.set_reading if self.as_checked else self.draft.set, **options))

    def change(self, action: Callable[..., None], *arguments: Any) -> Done:
        """Change the state. If that cannot be saved, say so; the controls then go back."""
        if self.drawing:
            return None
        try:
            action(*arguments)
        except InputError as error:
            ui.notify(error.text, type="negative")
            self.update()
            return None
        self.update()
        return self._changed()

    def update(self) -> None:
        """Show the choices as they now are, and what each control can now offer."""
        self._draws = [(element, draw) for element, draw in self._draws if not element.is_deleted]
        for element, draw in list(self._draws):
            if not element.is_deleted:
                self._quietly(draw)

    def follow(self, element: ui.element, draw: Callable[[], object]) -> None:
        """Draw a control now, and at every update for as long as it lasts."""
        self._draws.append((element, draw))
        self._quietly(draw)

    def _quietly(self, draw: Callable[[], object]) -> None:
        before, self.drawing = self.drawing, True
        try:
            draw()
        finally:
            self.drawing = before


def watching(session: Session, draw: Callable[[], Awaitable[None]]) -> Callable[[], Awaitable[None]]:
    """Draw a screen again whenever its study changes, in whichever tab. Returns the way to do so at once."""
    seen = session.version()

    async def now() -> None:
        nonlocal seen
        try:
            seen = session.version()
            await draw()
        except InputError:  # The study is gone, as the page will then say.
            timer.deactivate()
            timer.client.run_javascript("location.reload()")

    async def look() -> None:
        try:
            if session.version() == seen:
                return
        except InputError:
            pass
        await now()

    timer = ui.timer(_GLANCE, look, immediate=False)
    return now
