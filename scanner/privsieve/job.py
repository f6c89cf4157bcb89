"""A job's settings: the same in Python, in a YAML file and on the command line."""

import math
import os
import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from privsieve import storage
from privsieve.detect.consent.settings import ConsentSettings
from privsieve.detect.images.settings import ImageSettings
from privsieve.detect.text.settings import TextSettings
from privsieve.disclosure.settings import DisclosureSettings
from privsieve.gate.settings import GateSettings
from privsieve.overlap.settings import BenchmarkSpec, OverlapSettings
from privsieve.settings import Device, Profile, Settings

_BENCHMARK_NAME = re.compile(r"\w[\w.+-]{0,63}", re.ASCII)
_LOCATIONS = (
    *("inputs", "out", "audit_dir", "key_file", "models_dir", "text.packs", "text.allow_lists", "images.face_model"),
    *("overlap.export_pack", "consent.robots", "consent.block_lists", "consent.takedowns"),
)
_NAMES_OR_LOCATIONS = ("text.ner_model", "overlap.text_encoder", "overlap.image_encoder")


def _as_text(given: Any) -> Any:
    """Let Python callers pass Path objects at any depth."""
    if isinstance(given, os.PathLike):
        return os.fspath(given)
    if isinstance(given, Mapping):
        return {key: _as_text(value) for key, value in given.items()}
    return [_as_text(item) for item in given] if isinstance(given, list | tuple) else given


def read_share(given: Any) -> Any:
    """`0.5%` is 0.005."""
    if isinstance(given, str) and given.strip().endswith("%"):
        # Just under 1, because a tolerance of 1 is a number of records.
        return min(float(given.strip()[:-1]) / 100, math.nextafter(1, 0))
    return given


OneOrMore = Annotated[tuple[str, ...], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)]


class Job(Settings):
    """Everything that decides a run. Relative paths start at the current folder."""

    version: Literal[1] = 1
    inputs: OneOrMore = ()
    """Files, folders, globs or fsspec URLs."""
    out: str | None = None
    audit_dir: str | None = None
    """Where the private audit goes, in place of `out/audit`."""
    exclude: OneOrMore = ()
    """Patterns for files to leave out, besides housekeeping files."""
    profile: Profile = "fast"
    policy: str = "default"
    benchmarks: dict[str, BenchmarkSpec] = Field(default_factory=dict)
    key_file: str | None = None
    models_dir: str | None = None
    device: Device = "auto"
    seed: int = Field(0, ge=0)
    workers: int | None = Field(None, ge=0)
    """Local worker processes: by default one for each core. With 0, tasks run in this process."""
    scheduler: str | None = None
    """The address or scheduler file of a running Dask cluster."""
    audit_only: bool = False
    """Write the audit and the disclosure, but no shards."""
    tolerate_unreadable: Annotated[float, BeforeValidator(read_share)] = Field(0, ge=0)
    """How many records (1 or more), or what share of them (below 1), may be unreadable in a complete release."""
    text: TextSettings = Field(default_factory=TextSettings)
    images: ImageSettings = Field(default_factory=ImageSettings)
    overlap: OverlapSettings = Field(default_factory=OverlapSettings)
    consent: ConsentSettings = Field(default_factory=ConsentSettings)
    disclosure: DisclosureSettings = Field(default_factory=DisclosureSettings)
    gate: GateSettings = Field(default_factory=GateSettings)

    @model_validator(mode="before")
    @classmethod
    def _accept_paths_and_empty_sections(cls, given: Any) -> Any:
        """In YAML, a section whose lines are all commented out is null."""
        if not isinstance(given, Mapping):
            return given
        return {key: _as_text(value) for key, value in given.items() if value is not None}

    @field_validator("benchmarks")
    @classmethod
    def _check_names(cls, benchmarks: dict[str, BenchmarkSpec]) -> dict[str, BenchmarkSpec]:
        for name in benchmarks:
            if not _BENCHMARK_NAME.fullmatch(name):
                raise ValueError(f"{name!r} cannot name a benchmark: use up to 64 letters, digits, dots and dashes")
        return benchmarks

    def with_absolute_paths(self) -> Self:
        """The job as workers need it, since their current folder may differ."""
        data = self.model_dump(by_alias=True)
        places = [(*_holder(data, dotted), dotted in _LOCATIONS) for dotted in (*_LOCATIONS, *_NAMES_OR_LOCATIONS)]
        places += [(spec, key, True) for spec in data["benchmarks"].values() for key in ("path", "key")]
        for holder, key, always in places:
            if isinstance(holder[key], tuple):
                holder[key] = [storage.normalise(path) for path in holder[key]]
            elif holder[key] and (always or os.path.isdir(holder[key])):
                holder[key] = storage.normalise(holder[key])
        # A recogniser is a file or `module:attribute`.
        sources = data["text"]["presidio_recognizers"]
        data["text"]["presidio_recognizers"] = [os.path.abspath(s) if os.path.isfile(s) else s for s in sources]
        return self.checked(data, "the job")


def _holder(data: dict[str, Any], dotted: str) -> tuple[dict[str, Any], str]:
    section, _, key = dotted.rpartition(".")
    return (data[section] if section else data), key
