"""The controls of options that name files."""

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from perceptmap.app.controls import option
from perceptmap.app.study_store import StudyStore, shown_name
from perceptmap.base import counted

from .basic import box, button, named, text
from .binding import Binding, Done
from .fields import offer, searchable
from .uploads import upload

_TO_ACCOUNT = "() => document.querySelector('.further')?.scrollIntoView()"


def file(form: Binding, name: str) -> None:
    """One of the study's files, a new one, or a copy of another study's result."""
    folder = form.session.folder
    others = StudyStore(folder.path.parent).studies() if option(name).picks == "result" else []
    results = {f"Result of {other.path.name}": other for other in others if other.finished()}

    def take(value: str | None) -> None:
        if value in results:
            with folder.writing():
                copy = folder.place_for(f"{results[value].path.name}.json")
                value = folder.name_of(shutil.copyfile(results[value].report / "result.json", copy))
        form.draft.set(**{name: value})

    def draw() -> None:
        offered = {result: result for result in results} | {file: shown_name(file) for file in folder.files()}
        offer(select, {None: "No file", **offered}, form.get(name))

    select = searchable(option(name).label).on_value_change(lambda event: form.change(take, event.value))
    select.props["placeholder"] = "No file"
    form.follow(select, draw)
    upload(folder.place_for, lambda added: form.change(take, folder.name_of(added)), "Add a file")
    _account(form, name)


def _account(form: Binding, name: str) -> None:
    """How the option's file was read, in a line that leads to the whole account."""

    def draw() -> None:
        read = next((file for file in form.session.further if file.option == name), None)
        line.set_visibility(read is not None)
        if read:
            counts = ", ".join(counted(n, what.removesuffix("s")) for what, n in read.counts.items())
            line.set_text("It cannot be read. See why" if read.problem else f"Check it{counts and ': '}{counts}")

    line = button("", None, "quiet").on("click", js_handler=_TO_ACCOUNT)
    form.follow(line, draw)


def waves(
    form: Binding, remove: Callable[[str], None] | None = None, add: Callable[[Path], Done] | None = None
) -> None:
    """The files of a tracker, oldest first. Each can be moved or taken out, and another added."""
    draft, folder = form.draft, form.session.folder
    listing, shown = named(box("waves", "ol"), "Waves"), list[str]()

    def draw() -> None:
        if (now := draft.waves()) == shown:
            return
        shown[:] = now
        with listing.clear():
            for at, name in enumerate(now):
                with box("wave", "li"):
                    text(f"{at + 1}. {shown_name(name)}", tag="span")
                    if at:
                        earlier = partial(form.change, draft.move_wave, name)
                        named(button("", earlier, "quiet", "arrow_upward"), f"Move {shown_name(name)} earlier")
                    if len(now) > 1:
                        out = partial(form.change, remove or draft.remove_wave, name)
                        named(button("", out, "quiet", "close"), f"Remove {shown_name(name)}")

    form.follow(listing, draw)
    upload(folder.place_for, add or (lambda added: form.change(draft.add_wave, folder.name_of(added))), "Add a wave")
