"""Shipped triggers that start at any punctuation, and so would cost Hyperscan a slow pass each.

One kernel picks the few stretches in which they can match. A trigger is narrowed only if it is spelled exactly as
here, so one that is changed in a pack costs time, but loses nothing.
"""

import re

from privsieve.detect.narrowing import SLACK, Narrowed
from privsieve.detect.text.readings import encoded, markup, tables
from privsieve.resources.kernel_parts import LOADED, WIDTH, Bytes, Integers, add_span, bytes_between, first_bit
from privsieve.resources.kernels import Kernel

_TWELVE_WORDS = r"""[\n\x00"':=] ?(?:[a-z]{3,8} ){11}[a-z]{3,8}\b"""
SLOW_TRIGGERS = (_TWELVE_WORDS, tables.TWO_ROWS, *encoded.TRIGGERS, markup.UTF_16)
_CHANGES_THE_REST = re.compile(r"\(\?[a-z-]+\)|\\\|")
"""A flag, or a bar that is no alternative."""

_NUL, _TAB, _FEED, _SPACE, _QUOTE, _APOSTROPHE, _COMMA, _COLON, _SEMICOLON, _EQUALS, _BAR = b"\0\t\n \"',:;=|"
_ZERO, _A, _Z = b"0az"
_AHEAD = 5
"""Bytes that a test on masks looks past its place."""
_NEAR = 16
"""How far a match of Base64 or UTF-16 can reach from its sign."""
_SHORTEST_PHRASE, _LONGEST_PHRASE = 2**47 - 1, 112
"""As a mask, and in bytes."""
_ENDS_A_CELL = bytes(byte in b"\0\n,;\t|" for byte in range(256))


def apart(trigger: str) -> tuple[str, str]:
    """What is to be sought everywhere, and what in the narrowed text. One may be empty."""
    for slow in SLOW_TRIGGERS:
        if trigger == slow or (trigger.endswith(f"|{slow}") and not _CHANGES_THE_REST.search(trigger)):
            return trigger[: -len(slow) - 1], slow
    return trigger, ""


def where_slow_triggers_can_match(utf8: bytes) -> Narrowed:
    """For a batch's buffer, which starts and ends with a NUL."""
    return Narrowed.of(utf8, lambda spans: _pick(utf8, len(utf8), _ENDS_A_CELL, spans))


def _equal(data: Bytes, place: int, byte: int) -> int:
    return bytes_between(data, place, byte, byte)


def _cut_before(data: Bytes, ends_a_cell: Bytes, place: int) -> int:
    place -= 1
    while not ends_a_cell[data[place]]:
        place -= 1
    return place


@Kernel
def _pick(data: Bytes, size: int, ends_a_cell: Bytes, spans: Integers) -> int:
    count = 0
    for step in range(0, size, WIDTH - _AHEAD):
        at = min(step, size - LOADED)
        small, spaces = bytes_between(data, at, _A, _Z), _equal(data, at, _SPACE)
        feeds, nuls, equals = _equal(data, at, _FEED), _equal(data, at, _NUL), _equal(data, at, _EQUALS)
        marks = _equal(data, at, _QUOTE) | _equal(data, at, _APOSTROPHE) | _equal(data, at, _COLON)
        cuts = _equal(data, at, _COMMA) | _equal(data, at, _SEMICOLON) | _equal(data, at, _TAB) | _equal(data, at, _BAR)
        words = small & small >> 1 & small >> 2
        phrases = (feeds | nuls | equals | marks) & (words >> 1 | spaces >> 1 & words >> 2)
        cells = cuts & ~(spaces | feeds) >> 1
        coded = bytes_between(data, at, _ZERO, _Z) & ~equals
        signs = coded & coded >> 1 & coded >> 2 & coded >> 3 & (equals & ~small >> 1) >> 4
        signs |= nuls & ~nuls >> 1 & nuls >> 2
        if not phrases | cells | signs:
            continue
        while phrases:
            place, phrases = at + first_bit(phrases), phrases & phrases - 1
            fitting = _SHORTEST_PHRASE
            if place + 1 + LOADED <= size:
                fitting &= bytes_between(data, place + 1, _A, _Z) | _equal(data, place + 1, _SPACE)
            if fitting == _SHORTEST_PHRASE:
                count = add_span(spans, count, place, min(place + _LONGEST_PHRASE, size), SLACK)
        while cells:
            place, cells = at + first_bit(cells), cells & cells - 1
            feed = _cut_before(data, ends_a_cell, place)
            above = _cut_before(data, ends_a_cell, feed) if data[feed] == _FEED else 0
            if data[above] != _FEED and data[above] != _NUL:
                count = add_span(spans, count, above, place + 2, SLACK)
        while signs:
            place, signs = at + first_bit(signs), signs & signs - 1
            count = add_span(spans, count, max(place - _NEAR, 0), min(place + _NEAR, size), SLACK)
    return count
