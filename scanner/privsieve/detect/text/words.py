"""Context words in any language: which lists have a word in a short stretch of text, and where."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from operator import add

from privsieve.detect.text.patterns import CodePoints
from privsieve.detect.text.triggers import PatternSet, literal_pattern

Entry = tuple[str, bool, bool, frozenset[str]]
"""A word, whether it may run on to the left and to the right, and the lists that hold it."""

_LONGEST_BOUNDED = 4
_HIDDEN_START = re.compile(r"[A-Z\u0130\u212a\\](?:(?<=[a-z][^\\])|(?<=\\)[nt])")
"""Where a word can start right after an ASCII letter: at a camel hump, or after an escaped line break or tab."""


@dataclass(slots=True)
class Word:
    start: int
    end: int
    text: str
    """As the list spells it."""
    lists: frozenset[str]


def simplify(text: str) -> str:
    """Lower case with `_` and `-` as spaces, at the same length."""
    return text.replace("İ", "i").lower().replace("_", " ").replace("-", " ").replace("’", "'")


def search_pattern(entry: Entry) -> str:
    """Short words mostly occur inside longer ones. Hyperscan passes over those, unless the text is in upper case."""
    word = entry[0]
    bound_left = len(word) <= _LONGEST_BOUNDED and "a" <= word[0] <= "z" and not entry[1]
    return "(?:^|[^a-z])" * bound_left + literal_pattern(word) + "(?-i:[^a-z])" * _is_bound_right(entry)


def _is_bound_right(entry: Entry) -> bool:
    word, _, open_right, _ = entry
    return len(word) <= _LONGEST_BOUNDED and "a" <= word[-1] <= "z" and not open_right


def bears_on(table: Sequence[Entry], lists: Collection[str]) -> list[int]:
    """The entries of these lists, and the longer ones that may take those in."""
    own = [word for word, _, _, holders in table if not holders.isdisjoint(lists)]
    return [number for number, entry in enumerate(table) if any(word in entry[0] for word in own)]


class CueWords:
    def __init__(
        self, table: Sequence[Entry], matcher: PatternSet, labels: PatternSet, in_labels: frozenset[str]
    ) -> None:
        """`labels` finds only what bears on the lists `in_labels`, and so passes over most words of a sentence."""
        self._table, self._matcher, self._labels, self.in_labels = table, matcher, labels, in_labels
        self._overshoot = list(map(_is_bound_right, table))
        self._opening = cache(self._opening_of)
        self.may_start = lru_cache(2**14)(self._may_start)

    def _opening_of(self, lists: tuple[str, ...]) -> frozenset[str]:
        return frozenset(word[:2] for word, _, _, own in self._table if not own.isdisjoint(lists))

    def _may_start(self, start: str, lists: tuple[str, ...]) -> bool:
        """Whether a word of these lists could start before the last of a few characters."""
        openings, start = self._opening(lists), simplify(start)
        return not openings.isdisjoint(start[:-1]) or not openings.isdisjoint(map(add, start, start[1:]))

    def find(self, text: str, only_labels: bool = False, shift: int = 0) -> list[Word]:
        """Whole words and stems in order of their ends. A longer phrase takes in the words inside it."""
        data = f"{simplify(text)}\0".encode("utf-8", "surrogatepass")
        matcher = self._labels if only_labels else self._matcher
        if not (matches := matcher.ends(data.upper() if _HIDDEN_START.search(text) else data)):
            return []
        points, overshoot = None if text.isascii() else CodePoints(data, False), self._overshoot
        if len(matches) > 1:
            matches.sort(key=lambda match: (match[0] - overshoot[match[1]], match[1]))
        found: list[Word] = []
        for byte, number in matches:
            word, open_left, open_right, lists = self._table[number]
            end = points.at(byte - overshoot[number]) if points else byte - overshoot[number]
            start = end - len(word)
            if (not open_right and text[end : end + 1].isalpha() and _joined(text, end)) or (
                not open_left and text[start - 1 : start].isalpha() and _joined(text, start)
            ):
                continue
            if len(word) < 3 and word.isascii() and text[start - 1 : start].isdigit():
                continue  # such as the "cc" or "c:" in hexadecimal
            while open_right and _joined(text, end):
                end += 1
            longer = Word(start + shift, end + shift, word, lists)
            if found and found[-1].start <= longer.start and found[-1].end >= longer.end:
                _absorb(found[-1], lists)
                continue
            while found and found[-1].start >= longer.start and found[-1].end <= longer.end:
                _absorb(longer, found.pop().lists)
            found.append(longer)
        return found

    def is_listed(self, text: str, name: str) -> bool:
        """Whether a list holds exactly this text."""
        return name in self._exact.get(simplify(text), ())

    @cached_property
    def _exact(self) -> dict[str, frozenset[str]]:
        return {word: lists for word, open_left, open_right, lists in self._table if not (open_left or open_right)}


def _absorb(phrase: Word, lists: frozenset[str]) -> None:
    """A phrase in the list `not_a_cue` cancels what it holds, as "iPhone" does "phone"."""
    if "not_a_cue" not in phrase.lists:
        phrase.lists |= lists


def _joined(text: str, place: int) -> bool:
    """Whether a place is inside a word. Scripts without case need no spaces, and a camel hump starts a word."""
    if not 0 < place < len(text):
        return False
    before, after = text[place - 1], text[place]
    if before.islower():
        return after.islower() and text[place - 2 : place] not in ("\\n", "\\t")
    return before.isupper() and (after.islower() or after.isupper())
