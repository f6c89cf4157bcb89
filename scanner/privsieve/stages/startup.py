"""Starting local worker processes, and saving on imports, which take longer than a small job does."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec

start_method = "spawn"
"""How local workers are started."""


def worker_environment(threads: int) -> dict[str, str]:
    return {
        **dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), str(max(1, threads))),
        # Dask's own default makes glibc return each batch's memory to the system, and fault it in again for the next.
        "MALLOC_TRIM_THRESHOLD_": str(2**26),
        "MALLOC_MMAP_THRESHOLD_": str(2**24),
        "GLIBC_TUNABLES": os.environ.get(
            "GLIBC_TUNABLES", "glibc.malloc.hugetlb=1"
        ),  # fewer page faults and TLB misses
    }


def prepare_workers(with_kernels: bool) -> None:
    """Import the workers' code once, in a server that they are forked from, while this process plans the job.

    The server lasts as long as this process and keeps its first environment, so only the command uses it.
    """
    global start_method
    if sys.platform != "linux":
        return
    from multiprocessing import forkserver

    forkserver.set_forkserver_preload(["privsieve.stages.preload", *["privsieve.stages.reduce.preload"] * with_kernels])
    with restoring_environment():
        os.environ.update(worker_environment(threads=1))
        forkserver.ensure_running()
    start_method = "forkserver"


@contextmanager
def restoring_environment() -> Iterator[None]:
    before = dict(os.environ)
    try:
        yield
    finally:
        for name in os.environ.keys() - before.keys():
            del os.environ[name]
        os.environ.update(before)


@contextmanager
def without_main_script() -> Iterator[None]:
    """A new worker runs the caller's script again, unless it is named `__main__`. So scripts need no guard."""
    main = sys.modules["__main__"]
    spec, main.__spec__ = main.__spec__, ModuleSpec("__main__", None)
    try:
        yield
    finally:
        main.__spec__ = spec


@contextmanager
def importing() -> Iterator[None]:
    """Imports make many objects and no garbage, so collections skip them, now and later."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(20_000)  # a batch's records come and go together, and hold no cycles
        gc.enable()


class _NoPandas:
    @staticmethod
    def find_spec(name: str, *_: object, **__: object) -> None:
        if name == "pandas":
            raise ImportError


@contextmanager
def without_pandas() -> Iterator[None]:
    """Libraries import pandas just because it is installed, which takes as long as checking a small file."""
    sys.meta_path.insert(0, _NoPandas)
    try:
        yield
    finally:
        sys.meta_path.remove(_NoPandas)


def spare_pandas() -> None:
    import pyarrow as pa

    with without_pandas():
        pa.array([])  # pyarrow remembers the failure, and tries again only when asked for a data frame
