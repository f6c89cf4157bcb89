"""One record as Python objects. Most records never become one: see `Batch`."""

import enum
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import NamedTuple, cast

HEADER_ROW = -1
"""The row of the record that holds a file's own strings, such as its column names."""
SHORTEST_NUMBER = 7
"""Fewer digits recur by chance."""

BODY_NAMES = frozenset({"text", "content", "contents", "raw_content", "caption", "txt"})
URL_NAMES = frozenset({"url", "uri", "source_url", "warc-target-uri"})
LANGUAGE_NAMES = frozenset({"language", "lang", "language_code", "warc-identified-content-language"})
_LANGUAGE_CODE = re.compile(r"([a-z]{2,3})(?![a-z])", re.IGNORECASE)
_HOST = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*+://(?:[^/?#@]*+@)*(?:[wW]{3}\.)?([^/?#:\s\[\]<>]+)")
_USUAL_HOSTS = re.compile(r"(?:https?://(?:www\.)?+([a-z0-9.-]*+)(?<=[a-z])/|).*+\n")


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

    def depth_under(self, names: frozenset[str]) -> int | None:
        """How deep it lies, if it is a value under one of these lower-case keys."""
        return self.path.count(".") if self.name in names and self.role is not Role.NAME else None


class Picture(NamedTuple):
    """An encoded image."""

    field: str
    data: bytes
    held_in: int | None = None
    """For one that a string spells out, as in a data URL, that string's position in the record."""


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
    """As the corpus gives it, so it may be sensitive."""
    fields: Sequence[Field] = field(repr=False)
    texts: list[str] = field(repr=False)
    """One string per entry of `fields`. It may hold lone surrogates."""
    pictures: Sequence[Picture] = field(default=(), repr=False)
    edits: Sequence[Edit] = ()
    """On a revised record, in the order applied, so that a writer can move offsets that point into it."""
    row_ids: Sequence[str] = field(default=(), repr=False)
    """For a sample, the ids of the table rows that it takes in."""
    is_removed: Callable[[str], bool] | None = field(default=None, repr=False)
    """On a revised record, whether digits spell a value that it lost. Most numbers are not among `texts`, so a
    writer asks this of each whole number of `SHORTEST_NUMBER` digits or more, and stores null for those that do.
    """

    def value_of(self, names: frozenset[str]) -> str | None:
        """The outermost filled value under one of these lower-case keys. A deeper one may describe a link."""
        depths = ((place.depth_under(names), text) for place, text in zip(self.fields, self.texts, strict=True))
        filled = [(depth, text) for depth, text in depths if depth is not None and text]
        return min(filled, key=itemgetter(0))[1] if filled else None

    @property
    def url(self) -> str | None:
        """The page that the record came from. Dolma gives it as the id."""
        return self.value_of(URL_NAMES) or if_url(self.id)

    @property
    def domain(self) -> str | None:
        """The host name of the record's URL. An IP address is no domain."""
        return domains_of([self.url])[0]

    @property
    def language(self) -> str | None:
        """The declared language's code as the corpus spells it, two letters or three, in lower case."""
        return (declared := self.value_of(LANGUAGE_NAMES)) and language_code(declared)

    @property
    def body(self) -> str:
        """The main text: the fields with a usual name for it, or else the longest free text."""
        prose = [(f.name, text) for f, text in zip(self.fields, self.texts, strict=True) if f.role is Role.TEXT]
        named = dict.fromkeys(text for name, text in prose if name in BODY_NAMES)
        return "\n".join(named) if named else max((text for _, text in prose), key=len, default="")


def if_url(id: str | None) -> str | None:
    return id if id and id.startswith(("http://", "https://")) else None


def domains_of(urls: Sequence[str | None]) -> list[str | None]:
    """One search finds the usual hosts of all the URLs."""
    filled = [url or "" for url in urls] if None in urls else cast(Sequence[str], urls)
    joined = "\n".join(filled) + "\n"
    usual = _USUAL_HOSTS.findall(joined) if joined.count("\n") == len(urls) else [""] * len(urls)
    if "" not in usual:
        return usual
    return [host or (_domain_of(url) if url else None) for host, url in zip(usual, urls, strict=True)]


def _domain_of(url: str) -> str | None:
    host = _HOST.match(url)
    return host[1].lower().rstrip(".") if host and not host[1][-1].isdigit() else None


def language_code(declared: str) -> str | None:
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
