"""From a shard's stored decisions to violations that a maintainer can find."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any

from privsieve.audit import identity, tables
from privsieve.audit.workspace import Workspace
from privsieve.core.records import HEADER_ROW, Record
from privsieve.core.shards import Shard
from privsieve.detect import safe_names
from privsieve.formats import registry
from privsieve.formats.samples.named_images import is_image
from privsieve.gate import baseline
from privsieve.gate.repository import PAPERWORK
from privsieve.gate.verdict import Violation
from privsieve.sieve.sieve import Sieve
from privsieve.steps import decide

STEP = "locate"
_KEYED_PREFIX = re.compile(r"(?<![^/])[0-9a-f]{8}-(?=[^/]*$)")
_COLUMNS = ["row", "record_id", "field", "category", "type", "rule", "severity", "action", "item_id"]
_COLUMNS += ["medium", "part", "start", "end", "fingerprint"]

Decision = dict[str, Any]
_Notes = dict[int, dict[str, Any]]
"""By a decision's position in its table, what only the shard itself can tell."""


@dataclass(frozen=True)
class LocateTask:
    shard: Shard
    sieve: Sieve
    workspace: Workspace
    renamed: bool
    with_marks: bool
    removal_contact: str | None
    rows_are_lines: bool


def violations_of(task: LocateTask) -> list[Violation]:
    """The shard is read again only for marks and line numbers, and only if its decisions have changed."""
    shard, workspace = task.shard, task.workspace
    decided_from = (workspace.read_receipt(decide.STEP, shard.name) or {}).get("made_from")

    def locate() -> dict[str, Any]:
        notes = _notes(task)
        identity.ensure_unchanged(shard)
        return {"notes": list(notes.items())}

    made_from = {"decisions": decided_from, "marks": task.with_marks and baseline.Baseline().version}
    stored = workspace.once(STEP, shard.name, made_from, (), locate)
    return list(_violations(task, dict(stored["notes"])))


def _violations(task: LocateTask, notes: _Notes) -> Iterator[Violation]:
    shard, name = task.shard, shown_name(task.shard.name, task.renamed)
    contact = task.removal_contact if shard.name in PAPERWORK else None
    stated = {finding.fingerprint for finding in task.sieve.find(contact)} - {None} if contact else ()
    is_loose = registry.format_named(shard.format).loads_as == "images"
    for decision in _decisions(task):
        if decision["action"] == "keep":
            continue
        is_loose_image = is_loose and is_image(decision["record_id"])
        place: dict[str, Any] = {"file": decision["record_id"] if is_loose_image else name}
        yield Violation(
            shard=name,
            row=None if decision["row"] == HEADER_ROW else decision["row"],
            severity=decision["severity"] or "medium",
            standing="accepted" if decision["fingerprint"] in stated else "failing",
            **{column: decision[column] for column in ("field", "category", "type", "rule", "action", "item_id")},
            **place | notes.get(decision["position"], {}),
        )


def shown_name(name: str, renamed: bool) -> str:
    """A renamed shard's name without the part that depends on the key."""
    return _KEYED_PREFIX.sub("", name) if renamed else name


def name_violation(shard: Shard) -> Violation:
    """For a shard whose own name holds a finding."""
    name = shown_name(shard.name, renamed=True)
    url = shard.files[0].url
    mark = baseline.mark_of(name, "/".join(url.split("/")[-1 - name.count("/") :])).mark  # folders can hold it too
    old_mark = baseline.mark_of(name, os.path.basename(url)).old_mark
    about: dict[str, Any] = {"category": "pii", "type": "FILE_NAME", "rule": "file-name", "action": "rename"}
    return Violation(shard=name, file=name, severity="medium", mark=mark, old_mark=old_mark, **about)


def _decisions(task: LocateTask) -> Iterator[Decision]:
    rows = tables.rows_of(task.workspace, tables.DECISIONS, task.shard.name, _COLUMNS)
    return (row | {"position": position} for position, row in enumerate(rows))


def _notes(task: LocateTask) -> _Notes:
    grouped = ((row, list(group)) for row, group in groupby(_decisions(task), itemgetter("row")))
    wanted = {row: group for row, group in grouped if any(decision["action"] != "keep" for decision in group)}
    format = registry.format_named(task.shard.format)
    notes: _Notes = defaultdict(dict)
    lines = ((row, row + 1) for row in wanted) if task.rows_are_lines else enumerate(format.line_numbers(task.shard))
    for row, line in lines:
        for decision in wanted.get(row, ()):
            notes[decision["position"]]["line"] = line
    for record in registry.records(task.shard, with_header=True) if task.with_marks or format.origin else ():
        if isinstance(record, Record) and (decisions := wanted.get(record.row)):
            if format.origin:
                _note_lines(task.sieve, record, format.origin(record), decisions, notes)
            if task.with_marks:
                marks = baseline.marks(record, decisions, by_line=format.origin is not None)
                for decision, mark in zip(decisions, marks, strict=True):
                    notes[decision["position"]] |= mark._asdict()
    return notes


def _note_lines(
    sieve: Sieve, record: Record, origin: tuple[str, int], decisions: list[Decision], notes: _Notes
) -> None:
    name, first_line = origin
    (safe_name,) = safe_names.safe_paths(sieve.detectors, [name])
    for decision in decisions:
        notes[decision["position"]]["file"] = safe_name
        if decision["field"] == "text" and decision["start"] is not None:
            before = record.texts[decision["part"]].count("\n", 0, decision["start"])
            notes[decision["position"]]["line"] = first_line + before
