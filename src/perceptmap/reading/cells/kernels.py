"""Delimited text to codes and numbers, with no Python object for each cell. That is most of the speed of reading."""

import math
from typing import Any

from ...compute import Floats, Ints, loop

_LINE, _SPACE, _QUOTE, _PLUS, _COMMA, _MINUS, _POINT, _ZERO, _E = b'\n "+,-.0e'
_FIVES = tuple(5**k for k in range(23))
_TENS = tuple(10.0**k for k in range(23))

# What `parse` finds that a text is. A HARD number is left to Python.
WORD, NUMBER, HARD = range(3)


@loop
def split(
    text: Any, separator: int, matched: int, store: Any, starts: Ints, slots: Ints, codes: Ints, widths: Ints
) -> tuple[int, int]:
    """Write each cell's code to `codes` and each row's number of cells to `widths`.

    `text` is UTF-8 and ends with a line end. The text of code k goes to `store[starts[k] : starts[k + 1]]`, with a 0
    after it. Equal texts get one code, through the empty hash table `slots`, whose length is a power of 2; but after
    `matched` codes, each long decimal gets its own. Returns the numbers of rows and of codes. The latter is 0 if the
    next row has an unclosed quotation mark, and -1 if the table is full.
    """
    at, size, mask = 0, len(text), len(slots) - 1
    cell, row, row_start, count, top, room = 0, 0, 0, 1, 1, len(slots) // 2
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
        byte = text[at]
        while byte != separator and byte != _LINE:
            store[end] = byte
            end, at = end + 1, at + 1
            byte = text[at]
        while end > top and store[end - 1] == _SPACE:
            end -= 1
        code = 0
        if end > top:
            # The bytes of a comma and a point differ only in the bit of 2.
            long = count >= matched and end - top >= 6 and store[top] <= _ZERO + 9
            if not (
                long and (store[top + 1] | 2 == _POINT or store[top + 2] | 2 == _POINT or store[top + 3] | 2 == _POINT)
            ):
                slot = end - top
                for k in range(top, end):
                    slot = (slot * 131 + store[k]) & 0x7FFFFFFF
                slot = (slot * 2654435761 >> 16) & mask
                while slots[slot]:
                    other = int(slots[slot])
                    shift, k = int(starts[other]) - top, top
                    if starts[other + 1] - shift == end + 1:
                        while k < end and store[k] == store[k + shift]:
                            k += 1
                        if k == end:
                            code = other
                            break
                    slot = (slot + 1) & mask
                if not code:
                    slots[slot], room = count, room - 1
                    if room < 0:
                        return row, -1
            if not code:
                store[end] = 0
                code, count, top = count, count + 1, end + 1
                starts[count] = top
        codes[cell] = code
        cell += 1
        if byte == _LINE:
            widths[row] = cell - row_start
            row, row_start = row + 1, cell
        at += 1
    return row, count


@loop
def parse(store: Any, starts: Ints, forms: Ints, point: Floats, comma: Floats) -> None:
    """For each stored text that is a plain number: its value if the decimal mark is a point, and if it is a comma."""
    for code in range(len(forms)):
        first, end = int(starts[code]), int(starts[code + 1]) - 1
        at = first + (store[first] == _MINUS or store[first] == _PLUS)
        begin, digits, mark, lost = at, 0, 0, 0
        while at < end:
            digit = int(store[at]) - _ZERO
            if 0 <= digit <= 9:
                if digits < 10**17:
                    digits = digits * 10 + digit
                else:
                    lost += 1  # beyond what a float holds
            elif not mark and (store[at] == _POINT or store[at] == _COMMA):
                mark = at
            else:
                break
            at += 1
        places, power = at - mark - 1 if mark else 0, 0
        if places and end - at == 4 and store[at] | 32 == _E and (store[at + 1] == _MINUS or store[at + 1] == _PLUS):
            tens, units = int(store[at + 2]) - _ZERO, int(store[at + 3]) - _ZERO
            if 0 <= tens <= 9 and 0 <= units <= 9 and store[mark] == _POINT:
                power, at = (10 * tens + units) * (-1 if store[at + 1] == _MINUS else 1), end
        point[code] = comma[code] = math.nan
        if at < end or at == begin or (not places if mark else digits >= 10**15):
            continue
        scale = places - lost - power
        if not 0 <= scale < len(_TENS):
            forms[code] = HARD if store[mark] == _POINT else WORD
            continue
        sign = -1.0 if store[first] == _MINUS else 1.0
        value = float(digits) / _TENS[scale]
        if digits >= 2**53:
            # The digits were rounded before the division, which can be one unit out. The remainder tells: it is
            # small, so it comes out right even where its two terms overflow.
            fraction, exponent = math.frexp(value)
            units, shift = int(fraction * 2.0**53), 53 - exponent - scale
            divisor = _FIVES[scale] << max(-shift, 0)
            remainder = (digits << max(shift, 0)) - units * divisor
            value = math.ldexp(float(units + (2 * remainder > divisor) - (2 * remainder < -divisor)), exponent - 53)
        value *= sign
        other = (
            value
            if not mark
            else sign * digits
            if places == 3 == end - mark - 1 and 1 <= abs(value) < 1000
            else math.nan
        )
        forms[code] = NUMBER
        point[code], comma[code] = (other, value) if store[mark] == _COMMA else (value, other)
