"""The standard library's fork server, for the length of one command.

Its children run the main script again, which loky's own do not, so it cannot serve a user's program.
"""

import multiprocessing
import os
import signal
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from multiprocessing.context import BaseContext
from typing import Any


@contextmanager
def fork_server(environment: Mapping[str, str], modules: Sequence[str]) -> Iterator[BaseContext | None]:
    """None where there can be none. Only on Linux is it safe to fork once native libraries are loaded."""
    if sys.platform != "linux":
        yield None
        return
    from multiprocessing import forkserver

    server: Any = vars(forkserver)["_forkserver"]
    server.set_forkserver_preload(list(modules))
    try:
        # It must not import from the current folder, which may be the dataset's.
        with _variables({**environment, "PYTHONSAFEPATH": "1"}):
            server.ensure_running()
    except OSError:  # a long TMPDIR cannot hold its socket
        yield None
        return
    try:
        yield multiprocessing.get_context("forkserver")
    finally:
        # Waiting for it makes the workers' time and memory count as this process's, for `time` and for schedulers.
        os.kill(server._forkserver_pid, signal.SIGKILL)
        server._stop()


@contextmanager
def _variables(values: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ.get(name) for name in values}
    os.environ.update(values)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value
