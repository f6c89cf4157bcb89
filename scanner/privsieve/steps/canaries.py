"""Measuring recall on canaries. The sample has a fixed size, so the cost does not grow with the corpus."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random
from typing import cast

from privsieve.accounting.canaries import SPELLERS, Canary, carrier_of, longest_text, plant
from privsieve.accounting.canary_places import HARDER, PROSE
from privsieve.accounting.misses import SECRETS, CanaryCounts
from privsieve.audit.workspace import Workspace
from privsieve.core.batch import Batch
from privsieve.core.errors import UnreadableShard
from privsieve.core.findings import Finding
from privsieve.core.records import Record
from privsieve.core.shards import Shard
from privsieve.core.versions import digest
from privsieve.detect.registry import findings_of
from privsieve.execution.runners import Runner
from privsieve.formats import registry
from privsieve.measures.protocol import Scanned
from privsieve.sieve.sieve import Sieve
from privsieve.steps.plan import Plan

STEP = "canaries"
_SAMPLE = "sample"
_SURROUNDINGS = [PROSE] * 24 + [*HARDER] * 6
"""Of each kind's canaries."""
_SHARDS = 12
_RECORDS = 300
_BYTES = 3 * 2**20


@dataclass(frozen=True)
class _Task:
    sieve: Sieve
    shards: list[Shard]
    seed: int


def start_canaries(plan: Plan, scanned: Iterable[Scanned], runner: Runner) -> Callable[[], None]:
    """Gives what waits for the counts and stores them, so that disclosing again needs no corpus."""
    job, workspace = plan.job, plan.workspace
    # Shards of images come last: they are slow to read and may hold no text.
    ranked = sorted((s for s in scanned if s.records), key=lambda s: (s.images > 0, digest([job.seed, s.shard.name])))
    chosen = ranked[:_SHARDS] if job.disclosure.canaries else []
    made_from = {"shards": [s.identity for s in chosen], "rules": plan.sieve.versions, "seed": job.seed}
    tasks = []
    if workspace.recall(STEP, _SAMPLE, made_from) is None:
        workspace.forget(STEP, _SAMPLE)
        tasks = [_Task(plan.sieve, [s.shard for s in chosen], job.seed)] if chosen else []
    measured = runner.map("canaries", _measure, tasks)

    def finish() -> None:
        for counts in measured:
            workspace.remember(STEP, _SAMPLE, made_from, counts)

    return finish


def stored_canaries(workspace: Workspace) -> CanaryCounts | None:
    receipt = workspace.read_receipt(STEP, _SAMPLE)
    return cast(CanaryCounts, receipt["result"]) if receipt else None


def _measure(task: _Task) -> CanaryCounts:
    rules = task.sieve.detectors.rules
    samples = [list(_first_records(shard, 1 / len(task.shards))) for shard in task.shards]
    records = [record for sample in samples for record in sample]
    searched = {SECRETS if category == "secret" else kind for kind, category in rules.types.items()}
    wanted = [(kind, place) for kind in SPELLERS if kind in searched and records for place in _SURROUNDINGS]
    canaries = list(plant(records, wanted, Random(task.seed)))
    found = defaultdict(list)
    for finding in findings_of(rules, Batch.of_records([canary.record for canary in canaries])):
        found[finding.row].append(finding)
    caught = [canary for canary in canaries if _is_covered(canary, found[canary.record.row])]
    caught_in = Counter(canary.surroundings for canary in caught)
    return CanaryCounts(
        planted=dict(Counter(kind for kind, _ in wanted)),
        caught=dict(Counter(canary.kind for canary in caught)),
        records=len(records),
        shards=sum(map(bool, samples)),
        by_surroundings={place: [count, caught_in[place]] for place, count in Counter(p for _, p in wanted).items()},
    )


def _first_records(shard: Shard, share: float) -> Iterator[Record]:
    size = 0
    # A shard that has changed since its scan is reported by the curate step.
    with suppress(UnreadableShard, FileNotFoundError):
        for record in registry.records(replace(shard, is_skimmed=True)):
            if record.row >= _RECORDS * share or size >= _BYTES * share:
                return
            if isinstance(record, Record):
                size += sum(map(len, record.texts)) + sum(len(picture.data) for picture in record.pictures)
                if longest_text(record) is not None:
                    yield carrier_of(record)


def _is_covered(canary: Canary, findings: list[Finding]) -> bool:
    """A value that is found only in part would be released in part."""
    text = canary.record.texts[canary.part]
    spans = [range(finding.start or 0, finding.end or 0) for finding in findings if finding.part == canary.part]
    return not any(text[i].isalnum() for i in set().union(*canary.spans).difference(*spans))
