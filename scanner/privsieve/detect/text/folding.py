"""The text as patterns see it. Every change keeps the length, so offsets stay those of the original."""

import re
from collections.abc import Iterable

BLANK = "\x1a"
"""Stands for each character of a placeholder."""
INVISIBLE = "\u200b"
"""Stands for each character of no width."""
_PADDED_SPACE = " " + 5 * INVISIBLE
HYPHENS_AFTER_A_DIGIT = "\u30fc\xb7"
"""The Japanese long vowel mark and the middle dot."""

_ZEROS = (0x660, 0x6F0, *range(0x966, 0xD67, 0x80), 0xE50, 0xED0, 0x1040, 0x17E0)
FOLDED = {
    **{chr(zero + digit): str(digit) for zero in _ZEROS for digit in range(10)},
    **{chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212\ufe63", "-"),
    **dict.fromkeys(["\xa0", "\u202f", "\u205f", "\u3000", *map(chr, range(0x2000, 0x200B))], " "),
    **dict.fromkeys("\x85\u2028\u2029", "\n"),
    **dict.fromkeys("\xad\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2069\ufeff", INVISIBLE),
    "\ufe6b": "@",
    **dict.fromkeys(HYPHENS_AFTER_A_DIGIT, "-"),
}
_FOLDABLE = re.compile(rf"[{''.join(FOLDED)}](?<![^\d][{HYPHENS_AFTER_A_DIGIT}])")

_OTHER_PLACEHOLDERS = ("KEY", "EMAIL", "NAME", "FACE", "GPS_LOCATION")


def fold(text: str) -> str:
    """Digits, dashes, spaces and full-width letters as their ASCII forms."""
    if "&" in text:
        text = text.replace("&nbsp;", _PADDED_SPACE).replace("&#160;", _PADDED_SPACE)
    return text if text.isascii() else _FOLDABLE.sub(lambda found: FOLDED[found[0]], text)


class Placeholders:
    """What redaction leaves behind. Only known types count, so brackets around a real value hide nothing."""

    def __init__(self, types: Iterable[str]) -> None:
        own = "|".join(map(re.escape, sorted(set(types))))
        names = "|".join([own, *_OTHER_PLACEHOLDERS])
        self._bracketed = re.compile(rf"<(?:{names})(?::[a-z]{{12}})?>|\|\|\|(?:{names})\|\|\|")
        self._numbered = re.compile(rf"(?:{own})-\d+-\d++(?!-\d)")
        self._numbered_tail = re.compile(r"-(?<=[A-Z]-)\d+-\d")

    def blank(self, text: str) -> str:
        if "<" in text or "|||" in text:
            text = self._bracketed.sub(_blanks, text)
        return self._numbered.sub(_blanks, text) if self._numbered_tail.search(text) else text


def _blanks(found: re.Match[str]) -> str:
    return BLANK * len(found[0])
