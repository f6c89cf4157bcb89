"""Hyperscan databases, and the short patterns in them that say where a rule is worth trying."""

import re
from collections.abc import Sequence
from typing import Any

import hyperscan

HYPERSCAN_VERSION: str = vars(hyperscan)["__version__"]

ID_BITS = 24

# A digit, a gap of up to three separators (in ASCII, Unicode spaces and dashes, or full width), and so on.
_GAP = (
    r"(?:[ \t\n./()\-]|&nbsp;|&#160;|\xc2[\xa0\xad\xb7]|\xe2\x80[\x80-\x95\xaa-\xaf]|"
    r"\xe2\x88\x92|\xe3\x80\x80|\xe3\x83\xbc|\xef\xbc[\x88-\x8e]){0,3}"
)
_OTHER_DIGITS = (
    r"\xd9[\xa0-\xa9]",  # Arabic
    r"\xdb[\xb0-\xb9]",  # Persian and Urdu
    r"\xef\xbc[\x90-\x99]",  # full width
    r"\xe0[\xa5\xa7\xa9\xab\xad\xaf\xb1\xb3\xb5][\xa6-\xaf]",  # Devanagari to Malayalam
    r"\xe0[\xb9\xbb][\x90-\x99]",  # Thai and Lao
    r"\xe1\x81[\x80-\x89]",  # Myanmar
    r"\xe1\x9f[\xa0-\xa9]",  # Khmer
)
_NO_TIME = r"(?:[^\dT]|T(?:\D|\d\D|\d\d[^:]))"  # many corpora have a timestamp in every record
DIGIT_RUNS = (rf"(?:\d{_GAP}){{6}}\d{_NO_TIME}", *(f"(?:{digit}){{2}}" for digit in _OTHER_DIGITS))

_PIECE = re.compile(r"\\[pPx]\{\w+\}|\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*\]|\{(\d+)(?:,\d*)?\}|.", re.DOTALL)
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+(?![?*+{])|[^\x00-\x7f]")
_ENOUGH_REPEATS = 10
_CODE_POINT = re.compile(r"[^\x00-\x7f]|\\[pP]|\\x\{")


def leading_part(pattern: str) -> str:
    """A pattern up to its first long repeat. Every match starts with one of this, which is cheap to compile."""
    depth, cut = 0, None
    for piece in _PIECE.finditer(pattern):
        depth += (piece[0] == "(") - (piece[0] == ")")
        if depth == 0 and piece[0] == "|":
            return pattern
        if depth == 0 and cut is None and int(piece[1] or 0) >= _ENOUGH_REPEATS:
            cut = f"{pattern[: piece.start()]}{{{_ENOUGH_REPEATS}}}"
    return cut or pattern


def word_pattern(word: str, open_left: bool, open_right: bool) -> str:
    """Finds a context word in any letter case. A camel hump starts a word, as it does for `CueWords`."""
    body = "".join({" ": "[ _-]", "'": "(?:'|’)"}.get(letter, re.escape(letter)) for letter in word)
    if "a" <= word[0] <= "z" and len(word) > 1 and not open_left:
        body = rf"(?-i:(?:[^a-z]|\\[nt]){word[0]}|{word[0].upper()}){body[1:]}"
    return f"(?i){body}{'(?-i:[^a-z])' if 'a' <= word[-1] <= 'z' and not open_right else ''}"


def compile_patterns(patterns: Sequence[str], ids: Sequence[int] | None = None) -> bytes:
    """A serialised database whose patterns have these ids, or are numbered in order. Raises hyperscan.error."""
    expressions, flags = zip(*map(_for_hyperscan, patterns), strict=True)
    database = hyperscan.Database()
    database.compile(list(expressions), ids=list(ids or range(len(patterns))), flags=list(flags))
    return bytes(hyperscan.dumpb(database))


def _for_hyperscan(pattern: str) -> tuple[bytes, int]:
    """Letters beyond ASCII are spelled as bytes, since Unicode mode is slow, and is kept for classes that need it."""
    ignores_case = "(?i" in pattern
    pieces = [piece[0] for piece in _PIECE.finditer(pattern)]
    if any(len(piece) > 1 and _CODE_POINT.search(piece) for piece in pieces):
        has_letters = not pattern.isascii() and ignores_case
        return pattern.encode(), hyperscan.HS_FLAG_UTF8 | (hyperscan.HS_FLAG_UCP if has_letters else 0)

    def spelled(letters: re.Match[str]) -> str:
        # Whole words in three spellings make long literals, which are faster than a choice at every letter.
        word = letters[0]
        forms = dict.fromkeys([word, word.lower(), word.upper(), word.capitalize()] if ignores_case else [word])
        return f"(?:{'|'.join(map(_as_bytes, forms))})"

    return _BEYOND_ASCII.sub(spelled, pattern).encode(), 0


def _as_bytes(text: str) -> str:
    return "".join(rf"\x{byte:02x}" for byte in text.encode())


def literal_pattern(text: str) -> str:
    """Finds exactly this text, in any case of its ASCII letters."""
    return f"(?i){_as_bytes(text)}"


class PatternSet:
    """A loaded database, for one thread at a time."""

    def __init__(self, serialised: bytes) -> None:
        self._database = hyperscan.loadb(serialised, hyperscan.HS_MODE_BLOCK)
        self._database.scratch = hyperscan.Scratch(self._database)

    def ends(self, data: bytes) -> list[tuple[int, int]]:
        """Every match as (end offset, pattern id), in order."""
        found: list[tuple[int, int]] = []
        self._database.scan(data, _collect, 0, found)
        found.sort()
        return found

    def ids(self, data: bytes) -> dict[int, None]:
        """Of the patterns that match."""
        found: dict[int, None] = {}
        self._database.scan(data, _collect_id, 0, found)
        return found

    def packed_ends(self, data: bytes) -> list[int]:
        """The same in no order, each as one number: quicker where there are thousands."""
        found: list[int] = []
        self._database.scan(data, _collect_packed, 0, found)
        return found


def _collect_packed(number: int, start: int, end: int, flags: int, found: Any) -> None:
    found.append(end << ID_BITS | number)


def _collect_id(number: int, start: int, end: int, flags: int, found: Any) -> None:
    found[number] = None


def _collect(number: int, start: int, end: int, flags: int, found: Any) -> None:
    found.append((end, number))
