"""Searching only around long runs of certain ASCII characters, which prose seldom has.

That suits patterns with no literal to skip to, such as wallet addresses: three of them double the time of a full pass.
"""

from collections.abc import Callable

import numpy as np

from privsieve.resources.kernels import Bytes, Integers, Kernel

Matches = list[tuple[int, int]]
"""The end and the id of each."""

_CELL = 8
_ONES = 0x0101010101010101
_WORTH_NARROWING = 2**14


class LongRuns:
    def __init__(self, members: bytes, shortest: int, before: int, after: int) -> None:
        """A match may lie from `before` bytes ahead of a run of `shortest` members to `after` bytes past it.

        `shortest` is at least 23.
        """
        self._is_member = bytes(byte in members for byte in range(256))
        self._settings = min(members), shortest, before, after

    def search(self, ends: Callable[[bytes], Matches], data: bytes) -> Matches:
        """As `ends(data)`. Joining the stretches around the runs may add a match, but loses none."""
        if len(data) < _WORTH_NARROWING:
            return ends(data)
        cells, joined = np.frombuffer(data, np.int64, len(data) // _CELL), np.empty(len(data), np.uint8)
        stops, joined_stops = np.empty((2, len(data) // self._settings[1] + 1), np.int64)
        count = _around_runs(data, cells, len(data), self._is_member, *self._settings, joined, stops, joined_stops)
        matches = ends(joined[: joined_stops[count - 1]].tobytes()) if count else []
        stretches = joined_stops[:count].searchsorted([end for end, _ in matches])
        shifts = (stops[stretches] - joined_stops[stretches]).tolist()
        return [(end + shift, number) for (end, number), shift in zip(matches, shifts, strict=True)]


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
    shortest: int,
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
        if read - start >= shortest:
            start, stop = max(start - before, copied), min(read + after, size)
            for place in range(stop - start):
                joined[written + place] = data[start + place]
            copied, written = stop, written + stop - start
            stops[count], joined_stops[count] = copied, written
            count += 1
