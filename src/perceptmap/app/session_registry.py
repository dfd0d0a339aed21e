"""The sessions that are open, and the store of studies that all tabs share."""

import asyncio
import io
import mimetypes
import zipfile
from collections.abc import Callable
from contextlib import suppress
from threading import Event
from typing import Any
from urllib.parse import quote
from weakref import WeakValueDictionary

from fastapi import Response

from perceptmap.base import InputError
from perceptmap.running.titles import title_of

from .recipes import beside_its_files
from .session import Session
from .study_store import Folder, StudyStore

_MOST_KEPT = 4  # sessions that wait for a tab to be reloaded
_FIGURES = (".svg", ".pdf", ".png")

CommandLine = Callable[[str, dict[str, Any]], str]  # from an analysis and its options


class SessionRegistry:
    """A study has one session, however many tabs show it."""

    def __init__(self, store: StudyStore, command_line: CommandLine) -> None:
        self.store, self.command_line, self.warm = store, command_line, Event()
        self._open = WeakValueDictionary[Folder, Session]()
        self._kept: list[Session] = []

    def session(self, folder: Folder) -> Session:
        """The work on a study, from where it was left."""
        session = self._open[folder] = self._open.get(folder) or Session(folder)
        others = [other for other in self._kept if other is not session]
        self._kept = [other for other in others if other.running or other in others[1 - _MOST_KEPT :]] + [session]
        session.draft.refresh()
        return session

    def busy(self) -> bool:
        """Whether any run is under way."""
        return any(session.running for session in self._kept)

    def put_away(self) -> None:
        """Free the memory of the studies that no tab shows. Those that are running go on."""
        self._kept = [session for session in self._kept if session.running]

    def stop(self) -> None:
        """The app is ending: no run may hold it up, and no report be left half written."""
        for session in list(self._open.values()):
            if session.job:
                session.job.cancel.set()
        self.store.close()

    def delete(self, folder: Folder) -> None:
        """Stop a study's runs, and remove it with its data."""
        if session := self._open.pop(folder, None):
            if session.job:
                session.job.cancel.set()
            self._kept = [other for other in self._kept if other is not session]
        folder.delete()

    async def send(self, key: str, name: str, download: bool = False) -> Response:
        """A file of a study's report as it now is. It comes from memory, so no request can name one on disk."""
        session = next((session for session in self._open.values() if session.key == key), None)
        if not session or not (shown := session.shown):
            return Response("This report is no longer open. Reload the page.", 404, media_type="text/plain")
        files = shown.prepared.files
        if download:
            try:
                shown = await session.show(with_files=True)  # Another tab may have changed it.
            except InputError as error:
                return Response(str(error), 409, media_type="text/plain")
            with suppress(InputError):  # The screen says so, and the download is then needed all the more.
                await session.keep()
            # Data are in no download, so this study.toml is one to put beside them.
            settings = beside_its_files(shown.study, session.folder).to_toml(session.folder.data)
            files = shown.prepared.files | {"study.toml": settings}
        if name == "everything.zip":
            content = await asyncio.to_thread(_zipped, files)
        elif name == "figures.zip":
            figures = {file: content for file, content in files.items() if file.endswith(_FIGURES)}
            content = await asyncio.to_thread(_zipped, figures)
        elif name in files:
            content = files[name]
        else:
            return Response("This report has no such file.", 404, media_type="text/plain")
        headers = {"Cache-Control": "no-store"}
        if download:
            title = title_of(shown.study) or "Report"
            saved = name if name == "study.toml" else f"{title[:80]} {name}"
            headers["Content-Disposition"] = f"attachment; filename*=utf-8''{quote(saved, safe='')}"
        return Response(
            content, headers=headers, media_type=mimetypes.guess_type(name)[0] or "application/octet-stream"
        )


def _zipped(files: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()
