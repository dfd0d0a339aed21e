"""One simulated study, and the forms in which it could be saved."""

import csv
import json

import numpy as np
import pandas as pd
import xlsxwriter

import perceptmap as pm

BRANDS = ["Acme", "Bolt & Co", "Café Zero", "NA"]
STATEMENTS = ["Modern", "Good value", "Good taste"]
WORDS = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"]
CUBE = np.random.default_rng(1).integers(1, 6, (12, 4, 3)).astype(float)
CUBE[2, 1] = CUBE[5, 3, 0] = np.nan
JUDGES = [str(k + 1) for k in range(len(CUBE))]
CELLS = [(brand, statement) for brand in BRANDS for statement in STATEMENTS]
PRIVATE = ["jo1@example.org", "192.0.2.1", "Surname1", "my own words"]


def cell(value, words=False, blank=""):
    return blank if np.isnan(value) else WORDS[int(value) - 1] if words else int(value)


def answers(j, **how):
    return [cell(value, **how) for value in CUBE[j].ravel()]


def private(j):
    return [f"jo{j}@example.org", f"192.0.2.{j}", f"Surname{j}", f"my own words {j}"]


def long():
    rows = [[j, b, *map(cell, CUBE[k, o])] for k, j in enumerate(JUDGES) for o, b in enumerate(BRANDS)]
    return [["judge", "object", *STATEMENTS], *rows]


def long_with_extras():
    header, *rows = long()
    extras = [[k % 4 + 1, 20 + k // 4, 30 + k * 7 % 41, k // 4 % 5, *private(k // 4)] for k in range(len(rows))]
    names = ["Order", "Age", "Duration (s)", "Overall mood", "Email", "IP", "Last name", "Comments"]
    return [[" PANELIST_code", "Sample Name ", *header[2:], *names], *(a + b for a, b in zip(rows, extras))]


def tidy():
    rows = [[j, b, s, value] for j, b, *values in long()[1:] for s, value in zip(STATEMENTS, values)]
    return [["Assessor", "Product", "Attribute", "Score"], *rows]


def plain():
    header = ["id", "age", *(f"{b}_{s}" for b, s in CELLS)]
    return [header, *([j, 20 + k, *answers(k, blank=-99)] for k, j in enumerate(JUDGES))]


def qualtrics(text="{b} - Rate this brand - {s}", words=True):
    ids = [f"{b + 1}_Q5_{s + 1}" for b in range(4) for s in range(3)]
    names = ["StartDate", "Status", "Finished", "ResponseId", "RecipientEmail", "IPAddress", "RecipientLastName", "Q9"]
    imports = ["startDate", "status", "finished", "_recordId", "recipientEmail", "ipAddress", "recipientLastName", "Q9"]
    return [
        names + ids,
        ["Start", "Typ", "Fertig", "ID", "Mail", "IP", "Name", "Why?", *(text.format(b=b, s=s) for b, s in CELLS)],
        [json.dumps({"ImportId": name}) for name in imports + ids],
        ["2026-03-02 09:14:00", 1, 1, "R_preview", *private(0), *answers(0, words=words)],
        *(["2026-03-02 09:14:00", 0, 1, j, *private(k), *answers(k, words=words)] for k, j in enumerate(JUDGES)),
        ["2026-03-02 09:14:00", 0, 0, "R_unfinished", *private(0), *answers(0, words=words)],
    ]


def qualtrics_reversed():
    return qualtrics("Please rate - {s} - {b}", words=False)


def qualtrics_legacy():
    names, wording, _, *rows = qualtrics()
    wording[:8] = ["StartDate", "Status", "Finished", "ResponseID", "EmailAddress", "IPAddress", "Name", "Why?"]
    return [[f"V{k + 1}" for k in range(7)] + names[7:], wording, *rows]


def surveymonkey():
    blocks = [f"How do you see {b}?" if s == STATEMENTS[0] else "" for b, s in CELLS]
    return [
        ["Respondent ID", "Email Address", "IP Address", "Last Name", "Why?", *blocks, "Age"],
        ["", "", "", "", "Open-Ended Response", *(s for _, s in CELLS), "Response"],
        *([j, *private(k), *answers(k, words=True, blank="N/A"), "25-34"] for k, j in enumerate(JUDGES)),
    ]


def google_forms():
    header = ["Zeitstempel", "Email Address", *(f"How do you see {b}? [{s}]" for b, s in CELLS)]
    rows = [["02/03/2026 09:14:00", private(k)[0], *answers(k, words=True, blank="Don't know")] for k in range(12)]
    return [header, *(["5 - Strongly agree" if c == WORDS[4] and k % 2 else c for c in r] for k, r in enumerate(rows))]


def by_object():
    header = ["Product", *(f"{j}-{s}" for j in JUDGES for s in STATEMENTS)]
    return [header, *([b, *map(cell, CUBE[:, o].ravel())] for o, b in enumerate(BRANDS))]


FORMS = [long, long_with_extras, tidy, plain, qualtrics, qualtrics_reversed, qualtrics_legacy]
FORMS += [surveymonkey, google_forms, by_object]


def save(path, rows, delimiter=",", encoding="utf-8", end="\n"):
    """Rows, or text with | for a line end, as a text file; sheets of rows as a workbook."""
    if path.suffix == ".xlsx":
        with xlsxwriter.Workbook(path) as book:
            for name, cells in (rows if isinstance(rows, dict) else {"Data": rows}).items():
                page = book.add_worksheet(name)
                for k, row in enumerate(cells):
                    page.write_row(k, 0, row)
    elif isinstance(rows, str):
        path.write_text(rows.replace("|", "\n"), encoding)
    else:
        with path.open("w", encoding=encoding, newline="") as file:
            csv.writer(file, delimiter=delimiter, lineterminator=end).writerows(rows)
    return path


def read_any(source):
    return pm.inspect(source).apply()


def read_matrix_or_table(source):
    return pm.inspect(source, expect="dissimilarities or table").apply()


def rated(judges=12, objects=BRANDS, names=STATEMENTS, top=7, seed=0):
    """A long frame of random ratings."""
    index = pd.MultiIndex.from_product([[f"J{k + 1}" for k in range(judges)], objects], names=["judge", "object"])
    values = np.random.default_rng(seed).integers(1, top + 1, (len(index), len(names)))
    return pd.DataFrame(values, index, names).reset_index()


def survey(headings, n=30, top=5, seed=0):
    """A row of random ratings for each respondent."""
    values = np.random.default_rng(seed).integers(1, top + 1, (n, len(headings)))
    return pd.DataFrame(values, pd.RangeIndex(1, n + 1, name="id"), headings).reset_index()


def remedies(source, **options):
    """The plan that each remedy of an ambiguity leads to."""
    plan = pm.inspect(source, strict=False, **options)
    assert plan.problem
    return [plan.edit(**own.options) for own in plan.problem.remedies if ... not in own.options.values()]
