"""What is said in answer to "Your name?", "Date of birth?" or "Where do you live?", on the next line or turn."""

import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache

from privsieve.core.batch import Batch
from privsieve.detect.text.candidates import Candidate, RuleHit, Window
from privsieve.detect.text.checks.people import NAME_WORD, canonical_date, canonical_name, trimmed_name
from privsieve.detect.text.engine import Engine
from privsieve.detect.text.patterns import compiled
from privsieve.detect.text.people.across import turn_of
from privsieve.detect.text.people.function_words import FunctionWords
from privsieve.detect.text.people.rules import ANSWER_RULE, BIRTH_ANSWER_RULE

QUESTIONS = ("asks_name", "asks_birth", "asks_address")
_QUESTION, _ANSWER, _LAST_WORDS = 100, 120, 300
_TO_NEXT_SPEAKER = re.compile(r"[^\n]{0,150}\n\s{0,4}(?:[*<\[|#]{0,4} ?[\w .-]{1,24}[*>\]|]{0,3}[:\]>][* \n]{0,3})")
_TO_NEXT_LINE = re.compile(r"[^\n?]{0,80}\?[^\n]{0,3}\n\s{0,4}(?:[\"'-] ?)?")
_WORDS = re.compile(rf"{NAME_WORD}(?:\.? {NAME_WORD}){{0,5}}")
_AFTER_A_NAME = re.compile(r" ?(?:[\r\n.,;!(\d/-]|\Z)| (?:and|und|et|y|e|и) ")


def answers(
    engine: Engine,
    batch: Batch,
    questions: Mapping[int, list[tuple[int, frozenset[str]]]],
    hits: Mapping[int, list[RuleHit]],
    date_pattern: str | None,
    function_words: FunctionWords,
) -> Iterator[tuple[int, RuleHit]]:
    """Names and birth dates. An address that was found already is marked as its speaker's own."""
    text_at = lru_cache(2)(batch.__getitem__)

    @cache
    def turns_at(position: int) -> dict[tuple[str, int, str] | None, int]:
        return {turn_of(batch.field_of(index)): index for index in batch.indexes_at(position)}

    @cache
    def addresses_in(index: int) -> dict[int, RuleHit]:
        return {hit.start: hit for hit in hits.get(index, ()) if hit.rule.type == "STREET_ADDRESS"}

    for asked_in, spots in questions.items():
        text = text_at(asked_in)
        for spot, asked in spots:
            index, start = asked_in, 0
            turn = turn_of(batch.field_of(asked_in)) if len(text) - spot <= _LAST_WORDS else None
            if turn and (following := (turn[0], turn[1] + 1, turn[2])) in turns_at(batch.owner(index)):
                index = turns_at(batch.owner(index))[following]
            elif found := _TO_NEXT_SPEAKER.match(text, spot) or _TO_NEXT_LINE.match(text, spot):
                start = found.end()
                if "?" not in found[0] and "please" not in text[max(spot - _QUESTION, 0) : start].lower():
                    continue
            else:
                continue
            window = engine.window(text_at(index), engine.surroundings(batch, index), start, start + _ANSWER)
            given = _name(window, start - window.offset, function_words) if "asks_name" in asked else []
            if "asks_birth" in asked and date_pattern:
                given += _date(window, start - window.offset, date_pattern)
            yield from ((index, hit) for hit in engine.accepted(window, given))
            for place in range(start, start + _ANSWER) if "asks_address" in asked else ():
                if address := addresses_in(index).get(place):
                    address.audience = "person"


def _name(window: Window, start: int, function_words: FunctionWords) -> list[RuleHit]:
    text, first = window.text, start
    for word in window.around.words.find(text[first : first + 50]):
        if "answer_lead" in word.lists and not any(map(str.isalnum, text[start : first + word.start])):
            start = first + word.end
    while text[start : start + 1] in tuple(" ,.!:-*\"'"):
        start += 1
    run = _WORDS.match(text, start)
    name = run and trimmed_name(Candidate(ANSWER_RULE, window, *run.span()))
    if not name or not _AFTER_A_NAME.match(text, name.end) or name.start > start + len("Prof. "):
        return []
    language = function_words.language_of(text, None)
    plain = [function_words.holds(language, word) for word in name.text.split()]
    if all(plain) or (name.text.islower() and (any(plain) or len(plain) > 3)):
        return []
    return name.hit("it answers a question for a name", canonical_name(name.text), "person")


def _date(window: Window, start: int, pattern: str) -> list[RuleHit]:
    line = window.text[start : start + _ANSWER].partition("\n")[0]
    if spans := compiled(pattern).search(data := line.encode(errors="replace")):
        written = data[slice(*spans[0])].decode()
        first = window.text.find(written, start)
        date = Candidate(BIRTH_ANSWER_RULE, window, first, first + len(written))
        if first >= 0 and (value := canonical_date(date)):
            return date.hit("it answers a question for a birth date", value, "person")
    return []
