"""The curate step: a shard written again, in its own format, with its decisions applied."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, BinaryIO

from privsieve import storage
from privsieve.errors import UnreadableShard
from privsieve.manifest import OutputFile
from privsieve.results import ShardResult
from privsieve.shards import formats
from privsieve.stages import identity
from privsieve.stages.decide import decide_shard
from privsieve.stages.reviser import PolicyReviser
from privsieve.stages.scan import ScanResult
from privsieve.stages.setup import Setup
from privsieve.stages.workspace import digest

STEP = "curate"


@dataclass(frozen=True)
class CurateTask:
    setup: Setup
    scan: ScanResult


@dataclass(frozen=True)
class CurateResult:
    result: ShardResult
    reused: bool = False
    seconds: float = 0.0
    """CPU time spent on editing records."""


def curate_shard(task: CurateTask) -> CurateResult:
    setup, scan = task.setup, task.scan
    result, decisions = decide_shard(setup, scan)
    if setup.job.audit_only:
        return CurateResult(result)
    made_from = {"content": scan.scanned.identity, "decisions": decisions}
    if any(cost.action not in ("keep", "drop") for cost in result.costs):
        # Edited records are scanned and judged again, so they also depend on the detectors and the whole policy.
        judging = setup.policy.model_dump(mode="json", include={"findings", "replacement"})
        made_from["editing"] = digest([scan.findings_identity, judging])
    written = setup.workspace.recall(STEP, result.name, made_from)
    reused = written is not None and _still_there(setup, written)
    if written is None or not reused:
        setup.workspace.forget(STEP, result.name)
        written = _write(setup, scan)
        setup.workspace.remember(STEP, result.name, made_from, written)
    late = sum(written["late_drops"].values())
    result.changed -= late
    result.dropped += late
    result.drops = dict(Counter(result.drops) + Counter(written["late_drops"]))
    result.rescan_removed, result.rescan_kept = written["rescan_removed"], written["rescan_kept"]
    result.files = [OutputFile(file["path"], file["size"], file["sha256"]) for file in written["files"]]
    return CurateResult(result, reused, written["seconds"])


def _still_there(setup: Setup, written: dict[str, Any]) -> bool:
    try:
        stamps = [storage.stamp(f"{setup.workspace.release}/{file['path']}") for file in written["files"]]
    except FileNotFoundError:
        return False
    return stamps == [(file["size"], file["stamp"]) for file in written["files"]]


def _write(setup: Setup, scan: ScanResult) -> dict[str, Any]:
    shard, release = scan.scanned.shard, setup.workspace.release
    reviser = PolicyReviser(setup, shard, has_unreadable=scan.unreadable > 0)
    identity.ensure_unchanged(shard)
    with setup.workspace.release_staging() as staging:

        def create(name: str) -> BinaryIO:
            url = f"{release}/shards/{name}"
            if ".." in name.split("/") or url in staging.drafts:
                raise UnreadableShard("two of its files map to one output name, or one lies outside the release")
            return staging.create(url)

        formats.format_named(shard.format).write(shard, reviser, create)
        identity.ensure_unchanged(shard)
        if not reviser.finished or (setup.sample_rate >= 1 and reviser.rows != scan.scanned.records):
            raise UnreadableShard("its rows are not the ones that were scanned")
        files: list[dict[str, Any]] = [
            {"path": url[len(release) + 1 :], "sha256": storage.sha256(str(draft))}
            for url, draft in staging.drafts.items()
        ]
    for file in files:
        file["size"], file["stamp"] = storage.stamp(f"{release}/{file['path']}")
    return {
        "files": files,
        "seconds": reviser.stopwatch.seconds,
        "late_drops": dict(reviser.late_drops),
        "rescan_removed": dict(reviser.rescan_removed),
        "rescan_kept": dict(reviser.rescan_kept),
    }
