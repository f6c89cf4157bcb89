"""Folding UTF-8 in native code, for the passes that only rule text out."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from privsieve.core.batch import Batch, Positions
from privsieve.detect.text.folding import FOLDED, HYPHENS_AFTER_A_DIGIT
from privsieve.detect.text.patterns import CodePoints
from privsieve.resources.kernel_parts import Bytes, Integers, goes_on
from privsieve.resources.kernels import Kernel

_AFTER_A_DIGIT = 0x80
_DROPPED, _MAY_FOLD = 0x80, 0x81
_SHORTEST_DIGEST, _BLOCK = 32, 256
_ZERO, _NINE, _F = b"09f"
_GAP = 4
"""NULs between two stretches, which no sign of a number spans."""


def _ascii_forms() -> bytes:
    """By code point below 0x10000, or 0 for one that has none."""
    forms = bytearray(2**16)
    for character, form in (FOLDED | {"İ": "I"}).items():
        if form.isascii():
            forms[ord(character)] = ord(form) + _AFTER_A_DIGIT * (character in HYPHENS_AFTER_A_DIGIT)
    return bytes(forms)


_FORMS = _ascii_forms()
_LEADS = {
    chr(code).encode()[0] for code in np.frombuffer(_FORMS, np.uint8).nonzero()[0] if _FORMS[code : code + 1].isalnum()
}
_AS_LETTER = bytes(
    _MAY_FOLD if byte in _LEADS else bytes([byte]).lower()[0] if bytes([byte]).isalnum() or not byte else _DROPPED
    for byte in range(256)
)


def folded_around(
    batch: Batch, values: Positions, ends: Positions, before: int, after: int
) -> tuple[bytes, Positions, Positions]:
    """The folded text within so many characters of rising places, joined, and where each place's own part lies."""
    room = min(len(batch.utf8), 4 * (before + after + 1) * len(ends)) + _GAP * (len(ends) + 1)
    folded, (firsts, lasts) = np.empty(room, np.uint8), np.empty((2, len(ends)), np.int64)
    size = _fold_around(batch.utf8, batch.starts, values, ends, len(ends), before, after, _FORMS, folded, firsts, lasts)
    return folded[:size].tobytes(), firsts, lasts


class Letters(NamedTuple):
    """The ASCII letters and digits of a text, folded and in lower case. NULs stay, to keep strings apart."""

    letters: bytes
    may_hold_a_digest: bool
    utf8: bytes
    counts: Positions
    """For each block of `utf8`, the letters before it."""

    @classmethod
    def of(cls, text: str) -> "Letters":
        utf8 = text.encode("utf-8", "surrogatepass")
        letters, counts = np.empty(len(utf8) + 1, np.uint8), np.empty(len(utf8) // _BLOCK + 1, np.int64)
        size = _letters(utf8, len(utf8), _AS_LETTER, _FORMS, letters, counts)
        return cls(letters[: size >> 1].tobytes(), bool(size & 1), utf8, counts)

    def spans_holding(self, spans: Iterable[tuple[int, int]]) -> Iterator[tuple[int, int]]:
        """Disjoint spans of the text that hold these sorted spans of its letters."""
        points, first, last = CodePoints(self.utf8, False), 0, 0
        for start, end in spans:
            block = max(int(self.counts.searchsorted(start)) - 1, 0)
            if block > last:
                if last:
                    yield points.at(first * _BLOCK), points.at(last * _BLOCK)
                first = block
            last = max(last, int(self.counts.searchsorted(end, "right")))
        if last:
            yield points.at(first * _BLOCK), points.at(last * _BLOCK)


def _width(lead: int) -> int:
    return 1 if lead < 0xC0 else 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4


def _form_at(data: Bytes, byte: int, width: int, forms: Bytes) -> int:
    """Of a character beyond ASCII."""
    if width == 2:
        return int(forms[(data[byte] & 0x1F) << 6 | data[byte + 1] & 0x3F])
    if width == 3:
        return int(forms[(data[byte] & 0x0F) << 12 | (data[byte + 1] & 0x3F) << 6 | data[byte + 2] & 0x3F])
    return 0


@Kernel
def _fold_around(
    data: Bytes,
    starts: Integers,
    values: Integers,
    ends: Integers,
    count: int,
    before: int,
    after: int,
    forms: Bytes,
    folded: Bytes,
    firsts: Integers,
    lasts: Integers,
) -> int:
    read = written = opened = 0
    for spot in range(count):
        opening, stop = starts[values[spot]], starts[values[spot] + 1] - 1
        first = last = min(ends[spot], stop)
        steps = 0
        while first > opening and steps < before:
            first -= 1
            steps += not goes_on(data[first])
        behind, steps = steps, 0
        while last < stop and (steps < after or goes_on(data[last])):
            steps += not goes_on(data[last])
            last += 1
        if first > read:
            for _ in range(_GAP):
                folded[written] = 0
                written += 1
            read, opened = first, written
        while read < last:
            width = min(_width(data[read]), last - read)
            form = _form_at(data, read, width, forms)
            if form and (form < _AFTER_A_DIGIT or _ZERO <= folded[written - 1] <= _NINE):
                folded[written] = form & 0x7F
                written += 1
            else:
                for place in range(width):
                    folded[written + place] = data[read + place]
                written += width
            read += width
        first, steps = written, steps + behind
        while first > opened and steps > 0:
            first -= 1
            steps -= not goes_on(folded[first])
        firsts[spot], lasts[spot] = first, written + 1
    folded[written] = 0
    return written + 1


@Kernel
def _letters(data: Bytes, size: int, as_letter: Bytes, forms: Bytes, letters: Bytes, counts: Integers) -> int:
    """Twice their number, and 1 more if enough bytes in a row are hexadecimal."""
    written = 0
    for block in range(size // _BLOCK + 1):
        counts[block] = written
        for byte in range(block * _BLOCK, min(block * _BLOCK + _BLOCK, size)):
            letter = as_letter[data[byte]]
            if letter == _MAY_FOLD:
                form = _form_at(data, byte, _width(data[byte]), forms)
                letter = as_letter[form] if 0 < form < _AFTER_A_DIGIT else _DROPPED
            letters[written] = letter
            written += letter != _DROPPED  # a branch here would mostly be guessed wrong
    first = 0
    while first + _SHORTEST_DIGEST <= size:
        last = first + _SHORTEST_DIGEST - 1
        while last >= first and _ZERO <= as_letter[data[last]] <= _F:
            last -= 1
        if last < first:
            return 2 * written + 1
        first = last + 1
    return 2 * written
