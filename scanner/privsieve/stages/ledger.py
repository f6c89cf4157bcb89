"""Writing a scan down: the `findings` and `records` tables, with nothing sensitive in their ids and paths."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from operator import itemgetter
from typing import Any

from privsieve.detect import discretion
from privsieve.findings import Finding, record_tier
from privsieve.records import Batch, Broken, Record, Role
from privsieve.shards.base import Shard
from privsieve.shards.fields import FILE_NAMES
from privsieve.stages import tables
from privsieve.stages.setup import Setup

_FAULTS_TO_SHOW = 10


class Ledger:
    def __init__(self, setup: Setup, shard: Shard, findings: tables.RowSink, records: tables.ColumnSink) -> None:
        self._shard, self._rules = shard.name, setup.detectors.rules
        self._findings, self._records = findings, records
        self._in_header: set[str] = set()
        self._first_faults: list[tuple[str, str]] = []
        self._count = self._unreadable = self.images = 0

    @classmethod
    @contextmanager
    def open(cls, setup: Setup, shard: Shard) -> Iterator["Ledger"]:
        with (
            tables.row_sink(setup.workspace, tables.CONTENT_FINDINGS, shard.name, tables.FINDINGS_SCHEMA) as findings,
            tables.records_sink(setup.workspace, shard.name) as records,
        ):
            yield cls(setup, shard, findings, records)

    def totals(self) -> dict[str, Any]:
        counts = {"records": self._count, "unreadable": self._unreadable, "images": self.images}
        return counts | {"first_faults": self._first_faults}

    def add_header(self, header: Record, findings: list[Finding]) -> None:
        """Column names turn up in every field's path."""
        self._in_header = discretion.found_values(header, findings)
        self._add_findings(header, findings, {"record_id": f"{self._shard}:header"})

    def add(self, batch: Batch, broken: Sequence[Broken], findings: list[Finding]) -> dict[int, str]:
        """Enter consecutive rows, and give the readable ones' safe ids."""
        records = batch.records
        rows, ids = [record.row for record in records], self._storable_ids(records)
        languages, domains = batch.languages(), batch.domains()
        by_row = defaultdict(list)
        for finding in findings:
            by_row[finding.row].append(finding)
        with_findings = {bisect_left(rows, row): by_row[row] for row in sorted(by_row)}
        for at, found in with_findings.items():
            ids[at], domains[at] = _apart_from(found, records[at], ids[at], domains[at])
        safe_ids = [id or f"{self._shard}:{row}" for id, row in zip(ids, rows, strict=True)]
        domains = [domain and discretion.printable(domain[:253]) for domain in domains]
        for at, found in with_findings.items():
            about = {"record_id": safe_ids[at], "language": languages[at], "domain": domains[at]}
            self._add_findings(records[at], found, about)

        characters = batch.characters()
        images, no_faults = [len(record.pictures) for record in records], [None] * len(records)
        columns: Iterable[Sequence[Any]] = (
            rows,
            safe_ids,
            languages,
            domains,
            characters,
            images,
            no_faults,
            no_faults,
        )
        if broken:
            entries = sorted([*zip(*columns, strict=True), *map(self._broken, broken)], key=itemgetter(0))
            columns = zip(*entries, strict=True)
        self._records.extend(columns)
        self._count += len(records) + len(broken)
        self.images += sum(images)
        return dict(zip(rows, safe_ids, strict=True))

    def _storable_ids(self, records: Sequence[Record]) -> list[str | None]:
        ids = discretion.storable_ids([record.id for record in records])
        # Most ids are among their record's strings, and so have just been scanned.
        if apart := {at: r.id for at, r in enumerate(records) if r.id and r.id not in r.texts}:
            for at, id in zip(apart, discretion.safe_ids(self._rules, list(apart.values())), strict=True):
                ids[at] = id
        return ids

    def _add_findings(self, record: Record, findings: list[Finding], about: dict[str, Any]) -> None:
        in_names = [f for f in findings if f.medium == "text" and record.fields[f.part].role is Role.NAME]
        hidden = self._in_header | discretion.found_values(record, in_names)
        shared = {"shard": self._shard, "record_tier": record_tier(findings), **about}
        self._findings.extend(
            tables.finding_columns(finding) | shared | {"field": discretion.hide(finding.field, hidden)}
            for finding in sorted(findings, key=lambda f: (f.medium, f.part, f.frame, f.start or 0))
        )

    def _broken(self, broken: Broken) -> tuple[Any, ...]:
        shown = [discretion.hide(broken.place, ()), discretion.without(broken.cause, self._in_header)]
        place, cause = discretion.safe_paths(self._rules, shown)
        self._unreadable += 1
        if len(self._first_faults) < _FAULTS_TO_SHOW:
            self._first_faults.append((place, cause))
        return broken.row, f"{self._shard}:{broken.row}", None, None, None, None, place, cause


def _apart_from(
    findings: list[Finding], record: Record, id: str | None, domain: str | None
) -> tuple[str | None, str | None]:
    """A record's id and domain, unless they repeat something that was found in it."""
    values = discretion.found_values(record, findings)
    # A WebDataset key ends at a name's first dot, so it may hold only a part of what was found there.
    in_name = any(f.medium == "text" and record.fields[f.part].name in FILE_NAMES for f in findings)
    in_id = in_name or any(value in (record.id or "") for value in values)
    in_domain = domain and any(value.lower() in domain for value in values)
    return None if in_id else id, None if in_domain else domain
