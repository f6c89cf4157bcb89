"""Many JSON lines at once, when none of them is out of the ordinary. It gives what `json_fields.parse` would."""

from collections.abc import Sequence
from itertools import chain, compress, count, repeat
from typing import Any

import numpy as np
import orjson

from privsieve.errors import UnreadableRecord
from privsieve.records import Record
from privsieve.shards.json_fields import BACKSLASH, QUOTE, Parsed, flattened, id_key

_LONGEST_ESCAPE = 32


def plain_records(lines: Sequence[bytes | None], first_row: int) -> list[Record] | None:
    """None if a line is missing, broken, or needs the standard parser."""
    try:
        values = list(map(orjson.loads, lines))  # type: ignore[arg-type]
        if records := _records_of_one_shape(values, first_row):
            strings = len(records) * len(records[0].texts)
        else:
            parsed = [Parsed(value, "") for value in values]
            records = [Record(row, one.id, one.fields, one.texts) for row, one in enumerate(parsed, first_row)]
            strings = sum([len(one.texts) - len(one.scanned_numbers) for one in parsed])
    except (orjson.JSONDecodeError, UnreadableRecord):
        return None
    return records if _count_strings(b"".join(filter(None, lines))) == strings else None


def _records_of_one_shape(values: list[Any], first_row: int) -> list[Record] | None:
    """Flat objects with the same keys and kinds of value are taken by the column."""
    flat = flattened(values[0], "") if set(map(type, values)) == {dict} else None
    if not flat or not values[0] or len(set(map(tuple, values))) > 1:
        return None
    columns = dict(zip(values[0], zip(*map(dict.values, values), strict=True), strict=True))
    if any(len(set(map(type, column))) > 1 for column in columns.values()):
        return None
    named = id_key(values[0])
    ids = map(str, columns[named]) if named else repeat(None)
    keys_and_values = chain.from_iterable((repeat(key, len(values)), column) for key, column in columns.items())
    texts = map(list, zip(*compress(keys_and_values, flat[0].is_text), strict=True))
    return list(map(Record, count(first_row), ids, repeat(flat[0].fields), texts))


def _count_strings(raw: bytes) -> int:
    """In valid JSON, keys included. It tells of a repeated key, whose earlier value orjson leaves out."""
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
