"""Keeping stored hashes and sizes true once the bytes they describe have changed.

The hash of a text is also a copy of what was removed from it: anyone can try each phone number in the gap.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property, lru_cache

from privsieve.core.batch import SHORT_VALUE
from privsieve.core.records import Field, Record, Role
from privsieve.formats.digests import Algorithm, Stored, algorithms_for, digests_in

_IDENTITIES = frozenset({"id", "_id", "uid", "uuid", "key", "__key__"})
_SIZE_NAME = re.compile(r"(?:size|bytes|length)$")
_TELLING_BYTES = 8


@lru_cache(maxsize=256)
def _digests_in_short(text: str) -> tuple[Stored, ...]:
    """Keys and much metadata are the same in record after record."""
    return tuple(digests_in(text))


class Hashes:
    """Of some contents, each worked out when a string first seems to hold one."""

    def __init__(self, changes: Iterable[tuple[bytes, bytes]]) -> None:
        """Each old content comes with the one that replaces it."""
        self._given = changes
        self._known: dict[Algorithm, dict[bytes, bytes]] = {}

    @cached_property
    def _changes(self) -> list[tuple[bytes, bytes]]:
        return list(self._given)

    @classmethod
    def of_texts(cls, changes: Iterable[tuple[str, str]]) -> "Hashes":
        pairs = (pair for old, new in changes for pair in dict.fromkeys([(old, new), (old.strip(), new.strip())]))
        return cls((old.encode("utf-8", "surrogatepass"), new.encode("utf-8", "surrogatepass")) for old, new in pairs)

    def are_in(self, text: str) -> bool:
        return any(self._matches(text))

    def renewed(self, text: str, salt: Callable[[bytes], str] | None = None) -> str:
        """With the hashes of the new contents. `salt` gives, for an old hash, what sets the new one apart."""
        pieces, copied = [], 0
        for stored, algorithm, new in sorted(self._matches(text), key=lambda match: (match[0].start, -match[0].end)):
            if stored.start >= copied:
                digest = algorithm(new + salt(stored.digest).encode() if salt else new)
                pieces += [text[copied : stored.start], stored.spell(digest[: len(stored.digest)])]
                copied = stored.end
        return "".join([*pieces, text[copied:]]) if pieces else text

    def _matches(self, text: str) -> Iterator[tuple[Stored, Algorithm, bytes]]:
        for stored in _digests_in_short(text) if len(text) <= SHORT_VALUE else digests_in(text):
            for algorithm in algorithms_for(len(stored.digest)):
                if algorithm not in self._known:
                    self._known[algorithm] = {algorithm(old)[:_TELLING_BYTES]: new for old, new in self._changes}
                if (new := self._known[algorithm].get(stored.digest[:_TELLING_BYTES])) is not None:
                    yield stored, algorithm, new
                    break


def with_new_text_hashes(
    before: Record, after: Record, name_number: Callable[[str], str], id_is_random: bool = False
) -> Record:
    """`after`, without any hash of a string of `before` that has changed.

    Two texts may be equal once they are edited, so a hash that names its record gets a number of its own mixed in.
    """
    changes = [(old, new) for old, new in zip(before.texts, after.texts, strict=True) if old != new]
    if not changes:
        return after
    # The main text is mostly all that changed, and cannot hold its own hash.
    main, random_id = changes[0][1] if len(changes) == 1 else None, before.id if id_is_random else None
    holders = [
        part
        for part, text in enumerate(after.texts)
        if len(text) >= _TELLING_BYTES
        and text is not main
        and text != random_id
        and (len(text) > SHORT_VALUE or _digests_in_short(text))
    ]
    if not holders:
        return after
    hashes, numbers = Hashes.of_texts(changes), dict[bytes, str]()

    def salt(old: bytes) -> str:
        return numbers.get(old) or numbers.setdefault(old, name_number(old.hex()))

    texts = list(after.texts)
    for part in holders:
        texts[part] = hashes.renewed(texts[part], salt if _is_identity(after.fields[part]) else None)
    return replace(after, texts=texts)


def with_true_hashes(before: Record, after: Record, others: Iterable[tuple[bytes, bytes]] = ()) -> Record:
    """`after`, with each hash or size that described a picture of `before` describing its new bytes.

    `others` are further contents, old and new. A hash that matched nothing here, such as img2dataset's hash of the
    download before resizing, describes something else and stays. So does a sample's name, to which other files refer.
    """
    pictures = ((old.data, new.data) for old, new in zip(before.pictures, after.pictures, strict=True))
    changes = [(old, new) for old, new in (*pictures, *others) if old != new]
    if not changes:
        return after
    hashes, sizes = Hashes(changes), {str(len(old)): str(len(new)) for old, new in reversed(changes)}
    names = [text for place, text in zip(after.fields, after.texts, strict=True) if _is_identity(place)]
    in_names = {stored.digest for name in names for stored in digests_in(name)}

    def made_true(place: Field, text: str) -> str:
        if _SIZE_NAME.search(place.name) and text in sizes:
            return sizes[text]
        # A path or URL that holds the sample's name must go on pointing at it.
        is_link = ("." in text or "/" in text) and any(one.digest in in_names for one in digests_in(text))
        return text if _is_identity(place) or is_link else hashes.renewed(text)

    return replace(after, texts=list(map(made_true, after.fields, after.texts)))


def _is_identity(place: Field) -> bool:
    return place.role is Role.NAME or place.name in _IDENTITIES
