"""RE2 patterns, which take linear time whatever a pack says. Each is compiled when first needed."""

from functools import cache

import re2

_OPTIONS = re2.Options()
_OPTIONS.log_errors = False
_ANYWHERE, _WHOLE = re2._Anchor.UNANCHORED, re2._Anchor.ANCHOR_BOTH


class Pattern:
    """For UTF-8 bytes. It calls RE2's binding itself, since the library's wrapper takes longer than most searches."""

    __slots__ = ("_match",)

    def __init__(self, pattern: str) -> None:
        """Raises re2.error."""
        self._match = re2.compile(pattern.encode(), _OPTIONS)._regexp.Match

    def search(self, data: bytes, start: int = 0) -> list[tuple[int, int]] | None:
        """The span of the first match, and then those of its groups. One that took no part has (-1, -1)."""
        spans: list[tuple[int, int]] = self._match(_ANYWHERE, data, start, len(data))
        return spans if spans[0][0] >= 0 else None

    def matches_whole(self, data: bytes) -> bool:
        return bool(self._match(_WHOLE, data, 0, len(data))[0][0] >= 0)


compiled = cache(Pattern)


def matches_whole(pattern: str, text: str) -> bool:
    return compiled(pattern).matches_whole(text.encode("utf-8", "surrogatepass"))


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


class CodePoints:
    """Turns byte offsets into code points. Offsets that come in order take linear time in all."""

    __slots__ = ("_byte", "_data", "_is_ascii", "_point")

    def __init__(self, data: bytes, is_ascii: bool, start: int = 0) -> None:
        self._data, self._is_ascii, self._byte, self._point = data, is_ascii, start, 0

    def at(self, byte: int) -> int:
        if self._is_ascii:
            return byte - self._byte
        while byte < len(self._data) and self._data[byte] & 0xC0 == 0x80:
            byte += 1
        if byte >= self._byte:
            self._point += len(self._data[self._byte : byte].decode("utf-8", "surrogatepass"))
        else:
            self._point -= len(self._data[byte : self._byte].decode("utf-8", "surrogatepass"))
        self._byte = byte
        return self._point
