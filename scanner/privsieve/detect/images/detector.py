"""The image detector: one decoded picture in, findings out."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from privsieve.detect.images.faces import FaceFinder
from privsieve.detect.images.ocr import TextReader
from privsieve.detect.images.settings import ImageSettings
from privsieve.detect.images.sidecars import severity_of
from privsieve.detect.images.yunet import YuNet
from privsieve.detect.text.detector import TextDetector
from privsieve.findings import Category, Finding, Scope
from privsieve.images.decode import Decoded
from privsieve.images.edit import list_tags
from privsieve.images.metadata.tags import OPT_OUT, PRIVATE_TYPES
from privsieve.records import Batch, Field, Record, Role
from privsieve.settings import Profile
from privsieve.shards.fields import value_field

_NOT_CHECKED = (
    "Faces under 20 pixels are often missed, and tattoos, number plates and other marks were not searched for.",
    "Images are not screened for abuse material, nor for data hidden in their pixels.",
)
_NO_OCR = "Text inside images was not read; it needs --ocr or the deep profile."
_METADATA_VERSION = "1"
"""Raise it when tags are read or numbered differently: stored findings name a tag by its number."""
_OCR_FIELD = Field("ocr", "text", Role.TEXT)


class ImageDetector:
    """One per process, for one thread at a time."""

    def __init__(
        self, settings: ImageSettings, profile: Profile, text: TextDetector, models_dir: str | None = None
    ) -> None:
        network = YuNet(settings.face_model, models_dir)
        self._faces = FaceFinder(network, settings.face_threshold)
        self._text = text
        self._reader = TextReader() if (profile == "deep" if settings.ocr is None else settings.ocr) else None
        versions = {
            "faces": f"{network.version}, scores from {settings.face_threshold}",
            "image-metadata": _METADATA_VERSION,
        }
        types: dict[str, Category] = {"FACE": "face", OPT_OUT: "consent"}
        self.scope = Scope(
            versions | ({"ocr": self._reader.version} if self._reader else {}),
            types | dict.fromkeys(PRIVATE_TYPES, "metadata"),
            _NOT_CHECKED if self._reader else (*_NOT_CHECKED, _NO_OCR),
        )

    def find(self, record: Record, part: int, image: Decoded) -> list[Finding]:
        findings = list(self._in_metadata(record, part, image))
        in_frame: list[Finding] = []
        for frame in range(len(image.frames)):
            if frame == 0 or not _repeats_last_frame(image, frame):
                in_frame = list(self._in_pixels(record, part, image, frame))
            findings += [replace(finding, frame=frame) for finding in in_frame]
        return findings

    def _in_pixels(self, record: Record, part: int, image: Decoded, frame: int) -> Iterator[Finding]:
        field, views = record.pictures[part].field, image.views(frame)
        found = partial(Finding, row=record.row, medium="image", part=part, field=field)
        for box, score in self._faces.find(*map(np.asarray, views)):
            yield found(category="face", type="FACE", rule="yunet", score=score, audience="person", box=box)
        if self._reader is None:
            return
        seen = set()
        for view, page in enumerate(map(self._reader.read, views)):
            for finding in self._in_texts(record, part, [_OCR_FIELD], [page.text]):
                for box in page.boxes(finding.start or 0, finding.end or 0):
                    if view == 0 or (finding.type, box) not in seen:
                        seen.add((finding.type, box))
                        yield replace(finding, field=field, start=None, end=None, box=box)

    def _in_metadata(self, record: Record, part: int, image: Decoded) -> Iterator[Finding]:
        field, tags = record.pictures[part].field, list_tags(image)
        found = partial(Finding, row=record.row, medium="image", part=part, field=field, score=1.0)
        values: dict[tuple[str, str], list[str]] = {}
        for tag in tags.values():
            if tag.type:
                values.setdefault((tag.type, tag.block), []).append(tag.text.strip("\0 "))
        for (kind, block), texts in values.items():
            if kind == OPT_OUT:
                yield found(
                    category="consent", type=kind, rule="c2pa-training" if block == "c2pa" else "iptc-data-mining"
                )
            else:
                value = "\n".join(filter(None, texts)) or None
                yield found(category="metadata", type=kind, rule=block, severity=severity_of(kind), value=value)
        # Private tags are scanned too: a policy may keep comments and still redact the addresses in them.
        worded = {place: tag.text for place, tag in tags.items() if len(tag.text) > 5 and tag.name != "GPSInfo"}
        fields = [value_field(f"{field}.{place}") for place in worded]
        yield from self._in_texts(record, part, fields, list(worded.values()))

    def _in_texts(self, record: Record, part: int, fields: list[Field], texts: list[str]) -> Iterator[Finding]:
        """The record's URL and language come along, since they tell the text detector which country to expect."""
        if not any(texts):
            return
        hints = {name: hint for name, hint in (("url", record.url), ("language", record.language)) if hint}
        batch = Batch([Record(record.row, None, [*fields, *map(value_field, hints)], [*texts, *hints.values()])])
        for finding in self._text.find(batch):
            if finding.part < len(texts):
                yield replace(finding, medium="image", part=part)


def _repeats_last_frame(image: Decoded, frame: int) -> bool:
    return image.stored[frame] == image.stored[frame - 1] and image.turns[frame] == image.turns[frame - 1]
