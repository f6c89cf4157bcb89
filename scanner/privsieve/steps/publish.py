"""The output folders as a whole: claiming them, clearing what is stale, and writing the manifest last."""

import hashlib
import json
import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from privsieve.accounting.results import RESULT_FILE, RunResult
from privsieve.accounting.totals import Totals
from privsieve.audit import identity, manifest, tables, takedowns
from privsieve.audit.manifest import Manifest, OutputFile
from privsieve.audit.workspace import SCRATCH, Workspace
from privsieve.core.errors import UsageError
from privsieve.core.signatures import unsigned
from privsieve.resources import storage
from privsieve.steps import curate, decide, disclose, journal, ownership, scan
from privsieve.steps.earlier import chain_of, refuse_taken_version
from privsieve.steps.journal import Journal

AUDIT_VERSION = 1
_AUDIT_MARK = "audit.json"
_PER_SHARD_TABLES = (tables.CONTENT_FINDINGS, tables.LIST_FINDINGS, tables.RECORDS, tables.SIZES, tables.DECISIONS)
_PER_SHARD_STEPS = (identity.STEP, scan.STEP, scan.SCREEN_STEP, tables.SIZES, decide.STEP, curate.STEP)


def claim(workspace: Workspace) -> None:
    """Mark the folders as a job's own. It deletes stale files there, so it refuses folders that hold anyone else's."""
    if not any(map(storage.exists, (f"{workspace.out}/{journal.NAME}", f"{workspace.release}/disclosure.json"))):
        _refuse_filled(workspace.release)
    if not storage.exists(f"{workspace.audit}/{_AUDIT_MARK}"):
        _refuse_filled(workspace.audit)
    check_audit_version(workspace)
    if storage.is_local(workspace.audit):
        os.makedirs(workspace.audit, mode=0o700, exist_ok=True)
        os.chmod(workspace.audit, 0o700)
    for name, content in ((_AUDIT_MARK, json.dumps({"version": AUDIT_VERSION})), (".gitignore", "*")):
        with workspace.create(name) as sink:
            sink.write(f"{content}\n".encode())
    clear_scratch(workspace)


def _refuse_filled(folder: str) -> None:
    if others := [name for name in storage.names_below(folder) if not name.startswith((SCRATCH, journal.NAME))]:
        raise ownership.refusal(folder, others)


def check_audit_version(workspace: Workspace) -> None:
    with suppress(FileNotFoundError, NotADirectoryError):
        if json.loads(storage.read_bytes(f"{workspace.audit}/{_AUDIT_MARK}"))["version"] > AUDIT_VERSION:
            raise UsageError(f"{workspace.audit} was written by a later privsieve; upgrade to use it")


def clear_scratch(workspace: Workspace) -> None:
    for folder in (workspace.out, workspace.audit):
        if storage.is_local(folder):
            for draft in Path(folder, SCRATCH).glob("privsieve-*"):
                draft.unlink(missing_ok=True)
            with suppress(OSError):
                Path(folder, SCRATCH).rmdir()


def withdraw(workspace: Workspace) -> None:
    """From here until `publish`, the release does not verify and nothing describes it."""
    for name in ownership.DOCUMENTS:
        storage.remove(f"{workspace.release}/{name}")
    for name in (RESULT_FILE, "review.html"):
        storage.remove(f"{workspace.audit}/{name}")


def prune_audit(workspace: Workspace, shards: Collection[str]) -> None:
    """Forget shards that are gone, or can no longer be read."""
    for table in _PER_SHARD_TABLES:
        workspace.prune(table, shards)
    for step in _PER_SHARD_STEPS:
        workspace.prune_receipts(step, shards)


def prune_release(workspace: Workspace, result: RunResult) -> list[str]:
    """Delete the files that privsieve wrote earlier and this job did not. Returns their paths in the release."""
    wanted = {file.path for shard in result.shards for file in shard.files}
    left_over = [path for path in ownership.shard_files_in(workspace) if path not in wanted]
    stale = sorted(ownership.own_files(workspace, Journal.load(workspace), left_over))
    for path in stale:
        storage.remove(f"{workspace.release}/{path}")
    if storage.is_local(workspace.release):
        for folder, _, _ in os.walk(f"{workspace.release}/shards", topdown=False):
            with suppress(OSError):  # an empty folder's name still tells what was there
                os.rmdir(folder)
        if not result.job.audit_only:
            os.makedirs(f"{workspace.release}/shards", exist_ok=True)
    return stale


def publish(result: RunResult, workspace: Workspace, totals: Totals) -> None:
    """Store the result, then write the disclosure, then the manifest that binds everything."""
    edition = result.stated_edition
    history = edition.history if edition else []
    refuse_taken_version(result.job, history)
    known = Journal.load(workspace)
    replaced = ownership.insist_on_own(workspace, known, ownership.documents_in(workspace))
    with workspace.create(RESULT_FILE) as sink:
        sink.write(_without_signatures(result).encode())
    documents = disclose.documents(result, workspace, totals)
    files = [file for shard in result.shards for file in shard.files]
    files += [
        OutputFile(name, len(content), hashlib.sha256(content).hexdigest()) for name, content in documents.items()
    ]
    stated = json.loads(documents["disclosure.json"])
    listing = Manifest(
        tool_version=result.tool_version,
        dataset_version=edition.version if edition else None,
        date=edition.date if edition else None,
        release_sha256=stated["release_sha256"],
        previous_release_sha256=history[0].release_sha256 if history else None,
        history=history,
        complete=result.complete,
        missing=[str(problem) for problem in result.problems],
        records={outcome: result.count(outcome) for outcome in ("kept", "changed", "dropped", "unreadable")},
        files=sorted(files, key=lambda file: file.path),
    )
    documents[manifest.NAME] = listing.model_dump_json(indent=1).encode() + b"\n"
    if result.complete and not result.job.audit_only:
        known.releases = chain_of(stated, documents[manifest.NAME])
    entries = takedowns.stored_entries(workspace)
    known.matched = {one["fingerprint"]: takedowns.times_matched(one) for one in entries}
    # Noted first, so that after a kill the next job knows both the old documents and the new for its own.
    known.written = [*replaced.items(), *((file.path, file.sha256) for file in files)]
    known.save(workspace)
    with workspace.release_staging() as staging:
        for name, content in documents.items():
            with staging.create(f"{workspace.release}/{name}") as sink:
                sink.write(content)
    clear_scratch(workspace)


def load_result(
    out: str | os.PathLike[str], audit_dir: str | os.PathLike[str] | None = None
) -> tuple[RunResult, Workspace]:
    workspace = Workspace.at(out, audit_dir)
    check_audit_version(workspace)
    try:
        return RunResult.model_validate_json(storage.read_bytes(f"{workspace.audit}/{RESULT_FILE}")), workspace
    except (FileNotFoundError, NotADirectoryError):
        raise UsageError(
            f"no job has finished in {workspace.out}; if its audit is elsewhere, pass --audit-dir"
        ) from None
    except ValidationError:
        raise UsageError(f"{workspace.audit}/{RESULT_FILE} is damaged; run the job again") from None


def _without_signatures(result: RunResult) -> str:
    """What the publisher states, such as a link to a removal form, keeps its query."""
    stored = json.loads(unsigned(result.model_dump_json(by_alias=True)))
    stored["job"]["disclosure"] = result.job.disclosure.model_dump(mode="json", by_alias=True)
    return json.dumps(stored)
