"""The list of built-in detectors, and all of a job's detectors behind one call."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from privsieve.core.batch import Batch
from privsieve.core.detectors import ImageDetector, Region, Scope, Span, TextDetector, each
from privsieve.core.errors import UsageError
from privsieve.core.findings import CONSENT_TYPES, FACE_LOOKALIKE, Category, Finding
from privsieve.core.records import Record
from privsieve.detect.plugins import UserDetector, load_detector
from privsieve.detect.settings import DetectionSettings
from privsieve.detect.text.detector import RuleDetector
from privsieve.detect.visual import inline
from privsieve.imaging.metadata.tags import PRIVATE_TYPES

if TYPE_CHECKING:
    from privsieve.detect.visual.views import Views
    from privsieve.imaging.decode import Decoded

TEXT_DETECTORS = (
    "privsieve.detect.visual.sidecars:SidecarMetadata",
    "privsieve.detect.consent.signals:OptOutSignals",
    "privsieve.detect.visual.inline:InlineImages",
)
"""Beside the rules, which also serve names and the text in images. Each is made with no arguments."""
IMAGE_DETECTORS = (
    "privsieve.detect.visual.metadata:ImageMetadata",
    "privsieve.detect.visual.face_detector:Faces",
    "privsieve.detect.visual.pixel_text:PixelText",
)
"""Each is made from the `DetectionSettings`."""
OTHER_TYPES: dict[str, Category] = {
    "FACE": "face",
    FACE_LOOKALIKE: "face",
    **dict.fromkeys(PRIVATE_TYPES, "metadata"),
    **dict.fromkeys(CONSENT_TYPES, "consent"),
}
"""The built-in types that are no rule's. They can be named in settings before any model is loaded."""


class Detectors:
    """For one thread at a time. Each is built on first use, so a text job never needs a face model."""

    def __init__(self, settings: DetectionSettings, own: Sequence[object] = ()) -> None:
        """`own` are users' detectors that were given as objects."""
        self._settings = settings
        loaded = [load_detector(source) for source in (*settings.detectors, *own)]
        self.user_types = {kind: category for one in loaded for kind, category in one.types.items()}
        self.rules = RuleDetector(settings.text, "fast", more_types=self.user_types)
        self.of_users = [UserDetector(one, self.rules) for one in loaded]
        self._users_for_text = [one for one in self.of_users if one.reads_text]
        self.name_scope = Scope.of([self.rules, *self.of_users])
        """Of what needs no model of ours, and so is at hand in every process."""
        if len({one.name for one in loaded}) < len(loaded):
            raise UsageError("two detectors have the same name")
        taken = {**self.user_types, **self.rules.types, **OTHER_TYPES}
        for one in loaded:
            if kind := next((kind for kind, category in one.types.items() if taken[kind] != category), None):
                raise UsageError(f"the detector {one.name} needs another type: {kind} is of the category {taken[kind]}")

    @cached_property
    def _for_prose(self) -> list[TextDetector[Batch]]:
        given, rules = self._settings, self.rules
        if given.profile != "fast":
            rules = RuleDetector(given.text, given.profile, given.models_dir, given.device, self.user_types)
        if beyond := sorted(set(given.text.types) - rules.types.keys() - set(given.text.skip_types)):
            raise UsageError(
                f"these settings cannot search for {', '.join(beyond)}; names need --profile context or deep"
            )
        return [rules, *self._users_for_text]

    @cached_property
    def _for_texts(self) -> list[TextDetector[Batch]]:
        return [*self._for_prose, *(resolve_name(name)() for name in TEXT_DETECTORS)]

    @cached_property
    def _for_images(self) -> list[ImageDetector[Views]]:
        built_in = [resolve_name(name)(self._settings) for name in IMAGE_DETECTORS]
        return [*built_in, *(one for one in self.of_users if one.reads_images)]

    @cached_property
    def text_scope(self) -> Scope:
        return Scope.of(self._for_texts)

    @cached_property
    def image_scope(self) -> Scope:
        return Scope.of(self._for_images)

    def in_texts(self, batch: Batch) -> list[Finding]:
        batch = inline.blanked(batch)
        return [finding for detector in self._for_texts for finding in findings_of(detector, batch)]

    def in_names(self, batch: Batch) -> list[Finding]:
        """For ids and paths."""
        detectors: list[TextDetector[Batch]] = [self.rules, *self._users_for_text]
        return [finding for detector in detectors for finding in findings_of(detector, batch)]

    def announce(self, image: Decoded) -> bool:
        """Lets detectors hand a device the work for an image that comes later. Gives whether any did."""
        started = [one.announce(image) for one in self._for_images if hasattr(one, "announce")]
        return any(started)

    def in_image(self, record: Record, part: int, image: Decoded) -> list[Finding]:
        from privsieve.detect.visual.views import Views

        views, findings = Views(record, part, image, self._for_prose), []
        for detector in self._for_images:
            types = {**self.text_scope.types, **detector.types}
            seen = {
                (frame, region._replace(rule=region.rule or detector.name)): None
                for view, region in each(detector.find_images(views))
                for frame in (views.frames_of(view) if region.box else [0])
            }
            findings += [_in_image(record, part, frame, region, types[region.type]) for frame, region in seen]
        return findings


def findings_of(detector: TextDetector[Batch], batch: Batch) -> list[Finding]:
    found = detector.find(batch)
    return [_in_text(batch, index, span, detector) for index, span in each(found)] if found else []


def _in_text(batch: Batch, index: int, span: Span, detector: TextDetector[Batch]) -> Finding:
    position, covers_record = batch.owner(index), span.start is None
    return Finding(
        row=batch.rows[position],
        medium="record" if covers_record else "text",
        part=0 if covers_record else index - batch.firsts.item(position),
        field=batch.field_of(index).path,
        category=detector.types[span.type],
        type=span.type,
        rule=span.rule or detector.name,
        score=span.score,
        audience=span.audience,
        severity=span.severity,
        linked=span.linked,
        topic=span.topic,
        start=span.start,
        end=span.end,
        value=span.value,
    )


def _in_image(record: Record, part: int, frame: int, region: Region, category: Category) -> Finding:
    about = region._asdict()
    field = ".".join(filter(None, [record.pictures[part].field, about.pop("tag")]))
    return Finding(row=record.row, medium="image", part=part, field=field, category=category, frame=frame, **about)
