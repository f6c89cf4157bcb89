"""The text and image encoders of transformers."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image

from privsieve.core.errors import UsageError
from privsieve.measures.embeddings.embedded import Vectors
from privsieve.measures.embeddings.encoders import EncoderChoice, EncoderFiles
from privsieve.measures.embeddings.pooling import SentencePooling, unit
from privsieve.resources.placement import Placement

_WIDEST_ASPECT = 8


class TextEncoder(SentencePooling):
    def __init__(self, choice: EncoderChoice, files: EncoderFiles) -> None:
        self._placement = Placement(choice.device, allow_bfloat16=False)
        self._network = self._placement.place(_transformers().AutoModel.from_pretrained(files.folder))
        super().__init__(files.folder, self._run, self._placement.device)

    def _run(self, ids: NDArray[np.int64], mask: NDArray[np.int64]) -> NDArray[np.float32]:
        return self._placement.run(self._read, *map(torch.from_numpy, (ids, mask)))

    def _read(self, ids: Any, mask: Any) -> Any:
        return self.pool(self._network(ids, mask)[0], mask, torch)


class ImageEncoder:
    def __init__(self, choice: EncoderChoice, files: EncoderFiles) -> None:
        self._placement = Placement(choice.device, allow_bfloat16=True)
        network = _transformers().AutoModel.from_pretrained(files.folder)
        self._network = self._placement.place(getattr(network, "vision_model", network))
        self.device, self._folder = self._placement.device, files.folder

    def embed(self, inputs: Sequence[Image.Image]) -> Vectors:
        return self.embed_prepared(list(map(image_preparer(self._folder), inputs)))

    def embed_prepared(self, pixels: Sequence[NDArray[np.float32]]) -> Vectors:
        return unit(self._placement.run(self._features, torch.from_numpy(np.stack(pixels))))

    def _features(self, pixels: Any) -> Any:
        # The mean over patches. By their class tokens unrelated images are all about equally far apart, so that one
        # chance photo can cover a whole set of X-rays.
        states = self._network(pixel_values=pixels).last_hidden_state.float()
        return states[:, 1:].mean(dim=1) if states.ndim == 3 else states.mean(dim=(2, 3))


@lru_cache(maxsize=1)
def image_preparer(folder: Path) -> Callable[[Image.Image], NDArray[np.float32]]:
    try:
        processor = _transformers().AutoImageProcessor.from_pretrained(folder)
    except (OSError, ValueError) as error:
        raise UsageError(f"cannot load the image encoder in {folder}: {error}") from None
    return lambda image: processor(_bounded(image), return_tensors="pt")["pixel_values"][0].numpy()


def _bounded(image: Image.Image) -> Image.Image:
    """Scaling a thin strip up by its short side would take gigabytes."""
    longest = min(image.size) * _WIDEST_ASPECT
    return (
        image if max(image.size) <= longest else image.resize((min(image.width, longest), min(image.height, longest)))
    )


def _transformers() -> Any:
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return transformers
