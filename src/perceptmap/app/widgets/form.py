"""A control for any option, from its type and description."""

import shutil
from collections.abc import Awaitable, Callable, Iterable
from pathlib import Path
from typing import Any, get_origin

from nicegui import ui

from perceptmap.app.controls import Option, option
from perceptmap.app.draft import READING, types_in
from perceptmap.app.session import Session
from perceptmap.app.study_store import StudyStore
from perceptmap.base import InputError, listed
from perceptmap.running.settings import choices

from .basic import box, button, named, text
from .uploads import upload

_LOOK = "outlined dense hide-bottom-space"
LIST = f"{_LOOK} options-dense transition-duration=0 behavior=menu"
_MOST_OFFERED = 2000  # labels in one list

Names = Callable[[str], list[str]]  # the labels that an option can take


class Form:
    """Controls that change a session's choices. They are updated in place, so the keyboard stays where it is."""

    def __init__(
        self, session: Session, changed: Callable[[], Awaitable[None] | None], names: Names | None = None
    ) -> None:
        self.session, self.draft, self._changed = session, session.draft, changed
        self._names = names or (lambda name: session.inspected.names_for(name) if session.inspected else [])
        self._updates: list[tuple[ui.element, Callable[[], object]]] = []
        self._updating = False

    def add(self, *names: str) -> None:
        """A labelled control for each of those options that can be set now."""
        fields = self.draft.fields()
        for name in (name for name in names if name in fields):
            words, field, types = option(name), fields[name], types_in(fields[name].annotation)
            if name in READING and name in self.draft.own_fields():
                words = Option(words.label)  # It may be about another file than the one that was checked.
            origins = [get_origin(part) for part in types]
            with box("field"):
                if field.annotation is bool:
                    self._tick(name, words.hint or field.description or words.label)
                    continue
                text(words.label, "label", "span")
                if Path in types and str not in types:
                    self._file(name, list in origins)
                elif dict in origins:
                    self._pairs(name)
                elif bool in types:
                    self.among(name, {True: "Yes", False: "No"})
                elif words.picks:
                    self._labels(name, list in origins, Path in types)
                elif (offered := choices(field.annotation)) and not {int, float, str} & set(types):
                    self.among(name, {word: word for word in offered})
                else:
                    self._typed(name, lines=origins[0] is list)
                text(words.hint or field.description or "", "hint")

    def add_names(self, name: str, things: list[str]) -> None:
        """For an option that lists names in order: an entry for each thing."""
        given = dict(zip(things, _as_list(self.draft.get(name))))

        def give(thing: str, typed: str) -> Awaitable[None] | None:
            given[thing] = typed.strip()
            return self.set(**{name: [given.get(each, "") for each in things] if any(given.values()) else None})

        for thing in things:
            with box("field"):
                text(thing, "label", "span")
                entry = named(ui.input(value=given.get(thing, "")), f"Name of {thing}").props(_LOOK)
                entry.on("change", lambda event, thing=thing: give(thing, event.args))

    def set(self, **options: Any) -> Awaitable[None] | None:
        """Give options, as if by their controls."""
        if self._updating:
            return None
        try:
            self.draft.set(**options)
        except InputError as error:  # They hold in this tab all the same.
            ui.notify(error.text, type="negative")
        return self._changed()

    def update(self) -> None:
        """Show the choices as they now are, and what each control can now offer."""
        self._updates = [(element, update) for element, update in self._updates if not element.is_deleted]
        for _, update in self._updates:
            self._quietly(update)

    def among(self, name: str, offered: dict[Any, str]) -> None:
        """A list of a few fixed values."""
        default = self._default(name)
        offered = offered if default in offered else {None: "Automatic", **offered}
        select = self._select(name, list(offered.items()))
        select.on_value_change(lambda event: self.set(**{name: event.value}))
        self._follow(
            select, lambda: select.set_value(default if self.draft.get(name) is None else self.draft.get(name))
        )

    def _tick(self, name: str, meaning: str) -> None:
        tick = ui.checkbox(meaning.removesuffix("."), on_change=lambda event: self.set(**{name: event.value})).props(
            "dense"
        )
        self._follow(
            tick, lambda: tick.set_value(self._default(name) if self.draft.get(name) is None else self.draft.get(name))
        )

    def _typed(self, name: str, lines: bool) -> None:
        default, last = self._default(name), ""

        def chosen() -> str:
            return ("\n" if lines else " | ").join(map(str, _as_list(self.draft.get(name))))

        def typed(words: str) -> Awaitable[None] | None:
            nonlocal last
            done = self.set(**{name: _lines(words) if lines else words.strip()})
            last = chosen()
            return done

        def update() -> None:
            """Only when the choice was changed elsewhere, or what is being typed would be lost."""
            nonlocal last
            if chosen() != last:
                entry.value = last = chosen()

        entry = named(ui.textarea().props("autogrow") if lines else ui.input(), option(name).label).props(_LOOK)
        entry.props["placeholder"] = "One on each line" if lines else "Automatic" if default is None else str(default)
        self._follow(entry.on("change", lambda event: typed(event.args)), update)

    def _labels(self, name: str, several: bool, or_file: bool) -> None:
        """Labels from the data, and the words that the option's description offers besides."""
        description = self.draft.fields()[name].description or ""
        words = {word: word.capitalize() for word in ("none", "all") if f"'{word}'" in description}
        select = self._select(name, [], several).on_value_change(lambda event: self.set(**{name: event.value}))

        def update() -> None:
            given, files = [*map(str, _as_list(self.draft.get(name)))], self.session.folder.files() * or_file
            offered = words | self._offered(name, *files, *given) | words
            found = self.session.inspected.found(name) if self.session.inspected and not given else []
            unset = f"{listed(found, 2)} (found)" if found else option(name).unset
            if several:
                select.props["placeholder"] = "" if given else unset
                select.set_options(offered, value=given)
            else:
                select.set_options({None: unset, **offered}, value=given[0] if given else None)

        self._follow(select, update)
        if or_file:
            upload(self.session.folder.place_for, lambda file: self.set(**{name: file.name}), "Add a file")

    def _file(self, name: str, several: bool) -> None:
        """One of the study's files, a new one, or a copy of another study's result."""
        folder = self.session.folder
        others = StudyStore(folder.path.parent).studies() if option(name).picks == "result" else []
        results = {f"Result of {other.path.name}": other for other in others if other.finished()}

        def chosen(value: Any) -> Awaitable[None] | None:
            if not several and value in results:
                copy = folder.place_for(f"{results[value].path.name}.json")
                value = shutil.copyfile(results[value].report / "result.json", copy).name
            return self.set(**{name: value})

        def added(file: Path) -> Awaitable[None] | None:
            done = self.set(**{name: [*_as_list(self.draft.get(name)), file.name] if several else file.name})
            self.update()
            return done

        def update() -> None:
            offered = {file: file for file in [*results, *folder.files()]}
            select.set_options(
                offered if several else {None: "No file", **offered},
                value=self.draft.get(name) or ([] if several else None),
            )

        select = self._select(name, [], several).on_value_change(lambda event: chosen(event.value))
        self._follow(select, update)
        upload(folder.place_for, added, "Add a file")

    def _pairs(self, name: str) -> None:
        """A row for each name that has a value, and a list from which to start another."""
        rows, shown = box("pairs"), dict[str, ui.element]()

        def give(key: str, value: Any) -> Awaitable[None] | None:
            pairs = {**(self.draft.get(name) or {}), key: value}
            return self.set(**{name: {key: value for key, value in pairs.items() if value}})

        def remove(key: str) -> Awaitable[None] | None:
            shown.pop(key).delete()
            return give(key, None)

        def add_row(key: str) -> ui.element:
            value = (self.draft.get(name) or {}).get(key)
            known = (
                self.session.inspected.values(key) if self.session.inspected and option(name).picks == "column" else []
            )
            with rows, box("pair") as shown[key]:
                text(key, "key", "span")
                if known:
                    given = [*map(str, _as_list(value))]
                    entry: Any = ui.select([*dict.fromkeys(known + given)], value=given, multiple=True).props(
                        f"{LIST} use-chips"
                    )
                    entry.on_value_change(lambda event: give(key, event.value))
                else:
                    entry = ui.input(value=" | ".join(map(str, _as_list(value)))).props(_LOOK)
                    entry.props["placeholder"] = "A value, or such as >=30" if option(name).picks == "column" else ""
                    entry.on("change", lambda event: give(key, event.args.strip()))
                named(button("", lambda: remove(key), "quiet", "close"), f"Remove {key}")
            return named(entry, f"{option(name).label}: {key}")

        def begin(key: str | None) -> None:
            if key is not None and not self._updating:
                if key not in shown:
                    add_row(key).props("autofocus")
                select.set_value(None)

        def update() -> None:
            for key in (self.draft.get(name) or {}).keys() - shown.keys():
                add_row(key)
            select.set_options({None: option(name).unset, **self._offered(name)}, value=None)

        select = self._select(name, []).on_value_change(lambda event: begin(event.value))
        self._follow(select, update)

    def _offered(self, name: str, *more: str) -> dict[str, str]:
        wordings = (
            self.session.inspected.wordings()
            if self.session.inspected and option(name).picks in ("column", "name")
            else {}
        )
        labels = [*self._names(name)[:_MOST_OFFERED], *more]
        return {label: wordings.get(label, label) for label in labels}

    def _select(self, name: str, offered: Iterable[tuple[Any, str]], several: bool = False) -> ui.select:
        select = ui.select(dict(offered), multiple=several, with_input=several)
        return named(select, option(name).label).props(LIST + (" use-chips" if several else ""))

    def _default(self, name: str) -> Any:
        field = self.draft.fields()[name]
        return None if field.is_required() or field.default in ([], {}) else field.default

    def _follow(self, element: ui.element, update: Callable[[], object]) -> None:
        self._updates.append((element, update))
        self._quietly(update)

    def _quietly(self, update: Callable[[], object]) -> None:
        before, self._updating = self._updating, True
        try:
            update()
        finally:
            self._updating = before


def _as_list(value: Any) -> list[Any]:
    return [] if value is None else list(value) if isinstance(value, list | tuple) else [value]


def _lines(typed: str) -> list[str]:
    return [line.strip() for line in typed.splitlines() if line.strip()]
