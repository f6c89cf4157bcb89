"""Benchmark overlap and duplicates: what is prepared before the scan, and what is worked out across shards after it.

A job with neither loads none of the libraries behind them.
"""

from __future__ import annotations

import heapq
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from privsieve.findings import Duplicate, Match
from privsieve.overlap.devices import gpu_count
from privsieve.overlap.report import OverlapReport
from privsieve.shards.base import Shard
from privsieve.stages import tables
from privsieve.stages.probes import Probe, Runner, Scanned
from privsieve.stages.reduce import folders
from privsieve.stages.workspace import Workspace

if TYPE_CHECKING:
    from privsieve.job import Job

_NO_BENCHMARKS = "Overlap with benchmarks was not measured: none was given."
_NO_DUPLICATES = "Duplicates within the corpus were not searched for."


def is_needed(job: Job) -> bool:
    """Whether one shard's decisions can depend on more than its own scan."""
    return bool(job.benchmarks or folders.embeds(job) or job.overlap.duplicates)


def prepare(
    job: Job,
    workspace: Workspace,
    shards: Sequence[Shard],
    safe_ids: Callable[[Sequence[str | None]], list[str | None]],
) -> list[Probe]:
    """Index the benchmarks, and refuse what would fail later: a missing model or GPU, or a mismatched index."""
    if job.device == "cuda" and not job.scheduler:
        gpu_count(job.device)
    probes: list[Probe] = []
    if job.benchmarks or folders.embeds(job):
        from privsieve.stages.reduce.benchmarks import store_indexes
        from privsieve.stages.reduce.matches import MatchProbe

        if indexes := store_indexes(job, workspace, safe_ids):
            probes.append(MatchProbe(indexes))
    if job.overlap.duplicates:
        from privsieve.stages.reduce.sketching import SketchProbe

        probes.append(SketchProbe(str(job.key_file)))
    return probes


def reduce(job: Job, workspace: Workspace, scanned: Sequence[Scanned], runner: Runner) -> OverlapReport:
    scanned = sorted(scanned, key=lambda one: one.shard.name)
    folders.prune(job, workspace, {one.shard.name for one in scanned})
    report = OverlapReport()
    if job.benchmarks or folders.embeds(job):
        from privsieve.stages.reduce.measuring import measure_overlap

        report = measure_overlap(job, workspace, scanned, runner)
    duplicates = None
    if job.overlap.duplicates:
        from privsieve.stages.reduce.duplicates import find_duplicates

        duplicates = find_duplicates(job, workspace, scanned, runner)
    left_out = [_NO_BENCHMARKS] * (not job.benchmarks) + [_NO_DUPLICATES] * (duplicates is None)
    return report.model_copy(update={"duplicates": duplicates, "not_checked": report.not_checked + left_out})


def matches_of(job: Job, workspace: Workspace, shard: Shard) -> list[Match]:
    """In the order of their rows."""
    found = (tables.rows_of(workspace, table, shard.name, list(Match._fields)) for table in folders.match_tables(job))
    return [Match(**match) for match in heapq.merge(*found, key=lambda match: match["row"])]


def duplicates_of(job: Job, workspace: Workspace, shard: Shard) -> list[Duplicate]:
    """In the order of their rows."""
    if not job.overlap.duplicates:
        return []
    return [Duplicate(**copy) for copy in tables.rows_of(workspace, folders.DUPLICATES, shard.name, ["row", "tier"])]
