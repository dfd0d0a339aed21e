"""What each program's header rows and status columns declare. Nothing else knows a platform's name."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from perceptmap.compute import Bools
from perceptmap.reading.cells import BLOCK_MARK, Cells, is_number
from perceptmap.reading.values.times import is_date
from perceptmap.reading.vocabulary import JUDGE, TIMESTAMP, key, matches


@dataclass(frozen=True)
class Header:
    """What a file declares of its columns and rows. Columns are given by position."""

    names: list[str]  # what a user calls each column
    wording: list[str]  # the question in full
    ids: list[str]  # the platform's own names
    depth: int = 1  # how many rows it takes
    platform: str = ""
    survey: bool = False  # whether a row is known to be a respondent
    labelled: bool = False  # whether cells are written as "5 = Agree", from labels that the file declares
    questions: dict[int, str] = field(default_factory=dict)  # the question that a column is declared to be in
    bookkeeping: frozenset[int] = frozenset()  # the platform's own columns
    open_ended: frozenset[int] = frozenset()  # boxes for people's own words
    categorical: frozenset[int] = frozenset()
    looped: frozenset[int] = frozenset()  # asked once for each object that a respondent knew
    respondent: int | None = None  # the column of ids that the platform issued
    label: int | None = None  # the column that names a table's rows
    weight: int | None = None
    codes_may_skip: bool = False  # whether choices are numbered as they were created, and not along the scale
    unreal: Callable[[Cells], Bools] | None = None  # finds previews, tests and spam
    unfinished: Callable[[Cells], Bools] | None = None

    def find(self, pattern: str) -> list[int]:
        """The columns whose name or id matches."""
        whole = re.compile(pattern).fullmatch
        return [k for k, (name, own) in enumerate(zip(self.names, self.ids)) if whole(key(name)) or whole(key(own))]


def declared(header: Header, cells: Cells) -> Header:
    """The header with all that the program which wrote the file declares."""
    header = _spss(header, cells) if cells.origin == "SPSS" else header
    for adapter in (_qualtrics, _surveymonkey, _limesurvey, _sosci, _forms, _sequencing, _coded_wording, _trimmed):
        if own := adapter(header, cells):
            return replace(own, wording=[*map(_without_markup, own.wording)]) if own.survey else own
    return header


def _spss(header: Header, cells: Cells) -> Header:
    numbers = cells.columns.tolist()
    return replace(
        header,
        wording=[cells.wording.get(number, name) for number, name in zip(numbers, header.names)],
        platform="SPSS",
        labelled=True,
        questions={k: cells.sets[number] for k, number in enumerate(numbers) if number in cells.sets},
        weight=numbers.index(cells.weight) if cells.weight in numbers else None,
    )


_OF_QUALTRICS = (
    "(?:start|end|recorded)date|status|ipaddress|progress|duration(?:inseconds)?|finished|response(?:id|set)|recordid|"
    "recipient.*|external(?:data)?reference|location(?:latitude|longitude|accuracy)|distributionchannel|userlanguage|"
    r"qrecaptchascore|.*(?:firstclick|lastclick|pagesubmit|clickcount)|q[\d.]+do\d*|fl\d+do.*"
)
_UNREAL = r".*(?:preview|test\b|spam|vorschau|aperçu|visualis|visualiz|vista previa|anteprima|voorbeeld|podgląd).*"
_UNREAL_FLAGS = 1 | 2 | 8  # Qualtrics adds these for a preview, a test and spam to its other codes.
_FALSE = r"(?:\d+ = )?(?:false|falsch|faux|falso|onwaar|no|not finished|unfinished|incomplete)"


def _qualtrics(header: Header, cells: Cells) -> Header | None:
    """A row of import ids in any language; or its own names, which other programs keep."""
    imports = [re.search(r"""ImportId["']\s*:\s*["']([^"']*)""", cell, re.IGNORECASE) for cell in cells.line(2)]
    if any(imports):
        ids = [found[1] if found else name for found, name in zip(imports, header.names)]
        header = Header(cells.line(0), cells.line(1), ids, depth=3)
    elif header.depth == 2 and header.names[0].lower() == "v1":  # the legacy export
        names = [text if re.fullmatch(r"(?i)V\d+", name) else name for name, text in zip(header.names, header.wording)]
        header = replace(header, names=names, ids=names)
    elif not (header.find("responseid") and header.find("finished|status|distributionchannel")):
        return None
    asked = [re.match(r"(?:\d+_)?(QID\d+)", own) for own in header.ids]

    def unreal(body: Cells) -> Bools:
        rows = np.zeros(len(body.codes), dtype=bool)
        for k in header.find("status|distributionchannel"):
            flags = np.nan_to_num(body.texts.numbers(body.codes[:, k])).astype(np.int64)
            rows |= ((flags & _UNREAL_FLAGS > 0) & (any(imports) or 0 in flags)) | _holding(body, k, _UNREAL)
        return rows

    return replace(
        header,
        platform=header.platform or "Qualtrics",
        survey=True,
        questions=header.questions | {k: found[1] for k, found in enumerate(asked) if found},
        bookkeeping=frozenset(header.find(_OF_QUALTRICS)),
        open_ended=frozenset(k for k, name in enumerate(header.names) if "_TEXT" in name),
        looped=frozenset(k for k, own in enumerate(header.ids) if re.match(r"\d+_Q", own)),
        respondent=next(iter(header.find("responseid|recordid")), None),
        codes_may_skip=not header.labelled,
        unreal=unreal,
        unfinished=lambda body: _not_finished(header, body),
    )


def _not_finished(header: Header, body: Cells) -> Bools:
    """By a column Finished. In another language or coding, Progress tells which of its two values means yes."""
    rows = np.zeros(len(body.codes), dtype=bool)
    for k in header.find("finished")[:1]:
        codes = body.codes[:, k]
        rows = (body.texts.numbers(codes) == 0) | _holding(body, k, _FALSE)
        for progress in [] if rows.any() else header.find("progress")[:1]:
            done = body.texts.numbers(body.codes[:, progress]) == 100
            rows = done.any() & ~np.isin(codes, codes[done])
    return rows


def _surveymonkey(header: Header, cells: Cells) -> Header | None:
    """A question stands once over its columns, and the id has nothing below it."""
    if not (header.depth == 2 and header.questions and not cells.line(1)[0] and matches(JUDGE[0], header.names[0])):
        return None
    typed = [k for k, text in enumerate(cells.line(1)) if re.search("Open-Ended Response|please specify", text)]
    own = header.find(
        r"respondentid|collectorid|(?:start|end)date|(?:ip|email)address|(?:first|last)name|customdata\d*"
    )
    return replace(
        header,
        platform="SurveyMonkey",
        survey=True,
        bookkeeping=frozenset(own),
        open_ended=frozenset(typed),
        respondent=0,
    )


def _limesurvey(header: Header, cells: Cells) -> Header | None:
    """In every language it starts with the id, the date of submission, the last page and a language code."""
    if len(header.names) < 5 or len(cells.codes) <= header.depth:
        return None
    ids, dates, pages, languages = cells.texts[cells.codes[header.depth :][:200, :4]].T.tolist()
    spoken = all(re.fullmatch(r"[a-z]{2}(?:-[\w-]+)?", text) for text in languages)
    if not (spoken and all(map(is_number, [*ids, *filter(None, pages)])) and all(map(is_date, filter(None, dates)))):
        return None
    header = _coded_wording(header, cells) or header
    own = header.find("seed|token|(?:start)?date(?:stamp|started|lastaction)?|ipaddr(?:ess)?|refurl")
    total = header.find("interviewtime|totaltime|gesamtzeit|t(?:iempo|empo|emps)totale?|dureetotale|totaletijd")
    timings = range(min(total, default=len(header.names)), len(header.names))
    return replace(
        header,
        platform="LimeSurvey",
        survey=True,
        bookkeeping=frozenset([0, 1, 2, 3, *(k for k in own if k < 10), *timings]),
        open_ended=frozenset(k for k, name in enumerate(header.names) if re.search(r"(?i)(?:\[other|comment)]", name)),
        respondent=0,
        unfinished=lambda body: (body.codes[:, 1] == 0) & body.codes[:, 1].any(),
    )


def _sosci(header: Header, cells: Cells) -> Header | None:
    if not (header.find("case") and header.find("questnnr")):
        return None
    own = header.find(
        r"case|serial|ref|questnnr|mode|started|time(?:\d+|sum|rsi)|mailsent|lastdata|finished|qviewer|"
        "(?:last|max)page|missing|missrel|degtime|status"
    )
    return replace(
        header,
        platform="SoSci Survey",
        survey=True,
        bookkeeping=frozenset(own),
        respondent=header.find("case")[0],
        unfinished=lambda body: _not_finished(header, body),
    )


def _forms(header: Header, cells: Cells) -> Header | None:
    """Forms that head each column with its question, after a few columns of their own."""
    names, first = header.names, cells.line(header.depth)
    if matches(TIMESTAMP, names[0]):
        return replace(header, platform="Google Forms", survey=True, bookkeeping=frozenset([0]))
    if len(names) > 5 and key(names[0]) == "id" and is_date(first[1]) and is_date(first[2]):
        own = [0, 1, 2, *(k for k in (3, 4, 5) if is_date(first[k]) or first[k] == "anonymous" or "@" in first[k])]
        return replace(header, platform="Microsoft Forms", survey=True, bookkeeping=frozenset(own), respondent=0)
    if header.find("提交答卷时间"):
        own = header.find("序号|提交答卷时间|所用时间|来源|来源详情|来自ip|总分")
        return replace(header, platform="Wenjuanxing", survey=True, bookkeeping=frozenset(own))
    if "_uuid" in names:
        own = [k for k, name in enumerate(names) if name.startswith("_") or name in ("start", "end", "deviceid")]
        return replace(header, platform="KoboToolbox", survey=True, bookkeeping=frozenset(own))
    return None


def _sequencing(header: Header, cells: Cells) -> Header | None:
    """mothur's shared files, and QIIME 2's metadata."""
    if matches("labelgroupnum[a-z]+", "".join(header.names[:3])):
        return replace(header, platform="mothur", bookkeeping=frozenset([0, 2]), label=1)
    if (kinds := [text.lower() for text in cells.line(1)])[0] == "#q2:types":
        names = cells.line(0)
        typed = frozenset(k for k, kind in enumerate(kinds) if kind == "categorical")
        return Header(names, names, names, depth=2, platform="QIIME 2", categorical=typed, label=0)
    return None


def _coded_wording(header: Header, cells: Cells) -> Header | None:
    """A code before the wording: 'Q5r2: ...' in Decipher, and 'Q5[SQ002]. ...' in LimeSurvey."""
    coded = [name for name in header.names if re.match(r"\w+(?:\d[rc_]\d+|\[\w+\])[:.] ", name)]
    if header.wording != header.names or len(coded) < 6:
        return None
    parts = [re.fullmatch(r"([\w\[\]]+)[:.] (.+)", name) for name in header.names]
    return replace(
        header,
        wording=[found[2] if found else name for found, name in zip(parts, header.names)],
        ids=[found[1] if found else name for found, name in zip(parts, header.names)],
    )


def _trimmed(header: Header, cells: Cells) -> Header | None:
    """An export that has lost its platform's other columns, but has an id in each row and a status."""
    ids, submitted, finished = header.find("|".join(JUDGE)), header.find("submitdate"), header.find("finished")
    body = cells.part(slice(header.depth, None))
    if not ids or not (finished or submitted) or len(body.counts_in(ids[0])[0]) < len(body.codes):
        return None
    own = frozenset(header.find("submitdate|lastpage|finished|progress"))
    if submitted and header.find("lastpage"):
        return replace(header, bookkeeping=own, unfinished=lambda body: body.codes[:, submitted[0]] == 0)
    if finished and len(body.counts_in(finished[0])[0]) <= 2:
        return replace(header, bookkeeping=own, unfinished=lambda body: _not_finished(header, body))
    return None


def _holding(body: Cells, column: int, pattern: str) -> Bools:
    used = body.counts_in(column)[0][:50]
    hits = [code for code, text in zip(used, body.texts[used]) if re.fullmatch(pattern, text, re.IGNORECASE)]
    return np.isin(body.codes[:, column], hits)


def _without_markup(text: str) -> str:
    """Web forms leave their HTML in the wording."""
    plain = re.sub(r"</?(?:b|i|u|p|br|em|strong|span|div|font)\b[^>]*>", " ", html.unescape(text))
    return text if plain == text else BLOCK_MARK.join(" ".join(part.split()) for part in plain.split(BLOCK_MARK))
