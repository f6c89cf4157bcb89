"""Applying a shard's decisions record by record, and scanning each changed record again."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from privsieve.errors import UnreadableRecord, UnreadableShard
from privsieve.findings import Finding, record_tier
from privsieve.policy.edits import Redactor, Ruling
from privsieve.records import HEADER_ROW, Batch, Record
from privsieve.shards.base import Fate, Shard
from privsieve.shards.restate import restated
from privsieve.stages import tables
from privsieve.stages.decide import feasible
from privsieve.stages.sampling import Stopwatch, in_sample
from privsieve.stages.setup import Setup

if TYPE_CHECKING:
    from privsieve.images.decode import Decoded

_ROUNDS = 4
_KEEP = Fate.KEEP  # nearly every row's fate, and an enum's members are slow to look up
_COLUMNS = [*tables.FINDING_NAMES, "action", "outcome"]
NOT_CLEAN = "still not clean after editing"
NOT_WRITABLE = "image cannot be written back"


class _Drop(Exception):
    """Carries the reason."""


class PolicyReviser:
    """The `Reviser` that formats write through."""

    def __init__(self, setup: Setup, shard: Shard, has_unreadable: bool) -> None:
        self._setup, self._shard, self._detectors = setup, shard, setup.detectors
        self._redactor = Redactor(shard.name, self._detectors.key if setup.policy.replacement == "tag" else None)
        self._unreadable = tables.unreadable_rows(setup.workspace, shard.name) if has_unreadable else set()
        self._keeps_the_rest = not self._unreadable and setup.sample_rate >= 1
        self._decisions = self._stored_decisions()
        self._next = next(self._decisions, None)
        self._pending: dict[int, list[Ruling]] = {}
        self.rows = 0
        self.stopwatch = Stopwatch()
        if self._next and self._next[0] == HEADER_ROW:
            self.fate(HEADER_ROW)
        self.late_drops: Counter[str] = Counter()
        self.rescan_removed: Counter[str] = Counter()
        self.rescan_kept: Counter[str] = Counter()

    def _stored_decisions(self) -> Iterator[tuple[int, list[dict[str, Any]]]]:
        rows = tables.rows_of(self._setup.workspace, tables.DECISIONS, self._shard.name, _COLUMNS)
        acted = (decision for decision in rows if decision["action"] != "keep")
        return ((row, list(group)) for row, group in groupby(acted, itemgetter("row")))

    @property
    def finished(self) -> bool:
        """Whether every decision was asked for and applied."""
        return self._next is None and not self._pending

    def fate(self, row: int) -> Fate:
        self.rows += row != HEADER_ROW
        if self._next is None or self._next[0] != row:
            if self._keeps_the_rest:
                return _KEEP
            skipped = row in self._unreadable or not in_sample(self._setup, self._shard, row)
            return Fate.DROP if skipped else Fate.KEEP
        decisions, self._next = self._next[1], next(self._decisions, None)
        if decisions[0]["outcome"] == "dropped":
            return Fate.DROP
        self._pending[row] = [Ruling(tables.finding_from(decision), decision["action"]) for decision in decisions]
        return Fate.REVISE

    def revise(self, record: Record) -> Record | None:
        try:
            with self.stopwatch:
                return restated(record, self._clean(record, self._pending.pop(record.row)))
        except _Drop as drop:
            self.late_drops[str(drop)] += 1
            return None

    def revise_header(self, header: Record) -> Record:
        if HEADER_ROW not in self._pending:
            return header
        try:
            return self._clean(header, self._pending.pop(HEADER_ROW))
        except _Drop:
            raise UnreadableShard("its header holds findings that cannot be removed") from None

    def _clean(self, record: Record, rulings: list[Ruling]) -> Record:
        """An edit can expose a new finding, so edit and scan until nothing is left to act on."""
        originals: dict[int, Decoded] = {}
        acted_in_images: dict[int, list[Finding]] = defaultdict(list)
        in_images: dict[int, list[Finding]] = {}
        exposed: Counter[str] = Counter()
        for _ in range(_ROUNDS):
            record = self._redactor.apply(record, (r for r in rulings if r.finding.medium == "text"))
            touched = [ruling.finding for ruling in rulings if ruling.finding.medium == "image"]
            for finding in touched:
                acted_in_images[finding.part].append(finding)
            for part in sorted({finding.part for finding in touched}):
                record, in_images[part] = self._clean_image(record, part, acted_in_images[part], originals)
            findings = self._detectors.in_texts(Batch([record])) + [f for found in in_images.values() for f in found]
            rulings = self._judge(record.row, findings)
            if not rulings:
                self.rescan_removed += exposed
                self.rescan_kept.update(finding.type for finding in findings)
                return record
            exposed.update(ruling.finding.type for ruling in rulings)
        raise _Drop(NOT_CLEAN)

    def _clean_image(
        self, record: Record, part: int, acted: list[Finding], originals: dict[int, Decoded]
    ) -> tuple[Record, list[Finding]]:
        """Every round starts from the original pixels, so that an image is compressed again only once."""
        from privsieve.images.decode import decode
        from privsieve.images.edit import clean

        pictures = list(record.pictures)
        try:
            if part not in originals:
                originals[part] = decode(pictures[part].data)
            pictures[part] = pictures[part]._replace(data=clean(originals[part], acted))
            record = replace(record, pictures=pictures)
            return record, self._detectors.in_image(record, part, decode(pictures[part].data))
        except UnreadableRecord:
            raise _Drop(NOT_WRITABLE) from None

    def _judge(self, row: int, findings: list[Finding]) -> list[Ruling]:
        tier = record_tier(findings)
        rulings = []
        for finding in findings:
            rule = self._setup.policy.on_finding(finding, tier)
            action = feasible(rule.action, finding.medium, row)
            if action == "drop":
                raise _Drop(rule.name)
            if action != "keep":
                rulings.append(Ruling(finding, action))
        return rulings
