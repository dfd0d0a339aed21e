"""A row for each cell of a table: site, species and count; or judge, object and one rating."""

from perceptmap.base import InputError, Remedy, quoted
from perceptmap.reading import vocabulary as usual
from perceptmap.reading.options import is_none
from perceptmap.reading.questions import Column, Item, find_design
from perceptmap.reading.questions.design import changes, combined
from perceptmap.reading.recipe import Coding, CodingKind
from perceptmap.reading.sheets import Sheet

from .measurements import cover_columns
from .people import choose_groups
from .roles import assign, assign_items, leave_the_rest
from .row_labels import row_number_columns
from .stacked import choose_stacked


def choose_records(sheet: Sheet, columns: list[Column]) -> bool:
    """If the names say that the rows are records, and the cells allow it."""
    options, first = sheet.options, len(row_number_columns(sheet))
    # A table of what is known of each sample may have columns of sites, species and subjects too.
    labelled = (
        not first and sheet.levels(0) == len(sheet) and not (sheet.numbers(0) % 1 > 0).any() and sheet.titles[0] != "id"
    )
    if is_none(options.object) or (
        labelled
        and not options.object
        and not sheet.find(usual.COUNT, usual.SPECIES, usual.FEATURE, among=[0])
        and len(sheet.titles) > 3
    ):
        return False
    return _choose_counts(sheet, columns[first:]) or (
        not options.object and _choose_ratings(sheet, columns, bool(first))
    )


def _choose_counts(sheet: Sheet, columns: list[Column]) -> bool:
    options, recipe = sheet.options, sheet.findings.recipe
    if len(columns) > 30 or not (sides := _sides(sheet, columns)):
        return False
    *sites, species = sides
    site, others = (
        combined(sheet, sites),
        [column for column in columns if column.at not in sides and sheet.levels(column.at) > 1],
    )
    numeric = [c for c in others if c.is_rating or c.type in ("tick", "identifier") or cover_columns(sheet, [c])]
    varying = [
        c for c in numeric if changes(sheet.body.codes[:, c.at], site) and (c.type != "identifier" or len(others) == 1)
    ]
    named = sheet.all_named(options.attributes, "attributes") or sheet.find(usual.COUNT, usual.VALUE)[:1]
    once = combined(sheet, [species], site).max() + 1 > 0.9 * len(sheet)
    counts = [column for column in others if column.at in named] or (varying if once else [])
    if len(counts) > 1 or (len(varying) > 1 and not once) or (not counts and (numeric or row_number_columns(sheet))):
        return False
    recipe.layout = "records"
    assign(sheet, sites, "object", "names the rows")
    assign(sheet, [species], "attribute", "names the columns")
    uses = assign_items(sheet, [Item(column, column.title) for column in counts], "answer", "holds the values")
    counted = sheet.find(usual.COUNT, usual.SPECIES, usual.FEATURE) or (counts and counts[0].low == 1)
    kind: CodingKind = "cover" if cover_columns(sheet, counts) else "counts" if counted else "numbers"
    recipe.coded(uses, Coding(kind, missing=options.plus("missing")))
    choose_groups(sheet, columns, people=False)
    leave_the_rest(sheet, columns)
    return True


def _sides(sheet: Sheet, columns: list[Column]) -> list[int]:
    """The columns of sites, and then that of species. Of two labels and a number, one sign is enough."""
    repeating = [column.at for column in columns if 1 < sheet.levels(column.at) < len(sheet)]
    species = sheet.find(usual.SPECIES, usual.FEATURE, among=repeating)[:1]
    sites = sheet.all_named(sheet.options.object, "object") or sheet.find(usual.SITE, among=repeating)[:1]
    if species and sites:
        return [] if species[0] in sites else sites + species
    labels = [
        column.at for column in columns if column.at in repeating and not column.is_rating and column.type != "tick"
    ]
    labels = list(dict.fromkeys([*sites, *(k for k in labels if k not in species), *species]))
    others = [column for column in columns if column.at not in labels and sheet.levels(column.at) > 1]
    if (
        len(others) != 1
        or len(labels) != 2
        or sheet.find(*usual.JUDGE)
        or combined(sheet, labels).max() + 1 < len(sheet)
    ):
        return []
    # Counts from 1, with pairs lacking, leave out their zeros.
    sparse = others[0].low == 1 and len(sheet) < sheet.levels(labels[0]) * sheet.levels(labels[1])
    if sheet.options.object or (not row_number_columns(sheet) and (species or sparse or sheet.find(usual.COUNT))):
        return labels
    rows, across = (sheet.titles[k] for k in labels)
    remedy = Remedy(f"For a table of '{rows}' by '{across}'", object=rows)
    sheet.findings.recipe.say(
        f"There is one row for each '{rows}' and '{across}', as records have.", remedy, severity="warning"
    )
    return []


def _choose_ratings(sheet: Sheet, columns: list[Column], numbered: bool) -> bool:
    """One rating for each judge and object. Beside other columns, they must be called products, brands or samples."""
    options, recipe = sheet.options, sheet.findings.recipe
    called = sheet.find(usual.JUDGE[0], usual.NAMED_JUDGE) and sheet.find(
        *usual.OBJECT[: 1 if numbered or len(columns) > 4 else 3]
    )
    if not called or len(options.plus("attributes")) > 1:
        return False
    design = find_design(sheet, columns, by_name_only=True)
    if not design or not design.evident:
        return False
    choose_stacked(sheet, columns, design)
    names = list(dict.fromkeys(use.attribute for use in recipe.with_role("answer")))
    if recipe.kind not in ("ratings", "checks") or len(names) > 1:
        names = [use.attribute for use in recipe.with_role("liking")] + names
        sides = quoted(sheet.titles[k] for k in design.judges + design.objects)
        raise InputError(
            f"The file is a panel: it has a row for each {sides}. Use perceptmap panel (read_panel).",
            *(Remedy(f"For a table of judges by objects on '{name}'", attributes=name) for name in names[:3]),
            Remedy("To read its rows as they stand", object="none"),
        )
    recipe.layout, recipe.people = "records", True
    return True
