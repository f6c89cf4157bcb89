"""A whole job, from its settings to a release."""

from collections.abc import Mapping
from dataclasses import dataclass

from privsieve.accounting.results import RunResult
from privsieve.accounting.shuffling import count_run
from privsieve.audit import lock
from privsieve.audit.workspace import Workspace
from privsieve.core.errors import PrivsieveError, UsageError, describe
from privsieve.detect.safe_names import safe_paths
from privsieve.execution.runners import Progress
from privsieve.job import Job
from privsieve.steps import editions, kept_lists, ownership, publish
from privsieve.steps.canaries import start_canaries
from privsieve.steps.journal import Corpus, Journal
from privsieve.steps.leakage_results import prune_outdated
from privsieve.steps.pipeline import Pipeline, open_runner
from privsieve.steps.plan import Plan, plan_run
from privsieve.steps.second_opinion import ask_second_opinion, insist_on_model
from privsieve.steps.status import StatusFile
from privsieve.steps.tracing import trace_identifiers


@dataclass(frozen=True)
class Finished:
    result: RunResult
    workspace: Workspace
    reused: Mapping[str, int]
    """By step, the shards whose receipts spared the work."""
    removed: list[str]
    """Files of the earlier release that are no part of this one."""
    kept_lists: list[str]
    """Lists that the job did not name, but the folder remembered."""
    devices: dict[str, list[str]]
    """By model, where it ran."""


def run_job(job: Job, progress: Progress) -> Finished:
    plan, opinion_model = plan_run(job), insist_on_model(job)
    workspace = plan.workspace
    with lock.holding(workspace):
        _take_over(plan)
        status = StatusFile(workspace, progress, plan.problems)
        try:
            finished = _run(plan, opinion_model, status)
        except Exception as error:
            status.write("failed", describe(error))
            if isinstance(error, OSError):
                raise PrivsieveError(f"{workspace.out}: {describe(error)}") from None
            raise
        status.write("complete" if finished.result.complete else "incomplete")
    return finished


def _take_over(plan: Plan) -> None:
    """Stop if the job would destroy anything but its own earlier output; else note what it must remember."""
    job, workspace = plan.job, plan.workspace
    earlier, corpus = Journal.load(workspace), Corpus.of(job.inputs, plan.shards)
    if kept_lists.with_kept_lists(job, earlier).consent != job.consent:
        raise UsageError(f"another job wrote to {workspace.out} just now; run this one again")
    ownership.refuse_links(workspace)
    shard_files = ownership.shard_files_in(workspace)
    own = ownership.insist_on_own(workspace, earlier, [*ownership.documents_in(workspace), *shard_files])
    elsewhere = f"Choose another --out, or delete {workspace.release} first"
    if own and not corpus.continues(earlier.corpus):
        raise UsageError(f"{workspace.out} holds the release of another corpus, which this job would wipe. {elsewhere}")
    if shard_files and job.audit_only:
        raise UsageError(f"{workspace.out} holds a release, whose shards --audit-only would remove. {elsewhere}")
    publish.claim(workspace)
    hashes = kept_lists.hashes_of(job.consent)
    journal = Journal(corpus=corpus, consent=job.consent, list_hashes=hashes, written=list(own.items()))
    editions.carried_over(plan, earlier, journal).save(workspace)


def _run(plan: Plan, opinion_model: str | None, progress: Progress) -> Finished:
    workspace = plan.workspace
    publish.withdraw(workspace)
    editions.adopt_scans(plan)
    trace_identifiers(plan)
    with open_runner(plan.job, len(plan.shards), progress) as runner:
        pipeline = Pipeline(plan, runner)
        result = pipeline.run()
        result.edition = editions.edition_of(plan, result)
        finish_canaries = start_canaries(plan, [scan.scanned for scan in pipeline.scans.values()], runner)
        removed = publish.prune_release(workspace, result)
        # A shard that failed only in curate keeps its scan, so that a rerun need not repeat it.
        publish.prune_audit(workspace, pipeline.scans)
        prune_outdated(result, workspace)
        totals = count_run(result, workspace, runner)
        finish_canaries()
        ask_second_opinion(plan, result, opinion_model, runner)
        publish.publish(result, workspace, totals)
    return Finished(
        result, workspace, pipeline.reused, safe_paths(plan.sieve.detectors, removed), plan.kept_lists, runner.devices
    )
