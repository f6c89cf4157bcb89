"""The filled lines of a file, a block at a time. A line becomes an object of its own only when it is asked for."""

import io
from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, chain, pairwise
from typing import BinaryIO, NamedTuple

import numpy as np

from privsieve.core.batch import Positions
from privsieve.formats import streams

_BYTES, _MARKS = 2**23, 2**19
"""Of a block. Each costs some milliseconds however small it is, but its memory grows with its lines and strings."""
_SAMPLED = 61
"""A prime, so that it seldom keeps step with lines of one length."""
_SKIMMED_BYTES = 2**17
_FEED, _RETURN, _OPENING, _CLOSING = b"\n\r{}"


class LineBlock(NamedTuple):
    data: bytes
    bounds: Positions
    """Line `i` is `data[bounds[i] : bounds[i + 1]]`. One that is past the size limit is empty."""

    @classmethod
    def of(cls, lines: Sequence[bytes]) -> "LineBlock":
        return cls(b"".join(lines), np.cumsum([0, *map(len, lines)]))

    @property
    def size(self) -> int:
        return len(self.bounds) - 1

    def line(self, at: int) -> bytes:
        return self.data[self.bounds.item(at) : self.bounds.item(at + 1)]

    def lines(self) -> list[bytes]:
        return list(map(self.line, range(self.size)))

    def holds_whole_objects(self) -> bool:
        """Whether each line starts with `{` and ends with `}`. No valid object can then span two."""
        data, lasts = np.frombuffer(self.data, np.uint8), self.bounds[1:] - 1
        if np.diff(self.bounds).min(initial=3) < 3:
            return False
        for ending in (_FEED, _RETURN):
            lasts -= data[lasts] == ending
        return bool((data[self.bounds[:-1]] == _OPENING).all() and (data[lasts] == _CLOSING).all())

    def with_lines(self, replaced: Mapping[int, bytes]) -> bytes:
        pieces: list[bytes | memoryview] = []
        whole, copied = memoryview(self.data), 0
        for at in sorted(replaced):
            pieces += [whole[copied : self.bounds.item(at)], replaced[at]]
            copied = self.bounds.item(at + 1)
        return b"".join([*pieces, whole[copied:]]) if pieces else self.data


def filled_lines(source: BinaryIO, is_skimmed: bool = False) -> Iterator[tuple[Sequence[int], LineBlock]]:
    """Each block with the numbers of its lines, in which empty ones count too."""
    first = 1
    for block in _blocks(source, _SKIMMED_BYTES if is_skimmed else _BYTES):
        if block.holds_whole_objects():
            yield range(first, first + block.size), block
        else:
            numbered = enumerate(block.lines(), first)
            filled = {number: line for number, line in numbered if not line or line.removeprefix(BOM_UTF8).strip()}
            yield list(filled), LineBlock.of(list(filled.values()))
        first += block.size


def _blocks(source: BinaryIO, size: int) -> Iterator[LineBlock]:
    for data, is_cut in streams.blocks_of_lines(source, size):
        # Reading lines finds their ends in half the time that NumPy takes.
        bounds = np.fromiter(chain(accumulate(map(len, io.BytesIO(data)), initial=0), [len(data)] * is_cut), np.int64)
        # An estimate of the quotation marks, with a line as four strings.
        marks = data[::_SAMPLED].count(b'"') * _SAMPLED + 8 * len(bounds)
        cuts = bounds.searchsorted(np.linspace(0, len(data), marks // _MARKS + 2)[1:-1])
        for first, last in pairwise(sorted({0, *cuts.tolist(), len(bounds) - 1})):
            own = bounds[first : last + 1]
            yield LineBlock(data[own[0] : own[-1]], own - own[0])
