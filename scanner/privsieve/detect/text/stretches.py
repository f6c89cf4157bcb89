"""From the bytes of a batch to code points, and to the stretches around triggers, without decoding a string."""

import string

import numpy as np

from privsieve.core.batch import Batch, Positions
from privsieve.resources.kernel_parts import (
    ALL_BITS,
    LOADED,
    WIDTH,
    Bytes,
    Integers,
    bytes_between,
    count_bits,
    goes_on,
)
from privsieve.resources.kernels import Kernel

_IN_A_TOKEN = bytes(chr(byte) in string.ascii_letters + string.digits + "_+/=.~%-" for byte in range(256))
_COLUMNS = 6


def code_points_at(batch: Batch, values: Positions, ends: Positions) -> tuple[Positions, Positions]:
    """For rising places in the batch: each moved on to a character's end within its value, and as a code point."""
    ends, points = ends.copy(), np.empty_like(ends)
    _locate(batch.utf8, len(batch.utf8), batch.starts, values, ends, points, len(ends))
    return ends, points


def lengths_of(batch: Batch) -> Positions:
    """By value, in code points."""
    return code_points_at(batch, np.arange(len(batch.value_fields)), batch.starts[1:])[1]


def stretches_around(
    batch: Batch,
    values: Positions,
    kinds: Positions,
    ends: Positions,
    points: Positions,
    reaches: Positions,
    margin: int,
) -> Positions:
    """The text within reach of the spots, merged so that no part is read twice, and never cut inside a token.

    Spots are sorted by kind and place. Each row is a stretch with its margins: its first spot, its first and
    last byte, its offset in the string, and where the margins end and start in it.
    """
    rows = np.empty(_COLUMNS * len(ends), np.int64)
    count = _merge(batch.utf8, batch.starts, values, kinds, ends, points, reaches, len(ends), margin, _IN_A_TOKEN, rows)
    return rows[: _COLUMNS * count].reshape(count, _COLUMNS)


def _after_character(data: Bytes, byte: int) -> int:
    """The NUL that closes a value ends the loop."""
    byte += 1
    while goes_on(data[byte]):
        byte += 1
    return byte


def _characters(data: Bytes, size: int, start: int, end: int) -> int:
    total, place = end - start, start
    while place < end and place + LOADED <= size:
        total -= count_bits(bytes_between(data, place, 0x80, 0xBF) & ALL_BITS >> max(place + WIDTH - end, 0))
        place += WIDTH
    for byte in range(place, end):
        total -= goes_on(data[byte])
    return total


@Kernel
def _locate(
    data: Bytes, size: int, starts: Integers, values: Integers, ends: Integers, points: Integers, count: int
) -> int:
    byte = point = 0
    for spot in range(count):
        if spot == 0 or values[spot] != values[spot - 1]:
            byte, point = starts[values[spot]], 0
        end = max(min(ends[spot], starts[values[spot] + 1] - 1), byte)
        while goes_on(data[end]):
            end += 1
        point += _characters(data, size, byte, end)
        byte = ends[spot] = end
        points[spot] = point
    return count


@Kernel
def _merge(
    data: Bytes,
    starts: Integers,
    values: Integers,
    kinds: Integers,
    ends: Integers,
    points: Integers,
    reaches: Integers,
    count: int,
    margin: int,
    in_a_token: Bytes,
    rows: Integers,
) -> int:
    spot = row = 0
    while spot < count:
        first, reach, stop = spot, reaches[spot], starts[values[spot] + 1] - 1
        byte = opening = ends[spot]
        point, start = points[spot], max(points[spot] - reach, 0)
        offset = max(start - margin, 0)
        for _ in range(point - offset):
            opening -= 1
            while goes_on(data[opening]):
                opening -= 1
        while spot < count and values[spot] == values[first] and kinds[spot] == kinds[first]:
            if points[spot] - reach > point:
                break
            if points[spot] + reach > point:
                while point < points[spot] + reach and byte < stop:
                    byte, point = _after_character(data, byte), point + 1
                while in_a_token[data[byte]]:
                    byte, point = byte + 1, point + 1
            spot += 1
        for _ in range(margin):
            if byte < stop:
                byte = _after_character(data, byte)
        rows[row], rows[row + 1], rows[row + 2] = first, opening, byte
        rows[row + 3], rows[row + 4], rows[row + 5] = offset, start - offset, point - offset
        row += _COLUMNS
    return row // _COLUMNS
