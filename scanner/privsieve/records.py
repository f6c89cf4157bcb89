"""What every format is read into, and what every detector reads."""

from __future__ import annotations

import enum
import operator
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import accumulate, chain, compress, count, repeat
from typing import NamedTuple, TypeVar

Answer = TypeVar("Answer")

HEADER_ROW = -1
"""The row of the record that holds a file's own strings, such as its column names."""

BODY_NAMES = frozenset({"text", "content", "contents", "raw_content", "caption", "txt"})
_URL_NAMES = frozenset({"url", "uri", "source_url", "warc-target-uri"})
_LANGUAGE_NAMES = frozenset({"language", "lang", "language_code", "warc-identified-content-language"})
_LANGUAGE_CODE = re.compile(r"([a-z]{2,3})(?![a-z])", re.IGNORECASE)
_HOST = re.compile(r"(?:[a-z][a-z0-9+.-]*://)(?:[^/?#]*@)?(?:www\.)?([^/?#:\s\[\]<>]+)", re.IGNORECASE)


class Role(enum.Enum):
    """What a string is to its record. All are scanned; the role says which rules make sense."""

    __hash__ = object.__hash__  # Enum's own is written in Python, and fields are hashed for every string

    TEXT = "text"
    IDENTIFIER = "identifier"
    """An id, hash or timestamp: rules that match bare digits skip it."""
    NAME = "name"
    """A JSON key, a member name or a file path: bare digits are skipped, and a replacement stays unique."""
    NUMBER = "number"
    """A boolean, or a number under a name such as `phone`, spelled out. An edit stores null, or a new integer."""


class Field(NamedTuple):
    """Where a string lies in its record."""

    path: str
    """Keys and list positions joined by dots: `messages.0.content`."""
    name: str
    """The path's last key, in lower case: `content`."""
    role: Role


class Picture(NamedTuple):
    """An encoded image."""

    field: str
    data: bytes


class Edit(NamedTuple):
    """A span of one string that curation replaced."""

    part: int
    start: int
    end: int
    new_length: int


@dataclass(slots=True)
class Record:
    """One line, row or sample. A finding's `part` is a position in `texts` or in `pictures`."""

    row: int
    id: str | None = field(repr=False)
    """As the corpus gives it, so it may be sensitive: tables take ids from `Batch.safe_ids`."""
    fields: Sequence[Field] = field(repr=False)
    """Records of one shape may share this, and a `Batch` then looks at it only once."""
    texts: list[str] = field(repr=False)
    """One string per entry of `fields`. It may hold lone surrogates."""
    pictures: Sequence[Picture] = field(default=(), repr=False)
    edits: Sequence[Edit] = ()
    """On a revised record, in the order applied, so that a writer can move offsets that point into it."""

    def value_of(self, names: frozenset[str]) -> str | None:
        """The outermost filled value under one of these lower-case keys. A deeper one may describe a link."""
        return _first_filled(self.texts, _parts_named(names, self.fields))

    @property
    def url(self) -> str | None:
        """The page that the record came from. Dolma gives it as the id."""
        return self.value_of(_URL_NAMES) or _if_url(self.id)

    @property
    def domain(self) -> str | None:
        """The host name of the record's URL. An IP address is no domain."""
        return (url := self.url) and _domain_of(url)

    @property
    def language(self) -> str | None:
        """The declared language's code as the corpus spells it, two letters or three, in lower case."""
        return (declared := self.value_of(_LANGUAGE_NAMES)) and _language_code(declared)

    @property
    def body(self) -> str:
        """The main text: the fields with a usual name for it, or else the longest free text."""
        prose = [(f.name, text) for f, text in zip(self.fields, self.texts, strict=True) if f.role is Role.TEXT]
        named = dict.fromkeys(text for name, text in prose if name in BODY_NAMES)
        return "\n".join(named) if named else max((text for _, text in prose), key=len, default="")


def _parts_named(names: frozenset[str], fields: Sequence[Field]) -> list[int]:
    """The outermost first."""
    parts = [part for part, place in enumerate(fields) if place.name in names and place.role is not Role.NAME]
    return sorted(parts, key=lambda part: fields[part].path.count(".")) if len(parts) > 1 else parts


def _first_filled(texts: list[str], parts: list[int]) -> str | None:
    for part in parts:
        if texts[part]:
            return texts[part]
    return None


def _if_url(id: str | None) -> str | None:
    return id if id and id.startswith(("http://", "https://")) else None


def _domain_of(url: str) -> str | None:
    host = _HOST.match(url)
    return host[1].lower().rstrip(".") if host and not host[1][-1].isdigit() else None


def _language_code(declared: str) -> str | None:
    code = _LANGUAGE_CODE.match(declared)
    return code[1].lower() if code else None


class Broken(NamedTuple):
    """A record that cannot be scanned. It takes up a row and is never released."""

    row: int
    place: str
    """Where a person finds it: `line 251`, or a member's name. It is scanned before it is shown."""
    cause: str


class LeftOut(NamedTuple):
    """Something that a format does not carry over, such as a WARC's request records. It takes up no row."""

    reason: str


class Batch:
    """Records whose strings are laid end to end, so that one native pass covers them all.

    A string's *index* is its position in `texts` and `fields`.
    """

    def __init__(self, records: Sequence[Record]) -> None:
        self.records = records
        texts = [record.texts for record in records]
        self.texts = list(chain.from_iterable(texts))
        self.first_indexes = list(accumulate(map(len, texts), initial=0))
        """By record position, the index of its first string; one more entry closes the last record."""
        self._shapes = [record.fields for record in records]
        self.fields = list(chain.from_iterable(self._shapes))
        self._distinct_shapes = dict(zip(map(id, self._shapes), self._shapes, strict=True))
        self.distinct_fields = set(chain.from_iterable(self._distinct_shapes.values()))
        self.safe_ids: dict[int, str] = {}
        """By row, the id that tables may hold. The scan step fills it."""

    @classmethod
    def of_texts(cls, texts: Sequence[str], role: Role = Role.TEXT) -> Batch:
        """Loose strings as records of one field each; a string's row is its position."""
        place = [Field("text", "text", role)]
        return cls([Record(row, None, place, [text]) for row, text in enumerate(texts)])

    @cached_property
    def _encoded(self) -> tuple[bytes, list[int]]:
        try:
            pieces = list(map(str.encode, self.texts))
        except UnicodeEncodeError:
            pieces = [text.encode("utf-8", "surrogatepass") for text in self.texts]
        starts = list(accumulate(map(operator.add, map(len, pieces), repeat(1)), initial=1))
        return b"\0".join([b"", *pieces, b""]), starts

    @property
    def utf8(self) -> bytes:
        """Every string in UTF-8 (lone surrogates passed through), with a NUL before and after each."""
        return self._encoded[0]

    @property
    def starts(self) -> list[int]:
        """String `i` is `utf8[starts[i] : starts[i + 1] - 1]`."""
        return self._encoded[1]

    def owner(self, index: int) -> int:
        """The position in `records` of a string's record."""
        return bisect_right(self.first_indexes, index) - 1

    def locate(self, index: int) -> tuple[Record, int]:
        """A string's record, and its part number there."""
        position = self.owner(index)
        return self.records[position], index - self.first_indexes[position]

    def mask(self, wanted: Callable[[Field], object]) -> Iterator[bool]:
        """By string index, whether its field is wanted. Each distinct field is asked about once."""
        chosen = set(filter(wanted, self.distinct_fields))
        return chain.from_iterable(self._by_shape(lambda fields: list(map(chosen.__contains__, fields))))

    def indexes(self, wanted: Callable[[Field], object]) -> Iterator[int]:
        """Of the strings whose field is wanted."""
        return compress(count(), self.mask(wanted) if any(map(wanted, self.distinct_fields)) else ())

    def characters(self) -> list[int]:
        """The length of each record's strings."""
        before = list(map(list(accumulate(map(len, self.texts), initial=0)).__getitem__, self.first_indexes))
        return list(map(operator.sub, before[1:], before))

    def domains(self) -> list[str | None]:
        """Each record's `domain`."""
        urls = self._values(_URL_NAMES)
        if "://" in "".join([record.id or "" for record in self.records]):
            urls = [url or _if_url(record.id) for record, url in zip(self.records, urls, strict=True)]
        return [url and _domain_of(url) for url in urls]

    def languages(self) -> list[str | None]:
        """Each record's `language`."""
        return [declared and _language_code(declared) for declared in self._values(_LANGUAGE_NAMES)]

    def _values(self, names: frozenset[str]) -> list[str | None]:
        if names.isdisjoint(place.name for place in self.distinct_fields):
            return [None] * len(self.records)
        holders = zip(self.records, self._by_shape(partial(_parts_named, names)), strict=True)
        return [_first_filled(record.texts, parts) for record, parts in holders]

    def _by_shape(self, question: Callable[[Sequence[Field]], Answer]) -> Iterator[Answer]:
        answers = {key: question(fields) for key, fields in self._distinct_shapes.items()}
        return map(answers.__getitem__, map(id, self._shapes))
