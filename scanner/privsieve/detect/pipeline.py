"""All of a job's detectors behind one call."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from privsieve.detect.consent import signals
from privsieve.detect.images import sidecars
from privsieve.detect.images.settings import ImageSettings
from privsieve.detect.text.detector import TextDetector
from privsieve.detect.text.settings import TextSettings
from privsieve.errors import UsageError
from privsieve.findings import Finding, Scope
from privsieve.keys import Key
from privsieve.records import Batch, Record
from privsieve.settings import Device, Profile

if TYPE_CHECKING:
    from privsieve.detect.images.detector import ImageDetector
    from privsieve.images.decode import Decoded


class DetectionSettings(NamedTuple):
    text: TextSettings
    images: ImageSettings
    profile: Profile
    models_dir: str | None
    device: Device


def merge_scopes(scopes: Iterable[Scope]) -> Scope:
    listed = list(scopes)
    return Scope(
        {name: version for scope in listed for name, version in scope.versions.items()},
        {kind: category for scope in listed for kind, category in scope.types.items()},
        tuple(dict.fromkeys(sentence for scope in listed for sentence in scope.not_checked)),
    )


class Detectors:
    """Each detector is built on first use, so a text job never needs a face model."""

    def __init__(self, settings: DetectionSettings, key: Key) -> None:
        self._settings, self.key = settings, key

    @cached_property
    def rules(self) -> TextDetector:
        """The rules alone, for ids and names."""
        return TextDetector(self._settings.text, "fast", self._settings.models_dir)

    @cached_property
    def _text(self) -> TextDetector:
        given = self._settings
        fast = given.profile == "fast"
        detector = self.rules if fast else TextDetector(given.text, given.profile, given.models_dir, given.device)
        if beyond := sorted(set(given.text.types) - detector.scope.types.keys() - set(given.text.skip_types)):
            raise UsageError(
                f"these settings cannot search for {', '.join(beyond)}; names need --profile context or deep"
            )
        return detector

    @cached_property
    def _images(self) -> ImageDetector:
        from privsieve.detect.images.detector import ImageDetector

        return ImageDetector(self._settings.images, self._settings.profile, self._text, self._settings.models_dir)

    @cached_property
    def text_scope(self) -> Scope:
        return merge_scopes([self._text.scope, sidecars.SCOPE, signals.SCOPE])

    @property
    def image_scope(self) -> Scope:
        return self._images.scope

    def in_texts(self, batch: Batch) -> list[Finding]:
        return self._fingerprinted([*self._text.find(batch), *sidecars.find(batch), *signals.find(batch)])

    def in_image(self, record: Record, part: int, image: Decoded) -> list[Finding]:
        return self._fingerprinted(self._images.find(record, part, image))

    def _fingerprinted(self, findings: list[Finding]) -> list[Finding]:
        """Values end here: what leaves this class can be stored."""
        for finding in findings:
            if finding.value is not None:
                finding.fingerprint = self.key.fingerprint(finding.type, finding.value)
                finding.value = None
        return findings
