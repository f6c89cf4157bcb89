"""Counting the audit's tables for the disclosure, on workers and through hash partitions."""

import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice
from operator import itemgetter
from typing import Any

import orjson
import pyarrow as pa

from privsieve import storage
from privsieve.disclosure import counting
from privsieve.disclosure.tally import GroupCounts, Sums, Tally
from privsieve.overlap.report import OTHER
from privsieve.results import RunResult
from privsieve.stages import tables
from privsieve.stages.probes import Runner
from privsieve.stages.runners import InlineRunner, no_progress
from privsieve.stages.workspace import Workspace

_FOLDER = "tallies"
_MOST_GROUPS = 256
_MOST_PARTITIONS = 1024
_DECISIONS_PER_PARTITION = 250_000
_DECISIONS_PER_GROUP = 8_000
_RECORDS_PER_GROUP = 500_000
_SHARDS_PER_GROUP = 50
_RECORDS_AT_ONCE = 2_000
_KEYS_PER_SPILL = 200_000
_SPILL_SCHEMA = pa.schema([("sums", pa.large_binary())])


@dataclass(frozen=True)
class _Group:
    workspace: Workspace
    number: int
    shards: Sequence[str]
    partitions: int
    named_domains: frozenset[str] = frozenset()


@dataclass(frozen=True)
class _Partition:
    workspace: Workspace
    number: int
    partitions: int
    groups: int
    smallest_group: int


def tally_run(result: RunResult, workspace: Workspace, runner: Runner) -> Tally:
    """Three rounds: decisions by group of shards, their sums by partition, and records for the domains to name."""
    names = [shard.name for shard in result.shards]
    decisions = sum(cost.findings for shard in result.shards for cost in shard.costs)
    partitions = min(decisions // _DECISIONS_PER_PARTITION + 1, _MOST_PARTITIONS)
    work = (
        decisions / _DECISIONS_PER_GROUP + result.count("records") / _RECORDS_PER_GROUP + len(names) / _SHARDS_PER_GROUP
    )
    if work < 1:  # quicker than a round trip to the workers
        runner = InlineRunner(no_progress)
    count = min(int(work) + 1, len(names), _MOST_GROUPS)
    groups = [_Group(workspace, number, names[number::count], partitions) for number in range(count)]
    smallest = result.job.disclosure.smallest_group
    total = Tally()
    try:
        for part in runner.map("count findings", _count_decisions, groups):
            total.absorb(part)
        tasks = [_Partition(workspace, number, partitions, count, smallest) for number in range(partitions)]
        for part in runner.map("count values", _settle, tasks):
            total.absorb(part)
    finally:
        storage.remove(f"{workspace.audit}/{_FOLDER}")
    named = frozenset(total.domains)
    for part in runner.map("count records", _count_records, [replace(g, named_domains=named) for g in groups]):
        total.absorb(part)
    return total


def _count_decisions(group: _Group) -> Tally:
    tally, aside, workspace = Tally(), Sums(), group.workspace
    with workspace.create(f"{_FOLDER}/{group.number}.arrow") as sink, pa.ipc.new_file(sink, _SPILL_SCHEMA) as file:
        for shard in group.shards:
            rows = tables.rows_of(workspace, tables.DECISIONS, shard, counting.COLUMNS)
            records = (list(decisions) for _, decisions in groupby(rows, itemgetter("row")))
            while some := list(islice(records, _RECORDS_AT_ONCE)):
                counting.count_records(shard, some, tally, aside)
                if len(aside) >= _KEYS_PER_SPILL:
                    _spill(aside, file, group.partitions)
        _spill(aside, file, group.partitions)
    return tally


def _spill(aside: Sums, file: Any, partitions: int) -> None:
    """One batch for each partition, in order, so that a reader can seek to its own."""
    parts: list[dict[str, list[int]]] = [{} for _ in range(partitions)]
    for key, counts in aside.items():
        parts[zlib.crc32(counting.subject_of(key).encode()) % partitions][key] = counts
    for part in parts:
        file.write_batch(pa.record_batch([[orjson.dumps(part)]], schema=_SPILL_SCHEMA))
    aside.clear()


def _settle(partition: _Partition) -> Tally:
    sums = Sums()
    for group in range(partition.groups):
        with storage.open_read(f"{partition.workspace.audit}/{_FOLDER}/{group}.arrow") as source:
            file = pa.ipc.open_file(source)
            for number in range(partition.number, file.num_record_batches, partition.partitions):
                sums.absorb(orjson.loads(file.get_batch(number).column(0)[0].as_py()))
    return counting.settle(sums, partition.smallest_group)


def _count_records(group: _Group) -> Tally:
    languages: Counter[str] = Counter()
    domains: Counter[str] = Counter()
    readable = 0
    for shard in group.shards:
        for batch in group.workspace.table_batches(tables.RECORDS, shard, ["language", "domain", "fault"]):
            readable += batch.column("fault").null_count
            languages.update(filter(None, _values(batch.column("language"))))
            domains.update(filter(group.named_domains.__contains__, _values(batch.column("domain"))))
    tally = Tally()
    for sums, counts, rest in ((tally.languages, languages, ""), (tally.domains, domains, OTHER)):
        counts[rest] += readable - counts.total()
        for name, number in (+counts).items():
            sums.add(name, *GroupCounts(records=number))
    return tally


def _values(column: pa.Array) -> list[Any]:
    return column.to_pylist() if column.null_count < len(column) else []
