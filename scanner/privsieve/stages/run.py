"""A whole job, from its settings to a release."""

from collections.abc import Mapping
from dataclasses import dataclass

from privsieve.errors import PrivsieveError, describe
from privsieve.job import Job
from privsieve.results import RunResult
from privsieve.stages import lock, release
from privsieve.stages.canaries import begin_canaries
from privsieve.stages.pipeline import Pipeline, open_runner, overlap_probes
from privsieve.stages.plan import Plan, plan_run
from privsieve.stages.runners import Progress
from privsieve.stages.status import StatusFile
from privsieve.stages.workspace import Workspace


@dataclass(frozen=True)
class Finished:
    result: RunResult
    workspace: Workspace
    reused: Mapping[str, int]
    """By step, the shards whose receipts spared the work."""


def run_job(job: Job, progress: Progress) -> Finished:
    plan = plan_run(job)
    workspace = plan.setup.workspace
    with lock.holding(workspace):
        release.claim(workspace)
        status = StatusFile(workspace, progress, plan.problems)
        try:
            finished = _run(plan, status)
        except Exception as error:
            status.write("failed", describe(error))
            if isinstance(error, OSError):
                raise PrivsieveError(f"{workspace.out}: {describe(error)}") from None
            raise
        status.write("complete" if finished.result.complete else "incomplete")
    return finished


def _run(plan: Plan, progress: Progress) -> Finished:
    workspace = plan.setup.workspace
    release.withdraw(workspace)
    probes = overlap_probes(plan)
    with open_runner(plan, progress) as runner:
        pipeline = Pipeline(plan, runner, curates_early=True)
        overlap = pipeline.scan_and_reduce(probes)
        finish_canaries = begin_canaries(plan.setup, [scan.scanned for scan in pipeline.scans], runner)
        result = pipeline.curate(overlap)
        finish_canaries()
        # A shard that failed only in curate keeps its scan, so that a rerun need not repeat it.
        release.prune_audit(workspace, {scan.scanned.shard.name for scan in pipeline.scans})
        release.prune_release(workspace, result)
        release.publish(result, workspace, runner)
    return Finished(result, workspace, pipeline.reused)
