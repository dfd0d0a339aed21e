"""What every screen has: the bar with the steps, and the way from one to another."""

from dataclasses import dataclass
from urllib.parse import quote

from nicegui import ui

from perceptmap.app.session import Session
from perceptmap.app.session_registry import SessionRegistry
from perceptmap.app.study_store import Folder
from perceptmap.app.widgets.basic import box, named, text

LOGO = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="8" fill="#00639b"/>'
    '<path d="M16 5v22M5 16h22" stroke="#fff" stroke-opacity=".4" stroke-width="1.5"/><g fill="#fff">'
    '<circle cx="10" cy="11" r="2.4"/><circle cx="11" cy="22" r="2.4"/><circle cx="21.500" cy="21" r="2.4"/></g>'
    '<circle cx="22.500" cy="9.500" r="3.2" fill="#ffb454"/></svg>'
)
STEPS = {"file": "File", "check": "Check", "choose": "Choose", "run": "Run", "explore": "Explore", "take": "Take away"}


def address(folder: Folder, step: str) -> str:
    """Where a step of a study is."""
    return "/" if step == "file" else f"/study/{quote(folder.path.name, safe='')}/{step}"


@dataclass(frozen=True)
class Visit:
    """One tab at one study."""

    registry: SessionRegistry
    session: Session

    def address(self, step: str) -> str:
        """Where another step is."""
        return address(self.session.folder, step)

    def go(self, step: str) -> None:
        """Show another step."""
        ui.navigate.to(self.address(step))

    def file(self, name: str) -> str:
        """Where a file of the report is."""
        return f"/files/{self.session.key}/{name}"


def bar(registry: SessionRegistry, step: str, session: Session | None = None) -> None:
    """The name, the steps, and whether the kernels are compiled. A step that cannot be taken yet is no link."""
    with box("bar", "header"):
        with box("brand", "a").props("href=/"):
            ui.html(LOGO, sanitize=False, tag="span").props("aria-hidden=true")
            text("perceptmap", tag="span")
        finished = session and (session.shown or session.folder.finished())
        with named(box("steps", "nav"), "Steps"):
            for number, (name, label) in enumerate(STEPS.items(), 1):
                within_reach = name == "file" or (session and (number <= 4 or finished))
                if name == "check" and session and not session.draft.choices.file:
                    within_reach = False
                with box("step", "a" if within_reach else "span") as item:
                    text(str(number), "number", "span")
                    text(label, "name", "span")
                if within_reach:
                    item.props["href"] = address(session.folder, name) if session else "/"
                if name == step:
                    item.props("aria-current=step")
        with box("status"):
            ui.icon("lock_outline")
            status = text("Warming up. You can start", tag="span")

    def when_warm() -> None:
        if registry.warm.is_set():
            status.set_text("Your data stay on this computer")
            timer.deactivate()

    timer = ui.timer(0.5, when_warm)
    when_warm()
