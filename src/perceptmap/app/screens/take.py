"""Step 6: the files, and the command and the Python that give the same numbers."""

from pathlib import Path
from typing import Any

from nicegui import ui

from perceptmap.app.widgets.basic import box, button, card, fold, heading, named, text, waiting
from perceptmap.app.widgets.form import Form
from perceptmap.app.widgets.messages import messages
from perceptmap.app.widgets.progress import progress
from perceptmap.base import InputError, Note, in_python
from perceptmap.running import Study

from .frame import Visit
from .reopening import reopened

_DOWNLOADS = [
    ("report.pptx", "slideshow", "Deck", "PowerPoint slides, with maps and tables that can be edited"),
    ("report.xlsx", "table_chart", "Workbook", "Every table in Excel, unrounded"),
    ("report.html", "web", "Page", "The whole report in one file, for any browser"),
    ("figures.zip", "image", "Figures", "Each figure as a file of its own"),
    ("study.toml", "settings", "Settings", "study.toml, to repeat this study on next month's file"),
    ("everything.zip", "folder_zip", "Everything", "All of these, and each table as CSV. Not your data file"),
]


async def screen(visit: Visit) -> None:
    """The downloads of the report as it is shown."""
    if not await reopened(visit):
        return
    session = visit.session
    heading("Take it away", "Every file shows the report as you left it.")

    async def make() -> None:
        problems.clear()
        if (job := session.job) and session.running:  # It is about to replace the report.
            with downloads.clear(), card():
                progress(job)
            await job.ended.wait()
        with downloads.clear():
            placeholder = waiting("Making the deck, the workbook and the figures…")
        said: list[InputError | Note] = []
        if session.outdated():
            said.append(
                Note("These files lack your latest choices. Update the report under Explore.", severity="warning")
            )
        try:
            shown = await session.show(with_files=True)
            with downloads.clear():
                for name, icon, title, about in _DOWNLOADS:
                    _download(visit.file(name), icon, title, about)
            with recipes.clear():
                _code("Command line", visit.registry.command_line(shown.study.analysis, _given(shown.study)))
                _code("Python", _python(shown.study.analysis, _given(shown.study)))
            await session.keep()
        except InputError as error:
            said.append(error)
            placeholder.set_visibility(False)
        with problems.clear():
            messages(said, form)

    def changed() -> Any:
        form.update()
        return make()

    form = Form(session, changed)
    problems, downloads = box("problems"), box("downloads")
    text(f"They are also in {session.folder.report}", "hint")
    with box("two"):
        with card("The same numbers, without the app"):
            text("Run either in the folder that holds your file.", "about")
            recipes = box("stack")
        with card("Deck and figures"):
            form.add("template")
            fold("For a journal", lambda: form.add("figures", "figure_width"))
    await make()


def _download(address: str, icon: str, title: str, about: str) -> None:
    with box("row-button", "a").props("download") as link:
        ui.icon(icon).classes("badge")
        with box("words", "span"):
            text(title, "title", "span")
            text(about, "hint", "span")
        ui.icon("download")
    link.props["href"] = f"{address}?download=true"


def _code(title: str, code: str) -> None:
    def copy() -> None:
        ui.clipboard.write(code)
        ui.notify("Copied")

    with box("code"):
        with box("spread"):
            text(title, tag="h3")
            named(button("Copy", copy, "quiet", "content_copy"), f"Copy the {title}")
        named(text(code, tag="pre"), title).props("role=group")


def _given(study: Study) -> dict[str, Any]:
    """The options that are not at their default, with each file by its name alone."""

    def plain(value: Any) -> Any:
        return value.name if isinstance(value, Path) else [*map(plain, value)] if isinstance(value, list) else value

    parts = study.reading, study.fitting, study.viewing
    return {name: plain(value) for part in parts for name, value in part if part.changed(name)}


def _python(analysis: str, options: dict[str, Any]) -> str:
    given = "".join(f"    {in_python(name, value)},\n" for name, value in options.items())
    return f"import perceptmap as pm\n\nstudy = pm.Study.of(\n    {analysis!r},\n{given})\nprint(pm.run(study).result)"
