"""The controls of options that take one value or a list."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from nicegui import ui

from perceptmap.app.controls import option
from perceptmap.app.study_store import shown_name
from perceptmap.base import listed

from .basic import box, named, text
from .binding import Binding, Done
from .uploads import upload

LOOK = "outlined dense hide-bottom-space"
LIST = f"{LOOK} options-dense transition-duration=0 behavior=menu"


def searchable(label: str, several: bool = False) -> ui.select:
    """An empty list, which narrows to what is typed."""
    select = ui.select({}, multiple=several, with_input=True)
    return named(select, label).props(LIST + (" use-chips" if several else ""))


def offer(select: ui.select, offered: dict[Any, str], value: Any) -> None:
    """Only if something differs, or a search that is being typed would be lost."""
    if list(offered.items()) != list(dict(select.options).items()) or value != select.value:
        select.set_options(offered, value=value)


def entry(
    form: Binding, label: str, chosen: Callable[[], str], give: Callable[[str], Done], lines: bool = False
) -> ui.element:
    """A box to type in. It shows what is `chosen`, except while something else is being typed."""
    last: str | None = None

    def typed(words: str) -> Done:
        nonlocal last
        last = None
        return give(words)

    def draw() -> None:
        nonlocal last
        if chosen() != last:
            made.value = last = chosen()

    made = named(ui.textarea().props("autogrow") if lines else ui.input(), label).props(LOOK)
    form.follow(made.on("change", lambda event: typed(event.args)), draw)
    return made


def typed(form: Binding, name: str, default: Any, lines: bool) -> None:
    """Any text, or one on each line."""

    def chosen() -> str:
        return ("\n" if lines else " | ").join(map(str, as_list(form.get(name))))

    def give(words: str) -> Done:
        given = [line.strip() for line in words.splitlines() if line.strip()] if lines else words.strip()
        return form.set(**{name: given})

    unset = "Automatic" if default is None else str(default)
    entry(form, option(name).label, chosen, give, lines).props["placeholder"] = "One on each line" if lines else unset


def names_in_order(form: Binding, name: str, things: list[str]) -> None:
    """For an option that lists names in order: an entry for each thing."""

    def given() -> list[str]:
        return [*as_list(form.get(name)), *[""] * len(things)][: len(things)]

    def add(at: int) -> None:
        def give(words: str) -> Done:
            names = given()
            names[at] = words.strip()
            return form.set(**{name: names if any(names) else None})

        with box("field"):
            text(things[at], "label", "span")
            entry(form, f"Name of {things[at]}", lambda: given()[at], give)

    for at in range(len(things)):
        add(at)


def tick(form: Binding, name: str, meaning: str, default: bool) -> None:
    """Yes or no."""
    made = ui.checkbox(meaning.removesuffix("."), on_change=lambda event: form.set(**{name: event.value}))
    form.follow(made.props("dense"), lambda: made.set_value(default if form.get(name) is None else form.get(name)))


def letter(form: Binding, name: str, own: str, meaning: str) -> None:
    """For an option that is a set of letters: whether one of them is in it."""

    def give(ticked: bool) -> Done:
        others = set(form.get(name) or "") - {own}
        return form.set(**{name: "".join(sorted(others | {own} if ticked else others))})

    made = ui.checkbox(meaning, on_change=lambda event: give(event.value)).props("dense")
    form.follow(made, lambda: made.set_value(own in (form.get(name) or "")))


def among(form: Binding, name: str, offered: dict[Any, str], default: Any) -> None:
    """A list of a few fixed values."""
    select = named(ui.select(offered if default in offered else {None: "Automatic", **offered}), option(name).label)
    select.props(LIST).on_value_change(lambda event: form.set(**{name: event.value}))
    form.follow(select, lambda: select.set_value(default if form.get(name) is None else form.get(name)))


def labels(form: Binding, name: str, description: str, several: bool, or_file: bool) -> None:
    """Labels from the data, and the words that the option's description offers besides."""
    words = {word: word.capitalize() for word in ("none", "all") if f"'{word}'" in description}
    folder = form.session.folder
    select = searchable(option(name).label, several).on_value_change(lambda event: form.set(**{name: event.value}))

    def draw() -> None:
        given = [*map(str, as_list(form.get(name)))]
        offered = words | form.lists.offered(name)
        if or_file:
            offered |= {file: shown_name(file) for file in folder.files()}
        offered |= {label: label for label in given if label not in offered}
        found = [] if given else form.lists.found(name)
        unset = f"{listed(found, 2)} (found)" if found else option(name).unset
        select.props["placeholder"] = "" if given else unset
        if several:
            offer(select, offered, given)
        else:
            offer(select, {None: unset, **offered}, given[0] if given else None)

    def added(file: Path) -> Done:
        return form.set(**{name: folder.name_of(file)})

    form.follow(select, draw)
    if or_file:
        upload(folder.place_for, added, "Add a file")


def as_list(value: Any) -> list[Any]:
    """One value, several or none."""
    return [] if value is None else list(value) if isinstance(value, list | tuple) else [value]
