"""INT96, the timestamp of Spark, Hive and Impala. It has more range than nanoseconds in 64 bits have."""

from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from privsieve.core.errors import UnreadableShard


def int96_columns(metadata: pq.FileMetaData) -> list[int]:
    return [n for n in range(metadata.num_columns) if metadata.schema.column(n).physical_type == "INT96"]


def int96_unit(source: BinaryIO, metadata: pq.FileMetaData) -> str:
    """The unit in which no value changes. In nanoseconds, dates outside 1677 to 2262 wrap around."""
    if not (columns := int96_columns(metadata)):
        return "ns"
    readers = (
        pq.ParquetFile(source, metadata=metadata, pre_buffer=False, coerce_int96_timestamp_unit=u).reader
        for u in ("us", "ns")
    )
    is_far = is_fine = False
    groups = range(metadata.num_row_groups)
    for batches in zip(*(reader.iter_batches(2**16, groups, columns, False) for reader in readers), strict=True):
        for pair in zip(*(_leaves(batch.to_struct_array()) for batch in batches), strict=True):
            micros, nanos = (leaf.cast(pa.int64()) for leaf in pair)
            is_far |= bool(pc.any(pc.greater(pc.abs(micros), (2**63 - 1) // 1000)).as_py())
            # Both sides wrap around alike, so the difference is the part below a microsecond.
            is_fine |= bool(pc.any(pc.not_equal(nanos, pc.multiply(micros, 1000))).as_py())
    if is_far and is_fine:
        raise UnreadableShard("its INT96 timestamps have nanoseconds and dates outside 1677 to 2262; no unit has both")
    return "us" if is_far else "ns"


def _leaves(array: pa.Array) -> list[pa.Array]:
    if pa.types.is_struct(array.type):
        return [leaf for child in array.flatten() for leaf in _leaves(child)]
    if array.type.num_fields:
        return _leaves(array.values)
    return [array] if pa.types.is_timestamp(array.type) else []
