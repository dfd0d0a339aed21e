"""Addresses to screens. A tab loads the front end once, and then swaps screens in place."""

from importlib import resources
from urllib.parse import unquote

from nicegui import app, ui

from perceptmap.app.session_registry import SessionRegistry
from perceptmap.app.study_store import shown_name
from perceptmap.app.widgets.basic import box, heading, link
from perceptmap.base import InputError

from . import check, choose, explore, run, start, take
from .frame import STEPS, Visit, bar

_SCREENS = {
    "check": check.screen,
    "choose": choose.screen,
    "run": run.screen,
    "explore": explore.screen,
    "take": take.screen,
}
_PATIENCE = 120  # seconds: a busy computer must not turn a page into an error
_TO_HEADING = """setTimeout(() => {
  if (document.activeElement === document.body) document.querySelector('h1')?.focus({preventScroll: true});
}, 50)"""


def add_pages(registry: SessionRegistry) -> None:
    """Register the app's pages."""
    app.on_shutdown(registry.stop)
    app.colors(primary="#00639b", negative="#b42318")
    ui.add_css((resources.files(__package__) / "app.css").read_text("utf-8"), shared=True)

    def home() -> None:
        registry.put_away()
        ui.page_title("perceptmap")
        bar(registry, "file")
        with box("screen start"):
            start.screen(registry)

    async def study(name: str, step: str) -> None:
        try:
            if not (folder := registry.store.find(unquote(name))) or step not in _SCREENS:
                raise InputError("It may have been deleted, or its folder moved.")
            session = registry.session(folder)
        except InputError as error:
            bar(registry, "")
            with box("narrow"):
                heading("This study cannot be opened", error.text)
                link("Your studies", "/", "main")
            return
        file = shown_name(session.draft.choices.file)
        step = "choose" if step == "check" and not file else step
        ui.page_title(" · ".join(filter(None, [STEPS[step], file, "perceptmap"])))
        bar(registry, step, session)
        ui.run_javascript(_TO_HEADING)
        with box(f"screen {step}"):
            await _SCREENS[step](Visit(registry, session))

    @ui.page("/", response_timeout=_PATIENCE)
    @ui.page("/study/{_:path}", response_timeout=_PATIENCE)
    async def page() -> None:
        await ui.context.client.connected()
        if not ui.context.client.is_deleted:
            ui.sub_pages({"/": home, "/study/{name}/{step}": study})
