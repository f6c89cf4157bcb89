"""The scan step: one read of a shard feeds the detectors and every probe whose table is stale."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from privsieve.errors import UnreadableRecord
from privsieve.findings import Finding, Scope
from privsieve.records import Batch, Broken, LeftOut, Record
from privsieve.shards import formats
from privsieve.shards.base import Shard
from privsieve.shards.fields import FILE_NAMES
from privsieve.stages import identity, tables
from privsieve.stages.ledger import Ledger
from privsieve.stages.probes import Probe, Scanned, Watcher
from privsieve.stages.sampling import Stopwatch, in_sample
from privsieve.stages.setup import Setup
from privsieve.stages.workspace import digest

if TYPE_CHECKING:
    from privsieve.images.decode import Decoded

STEP = "scan"
_BATCH_CHARACTERS = 2**20
_BATCH_RECORDS = 4096


@dataclass(frozen=True)
class ScanTask:
    setup: Setup
    shard: Shard
    probes: Sequence[Probe]


@dataclass(frozen=True)
class ScanResult:
    scanned: Scanned
    findings_identity: str
    """Changes whenever the stored findings may have."""
    unreadable: int
    first_faults: list[tuple[str, str]]
    """The place and cause of the first few unreadable records."""
    left_out: dict[str, int]
    scopes: list[Scope]
    reused: bool
    seconds: float
    """CPU time spent on the records, apart from reading them."""


def scan_shard(task: ScanTask) -> ScanResult:
    setup, shard = task.setup, task.shard
    workspace, detectors = setup.workspace, setup.detectors
    content = [identity.identify(workspace, shard), setup.sample_rate]
    made_from = {"content": content, "key": setup.key_id, "versions": dict(detectors.text_scope.versions)}
    outputs = [workspace.table_url(table, shard.name) for table in (tables.CONTENT_FINDINGS, tables.RECORDS)]
    facts = workspace.recall(STEP, shard.name, made_from, outputs)
    if facts and facts["images"] and facts["image_versions"] != dict(detectors.image_scope.versions):
        facts = None

    # Probes store safe ids, which depend on the rules.
    seen = digest([content, setup.rule_versions])
    wanted = {probe.table: {"content": seen, **probe.made_from(shard)} for probe in task.probes}
    summaries = {
        table: workspace.recall(table, shard.name, inputs, [workspace.table_url(table, shard.name)])
        for table, inputs in wanted.items()
    }
    stale = [probe for probe in task.probes if summaries[probe.table] is None]
    reused = facts is not None and not stale
    if not reused:
        for step in [probe.table for probe in stale] + [STEP] * (facts is None):
            workspace.forget(step, shard.name)
        new_facts, new_summaries = _read(setup, shard, stale, detect=facts is None)
        if facts is None:
            facts = new_facts
            workspace.remember(STEP, shard.name, made_from, facts)
        for table, summary in new_summaries.items():
            summaries[table] = summary
            workspace.remember(table, shard.name, wanted[table], summary)
    assert facts is not None
    return ScanResult(
        Scanned(shard, seen, facts["records"], facts["images"], {t: s or {} for t, s in summaries.items()}),
        digest([made_from, facts["image_versions"]]),
        facts["unreadable"],
        [(place, cause) for place, cause in facts["first_faults"]],
        facts["left_out"],
        [detectors.text_scope, *([detectors.image_scope] if facts["images"] else [])],
        reused,
        facts["seconds"],
    )


def _read(setup: Setup, shard: Shard, probes: list[Probe], detect: bool) -> tuple[dict[str, Any], dict[str, Any]]:
    workspace = setup.workspace
    watchers = {probe.table: probe.watch(shard) for probe in probes}
    with ExitStack() as stack:
        writers = {t: stack.enter_context(workspace.table_writer(t, shard.name, w.schema)) for t, w in watchers.items()}
        ledger = stack.enter_context(Ledger.open(setup, shard)) if detect else None
        reading = _Reading(setup, shard, ledger, [watchers[probe.table] for probe in probes if probe.needs_pixels])
        for batch in reading.batches():
            for table, watcher in watchers.items():
                with reading.stopwatch:
                    if rows := watcher.see_batch(batch):
                        writers[table].write_table(rows)
        for table, watcher in watchers.items():
            if rows := watcher.finish():
                writers[table].write_table(rows)
        identity.ensure_unchanged(shard)
    facts: dict[str, Any] = {"left_out": dict(reading.left_out), "seconds": reading.stopwatch.seconds}
    if ledger:
        image_versions = dict(setup.detectors.image_scope.versions) if ledger.images else None
        facts |= ledger.totals() | {"image_versions": image_versions}
    return facts, {table: dict(watcher.summary()) for table, watcher in watchers.items()}


class _Reading:
    """One pass over a shard. With a ledger it detects; without, it relies on the stored `records` table."""

    def __init__(self, setup: Setup, shard: Shard, ledger: Ledger | None, image_watchers: list[Watcher]) -> None:
        self._setup, self._shard, self._ledger, self._image_watchers = setup, shard, ledger, image_watchers
        self._detectors = setup.detectors
        self._stored = None if ledger else tables.rows_of(setup.workspace, tables.RECORDS, shard.name)
        self.left_out: Counter[str] = Counter()
        self.stopwatch = Stopwatch()

    def batches(self) -> Iterator[Batch]:
        if self._ledger and (header := formats.header(self._shard)):
            self._ledger.add_header(header, self._detectors.in_texts(Batch([header])))
        items: list[Record | Broken] = []
        in_images: list[Finding] = []
        size, is_sampled = 0, self._setup.sample_rate < 1
        for item in formats.format_named(self._shard.format).read(self._shard):
            if isinstance(item, LeftOut):
                self.left_out[item.reason] += 1
                continue
            if is_sampled and not in_sample(self._setup, self._shard, item.row):
                continue
            if isinstance(item, Record):
                size += sum(map(len, item.texts))
                if item.pictures:
                    size += sum(len(picture.data) for picture in item.pictures) // 8
                    with self.stopwatch:
                        item = self._look_at_images(item, in_images)
            items.append(item)
            if size >= _BATCH_CHARACTERS or len(items) >= _BATCH_RECORDS:
                yield self._close(items, in_images)
                items, in_images, size = [], [], 0
        if items:
            yield self._close(items, in_images)

    def _look_at_images(self, record: Record, findings: list[Finding]) -> Record | Broken:
        if not self._ledger and not self._image_watchers:
            return record
        from privsieve.images.decode import decode

        images: list[Decoded] = []
        found: list[Finding] = []
        for part, picture in enumerate(record.pictures):
            try:
                images.append(decode(picture.data))
                found += self._detectors.in_image(record, part, images[-1]) if self._ledger else []
            except UnreadableRecord as error:
                stem = next((t for f, t in zip(record.fields, record.texts, strict=True) if f.name in FILE_NAMES), None)
                return Broken(record.row, f"{stem}.{picture.field}" if stem else f"row {record.row}", str(error))
        findings += found
        for part, image in enumerate(images):
            for watcher in self._image_watchers:
                watcher.see_image(record, part, image)
        return record

    def _close(self, items: list[Record | Broken], in_images: list[Finding]) -> Batch:
        if self._ledger:
            with self.stopwatch:
                batch = Batch([item for item in items if isinstance(item, Record)])
                broken = [item for item in items if isinstance(item, Broken)] if len(batch.records) < len(items) else []
                batch.safe_ids = self._ledger.add(batch, broken, [*self._detectors.in_texts(batch), *in_images])
            return batch
        stored = [entry for _, entry in zip(items, self._stored or (), strict=False)]
        ids = {entry["row"]: entry["record_id"] for entry in stored if entry["fault"] is None}
        batch = Batch([item for item in items if isinstance(item, Record) and item.row in ids])
        batch.safe_ids = ids
        return batch
