"""JSON Lines, together with any files that follow it row for row, such as Dolma's attributes."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import zip_longest
from typing import BinaryIO

from privsieve.errors import UnreadableRecord, UnreadableShard
from privsieve.records import Broken, Record
from privsieve.shards import attributes, json_fields, streams
from privsieve.shards.base import CreateOutput, Fate, InputFile, Reviser, Shard

_Row = tuple[int, tuple[bytes | None, ...]]
"""The line's number in the first file, and its content in each; None for a line past the size limit."""


def claim(files: list[InputFile]) -> list[Shard]:
    mine = [file for file in files if streams.inner_suffix(file.name) in (".jsonl", ".ndjson", ".jsonlines", ".json")]
    # A lone .json file may be one document or JSON Lines, which only its content tells.
    return [
        Shard(group[0].name, "jsonl", group)
        for group in attributes.group_with_documents(mine)
        if len(group) > 1 or streams.inner_suffix(group[0].name) != ".json"
    ]


def read(shard: Shard) -> Iterator[Record | Broken]:
    for row, (number, lines) in enumerate(_rows(shard)):
        try:
            yield _record(row, _parse(lines))
        except UnreadableRecord as error:
            yield Broken(row, f"line {number}", str(error))


def write(shard: Shard, reviser: Reviser, create: CreateOutput) -> None:
    with ExitStack() as stack:
        sinks = [stack.enter_context(streams.open_output(create, file.name)) for file in shard.files]
        for row, (_, lines) in enumerate(_rows(shard)):
            fate = reviser.fate(row)
            if fate is Fate.KEEP and len(sinks) == 1:
                sinks[0].write(lines[0] or b"")
            elif fate is not Fate.DROP:
                contents = lines if fate is Fate.KEEP else _revise(row, lines, reviser)
                for sink, content in zip(sinks, contents, strict=False):
                    sink.write(content or b"")


def _rows(shard: Shard) -> Iterator[_Row]:
    with ExitStack() as stack:
        sources = [_filled_lines(stack.enter_context(streams.open_input(file))) for file in shard.files]
        if len(sources) == 1:
            yield from sources[0]
            return
        for rows in zip_longest(*sources):
            if None in rows:
                raise UnreadableShard("it and its attribute files have different numbers of lines")
            yield rows[0][0], tuple(line for _, (line,) in rows)


def _filled_lines(source: BinaryIO) -> Iterator[_Row]:
    for number, line in enumerate(streams.lines(source), 1):
        if line is None or len(line) > 256 or line.removeprefix(b"\xef\xbb\xbf").strip():
            yield number, (line,)


def _parse(lines: Sequence[bytes | None]) -> list[json_fields.Parsed]:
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


def _revise(row: int, lines: Sequence[bytes | None], reviser: Reviser) -> list[bytes]:
    """The row's new line in each file; none if it is dropped after all."""
    parsed = _parse(lines)
    revised = reviser.revise(_record(row, parsed))
    if revised is None:
        return []
    contents, first = [], 0
    for line, one in zip(lines, parsed, strict=True):
        contents.append(json_fields.splice_parsed(line or b"", one, revised.texts[first : first + len(one.texts)]))
        first += len(one.texts)
    return [contents[0], *(attributes.move_spans(content, revised) for content in contents[1:])]
