"""Fixing a repository in place: curate what fails, put it where it was, and merge the card."""

import filecmp
import os
import shutil
import tempfile
import time
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

import platformdirs

from privsieve.accounting.shuffling import count_run
from privsieve.audit import identity
from privsieve.audit.manifest import OutputFile
from privsieve.audit.results import ShardResult
from privsieve.core.errors import UsageError
from privsieve.core.records import HEADER_ROW
from privsieve.core.shards import InputFile, Shard
from privsieve.detect.safe_names import safe_paths
from privsieve.disclosure.card import merge_section, read_card, render_section, write_card
from privsieve.execution.runners import InlineRunner
from privsieve.gate.baseline import Baseline
from privsieve.gate.check import Inspection
from privsieve.gate.repository import CARD, Repository, is_data
from privsieve.gate.split_sizes import with_true_sizes
from privsieve.gate.verdict import Verdict, Violation
from privsieve.gate.violations import shown_name
from privsieve.measures.people.measure import People
from privsieve.policy.model import DuplicateRule, FindingRule, MatchRule
from privsieve.resources import storage
from privsieve.steps.canaries import start_canaries
from privsieve.steps.curate import curate_shard
from privsieve.steps.decide import ACCEPTED
from privsieve.steps.disclose import disclosure_of
from privsieve.steps.scan import ScanResult, ShardTask


@dataclass(frozen=True)
class Fixed:
    written: list[str]
    removed: list[str]
    """Files that were dropped, or now have another name."""
    originals: Path | None
    card_merged: bool
    accepted_removed: int
    """Accepted findings that shared a record with failing ones, and went with them."""


def fix(inspection: Inspection, repository: Repository, card: bool) -> Fixed:
    """Rewrite each shard that fails. The inspection must be complete, as curation drops what it cannot read."""
    plan, base, verdict = inspection.plan, inspection.base, inspection.verdict
    if not all(map(storage.is_local, plan.job.inputs)):
        raise UsageError("--fix rewrites local files only; use `privsieve run` for a URL")
    card_file = repository.root / CARD
    card = card and base == repository.root and (repository.is_marked or card_file.exists())
    if card:
        merge_section(read_card(card_file), "")  # a card that cannot be merged stops this before anything changes
        data = [scan.scanned for scan in inspection.scans if is_data(scan.scanned.shard.name)]
        finish_canaries = start_canaries(plan, data, InlineRunner())
        finish_canaries()
    failing = {violation.shard for violation in verdict.failing}
    spared = _rows_that_pass(verdict)
    drafts = Path(plan.workspace.release, "shards")
    results, rewritten = [], []
    try:
        for scan in inspection.scans:
            shard = scan.scanned.shard
            task = ShardTask(shard, plan.sieve_for(shard), plan.workspace, plan.measures, writes=False)
            if (name := shown_name(shard.name, shard.name in plan.renamed)) in failing:
                rewritten.append((shard, _curated(replace(task, accepted_rows=frozenset(spared[name])), scan)))
                results.append(rewritten[-1][1])
            elif card:
                results.append(_as_it_is(task, scan, base))
        written, removed, originals = _put_in_place(rewritten, drafts, base)
    finally:
        storage.remove(plan.workspace.release)
    merged = card and _merge_card(card_file, inspection, [r for r in results if is_data(r.name)])
    accepted = (one for one in verdict.violations if one.standing == "accepted" and one.shard in failing)
    lost = [one for one in accepted if one.type == "FILE_NAME" or _row_of(one) not in spared[one.shard]]
    if lost and (baseline_file := repository.root / plan.job.gate.baseline).exists():
        Baseline.load(baseline_file).without(lost).save(baseline_file)
    return Fixed(written, safe_paths(plan.sieve.detectors, removed), originals, merged, len(lost))


def _rows_that_pass(verdict: Verdict) -> dict[str, set[int]]:
    """By shard, those whose violations are all accepted or within a budget."""
    rows = defaultdict(set)
    in_records = [violation for violation in verdict.violations if violation.type != "FILE_NAME"]
    for violation in in_records:
        rows[violation.shard].add(_row_of(violation))
    for violation in (violation for violation in in_records if violation.standing == "failing"):
        rows[violation.shard].discard(_row_of(violation))
    return rows


def _row_of(violation: Violation) -> int:
    return HEADER_ROW if violation.row is None else violation.row


def _curated(task: ShardTask, scan: ScanResult) -> ShardResult:
    result = curate_shard(replace(task, writes=True), scan).result
    result.files = [replace(file, path=file.path.removeprefix("shards/")) for file in result.files]
    return result


def _as_it_is(task: ShardTask, scan: ScanResult, base: Path) -> ShardResult:
    """The true account of a shard that stays: whatever was found in it is kept."""
    result = curate_shard(task, scan).result
    if any(cost.action != "keep" for cost in result.costs):
        keep_all = {
            "findings": (FindingRule(name=ACCEPTED, action="keep"),),
            "overlap": (MatchRule(name=ACCEPTED, action="keep"),),
            "duplicates": (DuplicateRule(name=ACCEPTED, action="keep"),),
        }
        lenient = task.sieve.with_policy(task.sieve.policy.model_copy(update=keep_all))
        uncapped = [measure for measure in task.measures if not isinstance(measure, People)]  # no policy lifts a cap
        result = curate_shard(replace(task, sieve=lenient, measures=uncapped), scan).result
    for file in scan.scanned.shard.files:
        sha256 = storage.sha256(file.url)
        result.files.append(OutputFile(Path(file.url).relative_to(base).as_posix(), file.size, sha256))
    return result


def _put_in_place(
    rewritten: list[tuple[Shard, ShardResult]], drafts: Path, base: Path
) -> tuple[list[str], list[str], Path | None]:
    """Every original is copied to safety before the first is replaced."""
    inputs = {Path(file.url): file for shard, _ in rewritten for file in shard.files}
    outputs = {base / file.path: file.path for _, result in rewritten for file in result.files}
    if taken := [name for path, name in outputs.items() if path not in inputs and os.path.lexists(path)]:
        raise UsageError(f"a fixed file would take the name of {taken[0]}; move that away first")
    for shard, _ in rewritten:
        identity.ensure_unchanged(shard)
    same = {path for path in outputs.keys() & inputs.keys() if filecmp.cmp(path, drafts / outputs[path], shallow=False)}
    changing = {path: file for path, file in inputs.items() if path not in same}
    links = _links_to_fixed(changing, outputs, base)
    originals = _keep_safe(list(changing.values()), base)
    for path in outputs.keys() - same - links:
        with storage.create(str(path)) as sink, open(drafts / outputs[path], "rb") as source:
            shutil.copyfileobj(source, sink)
        if originals and path in inputs:
            shutil.copymode(originals / path.relative_to(base), path)
    removed = inputs.keys() - outputs.keys()
    for path in removed:
        path.unlink(missing_ok=True)  # a linked folder gives one file two names
    written = sorted(outputs[path] for path in outputs.keys() - same)
    return written, sorted(path.relative_to(base).as_posix() for path in removed), originals


def _links_to_fixed(changing: Collection[Path], outputs: Collection[Path], base: Path) -> set[Path]:
    """The links that stay as they are, because their targets are fixed. Any other target would keep its findings."""
    real_base = base.resolve()
    links = {path for path in changing if path.resolve() != real_base / path.relative_to(base)}
    fixed = {path.resolve(): path in outputs for path in changing if path not in links}
    for link in sorted(links):
        if fixed.get(link.resolve()) != (link in outputs):
            raise UsageError(
                f"{link.relative_to(base)} is reached through a link, and the file it leads to would not be fixed. "
                "Nothing was changed. Check that file too or fix it where it lies, or put a copy in the link's place"
            )
    return links


def _keep_safe(files: list[InputFile], base: Path) -> Path | None:
    """Outside the repository, where no commit or upload can take them along."""
    if not files:
        return None
    home = platformdirs.user_data_path("privsieve") / "originals"
    home.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix=f"{base.name}-{time.strftime('%Y%m%d-%H%M%S')}-", dir=home))
    for file in files:
        copy = folder / Path(file.url).relative_to(base)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(file.url, copy)
    return folder


def _merge_card(card_file: Path, inspection: Inspection, shards: list[ShardResult]) -> bool:
    job = inspection.plan.job.model_copy(update={"audit_only": False})
    result = inspection.result.model_copy(update={"job": job, "shards": shards})
    result.not_checked = [
        *result.not_checked,
        "Only the shards listed below were scanned, and not their earlier versions in the history.",
    ]
    workspace = inspection.plan.workspace
    disclosure = disclosure_of(result, workspace, count_run(result, workspace, InlineRunner()))
    card = read_card(card_file)
    # The section already describes these very files, and also tells what was removed from them.
    if not shards or (disclosure.release_sha256 and disclosure.release_sha256 in card):
        return False
    card = with_true_sizes(card, disclosure.shards, card_file.parent)
    write_card(card_file, merge_section(card, render_section(disclosure)))
    return True
