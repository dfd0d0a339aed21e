"""A row for each cell of a table: site, species and count; or judge, object and one rating."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ...base import InputError, Remedy, quoted
from ...data import Table
from .. import vocabulary as usual
from ..cells import Sheet, is_number
from ..cells.coded import check_cells
from ..options import Options, is_none
from ..roles.labels import changes, joined_labels, required_labels
from ..roles.people import find_groups
from ..values import Block, measurements
from ..values.variables import are_counts_without_zeros
from .long import long_columns, read_long


def read_records(sheet: Sheet, options: Options) -> Table | None:
    """The table, if the rows are records."""
    # A table of what is known of each sample may have columns of sites, species and subjects too.
    named = sheet.levels(0) == len(sheet) and (
        sheet.find(*usual.OBJECT, usual.SITE, among=[0]) or not is_number(sheet.body.line(0)[0])
    )
    if is_none(options.object) or (named and not options.object):
        return None
    if counts := _count_columns(sheet, options):
        return _from_counts(sheet, *counts, options)
    if options.object or not sheet.find(*usual.JUDGE, usual.NAMED_JUDGE):
        return None
    long = long_columns(sheet, Options(), unasked=True)
    if not long or not long.judges or sheet.levels(long.judges[0]) == len(sheet):
        return None
    panel = read_long(sheet, long, replace(options, ideal="none", liking="none"))
    if panel.kind not in ("ratings", "checks") or panel.data.shape[1] > 1:
        raise InputError(
            f"The file is a panel: it has a row for each {quoted(map(sheet.title, long.judges + long.objects))}. "
            "Use perceptmap panel (read_panel).",
            Remedy("For a table of judges by objects on one attribute", attributes=...),
        )
    sheet.found.layout = "records"
    sheet.found.detail("Rearranged as a table of judges by objects.")
    frame = pd.DataFrame(panel.cube()[:, :, 0], panel.judges, panel.objects.rename(None))
    return Table(frame, (), panel.weights, panel.groups)


def _count_columns(sheet: Sheet, options: Options) -> tuple[list[int], int, int | None] | None:
    """The columns of sites, species and counts: by name, or as two of repeating labels beside one of numbers."""
    free = sheet.free()
    if not 1 < len(free) <= 30 or len(sheet) < 3:
        return None
    if not sheet.names[free[0]] and sheet.levels(free[0]) == len(sheet):  # R's row numbers
        free = free[1:]
    free = [k for k in free if sheet.levels(k) > 1 or len(free) <= 3 or sheet.find(usual.COUNT, among=[k])]
    repeating = [k for k in free if 1 < sheet.levels(k) < len(sheet)]
    numeric = [k for k in free if all(map(is_number, sheet.texts(k, 20)))]
    species = sheet.find(usual.SPECIES, usual.FEATURE, among=repeating)
    sites = sheet.all_named(options.object, "object") or sheet.find(usual.SITE, among=repeating)[:1]
    others = [k for k in numeric if k not in sites + species]
    counts = sheet.all_named(options.attributes, "attributes") if species and sites else []
    counts = counts or sheet.find(usual.COUNT, usual.VALUE, among=others) or (others if len(free) == 3 else [])
    if species and sites and not counts:  # The others describe the site, as its latitude or the year does.
        site = joined_labels(sheet, sites)[0] if sheet.body.codes[:, sites].all() else np.zeros(len(sheet), dtype=int)
        own = [k for k in others if changes(sheet.body.codes[:, k], site) and sheet.levels(k) < len(sheet)]
        once = len(np.unique(sheet.body.codes[:, [*sites, species[0]]], axis=0)) > 0.9 * len(sheet)
        counts = own if len(own) == 1 and once else []
    if (
        species
        and sites
        and species[0] not in sites
        and (len(counts) == 1 or (counts and not options.attributes) or not others)
    ):
        return sites, species[0], next(iter(counts), None)
    # Whatever they are called: one column of numbers, and two of labels whose pairs never repeat.
    count = free[2:] if len(free) == 3 and free[2] in numeric else numeric
    labels = [k for k in repeating if k not in count][:2]
    if len(count) != 1 or len(labels) < 2 or labels[1] in numeric or sheet.find(*usual.JUDGE):
        return None
    pairs = sheet.body.codes[:, labels]
    if not len(np.unique(pairs, axis=0)) == len(pairs) >= 1.5 * max(map(sheet.levels, labels)):
        return None
    row, column = labels[::-1] if labels[0] in species or sites == labels[1:] else labels
    return ([row], column, count[0]) if sites in ([], [row]) else None


def _from_counts(sheet: Sheet, sites: list[int], species: int, count: int | None, options: Options) -> Table:
    found = sheet.found
    found.layout = "records"
    (row, labels), (column, names) = joined_labels(sheet, sites, species), required_labels(sheet, species, sites[0])
    check_cells(len(labels), len(names))
    sheet.assign(sites, "object", "names the rows")
    sheet.assign([species], "attribute", "names the columns")
    sheet.assign([] if count is None else [count], "answer", "holds the values")
    values = np.ones(len(sheet)) if count is None else measurements(Block.of(sheet, [count]), options)[:, 0]
    labels, cell = labels.rename(sheet.names[sites[0]] or "object"), row * len(names) + column
    table, records = (
        np.bincount(cell, own, len(labels) * len(names)).reshape(len(labels), -1) for own in (values, None)
    )
    counted = count is None or bool(sheet.find(usual.COUNT, usual.SPECIES, usual.FEATURE, among=[species, count]))
    gapped = np.where(records == 0, np.nan, table)
    counted = counted or are_counts_without_zeros(gapped)
    table = table if counted else gapped
    text = f"Rearranged the records as a table of '{labels.name}' by '{sheet.title(species)}'"
    found.change(
        text
        + ", with 0 where there is none" * bool(counted and not records.all())
        + ", adding up repeats" * bool(records.max() > 1)
        + "."
    )
    background = find_groups(sheet, row, labels, options, None)
    sheet.leave_out(sheet.free(), "not needed", quietly=True)
    return Table(
        pd.DataFrame(table if (table % 1 != 0).any() else table.astype(np.int64), labels, names), (), None, background
    )
