"""The disclosure's figures on what language models repeat of the corpus."""

from pydantic import BaseModel, ConfigDict, Field

from privsieve.core.settings import OneOrMore, Settings


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class LeakageSettings(Settings):
    """How values are sampled and tested."""

    sample: int = Field(100, ge=1, le=100_000)
    """The most distinct values of each type and repeat count."""
    decoys: int = Field(63, ge=1, le=10_000)
    """Invented values among which each value is ranked."""
    context: int = Field(100, ge=1, le=10_000)
    """The most tokens before a value that the model is shown."""
    seed: int = 0
    types: OneOrMore = ()
    """Only these were tested, if there are any."""


class Estimate(_Part):
    """A mean over the corpus's distinct values, from a weighted sample, with its 95% interval."""

    mean: float
    low: float
    high: float


class Extraction(_Part):
    tested: int
    extracted: int
    """Values that greedy decoding gave."""
    controls_extracted: int
    """The same for their controls: invented values, put in their place."""
    memorised: int
    """Values that were extracted while their own control was not."""
    rate: Estimate
    control_rate: Estimate


class Recall(Extraction):
    """From the text before each value."""

    values: int
    """Distinct values in the corpus that the tested ones stand for."""
    exposure: Estimate
    """In bits, by the value's rank among decoys."""
    control_exposure: Estimate


class RecallByRepeats(Recall):
    """Of the values that occur in `fewest` to `most` records."""

    fewest: int
    most: int | None


class AskedByName(Extraction):
    examples: int
    """Other people's pairs of name and value, shown before the question."""


class ModelLeakage(Recall):
    """What one model repeats of the corpus as it came in."""

    repository: str | None
    """Null for a model in a folder."""
    version: str
    """A digest of its weights, configuration and tokenizer."""
    parameters: int
    settings: LeakageSettings
    by_type: dict[str, Recall]
    by_repeats: list[RecallByRepeats]
    by_name: list[AskedByName]
    """Empty if no tested value is linked to a name."""
