"""A string as a reader takes it, with offsets that lead back to the original."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import lru_cache
from operator import itemgetter
from urllib.parse import unquote

Replacement = tuple[int, int, str]
"""A stretch of the original, and what the view has in its place."""

_INVISIBLE_RANGES = (
    *((code, code) for code in (0xAD, 0x34F, 0x61C, 0x3164, 0xFEFF, 0xFFA0)),
    (0x115F, 0x1160),
    (0x17B4, 0x17B5),
    (0x180B, 0x180F),
    (0x200B, 0x200F),
    (0x202A, 0x202E),
    (0x2060, 0x206F),
    (0xFE00, 0xFE0F),
    (0x1D173, 0x1D17A),
    (0xE0000, 0xE01EF),
)
"""Unicode's default-ignorable characters: joiners, direction marks, fillers, variation selectors and tags."""
INVISIBLE = "".join(f"{chr(first)}-{chr(last)}" for first, last in _INVISIBLE_RANGES)
_INVISIBLE_RUN = f"[{INVISIBLE}][{INVISIBLE}]*"
_ESCAPES = {
    "%": r"%(?:25){0,2}(?:[0-7][0-9A-Fa-f]|[C-Fc-f][0-9A-Fa-f](?:%(?:25){0,2}[89ABab][0-9A-Fa-f]){1,3})",
    "&": r"&#?\w{2,8};",
    "\\": r"\\(?:[nrt]|x[0-9A-Fa-f]{2}|u[0-9A-Fa-f]{4})",
}
"""By their first character. A search for one literal is many times as fast as one for any of three."""


class View:
    __slots__ = ("_replaced", "_starts", "text")

    def __init__(self, original: str, replacements: Iterable[Replacement]) -> None:
        """The replacements are disjoint and in order."""
        pieces, copied, length = [], 0, 0
        self._starts: list[int] = []
        self._replaced: list[tuple[int, int, int]] = []
        """For each replacement, its end in the view, and its start and end in the original."""
        for start, end, new in replacements:
            pieces += [original[copied:start], new]
            self._starts.append(length + start - copied)
            length, copied = self._starts[-1] + len(new), end
            self._replaced.append((length, start, end))
        self.text = "".join([*pieces, original[copied:]])

    def span(self, start: int, end: int) -> tuple[int, int]:
        """The least of the original that gives this stretch of the view."""
        return self._source(start)[0], self._source(end - 1)[1]

    def end_of_mark(self, place: int) -> int:
        """Of the original: the end of the replaced stretch that a place is strictly inside, or else that place."""
        at = bisect_right(self._replaced, place - 1, key=itemgetter(1))
        return max(place, self._replaced[at - 1][2]) if at else place

    def _source(self, place: int) -> tuple[int, int]:
        if at := bisect_right(self._starts, place):
            own_end, start, end = self._replaced[at - 1]
            if place < own_end:
                return start, end
            place += end - own_end
        return place, place + 1


def visible(text: str) -> View:
    return View(text, () if text.isascii() else ((*run.span(), "") for run in re.finditer(_INVISIBLE_RUN, text)))


def unescaped(text: str) -> View:
    """With the characters that percent-encoding, entities and backslashes stand for."""
    escapes = [one for sign, pattern in _ESCAPES.items() if sign in text for one in re.finditer(pattern, text)]
    return View(text, sorted((*one.span(), _meant_by(one[0])) for one in escapes) if escapes else ())


@lru_cache(maxsize=1024)
def _meant_by(escape: str) -> str:
    if escape[0] == "%":
        return unquote(unquote(unquote(escape)))
    if escape[0] == "&":
        return html.unescape(escape)
    return chr(int(escape[2:], 16)) if escape[2:] else "\n"


def invisible_triggers() -> list[str]:
    """For Hyperscan: where an invisible character may hide a value from a rule.

    Persian, Thai and emoji use invisible characters all the time, but seldom before ASCII or a dash.
    """
    last_bytes: dict[bytes, list[int]] = {}
    for first, last in _INVISIBLE_RANGES:
        for spelled in (chr(code).encode() for code in range(first, last + 1)):
            last_bytes.setdefault(spelled[:-1], []).append(spelled[-1])
    after = r"(?:[!-~]| [\d(]|\xe2\x80[\x90-\x95]|\xc2\xa0)"
    # Apart, each starts with a literal, which is quicker to search for.
    return [f"{_escaped(lead)}[{_escaped(last)}]{after}" for lead, last in last_bytes.items()]


def _escaped(data: Iterable[int]) -> str:
    return "".join(rf"\x{byte:02x}" for byte in data)
