"""The YAML format of rule packs, context words and allow-lists."""

from typing import Literal, Self

from pydantic import Field, model_validator

from privsieve.core.findings import Audience, Severity
from privsieve.core.settings import Profile, Settings

DIGITS = "digits"
"""The name of the trigger that rules for numbers share: a run of seven or more digits in any script."""
CUES = "cues"
"""The name of the trigger that fires at each of a rule's cue words."""


class Rule(Settings):
    """One kind of value. docs/rules.md explains each key."""

    id: str = Field(pattern=r"^[a-z0-9][a-z0-9._-]*$")
    type: str = Field(pattern=r"^[A-Z][A-Z0-9_]*$")
    category: Literal["pii", "secret"] = "pii"
    description: str = ""
    pattern: str = Field(min_length=1)
    trigger: str | None = None
    long_word: bool = False
    reach: int = Field(default=300, ge=8, le=100_000)
    boundary: Literal["word", "digit", "none"] = "word"
    check: str | None = None
    cues: tuple[str, ...] = ()
    alone: str | None = None
    against: tuple[str, ...] = ()
    fields: str | None = None
    profile: Profile = "fast"
    score: float = Field(default=0.9, gt=0, le=1)
    severity: Severity = "medium"
    audience: Audience = "unknown"
    examples: tuple[str, ...] = Field(min_length=1)
    near_misses: tuple[str, ...] = ()

    @classmethod
    def built_in(cls, id: str, type: str, description: str, profile: Profile, score: float) -> "Rule":
        """The rule that findings of a model or of Presidio are reported under. It has no pattern."""
        severity: Severity = "low" if type == "PERSON" else "medium"
        return cls.model_construct(
            id=id,
            type=type,
            description=description,
            profile=profile,
            score=score,
            severity=severity,
            pattern="",
            examples=(),
        )

    @property
    def shape(self) -> str | None:
        """What the rule can find with no cue word near."""
        return self.alone if self.cues else self.pattern

    @property
    def reads_runs(self) -> bool:
        """The shipped rule for phones. Its check is given each whole run of digits, and weighs the cue words itself."""
        return self.id == "phone"


class Allowance(Settings):
    """Values that are never findings."""

    reason: str = "allowed"
    types: tuple[str, ...] = ()
    values: tuple[str, ...] = ()
    domains: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _allows_something(self) -> Self:
        if not (self.values or self.domains or self.patterns):
            raise ValueError("give values, domains or patterns")
        return self


class Pack(Settings):
    version: Literal[1]
    defaults: dict[str, object] = Field(default_factory=dict)
    """Keys that every rule of the pack has, unless it gives its own."""
    terms: dict[str, str] = Field(default_factory=dict)
    """Parts of patterns, used as `{{name}}` in this pack's patterns and triggers, and in later terms."""
    rules: tuple[dict[str, object], ...] = ()
    words: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """Word lists by name. Lists of one name in several packs are joined."""
    allow: tuple[Allowance, ...] = ()
