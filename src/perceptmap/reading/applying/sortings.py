"""The groups of a sorting, and the words with which judges describe what they sorted or placed."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from perceptmap.base import counted
from perceptmap.compute import Bools, Floats, Ints
from perceptmap.reading.cells import number
from perceptmap.reading.findings import Findings
from perceptmap.reading.recipe import Use
from perceptmap.reading.values.privacy import CONTACT
from perceptmap.reading.values.words import is_blank

from .entries import Entries


def groups_in(entries: Entries) -> Floats:
    """One column of groups, numbered within each judge."""
    codes, distinct = pd.factorize(_cells(entries, entries.sheet.findings.recipe.with_role("answer")))
    texts = [None if not text or is_blank(text) else _spelling(text) for text in entries.sheet.body.texts[distinct]]
    names = pd.factorize(np.array(texts, dtype=object))[0][codes]
    placed = names >= 0
    groups = pd.Series(pd.factorize((entries.judge * len(texts) + names)[placed])[0])
    values = np.full((len(names), 1), np.nan)
    values[placed, 0] = groups.groupby(entries.judge[placed]).rank(method="dense")
    entries.sheet.findings.detail("Numbered each judge's groups in order of appearance.")
    return values


def words_in(entries: Entries, seen: Bools) -> pd.Series | None:
    """By judge and object. A sorting's groups may be named in words too."""
    recipe = entries.sheet.findings.recipe
    if not (uses := recipe.with_role("words") or (recipe.with_role("answer") if recipe.kind == "sorting" else [])):
        return None
    index = pd.MultiIndex.from_arrays([entries.people.labels[entries.judge], entries.objects[entries.object]])
    texts = pd.Series(entries.sheet.body.texts[_cells(entries, uses)], index, dtype=object)[seen]
    texts = texts[texts.str.contains(r"[^\W\d_]{3}") & ~texts.str.contains(CONTACT)]
    texts = _without_own_sentences(texts, entries.sheet.findings)
    texts = texts[~texts.str.fullmatch(r"(?i)(?:group|groupe|gruppe|grupo|pile|cluster)[\W_]*\w{1,2}")]
    return texts.groupby(level=[0, 1], sort=False).agg(";".join).rename("words") if len(texts) else None


def _cells(entries: Entries, uses: list[Use]) -> Ints:
    return entries.spread(entries.sheet.body.codes[:, entries.sheet.at(use.column for use in uses)], uses)[:, 0]


def _spelling(group: str) -> str | float:
    return number(group) if re.fullmatch(r"\d+(?:\.0+)?", group) else group.casefold()


def _without_own_sentences(texts: pd.Series, findings: Findings) -> pd.Series:
    """A phrase of four words or more that only one judge wrote is that person's own, and describes nothing shared."""
    phrases = {text: [part.strip() for part in re.split("[;,]", text)] for text in texts.unique()}
    said = {
        (phrase.casefold(), judge)
        for judge, text in zip(texts.index.get_level_values(0), texts)
        for phrase in phrases[text]
    }
    own = {phrase for phrase, n in Counter(phrase for phrase, _ in said).items() if n == 1 and phrase.count(" ") >= 3}
    if not own:
        return texts
    findings.detail(f"Left out {counted(len(own), 'long phrase')} that only one judge wrote.")
    kept = {text: [phrase for phrase in parts if phrase.casefold() not in own] for text, parts in phrases.items()}
    texts = texts.map({text: text if parts == phrases[text] else ";".join(parts) for text, parts in kept.items()})
    return texts[texts != ""]
