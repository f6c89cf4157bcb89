"""JSON Lines, together with any files that follow it row for row, such as Dolma's attributes."""

from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import compress, count, islice, repeat, zip_longest
from operator import is_not, itemgetter
from typing import BinaryIO, NamedTuple

from privsieve.errors import UnreadableRecord, UnreadableShard
from privsieve.records import Broken, Record
from privsieve.shards import attributes, json_blocks, json_fields, json_splice, streams
from privsieve.shards.base import CreateOutput, Fate, InputFile, Reviser, Shard

_WRITTEN_AT_ONCE = 2**21
"""Bytes. The records to revise among them are scanned again together."""
_UNEVEN = "it and its attribute files have different numbers of lines"
_Line = bytes | None
"""None for a line past the size limit."""


class _Block(NamedTuple):
    """Consecutive rows."""

    first_row: int
    numbers: Sequence[int]
    """Of the lines in the first file, where empty ones count too."""
    lines: list[list[_Line]]
    """For each file."""


def claim(files: list[InputFile]) -> list[Shard]:
    mine = [file for file in files if streams.inner_suffix(file.name) in (".jsonl", ".ndjson", ".jsonlines", ".json")]
    # A lone .json file may be one document or JSON Lines, which only its content tells.
    return [
        Shard(group[0].name, "jsonl", group)
        for group in attributes.group_with_documents(mine)
        if len(group) > 1 or streams.inner_suffix(group[0].name) != ".json"
    ]


def read(shard: Shard) -> Iterator[Record | Broken]:
    for first_row, numbers, lines in _blocks(shard, streams.BLOCK):
        if len(lines) == 1 and (records := json_blocks.plain_records(lines[0], first_row)):
            yield from records
            continue
        for row, (number, *own) in enumerate(zip(numbers, *lines, strict=True), first_row):
            try:
                yield _record(row, _parse(own))
            except UnreadableRecord as error:
                yield Broken(row, f"line {number}", str(error))


def write(shard: Shard, reviser: Reviser, create: CreateOutput) -> None:
    with ExitStack() as stack:
        sinks = [stack.enter_context(streams.open_output(create, file.name)) for file in shard.files]
        for block in _blocks(shard, _WRITTEN_AT_ONCE):
            _curate(block, reviser)
            for sink, own in zip(sinks, block.lines, strict=True):
                sink.write(b"".join(filter(None, own)))


def _blocks(shard: Shard, size: int) -> Iterator[_Block]:
    with ExitStack() as stack:
        documents, *others = [
            _filled_lines(stack.enter_context(streams.open_input(file)), size) for file in shard.files
        ]
        companions = [(line for _, lines in blocks for line in lines) for blocks in others]
        row = 0
        for numbers, lines in documents:
            block = _Block(row, numbers, [lines, *(list(islice(other, len(lines))) for other in companions)])
            if any(len(own) < len(lines) for own in block.lines):
                raise UnreadableShard(_UNEVEN)
            yield block
            row += len(lines)
        if any(True for other in companions for _ in other):
            raise UnreadableShard(_UNEVEN)


def _filled_lines(source: BinaryIO, size: int) -> Iterator[tuple[Sequence[int], list[_Line]]]:
    """Blocks of lines that are not empty, with their numbers."""
    first = 1
    for lines in streams.line_blocks(source, size):
        if None not in lines and set(map(itemgetter(0), lines)) == set(b"{"):  # type: ignore[arg-type]
            yield range(first, first + len(lines)), lines
        else:
            filled = [line is None or bool(line.removeprefix(BOM_UTF8).strip()) for line in lines]
            yield list(compress(count(first), filled)), list(compress(lines, filled))
        first += len(lines)


def _parse(lines: Sequence[_Line]) -> list[json_fields.Parsed]:
    parsed: list[json_fields.Parsed] = []
    for line in lines:
        if line is None:
            raise UnreadableRecord(streams.too_large())
        parsed.append(json_fields.parse(line, f"(attributes {len(parsed)})" if parsed else ""))
    return parsed


def _record(row: int, parsed: list[json_fields.Parsed]) -> Record:
    document = parsed[0]
    if len(parsed) == 1:
        return Record(row, document.id, document.fields, document.texts)
    return Record(row, document.id, [f for p in parsed for f in p.fields], [t for p in parsed for t in p.texts])


def _curate(block: _Block, reviser: Reviser) -> None:
    """Puts each row's released line in its place, or None if it is dropped."""
    fates = list(map(reviser.fate, range(block.first_row, block.first_row + len(block.numbers))))
    acted = list(compress(count(), map(is_not, fates, repeat(Fate.KEEP))))
    parsed = {at: _parse([own[at] for own in block.lines]) for at in acted if fates[at] is Fate.REVISE}
    records = [_record(block.first_row + at, documents) for at, documents in parsed.items()]
    revised = dict(zip(parsed, reviser.revise_many(records), strict=True))
    for at in acted:
        record = revised.get(at)
        new = _spliced([own[at] for own in block.lines], parsed[at], record) if record else []
        for own, line in zip_longest(block.lines, new):
            own[at] = line


def _spliced(lines: Sequence[_Line], parsed: list[json_fields.Parsed], revised: Record) -> list[bytes]:
    contents, first = [], 0
    for line, one in zip(lines, parsed, strict=True):
        contents.append(json_splice.splice_parsed(line or b"", one, revised.texts[first : first + len(one.texts)]))
        first += len(one.texts)
    return [contents[0], *(attributes.move_spans(content, revised) for content in contents[1:])]
