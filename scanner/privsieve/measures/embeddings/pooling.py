"""From a model's output to one unit vector per input."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import tokenizers
from numpy.typing import NDArray

from privsieve.core.errors import UsageError
from privsieve.measures.embeddings.embedded import Vectors
from privsieve.measures.embeddings.pooling_settings import PoolingSettings

Tokens = list[int]
TokenModel = Callable[[NDArray[np.int64], NDArray[np.int64]], NDArray[Any]]
"""Token ids and their mask in; one pooled vector per text out."""


def unit(vectors: NDArray[Any]) -> Vectors:
    full = vectors.astype(np.float32)
    return np.asarray(full / np.maximum(np.linalg.norm(full, axis=1, keepdims=True), 1e-12))


def _tokenizer(path: Path, most_tokens: int) -> Any:
    """A plain install has tokenizers 1.0 or later, and transformers holds it below that."""
    library: Any = tokenizers
    tokenizer = library.Tokenizer.from_file(str(path))
    if hasattr(tokenizer, "compile"):
        tokenizer.padding, tokenizer.truncation = None, library.Truncation(max_length=most_tokens)
        return tokenizer.compile()
    tokenizer.no_padding()
    tokenizer.enable_truncation(most_tokens)
    return tokenizer


@lru_cache(maxsize=1)
def text_preparer(folder: Path) -> Callable[[str], Tokens]:
    """Workers tokenise, since an owner's one thread would hold its GPU back."""
    settings = PoolingSettings.read(folder)
    try:
        tokenizer = _tokenizer(folder / "tokenizer.json", settings.most_tokens)
    except Exception as error:  # tokenizers raises the base class itself
        raise UsageError(f"cannot load the text encoder in {folder}: {error}") from None

    def tokens(text: str) -> Tokens:
        text = settings.prompt + text.encode(errors="replace").decode()
        return list(tokenizer.encode(text.lower() if settings.lower_case else text).ids)

    return tokens


class SentencePooling:
    """Tokenises and pools as the model's sentence-transformers files say."""

    def __init__(self, folder: Path, model: TokenModel, device: str) -> None:
        self._modes, self._tokens = PoolingSettings.read(folder).modes, text_preparer(folder)
        self._model, self.device = model, device
        # On a CPU, small batches stay in the cache and run faster.
        self._batch = 256 if device == "cuda" else 4

    def embed(self, inputs: Sequence[str]) -> Vectors:
        return self.embed_prepared(list(map(self._tokens, inputs)))

    def embed_prepared(self, tokens: Sequence[Tokens]) -> Vectors:
        order = np.argsort([len(ids) for ids in tokens], kind="stable")
        pooled = []
        for start in range(0, len(order), self._batch):
            rows = [tokens[position] for position in order[start : start + self._batch]]
            mask = np.arange(len(rows[-1])) < np.array([[len(row)] for row in rows])
            ids = np.zeros(mask.shape, np.int64)
            ids[mask] = np.fromiter(chain.from_iterable(rows), np.int64)
            pooled.append(self._model(ids, mask.astype(np.int64)))
        return unit(np.concatenate(pooled)[np.argsort(order)])

    def pool(self, states: Any, mask: Any, library: Any = np) -> Any:
        """`library` is NumPy or PyTorch. With that, the tokens' vectors need not leave the GPU."""
        states = library.asarray(states, dtype=library.float32)
        return library.hstack([_pooled(mode, states, mask, library) for mode in self._modes])


def _pooled(mode: str, states: Any, mask: Any, library: Any) -> Any:
    """Padding is on the right."""
    if mode == "cls":
        return states[:, 0]
    if mode == "lasttoken":
        return states[list(range(len(states))), mask.sum(1).clip(1) - 1]
    if mode == "max":
        return library.amax(library.where(mask[:, :, None] > 0, states, -np.inf), 1)
    weights = library.asarray(mask * mask.cumsum(1) if mode == "weightedmean" else mask, dtype=library.float32)
    total = weights.sum(1).clip(1)[:, None]
    return (states * weights[:, :, None]).sum(1) / (library.sqrt(total) if mode == "mean_sqrt_len_tokens" else total)
