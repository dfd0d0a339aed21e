"""Text, buttons and folds, in the app's one style."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Literal

from nicegui import ui
from nicegui.elements.mixins.text_element import TextElement

Look = Literal["main", "plain", "quiet", "danger"]


def box(classes: str = "", tag: str = "div") -> ui.element:
    """A container."""
    return ui.element(tag).classes(classes)


def text(words: str, classes: str = "", tag: str = "p") -> TextElement:
    """Words, as they are."""
    return TextElement(tag=tag, text=words).classes(classes)


def heading(title: str, lead: str = "") -> None:
    """A screen's heading, at which the keyboard starts."""
    with box("heading"):
        text(title, tag="h1").props("tabindex=-1")
        if lead:
            text(lead, "lead")


def button(
    label: str, action: Callable[[], Any] | None = None, look: Look = "plain", icon: str | None = None
) -> ui.button:
    """A button."""
    return (
        ui.button(label, on_click=action, color=None, icon=icon).props("no-caps unelevated :ripple=false").classes(look)
    )


def link(label: str, address: str, look: Look = "plain", icon: str | None = None) -> ui.button:
    """A link that looks like a button."""
    made = button(label, None, look, icon)
    made.props["href"] = address
    return made


def named(element: ui.element, name: str) -> Any:
    """The element, with a name for those who cannot see it."""
    element.props["aria-label"] = name
    return element


def radio_card(
    group: str, title: str, about: str, checked: bool, action: Callable[[], Any], tag: str = ""
) -> ui.element:
    """One of several choices. Returns its radio button."""
    with box("offer", "label"):
        radio = (
            ui.element("input")
            .props(f"type=radio name={group}{' checked' if checked else ''}")
            .on("change", action, args=[])
        )
        with box("words", "span"):
            text(title, "title", "span")
            text(about, "hint", "span")
        if tag:
            text(tag, "tag", "span")
    return radio


def waiting(what: str) -> ui.element:
    """What stands in the place of something that is being made."""
    with box("waiting").props("role=status") as placeholder:
        ui.spinner(size="2rem")
        text(what)
    return placeholder


@contextmanager
def card(title: str = "", classes: str = "") -> Iterator[ui.element]:
    """A white panel."""
    with box(f"card {classes}", "section") as section:
        if title:
            text(title, tag="h2")
        yield section


@contextmanager
def dialog(title: str) -> Iterator[ui.dialog]:
    """A card over the screen, which is gone once it has been closed."""
    with ui.context.client.content, named(ui.dialog(value=True), title) as over, card(title, "dialog"):
        yield over.props("transition-duration=100").on("hide", over.delete)


def fold(title: str, fill: Callable[[], object], opened: bool = False) -> None:
    """What few need. It is made when it is first opened."""
    with box("fold", "details") as details:
        summary = text(title, tag="summary")
        inside = box("inside")

    def fill_once() -> None:
        if not inside.default_slot.children:
            with inside:
                fill()

    summary.on("click", fill_once, args=[])
    if opened:
        details.props("open")
        fill_once()
