"""The strings and images of Arrow rows at any depth, and batches rebuilt with edits.

Everything stays in Arrow: only leaves become Python values, so no other type is changed by a round trip.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from privsieve.errors import UnreadableShard
from privsieve.images.kinds import looks_like_image
from privsieve.records import Broken, Field, Picture, Record
from privsieve.shards.base import Fate, Reviser
from privsieve.shards.fields import join, name_field, number_field, number_text, scalar_field, value_field

_LONGEST_OPAQUE_VALUE = 64  # bytes: a digest or a UUID

types = pa.types


class _Places(NamedTuple):
    """Where each element of an array lies: its row in the batch, and its path."""

    rows: list[int]
    paths: list[str]
    in_map: bool = False
    """The paths hold a map's keys, so a number may be read under one and not under the next."""

    def below(self, key: str) -> "_Places":
        return self._replace(paths=[join(path, key) for path in self.paths])


_Leaf = Callable[[pa.Array, _Places], pa.Array]
_MAP_KEY = "(key)"


def records_of(batch: pa.RecordBatch, first_row: int, prefix: str = "") -> list[Record | Broken]:
    """The batch's rows. `prefix` starts every field's path."""
    fields: list[list[Field]] = [[] for _ in range(batch.num_rows)]
    records = [Record(first_row + offset, id, (), []) for offset, id in enumerate(_ids(batch))]
    broken: dict[int, Broken] = {}

    def collect(array: pa.Array, places: _Places) -> pa.Array:
        field_at = {path: _field(array.type, path) for path in set(places.paths)}
        for offset, path, value in zip(places.rows, places.paths, _values(array, places), strict=True):
            if value is None:
                continue
            record = records[offset]
            if isinstance(value, bytes):
                if looks_like_image(value):
                    record.pictures = [*record.pictures, Picture(path, value)]
                    continue
                if len(value) > _LONGEST_OPAQUE_VALUE and not _is_text(value):
                    cause = f"the column {path.partition('.')[0]} holds bytes that are neither UTF-8 text nor an image"
                    broken[offset] = Broken(record.row, f"row {record.row}", cause)
                value = _as_text(value)
            fields[offset].append(field_at[path])
            record.texts.append(value)
        return array

    _visit_columns(batch, prefix, collect)
    shape: list[Field] = []
    for record, own in zip(records, fields, strict=True):
        record.fields = shape = shape if own == shape else own
    return [broken.get(offset, record) for offset, record in enumerate(records)]


def revise_batch(batch: pa.RecordBatch, first_row: int, reviser: Reviser) -> pa.RecordBatch:
    """The batch as it is released."""
    fates = [reviser.fate(first_row + offset) for offset in range(batch.num_rows)]
    dropped = {offset for offset, fate in enumerate(fates) if fate is Fate.DROP}
    offsets = [offset for offset, fate in enumerate(fates) if fate is Fate.REVISE]
    chosen = (
        [record for record in records_of(_take(batch, offsets), 0) if isinstance(record, Record)] if offsets else []
    )
    for record in chosen:
        record.row = first_row + offsets[record.row]
    revised = {}
    for record, new in zip(chosen, reviser.revise_many(chosen), strict=True):
        if new is None:
            dropped.add(record.row - first_row)
        else:
            revised[record.row - first_row] = new
    return rebuild(batch, revised, dropped)


def rebuild(
    batch: pa.RecordBatch, revised: Mapping[int, Record], dropped: set[int], prefix: str = ""
) -> pa.RecordBatch:
    """The batch without the dropped rows, and with the values of the revised ones, both by offset in the batch."""
    kept = [offset for offset in range(batch.num_rows) if offset not in dropped]
    texts = {place: iter(revised[offset].texts) for place, offset in enumerate(kept) if offset in revised}
    pictures = {place: iter(revised[offset].pictures) for place, offset in enumerate(kept) if offset in revised}

    def substitute(array: pa.Array, places: _Places) -> pa.Array:
        if not any(row in texts for row in places.rows):
            return array
        old = _values(array, places)
        new = list(old)
        for position, (row, value) in enumerate(zip(places.rows, old, strict=True)):
            if row not in texts or value is None:
                continue
            if not isinstance(value, bytes):
                new[position] = next(texts[row])
            elif looks_like_image(value):
                new[position] = next(pictures[row]).data
            else:
                new[position] = next(texts[row]).encode("utf-8", "surrogateescape")
        return array if new == old else _array_of(new, old, array)

    if dropped:
        batch = _take(batch, kept)
    return pa.RecordBatch.from_arrays(_visit_columns(batch, prefix, substitute), schema=batch.schema)


def _take(batch: pa.RecordBatch, offsets: list[int]) -> pa.RecordBatch:
    """Concatenating slices works on every type, which `take` does not."""
    runs = np.split(offsets, np.flatnonzero(np.diff(offsets) > 1) + 1)
    return pa.concat_batches([batch.slice(int(run[0]), len(run)) for run in runs]) if offsets else batch.slice(0, 0)


def _ids(batch: pa.RecordBatch) -> Iterator[str | None]:
    position = next((position for position, name in enumerate(batch.schema.names) if name.lower() == "id"), None)
    if position is None or types.is_nested(batch.schema.types[position]):
        return iter([None] * batch.num_rows)
    values = batch.column(position).to_pylist()
    return (value if value is None else value.hex() if isinstance(value, bytes) else str(value) for value in values)


def _is_string_or_bytes(kind: pa.DataType) -> bool:
    tests = (types.is_string, types.is_large_string, types.is_binary, types.is_large_binary, types.is_fixed_size_binary)
    return _is_view(kind) or any(test(kind) for test in tests)


def _is_view(kind: pa.DataType) -> bool:
    return bool(types.is_string_view(kind) or types.is_binary_view(kind))


def _is_number(kind: pa.DataType) -> bool:
    tests = (types.is_integer, types.is_floating, types.is_decimal, types.is_date, types.is_timestamp, types.is_boolean)
    return any(test(kind) for test in tests)


def _is_text(value: bytes) -> bool:
    try:
        return "\0" not in value.decode()
    except UnicodeDecodeError:
        return False


def _as_text(value: str | bytes) -> str:
    return value.decode("utf-8", "surrogateescape") if isinstance(value, bytes) else value


def _field(kind: pa.DataType, path: str) -> Field:
    if _is_number(kind):
        return scalar_field(path)
    return name_field(path.rpartition(".")[0]) if path.endswith(_MAP_KEY) else value_field(path)


def _values(array: pa.Array, places: _Places) -> list[Any]:
    """None for each that is not scanned."""
    values: list[Any] = (array.cast(pa.string()) if _is_number(array.type) else array).to_pylist()
    if types.is_floating(array.type):
        values = [value and number_text(value) for value in values]
    if places.in_map and _is_number(array.type) and not types.is_boolean(array.type):
        values = [value if number_field(path) else None for value, path in zip(values, places.paths, strict=True)]
    return values


def _array_of(new: list[Any], old: list[Any], array: pa.Array) -> pa.Array:
    if _is_number(array.type):
        edited = pa.array([after != before for after, before in zip(new, old, strict=True)])
        integers = pa.array(
            [a if a != b and a.isdecimal() else None for a, b in zip(new, old, strict=True)], pa.string()
        )
        return pc.if_else(edited, integers.cast(array.type), array)
    if types.is_fixed_size_binary(array.type):
        new = [value and value[: array.type.byte_width].ljust(array.type.byte_width) for value in new]
    return pa.array(new, array.type)


def _is_scanned(kind: pa.DataType, path: str) -> bool:
    if isinstance(kind, pa.BaseExtensionType):
        return _is_scanned(kind.storage_type, path)
    if types.is_dictionary(kind):
        return _is_scanned(kind.value_type, path)
    if kind.num_fields:
        children = (kind.field(position) for position in range(kind.num_fields))
        return any(_is_scanned(child.type, join(path, child.name)) for child in children)
    return _is_string_or_bytes(kind) or types.is_boolean(kind) or (_is_number(kind) and number_field(path) is not None)


def _visit_columns(batch: pa.RecordBatch, prefix: str, leaf: _Leaf) -> list[pa.Array]:
    rows = list(range(batch.num_rows))
    return [
        _visit(column, _Places(rows, [join(prefix, field.name)] * len(rows)), leaf, field.nullable)
        for field, column in zip(batch.schema, batch.columns, strict=True)
    ]


def _visit(array: pa.Array, places: _Places, leaf: _Leaf, nullable: bool = True) -> pa.Array:
    """Pass every scanned leaf through `leaf`, in a fixed order, and rebuild what lies above it."""
    kind = array.type
    if not any(_is_scanned(kind, path) for path in (set(places.paths) if places.in_map else places.paths[:1]) or [""]):
        return array
    if isinstance(kind, pa.BaseExtensionType):
        return pa.ExtensionArray.from_storage(kind, _visit(array.storage, places, leaf, nullable))
    if types.is_dictionary(kind):
        return _encode_like(_visit(array.dictionary_decode(), places, leaf, nullable), array)
    if types.is_struct(kind):
        children = [_visit(array.field(n), places.below(f.name), leaf, f.nullable) for n, f in enumerate(kind)]
        return pa.StructArray.from_arrays(children, fields=list(kind), mask=array.is_null())
    if types.is_list(kind) or types.is_large_list(kind) or types.is_fixed_size_list(kind) or types.is_map(kind):
        return _visit_list(array, places, leaf)
    if kind.num_fields:
        raise UnreadableShard(f"a column's type, {str(kind).partition('<')[0]}, cannot be scanned")
    if _is_view(kind):
        # Views share buffers that still hold the dropped values.
        return pa.array(leaf(array, places).to_pylist(), kind)
    result = leaf(array, places)
    if result is not array and not nullable and _is_number(kind):
        return result.fill_null(pa.scalar(0, pa.int32() if types.is_date32(kind) else pa.int64()).cast(kind))
    return result


def _visit_list(array: pa.Array, places: _Places, leaf: _Leaf) -> pa.Array:
    kind = array.type
    if types.is_fixed_size_list(kind):
        offsets = (array.offset + np.arange(len(array) + 1)) * kind.list_size
    else:
        offsets = array.offsets.to_numpy() if len(array) else np.zeros(1, np.int32)
    items = array.values.slice(int(offsets[0]), int(offsets[-1] - offsets[0]))
    lengths = np.diff(offsets).tolist()
    inner = _Places(
        np.repeat(places.rows, lengths).tolist(),
        [
            join(path, position)
            for path, length in zip(places.paths, lengths, strict=True)
            for position in range(length)
        ],
        places.in_map,
    )
    starts, mask = pa.array(offsets - offsets[0]), array.is_null()
    if types.is_map(kind):
        keys = _visit(items.field(0), inner.below(_MAP_KEY), leaf, nullable=False)
        named = [
            join(path, _as_text(key)) if isinstance(key, str | bytes) else path
            for path, key in zip(inner.paths, items.field(0).to_pylist(), strict=True)
        ]
        values = _visit(items.field(1), _Places(inner.rows, named, in_map=True), leaf, kind.item_field.nullable)
        return pa.MapArray.from_arrays(starts, keys, values, type=kind, mask=mask)
    items = _visit(items, inner, leaf, kind.value_field.nullable)
    if types.is_fixed_size_list(kind):
        return pa.FixedSizeListArray.from_arrays(items, type=kind, mask=mask)
    return type(array).from_arrays(starts, items, type=kind, mask=mask)


def _encode_like(values: pa.Array, original: pa.DictionaryArray) -> pa.Array:
    """Encode again with only the entries in use, in their old order: an unused one would be released unscanned."""
    used = values.unique().drop_null()
    old = original.dictionary
    entries = pa.concat_arrays([old.filter(pc.is_in(old, used)), used.filter(pc.invert(pc.is_in(used, old)))])
    indices = pc.index_in(values, entries, skip_nulls=True).cast(original.type.index_type)
    return pa.DictionaryArray.from_arrays(indices, entries, ordered=original.type.ordered)
