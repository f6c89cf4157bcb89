"""Applying a shard's decisions record by record, and scanning each changed record again."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, groupby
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


@dataclass
class _Draft:
    """A record on its way to being clean."""

    record: Record
    rulings: list[Ruling]
    """What the next round acts on. There are none once it is clean or dropped."""
    dropped_for: str | None = None
    exposed: list[str] = field(default_factory=list)
    """The types of what the edits laid open."""
    name_numbers: dict[str, int] = field(default_factory=dict)
    originals: dict[int, Decoded] = field(default_factory=dict)
    acted_in_images: dict[int, list[Finding]] = field(default_factory=dict)
    left_in_images: dict[int, list[Finding]] = field(default_factory=dict)

    def drop(self, reason: str) -> None:
        self.dropped_for, self.rulings = reason, []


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
        return self.revise_many([record])[0]

    def revise_many(self, records: Sequence[Record]) -> list[Record | None]:
        if len(records) > 1 and any(record.pictures for record in records):
            return list(map(self.revise, records))  # their pixels might not fit in memory together
        drafts = [_Draft(record, self._pending.pop(record.row)) for record in records]
        with self.stopwatch:
            self._clean(drafts)
            self.late_drops.update(draft.dropped_for for draft in drafts if draft.dropped_for is not None)
            return [
                restated(record, draft.record) if draft.dropped_for is None else None
                for record, draft in zip(records, drafts, strict=True)
            ]

    def revise_header(self, header: Record) -> Record:
        if HEADER_ROW not in self._pending:
            return header
        self._clean([draft := _Draft(header, self._pending.pop(HEADER_ROW))])
        if draft.dropped_for is not None:
            raise UnreadableShard("its header holds findings that cannot be removed")
        return draft.record

    def _clean(self, drafts: list[_Draft]) -> None:
        """An edit can expose a new finding, so edit and scan until nothing is left to act on."""
        for _ in range(_ROUNDS):
            for draft in drafts:
                self._edit(draft)
            drafts = [draft for draft in drafts if draft.dropped_for is None]
            by_row = defaultdict(list)
            for finding in self._detectors.in_texts(Batch([draft.record for draft in drafts])):
                by_row[finding.row].append(finding)
            for draft in drafts:
                self._judge(draft, [*by_row[draft.record.row], *chain.from_iterable(draft.left_in_images.values())])
            if not (drafts := [draft for draft in drafts if draft.rulings]):
                return
        for draft in drafts:
            draft.drop(NOT_CLEAN)

    def _edit(self, draft: _Draft) -> None:
        in_texts = [ruling for ruling in draft.rulings if ruling.finding.medium == "text"]
        in_images = [ruling.finding for ruling in draft.rulings if ruling.finding.medium == "image"]
        draft.record = self._redactor.apply(draft.record, in_texts, draft.name_numbers)
        for finding in in_images:
            draft.acted_in_images.setdefault(finding.part, []).append(finding)
        try:
            for part in sorted({finding.part for finding in in_images}):
                self._edit_image(draft, part)
        except UnreadableRecord:
            draft.drop(NOT_WRITABLE)

    def _edit_image(self, draft: _Draft, part: int) -> None:
        """Every round starts from the original pixels, so that an image is compressed again only once."""
        from privsieve.images.decode import decode
        from privsieve.images.edit import clean

        pictures = list(draft.record.pictures)
        if part not in draft.originals:
            draft.originals[part] = decode(pictures[part].data)
        pictures[part] = pictures[part]._replace(data=clean(draft.originals[part], draft.acted_in_images[part]))
        draft.record = replace(draft.record, pictures=pictures)
        draft.left_in_images[part] = self._detectors.in_image(draft.record, part, decode(pictures[part].data))

    def _judge(self, draft: _Draft, findings: list[Finding]) -> None:
        tier, draft.rulings = record_tier(findings), []
        for finding in findings:
            rule = self._setup.policy.on_finding(finding, tier)
            action = feasible(rule.action, finding.medium, draft.record.row)
            if action == "drop":
                draft.drop(rule.name)
                return
            if action != "keep":
                draft.rulings.append(Ruling(finding, action))
        draft.exposed += [ruling.finding.type for ruling in draft.rulings]
        if not draft.rulings and (draft.exposed or findings):
            self.rescan_removed.update(draft.exposed)
            self.rescan_kept.update(finding.type for finding in findings)
