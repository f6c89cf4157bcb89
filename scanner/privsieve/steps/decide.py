"""The decide step: the `decisions` table, from a shard's findings as they are seen or as they were stored.

It stands apart from curating: the gate and `--audit-only` stop here, and a shard whose decisions did not change is not
written again.
"""

import hashlib
import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from itertools import groupby
from operator import itemgetter
from typing import Any

import orjson

from privsieve.audit import tables, takedowns
from privsieve.audit.results import Cost, ShardResult
from privsieve.core.decisions import Decision, Judgement
from privsieve.core.findings import Finding, Flag, record_tier
from privsieve.core.records import HEADER_ROW
from privsieve.core.versions import digest
from privsieve.resources import storage
from privsieve.steps.scan import ScanResult, ShardTask

STEP = "decide"
ACCEPTED = "accepted by the maintainer"
_ABOUT = ("record_id", "language", "domain")


class DecisionLog:
    """Has each record judged, writes the decisions down, and adds them up."""

    def __init__(self, task: ShardTask, sink: tables.Sink) -> None:
        self._shard, self._judge, self._sink = task.shard.name, task.sieve.judge, sink
        self._costs: dict[tuple[Any, ...], Cost] = {}
        self._accepted_rows = task.accepted_rows
        self._drops: Counter[str] = Counter()
        self._changed, self._applied = 0, hashlib.sha256()

    @classmethod
    @contextmanager
    def open(cls, task: ShardTask) -> Iterator["DecisionLog"]:
        task.workspace.forget(STEP, task.shard.name)
        with tables.sink(task.workspace, tables.DECISIONS, task.shard.name, tables.DECISIONS_SCHEMA) as sink:
            yield cls(task, sink)

    def add(
        self, row: int, about: Mapping[str, Any], found: list[Finding], listed: list[Finding], flags: list[Flag]
    ) -> Judgement:
        """Records come in the order of their rows."""
        judgement = self._judge(found, listed, flags)
        if row in self._accepted_rows:
            judgement = Judgement([Decision(decision.subject, "keep", ACCEPTED) for decision in judgement.decisions])
        outcome, keys, rows, edits = judgement.outcome, set(), [], []
        shared = tables.about_the_record(about, record_tier(found))
        for subject, action, policy_rule in judgement.decisions:
            own, item_id = tables.columns_of(subject), getattr(subject, "item_id", None)
            rows.append((self._shard, *own, *shared, item_id, action, policy_rule, outcome))
            edits += [(own, action)] if action != "keep" else []
            keys.add(key := (subject.category, subject.type, subject.rule, action, policy_rule))
            cost = self._costs.get(key) or self._costs.setdefault(key, Cost(*key))
            cost.findings += 1
            if action not in ("keep", "drop") and isinstance(subject, Finding) and subject.end is not None:
                cost.characters += subject.end - (subject.start or 0)
        self._sink.add_rows(rows)
        for key in keys:
            self._costs[key].records += 1
        if outcome == "dropped":
            self._drops[judgement.dropped_for or ""] += 1
            self._applied.update(orjson.dumps(row))
        elif outcome == "changed":
            self._changed += row != HEADER_ROW
            self._applied.update(orjson.dumps(edits))
        return judgement

    def summary(self) -> dict[str, Any]:
        costs = [asdict(cost) for cost in self._costs.values()]
        return {
            "changed": self._changed,
            "drops": self._drops,
            "costs": costs,
            "digest": self._applied.hexdigest()[:32],
        }


def decide_shard(task: ShardTask, scan: ScanResult, summary: dict[str, Any] | None = None) -> tuple[ShardResult, str]:
    """The outcome if the decisions are applied, and a digest of their edits and drops.

    `summary` is that of a log which the scan has just written.
    """
    shard, workspace = task.shard, task.workspace
    flags = sorted((flag for measure in task.measures for flag in measure.flags(shard.name)), key=itemgetter(0))
    made_from = {
        "findings": [scan.findings_identity, task.sieve.lists_identity],
        "policy": digest(task.sieve.policy.model_dump(mode="json")),
        "overlap": digest(flags),
    }
    copies = workspace.table_url(takedowns.COPY_FINDINGS, shard.name)
    if has_copies := bool(task.sieve.lists_identity) and storage.exists(copies):
        made_from["copies"] = storage.sha256(copies)
    if task.accepted_rows:
        made_from["accepted"] = digest(sorted(task.accepted_rows))
    output = workspace.table_url(tables.DECISIONS, shard.name)
    summary = workspace.once(
        STEP, shard.name, made_from, [output], lambda: summary or _from_tables(task, flags, has_copies)
    )
    dropped = sum(summary["drops"].values())
    result = ShardResult(
        shard.name,
        shard.format,
        shard.size,
        shard.source,
        images=scan.scanned.images,
        kept=scan.scanned.records - scan.unreadable - summary["changed"] - dropped,
        changed=summary["changed"],
        dropped=dropped,
        unreadable=scan.unreadable,
        left_out=scan.left_out,
        exempted=scan.exempted,
        samples=scan.samples,
        drops=dict(summary["drops"]),
        costs=[Cost(**cost) for cost in summary["costs"]],
        **scan.list_gaps,  # type: ignore[arg-type]
    )
    return result, summary["digest"]


def _from_tables(task: ShardTask, flags: list[Flag], has_copies: bool) -> dict[str, Any]:
    workspace, name = task.workspace, task.shard.name

    def stored(table: str) -> Iterator[tuple[int, str, Any]]:
        return ((entry["row"], table, entry) for entry in tables.rows_of(workspace, table, name))

    sources = [stored(tables.CONTENT_FINDINGS), ((flag.row, "flags", flag) for flag in flags)]
    sources += [stored(tables.LIST_FINDINGS)] if task.sieve.lists_identity else []
    sources += [stored(takedowns.COPY_FINDINGS)] if has_copies else []
    records = tables.RecordCursor(workspace, name)
    with DecisionLog.open(task) as log:
        for row, entries in groupby(heapq.merge(*sources, key=itemgetter(0)), itemgetter(0)):
            by_source = defaultdict(list)
            for _, source, entry in entries:
                by_source[source].append(entry)
            found, listed = by_source[tables.CONTENT_FINDINGS], by_source[tables.LIST_FINDINGS]
            listed += by_source[takedowns.COPY_FINDINGS]
            entry = (found or listed or [records.at(row)])[0]
            found, listed = (list(map(tables.finding_from, rows)) for rows in (found, listed))
            log.add(row, {column: entry[column] for column in _ABOUT}, found, listed, by_source["flags"])
    return log.summary()
