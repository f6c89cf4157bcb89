"""Counting a shard's decisions.

What has too many keys for one process (values, domains and benchmark items) is set aside as sums under
keys of the form `kind, subject, detail`. `settle` is then given all keys of some subjects at once.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from operator import itemgetter
from typing import Any

from privsieve.disclosure.tally import REPEAT_STEPS, GroupCounts, Sums, Tally, larger
from privsieve.findings import NEEDS_A_LINK, RECORD_TIERS, Finding, RecordTier, record_tier
from privsieve.overlap.report import OTHER
from privsieve.records import HEADER_ROW

_TIER_COLUMNS = ("category", "type", "audience", "linked", "topic")
_tier_columns_of = itemgetter(*_TIER_COLUMNS)
COLUMNS = [
    *_TIER_COLUMNS,
    "row",
    "rule",
    "severity",
    "fingerprint",
    "language",
    "domain",
    "item_id",
    "action",
    "outcome",
]

Decision = Mapping[str, Any]


def count_record(shard: str, decisions: Sequence[Decision], tally: Tally, aside: Sums) -> None:
    if findings := [d for d in decisions if d["category"] not in ("overlap", "duplicate")]:
        _count_findings(shard, findings, tally, aside)
    if len(findings) < len(decisions):
        _count_matches(decisions, tally, aside)


def subject_of(key: str) -> str:
    return key.split("\t")[1]


def _count_findings(shard: str, findings: Sequence[Decision], tally: Tally, aside: Sums) -> None:
    """One record's findings. A file's header has findings too, but is no record."""
    first = findings[0]
    is_record = first["row"] != HEADER_ROW
    left = [f for f in findings if f["action"] == "keep" and f["outcome"] != "dropped"]
    for after, listed in enumerate((findings, left) if left else (findings,)):
        pair = (1 - after, after)
        for finding in listed:
            tally.findings_by_shard[shard].add(finding["type"], *pair)
            tally.severities.add(finding["severity"], *pair)
            tally.categories[finding["type"]] = finding["category"]
        values = {(f["fingerprint"], f["type"]): False for f in listed if f["fingerprint"]}
        values |= {(f["fingerprint"], f["type"]): True for f in listed if f["fingerprint"] and _is_personal(f)}
        for (fingerprint, kind), personal in values.items():
            aside.add(f"value\t{fingerprint[:20]}\t{kind}", *pair, *(pair if personal else (0, 0)))
        if is_record:
            for kind in {finding["type"] for finding in listed}:
                tally.records_by_type.add(kind, *pair)
            for category in {finding["category"] for finding in listed}:
                tally.records_by_category.add(category, *pair)
        tiers = tally.tiers if is_record else tally.header_tiers
        tiers.add(max(map(_tier_of, listed), key=RECORD_TIERS.index), *pair)
    counts = GroupCounts(0, int(is_record), int(is_record and bool(left)), len(findings), len(left))
    tally.languages.add(first["language"] or "", *counts)
    aside.add(f"domain\t{first['domain'] or OTHER}\t", *counts)
    if first["domain"]:
        # Counting the fingerprints' beginnings never overstates how many distinct values a site holds.
        for beginning in {f["fingerprint"][:3] for f in findings if f["fingerprint"] and _has_few_per_person(f)}:
            aside.add(f"variety\t{first['domain']}\t{beginning}", 1)


def _count_matches(decisions: Sequence[Decision], tally: Tally, aside: Sums) -> None:
    released = decisions[0]["outcome"] != "dropped"
    matches = [decision for decision in decisions if decision["category"] == "overlap"]
    for benchmark in {match["type"] for match in matches}:
        tally.matched_records.add(benchmark, 1, released)
    for match in matches:
        if released and match["rule"] != "semantic":
            aside.add(f"item\t{match['item_id']}\t{match['type']}", 1)
    if any(decision["category"] == "duplicate" for decision in decisions):
        tally.records_by_category.add("duplicate", 1, released)


def _tier_of(finding: Decision) -> RecordTier:
    return _tier(*_tier_columns_of(finding))


@cache
def _tier(category: Any, kind: str, audience: Any, linked: bool, topic: str | None) -> RecordTier:
    about: dict[str, Any] = {"category": category, "type": kind, "audience": audience, "linked": linked, "topic": topic}
    return record_tier([Finding(row=0, medium="record", field="", rule="", score=1, **about)])


def _is_personal(finding: Decision) -> bool:
    return finding["category"] != "secret" and _tier_of(finding) != "none"


def _has_few_per_person(finding: Decision) -> bool:
    """One person's site can hold any number of photo locations, keys and other people's names."""
    return finding["category"] == "pii" and finding["type"] not in NEEDS_A_LINK


def settle(sums: Sums, smallest_group: int) -> Tally:
    variety = Counter(subject_of(key) for key in sums if key.startswith("variety\t"))
    tally = Tally()
    for key, counts in sums.items():
        kind, subject, detail = key.split("\t")
        if kind == "value":
            _count_value(detail, counts, tally)
        elif kind == "item":
            tally.items_after[detail] += 1
        elif kind == "domain":
            # One person's site has many pages but few distinct identifiers.
            if shared := min(GroupCounts(*counts).flagged, variety[subject]) >= smallest_group:
                tally.shared_sites.add(subject)
            tally.domains.add(subject if shared else OTHER, *counts)
    tally.fold_lesser_domains()
    return tally


def _count_value(kind: str, counts: list[int], tally: Tally) -> None:
    before, after, personal_before, personal_after = counts
    tally.distinct_values.add(kind, 1, after > 0)
    tally.most_repeated[kind] = larger(tally.most_repeated.get(kind, (0, 0)), (before, after))
    tally.most_personal = larger(tally.most_personal, (personal_before, personal_after))
    for records, pair in ((before, (1, 0)), (after, (0, 1))):
        if records:
            tally.repeats.add(str(REPEAT_STEPS[bisect_right(REPEAT_STEPS, records) - 1]), *pair)
