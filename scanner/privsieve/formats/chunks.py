"""Chunks for the formats that read one record at a time."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from privsieve.core.batch import Batch
from privsieve.core.records import Broken, LeftOut, Record
from privsieve.core.shards import Chunk, Reviser

Source = TypeVar("Source")
"""What a format keeps of a row in order to write it again."""
Item = Record | Broken | LeftOut
_CHARACTERS = 2**20
_ITEMS = 4096


class RecordChunk(Chunk):
    def __init__(self, items: Sequence[Item]) -> None:
        self._items = [item for item in items if not isinstance(item, LeftOut)]
        self.rows = range(self._items[0].row, self._items[-1].row + 1) if self._items else range(0)
        self.left_out = [item.reason for item in items if isinstance(item, LeftOut)]

    def batch(self) -> Batch:
        broken = [item for item in self._items if isinstance(item, Broken)]
        return Batch.of_records([item for item in self._items if isinstance(item, Record)], broken)

    def record(self, row: int) -> Record:
        record = self._items[row - self.rows.start]
        assert isinstance(record, Record)
        return record


def chunked(rows: Iterable[tuple[Source, Item]]) -> Iterator[Chunk]:
    return (RecordChunk([item for _, item in group]) for group in _groups(rows))


def released(rows: Iterable[tuple[Source, Item]], reviser: Reviser) -> Iterator[tuple[Source, Record, Record]]:
    """Each row that is released, with its record before and after. They are one object if nothing changed."""
    for group in _groups(rows):
        changes = reviser(RecordChunk([item for _, item in group]))
        for source, item in group:
            if isinstance(item, Record) and (after := changes.get(item.row, item)):
                yield source, item, after


def revised_header(header: Record, reviser: Reviser) -> Record:
    """A header is never dropped."""
    return reviser(RecordChunk([header])).get(header.row) or header


def _groups(rows: Iterable[tuple[Source, Item]]) -> Iterator[list[tuple[Source, Item]]]:
    group, size = [], 0
    for source, item in rows:
        group.append((source, item))
        if isinstance(item, Record):
            size += sum(map(len, item.texts))
            size += sum(len(picture.data) for picture in item.pictures) // 8 if item.pictures else 0
        if size >= _CHARACTERS or len(group) >= _ITEMS:
            yield group
            group, size = [], 0
    if group:
        yield group
