"""What a file's own headings call a judge and an object."""

import re

import pandas as pd

from perceptmap.reading.sheets import Sheet
from perceptmap.reading.vocabulary import NOUNS, key

_ASKED_ABOUT = "brand", "product"  # In a question's wording, "item" or "sample" may mean anything.


def nouns_of(sheet: Sheet, objects: pd.Index) -> dict[str, str]:
    """By "judge" and "object", where the file shows it."""
    recipe = sheet.findings.recipe
    nouns = {"judge": "respondent"} if sheet.header.platform or sheet.header.labelled else {}
    things = recipe.columns("object")[:1] if recipe.layout == "long" else []
    for part, titles in (("judge", recipe.columns("judge")[-1:]), ("object", things)):
        for start in filter(key("".join(titles)).startswith, NOUNS[part]):
            nouns[part] = NOUNS[part][start]
    if things:
        wordings = [heading.wording for heading in sheet.findings.headings if heading.title in things]
    else:
        names = [name for name in objects.astype(str) if not name.isdigit()]
        wordings = [own.wording for own in sheet.findings.headings if any(name in own.wording for name in names)]
    words = set(re.findall(r"[a-z]+", " ".join(wordings).lower()))
    found = {noun for word, noun in NOUNS["object"].items() if noun in _ASKED_ABOUT and words & {word, f"{word}s"}}
    if not found and recipe.layout == "respondents" and recipe.columns("wave"):  # A survey in waves is a brand tracker.
        found = {"brand"}
    return ({"object": found.pop()} if len(found) == 1 else {}) | nouns
