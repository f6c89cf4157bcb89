"""Applying a policy's actions to a record's strings."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from string import ascii_lowercase
from typing import NamedTuple

from privsieve.findings import Finding
from privsieve.keys import Key
from privsieve.policy.model import Action
from privsieve.records import Edit, Field, Record, Role

_TAG_LETTERS = 12


class Ruling(NamedTuple):
    """A finding and what the policy does about it."""

    finding: Finding
    action: Action


class _Span(NamedTuple):
    start: int
    end: int
    ruling: Ruling


class Redactor:
    """Rewrites the strings of one shard's records, in order."""

    def __init__(self, shard: str, tag_key: Key | None) -> None:
        """With `tag_key`, a value is replaced by a tag that is the same wherever the value recurs."""
        self._shard_number = zlib.crc32(shard.encode()) % 10**9
        self._tag_key = tag_key
        self._names_given = 0

    def apply(self, record: Record, rulings: Iterable[Ruling], name_numbers: dict[str, int] | None = None) -> Record:
        """Keys, ids and file names must stay distinct, yet agree within a record, so each value gets a number.

        A record that is edited in several rounds keeps its `name_numbers` between them.
        """
        numbers = {} if name_numbers is None else name_numbers
        by_part = defaultdict(list)
        for ruling in rulings:
            by_part[ruling.finding.part].append(_Span(ruling.finding.start or 0, ruling.finding.end or 0, ruling))
        texts, edits = list(record.texts), list(record.edits)
        for part, spans in by_part.items():
            pieces, copied, made = [], 0, []
            for start, end, ruling in _disjoint(spans):
                new = self._replacement(numbers, record.fields[part], texts[part][start:end], ruling)
                pieces += [texts[part][copied:start], new]
                made.append(Edit(part, start, end, len(new)))
                copied = end
            # An edited number is stored as null, so nothing of it is left to scan.
            texts[part] = "" if record.fields[part].role is Role.NUMBER else "".join([*pieces, texts[part][copied:]])
            edits += reversed(made)  # last first, so that each one's offsets hold when it is applied
        return Record(record.row, record.id, record.fields, texts, record.pictures, edits)

    def _replacement(self, numbers: dict[str, int], place: Field, value: str, ruling: Ruling) -> str:
        kind = ruling.finding.type
        if place.role is Role.NAME or place.name == "id":
            if value not in numbers:
                self._names_given += 1
                numbers[value] = self._names_given
            return f"{kind}-{self._shard_number}-{numbers[value]}"
        if ruling.action == "strip":
            return ""
        if self._tag_key and ruling.finding.fingerprint:
            # Hashed again, so that a release holds nothing that can be looked up in an audit.
            letters = self._tag_key.derive("tag", ruling.finding.fingerprint)[:_TAG_LETTERS]
            return f"<{kind}:{''.join(ascii_lowercase[byte % 26] for byte in letters)}>"
        return f"<{kind}>"


def _disjoint(spans: list[_Span]) -> Iterator[_Span]:
    """Overlapping spans become one, named after the one that starts first."""
    first, *others = sorted(spans, key=lambda span: (span.start, -span.end))
    for span in others:
        if span.start < first.end:
            first = first._replace(end=max(first.end, span.end))
        else:
            yield first
            first = span
    yield first
