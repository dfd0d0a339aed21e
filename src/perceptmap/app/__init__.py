"""The app: a page in the user's browser, and like the command line a thin front on `running`.

`server` listens behind `guard`. `study_store` keeps studies on disk, and a `session` is one tab's work on one.
`screens` show a session, with the `widgets` that they make from the settings' own types and descriptions.
"""

from .server import serve

__all__ = ["serve"]
