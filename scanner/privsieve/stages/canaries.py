"""Measuring recall on canaries. The sample has a fixed size, so the cost does not grow with the corpus."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random
from typing import cast

from privsieve.disclosure.canaries import SPELLERS, Canary, longest_text, plant
from privsieve.disclosure.remains import SECRETS, CanaryCounts
from privsieve.errors import UnreadableShard
from privsieve.findings import Finding
from privsieve.records import Batch, Record
from privsieve.shards import formats
from privsieve.shards.base import Shard
from privsieve.stages.probes import Scanned
from privsieve.stages.runners import BaseRunner
from privsieve.stages.setup import Setup
from privsieve.stages.workspace import Workspace, digest

STEP = "canaries"
_SAMPLE = "sample"
_PER_KIND = 60
_SHARDS = 12
_RECORDS = 600
_BYTES = 3 * 2**20


@dataclass(frozen=True)
class _Task:
    setup: Setup
    shards: list[Shard]


def begin_canaries(setup: Setup, scanned: Iterable[Scanned], runner: BaseRunner) -> Callable[[], None]:
    """Gives the call that waits for the counts and stores them, so that disclosing again needs no corpus."""
    job = setup.job
    # Shards of images come last: they are slow to read and may hold no text.
    ranked = sorted((s for s in scanned if s.records), key=lambda s: (s.images > 0, digest([job.seed, s.shard.name])))
    chosen = ranked[:_SHARDS] if job.disclosure.canaries else []
    made_from = {"shards": [s.identity for s in chosen], "rules": setup.rule_versions, "seed": job.seed}
    tasks = []
    if setup.workspace.recall(STEP, _SAMPLE, made_from) is None:
        setup.workspace.forget(STEP, _SAMPLE)
        tasks = [_Task(setup, [s.shard for s in chosen])] if chosen else []
    for task in tasks:
        runner.begin(_measure, task)

    def finish() -> None:
        for counts in runner.map("canaries", _measure, tasks):
            setup.workspace.remember(STEP, _SAMPLE, made_from, counts)

    return finish


def stored_canaries(workspace: Workspace) -> CanaryCounts | None:
    receipt = workspace.read_receipt(STEP, _SAMPLE)
    return cast(CanaryCounts, receipt["result"]) if receipt else None


def _measure(task: _Task) -> CanaryCounts:
    rules = task.setup.detectors.rules
    samples = [list(_first_records(shard, 1 / len(task.shards))) for shard in task.shards]
    records = [record for sample in samples for record in sample]
    searched = {SECRETS if category == "secret" else kind for kind, category in rules.scope.types.items()}
    kinds = [kind for kind in SPELLERS if kind in searched and records] * _PER_KIND
    canaries = list(plant(records, kinds, Random(task.setup.job.seed)))
    found = defaultdict(list)
    for finding in rules.find(Batch([canary.record for canary in canaries])):
        found[finding.row].append(finding)
    caught = Counter(canary.kind for canary in canaries if _is_covered(canary, found[canary.record.row]))
    return CanaryCounts(
        planted=dict(Counter(kinds)), caught=dict(caught), records=len(records), shards=sum(map(bool, samples))
    )


def _first_records(shard: Shard, share: float) -> Iterator[Record]:
    size = 0
    # A shard that has changed since its scan is reported by the curate step.
    with suppress(UnreadableShard, FileNotFoundError):
        for record in formats.read(shard):
            if record.row >= _RECORDS * share or size >= _BYTES * share:
                return
            if isinstance(record, Record):
                size += sum(map(len, record.texts)) + sum(len(picture.data) for picture in record.pictures)
                if longest_text(record) is not None:
                    yield replace(record, pictures=())


def _is_covered(canary: Canary, findings: list[Finding]) -> bool:
    """A value that is found only in part would be released in part."""
    text = canary.record.texts[canary.part]
    spans = [range(finding.start or 0, finding.end or 0) for finding in findings if finding.part == canary.part]
    return all(any(i in span for span in spans) for i in range(canary.start, canary.end) if text[i].isalnum())
