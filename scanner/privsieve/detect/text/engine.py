"""One Hyperscan pass over a batch, then each rule on the windows where its trigger fired."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from functools import cache, lru_cache
from itertools import groupby

from privsieve.detect.text.candidates import CONTEXT, Hit, Surroundings, Window, label_of, origin_of
from privsieve.detect.text.folding import Placeholders, fold
from privsieve.detect.text.matching import apply_rule
from privsieve.detect.text.numbers import RUN, is_everyday_number
from privsieve.detect.text.packs import DIGITS, Rule
from privsieve.detect.text.patterns import CodePoints, encode, matches_whole
from privsieve.detect.text.rulebook import RuleBook
from privsieve.records import Batch, Field, Role

OnRefusal = Callable[[int, Rule, int, int, str], None]
"""Told of each match that is no finding: its string's index, its rule, start, end and the reason."""

_NUMBERS = ""
"""Stands for all the rules that share the trigger for digits."""
_RUN_REACH = 40
_NUMBER_AFFIX = 16
"""How far the letters of an IBAN or a national id can lie from its digits."""
_SIGN_CHARACTERS = CONTEXT + 3 * _RUN_REACH
_SIGN_BYTES = 3 * CONTEXT + _RUN_REACH
_TOKEN_TAIL = re.compile(r"[\w+/=.~%-]*", re.ASCII)
_LONGEST_REPEAT = 256
_LONGEST_FIELD_VALUE = 4096


class Engine:
    def __init__(self, book: RuleBook, rules: Sequence[Rule], regions: Sequence[str], marks: Placeholders) -> None:
        self._book, self._regions, self.placeholders, self.words = book, regions, marks, book.words
        active = {rule.id for rule in rules}
        self._triggered = [[name for name in names if name in active] for names in book.triggered]
        numeric = [rule for rule in rules if rule.trigger == DIGITS]
        self._is_for_digits = [bool(numeric) and not names for names in book.triggered]
        self._signalled = [[book.rules[name] for name in names if name in active] for names in book.signalled]
        self._run_readers = [rule for rule in numeric if rule.reads_runs]
        by_field = [(rule.fields, rule) for rule in rules if rule.fields]
        self._field_rules = lru_cache(4096)(lambda name: [r for names, r in by_field if matches_whole(names, name)])
        self._is_cue_field = lru_cache(4096)(lambda field: self._has_number_sign(encode(f" {label_of(field)} ")))
        self.on_refusal: OnRefusal | None = None

    def scan(self, batch: Batch) -> dict[int, list[Hit]]:
        """By string index, the confirmed values, which may overlap."""
        found: dict[int, list[Hit]] = defaultdict(list)
        firsts: dict[object, int] = {}
        origin_at = cache(lambda position: origin_of(batch.records[position]))  # it reads all of a record's fields
        for index, ends in self._triggers(batch):
            # Metadata such as a crawl's file name is full of digits, and the same in many records.
            if len(text := batch.texts[index]) <= _LONGEST_REPEAT and not self.on_refusal:
                first = firsts.setdefault((text, batch.fields[index], origin_at(batch.owner(index))), index)
                if first != index:
                    if first in found:
                        found[index] = list(map(copy, found[first]))
                    continue
            if (wanted := self._worth_a_look(batch, index, ends)) and (hits := self._at(batch, index, wanted)):
                found[index] = hits
        for index in batch.indexes(self._has_field_rules):
            if len(text := batch.texts[index]) <= _LONGEST_FIELD_VALUE:
                window = self.window(text, self.surroundings(batch, index), 0, len(text))
                for rule in self._field_rules(batch.fields[index].name):
                    if hits := self._confirmed(rule, window, 0, len(text)):
                        found[index] += hits
        return found

    def _has_field_rules(self, field: Field) -> bool:
        return field.role is not Role.NAME and bool(self._field_rules(field.name))

    def surroundings(self, batch: Batch, index: int) -> Surroundings:
        return Surroundings(index, batch.fields[index], batch.locate(index)[0], self._book.words, self._regions)

    def window(self, text: str, around: Surroundings, start: int, end: int) -> Window:
        """A stretch of a string, with room for context on both sides."""
        offset = max(start - CONTEXT, 0)
        return Window(self.placeholders.blank(fold(text[offset : end + CONTEXT])), offset, around)

    def name_cues(self, batch: Batch) -> Iterator[tuple[int, list[int]]]:
        """Per string, the code points at which a word announces a person."""
        ends = (end for end, _ in self._book.name_cues.ends(batch.utf8))
        for index, group in groupby(ends, lambda end: bisect_right(batch.starts, end - 1) - 1):
            points = CodePoints(batch.utf8, batch.texts[index].isascii(), batch.starts[index])
            yield index, list(map(points.at, group))

    def accepted(self, window: Window, hits: list[Hit]) -> list[Hit]:
        """Moves hits from their window to its string, and leaves out those on an allow-list."""
        kept = []
        for hit in hits:
            reason = self._book.allowed.reason(hit.rule.type, window.text[hit.start : hit.end], hit.value)
            hit.start += window.offset
            hit.end += window.offset
            if reason is None:
                kept.append(hit)
            elif self.on_refusal:
                self.on_refusal(window.around.position, hit.rule, hit.start, hit.end, f"on an allow-list: {reason}")
        return kept

    def _triggers(self, batch: Batch) -> Iterator[tuple[int, list[tuple[int, int]]]]:
        """Per string, its triggers as (end offset, trigger id)."""
        ends, starts, first = self._book.trigger_ends(batch.utf8), batch.starts, 0
        while first < len(ends):
            # A trigger may take in the NUL that closes its string.
            index = bisect_right(starts, ends[first][0] - 1 or 1) - 1
            after = bisect_left(ends, (starts[index + 1] + 1,), first)
            yield index, ends[first:after]
            first = after

    def _worth_a_look(self, batch: Batch, index: int, ends: list[tuple[int, int]]) -> list[tuple[int, str]]:
        """One string's triggers as (end offset, rule).

        Most numbers are dates, prices and ids. One native look around them spares building a window.
        """
        data, opening, closing = batch.utf8, batch.starts[index] - 1, batch.starts[index + 1]
        takes_any_number = self.on_refusal is not None or self._is_cue_field(batch.fields[index])
        wanted, judged_until, is_promising = [], closing if takes_any_number else 0, takes_any_number
        for end, trigger in ends:
            if not self._is_for_digits[trigger]:
                wanted += [(end, name) for name in self._triggered[trigger]]
                continue
            if end > judged_until:
                start, stop = end - _SIGN_BYTES, end + 2 * _RUN_REACH
                nearby = data[start if start > opening else opening : stop if stop < closing else closing]
                is_promising, judged_until = self._has_number_sign(nearby), end + _NUMBER_AFFIX
            if is_promising:
                wanted.append((end, _NUMBERS))
        return wanted

    def _has_number_sign(self, nearby: bytes) -> bool:
        if nearby.isascii():
            return self._book.number_signs.occurs_in(nearby[-_SIGN_CHARACTERS:])
        folded = fold(nearby.decode("utf-8", "ignore")[-_SIGN_CHARACTERS:])
        return self._book.number_signs.occurs_in(folded.replace("İ", "I").encode())

    def _at(self, batch: Batch, index: int, wanted: list[tuple[int, str]]) -> list[Hit]:
        text, around = batch.texts[index], self.surroundings(batch, index)
        points, spots = CodePoints(batch.utf8, text.isascii(), batch.starts[index]), defaultdict(list)
        for end, name in wanted:
            spots[name].append(points.at(end))
        hits = self._numbers(text, around, spots.pop(_NUMBERS)) if _NUMBERS in spots else []
        for name, own in spots.items():
            hits += self._near(text, around, own, self._book.rules[name])
        return hits

    def _near(self, text: str, around: Surroundings, spots: list[int], rule: Rule) -> list[Hit]:
        hits = []
        for start, end in _stretches(text, spots, rule.reach):
            window = self.window(text, around, start, end)
            hits += self._confirmed(rule, window, start - window.offset, end - window.offset)
        return hits

    def _numbers(self, text: str, around: Surroundings, spots: list[int]) -> list[Hit]:
        hits = []
        for start, end in _stretches(text, spots, _RUN_REACH):
            window = self.window(text, around, start, end)
            for run in RUN.finditer(window.text, start - window.offset):
                first, last = run.span()
                if first >= end - window.offset:
                    break
                if is_everyday_number(run[0]):
                    continue
                left, right = max(first - _NUMBER_AFFIX, 0), last + _NUMBER_AFFIX
                for rule in self._numeric_rules(window, first, last):
                    if rule.reads_runs:
                        hits += self._confirmed(rule, window, first, last)
                    else:
                        hits += self._confirmed(rule, window, left, right)
        return hits

    def _numeric_rules(self, window: Window, start: int, end: int) -> Iterable[Rule]:
        """The rules whose shape is here, and those that a word nearby calls for."""
        nearby = window.text[max(start - CONTEXT, 0) : end + _RUN_REACH].replace("İ", "I")
        label = label_of(window.around.field) if start + window.offset <= CONTEXT else ""
        signs = self._book.number_signs.ends(encode(f" {label} {nearby} "))
        rules = [rule for _, sign in signs for rule in self._signalled[sign]]
        return {rule.id: rule for rule in rules + (self._run_readers if self.on_refusal else [])}.values()

    def _confirmed(self, rule: Rule, window: Window, start: int, end: int) -> list[Hit]:
        hits = []
        for candidate, verdict in apply_rule(rule, window, start, end):
            if not isinstance(verdict, str):
                hits += self.accepted(window, verdict)
            elif self.on_refusal:
                first, last = candidate.start + window.offset, candidate.end + window.offset
                self.on_refusal(window.around.position, rule, first, last, verdict)
        return hits


def _stretches(text: str, spots: Sequence[int], reach: int) -> Iterator[tuple[int, int]]:
    """The text within reach of the spots, merged so that no part is read twice, and never cut inside a token."""
    start, end = max(spots[0] - reach, 0), 0
    for spot in spots:
        if end and spot - reach > end:
            yield start, end
            start = spot - reach
        if spot + reach > end:
            end = _TOKEN_TAIL.match(text, spot + reach).end()  # type: ignore[union-attr]
    yield start, end
