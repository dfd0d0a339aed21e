"""Step 3: choose what to find out."""

from functools import partial

from nicegui import ui

from perceptmap.app.controls import option
from perceptmap.app.offers import KINDS, suited
from perceptmap.app.widgets.basic import box, button, card, fold, heading, link, named, radio_card, text
from perceptmap.app.widgets.binding import watching
from perceptmap.app.widgets.form import Form
from perceptmap.app.widgets.further_files import further_files
from perceptmap.app.widgets.messages import message
from perceptmap.base import InputError
from perceptmap.running import ANALYSES

from .frame import Visit


async def screen(visit: Visit) -> None:
    """The analyses that suit the data, the others folded away, and the chosen one's options."""
    session, draft = visit.session, visit.session.draft
    has_data = bool(draft.choices.file)
    lead = "The usual analysis for these data needs no options. Just run it." if has_data else ""
    heading("What do you want to find out?", lead)
    found = await session.inspect()
    first = sorted(suited(found.holds), key=lambda name: name != draft.usual) if has_data else [draft.analysis]
    others = [name for name in ANALYSES if name not in first and (has_data or not ANALYSES[name].suits)]

    made_for = ""  # the analysis whose options are shown

    def offers(names: list[str]) -> None:
        for name in names:
            words, tag = ANALYSES[name], ("Usual" if name == found.usual else "")
            choose = partial(form.change, draft.choose, name)
            radios[name] = radio_card("analysis", words.question, words.method, name == draft.analysis, choose, tag)

    def show_options() -> None:
        nonlocal made_for
        if made_for == draft.analysis:
            return
        made_for = draft.analysis
        for name, radio in radios.items():
            radio.props.set_bool("checked", name == draft.analysis)
        fields = draft.own_fields()
        everyday = [name for name, field in fields.items() if field.is_required() or option(name).everyday]
        with options.clear():
            text(ANALYSES[draft.analysis].method, tag="h2")
            text(ANALYSES[draft.analysis].fitting.__doc__ or "", "about")
            if found.holds and (suits := ANALYSES[draft.analysis].suits) and found.holds not in suits:
                text(
                    f"This will read the file otherwise than you have checked it: as {KINDS[suits[0]].label.lower()}.",
                    "wrong",
                )
            if draft.choices.reading and not draft.reads_as_checked:
                text("Your changes under Check do not apply: this analysis has its own options of reading.", "wrong")
            with box("fields"):
                form.add(*everyday)
            if expert := [name for name in fields if name not in everyday]:
                given = any(draft.get(name) is not None for name in expert)
                fold("Expert options", lambda: form.add(*expert), given)

    async def draw() -> None:
        if not options.is_deleted:
            show_options()
            await session.inspect()
            form.update()

    def run() -> None:
        try:
            draft.study()
        except InputError as error:
            refused[:] = [draft.choices.revision]
            with problems.clear():
                message(error, form)
        else:
            session.start()
            visit.go("run")

    form, radios = Form(session, watching(session, draw)), dict[str, ui.element]()
    with box("two"):
        with named(box("offers"), "Analysis").props("role=radiogroup"):
            offers(first)
            fold("Analyses for other kinds of data", lambda: offers(others), draft.analysis in others or not first)
        with card():
            options = box("options")
    further_files(form)
    with box("footer"):
        problems, refused = box("problems"), list[int]()  # and the revision that they are about
        form.follow(problems, lambda: None if draft.choices.revision in refused else problems.clear())
        with box("actions"):
            link("Back", visit.address("check" if has_data else "file"))
            button("Run", run, "main", "play_arrow")
    show_options()
