"""Searching only around long runs of certain ASCII characters, which prose seldom has.

That suits patterns with no literal to skip to, such as wallet addresses: three of them double the time of a full pass.
"""

from collections.abc import Callable
from weakref import WeakKeyDictionary

from privsieve.core.batch import Batch
from privsieve.detect.narrowing import SLACK, WORTH_NARROWING, Matches, Narrowed
from privsieve.resources.kernel_parts import LOADED, WIDTH, Bytes, Integers, add_span, bytes_between, first_bit
from privsieve.resources.kernels import Kernel

_SHORTEST = 23
"""The smallest image is spelled with more."""
_PERCENT, _ZERO, _NINE, _CAPITAL_A, _CAPITAL_Z, _A, _Z, _LAST = b"%09AZaz\x7f"
_IN_A_WORD = bytes(bytes([byte]).isalnum() for byte in range(256))
_narrowed: "WeakKeyDictionary[Batch, Narrowed]" = WeakKeyDictionary()


def near_unbroken_runs(batch: Batch) -> Narrowed:
    """Around ASCII that has no space or quotation mark in it. One pass over the batch serves whoever asks."""
    if (narrowed := _narrowed.get(batch)) is None:
        # The first line of a wrapped image may be short.
        narrowed = _narrowed[batch] = _near_runs(batch.utf8, only_words=False, before=64, after=32)
    return narrowed


def near_long_words(batch: Batch, ends: Callable[[bytes], Matches]) -> Matches:
    """The matches within 16 bytes of a run of ASCII letters and digits."""
    if len(batch.utf8) < WORTH_NARROWING:
        return ends(batch.utf8) if b"\1" * _SHORTEST in batch.utf8.translate(_IN_A_WORD) else []
    return near_unbroken_runs(batch).search(lambda data: _near_runs(data, True, before=16, after=16).search(ends))


def _near_runs(data: bytes, only_words: bool, before: int, after: int) -> Narrowed:
    return Narrowed.of(data, lambda spans: _around_runs(data, len(data), only_words, before, after, spans))


def _members(data: Bytes, place: int, only_words: int) -> int:
    """Without a branch, after which LLVM would take the mask apart bit by bit."""
    letters = bytes_between(data, place, _CAPITAL_A, _CAPITAL_Z) | bytes_between(data, place, _A, _Z)
    others = bytes_between(data, place, _PERCENT, _LAST) & only_words - 1
    return letters | bytes_between(data, place, _ZERO, _NINE) | others


@Kernel
def _around_runs(data: Bytes, size: int, only_words: int, before: int, after: int, spans: Integers) -> int:
    """The masks overlap, so that each piece of `_SHORTEST` bytes lies whole in one."""
    count = 0
    for step in range(0, size, WIDTH - _SHORTEST + 1):
        place = min(step, size - LOADED)
        starts = _members(data, place, only_words)
        for shift in (1, 2, 4, 8, _SHORTEST - 16):
            starts &= starts >> shift
        while starts:
            first = first_bit(starts)
            last = first + first_bit(~(starts >> first)) + _SHORTEST - 1
            starts &= starts + (starts & -starts)
            count = add_span(spans, count, max(place + first - before, 0), min(place + last + after, size), SLACK)
    return count
