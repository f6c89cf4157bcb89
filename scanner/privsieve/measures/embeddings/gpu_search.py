"""Exact search on a GPU. It keeps no vectors between requests, so its memory is bounded and a restart loses nothing."""

import threading
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from typing import Any

import faiss
import numpy as np
from numpy.typing import NDArray

from privsieve.core.settings import Device
from privsieve.measures.embeddings.embedded import Vectors
from privsieve.resources.batches import ShrinkingBatches, is_out_of_memory
from privsieve.resources.devices import on_gpu
from privsieve.resources.owners.hosted import Hosted

Neighbours = tuple[NDArray[np.float32], NDArray[np.int64]]
"""Similarities, falling, and positions. Where there are too few, the similarity is minus infinity."""

MOST_NEIGHBOURS = 2048
"""FAISS's limit on a GPU."""
_REMEDY = "vector search on a GPU needs faiss-gpu (see docs/gpus.md), or PyTorch with CUDA"


class ExactSearch:
    """One in each process, so all searches share its `StandardGpuResources`, and take turns as those demand."""

    def __init__(self, device: Device) -> None:
        self._resources = faiss.StandardGpuResources() if faiss.get_num_gpus() else None
        self.device = "cuda" if on_gpu(device, bool(self._resources) or _torch_has_cuda(), _REMEDY) else "cpu"
        self._batches, self._turn = ShrinkingBatches(4096), threading.Lock()
        if device == "auto" and self.device == "cuda" and not self._has_room():
            self.device = "cpu"

    def nearest(self, searches: Sequence[tuple[Vectors, Vectors, int]]) -> list[Neighbours]:
        """Each is the vectors, the queries, and how many neighbours to give."""
        with self._turn:
            return [self._nearest(*search) for search in searches]

    def _has_room(self) -> bool:
        """Another program may have filled the GPU. Nothing else is put there before the first search."""
        one = np.ones((1, 8), np.float32)
        try:
            self._search(one, one, 1)
        except RuntimeError as error:
            if not is_out_of_memory(error):
                raise
            return False
        return True

    def _nearest(self, vectors: Vectors, queries: Vectors, count: int) -> Neighbours:
        if self._resources:
            vectors, queries = np.ascontiguousarray(vectors, np.float32), np.ascontiguousarray(queries, np.float32)
        found = self._batches.map(lambda rows: self._search(vectors, queries[rows], count), len(queries))
        return np.concatenate([part[0] for part in found]), np.concatenate([part[1] for part in found])

    def _search(self, vectors: Vectors, queries: Vectors, count: int) -> Any:
        if self._resources:
            return faiss.knn_gpu(self._resources, queries, vectors, count, metric=faiss.METRIC_INNER_PRODUCT)
        import torch

        # Widened on the device, which halves the copy and spares the owner's one thread.
        asked, stored = (
            torch.tensor(np.ascontiguousarray(part), device=self.device).float() for part in (queries, vectors)
        )
        best = (asked @ stored.T).topk(count)
        return best.values.cpu().numpy(), best.indices.cpu().numpy()


class HostedIndex:
    """What `VectorSearch` needs of a flat index."""

    def __init__(self, search: Hosted, blocks: Sequence[Vectors]) -> None:
        self._search, self._blocks = search, blocks

    def search(self, queries: Vectors, count: int) -> Neighbours:
        similarities, positions = np.empty((len(queries), 0), np.float32), np.empty((len(queries), 0), np.int64)
        first = 0
        for block in self._blocks if len(queries) else ():
            [(scores, places)] = self._search.run("nearest", [(block, queries, min(count, len(block)))])
            similarities, positions = np.hstack([similarities, scores]), np.hstack([positions, places + first])
            best = np.argsort(-similarities, axis=1, kind="stable")[:, :count]
            similarities, positions = np.take_along_axis(similarities, best, 1), np.take_along_axis(positions, best, 1)
            first += len(block)
        return similarities.reshape(len(queries), count), positions.reshape(len(queries), count)


@cache
def hosted_search(device: Device) -> Hosted:
    return Hosted("vector search", f"{__name__}:ExactSearch", device=device)


def _torch_has_cuda() -> bool:
    if not find_spec("torch"):
        return False
    import torch

    return bool(torch.cuda.is_available())
