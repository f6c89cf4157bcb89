"""What detectors and overlap searches report, and what policies decide on."""

from collections.abc import Iterable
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

CATEGORIES: tuple[Category, ...] = get_args(Category)
RECORD_TIERS: tuple[RecordTier, ...] = get_args(RecordTier)
CONSENT_TYPES = ("OPT_OUT", "TAKEDOWN", "BLOCKED_DOMAIN", "NOT_PERMITTED")
FACE_LOOKALIKE = "FACE_LOOKALIKE"
"""A detection that --verify-faces let go. It is stored for review, and exposes nobody."""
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
    base_fingerprint: str | None = None
    """That of an address without its tag, or a phone number without its country; None if it would be the same."""


def record_tier(findings: Iterable[Finding]) -> RecordTier:
    """How far one record's findings go towards exposing a person."""
    return max(map(_tier, findings), key=RECORD_TIERS.index, default="none")


def _tier(finding: Finding) -> RecordTier:
    if finding.linked:
        return "sensitive" if finding.topic else "identified"
    if finding.category == "consent" or finding.audience == "organisation" or finding.type in NEEDS_A_LINK:
        return "none"
    return "none" if finding.type == FACE_LOOKALIKE else "identifier"


class Flag(NamedTuple):
    """What a measure says of one record, such as that it holds a benchmark item or repeats another record."""

    row: int
    category: str
    """The measure's own, and none of a finding's: `overlap` or `duplicate`."""
    type: str
    """For overlap, the benchmark."""
    rule: str
    """For overlap and duplicates, the tier."""
    score: float | None = None
    item_id: str | None = None
    item_words: int | None = None
    """A benchmark item's length; None for an image."""
    action: Literal["keep", "drop"] = "keep"
    """What the measure's own settings ask for. It holds where a policy has no rules for the category."""
