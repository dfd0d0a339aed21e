"""Errors and notes, with a button or a control for each remedy."""

import os
import re
from collections.abc import Iterable
from functools import partial

from nicegui import ui

from perceptmap.app.controls import option
from perceptmap.base import ChoiceError, InputError, Note, Remedy
from perceptmap.running import ANALYSES

from .basic import box, button, text
from .form import Form

_ICONS = {
    "error": "error_outline",
    "question": "help_outline",
    "warning": "warning_amber",
    "change": "edit_note",
    "scope": "filter_alt",
    "detail": "check",
}
_ANALYSIS = "|".join(ANALYSES)
_COMMANDS = re.compile(rf"perceptmap ((?:(?:, | or )?\b(?:{_ANALYSIS})\b)+)(?: \(read_\w+\))?")


def message(said: InputError | Note, form: Form, with_control: bool = False) -> None:
    """What happened, and what can be done about it there and then; if asked, `with_control` of the option at fault."""
    settled = [remedy for remedy in said.remedies if ... not in remedy.options.values()]
    asks = isinstance(said, ChoiceError) or (said.severity == "error" and len(settled) > 1)
    kind = "question" if asks else said.severity
    with box(f"message {kind}").props("role=alert" if said.severity == "error" else ""):
        ui.icon(_ICONS[kind])
        with box("body"):
            if kind == "question":
                text("Which is it?", "title")
            in_data = re.escape(f"{form.session.folder.data}{os.sep}") + rf"(\d+{re.escape(os.sep)})?"
            text(re.sub(in_data, "", _worded(said)))
            with box("remedies"):
                for remedy in settled:
                    settle = partial(form.set, **remedy.options)
                    button(_label(remedy), settle, "plain" if said.severity == "error" else "quiet")
                if said.option and not said.remedies and form.get(said.option) is not None:
                    button(f"Reset “{option(said.option).label}”", partial(form.set, **{said.option: None}))
            if said.severity == "error":
                asked = [name for remedy in said.remedies if remedy not in settled for name in remedy.options]
                asked += [said.option] if with_control and said.option and not said.remedies else []
                with box("fields"):
                    form.add(*dict.fromkeys(asked))


def messages(said: Iterable[InputError | Note], form: Form) -> None:
    """One under another."""
    for each in said:
        message(each, form)


def _worded(said: InputError | Note) -> str:
    """With options and analyses as the screens name them, and not as commands."""

    def methods(commands: re.Match[str]) -> str:
        return re.sub(_ANALYSIS, lambda name: f"“{ANALYSES[name[0]].method}”", commands[1])

    return (f"“{option(said.option).label}” " if said.option else "") + _COMMANDS.sub(methods, said.text)


def _label(remedy: Remedy) -> str:
    """A case as an answer: "If these are similarities" is "These are similarities"."""
    answer = re.sub(r"^(If|To) ", "", remedy.case)
    return answer[:1].upper() + answer[1:]
