"""Step 1: bring a file, open an example, or go back to a study."""

import shutil
from functools import partial
from pathlib import Path

from nicegui import ui

from perceptmap.app.examples import EXAMPLES, Example
from perceptmap.app.session_registry import SessionRegistry
from perceptmap.app.study_store import Choices, Folder, shown_name
from perceptmap.app.threads import as_problem
from perceptmap.app.widgets.basic import box, button, card, dialog, heading, named, text
from perceptmap.app.widgets.uploads import upload
from perceptmap.base import InputError
from perceptmap.running import ANALYSES

from .frame import address


def screen(registry: SessionRegistry) -> None:
    """The start screen."""
    heading(
        "From your data to a finished map",
        "Bring ratings, ticks, sortings, a crosstab or a matrix. Leave with a report, a deck and a workbook.",
    )
    with box("two"):
        with box("bring"):
            upload(lambda name: registry.store.start(name)[1], _check)
            button("No data yet? Make a serving design", partial(_plan, registry), "quiet", "event_note")
        with card("Or try a simulated example", "examples"):
            for example in EXAMPLES:
                with box("row-button", "button").on("click", partial(_open, registry, example), args=[]):
                    ui.icon(example.icon).classes("badge")
                    with box("words", "span"):
                        text(example.title, "title", "span")
                        text(example.about, "hint", "span")
                    ui.icon("chevron_right")
    with card("Your studies", "studies"):
        _studies(registry, box("list"))
        text(f"Each is a folder in {registry.store.path}", "hint")


def _check(file: Path) -> None:
    ui.navigate.to(address(Folder(file.parents[1]), "check"))


def _plan(registry: SessionRegistry) -> None:
    try:
        ui.navigate.to(address(registry.store.start_without_data("serving-design"), "choose"))
    except InputError as error:
        ui.notify(error.text, type="negative")


def _open(registry: SessionRegistry, example: Example) -> None:
    try:
        folder, file = registry.store.start(example.path.name)
        shutil.copyfile(example.path, file)
        folder.save(Choices(file=file.name, analysis=example.analysis, reading=dict(example.reading)))
    except (InputError, OSError) as error:
        ui.notify(as_problem(error).text, type="negative")
    else:
        _check(file)


def _studies(registry: SessionRegistry, within: ui.element) -> None:
    with within.clear():
        for folder in (folders := registry.store.studies()):
            title, about = _described(folder)
            with box("study"):
                with box("row-button", "a") as opens:
                    ui.icon("insights" if folder.finished() else "edit_note").classes("badge")
                    with box("words", "span"):
                        text(title, "title", "span")
                        text(about, "hint", "span")
                    text(f"{folder.changed.day} {folder.changed:%b %Y, %H:%M}", "hint when", "span")
                opens.props["href"] = address(folder, "explore" if folder.finished() else "check")
                asks = partial(_ask_to_delete, registry, folder, title, within)
                named(button("", asks, "quiet", "delete_outline"), f"Delete {title}")
        if not folders:
            text("None yet. Whatever you start is kept here, until you delete it.", "empty")


def _described(folder: Folder) -> tuple[str, str]:
    try:
        choices = folder.choices()
        method = ANALYSES[choices.analysis].method if folder.finished() and choices.analysis else "Not run yet"
    except (InputError, KeyError):
        return folder.path.name, "Cannot be opened"
    return str(
        choices.viewing.get("title", shown_name(choices.file) or "Without data")
    ), f"{method} · {folder.path.name}"


def _ask_to_delete(registry: SessionRegistry, folder: Folder, title: str, within: ui.element) -> None:
    def delete() -> None:
        try:
            registry.delete(folder)
        except InputError as error:
            ui.notify(error.text, type="negative")
        asking.close()
        _studies(registry, within)

    with dialog(f"Delete “{title}”?") as asking:
        text("Its report, your choices and its copy of your data are removed for good. Your own file stays.")
        with box("actions"):
            button("Keep it", asking.close).props("autofocus")
            button("Delete", delete, "danger")
