"""The app: a page in the user's browser, and like the command line a thin front on `running`.

`server` listens behind `guard`. `study_store` keeps studies on disk, and a `draft` is one study's state, and its
`session` adds the run and the report. `screens` draw a session in any number of tabs, with the `widgets` that they make
from the settings' own types and descriptions.
"""

from .server import serve

__all__ = ["serve"]
