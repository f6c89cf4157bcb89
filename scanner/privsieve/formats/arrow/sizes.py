"""Keeping a table's decoded size in bounds: a few kilobytes of Parquet can stand for gigabytes."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.parquet as pq

from privsieve.core import limits
from privsieve.core.errors import UnreadableShard
from privsieve.formats import streams
from privsieve.formats.arrow import dictionaries

_USUAL_BYTES = 12 * 2**20
_MOST_BYTES = 64 * 2**20
_MOST_ROWS = 4096
_ROWS_WITH_SHARED_PREFIXES = 128


class Budget:
    """The bytes that a file may decode to."""

    def __init__(self, file_size: int) -> None:
        self.left = max(limits.EXPANSION_ALLOWANCE, file_size * limits.MAX_TABLE_EXPANSION)

    def require(self, size: int) -> None:
        if size > self.left:
            raise UnreadableShard(f"it expands to more than {limits.MAX_TABLE_EXPANSION:,} times its size")

    def slices(self, batch: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        """Spends the batch's size, and cuts it so that its dictionaries can be decoded."""
        size, in_dictionaries = batch.get_total_buffer_size(), 0
        if "dictionary<" in str(batch.schema.types):
            arrays = [array for column in batch.columns for array in dictionaries.within(column)]
            in_dictionaries = sum(map(dictionaries.decoded_size, arrays))
            size += in_dictionaries - sum(array.dictionary.get_total_buffer_size() for array in arrays)
        self.require(size)
        self.left -= size
        rows = max(1, batch.num_rows * _USUAL_BYTES // max(in_dictionaries, _USUAL_BYTES))
        return (batch.slice(start, rows) for start in range(0, batch.num_rows, rows))


def columns_of(group: pq.RowGroupMetaData) -> list[pq.ColumnChunkMetaData]:
    return [group.column(position) for position in range(group.num_columns)]


def require_stated_sizes(metadata: pq.FileMetaData, budget: Budget) -> None:
    """From the footer alone, before anything is decoded."""
    total = 0
    for group in map(metadata.row_group, range(metadata.num_row_groups)):
        sizes = [max(column.total_uncompressed_size, 4 * column.num_values) for column in columns_of(group)]
        budget.require(total := total + sum(sizes))
        if sum(sizes) > limits.MAX_RECORD_BYTES * max(group.num_rows, 1):
            raise UnreadableShard(f"a row is too long: {streams.too_large()}")


def rows_per_batch(
    metadata: pq.FileMetaData, group: int, stored: dictionaries.StoredDictionaries, budget: Budget
) -> int:
    """As many as decode to a few megabytes. A dictionary is looked into only if its repeats could be many more."""
    about = metadata.row_group(group)
    columns = columns_of(about)
    size = sum(max(column.total_uncompressed_size, 4 * column.num_values) for column in columns)
    rows = min(_MOST_ROWS, about.num_rows * _USUAL_BYTES // max(size, 1))
    widest_row = decoded = 0
    for position, column in enumerate(columns):
        per_row, size = -(-column.num_values // max(about.num_rows, 1)), column.total_uncompressed_size
        if size * column.num_values <= _MOST_BYTES:
            continue
        if "DELTA_BYTE_ARRAY" in column.encodings:
            rows = min(rows, _ROWS_WITH_SHARED_PREFIXES)
        if column.physical_type == "FIXED_LEN_BYTE_ARRAY":
            width = metadata.schema.column(position).length
            widest_row, decoded = widest_row + width * per_row, decoded + width * column.num_values
        if not dictionaries.has_dictionary(column):
            continue
        nulls = column.statistics.null_count if column.is_stats_set else 0
        repeats = column.num_values - (nulls or 0) - stored.count(column)
        if size * repeats <= _MOST_BYTES or (first := stored.first(group, position)) is None:
            continue
        longest = dictionaries.longest_entry(first)
        widest_row += longest * per_row * (longest * repeats > _MOST_BYTES)
        if longest * repeats > budget.left // 4 and size < _MOST_BYTES:
            decoded += sum(map(dictionaries.decoded_size, stored.arrays(group, position)))
    budget.require(decoded)
    return max(1, min(rows, _MOST_BYTES // max(widest_row, 1)))
