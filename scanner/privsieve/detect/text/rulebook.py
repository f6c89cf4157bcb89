"""Every pack in use as one compiled whole, cached so that a start parses no YAML."""

import hashlib
import marshal
import platform
import sys
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any

import hyperscan
import numpy as np

from privsieve.core.batch import Batch, Positions
from privsieve.core.errors import UsageError
from privsieve.detect.long_runs import near_long_words
from privsieve.detect.text.allow import AllowList
from privsieve.detect.text.packs import Rule
from privsieve.detect.text.settings import TextSettings
from privsieve.detect.text.slow_triggers import where_slow_triggers_can_match
from privsieve.detect.text.triggers import HYPERSCAN_VERSION, ID_BITS, PatternSet
from privsieve.detect.text.words import CueWords
from privsieve.resources import storage
from privsieve.resources.cache import cached
from privsieve.resources.folders import shipped

_NONE = np.empty(0, np.int64)


class RuleBook:
    def __init__(self, digest: str, content: dict[str, Any]) -> None:
        self.digest = digest
        """Of the packs and of the code that applies them."""
        self.rules = {rule["id"]: Rule.model_construct(**rule) for rule in content["rules"]}
        self._triggers, self._slow_triggers, self._long_word_triggers = (
            PatternSet(content[name]) for name in ("triggers", "slow_triggers", "long_word_triggers")
        )
        self.triggered: list[tuple[str, ...]] = content["triggered"]
        """By trigger id, the ids of its rules, or a kind of second reading. The shared trigger for digits has none."""
        self.number_signs = PatternSet(content["number_signs"])
        """The cue words and telling shapes of all rules for numbers."""
        self.signalled: list[tuple[str, ...]] = content["signalled"]
        """By sign id, the ids of its rules."""
        self.phone_cues = frozenset(content["phone_cues"])
        """The signs that are words for phones and calls."""
        self.name_cues = PatternSet(content["name_cues"])
        self.words = CueWords(
            content["words"],
            PatternSet(content["word_database"]),
            PatternSet(content["label_database"]),
            content["in_labels"],
        )
        self.allowed = AllowList(content["allow"])
        self.samples = AllowList([entry for entry in content["allow"] if entry["is_built_in"]])

    def trigger_ends(self, batch: Batch) -> tuple[Positions, Positions]:
        """The end offset and the id of every trigger that fires, in order."""
        fired = self._triggers.packed_ends(batch.utf8)
        fired += [end << ID_BITS | number for end, number in near_long_words(batch, self._long_word_triggers.ends)]
        narrowed = where_slow_triggers_can_match(batch.utf8)
        slow = self._slow_triggers.packed_ends(narrowed.data)
        if not fired and not slow:
            return _NONE, _NONE
        packed = np.array(slow + fired, np.int64)
        if len(narrowed.starts):
            own = packed[: len(slow)]
            own += narrowed.shifts_at(own >> ID_BITS) << ID_BITS
        packed.sort()
        return packed >> ID_BITS, packed & (1 << ID_BITS) - 1

    @classmethod
    def load(cls, settings: TextSettings, with_context: bool, more_types: Collection[str] = ()) -> "RuleBook":
        """`more_types` are those of other detectors, which an allow-list may name too."""
        packs = [*shipped_packs(), *map(storage.local_path, settings.packs)]
        allow_lists = list(map(storage.local_path, settings.allow_lists))
        digest = _digest(
            [
                *packs,
                *allow_lists,
                *_in_order(Path(__file__).parent.rglob("*.py")),
                shipped("rules") / "top-level-domains.txt",
            ]
        )
        build = f"{sys.implementation.cache_tag}-{platform.machine()}-{HYPERSCAN_VERSION}"
        chosen = "-".join(["context" if with_context else "fast", *sorted(set(settings.categories))])

        def make() -> bytes:
            from privsieve.detect.text.compiler import compile_packs

            return marshal.dumps(compile_packs(packs, allow_lists, with_context, settings.categories, more_types))

        # Hyperscan refuses a database that was built for another processor.
        name = f"rules/{digest}-{chosen}-{build}"
        return cached(name, make, lambda stored: cls(digest, marshal.loads(stored)), hyperscan.error)


def shipped_packs() -> list[Path]:
    root = shipped("rules")
    return _in_order(path for folder in ("pii", "secrets", "words", "allow") for path in (root / folder).glob("*.yaml"))


def _in_order(paths: Iterable[Path]) -> list[Path]:
    return sorted(paths, key=Path.as_posix)


def _digest(paths: Sequence[Path]) -> str:
    whole = hashlib.sha256()
    for path in paths:
        try:
            whole.update(path.read_bytes().replace(b"\r\n", b"\n") + b"\0")
        except OSError as error:
            raise UsageError(f"cannot read {path}: {error.strerror}") from None
    return whole.hexdigest()[:16]
