"""Machine-readable opt-outs in a record: `noai` directives, TDMRep reservations and usage preferences."""

import re
from collections.abc import Mapping
from functools import lru_cache
from html.parser import HTMLParser
from itertools import chain

import numpy as np

from privsieve.core.batch import Batch
from privsieve.core.detectors import Span
from privsieve.core.fields import header_for_meta_tag
from privsieve.core.findings import Category, Finding
from privsieve.core.records import Field, Role
from privsieve.detect.consent import preferences

_NO_AI = re.compile(r"\bno(?:image)?ai\b", re.IGNORECASE)
_HEADER_NAMES = ("x-robots-tag", "tdm-reservation", *preferences.NAMES)
_FIELD_NAMES = {name.replace("-", ""): name for name in (*_HEADER_NAMES, "robots", "meta-robots")}
# In JSON a value may be a list of strings. It is only looked ahead at, since it can run on into the next name.
_HEADER_LINE = re.compile(
    r"(x[-_]robots[-_]tag|tdm[-_]reservation|content[-_](?:signal|usage))\W{1,8}(?:values?\W{1,8})?"
    r"""(?=((?:[^\r\n"']|["'],\s*["']){1,300}))""",
    re.IGNORECASE,
)
# Only a whole page speaks for itself; an article that shows such a tag has not opted out.
_PAGE_START = re.compile(
    r"[\s\ufeff]*(?:<\?xml[^>]*>\s*|<!--.{0,2000}?-->\s*){0,8}<(?:!doctype\s+html|html|head)\b", re.I | re.S
)
_MAY_BE_A_PAGE = re.compile(rb"[\x01-\x20\x80-\xff]*+<[?!hH]")
_MAY_START_A_PAGE = np.isin(np.arange(256), [*range(1, 33), *b"<\xc2\xe1\xe2\xe3\xef"])
"""By first byte: that of `<`, of any kind of space, or of a byte order mark."""
_OPENS_A_PAGE = np.isin(np.arange(256), list(b"?!hH"))
_ALWAYS_READ = 2**19
"""Characters of a page in which meta tags count even after its head, since browsers accept them there."""


def opt_out(row: int, field: str, rule: str, kind: str = "OPT_OUT") -> Finding:
    return Finding(row=row, medium="record", field=field, category="consent", type=kind, rule=rule, score=1.0)


class OptOutSignals:
    name, version = "opt-out signals", "4"
    types: Mapping[str, Category] = {"OPT_OUT": "consent"}

    def find(self, texts: Batch) -> dict[int, list[Span]]:
        found = {}
        for index in [*_pages(texts), *texts.indexes_in(lambda place: _kind_of(place) not in (None, "page"))]:
            kind, text = _kind_of(texts.field_of(index)) or "", texts[index]
            if kind == "headers" and text.lower() in _HEADER_NAMES:
                text = f"{text}: {_next_value(texts, index)}"
            rules = dict.fromkeys(filter(None, (_rule(name, value) for name, value in _directives(kind, text))))
            found[index] = [Span(None, None, "OPT_OUT", 1.0, rule) for rule in rules]
        return found


def _pages(batch: Batch) -> list[int]:
    if b"<" not in batch.utf8:
        return []
    data, openings = np.frombuffer(batch.utf8, np.uint8), batch.starts[:-1]
    if not len(values := _MAY_START_A_PAGE[data[openings]].nonzero()[0]):
        return []
    # A column of ids such as `<urn:uuid:...>` is ruled out by its second bytes.
    may_be = values[(data[openings[values]] != ord("<")) | _OPENS_A_PAGE[data[openings[values] + 1]]].tolist()
    starts, utf8 = batch.starts.item, batch.utf8
    marked = [value for value in may_be if _MAY_BE_A_PAGE.match(utf8, starts(value))]
    pages = [value for value in marked if _PAGE_START.match(batch.text_of(value))]
    indexes = chain.from_iterable(batch.holders(pages).values()) if pages else ()
    return [index for index in indexes if _kind_of(batch.field_of(index)) == "page"]


def _next_value(batch: Batch, index: int) -> str:
    """Headers may be listed as pairs, or as objects with a name and a value."""
    later = range(index + 1, batch.indexes_at(batch.owner(index)).stop)
    return next((batch[n] for n in later if batch.field_of(n).role is not Role.NAME), "")


@lru_cache(maxsize=4096)
def _kind_of(place: Field) -> str | None:
    if place.role is Role.NAME:
        return None
    if name := _FIELD_NAMES.get(re.sub(r"^http|[-_]", "", place.name)):
        return name
    return "headers" if "header" in place.path.lower() else "page"


def _directives(kind: str, text: str) -> list[tuple[str, str]]:
    if kind == "headers":
        return [(name.lower().replace("_", "-"), value) for name, value in _HEADER_LINE.findall(text)]
    if kind != "page":
        return [(kind, text)]
    lowered = text.lower()
    head = lowered[: max(_ALWAYS_READ, lowered.find("</head>"))]
    # The substring tests are ten times as fast as the pattern, which in turn spares most parsing.
    if not (("noai" in head or "noimageai" in head) and _NO_AI.search(head)) and "tdm-reservation" not in head:
        return []
    parser = _MetaTags()
    parser.feed(head)
    return parser.tags


def _rule(name: str, value: str) -> str | None:
    if name == "tdm-reservation":
        return "tdm-reservation" if re.match(r"\s*1\b", value) else None
    if name in preferences.NAMES:
        return name if preferences.refuses_training(value) else None
    return "noai" if _NO_AI.search(value) else None


class _MetaTags(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.tags: list[tuple[str, str]] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = dict(attrs)
        if tag == "meta" and (header := header_for_meta_tag(given.get("name") or given.get("http-equiv") or "")):
            self.tags.append((header.lower(), given.get("content") or ""))
