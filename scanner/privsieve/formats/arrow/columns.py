"""Arrow rows as a batch, and Arrow rows rebuilt with edits.

Strings stay in Arrow's buffers. Only the leaves of an edited row become Python values, so no other type is changed by
a round trip.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from privsieve.core.batch import Batch, Column, Positions
from privsieve.core.fields import name_field, number_field, number_text, scalar_field, text_in, value_field
from privsieve.core.records import Broken, Field, Picture, Record
from privsieve.core.shards import Changes, Chunk
from privsieve.formats.arrow import geometry
from privsieve.formats.arrow.leaves import MAP_KEY, Places, is_number, visit_columns
from privsieve.formats.arrow.numbers import without_removed
from privsieve.formats.string_columns import column_of
from privsieve.imaging.kinds import looks_like_image

_ROWS = 1000

types = pa.types


class ArrowChunk(Chunk):
    def __init__(self, table: pa.RecordBatch, first_row: int) -> None:
        self.table, self.rows = table, range(first_row, first_row + table.num_rows)

    def batch(self) -> Batch:
        return self._batch

    def record(self, row: int) -> Record:
        return self._batch.record(bisect_left(self._batch.rows, row))

    @cached_property
    def _batch(self) -> Batch:
        columns: list[Column] = []
        pictures: dict[int, list[Picture]] = defaultdict(list)
        broken: dict[int, Broken] = {}

        def sorted_out(value: bytes, offset: int, path: str) -> bytes | None:
            if looks_like_image(value):
                pictures[offset].append(Picture(path, value))
                return None
            if (point := geometry.spelled(value)) is not None:
                return point.encode()
            if (text := text_in(value)) is None:
                cause = f"the column {path.partition('.')[0]} holds bytes that are neither UTF-8 text nor an image"
                broken[offset] = Broken(self.rows[offset], f"row {self.rows[offset]}", cause)
                return None
            return text.encode("utf-8", "surrogatepass")

        def collect(array: pa.Array, places: Places) -> pa.Array:
            strings = _spelled(array, places)
            if not _is_string(strings.type):
                cells = zip(strings.to_pylist(), places.rows.tolist(), places.each_path(), strict=True)
                strings = pa.array([cell[0] and sorted_out(*cell) for cell in cells], pa.large_binary())
            fields = places.fields or [_field(array.type, path) for path in places.paths]
            columns.append(column_of(strings, places.rows, fields, places.path_numbers))
            return array

        visit_columns(self.table, collect)
        batch = Batch.of_columns(columns, self.rows, *_ids(self.table))
        batch.pictures = dict(sorted(pictures.items()))
        return batch.without(broken)

    def revised(self, changes: Changes) -> pa.RecordBatch:
        """The rows as they are released."""
        revised = {row - self.rows.start: record for row, record in changes.items() if record}
        dropped = [row - self.rows.start for row, record in changes.items() if not record]
        kept = np.delete(np.arange(len(self.rows)), np.array(dropped, np.int64))
        table = self.table if len(kept) == len(self.rows) else _take(self.table, kept)
        pairs = ((self.record(record.row), record) for record in revised.values())
        return _rebuilt(table, dict(zip(kept.searchsorted(list(revised)).tolist(), pairs, strict=True)))


def chunks_of_batches(batches: Iterable[pa.RecordBatch]) -> Iterator[ArrowChunk]:
    """Slices of a handy size."""
    row = 0
    for batch in batches:
        for offset in range(0, batch.num_rows, _ROWS):
            yield ArrowChunk(batch.slice(offset, _ROWS), row + offset)
        row += batch.num_rows


def _rebuilt(table: pa.RecordBatch, revised: dict[int, tuple[Record, Record]]) -> pa.RecordBatch:
    """With the values of the revised records, which are given by offset, each as it was and as it is."""
    texts = {offset: zip(old.texts, new.texts, strict=True) for offset, (old, new) in revised.items()}
    pictures = {offset: iter(new.pictures) for offset, (_, new) in revised.items()}
    is_revised = np.zeros(table.num_rows, bool)
    is_revised[list(revised)] = True

    def new_value(old: Any, offset: int) -> Any:
        if not isinstance(old, bytes):
            return None if old is None else next(texts[offset])[1]
        if looks_like_image(old):
            return next(pictures[offset]).data
        before, after = next(texts[offset])
        if geometry.spelled(old) is not None:
            return old if after == before else geometry.NOWHERE
        return after.encode("utf-8", "surrogateescape")

    def substitute(array: pa.Array, places: Places) -> pa.Array:
        if not len(chosen := np.flatnonzero(is_revised[places.rows])):
            return array
        offsets = places.rows[chosen].tolist()
        if _is_string(array.type) and not array.null_count:
            pairs = [next(texts[offset]) for offset in offsets]
        else:
            olds = _spelled(array.take(chosen), places.take(chosen)).to_pylist()
            pairs = list(zip(olds, map(new_value, olds, offsets), strict=True))
        edits = {at: new for at, (old, new) in zip(chosen.tolist(), pairs, strict=True) if new != old}
        return _with_edits(array, edits) if edits else array

    columns = visit_columns(table, substitute)
    if tests := {offset: new.is_removed for offset, (_, new) in revised.items() if new.is_removed}:
        columns = [without_removed(field, column, tests) for field, column in zip(table.schema, columns, strict=True)]
    return pa.RecordBatch.from_arrays(columns, schema=table.schema)


def _with_edits(array: pa.Array, edits: dict[int, Any]) -> pa.Array:
    values = list(edits.values())
    if is_number(array.type):
        new = pa.array([value if value.isdecimal() else None for value in values], pa.string()).cast(array.type)
    elif types.is_fixed_size_binary(array.type):
        new = pa.array([value[: array.type.byte_width].ljust(array.type.byte_width) for value in values], array.type)
    else:
        new = pa.array(values, array.type)
    pieces, copied = [], 0
    for number, at in enumerate(edits):
        pieces += [array.slice(copied, at - copied), new.slice(number, 1)]
        copied = at + 1
    return pa.concat_arrays([*pieces, array.slice(copied)])


def _take(table: pa.RecordBatch, offsets: Positions) -> pa.RecordBatch:
    """Concatenating slices works on every type, which `take` does not."""
    if not len(offsets):
        return table.slice(0, 0)
    runs = np.split(offsets, np.flatnonzero(np.diff(offsets) > 1) + 1)
    return pa.concat_batches([table.slice(int(run[0]), len(run)) for run in runs])


def _ids(table: pa.RecordBatch) -> tuple[list[str | None], bool]:
    """And whether they are scanned as strings."""
    position = next((position for position, name in enumerate(table.schema.names) if name.lower() == "id"), None)
    if position is None or types.is_nested(table.schema.types[position]):
        return [None] * table.num_rows, True
    values: list[Any] = table.column(position).to_pylist()
    if _is_string(table.schema.types[position]):
        return values, True
    return [
        value if value is None else value.hex() if isinstance(value, bytes) else str(value) for value in values
    ], False


def _is_string(kind: pa.DataType) -> bool:
    return bool(types.is_string(kind) or types.is_large_string(kind))


def _field(kind: pa.DataType, path: str) -> Field:
    if is_number(kind):
        return scalar_field(path)
    return name_field(path.rpartition(".")[0]) if path.endswith(MAP_KEY) else value_field(path)


def _spelled(array: pa.Array, places: Places) -> pa.Array:
    """Numbers as text, and null for each that is not scanned."""
    if not is_number(array.type):
        return array
    strings = array.cast(pa.string())
    if types.is_floating(array.type):
        strings = pa.array([value and number_text(value) for value in strings.to_pylist()], pa.string())
    if places.in_map and not types.is_boolean(array.type):
        is_read = np.array([number_field(path) is not None for path in places.paths], bool)
        strings = pc.if_else(is_read[places.path_numbers], strings, None)
    return strings
