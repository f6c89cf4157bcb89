"""Tables with a row for each sample of a shard: img2dataset's Parquet and statistics, an image folder's metadata."""

import json
import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from privsieve.errors import UnreadableRecord, UnreadableShard
from privsieve.records import HEADER_ROW, Broken, Record
from privsieve.shards import formats, json_fields, json_splice, streams
from privsieve.shards.base import CreateOutput, Fate, InputFile, Reviser, Shard
from privsieve.shards.samples import Sample

STATISTICS = "_stats.json"
_FORMATS = {".parquet": "parquet", ".jsonl": "jsonl", ".csv": "delimited"}
_KEY_COLUMN = re.compile(r"_*key_*|.*file[ _-]?names?|file|(?:image|img)(?:[ _-]?(?:path|name))?|(?:file[ _-]?)?path")


def is_table(name: str) -> bool:
    return posixpath.splitext(name)[1].lower() in _FORMATS


class SidecarTables:
    """Holds the rows in memory, hands each to its sample, and writes the tables again through their own formats."""

    def __init__(self, files: Sequence[InputFile]) -> None:
        self._statistics = [file for file in files if file.name.endswith(STATISTICS)]
        self._tables = [
            Shard(file.name, _FORMATS[streams.inner_suffix(file.name)], (file,))
            for file in files
            if is_table(file.name)
        ]
        self._rows: list[Record | Broken] = []
        self._owners: list[tuple[Shard, int]] = []
        self._waiting: dict[str, list[int]] = {}
        self._taken: set[int] = set()
        self._released: dict[Shard, dict[int, Record | None]] = {table: {} for table in self._tables}
        self._dropped_samples = 0

    def load(self) -> "SidecarTables":
        for table in self._tables:
            try:
                for row in formats.read(table):
                    self._add(table, row)
            except UnreadableShard as error:
                raise UnreadableShard(f"its {table.format} sidecar: {error}") from None
        return self

    def _add(self, table: Shard, row: Record | Broken) -> None:
        number = len(self._rows)
        self._owners.append((table, row.row))
        if isinstance(row, Broken):
            self._rows.append(row._replace(row=number, place=f"{table.name}, {row.place}"))
            return
        self._rows.append(Record(number, row.id, row.fields, row.texts, row.pictures))
        for key in _keys(row):
            self._waiting.setdefault(key, []).append(number)

    def links(self) -> Iterator[list[str]]:
        """For each row that names several files, their names."""
        return (keys for row in self._rows if isinstance(row, Record) and len(keys := _keys(row)) > 1)

    def take(self, *keys: str) -> list[Record | Broken]:
        """The rows that name any of these keys or files, and that no sample has taken yet."""
        numbers = sorted({number for key in keys for number in self._waiting.pop(key, ())} - self._taken)
        self._taken.update(numbers)
        return [self._rows[number] for number in numbers]

    def leftovers(self) -> Iterator[Sample]:
        """Rows without files, such as those of failed downloads, as samples of their own."""
        for row in self._rows:
            if row.row not in self._taken:
                yield Sample("" if isinstance(row, Broken) else next(iter(_keys(row)), row.id or ""), (), [row])

    def header(self) -> Record:
        parts = self._headers()
        return Record(HEADER_ROW, None, [f for p in parts for f in p.fields], [t for p in parts for t in p.texts])

    def settle(self, sample: Sample, released: Sample | None) -> None:
        """Note what became of a sample. Rows that are never settled with a release are left out."""
        self._dropped_samples += released is None and bool(sample.members)
        for old, new in zip(sample.rows, released.rows if released else (), strict=False):
            table, row = self._owners[old.row]
            self._released[table][row] = new if isinstance(new, Record) and new != old else None

    def write(self, reviser: Reviser, create: CreateOutput) -> None:
        if not self._tables and not self._statistics:
            return
        texts = iter(reviser.revise_header(self.header()).texts)
        headers = [list(islice(texts, len(header.texts))) for header in self._headers()]
        for table, header in zip(self._tables, headers, strict=False):
            formats.format_named(table.format).write(table, _Replay(self._released[table], header), create)
        for file, header in zip(self._statistics, headers[len(self._tables) :], strict=True):
            with create(file.name) as sink:
                sink.write(_recounted(json_splice.splice(_content(file), header), self._dropped_samples))

    def _headers(self) -> list[Record]:
        headers = [formats.header(table) or Record(HEADER_ROW, None, [], []) for table in self._tables]
        for file in self._statistics:
            try:
                parsed = json_fields.parse(_content(file))
            except UnreadableRecord as error:
                raise UnreadableShard(f"its {STATISTICS} sidecar: {error}") from None
            headers.append(Record(HEADER_ROW, None, parsed.fields, parsed.texts))
        return headers


class _Replay(Reviser):
    """A reviser whose decisions are already made. A released row is None if it is unchanged."""

    def __init__(self, released: dict[int, Record | None], header: list[str]) -> None:
        self._released, self._header = released, header

    def fate(self, row: int) -> Fate:
        return Fate.DROP if row not in self._released else Fate.REVISE if self._released[row] else Fate.KEEP

    def revise(self, record: Record) -> Record | None:
        return self._released[record.row]

    def revise_header(self, header: Record) -> Record:
        return Record(HEADER_ROW, None, header.fields, self._header)


def _keys(row: Record) -> list[str]:
    return [
        posixpath.normpath(text.strip().replace("\\", "/"))
        for field, text in zip(row.fields, row.texts, strict=True)
        if text.strip() and _KEY_COLUMN.fullmatch(field.name)
    ]


def _content(file: InputFile) -> bytes:
    with streams.open_input(file) as source:
        return source.read()


def _recounted(statistics: bytes, dropped: int) -> bytes:
    """Loaders take a shard's length from these counts."""
    counts: Any = json.loads(statistics)
    if not dropped or not isinstance(counts, dict):
        return statistics
    for holder, key in ((counts, "count"), (counts, "successes"), (counts.get("status_dict"), "success")):
        if isinstance(holder, dict) and isinstance(holder.get(key), int):
            holder[key] = max(holder[key] - dropped, 0)
    return json.dumps(counts, indent=4).encode()
