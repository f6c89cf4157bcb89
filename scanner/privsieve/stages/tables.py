"""The audit's tables. All are filed by shard and sorted by row."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from operator import attrgetter, itemgetter
from typing import Any

import pyarrow as pa

from privsieve.findings import Finding
from privsieve.stages.workspace import Workspace

CONTENT_FINDINGS = "findings/content"
LIST_FINDINGS = "findings/lists"
RECORDS = "records"
DECISIONS = "decisions"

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
    ("medium", pa.string()),
    ("part", pa.int32()),
]
FINDING_NAMES = [name for name, _ in _FINDING_COLUMNS]
_attributes_of, _columns_of = attrgetter(*FINDING_NAMES), itemgetter(*FINDING_NAMES)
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

DECISIONS_SCHEMA = pa.schema(
    [*FINDINGS_SCHEMA, *((name, pa.string()) for name in ("item_id", "action", "policy_rule", "outcome"))], _VERSION
)
"""A row for each finding, match and duplicate. `outcome` is the record's: kept, changed or dropped."""

_ROWS_PER_GROUP = 20_000


class RowSink:
    """Collects rows and writes them in groups."""

    def __init__(self, writer: Any, schema: pa.Schema) -> None:
        self._writer, self._struct = writer, pa.struct(schema)
        self._rows: list[Mapping[str, Any]] = []

    def extend(self, rows: Iterable[Mapping[str, Any]]) -> None:
        self._rows += rows
        if len(self._rows) >= _ROWS_PER_GROUP:
            self.flush()

    def flush(self) -> None:
        if self._rows:
            self._writer.write_table(pa.Table.from_struct_array(pa.array(self._rows, self._struct)))
            self._rows = []


class ColumnSink:
    """Like `RowSink`, for a table with a row for every record: it takes a batch's columns in the schema's order."""

    def __init__(self, writer: Any, schema: pa.Schema) -> None:
        self._writer, self._schema = writer, schema
        self._columns: list[list[Any]] = [[] for _ in schema]

    def extend(self, columns: Iterable[Iterable[Any]]) -> None:
        for held, more in zip(self._columns, columns, strict=True):
            held += more
        if len(self._columns[0]) >= _ROWS_PER_GROUP:
            self.flush()

    def flush(self) -> None:
        if self._columns[0]:
            arrays = [pa.array(column, kind) for column, kind in zip(self._columns, self._schema.types, strict=True)]
            self._writer.write_table(pa.Table.from_arrays(arrays, schema=self._schema))
            self._columns = [[] for _ in self._schema]


@contextmanager
def row_sink(workspace: Workspace, table: str, shard: str, schema: pa.Schema) -> Iterator[RowSink]:
    with workspace.table_writer(table, shard, schema) as writer:
        yield (sink := RowSink(writer, schema))
        sink.flush()


@contextmanager
def records_sink(workspace: Workspace, shard: str) -> Iterator[ColumnSink]:
    with workspace.table_writer(RECORDS, shard, RECORDS_SCHEMA) as writer:
        yield (sink := ColumnSink(writer, RECORDS_SCHEMA))
        sink.flush()


def rows_of(workspace: Workspace, table: str, shard: str, columns: list[str] | None = None) -> Iterator[dict[str, Any]]:
    for batch in workspace.table_batches(table, shard, columns):
        yield from batch.to_pylist()


def finding_columns(finding: Finding) -> dict[str, Any]:
    return dict(zip(FINDING_NAMES, _attributes_of(finding), strict=True))


def finding_from(row: Mapping[str, Any]) -> Finding:
    values = dict(zip(FINDING_NAMES, _columns_of(row), strict=True))
    values["box"] = row["box"] and tuple(row["box"])
    return Finding(**values)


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
