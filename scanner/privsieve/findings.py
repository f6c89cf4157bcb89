"""What detectors and overlap searches report, and what policies decide on."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from dataclasses import field as dataclass_field
from typing import Literal, NamedTuple, get_args

Category = Literal["pii", "secret", "face", "metadata", "consent"]
Audience = Literal["person", "organisation", "unknown"]
Severity = Literal["low", "medium", "high", "critical"]
Medium = Literal["text", "image", "record"]
RecordTier = Literal["none", "identifier", "identified", "sensitive"]
MatchTier = Literal["exact", "contained", "near", "semantic"]
Box = tuple[int, int, int, int]

RECORD_TIERS: tuple[RecordTier, ...] = get_args(RecordTier)
CONSENT_TYPES = ("OPT_OUT", "TAKEDOWN", "BLOCKED_DOMAIN", "NOT_PERMITTED")
NEEDS_A_LINK = frozenset({"PERSON", "STREET_ADDRESS", "DATE_OF_BIRTH"})
"""Types that identify nobody until they are tied to another detail."""


@dataclass(slots=True, kw_only=True)  # a frozen one takes five times as long to make
class Finding:
    """One thing found in one record."""

    row: int
    medium: Medium
    part: int = 0
    """A position in the record's `texts` or `pictures`, as `medium` says."""
    field: str = dataclass_field(repr=False)
    category: Category
    type: str
    rule: str
    score: float
    audience: Audience = "unknown"
    severity: Severity = "medium"
    linked: bool = False
    """The finding is a name tied to other details of that person, or one of those details."""
    topic: str | None = None
    """The sensitive context around a linked finding, such as `health`."""
    start: int | None = None
    end: int | None = None
    """Code points in the original string."""
    box: Box | None = None
    """x, y, width and height in the upright image."""
    frame: int = 0
    value: str | None = dataclass_field(default=None, repr=False, compare=False)
    """The value in canonical form, so that spellings share a fingerprint. It is never stored."""
    fingerprint: str | None = None


def record_tier(findings: Iterable[Finding]) -> RecordTier:
    """How far one record's findings go towards exposing a person."""
    return max((_tier(finding) for finding in findings), key=RECORD_TIERS.index, default="none")


def _tier(finding: Finding) -> RecordTier:
    if finding.linked:
        return "sensitive" if finding.topic else "identified"
    if finding.category == "consent" or finding.audience == "organisation" or finding.type in NEEDS_A_LINK:
        return "none"
    return "identifier"


class Match(NamedTuple):
    """A benchmark item found in a record."""

    row: int
    benchmark: str
    item_id: str
    tier: MatchTier
    score: float
    item_words: int | None
    """The item's length; None for an image."""


class Duplicate(NamedTuple):
    """A record that repeats an earlier one, which is the one to keep."""

    row: int
    tier: Literal["exact", "near"]


class Scope(NamedTuple):
    """What a detector looks for, and with what."""

    versions: Mapping[str, str]
    """Rule packs, models and settings by name. A change here makes stored findings stale."""
    types: Mapping[str, Category]
    not_checked: tuple[str, ...] = ()
    """Sentences for the disclosure, on what this detector leaves out."""
