"""The list of formats, and reading a shard through its own."""

from collections.abc import Iterator
from functools import cache
from heapq import merge
from importlib import import_module
from operator import attrgetter

from privsieve.core.records import HEADER_ROW, Broken, Record
from privsieve.core.shards import Format, Shard
from privsieve.formats.residue import with_residue

FORMATS = {
    "webdataset": "privsieve.formats.samples.webdataset",
    "image_folder": "privsieve.formats.samples.image_folder",
    "parquet": "privsieve.formats.arrow.parquet",
    "arrow": "privsieve.formats.arrow.ipc",
    "warc": "privsieve.formats.warc",
    "jsonl": "privsieve.formats.json.lines",
    "json_document": "privsieve.formats.json.document",
    "notebook": "privsieve.formats.json.notebook",
    "delimited": "privsieve.formats.delimited.table",
    "plain_text": "privsieve.formats.plain_text",
}
"""By name, the module with its `FORMAT`. One comes before those that would claim its companions and sidecars."""


def format_named(name: str) -> Format:
    return _load(FORMATS[name])


@cache
def _load(module: str) -> Format:
    return with_residue(import_module(module).FORMAT)


def records(shard: Shard, with_header: bool = False) -> Iterator[Record | Broken]:
    """The shard's rows, one at a time."""
    for chunk in format_named(shard.format).read(shard):
        if with_header or HEADER_ROW not in chunk.rows:
            batch = chunk.batch()
            readable: Iterator[Record | Broken] = map(batch.record, range(len(batch.rows)))
            yield from merge(readable, batch.broken, key=attrgetter("row"))
