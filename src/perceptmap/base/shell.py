"""Words quoted for the user's shell, so that a copied command reaches the program as it was meant."""

import re
import shlex
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import Literal

# Windows' own PowerShell is "powershell". Release 7.3 and later, "pwsh", hand quotes to a program otherwise.
Shell = Literal["posix", "cmd", "powershell", "pwsh"]

_PROGRAMS: dict[str, Shell] = {
    "cmd.exe": "cmd",
    "powershell.exe": "powershell",
    "pwsh.exe": "pwsh",
    "bash.exe": "posix",
}
_PLAIN = re.compile(r"--?[a-z][a-z-]*|[\w./\\][\w./\\:=+-]*")
_ACTIVE_IN_POWERSHELL = re.compile(r'[$`"“”„]|^$|\\$')  # within double quotes
_VARIABLE = re.compile(r"%(?=[A-Za-z_][\w()]*[%:])")  # cmd.exe fills in %DATE%, even within quotes.


@cache
def users_shell() -> Shell:
    """On Windows, the nearest shell among the programs that started this one."""
    if sys.platform != "win32":
        return "posix"
    import psutil

    with suppress(psutil.Error, OSError):  # A program may have ended, or be closed to questions.
        for parent in psutil.Process().parents():
            if shell := _PROGRAMS.get(parent.name().lower()):
                return shell
    return "cmd"


def shell_line(words: Iterable[str], shell: Shell | None = None) -> str:
    """A command, or part of one. For Windows it has double quotes where it can, which cmd and PowerShell both read."""
    return " ".join(_quoted(word, shell or users_shell()) for word in words)


def _quoted(word: str, shell: Shell) -> str:
    if shell == "posix":
        return shlex.quote(word)
    if _PLAIN.fullmatch(word):
        return word
    if shell == "cmd":
        return "%".join(map(_in_double_quotes, _VARIABLE.split(word)))
    if not _ACTIVE_IN_POWERSHELL.search(word):
        return f'"{word}"'
    if shell == "powershell" and re.search(r'"|^$|\\$', word):  # It passes these on without escaping them.
        word = _in_double_quotes(word)
    return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"


def _in_double_quotes(word: str) -> str:
    """As a Windows program reads its arguments. A quote is doubled, since after \\" cmd.exe would act on > and |."""
    return '"' + re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '""') + '"'
