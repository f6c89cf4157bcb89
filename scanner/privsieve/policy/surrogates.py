"""Invented values in place of found ones: of the same kind and shape, the same wherever one recurs, and never live."""

import re
from collections.abc import Callable, Iterator, Mapping
from importlib import import_module
from itertools import count, filterfalse
from string import ascii_lowercase, digits

from stdnum import iban

from privsieve.core.findings import Finding
from privsieve.detect.text import regions, stand_ins
from privsieve.detect.text.checks.numbers import passes_luhn
from privsieve.detect.text.folding import fold
from privsieve.detect.text.packs import Rule
from privsieve.detect.text.stand_ins import FREE_DIGITS, GIVEN_NAMES, SIGN_DIGITS, SURNAMES, ZEROS, drawn
from privsieve.resources.keys import Key

_DOMAINS = ("example.com", "example.org", "example.net")
_NETWORKS = ("192.0.2", "198.51.100", "203.0.113")
_AREA_CODES = ("202", "206", "212", "213", "303", "305", "312", "404", "415", "503", "512", "617", "702", "808")
_NUMBERS = [str(number) for number in range(1, 255)]
_SHORTEST_NUMBER = ZEROS + FREE_DIGITS + SIGN_DIGITS
_CARD_LENGTHS = range(12, 20)
_PREFIX_PIECE = re.compile(r"([A-Za-z]+)[^A-Za-z0-9]+")


class Surrogates:
    def __init__(self, key: Key, rules: Mapping[str, Rule]) -> None:
        self._key, self._rules = key, rules

    def of(self, finding: Finding, written: str) -> str:
        kind, text, rule = finding.type, fold(written), self._rules.get(finding.rule)
        # Hashed again, so that a release holds nothing that can be looked up in an audit.
        seed = self._key.derive("surrogate", finding.fingerprint or text).hex()
        if kind == "PHONE_NUMBER":
            return self._phone(finding, text, seed)
        if make := _BY_TYPE.get(kind):
            return make(text, seed)
        if finding.category == "secret" or kind == "CRYPTO":
            return _token(text, seed, rule.pattern if rule and rule.check == "token" else "")
        if len(_digits_of(text)) >= len(text) / 2:
            return _id_number(text, seed, rule.check if rule else None)
        return _password(text, seed)

    def _phone(self, finding: Finding, text: str, seed: str) -> str:
        number = _digits_of(text)
        for code, start in stand_ins.FICTIONAL_PHONES.items():
            for length in (9, 10, 11):
                # The audit keeps no country, but the fingerprint is that of the international form.
                if self._key.fingerprint(finding.type, f"+{code}{number[-length:]}") == finding.fingerprint:
                    return _laid_out(text, number[:-length] + _fictional(code, start, seed))
        abroad = regions.international(number) if "+" in text else None
        code = abroad.e164[1:].removesuffix(regions.spellings(abroad)[0]) if abroad else ""
        return _laid_out(text, code + _zero_filled(len(number) - len(code), seed))


def _fictional(code: str, start: str, seed: str) -> str:
    if code == "1":
        alphabets = [_AREA_CODES, [f"{start}1"], digits, digits]
    else:
        alphabets = [[start], *[digits] * (3 if len(start) == 7 else 4)]
    return next(filter(stand_ins.is_signed_phone, ("".join(drawn(other, alphabets)) for other in _seeds(seed))))


def _email(text: str, seed: str) -> str:
    given, surname, number, domain = drawn(seed, [GIVEN_NAMES, SURNAMES, _NUMBERS, _DOMAINS])
    return f"{given}.{surname}{number}@{domain}".lower()


def _ip_address(text: str, seed: str) -> str:
    if ":" in text:
        return "2001:db8::{}{}{}:{}{}{}".format(*drawn(seed, ["123456789abcdef"] * 6))
    return ".".join(drawn(seed, [_NETWORKS, _NUMBERS]))


def _card(text: str, seed: str) -> str:
    """The first digit, which tells the network, stays. No other is 0, with which a phone number could start."""
    own = _digits_of(text)
    numbers = (own[:1] + "".join(drawn(other, [digits[1:]] * max(len(own) - 1, 12))) for other in _seeds(seed))
    return _laid_out(text, next(filterfalse(_holds_a_card, numbers)))


def _holds_a_card(number: str) -> bool:
    """The groups at either end may be read as a shorter one."""
    ends = (part for length in _CARD_LENGTHS for part in (number[:length], number[-length:]))
    return passes_luhn(number) or any(map(passes_luhn, ends))


def _iban(text: str, seed: str) -> str:
    """No IBAN has the check digits 00, but they pass the checksum wherever 97 would."""
    numbers = (re.sub(r"\d\d", "00", text[:2] + _scrambled(text[2:], other), count=1) for other in _seeds(seed))
    return next(number for number in numbers if not iban.is_valid(re.sub(r"\W", "", number), check_country=False))


def _id_number(text: str, seed: str, check: str | None) -> str:
    numbers = (_laid_out(_scrambled(text, s), _zero_filled(len(_digits_of(text)), s)) for s in _seeds(seed))
    standard = import_module(check) if check and check.startswith("stdnum.") else None
    tried = [number for number, _ in zip(numbers, range(20), strict=False)]
    return next((number for number in tried if not (standard and standard.is_valid(number))), tried[0])


def _password(text: str, seed: str) -> str:
    """Not of the old one's shape, which would help to guess it."""
    length = stand_ins.FEWEST_CHARACTERS
    return "".join(stand_ins.signed(list(drawn(seed, [*[ascii_lowercase] * (length - 2), digits, digits]))))


def _token(text: str, seed: str, pattern: str) -> str:
    """A vendor's prefix, which is short or spelled out in its `pattern`, is no secret and stays."""
    kept = 0
    while (piece := _PREFIX_PIECE.match(text, kept)) and (piece[1] in pattern or (pattern and piece.end() <= 5)):
        kept = piece.end()
    kept = kept or next((length for length in (4, 3) if text[:length].isalpha() and text[:length] in pattern), 0)
    if not text.isascii() or len(stand_ins.open_places(text[kept:])) < stand_ins.FEWEST_CHARACTERS:
        return _password(text, seed)
    return _with_open_characters(text[:kept] + _scrambled(text[kept:], seed), stand_ins.signed)


def _scrambled(text: str, seed: str) -> str:
    return _with_open_characters(text, lambda own: list(drawn(seed, stand_ins.alphabets_of(own))))


def _with_open_characters(text: str, change: Callable[[list[str]], list[str]]) -> str:
    characters, places = list(text), stand_ins.open_places(text)
    for place, new in zip(places, change([text[place] for place in places]), strict=True):
        characters[place] = new
    return "".join(characters)


def _zero_filled(length: int, seed: str) -> str:
    free = "".join(drawn(seed, [digits] * FREE_DIGITS))
    return (free + stand_ins.number_sign(free)).zfill(max(length, _SHORTEST_NUMBER))


def _laid_out(text: str, number: str) -> str:
    """With the separators of `text`, unless that holds more than a number or has another number of digits."""
    if len(_digits_of(text)) != len(number) or len(text) > 2 * len(number) or not text.isascii() or "%" in text:
        return "+" * ("+" in text) + number
    new = iter(number)
    return re.sub("[0-9]", lambda _: next(new), text)


def _digits_of(text: str) -> str:
    return re.sub("[^0-9]", "", text)


def _seeds(seed: str) -> Iterator[str]:
    return (f"{seed} {attempt}" for attempt in count())


_BY_TYPE: dict[str, Callable[[str, str], str]] = {
    "EMAIL_ADDRESS": _email,
    "IP_ADDRESS": _ip_address,
    "CREDIT_CARD": _card,
    "IBAN_CODE": _iban,
    "PASSWORD": _password,
    "PERSON": lambda text, seed: " ".join(list(drawn(seed, [GIVEN_NAMES, SURNAMES]))[" " not in text :]),
    "STREET_ADDRESS": lambda text, seed: "{} {} Street".format(*drawn(seed, [_NUMBERS, SURNAMES])),
    "DATE_OF_BIRTH": lambda text, seed: "1900-01-01" if text[:4].isdigit() else "01/01/1900",
}
