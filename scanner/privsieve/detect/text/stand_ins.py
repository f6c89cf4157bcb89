"""Knowing a surrogate without its key, so that a release passes `check` anywhere and curating twice changes nothing.

Each ends in characters that are derived from the rest of it, which a real value does only by chance.
"""

import hashlib
import re
from collections.abc import Iterator, Sequence
from string import ascii_lowercase, ascii_uppercase, digits, hexdigits

from privsieve.detect.text.patterns import encode

SURNAMES = (
    *("Exampleton", "Sampleford", "Mockridge", "Feignley", "Fictionby", "Dummersby", "Placeholt", "Pretendale"),
    *("Notional", "Fablewick", "Shamworth", "Specimore", "Proxleigh", "Ersatzen", "Madeupton", "Standinwood"),
)
GIVEN_NAMES = ("Alex", "Robin", "Sam", "Kim", "Noor", "Sasha", "Jules", "Ari", "Toni", "Remy", "Yuki", "Eden")
FICTIONAL_PHONES = {
    "1": "5550",  # 555-0100 to 555-0199, after any area code
    "44": "7700900",
    "33": "63998",
    "49": "3023125",
    "61": "25550",
}
"""By country code, how the numbers start that its regulator keeps for films and books."""
ZEROS, FREE_DIGITS, SIGN_DIGITS = 3, 3, 3
SIGN_CHARACTERS = 10
FEWEST_CHARACTERS = SIGN_CHARACTERS + 4

_NAME = re.compile(rf"(?:(?:{'|'.join(GIVEN_NAMES)}) )?(?:{'|'.join(SURNAMES)})")
_STREET = re.compile(rf"\d+ (?:{'|'.join(SURNAMES)}) Street")
_EARLIEST_DAY = re.compile(r"1900\D0?1\D0?1|0?1\D0?1\D1900")
_STARTS = "|".join(f"(?:{code})?0?{start}" for code, start in FICTIONAL_PHONES.items())
_FICTIONAL = re.compile(rf"(?:(?:00)?1)?\d{{3}}55501\d\d|0*(?:{_STARTS})\d{{3,4}}")
_ZERO_FILLED = re.compile(rf"\d{{0,3}}0{{{ZEROS},}}(\d{{{FREE_DIGITS}}})(\d{{{SIGN_DIGITS}}})")
_NOT_DIGIT = re.compile(r"[^0-9]")
_OPEN = re.compile(r"-----[A-Z0-9 ]+-----|\\(?:u[0-9A-Fa-f]{4}|.)|%[0-9A-Fa-f]{2}|&#?\w{2,8};|([A-Za-z0-9])")
"""The group is a character that may change. A key's armour and escapes must stay as they are."""


def is_surrogate(kind: str, written: str) -> bool:
    if kind == "PERSON":
        return bool(_NAME.fullmatch(written))
    if kind == "STREET_ADDRESS":
        return bool(_STREET.fullmatch(written))
    if kind == "DATE_OF_BIRTH":
        return bool(_EARLIEST_DAY.fullmatch(written))
    if kind in ("EMAIL_ADDRESS", "IP_ADDRESS"):
        return False  # their reserved ranges are never findings
    number = _NOT_DIGIT.sub("", written)
    if "0" * ZEROS in number and (filled := _ZERO_FILLED.fullmatch(number)) and number_sign(filled[1]) == filled[2]:
        return True
    if kind == "PHONE_NUMBER":
        return bool(_FICTIONAL.fullmatch(number)) and is_signed_phone(number)
    characters = [written[place] for place in open_places(written)]
    return len(characters) >= FEWEST_CHARACTERS and characters == signed(characters)


def number_sign(free_digits: str) -> str:
    return "".join(drawn(free_digits, [digits] * SIGN_DIGITS))


def is_signed_phone(number: str) -> bool:
    """Only a share of a fictional range counts, since test data that uses the range expects to be found."""
    return next(drawn(number[-9:], [ascii_lowercase])) == "a"


def open_places(text: str) -> list[int]:
    return [found.start() for found in _OPEN.finditer(text) if found[1]]


def signed(characters: list[str]) -> list[str]:
    body, ending = characters[:-SIGN_CHARACTERS], alphabets_of(characters)[-SIGN_CHARACTERS:]
    return [*body, *drawn("".join(body), ending)]


def alphabets_of(characters: Sequence[str]) -> list[str]:
    """For each, those of its class. Hexadecimal stays hexadecimal."""
    letters = 6 if all(character in hexdigits for character in characters) else 26
    lower, upper = ascii_lowercase[:letters], ascii_uppercase[:letters]
    return [digits if one in digits else upper if one in upper else lower for one in characters]


def drawn(seed: str, alphabets: Sequence[Sequence[str]]) -> Iterator[str]:
    """One of each, the same for the same seed."""
    stream = hashlib.shake_128(encode(f"privsieve surrogate\0{seed}")).digest(len(alphabets))
    return (alphabet[byte % len(alphabet)] for byte, alphabet in zip(stream, alphabets, strict=True))
