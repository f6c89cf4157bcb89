"""The gate: the scan and decide steps without a cluster, then a verdict."""

import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from privsieve.accounting.results import RunResult
from privsieve.audit import tables
from privsieve.audit.results import Problem
from privsieve.audit.workspace import Workspace
from privsieve.core import limits
from privsieve.core.errors import UsageError, unknown_name
from privsieve.core.shards import Shard
from privsieve.core.versions import digest
from privsieve.detect.registry import OTHER_TYPES
from privsieve.execution.runners import Failure, Progress, Runner, no_progress
from privsieve.formats.registry import format_named
from privsieve.gate.baseline import Baseline
from privsieve.gate.repository import UNCHECKED, Repository, is_data
from privsieve.gate.verdict import Verdict, Violation, spend
from privsieve.gate.violations import STEP, LocateTask, name_violation, violations_of
from privsieve.job import Job
from privsieve.resources import storage
from privsieve.resources.folders import cache_folder
from privsieve.steps.pipeline import Pipeline, open_runner
from privsieve.steps.plan import Plan, plan_scan
from privsieve.steps.scan import ScanResult


@dataclass(frozen=True)
class Inspection:
    """A verdict, and the work behind it."""

    verdict: Verdict
    base: Path
    """The folder that names are relative to."""
    plan: Plan
    scans: list[ScanResult]
    result: RunResult


def check(
    job: Job,
    *,
    root: str | os.PathLike[str] | None = None,
    update_baseline: bool = False,
    cache: bool = True,
    progress: Progress = no_progress,
) -> Verdict:
    """Find what the job's policy would change in its inputs, without changing them.

    `root` holds the baseline, and names are relative to it; by default it is the repository around the
    current folder. With `update_baseline`, whatever is found is accepted from now on.
    """
    repository = Repository(Path(root).absolute(), is_marked=True) if root else Repository.around(Path.cwd())
    with inspecting(job, repository, progress, cache, update_baseline) as inspection:
        return inspection.verdict


@contextmanager
def inspecting(
    job: Job, repository: Repository, progress: Progress, cache: bool, update_baseline: bool
) -> Iterator[Inspection]:
    """The cache is a private audit folder, whose receipts spare unchanged shards."""
    job = job.with_absolute_paths()
    base = repository.base_of(job.inputs)
    with ExitStack() as stack:
        folder = (cache and _cache_for(base, stack)) or stack.enter_context(tempfile.TemporaryDirectory())
        yield _inspect(job, repository, base, Workspace.at(folder), progress, update_baseline)


def _cache_for(base: Path, stack: ExitStack) -> str | None:
    """None if it is read-only, or another check is using it."""
    from filelock import FileLock

    folder = cache_folder() / "checks" / digest(str(base))
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        stack.enter_context(FileLock(folder / "lock", timeout=0))
    except OSError:
        return None
    return str(folder)


def _inspect(
    job: Job, repository: Repository, base: Path, workspace: Workspace, progress: Progress, update_baseline: bool
) -> Inspection:
    baseline_file = repository.root / job.gate.baseline
    baseline = Baseline.load(baseline_file) if baseline_file.exists() else Baseline()
    plan = plan_scan(job.model_copy(update={"audit_only": True}), workspace, str(base), UNCHECKED)
    shards = [rest for shard in plan.shards if (rest := _without(baseline_file, shard)).files]
    if not shards and not plan.problems:
        raise UsageError("nothing to scan but the baseline")
    plan = replace(plan, shards=[part for shard in shards for part in _paperwork_apart(shard)])
    _refuse_unknown_budgets(plan)
    is_little = len(plan.shards) < 2 or sum(shard.size for shard in plan.shards) < limits.WORTH_WORKERS
    local = plan.job.model_copy(
        update={"scheduler": None, "workers": 0 if is_little or job.workers == 1 else job.workers}
    )
    with open_runner(local, len(plan.shards), progress) as runner:
        pipeline = Pipeline(plan, runner)
        result = pipeline.run()
        problems = [*result.problems, *_unscanned(plan, result)]
        with_marks = update_baseline or bool(baseline.accepted)
        violations = _violations(plan, result, pipeline.scans, runner, problems, with_marks)
    checked = {file.name for shard in plan.shards for file in shard.files}
    if update_baseline and not problems:
        baseline = baseline.updated(violations, lambda name: name not in checked and (base / name).exists())
        baseline.save(baseline_file)
    by_old_marks = baseline.apply(violations)
    _forget_removed_shards(workspace, base, {shard.name for shard in plan.shards})
    verdict = Verdict(
        violations=violations,
        problems=problems,
        budgets=spend(job.gate.budgets, violations),
        records=result.count("records"),
        files=len(checked),
        kept=sum(cost.findings for cost in result.costs if cost.action == "keep"),
        shards=len(plan.shards),
        shards_cached=pipeline.reused["scan"],
        excluded=result.excluded,
        not_checked=[*result.not_checked, *result.overlap.not_checked],
        accepted_by_old_marks=by_old_marks,
    )
    return Inspection(verdict, base, plan, list(pipeline.scans.values()), result)


def _without(path: Path, shard: Shard) -> Shard:
    return replace(shard, files=tuple(file for file in shard.files if file.url != str(path)))


def _paperwork_apart(shard: Shard) -> list[Shard]:
    """Small text files are read in batches, but the card must not share one with data: it states the data's hash."""
    apart = [
        replace(shard, name=file.name, files=(file,), stays_as_it_is=False)
        for file in shard.files
        if not is_data(file.name)
    ]
    if not format_named(shard.format).origin or not apart:
        return [shard]
    rest = tuple(file for file in shard.files if is_data(file.name))
    return [*apart, replace(shard, files=rest)] if rest else apart


def _refuse_unknown_budgets(plan: Plan) -> None:
    budgets = plan.job.gate.budgets
    searched = {
        *plan.sieve.detectors.text_scope.types,
        *plan.sieve.detectors.user_types,
        *OTHER_TYPES,
        "DUPLICATE",
        "SAME_PERSON",
        "FILE_NAME",
    }
    for name in budgets.type.keys() - searched:
        from privsieve.detect.text.lookup import known_types

        if name not in (switched_off := known_types(plan.job.text)):
            raise unknown_name("type in the budgets", name, searched | switched_off)
    for name in budgets.benchmark.keys() - plan.job.benchmarks.keys():
        if not plan.job.benchmarks:
            raise UsageError(f"there is a budget for the benchmark {name}, but no benchmark is named")
        raise unknown_name("benchmark in the budgets", name, plan.job.benchmarks)


def _unscanned(plan: Plan, result: RunResult) -> Iterator[Problem]:
    """`run` leaves these out of a release, but a file that is published as it is still holds them."""
    planned = {shard.name: shard for shard in plan.shards}
    for shard in result.shards:
        if what := format_named(shard.format).unscanned(planned[shard.name]):
            yield Problem("shard", shard.name, f"{what} are not scanned; `privsieve run` removes them")
        for what, count in shard.left_out.items():
            yield Problem("shard", shard.name, f"{what} are not scanned ({count:,} here); `privsieve run` removes them")


def _violations(
    plan: Plan,
    result: RunResult,
    scans: Mapping[str, ScanResult],
    runner: Runner,
    problems: list[Problem],
    with_marks: bool,
) -> list[Violation]:
    """In the order of shards and rows. A shard that cannot be read again is added to `problems`."""
    renamed = set(plan.renamed)
    # A text file's name is a part of its record, and so is among the findings already.
    violations = [name_violation(s) for s in plan.shards if s.name in renamed and not format_named(s.format).origin]
    changing = {shard.name for shard in result.shards if any(cost.action != "keep" for cost in shard.costs)}
    contact = plan.job.disclosure.removal_contact
    tasks = [
        LocateTask(
            s, plan.sieve_for(s), plan.workspace, s.name in renamed, with_marks, contact, scans[s.name].rows_are_lines
        )
        for s in plan.shards
        if s.name in changing
    ]
    for task, found in runner.attempt(STEP, violations_of, tasks):
        if isinstance(found, Failure):
            problems.append(Problem("shard", task.shard.name, found.cause))
        else:
            violations += found
    return sorted(violations, key=lambda violation: violation.shard)


def _forget_removed_shards(workspace: Workspace, base: Path, checked: set[str]) -> None:
    known = {name.removesuffix(".parquet") for name in storage.names_below(f"{workspace.audit}/{tables.RECORDS}")}
    if gone := {name for name in known - checked if not (base / name).exists()}:
        from privsieve.steps.publish import prune_audit

        prune_audit(workspace, known - gone)
        workspace.prune_receipts(STEP, known - gone)
