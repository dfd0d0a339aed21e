"""Delimited text to codes and numbers, with no Python object for each cell. That is most of the speed of reading."""

from typing import Any

from ...compute import Floats, Ints, loop

_LINE, _SPACE, _QUOTE, _PLUS, _COMMA, _MINUS, _POINT, _ZERO = b'\n "+,-.0'

# What `parse` finds that a text is.
WORD, WHOLE, POINT, COMMA, LONG = range(5)


@loop
def split(
    text: Any, separator: int, store: Any, starts: Ints, slots: Ints, codes: Ints, widths: Ints
) -> tuple[int, int]:
    """Write each cell's code to `codes` and each row's number of cells to `widths`.

    `text` is UTF-8 and ends with a line end. The text of code k goes to `store[starts[k] : starts[k + 1]]`, with a 0
    after it. `slots` is an empty hash table whose length is a power of 2. Returns the numbers of rows and of codes;
    the latter is 0 if the next row has an unclosed quotation mark.
    """
    at, size, mask = 0, len(text), len(slots) - 1
    cell, row, row_start, count, top = 0, 0, 0, 1, 1
    starts[1] = 1
    while at < size:
        while text[at] == _SPACE:
            at += 1
        end = top
        if text[at] == _QUOTE:
            at += 1
            while at < size and (text[at] != _QUOTE or text[at + 1] == _QUOTE):
                store[end] = text[at]
                end, at = end + 1, at + 1 + (text[at] == _QUOTE)
            if at >= size:
                return row, 0
            at += 1
        while text[at] != separator and text[at] != _LINE:
            store[end] = text[at]
            end, at = end + 1, at + 1
        while end > top and store[end - 1] == _SPACE:
            end -= 1
        code = 0
        if end > top:
            slot = end - top
            for k in range(top, end):
                slot = (slot * 131 + store[k]) & 0x7FFFFFFF
            slot = (slot * 2654435761 >> 16) & mask
            while slots[slot] and not code:
                other = int(slots[slot])
                shift, k = int(starts[other]) - top, top
                if starts[other + 1] - shift == end + 1:
                    while k < end and store[k] == store[k + shift]:
                        k += 1
                code, slot = other if k == end else 0, (slot + 1) & mask
            if not code:
                slots[slot] = code = count
                store[end] = 0
                count, top = count + 1, end + 1
                starts[count] = top
        codes[cell] = code
        cell += 1
        if text[at] == _LINE:
            widths[row] = cell - row_start
            row, row_start = row + 1, cell
        at += 1
    return row, count


@loop
def parse(store: Any, starts: Ints, forms: Ints, digits: Floats, places: Ints) -> None:
    """For each stored text that is a plain number: its form, its digits as a whole number, and its decimal places.

    A number with an exponent or more than 15 digits is LONG, and left to Python, which rounds it correctly.
    """
    for code in range(1, len(forms)):
        first, end = int(starts[code]), int(starts[code + 1]) - 1
        at = first + (store[first] == _MINUS or store[first] == _PLUS)
        value, seen, after, form = 0.0, 0, 0, WHOLE
        while at < end:
            if _ZERO <= store[at] <= _ZERO + 9:
                value, seen, after = value * 10 + (store[at] - _ZERO), seen + 1, after + (form != WHOLE)
            elif form == WHOLE and (store[at] == _POINT or store[at] == _COMMA):
                form = POINT if store[at] == _POINT else COMMA
            else:
                break
            at += 1
        if not seen or (form != WHOLE and not after):
            continue
        if at == end and seen <= 15:
            forms[code], digits[code], places[code] = form, -value if store[first] == _MINUS else value, after
        elif form == POINT:
            if 3 <= end - at <= 4 and store[at] | 32 == 101 and (store[at + 1] == _MINUS or store[at + 1] == _PLUS):
                at += 2
                while _ZERO <= store[at] <= _ZERO + 9:
                    at += 1
            forms[code] = LONG if at == end else WORD
