"""A row for each cell of a table: site, species and count; or judge, object and one rating."""

from ...base import InputError, Remedy, quoted
from .. import vocabulary as usual
from ..options import is_none
from ..questions import Column, Item, find_design
from ..questions.design import changes, combined
from ..recipe import Coding
from ..sheets import Sheet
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
    options, recipe = sheet.options, sheet.found.recipe
    repeating = [column.at for column in columns if 1 < sheet.levels(column.at) < len(sheet)]
    species = sheet.find(usual.SPECIES, usual.FEATURE, among=repeating)[:1]
    sites = sheet.all_named(options.object, "object") or sheet.find(usual.SITE, among=repeating)[:1]
    if not (species and sites) or species[0] in sites or len(columns) > 30:
        return False
    site, others = combined(sheet, sites), [column for column in columns if column.at not in sites + species]
    varying = [
        c
        for c in others
        if changes(sheet.body.codes[:, c.at], site) and (c.is_rating or c.type == "tick" or cover_columns(sheet, [c]))
    ]
    named = sheet.all_named(options.attributes, "attributes") or sheet.find(usual.COUNT, usual.VALUE)
    once = combined(sheet, species, site).max() + 1 > 0.9 * len(sheet)
    counts = [column for column in others if column.at in named] or (varying if once else [])
    if (len(counts) > 1 and (options.attributes or not named)) or (
        not counts and (varying or row_number_columns(sheet))
    ):
        return False
    recipe.layout = "records"
    assign(sheet, sites, "object", "names the rows")
    assign(sheet, species, "attribute", "names the columns")
    uses = assign_items(sheet, [Item(column, column.title) for column in counts[:1]], "answer", "holds the values")
    recipe.coded(
        uses, Coding("cover" if cover_columns(sheet, counts[:1]) else "numbers", missing=options.plus("missing"))
    )
    choose_groups(sheet, columns, people=False)
    leave_the_rest(sheet, columns)
    return True


def _choose_ratings(sheet: Sheet, columns: list[Column], numbered: bool) -> bool:
    """One rating for each judge and object. With row numbers before them, they must be called judges and products."""
    options, recipe = sheet.options, sheet.found.recipe
    called = sheet.find(usual.JUDGE[0], usual.NAMED_JUDGE) and sheet.find(*usual.OBJECT[: 1 if numbered else 3])
    if not called or len(options.plus("attributes")) > 1:
        return False
    design = find_design(sheet, columns, by_name_only=True)
    if not design or not design.evident:
        return False
    choose_stacked(sheet, columns, design)
    names = list(dict.fromkeys(use.attribute for use in recipe.with_role("answer")))
    if recipe.kind not in ("ratings", "checks") or len(names) > 1:
        names = [use.attribute for use in recipe.with_role("liking")] + names
        raise InputError(
            f"The file is a panel: it has a row for each {quoted(sheet.titles[k] for k in design.judges + design.objects)}. "
            "Use perceptmap panel (read_panel).",
            *(Remedy(f"For a table of judges by objects on '{name}'", attributes=name) for name in names[:3]),
            Remedy("To read its rows as they stand", object="none"),
        )
    recipe.layout, recipe.people = "records", True
    return True
