"""Writing a scan down: the `findings` and `records` tables, with nothing sensitive in their ids and paths."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from privsieve.audit import tables
from privsieve.audit.workspace import Workspace
from privsieve.core.batch import Batch, Positions
from privsieve.core.fields import FILE_NAMES
from privsieve.core.findings import Finding, record_tier
from privsieve.core.records import HEADER_ROW, Broken, Record, Role
from privsieve.detect import safe_names
from privsieve.detect.registry import Detectors
from privsieve.detect.text.stretches import lengths_of
from privsieve.formats.digests import are_random_uuids

_FAULTS_TO_SHOW = 10
_LONGEST_DOMAIN = 253


class Entries(NamedTuple):
    """What tables may say of a batch's records, by position."""

    rows: list[int]
    ids: list[str]
    languages: list[str | None]
    domains: list[str | None]

    def about(self, row: int) -> dict[str, Any]:
        at = bisect_left(self.rows, row)
        return {"record_id": self.ids[at], "language": self.languages[at], "domain": self.domains[at]}

    @classmethod
    def of_header(cls, shard: str) -> "Entries":
        return cls([HEADER_ROW], [f"{shard}:header"], [None], [None])


class Ledger:
    def __init__(self, shard: str, detectors: Detectors, findings: tables.Sink, records: tables.Sink) -> None:
        self._shard, self._detectors, self._findings, self._records = shard, detectors, findings, records
        self._in_header: set[str] = set()
        self._first_faults: list[tuple[str, str]] = []
        self._count = self._unreadable = self.images = 0

    @classmethod
    @contextmanager
    def open(cls, workspace: Workspace, shard: str, detectors: Detectors) -> Iterator["Ledger"]:
        with (
            tables.sink(workspace, tables.CONTENT_FINDINGS, shard, tables.FINDINGS_SCHEMA) as findings,
            tables.sink(workspace, tables.RECORDS, shard, tables.RECORDS_SCHEMA) as records,
        ):
            yield cls(shard, detectors, findings, records)

    def totals(self) -> dict[str, Any]:
        counts = {"records": self._count, "unreadable": self._unreadable, "images": self.images}
        return counts | {"first_faults": self._first_faults}

    def add(self, batch: Batch, found: Mapping[int, list[Finding]]) -> Entries:
        """Enter consecutive rows. Each finding's `field` becomes the path as it is stored."""
        records = {at: batch.record(at) for at in (bisect_left(batch.rows, row) for row in found)}
        if HEADER_ROW in batch.rows[:1]:
            # Column names turn up in every field's path.
            self._in_header = safe_names.found_values(records[0], found[HEADER_ROW]) if found else set()
            entries = Entries.of_header(self._shard)
        else:
            entries = self._entries(batch, records, found)
            self._add_records(batch, entries)
        for record in records.values():
            self._add_findings(record, found[record.row], entries.about(record.row))
        return entries

    def _entries(self, batch: Batch, records: Mapping[int, Record], found: Mapping[int, list[Finding]]) -> Entries:
        ids, domains = self._storable_ids(batch), list(batch.domains)
        are_random = batch.ids_are_strings and are_random_uuids([record.id for record in records.values()])
        for at, record in records.items():
            ids[at], domains[at] = _apart_from(found[record.row], record, ids[at], domains[at], are_random)
        if None in ids:
            ids = [id or f"{self._shard}:{row}" for id, row in zip(ids, batch.rows, strict=True)]
        named = list(filter(None, domains))
        if not "".join(named).isprintable() or max(map(len, named), default=0) > _LONGEST_DOMAIN:
            domains = [domain and safe_names.printable(domain[:_LONGEST_DOMAIN]) for domain in domains]
        return Entries(list(batch.rows), ids, batch.languages, domains)  # type: ignore[arg-type]

    def _storable_ids(self, batch: Batch) -> list[str | None]:
        if batch.ids_are_strings:
            return safe_names.storable_ids(list(batch.ids))
        return safe_names.safe_ids(self._detectors, batch.ids) if any(batch.ids) else [None] * len(batch.rows)

    def _add_records(self, batch: Batch, entries: Entries) -> None:
        images = np.zeros(len(batch.rows), np.int32)
        images[list(batch.pictures)] = list(map(len, batch.pictures.values()))
        no_faults = pa.nulls(len(images), pa.string())
        table = pa.table([*entries, _characters(batch), images, no_faults, no_faults], schema=tables.RECORDS_SCHEMA)
        if batch.broken:
            faults = pa.Table.from_pylist(list(map(self._broken, batch.broken)), tables.RECORDS_SCHEMA)
            table = pa.concat_tables([table, faults]).sort_by("row")
        self._records.add_table(table)
        self._count += len(table)
        self.images += int(images.sum())

    def _add_findings(self, record: Record, findings: list[Finding], about: dict[str, Any]) -> None:
        in_names = [f for f in findings if f.medium == "text" and record.fields[f.part].role is Role.NAME]
        hidden = self._in_header | safe_names.found_values(record, in_names) if in_names else self._in_header
        shared = tables.about_the_record(about, record_tier(findings))
        echoes = safe_names.Echoes(record, findings)
        paths = {path: echoes.hidden_in(safe_names.hide(path, hidden)) for path in {one.field for one in findings}}
        for finding in findings:
            finding.field = paths[finding.field]
        self._findings.add_rows([(self._shard, *tables.columns_of(finding), *shared) for finding in findings])

    def _broken(self, broken: Broken) -> dict[str, Any]:
        shown = [safe_names.hide(broken.place, ()), safe_names.without(broken.cause, self._in_header)]
        place, cause = safe_names.safe_paths(self._detectors, shown)
        self._unreadable += 1
        if len(self._first_faults) < _FAULTS_TO_SHOW:
            self._first_faults.append((place, cause))
        return {"row": broken.row, "record_id": f"{self._shard}:{broken.row}", "place": place, "fault": cause}


def _characters(batch: Batch) -> Positions:
    """By record, the code points of its strings."""
    return np.diff(np.append(0, lengths_of(batch)[batch.values].cumsum())[batch.firsts])


def _apart_from(
    findings: list[Finding], record: Record, id: str | None, domain: str | None, id_is_random: bool
) -> tuple[str | None, str | None]:
    """A record's id and domain, unless they repeat something that was found in it."""
    values = safe_names.found_values(record, findings)
    # A WebDataset key ends at a name's first dot, so it may hold only a part of what was found there.
    in_name = any(f.medium == "text" and record.fields[f.part].name in FILE_NAMES for f in findings)
    in_id = in_name or any(value in (record.id or "") for value in values)
    in_id = in_id or bool(id and not id_is_random and safe_names.Echoes(record, findings).are_in(id))
    in_domain = domain and any(value.lower() in domain for value in values)
    return None if in_id else id, None if in_domain else domain
