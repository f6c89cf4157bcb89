"""Many records as columns: one UTF-8 buffer, and a record and a field for each string."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, chain, compress, count
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from privsieve.core import records
from privsieve.core.records import Broken, Field, Picture, Record, Role

Positions = NDArray[np.int64]
Mask = NDArray[np.bool_]
SHORT_VALUE = 256
"""Metadata, such as a crawl's file name, is short and the same in many records. A batch holds it once."""


class Column(NamedTuple):
    """Some strings of a batch. Equal strings of one field may share a value."""

    utf8: Sequence[Any]
    """Buffers that give the values when they are joined by NULs."""
    sizes: Positions
    """By value, its bytes with the NUL."""
    fields: Sequence[Field]
    value_fields: Positions
    """By value, its position in `fields`."""
    values: Positions
    """By string, its value."""
    owners: Positions
    """By string, its record's position."""


@dataclass(repr=False, eq=False)
class Batch(Sequence[str]):
    """As a sequence, it is all the records' strings in order. They become `str` only when they are asked for.

    A string's *index* is its place in that sequence, and a record's *position* its place in `rows`. A *value* is a
    stretch of `utf8`. It belongs to one field, and any number of that field's strings may share it.
    """

    utf8: bytes
    """The values, with a NUL before and after each. Lone surrogates are passed through."""
    starts: Positions
    """Value `v` is `utf8[starts[v] : starts[v + 1] - 1]`."""
    fields: Sequence[Field]
    value_fields: Positions
    values: Positions
    """By index."""
    firsts: Positions
    """By position, the index of the record's first string. One more entry closes the last record."""
    rows: Sequence[int]
    ids: Sequence[str | None]
    """As the corpus gives them, so they may be sensitive."""
    pictures: Mapping[int, Sequence[Picture]] = field(default_factory=dict)
    """By position."""
    broken: Sequence[Broken] = ()
    """The rows among and around these that could not be read."""
    ids_are_strings: bool = False
    """Each id is one of its record's strings, and so is scanned with them."""
    exact_record: Callable[[int], Record] | None = None
    """Gives a row's record, if the columns may hold its strings in another order than the record does."""
    _records: dict[int, Record] = field(default_factory=dict)
    """By row, those that are Python objects already."""

    @classmethod
    def of_records(cls, records: Sequence[Record], broken: Sequence[Broken] = ()) -> "Batch":
        texts = [record.texts for record in records]
        strings = list(chain.from_iterable(texts))
        fields: dict[Field, int] = defaultdict(count().__next__)
        numbers = list(map(fields.__getitem__, chain.from_iterable(record.fields for record in records)))
        values: Iterable[int] = range(len(strings))
        if len(records) > 1:
            # Comparing long strings would cost more than it saves.
            keys = [text if len(text) <= SHORT_VALUE else index for index, text in enumerate(strings)]
            distinct: dict[tuple[int, str | int], int] = defaultdict(count().__next__)
            values = list(map(distinct.__getitem__, zip(numbers, keys, strict=True)))
            numbers = [number for number, _ in distinct]
            strings = [key if isinstance(key, str) else strings[key] for _, key in distinct]
        try:
            pieces = list(map(str.encode, strings))
        except UnicodeEncodeError:
            pieces = [text.encode("utf-8", "surrogatepass") for text in strings]
        return cls(
            b"\0".join([b"", *pieces, b""]),
            np.array(list(accumulate([len(piece) + 1 for piece in pieces], initial=1)), np.int64),
            list(fields),
            np.array(numbers, np.int64),
            np.array(values, np.int64),
            np.array(list(accumulate(map(len, texts), initial=0)), np.int64),
            [record.row for record in records],
            [record.id for record in records],
            {position: record.pictures for position, record in enumerate(records) if record.pictures},
            broken,
            all(not record.id or record.id in record.texts for record in records),
            _records={record.row: record for record in records},
        )

    @classmethod
    def of_texts(cls, texts: Sequence[str], role: Role = Role.TEXT) -> "Batch":
        """Loose strings as records of one field each; a string's row is its position."""
        place = [Field("text", "text", role)]
        return cls.of_records([Record(row, None, place, [text]) for row, text in enumerate(texts)])

    @classmethod
    def of_columns(
        cls, columns: Sequence[Column], rows: Sequence[int], ids: Sequence[str | None], ids_are_strings: bool
    ) -> "Batch":
        """A record's strings come in the order of the columns."""

        def joined(parts: Iterator[Positions]) -> Positions:
            return np.concatenate([np.empty(0, np.int64), *parts])

        first_values = accumulate((len(column.sizes) for column in columns), initial=0)
        first_fields = accumulate((len(column.fields) for column in columns), initial=0)
        owners = joined(column.owners for column in columns)
        values = joined(column.values + first for column, first in zip(columns, first_values, strict=False))
        return cls(
            b"\0".join([b"", *chain.from_iterable(column.utf8 for column in columns), b""]),
            np.append(1, joined(column.sizes for column in columns)).cumsum(),
            [place for column in columns for place in column.fields],
            joined(column.value_fields + first for column, first in zip(columns, first_fields, strict=False)),
            values[np.argsort(owners, kind="stable")],
            np.append(0, np.bincount(owners, minlength=len(rows)).cumsum()),
            rows,
            ids,
            ids_are_strings=ids_are_strings,
        )

    def only(self, kept: Mask, broken: Sequence[Broken]) -> "Batch":
        """The records at these positions."""
        counts, new_positions = np.diff(self.firsts), kept.cumsum() - 1
        return replace(
            self,
            values=self.values[np.repeat(kept, counts)],
            firsts=np.append(0, counts[kept].cumsum()),
            rows=list(compress(self.rows, kept)),
            ids=list(compress(self.ids, kept)),
            pictures={int(new_positions[at]): pictures for at, pictures in self.pictures.items() if kept[at]},
            broken=broken,
        )

    def without(self, broken: Mapping[int, Broken]) -> "Batch":
        """With the records at these positions among the broken ones."""
        if not broken:
            return self
        kept = np.ones(len(self.rows), bool)
        kept[list(broken)] = False
        return self.only(kept, sorted([*self.broken, *broken.values()]))

    def with_records(self, records: Mapping[int, Record], pictures: Mapping[int, Sequence[Picture]]) -> "Batch":
        """With other pictures. `records` are, by row, those that they change."""
        exact = self.exact_record
        exact_record = exact and (lambda row: records.get(row) or exact(row))
        return replace(self, pictures=pictures, exact_record=exact_record, _records={**self._records, **records})

    def __len__(self) -> int:
        return len(self.values)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return self.texts_of(self.values[index])
        return self.text_of(self.values.item(index))

    def __iter__(self) -> Iterator[str]:
        return iter(self[:])

    def text_of(self, value: int) -> str:
        return self.utf8[self.starts.item(value) : self.starts.item(value + 1) - 1].decode("utf-8", "surrogatepass")

    def texts_of(self, values: Positions) -> list[str]:
        utf8, spans = self.utf8, zip(self.starts[values].tolist(), self.starts[values + 1].tolist(), strict=True)
        return [utf8[start : end - 1].decode("utf-8", "surrogatepass") for start, end in spans]

    def field_of(self, index: int) -> Field:
        return self.fields[self.value_fields.item(self.values.item(index))]

    def owner(self, index: int) -> int:
        """The position of a string's record."""
        return bisect_right(self._firsts, index) - 1

    @cached_property
    def _firsts(self) -> list[int]:
        """NumPy takes several times as long to search for one number."""
        firsts: list[int] = self.firsts.tolist()
        return firsts

    def indexes_at(self, position: int) -> range:
        return range(self.firsts.item(position), self.firsts.item(position + 1))

    def values_in(self, wanted: Callable[[Field], object]) -> Mask:
        """By value, whether its field is wanted. Each field is asked about once."""
        return np.array([bool(wanted(place)) for place in self.fields], bool)[self.value_fields]

    def indexes_in(self, wanted: Callable[[Field], object]) -> list[int]:
        """Of the strings whose field is wanted."""
        if not any(map(wanted, self.fields)):
            return []
        indexes: list[int] = np.flatnonzero(self.values_in(wanted)[self.values]).tolist()
        return indexes

    def holders(self, values: Sequence[int]) -> dict[int, list[int]]:
        """For each of these values, the indexes of its strings."""
        is_wanted = np.zeros(len(self.value_fields), bool)
        is_wanted[values] = True
        indexes = is_wanted[self.values].nonzero()[0]
        if len(indexes) == 1:
            return {self.values.item(indexes.item()): indexes.tolist()}
        # One value may have thousands of holders, so they are grouped natively.
        indexes = indexes[self.values[indexes].argsort(kind="stable")]
        held, firsts = np.unique(self.values[indexes], return_index=True)
        listed, order = indexes.tolist(), indexes[firsts].argsort()
        spans = zip(firsts[order].tolist(), np.append(firsts[1:], len(listed))[order].tolist(), strict=True)
        return {value: listed[first:last] for value, (first, last) in zip(held[order].tolist(), spans, strict=True)}

    def record(self, position: int) -> Record:
        if self.exact_record:
            return self.exact_record(self.rows[position])
        if (row := self.rows[position]) not in self._records:
            values, pictures = self._values_at(position), self.pictures.get(position, ())
            self._records[row] = Record(
                row, self.ids[position], self._fields_of(values), self.texts_of(values), pictures
            )
        return self._records[row]

    def is_in_order(self, position: int) -> bool:
        """Whether the columns hold a record's strings in its own order."""
        record, values = self.record(position), self._values_at(position)
        keys = [part for part, place in enumerate(record.fields) if place.role is Role.NAME]
        return list(record.fields) == self._fields_of(values) and (
            self.texts_of(values[keys]) == [record.texts[part] for part in keys]
        )

    def _values_at(self, position: int) -> Positions:
        return self.values[self.firsts.item(position) : self.firsts.item(position + 1)]

    def _fields_of(self, values: Positions) -> list[Field]:
        return list(map(self.fields.__getitem__, self.value_fields[values].tolist()))

    def records(self) -> list[Record]:
        return list(map(self.record, range(len(self.rows))))

    @cached_property
    def domains(self) -> list[str | None]:
        """Each record's `domain`."""
        urls = self._values_named(records.URL_NAMES)
        if None in urls and "://" in "".join(filter(None, self.ids)):
            urls = [url or records.if_url(id) for url, id in zip(urls, self.ids, strict=True)]
        return records.domains_of(urls) if any(urls) else urls

    @cached_property
    def languages(self) -> list[str | None]:
        """Each record's `language`."""
        declared = self._values_named(records.LANGUAGE_NAMES)
        codes = {spelled: spelled and records.language_code(spelled) for spelled in set(declared)}
        return list(map(codes.__getitem__, declared))

    def _values_named(self, names: frozenset[str]) -> list[str | None]:
        """Each record's `value_of(names)`."""
        found = np.full(len(self.rows), None)
        depths = [place.depth_under(names) for place in self.fields]
        for depth in sorted({depth for depth in depths if depth is not None}, reverse=True):
            is_wanted = np.array([own == depth for own in depths])[self.value_fields] & (np.diff(self.starts) > 1)
            indexes = np.flatnonzero(is_wanted[self.values])
            # The outermost is written last, and of those a record's first counts.
            owners, firsts = np.unique(self.firsts.searchsorted(indexes, "right") - 1, return_index=True)
            distinct, which = np.unique(self.values[indexes[firsts]], return_inverse=True)
            found[owners] = np.array(self._texts_in_order(distinct), object)[which]
        texts: list[str | None] = found.tolist()
        return texts

    def _texts_in_order(self, values: Positions) -> list[str]:
        """As `texts_of`. A column's values lie together, and are decoded in one step unless they hold a NUL."""
        if len(values) and values[-1] - values[0] == len(values) - 1:
            joined = self.utf8[self.starts[values[0]] : self.starts[values[-1] + 1] - 1]
            if len(texts := joined.decode("utf-8", "surrogatepass").split("\0")) == len(values):
                return texts
        return self.texts_of(values)
