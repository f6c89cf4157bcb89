"""What programs give a sieve, as chunks of records, and the same things again with a sieve's changes."""

import datetime
import decimal
import enum
import io
import numbers
import sys
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from privsieve.core import limits
from privsieve.core.errors import UnreadableRecord, UsageError
from privsieve.core.fields import join, name_field, number_field, number_text, scalar_field, text_in, value_field
from privsieve.core.records import Field, Picture, Record
from privsieve.core.shards import Chunk, Reviser
from privsieve.formats.chunks import RecordChunk, released
from privsieve.formats.json.parsing import id_key
from privsieve.imaging.kinds import looks_like_image

_TEXT = [value_field("text")]
_NUMBERS = (numbers.Number, decimal.Decimal, datetime.date)
_HOLD_NO_TEXT = (datetime.time, datetime.timedelta, uuid.UUID, enum.Enum, np.datetime64, np.timedelta64)
_PNG_MODES = ("1", "L", "LA", "P", "RGB", "RGBA", "I;16")


def chunks_of(item: object) -> Iterator[Chunk]:
    if _is_table(item):
        from privsieve.formats.arrow.schema import header_of

        yield RecordChunk([header_of(item.schema)])  # type: ignore[attr-defined]
        yield from _table_chunks(item)
    else:
        yield RecordChunk([_record_of(0, item)])


def revised(items: Iterable[object], reviser: Reviser) -> list[object]:
    """None stands for an item that is dropped."""
    if not isinstance(items, list) and (isinstance(items, str | bytes | Mapping) or _is_table(items)):
        raise UsageError("clean_many takes a list of items; for a single one, use clean")
    listed = list(items)
    results = [_revised_table(item, reviser) if _is_table(item) else None for item in listed]
    others = [at for at, result in enumerate(results) if result is None]
    for at, before, after in released(((at, _record_of(row, listed[at])) for row, at in enumerate(others)), reviser):
        # A PIL image may carry more than was scanned, so it is always made anew.
        results[at] = listed[at] if after is before and not after.pictures else _with_values(listed[at], after)
    return results


def _is_table(item: object) -> bool:
    pyarrow = sys.modules.get("pyarrow")
    return pyarrow is not None and isinstance(item, (pyarrow.Table, pyarrow.RecordBatch))


def _is_pil(item: object) -> bool:
    return "PIL.Image" in sys.modules and isinstance(item, sys.modules["PIL.Image"].Image)


def _table_chunks(table: Any) -> Iterator[Any]:
    from privsieve.formats.arrow.columns import chunks_of_batches

    return chunks_of_batches(table.to_batches() if hasattr(table, "to_batches") else [table])


def _revised_table(table: Any, reviser: Reviser) -> Any:
    import pyarrow as pa

    from privsieve.formats.arrow.schema import revise_schema, with_schema

    schema = revise_schema(table.schema, reviser)
    batches = [with_schema(chunk.revised(reviser(chunk)), schema) for chunk in _table_chunks(table)]
    if isinstance(table, pa.Table):
        return pa.Table.from_batches(batches, schema)
    return pa.concat_batches(batches) if batches else with_schema(table, schema)


def _record_of(row: int, item: object) -> Record:
    if isinstance(item, str):
        return Record(row, None, _TEXT, [item])
    if not (item is None or isinstance(item, Mapping | bytes) or _is_pil(item)):
        raise UsageError(f"a Sieve takes a string, a dict, an image or an Arrow table, not a {type(item).__name__}")
    fields: list[Field] = []
    texts: list[str] = []
    pictures: list[Picture] = []

    def text(place: Field, value: str) -> str:
        fields.append(place)
        texts.append(value)
        return value

    def picture(path: str, image: Any) -> Any:
        pictures.append(Picture(path, image if isinstance(image, bytes) else _encoded(image)))
        return image

    _rebuilt(item, _root(item), text, picture)
    named = id_key(item) if isinstance(item, Mapping) else None
    return Record(row, named and str(item[named]), fields, texts, pictures)  # type: ignore[index]


def _with_values(item: object, record: Record) -> object:
    texts, pictures = iter(record.texts), iter(record.pictures)

    def picture(path: str, image: Any) -> Any:
        data = next(pictures).data
        return data if isinstance(image, bytes) else sys.modules["PIL.Image"].open(io.BytesIO(data))

    rebuilt = _rebuilt(item, _root(item), lambda place, value: next(texts), picture)
    return _without_numbers(rebuilt, record.is_removed) if record.is_removed else rebuilt


def _without_numbers(value: Any, is_removed: Callable[[str], bool]) -> Any:
    """For the numbers that are not scanned. A key cannot be None, so it leaves with its value."""
    if isinstance(value, dict):
        kept = (key for key in value if key is None or _without_numbers(key, is_removed) is not None)
        return {key: _without_numbers(value[key], is_removed) for key in kept}
    if isinstance(value, list | tuple):
        members = [_without_numbers(member, is_removed) for member in value]
        return tuple(members) if isinstance(value, tuple) else members
    return None if isinstance(value, numbers.Number) and is_removed(number_text(str(value))) else value


def _root(item: object) -> str:
    is_image = _is_pil(item) or (isinstance(item, bytes) and looks_like_image(item))
    return "" if isinstance(item, Mapping) else "image" if is_image else "text"


def _rebuilt(
    value: Any, path: str, text: Callable[[Field, str], str], picture: Callable[[str, Any], Any], depth: int = 0
) -> Any:
    """Passes each string and image through a function, in the order and under the paths that JSON gives them."""
    if isinstance(value, str):
        return text(value_field(path), value)
    if value is None or isinstance(value, _HOLD_NO_TEXT) or type(value).__name__ in ("NAType", "NaTType"):
        return value
    if isinstance(value, (*_NUMBERS, np.bool_)):
        return _number(value, path, text)
    if _is_pil(value) or (isinstance(value, bytes) and looks_like_image(value)):
        return picture(path, value)
    if isinstance(value, bytes):
        if (decoded := text_in(value)) is None:
            raise UnreadableRecord("it holds bytes that are neither UTF-8 text nor an image")
        return text(value_field(path), decoded).encode("utf-8", "surrogateescape")
    if depth >= limits.MAX_NESTING:
        raise UnreadableRecord(f"a record is nested deeper than the limit of {limits.MAX_NESTING} levels")
    if isinstance(value, Mapping):
        return {
            (text(name_field(path), key) if isinstance(key, str) else key): (
                _rebuilt(member, join(path, key), text, picture, depth + 1)
            )
            for key, member in value.items()
        }
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        if value.ndim > 1 and value.dtype == np.uint8:
            raise UsageError("a Sieve does not scan an array of pixels; give a PIL image, or the bytes of a file")
        return value
    if isinstance(value, list | tuple | np.ndarray):
        skips_numbers = number_field(path) is None  # lists of token ids or weights can be very long
        members = [
            member
            if skips_numbers and isinstance(member, int | float)
            else _rebuilt(member, join(path, position), text, picture, depth + 1)
            for position, member in enumerate(value)
        ]
        return tuple(members) if isinstance(value, tuple) else members
    raise UsageError(f"a record holds a {type(value).__name__}, which cannot be scanned; convert it or take it out")


def _number(value: Any, path: str, text: Callable[[Field, str], str]) -> Any:
    place = scalar_field(path) if isinstance(value, bool | np.bool_) else number_field(path)
    if place is None or (new := text(place, old := number_text(str(value).lower()))) == old:
        return value
    return int(new) if new.isdecimal() else None


def _encoded(image: Any) -> bytes:
    """Without loss. Of its metadata only EXIF is kept, which says which way is up."""
    if getattr(image, "n_frames", 1) > 1:
        raise UsageError("a PIL image shows one frame at a time; give an image with several as the bytes of its file")
    sink = io.BytesIO()
    pixels = image if image.mode in _PNG_MODES else image.convert("RGB")
    pixels.save(sink, "PNG", compress_level=1, exif=image.getexif())
    return sink.getvalue()
