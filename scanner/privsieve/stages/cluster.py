"""Tasks on Dask: a local cluster, or one that is already running. No other module imports Dask."""

import logging
import os
import pickle
import tempfile
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import dask
from dask.system import CPU_COUNT
from distributed import Client, Future, KilledWorker, LocalCluster, Nanny, as_completed
from distributed.system import MEMORY_LIMIT

from privsieve.errors import PrivsieveError, UsageError
from privsieve.job import Job
from privsieve.overlap.devices import gpu_count
from privsieve.stages import startup
from privsieve.stages.probes import Result, Task
from privsieve.stages.runners import BaseRunner, Failure, Progress, guarded
from privsieve.stages.setup import refuse_other_versions
from privsieve.version import __version__

_TASKS_PER_THREAD = 4
_CONNECT_SECONDS = 15
_KILLED = Failure("it crashes its worker every time, perhaps for lack of memory")
_LOCAL_CONFIG: dict[str, Any] = {
    # Nobody looks at these diagnostics, and each tick takes the interpreter lock from a task.
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "1s",
    "distributed.admin.tick.cycle": "10s",
    "distributed.admin.system-monitor.interval": "10s",
    "distributed.worker.memory.monitor-interval": "500ms",
    "distributed.scheduler.active-memory-manager.start": False,
    # Workers hold no Dask data, so spilling or pausing cannot free memory; a paused one would stall the job.
    "distributed.worker.memory.target": False,
    "distributed.worker.memory.spill": False,
    "distributed.worker.memory.pause": False,
    # A long native call holds the interpreter lock, and a local worker's death is noticed without heartbeats.
    "distributed.scheduler.worker-ttl": None,
    "distributed.scheduler.allowed-failures": 1,
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
}


class DaskRunner(BaseRunner):
    def __init__(self, client: Client, progress: Progress) -> None:
        super().__init__(progress)
        self._client = client
        self._begun: dict[int, tuple[Any, Future]] = {}
        """By the task's identity, which holding the task keeps from being reused."""

    def begin(self, function: Callable[[Task], Result], task: Task, priority: int = 0) -> None:
        self._begun[id(task)] = task, self._submit(function, task, priority)

    def _submit(self, function: Callable[[Task], Result], task: Task, priority: int = 0) -> Future:
        key = f"{function.__name__}-{uuid.uuid4().hex}"
        return self._client.submit(_Call(function, task), key=key, pure=False, priority=priority)

    def _execute(
        self, function: Callable[[Task], Result], tasks: Sequence[Task]
    ) -> Iterator[tuple[Task, Result | Failure]]:
        suspects = []
        for task, outcome in self._stream(function, tasks):
            if outcome is _KILLED:
                suspects.append(task)
            else:
                yield task, outcome
        # Dask also blames the tasks that merely waited on a dying worker, so each gets a turn alone.
        while suspects and self._begun:
            self._begun.popitem()[1][1].cancel()
        for suspect in suspects:
            yield from self._stream(function, [suspect])

    def _stream(
        self, function: Callable[[Task], Result], tasks: Sequence[Task]
    ) -> Iterator[tuple[Task, Result | Failure]]:
        """Only a few tasks for each thread are submitted at once, so the scheduler's memory stays flat."""
        waiting = iter(tasks)
        running: dict[str, Task] = {}
        finished = as_completed(loop=self._client.loop)
        window, done = 0, 0
        while True:
            if done % 64 == 0:
                window = max(64, _TASKS_PER_THREAD * sum(self._client.nthreads().values()))
            while len(running) < window and (task := next(waiting, None)) is not None:
                future = self._begun.pop(id(task))[1] if id(task) in self._begun else self._submit(function, task)
                running[future.key] = task
                finished.add(future)
            if not running:
                return
            future = next(finished)
            done += 1
            try:
                outcome = future.result()
            except KilledWorker:
                outcome = _KILLED
            except Exception as error:
                raise PrivsieveError(
                    f"the cluster failed ({type(error).__name__}); run the job again to resume"
                ) from None
            future.release()
            yield running.pop(future.key), outcome


class _Call:
    """A task as opaque bytes, so that Dask neither searches its arguments, nor rebuilds them, nor logs them."""

    def __init__(self, function: Callable[[Any], Any], task: Any) -> None:
        self._function, self._task, self._version = function, pickle.dumps(task), __version__

    def __call__(self) -> Any:
        return guarded(lambda task: self._function(pickle.loads(task)), self._task, self._version)


@contextmanager
def dask_runner(job: Job, shards: int, progress: Progress) -> Iterator[DaskRunner]:
    with ExitStack() as stack:
        client = stack.enter_context(_join(job.scheduler) if job.scheduler else _start_local(job, shards))
        yield DaskRunner(client, progress)


@contextmanager
def _join(address: str) -> Iterator[Client]:
    where = {"scheduler_file": address} if os.path.isfile(address) else {"address": address}
    try:
        client = Client(**where, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise UsageError(f"cannot reach a Dask scheduler at {address}") from None

    def installed_version() -> str:
        """Nested, so that it is sent whole and also runs where privsieve is missing."""
        try:
            return str(__import__("privsieve.version").version.__version__)
        except ImportError:
            return "not installed"

    with client:
        for version in client.run(installed_version).values():
            refuse_other_versions({"privsieve": __version__}, {"privsieve": version})
        yield client


@contextmanager
def _start_local(job: Job, shards: int) -> Iterator[Client]:
    gpus = gpu_count(job.device) if job.overlap.text_encoder or job.overlap.image_encoder else 0
    workers = job.workers or gpus or min(CPU_COUNT, shards)
    starting = {
        "distributed.nanny.pre-spawn-environ": startup.worker_environment(threads=CPU_COUNT // workers),
        "distributed.worker.multiprocessing-method": startup.start_method,
    }
    with ExitStack() as stack:
        stack.enter_context(dask.config.set(_LOCAL_CONFIG | starting))
        stack.enter_context(startup.restoring_environment())  # Dask sets the workers' variables in this process
        stack.enter_context(startup.without_main_script())
        with startup.without_pandas():
            cluster = LocalCluster(
                n_workers=0 if gpus else workers,
                threads_per_worker=1,
                worker_class=Nanny,
                # Dask's default is one core's share, however few workers there are.
                memory_limit=MEMORY_LIMIT // workers,
                host="127.0.0.1",
                dashboard_address="127.0.0.1:0",
                scheduler_kwargs={"dashboard": False},
                local_directory=stack.enter_context(tempfile.TemporaryDirectory(prefix="privsieve-")),
                silence_logs=logging.CRITICAL,
            )
        stack.enter_context(cluster)
        if gpus:
            _add_gpu_workers(cluster, workers, gpus)
        yield stack.enter_context(Client(cluster, set_as_default=False))


def _add_gpu_workers(cluster: LocalCluster, workers: int, gpus: int) -> None:
    visible = os.environ.get("CUDA_VISIBLE_DEVICES", ",".join(map(str, range(gpus)))).split(",")
    for number in range(workers):
        options = cluster.new_spec["options"] | {"env": {"CUDA_VISIBLE_DEVICES": visible[number % gpus]}}
        cluster.worker_spec[number] = {"cls": Nanny, "options": options}
    cluster.scale(workers)
