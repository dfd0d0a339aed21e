"""The web server: its address, its routes and its launch."""

import importlib
import pkgutil
import socket
import threading
import webbrowser
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from nicegui import ui

import perceptmap
from perceptmap.base import InputError
from perceptmap.reading.cells.coded import MAX_BYTES

from .guard import Guard
from .screens import LOGO, add_pages
from .session_registry import CommandLine, SessionRegistry
from .study_store import StudyStore
from .warming import warm_up


def serve(folder: str, port: int, browser: bool, command_line: CommandLine) -> None:
    """Print the app's address, and serve it until Ctrl-C. `command_line` words a study for the command line."""
    registry = SessionRegistry(StudyStore(Path(folder)), command_line)
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except (OSError, OverflowError) as error:
        why = error.strerror.partition(" (while")[0] if isinstance(error, OSError) and error.strerror else error
        raise InputError(f"{port} cannot be used: {why}. Leave it out for a free one.", option="port") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    port, api = listener.getsockname()[1], FastAPI(openapi_url=None)
    guard, address = Guard(api, port, MAX_BYTES), f"http://127.0.0.1:{port}/?token="
    print(f"perceptmap is at {address}{guard.token}")
    print(
        f"Studies are kept in {registry.store.path}\nKeep this window open while you work. Ctrl-C stops it.", flush=True
    )
    if browser:
        threading.Thread(target=webbrowser.open, args=[address + guard.ticket()], daemon=True).start()

    api.get("/files/{key}/{name}")(registry.send)
    add_pages(registry)
    ui.run_with(
        api,
        title="perceptmap",
        favicon=LOGO,
        language="en-US",
        tailwind=False,
        binding_refresh_interval=None,
        reconnect_timeout=30,  # A long call of a library may hold up the server.
        gzip_middleware_factory=None,
        show_welcome_message=False,
    )
    _import_everything()
    threading.Thread(target=warm_up, args=[registry], name="perceptmap-warm-up", daemon=True).start()
    uvicorn.Server(uvicorn.Config(guard, log_level="warning", timeout_graceful_shutdown=1)).run([listener])


def _import_everything() -> None:
    """Before there are threads: two that import the same package can stop each other."""
    for module in pkgutil.walk_packages(perceptmap.__path__, "perceptmap."):
        if not module.name.endswith(("__main__", "estimators")):
            importlib.import_module(module.name)
