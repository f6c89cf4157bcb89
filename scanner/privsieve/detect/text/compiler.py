"""Reads packs, refuses what is wrong in them, and compiles the rest into plain data."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

import hyperscan
import re2

from privsieve.core.errors import UsageError, unknown_name
from privsieve.detect.text import triggers
from privsieve.detect.text.checks import load_check
from privsieve.detect.text.packs import CUES, DIGITS, Pack, Rule
from privsieve.detect.text.patterns import compiled
from privsieve.detect.text.readings.kinds import KINDS
from privsieve.detect.text.slow_triggers import apart
from privsieve.detect.text.words import Entry, bears_on, search_pattern, simplify
from privsieve.resources.folders import shipped

_TERM = re.compile(r"\{\{(\w+)\}\}")

_NAME_CUES = ("person_cue", "asks_name", "asks_birth", "asks_address")
_LABELS_OF_CHECKS = ("email", "ip", "product_number", "unit", "version")
"""Checks often ask for these. Any other list works as a label too, but more slowly."""


def compile_packs(
    pack_files: Sequence[Path],
    allow_files: Sequence[Path],
    with_context: bool,
    categories: Collection[str],
    more_types: Collection[str],
) -> dict[str, Any]:
    """Every rule is checked and listed, but only those of `categories` are searched for."""
    packs = [(path, Pack.from_yaml(path)) for path in [*pack_files, *allow_files]]
    lists: dict[str, list[str]] = defaultdict(list)
    rules: dict[str, Rule] = {}
    for path, pack in packs:
        if path in allow_files and not pack.allow:
            raise UsageError(f"{path}: an allow-list needs entries under the key 'allow'")
        for name, words in pack.words.items():
            lists[name] += words
    for path, pack in packs:
        for number, entry in enumerate(pack.rules, 1):
            source = f"{path}: rule {entry.get('id', number)}"
            rule = Rule.checked(_with_terms(pack.defaults | entry, pack.terms, source), source)
            if rule.id in rules:
                raise UsageError(f"{source}: another rule has this id")
            try:
                _verify(rule, lists)
            except UsageError as error:
                raise UsageError(f"{source}: {error}") from None
            rules[rule.id] = rule

    table = _word_table(lists)

    def word_patterns(names: Collection[str]) -> list[str]:
        return [triggers.word_pattern(*entry[:3]) for entry in table if not entry[3].isdisjoint(names)]

    chosen = [rule for rule in rules.values() if rule.category in categories]
    needs_digits = any(rule.trigger == DIGITS for rule in chosen)
    by_trigger: dict[str, list[str]] = {trigger: [] for trigger in triggers.DIGIT_RUNS if needs_digits}
    by_long_word: dict[str, list[str]] = {}
    for rule in chosen:
        if rule.trigger != DIGITS and not rule.fields and (with_context or rule.profile == "fast"):
            own = [rule.trigger or triggers.leading_part(rule.pattern)]
            for trigger in word_patterns(rule.cues) if rule.trigger == CUES else own:
                (by_long_word if rule.long_word else by_trigger).setdefault(trigger, []).append(rule.id)
    for name, kind in KINDS.items():
        by_trigger |= {trigger: [name] for trigger in kind.triggers}
        by_long_word |= {trigger: [name] for trigger in kind.long_word_triggers}
    quick: dict[str, list[str]] = {}
    slow: dict[str, list[str]] = {}
    for trigger, names in by_trigger.items():
        for part, group in zip(apart(trigger), (quick, slow), strict=True):
            if part:
                group.setdefault(part, []).extend(names)
    signs: dict[str, list[str]] = defaultdict(list)
    for rule in (rule for rule in rules.values() if rule.trigger == DIGITS):
        for sign in word_patterns(rule.cues) + ([triggers.leading_part(rule.shape)] if rule.shape else []):
            signs[sign].append(rule.id)
    phone_cues = {sign for rule in rules.values() if rule.reads_runs for sign in word_patterns(rule.cues)}
    fast = [rule for rule in rules.values() if rule.profile == "fast"]
    in_labels = frozenset([*_LABELS_OF_CHECKS, *(name for rule in fast for name in rule.cues + rule.against)])
    labels = bears_on(table, in_labels)
    return {
        "number_signs": _compile_triggers(signs),
        "signalled": [tuple(ids) for ids in signs.values()],
        "phone_cues": [number for number, sign in enumerate(signs) if sign in phone_cues],
        "name_cues": triggers.compile_patterns(word_patterns(_NAME_CUES)),
        "rules": [rule.model_dump() for rule in rules.values()],
        "triggers": _compile_triggers(quick),
        "slow_triggers": _compile_triggers(slow, first_id=len(quick)),
        "long_word_triggers": _compile_triggers(by_long_word, first_id=len(quick) + len(slow)),
        "triggered": [tuple(ids) for group in (quick, slow, by_long_word) for ids in group.values()],
        "words": table,
        "word_database": triggers.compile_patterns([search_pattern(entry) for entry in table]),
        "label_database": triggers.compile_patterns([search_pattern(table[number]) for number in labels], labels),
        "in_labels": in_labels,
        "allow": list(_allowances(packs, {*more_types, *(rule.type for rule in rules.values())})),
    }


def _with_terms(entry: dict[str, object], terms: dict[str, str], source: str) -> dict[str, object]:
    def expanded(pattern: str, names: list[str]) -> str:
        def term(used: re.Match[str]) -> str:
            if used[1] not in names:
                raise UsageError(f"{source}: {unknown_name('term', used[1], names)}")
            return expanded(terms[used[1]], names[: names.index(used[1])])

        return _TERM.sub(term, pattern)

    patterns = {key: entry.get(key) for key in ("pattern", "trigger", "alone", "fields")}
    return entry | {key: expanded(text, list(terms)) for key, text in patterns.items() if isinstance(text, str)}


def _verify(rule: Rule, lists: dict[str, list[str]]) -> None:
    for pattern in filter(None, (rule.pattern, rule.alone, rule.fields)):
        _verify_pattern(pattern)
    if compiled(rule.pattern).matches_whole(b""):
        raise UsageError("the pattern matches the empty string")
    if (rule.trigger == CUES or rule.alone) and not rule.cues:
        raise UsageError("'trigger: cues' and 'alone' need 'cues'")
    if rule.long_word and rule.trigger in (CUES, DIGITS):
        raise UsageError(f"'long_word' needs a pattern as its trigger, not '{rule.trigger}'")
    if rule.check:
        load_check(rule.check)
    for name in rule.cues + rule.against:
        if name not in lists:
            raise unknown_name("word list", name, lists)


def _verify_pattern(pattern: str) -> None:
    try:
        compiled(pattern)
    except re2.error as error:
        cause = error.args[0].decode() if isinstance(error.args[0], bytes) else error.args[0]
        raise UsageError(f"not a valid RE2 pattern ({cause}). RE2 has no lookaround or backreferences") from None


def _compile_triggers(by_trigger: dict[str, list[str]], first_id: int = 0) -> bytes:
    try:
        return triggers.compile_patterns(list(by_trigger), range(first_id, first_id + len(by_trigger)))
    except hyperscan.error:
        # Hyperscan does not say which pattern it refused. Users' rules come last, so start there.
        for trigger, ids in reversed(by_trigger.items()):
            try:
                triggers.compile_patterns([trigger])
            except hyperscan.error as error:
                raise UsageError(
                    f"rule {ids[0]}: cannot be searched for ({error}). Give it a 'trigger': a short, "
                    "simple pattern that occurs in every match"
                ) from None
        raise


def _word_table(lists: dict[str, list[str]]) -> list[Entry]:
    holders: dict[str, set[str]] = defaultdict(set)
    for name, words in lists.items():
        for word in words:
            if not word.strip("* "):
                raise UsageError(f"the word list {name} holds an empty word")
            holders[simplify(word)].add(name)
    return [(word.strip("*"), word[0] == "*", word[-1] == "*", frozenset(names)) for word, names in holders.items()]


def _allowances(packs: Sequence[tuple[Path, Pack]], types: set[str]) -> Iterator[dict[str, Any]]:
    for path, pack in packs:
        for allowance in pack.allow:
            try:
                for pattern in allowance.patterns:
                    _verify_pattern(pattern)
                for name in set(allowance.types) - types:
                    raise unknown_name("type", name, types)
            except UsageError as error:
                raise UsageError(f"{path}: {error}") from None
            yield allowance.model_dump() | {"is_built_in": path.is_relative_to(shipped("rules"))}
