"""The controls of options that give each of some names a value: filters, targets and new names."""

from collections.abc import Callable
from typing import Any

from nicegui import ui

from perceptmap.app.conditions import Condition, choices_among
from perceptmap.app.controls import option
from perceptmap.app.lists import MOST_OFFERED
from perceptmap.reading.options import items

from .basic import box, button, named, text
from .binding import Binding, Done
from .fields import as_list, entry, offer, searchable

_MOST_CATEGORIES = 30  # of a column that is weighted

Give = Callable[[Any], Done]


def pairs(form: Binding, name: str) -> None:
    """A row for each name that has a value, and a list from which to start another."""
    place, rows = box("pairs"), dict[str, ui.element]()
    made_for: dict[str, list[str]] = {}  # what each row's column held then
    begun: set[str] = set()  # rows that the user has started here, and which have no value yet

    def given() -> dict[str, Any]:
        return form.get(name) or {}

    def give(key: str, value: Any) -> Done:
        if form.drawing:
            return None
        if not value and key in rows:
            begun.add(key)
        return form.set(**{name: {key: value for key, value in (given() | {key: value}).items() if value}})

    def remove(key: str) -> Done:
        begun.discard(key)
        rows.pop(key).delete()
        return give(key, None)

    def add_row(key: str) -> ui.element:
        fill = {"where": _condition, "targets": _shares}.get(name, _words)
        made_for[key] = form.lists.values(name, key)
        with place, box("pair") as rows[key]:
            text(form.lists.wordings(name).get(key, key), "key", "span")
            with box("value"):
                first = fill(form, name, key, lambda value: give(key, value))
            named(button("", lambda: remove(key), "quiet", "close"), f"Remove {key}")
        return first

    def begin(key: str | None) -> None:
        if key is not None and not form.drawing:
            if key not in rows:
                begun.add(key)
                add_row(key).props("autofocus")
            select.set_value(None)

    def draw() -> None:
        begun.difference_update(given())
        for key in list(rows):
            if key not in begun and (key not in given() or made_for[key] != form.lists.values(name, key)):
                rows.pop(key).delete()
        for key in [key for key in given() if key not in rows]:
            add_row(key)
        offer(select, dict(form.lists.offered(name)), None)

    select = searchable(option(name).label).on_value_change(lambda event: begin(event.value))
    select.props["placeholder"] = option(name).unset
    form.follow(select, draw)


def _words(form: Binding, name: str, key: str, give: Give) -> ui.element:
    def chosen() -> str:
        return " | ".join(map(str, as_list((form.get(name) or {}).get(key))))

    return entry(form, f"{option(name).label}: {key}", chosen, lambda words: give(words.strip()))


def _condition(form: Binding, name: str, column: str, give: Give) -> ui.element:
    """Some of a column's values; and for dates or many numbers, a range."""
    held, label = form.lists.values(name, column), f"{option(name).label}: {column}"
    offered, extent = choices_among(held)

    def now() -> Condition:
        return Condition.of((form.get(name) or {}).get(column), held, ranged=extent is not None)

    def draw() -> None:
        values = now().values
        select.props["placeholder"] = "" if values else "Choose some"
        offer(select, {value: value for value in [*offered[:MOST_OFFERED], *values]}, values)

    def add_end(end: str, words: str, example: str) -> None:
        def typed(limit: str) -> Done:
            return give(now()._replace(**{end: limit.strip()}).as_option())  # type: ignore[arg-type]

        with box("field"):
            text(words, "key", "span")
            made = entry(form, f"{label}: {words.lower()}", lambda: getattr(now(), end), typed)
            made.props["placeholder"] = example

    select = searchable(label, several=True)
    select.on_value_change(lambda event: give(now()._replace(values=event.value).as_option()))
    form.follow(select, draw)
    if extent:
        with box("ends"):
            add_end("low", "Or from", extent[0])
            add_end("high", "To", extent[1])
    return select


def _shares(form: Binding, name: str, column: str, give: Give) -> ui.element:
    """A share for each category. They are given together, once none is lacking."""
    shares: dict[str, str] = {}  # as they are typed
    applied: dict[str, str] = {}

    def stored() -> dict[str, str]:
        value = (form.get(name) or {}).get(column)
        if isinstance(value, dict):
            return {category: f"{share:g}" for category, share in value.items()}
        return {category: share for category, _, share in (item.rpartition(":") for item in items(value))}

    categories = list(dict.fromkeys([*form.lists.values(name, column), *stored()]))
    if not 1 < len(categories) <= _MOST_CATEGORIES:
        return text(f"Weighting needs a column of 2 to {_MOST_CATEGORIES} categories.", "wrong")

    def typed(category: str, share: str) -> Done:
        shares[category] = share.strip(" %")
        parts = [f"{each}:{shares[each]}" for each in categories if shares.get(each)]
        whole = len(parts) == len(categories)
        if not whole:
            applied.clear()
        return give(("|" if any("," in part for part in parts) else ",").join(parts) if whole else None)

    def draw() -> None:
        if stored() != applied:
            for own in (shares, applied):
                own.clear()
                own.update(stored())
        status.set_text("" if applied else "Not applied until every category has a share.")

    def add(category: str) -> ui.element:
        with box("share"):
            text(category, tag="span")
            label = f"Share of {category} in {column}"
            return entry(form, label, lambda: shares.get(category, ""), lambda share: typed(category, share))

    listing, status = box("value"), text("", "hint")
    form.follow(status, draw)
    with listing:
        entries = [add(category).props("suffix=%") for category in categories]
    return entries[0]
