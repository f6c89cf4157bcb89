"""Batches that shrink until they fit in a GPU's memory."""

from collections.abc import Callable
from typing import TypeVar

from privsieve.core.errors import UsageError

Result = TypeVar("Result")

# PyTorch, cuBLAS, cuDNN and ONNX Runtime share no exception class for it.
_OUT_OF_MEMORY = ("out of memory", "alloc_failed", "failed to allocate memory", "is smaller than requested bytes")


def is_out_of_memory(error: Exception) -> bool:
    return any(phrase in str(error).lower() for phrase in _OUT_OF_MEMORY)


class ShrinkingBatches:
    """The size that fitted is kept for later calls."""

    def __init__(self, size: int) -> None:
        self.size = size

    def map(self, run: Callable[[slice], Result], count: int, most: int | None = None) -> list[Result]:
        """The results for consecutive slices, none longer than `most`, that hold each of `count` inputs once."""
        results, start = [], 0
        while start < count:
            size = min(self.size, count - start, most or count)
            try:
                results.append(run(slice(start, start + size)))
                start += size
            except Exception as error:
                if not is_out_of_memory(error):
                    raise
                if size == 1:
                    raise UsageError(
                        "the device has too little free memory for even one input. Free some, or use --device cpu"
                    ) from None
                # The next try comes after this block, since the traceback holds on to the failed batch's tensors.
                self.size = size // 2
        return results
