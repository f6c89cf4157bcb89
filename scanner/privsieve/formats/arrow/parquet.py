"""Parquet, streamed a few megabytes at a time, and written back with its schema, codecs and row groups."""

from bisect import bisect_left
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate
from typing import BinaryIO, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from privsieve.core.shards import Chunk, CreateOutput, Format, InputFile, Reviser, Shard, shard_per_file
from privsieve.formats import streams
from privsieve.formats.arrow import geometry, sizes
from privsieve.formats.arrow.columns import ArrowChunk
from privsieve.formats.arrow.damage import checked_batches, reporting_damage
from privsieve.formats.arrow.dictionaries import StoredDictionaries, has_dictionary
from privsieve.formats.arrow.schema import header_of, revise_schema, with_schema
from privsieve.formats.arrow.timestamps import int96_columns, int96_unit
from privsieve.formats.chunks import RecordChunk

# pandas' manual names a file after its codec: `df.parquet.gzip`.
_SUFFIXES = (".parquet", ".parq", ".pq", *(f".parquet.{codec}" for codec in ("gzip", "snappy", "zstd", "brotli")))
_STORED_SCHEMA = b"ARROW:schema"
_SHORT_VALUE = 16
_SKIMMED_ROWS = 32
_GROUPS_AT_ONCE = 4
"""Few, because each may decode to much more than it states."""
_LARGEST_ROW_GROUP = 96 * 2**20


class _Opened(NamedTuple):
    file: pq.ParquetFile
    dictionaries: StoredDictionaries
    budget: sizes.Budget

    @property
    def footer(self) -> dict[bytes, bytes]:
        return self.file.metadata.metadata or {}

    @property
    def schema(self) -> pa.Schema:
        """With the footer's keys as its metadata. Arrow leaves out those that its stored schema lacks."""
        own = self.file.schema_arrow
        keys = {key: value for key, value in self.footer.items() if key != _STORED_SCHEMA}
        return own.with_metadata(keys | (own.metadata or {})) if keys else own


def _read(shard: Shard) -> Iterator[Chunk]:
    with _open(shard.files[0]) as opened:
        yield RecordChunk([header_of(opened.schema)])
        yield from _chunks(opened, shard.is_skimmed)


def _write(shard: Shard, reviser: Reviser, create: CreateOutput) -> None:
    with _open(shard.files[0]) as opened, create(shard.files[0].name) as sink:
        schema = revise_schema(opened.schema, reviser)
        with _writer_like(opened.file, sink, schema) as writer:
            pending: list[pa.RecordBatch] = []

            def close_row_group() -> None:
                if rows := sum(batch.num_rows for batch in pending):
                    writer.write_table(pa.Table.from_batches(pending, schema), row_group_size=rows)
                pending.clear()

            metadata = opened.file.metadata
            ends = deque(accumulate(metadata.row_group(group).num_rows for group in range(metadata.num_row_groups)))
            for chunk in _chunks(opened):
                changes, written = reviser(chunk), 0
                batch = with_schema(chunk.revised(changes), schema)
                dropped = sorted(row for row, record in changes.items() if not record)
                while ends and ends[0] <= chunk.rows.stop:
                    end = ends.popleft()
                    kept = end - chunk.rows.start - bisect_left(dropped, end)
                    pending.append(batch.slice(written, kept - written))
                    close_row_group()
                    written = kept
                if written < batch.num_rows:
                    pending.append(batch.slice(written))
                    if sum(batch.nbytes for batch in pending) > _LARGEST_ROW_GROUP:
                        close_row_group()
            close_row_group()


def _residue(shard: Shard) -> Iterator[tuple[str, str]]:
    with _open(shard.files[0]) as opened, reporting_damage("Parquet"):
        metadata, in_header = opened.file.metadata, opened.schema.metadata or {}
        yield "(footer).version", metadata.created_by or ""
        for key, value in opened.footer.items():
            if in_header.get(key, value) != value:
                yield "(footer)", value.decode(errors="replace")
        for group in range(metadata.num_row_groups):
            for position, column in enumerate(sizes.columns_of(metadata.row_group(group))):
                if has_dictionary(column):
                    path = f"(unused entry).{metadata.schema.column(position).name}"
                    yield from ((path, entry) for entry in opened.dictionaries.unused(group, position))


@contextmanager
def _open(file: InputFile) -> Iterator[_Opened]:
    with streams.open_file(file) as source:
        with reporting_damage("Parquet"):
            metadata, budget = pq.read_metadata(source), sizes.Budget(file.size)
            sizes.require_stated_sizes(metadata, budget)
            geometry.register_type_for(metadata)
            opened = pq.ParquetFile(
                source,
                metadata=metadata,
                # Without these two options, Arrow reads whole column chunks ahead.
                pre_buffer=False,
                buffer_size=2**20,
                page_checksum_verification=True,
                arrow_extensions_enabled=True,
                coerce_int96_timestamp_unit=int96_unit(source, metadata),
            )
        yield _Opened(opened, StoredDictionaries(source, metadata), budget)


def _chunks(opened: _Opened, is_skimmed: bool = False) -> Iterator[ArrowChunk]:
    """Each of a few megabytes."""
    row = 0
    for groups, rows in _reads(opened):
        size = min(rows, _SKIMMED_ROWS) if is_skimmed else rows
        for batch in checked_batches(opened.file.iter_batches(size, row_groups=groups, use_threads=False), "Parquet"):
            for part in opened.budget.slices(batch):
                yield ArrowChunk(part, row)
                row += part.num_rows


def _reads(opened: _Opened) -> Iterator[tuple[list[int], int]]:
    """Row groups, and how many of their rows to take at once. Small groups share a read, as each chunk has its cost."""
    metadata, groups, rows, filled = opened.file.metadata, list[int](), 0, 0.0
    # A slice of a dictionary column would be written with the entries of its neighbours.
    most = 1 if "dictionary<" in str(opened.file.schema_arrow.types) else _GROUPS_AT_ONCE
    for group in range(metadata.num_row_groups):
        with reporting_damage("Parquet"):
            fitting = sizes.rows_per_batch(metadata, group, opened.dictionaries, opened.budget)
        own = metadata.row_group(group).num_rows
        if groups and (filled + own / fitting > 1 or len(groups) == most):
            yield groups, max(rows, 1)
            groups, rows, filled = [], 0, 0.0
        groups.append(group)
        rows, filled = rows + min(own, fitting), filled + own / fitting
    if groups:
        yield groups, max(rows, 1)


def _is_short(column: pq.ColumnChunkMetaData) -> bool:
    """As repeated values are once encoded. Trying a dictionary on the others only costs time."""
    return bool(column.total_uncompressed_size < _SHORT_VALUE * max(column.num_values, 1))


def _writer_like(file: pq.ParquetFile, sink: BinaryIO, schema: pa.Schema) -> pq.ParquetWriter:
    """A writer with the file's codec and timestamp encoding. Statistics are computed afresh."""
    columns = sizes.columns_of(file.metadata.row_group(0)) if file.num_row_groups else []
    codec = max(columns, key=lambda column: column.total_uncompressed_size).compression if columns else "SNAPPY"
    return pq.ParquetWriter(
        sink,
        schema,
        compression={"UNCOMPRESSED": "NONE", "LZ4_RAW": "LZ4", "UNKNOWN": "LZ4"}.get(codec, codec),
        use_dictionary=[column.path_in_schema for column in columns if _is_short(column)] if columns else True,
        use_deprecated_int96_timestamps=bool(int96_columns(file.metadata)),
        use_compliant_nested_type=False,
    )


FORMAT = Format(
    claim=shard_per_file(lambda name: name.lower().endswith(_SUFFIXES)),
    read=_read,
    write=_write,
    media_type="application/x-parquet",
    loads_as="rows",
    residue=_residue,
)
