"""The sieve. `run`, `check` and users' own programs all find, decide, edit and rescan through it."""

from __future__ import annotations

import threading
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar, cast

from privsieve.core.batch import Batch
from privsieve.core.decisions import Removals
from privsieve.core.errors import UnreadableRecord, UsageError
from privsieve.core.fields import FILE_NAMES
from privsieve.core.findings import Finding
from privsieve.core.records import Broken, Record
from privsieve.core.shards import Changes, Chunk
from privsieve.core.versions import digest, refuse_other_versions
from privsieve.detect.consent.screening import Notes, Required, Screener, lists_identity
from privsieve.detect.registry import Detectors
from privsieve.detect.text.recurrence import with_repeats
from privsieve.detect.visual import inline
from privsieve.policy.edits import Redactor, numbered_by_key, tagging
from privsieve.policy.judging import Judge
from privsieve.policy.model import Policy, built_in_policies, load_policy
from privsieve.resources.keys import Key, ensure_key_file
from privsieve.sieve import items
from privsieve.sieve.base_values import base_value
from privsieve.sieve.revising import Editor, Revision
from privsieve.sieve.settings import SieveSettings

if TYPE_CHECKING:
    from privsieve.imaging.decode import Decoded

Item = TypeVar("Item")
ByRow = dict[int, list[Finding]]
SeeImage = Callable[[int, "Decoded"], None]
"""Is shown each picture of a readable record, with its row."""


class Sieve:
    """Finds personal data, secrets and faces in what a program holds in memory, and removes them as a job would.

    It takes a `Job`, or a job's detection and policy settings by name. It pickles, and threads may share it.
    """

    def __init__(self, job: SieveSettings | None = None, /, **settings: Any) -> None:
        if getattr(job, "benchmarks", None) or getattr(getattr(job, "overlap", None), "duplicates", None):
            raise UsageError("a Sieve looks for neither benchmarks nor duplicates; use privsieve.run for those")
        if getattr(getattr(job, "people", None), "max_per_person", None):
            raise UsageError("a Sieve sees one record at a time, so it cannot cap a person's; use privsieve.run")
        if any(source.policy for source in getattr(job, "sources", {}).values()):
            raise UsageError("a Sieve sees no paths, so it cannot tell sources apart; make one for each policy")
        given = SieveSettings.among(job).model_dump() if job else {}
        sources = settings.get("detectors", given.get("detectors")) or ()
        sources = sources if isinstance(sources, list | tuple) else [sources]
        self._objects = [source for source in sources if not isinstance(source, str)]
        given |= settings | {"detectors": [source for source in sources if isinstance(source, str)]}
        self.settings = SieveSettings.checked(given, "Sieve").with_absolute_paths()
        self.policy = load_policy(self.settings.policy)
        self.key_id: str | None = None
        """Set if findings get fingerprints, which a plain sieve does not need."""
        if self.settings.key_file or self.settings.consent.takedowns or self.policy.replacement != "placeholder":
            self.settings = self.settings.model_copy(update={"key_file": str(ensure_key_file(self.settings.key_file))})
            self.key_id = Key.load(self.settings.key_file or "").id
        self.run_id = ""
        """Sets a job's models apart from those that a lasting worker loaded for an earlier job."""
        self._local, self._variant = threading.local(), ""
        self.versions = dict(self._parts.detectors.name_scope.versions)
        self.lists_identity = lists_identity(self.settings.consent, self._parts.required)
        """None without lists and requirements."""
        if self.lists_identity:
            assert self.screener  # so that a fault in a list shows now
        if self.settings.policy not in built_in_policies():
            from privsieve.sieve.policy_names import refuse_unknown_names

            refuse_unknown_names(self.policy, self.settings.text, self.detectors)

    # What users call. docs/python.md says what an item may be.

    def find(self, item: object) -> list[Finding]:
        """Everything that is found in a text, a record, an image or an Arrow table, whatever the policy says of it."""
        findings: list[Finding] = []
        for chunk in items.chunks_of(item):
            found, listed = self._examine(chunk)
            findings += (one for row in sorted({*found, *listed}) for one in listed.get(row, []) + found.get(row, []))
        return findings

    def clean(self, item: Item) -> Item | None:
        """What a job would release, or None if the policy drops it. A table loses its dropped rows."""
        return self.clean_many([item])[0]

    def clean_many(self, many: Iterable[Item]) -> list[Item | None]:
        """The same for each of several, in less time."""
        return cast("list[Item | None]", items.revised(many, self._changes))

    def _examine(self, chunk: Chunk) -> tuple[ByRow, ByRow]:
        batch, found = self.scan(chunk.batch())
        if batch.broken:
            raise UnreadableRecord(f"{batch.broken[0].place} cannot be scanned: {batch.broken[0].cause}")
        return found, self.screen(batch, found, Notes()) if self.lists_identity else {}

    def _changes(self, chunk: Chunk) -> Changes:
        found, listed = self._examine(chunk)
        judged = {row: self.judge(found.get(row, ()), listed.get(row, ())) for row in sorted({*found, *listed})}
        changes: dict[int, Record | None] = {row: None for row, one in judged.items() if one.outcome == "dropped"}
        if edited := [(chunk.record(row), one.removals) for row, one in judged.items() if one.outcome == "changed"]:
            revisions = self.revise(edited, self.redactor(numbered_by_key(lambda: self._parts.key)))
            changes |= {record.row: revision.record for (record, _), revision in zip(edited, revisions, strict=True)}
        return changes

    # What the steps of a job call.

    @property
    def detectors(self) -> Detectors:
        return self._parts.detectors

    @property
    def screener(self) -> Screener:
        return self._parts.screener

    @property
    def judge(self) -> Judge:
        return self._parts.judge

    @property
    def key(self) -> Key:
        return self._parts.key

    def scan(self, batch: Batch, see_image: SeeImage | None = None) -> tuple[Batch, ByRow]:
        """The records that can be read, and the findings of each in order. Those hold fingerprints, never values."""
        findings: list[Finding] = []
        if (batch := inline.attached_to_batch(batch)).pictures:
            batch = self._scan_images(batch, findings, see_image)
        found: ByRow = defaultdict(list)
        for finding in [*self._in_texts(batch), *findings]:
            found[finding.row].append(finding)
        for row, some in found.items():
            found[row] = self._fingerprinted(with_repeats(batch.record(bisect_left(batch.rows, row)), some))
        return batch, {row: sorted(found[row], key=_place_in_record) for row in sorted(found)}

    def screen(self, batch: Batch, found: ByRow, notes: Notes) -> ByRow:
        """What the publisher's lists and requirements say."""
        if not self.lists_identity:
            return {}
        screener = self.screener
        listed = {record.row: screener.screen(record, found.get(record.row, ()), notes) for record in batch.records()}
        return {row: findings for row, some in listed.items() if (findings := list(some))}

    def redactor(self, name_number: Callable[[str], str]) -> Redactor:
        if self.policy.replacement == "surrogate":
            from privsieve.policy.surrogates import Surrogates

            return Redactor(name_number, Surrogates(self.key, self.detectors.rules.book.rules).of, only_once=True)
        return Redactor(name_number, tagging(self.key) if self.policy.replacement == "tag" else None)

    def revise(self, records: Sequence[tuple[Record, Removals]], redactor: Redactor) -> list[Revision]:
        """Each record without what is to be removed, and scanned again until the policy has nothing left to change."""
        return Editor(self.detectors, self.judge, redactor, self._fingerprinted).revise(records)

    def with_policy(self, policy: Policy) -> Sieve:
        other = object.__new__(Sieve)
        lists = self.lists_identity
        if policy.require != self.policy.require:
            lists = lists_identity(self.settings.consent, _required_by(policy))
        other.__setstate__(self.__getstate__() | {"policy": policy, "lists_identity": lists})
        other._local = self._local
        return other

    def _in_texts(self, batch: Batch) -> list[Finding]:
        findings = self.detectors.in_texts(batch)
        if not batch.exact_record:
            return findings
        # A finding names its string by position, so a record whose strings are in another order is scanned as it is.
        positions = {bisect_left(batch.rows, finding.row) for finding in findings}
        others = {batch.rows[at]: batch.record(at) for at in sorted(positions) if not batch.is_in_order(at)}
        again = self.detectors.in_texts(Batch.of_records(list(others.values()))) if others else []
        return [finding for finding in findings if finding.row not in others] + again

    def _scan_images(self, batch: Batch, findings: list[Finding], see_image: SeeImage | None) -> Batch:
        from privsieve.detect.visual.ahead import decoded_ahead

        broken, records = {}, {position: batch.record(position) for position in batch.pictures}
        files = (picture.data for record in records.values() for picture in record.pictures)
        decoded = decoded_ahead(files, self.detectors.announce)
        for position, record in records.items():
            images, found = [], []
            try:
                for part, image in enumerate(list(islice(decoded, len(record.pictures)))):
                    picture = record.pictures[part]
                    if isinstance(image, UnreadableRecord):
                        raise image
                    images.append(image)
                    found += self.detectors.in_image(record, part, image)
            except UnreadableRecord as error:
                stem = next((t for f, t in zip(record.fields, record.texts, strict=True) if f.name in FILE_NAMES), None)
                place = f"{stem}.{picture.field}" if stem else f"row {record.row}"
                broken[position] = Broken(record.row, place, str(error))
                continue
            findings += found
            for image in images if see_image else ():
                cast(SeeImage, see_image)(record.row, image)
        return batch.without(broken)

    def _fingerprinted(self, findings: list[Finding]) -> list[Finding]:
        """Values end here: what leaves the sieve can be stored."""
        for finding in findings:
            if finding.value is not None and self.key_id:
                finding.fingerprint = self.key.fingerprint(finding.type, finding.value)
                if (base := base_value(finding.type, finding.value)) != finding.value:
                    finding.base_fingerprint = self.key.fingerprint(finding.type, base)
            finding.value = None
        return findings

    # A pickle holds paths, settings and versions, never the key or a model.

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_local"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        # The policies of one job's sources share its detectors, so that models are loaded once.
        self._variant = digest([self.policy.model_dump_json(), self.lists_identity])
        settled = [self.settings.model_dump_json(), self.versions, self.run_id or self._variant]
        # A worker gets the same sieve with every task. Detector objects may differ in ways that no version shows.
        self._local = threading.local() if self._objects else _shared(digest([*settled, self.key_id]))

    @property
    def _parts(self) -> _Parts:
        built: dict[str, _Parts] = vars(self._local)
        if self._variant in built:
            return built[self._variant]
        detectors = next((other.detectors for other in built.values()), None) or Detectors(self.settings, self._objects)
        parts = _Parts(self.settings, self.policy, detectors, self.key_id)
        if hasattr(self, "lists_identity"):
            lists = lists_identity(self.settings.consent, parts.required)
            here = {**parts.detectors.name_scope.versions, "lists": lists}
            refuse_other_versions({**self.versions, "lists": self.lists_identity}, here)
        built[self._variant] = parts
        return parts


class _Parts:
    """What each thread builds for itself."""

    def __init__(self, settings: SieveSettings, policy: Policy, detectors: Detectors, key_id: str | None) -> None:
        self._settings = settings
        if key_id and self.key.id != key_id:
            raise UsageError(f"a worker has another key in {settings.key_file}; all must read the same file")
        self.detectors, self.judge = detectors, Judge(policy)
        self.required = _required_by(policy)

    @cached_property
    def key(self) -> Key:
        return Key.load(self._settings.key_file or ensure_key_file(None))

    @cached_property
    def screener(self) -> Screener:
        return Screener(self._settings.consent, self.required, self.detectors, lambda: self.key)


def _required_by(policy: Policy) -> Required:
    return [(requirement.field, requirement.one_of) for requirement in policy.require]


@lru_cache(maxsize=2)
def _shared(identity: str) -> threading.local:
    return threading.local()


def _place_in_record(finding: Finding) -> tuple[str, int, int, int]:
    return finding.medium, finding.part, finding.frame, finding.start or 0
