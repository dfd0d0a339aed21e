"""Lists and counts in sentences."""

from collections.abc import Iterable


def listed(items: Iterable[object], most: int = 6) -> str:
    """a, b and c; past `most`, the rest are counted."""
    names = [str(item) for item in items]
    if len(names) > most:
        names[most - 1 :] = [f"{len(names) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def counted(count: int, noun: str) -> str:
    """1 judge, 2 judges."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def quoted(labels: Iterable[object], most: int = 6) -> str:
    """Labels for a message: 'a', 'b' and 3 more."""
    return listed((f"'{label}'" for label in labels), most)
