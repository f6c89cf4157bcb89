"""Tasks in worker processes on this machine.

They start sooner than a local Dask cluster and open no port.
"""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import contextmanager, suppress
from typing import Any, Self

import loky
import psutil

from privsieve.execution import startup
from privsieve.execution.forking import fork_server
from privsieve.execution.runners import KILLED, Failure, Progress, Result, Runner, Task, guarded
from privsieve.resources.owners.site import Site

_TRIES = 3
_Environment = tuple[tuple[str, str], ...]
_contexts: dict[_Environment, Any] = {}


def cores() -> int:
    """Those that this process may use."""
    return int(loky.cpu_count())


@contextmanager
def starting_early(workers: int | None, modules: Sequence[str]) -> Iterator[None]:
    """Runners within the block fork their workers from a server, which imports `modules` while the job is planned."""
    if _contexts:  # a process can have only one
        yield
        return
    environment = _environment(workers or cores())
    with fork_server(dict(environment), modules) as context:
        _contexts[environment] = context
        try:
            yield
        finally:
            del _contexts[environment]


class PoolRunner(Runner):
    """Each worker is a loky pool of its own. So a death names its task and spares the rest, and each can have a GPU.

    Unlike the standard library's pools, loky does not run the caller's script again in its workers.
    """

    def __init__(self, progress: Progress, workers: int, gpus: int = 0, site: Site | None = None) -> None:
        """The `gpus` are dealt out to the workers. With a `site`, all workers share them through their owners."""
        from privsieve.resources.devices import gpu_ids  # not before the fork server has started

        super().__init__(progress, site)
        visible = gpu_ids(gpus)
        self._environments = [_environment(workers, visible[n % gpus] if gpus else None) for n in range(workers)]
        self._pools: dict[int, Any] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        _stop(self._pools.values())
        if self._site:
            self._site.close()

    def _execute(
        self, function: Callable[[Task], Result], tasks: Sequence[Task]
    ) -> Iterator[tuple[Task, Result | Failure]]:
        waiting = deque((task, 1) for task in tasks)
        lines: list[deque[tuple[Future[Result | Failure], Task, int]]] = [deque() for _ in self._environments]

        def deal() -> None:
            # A second task in line spares a worker the wait for this process. The last ones go to whoever is free.
            for length, spared in ((0, 0), (1, 2 * len(lines))):
                for worker, line in enumerate(lines):
                    if len(line) == length and len(waiting) > spared:
                        task, attempt = waiting.popleft()
                        line.append((self._submit(worker, function, task), task, attempt))

        def done_in(line: deque[tuple[Future[Result | Failure], Task, int]]) -> Iterator[tuple[Task, Result | Failure]]:
            while line and line[0][0].done():
                future, task, attempt = line.popleft()
                if not isinstance(future.exception(), BrokenExecutor):
                    yield task, future.result()
                    continue
                if attempt < _TRIES:
                    waiting.append((task, attempt + 1))
                else:
                    yield task, KILLED
                # What stood behind it never began, unless it went to the worker's successor.
                if line and isinstance(line[0][0].exception(), BrokenExecutor):
                    waiting.appendleft(line.popleft()[1:])

        def outcomes() -> Iterator[tuple[Task, Result | Failure]]:
            while any(lines):
                wait([line[0][0] for line in lines if line], return_when=FIRST_COMPLETED)
                finished = [outcome for line in lines for outcome in done_in(line)]
                deal()
                yield from finished

        deal()
        return outcomes()

    def _submit(self, worker: int, function: Callable[[Task], Result], task: Task) -> Future[Result | Failure]:
        while True:
            if worker not in self._pools:
                self._pools[worker] = _pool_of_one(self._environments[worker])
            try:
                future: Future[Result | Failure] = self._pools[worker].submit(guarded, function, task)
            except BrokenExecutor:
                _stop([self._pools.pop(worker)])
            else:
                return future


def _stop(pools: Iterable[Any]) -> None:
    # Whatever counts is on disk by now, and an orderly exit takes each worker tenths of a second.
    for pool in pools:
        pool.shutdown(kill_workers=True)


def _pool_of_one(environment: _Environment) -> Any:
    how = {"context": context} if (context := _contexts.get(environment)) else {"env": dict(environment)}
    return loky.ProcessPoolExecutor(1, initializer=_start, initargs=(os.getpid(),), **how)


def _environment(workers: int, gpu: str | None = None) -> _Environment:
    threads = str(max(1, cores() // workers))
    return (
        *((name, threads) for name in ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")),
        # Or each batch's memory goes back to the system, and is faulted in again for the next.
        ("ARROW_DEFAULT_MEMORY_POOL", "system"),
        ("GLIBC_TUNABLES", os.environ.get("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1")),
        ("MALLOC_TRIM_THRESHOLD_", str(2**26)),
        ("MALLOC_MMAP_THRESHOLD_", str(2**24)),
        # Or loky takes a model that a later task loads for a leak, and restarts the worker.
        ("LOKY_MAX_MEMORY_LEAK_SIZE", str(2**60)),
        *([("CUDA_VISIBLE_DEVICES", gpu)] if gpu else []),
    )


def _start(driver: int) -> None:
    def end_with_driver() -> None:
        with suppress(psutil.Error):
            process = psutil.Process(driver)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os.kill(os.getpid(), 9)

    threading.Thread(target=end_with_driver, daemon=True).start()
    startup.collect_seldom()
    startup.spare_pandas()
