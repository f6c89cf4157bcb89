"""The digests that a string may hold, and the algorithms that may have made them."""

import base64
import hashlib
import re
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import NamedTuple

Algorithm = Callable[[bytes], bytes]

_SHORTEST_HEX, _LONGEST_HEX = 16, 128
_LONGEST_HOLDER = 1024
"""Longer strings are searched only for hexadecimal digests, which a native pass can rule out."""
_AS_HEX = bytes(ord("0") if chr(byte) in "0123456789abcdefABCDEF" else ord(" ") for byte in range(256))
_UUID = r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_UUID_SIGNS = b"00000000 0000 0000 0000 000000000000"
_RANDOM_UUID = re.compile(r"<?(?:urn:)?(?:uuid:)?[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}>?")
_BASE64_RUN = r"(?a)[\w+/-]{22,}"
_AS_BASE64 = bytes(ord("0") if bytes([byte]).isalnum() or byte in b"+/-_" else ord(" ") for byte in range(256))
_BASE32_LENGTHS = (26, 32, 52)
_BASE64_LENGTHS = (22, 27, 38, 43, 64, 86)


class Stored(NamedTuple):
    """What looks like a digest."""

    start: int
    end: int
    digest: bytes
    spell: Callable[[bytes], str]
    """Writes another of the same size in the same way."""


def are_random_uuids(ids: Sequence[str | None]) -> bool:
    """One digest in 64 has the marks of a random UUID by chance, so it takes several ids to tell."""
    return len(ids) >= 4 and all(id and _RANDOM_UUID.fullmatch(id) for id in ids)


def _signs(text: str, table: bytes) -> bytes:
    return text.encode("ascii", "replace").translate(table)


def hex_digests_in(text: str) -> Iterator[tuple[int, int]]:
    signs, end = _signs(text, _AS_HEX) + b" ", 0
    while (start := signs.find(b"0" * _SHORTEST_HEX, end)) >= 0:
        if (end := signs.index(b" ", start)) - start <= _LONGEST_HEX and (end - start) % 2 == 0:
            yield start, end


def digests_in(text: str) -> Iterator[Stored]:
    """Hexadecimal, as a UUID, in Base32 or Base64, or as a binary column's bytes. They may overlap."""
    if len(text) < _SHORTEST_HEX and text.isprintable():
        return
    for start, end in hex_digests_in(text):
        yield Stored(start, end, bytes.fromhex(text[start:end]), partial(_as_hex, text[start:end]))
    if len(text) > _LONGEST_HOLDER:
        return
    for found in re.finditer(_UUID, text) if " " not in text and _UUID_SIGNS in _signs(text, _AS_HEX) else ():
        yield Stored(*found.span(), bytes.fromhex(found[0].replace("-", "")), lambda new: str(uuid.UUID(bytes=new)))
    if not text.isprintable() and len(text) <= 64:
        with suppress(UnicodeEncodeError):
            if len(raw := text.encode("utf-8", "surrogateescape")) in _by_size():
                yield Stored(0, len(text), raw, lambda new: new.decode("utf-8", "surrogateescape"))
    if not text.islower() and b"0" * _BASE64_LENGTHS[0] in _signs(text, _AS_BASE64):
        for run in re.finditer(_BASE64_RUN, text):
            yield from _at_end_of(run[0], run.end())


def _at_end_of(run: str, end: int) -> Iterator[Stored]:
    """What comes before it in the run is a label, such as `sha256-`."""
    for length in (*_BASE32_LENGTHS, *_BASE64_LENGTHS):
        if length <= len(run) and not run[-length - 1 : -length].isalnum():
            spelled = run[-length:]
            if length in _BASE64_LENGTHS and _may_be_base64(spelled):
                yield Stored(end - length, end, base64.urlsafe_b64decode(f"{spelled}=="), partial(_as_base64, spelled))
            elif length in _BASE32_LENGTHS and re.fullmatch("[A-Z2-7]+", spelled):
                yield Stored(end - length, end, base64.b32decode(spelled + "=" * (-length % 8)), _as_base32)


def _may_be_base64(spelled: str) -> bool:
    """Paths have such runs too. All but 1 digest in 50,000 have both letter cases, and none has both alphabets."""
    has_both_alphabets = ("/" in spelled or "+" in spelled) and ("-" in spelled or "_" in spelled)
    return spelled != spelled.upper() and spelled != spelled.lower() and not has_both_alphabets


def algorithms_for(size: int) -> list[Algorithm]:
    """Those whose digests have this many bytes, and the usual ones that may have been cut to it."""
    usual = (known[0] for whole, known in _by_size().items() if size < whole and whole in (16, 20, 32))
    return [*_by_size().get(size, ()), *usual]


@cache
def _by_size() -> dict[int, list[Algorithm]]:
    def named(*names: str) -> list[Algorithm]:
        return [partial(_digest, name) for name in names]

    def blake2b(size: int) -> Algorithm:
        return lambda content: hashlib.blake2b(content, digest_size=size).digest()

    return {
        16: [*named("md5"), blake2b(16)],
        20: [*named("sha1"), lambda content: _digest("sha1", b"blob %d\0%b" % (len(content), content))],  # as Git does
        28: named("sha224", "sha3_224"),
        32: [*named("sha256", "sha3_256", "blake2s"), blake2b(32)],
        48: named("sha384", "sha3_384"),
        64: named("sha512", "sha3_512", "blake2b"),
    }


def _digest(name: str, content: bytes) -> bytes:
    return hashlib.new(name, content, usedforsecurity=False).digest()


def _as_hex(like: str, digest: bytes) -> str:
    return digest.hex().upper() if like.isupper() else digest.hex()


def _as_base64(like: str, digest: bytes) -> str:
    return base64.b64encode(digest, b"-_" if "-" in like or "_" in like else None).decode().rstrip("=")


def _as_base32(digest: bytes) -> str:
    return base64.b32encode(digest).decode().rstrip("=")
