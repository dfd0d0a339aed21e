"""Step 6: the files, and the command and the Python that give the same numbers."""

from nicegui import ui

from perceptmap.app.recipes import given_options, has_namesakes, python_program
from perceptmap.app.session import Shown
from perceptmap.app.widgets.basic import box, button, card, fold, heading, named, text, waiting
from perceptmap.app.widgets.binding import watching
from perceptmap.app.widgets.form import Form
from perceptmap.app.widgets.messages import messages
from perceptmap.app.widgets.progress import progress
from perceptmap.base import InputError, Note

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
        if (job := session.job) and session.running:  # It is about to replace the report.
            with downloads.clear(), card():
                progress(job)
            await job.ended.wait()
        with downloads.clear():
            waiting("Making the deck, the workbook and the figures…")
        await draw(with_files=True)

    async def draw(with_files: bool = False) -> None:
        """After a change in another tab, the files are made again only when one of them is asked for."""
        said: list[InputError | Note] = []
        shown = None
        try:
            shown = await session.show(with_files)
            await session.keep()
        except InputError as error:
            said.append(error)
        if problems.is_deleted:
            return
        form.update()
        in_folder.set_visibility(shown is not None and not said and "report.pptx" in shown.prepared.files)
        if session.outdated():
            lacking = "These files lack your latest choices. Update the report under Explore."
            said.append(Note(lacking, severity="warning"))
        with problems.clear():
            messages([*said, *(session.shown.notes if session.shown else ())], form)
        offer(shown, with_files)

    def offer(shown: Shown | None, made: bool) -> None:
        if shown is None:
            downloads.clear()
            recipes.clear()
            return
        if made or not downloads.default_slot.children:
            with downloads.clear():
                for name, icon, title, about in _DOWNLOADS:
                    _download(visit.file(name), icon, title, about)
        study = shown.study
        options = given_options(study, session.folder)
        if options == offered and recipes.default_slot.children:
            return
        offered.clear()
        offered.update(options)
        with recipes.clear():
            where = session.folder.data if has_namesakes(study) else "the folder that holds your file"
            text(f"Run either in {where}.", "about")
            _code("Command line", visit.registry.command_line(study.analysis, options))
            _code("Python", python_program(study.analysis, options))

    offered: dict[str, object] = {}  # the options of the code that is shown
    form = Form(session, make)
    problems, downloads = box("problems"), box("downloads")
    in_folder = text(f"They are also in {session.folder.report}", "hint").set_visibility(False)
    with box("two") as rest:
        with card("The same numbers, without the app"):
            recipes = box("stack")
        with card("Deck and figures"):
            form.add("template")
            fold("For a journal", lambda: form.add("figures", "figure_width"))
    await make()
    if not rest.is_deleted:
        with rest:
            watching(session, draw)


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
