"""JSON Lines, together with any files that follow it row for row, such as Dolma's attributes."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import islice

from privsieve.core.batch import Batch
from privsieve.core.errors import UnreadableRecord, UnreadableShard
from privsieve.core.records import Broken, Record
from privsieve.core.shards import Changes, Chunk, CreateOutput, Format, InputFile, Reviser, Shard
from privsieve.formats import streams
from privsieve.formats.json import attributes, parsing, splicing
from privsieve.formats.json.line_blocks import LineBlock, filled_lines

_SUFFIXES = (".jsonl", ".ndjson", ".jsonlines")
_WORTH_ARROW = 32  # lines
_UNEVEN = "it and its attribute files have different numbers of lines"


class _Lines(Chunk):
    def __init__(self, first_row: int, numbers: Sequence[int], files: list[LineBlock]) -> None:
        """`numbers` are those of the first file's lines, where empty ones count too."""
        self.rows, self._numbers, self._files = range(first_row, first_row + len(numbers)), numbers, files
        self._parsed: dict[int, list[parsing.Parsed]] = {}
        self._keys_are_unique = False

    def batch(self) -> Batch:
        if len(self._files) == 1 and len(self.rows) >= _WORTH_ARROW and self._files[0].holds_whole_objects():
            from privsieve.formats.json.one_shape import batch_of_one_shape

            if (batch := batch_of_one_shape(self._files[0], self.rows)) is not None:
                batch.exact_record, self._keys_are_unique = self.record, True
                return batch
        records, broken = [], []
        for row, number in zip(self.rows, self._numbers, strict=True):
            try:
                records.append(self.record(row))
            except UnreadableRecord as error:
                broken.append(Broken(row, f"line {number}", str(error)))
        return Batch.of_records(records, broken)

    def record(self, row: int) -> Record:
        document, *others = parsed = self._parse(row)
        if not others:
            return Record(row, document.id, document.fields, document.texts)
        return Record(row, document.id, [f for p in parsed for f in p.fields], [t for p in parsed for t in p.texts])

    def revised(self, changes: Changes) -> list[bytes]:
        """The released bytes of each file."""
        lines = {
            row - self.rows.start: self._spliced(record) if record else [b""] * len(self._files)
            for row, record in changes.items()
        }
        return [block.with_lines({at: new[n] for at, new in lines.items()}) for n, block in enumerate(self._files)]

    def _lines_at(self, row: int) -> list[bytes]:
        if not all(lines := [block.line(row - self.rows.start) for block in self._files]):
            raise UnreadableRecord(streams.too_large())
        return lines

    def _parse(self, row: int) -> list[parsing.Parsed]:
        if row not in self._parsed:
            lines = enumerate(self._lines_at(row))
            self._parsed[row] = [
                parsing.parse(line, f"(attributes {n})" if n else "", self._keys_are_unique) for n, line in lines
            ]
        return self._parsed[row]

    def _spliced(self, revised: Record) -> list[bytes]:
        texts = iter(revised.texts)
        document, *others = (
            splicing.splice_parsed(line, parsed, list(islice(texts, len(parsed.texts))), revised.is_removed)
            for line, parsed in zip(self._lines_at(revised.row), self._parse(revised.row), strict=True)
        )
        return [document, *(attributes.move_spans(other, revised) for other in others)]


def _claim(files: list[InputFile]) -> list[tuple[str, tuple[InputFile, ...]]]:
    mine = [file for file in files if streams.inner_suffix(file.name) in (*_SUFFIXES, ".json")]
    # A lone .json file may be one document or JSON Lines, which only its content tells.
    return [
        (group[0].name, group)
        for group in attributes.group_with_documents(mine)
        if len(group) > 1 or streams.inner_suffix(group[0].name) != ".json"
    ]


def read(shard: Shard) -> Iterator[_Lines]:
    with ExitStack() as stack:
        sources = [stack.enter_context(streams.open_input(file)) for file in shard.files]
        documents, *others = [filled_lines(source, shard.is_skimmed) for source in sources]
        companions = [(line for _, lines in blocks for line in lines.lines()) for blocks in others]
        row = 0
        for numbers, lines in documents:
            files = [lines, *(LineBlock.of(list(islice(other, lines.size))) for other in companions)]
            if any(own.size < lines.size for own in files):
                raise UnreadableShard(_UNEVEN)
            chunk = _Lines(row, numbers, files)
            chunk.rows_are_lines = _has_lines(shard) and (not numbers or numbers[-1] == chunk.rows.stop)
            yield chunk
            row += lines.size
        if any(True for other in companions for _ in other):
            raise UnreadableShard(_UNEVEN)


def write(shard: Shard, reviser: Reviser, create: CreateOutput) -> None:
    with ExitStack() as stack:
        sinks = [stack.enter_context(streams.open_output(create, file.name)) for file in shard.files]
        for chunk in read(shard):
            for sink, content in zip(sinks, chunk.revised(reviser(chunk)), strict=True):
                sink.write(content)


def _has_lines(shard: Shard) -> bool:
    return shard.name.lower().endswith(_SUFFIXES)


def _line_numbers(shard: Shard) -> Iterator[int]:
    if _has_lines(shard):
        with streams.open_input(shard.files[0]) as source:
            yield from (number for numbers, _ in filled_lines(source) for number in numbers)


FORMAT = Format(
    claim=_claim,
    read=read,
    write=write,
    media_type="application/jsonlines",
    loads_as="rows",
    line_numbers=_line_numbers,
)
