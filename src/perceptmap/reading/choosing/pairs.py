"""Values for pairs of objects: a row for each pair, or a column."""

import itertools
import re

from perceptmap.base import InputError
from perceptmap.reading import vocabulary as usual
from perceptmap.reading.cells import is_number
from perceptmap.reading.matrices.direction import EITHER
from perceptmap.reading.options import is_none
from perceptmap.reading.questions import Column, Item
from perceptmap.reading.questions.headings import without_shared_wording
from perceptmap.reading.sheets import Sheet

from .coding import choose_codings
from .people import choose_people
from .respondents import respondent_columns
from .roles import assign, assign_items, free, leave_the_rest
from .stacked import numbers_coding

_ENDS = [("from", "to"), ("source", "target"), ("row", "col(?:umn)?"), ("first", "second"), ("left", "right")]
_ENDS += [("i", "j"), ("origin", "destination")]


def choose_pair_list(sheet: Sheet, columns: list[Column], *, judged: bool) -> bool:
    """If two columns name the same objects, and a third holds values. If they are `judged`, a fourth names judges."""
    options, recipe = sheet.options, sheet.findings.recipe
    judges = [] if is_none(options.judge) else sheet.all_named(options.judge, "judge")
    judges = judges or sheet.find(*usual.JUDGE[:2], usual.NAMED_JUDGE)[:1]
    found = _pair_columns(sheet, [column.at for column in free(sheet, columns) if column.at not in judges])
    if not found or (judged and not (judges and sheet.levels(judges[-1]) < len(sheet))):
        return False
    if not judged and judges and len(labels := sheet.labels(judges[-1])[1]) > 1:
        raise InputError(
            f"The file holds the pairs of {len(labels)} judges. Use perceptmap panel or indscal (read_panel)."
        )
    *ends, value = found
    column = next(column for column in columns if column.at == value)
    recipe.layout, recipe.kind = "pairs", "dissimilarities"
    recipe.similarity = usual.is_similarity(column.title) if options.similarity is None else options.similarity
    assign(sheet, ends, "object", "names one object of a pair")
    uses = assign_items(sheet, [Item(column, column.title)], "answer", "the value for a pair")
    names = " and ".join(f"'{sheet.titles[k]}'" for k in ends)
    recipe.say(f"A list of pairs: {names}, with values in '{column.title}'.", severity="detail")
    if judged:
        choose_people(sheet, columns, judges, ends)
        choose_codings(sheet, uses, [column], beside=not options.scale)
    else:
        recipe.coded(uses, numbers_coding(sheet))
    leave_the_rest(sheet, columns)
    return True


def choose_pairs_in_columns(sheet: Sheet, columns: list[Column]) -> bool:
    """If headings such as 'Acme - Bolt' name most of the pairs of some objects."""
    rated = [column for column in columns if column.is_answer]
    parts = {
        c: own[-2:] for c in rated if len(own := re.split(r"\s[-–/]\s|\s(?i:vs?)\.?\s|_|-", c.wording.strip("]"))) > 1
    }
    first = without_shared_wording([own[0] for own in parts.values()], sentences=False) if parts else {}
    items = [Item(column, b, first[a]) for column, (a, b) in parts.items() if first[a] != b]
    firsts, seconds = {item.object for item in items}, {item.attribute for item in items}
    n = len(firsts | seconds)
    if n < 3 or len(firsts & seconds) < n - 2 or len(items) < max(3, 0.4 * n * (n - 1)) or any(map(is_number, seconds)):
        return False
    if sheet.options.similarity is None:
        raise InputError("The columns name pairs of objects, and nothing tells which way their values run.", *EITHER)
    recipe, paired = sheet.findings.recipe, [item.column for item in items]
    recipe.layout, recipe.kind, recipe.similarity = "respondents", "dissimilarities", sheet.options.similarity
    choose_people(sheet, [column for column in columns if column not in paired], respondent_columns(sheet), [])
    choose_codings(sheet, assign_items(sheet, items, "answer", "the value for a pair"), paired)
    leave_the_rest(sheet, columns)
    return True


def _pair_columns(sheet: Sheet, among: list[int]) -> tuple[int, int, int] | None:
    """Two columns that name the same objects, by their headings or by what they hold, and a column of values."""
    options, first_row = sheet.options, sheet.body.line(0)
    stems = [match[1] for name in sheet.titles if (match := re.fullmatch(usual.PAIRED + "[a1]", usual.key(name)))]
    ends = [
        (left[0], right[0])
        for one, two in [(f"{stem}[a1]", f"{stem}[b2]") for stem in stems] + _ENDS
        if (left := sheet.find(one, among=among)) and (right := sheet.find(two, among=among))
    ]
    if len(among) <= 4 or options.layout == "pairs":
        ends += [(a, b) for a, b in itertools.pairwise(among) if not is_number(first_row[a])]
    for a, b in ends:
        first, second = (set(sheet.body.counts_in(k)[0].tolist()) for k in (a, b))
        rest = [k for k in among if k not in (a, b)]
        unlike = len(first & second) < max(1, len(first | second) / 3) or sheet.find(usual.OBJECT[0], among=rest)
        named = sheet.find(usual.DISSIMILARITY, usual.SIMILARITY, usual.VALUE, among=rest)
        # The variables of a table may be called a and b.
        if (unlike and options.layout != "pairs") or (
            not named and is_number(first_row[a]) and len(sheet.titles[a]) < 2
        ):
            continue
        aside = sheet.find(usual.ORDER, usual.REPLICATE, usual.COMMENT, usual.WEIGHT, usual.OCCASION)
        values = sheet.all_named(options.attributes, "attributes") or named or [k for k in rest if k not in aside]
        if len(values) == 1 or (values and named):
            return a, b, values[0]
    return None
