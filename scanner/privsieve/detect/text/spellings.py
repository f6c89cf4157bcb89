"""Looking for known values in any spelling: a native test that mostly says no, and then an exact search."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from privsieve.core.batch import Mask
from privsieve.core.records import SHORTEST_NUMBER
from privsieve.detect.text import view
from privsieve.detect.text.folded_bytes import Letters
from privsieve.detect.text.folding import fold
from privsieve.detect.text.forms import SHORTEST, Form, Value, forms_of, letters_of, lower, writings
from privsieve.detect.text.patterns import encode
from privsieve.formats.digests import hex_digests_in

Place = tuple[int, int, Value]

_NOT_ALPHANUMERIC = bytes(byte for byte in range(1, 256) if not bytes([byte]).isalnum())
_LONGEST_KEY = 64
_WORTH_NARROWING = 2000
_BEYOND_A_CORE = 32
"""Letters: the rest of a phone number, and what is read beside a form."""
_MOST_CORES = 128
"""With more, trying each in turn takes longer than the exact search."""


class Spellings:
    def __init__(self, values: Iterable[Value]) -> None:
        self._values = list(dict.fromkeys(values))

    def may_be_in(self, text: str) -> bool:
        return bool(self._searches(text))

    def find(self, text: str) -> list[Place]:
        """Disjoint and in order."""
        places = [place for search in self._searches(text) for place in search] if len(text) >= SHORTEST else []
        kept: list[Place] = []
        for start, end, value in sorted(places, key=lambda place: (place[0], -place[1])):
            if not kept or start >= kept[-1][1]:
                kept.append((start, end, value))
            elif end > kept[-1][1]:
                kept[-1] = (kept[-1][0], end, kept[-1][2])
        return kept

    def _searches(self, text: str) -> list[Iterator[Place]]:
        """The exact searches that the native test cannot rule out. None has begun."""
        letters = Letters.of(text, self._sought)
        searches = [self._written_near_cores(text, letters)] if letters.holds_a_core else []
        plain = view.unescaped(text) if letters.may_hold_an_escape else None
        if plain and plain.text != text and (unescaped := Letters.of(plain.text, self._sought)).holds_a_core:
            found = self._written_near_cores(plain.text, unescaped)
            searches.append((*plain.span(start, end), value) for start, end, value in found)
        if letters.may_hold_a_digest and (hashed := list(self._hashed_in(text))):
            searches.append(iter(hashed))
        return searches

    def _written_near_cores(self, text: str, letters: Letters) -> Iterator[Place]:
        if len(text) < _WORTH_NARROWING or len(self._cores) > _MOST_CORES or min(map(len, self._cores)) < SHORTEST:
            yield from self._written_in(text)
            return
        reach, spans = max(map(len, self._cores)) + _BEYOND_A_CORE, []
        for core in self._cores:
            start = -reach
            # The next search starts where this span still covers a form, so a text of nothing but copies stays cheap.
            while (start := letters.letters.find(core, start + reach)) >= 0:
                spans.append((start - reach, start + 2 * reach))
        for first, last in letters.spans_holding(sorted(spans)):
            yield from ((first + start, first + end, value) for start, end, value in self._written_in(text[first:last]))

    def replaced(self, text: str, new: str) -> str:
        for start, end, _ in reversed(self.find(text)):
            text = text[:start] + new + text[end:]
        return text

    def is_number(self, number: str) -> bool:
        """Whether a whole number spells one of the values."""
        return len(number) >= SHORTEST_NUMBER and number.isdigit() and bool(self.find(number))

    @cached_property
    def _cores(self) -> set[bytes]:
        """The ASCII letters and digits of every form hold one of these."""
        cores = set()
        for value in self._values:
            if value.type == "PHONE_NUMBER":
                cores |= {_core(value.written)[-SHORTEST_NUMBER:], _core(value.canonical)[-SHORTEST_NUMBER:]}
            else:
                cores.update([_core(text) for text in writings(value) if len(text) >= SHORTEST])
        return cores

    @cached_property
    def _sought(self) -> bytes:
        """The cores as `Letters` takes them. Only their openings are compared, so that time stays linear."""
        few = self._cores if len(self._cores) <= _MOST_CORES else [b""]
        return b"".join([core[:_LONGEST_KEY] + b" " for core in few])

    @cached_property
    def _forms(self) -> dict[str, list[tuple[str, Form, Value]]]:
        """With their letters and digits, and by the first of those."""
        forms: dict[str, dict[Form, tuple[str, Form, Value]]] = defaultdict(dict)
        for value in self._values:
            for form in forms_of(value):
                letters = letters_of(form.written)
                forms[letters[:_LONGEST_KEY]].setdefault(form, (letters, form, value))
        return {key: list(some.values())[:_MOST_CORES] for key, some in forms.items()}

    @cached_property
    def _lengths(self) -> dict[str, set[int]]:
        """Of the keys of the forms, by how they start."""
        lengths = defaultdict(set)
        for letters in self._forms:
            lengths[letters[:SHORTEST]].add(len(letters))
        return dict(lengths)

    @cached_property
    def _is_opening(self) -> Mask:
        is_opening = np.zeros(2**16, bool)
        is_opening[_openings(_code_points("".join(self._lengths)))[::SHORTEST]] = True
        return is_opening

    @cached_property
    def _by_digest(self) -> dict[str, Value]:
        """Avatars' URLs and advertisers' ids hold such hashes, which anyone can reverse by trying."""
        return {
            digest(encode(text), usedforsecurity=False).hexdigest(): value
            for value in self._values
            for text in {value.written, value.canonical, value.canonical.removeprefix("+")}
            for digest in (hashlib.md5, hashlib.sha1, hashlib.sha256)
        }

    def _hashed_in(self, text: str) -> Iterator[Place]:
        for start, end in hex_digests_in(text):
            if value := self._by_digest.get(text[start:end].lower()):
                yield start, end, value

    def _written_in(self, original: str) -> Iterator[Place]:
        seen = view.visible(original)
        text = fold(seen.text)
        codes = _code_points(lowered := lower(text))
        places = np.flatnonzero(_are_alphanumeric(codes))
        letters = codes[places].tobytes().decode("utf-32-le")
        for first in np.flatnonzero(self._is_opening[_openings(codes[places])]).tolist():
            for length in self._lengths.get(letters[first : first + SHORTEST], ()):
                forms = self._forms.get(letters[first : first + length], ()) if first + length <= len(letters) else ()
                for own, form, value in (one for one in forms if letters.startswith(one[0], first)):
                    if span := form.span_in(text, lowered, places.item(first), places.item(first + len(own) - 1) + 1):
                        yield *seen.span(*span), value


def _code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def _are_alphanumeric(codes: NDArray[np.uint32]) -> Mask:
    """NumPy's own test is slow, so it is left the letters beyond ASCII."""
    are = ((codes | 32) - ord("a") < 26) | (codes - ord("0") < 10)
    others = np.flatnonzero(codes > 127)
    are[others] = np.char.isalnum(codes[others].view("<U1"))
    return are


def _openings(codes: NDArray[np.uint32]) -> NDArray[np.uint16]:
    """For each place, a hash of the `SHORTEST` characters that start there."""
    count = max(len(codes) - SHORTEST + 1, 0)
    hashes = np.zeros(count, np.uint32)
    for shift in range(SHORTEST):
        hashes = hashes * 37 + codes[shift : shift + count]
    return hashes.astype(np.uint16)


def _core(text: str) -> bytes:
    return text.encode().translate(None, _NOT_ALPHANUMERIC).lower() if text.isascii() else Letters.of(text).letters
