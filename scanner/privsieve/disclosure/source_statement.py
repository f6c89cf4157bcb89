"""What a publisher states about one source of a corpus."""

from datetime import date
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict

from privsieve.core.settings import Settings

Kind = Literal["public", "licensed", "private", "crawled", "user", "synthetic", "other"]
UNASSIGNED = "(no source)"


def _as_text(separator: str) -> BeforeValidator:
    """YAML reads `2024-03-01` as a date, and `[a, b]` as a list."""

    def convert(given: Any) -> Any:
        if isinstance(given, list | tuple):
            return separator.join(map(str, given))
        return str(given) if isinstance(given, date) else given

    return BeforeValidator(convert)


class SourceStatement(Settings):
    """Published as written, and not verified."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    kind: Annotated[Kind | None, BeforeValidator(lambda k: k.strip().lower() if isinstance(k, str) else k)] = None
    """How it was obtained, in the classes of the EU's summary of training content."""
    provenance: str | None = None
    url: str | None = None
    license: Annotated[str | None, _as_text(", ")] = None
    collected: Annotated[str | None, _as_text(" to ")] = None
    """The period of collection."""
    crawler: Annotated[str | None, _as_text(", ")] = None
