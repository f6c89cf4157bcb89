"""Loading an encoder, and feeding it in batches. Workers prepare the inputs, wherever the model runs."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np

from privsieve.core.errors import UsageError
from privsieve.core.settings import Device
from privsieve.measures.embeddings.embedded import Vectors
from privsieve.measures.embeddings.encoders import Encoder, EncoderChoice
from privsieve.resources.clip_model import ClipModel
from privsieve.resources.owners.hosted import Batcher, Hosted

Label = TypeVar("Label")

_AT_ONCE = {"text": 1024, "image": 32}


class HostedEncoder:
    def __init__(self, choice: EncoderChoice) -> None:
        self._choice, name = choice, f"{choice.modality} encoder {Path(choice.name).name}"
        self.model = Hosted(name, f"{__name__}:encoder_on", choice, device=choice.device)

    @cached_property
    def prepare(self) -> Callable[[Any], Any]:
        """Makes a text or an upright RGB image into the model's input."""
        files = self._choice.files()
        if self._choice.modality == "text":
            from privsieve.measures.embeddings.pooling import text_preparer

            return text_preparer(files.folder)
        if files.backend == "open_clip":
            return ClipModel(files.folder, self._choice.is_openais).prepare
        from privsieve.measures.embeddings.pytorch import image_preparer

        return image_preparer(files.folder)

    def embed_captions(self, captions: Sequence[str]) -> Vectors:
        return np.stack(self.model.run("embed_captions", captions))


@lru_cache(maxsize=2)  # a worker keeps one text and one image encoder
def hosted_encoder(choice: EncoderChoice) -> HostedEncoder:
    return HostedEncoder(choice)


class Feed(Generic[Label]):
    """Takes inputs one at a time, and gives labels and vectors a batch at a time. No input, no model."""

    def __init__(self, choice: EncoderChoice) -> None:
        self._encoder = hosted_encoder(choice)
        self._batcher = Batcher[Label](self._encoder.model, "embed_prepared", _AT_ONCE[choice.modality])

    def add(self, label: Label, content: Any) -> list[tuple[list[Label], Vectors]]:
        """Gives the batches that are back by now."""
        self._batcher.add(label, self._encoder.prepare(content))
        return [(labels, np.array(vectors, np.float16)) for labels, vectors in self._batcher.ready()]

    def rest(self) -> list[tuple[list[Label], Vectors]]:
        return [(labels, np.array(vectors, np.float16)) for labels, vectors in self._batcher.rest()]


def in_batches(inputs: Iterable[tuple[Label, Any]], encoder: EncoderChoice) -> Iterator[tuple[list[Label], Vectors]]:
    feed = Feed[Label](encoder)
    for label, content in inputs:
        yield from feed.add(label, content)
    yield from feed.rest()


def encoder_on(choice: EncoderChoice, device: Device) -> Encoder:
    return load_encoder(replace(choice, device=device))


@lru_cache(maxsize=2)
def load_encoder(choice: EncoderChoice) -> Encoder:
    """In this process."""
    files = choice.files()
    # Threads that spin while they wait make PyTorch several times slower on a machine that is also used otherwise.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    try:
        if files.backend == "onnx":
            from privsieve.measures.embeddings.onnx import OnnxTextEncoder

            return OnnxTextEncoder(choice, files)
        if files.backend == "open_clip":
            from privsieve.resources.clip import load_clip

            return load_clip(ClipModel(files.folder, choice.is_openais), choice.device)
        from privsieve.measures.embeddings import pytorch

        return (pytorch.TextEncoder if choice.modality == "text" else pytorch.ImageEncoder)(choice, files)
    except UsageError:
        raise
    except Exception as error:  # the model libraries share no base class for their failures
        raise UsageError(f"cannot load the {choice.modality} encoder {choice.name}: {error}") from None
