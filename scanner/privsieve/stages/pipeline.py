"""The steps of a job in order: scan, reduce, then decide and curate."""

from collections import Counter
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial

from privsieve.detect import discretion
from privsieve.detect.pipeline import merge_scopes
from privsieve.findings import Scope
from privsieve.overlap.report import OverlapReport
from privsieve.results import Problem, RunResult, ShardResult
from privsieve.stages import reduce, screen
from privsieve.stages.curate import CurateTask, curate_shard
from privsieve.stages.plan import Plan
from privsieve.stages.probes import Probe
from privsieve.stages.runners import BaseRunner, Failure, InlineRunner, Progress
from privsieve.stages.scan import ScanResult, ScanTask, scan_shard
from privsieve.stages.setup import refuse_other_versions
from privsieve.version import __version__

_MOST_BEGUN = 64
_NO_PIXELS = (
    "No pixels were scanned: the corpus holds no image files. "
    "Images that it links to were not fetched, and any that it stores as text, such as base64, were not decoded."
)
_NUMBERS = "Numbers that are not stored as text were read only under names such as phone, card or latitude."


def open_runner(plan: Plan, progress: Progress) -> AbstractContextManager[BaseRunner]:
    if plan.job.workers == 0 or not plan.shards:
        return nullcontext(InlineRunner(progress))
    from privsieve.stages.cluster import dask_runner

    return dask_runner(plan.job, len(plan.shards), progress)


def overlap_probes(plan: Plan) -> list[Probe]:
    safe_ids = partial(discretion.safe_ids, plan.setup.detectors.rules)
    return reduce.prepare(plan.job, plan.setup.workspace, plan.shards, safe_ids)


class Pipeline:
    """One pass through the steps. What cannot be read is added to `plan.problems`, and the rest goes on."""

    def __init__(self, plan: Plan, runner: BaseRunner, curates_early: bool = False) -> None:
        """With `curates_early`, workers that would wait for the last scans curate instead, if nothing is reduced."""
        self._plan, self._runner = plan, runner
        self._curates_early = curates_early and not reduce.is_needed(plan.job)
        self._begun: dict[str, CurateTask] = {}
        self._scopes: list[Scope] = []
        self.scans: list[ScanResult] = []
        self.reused: Counter[str] = Counter()
        """By step, the shards whose receipts spared the work."""

    def scan_and_reduce(self, probes: Sequence[Probe]) -> OverlapReport:
        plan = self._plan
        # Largest first, so that no worker is left with a big shard at the end.
        tasks = [ScanTask(plan.setup, shard, probes) for shard in sorted(plan.shards, key=lambda shard: -shard.size)]
        for done, (task, scan) in enumerate(self._runner.attempt("scan", scan_shard, tasks), 1):
            if isinstance(scan, Failure):
                plan.problems.append(Problem("shard", task.shard.name, scan.cause))
                continue
            plan.problems.extend(Problem("record", task.shard.name, cause, place) for place, cause in scan.first_faults)
            self._note_scopes(scan.scopes)
            self.reused["scan"] += scan.reused
            self.scans.append(replace(scan, scopes=[], scanned=replace(scan.scanned, shard=task.shard)))
            if self._curates_early and len(tasks) - done < _MOST_BEGUN:
                self._begun[task.shard.name] = early = CurateTask(plan.setup, self.scans[-1])
                self._runner.begin(curate_shard, early, priority=-1)
        self.scans.sort(key=lambda scan: scan.scanned.shard.name)
        return reduce.reduce(plan.setup.job, plan.setup.workspace, [scan.scanned for scan in self.scans], self._runner)

    def _note_scopes(self, scopes: list[Scope]) -> None:
        """The text scope comes first, then that of images if there were any. All workers must agree on each."""
        for known, scope in zip(self._scopes, scopes, strict=False):
            refuse_other_versions(dict(known.versions), dict(scope.versions))
        self._scopes += scopes[len(self._scopes) :]

    def curate(self, overlap: OverlapReport) -> RunResult:
        plan = self._plan
        largest_first = sorted(self.scans, key=lambda scan: -scan.scanned.shard.size)
        later = [CurateTask(plan.setup, scan) for scan in largest_first if scan.scanned.shard.name not in self._begun]
        tasks = [*self._begun.values(), *later]
        shards: list[ShardResult] = []
        for task, curated in self._runner.attempt("decide" if plan.job.audit_only else "curate", curate_shard, tasks):
            if isinstance(curated, Failure):
                plan.problems.append(Problem("shard", task.scan.scanned.shard.name, curated.cause))
            else:
                shards.append(curated.result)
                self.reused["curate"] += curated.reused
        shards.sort(key=lambda shard: shard.name)
        plan.problems.extend(_clashes(shards))
        scope = merge_scopes([*self._scopes, screen.scope(plan.setup)])
        return RunResult(
            tool_version=__version__,
            job=plan.job,
            policy=plan.setup.policy,
            key_id=plan.setup.key_id,
            versions=dict(scope.versions),
            types=dict(scope.types),
            not_checked=[*scope.not_checked, _NUMBERS, *([] if any(s.images for s in shards) else [_NO_PIXELS])],
            shards=shards,
            problems=sorted(plan.problems, key=lambda problem: problem.shard),
            excluded=plan.excluded,
            renamed=plan.renamed,
            overlap=overlap,
        )


def _clashes(shards: list[ShardResult]) -> list[Problem]:
    """Planning refuses clashing names, but a converted or renamed file gets its name only when it is written."""
    writers: dict[str, str] = {}
    return [
        Problem("shard", shard.name, f"it and {writers[file.path]} were both written as {file.path}")
        for shard in shards
        for file in shard.files
        if writers.setdefault(file.path, shard.name) != shard.name
    ]
