"""How each character counts when text is cut into words, whatever its case, accents or Unicode form."""

import hashlib
import io
import unicodedata
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from privsieve.resources.cache import cached

NORMALISATION = "nfkd-casefold-unaccented/1"
"""Stored in indexes. Any change to how text becomes hashes needs a new name."""

SEPARATOR, LETTER, ALONE = 0, 1, 2
TABLE_SIZE = 0x20000
RADIX = 0x9E3779B97F4A7C15

# Scripts without spaces are matched character by character. The weight is a character's share of a word.
_HAN = ((0x3400, 0x4DC0), (0x4E00, 0xA000))
_HAN_WEIGHT = 0.6
_UNSPACED = (
    (0x0E00, 0x0F00, 0.3),  # Thai, Lao
    (0x1000, 0x10A0, 0.4),  # Myanmar
    (0x1780, 0x1800, 0.3),  # Khmer
    (0x3040, 0x3100, 0.4),  # kana
    *((first, end, _HAN_WEIGHT) for first, end in _HAN),
)
_WITH_LETTERS = ((0, 0x3400), (0xA000, 0xD800), (0xF900, 0x12000), (0x1D400, 0x1D800), (0x1E900, 0x1E960))


class Alphabet(NamedTuple):
    """By code point. A letter turns a word's hash `h` into `h * scale + shift`, so `ß` can act as `ss`."""

    kinds: NDArray[np.uint8]
    scales: NDArray[np.uint64]
    shifts: NDArray[np.uint64]
    weights: NDArray[np.float32]


@cache
def alphabet() -> Alphabet:
    """Stored, since it takes a look at every letter of Unicode."""

    def make() -> bytes:
        np.savez(stored := io.BytesIO(), *_worked_out())
        return stored.getvalue()

    name = f"alphabets/{unicodedata.unidata_version}-{hashlib.sha256(Path(__file__).read_bytes()).hexdigest()[:16]}"
    return cached(name, make, lambda stored: Alphabet(*np.load(io.BytesIO(stored)).values()))


def _worked_out() -> Alphabet:
    kinds = np.zeros(TABLE_SIZE, np.uint8)
    scales, shifts = np.full(TABLE_SIZE, RADIX, np.uint64), np.arange(TABLE_SIZE, dtype=np.uint64)
    weights = np.ones(TABLE_SIZE, np.float32)
    unspaced = bytearray(TABLE_SIZE)
    for first, end, weight in _UNSPACED:
        weights[first:end] = weight
        unspaced[first:end] = b"\1" * (end - first)
    for first, end in _HAN:
        kinds[first:end] = ALONE
    for first, end in _WITH_LETTERS:
        for point in range(first, end):
            category = unicodedata.category(chr(point))
            if category[0] not in "LMN" and category != "Cf":
                continue
            letters = _folded(chr(point), unspaced)
            if letters is None:
                continue
            alone = letters and (letters[0] >= TABLE_SIZE or unspaced[letters[0]])
            kinds[point] = ALONE if alone else LETTER
            if letters != [point]:
                scale, shift = 1, 0
                for letter in letters:
                    scale, shift = scale * RADIX % 2**64, (shift * RADIX + letter) % 2**64
                scales[point], shifts[point] = scale, shift
    return Alphabet(kinds, scales, shifts, weights)


def _folded(character: str, unspaced: bytearray) -> list[int] | None:
    """The plain letters that a character stands for: none if it is invisible or an accent, None if it parts words."""
    letters = []
    for plain in unicodedata.normalize("NFKD", character).casefold().replace("ı", "i"):
        point, category = ord(plain), unicodedata.category(plain)
        mark = category[0] == "M" and (unicodedata.combining(plain) or unspaced[point] or 0xFE00 <= point <= 0xFE0F)
        if mark or category == "Cf":
            continue
        # Modifier letters near U+02BC are typed as apostrophes.
        if category[0] not in "LMN" or 0x2B9 <= point <= 0x2BF:
            return None
        letters.append(point)
    return letters
