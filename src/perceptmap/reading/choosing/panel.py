"""Which layout a panel has: pairs, stacked rows, a row for each object, or a row for each respondent."""

from collections import defaultdict

from perceptmap.base import Remedy, listed
from perceptmap.reading import vocabulary as usual
from perceptmap.reading.options import UnrecognisedError
from perceptmap.reading.questions import Column, Question, find_design, profiles, survey_questions
from perceptmap.reading.questions.question import item_number, stem_of
from perceptmap.reading.questions.survey import batteries, providers
from perceptmap.reading.sheets import Sheet

from .by_object import choose_by_object
from .pairs import choose_pair_list, choose_pairs_in_columns
from .question import described
from .respondents import choose_grid, choose_liking_alone, choose_own_brand
from .stacked import choose_stacked


def choose_panel(sheet: Sheet, *, unasked: bool = False) -> None:
    """Write the recipe. If a panel is `unasked` for, it needs evidence of judges: the sheet may as well be a table."""
    options, columns = sheet.options, profiles(sheet)

    def allowed(*layouts: str) -> bool:
        return options.layout is None or options.layout in layouts

    if allowed("pairs") and choose_pair_list(sheet, columns, judged=True):
        return
    design = find_design(sheet, columns, by_name_only=unasked) if allowed("long", "matrices") else None
    repeated = design is not None and bool(design.judges) and sheet.levels(design.judges[-1]) < len(sheet)
    if design and repeated and (design.evident or options.layout or options.object):
        return choose_stacked(sheet, columns, design)
    if not design and allowed("objects") and not sheet.header.survey and choose_by_object(sheet, columns):
        return
    if not design and allowed("respondents") and choose_pairs_in_columns(sheet, columns):
        return
    questions = sheet.findings.questions = survey_questions(sheet, columns)
    grids = [question for question in questions if question.type == "grid" and _is_evident(sheet, question, unasked)]
    if (
        (grids or not design)
        and not (options.object or options.layout == "long")
        and choose_grid(sheet, columns, grids)
    ):
        return
    if design:
        return choose_stacked(sheet, columns, design) if repeated else choose_own_brand(sheet, columns, design)
    if not allowed("respondents") or not choose_liking_alone(sheet, columns, unasked):
        raise _no_panel(sheet, columns, questions)


def _is_evident(sheet: Sheet, grid: Question, unasked: bool) -> bool:
    """Sepal.Length and Petal.Width cross too."""
    if not unasked or sheet.header.survey or sheet.header.labelled or sheet.find(*usual.JUDGE):
        return True
    return len(grid.items) > max(4, len(sheet.titles) / 2) and not any(item.column.high > 999 for item in grid.items)


def _no_panel(sheet: Sheet, columns: list[Column], questions: list[Question]) -> UnrecognisedError:
    if not (sheet.header.survey or sheet.header.labelled or sheet.find(*usual.JUDGE)) or not batteries(questions):
        return UnrecognisedError(
            f"No judges and objects were found in the {len(columns):,} columns. A table or crosstab has no judges: map "
            "it with perceptmap pca, ca or unfold. If a row is a respondent, head the columns as in Acme_modern.",
            Remedy("If a row is one judge and object, to name their columns", judge=..., object=...),
            Remedy("If a row is an object and the columns are judges", layout="objects", kind=...),
        )
    rated = [question for question in batteries(questions) if question.type in ("ratings", "quantities", "liking")]
    alike = defaultdict(list)
    for question in rated:
        items = [
            item_number(column, stem_of(sheet, column)) if name == column.title else name
            for column, name, _ in question.items
        ]
        alike[tuple(items)].append(question.name)
    shared = [names for items, names in alike.items() if len(names) > 1 and all(items)]
    together = [Remedy(f"If {listed(names)} are about the same objects", question=names) for names in shared[:2]]
    return UnrecognisedError(
        "No question asks about several objects on several attributes. A battery goes to perceptmap pca, cluster or "
        "unfold, and perceptmap inspect lists them.",
        *together,
        *(
            Remedy(f"If each person rated their own {described(q)}", object=q.columns[0])
            for q in providers(questions)[:3]
        ),
        *(Remedy(f"If {described(q)} is the liking of its items", question=q.name) for q in rated[:2]),
        Remedy("If a row is one judge and object, to name their columns", judge=..., object=...),
    )
