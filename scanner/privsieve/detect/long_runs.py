"""Searching only around long runs of certain ASCII characters, which prose seldom has.

That suits patterns with no literal to skip to, such as wallet addresses: three of them double the time of a full pass.
"""

from collections.abc import Callable
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from privsieve.core.batch import Batch, Positions
from privsieve.resources.kernels import Bytes, Integers, Kernel

Matches = list[tuple[int, int]]
"""The end and the id of each."""

_SHORTEST = 23
"""The smallest image is spelled with more."""
_UNBROKEN = bytes(ord("%") <= byte < 128 for byte in range(256))
_IN_A_WORD = bytes(bytes([byte]).isalnum() for byte in range(256))
_CELL = 8
_ONES = 0x0101010101010101
_WORTH_NARROWING = 2**14
_NONE = np.empty(0, np.int64)
_narrowed: "WeakKeyDictionary[Batch, Narrowed]" = WeakKeyDictionary()


class Narrowed(NamedTuple):
    """Stretches of a text, joined. A search in them may find a match that the text lacks, but loses none."""

    data: bytes
    stops: Positions
    """By stretch, where it ends in `data`."""
    shifts: Positions
    """By stretch, how much further on it lies in the text."""

    def search(self, ends: Callable[[bytes], Matches]) -> Matches:
        """With offsets in the text."""
        if not (matches := ends(self.data)) or not len(self.stops):
            return matches
        shifts = self.shifts[self.stops.searchsorted([end for end, _ in matches])].tolist()
        return [(end + shift, number) for (end, number), shift in zip(matches, shifts, strict=True)]


def near_unbroken_runs(batch: Batch) -> Narrowed:
    """Around ASCII that has no space or quotation mark in it. One pass over the batch serves whoever asks."""
    if (narrowed := _narrowed.get(batch)) is None:
        # The first line of a wrapped image may be short.
        narrowed = _narrowed[batch] = _near_runs(batch.utf8, _UNBROKEN, before=64, after=32)
    return narrowed


def near_long_words(batch: Batch, ends: Callable[[bytes], Matches]) -> Matches:
    """The matches within 16 bytes of a run of ASCII letters and digits."""
    if len(batch.utf8) < _WORTH_NARROWING:
        return ends(batch.utf8) if b"\1" * _SHORTEST in batch.utf8.translate(_IN_A_WORD) else []
    return near_unbroken_runs(batch).search(lambda data: _near_runs(data, _IN_A_WORD, before=16, after=16).search(ends))


def _near_runs(data: bytes, is_member: bytes, before: int, after: int) -> Narrowed:
    if len(data) < _WORTH_NARROWING:
        return Narrowed(data, _NONE, _NONE)
    cells, joined = np.frombuffer(data, np.int64, len(data) // _CELL), np.empty(len(data), np.uint8)
    stops, joined_stops = np.empty((2, len(data) // _SHORTEST + 1), np.int64)
    lowest = is_member.index(True)
    count = _around_runs(data, cells, len(data), is_member, lowest, before, after, joined, stops, joined_stops)
    size = joined_stops[count - 1] if count else 0
    return Narrowed(joined[:size].tobytes(), joined_stops[:count].copy(), stops[:count] - joined_stops[:count])


def _strays(cell: int, to_top_bit: int) -> int:
    """Not 0 if any of eight bytes is below the lowest member or beyond ASCII."""
    return ((cell | ~(cell + to_top_bit)) >> 7) & _ONES


@Kernel
def _around_runs(
    data: Bytes,
    cells: Integers,
    size: int,
    is_member: Bytes,
    lowest: int,
    before: int,
    after: int,
    joined: Bytes,
    stops: Integers,
    joined_stops: Integers,
) -> int:
    """Gives the number of stretches. A long run fills two aligned cells in a row, which are tested whole."""
    to_top_bit, last = (128 - lowest) * _ONES, size // _CELL - 1
    count = number = copied = written = 0
    while True:
        while number < last and _strays(cells[number], to_top_bit) | _strays(cells[number + 1], to_top_bit):
            number += 1
        if number >= last:
            return count
        start = read = number * _CELL
        while start > 0 and is_member[data[start - 1]]:
            start -= 1
        while read < size and is_member[data[read]]:
            read += 1
        number = read // _CELL + 1
        if read - start >= _SHORTEST:
            start, stop = max(start - before, copied), min(read + after, size)
            for place in range(stop - start):
                joined[written + place] = data[start + place]
            copied, written = stop, written + stop - start
            stops[count], joined_stops[count] = copied, written
            count += 1
