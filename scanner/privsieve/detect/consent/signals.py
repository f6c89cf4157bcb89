"""Machine-readable opt-outs in a record: `noai` and `noimageai` directives, and TDMRep reservations."""

import re
from functools import lru_cache
from html.parser import HTMLParser
from itertools import compress, count
from operator import itemgetter, not_

from privsieve.findings import Finding, Scope
from privsieve.records import Batch, Field, Role
from privsieve.shards.fields import header_for_meta_tag

SCOPE = Scope({"opt-out signals": "3"}, {"OPT_OUT": "consent"})

_NO_AI = re.compile(r"\bno(?:image)?ai\b", re.IGNORECASE)
_HEADER_NAMES = ("x-robots-tag", "tdm-reservation")
# In JSON a value may be a list of strings. It is only looked ahead at, since it can run on into the next name.
_HEADER_LINE = re.compile(
    r"""(x[-_]robots[-_]tag|tdm[-_]reservation)\W{1,8}(?=((?:[^\r\n"']|["'],\s*["']){1,300}))""", re.IGNORECASE
)
# Only a whole page speaks for itself; an article that shows such a tag has not opted out.
_PAGE_START = re.compile(
    r"[\s\ufeff]*(?:<\?xml[^>]*>\s*|<!--.{0,2000}?-->\s*){0,8}<(?:!doctype\s+html|html|head)\b", re.I | re.S
)
_ALWAYS_READ = 2**19
"""Characters of a page in which meta tags count even after its head, since browsers accept them there."""


def opt_out(row: int, field: str, rule: str, kind: str = "OPT_OUT") -> Finding:
    return Finding(row=row, medium="record", field=field, category="consent", type=kind, rule=rule, score=1.0)


def find(batch: Batch) -> list[Finding]:
    # A page never starts with a letter or digit, and nearly all other strings do.
    may_be_page = compress(count(), map(not_, map(str.isalnum, map(itemgetter(slice(1)), batch.texts))))
    pages = [at for at in may_be_page if _PAGE_START.match(batch.texts[at]) and _kind_of(batch.fields[at]) == "page"]
    findings = []
    for index in sorted([*pages, *batch.indexes(lambda place: _kind_of(place) not in (None, "page"))]):
        kind, text = _kind_of(batch.fields[index]) or "", batch.texts[index]
        if kind == "headers" and text.lower() in _HEADER_NAMES:
            text = f"{text}: {_next_value(batch, index)}"
        for rule in dict.fromkeys(filter(None, (_rule(name, value) for name, value in _directives(kind, text)))):
            findings.append(opt_out(batch.locate(index)[0].row, batch.fields[index].path, rule))
    return findings


def _next_value(batch: Batch, index: int) -> str:
    """Headers may be listed as pairs, or as objects with a name and a value."""
    record, part = batch.locate(index)
    later = range(part + 1, len(record.texts))
    return next((record.texts[n] for n in later if record.fields[n].role is not Role.NAME), "")


@lru_cache(maxsize=4096)
def _kind_of(place: Field) -> str | None:
    name = place.name.replace("_", "-")
    if place.role is Role.NAME:
        return None
    if name in ("x-robots-tag", "robots", "meta-robots", "tdm-reservation"):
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
    return "noai" if _NO_AI.search(value) else None


class _MetaTags(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.tags: list[tuple[str, str]] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = dict(attrs)
        if tag == "meta" and (header := header_for_meta_tag(given.get("name") or given.get("http-equiv") or "")):
            self.tags.append((header.lower(), given.get("content") or ""))
