"""Values that are never findings: documentation samples, other tools' placeholders, and users' own."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from privsieve.detect.text.patterns import matches_whole
from privsieve.detect.text.stand_ins import is_surrogate

_NUMBER = re.compile(r"\+?[\d\s().-]+")
_NOT_DIGIT = re.compile(r"\D")


def _plain(value: str) -> str:
    """Letter case never matters, nor do the separators in a number other than an IP address."""
    is_number = _NUMBER.fullmatch(value) and value.count(".") != 3
    return _NOT_DIGIT.sub("", value) if is_number else value.lower().replace(" ", "")


class _Allowed(NamedTuple):
    reason: str
    values: frozenset[str]
    domains: tuple[str, ...]
    pattern: str


class AllowList:
    def __init__(self, entries: Sequence[Mapping[str, Any]]) -> None:
        self._entries = entries
        self._by_type: dict[str, list[_Allowed]] = {}

    def reason(self, kind: str, written: str, canonical: str) -> str | None:
        """Why a value is allowed, if it is."""
        if kind not in self._by_type:
            self._by_type[kind] = [_prepared(entry) for entry in self._entries if kind in (entry["types"] or [kind])]
        plain = None
        host = "." + canonical.rpartition("@")[2] if kind == "EMAIL_ADDRESS" else ""
        for reason, values, domains, pattern in self._by_type[kind]:
            if (
                (values and not values.isdisjoint(plain := plain or (_plain(written), _plain(canonical))))
                or host.endswith(domains)
                or (pattern and matches_whole(pattern, written))
                or (pattern and canonical != written and matches_whole(pattern, canonical))
            ):
                return reason
        return "a surrogate that privsieve made" if is_surrogate(kind, written) else None


def _prepared(entry: Mapping[str, Any]) -> _Allowed:
    domains = tuple(f".{domain.lower().lstrip('.@')}" for domain in entry["domains"])
    pattern = "|".join(f"(?:{pattern})" for pattern in entry["patterns"])
    return _Allowed(entry["reason"], frozenset(map(_plain, entry["values"])), domains, pattern)
