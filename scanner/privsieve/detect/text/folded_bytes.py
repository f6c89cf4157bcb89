"""Folding UTF-8 in native code, for the passes that only rule text out."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from privsieve.core.batch import Batch, Positions
from privsieve.detect.text.folding import FOLDED, HYPHENS_AFTER_A_DIGIT
from privsieve.detect.text.patterns import CodePoints
from privsieve.resources.kernel_parts import LOADED, WIDTH, Bytes, Integers, bytes_between, first_bit, goes_on
from privsieve.resources.kernels import Kernel

_AFTER_A_DIGIT = 0x80
_DROPPED, _MAY_FOLD = 0x80, 0x81
_SHORTEST_DIGEST, _BLOCK = 32, 256
_SPACE, _HASH, _PERCENT, _AMPERSAND, _BACKSLASH, _ZERO, _NINE, _CAPITAL_A, _CAPITAL_F, _A, _F = b" #%&\\09AFaf"
_PADDING = b" " * LOADED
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
    holds_a_core: bool
    may_hold_an_escape: bool
    may_hold_a_digest: bool
    utf8: bytes
    counts: Positions
    """For each block of `utf8`, the letters before it."""

    @classmethod
    def of(cls, text: str, cores: bytes = b"") -> "Letters":
        """`cores` are letters to look for, each with a space after it."""
        utf8 = text.encode("utf-8", "surrogatepass") + _PADDING
        size = len(utf8) - LOADED
        letters, counts = np.empty(size + LOADED, np.uint8), np.empty(size // _BLOCK + 1, np.int64)
        found = _letters(utf8, size, _AS_LETTER, _FORMS, cores, len(cores), letters, counts)
        return cls(letters[: found >> 3].tobytes(), found & 4 > 0, found & 2 > 0, found & 1 > 0, utf8, counts)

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


def _holds(letters: Bytes, size: int, cores: Bytes, start: int, length: int) -> bool:
    if not length:
        return True
    first, last = cores[start], cores[start + length - 1]
    for at in range(0, size - length + 1, WIDTH):
        places = bytes_between(letters, at, first, first) & bytes_between(letters, at + length - 1, last, last)
        while places:
            place, places, same = at + first_bit(places), places & places - 1, 0
            while place + length <= size and same < length and letters[place + same] == cores[start + same]:
                same += 1
            if same == length:
                return True
    return False


def _signs(data: Bytes, size: int) -> int:
    """2 if an escape may start somewhere, and 1 more if enough bytes in a row are hexadecimal."""
    escapes = digests = 0
    for at in range(0, size, WIDTH - _SHORTEST_DIGEST + 1):
        hexadecimal = bytes_between(data, at, _CAPITAL_A, _CAPITAL_F) | bytes_between(data, at, _A, _F)
        hexadecimal |= bytes_between(data, at, _ZERO, _NINE)
        escapes |= bytes_between(data, at, _PERCENT, _PERCENT) & hexadecimal >> 1 & hexadecimal >> 2
        escapes |= bytes_between(data, at, _AMPERSAND, _AMPERSAND) & bytes_between(data, at, _HASH, 0xFF) >> 1
        escapes |= bytes_between(data, at, _BACKSLASH, _BACKSLASH)
        for shift in (1, 2, 4, 8, _SHORTEST_DIGEST - 16):
            hexadecimal &= hexadecimal >> shift
        digests |= hexadecimal
    return 2 * (escapes != 0) + (digests != 0)


@Kernel
def _letters(
    data: Bytes,
    size: int,
    as_letter: Bytes,
    forms: Bytes,
    cores: Bytes,
    cores_size: int,
    letters: Bytes,
    counts: Integers,
) -> int:
    """Eight times their number, with 4 more if they hold a core, and with the `_signs`."""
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
    start, holds = 0, False
    for stop in range(cores_size):
        if cores[stop] == _SPACE:
            holds = holds or _holds(letters, written, cores, start, stop - start)
            start = stop + 1
    return 8 * written + 4 * holds + _signs(data, size)
