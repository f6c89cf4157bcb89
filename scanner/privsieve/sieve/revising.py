"""Editing records, and scanning each changed one again until it is clean.

It is rescanned whole, since context words and linked names can lie anywhere in a record.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from privsieve.core.batch import Batch
from privsieve.core.decisions import Removals
from privsieve.core.errors import UnreadableRecord, UnreadableShard
from privsieve.core.findings import Finding
from privsieve.core.records import HEADER_ROW, Record
from privsieve.detect.registry import Detectors
from privsieve.detect.text.forms import Value, is_number
from privsieve.detect.text.recurrence import values_of, with_repeats
from privsieve.detect.text.spellings import Spellings
from privsieve.detect.visual import inline
from privsieve.formats.digests import are_random_uuids
from privsieve.formats.stored_hashes import with_new_text_hashes, with_true_hashes
from privsieve.policy.edits import Redactor
from privsieve.policy.judging import Judge

if TYPE_CHECKING:
    from privsieve.imaging.decode import Decoded

_ROUNDS = 4
NOT_CLEAN = "still not clean after editing"
NOT_WRITABLE = "image cannot be written back"


class Revision(NamedTuple):
    record: Record | None
    dropped_for: str | None = None
    exposed: Sequence[str] = ()
    """The types of what the edits laid open, and which went too."""
    kept: Sequence[str] = ()
    """The types of what the last scan saw and the policy keeps."""


@dataclass
class _Draft:
    """A record on its way to being clean."""

    record: Record
    removals: Removals
    """What the next round acts on. There are none once it is clean or dropped."""
    dropped_for: str | None = None
    exposed: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    removed: list[Value] = field(default_factory=list)
    name_numbers: dict[str, str] = field(default_factory=dict)
    originals: dict[int, Decoded] = field(default_factory=dict)
    acted_in_images: dict[int, list[Finding]] = field(default_factory=dict)
    left_in_images: dict[int, list[Finding]] = field(default_factory=dict)

    def drop(self, reason: str) -> None:
        if self.record.row == HEADER_ROW:
            raise UnreadableShard("its header holds findings that cannot be removed")
        self.dropped_for, self.removals = reason, []


@dataclass(frozen=True)
class Editor:
    detectors: Detectors
    judge: Judge
    redactor: Redactor
    fingerprinted: Callable[[list[Finding]], list[Finding]]

    def revise(self, records: Sequence[tuple[Record, Removals]]) -> list[Revision]:
        records = [(inline.attached_if_edited(record, removals), removals) for record, removals in records]
        if len(records) > 1 and any(record.pictures for record, _ in records):
            return [self.revise([one])[0] for one in records]  # their pixels might not fit in memory together
        drafts = [_Draft(record, removals) for record, removals in records]
        self._clean(drafts)
        random_ids = are_random_uuids([record.id for record, _ in records])
        return [
            Revision(None, draft.dropped_for)
            if draft.dropped_for is not None
            else Revision(self._finished(record, draft, random_ids), None, draft.exposed, draft.kept)
            for (record, _), draft in zip(records, drafts, strict=True)
        ]

    def _finished(self, before: Record, draft: _Draft, id_is_random: bool) -> Record:
        """Without the copies that are no findings: hashes of its old content, and numbers that are not scanned."""
        after = with_new_text_hashes(before, draft.record, self.redactor.name_number, id_is_random)
        if before.pictures:
            after = inline.detached(with_true_hashes(before, after))
        if numbers := list(filter(is_number, draft.removed)):
            after.is_removed = Spellings(numbers).is_number  # the edit made this record, so nothing else has it
        return after

    def _clean(self, drafts: list[_Draft]) -> None:
        """An edit can expose a new finding, so edit and scan until nothing is left to act on."""
        for redactor in (self.redactor, *[self.redactor.for_rescans] * (_ROUNDS - 1)):
            for draft in drafts:
                self._edit(draft, redactor)
            drafts = [draft for draft in drafts if draft.dropped_for is None]
            by_row = defaultdict(list)
            for finding in self.detectors.in_texts(Batch.of_records([draft.record for draft in drafts])):
                by_row[finding.row].append(finding)
            for draft in drafts:
                left = [*by_row[draft.record.row], *chain.from_iterable(draft.left_in_images.values())]
                self._judge(draft, left and with_repeats(draft.record, left))
            if not (drafts := [draft for draft in drafts if draft.removals]):
                return
        for draft in drafts:
            draft.drop(NOT_CLEAN)

    def _edit(self, draft: _Draft, redactor: Redactor) -> None:
        in_texts = [removal for removal in draft.removals if removal[0].medium == "text"]
        in_images = [finding for finding, _ in draft.removals if finding.medium == "image"]
        draft.removed += (value for value, _ in values_of(draft.record, (finding for finding, _ in in_texts)))
        draft.record = redactor.apply(draft.record, in_texts, draft.name_numbers)
        for finding in in_images:
            draft.acted_in_images.setdefault(finding.part, []).append(finding)
        try:
            for part in sorted({finding.part for finding in in_images}):
                self._edit_image(draft, part)
        except UnreadableRecord:
            draft.drop(NOT_WRITABLE)

    def _edit_image(self, draft: _Draft, part: int) -> None:
        """Every round starts from the original pixels, so that an image is compressed again only once."""
        from privsieve.imaging.decode import decode
        from privsieve.imaging.edit import clean

        if part not in draft.originals:
            draft.originals[part] = decode(draft.record.pictures[part].data)
        data = clean(draft.originals[part], draft.acted_in_images[part])
        draft.record = inline.with_picture(draft.record, part, data)
        draft.left_in_images[part] = self.detectors.in_image(draft.record, part, decode(data))

    def _judge(self, draft: _Draft, findings: list[Finding]) -> None:
        draft.removals, draft.kept = [], [finding.type for finding in findings]
        if not findings:
            return
        judgement = self.judge(findings)
        if judgement.dropped_for is not None:
            draft.drop(judgement.dropped_for)
        else:
            draft.removals = judgement.removals
            draft.exposed += [finding.type for finding in self.fingerprinted([one for one, _ in draft.removals])]
