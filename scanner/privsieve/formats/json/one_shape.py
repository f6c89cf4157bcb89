"""Many JSON lines of one shape, parsed by Arrow straight into columns. Anything else is left to `parsing.parse`."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.json

from privsieve.core.batch import Batch, Column
from privsieve.core.errors import UnreadableRecord
from privsieve.core.fields import join, name_field, number_field, scalar_field, value_field
from privsieve.formats.json.line_blocks import LineBlock
from privsieve.formats.json.parsing import BACKSLASH, ID_KEYS, QUOTE, id_key, parse
from privsieve.formats.string_columns import column_of

_MOST_STRINGS = 512
_LONGEST_ESCAPE = 32


class _OtherShape(Exception):
    pass


def batch_of_one_shape(lines: LineBlock, rows: range) -> Batch | None:
    """For lines that hold whole objects. None unless each has the keys and kinds of value of the first, and no list.

    Arrow does not tell in which order a line has its keys.
    """
    data = lines.data
    try:
        first = parse(lines.line(0))
        if len(first.texts) > _MOST_STRINGS:
            return None
        named = id_key(first.value)
        if any(key in first.value for key in ID_KEYS[: ID_KEYS.index(named) if named else None]):
            return None  # another line may have its id under that key
        # Arrow refuses a repeated key, a further key and another kind of value.
        shape = pyarrow.json.ParseOptions(pa.schema(_fields(first.value, "")), unexpected_field_behavior="error")
        whole = pyarrow.json.ReadOptions(use_threads=False, block_size=len(data) + 1)
        table = pyarrow.json.read_json(pa.BufferReader(data), whole, shape)
        if table.num_rows != lines.size or not table.num_columns or (named and table[named].null_count):
            return None
        table.validate(full=not _parser_checks_utf8())
        members = table.combine_chunks().to_batches()[0].to_struct_array()
        columns = list(_columns(members, ""))
    except (_OtherShape, UnreadableRecord, UnicodeError, pa.ArrowException):
        return None
    if _has_nulls(members) and _count_strings(data) != _count_scanned_strings(members):
        return None  # some nulls stand for missing keys
    ids = table[named].cast(pa.string()).to_pylist() if named else [None] * len(rows)
    return Batch.of_columns(columns, rows, ids, ids_are_strings=not named or isinstance(first.value[named], str))


@cache
def _parser_checks_utf8() -> bool:
    """That of later versions of Arrow does, so a second pass is wasted."""
    try:
        pyarrow.json.read_json(pa.BufferReader(b'{"a": "\xff"}'), pyarrow.json.ReadOptions(use_threads=False))
    except pa.ArrowInvalid:
        return True
    return False


def _fields(members: dict[str, Any], parent: str) -> Iterator[pa.Field]:
    for key, value in members.items():
        path, kind = join(parent, key), type(value)
        if isinstance(value, dict):
            yield pa.field(key, pa.struct(_fields(value, path)))
        elif kind is str or value is None:
            yield pa.field(key, pa.string())
        elif kind is bool:
            yield pa.field(key, pa.bool_())
        elif kind is int and (number_field(path) or path in ID_KEYS):
            yield pa.field(key, pa.int64())
        elif kind is not list and not number_field(path):
            yield pa.field(key, pa.float64())
        else:
            raise _OtherShape


def _columns(members: pa.StructArray, parent: str) -> Iterator[Column]:
    """Keys and values in turn."""
    if members.null_count:
        raise _OtherShape
    owners, zeros = np.arange(len(members)), np.zeros(len(members), np.int64)
    for member, values in zip(members.type, members.flatten(), strict=True):
        path, key = join(parent, member.name), member.name.encode()
        yield Column([key], np.array([len(key) + 1]), [name_field(parent)], zeros[:1], zeros, owners)
        if pa.types.is_struct(member.type):
            yield from _columns(values, path)
        elif pa.types.is_string(member.type):
            yield column_of(values, owners, [value_field(path)], zeros)
        elif pa.types.is_boolean(member.type) or number_field(path):
            yield column_of(values.cast(pa.string()), owners, [scalar_field(path)], zeros)


def _has_nulls(values: pa.Array) -> bool:
    return any(map(_has_nulls, values.flatten())) if pa.types.is_struct(values.type) else bool(values.null_count)


def _count_scanned_strings(values: pa.Array) -> int:
    if pa.types.is_struct(values.type):
        return sum(len(values) + _count_scanned_strings(child) for child in values.flatten())
    return len(values) - values.null_count if pa.types.is_string(values.type) else 0


def _count_strings(raw: bytes) -> int:
    """In valid JSON, keys included."""
    data = np.frombuffer(raw, np.uint8)
    marks = np.flatnonzero(data == QUOTE)
    unescaped, places = len(marks), marks[marks > 0]
    # After an odd number of backslashes a mark is escaped. Few have more than one before them.
    for backslashes in range(1, _LONGEST_ESCAPE):
        places = places[data[places - 1] == BACKSLASH] - 1
        if not len(places):
            return unescaped // 2
        unescaped += len(places) * (-1) ** backslashes
    return -1
