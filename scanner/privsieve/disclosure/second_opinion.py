"""What an independent tagger still finds in a sample of the release."""

from pydantic import BaseModel, ConfigDict


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Rate(_Part):
    """Of the values that the tagger marks and no rule found."""

    values: int
    passages: int
    """Those that hold at least one."""
    low: float
    high: float
    """The 95% Wilson interval for the share of passages."""


class MarkedType(Rate):
    labels: list[str]
    """The tagger's own names for the type."""
    searched_for: bool
    """Whether the job looked for this type at all."""
    kept: int
    """Further values, which the rules find too and the policy keeps."""


class SecondOpinion(_Part):
    model: str
    """Its name and version."""
    independent: bool
    """False if the same model helped to curate the release."""
    passages: int
    characters: int
    shards: int
    """Those that the passages were drawn from."""
    identifiers: Rate | None
    """All types but names, street addresses, dates and URLs. Null if the tagger has no others, or read nothing."""
    by_type: dict[str, MarkedType]
    caveats: list[str]
