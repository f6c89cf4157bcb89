"""A release's place among the versions of its dataset."""

from pydantic import BaseModel, ConfigDict


class EarlierRelease(BaseModel):
    """As its own disclosure states it."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    version: str | None
    date: str | None
    """Releases of privsieve 0.1.1 have neither."""
    release_sha256: str
    manifest_sha256: str
    is_input: bool = False
    """This release is built from its shards, directly or through others, so what it removed was not found again."""
    policy: str
    released: int
    changed: int
    dropped: int
    exposing_records: int
    """Records in which personal data or a secret was found."""
    removed: dict[str, int]
    """By type, the findings that curation took out."""


class Edition(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    version: str
    date: str
    history: list[EarlierRelease] = []
    """The latest first."""
