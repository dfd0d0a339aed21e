"""The `perceptmap` command: a thin front on `running`."""

import gc
import io
import os
import sys


def main() -> None:
    """Run the command line."""
    gc.set_threshold(200_000)  # Imports make many objects and little garbage. Sweeping them takes a sixth of a run.
    try:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")  # A console's code page may lack a label's letters.
        from .commands import app

        # On Windows click would take $$ and ? in any value for a variable and a wildcard. Only files are expanded.
        app(prog_name="perceptmap", windows_expand_args=False)
    except KeyboardInterrupt:  # While importing.
        _leave_at_once()
    except SystemExit as leaving:
        if leaving.code == 130:
            _leave_at_once()
        gc.freeze()  # Nor need they be swept on the way out.
        raise


def _leave_at_once() -> None:
    """Python would first wait for the threads of the abandoned work."""
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(130)
