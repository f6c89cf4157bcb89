"""Counting a shard's decisions.

What has too many keys for one process (values, domains and benchmark items) is set aside as sums under
keys of the form `kind, subject, detail`. `settle` is then given all keys of some subjects at once.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from operator import itemgetter
from typing import Any, NamedTuple

from privsieve.disclosure.tally import REPEAT_STEPS, GroupCounts, Sums, Tally, larger
from privsieve.findings import NEEDS_A_LINK, RECORD_TIERS, Category, Finding, RecordTier, record_tier
from privsieve.overlap.report import OTHER
from privsieve.records import HEADER_ROW

_KIND_COLUMNS = ("category", "type", "audience", "linked", "topic", "severity", "action", "outcome")
_kind_columns_of = itemgetter(*_KIND_COLUMNS)
COLUMNS = [*_KIND_COLUMNS, "row", "rule", "fingerprint", "language", "domain", "item_id"]

Decision = Mapping[str, Any]


class _Kind(NamedTuple):
    """What the totals need to know of a finding."""

    category: Category
    type: str
    severity: str
    tier: RecordTier
    is_released: bool


class _Profile(NamedTuple):
    """What they need to know of a record. Most records share theirs with many others."""

    is_record: bool
    """A file's header has findings too, but is no record."""
    language: str
    kinds: tuple[_Kind, ...]


def count_records(shard: str, records: Iterable[Sequence[Decision]], tally: Tally, aside: Sums) -> None:
    """`records` holds each one's decisions."""
    profiles: Counter[_Profile] = Counter()
    for decisions in records:
        if findings := [d for d in decisions if d["category"] not in ("overlap", "duplicate")]:
            kinds = tuple(map(_kind_of, map(_kind_columns_of, findings)))
            profile = _Profile(findings[0]["row"] != HEADER_ROW, findings[0]["language"] or "", kinds)
            profiles[profile] += 1
            _set_aside(findings, profile, aside)
        if len(findings) < len(decisions):
            _count_matches(decisions, tally, aside)
    for profile, times in profiles.items():
        _count_profile(shard, profile, times, tally)


def subject_of(key: str) -> str:
    return key.split("\t")[1]


def _count_profile(shard: str, profile: _Profile, times: int, tally: Tally) -> None:
    left = [kind for kind in profile.kinds if kind.is_released]
    for listed, pair in ((profile.kinds, (times, 0)), (left, (0, times))):
        for kind in listed:
            tally.findings_by_shard[shard].add(kind.type, *pair)
            tally.severities.add(kind.severity, *pair)
            tally.categories[kind.type] = kind.category
        if profile.is_record:
            for name in {kind.type for kind in listed}:
                tally.records_by_type.add(name, *pair)
            for category in {kind.category for kind in listed}:
                tally.records_by_category.add(category, *pair)
        if listed:
            tiers = tally.tiers if profile.is_record else tally.header_tiers
            tiers.add(max((kind.tier for kind in listed), key=RECORD_TIERS.index), *pair)
    tally.languages.add(profile.language, *(times * count for count in _group_counts(profile)))


@lru_cache(maxsize=256)
def _group_counts(profile: _Profile) -> GroupCounts:
    left = sum(kind.is_released for kind in profile.kinds)
    return GroupCounts(0, int(profile.is_record), int(profile.is_record and left > 0), len(profile.kinds), left)


def _set_aside(findings: Sequence[Decision], profile: _Profile, aside: Sums) -> None:
    """One record's values and domain. A value counts once, however often the record holds it."""
    values: dict[str, list[int]] = {}
    domain, beginnings = findings[0]["domain"], set()
    for finding, kind in zip(findings, profile.kinds, strict=True):
        if fingerprint := finding["fingerprint"]:
            personal = kind.category != "secret" and kind.tier != "none"
            counts = [1, int(kind.is_released), int(personal), int(personal and kind.is_released)]
            key = f"value\t{fingerprint[:20]}\t{kind.type}"
            values[key] = list(map(max, values[key], counts)) if key in values else counts
            # One person's site can hold any number of photo locations, keys and other people's names.
            if domain and kind.category == "pii" and kind.type not in NEEDS_A_LINK:
                beginnings.add(fingerprint[:3])
    for key, counts in values.items():
        aside.add(key, *counts)
    aside.add(f"domain\t{domain or OTHER}\t", *_group_counts(profile))
    # Counting the fingerprints' beginnings never overstates how many distinct values a site holds.
    for beginning in beginnings:
        aside.add(f"variety\t{domain}\t{beginning}", 1)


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


@cache
def _kind_of(columns: tuple[Any, ...]) -> _Kind:
    about = dict(zip(_KIND_COLUMNS, columns, strict=True))
    action, outcome = about.pop("action"), about.pop("outcome")
    finding = Finding(row=0, medium="record", field="", rule="", score=1, **about)
    is_released = action == "keep" and outcome != "dropped"
    return _Kind(finding.category, finding.type, finding.severity, record_tier([finding]), is_released)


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
