"""A set of controls that are drawn from a study's state, and change it."""

from pathlib import Path
from typing import Any, get_origin

from perceptmap.app.controls import option
from perceptmap.app.draft import READING, types_in
from perceptmap.running.inputs import AnyFile
from perceptmap.running.settings import choices

from . import fields, files, pairs
from .basic import box, text
from .binding import Binding


class Form(Binding):
    """Makes a control for any option, from its type and description."""

    def add(self, *names: str) -> None:
        """A labelled control for each of those options that can be set now."""
        known = self.draft.fields()
        if self.as_checked:
            known |= {name: AnyFile.model_fields[name] for name in READING}
        for name in (name for name in names if name in known):
            words, field = option(name), known[name]
            default = None if field.is_required() or field.default in ([], {}) else field.default
            with box("field"):
                if field.annotation is bool:
                    fields.tick(self, name, words.hint or field.description or words.label, bool(default))
                    continue
                text(words.label, "label", "span")
                self._control(name, field.annotation, default, field.description or "")
                own_reading = name in READING and not self.as_checked and not self.draft.reads_as_checked
                hint = "" if own_reading and name != "where" else words.hint
                text(hint or field.description or "", "hint")

    def _control(self, name: str, annotation: object, default: Any, description: str) -> None:
        types = types_in(annotation)
        origins = [get_origin(part) for part in types]
        if Path in types and list in origins:
            files.waves(self)
        elif Path in types and str not in types:
            files.file(self, name)
        elif dict in origins:
            pairs.pairs(self, name)
        elif bool in types:
            fields.among(self, name, {True: "Yes", False: "No"}, default)
        elif option(name).picks:
            fields.labels(self, name, description, several=list in origins, or_file=Path in types)
        elif (offered := choices(annotation)) and not {int, float, str} & set(types):
            fields.among(self, name, {word: word for word in offered}, default)
        else:
            fields.typed(self, name, default, lines=origins[0] is list)
