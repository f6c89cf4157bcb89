"""A token classifier's weights, in the process that runs them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from privsieve.core.errors import UsageError
from privsieve.core.settings import Device
from privsieve.detect.text.tagging.decoding import Chances
from privsieve.resources.batches import is_out_of_memory
from privsieve.resources.devices import on_gpu

_BATCH_TOKENS = {"cpu": 4096, "cuda": 32768}
_MOST_PADDING = 0.1


class TokenNetwork:
    def __init__(self, name: str, folder: Path, version: str, padding: int, device: Device) -> None:
        """`version` tells this model from one that lay in the same folder before."""
        torch.set_num_threads(1)
        gpu = on_gpu(device, torch.cuda.is_available(), "this build of PyTorch cannot use CUDA")
        self.device, self._padding = "cuda" if gpu else "cpu", padding
        with loading(name):
            model = transformers.AutoModelForTokenClassification.from_pretrained(folder)
        try:
            model.to(self.device)
        except RuntimeError as error:
            if device == "cuda" or not is_out_of_memory(error):
                raise
            model.to("cpu")
            self.device = "cpu"
        if self.device == "cpu":
            _widen(model)
        self._model, self._batch_tokens = model.eval(), _BATCH_TOKENS[self.device]

    def chances(self, windows: Sequence[list[int]]) -> list[Chances]:
        """Windows of like length run together. A batch that does not fit on the GPU is tried again, smaller."""
        waiting = sorted((at for at, window in enumerate(windows) if window), key=lambda at: len(windows[at]))
        chances = dict.fromkeys(range(len(windows)), np.empty((0, self._model.config.num_labels), np.float32))
        while waiting:
            size = _batch_size([len(windows[at]) for at in waiting[: -self._batch_tokens - 1 : -1]], self._batch_tokens)
            try:
                rows = self._forward([windows[at] for at in waiting[-size:]])
            except RuntimeError as error:
                if not is_out_of_memory(error):
                    raise
                if size == 1:
                    raise MemoryError from None
                self._batch_tokens //= 2
            else:
                chances.update(zip(waiting[-size:], rows, strict=True))
                del waiting[-size:]
        return list(chances.values())

    def _forward(self, windows: list[list[int]]) -> Chances:
        lengths = torch.tensor(list(map(len, windows)))
        mask = torch.arange(int(lengths.max())) < lengths[:, None]
        ids = torch.full(mask.shape, self._padding)
        ids[mask] = torch.tensor([token for window in windows for token in window])
        with torch.inference_mode():
            logits = self._model(input_ids=ids.to(self.device), attention_mask=mask.long().to(self.device)).logits
            return logits.float().softmax(-1).cpu().numpy()  # type: ignore[no-any-return]


@contextmanager
def loading(name: str) -> Iterator[None]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield
    except Exception as error:  # transformers, tokenizers and safetensors share no base class
        raise UsageError(f"cannot load the model {name}: {str(error).strip().splitlines()[0]}") from None


def _widen(model: Any) -> None:
    """Most CPUs only emulate 16-bit floats, at a third of the speed."""
    if model.config.model_type != "openai_privacy_filter":
        model.float()
        return
    # Its experts widen their own weights as they go. Left mapped from the file, those 2.5 GB serve all workers.
    model.set_experts_implementation("eager")
    embeddings = model.get_input_embeddings()
    embeddings.register_forward_hook(lambda module, inputs, output: output.float())
    for name, weights in model.named_parameters():
        if ".experts." not in name and weights is not embeddings.weight:
            weights.data = weights.data.float()


def _batch_size(lengths: list[int], budget: int) -> int:
    """How many of these windows, longest first, fit the budget with little padding."""
    padding = 0
    for count, length in enumerate(lengths):
        padding += lengths[0] - length
        if count and ((count + 1) * lengths[0] > budget or padding > _MOST_PADDING * budget):
            return count
    return len(lengths)
