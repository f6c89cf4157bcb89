"""What a check is given, and what it answers."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from privsieve.core.batch import Batch
from privsieve.core.findings import Audience, Severity
from privsieve.core.records import Field, Role
from privsieve.detect.text.folding import BLANK
from privsieve.detect.text.packs import Rule
from privsieve.detect.text.words import CueWords, Word

CONTEXT = 64
"""How many characters either side of a value are read for context words."""
_LABEL_GAP = re.compile(
    r"[\W_]*(?:(?:no|nr|num|n[°º]|number|nummer|n[uú]m[eé]ro|numer|nomor|id|номер|号码|号|番号|번호)[\W_]*)?"
    r"(?:(?:is|was|ist|es|est|è|é|是|为|は|는|\d|(?-i:[A-Z]{2}))[\W_]*)?",
    re.IGNORECASE,
)
_TEXT, _NAME = Role.TEXT, Role.NAME  # an enum's members are slow to look up

Origin = tuple[str, str | None]
"""The ending of a string's domain, and its language. A check may use nothing else of the record around it."""


class Surroundings:
    """What is known of a string beyond its text."""

    __slots__ = ("_batch", "field", "index", "is_opaque", "known_origin", "regions", "words")

    def __init__(self, batch: Batch, index: int, words: CueWords, regions: Sequence[str]) -> None:
        """`regions` are the phone regions that the user named."""
        self._batch, self.index, self.words, self.regions = batch, index, words, regions
        self.field = batch.field_of(index)
        self.is_opaque = self.field.role is not _TEXT
        """An id, key, path or number, in which digits alone mean nothing."""
        self.known_origin: Origin | None = None
        """Set once a check has asked for it."""

    def origin(self) -> Origin:
        if self.known_origin is None:
            self.known_origin = _origin_at(self._batch, self._batch.owner(self.index))
        return self.known_origin


def origins_of(batch: Batch, indexes: list[int]) -> list[Origin]:
    return [_origin_at(batch, at) for at in (batch.firsts.searchsorted(indexes, "right") - 1).tolist()]


def _origin_at(batch: Batch, position: int) -> Origin:
    return (batch.domains[position] or "").rpartition(".")[2], batch.languages[position]


def label_of(field: Field) -> str:
    """The end of a value's path, as in `contact.phones`. A key's path describes its parent, not the key."""
    return "" if field.role is _NAME else field.path[-40:].rstrip(".0123456789")


class Window:
    """A folded stretch of one string."""

    __slots__ = ("_words", "around", "offset", "phone_regions", "text")

    def __init__(self, text: str, offset: int, around: Surroundings) -> None:
        self.text, self.offset, self.around = text, offset, around
        self.phone_regions: tuple[str, ...] = ()
        """Filled when a number first needs them."""
        self._words: dict[tuple[int, bool], list[Word]] = {}

    def label(self, place: int, lists: Collection[str], within: int = CONTEXT) -> Word | None:
        """The nearest word of these lists that ends at most `within` characters before a place."""
        key = place, self.around.words.in_labels.issuperset(lists)
        if (words := self._words.get(key)) is None:
            words = self._words[key] = self._words_before(*key)
        for word in words:
            if place - word.end > within:
                break
            if not word.lists.isdisjoint(lists):
                return word
        return None

    def _words_before(self, place: int, only_labels: bool) -> list[Word]:
        """Nearest first. The field's name counts as a label written just before the string."""
        start = place - CONTEXT if place > CONTEXT else 0
        # A label does not reach past a placeholder: it belonged to the value that was replaced.
        start = self.text.rfind(BLANK, start, place) + 1 or start
        text = self.text[start:place]
        if start + self.offset == 0:
            text = f"{label_of(self.around.field)} {text}"
        return self.around.words.find(text, only_labels, place - len(text))[::-1]

    def introduces(self, word: Word, place: int) -> bool:
        """Whether a word is the label of what starts at a place, as in `Order no.: 123`."""
        gap = self.text[max(word.end, 0) : place]
        return len(gap) <= 3 or (len(gap) <= 20 and _LABEL_GAP.fullmatch(gap) is not None)

    def word_after(self, place: int, lists: Collection[str], within: int) -> Word | None:
        """The first word of these lists that starts at most `within` characters after a place, on its line."""
        words = self.around.words
        start = self.text[place : place + within + 2].partition("\n")[0]
        if start and words.may_start(start.ljust(within + 2), tuple(lists)):
            text = self.text[place : place + within + 24].partition("\n")[0]
            for word in words.find(text, words.in_labels.issuperset(lists)):
                if word.start <= within and not word.lists.isdisjoint(lists):
                    return word
        return None


@dataclass(slots=True)
class RuleHit:
    """A confirmed value. Offsets are in the window until the engine moves them to the string."""

    rule: Rule
    start: int
    end: int
    value: str
    why: str
    score: float
    audience: Audience
    severity: Severity
    linked: bool = False
    topic: str | None = None


@dataclass(slots=True, init=False, repr=False)
class Candidate:
    """A match of a rule's pattern."""

    rule: Rule
    window: Window
    start: int
    end: int
    text: str

    def __init__(self, rule: Rule, window: Window, start: int, end: int) -> None:
        self.rule, self.window, self.start, self.end = rule, window, start, end
        self.text = window.text[start:end]

    def before(self, length: int) -> str:
        start = self.start
        return self.window.text[start - length if start > length else 0 : start]

    def after(self, length: int) -> str:
        return self.window.text[self.end : self.end + length]

    def part(self, start: int, end: int) -> "Candidate":
        """A narrower candidate; offsets count from this one's start."""
        return Candidate(self.rule, self.window, self.start + start, self.start + end)

    def hit(
        self, why: str, value: str | None = None, audience: Audience | None = None, score: float = 0
    ) -> list[RuleHit]:
        rule, value = self.rule, value or self.text
        severity = "low" if audience == "organisation" else rule.severity
        return [
            RuleHit(rule, self.start, self.end, value, why, score or rule.score, audience or rule.audience, severity)
        ]


CheckResult = list[RuleHit] | str
"""The values within a candidate, or the reason why it is none. A reason never quotes the text."""
Check = Callable[[Candidate], CheckResult]
