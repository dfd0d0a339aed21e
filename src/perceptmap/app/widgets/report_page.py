"""The report's own page, within a screen."""

import json
from collections.abc import Callable
from importlib import resources
from itertools import count

from perceptmap.app.session import Shown

from .basic import box
from .binding import Done

_versions = count()
# Beside the controls the page is narrower than a window, and has no picker of its own: a click on the map highlights.
_ON_LOAD = """({target: {contentDocument: page}}) => {
  page.head.append(Object.assign(page.createElement("style"), {textContent: %s}));
  page.addEventListener("click", (event) => {
    const picked = page.querySelector("#picker")?.value;
    if (picked && event.target.closest(".frame")) emit(picked);
  });
}"""


class ReportPage:
    """It is loaded again only when it has changed. `picked` hears of a click on an object."""

    def __init__(self, address: str, shown: Shown, picked: Callable[[str], Done]) -> None:
        self._address, self._content = address, shown.prepared.files["report.html"]
        style = (resources.files(__package__) / "report_page.css").read_text("utf-8")
        self._frame = box("report", "iframe").props("title=Report")
        self._frame.props["src"] = self._new_address()
        self._frame.on("load", lambda event: picked(event.args), js_handler=_ON_LOAD % json.dumps(style))

    def show(self, shown: Shown) -> None:
        """In place, so that the browser's Back still leads to the step before."""
        if (content := shown.prepared.files["report.html"]) != self._content:
            self._content, address = content, json.dumps(self._new_address())
            script = f"getHtmlElement({self._frame.id}).contentWindow.location.replace({address})"
            self._frame.client.run_javascript(script)

    def _new_address(self) -> str:
        return f"{self._address}?version={next(_versions)}"
