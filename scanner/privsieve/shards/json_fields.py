"""The strings of one JSON value, keys included, and edits to them that leave every other byte alone."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, compress, count, repeat
from types import NoneType
from typing import Any, NamedTuple

import numpy as np
import orjson

from privsieve import limits
from privsieve.errors import UnreadableRecord
from privsieve.records import Field, Record, Role
from privsieve.shards.fields import join, name_field, number_field, number_text, scalar_field, value_field

_TOKEN_START = re.compile(rb'"|true|false|-?Infinity|NaN|-?[0-9][0-9.eE+-]*+')
_QUOTE, _BACKSLASH = b'"\\'
_LONGEST_ESCAPE = 32
_MOST_KEYS_OF_A_SHAPE = 64
_TOO_DEEP = f"JSON nested deeper than the limit of {limits.MAX_NESTING} levels"


class _Members(dict[str, Any]):
    """An object that also remembers repeated keys, whose earlier values a dict would hide."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs


class _Shape(NamedTuple):
    """Of an object that holds only strings, nulls and numbers that are not read."""

    fields: tuple[Field, ...]
    is_text: tuple[bool, ...]
    """For each key and each value in turn."""
    numbers: int


@lru_cache(maxsize=1024)
def _shape_of(path: str, keys: tuple[str, ...], kinds: tuple[type, ...]) -> _Shape | None:
    fields, is_text, numbers = [], [], 0
    for key, kind in zip(keys, kinds, strict=True):
        is_unread = kind in (int, float) and number_field(join(path, key)) is None
        if kind is not str and kind is not NoneType and not is_unread:
            return None
        fields += [name_field(path), value_field(join(path, key))] if kind is str else [name_field(path)]
        is_text += [True, kind is str]
        numbers += is_unread
    return _Shape(tuple(fields), tuple(is_text), numbers)


def _flattened(value: Any, path: str) -> tuple[_Shape, list[str]] | None:
    """Most objects are flat and alike, so their fields are worked out once and their strings taken in one step."""
    if type(value) is not dict or len(value) > _MOST_KEYS_OF_A_SHAPE:
        return None
    shape = _shape_of(path, tuple(value), tuple(map(type, value.values())))
    return shape and (shape, list(compress(chain.from_iterable(value.items()), shape.is_text)))


class Parsed:
    """A JSON value, and its strings in the order they are written."""

    __slots__ = ("fields", "scanned_numbers", "texts", "value")
    fields: Sequence[Field]
    texts: list[str]
    scanned_numbers: Sequence[int]
    """Which of the value's numbers and booleans, counted in order, are among `texts`."""

    def __init__(self, value: Any, prefix: str) -> None:
        self.value = value
        if flat := _flattened(value, prefix):
            self.fields, self.texts, self.scanned_numbers = flat[0].fields, flat[1], ()
        else:
            walk = _Walk(value, prefix)
            self.fields, self.texts, self.scanned_numbers = walk.fields, walk.texts, walk.scanned_numbers

    @property
    def id(self) -> str | None:
        key = _id_key(self.value) if isinstance(self.value, dict) else None
        return key and str(self.value[key])


def _id_key(members: dict[str, Any]) -> str | None:
    for key in ("id", "ID", "Id"):
        if type(members.get(key)) in (str, int):
            return key
    return None


class _Walk:
    """Collects the strings of a value of any shape."""

    __slots__ = ("_numbers_seen", "fields", "scanned_numbers", "texts")

    def __init__(self, value: Any, prefix: str) -> None:
        self.fields: list[Field] = []
        self.texts: list[str] = []
        self.scanned_numbers: list[int] = []
        self._numbers_seen = 0
        self._walk(value, prefix, 0)

    def _walk(self, value: Any, path: str, depth: int) -> None:
        kind = type(value)
        if kind is str:
            self.fields.append(value_field(path))
            self.texts.append(value)
        elif kind is int or kind is float or kind is bool:
            if place := scalar_field(path) if kind is bool else number_field(path):
                self.fields.append(place)
                self.texts.append(number_text(str(value)) if kind is float else str(value).lower())
                self.scanned_numbers.append(self._numbers_seen)
            self._numbers_seen += 1
        elif value is None:
            return
        elif depth >= limits.MAX_NESTING:
            raise UnreadableRecord(_TOO_DEEP)
        elif kind is list:
            self._walk_list(value, path, depth + 1)
        elif depth and (flat := _flattened(value, path)):
            self.fields += flat[0].fields
            self.texts += flat[1]
            self._numbers_seen += flat[0].numbers
        else:
            self._walk_members(value.pairs if kind is _Members else value.items(), path, depth + 1)

    def _walk_list(self, items: list[Any], path: str, depth: int) -> None:
        skip_numbers = number_field(path) is None  # lists of token ids or weights can be very long
        for position, item in enumerate(items):
            if skip_numbers and type(item) in (int, float, bool):
                self._numbers_seen += 1
            else:
                self._walk(item, join(path, position), depth)

    def _walk_members(self, members: Iterable[tuple[str, Any]], path: str, depth: int) -> None:
        key_field = name_field(path)
        for key, item in members:
            self.fields.append(key_field)
            self.texts.append(key)
            self._walk(item, join(path, key), depth)


def parse(raw: bytes, prefix: str = "") -> Parsed:
    """Read one JSON value. `prefix` starts every field's path."""
    try:
        parsed = Parsed(orjson.loads(raw), prefix)
        if _hides_nothing(raw, parsed):
            return parsed
    except orjson.JSONDecodeError:
        pass
    # The standard parser is slower, but reads NaN, lone surrogates, a BOM and repeated keys.
    try:
        return Parsed(json.loads(raw.decode("utf-8-sig"), object_pairs_hook=_Members, strict=False), prefix)
    except (ValueError, RecursionError) as error:
        raise UnreadableRecord(explain(error)) from None


def plain_records(lines: Sequence[bytes | None], first_row: int) -> list[Record] | None:
    """Many lines at once, which is quicker. None if any of them needs `parse`, or is missing."""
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
    flat = _flattened(values[0], "") if set(map(type, values)) == {dict} else None
    if not flat or not values[0] or len(set(map(tuple, values))) > 1:
        return None
    columns = dict(zip(values[0], zip(*map(dict.values, values), strict=True), strict=True))
    if any(len(set(map(type, column))) > 1 for column in columns.values()):
        return None
    id_key = _id_key(values[0])
    ids = map(str, columns[id_key]) if id_key else repeat(None)
    keys_and_values = chain.from_iterable((repeat(key, len(values)), column) for key, column in columns.items())
    texts = map(list, zip(*compress(keys_and_values, flat[0].is_text), strict=True))
    return list(map(Record, count(first_row), ids, repeat(flat[0].fields), texts))


def _count_strings(raw: bytes) -> int:
    """In valid JSON, keys included. It tells of a repeated key, whose earlier value orjson leaves out."""
    data = np.frombuffer(raw, np.uint8)
    marks = np.flatnonzero(data == _QUOTE)
    unescaped, places = len(marks), marks[marks > 0]
    # After an odd number of backslashes a mark is escaped. Few have more than one before them.
    for backslashes in range(1, _LONGEST_ESCAPE):
        places = places[data[places - 1] == _BACKSLASH] - 1
        if not len(places):
            return unescaped // 2
        unescaped += len(places) * (-1) ** backslashes
    return -1


def explain(error: ValueError | RecursionError) -> str:
    """Why the standard parser failed, without quoting its input."""
    if isinstance(error, UnicodeDecodeError):
        return f"not valid UTF-8 (byte {error.start + 1}); convert the file to UTF-8"
    if isinstance(error, json.JSONDecodeError):
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        return f"not valid JSON ({cause[0].lower()}{cause[1:]}, character {error.pos + 1})"
    return _TOO_DEEP if isinstance(error, RecursionError) else "not valid JSON (a number is too long)"


def _hides_nothing(raw: bytes, parsed: Parsed) -> bool:
    """Whether the strings seen explain every quotation mark; a repeated key leaves some over."""
    # Deleting the marks finds them with memchr, in less than half the time that counting takes.
    unexplained = len(raw) - len(raw.replace(b'"', b"")) - 2 * (len(parsed.texts) - len(parsed.scanned_numbers))
    if unexplained == 0:
        return True
    return unexplained == sum(map(str.count, parsed.texts, repeat('"'))) and b"\\u0022" not in raw


def splice(raw: bytes, new_texts: Sequence[str], prefix: str = "") -> bytes:
    """`raw` with its strings changed to `new_texts`."""
    return splice_parsed(raw, parse(raw, prefix), new_texts)


def splice_parsed(raw: bytes, parsed: Parsed, new_texts: Sequence[str]) -> bytes:
    changes = {part: new for part, (old, new) in enumerate(zip(parsed.texts, new_texts, strict=True)) if old != new}
    scanned_numbers = set(parsed.scanned_numbers)
    pieces: list[bytes] = []
    copied = part = numbers_seen = 0
    for start, end in _tokens(raw):
        if not changes:
            break
        if raw[start] != _QUOTE:
            numbers_seen += 1
            if numbers_seen - 1 not in scanned_numbers:
                continue
        if part in changes:
            new = changes.pop(part)
            if parsed.fields[part].role is Role.NUMBER:
                spelled = str(int(new)).encode() if new.isdecimal() else b"null"
            else:
                spelled = _spell(new, like=raw[start:end])
            pieces += [raw[copied:start], spelled]
            copied = end
        part += 1
    return b"".join([*pieces, raw[copied:]])


def _tokens(raw: bytes) -> Iterator[tuple[int, int]]:
    """Where each string, number and boolean of valid JSON lies."""
    end = 0
    while token := _TOKEN_START.search(raw, end):
        start, end = token.span()
        is_open = raw[start] == _QUOTE
        while is_open:
            mark = first = raw.index(_QUOTE, end)
            while raw[first - 1] == _BACKSLASH:
                first -= 1
            is_open, end = (mark - first) % 2 == 1, mark + 1
        yield start, end


def _spell(text: str, like: bytes) -> bytes:
    """A JSON string, escaped to ASCII only if the one it replaces was."""
    if not like.isascii() or (text.isascii() and "\x7f" not in text):
        with suppress(TypeError):  # a lone surrogate
            return orjson.dumps(text)
    # `backslashreplace` writes a lone surrogate as the escape that JSON has for it.
    return json.dumps(text, ensure_ascii=like.isascii()).encode("utf-8", "backslashreplace")
