"""Which countries' phone numbers a text is likely to hold, and what their numbering plans allow."""

import re
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from itertools import product
from typing import Any, Literal, NamedTuple

from privsieve.detect.text.candidates import Window
from privsieve.detect.text.languages import ALL_REGIONS, regions_of
from privsieve.detect.text.patterns import Pattern, compiled

Kind = Literal["toll_free", "mobile", "other"]

_TRUNK_LEFT_OUT = ("US", "CA", "BR", "CN")
# Country endings that are sold worldwide say nothing of a site's country.
_GENERIC_ENDINGS = frozenset(["IO", "AI", "CO", "ME", "TV", "CC", "FM", "LY", "TO", "WS", "GG", "SH"])


class Number(NamedTuple):
    """A number that some numbering plan has."""

    e164: str
    kind: Kind
    region: str


class _Plan:
    """libphonenumber's patterns, used directly: its parser takes fifty times as long."""

    def __init__(self, region: str, metadata: Any) -> None:
        self.region, self._metadata = region, metadata
        self.code: int = metadata.country_code
        self.trunk: str = metadata.national_prefix or ""
        self.lengths = frozenset(metadata.general_desc.possible_length)
        self.leading = re.compile(metadata.leading_digits) if metadata.leading_digits else None
        """Tells this region's numbers from those of others with its country code."""

    def number(self, digits: str) -> Number | None:
        if len(digits) in self.lengths and self._any_kind.matches_whole(data := digits.encode()):
            for kind, pattern in self._kinds:
                if compiled(pattern).matches_whole(data):
                    return Number(f"+{self.code}{digits}", kind, self.region)
        return None

    @cached_property
    def _any_kind(self) -> Pattern:
        return Pattern("|".join(pattern for _, pattern in self._kinds))

    @cached_property
    def _kinds(self) -> list[tuple[Kind, str]]:
        """For RE2, which compiles them in a twentieth of the time."""
        plan = self._metadata
        services = (plan.fixed_line, plan.voip, plan.uan, plan.shared_cost, plan.premium_rate, plan.personal_number)
        kinds: list[tuple[Kind, str]] = []
        # Where fixed and mobile numbers look alike, as in North America, they count as "other".
        for kind, ranges in (("toll_free", [plan.toll_free]), ("other", services), ("mobile", [plan.mobile])):
            if patterns := [part.national_number_pattern for part in ranges if part and part.national_number_pattern]:
                kinds.append((kind, "|".join(patterns)))  # type: ignore[arg-type]
        return kinds


def likely_regions(window: Window) -> tuple[str, ...]:
    """From the user's settings, the record's domain and language, and the text itself."""
    if not window.phone_regions:
        around = window.around
        ending, language = around.origin()
        ending = ending.upper().replace("UK", "GB")
        by_domain = (ending,) if len(ending) == 2 and ending not in _GENERIC_ENDINGS and _plan(ending) else ()
        window.phone_regions = (*around.regions, *by_domain, *regions_of(language, window.text[:400]))
    return window.phone_regions


def national(digits: str, regions: tuple[str, ...], with_trunk: bool = False) -> Number | None:
    """The likeliest reading of digits dialled inside one of the regions. `with_trunk` demands the usual leading 0."""
    first = None
    for number in readings(digits, regions, with_trunk):
        # Toll-free numbers are not redacted, so any reading as someone's mobile comes first.
        if number.kind == "mobile" or (not first and number.kind != "toll_free"):
            return number
        first = first or number
    return first


def readings(digits: str, regions: tuple[str, ...], with_trunk: bool = False) -> Iterator[Number]:
    for plan, trunk in _ways_to_read(regions, with_trunk, len(digits), digits[:1]):
        if digits.startswith(trunk) and (number := plan.number(digits[len(trunk) :])):
            yield number


@lru_cache(maxsize=4096)
def _ways_to_read(regions: tuple[str, ...], with_trunk: bool, length: int, first: str) -> list[tuple[_Plan, str]]:
    """The plans that have numbers of this length, each with the prefix to take off."""
    ways = []
    for plan in filter(None, map(_plan, regions)):
        if plan.trunk and plan.trunk[0] == first:
            ways.append((plan, plan.trunk))
        if not with_trunk or not plan.trunk or plan.region in _TRUNK_LEFT_OUT:
            ways.append((plan, ""))
    return [(plan, trunk) for plan, trunk in ways if length - len(trunk) in plan.lengths]


def international(digits: str) -> Number | None:
    """Digits that start with a country code. Writers often leave the national 0 in."""
    for length in (1, 2, 3):
        if plans := _plans_with_code(digits[:length]):
            rest = digits[length:]
            for plan, form in product(plans, (rest, rest[1:]) if rest[0] == "0" else (rest,)):
                if (not plan.leading or plan.leading.match(form)) and (number := plan.number(form)):
                    return number
    return None


def spellings(number: Number) -> list[str]:
    """A number's digits as written at home, with and without the leading 0."""
    plan = _plan(number.region)
    digits = number.e164.removeprefix(f"+{plan.code}") if plan else ""
    return [digits, plan.trunk + digits] if plan else []


def load_usual_plans() -> None:
    """For a process whose forks will need them."""
    for plan in filter(None, map(_plan, ALL_REGIONS)):
        plan.number("0" * max(plan.lengths))


@cache
def _plans_with_code(code: str) -> list[_Plan]:
    from phonenumbers import COUNTRY_CODE_TO_REGION_CODE

    regions = COUNTRY_CODE_TO_REGION_CODE.get(int(code), ()) if code[0] != "0" else ()
    return list(filter(None, map(_plan, regions)))


@cache
def _plan(region: str) -> _Plan | None:
    from phonenumbers import PhoneMetadata

    metadata = PhoneMetadata.metadata_for_region(region)
    return _Plan(region, metadata) if metadata and metadata.general_desc and metadata.country_code else None
