"""Where in a batch each rule is worth trying, worked out for all of it at once.

Most triggers are runs of digits, and most of those are dates, prices and ids. One more Hyperscan pass over their
surroundings leaves only the runs that have a cue word or a telling shape near them.
"""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from itertools import chain, pairwise, repeat
from typing import NamedTuple

import numpy as np

from privsieve.core.batch import Batch, Mask, Positions
from privsieve.core.records import Field, Role
from privsieve.detect.text.candidates import CONTEXT, label_of
from privsieve.detect.text.folded_bytes import folded_around
from privsieve.detect.text.numbers import RUN_REACH
from privsieve.detect.text.packs import DIGITS, Rule
from privsieve.detect.text.patterns import compiled, encode
from privsieve.detect.text.readings.kinds import KINDS
from privsieve.detect.text.rulebook import RuleBook
from privsieve.detect.text.stretches import code_points_at, stretches_around
from privsieve.detect.text.triggers import ID_BITS

Stretch = tuple[Rule | None, int, int, int, int, int, int]
"""A rule, or None for all that share the trigger for digits. Then a value, the first and last byte of a window on it,
that window's offset in its string, and the start and end of what the rule reads in it.
"""

_BEFORE, _AFTER = CONTEXT + RUN_REACH, 2 * RUN_REACH
_LONGEST_ID = 160
_MACHINE_IDS = (
    r"(?:(?:\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:Z|[+-]\d\d:?\d\d)?)?"
    r"|<?(?:urn:)?(?:uuid:)?[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}>?"
    r"|(?:(?:md5|sha-?\d+):)?[0-9a-fA-F]{32,128})\x00)+"
)
"""Timestamps, UUIDs and digests, each with its NUL. In a field of ids, their digits are nobody's number."""


class Survivors(NamedTuple):
    stretches: list[Stretch]
    """In the order of rules, and then of places."""
    hiding: dict[int, dict[str, list[int]]]
    """By value and kind of second reading, the code points at which its triggers end."""


class Triage:
    def __init__(self, book: RuleBook, active: Mapping[str, Rule]) -> None:
        self._book = book
        reads_numbers = any(rule.trigger == DIGITS for rule in active.values())
        self._is_for_digits = np.array([reads_numbers and not names for names in book.triggered])
        self._is_for_numbers = self._is_for_digits | [
            all(name in book.rules and book.rules[name].type == "NATIONAL_ID" for name in names)
            for names in book.triggered
        ]
        # What a trigger calls for is a *reader*: a second reading, the rules for digits, or one other rule.
        numbers = {name: number for number, name in enumerate([*KINDS, DIGITS, *active])}
        self._readers = [*repeat(None, len(KINDS) + 1), *active.values()]
        self._reaches = np.array([rule.reach if rule else RUN_REACH for rule in self._readers], np.int64)
        called = [
            [len(KINDS)] if is_for_digits else [numbers[name] for name in names if name in numbers]
            for names, is_for_digits in zip(book.triggered, self._is_for_digits, strict=True)
        ]
        self._called = np.array(list(chain.from_iterable(called)), np.int64)
        self._counts = np.array(list(map(len, called)), np.int64)
        self._stops = self._counts.cumsum()
        self._is_cue = lru_cache(4096)(self._names_a_number)

    def survivors(self, batch: Batch, every_number: bool = False) -> Survivors:
        found = Survivors([], defaultdict(lambda: defaultdict(list)))
        ends, triggers = self._book.trigger_ends(batch)
        if not len(ends):
            return found
        # A trigger may take in the NUL that closes its string.
        values = batch.starts.searchsorted(np.maximum(ends - 1, 1), "right") - 1
        is_kept = self._counts[triggers] > 0
        if not every_number and len(numbers := (is_kept & self._is_for_numbers[triggers]).nonzero()[0]):
            is_digits = self._is_for_digits[triggers[numbers]]
            is_kept[numbers] = self._are_promising(batch, values[numbers], ends[numbers], is_digits)
        if is_kept.any():
            self._gather(batch, values[is_kept], ends[is_kept], triggers[is_kept], found)
        return found

    def _gather(self, batch: Batch, values: Positions, ends: Positions, triggers: Positions, found: Survivors) -> None:
        ends, points = code_points_at(batch, values, ends)
        counts = self._counts[triggers]
        spots = np.arange(len(triggers)).repeat(counts)
        readers = self._called[np.arange(len(spots)) + (self._stops[triggers] - counts.cumsum())[spots]]
        is_rule, kinds = readers >= len(KINDS), list(KINDS)
        hidden = np.array([values[spots], readers, points[spots]])[:, ~is_rule]
        for value, reader, point in hidden.T.tolist():
            found.hiding[value][kinds[reader]].append(point)
        spots, readers = spots[is_rule], readers[is_rule]
        order = readers.argsort(kind="stable")
        spots, readers = spots[order], readers[order]
        values = values[spots]
        rows = stretches_around(batch, values, readers, ends[spots], points[spots], self._reaches[readers], CONTEXT)
        firsts = rows[:, 0]
        rules = map(self._readers.__getitem__, readers[firsts].tolist())
        found.stretches.extend(zip(rules, values[firsts].tolist(), *rows.T[1:].tolist(), strict=True))

    def _names_a_number(self, field: Field) -> bool:
        return bool(self._book.number_signs.ends(encode(f" {label_of(field)} ")))

    def _are_promising(self, batch: Batch, values: Positions, ends: Positions, is_digits: Mask) -> Mask:
        numbers = batch.value_fields[values]
        is_promising, is_cue = np.ones(len(values), bool), np.zeros(len(batch.fields), bool)
        is_id = is_cue.copy()
        for number in np.bincount(numbers).nonzero()[0].tolist():
            field = batch.fields[number]
            is_cue[number] = self._is_cue(field)
            is_id[number] = field.role is Role.IDENTIFIER and not is_cue[number]
        if len(in_ids := is_id[numbers].nonzero()[0]):
            is_promising[in_ids] = ~_are_machine_ids(batch, values[in_ids])
        if len(unsure := (is_promising & is_digits & ~is_cue[numbers]).nonzero()[0]):
            is_promising[unsure] = self._have_signs(batch, values[unsure], ends[unsure])
        return is_promising

    def _have_signs(self, batch: Batch, values: Positions, ends: Positions) -> Mask:
        folded, firsts, lasts = folded_around(batch, values, ends, _BEFORE, _AFTER)
        signs = np.sort(np.array(self._book.number_signs.packed_ends(folded), np.int64) >> ID_BITS)
        return np.array(signs.searchsorted(lasts, "right") > signs.searchsorted(firsts, "right"), bool)


def _are_machine_ids(batch: Batch, values: Positions) -> Mask:
    """A column's values lie together and are mostly all of one kind, so each is first tested whole."""
    are, fields, is_one = np.ones(len(values), bool), batch.value_fields[values], compiled(_MACHINE_IDS).matches_whole
    starts, stops = batch.starts[values], batch.starts[values + 1]
    cuts = (np.diff(fields).nonzero()[0] + 1).tolist()
    for first, last in pairwise([0, *cuts, len(values)]):
        if not is_one(batch.utf8[starts.item(first) : stops.item(last - 1)]):
            own = map(slice, starts[first:last].tolist(), stops[first:last].tolist())
            # A long value may hold many triggers.
            are[first:last] = [span.stop - span.start <= _LONGEST_ID and is_one(batch.utf8[span]) for span in own]
    return are
