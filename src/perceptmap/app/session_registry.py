"""The sessions that are open, and the store of studies that all tabs share."""

import io
import mimetypes
import zipfile
from collections.abc import Callable
from threading import Event
from typing import Any
from urllib.parse import quote
from weakref import WeakValueDictionary

from fastapi import Response

from perceptmap.running.titles import title_of

from .session import Session
from .study_store import Folder, StudyStore

_MOST_KEPT = 8  # sessions that wait for their tab to be reloaded
_FIGURES = (".svg", ".pdf", ".png")

CommandLine = Callable[[str, dict[str, Any]], str]  # from an analysis and its options


class SessionRegistry:
    """A session belongs to one tab and one study."""

    def __init__(self, store: StudyStore, command_line: CommandLine) -> None:
        self.store, self.command_line, self.warm = store, command_line, Event()
        self._kept: dict[tuple[str, Folder], Session] = {}
        self._by_key = WeakValueDictionary[str, Session]()

    def session(self, tab: str, folder: Folder) -> Session:
        """The tab's work on a study, from where it was left."""
        session = self._kept.pop((tab, folder), None) or Session(folder)
        self._kept = dict([*self._kept.items(), ((tab, folder), session)][-_MOST_KEPT:])
        self._by_key[session.key] = session
        return session

    def busy(self) -> bool:
        """Whether any run is under way."""
        return any(session.running for session in list(self._kept.values()))

    def close(self, tab: str) -> None:
        """The tab has put its studies away. Those that are running go on."""
        self._kept = {key: session for key, session in self._kept.items() if key[0] != tab or session.running}

    def stop(self) -> None:
        """The app is ending: no run may hold it up, and no report be left half written."""
        for session in list(self._by_key.values()):
            if session.job:
                session.job.cancel.set()
        self.store.close()

    def delete(self, folder: Folder) -> None:
        """Stop a study's runs, and remove it with its data."""
        for session in [session for session in self._by_key.values() if session.folder == folder]:
            if session.job:
                session.job.cancel.set()
            session.shown = None
        self._kept = {key: session for key, session in self._kept.items() if key[1] != folder}
        folder.delete()

    def send(self, key: str, name: str, download: bool = False) -> Response:
        """A file of the report that a session shows. It comes from memory, so no request can name one on disk."""
        session = self._by_key.get(key)
        if not session or not (shown := session.shown):
            return Response("This report is no longer open. Reload the page.", 404, media_type="text/plain")
        # Data are in no download, so this study.toml is one to put beside them.
        files = (
            shown.prepared.files | {"study.toml": shown.study.to_toml(session.folder.data)}
            if download
            else shown.prepared.files
        )
        if name == "everything.zip":
            content = _zipped(files)
        elif name == "figures.zip":
            content = _zipped({file: content for file, content in files.items() if file.endswith(_FIGURES)})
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
