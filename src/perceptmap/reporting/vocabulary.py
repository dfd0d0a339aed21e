"""The user's own words for judges, objects and segments, put in the place of ours throughout a report."""

import dataclasses
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from perceptmap.base import Note, as_note

from .columns import headings_of
from .model import Block, Caveat, Figure, Listing, Report, Section
from .plotting import Bars, Chart, Drawing, Heatmap, Map

SEGMENT = re.compile(r"\b(?:Segment|Cluster) (\d+)\b")
_NOUN = re.compile(r"\b(?P<article>[Aa]n? )?(?P<noun>[Jj]udge|[Oo]bject)(?P<ending>s'(?!\w)|s\b|\b)")
_KEPT = r"(?<!\w)'[^']*'(?!\w)|\b(?:not|to) judge (?:by|it|the)\b"  # what is quoted from a file, and the verb
_IRREGULAR = {"person": "people", "child": "children", "woman": "women", "man": "men", "species": "species"}
_PROSE = ("note", "reason")  # the columns that hold sentences of ours


def plural(noun: str) -> str:
    """Brands, companies, people. An irregular noun may be given as both forms: 'taxon/taxa'."""
    one, _, many = noun.partition("/")
    if many or one in _IRREGULAR:
        return many.strip() or _IRREGULAR[one]
    return re.sub("(?<=[^aeiou])y$", "ie", one) + ("e" if one.endswith(("s", "x", "z", "ch", "sh")) else "") + "s"


def noun_in(title: str) -> dict[str, str]:
    """What a panel's title says that its objects are. A tracker is of brands."""
    found = {word or "brand" for word in re.findall(r"\b(?:(brand|product|risk)s?|tracker)\b", title.lower())}
    return {"object": found.pop()} if len(found) == 1 else {}


def singular(noun: str) -> str:
    """The first form of a noun that may be given in both."""
    return noun.partition("/")[0].strip()


class Vocabulary:
    """Rewrites a text. A label that holds one of our words, such as 'Judge Dredd', stays as it was typed."""

    def __init__(self, nouns: Mapping[str, str], segments: Sequence[str], labels: Iterable[str]) -> None:
        self._nouns, self._segments = nouns, segments
        risky = sorted({label for label in labels if _NOUN.search(label)}, key=len, reverse=True)
        # Judge 1 to Judge 5000 are one pattern.
        kept = dict.fromkeys(re.sub(r"\d+", r"\\d+", re.escape(label)) + r"(?!\w)" for label in risky)
        self._words = re.compile("|".join([*kept, _KEPT, _NOUN.pattern, f"(?P<segment>{SEGMENT.pattern})"]))

    def __call__(self, text: str) -> str:
        """The text in the user's words."""
        said = self._words.sub(self._word, text)
        return Caveat(said) if isinstance(text, Caveat) else said

    def _word(self, found: re.Match[str]) -> str:
        if found["segment"]:
            return self._segment(found[0])
        if not (noun := self._nouns.get((found["noun"] or "").lower())):
            return found[0]
        word = plural(noun) if found["ending"] else singular(noun)
        if found["ending"] == "s'":
            word += "'" if word.endswith("s") else "'s"
        if found["noun"].istitle():
            word = word[0].upper() + word[1:]
        article = (
            found["article"] and found["article"][0] + ("n" if re.match("(?i)[aeio]|u(?!ni|s)", word) else "") + " "
        )
        return f"{article or ''}{word}"

    def _segment(self, cell: Any) -> Any:
        found = SEGMENT.fullmatch(cell) if isinstance(cell, str) else None
        return (found and dict(enumerate(self._segments, 1)).get(int(found[1]))) or cell

    def report(self, report: Report) -> Report:
        """The whole report. Its sections are still made only when they are asked for."""
        texts: dict[str, Any] = {"title": self(report.title), "footnote": self(report.footnote)}
        texts |= {"findings": [*map(self, report.findings)], "notes": [*map(self._note, report.notes)]}
        return replace(report, **texts, sections=map(self._section, report.sections))

    def _note(self, text: str) -> Note:
        note = as_note(text)
        return Note(self(note.text), *note.remedies, severity=note.severity, option=note.option, place=note.place)

    def _section(self, section: Section) -> Section:
        texts: dict[str, Any] = {name: self(getattr(section, name)) for name in ("title", "footnote", "headline")}
        return replace(section, **texts, blocks=[*map(self._block, section.blocks)])

    def _block(self, block: Block) -> Block:
        if isinstance(block, str):
            return self(block)
        block = replace(block, title=self(block.title), note=self(block.note), footnote=self(block.footnote))
        if isinstance(block, Listing):
            return self._listing(block)
        evidence = block.evidence and replace(
            block.evidence,
            remarks={name: self(text) for name, text in block.evidence.remarks.items()},
            unit=self(block.evidence.unit),
        )
        assert isinstance(block, Figure)
        drawing, gist = self._drawing(block.drawing), [*map(self, block.gist)]
        return replace(block, drawing=drawing, gist=gist, whose=self(block.whose), evidence=evidence)

    def _listing(self, table: Listing) -> Listing:
        frame, marks = table.frame, table.marks
        headings = {name: self(heading) for name, heading in headings_of(table).items()}
        if not table.labelled and (prose := [name for name in _PROSE if name in frame and not frame.columns.name]):
            frame = frame.assign(**{name: frame[name].map(self, na_action="ignore") for name in prose})
        if self._segments:
            frame, marks = (
                frame.rename(index=self._segment),
                None if marks is None else marks.rename(index=self._segment),
            )
            frame = frame.apply(
                lambda cells: cells.map(self._segment) if pd.api.types.is_string_dtype(cells) else cells
            )
        verdicts = table.verdicts and (self(table.verdicts[0]), self(table.verdicts[1]))
        return replace(table, frame=frame, marks=marks, headings=headings, verdicts=verdicts)

    def _drawing(self, drawing: Drawing) -> Drawing:
        match drawing:
            case Map():
                groups = drawing.groups
                return replace(
                    drawing,
                    groups=None if groups is None else self._groups(groups),
                    outlines={self._segment(name): members for name, members in drawing.outlines.items()},
                    supplements=[
                        replace(extra, name=self(extra.name), points=self._named(extra.points))
                        for extra in drawing.supplements
                    ],
                    surface=drawing.surface and replace(drawing.surface, title=self(drawing.surface.title)),
                )
            case Chart():
                curves = [replace(curve, name=self(curve.name)) for curve in drawing.curves]
                return Chart(curves, self(drawing.x_title), self(drawing.y_title))
            case Bars() | Heatmap():
                values = self._named(drawing.values)
                names: list[Any] = [
                    [self(name) if isinstance(name, str) else name for name in axis.names] for axis in values.axes
                ]
                values = values.rename_axis(index=names[0], columns=names[1])
                return replace(drawing, values=values, title=self(drawing.title))
        return drawing

    def _named(self, frame: pd.DataFrame) -> pd.DataFrame:
        return frame.rename(index=self._segment, columns=lambda name: self(name) if isinstance(name, str) else name)

    def _groups(self, groups: pd.Series) -> pd.Series:
        """Renamed in their order, so that each keeps its colour."""
        codes, names = pd.factorize(groups, sort=True)
        said = pd.Index([self(str(name)) for name in names])
        return pd.Series(pd.Categorical.from_codes(codes, said), groups.index) if said.is_unique else groups


def labels_of(record: object) -> Iterator[str]:
    """Every label in a result and its parts: of rows, of columns that are not ours, and of background groups."""
    if isinstance(record, pd.DataFrame | pd.Series):
        levels = record.index.levels if isinstance(record.index, pd.MultiIndex) else [record.index]
        found = [label for level in levels if level.dtype.kind == "O" for label in level.tolist()]
        if isinstance(record, pd.DataFrame):
            found += [name for name in record.columns.tolist() if name not in ("judge", "object", "judges", "objects")]
        yield from (label for label in found if isinstance(label, str))
    elif isinstance(record, tuple):
        yield from (label for part in record for label in labels_of(part))
    elif dataclasses.is_dataclass(record):
        for field in dataclasses.fields(record):
            part = getattr(record, field.name)
            yield from labels_of(part)
            if field.name == "groups" and isinstance(part, pd.DataFrame):
                yield from map(str, pd.unique(part.to_numpy().ravel()))
