"""One pass over a shard: each chunk goes through the sieve, the lists and the probes, and into the audit's tables."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from privsieve.audit import tables
from privsieve.audit.ledger import Entries, Ledger
from privsieve.audit.sampling import RowSample, Stopwatch
from privsieve.audit.workspace import Workspace
from privsieve.core.batch import Batch
from privsieve.core.findings import Flag
from privsieve.core.records import HEADER_ROW
from privsieve.core.shards import Chunk, Shard
from privsieve.detect.text.exemptions import Exemptions
from privsieve.detect.visual import inline
from privsieve.disclosure.data_files import column_marks
from privsieve.measures.protocol import Probe, Ride, Watcher
from privsieve.sieve.sieve import ByRow, Sieve
from privsieve.steps.listing import Listing

if TYPE_CHECKING:
    from privsieve.imaging.decode import Decoded


class Seen(NamedTuple):
    """What is known of a chunk."""

    entries: Entries
    """Of its readable records."""
    found: ByRow
    listed: ByRow
    flags: dict[int, list[Flag]]


class Reading:
    def __init__(
        self,
        stack: ExitStack,
        sieve: Sieve,
        workspace: Workspace,
        shard: Shard,
        sample: RowSample,
        probes: Sequence[Probe],
        detects: bool,
        screens: bool,
        rides: Sequence[Ride] = (),
    ) -> None:
        """Unless it `detects`, it relies on the stored findings. Its tables move into place when `stack` closes."""
        self._sieve, self._shard, self._sample, name = sieve, shard, sample, shard.name
        self._watchers = {probe.table: probe.watch(shard) for probe in probes}
        self._image_watchers: list[Watcher | Ride] = [
            *(self._watchers[probe.table] for probe in probes if probe.needs_pixels),
            *rides,
        ]
        schemas = {table: watcher.schema for table, watcher in self._watchers.items()}
        self._sinks = {t: stack.enter_context(tables.sink(workspace, t, name, schema)) for t, schema in schemas.items()}
        self._ledger = stack.enter_context(Ledger.open(workspace, name, sieve.detectors)) if detects else None
        self._stored = [tables.RowCursor(workspace, table, name) for table in (tables.RECORDS, tables.CONTENT_FINDINGS)]
        self._left_out: Counter[str] = Counter()
        self._columns: set[int] = set()
        self._rows_are_lines = True
        self._stopwatch = Stopwatch()
        self._exemptions = Exemptions()
        self.list_gaps = Counter({"without_url": 0, "without_snapshot": 0})
        self._listing = Listing(stack, sieve, workspace, shard, self.list_gaps) if screens else None

    def see(self, chunk: Chunk) -> Seen:
        self._left_out.update(chunk.left_out)
        self._rows_are_lines &= chunk.rows_are_lines
        batch, is_header = chunk.batch(), HEADER_ROW in chunk.rows
        if chunk.rows.start <= 0:
            self._columns |= column_marks(batch)
        if self._sample.rate < 1 and not is_header:
            kept = np.array([self._sample.holds(self._shard.name, row) for row in batch.rows], bool)
            batch = batch.only(kept, [one for one in batch.broken if self._sample.holds(self._shard.name, one.row)])
        with self._stopwatch:
            if self._ledger:
                with self._exemptions.counting():
                    batch, found = self._sieve.scan(batch, self._see_image if self._image_watchers else None)
                entries = self._ledger.add(batch, found)
            else:
                batch, found, entries = self._as_stored(batch, chunk.rows)
            listed = self._listing.see(batch, found, entries) if self._listing else {}
            return Seen(entries, found, listed, {} if is_header else self._probe(batch, entries))

    def facts(self) -> dict[str, Any]:
        """For the scan's receipt."""
        if not self._ledger:
            return {}
        image_versions = dict(self._sieve.detectors.image_scope.versions) if self._ledger.images else None
        facts = {"left_out": dict(self._left_out), "seconds": self._stopwatch.seconds, "image_versions": image_versions}
        facts |= {"exempted": dict(self._exemptions.listed), "samples": dict(self._exemptions.samples)}
        return (
            facts | self._ledger.totals() | {"columns": sorted(self._columns), "rows_are_lines": self._rows_are_lines}
        )

    def telling_names(self) -> set[str]:
        return self._listing.telling_names if self._listing else set()

    def summaries(self) -> dict[str, dict[str, Any]]:
        return {table: dict(watcher.summary()) for table, watcher in self._watchers.items()}

    def _see_image(self, row: int, image: Decoded) -> None:
        for watcher in self._image_watchers if row != HEADER_ROW else ():
            watcher.see_image(row, image)

    def _as_stored(self, batch: Batch, rows: range) -> tuple[Batch, ByRow, Entries]:
        records, findings = (cursor.before(rows.stop) for cursor in self._stored)
        found: ByRow = defaultdict(list)
        for finding in map(tables.finding_from, findings):
            found[finding.row].append(finding)
        if HEADER_ROW in rows:
            return batch, found, Entries.of_header(self._shard.name)
        readable = [record for record in records if record["fault"] is None]
        entries = Entries(
            *([record[name] for record in readable] for name in ("row", "record_id", "language", "domain"))
        )
        batch = inline.attached_to_batch(batch.only(np.isin(batch.rows, entries.rows), ()))
        for position, pictures in batch.pictures.items() if self._image_watchers else ():
            from privsieve.imaging.decode import decode

            for picture in pictures:
                self._see_image(batch.rows[position], decode(picture.data))
        return batch, found, entries

    def _probe(self, batch: Batch, entries: Entries) -> dict[int, list[Flag]]:
        by_row = defaultdict(list)
        for table, watcher in self._watchers.items():
            rows, flags = watcher.see_batch(batch, entries.ids)
            if rows:
                self._sinks[table].add_table(rows)
            for flag in flags:
                by_row[flag.row].append(flag)
        return by_row
