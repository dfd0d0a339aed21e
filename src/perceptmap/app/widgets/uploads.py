"""Bringing a file from the user's computer."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from nicegui import events, ui

from perceptmap.app.threads import as_problem
from perceptmap.base import InputError
from perceptmap.reading.cells.coded import MAX_BYTES

from .basic import text

_BUTTON = """<q-btn no-caps unelevated :ripple="false" class="%s" icon="%s" label="%s" :loading="props.isUploading"
  @click="props.pickFiles" /><span hidden><q-uploader-add-trigger /></span>"""
_ZONE = f"""<div class="zone"><q-icon name="upload_file" />
  <p class="ask">{{{{ props.isUploading ? "Copying " + props.uploadProgressLabel : "Drop a file here" }}}}</p>
  {_BUTTON % ("main", "folder_open", "Choose a file")}
  <p class="hint">CSV, Excel or SPSS, just as your survey or sensory software wrote it</p></div>"""


def upload(place_for: Callable[[str], Path], then: Callable[[Path], Awaitable[None] | None], label: str = "") -> None:
    """A button, or without a label a large zone, that copies a file to the place for its name.

    The label must be the app's own words, since it becomes part of a template.
    """

    async def arrived(event: events.UploadEventArguments) -> None:
        try:
            await event.file.save(place := place_for(event.file.name))
        except (InputError, OSError) as error:
            return refuse(as_problem(error).text)
        problem.set_text("")
        if done := then(place):
            await done

    def refuse(why: str) -> None:
        uploader.reset()
        problem.set_text(why)

    uploader = ui.upload(on_upload=arrived, auto_upload=True, max_file_size=MAX_BYTES).props("flat")
    uploader.classes("small" if label else "large")
    uploader.add_slot("header", _BUTTON % ("plain", "add", label) if label else _ZONE)
    # So that the same file can be brought again. From the server, this could cut off the upload that it follows.
    uploader.on("uploaded", js_handler=f"() => runMethod({uploader.id}, 'removeUploadedFiles', [])")
    uploader.on_rejected(lambda: refuse(f"A file may hold up to {MAX_BYTES / 1e6:,.0f} MB. Save a part of it."))
    uploader.on("failed", lambda: refuse("The file did not arrive. Check that it is a file, and try again."), args=[])
    problem = text("", "wrong").props("role=alert")
