"""Making ids, field paths and file names safe to store and show: they can hold personal data too."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from privsieve.core.batch import Batch
from privsieve.core.findings import Finding
from privsieve.core.records import Record, Role
from privsieve.detect.registry import Detectors
from privsieve.detect.text.recurrence import values_of
from privsieve.detect.text.spellings import Spellings
from privsieve.formats.stored_hashes import Hashes

HIDDEN = "(hidden)"
_LONGEST_NAME = 512
# A key or id of this many words may be a benchmark item or someone's sentence.
_PROSE = re.compile(r"[^./\s]+(?:\s+[^./\s]+){7,}")
_MAY_ECHO = re.compile(r"\d\D{0,3}\d\D{0,3}\d|[^.]{20}")
_SUFFIX = re.compile(r"\.[A-Za-z][A-Za-z0-9]{0,8}$")


def printable(text: str) -> str:
    """Text that a table can store and a terminal will not obey."""
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def safe_ids(detectors: Detectors, ids: Sequence[str | None]) -> list[str | None]:
    """The ids, with None for each one that is itself sensitive."""
    flagged = {finding.row for finding in detectors.in_names(Batch.of_texts([id or "" for id in ids], Role.IDENTIFIER))}
    return storable_ids([None if row in flagged else id for row, id in enumerate(ids)])


def storable_ids(ids: list[str | None]) -> list[str | None]:
    """For ids in which nothing was found. A long one may still be someone's sentence."""
    filled = list(filter(None, ids))
    joined = "".join(filled)
    if " " not in joined and joined.isprintable() and max(map(len, filled), default=0) <= _LONGEST_NAME:
        return [id or None for id in ids] if "" in ids else ids
    return [None if not id or len(id) > _LONGEST_NAME or id.count(" ") >= 7 else printable(id) for id in ids]


def found_values(record: Record, findings: Iterable[Finding]) -> set[str]:
    """The findings' text as the record spells it."""
    return {record.texts[f.part][f.start : f.end] for f in findings if f.medium == "text"} - {""}


class Echoes:
    """What gives a record's findings away, though it is not among them: another spelling in a number or a column's
    name, or the hash of a string that holds one.
    """

    def __init__(self, record: Record, findings: Sequence[Finding]) -> None:
        self._record, self._findings = record, findings

    def are_in(self, name: str) -> bool:
        """For an id or a field's path."""
        if not _MAY_ECHO.search(name):
            return False
        is_searched = name in self._texts  # so that any repeat in it is a finding
        return (not is_searched and bool(self._spellings.find(name))) or self._hashes.are_in(name)

    def hidden_in(self, path: str) -> str:
        if not self.are_in(path):
            return path
        path = self._spellings.replaced(path, HIDDEN)
        return ".".join(HIDDEN if self._hashes.are_in(key) else key for key in path.split("."))

    @cached_property
    def _texts(self) -> set[str]:
        return {text for text in self._record.texts if len(text) <= _LONGEST_NAME}

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(value for value, _ in values_of(self._record, self._findings))

    @cached_property
    def _hashes(self) -> Hashes:
        parts = {finding.part for finding in self._findings if finding.medium == "text"}
        return Hashes.of_texts((self._record.texts[part], "") for part in parts)


def without(text: str, values: Collection[str]) -> str:
    for value in sorted((value for value in values if value in text), key=len, reverse=True):
        text = text.replace(value, HIDDEN)
    return text


def hide(path: str, values: Collection[str]) -> str:
    """A field's path without the given values, and without any key that is a sentence."""
    path = without(path, values)[:_LONGEST_NAME]
    return printable(_PROSE.sub(HIDDEN, path) if " " in path else path)


def safe_paths(detectors: Detectors, paths: Sequence[str]) -> list[str]:
    """File names, or messages that hold some, with each finding replaced by its type."""
    # `ada@example.org.jpg` is no address until its suffix is off, so each shorter form is tried as well.
    forms = [(number, form) for number, path in enumerate(paths) for form in _without_suffixes(path)]
    safe = list(paths)
    found = detectors.in_names(Batch.of_texts([form for _, form in forms], Role.NAME))
    for finding in sorted(found, key=lambda finding: -finding.row):
        number, form = forms[finding.row]
        safe[number] = safe[number].replace(form[finding.start : finding.end], finding.type)
    return [printable(path) for path in safe]


def _without_suffixes(path: str) -> list[str]:
    forms = [path]
    for word in re.split(r"[,:] ", path):
        for _ in range(3):
            word, stripped = _SUFFIX.subn("", word)
            forms += [word] * stripped
    return forms
