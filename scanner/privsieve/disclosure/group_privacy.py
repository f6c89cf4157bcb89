"""What a guarantee for one record gives a person who is in several."""

import math
from typing import Literal

from pydantic import BaseModel, ConfigDict


class Pretraining(BaseModel):
    """The publisher's statement that pretraining itself was private, and what follows from it for one person."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    epsilon: float
    delta: float
    """As stated, for adding or removing one record."""
    records_per_person: int
    """The most in the release, or in the corpus as it came in if no shards were written; 0 if nobody was detected."""
    bound: Literal["holds", "empty", "nobody detected"]
    """It is empty if the person's δ reaches 1, which every algorithm meets."""
    person_epsilon: float | None = None
    person_delta: float | None = None
    """Both are null unless the bound holds."""


def for_one_person(epsilon: float, delta: float, records: int) -> Pretraining:
    stated = Pretraining(epsilon=epsilon, delta=delta, records_per_person=records, bound="nobody detected")
    if not records:
        return stated
    group_delta = _group_delta(epsilon, delta, records)
    if group_delta >= 1 or math.isinf(records * epsilon):
        return stated.model_copy(update={"bound": "empty"})
    return stated.model_copy(
        update={"bound": "holds", "person_epsilon": records * epsilon, "person_delta": group_delta}
    )


def _group_delta(epsilon: float, delta: float, records: int) -> float:
    """δ(1 + e^ε + ... + e^((k-1)ε)), from removing the k records one by one. It stops at 1, where e^kε may overflow."""
    if not epsilon or not delta or records == 1:
        return records * delta
    log_sum = (records - 1) * epsilon + math.log(math.expm1(-records * epsilon) / math.expm1(-epsilon))
    return math.exp(min(math.log(delta) + log_sum, 0))
