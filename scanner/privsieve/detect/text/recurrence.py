"""A value that was found once is found wherever it recurs in its record, though no rule would take it there."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from privsieve.core.findings import Finding, Medium
from privsieve.core.records import Record, Role
from privsieve.detect.text.forms import Value
from privsieve.detect.text.people.rules import CREDIT_RULE
from privsieve.detect.text.spellings import Spellings

_LONG = 8000
_Repeat = tuple[Value, dict[str, Any]]


def with_repeats(record: Record, findings: list[Finding]) -> list[Finding]:
    """A repeat is a finding like the one that it repeats, so the policy judges both alike."""
    sources: dict[Value, Finding] = {}
    for value, finding in values_of(record, _sharing_links(findings)):
        sources.setdefault(value, finding)
    if not sources:
        return findings
    spellings = Spellings(sources)
    repeats = chain(_in_texts(record, findings, spellings), _in_tags(record, findings, spellings))
    return findings + [replace(sources[value], box=None, frame=0, **where) for value, where in repeats]


def _in_texts(record: Record, findings: list[Finding], spellings: Spellings) -> Iterator[_Repeat]:
    by_part = defaultdict(list)
    for finding in findings:
        if finding.medium == "text":
            by_part[finding.part].append(finding)
    rests = [(part, *rest) for part, own in by_part.items() for rest in _outside(record.texts[part], own)]
    rests += [(part, 0, text) for part, text in enumerate(record.texts) if part not in by_part]
    # One test rules out all the short strings. `find` makes its own for each long one.
    if not spellings.may_be_in("\0".join([text for _, _, text in rests if len(text) < _LONG])):
        rests = [rest for rest in rests if len(rest[2]) >= _LONG]
    for part, offset, text in sorted(rests):
        place = record.fields[part]
        for start, end, value in spellings.find(text):
            # A password may be `content`, and the key of that name is still no copy of it.
            if place.role is not Role.NAME or not _is_plain_word(text[start:end]):
                yield value, _where("text", part, place.path, offset + start, offset + end)


def _in_tags(record: Record, findings: list[Finding], spellings: Spellings) -> Iterator[_Repeat]:
    """An image's description is often its caption again."""
    for part, picture in enumerate(record.pictures):
        from privsieve.imaging.decode import decode
        from privsieve.imaging.edit import list_tags

        own = [finding for finding in findings if (finding.medium, finding.part) == ("image", part)]
        for place, tag in list_tags(decode(picture.data)).items():
            path = f"{picture.field}.{place}"
            for offset, text in _outside(tag.text, [finding for finding in own if finding.field == path]):
                for start, end, value in spellings.find(text):
                    yield value, _where("image", part, path, offset + start, offset + end)


def _where(medium: Medium, part: int, field: str, start: int, end: int) -> dict[str, Any]:
    return {"medium": medium, "part": part, "field": field, "start": start, "end": end}


def values_of(record: Record, findings: Iterable[Finding]) -> Iterator[tuple[Value, Finding]]:
    """Of personal data and secrets. A finding that has given up its canonical value still has its text."""
    for finding in findings:
        written = record.texts[finding.part][finding.start : finding.end] if finding.medium == "text" else finding.value
        if written and finding.category in ("pii", "secret"):
            yield Value(finding.type, written, finding.value or written), finding


def _sharing_links(findings: list[Finding]) -> list[Finding]:
    """An address that is tied to a person in one place must not stay as an unlinked one in another."""
    if linked := {(finding.type, finding.value): finding for finding in findings if finding.linked and finding.value}:
        for finding in findings:
            if finding.rule == CREDIT_RULE.id:
                continue
            if not finding.linked and (other := linked.get((finding.type, finding.value or ""))):
                finding.linked, finding.topic = True, other.topic
                finding.severity, finding.audience = other.severity, other.audience
    return findings


def _outside(text: str, findings: list[Finding]) -> list[tuple[int, str]]:
    """The stretches that no finding covers, each with its offset."""
    rests, offset = [], 0
    for start, end in sorted((one.start or 0, one.end or 0) for one in findings):
        rests.append((offset, text[offset:start]))
        offset = max(offset, end)
    return [*rests, (offset, text[offset:])]


def _is_plain_word(text: str) -> bool:
    return text.isalpha() and text.islower() and len(text) < 12
