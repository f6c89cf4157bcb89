"""The curate step: a shard written again, in its own format, with its decisions applied."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any, BinaryIO

from privsieve.audit import identity, tables
from privsieve.audit.manifest import OutputFile
from privsieve.audit.results import ShardResult
from privsieve.audit.sampling import Stopwatch
from privsieve.core.decisions import Removals
from privsieve.core.errors import UnreadableShard
from privsieve.core.records import Record
from privsieve.core.shards import Changes, Chunk, Shard
from privsieve.core.versions import digest
from privsieve.formats.registry import format_named
from privsieve.policy.edits import numbered_in_order
from privsieve.resources import storage
from privsieve.steps.decide import DecisionLog, decide_shard
from privsieve.steps.reading import Reading
from privsieve.steps.scan import ScanResult, ShardTask, scan_shard

STEP = "curate"

_Orders = Mapping[int, Removals | None]
"""By row, what to remove from a record, or None to leave it out."""


@dataclass(frozen=True)
class CurateResult:
    result: ShardResult
    reused: bool = False
    seconds: float = 0.0
    """CPU time spent on editing records."""


def scan_and_curate(task: ShardTask) -> tuple[ScanResult, CurateResult]:
    """A new shard is read once for both. It leaves the tables and receipts that the two steps would."""
    done: dict[str, dict[str, Any]] = {}

    def at_once(shard: Shard, reading: Reading) -> None:
        def orders(chunk: Chunk) -> _Orders:
            entries, found, listed, flags = reading.see(chunk)
            given: dict[int, Removals | None] = dict.fromkeys(set(chunk.rows).difference(entries.rows))
            for row in sorted({*found, *listed, *flags}):
                judgement = log.add(
                    row, entries.about(row), found.get(row, []), listed.get(row, []), flags.get(row, [])
                )
                if judgement.outcome != "kept":
                    given[row] = judgement.removals if judgement.outcome == "changed" else None
            return given

        with DecisionLog.open(task) as log:
            done["written"] = _write(task, shard, orders) if task.writes else _decide_only(shard, orders)
        done["decided"] = log.summary()

    scan = scan_shard(task, at_once)
    return scan, curate_shard(task, scan, **done)


def curate_shard(
    task: ShardTask, scan: ScanResult, decided: dict[str, Any] | None = None, written: dict[str, Any] | None = None
) -> CurateResult:
    """`decided` and `written` are the results of work that the scan has just done."""
    result, decisions = decide_shard(task, scan, decided)
    if not task.writes:
        return CurateResult(result)
    made_from = {"content": scan.scanned.identity, "decisions": decisions}
    if any(cost.action not in ("keep", "drop") for cost in result.costs):
        # Edited records are scanned and judged again, so they also depend on the detectors and the whole policy.
        judging = task.sieve.policy.model_dump(mode="json", include={"findings", "replacement"})
        made_from["editing"] = digest([scan.findings_identity, judging])
    earlier = task.workspace.recall(STEP, result.name, made_from)
    reused = earlier is not None and _still_there(task, earlier)
    written = (earlier if reused else written) or _write_as_decided(task, scan)
    if not reused:
        task.workspace.remember(STEP, result.name, made_from, written)
    late = sum(written["late_drops"].values())
    result.changed -= late
    result.dropped += late
    result.drops = dict(Counter(result.drops) + Counter(written["late_drops"]))
    result.rescan_removed, result.rescan_kept = written["rescan_removed"], written["rescan_kept"]
    result.files = [OutputFile(file["path"], file["size"], file["sha256"]) for file in written["files"]]
    return CurateResult(result, reused, written["seconds"])


def _still_there(task: ShardTask, written: dict[str, Any]) -> bool:
    try:
        stamps = [storage.stamp(f"{task.workspace.release}/{file['path']}") for file in written["files"]]
    except FileNotFoundError:
        return False
    return stamps == [(file["size"], file["stamp"]) for file in written["files"]]


def _decide_only(shard: Shard, orders: Callable[[Chunk], _Orders]) -> dict[str, Any]:
    for chunk in format_named(shard.format).read(shard):
        orders(chunk)
    return {}


def _write_as_decided(task: ShardTask, scan: ScanResult) -> dict[str, Any]:
    workspace, name, rows = task.workspace, task.shard.name, 0
    decisions = tables.RowCursor(workspace, tables.DECISIONS, name, [*tables.FINDING_NAMES, "action", "outcome"])
    unreadable = tables.unreadable_rows(workspace, name) if scan.unreadable else set()

    def orders(chunk: Chunk) -> _Orders:
        nonlocal rows
        rows = max(rows, chunk.rows.stop)
        given: dict[int, Removals | None] = dict.fromkeys(unreadable.intersection(chunk.rows))
        if task.sample.rate < 1:
            given |= {row: None for row in chunk.rows if row >= 0 and not task.sample.holds(name, row)}
        acted = (decision for decision in decisions.before(chunk.rows.stop) if decision["action"] != "keep")
        for row, (first, *others) in groupby(acted, itemgetter("row")):
            is_dropped = first["outcome"] == "dropped"
            given[row] = None if is_dropped else [(tables.finding_from(d), d["action"]) for d in (first, *others)]
        return given

    def check() -> None:
        if decisions.before(2**63) or (task.sample.rate >= 1 and rows != scan.scanned.records):
            raise UnreadableShard("its rows are not the ones that were scanned")

    identity.ensure_unchanged(task.shard)
    return _write(task, task.shard, orders, check)


def _write(
    task: ShardTask, shard: Shard, orders: Callable[[Chunk], _Orders], check: Callable[[], None] = lambda: None
) -> dict[str, Any]:
    """`check` may still refuse the drafts before they move into place."""
    release, redactor = task.workspace.release, task.sieve.redactor(numbered_in_order(shard.name))
    counts = {name: Counter[str]() for name in ("late_drops", "rescan_removed", "rescan_kept")}
    stopwatch = Stopwatch()

    def revise(chunk: Chunk) -> Changes:
        given = orders(chunk)
        changes: dict[int, Record | None] = dict.fromkeys(given)
        with stopwatch:
            edited = [(chunk.record(row), removals) for row, removals in given.items() if removals]
            for (record, _), revision in zip(edited, task.sieve.revise(edited, redactor), strict=True):
                changes[record.row] = revision.record
                counts["late_drops"].update(filter(None, [revision.dropped_for]))
                counts["rescan_removed"].update(revision.exposed)
                counts["rescan_kept"].update(revision.kept)
        return changes

    def create(name: str) -> BinaryIO:
        url = f"{release}/shards/{name}"
        if ".." in name.split("/") or url in staging.drafts:
            raise UnreadableShard("two of its files map to one output name, or one lies outside the release")
        return staging.create_hashed(url)

    task.workspace.forget(STEP, shard.name)
    with task.workspace.release_staging() as staging:
        format_named(shard.format).write(shard, revise, create)
        identity.ensure_unchanged(shard)
        check()
        files: list[dict[str, Any]] = [
            {"path": url[len(release) + 1 :], "sha256": staging.hashes[url].hexdigest()} for url in staging.drafts
        ]
        # If a kill follows the move, this tells the next job that the files are its own.
        task.workspace.remember(STEP, shard.name, {"unfinished": True}, {"files": files})
    for file in files:
        file["size"], file["stamp"] = storage.stamp(f"{release}/{file['path']}")
    return {"files": files, "seconds": stopwatch.seconds, **{name: dict(count) for name, count in counts.items()}}
