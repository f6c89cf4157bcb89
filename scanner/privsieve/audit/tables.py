"""The audit's tables. All are filed by shard and sorted by row."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from operator import attrgetter
from typing import Any

import pyarrow as pa

from privsieve.audit.workspace import Workspace
from privsieve.core.findings import Finding, Flag

CONTENT_FINDINGS = "findings/content"
LIST_FINDINGS = "findings/lists"
RECORDS = "records"
DECISIONS = "decisions"
SIZES = "sizes"

_FINDING_COLUMNS = [
    ("row", pa.int64()),
    ("field", pa.string()),
    ("category", pa.string()),
    ("type", pa.string()),
    ("rule", pa.string()),
    ("score", pa.float64()),
    ("audience", pa.string()),
    ("severity", pa.string()),
    ("linked", pa.bool_()),
    ("topic", pa.string()),
    ("start", pa.int64()),
    ("end", pa.int64()),
    ("box", pa.list_(pa.int32())),
    ("frame", pa.int32()),
    ("fingerprint", pa.string()),
    ("base_fingerprint", pa.string()),
    ("medium", pa.string()),
    ("part", pa.int32()),
]
FINDING_NAMES = [name for name, _ in _FINDING_COLUMNS]
_attributes_of = attrgetter(*FINDING_NAMES)
_ABOUT_THE_RECORD = [(name, pa.string()) for name in ("record_id", "record_tier", "language", "domain")]
_VERSION = {"privsieve.table_version": "1"}

FINDINGS_SCHEMA = pa.schema([("shard", pa.string()), *_FINDING_COLUMNS, *_ABOUT_THE_RECORD], _VERSION)

RECORDS_SCHEMA = pa.schema(
    [
        ("row", pa.int64()),
        *((name, pa.string()) for name in ("record_id", "language", "domain")),
        ("characters", pa.int64()),
        ("images", pa.int32()),
        ("place", pa.string()),
        ("fault", pa.string()),  # null unless the record is unreadable
    ],
    _VERSION,
)

SIZES_SCHEMA = pa.schema(
    [*((name, pa.int64()) for name in ("row", "words", "text_bytes")), ("license", pa.string())], _VERSION
)

DECISIONS_SCHEMA = pa.schema(
    [*FINDINGS_SCHEMA, *((name, pa.string()) for name in ("item_id", "action", "policy_rule", "outcome"))], _VERSION
)
"""A row for each finding and flag. `outcome` is the record's: kept, changed or dropped."""

_ROWS_PER_GROUP = 20_000
Row = Mapping[str, Any] | tuple[Any, ...]
"""By name or, which is quicker, in the schema's order."""


class Sink:
    """Collects either rows or tables, and writes them in groups."""

    def __init__(self, writer: Any, schema: pa.Schema) -> None:
        self._writer, self._struct = writer, pa.struct(schema)
        self._rows: list[Row] = []
        self._tables: list[pa.Table] = []
        self._held = 0

    def add_rows(self, rows: Iterable[Row]) -> None:
        """All of a sink's rows are given in the same way."""
        self._rows += rows
        if len(self._rows) >= _ROWS_PER_GROUP:
            self.flush()

    def add_table(self, table: pa.Table) -> None:
        self._tables.append(table)
        self._held += len(table)
        if self._held >= _ROWS_PER_GROUP:
            self.flush()

    def flush(self) -> None:
        if self._rows:
            self._writer.write_table(pa.Table.from_struct_array(pa.array(self._rows, self._struct)))
        if self._held:
            self._writer.write_table(pa.concat_tables(self._tables))
        self._rows, self._tables, self._held = [], [], 0


@contextmanager
def sink(workspace: Workspace, table: str, shard: str, schema: pa.Schema) -> Iterator[Sink]:
    with workspace.table_writer(table, shard, schema) as writer:
        yield (opened := Sink(writer, schema))
        opened.flush()


def rows_of(workspace: Workspace, table: str, shard: str, columns: list[str] | None = None) -> Iterator[dict[str, Any]]:
    for batch in workspace.table_batches(table, shard, columns):
        yield from batch.to_pylist()


def finding_columns(finding: Finding) -> dict[str, Any]:
    return dict(zip(FINDING_NAMES, _attributes_of(finding), strict=True))


def about_the_record(about: Mapping[str, Any], tier: str) -> tuple[Any, ...]:
    """The columns that follow a finding's own."""
    return about["record_id"], tier, about["language"], about["domain"]


def columns_of(subject: Finding | Flag) -> tuple[Any, ...]:
    return _attributes_of(subject) if isinstance(subject, Finding) else tuple(map(subject._asdict().get, FINDING_NAMES))


def finding_from(row: Mapping[str, Any]) -> Finding:
    values: dict[str, Any] = dict(zip(FINDING_NAMES, map(row.get, FINDING_NAMES), strict=True))  # 0.1.1 had fewer
    values["box"] = row["box"] and tuple(row["box"])
    return Finding(**values)


class RowCursor:
    """Hands out a table's rows in runs."""

    def __init__(self, workspace: Workspace, table: str, shard: str, columns: list[str] | None = None) -> None:
        self._rows = rows_of(workspace, table, shard, columns)
        self._ahead: list[dict[str, Any]] = []

    def before(self, stop: int) -> list[dict[str, Any]]:
        """Those not yet given whose `row` is below `stop`."""
        given: list[dict[str, Any]] = []
        for entry in chain(self._ahead, self._rows):
            if entry["row"] >= stop:
                self._ahead = [entry]
                return given
            given.append(entry)
        self._ahead = []
        return given


class RecordCursor:
    """Looks up rows of a shard's `records` table, in rising order."""

    def __init__(self, workspace: Workspace, shard: str) -> None:
        self._batches = workspace.table_batches(RECORDS, shard, ["row", "record_id", "language", "domain", "fault"])
        self._positions: dict[int, int] = {}
        self._batch: pa.RecordBatch | None = None

    def at(self, row: int) -> dict[str, Any]:
        while self._batch is None or row not in self._positions:
            self._batch = next(self._batches)
            self._positions = {row: position for position, row in enumerate(self._batch.column(0).to_pylist())}
        found: dict[str, Any] = self._batch.slice(self._positions[row], 1).to_pylist()[0]
        return found


def unreadable_rows(workspace: Workspace, shard: str) -> set[int]:
    batches = workspace.table_batches(RECORDS, shard, ["row", "fault"])
    return {
        row for batch in batches for row in batch.filter(batch.column("fault").is_valid()).column("row").to_pylist()
    }
