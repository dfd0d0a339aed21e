"""A report in the study's own words: its nouns go into the slots, and its segments get the user's names."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from perceptmap.base import Note, as_note

from .columns import headings_of
from .model import Block, Caveat, Figure, Listing, NamesJudges, Report, Section
from .nouns import Nouns, with_slots
from .plotting import Bars, Chart, Drawing, Heatmap, Map

SEGMENT = re.compile(r"\b(?:Segment|Cluster) (\d+)\b")  # as results label them
_PROSE = ("note", "reason")  # the columns that hold stored sentences


class Vocabulary:
    """Called on a text, it gives that in the user's words."""

    def __init__(self, nouns: Mapping[str, str], segments: Sequence[str] = ()) -> None:
        self._nouns, self._segments = Nouns(nouns), segments

    def __call__(self, text: str) -> str:
        said = self._nouns.fill(text)
        if self._segments:
            said = SEGMENT.sub(lambda found: self._segment(found[0]), said)
        return type(text)(said) if isinstance(text, Caveat | NamesJudges) else said

    def stored(self, text: str) -> str:
        """The same for a text that a result or a plan holds."""
        return self(with_slots(text))

    def _segment(self, cell: Any) -> Any:
        match = SEGMENT.fullmatch(cell) if isinstance(cell, str) else None
        return (match and dict(enumerate(self._segments, 1)).get(int(match[1]))) or cell

    def report(self, report: Report) -> Report:
        """The whole report. Its sections are still made only when they are asked for."""
        texts: dict[str, Any] = {"title": self(report.title), "footnote": self(report.footnote)}
        texts |= {"findings": [*map(self, report.findings)], "key_points": [*map(self, report.key_points)]}
        texts["notes"] = [*map(self._note, report.notes)]
        return replace(report, **texts, sections=map(self._section, report.sections))

    def _note(self, text: str) -> Note:
        note = as_note(text)
        return Note(
            self.stored(note.text), *note.remedies, severity=note.severity, option=note.option, place=note.place
        )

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
            frame = frame.assign(**{name: frame[name].map(self.stored, na_action="ignore") for name in prose})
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
                    [self.stored(name) if isinstance(name, str) else name for name in axis.names]
                    for axis in values.axes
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
        if not said.is_unique:
            return groups
        return pd.Series(pd.Categorical.from_codes(codes, said), groups.index, name=groups.name)
