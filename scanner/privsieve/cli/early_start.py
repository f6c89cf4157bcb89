"""Getting local workers ready while the job is read and planned. All of them share the imports."""

import argparse
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import accumulate, islice
from typing import Any

from privsieve.core.limits import WORTH_WORKERS

_FILES_TO_WEIGH = 1000
_FOR_ANY_JOB = ("privsieve.cli.preload",)
_FOR_BENCHMARKS = ("privsieve.cli.preload_benchmarks",)
_NEED_A_CLOSER_LOOK = ("--config", "--scheduler", "--dry-run", "--help")


def workers_at_a_glance(arguments: Sequence[str]) -> AbstractContextManager[None]:
    """For a plain `run` or `check` of large input, before Typer has loaded."""
    if (
        not arguments
        or arguments[0] not in ("run", "check")
        or any(a.startswith(_NEED_A_CLOSER_LOOK) for a in arguments)
    ):
        return nullcontext()
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    parser.add_argument("--workers", type=int)
    parser.add_argument("--benchmark", dest="benchmarks")
    parser.add_argument("--out")
    try:
        known, others = parser.parse_known_args(arguments[1:])
    except argparse.ArgumentError:
        return nullcontext()
    return early_workers(vars(known) | {"inputs": others}, only_for_large=True)


def early_workers(settings: Mapping[str, Any], only_for_large: bool = False) -> AbstractContextManager[None]:
    """`settings` are not checked yet. A wrong guess costs only the start of one process."""
    workers, inputs = settings.get("workers"), settings.get("inputs")
    if settings.get("scheduler") or not (workers is None or (isinstance(workers, int) and workers > 0)):
        return nullcontext()
    sizes = _sizes(inputs if isinstance(inputs, list) else [])
    if only_for_large and not any(total > WORTH_WORKERS for total in accumulate(islice(sizes, _FILES_TO_WEIGH))):
        return nullcontext()
    from privsieve.execution.pool import starting_early

    # This process then only counts tables, and Arrow's own allocator takes longer to start than that does.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    return starting_early(workers, [*_FOR_ANY_JOB, *(_FOR_BENCHMARKS if settings.get("benchmarks") else ())])


def _sizes(inputs: list[str]) -> Iterator[int]:
    for given in map(str, inputs):
        below = (os.path.join(folder, name) for folder, _, names in os.walk(given) for name in names)
        yield from (
            os.path.getsize(path) for path in (below if os.path.isdir(given) else [given]) if os.path.isfile(path)
        )
