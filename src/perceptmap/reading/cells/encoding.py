"""Bytes to text."""

import codecs
import itertools
import re

from perceptmap.base import InputError, Note, Remedy

# Unicode, and what Excel writes on a Mac and on Windows in each part of the world.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "mac-roman", "cp874", "cp932", "cp949", "cp950", "gb18030"]
_ENCODINGS += [f"cp125{k}" for k in range(9)]


def as_utf8(content: bytes, encoding: str | None) -> tuple[bytes, str, tuple[str, ...]]:
    """The text in UTF-8, the encoding that it was in, and a note if that had to be guessed."""
    used = encoding or ("utf-8" if content.isascii() else _detected(content))
    try:
        text = content if used == "utf-8" and content.isascii() else content.decode(used).encode()
    except (LookupError, UnicodeError):
        text = None
    if text is None or (b"\0" in text and text.count(b"\0") > len(text) / 10):
        raise InputError(
            f"The file is not a workbook, an SPSS file, or text in {used}. Save it as CSV UTF-8.",
            Remedy("If it is text in another encoding", encoding=...),
        )
    guess = Note(
        f"Read the text as {used}.",
        Remedy("If its letters look wrong", encoding=...),
        severity="detail" if used == "cp1252" else "change",
    )
    return text.removeprefix(codecs.BOM_UTF8).replace(b"\0", b""), used, () if encoding or "utf" in used else (guess,)


def _detected(content: bytes) -> str:
    """From the distinct cells that are not plain ASCII: among thousands of English ones, the others would be lost."""
    import chardet

    lines = b"\n".join(itertools.islice((line for line in content.splitlines() if not line.isascii()), 300))
    cells = dict.fromkeys(cell for cell in re.split(rb"[\n\t,;]", lines) if not cell.isascii())
    words = content if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else b" ".join(cells) + b" "
    found = chardet.detect(words, include_encodings=_ENCODINGS, compat_names=False)["encoding"] or "cp1252"
    return "cp1252" if words.decode(found, "replace") == words.decode("cp1252", "replace") else found  # the usual name
