"""`privsieve leakage` from start to end: sample, test each model, and disclose."""

import os
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import replace
from typing import Any

from privsieve.accounting.results import RunResult
from privsieve.accounting.shuffling import count_run
from privsieve.audit import lock
from privsieve.audit.workspace import Workspace
from privsieve.core.errors import PrivsieveError, UsageError, unknown_name
from privsieve.core.shards import Shard
from privsieve.disclosure.leakage import LeakageSettings, ModelLeakage
from privsieve.execution.runners import Failure, Progress, Runner, no_progress
from privsieve.job import Job
from privsieve.leakage.originals import insist_unchanged
from privsieve.leakage.rates import figures_of
from privsieve.leakage.sample import Sample, draw_sample
from privsieve.leakage.sources import Source, locate
from privsieve.leakage.trials import Trial, check_model, run_trial
from privsieve.resources.devices import gpu_count
from privsieve.steps import leakage_results, ownership, publish
from privsieve.steps.journal import Journal
from privsieve.steps.leakage_results import TABLE, LeakageResults
from privsieve.steps.pipeline import open_runner
from privsieve.steps.plan import plan_scan

Place = str | os.PathLike[str]
_VALUES_PER_TRIAL = 32
_WHERE = ("workers", "scheduler", "device", "models_dir")


def measure_leakage(
    out: Place,
    models: Mapping[str, Place],
    *,
    forget: Collection[str] = (),
    audit_dir: Place | None = None,
    progress: Progress = no_progress,
    **options: Any,
) -> dict[str, ModelLeakage]:
    """Test what causal language models repeat of a run's findings, and add the figures to its disclosure.

    `models` gives each one's folder or hub repository by name. `options` are `sample`, `decoys`, `context`, `seed`,
    `types`, `workers`, `scheduler`, `device` and `models_dir`. Returns the figures of every model in the disclosure.
    """
    given = {name: value for name, value in options.items() if value is not None}
    settings = LeakageSettings.checked({name: given[name] for name in given.keys() - _WHERE}, "settings")
    where = Job.checked({name: given[name] for name in given.keys() & _WHERE}, "settings").with_absolute_paths()
    if not models and not forget:
        raise UsageError("name at least one model with --model NAME=FOLDER_OR_REPOSITORY")
    if len({name.lower() for name in (*models, *forget)}) < len(models) + len(set(forget)):
        raise UsageError("two models have the same name")
    if where.workers is not None and where.scheduler:
        raise UsageError("give --workers for local workers or --scheduler for a running cluster, not both")
    _, workspace = publish.load_result(out, audit_dir)
    with lock.holding(workspace), ExitStack() as stack:
        result, _ = publish.load_result(out, audit_dir)  # again, now that no job can change it
        ownership.insist_on_own(workspace, Journal.load(workspace), ownership.documents_in(workspace))
        leakage_results.prune_outdated(result, workspace)
        stored = leakage_results.fitting_results(result, workspace)
        for name in forget:
            if name not in stored.models and name not in stored.outdated:
                raise unknown_name("model", name, [*stored.models, *stored.outdated])
        models_dir = where.models_dir or result.job.models_dir
        sources = [locate(name, os.fspath(place), models_dir, where.device) for name, place in models.items()]
        runner = stack.enter_context(_open_runner(result.job, workspace, where, progress))
        stack.callback(_unload)
        for name in forget:
            (stored := stored.without(name)).save(workspace)
            leakage_results.remove_rows(workspace, name)
        if sources:
            stored = _test_models(result, workspace, stored, sources, settings, runner)
        publish.publish(result, workspace, count_run(result, workspace, runner))
    return stored.models


def _open_runner(job: Job, workspace: Workspace, where: Job, progress: Progress) -> AbstractContextManager[Runner]:
    """Each worker holds a copy of the model, so by default there is one for each GPU, or just this process."""
    gpus = 0 if where.scheduler else gpu_count(where.device)
    if gpus and where.workers != 0 and (where.workers or gpus > 1):
        from privsieve.execution.pool import PoolRunner

        return PoolRunner(progress, where.workers or gpus, gpus)
    places = {"out": workspace.out, "audit_dir": workspace.audit, "overlap": where.overlap, "device": "cpu"}
    return open_runner(
        job.model_copy(update={"workers": where.workers or 0, "scheduler": where.scheduler, **places}), 1, progress
    )


def _unload() -> None:
    if loading := sys.modules.get("privsieve.leakage.loading"):
        loading.unload()


def _test_models(
    result: RunResult,
    workspace: Workspace,
    stored: LeakageResults,
    sources: Sequence[Source],
    settings: LeakageSettings,
    runner: Runner,
) -> LeakageResults:
    """Whatever can be refused is refused before the long work starts."""
    if unknown := [kind for kind in settings.types if kind not in result.types]:
        raise unknown_name("type", unknown[0], result.types)
    sample = draw_sample(result, workspace, settings, runner)
    if not sample.targets:
        kinds = f" ({', '.join(settings.types)})" if settings.types else ""
        raise UsageError(f"nothing to test: the run found no personal identifier or secret{kinds} in text")
    shards = _unchanged_shards(result, workspace, {target.shard for target in sample.targets}, runner)
    # The first model is checked last, and so stays loaded.
    parameters = dict(runner.map("load models", check_model, [(workspace, source) for source in sources[::-1]]))
    findings = leakage_results.findings_identity(result, workspace)
    for source in sources:
        # Until its new figures stand, the old ones would not agree with its table.
        (stored := stored.without(source.name).model_copy(update={"findings": findings})).save(workspace)
        trials = list(_trials(Trial(workspace, source, settings, findings, 0, [], []), sample, shards))
        names = {trial.name.rpartition("/")[2] for trial in trials}
        workspace.prune(f"{TABLE}/{source.name}", names)
        workspace.prune_receipts(f"{TABLE}/{source.name}", {*names, "model"})
        list(runner.map(f"test {source.name}", run_trial, trials))
        rows = [row for trial in trials for row in workspace.read_table(TABLE, trial.name).to_pylist()]
        stored.models[source.name] = ModelLeakage(
            repository=source.repository,
            version=source.version,
            parameters=parameters[source.name],
            settings=settings,
            **figures_of(rows, sample, settings.decoys),
        )
        stored.save(workspace)
    return stored


def _unchanged_shards(result: RunResult, workspace: Workspace, names: set[str], runner: Runner) -> dict[str, Shard]:
    shards = {shard.name: shard for shard in plan_scan(result.job, workspace).shards if shard.name in names}
    faults = dict.fromkeys(names - shards.keys(), "it is no longer among the inputs")
    for (_, shard), outcome in runner.attempt(
        "check inputs", insist_unchanged, [(workspace, s) for s in shards.values()]
    ):
        if isinstance(outcome, Failure):
            faults[shard.name] = outcome.cause
    if faults:
        name, more = min(faults), f" ({len(faults) - 1:,} more shards fail too)" if len(faults) > 1 else ""
        raise PrivsieveError(f"{name}: {faults[name]}{more}. Restore the input, or run the job again")
    return shards


def _trials(blank: Trial, sample: Sample, shards: Mapping[str, Shard]) -> Iterator[Trial]:
    """Neighbours in the corpus share a trial, so that each reads few shards."""
    for number, start in enumerate(range(0, len(sample.targets), _VALUES_PER_TRIAL)):
        targets = sample.targets[start : start + _VALUES_PER_TRIAL]
        names = dict.fromkeys(target.shard for target in targets)
        yield replace(blank, number=number, targets=targets, shards=[shards[name] for name in names])
