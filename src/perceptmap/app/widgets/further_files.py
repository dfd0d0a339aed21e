"""How the files beside the main one were read."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from perceptmap.app.controls import option
from perceptmap.app.further_files import FurtherFile
from perceptmap.app.study_store import shown_name
from perceptmap.base import counted
from perceptmap.reporting.vocabulary import Vocabulary

from .basic import box, card, text
from .binding import Done
from .form import Form
from .messages import message, messages
from .preview import preview
from .uploads import upload


def further_files(form: Form) -> None:
    """A card for each, with its counts, what was done to it or what stops it, and its first cells."""
    place = box("stack further")
    shown: Sequence[FurtherFile] = ()

    def draw() -> None:
        nonlocal shown
        now = form.session.further
        if [*map(id, now)] != [*map(id, shown)]:
            shown = now
            with place.clear():
                for file in now:
                    _card(file, form)

    form.follow(place, draw)


def counts(numbers: Mapping[str, int], words: Vocabulary, n_left_out: int = 0) -> None:
    """How much a reading gave."""
    said = {counted(n, what.removesuffix("s")): n for what, n in numbers.items()}
    if n_left_out:
        said[f"{counted(n_left_out, 'row')} left out"] = n_left_out
    with box("counts").props("role=status"):
        for count, number in said.items():
            with box("count", "p"):
                text(f"{number:,} ", tag="b")
                text(words.stored(count.partition(" ")[2]), tag="span")


def _card(file: FurtherFile, form: Form) -> None:
    with card():
        with box("spread"):
            text(f"{'Wave' if file.option == 'file' else option(file.option).label}: {shown_name(file.name)}", tag="h2")
            with box():
                upload(form.session.folder.place_for, partial(_correct, file, form), "Use a corrected file")
        if file.problem:
            message(file.problem, form)
        elif file.counts:
            counts(file.counts, Vocabulary({}))
        if told := [note for note in file.notes if note.severity != "detail"]:
            with box("stack notes"):
                messages(told, form)
        if file.plan:
            preview(file.plan, file.bad_cells)


def _correct(file: FurtherFile, form: Form, corrected: Path) -> Done:
    return form.change(form.draft.use_file, form.session.folder.name_of(corrected), file.name)
